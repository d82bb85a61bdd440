//! Looks up the name or word at a cursor. Where a text could be either, it is the puzzle's own name.

use super::lexicon::{Lexicon, Meaning, Term, is_inner_sign};
use super::{Cursor, Sort};

/// In tokens.
const LONGEST_NAME: usize = 256;

impl Cursor<'_> {
    /// The longest name or word that begins right here and that `pick` accepts, unless a name that
    /// it does not accept covers it.
    pub fn term_here<T: PartialEq>(&mut self, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        self.look_up(|meaning| pick(meaning.term), true)
    }

    /// The same whatever names there are, for a place where no name can stand.
    pub fn word_here<T: PartialEq>(&mut self, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        self.look_up(|meaning| pick(meaning.term), false)
    }

    pub fn has_here(&mut self, wanted: Term) -> bool {
        self.has_any_here(&[wanted])
    }

    pub fn has_any_here(&mut self, wanted: &[Term]) -> bool {
        let found = self.term_here(|term| wanted.contains(&term).then_some(()));
        found.is_some()
    }

    /// Whether one of these terms begins here.
    pub fn is_at(mut self, wanted: &[Term]) -> bool {
        self.has_any_here(wanted)
    }

    /// Whether one of the puzzle's own names begins here.
    pub fn is_at_name(mut self) -> bool {
        let found = self.look_up(|meaning| meaning.is_name.then_some(()), false);
        found.is_some()
    }

    fn look_up<T: PartialEq>(
        &mut self,
        pick: impl Fn(&Meaning) -> Option<T>,
        names_win: bool,
    ) -> Option<T> {
        let (script, lexicon) = (self.script, self.script.lexicon);
        script.work.set(script.work.get() + 2);
        let (mut node, mut longest) = (Lexicon::ROOT, None);
        for at in self.at..self.end.min(self.at + LONGEST_NAME) {
            let Some(child) = lexicon.child(node, script.symbols[at]) else {
                let sort = script.tokens[at].sort;
                let is_inside = lexicon.is_loose && node != Lexicon::ROOT;
                // A comma after a whole name ends it.
                if is_inside
                    && is_inner_sign(sort, script.between(at, at + 1))
                    && (sort == Sort::Open || longest.is_none())
                {
                    continue;
                }
                break;
            };
            node = child;
            let meanings = lexicon.meanings(node);
            let is_name = names_win && meanings.iter().any(|meaning| meaning.is_name);
            let stands = |meaning: &Meaning| {
                !is_name || meaning.is_name || at == self.at && self.is_no_name(meaning, meanings)
            };
            let mut picked = meanings.iter().filter_map(|meaning| {
                let found = pick(meaning).filter(|_| stands(meaning))?;
                Some((found, &*meaning.spelling))
            });
            let Some(first) = picked.next() else {
                longest = longest.filter(|_| !is_name);
                continue;
            };
            let mut others = picked.filter(|(other, _)| *other != first.0).peekable();
            let is_open = others.peek().is_some();
            let written = || script.between(self.at, at + 1);
            // Of names that differ only in case, the one that is spelt so is meant.
            longest = match is_open.then(|| others.find(|(_, name)| *name == written())) {
                Some(Some((exact, _))) => Some((exact, at + 1)),
                Some(None) if first.1 != written() => longest,
                _ => Some((first.0, at + 1)),
            };
        }
        let (found, end) = longest?;
        self.at = end;
        Some(found)
    }

    /// Whether the next token is `word`, although one of its `meanings` is a name: it is
    /// punctuation, or part of `3L`, `x2` or `D1`, or the article in "a disc".
    fn is_no_name(&self, word: &Meaning, meanings: &[Meaning]) -> bool {
        let (next, before) = (self.next(), self.at.checked_sub(1));
        let touches_number = next.is_glued() && next.sort() == Some(Sort::Number)
            || self.is_glued()
                && before.is_some_and(|at| self.script.tokens[at].sort == Sort::Number);
        let is_article = || {
            let is_noun = |term| {
                matches!(term, Term::PieceNoun | Term::Filler | Term::Piece(_)).then_some(())
            };
            let is_measure = next.sort() == Some(Sort::Number) && next.next().is_glued();
            let mut noun = next;
            self.text() == "a"
                && !meanings.iter().any(|it| it.is_name && &*it.spelling == "a")
                && (is_measure || next.text().len() > 1 && noun.word_here(is_noun).is_some())
        };
        match word.term {
            _ if !matches!(self.sort(), Some(Sort::Word | Sort::Number)) => true,
            Term::Unit | Term::Times | Term::PieceNoun => touches_number,
            Term::Filler => is_article(),
            _ => false,
        }
    }
}
