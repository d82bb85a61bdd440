//! Puzzles whose moves are fixed permutations that are always legal, as a permutation group with a
//! stabiliser chain (Sims 1970; in the form of Knuth 1991).
//!
//! The group acts on *points*. A variable whose value is only ever copied is one point. One whose
//! value is turned over on the way has a point for each value.

use crate::resources::budget::{Budget, Reservation, Work};
use crate::task::{DisjointSets, Ground, Machine, Rule, Write};
use fewest_model::{Condition, Limit, Value, ValueSet, VarId};
use foldhash::{HashMap, HashSet};
use num_bigint::BigUint;
use std::collections::BTreeSet;

const MAX_POINTS: usize = 512;

/// For each point, the point whose content it receives.
pub type Element = Vec<u16>;

/// `first`, and then `second`.
pub fn then(first: &[u16], second: &[u16]) -> Element {
    second
        .iter()
        .map(|&point| first[usize::from(point)])
        .collect()
}

pub fn inverse(element: &[u16]) -> Element {
    let mut inverse = vec![0; element.len()];
    element
        .iter()
        .zip(0..)
        .for_each(|(&image, point)| inverse[usize::from(image)] = point);
    inverse
}

pub struct PermutationGroup {
    /// In the order of the base.
    pub points: Vec<(VarId, Option<Value>)>,
    /// One for each rule.
    pub generators: Vec<Element>,
}

pub struct StabiliserChain {
    /// For each point `k`, and each `j` from there on: an element that fixes the points before `k`
    /// and brings `j` to it, if there is one.
    pub transversals: Vec<Vec<Option<Element>>>,
    inverses: Vec<Vec<Option<Element>>>,
    /// For each point, those that no later level moves.
    pub settled_at: Vec<Vec<usize>>,
    pub work: Work,
    _memory: Reservation,
}

impl PermutationGroup {
    pub fn new(machine: &Ground) -> Option<Self> {
        let writes = || machine.rules.iter().flat_map(|rule| &rule.action.writes);
        if !machine.is_always_legal()
            || !writes().any(|(var, write)| write.source(*var) != Some(*var))
        {
            return None;
        }
        let mut orbits = DisjointSets::new(machine.model().domains.len());
        for (var, write) in writes() {
            orbits.join(
                *var,
                write
                    .source(*var)
                    .filter(|_| !matches!(write, Write::Add(_)))?,
            );
        }
        let turned = HashSet::from_iter(
            writes()
                .filter(|write| matches!(write.1, Write::Map(..)))
                .map(|write| orbits.find(write.0)),
        );
        let mut points = Vec::new();
        for var in BTreeSet::from_iter(
            writes().flat_map(|(var, write)| [*var, write.source(*var).unwrap_or(*var)]),
        ) {
            match turned.contains(&orbits.find(var)) {
                true => points.extend(
                    machine
                        .possible(var)
                        .iter()
                        .take(MAX_POINTS + 1)
                        .map(|value| (var, Some(value))),
                ),
                false => points.push((var, None)),
            }
        }
        let generators = |points: &[(VarId, Option<Value>)]| {
            let number = HashMap::from_iter(points.iter().copied().zip(0u16..));
            let generator = |rule: &Rule| {
                let mut element = Vec::from_iter(0..points.len() as u16);
                for (var, write) in &rule.action.writes {
                    for (&(_, value), from) in points
                        .iter()
                        .zip(0..)
                        .filter(|point| Some(point.0.0) == write.source(*var))
                    {
                        element[usize::from(
                            *number.get(&(*var, value.map(|value| write.image(value))))?,
                        )] = from;
                    }
                }
                let moved = |&(var, _): &(VarId, _)| rule.action.writes_to(var);
                let is_whole = element
                    .iter()
                    .zip(points)
                    .all(|(&from, point)| moved(point) == moved(&points[usize::from(from)]));
                let same_size = |(var, write): &(VarId, Write)| {
                    write.source(*var).is_some_and(|source| {
                        machine.possible(source).len() == machine.possible(*var).len()
                    })
                };
                let is_injective = |(var, write): &(VarId, Write)| {
                    write.source(*var).is_some_and(|source| {
                        !matches!(write, Write::Map(..))
                            || ValueSet::from_iter(
                                machine
                                    .possible(source)
                                    .iter()
                                    .map(|value| write.image(value)),
                            ) == machine.possible(*var)
                    })
                };
                let is_exact = rule
                    .action
                    .writes
                    .iter()
                    .all(|write| same_size(write) && is_injective(write));
                (is_whole && is_exact && BTreeSet::from_iter(&element).len() == points.len())
                    .then_some(element)
            };
            machine
                .rules
                .iter()
                .map(generator)
                .collect::<Option<Vec<_>>>()
        };
        let base = base(&generators(
            Some(&points).filter(|points| points.len() <= MAX_POINTS)?,
        )?);
        let points = Vec::from_iter(base.into_iter().map(|point| points[point]));
        Some(Self {
            generators: generators(&points)?,
            points,
        })
    }

    /// What each point holds in `position`.
    pub fn colours(&self, position: &[Value]) -> Vec<Value> {
        self.points
            .iter()
            .map(|&(var, value)| {
                value.map_or(position[var], |value| (position[var] == value).into())
            })
            .collect()
    }

    /// What each point may hold where the tests of `goal` pass.
    pub fn wanted(&self, machine: &Machine, goal: &Condition) -> Vec<ValueSet> {
        let wanted =
            |&(var, value): &(VarId, Option<Value>)| match (machine.allowed(goal, var), value) {
                (allowed, None) => allowed,
                (allowed, Some(value)) => ValueSet::range(
                    (allowed.single() == Some(value)).into()
                        ..1 + Value::from(allowed.contains(value)),
                ),
            };
        self.points.iter().map(wanted).collect()
    }

    pub fn stabiliser_chain(&self, budget: &Budget) -> Result<StabiliserChain, Limit> {
        let count = self.points.len();
        let identity = Vec::from_iter(0..count as u16);
        let mut memory = budget.reserve(2 * count * count * size_of::<Element>())?;
        let mut transversals = vec![vec![None; count]; count];
        (0..count).for_each(|level| transversals[level][level] = Some(identity.clone()));
        let (mut inverses, mut strong) = (transversals.clone(), vec![Vec::<Element>::new(); count]);
        // Each is a member of its level, and either a generator for it or a product to be filed.
        let mut pending = Vec::from_iter(
            self.generators
                .iter()
                .rev()
                .map(|generator| (0, generator.clone(), true)),
        );
        let mut products = 0;
        while let Some((level, mut element, is_generator)) = pending.pop() {
            products += 1;
            budget.check_now_and_then(products * 64)?;
            if is_generator {
                if !sifts(&inverses, level, &element, &mut products) {
                    budget.check()?;
                    pending.extend(
                        transversals[level]
                            .iter()
                            .flatten()
                            .map(|known| (level, then(&element, known), false)),
                    );
                    strong[level].push(element);
                }
            } else if let Some(inverse) = &inverses[level][usize::from(element[level])] {
                element = then(inverse, &element);
                pending.extend((element != identity).then_some((level + 1, element, true)));
            } else {
                memory.grow(4 * count)?;
                pending.extend(
                    strong[level]
                        .iter()
                        .map(|generator| (level, then(generator, &element), false)),
                );
                let from = usize::from(element[level]);
                (inverses[level][from], transversals[level][from]) =
                    (Some(inverse(&element)), Some(element));
            }
        }
        let mut settled_at = vec![Vec::new(); count];
        for point in 0..count {
            let moves = |&level: &usize| {
                transversals[level]
                    .iter()
                    .flatten()
                    .any(|element| usize::from(element[point]) != point)
            };
            settled_at[(0..=point).rev().find(moves).unwrap_or(0)].push(point);
        }
        Ok(StabiliserChain {
            transversals,
            inverses,
            settled_at,
            work: (products * (40 + count) / 16) as Work,
            _memory: memory,
        })
    }
}

/// Whether the levels from `first` on reduce `element` to the identity. It counts its `products`.
fn sifts(
    inverses: &[Vec<Option<Element>>],
    first: usize,
    element: &[u16],
    products: &mut usize,
) -> bool {
    let mut rest = element.to_vec();
    (first..rest.len()).all(|level| {
        let from = usize::from(rest[level]);
        *products += usize::from(from != level);
        let undo = |inverse: &Element| rest = then(inverse, &rest);
        from == level || inverses[level][from].as_ref().map(undo).is_some()
    })
}

impl StabiliserChain {
    pub fn contains(&self, element: &[u16]) -> bool {
        sifts(&self.inverses, 0, element, &mut 0)
    }

    pub fn order(&self) -> BigUint {
        self.transversals
            .iter()
            .map(|level| level.iter().flatten().count())
            .product()
    }
}

/// An order of the points that leaves as many generators as possible usable for as long as
/// possible, which keeps words short.
fn base(generators: &[Element]) -> Vec<usize> {
    let mut left = Vec::from_iter(0..generators[0].len());
    let (mut usable, mut base) = (Vec::from_iter(generators), Vec::new());
    let moves = |generator: &Element, point: usize| usize::from(generator[point]) != point;
    let mut spent = Vec::<&Element>::new();
    while let Some(next) = (0..left.len()).min_by_key(|&index| {
        [&usable, &spent].map(|some| {
            some.iter()
                .filter(|generator| moves(generator, left[index]))
                .count()
        })
    }) {
        let point = left.remove(next);
        base.push(point);
        let blocked = Vec::from_iter(usable.extract_if(.., |generator| moves(generator, point)));
        // Once none is usable, the points go in the same way again.
        if usable.is_empty() {
            usable.append(&mut spent);
        }
        spent.extend(blocked);
    }
    base
}
