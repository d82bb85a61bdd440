//! Pictures of a board, drawn or computed, as rows of named cells.

use crate::context::Context;
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Scope, Val};
use crate::language::file::{Data, Item, MAX_CELLS, Table, Text, plain_form};
use crate::{Error, words};
use fewest_scene::Grid;
use std::borrow::Cow;
use std::collections::HashSet;
use unicode_segmentation::UnicodeSegmentation;

pub(super) const EMPTY: &str = ".";
pub(super) const OFF: &str = "#";
pub(super) const ANY: &str = "?";
/// What expressions call a block that nothing names.
pub(super) const UNNAMED: &str = "*";

pub(super) struct Picture<'a> {
    /// None is empty.
    pub rows: Vec<Vec<Mark<'a>>>,
    pub span: Span,
}

/// One cell of a picture.
pub(super) struct Mark<'a> {
    pub name: Cow<'a, str>,
    /// How many characters stand before it in its row, less those before every row.
    pub indent: usize,
    pub span: Span,
}

impl Mark<'_> {
    pub fn error(&self, cause: crate::Words) -> Error {
        Error::new(cause).at(self.span)
    }
}

impl<'a> Picture<'a> {
    pub fn read(item: &'a Item, grid: Grid, context: &Context) -> Result<Self> {
        match &item.data {
            Data::Text(text) => Self::drawn(text, grid == Grid::Hex),
            Data::Table(_) if grid == Grid::Hex => Err(item
                .error(words!(
                    "a hex picture cannot be computed",
                    "六角棋盘的图案不能用表达式计算"
                ))
                .hint(words!(
                    "draw it, since its indentation gives its shape",
                    "请直接画出来，因为它的形状由缩进决定"
                ))),
            Data::Table(table) => Self::computed(table, context),
            _ => Err(item.wrong_type(words!("a picture", "图案")).hint(words!(
                "write the rows in one pair of quotes, as in \"AB./.BA\"",
                "请把各行写在同一对引号里，例如 \"AB./.BA\""
            ))),
        }
    }

    /// Cells are words where some row has a space inside or `in_words` says so, else characters.
    pub fn drawn(text: &'a Text, in_words: bool) -> Result<Self> {
        Self::drawn_part(text, text, in_words)
    }

    /// The picture in `part`, a slice of `text`.
    pub fn drawn_part(text: &Text, part: &'a str, in_words: bool) -> Result<Self> {
        let is_drawn = |row: &&str| !row.trim_matches(is_blank).is_empty();
        let mut rows: Vec<&str> = part.lines().filter(is_drawn).collect();
        if let [line] = rows[..] {
            rows = line.split(['/', '／']).filter(is_drawn).collect();
        }
        let has_space = |row: &&str| row.trim_matches(is_blank).contains(char::is_whitespace);
        let in_words = in_words || rows.iter().any(has_space);
        let margin = common_margin(&rows);
        let mut picture = Self {
            rows: Vec::new(),
            span: text.span(),
        };
        let mut cells = 0;
        for row in rows {
            let mut marks = Vec::new();
            for (indent, name) in split_row(&row[margin..], in_words) {
                cells += 1;
                check_size(cells, text.span())?;
                let (name, span) = (plain_name(name), text.span_of_part(name));
                check_name(&name, span)?;
                marks.push(Mark { name, indent, span });
            }
            picture.rows.push(marks);
        }
        check_size(cells, text.span())?;
        Ok(picture)
    }

    fn computed(table: &Table, context: &Context) -> Result<Self> {
        let side = |key: &str| {
            let item = table.require(key, &format!("{key} = \"n\""))?;
            Ok::<_, Error>(usize::try_from(context.integer(item)?).unwrap_or(0))
        };
        let (height, width) = (side("rows")?, side("cols")?);
        check_size(height.saturating_mul(width), table.span)?;
        let text = table
            .require("cell", "cell = \"'W' if r < c else '.'\"")?
            .text()?;
        let (formula, span) = (context.formula(text)?, text.span());
        context.check_built_in_names(&["r", "c"])?;
        let mut scope = Scope::default();
        let mut rows = Vec::with_capacity(height);
        for r in 0..height {
            scope.bind("r", Val::Int(r as i64));
            let mut marks = Vec::with_capacity(width);
            for c in 0..width {
                scope.bind("c", Val::Int(c as i64));
                let name = match context.compiler.constant(&formula, &scope)? {
                    Datum::Text(name) => name.replace(char::is_whitespace, "_"),
                    Datum::Int(number) => number.to_string(),
                    Datum::List(_) => String::new(),
                };
                check_name(&name, span)?;
                let (name, indent) = (Cow::Owned(name), c);
                marks.push(Mark { name, indent, span });
            }
            rows.push(marks);
        }
        let span = table.span;
        Ok(Self { rows, span })
    }

    pub fn row_span(&self, row: usize) -> Span {
        let marks = &self.rows[row];
        let (start, end) = (marks[0].span.start, marks[marks.len() - 1].span.end);
        Span { start, end }
    }
}

/// Every name that the file or one of its variants draws under `key`, or quotes to compute it, or
/// lists under `absent_key`.
pub(super) fn names_in_pictures(context: &Context, key: &str, absent_key: &str) -> HashSet<String> {
    let absent = context.tables().filter_map(|table| table.get(absent_key));
    let mut names = HashSet::from_iter(absent.flat_map(super::classify::names_in));
    for item in context.tables().filter_map(|table| table.get(key)) {
        match &item.data {
            Data::Table(table) => {
                let cell = table.get("cell").and_then(|cell| cell.text().ok());
                names.extend(
                    cell.into_iter()
                        .flat_map(|text| crate::kinds::names::strings_in(text)),
                );
            }

            Data::Text(text) => {
                let rows = || {
                    text.split(['\n', '/', '／'])
                        .map(|row| row.trim_matches(is_blank))
                };
                let in_words = rows().any(|row| row.contains(char::is_whitespace));
                for (_, name) in rows().flat_map(|row| split_row(row, in_words)) {
                    if !names.contains(name) {
                        names.insert(plain_name(name).into_owned());
                    }
                }
            }
            _ => {}
        }
    }
    names
}

/// White space, and the characters of no width that copying from a page leaves behind.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// How many bytes of the same white space begin every row.
fn common_margin(rows: &[&str]) -> usize {
    let Some(first) = rows.first() else { return 0 };
    let shared = |row: &&str| {
        let pairs = first.chars().zip(row.chars());
        let same = pairs.take_while(|&(a, b)| a == b && is_blank(a));
        same.map(|(c, _)| c.len_utf8()).sum()
    };
    rows.iter().map(shared).min().unwrap_or(0)
}

/// Each cell of a row, after how many characters it stands. A cell counts as one.
fn split_row(row: &str, in_words: bool) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = row;
    let mut column = 0;
    std::iter::from_fn(move || {
        let cells = rest.trim_start_matches(is_blank);
        let gap = &rest[..rest.len() - cells.len()];
        column += gap.matches(char::is_whitespace).count() + 1;
        let first = cells.graphemes(true).next()?;
        let unit = if in_words { cells } else { first };
        let cell = unit.split(is_blank).next()?;
        rest = &cells[cell.len()..];
        Some((column - 1, cell))
    })
}

/// A cell's name, with the three signs in their ASCII form.
pub(super) fn plain_name(name: &str) -> Cow<'_, str> {
    let mut chars = name.chars().map(plain_form);
    match (chars.next(), chars.next()) {
        (Some('.'), None) => EMPTY.into(),
        (Some('#'), None) => OFF.into(),
        (Some('?'), None) => ANY.into(),
        _ => name.into(),
    }
}

pub(super) fn check_name(name: &str, span: Span) -> Result<()> {
    let (cause, hint) = if name.is_empty() {
        (
            words!("a cell needs a name", "每一格都需要一个名字"),
            words!(
                "give text or a number; '.' is an empty cell",
                "请给出文本或数字；'.' 表示空格"
            ),
        )
    } else if let Some(mark) = name.chars().find(|&c| matches!(plain_form(c), '/' | ';')) {
        (
            words!(
                "`{mark}` in a piece's name would make the text of a position ambiguous",
                "棋子的名字里有 `{mark}`，局面的文本会产生歧义"
            ),
            words!(
                "rename the piece; rows are either lines, or split by `/` on one line",
                "请给棋子换个名字；各行要么分行写，要么写在一行里用 `/` 隔开"
            ),
        )
    } else if name.contains(char::is_control) {
        (
            words!(
                "a piece's name holds a control character",
                "棋子的名字里有控制字符"
            ),
            words!("remove it", "请删掉它"),
        )
    } else {
        return Ok(());
    };
    Err(Error::new(cause).at(span).hint(hint))
}

fn check_size(cells: usize, span: Span) -> Result<()> {
    let (cause, hint) = match cells {
        1..=MAX_CELLS => return Ok(()),
        0 => (
            words!("this picture has no cells", "这个图案一格也没有"),
            words!(
                "it needs at least one row and one column",
                "至少要有一行一列"
            ),
        ),
        _ => (
            words!(
                "this picture has more than {MAX_CELLS} cells",
                "这个图案超过了 {MAX_CELLS} 格"
            ),
            words!("use a smaller board", "请缩小棋盘"),
        ),
    };
    Err(Error::new(cause).at(span).hint(hint))
}
