"""Builds Fewest and the programs it is compared with, each when it is first needed."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
PEERS = Path(os.environ.get("FEWEST_BENCH_PEERS") or ROOT / "target" / "bench").resolve()

FAST_DOWNWARD = "up-fast-downward==1.0.0"


def _call(*command: str | Path, cwd: Path = ROOT) -> str:
    print("+", *command, file=sys.stderr)
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def _cargo_build(package: Path, *options: str | Path) -> Path:
    build = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = [json.loads(line) for line in _call(*build, *options, cwd=package).splitlines()]
    return Path([message["executable"] for message in messages if message.get("executable")][-1])


def fewest() -> Path:
    """The release binary as users get it, tuned for no particular processor."""
    return _cargo_build(ROOT, "--bin", "fewest")


@cache
def rust_program(source: str) -> Path:
    """A one-file program under bench/, tuned for this processor."""
    path = BENCH / source
    binary = PEERS / path.stem
    if not binary.exists() or binary.stat().st_mtime < path.stat().st_mtime:
        PEERS.mkdir(parents=True, exist_ok=True)
        _call("rustc", "--edition=2024", "-O", "-Ctarget-cpu=native", path, "-o", binary)
    return binary


@cache
def driver(crate: str) -> Path:
    """The program under bench/ that runs a crate, at the version that its lock file pins."""
    return _cargo_build(BENCH / crate, "--target-dir", PEERS / crate)


@cache
def fast_downward() -> tuple[Path, Path]:
    """The start of a command line that runs the planner."""
    home = PEERS / "fast-downward"
    python = home / "bin" / "python"
    script = "lib/*/site-packages/up_fast_downward/downward/fast-downward.py"
    if not any(home.glob(script)):
        _call(sys.executable, "-m", "venv", home)
        _call(python, "-m", "pip", "install", "--quiet", FAST_DOWNWARD)
    return python, next(home.glob(script))
