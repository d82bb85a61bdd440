"""Answers. Their fields are those of the command line's JSON; one that does not apply is `None`."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, TypeVar

Limit = Literal["time", "memory"]
A = TypeVar("A", bound="Answer")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What every answer says of its puzzle."""

    puzzle: str
    variant: str | None
    params: dict[str, int]
    metric: str | None = None


@dataclass(frozen=True, kw_only=True)
class Solution(Answer):
    """A solution, or why there is none. Only the outcome `"unsolvable"` says that there is none."""

    outcome: Literal["solved", "unsolvable", "none_in_range", "limit"]
    length: int | None = None
    cost: int | None = None
    moves: list[str] | None = None
    path: list[str] | None = field(default=None, repr=False)
    """The positions, the start included."""
    proof: str
    """Why the outcome holds; at a limit, what is proven so far."""
    shortest: int | None = None
    """When none is in range: the fewest moves of any solution, where known."""
    longest: int | None = None
    """When none is in range: the most moves of any solution, where known."""
    limit: Limit | None = None
    lower_bound: int | None = None
    """At a limit: no solution costs less."""
    best: dict[str, Any] | None = field(default=None, repr=False)
    """At a limit: a solution that is not proven shortest, if one was found."""


@dataclass(frozen=True, kw_only=True)
class Exploration(Answer):
    """The positions that legal moves reach. At a limit, only the whole layers so far."""

    outcome: Literal["complete", "limit"]
    positions: int
    layers: list[int]
    """How many positions lie at each number of moves from the start, from 0."""
    limit: Limit | None = None


@dataclass(frozen=True, kw_only=True)
class Verification(Answer):
    """What written moves come to."""

    outcome: Literal["valid", "illegal", "unfinished"]
    length: int
    cost: int
    shortest: bool | None
    """`None` if a limit stopped the search for a shorter solution."""
    optimum: int | None
    """If valid: the cost of a shortest solution."""
    remaining: int | None
    """If unfinished: the least cost from there to a goal, if one can be reached."""
    failed_at: int | None
    """If illegal: the first bad move, from 1."""
    reason: str


@cache
def _names(kind: type[Answer]) -> frozenset[str]:
    return frozenset(each.name for each in fields(kind))


def read(kind: type[A], record: str) -> A:
    """The answer in a line of JSON."""
    values = json.loads(record)
    if "layers" in values:
        # JSON gives these as strings once they pass 128 bits.
        values["positions"] = int(values["positions"])
        values["layers"] = [int(count) for count in values["layers"]]
    return kind(**{name: values[name] for name in values.keys() & _names(kind)})
