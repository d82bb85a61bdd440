//! Breadth-first layers of a dense space as bit arrays: three bits for each possible position.

mod ranked;
mod sweep;
mod wordwise;

pub use ranked::Ranked;
pub use sweep::{BitArray, Numbered, SLICE, Seed, Words, mark, sweep};
pub use wordwise::{Renumbering, Wordwise};

use crate::resources::budget::Budget;
use crate::resources::context::Context;
use crate::store::BudgetedVec;
use crate::task::Machine;
use fewest_model::{Halt, Limit};

/// How positions are numbered, and so how a word of them is expanded.
pub enum Numbering<'a> {
    /// By their keys, 64 at a time.
    Keys(Wordwise),
    /// By a perfect ranking, one at a time.
    Ranks(Ranked<'a>),
}

impl<'a> Numbering<'a> {
    pub fn by_keys(machine: &Machine, budget: &Budget) -> Result<Option<Self>, Limit> {
        let vars = Vec::from_iter(0..machine.model().domains.len());
        Ok(Wordwise::new(machine, &vars, budget)?.map(Self::Keys))
    }

    pub fn by_ranks(machine: &'a Machine, room: usize) -> Option<Self> {
        Ranked::whole(machine, room).map(Self::Ranks)
    }

    fn positions(&self) -> &dyn Numbered {
        match self {
            Self::Keys(wordwise) => wordwise,
            Self::Ranks(ranked) => ranked,
        }
    }

    pub fn size(&self) -> u64 {
        self.positions().size()
    }

    pub fn bytes(&self) -> usize {
        self.positions().bytes()
    }

    /// Whether a search that has `found` positions, `width` of them in its last layer, should begin
    /// again here: enough of the numbers are in use, and a layer pays for a scan of the arrays.
    pub fn pays(&self, found: u64, width: u64) -> bool {
        let (in_use, in_layer) = match self {
            Self::Keys(_) => (512, 16_384),
            Self::Ranks(_) => (256, 2048),
        };
        found >= self.size() / in_use && width >= self.size() / in_layer
    }

    /// Appends the size of each layer to `layers`, from the start's on.
    pub fn explore(&self, layers: &mut BudgetedVec<u64>, budget: &Context) -> Result<(), Halt> {
        let start = match self {
            Self::Keys(wordwise) => wordwise.start(),
            Self::Ranks(ranked) => ranked.start(),
        };
        let mut positions = 0;
        let seed = &|array: &BitArray| {
            mark(array, start);
            Ok(())
        };
        let count = &mut |depth, found| {
            positions += found;
            budget.report(depth as u64, positions, None);
            layers.push(found).map(|()| true)
        };
        sweep(self.positions(), seed, &|_, _| {}, count, budget).map(drop)
    }
}
