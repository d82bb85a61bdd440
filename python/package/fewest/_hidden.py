"""A player's loop through a level with hidden layers."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._puzzle import Puzzle, Resources


@dataclass(frozen=True, kw_only=True)
class Advice:
    """Some moves to make, and what to do after them."""

    next: Literal["reveal", "restart", "finished", "unsolvable"]
    moves: list[str]
    path: list[str] = field(repr=False)
    """The positions, from the one before the first move."""
    text: str
    """`next` as a sentence for the player."""


class HiddenGame:
    """A level with hidden layers, made by `Puzzle.uncover`. It remembers all that was seen."""

    def __init__(self, puzzle: Puzzle, saved: str | None = None) -> None:
        self.puzzle = puzzle
        self._game = _native.HiddenGame(puzzle._with_goal(), saved)

    @property
    def position(self) -> str:
        """The present position, as text."""
        return self._game.position()

    @property
    def level(self) -> str:
        """The position that the game began at, with all that has been seen since."""
        return self._game.level()

    @property
    def restarts(self) -> int:
        """How often the level was started again."""
        return self._game.restarts()

    @property
    def asked(self) -> int | None:
        """The index of the stack whose top layer waits to be named."""
        return self._game.asked()

    @property
    def question(self) -> str | None:
        """What to ask the player, while a layer waits to be named."""
        return self._game.question()

    def advise(self, **resources: Unpack[Resources]) -> Advice:
        """Give the next moves, and take them as made. A limit raises `LimitError`."""
        self._game, record = self._game.advise(self.puzzle._solver(resources))
        values = json.loads(record)
        return Advice(**{name: values[name] for name in ("next", "moves", "path", "text")})

    def reveal(self, *names: str) -> None:
        """Say what has appeared, from the top down.

        A layer of the poured colour is taken to have gone along, and the one below is then asked
        for. An answer that counting rules out raises `PuzzleError`, and changes nothing.
        """
        self._game = self._game.reveal(",".join(names))

    def take_back(self) -> bool:
        """Return to the last question, and say whether there was one."""
        self._game, was_asked = self._game.take_back()
        return was_asked

    def restart(self) -> None:
        """Return to the start, with all that has been seen."""
        self._game = self._game.restart()

    def __reduce__(self) -> tuple[Any, ...]:
        return HiddenGame, (self.puzzle, self._game.save())

    def __repr__(self) -> str:
        return f"<fewest.HiddenGame {self.position!r}>"
