//! Levels of Parking Jam: cars and walls. There may be so many cars that `o` and `x` are among them.

use super::grid::{Gaps, Grid};
use super::level::Level;
use super::rush_hour::{check_cars, is_car};
use super::{Assumption, ReadLevel};
use crate::language::error::Result;
use crate::words;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (typed, shape) = Grid::read(level.start)?.squared()?;
    let mut read = cars(&typed, level).or_else(|error| {
        // A phone begins each line with a capital, which cuts a car in two.
        let mut read = cars(&typed.map(str::to_lowercase), level).map_err(|_| error)?;
        read.assumed.push(Assumption::from(words!(
            "Capitals were read as small letters, since only then is every car whole.",
            "大写字母被当作小写，因为只有这样每辆车才是完整的。"
        )));
        Ok::<_, crate::Error>(read)
    })?;
    read.assumed.extend(shape);
    Ok(read)
}

fn cars(typed: &Grid, level: &Level) -> Result<ReadLevel> {
    let is_no_car = |name: &str| typed.has(name) && !is_car(&typed.places(name));
    let has_gap = typed.cells().any(|(name, _)| super::is_gap(name));
    let own: &[&str] = if is_no_car("o") && !has_gap {
        &["o"]
    } else {
        &[]
    };
    let gaps = Gaps::of(typed, own)?;
    let walls = Vec::from_iter((["x", "墙", "■"].into_iter()).filter(|&sign| match sign {
        "x" => is_no_car(sign) && !typed.has("#"),
        _ => typed.has(sign),
    }));
    let sign = |name: &str| match walls.contains(&name) {
        true => "#".to_owned(),
        false => gaps.plain(name),
    };
    let grid = typed.map(sign).with_a_name_for_each_block(|_| false);
    check_cars(
        &grid,
        words!(
            "a car is two or more cells in a straight line, and cars that touch have different names; `.` is empty, and `#` a wall",
            "一辆车是连成直线的两格或更多格，挨着的车要用不同的名字；`.` 是空格，`#` 是墙"
        ),
    )?;
    let keys = grid.line("start") + &level.redrawn_goal(sign)?;
    let wall_note = |sign| words!("`{sign}` was read as a wall.", "`{sign}` 被当作墙。").into();
    let assumed = walls.iter().map(wall_note).chain(gaps.assumed.clone());
    Ok(ReadLevel::new(keys, assumed))
}
