//! Moves of stacks as people write them: "move disc 1 from A to C", `[1, 0, 2]`, "红 1 倒入 4".

use super::setup::Take;
use super::{Route, Stacks, table};
use crate::answers::grammar::transfer::{Places, lexicon};
use crate::answers::grammar::{Cursor, Lexicon, Misfit, Phrase, Term};
use crate::language::expr::Datum;
use crate::{State, Words, words};

/// What a text says is carried.
#[derive(Clone, Copy, Default)]
struct Cargo {
    piece: Option<Claimed>,
    count: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claimed {
    Piece(usize),
    /// A disc of a number that the puzzle lacks.
    Missing(usize),
}

impl Stacks {
    pub(super) fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = lexicon(&self.setup.names);
        for (index, name) in self.setup.piece_names.all().iter().enumerate() {
            lexicon.add_name(name, Term::Piece(index));
            lexicon.add_form(&format!("{name}色"), Term::Piece(index));
        }
        if self.setup.has_table {
            let table = Term::Place(self.setup.names.len());
            lexicon.add_words(&[(table, "table|floor|ground|桌|桌子|桌面")]);
        }
        if self.has_numbered_pieces() {
            let last = self.setup.pieces.len() - 1;
            lexicon.add_words(&[
                (Term::PieceNoun, "d"),
                (Term::Piece(0), "smallest|最小"),
                (Term::Piece(last), "largest|biggest|最大"),
            ]);
            // With more discs, "the small one" could be any of several.
            if last <= 2 {
                lexicon.add_words(&[
                    (Term::Piece(0), "small|小"),
                    (Term::Piece(last), "large|big|大"),
                ]);
            }
            if last == 2 {
                lexicon.add_words(&[(Term::Piece(1), "medium|中")]);
            }
        }
        lexicon
    }

    fn has_numbered_pieces(&self) -> bool {
        matches!(self.setup.pieces.first(), Some(Datum::Int(_)))
    }

    /// "disc 1", "red", "2 × red", "two balls". A bare number is a disc where discs have numbers.
    fn cargo(&self, cursor: &mut Cursor) -> Option<Cargo> {
        let piece = |cursor: &mut Cursor| {
            cursor.has(Term::PieceNoun);
            let missing =
                |cursor: &mut Cursor| cursor.digits_here().filter(|_| self.has_numbered_pieces());
            let piece = cursor.piece().map(Claimed::Piece);
            let piece = piece.or_else(|| cursor.find(missing).map(Claimed::Missing))?;
            cursor.has(Term::PieceNoun);
            Some(piece)
        };
        let counted = cursor.attempt(|cursor| {
            let is_signed = cursor.has_here(Term::Times);
            let count = Some(cursor.count()?);
            let has_unit = cursor.has_here(Term::Times) || cursor.has_here(Term::Unit);
            let is_plural = cursor.text().ends_with('s') && cursor.has_here(Term::PieceNoun);
            // "1 disk" is a count, but "the 1 disk" and "1 号盘" name the disc.
            let mut article = *cursor;
            article.at = cursor.at.saturating_sub(2);
            let is_single = count == Some(1)
                && !article.has_words("the")
                && cursor.text().is_ascii()
                && !cursor.is_glued()
                && cursor.has_here(Term::PieceNoun);
            let is_count =
                is_signed || has_unit || is_plural || is_single || !self.has_numbered_pieces();
            let piece = cursor.attempt(piece).filter(|_| is_count);
            cursor.has(Term::PieceNoun);
            is_count.then_some(Cargo { piece, count })
        });
        let named = |cursor: &mut Cursor| {
            let piece = Some(piece(cursor)?);
            let count =
                cursor.attempt(|cursor| cursor.has_here(Term::Times).then(|| cursor.count())?);
            Some(Cargo { piece, count })
        };
        let cargo = counted.or_else(|| cursor.attempt(named));
        cargo.or_else(|| cursor.has(Term::PieceNoun).then(Cargo::default))
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let places = Places {
            names: &self.setup.names,
            capacities: &[],
        };
        let route =
            |cursor: &mut Cursor| places.route(cursor, |it| places.place(it), |index| index);
        let route_first = |cursor: &mut Cursor| {
            let route = route(cursor)?;
            let cargo = cursor.bracketed(|it| self.cargo(it));
            // Among numbers alone, the disc comes first.
            let is_last = |it: &mut Cursor| {
                let mut number = *it;
                let is_bare =
                    self.has_numbered_pieces() && number.find(Cursor::digits_here).is_some();
                self.cargo(it).filter(|_| it.unit.is_some() && !is_bare)
            };
            let cargo = cargo.or_else(|| cursor.attempt(is_last));
            Some((cargo.unwrap_or_default(), Some(route.0), route.1))
        };
        let cargo_first = |cursor: &mut Cursor| {
            let cargo = self.cargo(cursor)?;
            let route = cursor.attempt(route).or_else(|| cursor.bracketed(route));
            let Some((from, to)) = route else {
                cursor.connector().filter(|_| cargo.piece.is_some())?;
                return Some((cargo, None, places.place(cursor)?.0));
            };
            Some((cargo, Some(from), to))
        };
        let (cargo, from, to) = cursor.longest([&route_first, &cargo_first])?;
        // The table is no place to take from.
        if from == Some(self.setup.names.len()) {
            return None;
        }
        let count = cargo.count.unwrap_or(1);
        let route = move |state: &State| self.resolve(cargo, from, to, state);
        let phrase = Phrase::one(move |state| Ok(self.write_move((route(state)?, count))));
        Some(match cargo.count {
            Some(count) => {
                phrase.checked(move |before, _| self.miscount(count, route(before).ok()?, before))
            }
            None => phrase,
        })
    }

    fn resolve(
        &self,
        cargo: Cargo,
        from: Option<usize>,
        to: usize,
        state: &State,
    ) -> Result<Route, Misfit> {
        let (setup, stacks) = (&self.setup, self.encoding.decode(&state.values));
        let to = if to < stacks.len() {
            to
        } else {
            table::spare(&stacks, from.unwrap_or(0))
        };
        let piece = match (cargo.piece, from) {
            (Some(Claimed::Piece(piece)), _) => piece,
            (Some(Claimed::Missing(number)), _) => {
                return Err(words!("there is no piece {number}", "没有 {number} 号").into());
            }
            (None, from) => return Ok((from.unwrap_or(to), to)),
        };
        let name = setup.piece_names.shown(piece);
        let has_on_top = |&stack: &usize| stacks[stack].last() == Some(&piece);
        let sources = (0..stacks.len())
            .filter(has_on_top)
            .filter(|&stack| from.is_some() || stack != to);
        let route: Route = match (from, &Vec::from_iter(sources)[..]) {
            (Some(from), _) if has_on_top(&from) || stacks[from].is_empty() => (from, to),
            (Some(from), _) => {
                let top = stacks[from].last().map(|&top| setup.piece_names.shown(top));
                let (top, from) = (top.unwrap_or_default(), setup.names.shown(from));
                return Err(words!(
                    "the piece on top of {from} is {top}, not {name}",
                    "{from} 最上面是 {top}，不是 {name}"
                )
                .into());
            }
            (None, &[from]) => (from, to),
            (None, []) if has_on_top(&to) => (to, to),
            (None, []) => return Err(words!("{name} is not on top", "{name} 不在最上面").into()),
            (None, _) => {
                return Err(Misfit::Ambiguous(words!(
                    "several stacks have {name} on top: say from which",
                    "有好几堆最上面都是 {name}，请写明从哪一堆"
                )));
            }
        };
        Ok(route)
    }

    fn miscount(&self, said: usize, route: Route, before: &State) -> Option<Words> {
        let chosen = if self.setup.take == Take::Any {
            said
        } else {
            1
        };
        let stacks = self.encoding.decode(&before.values);
        let moved = self.carried(&stacks, (route, chosen)).len();
        (moved != said).then(|| {
            words!(
                "it moves {moved}, not {said}",
                "这一步移动的是 {moved} 个，不是 {said} 个"
            )
        })
    }
}
