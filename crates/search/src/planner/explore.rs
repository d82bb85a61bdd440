//! Chooses how to count the positions at each distance.

use super::{explain_symmetry, first_allowance};
use crate::bits::Numbering;
use crate::layers::{Aim, Sweep};
use crate::{Budget, Engine, Exploration, Fold, Halt, Keep, Limit, Machine, note, reference};
use fewest_model::{Fault, Model};
use num_bigint::BigUint;

/// Bit arrays take over once the classes found are this share of all keys...
const DENSE_TOTAL: u64 = 512;
/// ...and one layer is wide enough to pay for a scan of the arrays.
const DENSE_LAYER: u64 = 16_384;
/// Classes that one job measures.
const SLICE: usize = 1 << 14;

/// How many positions lie at each number of moves from the start.
pub fn explore(model: &Model, budget: &Budget) -> Result<Exploration, Fault> {
    if budget.engine == Engine::Reference {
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
        let by_ranks = || Numbering::by_ranks(machine).filter(fits);
        if budget.engine == Engine::Bits
            && let Some(numbering) = by_keys()
                .or_else(by_ranks)
                .filter(|numbering| numbering.size() < 1 << 36)
        {
            return self.bit_arrays(&numbering);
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
        let fold = Fold::find(machine, Keep::Start);
        let _fold_booked = budget.reserve(fold.bytes())?;
        explain_symmetry(&fold, budget);
        budget.host.explain(note!(
            "forward: hashed layers from the start, keeping only those that can recur",
            "forward：从起点逐层搜索，只保留可能再次遇到的层",
        ));
        let dense = by_keys().filter(|_| budget.engine == Engine::Auto && !machine.is_graded());
        let is_dense = |sweep: &Sweep| {
            let size = dense.as_ref().map(Numbering::size);
            size.is_some_and(|size| {
                sweep.searched >= size / DENSE_TOTAL && sweep.width() as u64 >= size / DENSE_LAYER
            })
        };
        let instead = match self.sweep(machine.backward(), &fold, is_dense) {
            Ok(true) => return Ok(()),
            Ok(false) => dense,
            Err(Halt::Limit(Limit::Memory)) if budget.engine == Engine::Auto => {
                dense.or_else(by_ranks)
            }
            Err(halt) => return Err(halt),
        };
        self.bit_arrays(&instead.ok_or(Limit::Memory)?)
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
            Numbering::Ranks(..) => note!(
                "bits: each of the {size} arrangements gets a bit, which takes the least memory",
                "bits：{size} 种排列各占一位，这样最省内存",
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
