"""The questions, held to the command line's answers."""

import copy
import dataclasses
import itertools
import json
import math
import pickle
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import fewest
import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "fewest"


def command(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    line = [COMMAND, *arguments, "--lang", "en"]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


def test_solve_count_and_verify() -> None:
    puzzle = fewest.load("jealous-couples", n=5, seats=3)
    solution = puzzle.solve()
    assert (solution.outcome, solution.length, solution.cost) == ("solved", 11, 11)
    assert solution.path is not None and solution.path[0] == puzzle.start
    assert puzzle.count() == 711480
    assert puzzle.verify(solution.moves).outcome == "valid"


@pytest.mark.parametrize("question", ["solve", "explore", "analyze", "verify"])
def test_fields_are_those_of_the_commands_json(question: str) -> None:
    moves = ["c1-d1"] if question == "verify" else []
    printed = json.loads(command(question, "toads-and-frogs", *moves, "--json").stdout)
    answer = dataclasses.asdict(getattr(fewest.load("toads-and-frogs"), question)(*moves))
    for counts in (printed, printed.get("chance", {})):
        for name in counts.keys() & {"solutions", "numerator", "denominator"}:
            counts[name] = int(counts[name])
    assert {name: answer[name] for name in printed} == printed


def test_a_proven_no_is_an_outcome_and_counts_zero() -> None:
    puzzle = fewest.load("missionaries", n=4)
    assert (puzzle.solve().outcome, puzzle.solve().length) == ("unsolvable", None)
    assert (puzzle.count(), list(puzzle.solutions())) == (0, [])
    short = fewest.load("ferry").solve(max_moves=6)
    assert (short.outcome, short.shortest) == ("none_in_range", 7)


def test_counts_have_any_size() -> None:
    assert fewest.load("ferry-schedules", n=12).count() == 372664863825408000000
    # Ten choices at each of 5000 steps make more digits than int() will read.
    puzzle = fewest.loads(
        {
            "kind": "rules",
            "state": {
                "i": {"start": 0, "one_of": "range(5001)"},
                "digit": {"start": 0, "one_of": "range(10)"},
            },
            "moves": [
                {"name": "{d}", "for": {"d": "range(10)"}, "set": {"i": "i + 1", "digit": "d"}}
            ],
            "goal_when": "i == 5000",
        }
    )
    assert puzzle.count() == 10**5000


def test_solutions_come_lazily_and_fewest_moves_first() -> None:
    ferry = fewest.load("ferry")
    lengths = [each.length for each in ferry.solutions(max_moves=20, revisit="no-undo")]
    assert lengths == [7, 7, 13, 13, 19, 19]
    assert ferry.count_by_length(max_moves=20, revisit="no-undo") == {7: 2, 13: 2, 19: 2}
    billions = fewest.load("klotski").solutions()
    assert [each.length for each in itertools.islice(billions, 3)] == [116] * 3


def test_a_puzzle_comes_from_a_name_a_path_text_or_a_dict(tmp_path: Path) -> None:
    table: dict[str, Any] = {
        "kind": "river",
        "name": 'quotes " and \\ and \n',
        "params": {"lang": 1},
        "travellers": {"人": {"count": "lang"}},
        "boat": {"seats": 2},
    }
    puzzle = fewest.loads(table, params={"lang": 3})
    assert (puzzle.name, puzzle.solve().length) == (table["name"], 3)
    path = tmp_path / "过河.toml"
    path.write_text(puzzle.text, encoding="utf-16")
    assert fewest.load(path).solve().length == fewest.loads(puzzle.text).solve().length == 1
    assert fewest.load("klotski", metric="piece").solve().length == 81
    assert fewest.load("hanoi", variant="four-pegs", n=4).solve().length == 9
    assert fewest.load("decanting", start="1 4 3").solve().moves == ["C>A"]
    assert "ferry" in fewest.catalog()


def test_bad_input_raises_the_commands_message(tmp_path: Path) -> None:
    path = tmp_path / "slip.toml"
    path.write_text('kind = "board"\nstart = "x."\ngaol = ".x"\n')
    with pytest.raises(fewest.PuzzleError) as caught:
        fewest.load(path)
    printed = command("solve", path)
    assert (printed.returncode, printed.stderr.strip()) == (2, str(caught.value))
    assert (caught.value.line, caught.value.hint) == (3, "did you mean `goal`?")
    with pytest.raises(fewest.PuzzleError, match="是不是想写"):
        fewest.load("klotsky", lang="zh")


@pytest.mark.parametrize(
    "options",
    [
        {"exactly": 9, "max_moves": 9},
        {"exactly": -1},
        {"revisit": "sometimes"},
        {"threads": 0},
        {"memory": "lots"},
        {"timeout": math.nan},
        {"engine": "fast"},
    ],
)
def test_bad_options_are_refused(options: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match=next(iter(options)).replace("exactly", "moves")):
        fewest.load("ferry").solve(**options)


def test_verify_scores_any_text() -> None:
    ferry = fewest.load("ferry")
    best = ferry.solve().moves
    assert best is not None
    longer = ferry.verify(["farmer+chicken", "farmer+chicken", *best])
    assert (longer.outcome, longer.shortest, longer.optimum) == ("valid", False, 7)
    assert ferry.verify(" ".join(best[:3])).remaining == 4
    assert ferry.verify("I think the farmer should swim").failed_at == 1


def test_generated_levels_are_as_hard_as_asked_and_repeat() -> None:
    puzzle = fewest.load("toads-and-frogs")
    levels = puzzle.generate((5, 9), count=3, seed=1)
    assert levels == puzzle.generate(range(5, 10), count=3, seed=1)
    assert len(levels) == len(fewest.loads(levels.toml).variants) == 3
    for level in levels:
        assert puzzle.starting_from(level.start).solve().length == level.length
        assert level.length in range(5, 10)
    with pytest.warns(UserWarning):
        assert puzzle.generate(100) == []


def test_a_session_is_an_environment() -> None:
    game = fewest.load("toads-and-frogs").play()
    assert (game.distance(), len(game.legal_moves())) == (15, 2)
    with pytest.raises(fewest.PuzzleError):
        game.apply("a1-d1")
    lost = game.copy()
    lost.apply("c1-d1")
    assert lost.apply("b1-c1") == "T . T T F F F"
    assert (lost.distance(), lost.hint(), game.moves) == (None, None, [])
    assert lost.undo() and lost.distance() == 14
    while move := game.hint():
        game.apply(move)
    assert (game.solved, game.cost, game.distance(), game.legal_moves()) == (True, 15, 0, [])
    assert game.reset() == game.puzzle.start


def test_puzzles_solutions_and_games_draw_themselves() -> None:
    puzzle = fewest.load("toads-and-frogs")
    for thing in (puzzle, puzzle.solve(), puzzle.play(), puzzle.generate(5, count=1)[0]):
        assert (thing._repr_svg_() or "").startswith("<svg")
    assert puzzle.solve().svg(animate=True) != puzzle.solve().svg()
    assert puzzle.solve(max_moves=1)._repr_svg_() is None


def test_everything_can_be_sent_to_another_process() -> None:
    puzzle = fewest.load("hanoi", variant="cyclic", n=2)
    game = puzzle.play()
    game.apply("A>B")
    error = fewest.LimitError("stopped", "time", 4)
    sent = pickle.loads(pickle.dumps((puzzle, puzzle.solve(), game, error)))
    assert sent[0].solve() == sent[1] == puzzle.solve()
    assert (sent[2].position, sent[3].lower_bound) == (game.position, 4)


def test_a_pickle_that_holds_best_as_a_dict_opens_with_a_solution() -> None:
    solved = fewest.load("ferry").solve()
    stored = copy.copy(solved)
    best = {name: getattr(solved, name) for name in ("length", "cost", "moves", "path")}
    stored.__dict__.update(outcome="limit", limit="time", moves=None, best=best)
    opened = pickle.loads(pickle.dumps(stored))
    assert (opened.outcome, opened.best.outcome, opened.best.moves) == (
        "limit",
        "found",
        solved.moves,
    )
    assert fewest.load("ferry").verify(opened).shortest


def test_other_formats_take_their_options_and_can_be_pickled(tmp_path: Path) -> None:
    level = tmp_path / "level.xsb"
    level.write_text("######\n#  $.#\n#@   #\n######\n")
    solution = pickle.loads(pickle.dumps(fewest.load(level))).solve()
    assert (solution.notation, solution.steps, solution.pushes) == ("ruR", 3, 1)
    spiral = pickle.loads(pickle.dumps(fewest.loads("813/724/605", goal="spiral")))
    assert spiral.solve().length == 5
    assert fewest.loads("1 0 2 3 4 5", size="2x3", blank="first").solve().length == 1
    assert fewest.loads("BBoAAoooo", format="rush", car="B").solve().notation == "B+1"
    jug = {"kind": "jugs", "params": {"size": 1}, "capacity": ["size"], "tap": True, "goal": [3]}
    assert fewest.loads(jug, size=3).solve().length == 1


def test_verify_reads_texts_and_nested_lists_and_names_the_fault() -> None:
    hanoi = fewest.load("hanoi", n=2)
    assert hanoi.verify([[1, 0, 1], (2, 0, 2), [1, 1, 2]]).conventions == ["from-0"]
    assert hanoi.verify("1. A to B\n2. A to C\n3. B to C").shortest
    assert hanoi.verify("1>2 1>3 2>3", convention="from-0").outcome == "illegal"
    misread = hanoi.verify(["A>B", "whatever"])
    assert (misread.fault, misread.unreadable) == ("unreadable", "whatever")
    assert fewest.load("ferry-zh").verify([{"人", "鸡"}, ["人"]]).length == 2
    stuck = fewest.load("missionaries", n=4)
    assert stuck.verify(stuck.solve()).outcome == "valid"
