//! Exits, cycles and floods as people write them: "A out through the top gate", "R U2 F'",
//! "RUR'U'", "choose green", "b2 red".

use super::Board;
use super::direction::Direction;
use super::geometry::cell_name;
use super::reading::Grammar;
use super::rules::How;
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

#[rustfmt::skip]
const REGION_WORDS: &Vocabulary = &[
    (Term::Verb, "choose|pick|select|paint|flood|fill|clear|pop|remove|选|选择|涂|涂成|染|染成|消除|消"),
    (Term::Filler, "colour|color|region|区域|处|色"),
];

impl Board {
    /// The moves that a name alone stands for: those of cycles, then those of floods with `at`.
    fn move_names(&self) -> &[String] {
        self.move_names.get_or_init(|| {
            let paints = self.paints(true);
            let paints = paints
                .iter()
                .map(|value| self.classes.seen_as(value).to_owned());
            self.layout.turns.iter().cloned().chain(paints).collect()
        })
    }

    pub fn add_group_words(&self, lexicon: &mut Lexicon) {
        if !self.exits.is_empty() {
            lexicon.add_words(EXIT_WORDS);
        }
        if !self.layout.turns.is_empty() {
            lexicon.add_words(CYCLE_WORDS);
        }
        if self.region_rules().next().is_some() {
            lexicon.add_words(REGION_WORDS);
        }
        for (index, text) in self.move_names().iter().enumerate() {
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
            _ = cursor.attempt(Cursor::connector).is_some()
                || early.is_some() && cursor.has(Term::Then);
            cursor.has(Term::Outside).then_some(())?;
            Some(early.or_else(|| cursor.attempt(through)))
        })
    }

    /// A flood of any region: "b2:red", "b2 to red", "red at b2", "the blue region at b2 red".
    pub fn by_paint(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let board = self.board;
        (board.region_rules()).find(|rule| matches!(rule.how, How::Flood { at: None }))?;
        let early = cursor.attempt(|it| it.piece().filter(|_| it.has(Term::At)));
        cursor.has(Term::At);
        let (row, index) = self.square(cursor)?;
        let late = cursor.attempt(|it| {
            _ = it.attempt(Cursor::connector).is_some() || it.has(Term::And);
            // In "red at b2 blue at c1", the second name begins the next move.
            it.piece()
                .filter(|_| early.is_none() || !{ *it }.has(Term::At))
        });
        let (cell, paint) = (cell_name(row, index), &board.classes.names[late.or(early)?]);
        Some(Phrase::text(format!("{cell}:{paint}")))
    }

    /// One of [`Board::move_names`].
    pub fn by_name(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let names = self.board.move_names();
        names.first()?;
        let index = cursor.term(|term| match term {
            Term::Move(index) => Some(index),
            _ => None,
        })?;
        // What is left of `R5` or `R''` must not be passed over.
        let is_cut = cursor.is_glued()
            && (cursor.sort() == Some(Sort::Number)
                || cursor.sort() == Some(Sort::Sign) && cursor.sign() == Some('\''));
        (!is_cut).then(|| Phrase::text(names[index].clone()))
    }

    /// Several with no spaces between them, spelled exactly.
    pub fn by_glued_names(&self, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        let names = self.board.move_names();
        names.first()?;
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
            let fitting = names.iter().filter(|text| rest.starts_with(text.as_str()));
            let text = fitting.max_by_key(|text| text.len())?;
            rest = &rest[text.len()..];
            moves.push(text);
        }
        (moves.len() > 1)
            .then(|| Phrase::many(moves.len(), move |index, _| Ok(moves[index].clone())))
    }
}
