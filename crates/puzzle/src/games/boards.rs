//! Levels of the ready-made games that are played on a board.

use super::level::{Grid, Level, is_gap, lines};
use crate::error::Result;
use crate::file::toml_string;
use crate::import::convert;
use crate::{FileFormat, Import, words};
use std::collections::{BTreeMap, BTreeSet};

type Places = Vec<(usize, usize)>;

fn plain_gap(name: &str) -> String {
    if is_gap(name) { "." } else { name }.to_owned()
}

/// Each piece's name, with its cells in reading order.
fn pieces(grid: &Grid) -> BTreeMap<&str, Places> {
    let mut pieces = BTreeMap::<_, Places>::new();
    for (name, place) in grid.cells().filter(|(name, _)| !matches!(*name, "." | "#")) {
        pieces.entry(name).or_default().push(place);
    }
    pieces
}

/// The rows and columns of the rectangle that these cells fill, if they fill one.
fn rectangle(cells: &Places) -> Option<(usize, usize)> {
    let (&(top, left), &(bottom, right)) = (cells.first()?, cells.last()?);
    let (rows, columns) = (bottom - top + 1, right.checked_sub(left)? + 1);
    let is_inside = cells
        .iter()
        .all(|(_, column)| (left..=right).contains(column));
    (is_inside && rows * columns == cells.len()).then_some((rows, columns))
}

pub(super) fn klotski(level: &Level) -> Result<String> {
    let grid = level.grid()?;
    // A general's name may be spelled across his cells.
    let surname = |name: &str| {
        let general = ["曹操", "张飞", "关羽", "赵云", "马超", "黄忠"]
            .into_iter()
            .find_map(|general| general.strip_suffix(name));
        let surname = general.filter(|surname| !grid.places(surname).is_empty());
        surname.map_or_else(|| plain_gap(name), str::to_owned)
    };
    let grid = grid.map(surname);
    let pieces = pieces(&grid);
    // The soldiers share a name. So may any four blocks of which one stands apart.
    let is_single = |name: &str, cells: &Places| {
        let touches =
            |a: &(usize, usize), b: &(usize, usize)| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1;
        matches!(name, "卒" | "兵")
            || cells.len() == 4 && cells.iter().any(|a| cells.iter().all(|b| !touches(a, b)))
    };
    let (singles, blocks): (Vec<_>, Vec<_>) = pieces
        .iter()
        .partition(|(name, cells)| is_single(name, cells));
    let singles = Vec::from_iter(singles.iter().map(|(name, _)| toml_string(name))).join(", ");
    let keys = format!("singles = [{singles}]\n{}", grid.line("start"));
    if level.has_own_goal() {
        return Ok(keys + &level.redrawn_goal(plain_gap)?);
    }
    let squares: Vec<_> = blocks
        .iter()
        .filter(|(_, cells)| rectangle(cells) == Some((2, 2)))
        .collect();
    let ([(name, _)], true) = (&squares[..], grid.width().is_multiple_of(2)) else {
        let (count, width) = (squares.len(), grid.width());
        return Err(level.error(
            words!(
                "the goal needs one 2 by 2 block and an even number of columns; this level has {count} and {width}",
                "目标需要恰好一个 2×2 的大块，且列数为偶数；这一关有 {count} 个大块、{width} 列"
            ),
            words!("write a block's name on every cell that it covers, or draw your own `goal`", "一个棋子占几格，就把它的名字写几次；或者自己画出 `goal`"),
        ));
    };
    let (top, left) = (grid.0.len() - 2, grid.width() / 2 - 1);
    let exit = [
        (top, left),
        (top, left + 1),
        (top + 1, left),
        (top + 1, left + 1),
    ];
    Ok(keys + &grid.wanting(exit.map(|place| (**name, place))).line("goal"))
}

pub(super) fn rush_hour(level: &Level) -> Result<String> {
    let typed = Grid::read(level.start)?
        .squared()
        .rectangular(level.start)?;
    let sign = |name: &str| match name {
        "o" => ".".to_owned(),
        "x" => "#".to_owned(),
        _ => plain_gap(name),
    };
    let grid = typed.map(sign);
    let cars = pieces(&grid);
    let is_car = |cells| matches!(rectangle(cells), Some((1, 2..) | (2.., 1)));
    if let Some((name, _)) = cars.iter().find(|(_, cells)| !is_car(cells)) {
        return Err(level.error(
            words!("`{name}` is not a car", "`{name}` 不是一辆车"),
            words!(
                "a car is two or more cells in a straight line, with a name of its own; `.` is empty and `#` a wall",
                "一辆车是连成直线的两格或更多格，各用一个名字；`.` 是空格，`#` 是墙"
            ),
        ));
    }
    if level.has_own_goal() {
        return Ok(grid.line("start") + &level.redrawn_goal(sign)?);
    }
    let lying = |name: &'static str| {
        Some((
            name,
            cars.get(name)
                .filter(|cells| matches!(rectangle(cells), Some((1, _))))?,
        ))
    };
    let candidates = ["X", "红", "A", "R", "r"].into_iter().filter_map(lying);
    // The exit is beside the third row of six.
    let rank = |(name, cells): &(&str, &Places)| {
        !matches!(*name, "X" | "红") && cells[0].0 != (grid.0.len() - 1) / 2
    };
    let Some((name, cells)) = candidates.min_by_key(rank) else {
        return Err(level.error(
            words!("there is no red car lying along a row", "没有横放的红车"),
            words!(
                "call the car to free `X`, as a capital; a small `x` is a wall",
                "请把要开出去的车写成大写的 `X` 或 `红`；小写的 `x` 是墙"
            ),
        ));
    };
    let exit =
        (grid.width() - cells.len()..grid.width()).map(|column| (name, (cells[0].0, column)));
    Ok(grid.line("start") + &grid.wanting(exit).line("goal"))
}

/// The lines that an importer makes of one level, without the rules that it shares with others.
fn imported(level: &Level, text: &str, import: Import, goal: Option<&str>) -> Result<String> {
    let converted = convert("start", text.as_bytes(), &import, goal);
    let (_, original) = converted.map_err(|error| error.relocated(level.start.span))?;
    match original.as_ref().map(|original| &original.levels[..]) {
        Some([only]) => only
            .keys
            .clone()
            .map_err(|error| error.relocated(level.start.span)),
        _ => Err(level.error(
            words!(
                "`start` holds more than one level",
                "`start` 里不止一个关卡"
            ),
            words!(
                "give each a variant of its own, as in [variants.first]",
                "请给每一关各写一个变体，例如 [variants.first]"
            ),
        )),
    }
}

pub(super) fn sokoban(level: &Level) -> Result<String> {
    // With a floor or a goal of its own, the start is an ordinary picture.
    if level.table.get("floor").is_some() || level.has_own_goal() {
        return Ok(String::new());
    }
    let sign = |c| match c {
        '墙' => '#',
        '人' => '@',
        '箱' => '$',
        '点' | 'o' => '.',
        '空' => '-',
        _ => c,
    };
    let mut rows: Vec<String> = lines(level.start)?
        .iter()
        .map(|row| row.chars().map(sign).collect())
        .collect();
    let is_wall = |row: &String| row.contains(['#', '＃']) && !row.contains(['@', '+', '$', '.']);
    if !rows.first().is_some_and(is_wall) && !rows.iter().any(|row| row.contains('|')) {
        // Copied without the wall round it.
        let width = rows
            .iter()
            .map(|row| row.chars().count())
            .max()
            .unwrap_or(0);
        let (edge, inside) = (
            ["#".repeat(width + 2)],
            rows.iter().map(|row| format!("#{row:<width$}#")),
        );
        rows = edge
            .iter()
            .cloned()
            .chain(inside)
            .chain(edge.iter().cloned())
            .collect();
    }
    let import = Import {
        format: Some(FileFormat::Xsb),
        ..Import::default()
    };
    imported(level, &rows.join("\n"), import, None)
}

pub(super) fn tiles(level: &Level) -> Result<String> {
    let number = |name: &str| {
        if is_gap(name) || matches!(name, "x" | "X" | "*") {
            "0"
        } else {
            name
        }
        .to_owned()
    };
    let numbers =
        |grid: &Grid| Vec::from_iter(grid.cells().map(|(name, _)| number(name))).join(" ");
    let grid = Grid::read(level.start)?
        .squared()
        .rectangular(level.start)?;
    let goal = level.table.get("goal");
    let is_numbered = |grid: &Grid| {
        grid.cells()
            .all(|(name, _)| number(name).parse::<u32>().is_ok())
    };
    let goal = match goal.map(|goal| (goal.is_word("spiral"), Grid::read(goal))) {
        Some((true, _)) => Some("spiral".to_owned()),
        Some((_, Ok(goal)))
            if is_numbered(&goal) && goal.cells().count() == grid.cells().count() =>
        {
            Some(numbers(&goal))
        }
        _ if level.has_own_goal() => {
            return Ok(grid.map(plain_gap).line("start") + &level.redrawn_goal(plain_gap)?);
        }
        _ => None,
    };
    let size = Some((grid.0.len(), grid.width()));
    let import = Import {
        format: Some(FileFormat::Tiles),
        size,
        ..Import::default()
    };
    imported(level, &numbers(&grid), import, goal.as_deref())
}

/// The two signs of a level in which a cell is on or off, as `o` and `.`.
fn two_signs(level: &Level, grid: &Grid) -> Result<impl Fn(&str) -> String + use<>> {
    const ON: [&str; 12] = [
        "1", "x", "X", "*", "●", "⚫", "■", "亮", "子", "o", "O", "○",
    ];
    let signs: BTreeSet<&str> = grid
        .cells()
        .map(|(name, _)| name)
        .filter(|&name| name != "#")
        .collect();
    let is_off = |name: &str| is_gap(name) || matches!(name, "灭" | "暗");
    let (off, on): (Vec<&str>, Vec<&str>) = signs.iter().partition(|name| is_off(name));
    let is_known = |name: &str| ON.contains(&name);
    let (on, off) = match (&on[..], &off[..]) {
        ([], [] | [_]) => ("o", "."),
        (&[on], [] | [_]) if is_known(on) => (on, "."),
        (["O", "o"], [] | [_]) => ("O", "."),
        (["○", "●"], []) => ("●", "○"),
        _ => {
            let signs = Vec::from_iter(signs).join(" ");
            return Err(level.error(
                words!("it is not plain what these signs mean: {signs}", "看不出这些符号的含义：{signs}"),
                words!("write the letter `o` for a light or a peg, `.` for none, and `#` off the board", "亮着的灯或棋子请写字母 `o`，没有的写 `.`，棋盘之外写 `#`"),
            ));
        }
    };
    let (on, off) = (on.to_owned(), off.to_owned());
    Ok(move |name: &str| {
        if name == on {
            "o"
        } else if name == off || is_off(name) {
            "."
        } else {
            name
        }
        .to_owned()
    })
}

pub(super) fn lights_out(level: &Level) -> Result<String> {
    let grid = level.grid()?;
    // With moves of its own, a level may have more than two colours.
    if level.table.get("moves").is_some() {
        return Ok(String::new());
    }
    let sign = two_signs(level, &grid)?;
    Ok(grid.map(&sign).line("start") + &level.redrawn_goal(sign)?)
}

pub(super) fn peg_solitaire(level: &Level) -> Result<String> {
    let grid = Grid::read(level.start)?;
    let sign = two_signs(level, &grid)?;
    let is_triangle = grid.0.len() > 2
        && grid
            .0
            .iter()
            .zip(1..)
            .all(|(row, length)| row.len() == length);
    let redrawn = |key: &str, item| {
        let mut grid = Grid::read(item)?.map(&sign);
        let width = grid.0.iter().map(Vec::len).max().unwrap_or(0);
        for row in &mut grid.0 {
            let spare = width - row.len();
            if is_triangle {
                row[0].insert_str(0, &" ".repeat(spare));
            } else if spare.is_multiple_of(2) {
                // The arms of a cross are typed without what is beside them.
                let side = vec!["#".to_owned(); spare / 2];
                *row = [&side[..], row, &side].concat();
            }
        }
        Ok::<_, crate::Error>(
            if is_triangle {
                grid
            } else {
                grid.rectangular(item)?
            }
            .line(key),
        )
    };
    let goal = level.table.get("goal").filter(|goal| goal.text().is_ok());
    let goal = goal
        .map(|goal| redrawn("goal", goal))
        .transpose()?
        .unwrap_or_default();
    let shape = if is_triangle { "grid = \"hex\"\n" } else { "" };
    Ok(format!("{shape}{}{goal}", redrawn("start", level.start)?))
}

pub(super) fn ricochet(level: &Level) -> Result<String> {
    let grid = level.grid()?.map(plain_gap);
    if level.has_own_goal() {
        return Ok(grid.line("start") + &level.redrawn_goal(plain_gap)?);
    }
    // `r` and `R*` are R's target, and `*` is any robot's.
    let owner = |name: &str| match name.strip_suffix(['*', '★']) {
        Some(robot) => Some(robot.to_owned()),
        None => Some(name.to_uppercase()).filter(|robot| robot != name),
    };
    let start = grid.map(|name| if owner(name).is_some() { "." } else { name }.to_owned());
    let robots = pieces(&start);
    let targets: Vec<_> = grid
        .cells()
        .filter_map(|(name, place)| Some((owner(name)?, place)))
        .collect();
    let goals = match &targets[..] {
        [(anyone, place)] if anyone.is_empty() && !robots.is_empty() => robots
            .keys()
            .map(|&robot| start.wanting([(robot, *place)]))
            .collect(),
        [_, ..]
            if targets
                .iter()
                .all(|(robot, _)| robots.contains_key(robot.as_str())) =>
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
            return Err(level.error(
                words!("the level needs a target, and a robot for it", "关卡里需要有目标格，以及对应的机器人"),
                words!(
                    "robots are capitals; `r` or `R*` is the target of R, and `*` that of any robot",
                    "机器人用大写字母或汉字表示；`r` 或 `R*` 是 R 的目标，`*` 是任意机器人的目标"
                ),
            ));
        }
    };
    let goals = Vec::from_iter(goals.iter().map(Grid::text)).join(", ");
    Ok(format!("{}goal = [{goals}]\n", start.line("start")))
}

pub(super) fn one_stroke(level: &Level) -> Result<String> {
    let sign = |name: &str| match name {
        "s" | "@" | "起" => "S".to_owned(),
        "e" | "终" => "E".to_owned(),
        "x" | "X" | "墙" | "■" => "#".to_owned(),
        "o" | "O" => ".".to_owned(),
        _ => plain_gap(name),
    };
    let grid = level.grid()?.map(sign);
    let (ends, has_stranger) = (
        grid.places("E"),
        pieces(&grid).keys().any(|name| !matches!(*name, "S" | "E")),
    );
    if grid.places("S").len() != 1 || ends.len() > 1 || has_stranger {
        return Err(level.error(
            words!(
                "a level has one `S`, where the stroke begins, and otherwise `.` and `#`",
                "关卡里应当恰好有一个起点 `S`，其余是 `.` 和 `#`"
            ),
            words!(
                "`.` is a cell to pass, `#` a wall, and `E` the end if that is fixed",
                "`.` 是要经过的格子，`#` 是墙；如果终点固定，请写 `E`"
            ),
        ));
    }
    let end = ends.first().map(|(row, column)| {
        format!("goal_when = \"count('.') == 0 and at({row}, {column}) == 'S'\"\n")
    });
    Ok(grid
        .map(|name| if name == "E" { "." } else { name }.to_owned())
        .line("start")
        + &end.unwrap_or_default())
}

pub(super) fn loopover(level: &Level) -> Result<String> {
    let grid = Grid::read(level.start)?
        .squared()
        .rectangular(level.start)?;
    if level.has_own_goal() {
        return Ok(grid.line("start"));
    }
    let (mut names, places): (Vec<_>, Vec<_>) =
        grid.cells().filter(|(name, _)| *name != "#").unzip();
    names.sort_by_cached_key(|name| (name.parse::<u32>().ok(), name.to_lowercase()));
    // Where most tiles differ, all are meant to.
    let distinct = BTreeSet::from_iter(&names).len();
    if let Some(pair) = names
        .windows(2)
        .find(|pair| pair[0] == pair[1])
        .filter(|_| 2 * distinct > names.len())
    {
        let name = pair[0];
        return Err(level.error(
            words!("`{name}` is there twice", "`{name}` 出现了两次"),
            words!(
                "look for the tile that is missing, or draw your own `goal`",
                "请找找漏掉了哪一块，或者自己画出 `goal`"
            ),
        ));
    }
    Ok(grid.line("start") + &grid.wanting(names.into_iter().zip(places)).line("goal"))
}
