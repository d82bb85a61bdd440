"""Times whole processes, each run in an empty folder, and believes only checked answers."""

from __future__ import annotations

import os
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import peers

# A short job is repeated until it has taken this long, and its median counts.
ENOUGH_SECONDS = 3.0
MOST_RUNS = 21
# Two builds differ by less than a machine drifts, so even long jobs take several turns each.
LEAST_TURNS = 3

Command = Sequence["str | Path"]


class Failure(Exception):
    """A job that did not end with the right answer."""


@dataclass(frozen=True)
class Output:
    text: str
    folder: Path


@dataclass(frozen=True, eq=False)
class Job:
    label: str
    # Processes to run side by side in the given folder. The first prints the answer.
    commands: Callable[[Path], Sequence[Command]]
    # Raises Failure on a wrong answer, and may return a remark for the table.
    check: Callable[[Output], str | None]
    status: int = 0
    # Start with the tables that this job left in the cache.
    cached_by: Job | None = None


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    remark: str | None


class Meter:
    """Measures each job once, however many rows use it."""

    def __init__(self, scratch: Path, timeout: float) -> None:
        self._scratch = scratch
        self._timeout = timeout
        self._results: dict[Job, Measurement | Failure] = {}
        self._caches: dict[Job, str] = {}

    def measure(self, job: Job) -> Measurement:
        if job not in self._results:
            try:
                [self._results[job]] = self._repeat([job], least_runs=1)
            except Failure as failure:
                self._results[job] = failure
        result = self._results[job]
        if isinstance(result, Failure):
            raise result
        return result

    def alternate(self, first: Job, second: Job) -> list[Measurement]:
        """Measures two jobs afresh and by turns, so that the machine's drift falls on both."""
        return self._repeat([first, second], LEAST_TURNS)

    def _repeat(self, jobs: list[Job], least_runs: int) -> list[Measurement]:
        for job in jobs:
            if job.cached_by and job.cached_by not in self._caches:
                self.measure(job.cached_by)
        runs: dict[Job, list[Measurement]] = {job: [] for job in jobs}
        for turn in range(1, MOST_RUNS + 1):
            for job in jobs if turn % 2 else reversed(jobs):
                runs[job].append(self._run_afresh(job))
            spent = max(sum(run.seconds for run in series) for series in runs.values())
            if turn >= least_runs and spent >= ENOUGH_SECONDS:
                break
        return [_summary(series) for series in runs.values()]

    def _run_afresh(self, job: Job) -> Measurement:
        cache = (
            self._caches[job.cached_by] if job.cached_by else tempfile.mkdtemp(dir=self._scratch)
        )
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            try:
                run = self._run(job, Path(folder), cache)
            except Failure as failure:
                raise Failure(f"{job.label}: {failure}") from None
        self._caches[job] = cache
        return run

    def _run(self, job: Job, folder: Path, cache: str) -> Measurement:
        stopwatch = peers.rust_program("stopwatch.rs")
        commands = job.commands(folder)
        with ExitStack() as stack:
            processes = []
            for index, command in enumerate(commands):
                process = subprocess.Popen(
                    [stopwatch, folder / f"{index}.time", *command],
                    cwd=folder,
                    env={**os.environ, "FEWEST_CACHE_DIR": cache},
                    stdin=subprocess.DEVNULL,
                    stdout=stack.enter_context((folder / f"{index}.out").open("w")),
                    stderr=stack.enter_context((folder / f"{index}.err").open("w")),
                    start_new_session=True,
                )
                stack.callback(_end, process)
                processes.append(process)
            try:
                statuses = [process.wait(self._timeout) for process in processes]
            except subprocess.TimeoutExpired:
                raise Failure(f"no answer in {self._timeout:g} s") from None
        for index, status in enumerate(statuses):
            if status != job.status:
                said = (folder / f"{index}.err").read_text(encoding="utf-8").strip()
                raise Failure(f"exit status {status} {' '.join(said.split())[:200]}")
        remark = job.check(Output((folder / "0.out").read_text(encoding="utf-8"), folder))
        reports = [report.read_text().split() for report in folder.glob("*.time")]
        return Measurement(
            seconds=max(float(seconds) for seconds, _ in reports),
            peak_bytes=max(int(peak) for _, peak in reports),
            remark=remark,
        )


def _summary(runs: list[Measurement]) -> Measurement:
    seconds = statistics.median(run.seconds for run in runs)
    return Measurement(seconds, max(run.peak_bytes for run in runs), runs[-1].remark)


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ends a stopwatch that is still running, with the program that it started."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
