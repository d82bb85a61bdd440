"""A game in progress, which can serve as a learning environment."""

from __future__ import annotations

import json
import warnings
from typing import TYPE_CHECKING, Any

from . import _native
from ._answers import refuse_limit

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._puzzle import Puzzle, Resources


class Session:
    """A puzzle being played, made by `Puzzle.play`."""

    def __init__(self, puzzle: Puzzle, game: _native.Session) -> None:
        self.puzzle = puzzle
        self._game = game

    @property
    def position(self) -> str:
        """The present position, as text."""
        return self._game.position()

    @property
    def moves(self) -> list[str]:
        """The moves made so far."""
        return self._game.moves()

    @property
    def cost(self) -> int:
        """What those moves cost."""
        return self._game.cost()

    @property
    def solved(self) -> bool:
        """Whether a goal is reached, which ends the game."""
        return self._game.is_solved()

    def legal_moves(self, **resources: Unpack[Resources]) -> list[str]:
        """The moves that can be made now, in a fixed order; none once it is solved."""
        return list(self.puzzle._solver(resources).legal_moves(self._game))

    def apply(self, move: str) -> str:
        """Make a move and return the new position.

        An illegal move raises `PuzzleError` with the rule that it breaks, and changes nothing.
        """
        self._game.play(move)
        return self.position

    def undo(self) -> bool:
        """Take back a move, and say whether there was one."""
        return self._game.undo()

    def redo(self) -> bool:
        """Make again the move last taken back, and say whether there was one."""
        return self._game.redo()

    def reset(self) -> str:
        """Return to the start, and return that position."""
        self._game.restart()
        return self.position

    def distance(self, **resources: Unpack[Resources]) -> int | None:
        """The least cost from here to a goal, or `None` if it is proven that none can be reached.

        A limit raises `LimitError`.
        """
        values = self._way_on(resources, False)
        refuse_limit(values)
        cost: int | None = values.get("cost")
        return cost

    def hint(self, *, any: bool = False, **resources: Unpack[Resources]) -> str | None:
        """A move that keeps to that cost, or `None` at a goal or where none can be reached.

        With `any`, a move of any solution will do. At a limit it gives one of the best solution
        found, with a warning, and raises `LimitError` only if there is none.
        """
        values = self._way_on(resources, any)
        if "best" in values:
            warnings.warn(values["proof"], stacklevel=2)
            values = values["best"]
        else:
            refuse_limit(values)
        move: str | None = values["moves"][0] if "moves" in values else values.get("next")
        return move

    def copy(self) -> Session:
        """A game that goes its own way from here."""
        return Session(self.puzzle, self._game.copy())

    def svg(self) -> str:
        """Draw the present position."""
        return self._game.svg()

    def _way_on(self, resources: Resources, any: bool) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.puzzle._solver(resources).hint(self._game, any))
        return values

    def _repr_svg_(self) -> str:
        return self.svg()

    def __copy__(self) -> Session:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Session:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.puzzle, self.moves)

    def __repr__(self) -> str:
        return f"<fewest.Session {self.position!r}>"


def _replay(puzzle: Puzzle, moves: list[str]) -> Session:
    session = puzzle.play()
    for move in moves:
        session.apply(move)
    return session
