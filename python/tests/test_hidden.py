"""Levels with hidden layers."""

import pickle

import fewest
import pytest

LEVEL = {"game": "water-sort", "start": "? ? ? red | ? ? ? red | |"}


def test_solve_only_uncovers_and_counting_is_refused() -> None:
    puzzle = fewest.loads(LEVEL)
    answer = puzzle.solve()
    assert answer.outcome == "uncover" and answer.path
    assert answer.position == answer.path[-1]
    with pytest.raises(fewest.PuzzleError, match="hidden"):
        puzzle.count()


def test_a_game_is_pickled_with_what_it_has_seen() -> None:
    game = fewest.loads(LEVEL).uncover()
    assert game.advise().next == "reveal"
    game.reveal("red", "blue")
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.position, copy.level) == (game.position, game.level)
    assert "? blue red red" in copy.level
    assert copy.take_back() and copy.question and not game.question
