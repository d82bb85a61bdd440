//! Exits and cycles as people write them: "A out through the top gate", "R U2 F'", "RUR'U'".

use super::Board;
use super::direction::Direction;
use super::reading::Grammar;
use crate::Lang;
use crate::answers::grammar::{Cursor, Lexicon, Phrase, Sort, Term, Vocabulary};
use crate::language::file::plain_form;

#[rustfmt::skip]
const EXIT_WORDS: &Vocabulary = &[
    (Term::Outside, "out|off|exit|exits|leave|leaves|出|出去|离开|移出|开出|拖出|拖出去|开出去|移出去|驶出"),
    (Term::Verb, "drag|drags|drives|拖|拖动"),
    (Term::Over, "through|over|by|via|at|从"),
    (Term::Direction(-1, 0), "top|上方|上边"),
    (Term::Direction(1, 0), "bottom|下方|下边"),
    (Term::Direction(0, -1), "左侧|左边"),
    (Term::Direction(0, 1), "右侧|右边"),
    (Term::Bearing, "gate|edge|side|door|exit|出口"),
];

const CYCLE_WORDS: &Vocabulary = &[(Term::Verb, "turn|rotate|twist|转|转动")];

impl Board {
    pub fn add_group_words(&self, lexicon: &mut Lexicon) {
        if !self.exits.is_empty() {
            lexicon.add_words(EXIT_WORDS);
        }
        if !self.layout.turns.is_empty() {
            lexicon.add_words(CYCLE_WORDS);
        }
        for (index, text) in self.layout.turns.iter().enumerate() {
            lexicon.add_name(text, Term::Move(index));
        }
        // `R2'` and `R3` are also moves, wherever they do what one does.
        for (index, (cycle, power)) in self.cycle_moves().enumerate() {
            let is_alike = |&other: &i64| cycle.hops(other).eq(cycle.hops(power));
            for other in [power, 1, -1, 2, -2, 3, -3].into_iter().filter(is_alike) {
                for text in [Lang::En, Lang::Zh].map(|lang| cycle.text_in(lang, other)) {
                    lexicon.add_form(&text, Term::Move(index));
                    lexicon.add_form(&text.replace('\'', "′"), Term::Move(index));
                }
            }
        }
    }
}

impl<'a> Grammar<'a> {
    /// "out", "-out", "up and out", "out through the top gate", "从上方出去": the side, if one is named.
    pub fn way_out(&self, cursor: &mut Cursor) -> Option<Option<Direction>> {
        self.board.exits.first()?;
        let side = |cursor: &mut Cursor| {
            let way = self.direction(cursor).filter(|way| way.is_orthogonal())?;
            cursor.has(Term::Bearing);
            Some(way)
        };
        let through = |cursor: &mut Cursor| cursor.has(Term::Over).then(|| side(cursor))?;
        cursor.attempt(|cursor| {
            let early = cursor.attempt(through).or_else(|| cursor.attempt(side));
            cursor.attempt(Cursor::connector);
            cursor.has(Term::Outside).then_some(())?;
            Some(early.or_else(|| cursor.attempt(through)))
        })
    }

    /// One move of a cycle, by its name.
    pub fn by_turn(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let turns = &self.board.layout.turns;
        turns.first()?;
        let index = cursor.term(|term| match term {
            Term::Move(index) => Some(index),
            _ => None,
        })?;
        // What is left of `R5` or `R''` must not be passed over.
        let is_cut = cursor.is_glued()
            && (cursor.sort() == Some(Sort::Number)
                || cursor.sort() == Some(Sort::Sign) && cursor.sign() == Some('\''));
        (!is_cut).then(|| Phrase::text(turns[index].clone()))
    }

    /// Several with no spaces between them, spelled exactly.
    pub fn by_glued_turns(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let turns = &self.board.layout.turns;
        turns.first()?;
        let mut written = String::new();
        while (written.is_empty() || cursor.is_glued())
            && (matches!(cursor.sort(), Some(Sort::Word | Sort::Number))
                || cursor.sort() == Some(Sort::Sign) && cursor.sign() == Some('\''))
        {
            written.extend(cursor.text().chars().map(plain_form));
            cursor.advance();
        }
        let (mut rest, mut moves) = (written.as_str(), Vec::new());
        while !rest.is_empty() {
            let fitting = turns.iter().filter(|text| rest.starts_with(text.as_str()));
            let text = fitting.max_by_key(|text| text.len())?;
            rest = &rest[text.len()..];
            moves.push(text);
        }
        (moves.len() > 1)
            .then(|| Phrase::many(moves.len(), move |index, _| Ok(moves[index].clone())))
    }
}
