//! Patterns: some cells, and what they become.

use super::pattern_syntax::{Lexicon, read_sides};
use crate::language::error::{Result, Span};
use crate::language::file::Text;
use crate::{Error, words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Empty,
    /// Any cell of the board, left as it is.
    Any,
    /// `#`: off the board or beyond its edge.
    Off,
    Piece(String),
    /// `{a}`: any piece.
    Variable(String),
    /// `A|.|#`.
    OneOf(Vec<Token>),
}

/// Written facing right, row after row.
#[derive(Clone)]
pub(super) struct Pattern {
    pub before: Vec<(Token, Span)>,
    pub after: Vec<(Token, Span)>,
    /// The floor that each cell must have, if any.
    pub floors: Vec<Option<(String, Span)>>,
    /// The cells in a row.
    pub width: usize,
    /// Where `$+` stands on the left and on the right.
    pub run: Option<(usize, usize)>,
    pub text: Text,
}

impl Pattern {
    pub fn parse(text: &Text, lexicon: &Lexicon) -> Result<Self> {
        let pattern = read_sides(text, lexicon)?;
        pattern
            .forms()
            .try_for_each(|form| form.check_right_side())?;
        Ok(pattern)
    }

    pub fn check_changes(&self) -> Result<()> {
        if self
            .forms()
            .all(|form| (0..form.before.len()).all(|place| form.keeps(place)))
        {
            let cause = words!("this pattern changes nothing", "这个模式没有改变任何东西");
            return Err(self
                .text
                .error(cause)
                .hint(words!("make its sides differ", "请让左右两边有所不同")));
        }
        Ok(())
    }

    /// The pattern with its run, if any, written out as `length` cells.
    pub fn stretched(&self, length: usize) -> Self {
        fn repeat<T: Clone>(side: &mut Vec<T>, place: usize, times: usize) {
            side.splice(place..=place, vec![side[place].clone(); times]);
        }
        let mut form = self.clone();
        if let Some((left, right)) = form.run.take() {
            repeat(&mut form.before, left, length);
            repeat(&mut form.floors, left, length);
            repeat(&mut form.after, right, length);
            form.width = form.before.len();
        }
        form
    }

    /// Enough lengths of its run to show each way in which the two sides can line up.
    pub fn forms(&self) -> impl Iterator<Item = Self> {
        let longest = self.run.map_or(1, |(left, right)| left.abs_diff(right) + 2);
        (1..=longest).map(|length| self.stretched(length))
    }

    fn check_right_side(&self) -> Result<()> {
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
                Token::Any => continue,
                Token::Off if old.allows_off() => continue,
                Token::Off => (
                    words!(
                        "a cell of the board cannot become `#`",
                        "棋盘上的格子不能变成 `#`"
                    ),
                    words!(
                        "put a piece that never moves there, such as `x`",
                        "请改放一个不会动的棋子，例如 `x`"
                    ),
                ),
                _ if old.allows_off() => (
                    words!(
                        "nothing can be put where the left side allows `#`",
                        "左边允许 `#` 的位置不能放任何东西"
                    ),
                    words!("write `#` or `?` here", "请在这里写 `#` 或 `?`"),
                ),
                _ if *old == Token::Any => (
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
        Ok(())
    }

    pub fn has_rows(&self) -> bool {
        self.width < self.before.len()
    }

    /// Whether it is one row of names, `.`, `?` and variables, on any floor.
    pub fn is_plain(&self) -> bool {
        let is_plain = |(token, _): &(Token, Span)| !matches!(token, Token::Off | Token::OneOf(_));
        !self.has_rows() && self.run.is_none() && self.before.iter().all(is_plain)
    }

    /// Whether the right side names this cell, changed or not.
    pub fn writes(&self, place: usize) -> bool {
        !matches!(self.after[place].0, Token::Any | Token::Off)
    }

    pub fn keeps(&self, place: usize) -> bool {
        !self.writes(place) || self.after[place].0 == self.before[place].0
    }

    /// The first place on the left that has this token.
    pub fn source_of(&self, token: &Token) -> Option<usize> {
        self.before.iter().position(|(other, _)| other == token)
    }

    /// The piece that makes the move: the first on the left, or else the first that it puts down.
    pub fn mover(&self) -> &(Token, Span) {
        let is_piece = |token: &Token| matches!(token, Token::Piece(_) | Token::Variable(_));
        let mut tokens = self.before.iter().chain(&self.after);
        let piece = tokens.find(|(token, _)| token.options().iter().any(is_piece));
        piece.unwrap_or(&self.before[0])
    }

    /// Where the mover stands on the left and on the right, if it is on both and they differ.
    pub fn mover_places(&self) -> Option<(usize, usize)> {
        let mover = &self.mover().0;
        let to = self.after.iter().position(|(token, _)| token == mover)?;
        Some((self.source_of(mover)?, to)).filter(|(from, to)| from != to)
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

    /// The pieces that it looks for.
    pub fn needed_names(&self) -> impl Iterator<Item = (&str, Span)> {
        self.before.iter().flat_map(|(token, span)| {
            token
                .options()
                .iter()
                .filter_map(|option| Some((option.name()?, *span)))
        })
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
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Piece(name) => Some(name),
            _ => None,
        }
    }

    /// Its alternatives, or itself.
    pub fn options(&self) -> &[Self] {
        match self {
            Self::OneOf(options) => options,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn allows_off(&self) -> bool {
        self.options().contains(&Self::Off)
    }
}
