"""Reads what a program printed, and holds it to the right answer."""

from __future__ import annotations

import json
from typing import Any

from measure import Failure, Output


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"answered {str(found)[:100]}, not {str(wanted)[:100]}")


def answers(output: Output) -> list[dict[str, Any]]:
    try:
        return [json.loads(line) for line in output.text.splitlines()]
    except ValueError as error:
        raise Failure(f"printed no JSON: {error}") from None


class Lengths:
    """The shortest lengths of some cases.

    Seeded cases have no published lengths. The first program to run supplies them, and every
    later one must agree.
    """

    def __init__(self, count: int, known: list[int] | None) -> None:
        self._count = count
        self._known = known

    def check_peer(self, output: Output) -> None:
        self._check([int(word) for word in output.text.split()])

    def check_fewest(self, output: Output) -> None:
        found = answers(output)
        expect({answer.get("outcome") for answer in found}, {"solved"})
        self._check([answer["length"] for answer in found])

    def _check(self, found: list[int]) -> None:
        expect(len(found), self._count)
        self._known = self._known or found
        for case, (length, known) in enumerate(zip(found, self._known, strict=True), 1):
            if length != known:
                raise Failure(f"answered {length} for case {case}, not {known}")
