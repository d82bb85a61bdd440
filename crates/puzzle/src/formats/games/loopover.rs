//! Levels of Loopover: numbers or letters, to be put in order.

use super::grid::Grid;
use super::level::Level;
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::{Error, words};
use std::collections::BTreeSet;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (grid, shape) = Grid::read(level.start)?.squared()?;
    if level.has_own_goal() {
        return Ok(ReadLevel::new(grid.line("start"), shape));
    }
    let (mut names, places): (Vec<_>, Vec<_>) =
        grid.cells().filter(|(name, _)| *name != "#").unzip();
    let number = |name: &str| name.parse::<u32>().ok();
    names.sort_by_cached_key(|name| (number(name), name.to_lowercase()));
    let own_goal = words!(
        "look for a tile that is mistyped or missing, or draw your own `goal`",
        "请找找哪一块写错或漏掉了，或者自己画出 `goal`"
    );
    // Where most tiles differ, all are meant to.
    let are_distinct = 2 * BTreeSet::from_iter(&names).len() > names.len();
    let twice = names.windows(2).find(|pair| pair[0] == pair[1]);
    if let Some([name, _]) = twice.filter(|_| are_distinct) {
        let cause = words!("`{name}` is there twice", "`{name}` 出现了两次");
        return Err(Error::new(cause).hint(own_goal));
    }
    if let [name, .., last] = names[..]
        && number(name).is_none()
        && number(last).is_some()
    {
        let cause = words!(
            "it is not plain whether `{name}` comes before the numbers or after them",
            "看不出 `{name}` 应当排在数字之前还是之后"
        );
        return Err(Error::new(cause).hint(own_goal));
    }
    let goal = grid.wanting(names.into_iter().zip(places));
    let assumed = shape.into_iter().chain([Assumption::Goal(goal.position())]);
    Ok(ReadLevel::new(
        grid.line("start") + &goal.line("goal"),
        assumed,
    ))
}
