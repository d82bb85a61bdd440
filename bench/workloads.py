"""The rows of the table: what runs, the right answer, the baseline and the goal."""

from __future__ import annotations

import re
import socket
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import boards
import peers
from checks import Lengths, answers, expect
from measure import Command, Failure, Job, Output

MB = 10**6
SOLITAIRE_POSITIONS = 187_636_299

SEARCHES = {
    "blind": "astar(blind())",
    "greedy": "eager_greedy([ff()],preferred=[ff()])",
    "merge-and-shrink": (
        "astar(merge_and_shrink(shrink_strategy=shrink_bisimulation(greedy=false),"
        "merge_strategy=merge_sccs(order_of_sccs=topological,"
        "merge_selector=score_based_filtering("
        "scoring_functions=[goal_relevance(),dfp(),total_order()])),"
        "label_reduction=exact(before_shrinking=true,before_merging=false),"
        "max_states=50k,threshold_before_merge=1))"
    ),
}

Check = Callable[[Output], "str | None"]


@dataclass(frozen=True)
class Row:
    name: str
    job: Job
    baseline: Job | None
    # The most time allowed: a multiple of the baseline's, or seconds where there is none.
    goal: float
    most_bytes: float | None = None


def _has(**wanted: object) -> Check:
    """One JSON answer with these fields. A callable stands for a test of its field."""

    def check(output: Output) -> None:
        printed = answers(output)
        expect(len(printed), 1)
        for name, value in wanted.items():
            found = printed[0].get(name)
            if not callable(value):
                expect(str(found), str(value))
            elif found is None or not value(found):
                raise Failure(f"wrong {name}: {str(found)[:100]}")

    return check


def _solved_in(lengths: list[int]) -> Check:
    return Lengths(len(lengths), lengths).check_fewest


def _prints(pattern: str) -> Check:
    def check(output: Output) -> None:
        if not re.search(pattern, output.text):
            raise Failure(f"did not print {pattern}")

    return check


def _fewest(binary: Path, arguments: str, check: Check, status: int = 0) -> Job:
    return Job(arguments, lambda _: [[binary, *arguments.split(), "--json"]], check, status)


def _planner(task: str, search: str, length: int) -> Job:
    files = [peers.BENCH / "planners" / f"{task}{part}.pddl" for part in ("-domain", "")]
    return Job(
        f"Fast Downward, {search}",
        lambda _: [[*peers.fast_downward(), *files, "--search", SEARCHES[search]]],
        _prints(rf"Plan cost: {length}\b"),
    )


def _program(source: str, arguments: str, answer: str) -> Job:
    return Job(
        source,
        lambda _: [[peers.rust_program(f"baselines/{source}"), *arguments.split()]],
        _prints(rf"{answer}\b"),
    )


def _fifteen_rows(binary: Path, data: Path | None) -> list[Row]:
    cases = boards.load(data)
    lengths = Lengths(len(cases.tiles), cases.lengths)

    def with_file(folder: Path, text: str, *command: str | Path) -> list[Command]:
        (folder / "boards.txt").write_text(text)
        return [[*command, "boards.txt"]]

    slidy = Job(
        "slidy 0.3.2",
        lambda folder: with_file(folder, cases.for_slidy(), peers.driver("slidy")),
        lengths.check_peer,
    )
    solve = ["solve", "fifteen", "--json", "--starts"]
    cold = Job(
        f"solve fifteen --starts ({cases.label})",
        lambda folder: with_file(folder, cases.for_fewest(), binary, *solve),
        lengths.check_fewest,
    )
    warm = replace(cold, label="the same, tables cached", cached_by=cold)
    return [Row("fifteen", cold, slidy, 2), Row("fifteen-cached", warm, slidy, 1 / 2)]


def _rush_rows(binary: Path, data: Path | None) -> list[Row]:
    if not data or not (data / "rush.txt").exists():
        return []
    path = data / "rush.txt"
    lengths = [int(line.split()[0]) for line in path.read_text().splitlines()]
    job = Job(
        f"solve rush.txt ({len(lengths)} boards)",
        lambda _: [[binary, "solve", path, "--format", "rush", "--json"]],
        _solved_in(lengths),
    )
    return [Row("rush", job, None, 1.5)]


def _large_rows(binary: Path, in_memory: Job) -> list[Row]:
    def check_disk(output: Output) -> str:
        in_memory.check(output)
        journal = (output.folder / "work" / "fewest.journal").read_text()
        parts = re.findall(r" part=(\d+):(\d+)", journal)
        stored, size = (sum(int(part[column]) for part in parts) for column in (0, 1))
        if not 0 < size <= 2 * stored:
            raise Failure(f"{size} bytes of disk for {stored} stored positions")
        return f"{size / stored:.2f} bytes a stored position"

    def two_hosts(folder: Path) -> list[Command]:
        with ExitStack() as stack:
            free = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
            addresses = [f"127.0.0.1:{server.getsockname()[1]}\n" for server in free]
        (folder / "hosts.txt").write_text("".join(addresses))
        explore = "explore solitaire --json --threads 1 --hosts hosts.txt --host-index"
        return [[binary, *explore.split(), str(index)] for index in range(2)]

    disk = _fewest(binary, "explore solitaire --memory 64M --work-dir work", check_disk)
    cluster = Job("explore solitaire, 2 processes of 1 thread", two_hosts, in_memory.check)
    two_threads = _fewest(binary, "explore solitaire --threads 2", in_memory.check)
    return [
        Row("disk", disk, in_memory, 3, 1.1 * 64 * 2**20),
        Row("cluster", cluster, two_threads, 1.5),
    ]


def _game_rows(binary: Path) -> list[Row]:
    """Ways of writing a grid game, against the same puzzle written without them; and the pace of
    the games whose moves change many cells."""

    def job(command: str, name: str, check: Check, *flags: str) -> Job:
        path = peers.BENCH / "games" / name
        label = " ".join([command, name, *flags])
        return Job(label, lambda _: [[binary, command, path, *flags, "--json"]], check)

    def solve(name: str, length: int) -> Job:
        return job("solve", name, _solved_in([length]))

    def explore(name: str, positions: int, *flags: str) -> Job:
        return job("explore", name, _has(outcome="complete", positions=positions), *flags)

    def pace(name: str, positions: int, successors: int, a_second: float) -> Row:
        one_thread = explore(f"{name}.toml", positions, "--threads", "1")
        return Row(name, one_thread, None, round(successors / a_second, 2))

    lights, with_ice, without_ice = 2**23, 13_340_052, 14_336_831
    lights_as_rules = _fewest(binary, "explore lights-out --set n=5", _has(positions=lights))
    return [
        Row("floor", solve("sokoban-floor.toml", 48), solve("sokoban.xsb", 48), 1.5),
        Row("toggle", explore("lights-toggle.toml", lights), lights_as_rules, 1.5),
        Row("shift", solve("loopover-shift.toml", 13), solve("loopover-rules.toml", 13), 1.5),
        Row(
            "puzzlescript",
            job("solve", "yard.txt", _solved_in([32]), "--engine", "forward"),
            job("solve", "yard.xsb", _solved_in([32]), "--engine", "forward"),
            5,
        ),
        Row(
            "then",
            explore("ice.toml", with_ice),
            explore("ice.toml", without_ice, "--without", "ice"),
            # Three times as much for each position.
            3 * with_ice / without_ice,
        ),
        # Each position before the last layer has five successors. Separate programs counted
        # the positions and successors of the other two.
        pace("flood-it", 2_637_787, 5 * 932_000, 3e6),
        pace("match-three", 556_944, 1_842_900, 1.5e6),
        pace("block-jam", 243_895, 3_562_636, 1.5e6),
    ]


def rows(binary: Path, data: Path | None) -> list[Row]:
    def solve(puzzle: str, length: int) -> Job:
        return _fewest(binary, f"solve {puzzle}", _solved_in([length]))

    def count(puzzle: str, solutions: int) -> Job:
        return _fewest(binary, f"count {puzzle}", _has(outcome="solved", solutions=solutions))

    def explore(puzzle: str, positions: int, depth: int) -> Job:
        check = _has(outcome="complete", positions=positions, layers=lambda x: len(x) == depth + 1)
        return _fewest(binary, f"explore {puzzle}", check)

    def refute(puzzle: str) -> Job:
        return _fewest(binary, f"solve {puzzle}", _has(outcome="unsolvable", proof=bool), status=1)

    sixteen = solve("english-sixteen", 46)
    all_solitaire = explore("solitaire", SOLITAIRE_POSITIONS, 31)
    four_pegs = "hanoi --variant four-pegs --set"
    twins = "twin-squares --set n=4"
    hanoi_rs = _program("hanoi.rs", "14", f"positions {4**14} depth 113")
    solitaire_rs = _program("solitaire.rs", "", f"positions {SOLITAIRE_POSITIONS}")
    twins_rs = _program("twin_squares.rs", "4", "shortest 115 solutions 40413692")
    return [
        Row("sixteen", sixteen, _planner("english-sixteen", "blind", 46), 1 / 40, 20 * MB),
        Row("klotski", solve("klotski", 116), _planner("klotski", "blind", 116), 1 / 25),
        Row(
            "hanoi-solve",
            solve(f"{four_pegs} n=12", 81),
            _planner("hanoi-12", "merge-and-shrink", 81),
            1 / 100,
        ),
        Row("solitaire-solve", solve("solitaire", 31), _planner("solitaire", "greedy", 31), 1 / 10),
        Row("hanoi-explore", explore(f"{four_pegs} n=14", 4**14, 113), hanoi_rs, 1, 200 * MB),
        Row("solitaire-explore", all_solitaire, solitaire_rs, 0.6, 400 * MB),
        Row("solitaire-count", count("solitaire", 40_861_647_040_079_968), solitaire_rs, 1),
        Row("solitaire-piece", solve("solitaire --metric piece", 18), solitaire_rs, 5),
        Row("twins-solve", solve(twins, 115), twins_rs, 1 / 6),
        Row("twins-count", count(twins, 40_413_692), twins_rs, 1 / 2, 1000 * MB),
        *_fifteen_rows(binary, data),
        Row("loyd", refute("fifteen --variant loyd"), sixteen, 5),
        Row("french", refute("french-solitaire"), sixteen, 5),
        *_rush_rows(binary, data),
        *_game_rows(binary),
        *_large_rows(binary, all_solitaire),
    ]
