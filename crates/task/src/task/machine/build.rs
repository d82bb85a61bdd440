//! Compiles a model, or some rules, to a machine.

use super::compiled::{Compiled, Patch};
use super::program::{Program, any_holds};
use super::regions::RegionRules;
use super::{
    Action, Layout, Machine, Rows, Rule, Write, blocks, consequences, lower, possible, reach,
};
use crate::resources::budget::{Budget, Reservation};
use crate::task::operations;
use fewest_model::{Condition, Expr, Limit, Model, RunKey, ValueSet, VarId};
use std::sync::{Arc, OnceLock};

/// Parts of expressions that take one unit of work, since many are skipped. To begin one takes a unit too.
const EVALUATED_PER_WORK: u64 = 16;

impl Machine {
    /// A machine for any position of `model`.
    pub fn new(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        Self::of_copy(model, false, budget)
    }

    /// A machine for the positions that the start reaches, often with shorter keys.
    pub fn from_start(model: &Model, budget: &Budget) -> Result<Self, Limit> {
        Self::of_copy(model, true, budget)
    }

    fn of_copy(model: &Model, from_start: bool, budget: &Budget) -> Result<Self, Limit> {
        let copy = reserve_copy(model, budget)?;
        let mut machine = Self::build(Arc::new(model.clone()), from_start, budget)?;
        machine._model_memory = Some(copy);
        Ok(machine)
    }

    /// The same rules on keys that hold `order` alone. They must touch no other variable.
    pub fn reordered(&self, order: &[VarId], budget: &Budget) -> Result<Self, Limit> {
        let mut coded = Vec::from_iter(self.model.start.iter().map(|&value| ValueSet::one(value)));
        order
            .iter()
            .for_each(|&var| coded[var] = self.layout.coded(var).clone());
        let (layout, rules) = (
            Arc::new(Layout::new(coded, order)),
            self.all_rules().into_iter().flatten().cloned().collect(),
        );
        Self::with_rules(Arc::clone(&self.model), layout, rules, budget)
    }

    pub(in crate::task) fn build(
        model: Arc<Model>,
        from_start: bool,

        budget: &Budget,
    ) -> Result<Self, Limit> {
        let Some(mut rules) = lower(&model, budget)? else {
            return Self::of_operation(model, budget);
        };
        let coded = reach::coded_values(&model, &mut rules, from_start);
        let natural: Vec<VarId> = (0..coded.len()).collect();
        let layout = Arc::new(Layout::new(coded, &natural));
        let rules = tidied(&model, &layout, rules);
        Self::with_rules(model, layout, rules, budget)
    }

    fn of_operation(model: Arc<Model>, budget: &Budget) -> Result<Self, Limit> {
        let nothing = Arc::new(Layout::new(Vec::new(), &[]));
        let mut machine = Self::with_rules(Arc::default(), nothing, Vec::new(), budget)?;
        machine.operation = operations::compile(&model, &mut machine.memory)?;
        let words = machine.operation.as_ref().map_or(1, |it| it.words());
        machine.layout = Arc::new(Layout::without_fields(&model.domains, words));
        machine.start = machine.pack(&model.start);
        Ok(Self { model, ..machine })
    }

    pub fn with_rules(
        model: Arc<Model>,
        layout: Arc<Layout>,
        mut rules: Vec<Rule>,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let mut memory = budget.reserve(rules.iter().map(rule_bytes).sum())?;
        let sample = layout
            .pack(&model.start)
            .unwrap_or_else(|| vec![0; layout.words]);
        let stages =
            consequences::take_stages(&model, &layout, &mut rules, &sample, &mut memory, budget)?;
        let compile = |rule| Compiled::new(&layout, &model.domains, rule);
        let mut compiled = Vec::with_capacity(rules.len());
        for rules in rules.chunks(64) {
            budget.check()?;
            compiled.extend(rules.iter().map(compile));
        }
        let mut followers: Vec<Vec<usize>> = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            for &key in &rule.continues {
                followers.resize(followers.len().max(key as usize + 1), Vec::new());
                followers[key as usize].push(index);
            }
        }
        let followed = |key: &RunKey| {
            followers
                .get(*key as usize)
                .is_some_and(|rules| !rules.is_empty())
        };
        let never = Expr::any(model.never.iter().cloned());
        let never = (never.as_const() != Some(0)).then(|| Program::new(&layout, never));
        let rows: Vec<Rows> = model
            .interchangeable
            .iter()
            .map(|group| Rows::new(&layout, &group.rows))
            .collect();
        let changes_regions = model.changes_regions();
        let has_only_rules =
            !changes_regions && never.is_none() && rows.is_empty() && stages.is_empty();
        let has_plain_runs = rules.iter().all(|rule| rule.opens && rule.closes);
        let has_free_moves = rules.iter().any(|rule| rule.free);
        let is_untested = |rule: &Rule| rule.action.condition == Condition::default();
        let is_unconditional = has_only_rules
            && has_plain_runs
            && !has_free_moves
            && rules.iter().all(is_untested)
            && compiled.iter().all(Compiled::is_unconditional);
        let mut patches = Vec::new();
        if layout.words <= 4 && has_only_rules && compiled.iter().all(Compiled::is_patch) {
            patches.resize(rules.len() * layout.words, Patch::NONE);
            for (rule, dense) in compiled.iter().zip(patches.chunks_exact_mut(layout.words)) {
                rule.patches
                    .iter()
                    .for_each(|&(word, patch)| dense[word as usize] = patch);
            }
        }
        let mut machine = Self {
            blocks: blocks(
                &layout,
                &rules,
                &sample,
                |var| layout.is_small(var),
                &mut memory,
                budget,
            )?,
            free_moves_reach_goals: has_free_moves
                && (!stages.is_empty()
                    || changes_regions
                    || rules
                        .iter()
                        .any(|rule| rule.free && may_make_a_goal_hold(&model, &rule.action))),
            stages,
            changes_regions,
            region_rules: RegionRules::new(&model, &layout),
            has_free_moves,
            computing: (rules.iter().flat_map(|rule| rule.action.expressions()))
                .map(|expr| EVALUATED_PER_WORK + expr.size())
                .sum::<u64>()
                / (EVALUATED_PER_WORK * rules.len().max(1) as u64),
            memory,
            _model_memory: None,
            budget: budget.memory_only(),
            joints: rules
                .iter()
                .map(|rule| (rule.closes, rule.ends.filter(followed)))
                .collect(),
            goal: Program::new(&layout, any_holds(&model.domains, &model.goals)),
            start: Vec::new(),
            operation: None,
            distinct: OnceLock::new(),
            twin_rows: OnceLock::new(),
            backward: OnceLock::new(),
            placement_views: Default::default(),
            model,
            layout,
            rules,
            compiled,
            patches,
            is_unconditional,
            has_plain_runs,
            followers,
            never,
            rows,
        };
        machine.start = machine.pack(&machine.model.start);
        Ok(machine)
    }
}

/// About what a rule and its compiled form take.
fn rule_bytes(rule: &Rule) -> usize {
    let Action {
        condition, writes, ..
    } = &rule.action;
    let table = |write: &(VarId, Write)| {
        if let Write::Map(_, table) = &write.1 {
            8 * table.len()
        } else {
            0
        }
    };
    size_of::<Rule>()
        + size_of::<Compiled>()
        + 2 * size_of_val(condition.tests())
        + 2 * size_of_val(&writes[..])
        + writes.iter().map(table).sum::<usize>()
}

/// False if no goal that fails before `action` can hold after it.
fn may_make_a_goal_hold(model: &Model, action: &Action) -> bool {
    model.goals.iter().any(|goal| {
        let may_mend = |(var, write): &(VarId, Write)| {
            goal.values_of(*var).is_some_and(|wanted| match write {
                Write::Const(value) => {
                    wanted.contains(*value)
                        && action.known(*var).is_none_or(|old| !wanted.contains(old))
                }
                _ => true,
            })
        };
        let is_written = |when: &Expr| when.vars().iter().any(|&var| action.writes_to(var));
        action.writes.iter().any(may_mend) || goal.when().iter().any(is_written)
    })
}

/// `rules` with each test cut down to the values that can occur, and dropped where all of them pass.
pub(super) fn tidied(model: &Model, layout: &Layout, mut rules: Vec<Rule>) -> Vec<Rule> {
    let possible: Vec<ValueSet> = (0..model.domains.len())
        .map(|var| possible(model, layout, var))
        .collect();
    rules.retain_mut(|rule| {
        let action = &mut rule.action;
        let is_tidy = |test: &fewest_model::Test| {
            test.values
                .single()
                .is_some_and(|value| possible[test.var].contains(value))
        };
        if action.condition.tests().iter().all(is_tidy) {
            return true;
        }
        let mut condition = Condition::default();
        for test in action.condition.tests() {
            let values = test.values.intersection(&possible[test.var]);
            if values.is_empty() {
                return false;
            }
            if values != possible[test.var] || values.single().is_some() {
                condition.require_in(test.var, values);
            }
        }
        action
            .condition
            .when()
            .iter()
            .for_each(|expr| condition.require(expr.clone()));
        action.condition = condition;
        action.simplify();
        true
    });
    rules
}

/// The memory for one more copy of `model`, or for its moves lowered.
pub fn reserve_copy(model: &Model, budget: &Budget) -> Result<Reservation, Limit> {
    const MOVE_BYTES: usize = 400;
    budget.reserve(model.moves.len() * MOVE_BYTES)
}
