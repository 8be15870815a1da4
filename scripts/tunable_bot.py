#!/usr/bin/env python3
"""The first bot, with two options for `fourline spsa` to tune. The further they are from 70 and 25, the more it slips."""

import random

import bot

BEST = {"Focus": 70, "Nerve": 25}
bot.options.update({name: "50" for name in BEST})
choose_well = bot.choose


def choose(board: bot.Board, height: int, me: int) -> int:
    if random.random() < sum(abs(int(bot.options[name]) - best) for name, best in BEST.items()) / 120:
        return random.choice([column for column, discs in enumerate(board) if len(discs) < height])
    return choose_well(board, height, me)


if __name__ == "__main__":
    bot.main("Tunable bot", choose)
