"""PuzzleScript games, as puzzles like any other."""

import fewest

GAME = """OBJECTS
Background .
black
Target O
yellow
Player P
white
Crate *
orange
COLLISIONLAYERS
Background
Target
Player, Crate
RULES
[ > Player | Crate ] -> [ > Player | > Crate ]
WINCONDITIONS
all Target on Crate
LEVELS
P*O

P.*.O
"""


def test_a_level_is_solved_scored_and_drawn() -> None:
    level = fewest.loads(GAME, variant=2)
    assert level.solve().moves == ["right"] * 3
    assert fewest.loads(GAME, variant=2, without=[15]).solve().outcome == "unsolvable"
    assert level.verify("U3R").shortest is False
    assert "<svg" in level.svg()


def test_new_boards_are_a_game_and_tasks_carry_their_own() -> None:
    level = fewest.loads(GAME, variant="2")
    pack = level.generate(2, count=1)
    assert fewest.loads(pack.toml).solve().length == 2
    tasks = fewest.tasks(level, count=2)
    assert ["level" in task for task in tasks] == [False, True]
    assert all(level.verify_task(task, task["solution"]).shortest for task in tasks)
