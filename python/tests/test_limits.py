"""Searches that cannot finish."""

import os
import signal
import threading
from pathlib import Path

import fewest
import pytest

HUGE = fewest.load("twin-squares", n=7)


def test_a_limit_is_never_a_no() -> None:
    stopped = HUGE.solve(timeout=0.05)
    assert (stopped.outcome, stopped.limit, stopped.length) == ("limit", "time", None)
    assert HUGE.explore(memory="4M").limit == "memory"
    with pytest.raises(fewest.LimitError, match="time limit"):
        HUGE.count(timeout=0.05)
    with pytest.raises(fewest.LimitError):
        next(HUGE.solutions(timeout=0.05))
    with pytest.raises(fewest.LimitError):
        HUGE.play().distance(timeout=0.05)


@pytest.mark.parametrize("question", ["solve", "count", "explore", "analyze", "verify"])
def test_a_search_lets_other_threads_run_and_stops_on_ctrl_c(question: str) -> None:
    # The timer is Python code, so it fires only if the search has released the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(HUGE, question)(*([""] if question == "verify" else []), timeout=60)
    assert fewest.load("ferry").solve().length == 7


def test_a_count_that_must_enumerate_says_so() -> None:
    with pytest.warns(UserWarning, match="no-undo"), pytest.raises(fewest.LimitError):
        fewest.load("guarini").count(max_moves=200, timeout=1)


def test_compiling_drawing_and_listing_moves_keep_their_limits() -> None:
    awkward = Path(__file__).parents[2] / "tests/cli/awkward"
    with pytest.raises(fewest.LimitError, match="memory"):
        fewest.load(awkward / "open100.toml", limits={"memory": "4M"})
    with pytest.raises(fewest.LimitError, match="memory"):
        fewest.load(awkward / "king.toml").play().legal_moves(memory="4M")
    with pytest.raises(fewest.LimitError, match="memory"):
        fewest.load("hanoi").solve().svg(memory="100K")


def test_reading_keeps_its_limits(tmp_path: Path) -> None:
    text = fewest.load("ferry").text + "\n[const]\na = [" + "[4]," * 20_000 + "]"
    with pytest.raises(fewest.LimitError, match="memory"):
        fewest.loads(text, limits={"memory": "8M"})
    assert fewest.loads(text, limits={"memory": "64M"}).solve().length == 7
    os.mkfifo(tmp_path / "silent")
    with pytest.raises(fewest.LimitError, match="time"):
        fewest.load(tmp_path / "silent", limits={"timeout": 0})
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fewest.load(tmp_path / "silent")


def test_a_solution_that_outgrows_memory_as_text_is_not_lost() -> None:
    counter = fewest.load(Path(__file__).parents[2] / "tests/cli/awkward/counter.toml", n=40_000)
    moves = counter.solve(memory="8M").moves
    assert moves is not None
    assert len(moves) == 40_000


def test_any_solution_is_marked_and_hints_follow_it_to_the_goal() -> None:
    tiles = fewest.loads("17 1 20 9 16 2 22 19 14 5 15 21 0 3 24 23 18 13 12 7 10 8 6 4 11")
    found = tiles.solve(any=True)
    assert found.outcome == "found" and found.length and found.lower_bound
    assert found.lower_bound < found.length
    game = tiles.play()
    while move := game.hint(any=True):
        game.apply(move)
    assert game.solved


def test_a_hard_puzzle_starves_no_other() -> None:
    answers = fewest.solve_each([HUGE, fewest.load("ferry")], timeout=0.3)
    assert [answer.outcome for answer in answers] == ["limit", "solved"]
