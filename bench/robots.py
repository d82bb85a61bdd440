"""Ricochet Robots on 16 by 16: two boards of the 2023 planning competition, else seeded ones."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from cases import Cases, from_gauntlet, puzzle_file

SIDE = 16
# Most seeds give a board that takes the crate only milliseconds.
SEEDS = [7, 8]

# Cells are numbered row by row, and a wall is the two cells that it parts, the lower first.
Wall = tuple[int, int]
# The four cells in the middle are walled off.
MIDDLE = [row * SIDE + column for row, column in product((7, 8), repeat=2)]


@dataclass(frozen=True)
class Board:
    target: int
    # The first must reach the target.
    robots: list[int]
    walls: set[Wall]

    def for_fewest(self) -> dict[str, object]:
        pieces = dict(zip(self.robots, "Rxxx", strict=True))
        rows = (range(first, first + SIDE) for first in range(0, SIDE * SIDE, SIDE))
        return {
            "start": "/".join("".join(pieces.get(cell, ".") for cell in row) for row in rows),
            "walls": [" ".join(map(_name, wall)) for wall in sorted(self.walls)],
            "goal_when": f"at('{_name(self.target)}') == 'R'",
        }

    def for_peer(self) -> str:
        """The crate always plays five robots, so the fifth is shut into a cell of the middle."""
        walls = sorted(self.walls | _around(MIDDLE[0]))
        cells = [self.target, *self.robots, MIDDLE[0], *(cell for wall in walls for cell in wall)]
        return " ".join(map(str, cells)) + "\n"


def load(data: Path | None) -> Cases:
    names = ["ipc23-p05", "ipc23-p09"]
    if found := from_gauntlet(data, "ricochet.toml", names):
        label, boards, lengths = " and ".join(names), list(map(_read, found[0])), found[1]
    else:
        label, boards, lengths = f"{len(SEEDS)} seeded boards", list(map(_seeded, SEEDS)), None
    text = puzzle_file('kind = "board"\nmoves = ["glide"]\n', [b.for_fewest() for b in boards])
    return Cases(label, len(boards), text, "".join(b.for_peer() for b in boards), lengths)


def _name(cell: int) -> str:
    return f"{ascii_lowercase[cell % SIDE]}{cell // SIDE + 1}"


def _cells(text: str) -> list[int]:
    names = re.findall(r"([a-z])(\d+)", text)
    return [(int(row) - 1) * SIDE + ascii_lowercase.index(column) for column, row in names]


def _wall(cell: int, step: int) -> Wall:
    return min(cell, cell + step), max(cell, cell + step)


def _around(cell: int) -> set[Wall]:
    return {_wall(cell, step) for step in (-SIDE, -1, 1, SIDE)}


def _read(variant: dict[str, Any]) -> Board:
    start = variant["start"].replace("/", "")
    robots = [start.index("R"), *(cell for cell, piece in enumerate(start) if piece == "x")]
    walls = {(min(sides), max(sides)) for sides in map(_cells, variant["walls"])}
    return Board(_cells(variant["goal_when"])[0], robots, walls)


def _seeded(seed: int) -> Board:
    """Walls as on the boxed game, but a target in the open, which takes the other robots' help."""
    chooser = random.Random(seed)
    walls: set[Wall] = set()
    for cell in MIDDLE:
        walls ^= _around(cell)
    last = SIDE - 1
    for first, step in ((0, 1), (last * SIDE, 1), (0, SIDE), (last, SIDE)):
        for half in (range(1, 7), range(8, 14)):
            walls.add(_wall(first + step * chooser.choice(half), step))
    inner = [row * SIDE + column for row, column in product(range(1, last), repeat=2)]
    for corner in chooser.sample([cell for cell in inner if cell not in MIDDLE], 17):
        walls |= {_wall(corner, chooser.choice((-step, step))) for step in (1, SIDE)}
    target, *robots = chooser.sample([cell for cell in inner if not walls & _around(cell)], 5)
    return Board(target, robots, walls)
