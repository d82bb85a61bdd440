//! The rule of Ricochet Robots that the robot which ends on the target must have turned on its way.

use super::grid::Grid;
use super::level::{Level, toml_list};
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::language::file::{keyword, toml_string};
use crate::{Words, words};
use std::collections::BTreeSet;

/// The directions of each axis, and the variable that says whether a robot has glided along it.
const AXES: [([&str; 2], &str); 2] = [
    (["left", "right"], "along_row"),
    (["up", "down"], "along_column"),
];

/// Adds the rule to a level, where any one of the pictures in `goals` will do.
pub(super) fn add_rule(
    read: &mut ReadLevel,
    level: &Level,
    start: &Grid,
    goals: &[Grid],
) -> Result<()> {
    let asked = level.table.get("turn");
    if !asked.map_or(Ok(true), |item| item.flag())? {
        return Ok(());
    }
    let arrivals = Vec::from_iter(goals.iter().map(|goal| arriving(start, goal)));
    let turning = BTreeSet::from_iter(arrivals.iter().flatten().copied());
    let note = match (obstacle(level, start, &turning), asked) {
        (Some(why), Some(asked)) => return Err(asked.no_effect(why)),
        (Some(why), None) => Assumption::from(words!(
            "The rule that the robot must turn was left out: {why}.",
            "未采用“机器人必须拐弯”的规则：{why}。",
            why
        )),
        (None, _) => {
            read.restated += &keys(start, goals, &arrivals, &turning);
            Assumption::WithAdvice(
                words!(
                    "The robot must turn on its way to the target, as the published rules say",
                    "按正式规则，机器人必须拐过弯才算到达目标"
                ),
                words!(
                    "; `turn = false` drops that rule.",
                    "；写 `turn = false` 可去掉这条规则。"
                ),
            )
        }
    };
    read.assumed.push(note);
    Ok(())
}

/// The robots that a goal puts on a target. One that it shows where it began is only to stay there,
/// unless that is true of them all.
fn arriving<'a>(start: &Grid, goal: &'a Grid) -> Vec<&'a str> {
    let mut robots = goal.pieces();
    robots.retain(|name, _| start.has(name));
    let moves = |name: &&str| robots[name] != start.places(name);
    let has_mover = robots.keys().any(moves);
    (robots
        .keys()
        .copied()
        .filter(|name| !has_mover || moves(name)))
    .collect()
}

/// Why the rule cannot be stated for this level.
fn obstacle(level: &Level, start: &Grid, turning: &BTreeSet<&str>) -> Option<Words> {
    let own = ["moves", "state", "goal_when"]
        .into_iter()
        .find(|key| level.has(key));
    if let Some(key) = own {
        Some(words!(
            "the level has its own `{key}`",
            "这一关有自己的 `{key}`"
        ))
    } else if level
        .metric
        .is_some_and(|it| keyword(it, ["move"]).is_none())
    {
        Some(words!(
            "it needs the metric `move`",
            "它要求计步方式是 `move`"
        ))
    } else if turning.is_empty() || turning.iter().any(|name| start.places(name).len() > 1) {
        Some(words!(
            "the goal does not single out a robot",
            "目标没有指明是哪一个机器人"
        ))
    } else {
        None
    }
}

fn keys(start: &Grid, goals: &[Grid], arrivals: &[Vec<&str>], turning: &BTreeSet<&str>) -> String {
    let variable = |axis: &str, robot: &str| match turning.iter().position(|it| *it == robot) {
        _ if turning.len() == 1 => axis.to_owned(),
        _ if robot.chars().all(|c| c.is_ascii_alphanumeric()) => format!("{axis}_{robot}"),
        index => format!("{axis}{}", index.unwrap_or(0) + 1),
    };
    let (mut state, mut moves) = (String::new(), String::new());
    for robot in turning {
        for (directions, axis) in AXES {
            let name = variable(axis, robot);
            let (pieces, directions) = (toml_list([robot]), toml_list(directions));
            state += &format!("state.{name} = {{ start = 0, one_of = [0, 1] }}\n");
            moves += &format!(
                "{{ how = \"glide\", pieces = {pieces}, directions = {directions}, set = {{ {name} = 1 }} }},"
            );
        }
    }
    let others = Vec::from_iter(
        start
            .pieces()
            .into_keys()
            .filter(|it| !turning.contains(it)),
    );
    if !others.is_empty() {
        moves += &format!("{{ how = \"glide\", pieces = {} }}", toml_list(others));
    }
    let reached = |(goal, robots): (&Grid, &Vec<&str>)| {
        let turned = robots
            .iter()
            .flat_map(|robot| AXES.map(|(_, axis)| variable(axis, robot)));
        let mut tests = Vec::from_iter(turned.map(|name| name + " == 1"));
        // Among several goals, the robots that have turned must be those of the goal that is met.
        for (name, (row, column)) in goal.cells().filter(|_| goals.len() > 1) {
            if !matches!(name, "?" | "#") {
                tests.push(format!("at({row}, {column}) == '{name}'"));
            }
        }
        tests.join(" and ")
    };
    let condition = Vec::from_iter(goals.iter().zip(arrivals).map(reached)).join(" or ");
    format!(
        "{state}moves = [{moves}]\ngoal_when = {}\n",
        toml_string(&condition)
    )
}
