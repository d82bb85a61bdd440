//! Patterns: a line of cells, and what it becomes.

use super::picture::{ANY, EMPTY, OFF, check_name, plain_name};
use crate::error::{Result, Span};
use crate::file::{Text, plain_form};
use crate::{Error, Words, words};

/// The most cells in a pattern.
const LONGEST: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Empty,
    /// Any cell, left as it is.
    Any,
    Piece(String),
    /// `{a}`: any piece.
    Variable(String),
}

pub(super) struct Pattern {
    pub before: Vec<(Token, Span)>,
    pub after: Vec<(Token, Span)>,
    pub text: Text,
}

impl Pattern {
    pub fn parse(text: &Text) -> Result<Self> {
        let example = || {
            words!(
                "write it like \"@ $ . -> . @ $\", with a space between cells",
                "请写成 \"@ $ . -> . @ $\" 的样子，各格之间用空格隔开"
            )
        };
        let fail = |cause: Words| Err(text.error(cause).hint(example()));
        let is_arrow = |word: &&str| *word == "→" || word.chars().map(plain_form).eq("->".chars());
        let words: Vec<&str> = text.split_whitespace().collect();
        let (before, after) = match words.split(is_arrow).collect::<Vec<_>>()[..] {
            [before, after] => (before, after),
            [_] if text.contains("->") => {
                return fail(words!(
                    "this pattern is written without spaces",
                    "这个模式没有用空格隔开"
                ));
            }
            _ => {
                return fail(words!(
                    "a pattern needs exactly one `->`",
                    "模式里必须恰好有一个 `->`"
                ));
            }
        };
        let (left, right) = (before.len(), after.len());
        if left != right || left == 0 {
            return fail(words!(
                "the sides of a pattern must be equally long: the left has {left} and the right {right}",
                "模式两边的长度必须相同：左边有 {left} 格，右边有 {right} 格"
            ));
        }
        if left > LONGEST {
            let cause = words!(
                "this pattern has more than {LONGEST} cells",
                "这个模式超过了 {LONGEST} 格"
            );
            return Err(text
                .error(cause)
                .hint(words!("use shorter patterns", "请改用较短的模式")));
        }
        let side = |words: &[&str]| {
            words
                .iter()
                .map(|word| token(text, word))
                .collect::<Result<_>>()
        };
        let pattern = Self {
            before: side(before)?,
            after: side(after)?,
            text: text.clone(),
        };
        pattern.check()?;
        Ok(pattern)
    }

    fn check(&self) -> Result<()> {
        for ((old, _), (new, span)) in self.before.iter().zip(&self.after) {
            let (cause, hint) = match new {
                Token::Variable(name) if self.source_of(new).is_none() => (
                    words!(
                        "`{{{name}}}` is not on the left side",
                        "`{{{name}}}` 没有在左边出现"
                    ),
                    words!(
                        "the left side says which piece it stands for",
                        "它代表哪个棋子要由左边决定"
                    ),
                ),
                _ if *old == Token::Any && *new != Token::Any => (
                    words!(
                        "a cell matched by `?` is left as it is",
                        "用 `?` 匹配的格子必须保持不变"
                    ),
                    words!(
                        "write `?` here too, or `.` or `{{a}}` on the left",
                        "请在这里也写 `?`，或者把左边改成 `.` 或 `{{a}}`"
                    ),
                ),
                _ => continue,
            };
            return Err(Error::new(cause).at(*span).hint(hint));
        }
        if (0..self.before.len()).all(|place| self.keeps(place)) {
            let cause = words!("this pattern changes nothing", "这个模式没有改变任何东西");
            return Err(self
                .text
                .error(cause)
                .hint(words!("make its sides differ", "请让左右两边有所不同")));
        }
        Ok(())
    }

    pub fn keeps(&self, place: usize) -> bool {
        let new = &self.after[place].0;
        *new == Token::Any || *new == self.before[place].0
    }

    /// The first place on the left that has this token.
    pub fn source_of(&self, token: &Token) -> Option<usize> {
        self.before.iter().position(|(other, _)| other == token)
    }

    /// The piece that makes the move: the first on the left, or else the first that it puts down.
    pub fn mover(&self) -> &(Token, Span) {
        let mut tokens = self.before.iter().chain(&self.after);
        let piece = tokens.find(|(token, _)| matches!(token, Token::Piece(_) | Token::Variable(_)));
        piece.unwrap_or(&self.before[0])
    }

    pub fn may_be_moved_by(&self, name: &str) -> bool {
        self.mover().0.name().is_none_or(|mover| mover == name)
    }

    /// How many more cells have this token afterwards.
    pub fn gain(&self, token: &Token) -> isize {
        let changed = (0..self.before.len()).filter(|&place| !self.keeps(place));
        let has = |side: &[(Token, Span)], place: usize| isize::from(side[place].0 == *token);
        changed
            .map(|place| has(&self.after, place) - has(&self.before, place))
            .sum()
    }

    /// The pieces that it needs to find.
    pub fn needed_names(&self) -> impl Iterator<Item = &str> {
        self.before.iter().filter_map(|(token, _)| token.name())
    }

    /// The pieces that it brings onto the board without needing one.
    pub fn made_names(&self) -> impl Iterator<Item = &str> {
        let new = self
            .after
            .iter()
            .filter(|(token, _)| self.source_of(token).is_none());
        new.filter_map(|(token, _)| token.name())
    }
}

impl Token {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Piece(name) => Some(name),
            _ => None,
        }
    }
}

fn token(text: &Text, word: &str) -> Result<(Token, Span)> {
    let span = text.span_of_part(word);
    let variable = word
        .strip_prefix(['{', '｛'])
        .and_then(|rest| rest.strip_suffix(['}', '｝']));
    let token = match (&*plain_name(word), variable) {
        (EMPTY, _) => Token::Empty,
        (ANY, _) => Token::Any,
        (OFF, _) => {
            let cause = words!("a pattern cannot hold `#`", "模式里不能有 `#`");
            let hint = words!(
                "it covers only cells of the board",
                "模式只能覆盖棋盘上的格子"
            );
            return Err(Error::new(cause).at(span).hint(hint));
        }
        (_, Some(name)) if !name.contains(['{', '}']) => Token::Variable(name.to_owned()),
        (name, _) => {
            check_name(name, span)?;
            Token::Piece(name.to_owned())
        }
    };
    Ok((token, span))
}
