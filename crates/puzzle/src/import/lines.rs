//! The lines of an imported file, which know where they stand in it.

use crate::error::Span;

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
        let bare: Vec<Self> = lines.iter().map(|line| line.uncommented()).collect();
        let runs = bare.split(|line| line.text.is_empty());
        let runs = runs.filter(|run| !run.is_empty());
        runs.map(<[Self]>::to_vec).collect()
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
