#!/usr/bin/env python3
"""Checks a certificate, as docs/certificates.md describes it, with the standard library alone.

It is meant to be read beside that page. Cells are bits of an integer, and a set of lines is a set of such integers.
"""

import argparse
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple

MAGIC = b"FOURLINECERT"
HEADER_BYTES = 34
TRAILER_BYTES = 14
MOST_WINDOW_BITS = 26

END, EVERY_MOVE, PAIRING, CONCEDING = range(4)
KEPT = 128
NOTHING, GLANCE, FOLLOW_UP, RECENT, KEPT_LEMMA, MIRRORED_RECENT, MIRRORED_KEPT = range(7)


class RefusedError(Exception):
    """The certificate does not prove its claim."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise RefusedError(problem)


class Spot(NamedTuple):
    filled: int
    discs: int
    threats: int


class Guarantee(NamedTuple):
    value: int
    blocks: frozenset[int] = frozenset()

    def require_score(self, claimed: int) -> None:
        shown = (abs(self.value) + 1) // 2 * (1 if self.value > 0 else -1)
        require(shown >= claimed, f"it claims a score of at least {claimed}, and shows only {shown}")

    def less_lines_through(self, cells: int) -> "Guarantee":
        return Guarantee(self.value, frozenset(line for line in self.blocks if not line & cells))


class Division(NamedTuple):
    """The empty cells of the retired columns, and who gets which."""

    retired: int
    conceded: int
    sure: int = 0
    stops: int = 0
    is_conceding: bool = False


Lemma = tuple[Spot, Guarantee]
GoOn = Callable[[Spot], Guarantee]


class Board:
    def __init__(self, width: int, height: int, length: int) -> None:
        fits = 4 <= width <= 16 and height >= 4 and width * (height + 1) <= 128 and 3 <= length <= 8
        require(fits, "its board is beyond the limits")
        self.width = width
        self.height = height
        self.length = length
        self.columns = [[1 << (column * (height + 1) + row) for row in range(height)] for column in range(width)]
        self.all = sum(map(sum, self.columns))
        self.vertical = set(self.lines_along(0, 1))
        self.lines = [*self.vertical, *self.lines_along(1, 0), *self.lines_along(1, 1), *self.lines_along(1, -1)]
        self.gaps = lru_cache(maxsize=1 << 18)(self.find_gaps)

    def lines_along(self, right: int, up: int) -> Iterator[int]:
        for column in range(self.width - right * (self.length - 1)):
            for row in range(self.height):
                if 0 <= row + up * (self.length - 1) < self.height:
                    yield sum(self.columns[column + right * n][row + up * n] for n in range(self.length))

    def within(self, cells: int) -> list[int]:
        return [line for line in self.lines if line & cells == line]

    def find_gaps(self, cells: int) -> list[tuple[int, int]]:
        """Each line that has exactly one cell outside `cells`, and that cell."""
        return [(line, gap) for line in self.lines if (gap := line & ~cells).bit_count() == 1]

    def empty(self, spot: Spot) -> int:
        return (self.all & ~spot.filled).bit_count()

    def playable(self, filled: int) -> list[int]:
        """For each column, its lowest empty cell, or 0."""
        return [next((cell for cell in column if not cell & filled), 0) for column in self.columns]

    def spot(self, filled: int, discs: int, threats: int) -> Spot:
        """With the threats that the discs make."""
        for _, gap in self.gaps(discs):
            threats |= gap
        return Spot(filled, discs, threats & ~filled)

    def read_key(self, key: int) -> tuple[int, int]:
        """The filled cells and the discs."""
        require(key >> (self.width * (self.height + 1)) == 0, "a key is impossible")
        filled = 0
        for column in self.columns:
            bits = key // column[0] % (2 << self.height)
            require(bits, "a key is impossible")
            filled += sum(column[: bits.bit_length() - 1])
        return filled, key & filled

    def mirror(self, cells: int) -> int:
        columns = zip(self.columns, reversed(self.columns), strict=True)
        return sum(image for pair in columns for cell, image in zip(*pair, strict=True) if cell & cells)

    def provers_turn(self, spot: Spot, reply: GoOn) -> Guarantee:
        if spot.filled == self.all or spot.threats & sum(self.playable(spot.filled)):
            return Guarantee(self.empty(spot))
        return reply(spot)

    def every_move(self, spot: Spot, reply: GoOn) -> Guarantee:
        playable = [cell for cell in self.playable(spot.filled) if cell]
        turns = [self.provers_turn(Spot(spot.filled | c, spot.discs, spot.threats & ~c), reply) for c in playable]
        completed = frozenset(line for line, gap in self.gaps(spot.filled) if gap in playable)
        return Guarantee(min((turn.value for turn in turns), default=0), completed.union(*(t.blocks for t in turns)))

    def pairing(self, spot: Spot, columns: Iterable[list[int]]) -> Division:
        empty_columns = [[cell for cell in column if not cell & spot.filled] for column in columns]
        retired = sum(map(sum, empty_columns))
        needs_shift = retired.bit_count() % 2 == 1
        conceded = sure = stops = 0
        for cells in empty_columns:
            upper = cells[::-2]
            lower = cells[-2::-2]
            if needs_shift and any(cell & spot.threats and cell != cells[0] for cell in lower):
                upper = lower
                needs_shift = False
            for cell in cells:
                if cell not in upper or cell == cells[0]:
                    conceded |= cell
                    continue
                sure |= cell
                if cell & spot.threats:
                    stops |= cell
                    break
        require(not needs_shift, "it pairs an odd number of cells, and has no threat to make that even")
        return Division(retired, conceded, sure, stops)

    def conceding(self, spot: Spot, columns: Iterable[list[int]]) -> Division:
        retired = sum(map(sum, columns)) & ~spot.filled
        require(retired.bit_count() % 2 == 0, "it concedes an odd number of cells")
        return Division(retired, retired, is_conceding=True)

    def retire(self, spot: Spot, division: Division, smaller: Guarantee) -> Guarantee:
        retired, conceded, sure, stops, is_conceding = division
        own_lines = self.within(spot.discs | sure)
        too_late = {line << 1 for line in own_lines if line not in self.vertical}
        blocks = frozenset(
            line
            for line in smaller.blocks.union(line for line in self.within(spot.filled | conceded) if line & conceded)
            if not line & retired & ~conceded
            and line not in too_late
            and not (is_conceding and line in self.vertical and (line & retired).bit_count() >= 2)
        )

        unfilled = (retired & ~conceded & ~sure).bit_count() + 2 * stops.bit_count()
        if smaller.value > 0:
            value = smaller.value + unfilled
        elif smaller.value < 0:
            value = smaller.value - retired.bit_count()
        elif is_conceding:
            value = 0
        elif (self.empty(spot) - retired.bit_count()) % 2 == 1:
            value = 1 - retired.bit_count() if retired else 0
        elif stops:
            value = unfilled - 1
        else:
            value = 1 if own_lines else 0
        return Guarantee(value, blocks)

    def fen(self, filled: int, mover: int) -> str:
        side, other = "ry" if filled.bit_count() % 2 == 0 else "yr"
        rows = ([column[row] for column in self.columns] for row in reversed(range(self.height)))
        text = "/".join("".join(side if c & mover else other if c & filled else "." for c in row) for row in rows)
        for gap in range(self.width, 0, -1):
            text = text.replace("." * gap, str(gap))
        return f"{text} {side}" + (f" c{self.length}" if self.length != 4 else "")


class Checker:
    def __init__(self, file: BinaryIO) -> None:
        """Reads the header, from the version on."""
        self.file = file
        version = self.number(2)
        require(version == 1, f"it has format version {version}, and this program reads version 1")
        self.board = Board(self.number(), self.number(), self.number())
        window_bits = self.number()
        require(window_bits <= MOST_WINDOW_BITS, "its window is past the limit of 2^26 steps")
        self.window = 1 << window_bits
        self.filled, self.mover = self.board.read_key(self.number(16))
        is_in_turn = self.mover.bit_count() == self.filled.bit_count() // 2
        require(is_in_turn and not self.board.within(self.mover), "its position is impossible")
        self.steps = 0
        self.recent: dict[int, Lemma] = {}
        self.kept: list[Lemma] = []

    def number(self, length: int = 1, *, signed: bool = False) -> int:
        data = self.file.read(length)
        require(len(data) == length, "the file ends too soon")
        return int.from_bytes(data, "little", signed=signed)

    def distance(self, most: int) -> int:
        distance = 0
        for shift in (0, 7, 14, 21):
            byte = self.number()
            distance += byte % 128 << shift
            if byte < 128:
                require(1 <= distance <= most, "it uses a lemma that is not an earlier one within reach")
                return distance
        raise RefusedError("a distance has more than four bytes")

    def ground(self, code: int, spot: Spot) -> Guarantee:
        board = self.board
        if code == NOTHING:
            return Guarantee(-board.empty(spot))
        if code == GLANCE:
            return board.every_move(spot, lambda turn: Guarantee(1 - board.empty(turn)))
        if code == FOLLOW_UP:
            return board.retire(spot, board.pairing(spot, board.columns), Guarantee(0))
        if code in (RECENT, MIRRORED_RECENT):
            needs, guarantee = self.recent[self.steps - self.distance(len(self.recent))]
        else:
            require(code in (KEPT_LEMMA, MIRRORED_KEPT), "it names no ground")
            needs, guarantee = self.kept[-self.distance(len(self.kept))]
        if code in (MIRRORED_RECENT, MIRRORED_KEPT):
            needs = Spot(*map(board.mirror, needs))
            guarantee = Guarantee(guarantee.value, frozenset(map(board.mirror, guarantee.blocks)))
        require(needs.filled == spot.filled, "it uses a lemma for other column heights")
        require(not needs.discs & ~spot.discs, "it uses a lemma that needs a disc that the prover lacks")
        require(not needs.threats & ~spot.threats, "it uses a lemma that needs a threat that the prover lacks")
        return guarantee

    def reply(self, spot: Spot) -> Guarantee:
        code, column = divmod(self.number(), 16)
        cell = self.board.playable(spot.filled)[column] if column < self.board.width else 0
        require(cell, "a reply is in a column that is full, or off the board")
        after = self.board.spot(spot.filled | cell, spot.discs | cell, spot.threats)
        return self.ground(code, after).less_lines_through(cell)

    def step(self, first_byte: int) -> None:
        board = self.board
        filled, discs = board.read_key(self.number((board.width * (board.height + 1) + 7) // 8))
        threats = sum({1 << self.number() for _ in range(self.number())})
        require(threats & board.all & ~filled == threats, "a threat is not on an empty cell")
        claimed = self.number(signed=True)
        spot = board.spot(filled, discs, threats)

        rule = first_byte & ~KEPT
        if rule == EVERY_MOVE:
            guarantee = board.every_move(spot, self.reply)
        else:
            require(rule in (PAIRING, CONCEDING), "it names no rule")
            bits = self.number(2)
            require(bits >> board.width == 0, "it retires a column that is off the board")
            columns = [column for index, column in enumerate(board.columns) if bits >> index & 1]
            division = board.pairing(spot, columns) if rule == PAIRING else board.conceding(spot, columns)
            smaller = board.spot(filled | division.retired, discs, threats)
            guarantee = board.retire(spot, division, self.ground(self.number(), smaller))
        guarantee.require_score(claimed)

        lemma = (Spot(filled, discs, threats), guarantee.less_lines_through(discs))
        self.recent[self.steps] = lemma
        self.recent.pop(self.steps - self.window, None)
        if first_byte & KEPT:
            require(len(self.kept) < 1 << MOST_WINDOW_BITS, "it is past the limit of 2^26 kept lemmas")
            self.kept.append(lemma)
        self.steps += 1

    def conclusion(self, file_length: int) -> str:
        board = self.board
        mover = board.spot(self.filled, self.mover, 0)
        other = board.spot(self.filled, self.filled & ~self.mover, 0)
        if board.within(other.discs):
            for_mover = Guarantee(-board.empty(mover) - 1)
            for_other = Guarantee(board.empty(other) + 1)
        else:
            for_mover = board.provers_turn(mover, self.reply)
            for_other = self.ground(self.number(), other)

        require(self.file.tell() == file_length - TRAILER_BYTES, "it has the wrong length")
        is_exact = self.number()
        score = self.number(signed=True)
        require(is_exact == 1 or (is_exact == 0 and abs(score) <= 1), "its claim is neither a score nor a result")
        for spot, guarantee, claimed in ((mover, for_mover, score), (other, for_other, -score)):
            if is_exact or claimed >= 0:
                guarantee.require_score(claimed)
                require(not guarantee.less_lines_through(spot.discs).blocks, "it leaves a line open to the opponent")

        verb = "wins" if score > 0 else "loses" if score < 0 else "draws"
        position = f"{board.width}x{board.height} position {board.fen(self.filled, self.mover)}"
        return f"in the {position} the player to move {verb}: {'score' if is_exact else 'result'} {score}"


def check_length_and_sum(file: BinaryIO) -> int:
    """Returns the length."""
    length = file.seek(0, os.SEEK_END)
    file.seek(max(0, length - 12))
    has_its_length = length >= HEADER_BYTES + TRAILER_BYTES and int.from_bytes(file.read(8), "little") == length
    require(has_its_length, "it is unfinished, cut short, or has more after its end")
    stated = int.from_bytes(file.read(4), "little")
    file.seek(0)
    checksum = 0
    while piece := file.read(min(1 << 20, length - 4 - file.tell())):
        checksum = zlib.crc32(piece, checksum)
    require(checksum == stated, "its checksum is wrong")
    return length


def verify(file: BinaryIO) -> str:
    """What a certificate proves, in words."""
    require(file.read(len(MAGIC)) == MAGIC, "it is not a Fourline certificate")
    length = check_length_and_sum(file)
    file.seek(len(MAGIC))
    checker = Checker(file)
    try:
        while (first_byte := checker.number()) != END:
            checker.step(first_byte)
    except RefusedError as fault:
        raise RefusedError(f"step {checker.steps + 1} is wrong: {fault}") from None
    try:
        return checker.conclusion(length)
    except RefusedError as fault:
        raise RefusedError(f"the conclusion, after step {checker.steps}, is wrong: {fault}") from None


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks certificates, and prints what each proves.")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a certificate, as `fourline prove` writes it")
    status = 0
    for path in parser.parse_args().files:
        try:
            with open(path, "rb") as file:
                print("verified:", verify(file))
        except (RefusedError, OSError) as error:
            print(f"error: cannot verify {path}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
