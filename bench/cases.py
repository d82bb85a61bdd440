"""What the sets of cases share: their form, and the gauntlet's files where they are at hand."""

from __future__ import annotations

import csv
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cases:
    label: str
    count: int
    # The same cases as a file for each program.
    for_fewest: str
    for_peer: str
    lengths: list[int] | None


def read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def from_gauntlet(
    data: Path | None, file: str, names: list[str]
) -> tuple[list[dict[str, Any]], list[int]] | None:
    """These variants of a puzzle file, and their shortest lengths."""
    if not data or not (path := data.parent / "gauntlet" / file).exists():
        return None
    variants = tomllib.loads(path.read_text())["variants"]
    rows = (line.split("\t") for line in path.with_name("cases.tsv").read_text().splitlines())
    lengths = {row[2]: row[3] for row in rows if row[1:2] == [file]}
    return [variants[name] for name in names], [int(lengths[f"--variant {name}"]) for name in names]


def puzzle_file(common: str, cases: list[dict[str, object]]) -> str:
    """A file whose `--all-variants` are the cases. Their values are text, numbers or lists."""
    first, *others = (
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in case.items()) for case in cases
    )
    variants = (f"[variants.case-{number}]\n{case}" for number, case in enumerate(others, 2))
    return common + first + "".join(variants)
