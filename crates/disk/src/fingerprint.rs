//! Hashes of what a model means and of how its positions are packed.
//!
//! Work folders record both, so a change to either shuts out the folders that users already have.
//! A test resumes a folder from the first release to catch that.

use fewest_model::{
    Arithmetic, Comparison, Condition, Effect, Expr, Grid, Model, Move, Op, Operation, Stage,
    Survey, Take, ValueSet,
};
use fewest_search::{Description, Machine, Symmetry};
use std::collections::HashMap;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A hash of what a model means, the same in every release. The goal is left out unless it is `sought`.
pub fn of_model(model: &Model, sought: bool) -> u128 {
    let known = &mut HashMap::new();
    let mut digest = Digest::new(known);
    digest.numbers(&model.domains);
    digest.numbers(&model.start);
    digest.list(&model.moves, Digest::rule);
    digest.list(&model.never, Digest::expr);
    digest.list(&model.interchangeable, |digest, group| {
        digest.list(&group.rows, |digest, row| digest.indices(row));
    });
    model.turn.inspect(|&var| digest.number(var as u64));
    // Models that have neither keep the fingerprints that they always had.
    if model.has_free_moves() || model.has_consequences() {
        digest.list(&model.moves, |digest, rule| {
            digest.number(rule.free.into());
            digest.list(&rule.stages, |digest, &stage| digest.number(stage as u64));
        });
        digest.list(&model.stages, Digest::stage);
    }
    if let Some(Operation::Stacks(stacks)) = &model.operation {
        digest.list(&stacks.places, |digest, vars| {
            digest.number(vars.end as u64)
        });
        digest.number(match stacks.take {
            Take::One => 0,
            Take::Run => 1,
            Take::Any => 2,
        });
        digest.expr(&stacks.allow);
        stacks.leave.iter().for_each(|leave| digest.expr(leave));
    }
    if let Some(Operation::Script(level)) = &model.operation {
        digest.list(level.identity().as_bytes(), |digest, &byte| {
            digest.number(byte.into())
        });
    }
    if let Some(grid) = model.grid.as_ref().filter(|_| model.changes_regions()) {
        digest.grid(grid);
        digest.list(&model.moves, |digest, rule| {
            digest.list(rule.fill.as_slice(), |digest, fill| {
                digest.indices(&[fill.cell, fill.is_first.into(), fill.least]);
                digest.number(fill.value.into());
            });
        });
        for rule in model.stages.iter().flat_map(|stage| &stage.rules) {
            digest.list(rule.clear.as_slice(), |digest, clear| {
                digest.indices(&[clear.least, clear.straight.into()]);
                digest.values(&clear.values);
            });
        }
    }
    if sought {
        digest.list(&model.goals, Digest::condition);
    }
    digest.hasher.digest128()
}

pub(crate) fn of_encoding(machine: &Machine, symmetry: &Symmetry) -> u128 {
    let mut description = Description::default();
    machine.describe_keys(&mut description);
    symmetry.describe(&mut description);
    xxh3_128(&description.0)
}

struct Digest<'k> {
    hasher: Xxh3Default,
    /// Expressions are shared, and each is walked once.
    known: &'k mut HashMap<*const Op, u128>,
}

impl<'k> Digest<'k> {
    fn new(known: &'k mut HashMap<*const Op, u128>) -> Self {
        let hasher = Xxh3Default::new();
        Self { hasher, known }
    }

    fn number(&mut self, number: u64) {
        self.hasher.update(&number.to_le_bytes());
    }

    fn list<T>(&mut self, items: &[T], mut each: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| each(self, item));
    }

    fn numbers(&mut self, numbers: &[u32]) {
        self.list(numbers, |digest, &number| digest.number(number.into()));
    }

    fn indices(&mut self, indices: &[usize]) {
        self.list(indices, |digest, &index| digest.number(index as u64));
    }

    fn values(&mut self, values: &ValueSet) {
        let ends = values.ranges().flat_map(|range| [range.start, range.end]);
        self.numbers(&ends.collect::<Vec<_>>());
    }

    fn test(&mut self, var: usize, values: &ValueSet) {
        self.number(var as u64);
        self.values(values);
    }

    fn grid(&mut self, grid: &Grid) {
        for lists in [&grid.neighbours, &grid.lines] {
            self.list(lists, |digest, cells| digest.indices(cells));
        }
    }

    fn condition(&mut self, condition: &Condition) {
        self.list(condition.tests(), |digest, test| {
            digest.test(test.var, &test.values)
        });
        self.list(condition.when(), Self::expr);
    }

    fn effect(&mut self, effect: &Effect) {
        self.number(effect.var as u64);
        self.expr(&effect.value);
    }

    fn stage(&mut self, stage: &Stage) {
        self.number(stage.repeats.into());
        self.list(&stage.rules, |digest, rule| {
            digest.condition(&rule.condition);
            digest.list(&rule.effects, Self::effect);
            digest.number(rule.needs_written.map_or(0, |var| var as u64 + 1));
        });
    }

    fn rule(&mut self, rule: &Move) {
        self.condition(&rule.condition);
        self.list(&rule.effects, Self::effect);
        self.expr(&rule.cost);
        self.number(rule.run.opens.into());
        self.numbers(&rule.run.continues);
        self.numbers(rule.run.ends.as_slice());
    }

    fn expr(&mut self, expr: &Expr) {
        let op = expr.op();
        // A site is a place in the file, which a new comment may move.
        if let Op::At(_, inner) = op {
            return self.expr(inner);
        }
        let address = std::ptr::from_ref(op);
        if !self.known.contains_key(&address) {
            let mut digest = Digest::new(self.known);
            digest.number(code(op));
            match op {
                Op::Const(value) => digest.number(value.cast_unsigned()),
                Op::Var(var) => digest.number(*var as u64),
                Op::In(var, values) => digest.test(*var, values),
                _ => digest.list(op.operands(), Digest::expr),
            }
            if let Op::Regions(grid, survey, _) = op {
                digest.grid(grid);
                match &**survey {
                    Survey::Count(values) => digest.values(values),
                    Survey::Joined(a, b) => digest.indices(&[*a, *b]),
                }
            }
            let hash = digest.hasher.digest128();
            self.known.insert(address, hash);
        }
        self.hasher.update(&self.known[&address].to_le_bytes());
    }
}

/// A new operation takes a new number.
fn code(op: &Op) -> u64 {
    match op {
        Op::Const(_) => 0,
        Op::Var(_) => 1,
        Op::In(..) => 2,
        Op::Sum(_) => 3,
        Op::Arithmetic(Arithmetic::Sub, _) => 4,
        Op::Arithmetic(Arithmetic::Mul, _) => 5,
        Op::Arithmetic(Arithmetic::Div, _) => 6,
        Op::Arithmetic(Arithmetic::Mod, _) => 7,
        Op::Min(_) => 8,
        Op::Max(_) => 9,
        Op::Compare(Comparison::Eq, _) => 10,
        Op::Compare(Comparison::Ne, _) => 11,
        Op::Compare(Comparison::Lt, _) => 12,
        Op::Compare(Comparison::Le, _) => 13,
        Op::Not(_) => 14,
        Op::All(_) => 15,
        Op::Any(_) => 16,
        Op::If(_) => 17,
        Op::Select(_) => 18,
        Op::Fail(_) => 19,
        Op::At(..) => 20,
        Op::Regions(_, survey, _) => match **survey {
            Survey::Count(_) => 21,
            Survey::Joined(..) => 22,
        },
    }
}
