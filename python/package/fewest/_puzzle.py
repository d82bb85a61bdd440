"""Loading a puzzle, and the questions that can be asked of it."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native, _toml
from ._answers import (
    Analysis,
    Exploration,
    Level,
    Levels,
    Solution,
    Tasks,
    Verification,
    integer,
    read,
    refuse_limit,
    with_integers,
)
from ._errors import PuzzleError
from ._hidden import HiddenGame
from ._import import (
    Blank,
    Box,
    Format,
    Game,
    ImportOptions,
    Paths,
    encode,
    screenshot,
    sort_keywords,
    with_levels,
)
from ._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

Lang = Literal["en", "zh"]
Revisit = Literal["never", "no-undo", "any"]
_Span = int | tuple[int, int] | range | None
_Case = tuple[str | None, dict[str, int], str | None, str | None]
"""The variant, the parameters, the metric and the start."""


class Resources(TypedDict, total=False):
    """What a search may spend. None of these changes a length or a count."""

    threads: int | None
    memory: int | str | None
    timeout: float | None
    engine: str | None


def load(
    name_or_path: str | os.PathLike[str],
    /,
    *,
    variant: str | int | None = None,
    metric: str | None = None,
    start: str | None = None,
    params: Mapping[str, int] | None = None,
    lang: Lang = "en",
    format: Format | int | None = None,
    size: tuple[int, int] | str | int | None = None,
    blank: Blank | int | None = None,
    goal: str | int | None = None,
    car: str | int | None = None,
    game: Game | int | None = None,
    box: Box | int | None = None,
    levels: Paths | int | None = None,
    without: str | Iterable[str | int] | int = (),
    limits: Resources | int | None = None,
    **settings: int,
) -> Puzzle:
    """Load a puzzle file or, if there is none at that path, the built-in puzzle of that name.

    `start` is a position to start from. Other keywords set parameters, as in `n=5`; a parameter
    that is named like one of the keywords here goes in `params`. Bad input raises `PuzzleError`.

    `levels` is a file of levels, or several, to run the rules on. They become the `variants`, of
    which `variant` picks one; by default the first.

    `game` names the game of a screenshot in PNG or JPEG, and `box` and `size` help to find its
    level. The puzzle's `level` is what was read; a reading in doubt raises `PuzzleError`.

    `format`, `size`, `blank`, `goal` and `car` are the command line's options for files in other
    formats. `without` names mechanics to leave out, and `limits` are the resources for reading
    and compiling, past which it raises `LimitError`. Given an integer, each sets the parameter of
    that name.
    """
    options, named = sort_keywords(size, format=format, blank=blank, goal=goal, car=car)
    how, seen = screenshot(game, box, options)
    if how:
        source = _native.Source.screenshot(name_or_path, how, lang, options, _for_reading(limits))
    else:
        source = _native.Source.open(name_or_path, lang, options, _for_reading(limits))
    variant = None if variant is None else str(variant)
    source, variant, own = with_levels(source, levels, variant, _for_reading(limits)[1])
    values = {**(params or {}), **named, **seen, **own, **settings}
    return _puzzle(source, (variant, values, metric, start), lang, options, without, limits)


def loads(
    text: str | bytes | Mapping[str, Any],
    /,
    *,
    variant: str | int | None = None,
    metric: str | None = None,
    start: str | None = None,
    params: Mapping[str, int] | None = None,
    lang: Lang = "en",
    format: Format | int | None = None,
    size: tuple[int, int] | str | int | None = None,
    blank: Blank | int | None = None,
    goal: str | int | None = None,
    car: str | int | None = None,
    game: Game | int | None = None,
    box: Box | int | None = None,
    levels: Paths | int | None = None,
    without: str | Iterable[str | int] | int = (),
    limits: Resources | int | None = None,
    **settings: int,
) -> Puzzle:
    """As `load`, from the text of a puzzle file or a dict with the same keys, or a screenshot."""
    text = _toml.dumps(text) if isinstance(text, Mapping) else text
    options, named = sort_keywords(size, format=format, blank=blank, goal=goal, car=car)
    content = encode(text) if isinstance(text, str) else text
    how, seen = screenshot(game, box, options)
    if how:
        source = _native.Source.screenshot(content, how, lang, options, _for_reading(limits))
    else:
        source = _native.Source.parse("<text>", content, lang, options, _for_reading(limits))
    variant = None if variant is None else str(variant)
    source, variant, own = with_levels(source, levels, variant, _for_reading(limits)[1])
    values = {**(params or {}), **named, **seen, **own, **settings}
    return _puzzle(source, (variant, values, metric, start), lang, options, without, limits)


def _for_reading(limits: Resources | int | None) -> tuple[int | str | None, float | None]:
    if limits is None or isinstance(limits, int):
        return None, None
    return limits.get("memory"), limits.get("timeout")


def _puzzle(
    source: _native.Source,
    case: _Case,
    lang: Lang,
    options: ImportOptions,
    without: str | Iterable[str | int] | int,
    limits: Resources | int | None,
) -> Puzzle:
    if isinstance(without, int):
        case[1]["without"], without = without, ()
    if isinstance(limits, int):
        case[1]["limits"], limits = limits, None
    names = [without] if isinstance(without, str) else [str(name) for name in without]
    return Puzzle(source, *case, lang, options, names, limits)


def solve_each(
    puzzles: Iterable[Puzzle], *, any: bool = False, **resources: Unpack[Resources]
) -> list[Solution]:
    """Solve many puzzles, small ones side by side. The `timeout` runs for each."""
    cases = list(puzzles)
    if not cases:
        return []
    records = cases[0]._solver(resources).solve_each([case._with_goal() for case in cases], any)
    return [read(Solution, json.loads(it), case) for it, case in zip(records, cases, strict=True)]


def tasks(
    puzzles: Puzzle | Iterable[Puzzle],
    moves: _Span = None,
    *,
    count: int | None = None,
    seed: int = 0,
    unique: bool = False,
    hardest: bool = False,
    walls: _Span = None,
    **resources: Unpack[Resources],
) -> Tasks:
    """Make a benchmark: `count` tasks in all, shared among the puzzles, such as one of each size.

    The keywords are those of `Puzzle.generate`. The prompts are in the first puzzle's language.
    """
    cases = [puzzles] if isinstance(puzzles, Puzzle) else list(puzzles)
    if not cases:
        raise ValueError("there is no puzzle to make tasks of")
    wanted = _wanted(moves, walls, count, seed=seed, unique=unique, hardest=hardest)
    made = json.loads(cases[0]._solver(resources).tasks([it._with_goal() for it in cases], wanted))
    lines = Tasks(made.pop("tasks"))
    _sum_up(lines, made, wanted)
    return lines


class Puzzle:
    """One case of a puzzle file, made by `load` or `loads`.

    Every search takes the keywords `threads`, `memory` (bytes, or a size such as `"2G"`),
    `timeout` (seconds) and `engine`. It releases the GIL, and stops on Ctrl-C.
    """

    def __init__(
        self,
        source: _native.Source,
        variant: str | None,
        params: dict[str, int],
        metric: str | None,
        start: str | None,
        lang: Lang,
        options: ImportOptions | None = None,
        without: Iterable[str] = (),
        limits: Resources | None = None,
    ) -> None:
        self._options = options or ImportOptions()
        self._source = source
        self._lang = lang
        self._solvers: dict[int, _native.Solver] = {}
        self.without = list(without)
        """The mechanics that are left out."""
        solver, choice = self._solver(limits or {}), (variant, params, metric, start, self.without)
        self._no_goal: PuzzleError | None = None
        try:
            self._compiled = solver.compile(source, choice, True)
        except PuzzleError as error:
            # A file that lacks only its goal can still be explored.
            try:
                self._compiled, self._no_goal = solver.compile(source, choice, False), error
            except PuzzleError:
                raise error from None
        label = json.loads(self._compiled.label())
        self.puzzle: str = label["puzzle"]
        """The name or path that it was loaded by."""
        self.variant: str | None = label["variant"]
        self.params: dict[str, int] = label["params"]
        self.metric: str | None = label.get("metric")
        self.level: str | None = label.get("level")
        """The level as it was read from a screenshot, as the text of `start`."""
        self.name: str = self._compiled.title()
        self.about: str | None = self._compiled.about()
        self.kind: str = self._compiled.kind()
        self.start: str = self._compiled.start()
        """The position that it starts from, as text."""

    @property
    def text(self) -> str:
        """The puzzle's file."""
        return self._source.text()

    @property
    def variants(self) -> list[str]:
        """The names of the file's variants."""
        return self._source.variants()

    def starting_from(self, position: str) -> Puzzle:
        """The same puzzle from another position, written as in a solution's `path`."""
        case = (self.variant, self.params, self.metric, position)
        other = Puzzle(self._source, *case, self._lang, self._options, self.without)
        other._solvers = self._solvers
        return other

    def solve(
        self,
        *,
        any: bool = False,
        exactly: int | None = None,
        max_moves: int | None = None,
        revisit: Revisit = "never",
        **resources: Unpack[Resources],
    ) -> Solution:
        """Find a shortest solution, or a cheapest one of `exactly` or up to `max_moves` moves.

        With `any`, stop at the first reasonable one: its outcome is `"found"` unless it is proven.
        """
        record = self._solver(resources).solve(
            self._with_goal(), (exactly, max_moves, revisit), any
        )
        return read(Solution, json.loads(record), self)

    def count(
        self,
        *,
        exactly: int | None = None,
        max_moves: int | None = None,
        revisit: Revisit = "never",
        **resources: Unpack[Resources],
    ) -> int:
        """Count those solutions. 0 is a proof that there are none; a limit raises `LimitError`."""
        counts = self.count_by_length(
            exactly=exactly, max_moves=max_moves, revisit=revisit, **resources
        )
        return sum(counts.values())

    def count_by_length(
        self,
        *,
        exactly: int | None = None,
        max_moves: int | None = None,
        revisit: Revisit = "never",
        **resources: Unpack[Resources],
    ) -> dict[int, int]:
        """As `count`, for each number of moves."""
        solver = self._solver(resources)
        values = json.loads(solver.count(self._with_goal(), (exactly, max_moves, revisit)))
        refuse_limit(values)
        return {int(length): integer(count) for length, count in values["by_length"].items()}

    def solutions(
        self,
        *,
        exactly: int | None = None,
        max_moves: int | None = None,
        revisit: Revisit = "never",
        **resources: Unpack[Resources],
    ) -> Iterator[Solution]:
        """Yield those solutions as they are found, fewest moves first, each once.

        A limit raises `LimitError`, so an iterator that ends has given them all.
        """
        found = self._solver(resources).list(self._with_goal(), (exactly, max_moves, revisit))
        while record := found.next():
            values = json.loads(record)
            refuse_limit(values)
            if values["outcome"] == "solved":
                yield read(Solution, values, self)

    def explore(self, **resources: Unpack[Resources]) -> Exploration:
        """Count the positions at each number of moves from the start."""
        values = json.loads(self._solver(resources).explore(self._compiled))
        return read(Exploration, with_integers(values), self)

    def analyze(self, **resources: Unpack[Resources]) -> Analysis:
        """As `explore`, with dead ends, the hardest positions and a rating for each first move."""
        values = json.loads(self._solver(resources).analyze(self._with_goal()))
        return read(Analysis, with_integers(values), self)

    def generate(
        self,
        moves: _Span = None,
        *,
        count: int | None = None,
        seed: int = 0,
        unique: bool = False,
        hardest: bool = False,
        walls: _Span = None,
        **resources: Unpack[Resources],
    ) -> Levels:
        """Make new starts whose shortest solution has `moves`: a number, a range, or both ends.

        The default `count` is 10, or 1 of the hardest. If fewer are found, a warning says why.
        On a square board, `walls` is how many walls each level is to have.
        """
        wanted = _wanted(moves, walls, count, seed=seed, unique=unique, hardest=hardest)
        pack = json.loads(self._solver(resources).generate(self._with_goal(), wanted))
        levels = Levels(read(Level, values, self) for values in pack.pop("levels"))
        _sum_up(levels, pack, wanted)
        return levels

    def play(self) -> Session:
        """Begin a game at the start."""
        return Session(self, _native.Session(self._with_goal()))

    def uncover(self) -> HiddenGame:
        """Begin to guide a player through a level with hidden layers."""
        return HiddenGame(self)

    def svg(self) -> str:
        """Draw the start and the goal."""
        return self._compiled.svg()

    def _repr_svg_(self) -> str:
        return self.svg()

    def verify(
        self,
        moves: str | Iterable[object] | Solution | None,
        *,
        convention: str | Iterable[str] = (),
        **resources: Unpack[Resources],
    ) -> Verification:
        """Score an answer: one text as a person would write it, or a list of moves, nested or not.

        The optimum is searched for once, and kept. Text that is no move is only `"illegal"`, with
        the `fault` `"unreadable"`. `convention` is the command line's `--convention`.
        """
        as_written = isinstance(moves, Solution)
        if isinstance(moves, Solution):
            moves = "unsolvable" if moves.outcome == "unsolvable" else moves._best_moves()
        if moves is None:
            raise ValueError("there are no moves to verify: the outcome was not 'solved'")
        answer = _answer(moves)
        names = [convention] if isinstance(convention, str) else list(convention)
        record = self._solver(resources).verify(self._with_goal(), answer, names, as_written)
        return read(Verification, json.loads(record), self)

    def verify_task(
        self,
        task: Mapping[str, Any],
        answer: str | Iterable[object],
        **resources: Unpack[Resources],
    ) -> Verification:
        """Score an answer to one of `tasks`, made from this puzzle's file, without a new search."""
        line = json.dumps(dict(task), default=_plain)
        record = self._solver(resources).verify_task(self._source, line, _answer(answer))
        return read(Verification, json.loads(record), self)

    def _with_goal(self) -> _native.Puzzle:
        if self._no_goal:
            raise self._no_goal
        return self._compiled

    def _solver(self, resources: Resources) -> _native.Solver:
        # A solver keeps its tables and its threads, and threads do not survive a fork.
        process = os.getpid()
        if process not in self._solvers:
            self._solvers[process] = _native.Solver(self._lang)
        solver = self._solvers[process]
        return solver.limited(**resources) if resources else solver

    def __reduce__(self) -> tuple[Any, ...]:
        case = (self.variant, self.params, self.metric, self.start)
        text = self._source.original_text()
        # A screenshot has become a puzzle file, which takes no options.
        options = None if self.level else self._options
        parts = (self.puzzle, text, self._lang, case, options, self.without)
        return _restore, parts, {"level": self.level}

    def __repr__(self) -> str:
        variant = [f"variant={self.variant!r}"] if self.variant else []
        params = [f"{name}={value}" for name, value in self.params.items()]
        return f"<fewest.Puzzle {' '.join([repr(self.puzzle), *variant, *params])}>"


def _wanted(moves: _Span, walls: _Span, count: int | None, **rest: int) -> dict[str, Any]:
    if count is None:
        count = 1 if rest["hardest"] else 10
    return {"moves": _ends(moves, "moves"), "walls": _ends(walls, "walls"), "count": count, **rest}


def _sum_up(made: Levels | Tasks, whole: dict[str, Any], wanted: dict[str, Any]) -> None:
    """Note what is known of the whole, and warn the caller's caller if it falls short."""
    vars(made).update(whole)
    if len(made) < wanted["count"] or made.limit:
        warnings.warn(made.summary, stacklevel=3)


def _answer(moves: str | Iterable[object]) -> str:
    items = [moves] if isinstance(moves, str) else list(moves)
    texts = [item for item in items if isinstance(item, str)]
    return "\n".join(texts) if len(texts) == len(items) else json.dumps(items, default=_plain)


def _ends(wanted: _Span, what: str) -> tuple[int, ...] | None:
    if isinstance(wanted, range):
        if not wanted or wanted.step != 1:
            raise ValueError(f"a range of {what} must not be empty, and its step must be 1")
        return wanted[0], wanted[-1]
    return (wanted, wanted) if isinstance(wanted, int) else wanted and tuple(wanted)


def _plain(value: Any) -> object:
    """A set, an array or a foreign number as JSON can hold it."""
    return list(value) if isinstance(value, Iterable) else str(value)


def _restore(
    name: str,
    text: str,
    lang: Lang,
    case: tuple[str | None, dict[str, int], str | None, str],
    options: ImportOptions | None = None,
    without: Iterable[str] = (),
) -> Puzzle:
    source = _native.Source.parse(name, encode(text), lang, options or ImportOptions())
    return Puzzle(source, *case, lang, options, without)
