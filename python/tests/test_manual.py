"""Runs the examples in the manual and in the package's own documentation."""

import doctest
import re
from pathlib import Path

import fewest

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_manual() -> None:
    blocks = re.findall(r"```pycon\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "manual", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted and not results.failed


def test_the_package() -> None:
    results = doctest.testmod(fewest)
    assert results.attempted and not results.failed
