"""Shortest solutions, with proof, and exact counts for move puzzles.

>>> import fewest
>>> puzzle = fewest.load("jealous-couples", n=5, seats=3)
>>> puzzle.solve().length, puzzle.count()
(11, 711480)
"""

from . import _native
from ._answers import Analysis, Exploration, Level, Levels, Solution, Tasks, Verification
from ._errors import LimitError, PuzzleError
from ._hidden import Advice, HiddenGame
from ._puzzle import Puzzle, load, loads, solve_each, tasks
from ._session import Session

__all__ = [
    "Advice",
    "Analysis",
    "Exploration",
    "HiddenGame",
    "Level",
    "Levels",
    "LimitError",
    "Puzzle",
    "PuzzleError",
    "Session",
    "Solution",
    "Tasks",
    "Verification",
    "catalog",
    "load",
    "loads",
    "solve_each",
    "tasks",
]
__version__ = _native.VERSION


def catalog() -> list[str]:
    """The names of the built-in puzzles."""
    return _native.catalog()
