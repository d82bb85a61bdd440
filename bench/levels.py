"""Sokoban levels: most of David W. Skinner's Microban where it is at hand, else seeded ones."""

from __future__ import annotations

import random
import re
from itertools import product
from pathlib import Path

from cases import Cases, read_table

# The Microban levels that soukoban does not prove in 3 s each on the benchmark machine.
TOO_SLOW = {93, 105, 111, 112, 122, 123, 139, 144, 145, 146, 150, 153}

SEED = 155
SEEDED_LEVELS = 40
SIDE = 9
PILLARS = 12
BOXES = 5
STEPS = 3000


def load(data: Path | None) -> Cases:
    lengths = None
    if data and (data / "microban1.xsb").exists():
        drawn = re.findall(r"(?:^ *#.*\n?)+", (data / "microban1.xsb").read_text(), re.MULTILINE)
        rows = [r for r in read_table(data / "microban1.tsv") if int(r["level"]) not in TOO_SLOW]
        levels = [drawn[int(row["level"]) - 1] for row in rows]
        lengths = [int(row["pushes"]) for row in rows]
        label = f"{len(levels)} of Microban's {len(drawn)} levels"
    else:
        chooser = random.Random(SEED)
        levels = []
        while len(levels) < SEEDED_LEVELS:
            if level := _played_backwards(chooser):
                levels.append(level)
        label = f"{len(levels)} seeded levels"
    text = "\n".join(levels)
    return Cases(label, len(levels), text, text, lengths)


def _played_backwards(chooser: random.Random) -> str | None:
    """A level made by pulling boxes off their goals, so solvable. None if a box ends on a goal."""
    room = [row * SIDE + column for row, column in product(range(1, SIDE - 1), repeat=2)]
    floor = chooser.sample(room, len(room) - PILLARS)
    player, *goals = floor[: BOXES + 1]
    boxes = set(goals)
    for step in chooser.choices((-SIDE, -1, 1, SIDE), k=STEPS):
        if player + step in floor and player + step not in boxes:
            if player - step in boxes and chooser.random() < 0.5:
                boxes ^= {player - step, player}
            player += step
    if boxes & set(goals):
        return None
    signs = dict.fromkeys(floor, " ") | dict.fromkeys(goals, ".") | dict.fromkeys(boxes, "$")
    signs[player] = "+" if player in goals else "@"
    rows = (range(first, first + SIDE) for first in range(0, SIDE * SIDE, SIDE))
    return "".join("".join(signs.get(cell, "#") for cell in row) + "\n" for row in rows)
