//! One Sokoban level, drawn in `# @ + $ * .`, as a board.

use super::{Line, check_cells, expand_runs};
use crate::formats::games::{Assumption, Grid, ReadLevel};
use crate::language::error::Result;
use crate::language::file::{MAX_CELLS, plain_form, toml_string};
use crate::{Error, Words, words};

pub(super) const RULES: &str = r#"kind = "board"
moves = [{ how = "step", pieces = ["@"] }, { pattern = "@ $ . -> . @ $" }]
notation = "lurd"
"#;

pub(super) const WALL: u8 = b'#';
pub(super) const FLOOR: u8 = b' ';

/// The usual sign for a cell, for any of its signs.
pub(super) fn sign(c: char) -> Option<u8> {
    match plain_form(c) {
        '-' | '_' => Some(FLOOR),
        'p' => Some(b'@'),
        'P' => Some(b'+'),
        'b' => Some(b'$'),
        'B' => Some(b'*'),
        c @ ('#' | '@' | '+' | '$' | '*' | '.' | ' ') => Some(c as u8),
        _ => None,
    }
}

pub(super) fn is_board_sign(c: char) -> bool {
    sign(c).is_some() || c.is_ascii_digit() || "|()".contains(c)
}

/// A row in the signs of the reasoning-gym benchmark, where `+` is a wall, in the usual ones.
pub(super) fn gym_row(line: &str) -> Option<Vec<u8>> {
    let usual = |c: char| Some(b"#@+$*. "["+*%@$X-".find(c)?]);
    let row: Vec<u8> = line
        .chars()
        .filter(|c| !c.is_whitespace())
        .map(usual)
        .collect::<Option<_>>()?;
    matches!(row[..], [WALL, _, .., WALL]).then_some(row)
}

pub(super) fn convert(rows: &[Line], title: Option<&str>) -> Result<ReadLevel> {
    let gym: Option<Vec<Vec<u8>>> = rows.iter().map(|line| gym_row(line.text)).collect();
    let mut read = match gym.filter(|rows| rows.iter().all(|row| row.len() == rows[0].len())) {
        Some(grid) if !grid.is_empty() => {
            check_cells(grid.len() * grid[0].len())?;
            let mut read = pictures(&grid)?;
            read.assumed.push(Assumption::from(words!(
                "The signs were read as reasoning-gym's: `+` is a wall, `*` the player, `@` a box and `X` a goal.",
                "符号按 reasoning-gym 的写法读取：`+` 是墙，`*` 是搬运工，`@` 是箱子，`X` 是目标点。"
            )));
            read
        }
        _ => pictures(&grid(rows)?)?,
    };
    let name = title.map(|title| format!("name = {}\n", toml_string(title)));
    read.keys.insert_str(0, &name.unwrap_or_default());
    Ok(read)
}

/// The level's signs, in rows of one length.
fn grid(lines: &[Line]) -> Result<Vec<Vec<u8>>> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    let mut width = 0;
    // Tabs that every row begins with only indent the level.
    let tabs = |line: &Line| line.text.bytes().take_while(|&byte| byte == b'\t').count();
    let indent = lines.iter().map(tabs).min().unwrap_or(0);
    for &line in lines {
        let text = line.text[indent..].trim_end();
        if let Some(other) = text.matches(|c| !is_board_sign(c) || c == '\t').next() {
            let cause = match other {
                "\t" => words!(
                    "a tab could stand for any number of cells",
                    "制表符代表几格是不确定的"
                ),
                _ => words!(
                    "`{other}` cannot stand in a Sokoban level",
                    "推箱子的关卡里不能有 `{other}`"
                ),
            };
            return Err(Error::new(cause).at(line.span_of(other)).hint(words!(
                "use # @ + $ * . and, for floor, a space, - or _",
                "请使用 # @ + $ * .，地板用空格、- 或 _"
            )));
        }
        let text = expand_runs(text, 4 * MAX_CELLS).ok_or_else(|| {
            let cause = words!(
                "these repeat counts are malformed or too large",
                "这里的重复次数有误，或者太大"
            );
            let hint = words!(
                "a count stands before what it repeats, as in 3#",
                "次数要写在被重复的符号前面，例如 3#"
            );
            Error::new(cause).at(Line::span(&[line])).hint(hint)
        })?;
        for row in text.trim_end_matches('|').split('|') {
            rows.push(row.chars().filter_map(sign).collect());
            width = width.max(rows[rows.len() - 1].len());
        }
        check_cells(rows.len() * width)?;
    }
    rows.iter_mut().for_each(|row| row.resize(width, FLOOR));
    Ok(rows)
}

fn pictures(grid: &[Vec<u8>]) -> Result<ReadLevel> {
    let fail = |cause: Words, hint: Words| Err(Error::new(cause).hint(hint));
    let (width, cells) = (grid.first().map_or(0, Vec::len), grid.concat());
    let places = |signs: &[u8]| {
        Vec::from_iter((0..cells.len()).filter(|&cell| signs.contains(&cells[cell])))
    };
    let (players, boxes, goals) = (places(b"@+"), places(b"$*").len(), places(b".*+").len());
    let [player] = players[..] else {
        let count = players.len();
        return fail(
            words!(
                "this level has {count} players",
                "这一关有 {count} 个搬运工"
            ),
            words!(
                "it needs one `@`, or `+` on a goal",
                "应当恰好有一个 `@`（站在目标点上时写 `+`）"
            ),
        );
    };
    if boxes != goals || boxes == 0 {
        return fail(
            match boxes + goals {
                0 => words!("this level has no box to push", "这一关没有可推的箱子"),
                _ => words!(
                    "this level's boxes ({boxes}) and goals ({goals}) differ in number",
                    "这一关有 {boxes} 个箱子、{goals} 个目标点"
                ),
            },
            words!(
                "it needs as many `.` as `$`, and at least one",
                "`.` 和 `$` 必须一样多，且至少有一个"
            ),
        );
    }
    // Boxes on goals may stand in for walls. They can still be pushed, within the picture.
    let is_on_edge = |cell: usize| {
        let (row, column) = (cell / width, cell % width);
        row == 0 || column == 0 || row + 1 == grid.len() || column + 1 == width
    };
    let is_open = flood(&cells, width, player, b"#*");
    if (0..cells.len()).any(|cell| is_open[cell] && is_on_edge(cell)) {
        return fail(
            words!("the walls do not enclose this level", "这一关的墙没有围拢"),
            words!("close the gap with `#`", "请用 `#` 把缺口补上"),
        );
    }
    let is_inside = flood(&cells, width, player, b"#");
    // A box or a goal out of reach stays, since it is why there is no solution.
    let draw = |key, name: fn(u8) -> &'static str| {
        let cell = |cell: usize| match cells[cell] {
            WALL | FLOOR | b'*' if !is_inside[cell] => "#".to_owned(),
            sign => name(sign).to_owned(),
        };
        let row = |row: usize| (row * width..(row + 1) * width).map(cell).collect();
        Grid::from(Vec::from_iter((0..grid.len()).map(row))).line(key)
    };
    let start = draw("start", |sign| match sign {
        b'@' | b'+' => "@",
        b'$' | b'*' => "$",
        _ => ".",
    });
    let is_goal = |sign| b".*+".contains(&sign);
    let goal = draw(
        "goal",
        |sign| if b".*+".contains(&sign) { "$" } else { "?" },
    );
    let is_kept = |&cell: &usize| is_goal(cells[cell]) && (is_inside[cell] || cells[cell] != b'*');
    let goals = (0..cells.len()).filter(is_kept);
    let goals = goals.map(|cell| (cell / width, cell % width)).collect();
    Ok(ReadLevel::new(start + &goal, [Assumption::Boxes(goals)]))
}

/// For each cell, whether it can be reached from `start` without entering one of `barriers`.
fn flood(cells: &[u8], width: usize, start: usize, barriers: &[u8]) -> Vec<bool> {
    let mut is_reached = vec![false; cells.len()];
    let mut pending = vec![start];
    while let Some(cell) = pending.pop() {
        if barriers.contains(&cells[cell]) || std::mem::replace(&mut is_reached[cell], true) {
            continue;
        }
        pending.extend(cell.checked_sub(width));
        pending.extend(Some(cell + width).filter(|&below| below < cells.len()));
        pending.extend((cell % width > 0).then(|| cell - 1));
        pending.extend((cell % width + 1 < width).then_some(cell + 1));
    }
    is_reached
}
