//! The conditions that every model must meet, and that searches rely on.

use crate::{
    Condition, Effect, Expr, Grid, Model, Move, Op, Operation, RunKey, Stacks, Survey, VarId,
};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// How a model breaks its contract. It is a bug in whatever made the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The start has another length than `domains`, or a value outside its domain.
    Start,
    UnknownVariable(VarId),
    /// An expression was built for another size of this variable.
    WrongDomain(VarId),
    /// One move assigns to this variable twice.
    AssignedTwice(VarId),
    /// Moves that end or continue this run key do not all have one constant cost.
    RunCost(RunKey),
    FreeMovesWithRuns,
    InterchangeableWithRuns,
    /// Interchangeable rows overlap, or differ in length or domains.
    UnlikeRows,
    /// A move names a stage that the model lacks.
    UnknownStage,
    /// A consequence may fail to give this variable a value of its domain.
    UnsafeConsequence(VarId),
    /// Consequences in a model with runs or interchangeable rows.
    MisplacedConsequences,
    /// The variables, the moves or the interchangeable rows are not those of the operation.
    UnlikeOperation,
    /// A grid breaks its own contract, or its cells are not variables of one size whose order matters.
    Grid,
    /// A fill, a clear or a survey is not on the model's grid, or has effects that it may not have.
    Regions,
}

impl Model {
    /// Checks the contract in the comments of [`Model`] and [`Move`], as far as that needs no search.
    pub fn validate(&self) -> Result<(), Flaw> {
        let fits = |(value, size)| value < size;
        let is_sound = self.start.iter().zip(&self.domains).all(fits);
        require(
            is_sound && self.start.len() == self.domains.len(),
            Flaw::Start,
        )?;
        let mut reads = Reads {
            model: self,
            checked: HashSet::new(),
        };
        // The moves of an operation also read its arguments, and are checked with it.
        let mut rules = self.moves.iter().filter(|_| self.operation.is_none());
        rules.try_for_each(|rule| reads.rule(rule))?;
        self.goals
            .iter()
            .try_for_each(|goal| reads.condition(goal))?;
        let mut exprs = (self.never.iter().chain(&self.well_formed)).chain(&self.guide);
        exprs.try_for_each(|expr| reads.expr(expr))?;
        self.turn.iter().try_for_each(|&var| reads.var(var))?;
        self.validate_rows(&reads)?;
        self.validate_stages(&mut reads)?;
        self.validate_operation()?;
        self.validate_regions()?;
        self.validate_runs()
    }

    fn is_on(&self, grid: &Arc<Grid>) -> bool {
        self.grid.as_ref() == Some(grid)
    }

    fn validate_regions(&self) -> Result<(), Flaw> {
        let Some(grid) = &self.grid else {
            return require(!self.changes_regions(), Flaw::Regions);
        };
        let sizes = self.domains.get(..grid.cells()).unwrap_or_default();
        let is_board = !sizes.is_empty()
            && sizes.iter().all(|&size| size == sizes[0])
            && self.interchangeable.is_empty()
            && self.operation.is_none();
        require(is_board && grid.is_sound(), Flaw::Grid)?;
        for rule in &self.moves {
            let Some(fill) = &rule.fill else { continue };
            let fits = self.is_on(&fill.grid) && fill.cell < sizes.len() && fill.value < sizes[0];
            let spares_cells = rule.effects.iter().all(|effect| effect.var >= sizes.len());
            require(fits && spares_cells, Flaw::Regions)?;
        }
        for rule in self.stages.iter().flat_map(|stage| &stage.rules) {
            let Some(clear) = &rule.clear else { continue };
            require(
                self.is_on(&clear.grid) && rule.effects.is_empty(),
                Flaw::Regions,
            )?;
        }
        Ok(())
    }

    fn validate_operation(&self) -> Result<(), Flaw> {
        let stacks = match &self.operation {
            Some(Operation::Stacks(stacks)) => stacks,
            Some(Operation::Script(level)) => {
                return require(self.is_of_script(level), Flaw::UnlikeOperation);
            }
            None => return Ok(()),
        };
        let vars = self.domains.len();
        let is_stack = |row: &Vec<VarId>| {
            !row.is_empty() && (stacks.places.iter()).any(|it| it.clone().eq(row.iter().copied()))
        };
        let mut rows = self.interchangeable.iter().flat_map(|group| &group.rows);
        let plain = stacks.rule();
        let is_sound = stacks.places.iter().cloned().flatten().eq(0..vars)
            && self
                .domains
                .iter()
                .all(|&size| size <= Stacks::MOST_PIECES + 1)
            && stacks.is_sound()
            && self.moves.len() == stacks.moves()
            && self.moves.iter().all(|rule| *rule == plain)
            && self.turn.is_none()
            && rows.all(is_stack);
        require(is_sound, Flaw::UnlikeOperation)
    }

    fn validate_stages(&self, reads: &mut Reads) -> Result<(), Flaw> {
        let mut named = self.moves.iter().flat_map(|rule| &rule.stages);
        require(
            named.all(|&stage| stage < self.stages.len()),
            Flaw::UnknownStage,
        )?;
        for rule in self.stages.iter().flat_map(|stage| &stage.rules) {
            reads.condition(&rule.condition)?;
            reads.effects(&rule.effects)?;
            rule.needs_written
                .iter()
                .try_for_each(|&var| reads.var(var))?;
            for Effect { var, value } in &rule.effects {
                let (low, high) = value.bounds();
                let fits = low >= 0 && high < self.domains[*var].into() && !value.can_fail();
                require(fits, Flaw::UnsafeConsequence(*var))?;
            }
        }
        let is_plain = !self.has_runs() && self.interchangeable.is_empty();
        require(
            is_plain || !self.has_consequences(),
            Flaw::MisplacedConsequences,
        )
    }

    fn validate_rows(&self, reads: &Reads) -> Result<(), Flaw> {
        let mut used = HashSet::new();
        for group in &self.interchangeable {
            for &var in group.rows.iter().flatten() {
                reads.var(var)?;
                require(used.insert(var), Flaw::UnlikeRows)?;
            }
            let domains = |row: &[VarId]| Vec::from_iter(row.iter().map(|&var| self.domains[var]));
            let mut pairs = group.rows.windows(2);
            require(
                pairs.all(|pair| domains(&pair[0]) == domains(&pair[1])),
                Flaw::UnlikeRows,
            )?;
        }
        Ok(())
    }

    fn validate_runs(&self) -> Result<(), Flaw> {
        if !self.has_runs() {
            return Ok(());
        }
        require(!self.has_free_moves(), Flaw::FreeMovesWithRuns)?;
        require(
            self.interchangeable.is_empty(),
            Flaw::InterchangeableWithRuns,
        )?;
        let mut costs: HashMap<RunKey, Vec<&Move>> = HashMap::new();
        for rule in &self.moves {
            for &key in &rule.run.continues {
                costs.entry(key).or_default().push(rule);
            }
        }
        for rule in &self.moves {
            let Some(key) = rule.run.ends else { continue };
            for next in costs.get(&key).into_iter().flatten() {
                let is_alike = rule.cost.as_const().is_some() && rule.cost == next.cost;
                require(is_alike || !may_follow(rule, next), Flaw::RunCost(key))?;
            }
        }
        Ok(())
    }
}

/// False where what `rule` writes plainly fails a test of `next`, as for another piece's move.
fn may_follow(rule: &Move, next: &Move) -> bool {
    rule.effects.iter().all(|effect| {
        let written = match effect.value.op() {
            Op::Const(value) => u32::try_from(*value).ok().map(crate::ValueSet::one),
            Op::Var(source) => rule.condition.values_of(*source).cloned(),
            _ => None,
        };
        let both = written.zip(next.condition.values_of(effect.var));
        both.is_none_or(|(written, tested)| !written.intersection(tested).is_empty())
    })
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    holds.then_some(()).ok_or(flaw)
}

/// Checks the variables that moves and expressions name.
struct Reads<'a> {
    model: &'a Model,
    /// Expressions are shared, and each is walked once.
    checked: HashSet<*const Op>,
}

impl Reads<'_> {
    fn var(&self, var: VarId) -> Result<(), Flaw> {
        require(var < self.model.domains.len(), Flaw::UnknownVariable(var))
    }

    fn expr(&mut self, expr: &Expr) -> Result<(), Flaw> {
        if let Some((var, size)) = expr.only_var() {
            self.var(var)?;
            return require(size == self.model.domains[var], Flaw::WrongDomain(var));
        }
        let parts = expr.op().operands();
        if parts.is_empty() || !self.checked.insert(expr.op()) {
            return Ok(());
        }
        if let Op::Regions(grid, survey, _) = expr.op() {
            let is_beyond = matches!(**survey, Survey::Joined(a, b) if a.max(b) >= grid.cells());
            let fits = self.model.is_on(grid) && parts.len() == grid.cells();
            require(fits && !is_beyond, Flaw::Regions)?;
        }
        parts.iter().try_for_each(|part| self.expr(part))
    }

    fn condition(&mut self, condition: &Condition) -> Result<(), Flaw> {
        condition
            .tests()
            .iter()
            .try_for_each(|test| self.var(test.var))?;
        condition.when().iter().try_for_each(|expr| self.expr(expr))
    }

    fn rule(&mut self, rule: &Move) -> Result<(), Flaw> {
        self.condition(&rule.condition)?;
        self.effects(&rule.effects)?;
        self.expr(&rule.cost)
    }

    fn effects(&mut self, effects: &[Effect]) -> Result<(), Flaw> {
        let mut assigned = HashSet::new();
        for effect in effects {
            self.var(effect.var)?;
            require(assigned.insert(effect.var), Flaw::AssignedTwice(effect.var))?;
            self.expr(&effect.value)?;
        }
        Ok(())
    }
}
