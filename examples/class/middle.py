"""A Kaggle agent that plays near the middle."""

import random
from typing import Any


def agent(observation: Any, configuration: Any) -> int:
    middle: int = configuration.columns // 2
    open_columns = [column for column in range(configuration.columns) if observation.board[column] == 0]
    return min(open_columns, key=lambda column: abs(column - middle) + 2 * random.random())
