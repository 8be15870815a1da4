"""Plays many games at once against a move server on this machine, as an app's users would."""

import asyncio
import json
import random
import time
from typing import Any, NamedTuple
from urllib.parse import urlencode

from fourline import Position

from measure.processes import MeasurementError

LONGEST_PAUSE = 0.1
LONGEST_WAIT = 30


class Reply(NamedTuple):
    level: int
    seconds: float
    is_proven: bool


async def _get(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, path: str) -> Any:
    """Just enough of HTTP for the examples. A full client would take the processor from the server."""
    writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
    if head.split()[1] != b"200":
        raise MeasurementError(f"the server refused {path}: {body.decode()}")
    return json.loads(body)


async def _player(port: int, board: str, number: int, end: float) -> list[Reply]:
    """Plays game after game on one connection, with random moves and from either side."""
    chance, level, replies = random.Random(number), number % 10 + 1, []
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    position = Position(board=board)
    is_own_turn = chance.random() < 0.5
    while time.perf_counter() < end:
        if is_own_turn:
            column = chance.choice(position.legal_moves())
        else:
            await asyncio.sleep(chance.uniform(0, LONGEST_PAUSE))
            path = "/move?" + urlencode({"position": position.fen, "level": level})
            start = time.perf_counter()
            answer = await asyncio.wait_for(_get(reader, writer, path), LONGEST_WAIT)
            replies.append(Reply(level, time.perf_counter() - start, answer["proven"]))
            column = answer["move"]
        position, is_own_turn = position.play(column), not is_own_turn
        if position.is_over:
            position = Position(board=board)
    writer.close()
    return replies


async def _players(port: int, board: str, count: int, seconds: float) -> list[list[Reply]]:
    end = time.perf_counter() + seconds
    return await asyncio.gather(*(_player(port, board, number, end) for number in range(count)))


def replies_under_load(port: int, board: str, games: int, seconds: float) -> list[Reply]:
    """The games are shared evenly among the levels."""
    try:
        return [reply for replies in asyncio.run(_players(port, board, games, seconds)) for reply in replies]
    except (asyncio.IncompleteReadError, TimeoutError) as error:
        raise MeasurementError(f"the server stopped answering: {error!r}") from error
