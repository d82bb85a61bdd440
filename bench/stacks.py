"""Three stacks of 60 pancakes: the gauntlet's where it is at hand, else seeded ones."""

from __future__ import annotations

import random
from pathlib import Path

from cases import Cases, from_gauntlet, puzzle_file

HEIGHT = 60
SEED = 60


def load(data: Path | None, shuffled: bool) -> Cases:
    shuffler = random.Random(SEED)
    if found := from_gauntlet(data, "pancakes.toml", [f"seeded-{HEIGHT}{x}" for x in "abc"]):
        stacks, lengths = [variant["state"]["p"]["start"] for variant in found[0]], found[1]
    else:
        stacks, lengths = [shuffler.sample(range(HEIGHT), HEIGHT) for _ in range(3)], None
    label = f"{len(stacks)} stacks of {HEIGHT}"
    for_peer = "".join(" ".join(map(str, stack)) + "\n" for stack in stacks)
    if not shuffled:
        return Cases(label, len(stacks), _as_a_list(stacks), for_peer, lengths)
    text = _as_variables(stacks, shuffler.sample(range(HEIGHT), HEIGHT))
    return Cases(f"{label}, variables shuffled", len(stacks), text, for_peer, lengths)


def _as_a_list(stacks: list[list[int]]) -> str:
    rules = f"""\
kind = "rules"
goal_when = "p == list(range({HEIGHT}))"
moves = [
  {{ name = "flip {{k}}", for.k = "range(2, {HEIGHT + 1})", set.p = "p[:k][::-1] + p[k:]" }},
]
"""
    sizes = f"range({HEIGHT})"
    return puzzle_file(rules, [{"state.p.start": s, "state.p.one_of": sizes} for s in stacks])


def _as_variables(stacks: list[list[int]], depths: list[int]) -> str:
    """A variable for each depth, named and listed in the order given."""
    names = {depth: f"v{index:02}" for index, depth in enumerate(depths)}

    def flip(count: int) -> str:
        moved = (depth for depth in depths if depth < count and depth != count - 1 - depth)
        changes = ", ".join(f'{names[depth]} = "{names[count - 1 - depth]}"' for depth in moved)
        return f'{{ name = "flip {count}", set = {{ {changes} }} }},\n'

    def state(stack: list[int]) -> dict[str, object]:
        return {
            f"state.{name}.{key}": value
            for depth, name in names.items()
            for key, value in (("start", stack[depth]), ("one_of", f"range({HEIGHT})"))
        }

    rules = f"""\
kind = "rules"
goal_when = "[{", ".join(names.values())}] == {depths}"
moves = [
{"".join(map(flip, range(2, HEIGHT + 1)))}]
"""
    return puzzle_file(rules, list(map(state, stacks)))
