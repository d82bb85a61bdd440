//! Finds weights on values by solving the equations that moves and goals put on them.
//!
//! There is an unknown for each value of each variable but 0, whose weight is fixed at 0, and one
//! more, [`RATE`], for how far the total falls with each unit of cost.

use super::echelon::{Echelon, LARGE_PRIME, Terms, Work, lift};
use super::goal::Goal;
use super::verify::Weighting;
use crate::task::{Action, Write, allowed};
use fewest_model::{Model, Value, ValueSet, VarId, Weights};

const RATE: usize = 0;
/// The integers come first, since a plain count is the easiest reason to follow.
const PRIMES: [u32; 5] = [LARGE_PRIME, 2, 3, 5, 7];
/// More would take tens of megabytes, which no budget reserves.
const MAX_UNKNOWNS: usize = 1 << 13;
/// Some tens of milliseconds.
const MAX_WORK: usize = 6_000_000;
/// How many solutions are compared to find a simple one.
const CANDIDATES: usize = 24;

pub(super) struct Equations<'a> {
    model: &'a Model,
    actions: &'a [Action],
    /// The unknown of each variable's value 1, and at the end their number.
    first: Vec<usize>,
    /// Together they say that every move lowers the total by the rate times its cost.
    moves: Vec<Terms>,
    /// `moves` at a rate of 0, modulo as many of [`PRIMES`] as have been needed.
    conserved: Vec<Echelon>,
    work: Work,
}

impl<'a> Equations<'a> {
    pub fn new(model: &'a Model, actions: &'a [Action]) -> Option<Self> {
        let mut first = vec![RATE + 1];
        for (var, &size) in model.domains.iter().enumerate() {
            first.push(Some(first[var] + size as usize - 1).filter(|&n| n <= MAX_UNKNOWNS)?);
        }
        let mut equations = Self {
            model,
            actions,
            first,
            moves: Vec::new(),
            conserved: Vec::new(),
            work: Work(MAX_WORK),
        };
        let mut weightless = vec![false; model.domains.len()];
        for (var, source) in actions.iter().flat_map(|action| &action.writes) {
            weightless[*var] |= matches!(source, Write::Compute(_));
        }
        if weightless.iter().all(|&weightless| weightless) {
            return None;
        }
        for var in (0..weightless.len()).filter(|&var| weightless[var]) {
            let unknowns = equations.first[var]..equations.first[var + 1];
            (equations.moves).extend(unknowns.map(|unknown| vec![(unknown, 1)]));
        }
        for action in actions {
            equations.add_move(action)?;
        }
        Some(equations)
    }

    /// Totals that no move changes, such that each of `goals` differs from the start in one.
    pub fn rule_out(&mut self, goals: &[Goal]) -> Option<Vec<Weights>> {
        let mut found = Vec::new();
        for goal in goals.iter().rev() {
            if self.tell_apart(goal, &mut found).is_some() {
                continue;
            }
            // A goal may leave open where a piece ends, and each place may give another total.
            let lone = self.lone_values()?;
            match goal.with_lone(self.model, &lone) {
                Some(goal) if goal.counted.is_empty() => self.tell_apart(&goal, &mut found)?,
                narrowed => (narrowed.as_ref().unwrap_or(goal).cases(&self.model.start)?)
                    .try_for_each(|case| self.tell_apart(&case, &mut found))?,
            }
        }
        let weights =
            |(weighting, total): (Weighting, i64)| weighting.into_weights(self.model, total);
        Some(found.into_iter().map(weights).collect())
    }

    /// Makes `found` hold an invariant that tells `goal` from the start, with the goal's total.
    fn tell_apart(&mut self, goal: &Goal, found: &mut Vec<(Weighting, i64)>) -> Option<()> {
        self.work.spend(self.unknowns() * (found.len() + 1))?;
        let rules_out = |(weighting, _): &(Weighting, i64)| {
            let total = weighting.goal_total(goal)?;
            (total != weighting.total(&self.model.start)).then(|| (weighting.clone(), total))
        };
        let invariant = match found.iter().find_map(rules_out) {
            Some(known) => known,
            None => (0..PRIMES.len()).find_map(|index| self.separate(goal, index))?,
        };
        if !found.contains(&invariant) {
            found.push(invariant);
        }
        Some(())
    }

    /// The values that just one variable holds in every position of a game.
    fn lone_values(&mut self) -> Option<Vec<Value>> {
        let mut values = self.model.start.clone();
        values.sort_unstable();
        let alone = values
            .chunk_by(|a, b| a == b)
            .filter(|alike| alike.len() == 1);
        let mut lone = Vec::from_iter(alone.map(|alike| alike[0]));
        self.work
            .spend(lone.len() * (values.len() + self.actions.len()))?;
        for action in self.actions {
            match action.count_changes() {
                Some(changes) => lone.retain(|value| !changes.contains_key(value)),
                None => lone.clear(),
            }
        }
        Some(lone)
    }

    /// A total that falls with the cost spent, to the same amount in all `goals`.
    pub fn countdown(&mut self, goals: &[Goal]) -> Option<Weights> {
        let mut echelon = Echelon::new(LARGE_PRIME, self.unknowns());
        for row in &self.moves {
            echelon.add(row, &mut self.work)?;
        }
        let (_, first_total) = self.goal_equations(goals.first()?);
        for goal in goals {
            let (mut rows, total) = self.goal_equations(goal);
            rows.push(difference(total, &first_total));
            for row in &rows {
                echelon.add(row, &mut self.work)?;
            }
        }
        // The rate is the first unknown, so it is either free or forced to be 0.
        let free = echelon.witnesses(&[(RATE, 1)], &mut self.work)?.pop()?;
        let solution = lift(&echelon.solution(free, &mut self.work)?)?;
        let weighting = self.weighting(&solution, None);
        let total = weighting.goal_total(&goals[0])?;
        let proven = solution[RATE] > 0
            && weighting.falls_at(solution[RATE], self.model, self.actions)
            && (goals.iter()).all(|goal| weighting.goal_total(goal) == Some(total));
        proven.then(|| weighting.into_weights(self.model, total))
    }

    /// An invariant modulo `PRIMES[index]` that tells `goal` from the start, with the goal's total.
    fn separate(&mut self, goal: &Goal, index: usize) -> Option<(Weighting, i64)> {
        if self.conserved.len() == index {
            let mut echelon = Echelon::new(PRIMES[index], self.unknowns());
            for row in [&vec![(RATE, 1)]].into_iter().chain(&self.moves) {
                echelon.add(row, &mut self.work)?;
            }
            self.conserved.push(echelon);
        }
        let rank = self.conserved.get(index)?.rank();
        let solutions = self.separating_solutions(goal, index);
        self.conserved[index].truncate(rank);

        let modulus = Some(PRIMES[index]).filter(|&prime| prime != LARGE_PRIME);
        let as_integers = |residues: Vec<u32>| match modulus {
            Some(_) => Some(residues.into_iter().map(i64::from).collect()),
            None => lift(&residues),
        };
        let size = |weights: &Vec<i64>| weights.iter().map(|w| w.abs()).sum::<i64>();
        let candidates = solutions?.into_iter().filter_map(as_integers);
        let weighting = self.weighting(&candidates.min_by_key(size)?, modulus);
        let total = weighting.goal_total(goal)?;
        let proven = total != weighting.total(&self.model.start)
            && weighting.falls_at(0, self.model, self.actions);
        proven.then_some((weighting, total))
    }

    fn separating_solutions(&mut self, goal: &Goal, index: usize) -> Option<Vec<Vec<u32>>> {
        let (rows, total) = self.goal_equations(goal);
        let start = self.model.start.iter().enumerate();
        let start: Terms = start.flat_map(|(var, &v)| self.term(var, v, 1)).collect();
        let (echelon, work) = (&mut self.conserved[index], &mut self.work);
        for row in &rows {
            echelon.add(row, work)?;
        }
        let witnesses = echelon.witnesses(&difference(total, &start), work)?;
        let candidates = witnesses.into_iter().take(CANDIDATES);
        Some((candidates.map_while(|free| echelon.solution(free, work))).collect())
    }

    /// The change in the total is a sum with a part for each variable, since each effect reads at
    /// most one. So it is constant just when each part is.
    fn add_move(&mut self, action: &Action) -> Option<()> {
        // The parts, as a variable and an effect that reads it or `None` for its own old value.
        let mut parts: Vec<(VarId, Option<usize>)> = Vec::new();
        let mut change = Terms::new();
        match action.cost.as_const() {
            Some(cost) => change.push((RATE, cost)),
            None => self.moves.push(vec![(RATE, 1)]),
        }
        for (index, (var, source)) in action.writes.iter().enumerate() {
            parts.push((*var, None));
            parts.extend(source.source(*var).map(|read| (read, Some(index))));
            if let Write::Const(value) = source {
                change.extend(self.term(*var, *value, 1));
            }
        }
        parts.sort_unstable();
        for part in parts.chunk_by(|a, b| a.0 == b.0) {
            let values = allowed(self.model, &action.condition, part[0].0);
            self.work.spend(values.len() as usize * part.len() * 4)?;
            let term = |&(var, effect): &(VarId, Option<usize>), held| match effect {
                None => self.term(var, held, -1),
                Some(index) => {
                    let (target, source) = &action.writes[index];
                    self.term(*target, source.image(held), 1)
                }
            };
            let given = |held| part.iter().filter_map(|p| term(p, held)).collect();
            let (rows, first) = all_equal(values.iter().map(given));
            self.moves.extend(rows);
            change.extend(first);
        }
        self.moves.push(change);
        Some(())
    }

    /// Equations that give every position of `goal` the same total, and that total.
    fn goal_equations(&self, goal: &Goal) -> (Vec<Terms>, Terms) {
        let (mut rows, mut total) = (Vec::new(), Terms::new());
        let mut common_weight = |var: VarId, values: &ValueSet| {
            let weight = |value| self.term(var, value, 1).into_iter().collect();
            let (equal, first) = all_equal(values.iter().map(weight));
            rows.extend(equal);
            first
        };
        let plain: Vec<Terms> = (goal.plain.iter().enumerate())
            .map(|(var, values)| common_weight(var, values))
            .collect();
        let gains = (goal.counted.iter())
            .map(|(var, values)| difference(common_weight(*var, values), &plain[*var]));
        let (equal_gains, gain) = all_equal(gains);
        rows.extend(equal_gains);
        total.extend(plain.into_iter().flatten());
        total.extend(gain.iter().map(|&(c, k)| (c, k * goal.count as i64)));
        (rows, total)
    }

    fn unknowns(&self) -> usize {
        self.first[self.model.domains.len()]
    }

    fn term(&self, var: VarId, value: Value, coefficient: i64) -> Option<(usize, i64)> {
        (value > 0).then(|| (self.first[var] + value as usize - 1, coefficient))
    }

    fn weighting(&self, solution: &[i64], modulus: Option<u32>) -> Weighting {
        let of_var = |ends: &[usize]| [&[0], &solution[ends[0]..ends[1]]].concat();
        Weighting::new(self.first.windows(2).map(of_var).collect(), modulus)
    }
}

fn difference(mut from: Terms, taken: &Terms) -> Terms {
    from.extend(taken.iter().map(|&(unknown, k)| (unknown, -k)));
    from
}

/// Equations that make all of `sums` equal, and the first of them.
fn all_equal(mut sums: impl Iterator<Item = Terms>) -> (Vec<Terms>, Terms) {
    let first = sums.next().unwrap_or_default();
    (sums.map(|sum| difference(sum, &first)).collect(), first)
}
