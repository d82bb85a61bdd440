"""The rows that set Fewest beside an evening's program, on seeded levels and one thread each.

In every row, Fewest's solutions must be no longer, and it must prove whatever that program proves.
"""

from __future__ import annotations

import itertools
import random
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import peers
from cases import puzzle_file
from checks import answers, expect
from measure import Command, Failure, Job, Output
from workloads import Row

LEVELS = 4
# What the program prints for a length where it has none.
NO_SOLUTION = 2**32 - 1
# For each level: where both should have a proof, and where neither can.
SECONDS = {"small": 10, "large": 1}
GOALS = {"small": 0.5, "large": 1.1}

Stacks = list[list[int]]
# A level as the keys of a variant, and as the program's argument.
Level = tuple[dict[str, object], str]


def _spelled(stacks: Stacks) -> str:
    return " | ".join(" ".join(map(str, stack)) for stack in stacks)


def _bay(size: tuple[int, int], shuffler: random.Random) -> Level:
    count, height = size
    pieces = shuffler.sample(range(1, count * height + 1), count * height)
    stacks = [pieces[first::count] for first in range(count)]
    return {"capacity": height + 2, "start": stacks}, f"{height + 2} | {_spelled(stacks)}"


def _blocks(size: tuple[int, int], shuffler: random.Random) -> Level:
    def towers() -> Stacks:
        count, blocks = size
        order = shuffler.sample(range(1, blocks + 1), blocks)
        cuts = [0, *sorted(shuffler.sample(range(1, blocks), count - 1)), blocks]
        return [order[first:end] for first, end in itertools.pairwise(cuts)]

    start, goal = towers(), towers()
    return {"start": start, "goal": goal}, f"{_spelled(start)} = {_spelled(goal)}"


def _colours(size: tuple[int, int], shuffler: random.Random) -> Level:
    side, colours = size
    rows = ("".join(shuffler.choices("rgbyopcm"[:colours], k=side)) for _ in range(side))
    board = "/".join(rows)
    return {"start": board}, board


@dataclass(frozen=True)
class Family:
    name: str
    rules: str
    level: Callable[[tuple[int, int], random.Random], Level]
    sizes: dict[str, tuple[int, int]]
    # Whether the program counts a move for each piece that leaves.
    counts_leaving: bool = False


FAMILIES = [
    Family(
        "sort-bay",
        'kind = "stacks"\nany_order = true\n'
        'goal_when = "all(s[i] >= s[i + 1] for s in stacks for i in range(len(s) - 1))"\n',
        _bay,
        {"small": (5, 4), "large": (8, 5)},
    ),
    Family(
        "empty-bay",
        'kind = "stacks"\nany_order = true\ndefine.due = "min(p for s in stacks for p in s)"\n'
        'leave = "piece == due"\nallow = "due in below"\ngoal = "empty"\n',
        _bay,
        {"small": (6, 5), "large": (10, 6)},
        counts_leaving=True,
    ),
    Family(
        "blocks", 'kind = "stacks"\ntable = true\n', _blocks, {"small": (4, 20), "large": (8, 60)}
    ),
    Family("flood", 'game = "flood-it"\n', _colours, {"small": (14, 6), "large": (16, 8)}),
]


def _summary(results: list[tuple[int, bool]]) -> str:
    lengths = [length for length, _ in results if length < NO_SOLUTION // 2]
    proofs = sum(proven for _, proven in results)
    return f"{len(lengths)} solutions of {sum(lengths)} moves and {proofs} proofs"


def _row(binary: Path, family: Family, scale: str) -> Row:
    size, seconds = family.sizes[scale], str(SECONDS[scale])
    levels = [family.level(size, random.Random(seed)) for seed in range(LEVELS)]
    # The program's lengths, each with whether it is proven. It runs first.
    theirs: list[tuple[int, bool]] = []

    def program(_: Path) -> list[Command]:
        path = str(peers.rust_program("baselines/throwaway.rs"))
        runs = (shlex.join([path, family.name, seconds, level[1]]) for level in levels)
        return [["sh", "-c", " && ".join(runs)]]

    def note(output: Output) -> None:
        found = re.findall(r"best (\d+), bound \d+, proven (\w+)", output.text)
        expect(len(found), LEVELS)
        leaving = size[0] * size[1] * family.counts_leaving
        theirs[:] = [(int(best) - leaving, proven == "true") for best, proven in found]

    options = ["--threads", "1", "--timeout", seconds]

    def fewest(folder: Path) -> list[Command]:
        for number, (keys, _) in enumerate(levels):
            (folder / f"{number}.toml").write_text(puzzle_file(family.rules, [keys]))
        run = shlex.join([str(binary), "solve", *options, "--json"])
        # A level that is not proven is no failure here.
        return [["sh", "-c", f'for level in *.toml; do {run} "$level" || [ $? = 3 ]; done']]

    def compare(output: Output) -> str:
        found = answers(output)
        expect(len(found), LEVELS)
        ours = [
            ((it.get("best") or it).get("length", NO_SOLUTION), it["outcome"] == "solved")
            for it in found
        ]
        for (length, proven), (other, other_proven) in zip(ours, theirs, strict=False):
            if length > other or (other_proven and not proven):
                raise Failure(f"answered {ours}, beside {theirs}")
            if other_proven:
                expect(length, other)
        return f"{_summary(ours)}, for its {_summary(theirs)}"

    label = (
        f"solve {family.name}.toml {' '.join(options)} ({LEVELS} levels of {size[0]} by {size[1]})"
    )
    baseline = Job("throwaway.rs", program, note)
    return Row(f"{family.name}-{scale}", Job(label, fewest, compare), baseline, GOALS[scale])


def rows(binary: Path) -> list[Row]:
    return [_row(binary, family, scale) for family in FAMILIES for scale in SECONDS]
