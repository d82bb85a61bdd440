//! A potential heuristic (Pommerening and others 2015): a weight for each value of each variable,
//! such that no move lowers the total by more than it costs.
//!
//! A linear programme chooses the weights. They are then rounded, and the rate at which moves can
//! lower the total is taken in exact arithmetic, so the bound does not rest on floating point.
//! It is strong where many small moves each do a little of the work, as the loads of a crossing do.
//!
//! Where the programme has no maximum, it gives weights whose total no move lowers at all (Conway's
//! pagoda functions). A position with a greater total than any goal is then a dead end.

mod simplex;

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request, UNIT};
use fewest_model::{Condition, Halt, Value, VarId};
use fewest_task::resources::budget::{Budget, Work};
use fewest_task::{Action, Chunk, Encoding, Field, Positions, Write};
use foldhash::HashMap;
use simplex::Constraint;

/// Unknowns times constraints; beyond this a dense table is too slow.
const MAX_TABLE: usize = 1 << 20;
/// Weights are whole numbers of this part of a cost.
const PRECISION: f64 = 3840.0;
/// Keeps the exact arithmetic from overflowing.
const MAX_WEIGHT: f64 = 1e7;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let Some(machine) = &request.task.machine.ground() else {
        return Ok(Offer::default());
    };
    let goals = request.task.plain_goals();
    let vars = 0..machine.model().domains.len();
    let is_local = |(var, write): &(VarId, Write)| {
        matches!(write, Write::Const(_)) || write.source(*var) == Some(*var)
    };
    let applies = !machine.has_runs()
        && machine.model().interchangeable.is_empty()
        && vars.clone().all(|var| machine.layout.is_small(var))
        && machine
            .rules
            .iter()
            .all(|rule| rule.action.writes.iter().all(is_local) && rule.action.least_cost() > 0);
    let mut first = vec![0];
    vars.clone()
        .for_each(|var| first.push(first[var] + machine.layout.size(var) as usize));
    let facts = first[vars.end];
    if !applies || goals.is_empty() || (facts + 1) * (machine.rules.len() + goals.len()) > MAX_TABLE
    {
        return Ok(Offer::default());
    }
    let fact = |var: VarId, value: Value| {
        machine
            .layout
            .code(var, value)
            .map(|code| first[var] + code as usize)
    };
    // Each line is a sum with a term for each variable, and each term the greatest of some differences.
    let term = |condition: &Condition, var, write: Option<&Write>| {
        let values = machine.allowed(condition, var);
        let difference = |value| {
            Some((
                fact(var, value)?,
                write.map_or(Some(facts), |write| fact(var, write.image(value)))?,
            ))
        };
        Vec::from_iter(values.iter().filter_map(difference))
    };
    let fall = |action: &Action| {
        Vec::from_iter(
            action
                .writes
                .iter()
                .map(|(var, write)| term(&action.condition, *var, Some(write))),
        )
    };
    let falls = Vec::from_iter(
        machine
            .rules
            .iter()
            .map(|rule| (fall(&rule.action), rule.action.least_cost())),
    );
    let ends = Vec::from_iter(
        goals
            .iter()
            .map(|goal| Vec::from_iter(vars.clone().map(|var| term(goal, var, None)))),
    );

    // The unknown after the facts is the greatest total of any goal.
    let mut programme = Programme {
        unknowns: facts + 1,
        no_fact: facts,
        constraints: Vec::new(),
        greatest: HashMap::default(),
    };
    falls
        .iter()
        .for_each(|(terms, cost)| programme.require(terms, Vec::new(), *cost as f64));
    ends.iter()
        .for_each(|terms| programme.require(terms, vec![(facts, -1.0)], 0.0));
    let mut objective = vec![0.0; programme.unknowns];
    for (var, value) in machine.unpack(request.start).into_iter().enumerate() {
        // The start comes first, and the mean over all positions breaks ties.
        objective[first[var]..first[var + 1]].fill(1e-3 / f64::from(machine.layout.size(var)));
        fact(var, value)
            .into_iter()
            .for_each(|fact| objective[fact] += 1.0);
    }
    objective[facts] = -1.001;
    if programme.unknowns * programme.constraints.len() > MAX_TABLE {
        return Ok(Offer::default());
    }
    let maximum = simplex::maximise(&objective, &programme.constraints, request.context)?;

    let potential = |values: &Vec<f64>| {
        let rounded = |value: &f64| (value.clamp(0.0, MAX_WEIGHT) * PRECISION).round() as i64;
        let weights = Vec::from_iter(values[..facts].iter().map(rounded).chain([0]));
        let greatest = |terms: &[Term]| {
            let greatest = |term: &Term| {
                let differences = term.iter().map(|&(old, new)| weights[old] - weights[new]);
                differences.max().unwrap_or(0)
            };
            terms.iter().map(greatest).sum::<i64>()
        };
        let table = |chunk: Chunk| {
            let weight = |entry, var: VarId| {
                let code = machine.layout.code_in(&chunk, entry, var);
                weights[first[var]..first[var + 1]].get(code as usize)
            };
            let total = |entry| {
                chunk
                    .vars
                    .iter()
                    .filter_map(|&var| weight(entry, var))
                    .sum()
            };
            (chunk.field, (0..=chunk.field.mask).map(total).collect())
        };
        let constant: i64 = (vars.clone())
            .filter(|&var| machine.layout.size(var) == 1)
            .map(|var| weights[first[var]])
            .sum();
        let rates =
            (falls.iter()).map(|(terms, cost)| (greatest(terms).max(0) as u64).div_ceil(*cost));
        let chunks = machine.layout.chunks(vars.clone(), 8);
        Potential {
            tables: chunks.into_iter().map(table).collect(),
            at_goal: ends.iter().map(|terms| greatest(terms)).max().unwrap_or(0) - constant,
            rate: rates.max().unwrap_or(0),
            can_rise: (falls.iter()).any(|(terms, _)| greatest(terms) < 0),
        }
    };
    let pagodas =
        maximum.rays.iter().map(potential).filter(|pagoda| {
            pagoda.rate == 0 && (pagoda.can_rise || pagoda.excess(request.start) > 0)
        });
    let potentials = Potentials {
        words: machine.words(),
        distance: potential(&maximum.values),
        pagoda: pagodas.max_by_key(|pagoda| pagoda.excess(request.start)),
    };
    Ok(Offer {
        work: maximum.work,
        ..Offer::only(potentials)
    })
}

/// Pairs of facts: the weight of the first, less that of the second, at its greatest.
type Term = Vec<(usize, usize)>;

struct Programme {
    unknowns: usize,
    /// In a pair, stands for a weight of 0.
    no_fact: usize,
    constraints: Vec<Constraint>,
    /// For each term of several pairs, the first of two unknowns whose difference is its value.
    greatest: HashMap<Term, usize>,
}

impl Programme {
    fn require(&mut self, terms: &[Term], mut sum: Vec<(usize, f64)>, limit: f64) {
        let no_fact = self.no_fact;
        let difference = |(old, new)| {
            [(old, 1.0), (new, -1.0)]
                .into_iter()
                .filter(move |part| part.0 != no_fact)
        };
        for term in terms {
            if let [only] = term[..] {
                sum.extend(difference(only));
                continue;
            }
            let unknown = *self.greatest.entry(term.clone()).or_insert(self.unknowns);
            if unknown == self.unknowns {
                self.unknowns += 2;
                let below = |&pair| {
                    (
                        difference(pair)
                            .chain([(unknown, -1.0), (unknown + 1, 1.0)])
                            .collect(),
                        0.0,
                    )
                };
                self.constraints.extend(term.iter().map(below));
            }
            sum.extend([(unknown, 1.0), (unknown + 1, -1.0)]);
        }
        self.constraints.push((sum, limit));
    }
}

struct Potential {
    tables: Vec<(Field, Vec<i64>)>,
    /// No goal has a greater total.
    at_goal: i64,
    /// No move lowers the total by more for each unit of its cost.
    rate: u64,
    /// Whether some move is sure to raise the total.
    can_rise: bool,
}

impl Potential {
    /// How far the total is above that of every goal.
    #[inline(always)]
    fn excess(&self, key: &[u64]) -> i64 {
        let weights = self.tables.iter();
        let weights = weights.map(|(field, table)| table[field.get(key) as usize]);
        weights.sum::<i64>() - self.at_goal
    }
}

struct Potentials {
    words: usize,
    distance: Potential,
    /// One whose rate is 0.
    pagoda: Option<Potential>,
}

impl Heuristic for Potentials {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        let rate = match self.distance.rate {
            0 => PRECISION as u64,
            rate => rate,
        };
        for (key, estimate) in positions.packed().chunks_exact(self.words).zip(estimates) {
            *estimate = match &self.pagoda {
                Some(pagoda) if pagoda.excess(key) > 0 => Estimate::DEAD_END,
                _ => {
                    let parts = self.distance.excess(key).max(0) as u64 * u64::from(UNIT);
                    Estimate::of_parts(parts.div_ceil(rate))
                }
            };
        }
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        true
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn work(&self, encoding: Encoding) -> Work {
        let tables = self.distance.tables.len() * (1 + usize::from(self.pagoda.is_some()));
        1 + tables as Work / 8 + encoding.packing_work()
    }
}
