"""A Kaggle agent that plays any column with room."""

import random
from typing import Any


def agent(observation: Any, configuration: Any) -> int:
    return random.choice([column for column in range(configuration.columns) if observation.board[column] == 0])
