//! The stacks that a goal spells out in full, such as "one of these stacks is c on b on a".

use super::Stacks;
use crate::task::{any_holds, conjuncts};
use fewest_model::{Comparison, Expr, Model, Op, Value};

/// The pieces of a stack, from the bottom.
pub type Ending = Vec<Value>;

impl Stacks {
    /// What the goal's stacks hold, in any order and without the empty ones, if that places every piece.
    pub fn pictures(&self, model: &Model) -> Option<Vec<Ending>> {
        let goal = any_holds(&model.domains, &model.goals);
        let mut pictures = Vec::from_iter(conjuncts(&goal).filter_map(|part| self.demand(part)));
        // One picture may be asked for twice, and one stack would then meet both demands.
        pictures.sort_unstable_by(|a, b| b.cmp(a));
        pictures.dedup_by(|a, b| a.0 == b.0);
        pictures.retain(|(pieces, _)| !pieces.is_empty());
        let copies = |(pieces, copies)| std::iter::repeat_n(pieces, copies);
        let pictures = Vec::from_iter(pictures.into_iter().flat_map(copies));
        let held = self.stacks.iter().flatten().map(|&var| model.start[var]);
        let mut present = Vec::from_iter(held.filter(|&piece| piece != self.blank));
        let mut placed = pictures.concat();
        present.sort_unstable();
        placed.sort_unstable();
        (placed == present).then_some(pictures)
    }

    /// A picture, and how many different stacks must show it for `part` to hold.
    fn demand(&self, part: &Expr) -> Option<(Ending, usize)> {
        let (choices, copies) = match part.op() {
            Op::Any(choices) => (choices, 1),
            Op::Compare(Comparison::Le, [least, sum]) => match sum.op() {
                Op::Sum(choices) => (choices, usize::try_from(least.as_const()?).ok()?),
                _ => return None,
            },
            _ => return None,
        };
        let shown = choices.iter().map(|choice| self.picture(choice));
        let shown: Vec<_> = shown.collect::<Option<_>>()?;
        let differ = |pair: &[(usize, Ending)]| pair[0].0 < pair[1].0 && pair[0].1 == pair[1].1;
        let is_one_picture = shown.windows(2).all(differ) && copies <= shown.len();
        Some((shown.into_iter().next()?.1, copies)).filter(|_| is_one_picture)
    }

    /// A stack, and all that it holds wherever `expr` is 1.
    fn picture(&self, expr: &Expr) -> Option<(usize, Ending)> {
        let test = |part: &Expr| match part.op() {
            Op::In(var, values) => Some((*var, values.single()?)),
            _ => None,
        };
        let tests: Vec<_> = conjuncts(expr).map(test).collect::<Option<_>>()?;
        let is_top = |vars: &Vec<_>| tests.iter().any(|test| test.0 == vars[0]);
        let stack = self.stacks.iter().position(is_top)?;
        let mut pieces = Vec::new();
        for &var in &self.stacks[stack] {
            match tests.iter().find(|test| test.0 == var)?.1 {
                piece if piece == self.blank => break,
                piece => pieces.push(piece),
            }
        }
        pieces.reverse();
        Some((stack, pieces))
    }
}
