"""`levels=`: a file's rules on the levels of other files."""

import pickle
from pathlib import Path

import fewest
import pytest


def test_levels_become_variants_that_outlive_their_files(tmp_path: Path) -> None:
    text, layer = tmp_path / "levels.txt", tmp_path / "cave.csv"
    text.write_text("@.E\n\n; Round\n@..\n..E\n")
    layer.write_text("1,-1\n-1,2\n")
    rules = {"game": "ice-maze", "legend": {"1": "@", "2": "E"}}
    first = fewest.loads(rules, levels=[text, layer])
    assert (first.variants, first.solve().length) == (["1", "2", "3"], 1)
    second = fewest.loads(rules, levels=str(text), variant="Round")
    text.unlink()
    again = pickle.loads(pickle.dumps(second))
    assert (again.name, again.solve().length) == ("Round", 2)
    with pytest.raises(fewest.PuzzleError, match="no such file"):
        fewest.loads(rules, levels=text)
