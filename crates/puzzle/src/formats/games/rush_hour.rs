//! Boards of Rush Hour: the cars, the walls, and which car is to be freed.

use super::grid::{Gaps, Grid, Places, gap_or_piece, rectangle};
use super::level::{Level, board_text, name_of};
use super::side;
use super::{Assumption, ReadLevel};
use crate::formats::import::board_of_record;
use crate::language::error::Result;
use crate::language::file::toml_string;
use crate::{Error, Lang, Words, words};
use fewest_scene::Side;

/// What people call the car to free: the game's cards, "red" in Chinese, Fogleman's database, and
/// "red" in English.
pub(crate) const RED_CARS: [&str; 5] = ["X", "红", "A", "R", "r"];

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let text = board_text(level.start, " ")?;
    let (typed, shape) = Grid::parse(board_of_record(&text).unwrap_or(&text))?.squared()?;
    let car = level.table.get("car");
    let exit = level.table.get("exit");
    let mut read = match (level.has_own_goal(), car.or(exit)) {
        (false, _) => {
            let name = car.map(name_of).transpose()?;
            let blame = |error: Error| match car.zip(name.as_ref()) {
                Some((item, name)) if !typed.has(name) => error.at(item.span),
                _ => error,
            };
            let exit = exit.map_or(Ok(Side::Right), side::read)?;
            board_with_exit(&typed, name.as_deref(), exit).map_err(blame)?
        }
        (true, Some(key)) => {
            return Err(key.no_effect(words!(
                "the level has a goal of its own",
                "这一关已经有自己的目标"
            )));
        }
        (true, None) => {
            let signs = Signs::of(&typed, None)?;
            let goal = level.redrawn_goal(|name| signs.plain(name))?;
            ReadLevel::new(
                signs.cars_of(&typed)?.line("start") + &goal,
                signs.gaps.assumed,
            )
        }
    };
    read.assumed.extend(shape);
    Ok(read)
}

/// What the signs of one board stand for.
struct Signs<'a> {
    gaps: Gaps,
    /// The car that the user named, even if that is `o` or `x`.
    car: Option<&'a str>,
}

impl<'a> Signs<'a> {
    fn of(typed: &Grid, car: Option<&'a str>) -> Result<Self> {
        let own: &[&str] = if car == Some("o") { &[] } else { &["o"] };
        let is_like_a_car = |cells| matches!(rectangle(&cells), Some((1, 2..=3) | (2..=3, 1)));
        if !own.is_empty() && typed.has(".") && is_like_a_car(typed.places("o")) {
            return Err(gap_or_piece(".", "o"));
        }
        let gaps = Gaps::of(typed, own)?;
        Ok(Self { gaps, car })
    }

    fn plain(&self, name: &str) -> String {
        match name {
            _ if Some(name) == self.car => name.to_owned(),
            "x" => "#".to_owned(),
            _ => self.gaps.plain(name),
        }
    }

    /// The board in the usual signs, if all else on it is cars.
    fn cars_of(&self, typed: &Grid) -> Result<Grid> {
        let grid = typed.map(|name| self.plain(name));
        check_cars(
            &grid,
            words!(
                "a car is two or more cells in a straight line, with a name of its own; `.` or small `o` is empty, and `#` or small `x` a wall",
                "一辆车是连成直线的两格或更多格，各用一个名字；`.` 或小写的 `o` 是空格，`#` 或小写的 `x` 是墙"
            ),
        )?;
        grid.check_has_gap()?;
        Ok(grid)
    }
}

pub(super) fn is_car(cells: &Places) -> bool {
    matches!(rectangle(cells), Some((1, 2..) | (2.., 1)))
}

/// `hint` says what a car is in this game.
pub(super) fn check_cars(grid: &Grid, hint: Words) -> Result<()> {
    match grid.pieces().iter().find(|(_, cells)| !is_car(cells)) {
        Some((name, _)) => {
            Err(Error::new(words!("`{name}` is not a car", "`{name}` 不是一辆车")).hint(hint))
        }
        None => Ok(()),
    }
}

/// The start and the goal of a board whose rows are of one length. `car` is the one to free.
pub(crate) fn board(typed: &Grid, car: Option<&str>) -> Result<ReadLevel> {
    board_with_exit(typed, car, Side::Right)
}

fn board_with_exit(typed: &Grid, car: Option<&str>, exit: Side) -> Result<ReadLevel> {
    let signs = Signs::of(typed, car)?;
    let grid = signs.cars_of(typed)?;
    let (size, side) = ((grid.rows.len(), grid.width()), side::in_words(exit));
    let is_wall = |(row, column): (usize, usize)| grid.rows[row][column] == "#";
    if (0..exit.line_of(size)).all(|line| is_wall(exit.cell(line, 0, size))) {
        let cause = words!(
            "a wall closes the whole {side} side, so there is no exit",
            "{side}边整个被墙封住，没有出口",
            side
        );
        return Err(Error::new(cause).hint(words!(
            "leave out the frame round the board, or open it where the exit is",
            "请不要画棋盘的外框，或者在出口处留出缺口"
        )));
    }
    let mut cars = grid.pieces();
    cars.retain(|_, cells| exit.line_of(cells[0]) == exit.line_of(cells[1]));
    let lying = Vec::from_iter(cars.iter().map(|(name, cells)| (*name, cells)));
    let name = match car {
        Some(name) => name,
        None if exit == Side::Right => car_to_free(&lying, typed)?,
        // A board that is turned round has no usual row for its exit.
        None => (RED_CARS.into_iter().find(|red| cars.contains_key(red))).unwrap_or(RED_CARS[0]),
    };
    let Some(cells) = cars.get(name) else {
        let cause = match exit.ends_rows() {
            true => words!(
                "there is no car `{name}` lying along a row",
                "没有横放的 `{name}` 车"
            ),
            false => words!(
                "there is no car `{name}` lying along a column",
                "没有竖放的 `{name}` 车"
            ),
        };
        return Err(Error::new(cause).hint(words!(
            "name the car to drive to the {side} edge with `--car`, or `car` in a puzzle file",
            "请用 `--car`（谜题文件里写 `car`）指明要开到{side}边缘的那辆车",
            side
        )));
    };
    let way_out = (0..cells.len()).map(|depth| exit.cell(exit.line_of(cells[0]), depth, size));
    let way_out = Vec::from_iter(way_out);
    let mut keys = grid.line("start");
    keys += &match way_out.iter().any(|&cell| is_wall(cell)) {
        // No picture can put the car on a wall, but the question still has an answer.
        true => {
            let (row, column) = way_out[0];
            let test = format!("at({row}, {column}) == '{name}'");
            format!("goal_when = {}\n", toml_string(&test))
        }
        false => (grid.wanting(way_out.into_iter().map(|cell| (name, cell)))).line("goal"),
    };
    let goal = match exit {
        Side::Right => Assumption::Car(name.to_owned()),
        _ => {
            let about = words!(
                "Cars slide forward and backward, never sideways. Drive car {name} to the {side} edge. A slide of any length is one move.",
                "车只能前后滑动，不能横移。把 {name} 车开到{side}边缘。一次滑动不论多远都算一步。",
                side = side.clone()
            );
            let [en, zh] = [Lang::En, Lang::Zh].map(|lang| toml_string(about.get(lang)));
            keys += &format!("about = {{ en = {en}, zh = {zh} }}\n");
            Assumption::exit(name, exit)
        }
    };
    Ok(ReadLevel::new(
        keys,
        [goal].into_iter().chain(signs.gaps.assumed),
    ))
}

/// Among the cars that lie along a row: the red one in the exit row that is nearest the exit; else
/// that row's only car; else a red one anywhere.
fn car_to_free<'a>(lying: &[(&'a str, &Places)], typed: &Grid) -> Result<&'a str> {
    // The exit is beside the third row of six.
    let exit_row = (typed.rows.len() - 1) / 2;
    let in_row = Vec::from_iter(lying.iter().filter(|(_, cells)| cells[0].0 == exit_row));
    let red = in_row.iter().filter(|(name, _)| RED_CARS.contains(name));
    if let Some((name, _)) = red.max_by_key(|(name, cells)| (*name != "r", cells[0].1)) {
        return Ok(name);
    }
    let walls = typed.places("x");
    let has_small_red_car = rectangle(&walls) == Some((1, 2)) && walls[0].0 == exit_row;
    let elsewhere = RED_CARS
        .into_iter()
        .find(|red| lying.iter().any(|(name, _)| name == red));
    let found = match in_row[..] {
        [(only, _)] => Some(*only),
        _ => elsewhere,
    };
    found.filter(|_| !has_small_red_car).ok_or_else(|| {
        let cause = match has_small_red_car {
            true => words!(
                "`xx` could be a wall, or the red car",
                "`xx` 既可能是墙，也可能是红车"
            ),
            false => words!("there is no red car lying along a row", "没有横放的红车"),
        };
        Error::new(cause).hint(words!(
            "call the car to free `X`, as a capital, or name it with `--car`, or `car` in a puzzle file; a small `x` is a wall",
            "请把要开出去的车写成大写的 `X` 或 `红`，或用 `--car`（谜题文件里写 `car`）指明；小写的 `x` 是墙"
        ))
    })
}
