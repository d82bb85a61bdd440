//! Moves of blocks as a planner writes them, in two halves: `(unstack b a)` or `(pick-up b)`, and
//! then `(stack b c)` or `(put-down b)`. The two are one move.

use super::Stacks;
use crate::answers::grammar::{Cursor, MOST_FILLERS, Phrase, Sort, Term};
use crate::words;

/// A block, and the block under it or `None` for the table.
type Half = (usize, Option<usize>);

/// Passes over whichever of these comes next.
fn one_of(cursor: &mut Cursor, spellings: &[&str]) -> Option<()> {
    (spellings.iter().any(|verb| cursor.has_words(verb))).then_some(())
}

/// What closes a plan: `[PLAN END]`, or `; cost = 6 (unit cost)`, which counts the halves.
fn closing_line(cursor: &mut Cursor) -> Option<()> {
    _ = cursor.token_here(Sort::Close);
    cursor.token_here(Sort::Newline)?;
    if cursor.has_words("; cost =") {
        cursor.digits_here()?;
    }
    one_of(cursor, &["(unit cost)", "(general cost)", "[plan end]"])
}

/// Passes over what stands between two halves: brackets, separators and the mark of a list's item.
fn skip_to_half(cursor: &mut Cursor) {
    for _ in 0..MOST_FILLERS {
        let is_mark = cursor.item_number(false).is_some()
            || cursor.has_here(Term::Then)
            || cursor.has_here(Term::Step);
        match cursor.sort() {
            _ if is_mark => {}
            Some(Sort::Word) | None => return,
            Some(_) => cursor.advance(),
        }
    }
}

impl Stacks {
    pub(super) fn phrase_by_hand(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let lift = |it: &mut Cursor| {
            self.half(it, "unstack", &["pick-up", "pick_up", "pick up", "pickup"])
        };
        let (lifted, was_on) = lift(cursor)?;
        let mut next = *cursor;
        skip_to_half(&mut next);
        let dropped = cursor.attempt(|cursor| {
            *cursor = next;
            self.half(
                cursor,
                "stack",
                &["put-down", "put_down", "put down", "putdown"],
            )
        });
        let name = |block| self.setup.piece_names.shown(block);
        let held = name(lifted);
        let why = match dropped {
            Some((block, lands_on)) if block == lifted => {
                cursor.attempt(closing_line);
                return Some(self.phrase_onto(lifted, Some(was_on), lands_on));
            }
            Some((block, _)) => words!(
                "the hand holds {held}, not {other}",
                "手里拿的是 {held}，不是 {other}",
                other = name(block)
            ),
            // The other half may lie beyond this line or these brackets.
            None if cursor.unit.is_some() => return None,
            // Other words may say where it goes, so they are only unreadable.
            None if next.sort().is_some() && lift(&mut next).is_none() => return None,
            None => words!(
                "{held} is picked up, and not put down next",
                "拿起 {held} 之后没有接着把它放下"
            ),
        };
        Some(Phrase::one(move |_| Err(why.clone().into())))
    }

    /// "VERB b a", "VERB the b block from on top of the a block"; or with a verb for the table, "VERB b".
    fn half(&self, cursor: &mut Cursor, at_block: &str, at_table: &[&str]) -> Option<Half> {
        let is_at_table = one_of(cursor, &[at_block]).is_none();
        if is_at_table {
            one_of(cursor, at_table)?;
        }
        let is_call = cursor.is_glued() && cursor.token_here(Sort::Open).is_some();
        let moved = super::table::block(cursor)?;
        let mut support = None;
        if is_at_table {
            cursor.attempt(|cursor| {
                (cursor.has(Term::From) || cursor.has(Term::To)).then_some(())?;
                cursor
                    .has(Term::Place(self.setup.names.len()))
                    .then_some(())
            });
        } else {
            _ = (
                cursor.token_here(Sort::Comma),
                cursor.has(Term::From),
                cursor.has(Term::To),
            );
            support = Some(super::table::block(cursor)?);
        }
        if is_call {
            cursor.token_here(Sort::Close)?;
        }
        Some((moved, support))
    }
}
