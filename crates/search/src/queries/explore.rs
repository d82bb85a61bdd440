//! Chooses how to count the positions at each distance: hashed layers, and bit arrays once the
//! space has shown itself to be dense.

use crate::engines::{Aim, Layers, reference};
use crate::portfolio::Searcher;
use crate::{Halt, Limit, tuning};
use fewest_model::{Fault, Model};
use fewest_task::reports::answer::Exploration;
use fewest_task::reports::engine::Engine;
use fewest_task::reports::event::{Event, Method, Unfit};
use fewest_task::resources::budget::{Budget, Reservation};
use fewest_task::store::{BudgetedVec, Numbering};
use fewest_task::{Keep, Machine, Symmetry};
use num_bigint::BigUint;
use std::cell::OnceCell;

/// Classes that one job measures.
const SLICE: usize = 1 << 14;
/// For a layer's size here, and in the answer that is made of it.
const BYTES_PER_LAYER: usize = 200;
/// Larger arrays take too long to scan, even when they were asked for.
const MAX_BITS_ON_REQUEST: u64 = 1 << 36;

/// How many positions lie at each number of moves from the start.
pub fn explore(model: &Model, searcher: &Searcher) -> Result<Exploration, Fault> {
    if searcher.engine == Engine::Reference {
        searcher.host.event(Event::Started(Method::Reference));
        return reference::explore(model, searcher);
    }
    let mut explorer = Explorer {
        searcher,
        layers: Vec::new(),
        memory: searcher.empty_reservation(),
    };
    let stopped = match explorer.run(model) {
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
    searcher: &'a Searcher,
    /// The most layers that any attempt has finished.
    layers: Vec<BigUint>,
    memory: Reservation,
}

/// The ways to give each position a bit. Ranking is costly to set up, so it waits until it is needed.
struct Numberings<'a> {
    machine: &'a Machine,
    by_keys: Option<Numbering<'a>>,
    by_ranks: OnceCell<Option<Numbering<'a>>>,
    room: usize,
}

impl<'a> Numberings<'a> {
    fn new(machine: &'a Machine, budget: &Budget) -> Result<Self, Limit> {
        let (by_keys, room) = (Numbering::by_keys(machine, budget)?, budget.memory_left());
        Ok(Self {
            machine,
            by_keys: by_keys.filter(|keys| keys.bytes() <= room),
            by_ranks: OnceCell::new(),
            room,
        })
    }

    /// The faster of those that fit.
    fn best(&self, may_rank: bool) -> Option<&Numbering<'a>> {
        let rank = || {
            Numbering::by_ranks(self.machine, self.room).filter(|ranks| ranks.bytes() <= self.room)
        };
        self.by_keys
            .as_ref()
            .or_else(|| may_rank.then(|| self.by_ranks.get_or_init(rank).as_ref())?)
    }
}

impl Explorer<'_> {
    fn run(&mut self, model: &Model) -> Result<(), Halt> {
        let searcher = self.searcher;
        let machine = &Machine::from_start(model, searcher)?;
        match searcher.engine {
            Engine::Auto | Engine::Forward => {}
            Engine::Bits => match Numberings::new(machine, searcher)?
                .best(true)
                .filter(|bits| bits.size() < MAX_BITS_ON_REQUEST)
            {
                Some(numbering) => return self.bit_arrays(numbering),
                None => searcher
                    .host
                    .event(Event::DoesNotApply(Engine::Bits, Unfit::Size)),
            },
            other => searcher
                .host
                .event(Event::DoesNotApply(other, Unfit::Question)),
        }
        let allowance = searcher.plain_allowance(machine);
        let is_large = |layers: &Layers| layers.work + layers.work_ahead() > allowance;
        if self.hashed_layers((machine, None), &Symmetry::none(machine), is_large) == Ok(true) {
            searcher.host.event(Event::Small);
            return Ok(());
        }
        let symmetry = match Symmetry::find(machine, Keep::Start, searcher) {
            Err(Limit::Memory) => Symmetry::none(machine),
            found => found?,
        };
        if !symmetry.is_trivial() {
            searcher.host.event(Event::Symmetries(symmetry.order()));
        }
        searcher.host.event(Event::Started(Method::BreadthFirst));
        let machines = (machine, machine.backward());
        if searcher.engine == Engine::Forward {
            return self.hashed_layers(machines, &symmetry, |_| false).map(drop);
        }
        let numberings = Numberings::new(machine, searcher)?;
        // Hashed layers of a graded puzzle keep nothing old, which bit arrays cannot match.
        let may_switch = !machine.is_graded();
        let may_rank = symmetry.order() <= tuning::MOST_SYMMETRIES_TO_RANK.into();
        let is_dense = |layers: &Layers| {
            let numbering =
                numberings.best(may_switch && may_rank && layers.searched >= tuning::WORTH_RANKING);
            may_switch
                && numbering.is_some_and(|bits| bits.pays(layers.searched, layers.width() as u64))
        };
        match self.hashed_layers(machines, &symmetry, is_dense) {
            Ok(true) => Ok(()),
            Ok(false) | Err(Halt::Limit(Limit::Memory)) => {
                self.bit_arrays(numberings.best(true).ok_or(Limit::Memory)?)
            }
            Err(halt) => Err(halt),
        }
    }

    fn add_layer(&mut self, size: BigUint) -> Result<(), Limit> {
        self.memory.grow(BYTES_PER_LAYER + size.bits() as usize)?;
        self.layers.push(size);
        Ok(())
    }

    /// True if it ran to the end, and false if `enough` stopped it.
    fn hashed_layers(
        &mut self,
        machines: (&Machine, Option<&Machine>),
        symmetry: &Symmetry,
        enough: impl Fn(&Layers) -> bool,
    ) -> Result<bool, Halt> {
        let context = &self.searcher.context;
        let mut layers = Layers::new(
            machines,
            symmetry,
            machines.0.start(),
            Aim::Sizes,
            None,
            context,
        )?;
        while layers.width() > 0 {
            if layers.depth == self.layers.len() {
                let size = |job: usize| {
                    symmetry.total_size(&layers.frontier(job * SLICE..(job + 1) * SLICE))
                };
                self.add_layer(
                    context
                        .run_jobs(layers.width().div_ceil(SLICE), size)
                        .into_iter()
                        .sum(),
                )?;
            }
            context.report(layers.depth as u64, layers.searched, None);
            if enough(&layers) {
                return Ok(false);
            }
            layers.advance()?;
        }
        Ok(true)
    }

    fn bit_arrays(&mut self, numbering: &Numbering) -> Result<(), Halt> {
        self.searcher.host.event(Event::Started(match numbering {
            Numbering::Keys(_) => Method::BitsByKey(numbering.size()),
            Numbering::Ranks(_) => Method::BitsByRank(numbering.size()),
        }));
        let mut sizes = BudgetedVec::new(self.searcher)?;
        let result = numbering.explore(&mut sizes, self.searcher);
        sizes
            .iter()
            .skip(self.layers.len())
            .try_for_each(|&size| self.add_layer(size.into()))?;
        result
    }
}
