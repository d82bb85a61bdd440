//! Rush Hour boards: one a line, bare or as `moves board positions`, or drawn as a square.

use super::lines::{begins_with_error_value, count};
use super::{Level, Line, check_cells};
use crate::formats::games::rush_hour::{self, RED_CARS};
use crate::formats::games::{Grid, ReadLevel};
use crate::language::error::Result;
use crate::language::file::plain_form;
use crate::{Error, words};

pub(super) const RULES: &str = r#"kind = "board"
blocks = true
moves = [{ how = "slide", directions = ["along"] }]
notation = "rush"
"#;

/// The claims that a line can make, each with what a heading may call its column.
const CLAIMS: [(&str, &[&str]); 2] = [
    (
        "shortest",
        &["moves", "shortest", "optimal", "length", "par"],
    ),
    ("positions", &["positions", "states", "cluster"]),
];

fn fields<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let fields = line
        .text
        .split(|c| matches!(plain_form(c), ' ' | ',' | ';' | '"'));
    fields.filter(|field| !field.is_empty())
}

fn is_cell(c: char) -> bool {
    c.is_ascii_alphabetic() || matches!(c, '.' | '#' | '_' | '-')
}

/// A number, or what a spreadsheet writes where it has none.
fn is_count(field: &str) -> bool {
    count(field).is_some() || begins_with_error_value(field)
}

/// Such as `1.`, `1)` or `#1`.
fn is_index(field: &str) -> bool {
    let number = field
        .strip_suffix(['.', ')', ':'])
        .or(field.strip_prefix('#'));
    number.is_some_and(is_count)
}

fn has_car(cells: &str, car: &str) -> bool {
    cells.contains(&car.repeat(2))
}

/// The lines without their comments, in paragraphs. A `#` on a board is a wall.
fn paragraphs<'a>(lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let row = |index: Option<usize>| {
        let words = Vec::from_iter(fields(lines.get(index?)?));
        let is_row = words.len() == 1 || words.iter().all(|word| word.len() == 1);
        Some(words.concat()).filter(|cells| is_row && cells.chars().all(is_cell))
    };
    let is_square = |cells: &str| is_board(cells) && cells.len().isqrt().pow(2) == cells.len();
    let is_drawn = |index: usize| {
        let mut neighbours = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .filter_map(row);
        let is_like_row = |cells: &String| {
            cells.contains(|c| c != '#') && neighbours.any(|other| other.len() == cells.len())
        };
        let first = fields(&lines[index]).find(|field| !is_count(field));
        let has_walled_board =
            first.is_some_and(|cells| cells.starts_with('#') && is_square(cells));
        let is_numbered = matches!(Vec::from_iter(fields(&lines[index]))[..], [number, cells] if is_index(number) && is_square(cells));
        has_walled_board
            || is_numbered
            || row(Some(index))
                .filter(|cells| cells.len() < 16)
                .as_ref()
                .is_some_and(is_like_row)
    };
    Line::paragraphs_keeping(lines, is_drawn)
}

/// Whether it could be a board in one word, if a spoilt one.
fn is_board(field: &str) -> bool {
    let is_car = |pair: &[u8]| pair[0] == pair[1] && pair[0].is_ascii_uppercase();
    let has_any_car =
        has_car(field, "r") && field.contains('.') || field.as_bytes().windows(2).any(is_car);
    field.len() >= 9 && has_any_car && (field.len() >= 16 || field.chars().all(is_cell))
}

pub(super) fn resembles(lines: &[Line], car: Option<char>) -> bool {
    let car = car.map(String::from);
    let has_red_car = |cells: &str| {
        RED_CARS
            .into_iter()
            .chain(car.as_deref())
            .any(|car| has_car(cells, car))
    };
    let is_sound =
        |field: &str| is_board(field) && has_red_car(field) && field.chars().all(is_cell);
    let has_board = |line: &Line| {
        fields(line).any(is_sound) && fields(line).filter(|field| !is_count(field)).count() == 1
    };
    let is_drawn = |lines: &[Line]| {
        drawn(split_headings(lines, None).1).is_some_and(|cells| has_red_car(&cells))
    };
    (paragraphs(lines).iter()).any(|lines| lines.iter().any(has_board) || is_drawn(lines))
}

/// Whether some line or paragraph has a board's cars and empty cells, whatever else it has.
pub(super) fn faintly_resembles(lines: &[Line]) -> bool {
    let is_like = |cells: &str| {
        let empty = cells.matches(['.', 'o']).count();
        let cars = cells.matches(|c: char| c.is_ascii_uppercase()).count();
        is_board(cells) && empty >= 2 && 4 * (empty + cars) >= 3 * cells.len()
    };
    paragraphs(lines).iter().any(|lines| {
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
    let is_single = |car: &&str| rows.iter().filter(|row| has_car(row, car)).count() <= 1;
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
fn split_headings<'a, 'b>(
    lines: &'b [Line<'a>],
    mut last: Option<Line<'a>>,
) -> (&'b [Line<'a>], &'b [Line<'a>]) {
    let is_next =
        |line: &&Line<'a>| is_heading(line) && !line.is_row_under(last.replace(**line), &["board"]);
    let count = lines.iter().take_while(is_next).count();
    lines.split_at(if drawn(lines).is_some() { 0 } else { count })
}

pub(super) fn read(lines: &[Line], car: Option<char>) -> Vec<Level> {
    let (mut levels, mut heading) = (Vec::new(), None);
    let car = car.map(String::from);
    let car = car.as_deref();
    for mut paragraph in paragraphs(lines) {
        // A spreadsheet writes an empty row as its separators.
        paragraph.retain(|line| fields(line).next().is_some());
        let (titles, lines) = split_headings(&paragraph, heading);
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
        "cars are letters, `o` or `.` is empty, and `x` or `#` is a wall",
        "车用字母表示，`o` 或 `.` 是空格，`x` 或 `#` 是墙"
    )))
}

/// The cells of a table's row, empty ones too.
fn table_cells<'a>(line: Line<'a>, heading: Line) -> Vec<&'a str> {
    let Some(separator) = heading.text.chars().find(|c| [',', ';', '\t'].contains(c)) else {
        return fields(&line).collect();
    };
    let cells = line.text.trim_end_matches(separator).split(separator);
    cells.map(|cell| cell.trim().trim_matches('"')).collect()
}

/// A line's fields, which of them is the board, and which makes each of [`CLAIMS`].
type Columns<'a> = (Vec<&'a str>, usize, [Option<usize>; 2]);

fn named_columns<'a>(line: Line<'a>, heading: Line) -> Option<Columns<'a>> {
    let (names, row) = (table_cells(heading, heading), table_cells(line, heading));
    let claims = CLAIMS.map(|(_, words)| {
        let has_word = |name: &&str| {
            words.iter().any(|word| match *word {
                "par" => name.eq_ignore_ascii_case(word),
                _ => name.to_lowercase().contains(word),
            })
        };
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
        [index, _] if is_index(index) => (1, [None, None]),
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

/// The board of a text that is one line of a database, such as `moves board positions`.
pub(crate) fn board_of_record(text: &str) -> Option<&str> {
    let [line] = Line::all(text.trim())[..] else {
        return None;
    };
    let (row, column, _) = usual_columns(line)?;
    Some(row[column]).filter(|cells| is_board(cells))
}

fn record(line: Line, heading: Option<Line>, car: Option<&str>) -> Result<ReadLevel> {
    let named = heading.and_then(|heading| named_columns(line, heading));
    let own_car = heading
        .zip(named.as_ref())
        .and_then(|(heading, (row, ..))| {
            let mut names = table_cells(heading, heading).into_iter();
            row.get(names.position(|name| name.eq_ignore_ascii_case("car"))?)
                .copied()
        });
    let car = car.or(own_car.filter(|name| !name.is_empty()));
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
    let mut read = board(cells, car).map_err(|error| error.at(line.span_of(cells)))?;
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
        .filter_map(|((key, _), column)| Some((key, row[column?])))
        .filter(|(_, field)| !begins_with_error_value(field))
        .map(|(key, field)| claim(key, field));
    let claims = claims.collect::<Result<Vec<_>>>()?.join(", ");
    if !claims.is_empty() {
        read.keys += &format!("expect = [{{ {claims} }}]\n");
    }
    Ok(read)
}

/// A board given as ASCII cells in reading order: a square, or rows with `/` between them.
fn board(cells: &str, car: Option<&str>) -> Result<ReadLevel> {
    let (count, side) = (cells.len(), cells.len().isqrt());
    check_cells(count)?;
    let grid = Grid::parse(cells)?;
    if cells.contains('/') {
        return rush_hour::board(&grid.rectangular()?, car);
    } else if side * side == count {
        return rush_hour::board(&grid.folded(side).0, car);
    }
    let cause = words!(
        "{count} cells do not make a square board",
        "{count} 格拼不成正方形的棋盘"
    );
    Err(Error::new(cause).hint(words!("a 6 by 6 board has 36", "6×6 的棋盘应有 36 格")))
}
