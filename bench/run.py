#!/usr/bin/env python3
"""Times Fewest beside its peers, checks every answer, and prints a Markdown table.

Peers are installed under target/bench, or under $FEWEST_BENCH_PEERS. The exit status is 0 when
every goal is met, 1 when one is missed, and 2 when a program fails or answers wrongly.
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from dataclasses import replace
from enum import IntEnum
from fnmatch import fnmatch
from pathlib import Path

import peers
import specialists
import throwaway
import workloads
from measure import Failure, Measurement, Meter
from workloads import MB, Row

COLUMNS = ["row", "workload", "Fewest", "baseline", "its time", "ratio", "goal", "result"]
# The most time that a new binary may take, as a multiple of an old one's.
AGAINST_GOAL = 1.1


class Result(IntEnum):
    MET = 0
    MISSED = 1
    FAILED = 2


def _print_cells(cells: list[str]) -> None:
    print("|", " | ".join(cell.replace("|", "/") for cell in cells), "|", flush=True)


def _cost(run: Measurement) -> str:
    time = f"{run.seconds * 1000:.1f} ms" if run.seconds < 0.1 else f"{run.seconds:.2f} s"
    return f"{time}, {run.peak_bytes / MB:.0f} MB"


def _ratio(ratio: float) -> str:
    return f"1/{1 / ratio:.1f}".removesuffix(".0") if ratio < 0.2 else f"{ratio:.2f}"


def _rows(binary: Path, data: Path | None) -> list[Row]:
    return [*workloads.rows(binary, data), *specialists.rows(binary, data), *throwaway.rows(binary)]


def _against(new: Row, old: Row) -> Row:
    # With one check for both, they must agree where no answer is published.
    baseline = replace(old.job, label="the old binary", check=new.job.check)
    return Row(new.name, new.job, baseline, AGAINST_GOAL)


def _report(row: Row, meter: Meter, by_turns: bool) -> Result:
    goal = _ratio(row.goal) if row.baseline else f"{row.goal:g} s"
    if row.most_bytes:
        goal += f", {row.most_bytes / MB:.0f} MB"
    ours = theirs = ratio = ""
    try:
        baseline: Measurement | None
        if row.baseline and by_turns:
            baseline, run = meter.alternate(row.baseline, row.job)
            theirs = _cost(baseline)
        else:
            baseline = meter.measure(row.baseline) if row.baseline else None
            theirs = _cost(baseline) if baseline else ""
            run = meter.measure(row.job)
    except Failure as failure:
        result, remark = Result.FAILED, f"{failure}"
    else:
        spent = run.seconds / baseline.seconds if baseline else run.seconds
        fits = row.most_bytes is None or run.peak_bytes <= row.most_bytes
        result = Result.MET if spent <= row.goal and fits else Result.MISSED
        ours, ratio, remark = _cost(run), _ratio(spent) if baseline else "", run.remark or ""
    against = row.baseline.label if row.baseline else ""
    verdict = result.name.lower() + (f"; {remark}" if remark else "")
    _print_cells([row.name, f"`{row.job.label}`", ours, against, theirs, ratio, goal, verdict])
    return result


def _parser() -> argparse.ArgumentParser:
    beside = peers.ROOT / "../shared/data"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help="names or patterns, as 'solitaire-*' (default all)")
    parser.add_argument("--list", action="store_true", help="name the rows and stop")
    parser.add_argument("--binary", type=Path, help="time this binary instead of building one")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="OLD_BINARY",
        help="make this binary the baseline of every row, and run the two by turns",
    )
    parser.add_argument(
        "--data",
        type=Path,
        default=beside if beside.is_dir() else None,
        help="a folder of other people's test sets, as docs/performance.md lists them; without "
        "it the cases are seeded and the Rush Hour row is left out",
    )
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one run")
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    for file in (options.binary, options.against):
        if file and not file.is_file():
            parser.error(f"{file} is not a file")
    data = options.data.resolve() if options.data else None
    names = [row.name for row in _rows(Path(), data)]
    if options.list:
        print(*names, sep="\n")
        return 0
    patterns = options.rows or ["*"]
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in names):
            parser.error(f"no row matches {pattern}; the rows are {', '.join(names)}")
    binary = (options.binary or peers.fewest()).resolve()
    rows = _rows(binary, data)
    if options.against:
        rows = list(map(_against, rows, _rows(options.against.resolve(), data)))
    rows = [row for row in rows if any(fnmatch(row.name, pattern) for pattern in patterns)]

    peers.PEERS.mkdir(parents=True, exist_ok=True)
    # Not under the system's temporary folder, which may be memory rather than a disk.
    with tempfile.TemporaryDirectory(dir=peers.PEERS) as scratch:
        # Making its commands installs a peer, and that should not interrupt the table.
        peers.rust_program("stopwatch.rs")
        for row in rows:
            if row.baseline:
                row.baseline.commands(Path(scratch))
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores.", end=" ")
        print("Wall time and peak memory; ratio is Fewest's time over the baseline's.\n")
        _print_cells(COLUMNS)
        _print_cells(["---"] * len(COLUMNS))
        meter = Meter(Path(scratch), options.timeout)
        return max(_report(row, meter, by_turns=bool(options.against)) for row in rows)


if __name__ == "__main__":
    sys.exit(main())
