#!/usr/bin/env python3
"""Exports the built-in puzzles to PDDL and checks that Fast Downward finds the same costs.

Every variant is a case, and so is every metric that a puzzle's file mentions. The exit status is
0 when the two agree wherever both finish, and 1 otherwise.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import peers
from workloads import SEARCHES

# Fast Downward's exit statuses.
PROVEN_UNSOLVABLE = {10, 11}
OUT_OF_TIME_OR_MEMORY = {20, 21, 22, 23, 24}


def _run(*command: str | Path, cwd: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def _records(*command: str | Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _run(*command, "--json").stdout.splitlines()]


def _cases(binary: Path, patterns: list[str], seconds: int) -> Iterator[tuple[list[str], str]]:
    """The arguments that name each case, with Fewest's answer to it."""
    for entry in _records(binary, "catalog"):
        name = entry["puzzle"]
        if not any(fnmatch(name, pattern) for pattern in patterns):
            continue
        metrics = sorted(set(re.findall(r'\{[^}]*metric = "(\w+)"', entry["text"])))
        for flags in [[], *(["--metric", metric] for metric in metrics)]:
            solve = ["solve", name, *flags, "--all-variants", "--timeout", str(seconds)]
            for answer in _records(binary, *solve):
                variant = ["--variant", answer["variant"]] if answer["variant"] else []
                found = answer["cost"] if answer["outcome"] == "solved" else answer["outcome"]
                yield [name, *flags, *variant], str(found)


def _plan(binary: Path, case: list[str], seconds: int, memory: str) -> str:
    """Fast Downward's answer: a cost, "unsolvable", "limit", or why there is none."""
    with tempfile.TemporaryDirectory() as folder:
        export = _run(binary, "export", *case, "--to", "pddl", "--out", folder, "--lang", "en")
        if export.returncode:
            return "refused" if "ground actions" in export.stderr else "export failed"
        limits = ["--overall-time-limit", f"{seconds}s", "--overall-memory-limit", memory]
        task = ["domain.pddl", "problem.pddl", "--search", SEARCHES["blind"]]
        planner = _run(*peers.fast_downward(), *limits, *task, cwd=folder)
    if cost := re.search(r"Plan cost: (\d+)", planner.stdout):
        return cost[1]
    if planner.returncode in PROVEN_UNSOLVABLE:
        return "unsolvable"
    if planner.returncode in OUT_OF_TIME_OR_MEMORY:
        return "limit"
    return f"status {planner.returncode}"


def _verdict(ours: str, theirs: str) -> str:
    if "limit" in (ours, theirs) or theirs == "refused":
        return "not compared"
    return "agree" if ours == theirs else "DIFFER"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", help="names or patterns (default all)")
    parser.add_argument("--binary", type=Path, help="use this binary instead of building one")
    parser.add_argument("--timeout", type=int, default=60, help="seconds for one search")
    parser.add_argument("--memory", default="2G", help="the most that the planner may use")
    options = parser.parse_args()
    binary = (options.binary or peers.fewest()).resolve()
    peers.fast_downward()
    print("| case | Fewest | Fast Downward | result |\n| --- | --- | --- | --- |")
    verdicts: Counter[str] = Counter()
    for case, ours in _cases(binary, options.puzzles or ["*"], options.timeout):
        theirs = _plan(binary, case, options.timeout, options.memory)
        verdict = _verdict(ours, theirs)
        verdicts[verdict] += 1
        print(f"| `{' '.join(case)}` | {ours} | {theirs} | {verdict} |", flush=True)
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items())))
    return int(verdicts["DIFFER"] > 0 or verdicts["agree"] == 0)


if __name__ == "__main__":
    sys.exit(main())
