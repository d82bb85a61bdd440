"""The rows that set Fewest beside a specialist's program, on one set of cases."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import levels
import peers
import robots
import stacks
from cases import Cases
from checks import Lengths
from measure import Command, Job
from workloads import Row


def _on_file(
    folder: Path, name: str, text: str, program: Callable[[], Path], *arguments: str
) -> list[Command]:
    (folder / name).write_text(text)
    return [[program(), *arguments, name]]


def rows(binary: Path, data: Path | None) -> list[Row]:
    def fewest(file: str, options: str, cases: Cases, lengths: Lengths) -> Job:
        arguments = ["solve", *options.split(), "--json"]
        return Job(
            f"solve {file} {options} ({cases.label})",
            lambda folder: _on_file(folder, file, cases.for_fewest, lambda: binary, *arguments),
            lengths.check_fewest,
        )

    def peer(label: str, program: Callable[[], Path], cases: Cases, lengths: Lengths) -> Job:
        return Job(
            label,
            lambda folder: _on_file(folder, "cases.txt", cases.for_peer, program),
            lengths.check_peer,
        )

    def ricochet() -> Row:
        cases = robots.load(data)
        lengths = Lengths(cases.count, cases.lengths)
        crate = peer(
            "ricochetrobots 0.0.0", partial(peers.driver, "ricochetrobots"), cases, lengths
        )
        return Row("ricochet", fewest("ricochet.toml", "--all-variants", cases, lengths), crate, 1)

    def microban() -> Row:
        cases = levels.load(data)
        lengths = Lengths(cases.count, cases.lengths)
        crate = peer("soukoban 0.1.5", partial(peers.driver, "soukoban"), cases, lengths)
        job = fewest("levels.xsb", "--metric push", cases, lengths)
        return Row("microban-pushes", job, crate, 1)

    def pancakes() -> list[Row]:
        plain, shuffled = stacks.load(data, shuffled=False), stacks.load(data, shuffled=True)
        lengths = Lengths(plain.count, plain.lengths)
        program = partial(peers.rust_program, "baselines/pancakes.rs")
        baseline = peer("pancakes.rs", program, plain, lengths)
        return [
            Row(name, fewest("pancakes.toml", "--all-variants", cases, lengths), baseline, 2)
            for name, cases in (("pancakes", plain), ("pancakes-shuffled", shuffled))
        ]

    return [ricochet(), microban(), *pancakes()]
