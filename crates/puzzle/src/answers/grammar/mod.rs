//! What each kind builds its grammar of moves from: tokens, a lexicon, a cursor and phrases.

mod convention;
mod cursor;
mod lexicon;
mod lookup;
mod tokens;
pub(crate) mod transfer;

pub use convention::Convention;
pub(crate) use convention::Conventions;
pub(crate) use cursor::{Cursor, MOST_FILLERS, Script, Unit};
pub(crate) use lexicon::{Lexicon, Term, Vocabulary};
pub(crate) use tokens::{Sort, Token, tokens};

use crate::{State, Words};

/// Why a phrase that has the form of a move stands for none in a position.
pub(crate) enum Misfit {
    /// What it says is untrue, or against the rules.
    Wrong(Words),
    /// It could be any of several moves.
    Ambiguous(Words),
}

impl From<Words> for Misfit {
    fn from(why: Words) -> Self {
        Self::Wrong(why)
    }
}

type Resolve<'a> = dyn Fn(usize, &State) -> Result<String, Misfit> + 'a;
type Check<'a> = dyn Fn(&State, &State) -> Option<Words> + 'a;

/// A few words that stand for one move, or for several in a row. Finding it needs no position.
pub(crate) struct Phrase<'a> {
    pub count: usize,
    /// Fewest's own text for the move of an index, from the position before it. It is empty where
    /// the position shows that the moves before it are all that the words say.
    pub resolve: Box<Resolve<'a>>,
    /// What is untrue of a move, from the positions before and after it.
    pub check: Option<Box<Check<'a>>>,
}

impl<'a> Phrase<'a> {
    pub fn many(
        count: usize,
        resolve: impl Fn(usize, &State) -> Result<String, Misfit> + 'a,
    ) -> Self {
        Self {
            count,
            resolve: Box::new(resolve),
            check: None,
        }
    }

    pub fn one(resolve: impl Fn(&State) -> Result<String, Misfit> + 'a) -> Self {
        Self::many(1, move |_, state| resolve(state))
    }

    pub fn text(text: String) -> Self {
        Self::one(move |_| Ok(text.clone()))
    }

    pub fn checked(self, check: impl Fn(&State, &State) -> Option<Words> + 'a) -> Self {
        let check = Some(Box::new(check) as Box<Check>);
        Self { check, ..self }
    }
}
