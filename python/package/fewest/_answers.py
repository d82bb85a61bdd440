"""Answers. Their fields are those of the command line's JSON; one that does not apply is `None`."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from ._errors import LimitError, PuzzleError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._puzzle import Puzzle, Resources

Limit = Literal["time", "memory"]
A = TypeVar("A", bound="Answer")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What every answer says of its puzzle."""

    puzzle: str
    variant: str | None
    params: dict[str, int]
    metric: str | None = None
    without: list[str] | None = field(default=None, repr=False)
    level: str | None = field(default=None, repr=False)
    """The level as it was read from a screenshot, as the text of `start`."""
    # Set on each instance by `read`. As a field it would end up in `dataclasses.asdict`.
    _subject: ClassVar[Puzzle]


@dataclass(frozen=True, kw_only=True)
class Solution(Answer):
    """A solution, or why there is none. Only the outcome `"unsolvable"` says that there is none."""

    outcome: Literal["solved", "found", "unsolvable", "none_in_range", "limit", "uncover"]
    length: int | None = None
    cost: int | None = None
    moves: list[str] | None = None
    path: list[str] | None = field(default=None, repr=False)
    """The positions, the start included."""
    notation: str | None = None
    """The moves in the puzzle's second notation, if it has one: `A+3 B-1`, or LURD."""
    arrows: str | None = None
    """The moves as a line of arrows, where one piece walks."""
    steps: int | None = None
    """For Sokoban: every step of the player, pushing or not."""
    pushes: int | None = None
    proof: str
    """Why the outcome holds; at a limit, what is proven so far."""
    notes: list[str] | None = field(default=None, repr=False)
    """What was assumed in reading the level, and what one move is."""
    shortest: int | None = None
    """When none is in range: the fewest moves of any solution, where known."""
    longest: int | None = None
    """When none is in range: the most moves of any solution, where known."""
    limit: Limit | None = None
    lower_bound: int | None = None
    """At a limit, or for a solution that is only `"found"`: no solution costs less."""
    best: Solution | None = field(default=None, repr=False)
    """At a limit: a solution that is not proven shortest, if one was found."""
    position: str | None = None
    """For `"uncover"`, whose moves only uncover a hidden layer: the position to go on from."""
    stack: str | None = None
    """For `"uncover"`: the stack that then has a hidden layer on top."""
    guesses: int | None = None
    """For `"uncover"`: how many guesses at the hidden layers were tried."""
    solvable: int | None = None
    """For how many of those a solution was found after the moves."""

    def svg(self, *, animate: bool = False, **resources: Unpack[Resources]) -> str:
        """Draw the moves as a numbered sheet, or as an animation. A limit raises `LimitError`."""
        if self.outcome == "uncover":
            raise ValueError("these moves only uncover a layer, and are no solution to draw")
        if self.moves is None or self.path is None:
            raise ValueError(f"there are no moves to draw: the outcome is {self.outcome!r}")
        puzzle = self._subject
        if self.path[0] != puzzle.start:
            puzzle = puzzle.starting_from(self.path[0])
        return puzzle._solver(resources).draw(puzzle._compiled, self.moves, animate)

    def _best_moves(self) -> list[str] | None:
        return (self.best or self).moves

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A stored pickle may hold `best` as the dict of its JSON.
        self.__dict__.update(_with_best(state, state["_subject"]))

    def _repr_svg_(self) -> str | None:
        # A notebook shows the fields where there are no moves, or too many for a picture.
        try:
            return None if self.moves is None or self.outcome == "uncover" else self.svg()
        except (PuzzleError, LimitError):
            return None


@dataclass(frozen=True, kw_only=True)
class Level(Solution):
    """A new start, with a shortest solution."""

    proven_hardest: bool | None = None
    """If the hardest were asked for: whether that is proven, or these are the best found."""

    @property
    def start(self) -> str:
        """The position to give to `Puzzle.starting_from`."""
        assert self.path is not None
        return self.path[0]


class Levels(list[Level]):
    """New levels, and what is known of them as a whole."""

    exhaustive: bool
    """Whether every start was considered, so that if there are too few, no more exist."""
    limit: Limit | None
    summary: str
    toml: str
    """The levels as a puzzle file, or a PuzzleScript game, with a claim for each."""


class Tasks(list[dict[str, Any]]):
    """The lines of a benchmark, ready for `json.dumps`, and what is known of them as a whole."""

    exhaustive: bool
    """Whether every start was considered, so that if there are too few, no more exist."""
    limit: Limit | None
    summary: str


@dataclass(frozen=True, kw_only=True)
class Exploration(Answer):
    """The positions that legal moves reach. At a limit, only the whole layers so far."""

    outcome: Literal["complete", "limit"]
    positions: int
    layers: list[int]
    """How many positions lie at each number of moves from the start, from 0."""
    limit: Limit | None = None
    notes: list[str] | None = field(default=None, repr=False)
    """What was assumed in reading the level."""


@dataclass(frozen=True, kw_only=True)
class Analysis(Exploration):
    """The positions, and their distances to the goal. A limit leaves only `mechanics` of these."""

    goals: int | None = None
    dead_ends: int | None = None
    """How many positions cannot reach a goal."""
    cost: int | None = None
    """That of a shortest solution, if there is one."""
    solutions: int | None = None
    hardest: dict[str, Any] | None = None
    """The `cost`, `count` and `examples` of the positions farthest from a goal."""
    first_moves: list[dict[str, Any]] | None = None
    """Each `move` from the start, its `rating`, and the `cost` of the best solution with it."""
    mechanics: list[dict[str, Any]] | None = field(default=None, repr=False)
    """Each mechanic's `name`, whether it is `needed`, and the `cost_without` it."""
    distances: list[dict[str, int]] | None = field(default=None, repr=False)
    """How many `positions` lie at each `cost` from a goal."""
    bottlenecks: list[dict[str, Any]] | None = field(default=None, repr=False)
    """Each `position` that every shortest solution passes through, and the `cost` to reach it."""
    chance: dict[str, Any] | None = field(default=None, repr=False)
    """That random play is a shortest solution: `numerator`, `denominator` and `approximate`."""


@dataclass(frozen=True, kw_only=True)
class Verification(Answer):
    """What written moves come to."""

    outcome: Literal["valid", "illegal", "unfinished", "limit"]
    length: int
    cost: int
    steps: int | None = None
    """For Sokoban: every step of the player, pushing or not."""
    pushes: int | None = None
    shortest: bool | None
    """`None` if a limit stopped the search for a shorter solution."""
    optimum: int | None
    """If valid: the cost of a shortest solution."""
    remaining: int | None
    """If unfinished: the least cost from there to a goal, if one can be reached."""
    failed_at: int | None
    """If illegal: the first bad move, from 1."""
    fault: Literal["rule", "unreadable"] | None = None
    """If illegal: whether it is wrong, or only could not be read."""
    unreadable: str | None = None
    """The text that could not be read."""
    conventions: list[str] | None = None
    """How it was read, where people write in more than one way."""
    limit: Limit | None = None
    reason: str
    notes: list[str] | None = field(default=None, repr=False)
    """What was assumed in reading the level."""


def read(kind: type[A], values: dict[str, Any], subject: Puzzle) -> A:
    """The answer about `subject` in a JSON object."""
    values = _with_best(values, subject)
    answer = kind(
        **{name: values[name] for name in values.keys() & {it.name for it in fields(kind)}}
    )
    object.__setattr__(answer, "_subject", subject)
    return answer


def _with_best(values: dict[str, Any], subject: Puzzle) -> dict[str, Any]:
    """The fields of an answer, with its `best` as a solution that was found."""
    best = values.get("best")
    if not isinstance(best, dict):
        return values
    found = {**values, **best, "outcome": "found", "limit": None, "best": None}
    return {**values, "best": read(Solution, found, subject)}


def with_integers(values: dict[str, Any]) -> dict[str, Any]:
    """A JSON answer, with integers for the counts that it holds as strings for their size."""
    for name in values.keys() & {"positions", "goals", "dead_ends", "solutions"}:
        values[name] = integer(values[name])
    values["layers"] = [integer(count) for count in values["layers"]]
    for name in ("numerator", "denominator") if "chance" in values else ():
        values["chance"][name] = integer(values["chance"][name])
    return values


def integer(digits: int | str) -> int:
    """Unlike `int`, this reads any number of digits."""
    return int(Decimal(digits))


def refuse_limit(values: dict[str, Any]) -> None:
    """Raise `LimitError` for a JSON answer that a limit cut short."""
    if values["outcome"] == "limit":
        raise LimitError(values["proof"], values["limit"], values["lower_bound"])
