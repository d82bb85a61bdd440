//! Splits a move that computes into several that only test, copy and set.
//!
//! A search runs those from tables, can undo them, and can see their symmetries. The split is
//! only an optimisation, so it has its own small budget and gives up without an error.

use fewest_model::{Condition, Expr, Move, Op, ValueSet, VarId};

/// The most moves that splitting may leave in a model.
const MOST_MOVES: usize = 16_384;
/// The most that one move may become.
const MOST_CASES: usize = 512;
/// Nodes of expressions rebuilt, in all.
const MOST_WORK: u64 = 1_500_000;

/// The move with what its tests fix put into its expressions, and without effects that change nothing.
pub(crate) fn simplified(rule: &Move) -> Move {
    let known = |condition: &Condition, var| condition.values_of(var)?.single();
    let mut condition = tests_of(&rule.condition);
    for when in rule.condition.when() {
        condition.require(when.assuming(&|var| known(&rule.condition, var)));
    }
    let known = |var| known(&condition, var);
    let mut effects = rule.effects.clone();
    effects.retain_mut(|effect| {
        effect.value = effect.value.assuming(&known);
        match effect.value.op() {
            Op::Var(source) => *source != effect.var,
            Op::Const(value) => known(effect.var).map(i64::from) != Some(*value),
            _ => true,
        }
    });
    Move {
        fill: rule.fill.clone(),
        cost: rule.cost.assuming(&known),
        run: rule.run.clone(),
        free: rule.free,
        stages: rule.stages.clone(),
        condition,
        effects,
    }
}

pub(crate) fn tests_of(condition: &Condition) -> Condition {
    let mut tests = Condition::default();
    for test in condition.tests() {
        tests.require_in(test.var, test.values.clone());
    }
    tests
}

/// The same moves, as plain as they can cheaply be made. Each part keeps its move's label.
pub(crate) fn split_all<L: Clone>(moves: Vec<(L, Move)>, domains: &[u32]) -> Vec<(L, Move)> {
    let mut splitter = Splitter { domains, work: 0 };
    let least_work = moves.iter().map(|(_, rule)| splitter.first_step_work(rule));
    if least_work.fold(0, u64::saturating_add) > MOST_WORK {
        return moves;
    }
    let mut split = Vec::new();
    for (label, rule) in &moves {
        let mut cases = Vec::new();
        if splitter.split(rule.clone(), &mut 0, &mut cases).is_none() {
            cases = vec![rule.clone()];
        }
        split.extend(cases.into_iter().map(|case| (label.clone(), case)));
        // Splitting only some of the moves would hide the symmetries between them.
        if split.len() > MOST_MOVES || splitter.work > MOST_WORK {
            return moves;
        }
    }
    split
}

struct Splitter<'a> {
    domains: &'a [u32],
    work: u64,
}

impl Splitter<'_> {
    fn values_of(&self, rule: &Move, var: VarId) -> ValueSet {
        let all = || ValueSet::range(0..self.domains[var]);
        rule.condition.values_of(var).cloned().unwrap_or_else(all)
    }

    /// The work of looking at a move and, unless they are too many, of making its cases.
    fn first_step_work(&self, rule: &Move) -> u64 {
        let cases = pivot(rule).map_or(0, |var| self.values_of(rule, var).len() as usize);
        work_of(rule, if cases > MOST_CASES { 0 } else { cases })
    }

    /// A case is made only when its turn comes, since most attempts are given up long before.
    fn split(&mut self, rule: Move, tried: &mut usize, cases: &mut Vec<Move>) -> Option<()> {
        let Some(var) = pivot(&rule) else {
            self.work += work_of(&rule, 0);
            cases.push(rule);
            return Some(());
        };
        let values = self.values_of(&rule, var);
        *tried += values.len() as usize;
        self.work += work_of(
            &rule,
            if *tried > MOST_CASES {
                0
            } else {
                values.len() as usize
            },
        );
        if *tried > MOST_CASES || self.work > MOST_WORK {
            return None;
        }
        for value in values.iter() {
            let mut case = rule.clone();
            case.condition.require_value(var, value);
            let case = simplified(&case);
            if !case.condition.is_impossible() {
                self.split(case, tried, cases)?;
            }
        }
        Some(())
    }
}

/// That of looking at a move and making some cases of it.
fn work_of(rule: &Move, cases: usize) -> u64 {
    let size: u64 = computed_parts(rule).map(Expr::size).sum();
    size + cases as u64 * (size + rule.effects.len() as u64)
}

/// The expressions of a move that a table cannot stand in for.
fn computed_parts(rule: &Move) -> impl Iterator<Item = &Expr> {
    let values = rule.effects.iter().map(|effect| &effect.value);
    let values = values.filter(|value| value.only_var().is_none() || value.can_fail());
    let parts = rule
        .condition
        .when()
        .iter()
        .chain(values)
        .chain([&rule.cost]);
    parts.filter(|part| part.as_const().is_none())
}

/// The variable to split on: the first that a condition or an index reads, or else the first that
/// is read at all. "First" is within the expression, so that symmetric moves are split alike.
pub(crate) fn pivot(rule: &Move) -> Option<VarId> {
    fn first_read(expr: &Expr) -> Option<VarId> {
        let own = expr.only_var().map(|(var, _)| var);
        own.or_else(|| expr.op().operands().iter().find_map(first_read))
    }
    fn first_deciding(expr: &Expr) -> Option<VarId> {
        let parts = expr.op().operands();
        let decides = matches!(expr.op(), Op::If(_) | Op::Select(_)) && expr.only_var().is_none();
        let own = decides.then(|| first_read(&parts[0])).flatten();
        own.or_else(|| parts.iter().find_map(first_deciding))
    }
    let deciding = computed_parts(rule).find_map(first_deciding);
    deciding.or_else(|| computed_parts(rule).find_map(first_read))
}
