//! What each stack may hold in a goal. It may list too much, but never too little.

use super::Values;
use fewest_model::{Expr, Limit, Op, Value, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Ending, Known, Machine, Stacks, any_holds};

/// Parts of the goal evaluated for one stack, before it is taken to be free.
const MAX_WORK: Work = 1 << 23;
pub(super) const MAX_ENDINGS: usize = 512;

pub(super) struct Lister<'a> {
    stacks: &'a Stacks,
    /// The parts of the goal, and those that bear on the present stack.
    conjuncts: Vec<Expr>,
    goal: Expr,
    /// The pieces that can be at each height of the present stack; empty if any can.
    arrivals: &'a [Values],
    known: Vec<Option<Value>>,
    /// The pieces of each value that are not yet placed.
    spare: Vec<usize>,
    pub work: Work,
}

impl<'a> Lister<'a> {
    /// `copies` has the number of pieces of each value.
    pub fn new(machine: &Machine, stacks: &'a Stacks, copies: &[usize]) -> Self {
        let model = machine.model();

        // No move changes the other variables.
        let mut known = Vec::from_iter(model.start.iter().copied().map(Some));
        stacks
            .stacks
            .iter()
            .flatten()
            .for_each(|&var| known[var] = None);
        let mut spare = copies.to_vec();
        spare[stacks.blank as usize] = usize::MAX;
        let goal = any_holds(&model.domains, &model.goals);
        let conjuncts = match goal.op() {
            Op::All(parts) => parts.to_vec(),
            _ => vec![goal.clone()],
        };
        Self {
            stacks,
            conjuncts,
            goal,
            arrivals: &[],
            known,
            spare,
            work: 0,
        }
    }

    /// Turns to the stack of `vars`, and gives the part of the goal that bears on it.
    pub fn aim_at(&mut self, vars: &[VarId], arrivals: &'a [Values]) -> &Expr {
        self.arrivals = arrivals;
        // Tests of other stacks use up pieces.
        let bears = |part: &&Expr| {
            matches!(part.op(), Op::In(..))
                || part.vars().into_iter().any(|var| vars.contains(&var))
        };
        self.goal = Expr::all(self.conjuncts.iter().filter(bears).cloned());
        &self.goal
    }

    /// Those of the present stack; `None` if there are too many.
    pub fn endings(
        &mut self,
        vars: &[VarId],
        budget: &Budget,
    ) -> Result<Option<Vec<Ending>>, Limit> {
        let (mut endings, until, mut is_whole) = (Vec::new(), self.work + MAX_WORK, true);
        for height in (0..=vars.len()).rev() {
            is_whole = is_whole
                && self.extend(
                    &vars[..height],
                    &mut Vec::new(),
                    &mut endings,
                    until,
                    budget,
                )?;
            vars[..height]
                .last()
                .into_iter()
                .for_each(|&var| self.known[var] = Some(self.stacks.blank));
        }
        vars.iter().for_each(|&var| self.known[var] = None);
        Ok(is_whole.then_some(endings))
    }

    /// Lists those that begin with `bottom` and fill `vars`, and says whether that was all.
    fn extend(
        &mut self,
        vars: &[VarId],
        bottom: &mut Ending,
        endings: &mut Vec<Ending>,
        until: Work,
        budget: &Budget,
    ) -> Result<bool, Limit> {
        budget.check()?;
        let (mut is_whole, blank) = (
            self.work <= until && endings.len() <= MAX_ENDINGS,
            self.stacks.blank,
        );
        self.work += self.goal.size();
        if (Known {
            values: &self.known,
            spare: &self.spare,
            filled: (vars, blank),
        })
        .rules_out(&self.goal)
        {
            return Ok(is_whole);
        }
        let Some((&var, above)) = vars.split_last() else {
            endings.push(bottom.clone());
            return Ok(is_whole);
        };
        for value in (0..self.spare.len()).filter(|&value| value != blank as usize) {
            let can_arrive =
                (self.arrivals.get(bottom.len())).is_none_or(|it| it >> value & 1 == 1);
            if is_whole && self.spare[value] > 0 && can_arrive {
                self.spare[value] -= 1;
                self.known[var] = Some(value as Value);
                bottom.push(value as Value);
                is_whole = self.extend(above, bottom, endings, until, budget)?;
                bottom.pop();
                self.known[var] = None;
                self.spare[value] += 1;
            }
        }
        Ok(is_whole)
    }
}
