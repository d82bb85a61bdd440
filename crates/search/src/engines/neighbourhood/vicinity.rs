//! The positions in which all but a few pieces stand as they do at some point of a solution, as in
//! the vicinity search of Sokoban optimisers. A piece can then stay out of step for long, which
//! breadth-first search around the solution would never get to see.

use fewest_task::PieceLists;
use fewest_task::key::hash;
use foldhash::HashSet;
use smallvec::SmallVec;

pub(super) struct Vicinity<'a> {
    lists: &'a PieceLists,
    /// How many pieces may stray.
    strays: usize,
    /// For each position of the solution and each choice of strays, a hash of the others.
    known: HashSet<u64>,
}

/// Whether `test` accepts `total` less some `count` of `parts`.
fn any_without(
    total: u64,
    parts: &[u64],
    count: usize,
    test: &mut impl FnMut(u64) -> bool,
) -> bool {
    if count == 0 || parts.is_empty() {
        return test(total);
    }
    let mut choices = 0..parts.len().saturating_sub(count) + 1;
    choices.any(|it| any_without(total ^ parts[it], &parts[it + 1..], count - 1, test))
}

impl<'a> Vicinity<'a> {
    pub fn new(lists: &'a PieceLists, solution: &[u64], strays: usize) -> Self {
        let mut vicinity = Self {
            lists,
            strays,
            known: HashSet::default(),
        };
        for key in solution.chunks_exact(fewest_task::Transitions::words(lists)) {
            let (total, parts) = vicinity.hashes(key);
            any_without(total, &parts, strays, &mut |rest| {
                vicinity.known.insert(rest);
                false
            });
        }
        vicinity
    }

    /// Of all pieces but the walker, and of each.
    fn hashes(&self, key: &[u64]) -> (u64, SmallVec<[u64; 32]>) {
        let PieceLists { pieces, fields, .. } = self.lists;
        let mut parts = SmallVec::new();
        for (number, kind) in pieces.kinds.iter().enumerate() {
            if pieces.walker.as_ref().is_none_or(|it| it.kind != number) {
                let own = fields[kind.slots.clone()].iter();
                parts.extend(own.map(|field| hash(&[number as u64, field.get(key).into()])));
            }
        }
        (parts.iter().fold(0, |total, part| total ^ part), parts)
    }

    pub fn contains(&self, key: &[u64]) -> bool {
        let (total, parts) = self.hashes(key);
        any_without(total, &parts, self.strays, &mut |rest| {
            self.known.contains(&rest)
        })
    }

    /// How many hashes one position has.
    pub fn choices(lists: &PieceLists, strays: usize) -> usize {
        let pieces = lists.fields.len().saturating_sub(1);
        (0..strays.min(pieces)).fold(1, |ways, taken| ways * (pieces - taken) / (taken + 1))
    }
}
