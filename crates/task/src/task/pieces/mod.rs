//! A position as where each piece is, for rules that only rearrange values.
//!
//! Pieces of one value are a *kind*, and are not told apart. A position is a list of *places*:
//! the cells of each kind in turn, in rising order.

mod backward;
mod corrals;
mod lists;
mod mover;
mod regions;
mod sparse;
mod walker;

pub use backward::Backward;
pub use lists::PieceLists;
pub use regions::{CellSet, Regions};
pub use walker::{Push, Walker};

use super::Task;
use crate::resources::budget::{Budget, Reservation, Work};
use crate::task::{Action, Field, Machine, Rule};
use fewest_model::{Condition, Limit, MAX_STEP_COST, Position, Test, Value, ValueSet, VarId};
use foldhash::HashSet;
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// The number of a variable among those that moves change.
pub type Cell = u16;

/// The kind of what is no piece.
pub const BLANK: u16 = u16::MAX;

pub struct Pieces {
    pub machine: Arc<Machine>,
    /// The variable of each cell.
    pub vars: Vec<VarId>,
    fields: Vec<Field>,
    /// What an empty cell holds, if there are such.
    pub blank: Option<Value>,
    pub kinds: Vec<Kind>,
    /// The kind of each value.
    kind_of: Vec<u16>,
    /// The key with every cell empty, and the cell of each of its bits, if every cell can be empty.
    empty: Option<(Vec<u64>, Vec<Cell>)>,
    pub moves: Vec<PieceMove>,
    /// The tests of each goal, by cell.
    pub goals: Vec<Vec<Option<ValueSet>>>,
    pub walker: Option<Walker>,
    /// Whether `moves` are the steps exactly, and not a relaxation of them.
    pub is_exact: bool,
    _memory: Reservation,
}

pub struct Kind {
    pub value: Value,
    /// Where its pieces come in a list of places.
    pub slots: Range<usize>,
    /// Whether some goal minds where they are.
    pub matters: bool,
    /// The moves that may carry one: each with the cells from which and to which,
    /// in order of the latter. Kinds that move alike share one list.
    pub journeys: Arc<[(u32, Cell, Cell)]>,
    /// The cells from which one can still reach a cell where a goal allows it.
    pub live: Vec<bool>,
}

impl Kind {
    /// The cells from which one move may bring such a piece to `cell`.
    pub fn sources(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        sources(&self.journeys, cell)
    }
}

fn sources(journeys: &[(u32, Cell, Cell)], cell: Cell) -> impl Iterator<Item = Cell> {
    let arriving = &journeys[journeys.partition_point(|journey| journey.2 < cell)..];
    arriving
        .iter()
        .take_while(move |journey| journey.2 == cell)
        .map(|journey| journey.1)
}

pub struct PieceMove {
    /// From which cell to which it takes what may be a piece.
    pub sends: SmallVec<[(Cell, Cell); 2]>,
    pub tests: Vec<(Cell, ValueSet)>,
    /// The least that it costs.
    pub cost: u32,
}

impl PieceMove {
    pub fn admits(&self, cell: Cell, value: Value) -> bool {
        self.test(cell).is_none_or(|values| values.contains(value))
    }

    fn test(&self, cell: Cell) -> Option<&ValueSet> {
        self.tests
            .iter()
            .find(|test| test.0 == cell)
            .map(|test| &test.1)
    }
}

impl Pieces {
    pub(super) fn new(task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (machine, model) = (&task.machine, task.model());
        let Some(rules) = machine.all_rules() else {
            return Ok(None);
        };
        let actions = || rules.clone().map(|rule| &rule.action);
        let sends: Option<Vec<_>> = actions()
            .map(|action| action.permutation(|_| true))
            .collect();
        let vars = BTreeSet::from_iter(sends.iter().flatten().flatten().map(|send| send.0));

        let fits = (1..usize::from(Cell::MAX)).contains(&vars.len())
            && vars.iter().all(|&var| model.domains[var] <= 1 << 16)
            && task.premises().only_rearrange(&vars, &model.start);
        let Some(sends) = sends.filter(|_| fits && model.interchangeable.is_empty()) else {
            return Ok(None);
        };
        let vars = Vec::from_iter(vars);
        let cell = |var: VarId| vars.binary_search(&var).ok().map(|cell| cell as Cell);
        let blank = machine.blank();
        // The other variables never change, so their tests pass always or never.
        let tests = |condition: &Condition| {
            let holds = |test: &Test| {
                cell(test.var).is_some() || test.values.contains(model.start[test.var])
            };
            let tests = condition.tests().iter();
            let on_cells = tests
                .clone()
                .filter_map(|test| Some((cell(test.var)?, test.values.clone())));
            tests.clone().all(holds).then(|| Vec::from_iter(on_cells))
        };
        let piece_move = |(action, sends): (&Action, Vec<(VarId, VarId)>)| {
            let carried = sends
                .into_iter()
                .filter(|send| blank.is_none() || action.known(send.0) != blank);
            Some(PieceMove {
                sends: carried
                    .filter_map(|(from, to)| cell(from).zip(cell(to)))
                    .collect(),
                tests: tests(&action.condition)?,
                cost: action.least_cost().min(MAX_STEP_COST) as u32,
            })
        };
        let by_cell = |tests: Vec<(Cell, ValueSet)>| {
            let mut goal = vec![None; vars.len()];
            tests
                .into_iter()
                .for_each(|(cell, values)| goal[usize::from(cell)] = Some(values));
            goal
        };
        let is_tests_alone = |action: &Action| {
            action.condition.when().is_empty()
                && action.after.is_empty()
                && action.cost.as_const().is_some()
        };
        let goals = task.plain_goals();
        let mut pieces = Self {
            _memory: budget.reserve(2 * machine.bytes() + 32 * goals.len() * vars.len())?,
            machine: Arc::clone(machine),
            moves: actions().zip(sends).filter_map(piece_move).collect(),
            goals: goals.iter().filter_map(tests).map(by_cell).collect(),
            is_exact: actions().all(is_tests_alone)
                && !rules.clone().any(Rule::can_fail)
                && model.never.is_empty()
                && !machine.has_runs()
                && machine.ground().is_some()
                && model.turn.is_none(),
            empty: blank.and_then(|blank| empty_board(machine, &vars, blank)),
            fields: vars.iter().map(|&var| machine.layout.fields[var]).collect(),
            vars,
            blank,
            kinds: Vec::new(),
            kind_of: Vec::new(),
            walker: None,
        };
        pieces.sort_into_kinds(budget)?;
        if goals.iter().all(|goal| goal.when().is_empty()) {
            pieces.walker = Walker::find(&pieces);
        }
        Ok(Some(pieces))
    }

    fn sort_into_kinds(&mut self, budget: &Budget) -> Result<(), Limit> {
        let start = &self.machine.model().start;
        let mut values = Vec::from_iter(self.vars.iter().map(|&var| start[var]));
        values.sort_unstable();
        self.kind_of = vec![BLANK; values[values.len() - 1] as usize + 1];
        values.retain(|&value| Some(value) != self.blank);
        let (mut first, mut lists) = (0, HashSet::default());
        for alike in values.chunk_by(|a, b| a == b) {
            budget.check()?;
            self.kind_of[alike[0] as usize] = self.kinds.len() as u16;
            let mut kind = self.kind(alike[0], first..first + alike.len());
            match lists.get(&kind.journeys) {
                Some(shared) => kind.journeys = Arc::clone(shared),
                None => {
                    self._memory.grow(size_of_val(&kind.journeys[..]))?;
                    lists.insert(Arc::clone(&kind.journeys));
                }
            }
            self._memory.grow(kind.live.len())?;
            self.kinds.push(kind);
            first += alike.len();
        }
        Ok(())
    }

    fn kind(&self, value: Value, slots: Range<usize>) -> Kind {
        let mut journeys = Vec::new();
        for (rule, number) in self.moves.iter().zip(0..) {
            let sends = rule.sends.iter().filter(|send| rule.admits(send.0, value));
            journeys.extend(sends.map(|&(from, to)| (number, from, to)));
        }
        journeys.sort_by_key(|journey| journey.2);
        let mut live = vec![false; self.cells()];
        let mut matters = false;
        for goal in 0..self.goals.len() {
            let (required, allowed) = self.homes(goal, value, slots.len());
            let is_wall = |test: &Option<ValueSet>| {
                test.as_ref().is_some_and(|values| {
                    !values.contains(value) && self.blank.is_none_or(|blank| values.contains(blank))
                })
            };
            matters |= !required.is_empty() || self.goals[goal].iter().any(is_wall);
            required
                .iter()
                .chain(&allowed)
                .for_each(|&cell| live[usize::from(cell)] = true);
        }
        let mut pending =
            Vec::from_iter((0..self.cells() as Cell).filter(|&cell| live[usize::from(cell)]));
        while let Some(cell) = pending.pop() {
            for from in sources(&journeys, cell) {
                if !std::mem::replace(&mut live[usize::from(from)], true) {
                    pending.push(from);
                }
            }
        }
        Kind {
            value,
            slots,
            matters,
            journeys: journeys.into(),
            live,
        }
    }

    /// The cells where a goal needs one of `count` pieces of `value`, and those where it allows the rest.
    pub fn homes(&self, goal: usize, value: Value, count: usize) -> (Vec<Cell>, Vec<Cell>) {
        let (mut required, mut allowed) = (Vec::new(), Vec::new());
        for (test, cell) in self.goals[goal].iter().zip(0..) {
            match test {
                Some(values) if values.single() == Some(value) => required.push(cell),
                Some(values) if !values.contains(value) => {}
                _ => allowed.push(cell),
            }
        }
        if required.len() >= count {
            allowed.clear();
        } else if required.len() + allowed.len() == count {
            required.append(&mut allowed);
        }
        (required, allowed)
    }

    pub fn cells(&self) -> usize {
        self.vars.len()
    }

    /// How many pieces there are.
    pub fn len(&self) -> usize {
        self.kinds.last().map_or(0, |kind| kind.slots.end)
    }

    /// Fills in the places of a key of the machine.
    pub fn read(&self, key: &[u64], places: &mut [Cell]) {
        let mut next = SmallVec::<[u16; 128]>::from_iter(
            self.kinds.iter().map(|kind| kind.slots.start as u16),
        );
        let (layout, is_sparse) = (&self.machine.layout, 3 * places.len() < self.cells());
        let mut note = |cell: Cell| {
            let code = self.fields[usize::from(cell)].get(key);
            let kind = self.kind_of[layout.value(self.vars[usize::from(cell)], code) as usize];
            if let Some(slot) = next.get_mut(usize::from(kind)) {
                places[usize::from(*slot)] = cell;
                *slot += 1;
            }
        };
        // Skipping empty cells pays only where most are.
        let Some((empty, cells)) = self.empty.as_ref().filter(|_| is_sparse) else {
            return (0..self.cells() as Cell).for_each(note);
        };
        for ((word, empty), cells) in key.iter().zip(empty).zip(cells.chunks_exact(64)) {
            let mut filled = word ^ empty;
            while let Some(&cell) = cells.get(filled.trailing_zeros() as usize) {
                note(cell);
                filled &= !self.fields[usize::from(cell)].in_place();
            }
        }
    }

    /// Writes the machine's key for `places`: the inverse of [`Self::read`].
    pub fn pack(&self, places: &[Cell], key: &mut [u64]) {
        let Some((empty, _)) = &self.empty else {
            return key.copy_from_slice(&self.machine.pack(&self.position(places)));
        };
        key.copy_from_slice(empty);
        for kind in &self.kinds {
            for cell in places[kind.slots.clone()].iter().map(|&at| usize::from(at)) {
                let code = self.machine.layout.code(self.vars[cell], kind.value);
                self.fields[cell].set(key, code.expect("a move brought the piece here"));
            }
        }
    }

    /// About the work of [`Self::pack`].
    pub fn packing_work(&self) -> Work {
        match self.empty {
            Some(_) => 2 + self.len() as Work / 2,
            None => 8 + self.cells() as Work / 2,
        }
    }

    /// The position that has the pieces at `places`.
    pub fn position(&self, places: &[Cell]) -> Position {
        let mut position = self.machine.model().start.clone();
        self.vars
            .iter()
            .for_each(|&var| position[var] = self.blank.unwrap_or(0));
        for kind in &self.kinds {
            for &cell in &places[kind.slots.clone()] {
                position[self.vars[usize::from(cell)]] = kind.value;
            }
        }
        position
    }
}

/// Fields lie in the order of their variables, so the bits that differ give the cells in order.
fn empty_board(machine: &Machine, vars: &[VarId], blank: Value) -> Option<(Vec<u64>, Vec<Cell>)> {
    let (mut key, mut cells) = (
        machine.start().to_vec(),
        vec![Cell::MAX; 64 * machine.words()],
    );
    for (&var, cell) in vars.iter().zip(0..) {
        let field = machine.layout.fields[var];
        field.set(&mut key, machine.layout.code(var, blank)?);
        cells[(64 * field.word + field.shift) as usize..][..field.bits() as usize].fill(cell);
    }
    // Other variables never change, and have no bits unless the machine is for any position.
    let has_others =
        machine.bits() as usize > cells.iter().filter(|&&cell| cell != Cell::MAX).count();
    (!has_others).then_some((key, cells))
}
