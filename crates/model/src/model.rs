//! A compiled puzzle.

use crate::{Condition, Expr, Fill, Grid, Position, Stacks, Stage, StageId, Value, VarId, Witness};
use std::sync::Arc;

/// Variables, moves, legality and the goal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Model {
    /// How many values each variable has; at least 1.
    pub domains: Vec<u32>,
    pub start: Position,
    /// The board, if its first variables are the cells of one. Every [`Fill`] and every
    /// [`Clear`](crate::Clear) has this grid. Without those, it is no part of what the model means.
    pub grid: Option<Arc<Grid>>,
    pub moves: Vec<Move>,
    /// What the moves do and where they are allowed, if their rules do not say. Each of them is
    /// then a [`Stacks::rule`], or a default one for a key.
    pub operation: Option<Operation>,
    /// The consequences that moves refer to. A model that has any has neither runs nor
    /// interchangeable rows.
    pub stages: Vec<Stage>,
    pub endless: Witness,
    /// A position where one of these is not zero is illegal. Tested after every move of a step.
    pub never: Vec<Expr>,
    /// A position is a goal when one of these holds there, or after free moves alone.
    pub goals: Vec<Condition>,
    /// The author's estimate of how far a position is from a goal. No proof, bound or count reads it.
    pub guide: Option<Expr>,
    /// Rows whose order is no part of a position. Moves, `never` and `goals` must not depend on
    /// that order, and a model that has such rows has no runs.
    pub interchangeable: Vec<Interchangeable>,
    /// A variable that only says whose turn it is. A run that changes nothing else is no step.
    pub turn: Option<VarId>,
    /// What a position that no move led to must satisfy to be offered as a start.
    /// Searches from the start never read it.
    pub well_formed: Vec<Expr>,
}

/// Moves on structured state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Stacks(Stacks),
    /// The keys of a PuzzleScript level, as in [`Model::of_script`].
    Script(Arc<fewest_script::Level>),
}

/// Rows of variables, with the same domains column by column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interchangeable {
    pub rows: Vec<Vec<VarId>>,
}

/// One ground rule. It is illegal where an effect would leave its variable's domain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub condition: Condition,
    /// Assigned all at once, at most one for each variable.
    pub effects: Vec<Effect>,
    /// Made together with the effects, which then assign to no cell. Where it has no cells to
    /// change, the move is refused before its condition is looked at.
    pub fill: Option<Fill>,
    /// From 1 to [`crate::MAX_STEP_COST`]. A run costs what its first move does; moves that can
    /// share a run have the same constant cost.
    pub cost: Expr,
    pub run: Run,
    /// Whether it costs nothing, whatever `cost` says. A step is then any number of free moves
    /// and one paid move that changes something. A model with free moves has no runs.
    pub free: bool,
    /// Run in this order after its effects. `never`, the goals and whether the move changed
    /// anything are judged only after the last.
    pub stages: Vec<StageId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub var: VarId,
    /// Evaluated on the position before the move.
    pub value: Expr,
}

/// Where a run stands, such as "the piece now on this cell, heading left". Keys are small numbers.
pub type RunKey = u32;

/// How a move joins with others into one step: `b` may follow `a` when `b.continues` has `a.ends`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// Whether a step may begin with this move.
    pub opens: bool,
    pub continues: Vec<RunKey>,
    pub ends: Option<RunKey>,
}

impl Default for Run {
    /// A move that is a step on its own and joins nothing.
    fn default() -> Self {
        Self {
            opens: true,
            continues: Vec::new(),
            ends: None,
        }
    }
}

impl Default for Move {
    /// A move of cost 1 that is always allowed and does nothing.
    fn default() -> Self {
        Self {
            condition: Condition::default(),
            effects: Vec::new(),
            fill: None,
            cost: Expr::constant(1),
            run: Run::default(),
            free: false,
            stages: Vec::new(),
        }
    }
}

impl Move {
    pub fn assign(&mut self, var: VarId, value: Expr) {
        self.effects.push(Effect { var, value });
    }

    /// Requires `var` to be `from`, and makes it `to`: the fastest kind of rule, and one that
    /// a search can run backward.
    pub fn change(&mut self, var: VarId, from: Value, to: Value) {
        self.condition.require_value(var, from);
        if from != to {
            self.assign(var, Expr::constant(to.into()));
        }
    }
}

impl Model {
    /// Adds a variable of `size` values that starts at `start`.
    pub fn add_var(&mut self, size: u32, start: Value) -> VarId {
        self.domains.push(size);
        self.start.push(start);
        self.domains.len() - 1
    }

    /// The value of `var`, as an expression.
    pub fn var(&self, var: VarId) -> Expr {
        Expr::var(var, self.domains[var])
    }

    /// Whether any move can continue another.
    pub fn has_runs(&self) -> bool {
        self.moves.iter().any(|rule| !rule.run.continues.is_empty())
    }

    pub fn has_free_moves(&self) -> bool {
        self.moves.iter().any(|rule| rule.free)
    }

    /// Whether every step costs 1.
    pub fn has_unit_costs(&self) -> bool {
        self.moves
            .iter()
            .all(|rule| rule.free || rule.cost.as_const() == Some(1))
    }
}
