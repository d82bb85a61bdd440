//! What a condition says of one stack once its height is known, where whole stacks are too many to
//! list: which piece may lie on which in a goal, and which pieces a move may put at each height.

use super::Values;
use fewest_model::{Expr, Op, Value, ValueSet, VarId};
use fewest_task::resources::budget::Work;
use fewest_task::{Machine, Stacks, conjuncts};

/// Parts of expressions visited for one stack, before it is taken to be free.
const MAX_WORK: Work = 1 << 24;

#[derive(Clone, PartialEq)]
pub(super) struct Layers {
    /// For each height, and each value below it, the values that may lie there. The floor is the blank.
    pub allowed: Vec<Vec<Values>>,
    /// Whether the goal asks nothing else of the stack.
    pub say_all: bool,
}

impl Layers {
    /// Whether too many stacks fit them to be worth listing.
    pub fn are_loose(&self, blank: Value) -> bool {
        let mut ways = vec![1usize; self.allowed[0].len()];
        for layer in self.allowed.iter().rev() {
            let onward =
                |&next| members(next).fold(1usize, |sum, it| sum.saturating_add(ways[it as usize]));
            ways = layer.iter().map(onward).collect();
        }
        ways[blank as usize] > super::endings::MAX_ENDINGS / 8
    }
}

pub(super) fn members(values: Values) -> impl Iterator<Item = Value> + Clone {
    fewest_task::members(values).map(|value| value as Value)
}

/// Those of `values` for which `expr` may hold, as `read` gives each variable for them.
fn satisfying(expr: &Expr, values: Values, read: impl Fn(VarId, Value) -> Value) -> Values {
    let holds = |&value: &Value| expr.eval_with(&|var| read(var, value)) != Ok(0);
    members(values).filter(holds).map(|value| 1 << value).sum()
}

/// `expr` where just `height` of `vars` hold some of `pieces`, and with what `known` gives.
fn at_height(
    expr: &Expr,
    (vars, height): (&[VarId], usize),
    (pieces, blank): (Values, Value),
    known: impl Fn(VarId) -> Option<Value>,
) -> Expr {
    let (pieces, (filled, empty)) = (ValueSet::from_iter(members(pieces)), vars.split_at(height));
    let known = |var| known(var).or(empty.contains(&var).then_some(blank));
    expr.assuming(&known).rewritten(&|part| match part.op() {
        Op::In(var, values) if filled.contains(var) => match values.intersection(&pieces) {
            none if none.is_empty() => Some(Expr::constant(0)),
            some => (some == pieces).then(|| Expr::constant(1)),
        },
        _ => None,
    })
}

/// The pairs that the parts of `goal` about neighbours in the stack of `vars` allow; `None` if they
/// allow all.
pub(super) fn goal_layers(
    goal: &Expr,
    vars: &[VarId],
    (pieces, blank): (Values, Value),
    work: &mut Work,
) -> Option<Layers> {
    let size = (pieces | 1 << blank).ilog2() as usize + 1;
    let (mut layers, until) = (vec![vec![0; size]; vars.len()], *work + MAX_WORK);
    let below = |height: usize| members(if height == 0 { 1 << blank } else { pieces });
    let mut say_all = true;
    for total in 1..=vars.len() {
        let rest = at_height(goal, (vars, total), (pieces, blank), |_| None);
        let parts = Vec::from_iter(conjuncts(&rest).map(|part| (part, part.vars())));
        *work += 16 * goal.size();
        let are_neighbours = |read: &[VarId]| {
            let mut pairs = vars.windows(2).chain(vars.chunks(1));
            pairs.any(|pair| read.iter().all(|var| pair.contains(var)))
        };
        say_all &= parts.iter().all(|part| are_neighbours(&part.1));
        for (height, layer) in layers.iter_mut().enumerate().take(total) {
            let pair = &vars[total - 1 - height..total.min(total + 1 - height)];
            let is_about_pair = |part: &&(_, Vec<_>)| part.1.iter().all(|var| pair.contains(var));
            let own = Expr::all(parts.iter().filter(is_about_pair).map(|it| it.0.clone()));
            for lower in below(height) {
                let open = pieces & !layer[lower as usize];
                let read = |var, upper| if var == pair[0] { upper } else { lower };
                layer[lower as usize] |= satisfying(&own, open, read);
                *work += own.size() * Work::from(open.count_ones());
            }
            if *work > until {
                return None;
            }
        }
    }
    let is_free = |(height, layer): (usize, &Vec<Values>)| {
        below(height).all(|lower| layer[lower as usize] == pieces)
    };
    (!layers.iter().enumerate().all(is_free)).then_some(Layers {
        allowed: layers,
        say_all,
    })
}

/// For each stack and height, the pieces that lie there at the start or that `allow` lets a move put
/// there. It is empty where that rules nothing out.
pub(super) fn arrivals(
    machine: &Machine,
    stacks: &Stacks,
    pieces: Values,
    work: &mut Work,
) -> Vec<Vec<Values>> {
    let (model, until) = (machine.model(), *work + MAX_WORK);
    let rows = Vec::from_iter(model.interchangeable.iter().flat_map(|group| &group.rows));
    let of_stack = |(stack, vars): (usize, &Vec<VarId>)| {
        (stacks.most_carried == 1 && !rows.contains(&vars)).then_some(())?;
        let held = vars.iter().rev().map(|&var| model.start[var]);
        let mut allowed = Vec::from_iter(held.filter(|&it| it != stacks.blank).map(|it| 1 << it));
        allowed.resize(vars.len(), 0);
        for entrance in stacks.entrances(machine, stack) {
            let open = allowed.iter_mut().enumerate();
            for (height, allowed) in open.filter(|(_, allowed)| **allowed != pieces) {
                *work += 16 * entrance.condition.size();
                (*work <= until).then_some(())?;
                let known = |var| (Some(var) == entrance.height).then_some(height as Value);
                let rest = at_height(
                    &entrance.condition,
                    (vars, height),
                    (pieces, stacks.blank),
                    known,
                );
                let about_piece = conjuncts(&rest).filter(|part| {
                    let var = part.only_var().map(|(var, _)| var);
                    part.as_const().is_some() || var == Some(entrance.piece)
                });
                let about_piece = Expr::all(about_piece.cloned());
                *allowed |= satisfying(&about_piece, pieces & !*allowed, |_, piece| piece);
            }
        }
        Some(allowed).filter(|allowed| allowed.iter().any(|&it| it != pieces))
    };
    let each = stacks.stacks.iter().enumerate().map(of_stack);
    each.map(Option::unwrap_or_default).collect()
}
