"""`tasks`: a benchmark, and its scoring."""

import json

import fewest
import pytest


def test_tasks_are_shared_among_sizes_and_scored_after_a_trip_through_json() -> None:
    sizes = [fewest.load("hanoi", n=n) for n in (3, 4)]
    tasks = json.loads(json.dumps(fewest.tasks(sizes, (2, 6), count=6)))
    assert [task["params"]["n"] for task in tasks] == [3, 3, 3, 4, 4, 4]
    for task in tasks:
        assert sizes[0].verify_task(task, task["solution"]).shortest
        assert sizes[0].verify_task(task, task["solution"][:-1]).outcome == "unfinished"


def test_a_task_with_its_own_goal_is_scored_by_that() -> None:
    table = fewest.load("table", lang="zh")
    [task] = fewest.tasks(table, 4, count=1)
    assert "积木" in task["prompt"]
    assert fewest.loads(task["level"]).solve().length == 4
    assert table.verify_task(task, task["solution"]).shortest
    with pytest.raises(ValueError, match="not a task"):
        table.verify_task({"id": 1}, "a>b")
