//! Rush Hour boards: one a line, bare or as `moves board positions`, or drawn as a square.

use super::{AssumedGoal, Converted, Level, Line, check_cells, picture};
use crate::error::Result;
use crate::file::plain_form;
use crate::{Error, words};
use std::collections::BTreeMap;

pub(super) const RULES: &str = r#"kind = "board"
blocks = true
moves = [{ how = "slide", directions = ["along"] }]
notation = "rush"
"#;

/// What people call the car to free: Fogleman's database, the game's cards, and "red".
const RED_CARS: [char; 4] = ['A', 'X', 'R', 'r'];
/// The claims that a line can make, each with what a heading may call its column.
const CLAIMS: [(&str, &[&str]); 2] = [
    ("shortest", &["moves", "shortest", "optimal", "length"]),
    ("positions", &["positions", "states", "cluster"]),
];

fn fields<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let fields = line
        .text
        .split(|c| matches!(plain_form(c), ' ' | ',' | ';' | '"'));
    fields.filter(|field| !field.is_empty())
}

fn is_cell(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '.'
}

/// A whole number, even as a spreadsheet writes it.
fn count(field: &str) -> Option<i64> {
    let plain = String::from_iter(field.chars().map(plain_form));
    let digits = plain.strip_suffix(".0").unwrap_or(&plain);
    digits
        .parse()
        .ok()
        .filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_count(field: &str) -> bool {
    count(field).is_some()
}

fn has_car(cells: &str, car: char) -> bool {
    cells.contains(&String::from_iter([car, car]))
}

/// Whether it could be a board in one word, if a spoilt one.
fn is_board(field: &str) -> bool {
    let is_car = |pair: &[u8]| pair[0] == pair[1] && pair[0].is_ascii_uppercase();
    let has_any_car =
        has_car(field, 'r') && field.contains('.') || field.as_bytes().windows(2).any(is_car);
    field.len() >= 9 && has_any_car && (field.len() >= 16 || field.chars().all(is_cell))
}

pub(super) fn resembles(lines: &[Line], car: Option<char>) -> bool {
    let has_red_car = |cells: &str| (RED_CARS.iter().chain(&car)).any(|&car| has_car(cells, car));
    let is_sound =
        |field: &str| is_board(field) && has_red_car(field) && field.chars().all(is_cell);
    let has_board = |line: &Line| {
        fields(line).any(is_sound) && fields(line).filter(|field| !is_count(field)).count() == 1
    };
    let is_drawn =
        |lines: &[Line]| drawn(split_headings(lines).1).is_some_and(|cells| has_red_car(&cells));
    let paragraphs = Line::paragraphs(lines);
    (paragraphs.iter()).any(|lines| lines.iter().any(has_board) || is_drawn(lines))
}

/// Whether some line or paragraph has a board's cars and empty cells, whatever else it has.
pub(super) fn faintly_resembles(lines: &[Line]) -> bool {
    let is_like = |cells: &str| {
        let empty = cells.matches(['.', 'o']).count();
        let cars = cells.matches(|c: char| c.is_ascii_uppercase()).count();
        is_board(cells) && empty >= 2 && 4 * (empty + cars) >= 3 * cells.len()
    };
    Line::paragraphs(lines).iter().any(|lines| {
        let all = || lines.iter().flat_map(fields);
        all().any(is_like) || is_like(&String::from_iter(all()))
    })
}

/// The cells of a board that these lines draw row by row. Nine boards of nine cells make a square
/// too, but each has a red car.
fn drawn(lines: &[Line]) -> Option<String> {
    let row =
        |line: &Line| Some(fields(line).collect::<String>()).filter(|row| row.len() == lines.len());
    let rows: Vec<String> = lines.iter().map(row).collect::<Option<_>>()?;
    let is_single = |&car: &char| rows.iter().filter(|row| has_car(row, car)).count() <= 1;
    let is_one_board = rows.len() > 1 && (rows.len() < 9 || RED_CARS.iter().all(is_single));
    Some(rows.concat()).filter(|cells| is_one_board && cells.chars().all(is_cell))
}

/// The error for rows that would be a board if they made a square of cells.
fn misdrawn(lines: &[Line]) -> Option<Error> {
    let rows = Vec::from_iter(lines.iter().map(|line| String::from_iter(fields(line))));
    let is_short = |row: &String| row.chars().count() < 9;
    if rows.len() < 3 || !rows.iter().all(is_short) {
        return None;
    }
    let mut signs = lines
        .iter()
        .flat_map(|line| fields(line).map(move |field| (line, field)));
    if let Some(error) = signs.find_map(|(line, field)| check_signs(*line, field).err()) {
        return Some(error);
    }
    let side = rows.len();
    let odd = rows.iter().position(|row| row.len() != side)?;
    let count = rows[odd].len();
    let cause = words!(
        "this row has {count} cells, and the board has {side} rows",
        "这一行有 {count} 格，而棋盘有 {side} 行"
    );
    Some(
        Error::new(cause)
            .at(Line::span(&lines[odd..=odd]))
            .hint(words!(
                "a board is square; write `.` for an empty cell",
                "棋盘必须是正方形；空格请写 `.`"
            )),
    )
}

/// Whether a line is a title or names columns.
fn is_heading(line: &Line) -> bool {
    let is_word = |field: &str| {
        let letters = field.matches(|c: char| c.is_alphabetic() && !c.is_uppercase());
        letters
            .filter(|&letter| !matches!(letter, "o" | "x" | "r"))
            .count()
            >= 2
    };
    let is_long = |field: &str| field.len() >= 16 && field.is_ascii();
    let is_row = |field: &str| field.contains("..") || field.contains("oo");
    fields(line)
        .any(|field| is_word(field) && !is_row(field) || field.eq_ignore_ascii_case("board"))
        && !fields(line).any(|field| is_board(field) || is_long(field))
        && fields(line).filter(|field| is_count(field)).count() < 2
}

/// The headings that a paragraph begins with, and its other lines.
fn split_headings<'a, 'b>(lines: &'b [Line<'a>]) -> (&'b [Line<'a>], &'b [Line<'a>]) {
    let count = lines.iter().take_while(|line| is_heading(line)).count();
    lines.split_at(if drawn(lines).is_some() { 0 } else { count })
}

pub(super) fn read(lines: &[Line], car: Option<char>) -> Vec<Level> {
    let (mut levels, mut heading) = (Vec::new(), None);
    for mut paragraph in Line::paragraphs(lines) {
        // A spreadsheet writes an empty row as its separators.
        paragraph.retain(|line| fields(line).next().is_some());
        let (titles, lines) = split_headings(&paragraph);
        heading = titles.last().copied().or(heading);
        if let Some(cells) = drawn(lines) {
            levels.push(Level::new(Line::span(lines), board(&cells, car)));
        } else if let Some(error) = misdrawn(lines) {
            levels.push(Level::new(Line::span(lines), Err(error)));
        } else {
            let level = |&line| Level::new(Line::span(&[line]), record(line, heading, car));
            levels.extend(lines.iter().map(level));
        }
    }
    levels
}

fn check_signs(line: Line, cells: &str) -> Result<()> {
    let Some(other) = cells.matches(|c| !is_cell(c) && c != '/').next() else {
        return Ok(());
    };
    let cause = words!(
        "`{other}` cannot stand on a Rush Hour board",
        "塞车时间的棋盘上不能有 `{other}`"
    );
    Err(Error::new(cause).at(line.span_of(other)).hint(words!(
        "cars are letters, `o` or `.` is empty, and `x` is a wall",
        "车用字母表示，`o` 或 `.` 是空格，`x` 是墙"
    )))
}

/// The cells of a table's row, empty ones too.
fn table_cells<'a>(line: Line<'a>, separator: Option<char>) -> Vec<&'a str> {
    let Some(separator) = separator else {
        return fields(&line).collect();
    };
    let cells = line.text.trim_end_matches(separator).split(separator);
    cells.map(|cell| cell.trim().trim_matches('"')).collect()
}

/// A line's fields, which of them is the board, and which makes each of [`CLAIMS`].
type Columns<'a> = (Vec<&'a str>, usize, [Option<usize>; 2]);

fn named_columns<'a>(line: Line<'a>, heading: Line) -> Option<Columns<'a>> {
    let separator = heading.text.chars().find(|c| [',', ';', '\t'].contains(c));
    let (names, row) = (
        table_cells(heading, separator),
        table_cells(line, separator),
    );
    let claims = CLAIMS.map(|(_, words)| {
        let has_word = |name: &&str| words.iter().any(|word| name.to_lowercase().contains(word));
        let column = names.iter().position(has_word);
        column.filter(|&at| row.get(at).is_some_and(|cell| !cell.is_empty()))
    });
    let is_named = |name: &&str| name.to_lowercase().contains("board");
    let board = row.iter().position(|cell| is_board(cell))?;
    let is_table = names.len() == row.len() || names.iter().position(is_named) == Some(board);
    (is_table && names.len() > 1).then_some((row, board, claims))
}

fn usual_columns(line: Line) -> Option<Columns> {
    let row = Vec::from_iter(fields(&line));
    let (board, claims) = match row[..] {
        [_] => (0, [None, None]),
        [index, _] if index.strip_suffix(['.', ')', ':']).is_some_and(is_count) => {
            (1, [None, None])
        }
        [moves, _] if is_count(moves) => (1, [Some(0), None]),
        // Fogleman's generator goes on with the number of positions at each distance.
        [moves, cells, positions, ..]
            if is_count(moves) && !is_count(cells) && is_count(positions) =>
        {
            (1, [Some(0), Some(2)])
        }
        _ => return None,
    };
    Some((row, board, claims))
}

fn record(line: Line, heading: Option<Line>, car: Option<char>) -> Result<Converted> {
    let named = heading.and_then(|heading| named_columns(line, heading));
    let Some((row, column, claims)) = named.or_else(|| usual_columns(line)) else {
        let cause = words!(
            "this line is not a Rush Hour board",
            "这一行不是塞车时间的棋盘"
        );
        return Err(Error::new(cause).hint(words!(
            "write the board alone, or `moves board positions`, or name the columns in a first line",
            "请只写棋盘，或写成 `步数 棋盘 局面数`，或在第一行写明各列的名字"
        )));
    };
    let cells = row[column];
    check_signs(line, cells)?;
    let converted = board(&cells.replace('/', ""), car);
    let (mut keys, goal) = converted.map_err(|error| error.at(line.span_of(cells)))?;
    let claim = |key: &str, field: &str| {
        let count = count(field).ok_or_else(|| {
            let cause = words!("`{field}` is not a whole number", "`{field}` 不是整数");
            let hint = words!(
                "write digits, or leave the cell empty",
                "请写数字，或者留空"
            );
            Error::new(cause).at(line.span_of(field)).hint(hint)
        })?;
        Ok(format!("{key} = {count}"))
    };
    let claims = CLAIMS
        .iter()
        .zip(claims)
        .filter_map(|((key, _), column)| Some(claim(key, row[column?])));
    let claims = claims.collect::<Result<Vec<_>>>()?.join(", ");
    if !claims.is_empty() {
        keys += &format!("expect = [{{ {claims} }}]\n");
    }
    Ok((keys, goal))
}

/// The start and the goal of a board given as ASCII cells in reading order.
fn board(cells: &str, car: Option<char>) -> Result<Converted> {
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
        _ if Some(c) == car => c,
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
    // The exit is beside the third row of six.
    let is_in_exit_row = |name: &char| {
        (cars.get(name)).is_some_and(|cells| is_level(cells) && cells[0] / side == (side - 1) / 2)
    };
    let car = car.or(RED_CARS.into_iter().find(is_in_exit_row));
    let car = car.unwrap_or(RED_CARS[0]);
    let Some(red) = cars.get(&car).filter(|cells| is_level(cells)) else {
        let cause = words!(
            "there is no car `{car}` lying along a row",
            "没有横放的 `{car}` 车"
        );
        return Err(Error::new(cause).hint(words!(
            "name the car to drive to the right edge with `--car`",
            "请用 `--car` 指明要开到右边缘的那辆车"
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
        let goal = format!("goal_when = \"at({}, {}) == '{car}'\"\n", row - 1, side - 1);
        return Ok((draw("start", &start) + &goal, AssumedGoal::Car(car)));
    }
    let mut goal: Vec<char> = start
        .iter()
        .map(|&c| if c == '#' { c } else { '?' })
        .collect();
    goal[exit].fill(car);
    let keys = draw("start", &start) + &draw("goal", &goal);
    Ok((keys, AssumedGoal::Car(car)))
}
