//! Splits the variables into patterns that few moves cross.

use fewest_model::VarId;
use fewest_task::{Ground, Rule};

/// More variables than this make the split itself too slow.
const MAX_VARS: usize = 512;
const SEEDS: usize = 16;

/// How strongly the rules tie each pair of variables together.
pub(super) struct Links(Vec<Vec<i64>>);

impl Links {
    pub fn new(machine: &Ground) -> Option<Self> {
        let vars = Some(machine.model().domains.len()).filter(|&vars| vars <= MAX_VARS)?;
        let mut links = vec![vec![0; vars]; vars];
        for action in machine.rules.iter().map(|rule| &rule.action) {
            for &(a, _) in &action.writes {
                let written = action.writes.iter().map(|write| (write.0, 4));
                let tested = action.condition.tests().iter().map(|test| (test.var, 1));
                for (b, strength) in written.chain(tested).filter(|&(b, _)| b != a) {
                    links[a][b] += strength;
                    links[b][a] += strength;
                }
            }
        }
        Some(Self(links))
    }

    fn between(&self, var: VarId, others: &[VarId]) -> i64 {
        others.iter().map(|&other| self.0[var][other]).sum()
    }

    /// Patterns that cover `vars` and each `fit`. Smaller ones are widened into their neighbours,
    /// so that both sides of a cut can see the variables on it.
    pub fn patterns(
        &self,
        vars: &[VarId],
        fits: &dyn Fn(&[VarId]) -> bool,
    ) -> Option<Vec<Vec<VarId>>> {
        let (mut pending, mut patterns) = (Vec::from(self.halves(vars)?), Vec::new());
        while let Some(part) = pending.pop() {
            match fits(&part) {
                true => patterns.push(part),
                false => pending.extend(self.halves(&part)?),
            }
        }
        let widest = patterns.iter().map(Vec::len).max()?;
        for pattern in patterns.iter_mut().filter(|pattern| pattern.len() < widest) {
            let outside = vars.iter().filter(|var| !pattern.contains(var));
            let wider = [
                &pattern[..],
                &[*outside.max_by_key(|&&var| self.between(var, pattern))?],
            ]
            .concat();
            if fits(&wider) {
                *pattern = wider;
            }
        }
        patterns
            .iter_mut()
            .for_each(|pattern| pattern.sort_unstable());
        Some(patterns)
    }

    /// The best of several halves grown greedily from different seeds, and the rest.
    fn halves(&self, vars: &[VarId]) -> Option<[Vec<VarId>; 2]> {
        let grow = |&seed: &VarId| {
            let mut inside = Vec::new();
            // For each variable outside, by how much the cut would grow if it came in.
            let mut outside: Vec<(i64, VarId)> = vars
                .iter()
                .map(|&var| (self.between(var, vars), var))
                .collect();
            let mut cut = 0;
            while inside.len() < vars.len() / 2 {
                let pull = |index: &usize| (outside[*index].1 != seed, outside[*index].0);
                let (growth, var) = outside.remove((0..outside.len()).min_by_key(pull)?);
                outside
                    .iter_mut()
                    .for_each(|other| other.0 -= 2 * self.0[var][other.1]);
                inside.push(var);
                cut += growth;
            }
            Some((
                cut,
                [inside, outside.into_iter().map(|other| other.1).collect()],
            ))
        };
        let seeds = vars
            .iter()
            .step_by(vars.len().div_ceil(SEEDS).max(1))
            .filter(|_| vars.len() > 1);
        seeds
            .filter_map(grow)
            .min_by_key(|halves| halves.0)
            .map(|halves| halves.1)
    }
}

/// Whether few moves change both of two halves. It is far quicker than finding their sizes.
pub(super) fn may_have_waist(machine: &Ground) -> bool {
    let vars = Vec::from_iter(
        (0..machine.layout.fields.len()).filter(|&var| machine.layout.size(var) > 1),
    );
    let halves = Links::new(machine).and_then(|links| links.halves(&vars));
    halves.is_some_and(|halves| are_few_crossing(machine, &halves, 4))
}

/// Whether some moves keep within none of `patterns`, but no more than one in `one_in`.
pub(super) fn are_few_crossing(machine: &Ground, patterns: &[Vec<VarId>], one_in: usize) -> bool {
    let crosses = |rule: &&Rule| {
        !patterns.iter().any(|pattern| {
            rule.action
                .writes
                .iter()
                .all(|write| pattern.contains(&write.0) || machine.layout.size(write.0) == 1)
        })
    };
    (1..=machine.rules.len() / one_in).contains(&machine.rules.iter().filter(crosses).count())
}

/// Where each move changes one variable, no cut loses any cost, and the larger a pattern is the more
/// it says for each variable. The most hindered go together.
pub(super) fn largest(
    machine: &Ground,
    vars: &[VarId],
    fits: &dyn Fn(&[VarId]) -> bool,
) -> Option<Vec<Vec<VarId>>> {
    let mut tests = vec![0; machine.model().domains.len()];
    for action in machine.rules.iter().map(|rule| &rule.action) {
        tests[action.writes[0].0] = tests[action.writes[0].0].max(action.condition.tests().len());
    }
    let mut sorted = vars.to_vec();
    sorted.sort_by_key(|&var| std::cmp::Reverse(tests[var]));

    let (mut rest, mut patterns) = (&sorted[..], Vec::new());
    while !rest.is_empty() {
        let size = (1..=rest.len())
            .take_while(|&size| fits(&rest[..size]))
            .last()?;
        let mut pattern = rest.split_off(..size)?.to_vec();
        pattern.sort_unstable();
        patterns.push(pattern);
    }
    Some(patterns)
}
