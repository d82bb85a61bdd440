"""Searches that cannot finish."""

import signal
import threading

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
