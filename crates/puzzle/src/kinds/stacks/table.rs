//! `table = true`: as many stacks as pieces, so that one is always empty when a piece wants it.
//!
//! Where the pieces all differ, people write a move by them, as `b>c`. The stacks still have names,
//! which nobody sees and by which the model's moves are looked up.

use super::setup::{Contents, Setup, Take, Written};
use super::{Stacks, Transfer};
use crate::answers::grammar::{Cursor, Phrase, Sort, Term};
use crate::context::Context;
use crate::kinds::names::{Names, ambiguous, check_signs, reason, two_sides};
use crate::language::error::{Result, Span};
use crate::language::expr::{Datum, Scope};
use crate::{Words, words};

/// What a move calls an empty stack.
pub const TABLE: &str = "table";

/// Refuses the keys that tell stacks apart.
pub fn check_keys(context: &Context) -> Result<()> {
    let table = &context.table;
    let is_list = |item: &_| {
        matches!(
            context.constant(item, &Scope::default()),
            Ok(Datum::List(_))
        )
    };
    if let Some(item) = table.get("capacity").filter(|item| is_list(item)) {
        let cause = words!(
            "under `table` stacks come and go, so they cannot each have a capacity",
            "设了 `table` 后各堆随时出现和消失，不能各有各的容量"
        );
        return Err(item.error(cause).hint(words!(
            "give one number for all, or remove `table`",
            "请只写一个数，或者去掉 `table`"
        )));
    }
    match (table.get("names"), table.get("any_order")) {
        (Some(item), _) => Err(item.no_effect(words!(
            "under `table` stacks come and go, and have no names of their own: remove one of the two keys",
            "设了 `table` 后各堆随时出现和消失，没有固定的名字：请去掉这两个键中的一个"
        ))),
        (_, Some(item)) if !item.flag()? => Err(item.no_effect(words!(
            "under `table` the stacks have no order: remove one of the two keys",
            "设了 `table` 后各堆不分先后：请去掉这两个键中的一个"
        ))),
        _ => Ok(()),
    }
}

/// The stacks that hold something, and enough empty ones.
pub fn start(mut stacks: Written, span: Span) -> Written {
    let height = |stack: &(Option<Vec<Datum>>, Span)| stack.0.as_ref().map_or(0, Vec::len);
    stacks.retain(|stack| height(stack) > 0);
    let pieces: usize = stacks.iter().map(height).sum();
    stacks.resize(pieces.max(2), (Some(Vec::new()), span));
    stacks
}

/// Fits the stacks of a position's text to the puzzle's. Where moves go by the stacks' names, an
/// empty one between others keeps its place.
pub fn arrange<T: Clone>(stacks: &mut Vec<T>, setup: &Setup, is_empty: fn(&T) -> bool, empty: T) {
    if setup.goes_by_pieces() || stacks.len() > setup.names.len() {
        stacks.retain(|stack| !is_empty(stack));
    }
    stacks.resize(stacks.len().max(setup.names.len()), empty);
}

/// How many stacks there are up to the last that holds something.
pub fn in_use(stacks: &Contents) -> usize {
    let last = stacks.iter().rposition(|pieces| !pieces.is_empty());
    last.map_or(0, |last| last + 1)
}

/// Names that no piece has, for a puzzle whose moves are written by their pieces.
pub fn stack_names(setup: &Setup) -> Result<Names> {
    let pieces = &setup.piece_names;
    for name in pieces.all() {
        check_signs(name, ">~", setup.span)?;
        if name.eq_ignore_ascii_case(TABLE) {
            let why = words!(
                "a move onto the table is written `a>table`: rename the piece",
                "放到桌上的走法写作 `a>table`，请给这个物件改名"
            );
            return Err(ambiguous(name, setup.span, why));
        }
    }
    let are_free = |names: &Vec<String>| names.iter().all(|name| pieces.find(name).is_none());
    let numbered = |marks: usize| {
        let numbers = 1..=setup.names.len();
        Vec::from_iter(numbers.map(|number| format!("{}{number}", "#".repeat(marks))))
    };
    let mut names = Names::default();
    for name in (1..).map(numbered).find(are_free).unwrap_or_default() {
        names.add(&name, "", setup.span)?;
    }
    Ok(names)
}

/// The stack that a move to the table goes to. If none is empty, each piece is alone already.
pub fn spare(stacks: &Contents, from: usize) -> usize {
    stacks.iter().position(Vec::is_empty).unwrap_or(from)
}

/// A piece's stack, and how many pieces lie there from it upward.
fn locate(stacks: &Contents, piece: usize) -> Option<(usize, usize)> {
    stacks.iter().enumerate().find_map(|(stack, pieces)| {
        Some((stack, pieces.iter().rev().position(|&it| it == piece)? + 1))
    })
}

/// "b", "block b", "the b block".
pub fn block(cursor: &mut Cursor) -> Option<usize> {
    cursor.has(Term::PieceNoun);
    let piece = cursor.piece()?;
    cursor.has_here(Term::PieceNoun);
    Some(piece)
}

impl Stacks {
    /// The move that `b>c` or `b>table` stands for.
    pub(super) fn read_by_pieces(
        &self,
        stacks: &Contents,
        written: &str,
    ) -> Result<Transfer, Words> {
        let [moved, support] = two_sides(written).map_err(|_| {
            words!(
                "a move is written by the piece and what it lands on, as in b>c or b>table",
                "走法写作移动的物件和它落在什么上面，例如 b>c 或 b>table"
            )
        })?;
        let names = &self.setup.piece_names;
        let piece = |name| {
            names
                .require(name, || words!("piece", "物件"))
                .map_err(reason)
        };
        let is_table = support.eq_ignore_ascii_case(TABLE);
        let support = (!is_table).then(|| piece(support)).transpose()?;
        self.onto(stacks, piece(moved)?, support)
    }

    /// The move that puts `piece` on `support`, or on the table.
    fn onto(
        &self,
        stacks: &Contents,
        piece: usize,
        support: Option<usize>,
    ) -> Result<Transfer, Words> {
        let find = |piece, must_be_clear: bool| {
            let name = self.setup.piece_names.shown(piece);
            match locate(stacks, piece) {
                None => Err(words!("{name} has left", "{name} 已经离场")),
                Some((_, 2..)) if must_be_clear => {
                    Err(words!("{name} is not on top", "{name} 不在最上面"))
                }
                Some(found) => Ok(found),
            }
        };
        let (from, amount) = find(piece, self.setup.take != Take::Any)?;
        let to = match support {
            Some(support) => find(support, true)?.0,
            None => spare(stacks, from),
        };
        Ok(((from, to), amount))
    }

    /// "move b onto c", "put b on the table", "move b from a to c".
    pub(super) fn phrase_by_pieces(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let support = |cursor: &mut Cursor| {
            let is_table = cursor.has(Term::Place(self.setup.names.len()));
            let support = match is_table {
                true => None,
                false => Some(block(cursor)?),
            };
            // As in "c 上".
            if cursor.sort() == Some(Sort::Word) && !cursor.text().is_ascii() {
                cursor.has_here(Term::Filler);
            }
            Some(support)
        };
        let moved = block(cursor)?;
        let was_on = cursor.attempt(|cursor| cursor.has(Term::From).then(|| support(cursor))?);
        let is_joined = cursor.connector().is_some();
        let lands_on = support(cursor).filter(|_| is_joined || cursor.unit.is_some())?;
        // Without any words, as in "(b, a, c)", the middle one is where it was.
        let third = cursor.attempt(|cursor| support(cursor).filter(|_| cursor.unit.is_some()));
        let (was_on, lands_on) = match third {
            Some(third) if was_on.is_none() => (Some(lands_on), third),
            Some(_) => return None,
            None => (was_on, lands_on),
        };
        Some(self.phrase_onto(moved, was_on, lands_on))
    }

    /// The move of a piece onto another or the table. `was_on` is where it is said to lie.
    pub(super) fn phrase_onto(
        &self,
        moved: usize,
        was_on: Option<Option<usize>>,
        lands_on: Option<usize>,
    ) -> Phrase<'_> {
        Phrase::one(move |state| {
            let stacks = self.encoding.decode(&state.values);
            let ((from, _), amount) = self.onto(&stacks, moved, lands_on)?;
            let under = stacks[from].iter().rev().nth(amount).copied();
            let name =
                |piece: Option<usize>| piece.map_or(TABLE, |it| self.setup.piece_names.written(it));
            let (moved, actual) = (name(Some(moved)), name(under));
            match was_on.filter(|&said| said != under).map(name) {
                Some(said) => Err(words!(
                    "{moved} lies on {actual}, not on {said}",
                    "{moved} 在 {actual} 上，不在 {said} 上"
                )
                .into()),
                None => Ok(format!("{moved}>{}", name(lands_on))),
            }
        })
    }
}
