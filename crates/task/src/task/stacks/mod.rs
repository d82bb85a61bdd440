//! A model restated as stacks: rows of variables, where each move takes the first few values of one
//! row to the front of another.

mod departures;
mod pictures;
mod towers;

pub use departures::Departures;
pub use pictures::Ending;
pub use towers::Towers;

use crate::resources::budget::Budget;
use crate::task::{Action, Ground, Machine, Rule, Task, Write, any_holds};
use fewest_model::{Argument, Expr, Limit, Operation, Take, Value, VarId};
use foldhash::HashMap;

pub struct Stacks {
    /// The variables of each, from the top.
    pub stacks: Vec<Vec<VarId>>,
    /// What lies below the last piece.
    pub blank: Value,
    /// The most pieces that one move takes.
    pub most_carried: usize,
}

/// A way in which one piece may be put on a stack.
pub struct Entrance {
    pub condition: Expr,
    /// The variables of that which hold the piece and, if there is one, the height of the stack.
    pub piece: VarId,
    pub height: Option<VarId>,
}

/// Where a variable's next value comes from.
#[derive(PartialEq, Eq)]
enum Source {
    Known(Value),
    Var(VarId),
}

impl Stacks {
    /// It exists only if every start that the task admits has the same pieces, and the same values
    /// outside the stacks.
    pub(super) fn new(task: &Task, budget: &Budget) -> Result<Option<Self>, Limit> {
        if let Some(Operation::Stacks(own)) = &task.model().operation {
            let rows = own.places.iter().filter(|vars| !vars.is_empty());
            let stacks = Vec::from_iter(rows.map(|vars| Vec::from_iter(vars.clone())));
            let most_carried = match own.take {
                Take::One => 1,
                Take::Run => most_alike(&task.model().start),
                Take::Any => stacks.iter().map(Vec::len).max().unwrap_or(1),
            };
            let is_whole = stacks.len() == own.places.len() && own.leave.is_none();
            return Ok(is_whole.then_some(Self {
                stacks,
                blank: 0,
                most_carried,
            }));
        }
        let Some(ground) = task.machine.ground() else {
            return Ok(None);
        };
        Ok(Self::of_rules(&ground, budget)?.filter(|found| {
            let cells = found.stacks.iter().flatten().copied().collect();
            task.premises().only_rearrange(&cells, &task.model().start)
        }))
    }

    /// All those of `stack`, where pieces move one at a time.
    pub fn entrances(&self, machine: &Machine, stack: usize) -> Vec<Entrance> {
        let model = machine.model();
        if let Some(Operation::Stacks(own)) = &model.operation {
            let argument = |argument| own.vars() + argument as VarId;
            let known = |var| (var == argument(Argument::Target)).then_some(stack as Value);
            return vec![Entrance {
                condition: own.allow.assuming(&known),
                piece: argument(Argument::Piece),
                height: Some(argument(Argument::Height)),
            }];
        }
        let mut stack_of = vec![None; model.domains.len()];
        for (index, vars) in self.stacks.iter().enumerate() {
            vars.iter().for_each(|&var| stack_of[var] = Some(index));
        }
        let entrance = |Rule { action, .. }: &Rule| {
            let is_touched = action.writes.iter().any(|it| stack_of[it.0] == Some(stack));
            let (from, to, _) = is_touched.then(|| self.carried(machine, action, &stack_of))??;
            (to == stack).then(|| Entrance {
                condition: any_holds(&model.domains, std::slice::from_ref(&action.condition)),
                piece: self.stacks[from][0],
                height: None,
            })
        };
        let rules = machine.all_rules().into_iter().flatten();
        rules.filter_map(entrance).collect()
    }

    /// The rows are guessed from the copies that moves make, and then every move is checked.
    fn of_rules(machine: &Ground, budget: &Budget) -> Result<Option<Self>, Limit> {
        let Some(blank) = machine.blank().filter(|_| !machine.has_compound_steps()) else {
            return Ok(None);
        };
        let mut stacks = Self {
            stacks: guess_rows(machine, blank),
            blank,
            most_carried: 0,
        };
        let mut stack_of = vec![None; machine.model().domains.len()];
        for (index, vars) in stacks.stacks.iter().enumerate() {
            vars.iter().for_each(|&var| stack_of[var] = Some(index));
        }
        for rule in machine.rules {
            budget.check()?;
            let Some((.., count)) = stacks.carried(machine, &rule.action, &stack_of) else {
                return Ok(None);
            };
            stacks.most_carried = stacks.most_carried.max(count);
        }
        Ok(stacks
            .stacks
            .iter()
            .any(|vars| vars.len() > 1)
            .then_some(stacks))
    }

    /// From which stack to which `action` takes pieces, and how many, if that is all it does.
    fn carried(
        &self,
        machine: &Machine,
        action: &Action,
        stack_of: &[Option<usize>],
    ) -> Option<(usize, usize, usize)> {
        let mut touched = action
            .writes
            .iter()
            .map(|write| stack_of[write.0])
            .collect::<Option<Vec<_>>>()?;
        touched.sort_unstable();
        touched.dedup();
        let [one, other] = touched[..] else {
            return None;
        };
        let allowed = |var| machine.allowed(&action.condition, var);
        let before = |var: VarId| {
            allowed(var)
                .single()
                .map_or(Source::Var(var), Source::Known)
        };
        let after = |var: VarId| match action
            .writes
            .iter()
            .find(|write| write.0 == var)
            .map(|write| &write.1)
        {
            None => Some(before(var)),
            Some(Write::Copy(source)) => Some(before(*source)),
            Some(Write::Const(value)) => Some(Source::Known(*value)),
            Some(_) => None,
        };
        let is_transfer = |from: &[VarId], to: &[VarId], count: usize| {
            let left = from[count..]
                .iter()
                .map(|&var| before(var))
                .chain(std::iter::repeat_with(|| Source::Known(self.blank)));
            let arrived = from[..count].iter().chain(to).map(|&var| before(var));
            !allowed(from[count - 1]).contains(self.blank)
                && to[to.len() - count..]
                    .iter()
                    .all(|&var| before(var) == Source::Known(self.blank))
                && from
                    .iter()
                    .zip(left)
                    .chain(to.iter().zip(arrived))
                    .all(|(&var, wanted)| after(var) == Some(wanted))
        };
        let counts = 1..=self.stacks[one].len().min(self.stacks[other].len());
        (counts.flat_map(|count| [(one, other, count), (other, one, count)]))
            .find(|&(from, to, count)| is_transfer(&self.stacks[from], &self.stacks[to], count))
    }
}

fn most_alike(position: &[Value]) -> usize {
    let mut pieces = Vec::from_iter(position.iter().filter(|&&piece| piece != 0));
    pieces.sort_unstable();
    pieces
        .chunk_by(|a, b| a == b)
        .map(<[_]>::len)
        .max()
        .unwrap_or(1)
}

/// A move of one piece empties the last variable of a row, and copies each other from the next.
fn guess_rows(machine: &Ground, blank: Value) -> Vec<Vec<VarId>> {
    let vars = machine.model().domains.len();
    let (mut is_last, mut is_written) = (vec![false; vars], vec![false; vars]);
    let mut above = vec![None; vars];
    let mut receivers = HashMap::default();
    for action in machine.rules.iter().map(|rule| &rule.action) {
        action
            .writes
            .iter()
            .for_each(|write| is_written[write.0] = true);
        let mut emptied = action
            .writes
            .iter()
            .filter(|write| write.1 == Write::Const(blank));
        let (Some(&(last, _)), None) = (emptied.next(), emptied.next()) else {
            continue;
        };
        is_last[last] = true;
        receivers.clear();
        receivers.extend(
            action
                .writes
                .iter()
                .filter_map(|(var, write)| Some((write.source(*var)?, *var))),
        );
        // The top is the first on the way up that must hold a piece.
        let mut var = last;
        while let Some(next) = receivers
            .remove(&var)
            .filter(|_| machine.allowed(&action.condition, var).contains(blank))
        {
            (above[var], var) = (Some(next), next);
        }
    }
    above.iter().flatten().for_each(|&var| is_last[var] = false);
    let row = |last: VarId| {
        let untaken = |&var: &VarId| std::mem::take(&mut is_written[var]);
        let mut row = Vec::from_iter(
            std::iter::successors(Some(last), |&var| above[var]).take_while(untaken),
        );
        row.reverse();
        row
    };
    (0..vars)
        .filter(|&var| is_last[var])
        .map(row)
        .filter(|row| !row.is_empty())
        .collect()
}
