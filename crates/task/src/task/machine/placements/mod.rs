//! The rules as rigid pieces that go from one *placement* to another, or off the board.
//!
//! A placement is the values that one piece gives to the variables that it covers. A run changes
//! nothing but its own piece, so all its moves test the same *rest*: the position with that piece
//! lifted out. Each distinct test of the rules is one bit, the rest is the set of tests that it
//! fails, and a move is legal if it needs none of them. A run is then found by a flood over
//! *stops*, which are placements together with the moves that may come next.

mod derive;
mod exits;
mod flood;
#[cfg(test)]
mod tests;
mod unjammer;

pub use exits::Exits;
pub(super) use flood::Flooder;
pub use unjammer::Unjammer;

use super::Machine;
use crate::key::nth;
use crate::resources::budget::Reservation;
use std::sync::{Arc, OnceLock};

/// Moves are tried this many at a time.
const FAN: usize = 4;
const NO_STOP: u32 = u32::MAX;

/// A set of tests.
type Tests<const W: usize> = [u64; W];

/// Evaluates `$body` with the constant `$w` set to the words in a set of tests.
macro_rules! by_test_words {
    ($placements:expr, $w:ident => $body:expr) => {
        by_test_words!(@ $placements, $w, $body, 1 2 4 8)
    };
    (@ $placements:expr, $w:ident, $body:expr, $($words:literal)*) => {
        match $placements.test_words {
            $($words => {
                const $w: usize = $words;
                $body
            })*
            _ => unreachable!("there are no more tests than `MAX_TESTS`"),
        }
    };
}
use by_test_words;

const MAX_TESTS: usize = 8 * 64;

#[inline(always)]
fn combine<const W: usize>(a: &Tests<W>, b: &Tests<W>, how: fn(u64, u64) -> u64) -> Tests<W> {
    std::array::from_fn(|word| how(a[word], b[word]))
}

#[inline(always)]
fn overlap<const W: usize>(a: &Tests<W>, b: &Tests<W>) -> bool {
    (0..W).fold(0, |shared, word| shared | a[word] & b[word]) != 0
}

/// The views, each derived when it is first asked for.
#[derive(Default)]
pub(super) struct PlacementViews {
    placements: OnceLock<Option<Arc<Placements>>>,
    exits: OnceLock<Option<Arc<Exits>>>,
}

impl Machine {
    /// The view of the rules as pieces, if every rule only moves or removes one piece.
    pub(super) fn placements(&self) -> Option<&Arc<Placements>> {
        let derive = || Placements::new(&self.ground()?).map(Arc::new);
        self.placement_views.placements.get_or_init(derive).as_ref()
    }

    /// The same, if some of the pieces must leave the board.
    pub fn exits(&self) -> Option<&Arc<Exits>> {
        let derive = || Exits::new(self).map(Arc::new);
        self.placement_views.exits.get_or_init(derive).as_ref()
    }
}

struct Stop {
    /// The stop at which a step from the same placement begins; `NO_STOP` off the board.
    origin: u32,
    /// What a step that ends here costs.
    cost: u32,
}

/// A variable within its word of a key, and the entry for its first code.
struct Cell {
    shift: u32,
    mask: u32,
    first: u32,
}

pub(super) struct Placements {
    key_words: usize,
    test_words: usize,
    /// By word of a key: the variables that matter.
    cells: Vec<Vec<Cell>>,
    cell_count: usize,
    /// By entry: the tests that this value fails, and the origin of the placement that it heads.
    failed: Vec<u64>,
    headed: Vec<u32>,
    /// The key in which every variable is blank.
    blank: Vec<u64>,
    /// In pages that no move leaves. Gaps are filled with stops that nothing leads to.
    stops: Vec<Stop>,
    /// The stops in a page: a power of two, from 64.
    page: usize,
    /// By stop: the tests whose outcome changes when the piece is lifted out.
    lifts: Vec<u64>,
    /// By stop: the bits of a key that the piece covers, and those that it flips.
    covers: Vec<u64>,
    flips: Vec<u64>,
    /// The moves of each stop: whole fans, filled up with moves that stay there.
    degree: usize,
    /// By move: the tests that it needs, and the stop that it leads to.
    needs: Vec<u64>,
    targets: Vec<u32>,
    /// Whether every test asks for a blank, so that no piece ever helps another.
    only_needs_room: bool,
    _memory: Reservation,
}

impl Placements {
    /// The tests that `key` fails, and how many origins it wrote. `origins` has room for each cell.
    /// A piece is known here by one of its values: [`Self::stands`] looks at them all.
    #[inline(always)]
    fn read<const W: usize>(&self, key: &[u64], origins: &mut [u32]) -> (Tests<W>, usize) {
        let headed = &self.headed[..];
        let failed = &self.failed.as_chunks::<W>().0[..headed.len()];
        let (mut all, mut count) = ([0; W], 0);
        for (&word, cells) in key.iter().zip(&self.cells) {
            for cell in cells {
                let entry = cell.first as usize
                    + (word.wrapping_shr(cell.shift) as u32 & cell.mask) as usize;
                let origin = headed[entry];
                all = combine(&all, &failed[entry], |a, b| a | b);
                origins[count] = origin;
                count += usize::from(origin != NO_STOP);
            }
        }
        (all, count)
    }

    /// Whether the whole placement of `stop` is in `key`.
    #[inline(always)]
    fn stands(&self, stop: u32, key: &[u64]) -> bool {
        let cover = nth(&self.covers, key.len(), stop as usize);
        let flip = nth(&self.flips, key.len(), stop as usize);
        let blank = &self.blank[..key.len()];
        let differing = |word: usize| (key[word] ^ blank[word]) & cover[word] ^ flip[word];
        (0..key.len()).fold(0, |all, word| all | differing(word)) == 0
    }

    /// `failed` with the piece on `stop` lifted out.
    #[inline(always)]
    fn lifted<const W: usize>(&self, failed: &Tests<W>, stop: u32) -> Tests<W> {
        let lift = &self.lifts.as_chunks::<W>().0[stop as usize];
        combine(failed, lift, |a, b| a ^ b)
    }

    fn targets_of(&self, stop: u32) -> &[u32] {
        &self.targets[stop as usize * self.degree..][..self.degree]
    }

    /// The moves from `stop`, each as what it needs and where it leads.
    #[inline(always)]
    fn moves_of<const W: usize>(&self, stop: u32) -> impl Iterator<Item = (&Tests<W>, u32)> {
        let needs = &self.needs.as_chunks::<W>().0[stop as usize * self.degree..];
        needs.iter().zip(self.targets_of(stop).iter().copied())
    }

    fn is_off_board(&self, stop: u32) -> bool {
        self.stops[stop as usize].origin == NO_STOP
    }

    /// How many positions to flood together, so that the scratch space stays in the cache.
    pub fn batch_size(&self) -> usize {
        ((1 << 17) / (self.page * self.cell_count)).clamp(1, 64)
    }
}
