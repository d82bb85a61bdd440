//! Puzzles whose moves are always legal and add constants to variables, modulo their sizes, as in
//! Lights Out. A solution is then only how often each move is made, and solves linear equations.

use crate::resources::budget::{Budget, Reservation, Work};
use crate::task::{Ground, Rule, Write};
use fewest_model::{Condition, Cost, Limit, Position, Test, Value, VarId};
use foldhash::HashMap;
use std::cmp::Reverse;

/// Residues are bytes, and the equations a dense matrix.
const MAX_MODULUS: usize = 255;
const MAX_MATRIX: usize = 1 << 26;

/// Residues modulo [`LinearTask::modulus`]. One modulo a divisor of that is scaled up to fit.
pub type Vector = Vec<u8>;

pub struct LinearTask {
    pub modulus: usize,
    /// For each variable, its values in the order that moves turn through them, from the start's.
    cycles: Vec<Vec<Value>>,
    pub dials: Vec<Dial>,
}

/// The moves that add multiples of one vector.
pub struct Dial {
    vector: Vector,
    /// For each multiple: its least cost, and the multiple that the last move of that adds.
    pub turns: Vec<(Cost, usize)>,
    pub moves: usize,
}

/// The equations for some of the variables, in Howell form: an echelon form that serves for any
/// modulus (Howell 1986). A row is what some moves add, and then how far they turn each dial.
pub struct Equations {
    modulus: usize,
    vars: Vec<VarId>,
    /// Each with its first column that is not zero.
    rows: Vec<(usize, Vector)>,
    pub work: Work,
    _memory: Reservation,
}

/// Adds `times` times `other` to `vector`.
#[inline(always)]
pub fn add_multiple(vector: &mut [u8], other: &[u8], times: usize, modulus: usize) {
    let (mut times, modulus) = ((times % modulus) as u16, modulus as u16);
    if times == 1 {
        for (own, &other) in vector.iter_mut().zip(other) {
            let sum = u16::from(*own) + u16::from(other);
            *own = sum.min(sum.wrapping_sub(modulus)) as u8;
        }
        times = 0;
    }
    for (own, &other) in vector.iter_mut().zip(other).filter(|_| times > 0) {
        *own = ((u16::from(*own) + times * u16::from(other)) % modulus) as u8;
    }
}

impl LinearTask {
    pub fn new(machine: &Ground, start: &[Value]) -> Option<Self> {
        let turns_itself =
            |(var, write): &(VarId, Write)| matches!(write, Write::Map(source, _) if source == var);
        let size = machine.rules.len() + start.len();
        if !machine.is_always_legal()
            || !machine
                .rules
                .iter()
                .all(|rule| rule.action.writes.iter().all(turns_itself))
            || size * size > MAX_MATRIX
        {
            return None;
        }
        let mut cycles = Vec::from_iter(start.iter().map(|&value| vec![value]));
        for (var, write) in machine.rules.iter().flat_map(|rule| &rule.action.writes) {
            let next =
                |&value: &Value| Some(write.image(value)).filter(|&next| next != start[*var]);
            let cycle = Vec::from_iter(
                std::iter::successors(Some(start[*var]), next).take(MAX_MODULUS + 1),
            );
            if cycle.len() > cycles[*var].len() {
                cycles[*var] = cycle;
            }
        }
        let lcm = |modulus: usize, cycle: &Vec<Value>| {
            Some(num_integer::lcm(modulus, cycle.len())).filter(|&lcm| lcm <= MAX_MODULUS)
        };
        let mut task = Self {
            modulus: cycles.iter().try_fold(1, lcm)?,
            cycles,
            dials: Vec::new(),
        };
        let mut moves = Vec::new();
        for Rule { action, .. } in machine.rules {
            let mut vector = vec![0; start.len()];
            for (var, write) in &action.writes {
                let cycle = &task.cycles[*var];
                let by = cycle
                    .iter()
                    .position(|&value| value == write.image(cycle[0]))?;
                let is_shift = (0..cycle.len())
                    .all(|at| write.image(cycle[at]) == cycle[(at + by) % cycle.len()]);
                vector[*var] = is_shift.then_some((by * task.modulus / cycle.len()) as u8)?;
            }
            let order = task.modulus
                / vector.iter().fold(task.modulus, |gcd, &entry| {
                    num_integer::gcd(gcd, entry.into())
                });
            moves.push((Reverse(order), vector, action.least_cost()));
        }
        moves.sort();
        let mut multiples = HashMap::<Vector, (usize, usize)>::default();
        for (Reverse(order), vector, cost) in moves.into_iter().filter(|rule| rule.0.0 > 1) {
            if !multiples.contains_key(&vector) {
                let mut multiple = vector.clone();
                for times in 1..order {
                    multiples
                        .entry(multiple.clone())
                        .or_insert((task.dials.len(), times));
                    add_multiple(&mut multiple, &vector, 1, task.modulus);
                }
                let turns = (0..order)
                    .map(|times| (if times == 0 { 0 } else { Cost::MAX }, 0))
                    .collect();
                task.dials.push(Dial {
                    vector: vector.clone(),
                    turns,
                    moves: 0,
                });
            }
            let (dial, times) = multiples[&vector];
            task.dials[dial].add_move(times, cost);
        }
        Some(task)
    }

    /// What must be added to each variable that `goal` tests. `None` unless each test leaves one
    /// value or all, and `Some(None)` if one leaves none.
    pub fn target(&self, goal: &Condition) -> Option<Option<Vec<(VarId, u8)>>> {
        let mut target = Vec::new();
        for Test { var, values } in goal.tests() {
            let cycle = &self.cycles[*var];
            match Vec::from_iter((0..cycle.len()).filter(|&at| values.contains(cycle[at])))[..] {
                [] => return Some(None),
                [at] => target.push((*var, (at * self.modulus / cycle.len()) as u8)),
                ref several if several.len() == cycle.len() => {}
                _ => return None,
            }
        }
        goal.when().is_empty().then_some(Some(target))
    }

    /// How many times a dial is turned, given its entry in a row.
    pub fn multiple(&self, dial: usize, entry: u8) -> usize {
        usize::from(entry) * self.dials[dial].turns.len() / self.modulus
    }

    /// The positions on a cheapest way to turn the dials so far.
    pub fn path(&self, entries: &[u8]) -> Vec<Position> {
        let mut sum = vec![0; self.cycles.len()];
        let position = |sum: &[u8]| {
            self.cycles
                .iter()
                .zip(sum)
                .map(|(cycle, &at)| cycle[usize::from(at) * cycle.len() / self.modulus])
                .collect()
        };
        let mut path = vec![position(&sum)];
        for (index, (dial, &entry)) in self.dials.iter().zip(entries).enumerate() {
            let mut left = self.multiple(index, entry);
            while left != 0 {
                add_multiple(&mut sum, &dial.vector, dial.turns[left].1, self.modulus);
                path.push(position(&sum));
                left = (left + dial.turns.len() - dial.turns[left].1) % dial.turns.len();
            }
        }
        path
    }

    pub fn equations(&self, vars: Vec<VarId>, budget: &Budget) -> Result<Equations, Limit> {
        let (modulus, width) = (self.modulus, vars.len() + self.dials.len());
        let mut equations = Equations {
            _memory: budget.reserve(2 * width * self.dials.len())?,
            modulus,
            vars,
            rows: Vec::new(),
            work: 0,
        };
        let row = |(index, dial): (usize, &Dial)| {
            let mut row = Vec::from_iter(equations.vars.iter().map(|&var| dial.vector[var]));
            row.resize(width, 0);
            row[equations.vars.len() + index] = (modulus / dial.turns.len()) as u8;
            row
        };
        let mut rest = Vec::from_iter(self.dials.iter().enumerate().map(row));
        for column in 0..width {
            budget.check()?;
            let Some(first) = rest.iter().position(|row| row[column] != 0) else {
                continue;
            };
            let mut pivot = rest.remove(first);
            for row in &mut rest {
                // Euclid's algorithm, on whole rows.
                while row[column] != 0 {
                    if row[column] < pivot[column] {
                        std::mem::swap(row, &mut pivot);
                    }
                    let times = modulus - usize::from(row[column] / pivot[column]);
                    add_multiple(&mut row[column..], &pivot[column..], times, modulus);
                    equations.work += 1 + (width - column) as Work / 64;
                }
            }
            // The first multiple of the pivot that clears this column may not clear the others.
            let mut wrapped = vec![0; width];
            add_multiple(
                &mut wrapped,
                &pivot,
                equations.radix(pivot[column]),
                modulus,
            );
            rest.extend(wrapped.iter().any(|&entry| entry != 0).then_some(wrapped));
            equations.rows.push((column, pivot));
        }
        Ok(equations)
    }
}

impl Dial {
    fn add_move(&mut self, times: usize, cost: Cost) {
        let order = self.turns.len();
        self.moves += 1;
        // Twice round covers every cycle that this move goes through.
        for first in 0..num_integer::gcd(order, times) {
            for step in 0..2 * order {
                let from = (first + step * times) % order;
                let (further, to) = (
                    self.turns[from].0.saturating_add(cost),
                    &mut self.turns[(from + times) % order],
                );
                if further < to.0 {
                    *to = (further, times);
                }
            }
        }
    }
}

impl Equations {
    /// How many multiples of `pivot` there are.
    fn radix(&self, pivot: u8) -> usize {
        self.modulus / num_integer::gcd(self.modulus, pivot.into())
    }

    /// One way to turn the dials that adds `target` to its variables.
    pub fn solve(&self, mut target: Vector, dials: usize) -> Option<Vector> {
        target.resize(self.vars.len() + dials, 0);
        let mut sum = vec![0; target.len()];
        for (column, row) in self.rows.iter().take_while(|row| row.0 < self.vars.len()) {
            let hits = |&times: &usize| {
                (usize::from(sum[*column]) + times * usize::from(row[*column])) % self.modulus
                    == usize::from(target[*column])
            };
            let times = (0..self.modulus).find(hits)?;
            add_multiple(&mut sum, row, times, self.modulus);
        }
        let turns = sum.split_off(self.vars.len());
        (sum == target[..sum.len()]).then_some(turns)
    }

    /// The ways to turn the dials that change nothing: each is one sum of these, with each taken
    /// fewer times than the number beside it. Those of each prefix make a group.
    pub fn kernel(&self) -> Vec<(Vector, usize)> {
        let idle = self
            .rows
            .iter()
            .rev()
            .take_while(|row| row.0 >= self.vars.len());
        idle.map(|(column, row)| (row[self.vars.len()..].to_vec(), self.radix(row[*column])))
            .collect()
    }
}
