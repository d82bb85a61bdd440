//! Rush Hour boards: one a line, bare or as `moves board positions`, or drawn as a square.

use super::{Level, Line, check_cells, picture};
use crate::error::Result;
use crate::file::plain_form;
use crate::{Error, words};
use std::collections::BTreeMap;

pub(super) const RULES: &str = r#"kind = "board"
blocks = true
moves = [{ how = "slide", directions = ["along"] }]
notation = "rush"
"#;

/// The car to free.
const RED: char = 'A';

fn fields<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
    let fields = line
        .text
        .split(|c| matches!(plain_form(c), ' ' | ',' | ';' | '"'));
    fields.filter(|field| !field.is_empty())
}

fn is_cell(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '.'
}

fn is_number(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn resembles(lines: &[Line]) -> bool {
    let is_board =
        |field: &str| field.len() >= 9 && field.contains("AA") && field.chars().all(is_cell);
    let has_board = |line: &Line| {
        fields(line).any(is_board) && fields(line).filter(|field| !is_number(field)).count() == 1
    };
    let paragraphs = Line::paragraphs(lines);
    paragraphs
        .iter()
        .any(|lines| lines.iter().any(has_board) || drawn(lines).is_some())
}

/// The cells of a board that these lines draw row by row.
fn drawn(lines: &[Line]) -> Option<String> {
    let row =
        |line: &Line| Some(fields(line).collect::<String>()).filter(|row| row.len() == lines.len());
    let rows: Vec<String> = lines.iter().map(row).collect::<Option<_>>()?;
    let with_red = rows.iter().filter(|row| row.contains("AA")).count();
    Some(rows.concat()).filter(|cells| with_red == 1 && cells.chars().all(is_cell))
}

pub(super) fn read(lines: &[Line]) -> Vec<Level> {
    let mut levels = Vec::new();
    for (index, lines) in Line::paragraphs(lines).iter().enumerate() {
        if let Some(cells) = drawn(lines) {
            levels.push(Level::new(Line::span(lines), board(&cells)));
            continue;
        }
        let is_header =
            index == 0 && fields(&lines[0]).any(|field| field.eq_ignore_ascii_case("board"));
        let lines = lines.iter().skip(is_header.into());
        levels.extend(lines.map(|&line| Level::new(Line::span(&[line]), record(line))));
    }
    levels
}

fn record(line: Line) -> Result<String> {
    let fields: Vec<&str> = fields(&line).collect();
    let is_count = |field: &str| is_number(field) && field.parse::<i64>().is_ok();
    let (cells, claims) = match fields[..] {
        [cells] => (cells, Vec::new()),
        [moves, cells] if is_count(moves) => (cells, vec![("shortest", moves)]),
        [moves, cells, positions] if is_count(moves) && is_count(positions) => {
            (cells, vec![("shortest", moves), ("positions", positions)])
        }
        _ => {
            let cause = words!(
                "this line is not a Rush Hour board",
                "这一行不是塞车时间的棋盘"
            );
            return Err(Error::new(cause).hint(words!(
                "write the board alone, or `moves board positions`",
                "请只写棋盘，或写成 `步数 棋盘 局面数`"
            )));
        }
    };
    if let Some((at, other)) = cells.match_indices(|c| !is_cell(c)).next() {
        let cause = words!(
            "`{other}` cannot stand on a Rush Hour board",
            "塞车时间的棋盘上不能有 `{other}`"
        );
        return Err(Error::new(cause)
            .at(line.span_of(&cells[at..at + other.len()]))
            .hint(words!(
                "cars are letters, `o` or `.` is empty, and `x` is a wall",
                "车用字母表示，`o` 或 `.` 是空格，`x` 是墙"
            )));
    }
    let mut keys = board(cells).map_err(|error| error.at(line.span_of(cells)))?;
    if !claims.is_empty() {
        let claim =
            |(key, count): (&str, &str)| format!("{key} = {}", count.parse::<i64>().unwrap_or(0));
        let claims: Vec<String> = claims.into_iter().map(claim).collect();
        keys += &format!("expect = [{{ {} }}]\n", claims.join(", "));
    }
    Ok(keys)
}

/// The start and the goal of a board given as ASCII cells in reading order.
fn board(cells: &str) -> Result<String> {
    let (count, side) = (cells.len(), cells.len().isqrt());
    check_cells(count)?;
    if side * side != count {
        let cause = words!(
            "{count} cells do not make a square board",
            "{count} 格拼不成正方形的棋盘"
        );
        return Err(Error::new(cause).hint(words!("a 6 by 6 board has 36", "6×6 的棋盘应有 36 格")));
    }
    let plain = |c| match c {
        'o' => '.',
        'x' => '#',
        _ => c,
    };
    let start: Vec<char> = cells.chars().map(plain).collect();
    let mut cars: BTreeMap<char, Vec<usize>> = BTreeMap::new();
    for (cell, &name) in start
        .iter()
        .enumerate()
        .filter(|(_, name)| name.is_alphabetic())
    {
        cars.entry(name).or_default().push(cell);
    }
    let runs = |cells: &[usize], stride| {
        cells.len() > 1 && cells.windows(2).all(|pair| pair[1] - pair[0] == stride)
    };
    let is_level =
        |cells: &[usize]| runs(cells, 1) && cells[0] / side == cells[cells.len() - 1] / side;
    if let Some((name, _)) = cars
        .iter()
        .find(|(_, cells)| !is_level(cells) && !runs(cells, side))
    {
        let cause = words!("`{name}` is not a car", "`{name}` 不是一辆车");
        return Err(Error::new(cause).hint(words!(
            "a car is two or more cells in a straight line, with a letter of its own; small `o` is empty and small `x` a wall",
            "一辆车是连成直线的两格或更多格，各用一个字母；小写的 `o` 是空格，小写的 `x` 是墙"
        )));
    }
    let Some(red) = cars.get(&RED).filter(|cells| is_level(cells)) else {
        let cause = words!(
            "there is no car `{RED}` lying along a row",
            "没有横放的 `{RED}` 车"
        );
        return Err(Error::new(cause).hint(words!(
            "`{RED}` is the car to drive to the right edge",
            "`{RED}` 是要开到右边缘的那辆车"
        )));
    };
    let row = red[0] / side + 1;
    let exit = row * side - red.len()..row * side;
    let draw = |key, cells: &[char]| {
        picture(
            key,
            cells
                .chunks(side)
                .map(|row| row.iter().map(char::to_string).collect()),
        )
    };
    if start[exit.clone()].contains(&'#') {
        // No picture can put the car on a wall, but the question still has an answer.
        let goal = format!("goal_when = \"at({}, {}) == '{RED}'\"\n", row - 1, side - 1);
        return Ok(draw("start", &start) + &goal);
    }
    let mut goal: Vec<char> = start
        .iter()
        .map(|&c| if c == '#' { c } else { '?' })
        .collect();
    goal[exit].fill(RED);
    Ok(draw("start", &start) + &draw("goal", &goal))
}
