//! Lists the goal positions, so that a search can start from them.

use super::Machine;
use super::traits::Census;
use crate::task::{is_ruled_out, watchers};
use fewest_model::{Condition, Expr, Value, VarId};

/// Values tried for each key that may be listed, before giving up.
const WORK_PER_KEY: usize = 64;
/// Larger conditions are not tried on positions that are only partly chosen.
const MAX_WATCHED_SIZE: u64 = 4096;

impl Machine {
    /// Keys that include every goal the start can reach, and only legal goals, each once;
    /// `None` if there are more than `max` or they are hard to list.
    pub fn goal_keys(&self, max: usize) -> Option<Vec<u64>> {
        // Choosing one variable after another would seldom meet a formula about structured state.
        if !self.rules_say_all() && self.model.goals.iter().any(|goal| !goal.when().is_empty()) {
            return None;
        }
        let census = self.census();
        let work_left =
            (max + self.model.domains.len() * self.model.goals.len()).saturating_mul(WORK_PER_KEY);
        let mut lister = Lister {
            machine: self,
            census,
            keys: Vec::new(),
            max,
            work_left,
        };
        for goal in &self.model.goals {
            lister.list(goal)?;
        }
        lister.keys.sort_unstable();
        lister.keys.dedup();
        Some(lister.keys.concat())
    }
}

struct Lister<'a> {
    machine: &'a Machine,
    census: Census,
    keys: Vec<Vec<u64>>,
    max: usize,
    work_left: usize,
}

impl Lister<'_> {
    fn list(&mut self, goal: &Condition) -> Option<()> {
        let machine = self.machine;
        let mut choices: Vec<(VarId, Vec<Value>)> = Vec::new();
        for var in 0..machine.model.domains.len() {
            let values = machine
                .allowed(goal, var)
                .intersection(&machine.possible(var));
            self.work_left = self.work_left.checked_sub(values.len() as usize / 8)?;
            choices.push((var, values.iter().collect()));
        }
        choices.sort_by_key(|(_, values)| values.len().min(2));
        let mut position = vec![0; choices.len()];
        let mut known = vec![None; choices.len()];
        // A condition that may fail is left to the whole position, where the fault shows.
        let safe = goal.when().iter().take_while(|when| !when.can_fail());
        let small = safe.filter(|when| when.size() <= MAX_WATCHED_SIZE);
        let Some(watching) = watchers(small.cloned().collect(), choices.len()) else {
            return Some(());
        };
        // How many more of each counted value are needed, and the next choice at each depth.
        let counted = self.census.keys().max().map_or(0, |&last| last + 1);
        let mut missing =
            Vec::from_iter((0..counted).map(|value| self.census.get(&value).copied()));
        let mut all_missing: usize = self.census.values().sum();
        let mut next = vec![0];
        while let Some(&choice) = next.last() {
            let depth = next.len() - 1;
            self.work_left = self.work_left.checked_sub(1)?;
            let hopeful = all_missing <= choices.len() - depth;
            if hopeful && depth == choices.len() {
                self.offer(goal, &position)?;
            }
            let option = choices
                .get(depth)
                .and_then(|(var, values)| Some((*var, *values.get(choice)?)));
            if let Some((var, value)) = option.filter(|_| hopeful) {
                next[depth] += 1;
                known[var] = Some(value);
                let count = missing.get_mut(value as usize).and_then(Option::as_mut);
                if count != Some(&mut 0) && !watching[var].is_empty() {
                    let size: u64 = watching[var].iter().map(Expr::size).sum();
                    self.work_left = self.work_left.checked_sub(size as usize / 8)?;
                    if watching[var].iter().any(|when| is_ruled_out(when, &known)) {
                        continue;
                    }
                }
                match count {
                    Some(0) => continue,
                    Some(count) => (*count, all_missing) = (*count - 1, all_missing - 1),
                    None => {}
                }
                position[var] = value;
                next.push(0);
            } else {
                next.pop();
                choices.get(depth).inspect(|(var, _)| known[*var] = None);
                if let Some(count) = depth
                    .checked_sub(1)
                    .and_then(|up| missing.get_mut(position[choices[up].0] as usize)?.as_mut())
                {
                    (*count, all_missing) = (*count + 1, all_missing + 1);
                }
            }
        }
        Some(())
    }

    fn offer(&mut self, goal: &Condition, position: &[Value]) -> Option<()> {
        let machine = self.machine;
        if goal.holds(position).ok()? && machine.model.broken_rule(position).ok()?.is_none() {
            self.keys.push(machine.try_pack(position)?);
        }
        (self.keys.len() <= self.max).then_some(())
    }
}
