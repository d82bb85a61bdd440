//! Named moves as people write them: `flip 3`, `Flip(3)`, or just `3` where only numbers differ.

use super::Rules;
use crate::answers::grammar::{Cursor, Lexicon, Phrase, Term};
use std::collections::HashMap;

impl Rules {
    pub(super) fn own_lexicon(&self) -> Lexicon {
        let mut lexicon = Lexicon::default();
        lexicon.is_loose = true;
        let skeleton = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let first = self.labels.first().map(|label| skeleton(&label.name));
        let differ_in_numbers = self
            .labels
            .iter()
            .all(|label| Some(skeleton(&label.name)) == first);
        let mut seen = HashMap::new();
        for (index, label) in self.labels.iter().enumerate() {
            let term = Term::Move(*seen.entry(&label.text).or_insert(index));
            lexicon.add_name(&label.name, term);
            if differ_in_numbers && !label.name.contains('-') {
                lexicon.add_name(
                    &label.name.replace(|c: char| !c.is_ascii_digit(), " "),
                    term,
                );
            }
        }
        lexicon
    }

    pub(super) fn phrase(&self, cursor: &mut Cursor) -> Option<Phrase<'_>> {
        let index = cursor.term(|term| match term {
            Term::Move(index) => Some(index),
            _ => None,
        })?;
        Some(Phrase::text(self.labels[index].text.clone()))
    }
}
