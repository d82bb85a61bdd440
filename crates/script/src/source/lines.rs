//! A source as lines, each in its section, with comments and the text of messages taken out.

use crate::Error;
use fewest_words::Words;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Prelude,
    Objects,
    Legend,
    Sounds,
    Layers,
    Rules,
    WinConditions,
    Levels,
}

const HEADINGS: [(&str, Section); 7] = [
    ("objects", Section::Objects),
    ("legend", Section::Legend),
    ("sounds", Section::Sounds),
    ("collisionlayers", Section::Layers),
    ("rules", Section::Rules),
    ("winconditions", Section::WinConditions),
    ("levels", Section::Levels),
];

pub(super) struct Line {
    /// From 1.
    pub number: usize,
    pub section: Section,
    pub is_heading: bool,
    /// Whether it has nothing at all. A line with only a comment does not end a level.
    pub is_blank: bool,
    /// What is between the parentheses of each comment that ends here.
    pub comments: Vec<Range<usize>>,
    /// With a space for each byte that the language passes over.
    code: String,
    start: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// In lower case.
    pub text: String,
    pub span: Range<usize>,
}

impl Word {
    pub fn error(&self, cause: Words) -> Error {
        Error::new(self.span.clone(), cause)
    }
}

impl Line {
    pub fn text(&self) -> &str {
        self.code.trim()
    }

    pub fn span(&self) -> Range<usize> {
        let start = self.start + self.code.len() - self.code.trim_start().len();
        start..start + self.text().len()
    }

    pub fn error(&self, cause: Words) -> Error {
        Error::new(self.span(), cause)
    }

    /// Whether it is a row of `=`, as around a heading.
    pub fn is_ornament(&self) -> bool {
        !self.text().is_empty() && self.text().chars().all(|c| c == '=' || c == ' ')
    }

    /// Whether it has more than a heading, an ornament or a comment.
    pub fn has_code(&self) -> bool {
        !(self.text().is_empty() || self.is_heading || self.is_ornament())
    }

    /// Split at white space. Each of `signs` is a word wherever it stands.
    pub fn words(&self, signs: &[&str]) -> Vec<Word> {
        let sign_at = |at: usize| signs.iter().find(|&sign| self.code[at..].starts_with(sign));
        let (mut words, mut end) = (Vec::new(), 0);
        while let Some(skipped) = self.code[end..].find(|c: char| !c.is_whitespace()) {
            let start = end + skipped;
            let mut rest = self.code[start..].char_indices();
            let stop = rest.find(|&(at, c)| c.is_whitespace() || sign_at(start + at).is_some());
            end = match sign_at(start) {
                Some(sign) => start + sign.len(),
                None => stop.map_or(self.code.len(), |(at, _)| start + at),
            };
            words.push(Word {
                text: self.code[start..end].to_lowercase(),
                span: self.start + start..self.start + end,
            });
        }
        words
    }
}

/// Whether `code` ends with the word that makes the rest of its line a message.
fn opens_message(code: &str, section: Section) -> bool {
    let split = code.len().checked_sub("message".len());
    let Some((before, word)) = split.and_then(|at| code.split_at_checked(at)) else {
        return false;
    };
    word.eq_ignore_ascii_case("message")
        && match section {
            Section::Levels => before.trim().is_empty(),
            Section::Rules => {
                let last = before.rfind(['[', ']']);
                before.ends_with([' ', '\t', ']', '>'])
                    && before.contains("->")
                    && last.is_some_and(|at| before[at..].starts_with(']'))
            }
            _ => false,
        }
}

pub(super) fn split(source: &str) -> Vec<Line> {
    let (mut lines, mut section) = (Vec::new(), Section::Prelude);
    let (mut start, mut depth, mut comment_start) = (0, 0_usize, 0);
    for (text, number) in source.split_inclusive('\n').zip(1..) {
        let is_blank = depth == 0 && text.trim().is_empty();
        let (mut code, mut comments) = (String::new(), Vec::new());
        // A rule ends at its first comment, whatever follows on the line.
        let mut rule_end = None;
        for (at, c) in text.char_indices() {
            if depth == 0 && c != '(' {
                let is_stray = c == ')' && section != Section::Prelude;
                code.push(if is_stray { ' ' } else { c });
                if opens_message(&code, section) {
                    break;
                }
                continue;
            }
            if section == Section::Rules && depth == 0 && !code.trim().is_empty() {
                rule_end.get_or_insert(at);
            }
            code.extend(std::iter::repeat_n(' ', c.len_utf8()));
            if c == '(' {
                comment_start = if depth == 0 {
                    start + at + 1
                } else {
                    comment_start
                };
                depth += 1;
            } else if c == ')' {
                depth -= 1;
                comments.extend((depth == 0).then_some(comment_start..start + at));
            }
        }
        code.truncate(rule_end.unwrap_or(code.len()));
        // The rows of a level may spell anything.
        let name = code.trim().trim_matches('=').trim();
        let heading = (HEADINGS.iter().filter(|_| section != Section::Levels))
            .find(|(heading, _)| name.eq_ignore_ascii_case(heading));
        section = heading.map_or(section, |heading| heading.1);
        lines.push(Line {
            number,
            section,
            is_heading: heading.is_some(),
            is_blank,
            comments,
            code,
            start,
        });
        start += text.len();
    }
    lines
}
