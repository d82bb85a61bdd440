#!/usr/bin/env python3
"""Plays seeded levels of water sort with all but the top layers hidden, as a player's loop would.

It needs the Python package: `pip install ./python`. The exit status is 0 when every level is
finished, no answer takes over a second, and the mean number of restarts is under one.
"""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import fewest

TUBES, CAPACITY = 14, 4
Level = list[list[str]]


@dataclass
class Layer:
    colour: str
    is_told: bool


class Phone:
    """The game itself, which knows every colour."""

    def __init__(self, level: Level, is_liquid: bool) -> None:
        self.level = [[Layer(colour, False) for colour in tube] for tube in level]
        for tube in filter(None, self.level):
            tube[-1].is_told = True
        self.is_liquid = is_liquid
        self.restart()

    def restart(self) -> None:
        self.tubes = [list(tube) for tube in self.level]

    def text(self) -> str:
        shown = ([it.colour if it.is_told else "?" for it in tube] for tube in self.tubes)
        return _text(list(shown))

    def move(self, text: str) -> list[Layer]:
        """Makes a move, and gives the layers that it took along or uncovered, from the top."""
        source, target = (self.tubes[int(number) - 1] for number in text.split(">"))
        colour, before = source[-1].colour, source[::-1]
        assert len(target) < CAPACITY and (not target or target[-1].colour == colour), text
        target.append(source.pop())
        while self.is_liquid and source and source[-1].colour == colour and len(target) < CAPACITY:
            target.append(source.pop())
        return before[: len(before) - len(source) + 1]

    def is_sorted(self) -> bool:
        colours = ([it.colour for it in tube] for tube in self.tubes if tube)
        return all(tube == [tube[0]] * CAPACITY for tube in colours)


def _text(level: Level) -> str:
    return " | ".join(" ".join(tube) for tube in level)


def _levels(game: str, empty: int) -> Iterator[Level]:
    """The solvable ones among seeded shuffles."""
    for seed in count():
        layers = [chr(ord("a") + colour) for colour in range(TUBES - empty)] * CAPACITY
        random.Random(seed).shuffle(layers)
        level = [layers[at : at + CAPACITY] for at in range(0, len(layers), CAPACITY)]
        level += [[]] * empty
        if fewest.loads({"game": game, "start": _text(level)}).solve(any=True, threads=1).moves:
            yield level


def _play(game: str, level: Level, seconds: list[float]) -> int:
    """Gives the number of restarts, and adds the time of each answer to `seconds`."""
    phone = Phone(level, game == "water-sort")
    loop = fewest.loads({"game": game, "start": phone.text()}).uncover()
    appeared: list[Layer] = []
    while True:
        began = time.perf_counter()
        for layer in appeared:
            if not layer.is_told and loop.question:
                loop.reveal(layer.colour)
            layer.is_told = True
        advice = loop.advise(threads=1)
        seconds.append(time.perf_counter() - began)
        appeared = []
        for move in advice.moves:
            appeared = phone.move(move)
        if advice.next == "restart":
            phone.restart()
        elif advice.next != "reveal":
            assert advice.next == "finished" and phone.is_sorted(), _text(level)
            return loop.restarts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, default=100)
    parser.add_argument("--game", choices=["water-sort", "ball-sort"], default="water-sort")
    parser.add_argument("--empty", type=int, default=2, help="how many of the tubes are empty")
    arguments = parser.parse_args()
    seconds: list[float] = []
    levels = islice(_levels(arguments.game, arguments.empty), arguments.levels)
    restarts = [_play(arguments.game, level, seconds) for level in levels]
    mean = sum(restarts) / len(restarts)
    print(f"{len(restarts)} levels finished, {restarts.count(0)} at the first attempt")
    print(f"restarts: mean {mean:.2f}, most {max(restarts)}")
    usual = sum(seconds) / len(seconds)
    print(f"{len(seconds)} answers: mean {usual:.3f} s, slowest {max(seconds):.3f} s")
    return 0 if mean < 1 and max(seconds) <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
