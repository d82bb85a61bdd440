//! The lines of an imported file, which know where they stand in it.

use crate::language::error::Span;
use crate::language::file::plain_form;
use std::collections::HashSet;

/// What Excel, LibreOffice and Google Sheets write in a cell whose formula failed.
const ERROR_VALUES: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

pub(super) fn begins_with_error_value(text: &str) -> bool {
    ERROR_VALUES.iter().any(|value| text.starts_with(value))
}

/// A whole number, even as a spreadsheet writes it.
pub(super) fn count(field: &str) -> Option<i64> {
    let plain = String::from_iter(field.chars().map(plain_form));
    let digits = plain.strip_suffix(".0").unwrap_or(&plain);
    let is_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_digits)
}

/// A line without its end, or a part of one, and the offset where it begins.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Line<'a> {
    pub fn all(file: &'a str) -> Vec<Self> {
        let (text, start) = (file, 0);
        let whole = Self { text, start };
        file.lines().map(|line| whole.part(line)).collect()
    }

    /// `text` must be a slice of this line.
    pub fn part<'b>(self, text: &'b str) -> Line<'b> {
        let start = self.start + text.as_ptr().addr() - self.text.as_ptr().addr();
        Line { text, start }
    }

    /// Without a comment, which `#` begins after a space or a digit, and `;`, `//` or `%` at the start.
    pub fn uncommented(self) -> Self {
        let is_comment = |sign: &&str| self.text.trim_start().starts_with(sign);
        let opens = |&at: &usize| {
            let before = self.text[..at].chars().next_back();
            // Sokoban's `5#` is five walls.
            let is_words = self.text[at + 1..]
                .trim_start()
                .starts_with(char::is_alphabetic);
            before.is_none_or(|c| c.is_whitespace() || c.is_ascii_digit() && is_words)
                && !begins_with_error_value(&self.text[at..])
        };
        let signs = self.text.match_indices('#').map(|(at, _)| at);
        let end = match [";", "//", "%"].iter().any(is_comment) {
            true => 0,
            false => signs.into_iter().find(opens).unwrap_or(self.text.len()),
        };
        self.part(self.text[..end].trim_end())
    }

    /// The lines without their comments, in runs that blank lines and comments keep apart.
    pub fn paragraphs(lines: &[Self]) -> Vec<Vec<Self>> {
        Self::paragraphs_keeping(lines, |_| false)
    }

    /// As [`Self::paragraphs`], but the line at an index that `is_drawn` accepts has no comment.
    pub fn paragraphs_keeping(lines: &[Self], is_drawn: impl Fn(usize) -> bool) -> Vec<Vec<Self>> {
        let shape = |line: &Self| [',', ';', '\t'].map(|sign| line.text.matches(sign).count());
        let shapes: HashSet<_> = lines
            .iter()
            .map(|line| shape(&line.uncommented()))
            .collect();
        // A row of a table may begin with an empty cell, or with an id such as `#1`.
        let is_row = |line: &Self| {
            let text = line.text.trim_start();
            let is_cells =
                |rest: &str| !rest.starts_with(' ') || !rest.contains(char::is_alphabetic);
            let is_id = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
            (text.strip_prefix(';').is_some_and(is_cells)
                || text.strip_prefix('#').is_some_and(is_id))
                && shape(line) != [0; 3]
                && shapes.contains(&shape(line))
        };
        let bare = |(index, line): (usize, &Self)| match line.uncommented() {
            bare if bare.text.len() == line.text.len() => bare,
            _ if is_row(line) || is_drawn(index) => line.part(line.text.trim_end()),
            bare => bare,
        };
        let bare: Vec<Self> = lines.iter().enumerate().map(bare).collect();
        let runs = bare.split(|line| line.text.is_empty());
        let runs = runs.filter(|run| !run.is_empty());
        runs.map(<[Self]>::to_vec).collect()
    }

    /// Whether this is a row of the table that `heading` opens, however much it looks like a title.
    /// `columns` are words that show a heading to be a table's.
    pub fn is_row_under(self, heading: Option<Self>, columns: &[&str]) -> bool {
        let width = |line: Self| line.text.matches([',', ';', '\t']).count();
        let names_column = |line: Self| {
            let mut cells = line.text.split([',', ';', '\t']);
            cells.any(|cell| columns.contains(&&*cell.trim_matches([' ', '"']).to_lowercase()))
        };
        heading.is_some_and(|heading| {
            width(heading) > 0
                && width(heading) == width(self)
                && names_column(heading)
                && !names_column(self)
        })
    }

    /// From the first of `lines` to the last.
    pub fn span(lines: &[Self]) -> Span {
        let (first, last) = (lines[0], lines[lines.len() - 1]);
        (first.start..last.start + last.text.len()).into()
    }

    /// Where a slice of this line stands.
    pub fn span_of(self, part: &str) -> Span {
        Line::span(&[self.part(part)])
    }
}
