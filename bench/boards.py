"""The hundred 15-puzzles: Korf's where his list is at hand, else seeded random ones."""

from __future__ import annotations

import random
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

SEED = 15


@dataclass(frozen=True)
class Boards:
    label: str
    # Row by row, 0 for the blank. The goal is 0, 1, ..., 15.
    tiles: list[list[int]]
    lengths: list[int] | None

    def for_fewest(self) -> str:
        def position(board: list[int]) -> str:
            rows = (board[first : first + 4] for first in range(0, 16, 4))
            return "/".join(" ".join(str(tile or ".") for tile in row) for row in rows)

        return "".join(position(board) + "\n" for board in self.tiles)

    def for_slidy(self) -> str:
        """Turned half round and renumbered, since slidy's goal has the blank last."""
        turned = (" ".join(str(-tile % 16) for tile in reversed(board)) for board in self.tiles)
        return "".join(line + "\n" for line in turned)


def load(data: Path | None) -> Boards:
    if data and (data / "korf100.txt").exists():
        lines = (data / "korf100.txt").read_text().splitlines()
        rows = [[int(word) for word in line.split()] for line in lines if line[:1].isdigit()]
        return Boards("Korf's 100", [row[1:17] for row in rows], [row[17] for row in rows])
    shuffler = random.Random(SEED)
    tiles: list[list[int]] = []
    while len(tiles) < 100:
        board = shuffler.sample(range(16), 16)
        if _is_solvable(board):
            tiles.append(board)
    return Boards("100 random", tiles, None)


def _is_solvable(board: list[int]) -> bool:
    inversions = sum(first > second for first, second in combinations(board, 2))
    return (inversions + sum(divmod(board.index(0), 4))) % 2 == 0
