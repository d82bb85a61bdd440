//! A board as rows of names: reading it, finding its gaps and pieces, and writing it as a picture.

use super::Assumption;
use super::level::{board_text, is_closed_row, split_rows};
use crate::language::error::Result;
use crate::language::file::write::escaped;
use crate::language::file::{Item, MAX_CELLS, plain_form, toml_string};
use crate::{Error, words};
use std::collections::{BTreeMap, BTreeSet};
use unicode_segmentation::UnicodeSegmentation;

/// Cells as rows and columns, in reading order.
pub(super) type Places = Vec<(usize, usize)>;

/// What people write for an empty cell, and never for a piece.
const GAPS: [&str; 5] = [".", "_", "-", "·", "空"];
/// What some write for an empty cell, and others for a piece.
const DOUBTFUL_GAPS: [&str; 4] = ["口", "□", "〇", "0"];
/// The fewest cells in one line that are taken for a square, and the fewest that could as well be
/// one in a game that is also played along a line.
const LEAST_FOLDED: usize = 9;
const LEAST_DOUBTFUL_ROW: usize = 16;

pub(crate) fn is_gap(name: &str) -> bool {
    GAPS.contains(&name) || DOUBTFUL_GAPS.contains(&name)
}

fn parts_cells(c: char) -> bool {
    matches!(c, ' ' | ',' | '|' | ';')
}

/// Rows of names.
#[derive(Clone)]
pub(crate) struct Grid {
    pub rows: Vec<Vec<String>>,
    /// Whether it was typed in one line, with nothing to say that this is one row.
    is_unbroken: bool,
}

/// The signs that stand for an empty cell on one board.
pub(super) struct Gaps {
    signs: Vec<&'static str>,
    pub assumed: Option<Assumption>,
}

impl Gaps {
    /// Where pieces may have any name, `0` is a gap only if the board has no other sign for one.
    /// `own` are more such signs, of one game.
    pub fn of(grid: &Grid, own: &[&'static str]) -> Result<Self> {
        // In order of how surely each is a gap, so `0` is the last.
        let mut signs = [&GAPS, own, &DOUBTFUL_GAPS].concat();
        let present = Vec::from_iter(signs.iter().copied().filter(|sign| grid.has(sign)));
        let is_doubtful = |sign: &&&str| DOUBTFUL_GAPS.contains(sign);
        let assumed = match (present.first(), present.iter().find(is_doubtful)) {
            (Some(gap), Some(other)) if gap != other && *other != "0" => {
                return Err(gap_or_piece(gap, other));
            }
            (Some(gap), Some(_)) if *gap != "0" && grid.has("0") => {
                signs.pop();
                Some(words!(
                    "`0` was read as a piece, since `{gap}` marks the empty cells.",
                    "因为空格已用 `{gap}` 表示，`0` 被当作一个棋子。"
                ))
            }
            (_, Some(gap)) => Some(words!(
                "`{gap}` was read as an empty cell.",
                "`{gap}` 被当作空格。"
            )),
            _ => None,
        };
        let assumed = assumed.map(Assumption::from);
        Ok(Self { signs, assumed })
    }

    /// `.` for a gap, and any other name as it is.
    pub fn plain(&self, name: &str) -> String {
        if self.signs.contains(&name) {
            "."
        } else {
            name
        }
        .to_owned()
    }
}

/// The error for a sign that may be a second way to write `gap`.
pub(super) fn gap_or_piece(gap: &str, other: &str) -> Error {
    let cause = words!(
        "`{gap}` is an empty cell here, and `{other}` could be one too, or a piece",
        "这里 `{gap}` 是空格，而 `{other}` 既可能是空格，也可能是棋子"
    );
    Error::new(cause).hint(words!(
        "write `.` for every empty cell, and give a piece another name",
        "空格请一律写 `.`，棋子请换个名字"
    ))
}

impl From<Vec<Vec<String>>> for Grid {
    fn from(rows: Vec<Vec<String>>) -> Self {
        let is_unbroken = false;
        Self { rows, is_unbroken }
    }
}

impl Grid {
    pub fn read(item: &Item) -> Result<Self> {
        Self::parse(&board_text(item, " ")?)
    }

    /// Each row on its own is words, if something parts them, or else characters.
    pub fn parse(text: &str) -> Result<Self> {
        let most = MAX_CELLS + 1;
        Self::parse_with(text, |row| match row.contains(parts_cells) {
            true => (row.split(parts_cells).filter(|word| !word.is_empty()))
                .take(most)
                .map(str::to_owned)
                .collect(),
            false => row.graphemes(true).take(most).map(str::to_owned).collect(),
        })
    }

    /// `cells` takes one row apart. `|` and `;` part rows in a text of one line, and cells in any other.
    pub fn parse_with(text: &str, cells: impl Fn(&str) -> Vec<String>) -> Result<Self> {
        let plain: String = text.chars().map(plain_form).collect();
        let is_drawn = |row: &&str| !row.trim().is_empty();
        let lines = Vec::from_iter(plain.lines());
        if lines
            .split(|line| !is_drawn(line))
            .filter(|part| part.len() > 1)
            .count()
            > 1
        {
            let cause = words!(
                "with a blank line in it, this could be one board or several",
                "中间有空行，既可能是一个棋盘，也可能是几个"
            );
            return Err(Error::new(cause).hint(words!(
                "take the blank line out, or give each level a variant, as in [variants.first]",
                "请去掉空行，或者给每一关各写一个变体，例如 [variants.first]"
            )));
        }
        let mut rows = Vec::from_iter(split_rows(&plain).filter(is_drawn));
        if let [line] = rows[..] {
            rows = line.split(['|', ';']).filter(is_drawn).collect();
        }
        let (mut grid, mut count) = (Vec::new(), 0);
        for row in rows
            .into_iter()
            .map(|row| cells(row.trim_matches(parts_cells)))
        {
            count += row.len();
            crate::formats::import::check_cells(count)?;
            grid.push(row);
        }
        if grid.is_empty() || grid.iter().any(Vec::is_empty) {
            let cause = words!(
                "the level has a row with no cells",
                "关卡里有一行一格也没有"
            );
            return Err(Error::new(cause).hint(words!(
                "draw it row by row, with `/` between rows",
                "请逐行画出来，各行之间用 `/` 隔开"
            )));
        }
        Ok(Self {
            is_unbroken: grid.len() == 1 && !is_closed_row(text),
            rows: grid,
        })
    }

    /// The cells of a level that was typed in one line.
    pub fn unbroken(&self) -> Option<&[String]> {
        self.is_unbroken.then(|| &self.rows[0][..])
    }

    /// A level that was typed in one line, in rows of this width.
    pub fn folded(&self, width: usize) -> (Self, Assumption) {
        let folded = Self {
            rows: self.rows[0].chunks(width).map(<[_]>::to_vec).collect(),
            is_unbroken: false,
        };
        let height = folded.rows.len();
        let note = words!(
            "The one line was read as {height} rows of {width} cells.",
            "这一行文字被读作 {height} 行、每行 {width} 格。"
        );
        (folded, note.into())
    }

    fn side_of_square(&self, least: usize) -> Option<usize> {
        let count = self.unbroken()?.len();
        (count >= least && count.isqrt().pow(2) == count).then(|| count.isqrt())
    }

    /// For a game whose boards are mostly square: one line is folded to a square, where it can be.
    pub fn squared(self) -> Result<(Self, Option<Assumption>)> {
        match self.side_of_square(LEAST_FOLDED) {
            Some(side) => {
                let (square, note) = self.folded(side);
                Ok((square, Some(note)))
            }
            None => self.unfolded(),
        }
    }

    /// For a game whose boards have any shape: one line is one row, unless it is so long and so
    /// square that it may be a board whose line breaks were lost.
    pub fn unfolded(self) -> Result<(Self, Option<Assumption>)> {
        if let Some(side) = self.side_of_square(LEAST_DOUBTFUL_ROW) {
            let cause = words!(
                "this line could be one row, or a board of {side} by {side}",
                "这一行文字既可能是一行，也可能是 {side}×{side} 的棋盘"
            );
            return Err(Error::new(cause).hint(words!(
                "put `/` between the rows; end a single row with `/`",
                "请在各行之间加上 `/`；如果确实只有一行，请在末尾加上 `/`"
            )));
        }
        let count = self.unbroken().map_or(0, <[_]>::len);
        let note = words!(
            "The level was read as one row of {count} cells; `/` begins another.",
            "关卡被读作一行，共 {count} 格；换行请写 `/`。"
        );
        let note = (count > 4).then(|| note.into());
        Ok((self.rectangular()?, note))
    }

    /// Blames the first row whose length is not the most common one.
    pub fn rectangular(self) -> Result<Self> {
        let usual = most_common(self.rows.iter().map(Vec::len));
        let mut numbered = self.rows.iter().zip(1..);
        let Some((row, number)) = numbered.find(|(row, _)| row.len() != usual) else {
            return Ok(self);
        };
        let (found, row) = (row.len(), row.join(" "));
        let cause = words!(
            "row {number} ({row}) has {found} cells, and others have {usual}",
            "第 {number} 行（{row}）有 {found} 格，而别的行有 {usual} 格"
        );
        Err(Error::new(cause).hint(words!(
            "write `.` for an empty cell, and `#` for a wall or a hole",
            "空格请写 `.`，墙或缺口请写 `#`"
        )))
    }

    /// In a game whose pieces need an empty cell to go to, a full board is a slip.
    pub fn check_has_gap(&self) -> Result<()> {
        if self.has(".") {
            return Ok(());
        }
        let cause = words!(
            "this level has no gap, so nothing can move",
            "这一关没有空格，什么也动不了"
        );
        Err(Error::new(cause).hint(words!("write `.` for an empty cell", "空格请写 `.`")))
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    /// Each name with its row and column, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (&str, (usize, usize))> {
        self.rows.iter().enumerate().flat_map(|(row, names)| {
            let columns = names.iter().enumerate();
            columns.map(move |(column, name)| (name.as_str(), (row, column)))
        })
    }

    pub fn has(&self, wanted: &str) -> bool {
        self.cells().any(|(name, _)| name == wanted)
    }

    pub fn places(&self, wanted: &str) -> Places {
        let cells = self.cells().filter(|(name, _)| *name == wanted);
        cells.map(|(_, place)| place).collect()
    }

    /// Each name but `.` and `#`, with its cells.
    pub fn pieces(&self) -> BTreeMap<&str, Places> {
        let mut pieces = BTreeMap::<_, Places>::new();
        for (name, place) in self.cells().filter(|(name, _)| !matches!(*name, "." | "#")) {
            pieces.entry(name).or_default().push(place);
        }
        pieces
    }

    pub fn map(&self, sign: impl Fn(&str) -> String) -> Self {
        let row = |row: &Vec<String>| row.iter().map(|name| sign(name)).collect();
        Self {
            rows: self.rows.iter().map(row).collect(),
            ..*self
        }
    }

    /// Where cells of one name lie apart, each joined part of them gets a number: `red1`, `red2`.
    /// So does a whole block whose name `is_taken`.
    pub fn with_a_name_for_each_block(&self, is_taken: impl Fn(&str) -> bool) -> Self {
        let (mut named, pieces) = (self.clone(), self.pieces());
        let mut used = BTreeSet::from_iter(pieces.keys().map(|name| name.to_string()));
        for (name, cells) in &pieces {
            let blocks = joined_parts(cells);
            let mut numbered = (1..).map(|number| match name.ends_with(char::is_numeric) {
                true => format!("{name}_{number}"),
                false => format!("{name}{number}"),
            });
            for block in blocks.iter().filter(|_| blocks.len() > 1 || is_taken(name)) {
                let own = numbered
                    .find(|it| used.insert(it.clone()))
                    .unwrap_or_default();
                for &(row, column) in block {
                    named.rows[row][column].clone_from(&own);
                }
            }
        }
        named
    }

    /// A goal that wants these names on these cells, and leaves the rest open.
    pub fn wanting<'a>(&self, wanted: impl IntoIterator<Item = (&'a str, (usize, usize))>) -> Self {
        let mut goal = self.map(|name| if name == "#" { "#" } else { "?" }.to_owned());
        for (name, (row, column)) in wanted {
            goal.rows[row][column] = name.to_owned();
        }
        goal
    }

    /// As the text of a board's position.
    pub fn position(&self) -> String {
        Vec::from_iter(self.rows.iter().map(|row| row.join(" "))).join("/")
    }

    /// As a TOML string.
    pub fn text(&self) -> String {
        toml_string(&self.position().replace('/', "\n"))
    }

    /// The lines of a puzzle file that give it to `key`, with its columns aligned.
    pub fn line(&self, key: &str) -> String {
        const WIDEST_ALIGNED: usize = 8;
        let widest = self.cells().map(|(name, _)| name.chars().count()).max();
        let width = widest.filter(|&width| width <= WIDEST_ALIGNED).unwrap_or(0);
        let mut text = format!("{key} = \"\"\"\n");
        for row in &self.rows {
            for (index, name) in row.iter().enumerate() {
                let spaces = width.saturating_sub(name.chars().count()) + usize::from(index > 0);
                text.extend(std::iter::repeat_n(' ', spaces));
                text += &escaped(name);
            }
            text.push('\n');
        }
        text + "\"\"\"\n"
    }
}

/// The sets of these cells that are joined through neighbours.
fn joined_parts(cells: &Places) -> Vec<Places> {
    let (mut parts, mut left) = (Vec::new(), BTreeSet::from_iter(cells.iter().copied()));
    while let Some(first) = left.pop_first() {
        let (mut part, mut pending) = (Vec::new(), vec![first]);
        while let Some((row, column)) = pending.pop() {
            part.push((row, column));
            let (above, before) = (row.wrapping_sub(1), column.wrapping_sub(1));
            let near = [
                (above, column),
                (row + 1, column),
                (row, before),
                (row, column + 1),
            ];
            pending.extend(near.into_iter().filter(|cell| left.remove(cell)));
        }
        parts.push(part);
    }
    parts
}

/// The rows and columns of the rectangle that these cells fill, if they fill one.
pub(super) fn rectangle(cells: &Places) -> Option<(usize, usize)> {
    let (&(top, left), &(bottom, right)) = (cells.first()?, cells.last()?);
    let (rows, columns) = (bottom - top + 1, right.checked_sub(left)? + 1);
    let is_inside = (cells.iter()).all(|(_, column)| (left..=right).contains(column));
    (is_inside && rows * columns == cells.len()).then_some((rows, columns))
}

/// The greatest of the numbers that occur most often; 0 if there are none.
fn most_common(numbers: impl Iterator<Item = usize>) -> usize {
    let mut counts = BTreeMap::new();
    numbers.for_each(|number| *counts.entry(number).or_insert(0) += 1);
    let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
    commonest.map_or(0, |(number, _)| number)
}
