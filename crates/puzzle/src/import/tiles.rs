//! Sliding tiles: a puzzle on one line, or as a grid of lines.

use super::{Blank, Import, Level, Line, check_cells, picture};
use crate::error::Result;
use crate::file::plain_form;
use crate::{Error, Words, words};

pub(super) const RULES: &str = "kind = \"board\"\nmoves = [\"step\"]\n";

/// A puzzle as read: each of `0..tiles.len()` once, with 0 for the gap.
struct Tray {
    tiles: Vec<usize>,
    columns: usize,
    /// The length of a shortest solution, where the line states one.
    stated: Option<usize>,
}

/// The numbers of a line, in rows where `/`, `;`, `|` or brackets divide it.
fn rows(line: Line) -> Result<Vec<Vec<usize>>> {
    let is_gap = |c| {
        matches!(
            plain_form(c),
            ' ' | ',' | '[' | '(' | '{' | '"' | '\'' | ':'
        )
    };
    let parts = line
        .text
        .split(|c| matches!(plain_form(c), '/' | ';' | '|' | ']' | ')' | '}'));
    let parts =
        parts.map(|part| Vec::from_iter(part.split(is_gap).filter(|word| !word.is_empty())));
    let parts: Vec<Vec<&str>> = parts.filter(|words| !words.is_empty()).collect();
    // A spreadsheet puts `;` between single numbers, which make one row.
    let is_flat = line.text.contains(';') && parts.iter().all(|words| words.len() == 1);
    let parts = if is_flat { vec![parts.concat()] } else { parts };
    let is_packed = parts.iter().all(|words| words.len() == 1);
    let number = |word: &str, radix| {
        let plain: String = word.chars().map(plain_form).collect();
        let is_blank = matches!(&*plain, "." | "_" | "-" | "*" | "x" | "X");
        let number = if is_blank {
            Ok(0)
        } else {
            usize::from_str_radix(&plain, radix)
        };
        number.map_err(|_| {
            let cause = words!("`{word}` is not a tile", "`{word}` 不是一块数字");
            let hint = words!(
                "tiles are numbers, with 0 for the gap",
                "每一块用数字表示，空位写 0"
            );
            Error::new(cause).at(line.span_of(word)).hint(hint)
        })
    };
    let row = |words: &Vec<&str>| match words[..] {
        [word] if is_packed => word
            .split_inclusive(|_| true)
            .map(|digit| number(digit, 16))
            .collect(),
        _ => words.iter().map(|word| number(word, 10)).collect(),
    };
    parts.iter().map(row).collect()
}

pub(super) fn resembles(lines: &[Line]) -> bool {
    let lines = Line::paragraphs(lines).concat();
    let is_numeric = |line: &&Line| {
        line.text.contains(char::is_numeric)
            && rows(**line).is_ok_and(|rows| rows.concat().len() > 1)
    };
    let numeric: Vec<&Line> = lines.iter().filter(is_numeric).collect();
    2 * numeric.len() >= lines.len().max(1)
}

/// A sliding-tile line of this many rows and columns, as the text of a board's position.
pub(crate) fn as_position(text: &str, size: (usize, usize)) -> Option<String> {
    let tray = from_rows(&rows(Line { text, start: 0 }).ok()?, Some(size)).ok()?;
    let rows = tray.rows(&tray.tiles).map(|row| row.join(" "));
    Some(Vec::from_iter(rows).join("/"))
}

/// Whether the first line only gives the side of the square that the others draw.
fn begins_with_side(lines: &[Line]) -> bool {
    let side = lines.first().and_then(|line| line.text.trim().parse().ok());
    side.is_some_and(|side: usize| side > 1 && side == lines.len() - 1)
}

pub(super) fn read(lines: &[Line], import: &Import) -> Vec<Level> {
    let mut levels = Vec::new();
    for paragraph in Line::paragraphs(lines) {
        // A line of nothing but brackets or rules is decoration.
        let is_drawn = |line: &Line| line.text.contains(char::is_alphanumeric);
        let lines: Vec<Line> = paragraph.into_iter().filter(is_drawn).collect();
        let lines = &lines[usize::from(begins_with_side(&lines))..];
        let parsed: Vec<Result<Vec<Vec<usize>>>> = lines.iter().map(|&line| rows(line)).collect();
        let mut first = 0;
        while first < lines.len() {
            let (height, tray) = next_tray(&parsed[first..], first == 0, import.size);
            let span = Line::span(&lines[first..first + height]);
            let blank = import.blank.unwrap_or(Blank::Last);
            let remark = tray.as_ref().ok().and_then(|tray| tray.remark(blank));
            let level = Level::new(span, tray.map(|tray| tray.keys(import.blank)));
            levels.push(Level { remark, ..level });
            first += height;
        }
    }
    levels
}

/// The puzzle that `lines` begin with, and how many lines it takes.
fn next_tray(
    lines: &[Result<Vec<Vec<usize>>>],
    is_first: bool,
    size: Option<(usize, usize)>,
) -> (usize, Result<Tray>) {
    let grid = |height: usize| {
        let rows = lines[..height]
            .iter()
            .cloned()
            .collect::<Result<Vec<_>>>()?;
        from_rows(&rows.concat(), size)
    };
    let width = match &lines[0] {
        Ok(rows) if rows.len() == 1 => rows[0].len(),
        _ => return (1, grid(1)),
    };
    let square = size.map_or(width, |(rows, _)| rows).clamp(1, lines.len());
    // Only the whole of a paragraph can show a shape that is neither square nor given.
    let heights = [is_first.then_some(lines.len()), Some(square), Some(1)];
    for height in heights.into_iter().flatten() {
        if let Ok(tray) = grid(height) {
            return (height, Ok(tray));
        }
    }
    let is_row = size.map_or(width < 6 || width == lines.len(), |(rows, columns)| {
        width < rows * columns && width <= rows.max(columns)
    });
    // Among whole puzzles, a bad line is one too.
    let is_whole = |line: &Result<Vec<_>>| {
        line.as_ref()
            .is_ok_and(|rows| from_rows(rows, size).is_ok())
    };
    let is_row = is_row && !lines.iter().take(square).any(is_whole);
    let height = if !is_row {
        1
    } else if lines.len() < 2 * square {
        lines.len()
    } else {
        square
    };
    (height, grid(height))
}

fn from_rows(rows: &[Vec<usize>], size: Option<(usize, usize)>) -> Result<Tray> {
    if let [numbers] = rows {
        return from_line(numbers, size);
    }
    let (height, columns) = (rows.len(), rows.first().map_or(0, Vec::len));
    if rows.iter().any(|row| row.len() != columns) {
        let cause = words!(
            "the rows of this grid differ in length",
            "这个方阵各行的长度不同"
        );
        return Err(Error::new(cause).hint(words!("write 0 for the gap", "空位请写 0")));
    }
    if let Some((r, c)) = size.filter(|&size| size != (height, columns)) {
        let cause = words!(
            "this grid is {height}x{columns}, not {r}x{c}",
            "这个方阵是 {height}x{columns}，不是 {r}x{c}"
        );
        return Err(Error::new(cause).hint(words!(
            "`--size` gives rows, then columns; a grid needs none",
            "`--size` 先写行数，再写列数；方阵不需要这个选项"
        )));
    }
    Tray::new(&rows.concat(), columns)
}

/// A line may also have the puzzle's number before its tiles, and the shortest length after them.
fn from_line(numbers: &[usize], size: Option<(usize, usize)>) -> Result<Tray> {
    let count = numbers.len();
    let (rows, columns) = size.unwrap_or((count.isqrt(), count.isqrt()));
    let cells = rows.saturating_mul(columns);
    if count == cells {
        return Tray::new(numbers, columns);
    }
    let is_whole = Tray::new(numbers, count).is_ok();
    let framed = |before: usize| {
        let tiles = numbers
            .get(before..before.checked_add(cells)?)
            .filter(|tiles| tiles.contains(&0))?;
        let stated = match numbers[before + cells..] {
            [] => None,
            [length] => Some(length),
            _ => return None,
        };
        Some(Tray {
            stated,
            ..Tray::new(tiles, columns).ok()?
        })
    };
    // Instance 9 of a list of 8-puzzles is also a whole puzzle of ten cells, until `--size` says which.
    let mut readings = [0, 1].into_iter().filter_map(framed);
    if let (Some(tray), None) = (readings.next(), readings.next())
        && (size.is_some() || !is_whole)
    {
        return Ok(tray);
    }
    let cause = match size {
        Some(_) => words!(
            "{count} numbers do not fill {rows}x{columns}",
            "{count} 个数与 {rows}x{columns} 的大小不符"
        ),
        None => words!(
            "{count} numbers do not make a square",
            "{count} 个数排不成正方形"
        ),
    };
    Err(Error::new(cause).hint(words!(
        "write every tile and 0 for the gap; give rows and columns as in `--size 3x4`",
        "请写出每一块，空位写 0；行数和列数用 `--size 3x4` 这样的选项给出"
    )))
}

impl Tray {
    fn new(numbers: &[usize], columns: usize) -> Result<Self> {
        let count = numbers.len();
        check_cells(count)?;
        // Some write the gap as the number after the last tile.
        let gap = if numbers.contains(&0) { 0 } else { count };
        let tiles: Vec<usize> = numbers
            .iter()
            .map(|&tile| if tile == gap { 0 } else { tile })
            .collect();
        let mut seen = vec![false; count];
        let odd_one = tiles.iter().find(|&&tile| {
            seen.get_mut(tile)
                .is_none_or(|seen| std::mem::replace(seen, true))
        });
        let cause = match odd_one {
            None if count > 1 => {
                return Ok(Self {
                    tiles,
                    columns,
                    stated: None,
                });
            }
            None => words!("this puzzle has no tiles", "这个谜题一块数字也没有"),
            Some(&tile) if tile < count => words!("{tile} appears twice", "{tile} 出现了两次"),
            Some(tile) => words!(
                "a puzzle of {count} cells has no tile {tile}",
                "{count} 格的谜题里不该有 {tile}"
            ),
        };
        Err(Error::new(cause).hint(words!(
            "write each tile from 1 up once, and 0 for the gap",
            "从 1 开始的每个数各写一次，空位写 0"
        )))
    }

    fn goal(&self, blank: Blank) -> Vec<usize> {
        let count = self.tiles.len();
        let shift = usize::from(blank == Blank::Last);
        (0..count).map(|cell| (cell + shift) % count).collect()
    }

    /// The cells of `tiles` as a board's picture has them.
    fn rows(&self, tiles: &[usize]) -> impl Iterator<Item = Vec<String>> {
        let name = |&tile: &usize| match tile {
            0 => ".".to_owned(),
            _ => tile.to_string(),
        };
        let rows = tiles.chunks(self.columns);
        rows.map(move |row| row.iter().map(name).collect())
    }

    /// A stated length becomes a claim only where it is known which goal it is about.
    fn keys(&self, blank: Option<Blank>) -> String {
        let goal = self.goal(blank.unwrap_or(Blank::Last));
        let draw = |key, tiles| picture(key, self.rows(tiles));
        let claim = blank
            .and(self.stated)
            .and_then(|length| i64::try_from(length).ok());
        let claim = claim.map(|length| format!("expect = [{{ shortest = {length} }}]\n"));
        draw("start", &self.tiles) + &draw("goal", &goal) + &claim.unwrap_or_default()
    }

    /// What no move changes: the parity of the arrangement plus that of the gap's row and column.
    fn parity(&self, tiles: &[usize]) -> usize {
        let gap = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let (mut tiles, mut swaps) = (tiles.to_vec(), 0);
        for cell in 0..tiles.len() {
            while tiles[cell] != cell {
                let home = tiles[cell];
                tiles.swap(cell, home);
                swaps += 1;
            }
        }
        (swaps + gap / self.columns + gap % self.columns) % 2
    }

    /// On two or more rows and columns, equal parity is all that a solution needs.
    fn remark(&self, blank: Blank) -> Option<Words> {
        let (other, en, zh) = match blank {
            Blank::First => (Blank::Last, "last", "最后"),
            Blank::Last => (Blank::First, "first", "最前"),
        };
        let is_wide = 1 < self.columns && self.columns < self.tiles.len();
        let reaches = |blank| self.parity(&self.tiles) == self.parity(&self.goal(blank));
        (is_wide && !reaches(blank) && reaches(other)).then(|| {
            words!(
                "It can be solved with the gap {en} in the goal: add `--blank {en}`",
                "如果目标里的空位在{zh}，它就有解：请加上 `--blank {en}`"
            )
        })
    }
}
