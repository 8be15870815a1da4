"""A Kaggle agent that answers on top of its opponent's last disc. It keeps the board from move to move to find that."""

import random
from typing import Any

last_board: list[int] = []


def agent(observation: Any, configuration: Any) -> int:
    board, columns = observation.board, configuration.columns
    theirs = [cell for cell, (old, new) in enumerate(zip(last_board, board)) if old != new != observation.mark]
    last_board[:] = board
    open_columns = [column for column in range(columns) if board[column] == 0]
    on_top: list[int] = [cell % columns for cell in theirs if cell % columns in open_columns]
    return random.choice(on_top or open_columns)
