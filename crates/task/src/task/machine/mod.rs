//! A model compiled to run on packed positions.
//!
//! A packed position (a *key*) is `words()` words that hold each variable in as few bits as its
//! values need, with interchangeable rows sorted; an operation packs in its own way.
//! Equal positions have equal keys and no others do.

mod build;
mod compiled;
mod consequences;
mod description;
mod diagram;
mod expand;
mod falls;
mod goals;
mod ground;
mod lanes;
mod layout;
mod placements;
mod planes;
mod program;
mod reach;
mod regions;
mod repeats;
mod reverse;
mod rows;
mod rule;
mod select;
mod successors;
#[cfg(test)]
mod tests;
mod traits;
mod twins;
mod vanishing;

pub use build::reserve_copy;
pub use compiled::Patch;
pub use description::Description;
pub use expand::Expander;
pub use ground::Ground;
pub use layout::{Chunk, Field, Layout};
pub use placements::{Exits, Unjammer};
pub use program::{Program, any_holds};
pub use rows::Rows;
pub use rule::{Action, Origin, Rule, Write, allowed, can_fail, lower, tests_on};
pub use select::{BLOCK, Block, blocks};
pub use successors::{Batch, Successors};
pub use traits::Census;
pub use twins::Twins;
pub use vanishing::Vanishing;

use super::operations::{CompiledOperation, Shape};
use crate::resources::budget::{Budget, Reservation, Work};
use build::tidied;
use compiled::Compiled;
use fewest_model::{
    Condition, Cost, Expr, Fault, Halt, Model, Position, RunKey, Value, ValueSet, VarId,
};
use regions::LastRegions;
use std::sync::{Arc, OnceLock};

pub struct Machine {
    pub model: Arc<Model>,
    pub layout: Arc<Layout>,
    /// If the model has one. There are then no rules, and the layout has no fields.
    operation: Option<Box<dyn CompiledOperation>>,
    /// Other modules see them through [`Self::ground`] or [`Self::all_rules`].
    rules: Vec<Rule>,
    compiled: Vec<Compiled>,
    blocks: Vec<Block>,
    /// A patch for each word of each rule, where that is all that any rule does; else empty.
    patches: Vec<Patch>,
    /// Whether every rule applies in every position, and cannot fail.
    is_unconditional: bool,
    /// Whether every rule may both begin and end a step.
    has_plain_runs: bool,
    /// For each rule, whether it may end a step, and its run key if anything can follow it.
    joints: Vec<(bool, Option<RunKey>)>,
    /// The rules that continue each run key; empty without runs.
    followers: Vec<Vec<usize>>,
    /// The consequences; empty if there are none.
    stages: Vec<consequences::Stage>,
    /// Whether some rules flood or clear, which their actions do not show.
    changes_regions: bool,
    region_rules: Option<regions::RegionRules>,
    has_free_moves: bool,
    /// About the work of one rule's expressions.
    computing: Work,
    /// Whether free moves can make a goal hold.
    free_moves_reach_goals: bool,
    never: Option<Program>,
    goal: Program,
    rows: Vec<Rows>,
    start: Vec<u64>,
    distinct: OnceLock<bool>,
    twin_rows: OnceLock<Option<Arc<Twins>>>,
    backward: OnceLock<Backward>,
    placement_views: placements::PlacementViews,
    memory: Reservation,
    /// If the model is its own copy.
    _model_memory: Option<Reservation>,
    /// For what is derived later.
    budget: Budget,
}

enum Backward {
    Unknown,
    Same,
    Other(Box<Machine>),
}

impl Machine {
    /// A patch for each word of each rule, if tests and patches are all there is to the rules.
    pub fn plain_patches(&self) -> Option<&[Patch]> {
        let only_tests = self
            .rules
            .iter()
            .all(|rule| rule.action.condition.when().is_empty());
        (only_tests && !self.patches.is_empty()).then_some(&self.patches)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// How many words a key has.
    pub fn words(&self) -> usize {
        self.layout.words
    }

    /// How many bits of a key are used. With one word, they are the lowest.
    pub fn bits(&self) -> u32 {
        match self.has_fields() {
            true => self.layout.bits(),
            false => 64 * self.words() as u32,
        }
    }

    /// No position has more moves.
    pub fn moves(&self) -> usize {
        match self.has_fields() {
            true => self.rules.len(),
            false => self.model.moves.len(),
        }
    }

    /// The moves, and as many more as would take as long to reason about as its expressions do:
    /// each part of those is tried with each value of a variable.
    pub fn bulk(&self) -> u64 {
        const TRIALS_PER_MOVE: u64 = 128;
        let in_rules = self.rules.iter().flat_map(|rule| rule.action.expressions());
        let parts: u64 = in_rules.chain(&self.model.never).map(Expr::size).sum();
        let sizes = (0..self.model.domains.len()).map(|var| self.layout.size(var));
        let values = sizes.filter(|&size| size <= rule::SMALL_DOMAIN).max();
        self.moves() as u64 + parts * u64::from(values.unwrap_or(0)) / TRIALS_PER_MOVE
    }

    /// The view of keys as strings of stacks.
    pub fn strings(&self) -> Option<&Shape> {
        self.operation.as_ref()?.stacks()
    }

    /// The view of keys as the boards of a PuzzleScript level.
    pub fn script(&self) -> Option<&Arc<fewest_script::Engine>> {
        self.operation.as_ref()?.script()
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// How many tests its rules have, and values that they may write. Most derivations take time in proportion.
    pub fn size(&self) -> u64 {
        let values = |(var, write): &(VarId, Write)| {
            write.source(*var).map_or(1, |source| {
                self.layout.size(source).min(rule::SMALL_DOMAIN) as usize
            })
        };
        let parts = |Rule { action, .. }: &Rule| {
            1 + action.condition.tests().len() + action.writes.iter().map(values).sum::<usize>()
        };
        let rules = self
            .all_rules()
            .map_or(self.moves(), |rules| rules.map(parts).sum());
        (rules + self.model.domains.len()) as u64
    }

    /// For the rows that the model says are interchangeable.
    pub fn twin_rows(&self) -> Option<Arc<Twins>> {
        let derive =
            || Twins::new(self, Some(&self.rows).filter(|rows| !rows.is_empty())?).map(Arc::new);
        self.twin_rows.get_or_init(derive).clone()
    }

    /// About the work of trying one rule.
    pub fn work_per_rule(&self) -> Work {
        // An operation counts its effort as work.
        if self.operation.is_some() {
            return 1;
        }
        let sorting = self.rows.iter().map(Rows::len).sum::<usize>();
        let checking = self
            .never
            .as_ref()
            .map_or(0, |never| never.source().size() / 16);
        let flooding = match self.region_rules {
            Some(_) => self.words() + 4 * self.stages.len(),
            None => usize::from(self.changes_regions) * self.model.domains.len(),
        };
        (1 + self.words() / 3 + sorting + self.stages.len() + flooding) as Work
            + checking
            + self.computing
    }

    pub fn has_runs(&self) -> bool {
        !self.followers.is_empty()
    }

    pub fn has_free_moves(&self) -> bool {
        self.has_free_moves
    }

    /// Whether a step may be more than one move.
    pub fn has_compound_steps(&self) -> bool {
        self.has_runs() || self.has_free_moves
    }

    /// Whether an expression can fail, so that no argument from the rules may replace a search.
    pub fn can_fail(&self) -> bool {
        !self.rules_say_all() || self.rules_can_fail()
    }

    /// The same for an argument that allows for floods and clears.
    pub fn rules_can_fail(&self) -> bool {
        can_fail(&self.model, self.own_rules())
    }

    /// The cost of each move that is paid for.
    fn costs(&self) -> impl Iterator<Item = &Expr> {
        let own = self.rules.iter().filter(|rule| !rule.free);
        let operated = self.model.moves.iter().filter(|_| self.operation.is_some());
        (own.map(|rule| &rule.action.cost)).chain(operated.map(|rule| &rule.cost))
    }

    /// No step costs less.
    pub fn least_cost(&self) -> Cost {
        let least = self.costs().map(|cost| cost.bounds().0).min();
        least.unwrap_or(1).max(1) as Cost
    }

    /// No step costs more.
    pub fn greatest_cost(&self) -> Cost {
        self.costs().map(|cost| cost.bounds().1).fold(1, i64::max) as Cost
    }

    pub fn start(&self) -> &[u64] {
        &self.start
    }

    /// `None` for a position that this machine knows the start cannot reach.
    pub fn try_pack(&self, position: &[Value]) -> Option<Vec<u64>> {
        if let Some(operation) = &self.operation {
            return operation.pack(position);
        }
        let mut key = self.layout.pack(position)?;
        self.rows.iter().for_each(|rows| rows.sort(&mut key));
        Some(key)
    }

    /// # Panics
    /// If the machine was built [`Self::from_start`] and [`Self::try_pack`] refuses the position.
    pub fn pack(&self, position: &[Value]) -> Vec<u64> {
        self.try_pack(position)
            .expect("the position lies within this machine's values")
    }

    pub fn unpack(&self, key: &[u64]) -> Position {
        let mut position = vec![0; self.model.domains.len()];
        self.unpack_into(key, &mut position);
        position
    }

    pub fn unpack_into(&self, key: &[u64], position: &mut [Value]) {
        match &self.operation {
            Some(operation) => operation.unpack(key, position),
            None => (position.iter_mut().enumerate())
                .for_each(|(var, value)| *value = self.layout.read(key, var)),
        }
    }

    /// Whether a goal holds here, or after free moves alone.
    #[inline]
    pub fn is_goal(&self, key: &[u64], budget: &Budget) -> Result<bool, Halt> {
        if let Some(operation) = &self.operation {
            return Ok(operation.is_goal(key)?);
        }
        match self.free_moves_reach_goals {
            true => self.expander(budget).reaches_goal_for_free(key),
            false => Ok(self.goal.holds(&self.layout, key)?),
        }
    }

    /// Whether no rule of `never` holds.
    pub fn is_legal(&self, key: &[u64]) -> Result<bool, Fault> {
        match &self.operation {
            Some(operation) => operation.is_legal(key),
            None => self.passes_never(key),
        }
    }

    #[inline(always)]
    fn passes_never(&self, key: &[u64]) -> Result<bool, Fault> {
        match &self.never {
            Some(never) => Ok(!never.holds(&self.layout, key)?),
            None => Ok(true),
        }
    }

    /// How many rules pass the tests that blocks index, which are mostly all that they have.
    #[inline]
    pub fn moves_to_try(&self, key: &[u64]) -> u32 {
        self.blocks
            .iter()
            .map(|block| block.select(key).len())
            .sum()
    }

    pub fn expander<'a>(&'a self, budget: &'a Budget) -> Expander<'a> {
        Expander::new(self, budget)
    }

    /// Applies a rule whose indexed tests pass; false if there is no legal result.
    #[inline(always)]
    pub fn make(&self, rule: usize, key: &[u64], next: &mut [u64]) -> Result<bool, Fault> {
        self.make_in_batch(rule, key, next, None)
    }

    /// The same with what is known of a batch, and the index of `key` in that.
    #[inline(always)]
    fn make_in_batch(
        &self,
        rule: usize,
        key: &[u64],
        next: &mut [u64],
        batch: Option<(&mut LastRegions, usize)>,
    ) -> Result<bool, Fault> {
        next.copy_from_slice(key);
        if let Some(patches) = self.patches.get(rule * key.len()..(rule + 1) * key.len()) {
            next.iter_mut()
                .zip(patches)
                .for_each(|(word, patch)| *word = patch.apply(*word));
            return Ok(true);
        }
        if self.changes_regions
            && let Some(is_legal) = self.fill(rule, key, next, batch)?
        {
            return Ok(is_legal);
        }
        if !self.compiled[rule].apply(&self.layout, key, next)? {
            return Ok(false);
        }
        if !self.stages.is_empty()
            && let Origin::Move(id) = self.rules[rule].origin
            && !self.settle(id, key, next)?
        {
            return Ok(false);
        }
        if !self.passes_never(next)? {
            return Ok(false);
        }
        self.rows.iter().for_each(|rows| rows.sort(next));
        Ok(true)
    }

    /// Whether two keys differ in nothing but whose turn it is.
    #[inline(always)]
    fn is_pass(&self, from: &[u64], to: &[u64]) -> bool {
        self.model.turn.is_some_and(|turn| {
            let field = self.layout.fields[turn];
            let ignored = |word| field.in_place() * u64::from(word == field.word);
            let mut words = from.iter().zip(to).zip(0..);
            words.all(|((from, to), word)| (from ^ to) & !ignored(word) == 0)
        })
    }

    /// The values that `var` can hold.
    pub fn possible(&self, var: VarId) -> ValueSet {
        possible(&self.model, &self.layout, var)
    }

    /// The values that `var` can hold where `condition` does.
    pub fn allowed(&self, condition: &Condition, var: VarId) -> ValueSet {
        condition
            .values_of(var)
            .cloned()
            .unwrap_or_else(|| self.possible(var))
    }

    /// A machine with the same keys whose successors are this one's predecessors, where one can be
    /// derived. It may give predecessors that the start does not reach.
    pub fn backward(&self) -> Option<&Self> {
        let derive = || {
            if let Some(operation) = &self.operation {
                return if operation.is_reversible() {
                    Backward::Same
                } else {
                    Backward::Unknown
                };
            }
            // The rules exist twice more while they are undone and compared.
            let Ok(working) = self.budget.reserve(2 * self.bytes()) else {
                return Backward::Unknown;
            };
            // A step ends with its paid move, so steps backward would end at other positions.
            let Some(rules) = (!self.has_free_moves)
                .then(|| self.reversed_rules())
                .flatten()
            else {
                return Backward::Unknown;
            };
            if reverse::same_steps(&self.rules, &rules) {
                return Backward::Same;
            }
            drop(working);
            let (model, layout) = (Arc::clone(&self.model), Arc::clone(&self.layout));
            let machine = Self::with_rules(model, layout, rules, &self.budget);
            machine.map_or(Backward::Unknown, |machine| {
                Backward::Other(Box::new(machine))
            })
        };
        match self.backward.get_or_init(derive) {
            Backward::Unknown => None,
            Backward::Same => Some(self),
            Backward::Other(machine) => Some(machine),
        }
    }

    /// Rules that undo its moves, where they can be derived.
    pub(super) fn reversed_rules(&self) -> Option<Vec<Rule>> {
        let may_fault = self.model.never.iter().any(Expr::can_fail);
        reverse::reversed(&self.ground()?)
            .filter(|_| !may_fault)
            .map(|rules| tidied(&self.model, &self.layout, rules))
    }

    /// Whether every step is proven to have an opposite of the same cost.
    pub fn is_reversible(&self) -> bool {
        match self.backward.get() {
            Some(known) => matches!(known, Backward::Same),
            None if self.operation.is_some() => self.backward().is_some(),
            // A backward machine is not compiled only to be compared.
            None => {
                !self.has_free_moves
                    && self
                        .reversed_rules()
                        .is_some_and(|rules| reverse::same_steps(&self.rules, &rules))
            }
        }
    }
}

fn possible(model: &Model, layout: &Layout, var: VarId) -> ValueSet {
    layout
        .coded(var)
        .intersection(&ValueSet::range(0..model.domains[var]))
}

impl Machine {
    /// Adds all that decides what a key means.
    pub fn describe_keys(&self, description: &mut Description) {
        self.layout.describe(description);
        description.list(&self.rows, |description, rows| rows.describe(description));
    }
}
