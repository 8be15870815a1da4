"""A position as a picture, for notebooks."""

from fourline._analyzer import Analyzer
from fourline._native import Position

_STEP = 40
_SECONDS = 0.5
_FILLS = ["#f4f6fb", "#d92d3a", "#ffd23f"]


def _scores(position: Position) -> list[str]:
    if position.is_over:
        return []
    try:
        scores = Analyzer(hash=16).move_scores(position, timeout=_SECONDS)
    except TimeoutError:
        return ["?"] * position.width
    return ["" if score is None else f"{score:+}" if score else "0" for score in scores]


def svg(position: Position) -> str:
    """The discs, the winning line, and each column's score if that is quick to prove."""
    width, height, winning = position.width * _STEP, position.height * _STEP, position.winning_cells()
    shapes = [f'<rect width="{width}" height="{height + 28}" rx="8" fill="#1f4fb8"/>']
    for row, owners in enumerate(position.to_array()):
        for column, owner in enumerate(owners):
            centre = f'cx="{column * _STEP + 20}" cy="{row * _STEP + 20}"'
            edge = ' stroke="#fff" stroke-width="4"' if (row, column) in winning else ""
            shapes.append(f'<circle {centre} r="16" fill="{_FILLS[owner]}"{edge}/>')
            # A ring tells the second player's discs apart without colour.
            if owner == 2:
                shapes.append(f'<circle {centre} r="8" fill="none" stroke="#8a6a00" stroke-width="2"/>')
    scores = _scores(position)
    for move, score in enumerate(scores):
        # Tic-tac-toe has a move for each cell, and its score stands in the cell.
        row, column = divmod(move, position.width)
        y, fill = (row * _STEP + 25, "#111") if len(scores) > position.width else (height + 18, "#fff")
        shapes.append(f'<text x="{column * _STEP + 20}" y="{y}" fill="{fill}">{score}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height + 28}" role="img" '
        f'aria-label="{position.fen}" font-family="sans-serif" font-size="15" text-anchor="middle">{"".join(shapes)}</svg>'
    )
