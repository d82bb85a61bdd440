//! Directions as people write them: "up", "move the blank left twice", "往右跳".

use super::direction::Direction;
use super::lurd::{MOST_LETTERS, of_compass_letter, of_letter};
use super::piece_classes::VACANT;
use super::reading::Grammar;
use super::rules::How;
use super::steering::{Gait, Steering};
use crate::answers::grammar::{Convention, Cursor, Phrase, Sort, Term};

/// "3", "× 3", "twice", "3 cells".
pub(super) fn distance(cursor: &mut Cursor) -> Option<usize> {
    cursor.attempt(|cursor| {
        cursor.has_here(Term::Times);
        let count = cursor
            .count()
            .filter(|&count| (1..=MOST_LETTERS).contains(&count))?;
        _ = cursor.has_here(Term::Unit) || cursor.has_here(Term::Times);
        Some(count)
    })
}

/// Whether the next word is one letter that stands for a direction, with no verb before it.
pub(super) fn is_at_letter(mut cursor: Cursor) -> bool {
    while matches!(cursor.sort(), Some(Sort::Markup | Sort::Comma)) {
        cursor.advance();
    }
    let letter = cursor.text().parse().ok();
    letter.is_some_and(|letter| of_letter(letter).or(of_compass_letter(letter)).is_some())
}

impl<'a> Grammar<'a> {
    /// Whether a tile's name comes next. It is a whole move, so it wins over a direction.
    pub fn is_at_tile(&self, cursor: &Cursor) -> bool {
        self.steering == Some(Steering::Gap) && cursor.is_at_name()
    }

    /// "up", "to the left", "向上", "→", "N".
    pub fn direction(&self, cursor: &mut Cursor) -> Option<Direction> {
        cursor.attempt(|cursor| {
            cursor.has(Term::To);
            let way = cursor.find(|cursor| {
                if self.is_at_tile(cursor) {
                    return None;
                }
                let is_arrow = cursor.sort() == Some(Sort::Arrow) && cursor.is_arrow_a_direction();
                let capital = cursor.text().parse().ok().filter(char::is_ascii_uppercase);
                let sign = is_arrow.then_some(Direction::towards(0, 1));
                let sign = sign.or(capital.and_then(of_compass_letter));
                sign.inspect(|_| cursor.advance()).or_else(|| {
                    cursor.word_here(|term| match term {
                        Term::Direction(down, right) => Some(Direction { down, right }),
                        _ => None,
                    })
                })
            })?;
            // In Chinese the verb comes after it.
            cursor.saw_verb |= !cursor.text().is_ascii() && cursor.has_here(Term::Verb);
            Some(way)
        })
    }

    /// Whether a direction is turned round to give the gap's.
    pub fn is_reversed(&self, cursor: &mut Cursor) -> bool {
        self.steering == Some(Steering::Gap)
            && cursor.convention(&[Convention::Gap, Convention::Tile]) == Convention::Tile
    }

    pub fn steered(
        &self,
        count: usize,
        way: impl Fn(usize) -> Direction + 'a,
        is_reversed: bool,
    ) -> Phrase<'a> {
        let (board, model) = (self.board, self.model);
        Phrase::many(count, move |index, state| {
            board.steer(
                model,
                state,
                if is_reversed {
                    way(index).reversed()
                } else {
                    way(index)
                },
            )
        })
    }

    /// "up", "move the blank left twice", "slide the tile up", "2 steps right".
    pub fn by_direction(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let has_gap = self.steering? == Steering::Gap;
        let names_gap = has_gap && cursor.has(Term::Gap);
        let names_tile = cursor.has(Term::PieceNoun) && has_gap;
        let early = cursor.attempt(|it| distance(it).filter(|_| !has_gap));
        if !names_gap && !names_tile && cursor.sort() == Some(Sort::Word) && is_at_letter(*cursor) {
            return None;
        }
        let way = self.direction(cursor)?;
        let count = early.or_else(|| distance(cursor)).unwrap_or(1);
        let is_reversed = !names_gap && (names_tile || self.is_reversed(cursor));
        Some(self.steered(count, move |_| way, is_reversed))
    }

    /// Whether pieces step and jump into one gap, so that a direction and a verb say which goes.
    pub fn fills_one_gap(&self) -> bool {
        let board = self.board;
        let is_plain = |rule: &super::rules::Rule| {
            matches!(rule.how, How::Step | How::Jump(_)) && !rule.captures() && !rule.together
        };
        let cells = self.model.start[..board.geometry.len()].iter();
        self.steering.is_none()
            && !board.layout.blocks
            && !board.removes_pieces()
            && board.rules.iter().all(is_plain)
            && cells.filter(|&&value| value == VACANT).count() == 1
    }

    /// What the verbs from `start` up to `end` say.
    pub fn gait(&self, start: Cursor, end: &Cursor) -> Option<Gait> {
        let mut places = std::iter::successors(Some(start), |place| Some(place.next()));
        let jumps = (places.by_ref().take(end.at - start.at)).any(|it| it.is_at(&[Term::Jump]));
        jumps
            .then_some(Gait::Jump)
            .or(end.saw_verb.then_some(Gait::Step))
    }

    /// "jump left", "往右移动": the way that a piece goes, unless the gap is named.
    pub fn by_gait(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        self.fills_one_gap().then_some(())?;
        let (board, model, start) = (self.board, self.model, *cursor);
        let names_gap = cursor.has(Term::Gap);
        let names_piece = cursor.has(Term::PieceNoun);
        let mut name = *cursor;
        let way = self.direction(cursor)?;
        if name.piece().is_some() {
            return None;
        }
        cursor.attempt(|it| {
            (it.has_here(Term::Jump) && (it.unit.is_some() || it.is_at_line_end())).then_some(())
        });
        cursor.attempt(|it| (it.number_here()? == 1 && it.has_here(Term::Unit)).then_some(()));
        let is_gaps = names_gap || !names_piece && cursor.is_forced(Convention::Gap);
        let way = if is_gaps { way.reversed() } else { way };
        let gait = self.gait(start, cursor);
        Some(Phrase::one(move |state| {
            board.fill_gap(model, state, |_| true, way, gait)
        }))
    }
}
