//! Chooses how to count the positions at each distance.

use super::{
    explain_passed_over, explain_symmetry, first_allowance, is_for_reference, study_bytes,
};
use crate::bits::Numbering;
use crate::layers::{Aim, Sweep};
use crate::{Budget, Engine, Exploration, Fold, Halt, Keep, Limit, Machine, note, reference};
use fewest_model::{Fault, Model};
use num_bigint::BigUint;
use std::cell::LazyCell;

/// Fewer classes than this lie in the cache, where hashing beats ranking.
const WORTH_RANKING: u64 = 1 << 19;
/// More symmetries than this, which bit arrays do not use, save more than ranking does.
const MOST_SYMMETRIES_TO_RANK: u8 = 4;
/// Classes that one job measures.
const SLICE: usize = 1 << 14;

/// How many positions lie at each number of moves from the start.
pub fn explore(model: &Model, budget: &Budget) -> Result<Exploration, Fault> {
    if is_for_reference(budget) {
        return reference::explore(model, budget);
    }
    let machine = Machine::from_start(model);
    let mut explorer = Explorer {
        machine: &machine,
        budget,
        layers: Vec::new(),
    };
    let stopped = match explorer.run() {
        Ok(()) => None,
        Err(Halt::Limit(limit)) => Some(limit),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    Ok(Exploration {
        layers: explorer.layers,
        stopped,
    })
}

struct Explorer<'a> {
    machine: &'a Machine,
    budget: &'a Budget,
    /// The most layers that any attempt has finished.
    layers: Vec<BigUint>,
}

impl Explorer<'_> {
    fn run(&mut self) -> Result<(), Halt> {
        let (machine, budget) = (self.machine, self.budget);
        let _booked = budget.reserve(machine.bytes())?;
        let fits = |numbering: &Numbering| numbering.bytes() <= budget.memory_left();
        let by_keys = || Numbering::by_keys(machine).filter(fits);
        let by_ranks = || Numbering::by_ranks(machine, budget.memory_left());
        if budget.engine == Engine::Bits
            && let Some(numbering) = by_keys()
                .or_else(|| by_ranks().filter(fits))
                .filter(|numbering| numbering.size() < 1 << 36)
        {
            return self.bit_arrays(&numbering);
        }
        if !matches!(budget.engine, Engine::Auto | Engine::Forward) {
            explain_passed_over(budget);
        }
        let allowance = first_allowance(machine, budget);
        if self.sweep(None, &Fold::none(machine), |sweep| {
            sweep.work + sweep.work_ahead() > allowance
        }) == Ok(true)
        {
            budget.host.explain(note!(
                "forward: plain layers from the start ended before anything else was worth deriving",
                "forward：从起点逐层搜索很快就结束了，无需其他推导",
            ));
            return Ok(());
        }
        let _studying = budget.reserve(study_bytes(machine))?;
        let fold = Fold::find(machine, Keep::Start);
        let _fold_booked = budget.reserve(fold.bytes())?;
        explain_symmetry(&fold, budget);
        budget.host.explain(note!(
            "forward: hashed layers from the start, keeping only those that can recur",
            "forward：从起点逐层搜索，只保留可能再次遇到的层",
        ));
        let room = budget.memory_left();
        let may_switch = budget.engine == Engine::Auto && !machine.is_graded();
        let keys = by_keys().filter(|_| may_switch);
        let ranks = LazyCell::new(by_ranks);
        let may_rank = may_switch && fold.order() <= MOST_SYMMETRIES_TO_RANK.into();
        let is_dense = |sweep: &Sweep| {
            let numbering = match &keys {
                None if may_rank && sweep.searched >= WORTH_RANKING => &*ranks,
                keys => keys,
            };
            let suits = |numbering: &Numbering| {
                numbering.bytes() <= room && numbering.pays(sweep.searched, sweep.width() as u64)
            };
            numbering.as_ref().is_some_and(suits)
        };
        match self.sweep(machine.backward(), &fold, is_dense) {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            Err(Halt::Limit(Limit::Memory)) if budget.engine == Engine::Auto => {}
            Err(halt) => return Err(halt),
        }
        let instead = keys.as_ref().or_else(|| ranks.as_ref());
        self.bit_arrays(
            instead
                .filter(|numbering| fits(numbering))
                .ok_or(Limit::Memory)?,
        )
    }

    /// True if it ran to the end, and false if `enough` stopped it.
    fn sweep(
        &mut self,
        opposite: Option<&Machine>,
        fold: &Fold,
        enough: impl Fn(&Sweep) -> bool,
    ) -> Result<bool, Halt> {
        let (machine, budget) = (self.machine, self.budget);
        let mut sweep = Sweep::new(
            (machine, opposite),
            fold,
            machine.start(),
            Aim::Sizes,
            None,
            budget,
        )?;
        while sweep.width() > 0 {
            if sweep.depth == self.layers.len() {
                let size =
                    |job: usize| fold.total_size(&sweep.frontier(job * SLICE..(job + 1) * SLICE));
                let sizes = budget.run_jobs(sweep.width().div_ceil(SLICE), size);
                self.layers.push(sizes.into_iter().sum());
            }
            budget.report(sweep.depth as u64, sweep.searched, None);
            if enough(&sweep) {
                return Ok(false);
            }
            sweep.advance()?;
        }
        Ok(true)
    }

    fn bit_arrays(&mut self, numbering: &Numbering) -> Result<(), Halt> {
        let size = numbering.size();
        self.budget.host.explain(match numbering {
            Numbering::Keys(_) => note!(
                "bits: the space is dense, so each of its {size} keys gets a bit, and 64 positions move at once",
                "bits：局面很稠密，{size} 个编码各占一位，一次处理 64 个局面",
            ),
            Numbering::Ranks(_) => note!(
                "bits: the space is dense, so each of its {size} arrangements gets a bit",
                "bits：局面很稠密，{size} 种排列各占一位",
            ),
        });
        let mut layers = Vec::new();
        let result = numbering.explore(&mut layers, self.budget);
        if layers.len() > self.layers.len() {
            self.layers = layers;
        }
        result
    }
}
