//! The model lowered once, and all that can be derived from its rules without a search.

mod bits;
mod disjoint_sets;
mod floods;
mod group;
mod intervals;
mod invariants;
mod landmark;
mod lengths;
mod linear;
mod machine;
mod operations;
mod permutations;
mod pieces;
mod premises;
mod stacks;
mod symmetry;
mod transitions;

pub use bits::{Bits, MOST_BITS, by_size, members};
pub use disjoint_sets::DisjointSets;
pub use floods::{Floods, Growth, RegionGraph};
pub use group::{Element, PermutationGroup, StabiliserChain, inverse, then};
pub use intervals::{Known, conjuncts, is_ruled_out, watchers};
pub use invariants::{conserved_totals, disprove};
pub(crate) use landmark::Landmark;
pub use linear::{LinearTask, Vector, add_multiple};
pub use machine::{
    Action, Batch, Census, Chunk, Description, Exits, Expander, Field, Ground, Machine, Program,
    Rows, Rule, Successors, Twins, Unjammer, Vanishing, Write, allowed, any_holds, blocks,
    can_fail, lower, reserve_copy, tests_on,
};
pub(crate) use machine::{BLOCK, Block, Layout, Patch};
pub use operations::Strings;
pub(crate) use permutations::PieceSet;
pub use permutations::{
    Arrangement, BitSet, MAX_CELLS, MAX_COST, MovePruning, Permutation, PermutationTask,
    PruningState, index, set_of,
};
pub use pieces::{Backward, Cell, CellSet, Kind, PieceLists, Pieces, Push, Regions, Walker};
pub(crate) use premises::{Pool, Premises};
pub(crate) use stacks::Towers;
pub use stacks::{Departures, Ending, Stacks};
pub use symmetry::{Edge, Graph, Keep, Label, Symmetry};
pub use transitions::{Encoding, Generator, PackedSpace, Positions, Transitions};

use crate::resources::budget::Budget;
use fewest_model::{Condition, Limit, Model, Position, Value, VarId};
use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

/// A search from more goals than this is no narrower than one from the start.
const MAX_GOALS: usize = 4096;
/// Heuristics take time for each goal.
pub const MAX_PLAIN_GOALS: usize = 64;

/// A compiled model. It takes any start that it [admits](Self::admits), and derives each thing
/// once, when it is first asked for.
pub struct Task {
    pub machine: Arc<Machine>,
    premises: OnceLock<Premises>,
    goals: OnceLock<Option<Vec<u64>>>,
    goal_symmetry: OnceLock<Arc<Symmetry>>,
    permutations: OnceLock<Option<Arc<PermutationTask>>>,
    pieces: OnceLock<Option<Arc<Pieces>>>,
    /// Without regions, and with.
    piece_lists: [OnceLock<Option<Arc<PieceLists>>>; 2],
    group: OnceLock<Option<PermutationGroup>>,
    chain: OnceLock<StabiliserChain>,
    growth: OnceLock<Option<Arc<Growth>>>,
    landmark: OnceLock<Option<Box<Landmark>>>,
    stacks: OnceLock<Option<Arc<Stacks>>>,
    towers: OnceLock<Option<Arc<Towers>>>,
    /// Whether equal lengths were sought in vain. Another start would hardly change that.
    lengths_may_differ: AtomicBool,
}

impl Task {
    pub fn new(model: Arc<Model>, budget: &Budget) -> Result<Self, Limit> {
        Machine::build(model, true, budget).map(Self::of)
    }

    fn of(machine: Machine) -> Self {
        Self {
            machine: Arc::new(machine),
            premises: OnceLock::new(),
            goals: OnceLock::new(),
            goal_symmetry: OnceLock::new(),
            permutations: OnceLock::new(),
            pieces: OnceLock::new(),
            piece_lists: Default::default(),
            group: OnceLock::new(),
            chain: OnceLock::new(),
            growth: OnceLock::new(),
            landmark: OnceLock::new(),
            stacks: OnceLock::new(),
            towers: OnceLock::new(),
            lengths_may_differ: AtomicBool::new(false),
        }
    }

    /// The task of getting from `start` to `goal` by undoing moves, if they can be undone.
    /// Its model has no moves: only its machine has.
    pub fn reversed(
        &self,
        start: Position,
        goal: Condition,
        budget: &Budget,
    ) -> Result<Option<Self>, Limit> {
        let machine = &self.machine;
        let _working = budget.reserve(machine.bytes())?;
        // Such a goal would depend on the order of interchangeable rows.
        let Some(rules) = machine
            .reversed_rules()
            .filter(|_| machine.model.interchangeable.is_empty())
        else {
            return Ok(None);
        };
        let model = Model {
            domains: machine.model.domains.clone(),
            start,
            goals: vec![goal],
            never: machine.model.never.clone(),
            interchangeable: machine.model.interchangeable.clone(),
            turn: machine.model.turn,
            ..Model::default()
        };
        let layout = Arc::clone(&machine.layout);
        Ok(Some(Self::of(Machine::with_rules(
            Arc::new(model),
            layout,
            rules,
            budget,
        )?)))
    }

    pub fn model(&self) -> &Model {
        self.machine.model()
    }

    /// All that may be derived from the start, besides the values that the machine has codes for.
    pub fn premises(&self) -> &Premises {
        self.premises.get_or_init(|| Premises::new(&self.machine))
    }

    /// The key of `position`, if all that is derived here holds from there too.
    pub fn admits(&self, position: &[Value]) -> Option<Vec<u64>> {
        let key = self.machine.try_pack(position)?;
        let agrees =
            || self.premises().hold_in(position) && self.growth().is_none_or(|it| it.covers(&key));
        (key == self.machine.start() || agrees()).then_some(key)
    }

    /// The goal positions that it admits, if they are few.
    pub fn goals(&self) -> Option<&[u64]> {
        let machine = &self.machine;
        let list = || {
            let keys = machine.goal_keys(MAX_GOALS)?;
            let is_admitted = |key: &&[u64]| self.premises().hold_in(&machine.unpack(key));
            let admitted = keys.chunks_exact(machine.words()).filter(is_admitted);
            Some(admitted.flatten().copied().collect())
        };
        self.goals.get_or_init(list).as_deref()
    }

    /// The goals as conditions. A formula is replaced by its positions where those are few,
    /// since heuristics can only aim at tests.
    pub fn plain_goals(&self) -> Cow<'_, [Condition]> {
        let (goals, words) = (&self.model().goals, self.machine.words());
        let is_plain = goals.iter().all(|goal| goal.when().is_empty());
        let keys = (!is_plain && self.model().interchangeable.is_empty()).then(|| self.goals());
        match keys
            .flatten()
            .filter(|keys| keys.len() <= MAX_PLAIN_GOALS * words)
        {
            Some(keys) => keys
                .chunks_exact(words)
                .map(|key| exactly(&self.machine.unpack(key)))
                .collect(),
            None => goals.into(),
        }
    }

    /// The symmetries that keep the goal and the premises, wherever they take the start.
    pub fn goal_symmetry(&self, budget: &Budget) -> Result<Arc<Symmetry>, Limit> {
        let (machine, pools) = (&self.machine, &self.premises().pools);
        let find = || {
            Symmetry::find_from(machine, Keep::Goal, machine.start(), None, pools, budget)
                .map(Arc::new)
        };
        get_or_try(&self.goal_symmetry, find).cloned()
    }

    /// The moves as permutations of a few cells, if that is all they are.
    pub fn permutations(&self) -> Option<&Arc<PermutationTask>> {
        let derive = || PermutationTask::new(self).map(Arc::new);
        self.permutations.get_or_init(derive).as_ref()
    }

    /// The moves as generators of a group, if they are permutations that are always legal.
    pub fn group(&self) -> Option<&PermutationGroup> {
        self.group
            .get_or_init(|| PermutationGroup::new(&self.machine.ground()?))
            .as_ref()
    }

    /// That of [`Self::group`].
    pub fn stabiliser_chain(
        &self,
        group: &PermutationGroup,
        budget: &Budget,
    ) -> Result<&StabiliserChain, Limit> {
        get_or_try(&self.chain, || group.stabiliser_chain(budget))
    }

    /// The moves as the growth of one region, if each floods that of one cell.
    pub fn growth(&self) -> Option<&Arc<Growth>> {
        let derive = || Growth::new(&self.machine).map(Arc::new);
        self.growth.get_or_init(derive).as_ref()
    }

    pub fn landmark(&self, budget: &Budget) -> Result<Option<&Landmark>, Limit> {
        let derive = || Ok(Landmark::new(self, budget)?.map(Box::new));
        get_or_try(&self.landmark, derive).map(Option::as_deref)
    }

    /// The variables as rows that pass pieces from top to top, if that is all that moves do.
    pub fn stacks(&self, budget: &Budget) -> Result<Option<&Arc<Stacks>>, Limit> {
        let derive = || Ok(Stacks::new(self, budget)?.map(Arc::new));
        get_or_try(&self.stacks, derive).map(Option::as_ref)
    }

    /// The few moves that are worth trying, where distinct pieces lie on a table.
    pub fn towers(&self, budget: &Budget) -> Result<Option<&Arc<Towers>>, Limit> {
        let derive = || Ok(Towers::new(self, budget)?.map(Arc::new));
        get_or_try(&self.towers, derive).map(Option::as_ref)
    }

    /// The moves as journeys of pieces, on a board of any size.
    pub fn pieces(&self, budget: &Budget) -> Result<Option<&Arc<Pieces>>, Limit> {
        let derive = || Ok(Pieces::new(self, budget)?.map(Arc::new));
        get_or_try(&self.pieces, derive).map(Option::as_ref)
    }

    /// Positions as lists of places, where those are exact and likely to be quicker than packed keys.
    pub fn piece_lists(
        &self,
        by_regions: bool,
        budget: &Budget,
    ) -> Result<Option<&Arc<PieceLists>>, Limit> {
        let Some(pieces) = self.pieces(budget)? else {
            return Ok(None);
        };
        let by_regions = pieces
            .walker
            .as_ref()
            .is_some_and(|walker| by_regions || walker.step_cost == 0);
        let derive = || Ok(PieceLists::new(pieces, by_regions, budget)?.map(Arc::new));
        get_or_try(&self.piece_lists[usize::from(by_regions)], derive).map(Option::as_ref)
    }
}

fn get_or_try<T>(
    cell: &OnceLock<T>,
    derive: impl FnOnce() -> Result<T, Limit>,
) -> Result<&T, Limit> {
    match cell.get() {
        Some(known) => Ok(known),
        None => derive().map(|derived| cell.get_or_init(|| derived)),
    }
}

/// Pairs of variables whose values change places when interchangeable rows are sorted.
fn sorted_together(model: &Model) -> impl Iterator<Item = (VarId, VarId)> {
    let groups = model.interchangeable.iter();
    let pairs = groups.flat_map(|group| group.rows.windows(2));
    pairs.flat_map(|pair| pair[0].iter().copied().zip(pair[1].iter().copied()))
}

/// The condition that only `position` meets.
pub fn exactly(position: &[Value]) -> Condition {
    let mut condition = Condition::default();
    for (var, &value) in position.iter().enumerate() {
        condition.require_value(var, value);
    }
    condition
}
