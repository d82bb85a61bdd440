//! Finds the rules whose tests pass, without trying them one by one.
//!
//! Rules come in blocks of 256. For each chunk of a position's bits that a block tests, a table
//! gives the set of its rules that this chunk allows; the sets are intersected as vectors.

use super::layout::{Chunk, Field, Layout};
use super::rule::Rule;
use crate::resources::budget::{Budget, Reservation};
use fewest_model::{Expr, Limit, Test, VarId};
use foldhash::HashMap;
use std::collections::BTreeMap;

pub const BLOCK: usize = 256;

/// With more rules than this, tables use narrow chunks and stay small.
const MANY_RULES: usize = 4096;
/// A condition on two variables is tabulated if it is at most this large, and they this wide.
const MAX_PAIR_SIZE: u64 = 64;
const MAX_PAIR_BITS: u32 = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct RuleSet(pub [u64; BLOCK / 64]);

impl RuleSet {
    #[inline(always)]
    pub fn and(self, other: &Self) -> Self {
        let (a, b) = (self.0, &other.0);
        Self([a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]])
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn remove(&mut self, rule: usize) {
        self.0[rule / 64] &= !(1 << (rule % 64));
    }

    fn flip(&mut self, rule: usize) {
        self.0[rule / 64] ^= 1 << (rule % 64);
    }
}

pub(super) const ALL: RuleSet = RuleSet([u64::MAX; BLOCK / 64]);

pub struct Block {
    opening: RuleSet,
    /// The most selective first.
    lookups: Vec<(Field, Box<[RuleSet]>)>,
    /// For conditions that relate two variables, by both of their codes.
    pairs: Vec<([Field; 2], Box<[RuleSet]>)>,
    /// Whether there are so many blocks that most have nothing to offer.
    often_empty: bool,
}

impl Block {
    /// The rules that may open a step and pass all that is indexed of their conditions.
    #[inline(always)]
    pub fn select(&self, key: &[u64]) -> RuleSet {
        self.select_among(key, ALL)
    }

    #[inline(always)]
    pub(super) fn select_among(&self, key: &[u64], rules: RuleSet) -> RuleSet {
        let mut passing = self.opening.and(&rules);
        for (field, table) in &self.lookups {
            passing = passing.and(&table[field.get(key) as usize]);
            if self.often_empty && passing.is_empty() {
                return passing;
            }
        }
        for ([a, b], table) in &self.pairs {
            passing = passing.and(&table[(a.get(key) * (b.mask + 1) + b.get(key)) as usize]);
        }
        passing
    }

    pub fn bytes(&self) -> usize {
        let tables = self
            .lookups
            .iter()
            .map(|lookup| &lookup.1)
            .chain(self.pairs.iter().map(|pair| &pair.1));
        tables.map(|table| size_of_val(&table[..])).sum()
    }
}

/// The two variables that a condition of `rule` relates, if blocks index it.
pub(super) fn indexed_pair(layout: &Layout, rule: &Rule, when: &Expr) -> Option<[VarId; 2]> {
    if when.can_fail() || when.size() > MAX_PAIR_SIZE || !rule.continues.is_empty() {
        return None;
    }
    let [a, b] = when.vars().try_into().ok()?;
    (layout.fields[a].bits() + layout.fields[b].bits() <= MAX_PAIR_BITS).then_some([a, b])
}

/// Blocks for `rules`, looking only at the tests on variables that are `indexed`.
/// `sample` is a typical key.
pub fn blocks(
    layout: &Layout,
    rules: &[Rule],
    sample: &[u64],
    indexed: impl Fn(VarId) -> bool,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Block>, Limit> {
    let chunk_bits = if rules.len() > MANY_RULES { 4 } else { 8 };
    let block = |own: &[Rule]| {
        let mut opening = RuleSet::default();
        (0..own.len())
            .filter(|&index| own[index].opens)
            .for_each(|index| opening.flip(index));
        let mut lookups = lookups(layout, own, chunk_bits, &indexed);
        lookups.extend(sieves(layout, own, chunk_bits));
        lookups.sort_by_key(|(field, table)| table[field.get(sample) as usize].len());
        let block = Block {
            opening,
            lookups,
            pairs: pairs(layout, own),
            often_empty: rules.len() > 4 * BLOCK,
        };
        budget.check()?;
        memory.grow(block.bytes())?;
        Ok(block)
    };
    rules.chunks(BLOCK).map(block).collect()
}

fn lookups(
    layout: &Layout,
    rules: &[Rule],
    chunk_bits: u32,
    indexed: &dyn Fn(VarId) -> bool,
) -> Vec<(Field, Box<[RuleSet]>)> {
    let mut allowed_by_code: BTreeMap<VarId, Vec<RuleSet>> = BTreeMap::new();
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.opens) {
        let tests = rule.action.condition.tests();
        for Test { var, values } in tests.iter().filter(|test| indexed(test.var)) {
            let codes = layout.fields[*var].mask as usize + 1;
            let allowed = allowed_by_code
                .entry(*var)
                .or_insert_with(|| vec![ALL; codes]);
            allowed.iter_mut().for_each(|set| set.flip(index));
            for code in values.iter().filter_map(|value| layout.code(*var, value)) {
                allowed[code as usize].flip(index);
            }
        }
    }
    let table = |chunk: Chunk| {
        let mut table = vec![ALL; chunk.field.mask as usize + 1];
        for &var in &chunk.vars {
            let allowed = &allowed_by_code[&var];
            for (set, entry) in table.iter_mut().zip(0..) {
                *set = set.and(&allowed[layout.code_in(&chunk, entry, var) as usize]);
            }
        }
        (chunk.field, table.into())
    };
    layout
        .chunks(allowed_by_code.keys().copied(), chunk_bits)
        .into_iter()
        .map(table)
        .collect()
}

/// A variable that is too large to index may be tested for one value. Its lowest bits then rule out
/// most rules, before their own tests are run.
fn sieves(layout: &Layout, rules: &[Rule], bits: u32) -> Vec<(Field, Box<[RuleSet]>)> {
    let mask = (1 << bits) - 1;
    let mut tables: BTreeMap<VarId, Vec<RuleSet>> = BTreeMap::new();
    for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.opens) {
        let tests = rule.action.condition.tests().iter();
        for Test { var, values } in tests.filter(|test| !layout.is_small(test.var)) {
            if let Some(code) = values.single().and_then(|value| layout.code(*var, value)) {
                let table = tables.entry(*var).or_insert_with(|| vec![ALL; 1 << bits]);
                table.iter_mut().for_each(|set| set.flip(index));
                table[(code & mask) as usize].flip(index);
            }
        }
    }
    let sieve = |(var, table): (VarId, Vec<_>)| {
        (
            Field {
                mask,
                ..layout.fields[var]
            },
            table.into(),
        )
    };
    tables.into_iter().map(sieve).collect()
}

fn pairs(layout: &Layout, rules: &[Rule]) -> Vec<([Field; 2], Box<[RuleSet]>)> {
    // For each pair of variables, its conditions, each with the rules that do without it.
    let mut conditions: BTreeMap<[VarId; 2], HashMap<&Expr, RuleSet>> = BTreeMap::new();
    for (index, rule) in rules.iter().enumerate() {
        for when in rule.action.condition.when() {
            if let Some(vars) = indexed_pair(layout, rule, when) {
                let others = conditions
                    .entry(vars)
                    .or_default()
                    .entry(when)
                    .or_insert(ALL);
                others.remove(index);
            }
        }
    }
    let table = |(vars, conditions): ([VarId; 2], HashMap<&Expr, RuleSet>)| {
        let [a, b] = vars.map(|var| layout.fields[var]);
        let entry = |codes: [u32; 2]| {
            let read = |var| layout.value(var, codes[usize::from(var == vars[1])]);
            let failing = conditions
                .iter()
                .filter(|(when, _)| when.eval_with(&read).is_ok_and(|value| value == 0));
            failing.fold(ALL, |set, (_, others)| set.and(others))
        };
        let codes = (0..=a.mask).flat_map(|first| (0..=b.mask).map(move |second| [first, second]));
        ([a, b], codes.map(entry).collect())
    };
    conditions.into_iter().map(table).collect()
}
