//! Levels of Ricochet Robots: robots, rocks and a target.

use super::grid::{Gaps, Grid};
use super::level::Level;
use super::{Assumption, ReadLevel, turning};
use crate::language::error::Result;
use crate::language::file::Item;
use crate::{Error, Words, words};

const STARS: [char; 2] = ['*', '★'];

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (typed, shape) = with_stars_joined(Grid::read(level.start)?).unfolded()?;
    let gaps = Gaps::of(&typed, &[])?;
    let grid = typed.map(|name| gaps.plain(name));
    let mut assumed = Vec::from_iter(shape.into_iter().chain(gaps.assumed.clone()));
    if level.has_own_goal() {
        let goal = level.redrawn_goal(|name| gaps.plain(name))?;
        // A goal or moves that speak of several alike robots show that they are meant.
        if !level.has("moves") && !level.has("goal_when") && !goal.is_empty() {
            let wanted = level.drawn_goal().map(Grid::read).transpose()?;
            check_robots(&grid, |name| wanted.iter().any(|goal| goal.has(name)))?;
        }
        let mut read = ReadLevel::new(grid.line("start") + &goal, assumed);
        let pictures = level.table.get("goal").map_or(&[][..], Item::one_or_more);
        let picture = |item| Some(Grid::read(item).ok()?.map(|name| gaps.plain(name)));
        let goals: Option<Vec<Grid>> = pictures.iter().map(picture).collect();
        turning::add_rule(&mut read, level, &grid, &goals.unwrap_or_default())?;
        return Ok(read);
    }
    let start = grid.map(|name| if owner(name).is_some() { "." } else { name }.to_owned());
    check_robots(&start, |_| level.has("moves"))?;
    let robots = start.pieces();
    let targets = grid
        .cells()
        .filter_map(|(name, place)| Some((owner(name)?, place)));
    let goals = match &Vec::from_iter(targets)[..] {
        [(anyone, place)] if anyone.is_empty() && !robots.is_empty() => {
            let goal = |robot: &&str| start.wanting([(*robot, *place)]);
            robots.keys().map(goal).collect()
        }
        targets @ [_, ..]
            if (targets.iter()).all(|(robot, _)| robots.contains_key(robot.as_str())) =>
        {
            vec![
                start.wanting(
                    targets
                        .iter()
                        .map(|(robot, place)| (robot.as_str(), *place)),
                ),
            ]
        }
        _ => {
            let cause = words!(
                "the level needs a target, and a robot for it",
                "关卡里需要有目标格，以及对应的机器人"
            );
            return Err(Error::new(cause).hint(words!(
                "robots are capitals; `r` or `R*` is the target of R, and `*` that of any robot",
                "机器人用大写字母或汉字表示；`r` 或 `R*` 是 R 的目标，`*` 是任意机器人的目标"
            )));
        }
    };
    // Any sign but the colours of the published game may have been meant as a rock.
    let is_usual = |name: &&str| "RGBYSK红绿蓝黄银黑".contains(name);
    let unusual = robots.keys().copied().filter(|name| !is_usual(name));
    let unusual = Vec::from_iter(unusual.map(|name| words!("`{name}`", "`{name}`")));
    if !unusual.is_empty() {
        assumed.push(Assumption::from(words!(
            "These were read as robots, which can move: {names}. A rock is `#`.",
            "这些被当作可以移动的机器人：{names}。障碍请写 `#`。",
            names = Words::list(unusual)
        )));
    }
    let pictures = Vec::from_iter(goals.iter().map(Grid::text)).join(", ");
    let keys = format!("{}goal = [{pictures}]\n", start.line("start"));
    let mut read = ReadLevel::new(keys, assumed);
    turning::add_rule(&mut read, level, &start, &goals)?;
    Ok(read)
}

/// The robot whose target a sign is: `r` and `R*` are R's, and `*` is that of the empty name, any.
fn owner(name: &str) -> Option<String> {
    match name.strip_suffix(STARS) {
        Some(robot) => Some(robot.to_owned()),
        None => Some(name.to_uppercase()).filter(|robot| robot != name),
    }
}

/// In a row typed without spaces, `R*` is one cell where the row is too long otherwise, or where R
/// itself stands elsewhere.
fn with_stars_joined(mut grid: Grid) -> Grid {
    let shortest = grid.rows.iter().map(Vec::len).min().unwrap_or(0);
    let stars = grid
        .cells()
        .filter(|(name, (_, column))| *column > 0 && name.strip_suffix(STARS) == Some(""));
    let stars = Vec::from_iter(stars.map(|(_, place)| place));
    let robots = grid.pieces();
    let is_joined = |&&(row, column): &&(usize, usize)| {
        let cells = robots.get(grid.rows[row][column - 1].as_str());
        cells.is_some_and(|cells| cells.len() > 1 || grid.rows[row].len() > shortest)
    };
    for &(row, column) in Vec::from_iter(stars.iter().rev().filter(is_joined)) {
        let star = grid.rows[row].remove(column);
        grid.rows[row][column - 1] += &star;
    }
    grid
}

/// Several cells of one name are more likely rocks than robots.
fn check_robots(start: &Grid, may_share: impl Fn(&str) -> bool) -> Result<()> {
    let mut robots = start.pieces().into_iter();
    let Some((name, cells)) = robots.find(|(name, cells)| cells.len() > 1 && !may_share(name))
    else {
        return Ok(());
    };
    let count = cells.len();
    let cause = words!(
        "{count} robots share the name `{name}`",
        "有 {count} 个机器人都叫 `{name}`"
    );
    Err(Error::new(cause).hint(words!(
        "write `#` for a rock, and give each robot a capital of its own",
        "障碍请写 `#`；每个机器人请各用一个大写字母"
    )))
}
