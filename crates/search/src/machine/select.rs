//! Finds the rules whose tests pass, without trying them one by one.
//!
//! Rules come in blocks of 256. For each chunk of a position's bits that a block tests, a table
//! gives the set of its rules that this chunk allows; the sets are intersected as vectors.

use super::layout::{Field, Layout};
use super::rule::Rule;
use fewest_model::VarId;
use std::collections::BTreeMap;

pub(crate) const BLOCK: usize = 256;

/// With more rules than this, tables use narrow chunks and stay small.
const MANY_RULES: usize = 4096;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct RuleSet(pub [u64; BLOCK / 64]);

impl RuleSet {
    #[inline(always)]
    fn and(self, other: &Self) -> Self {
        let (a, b) = (self.0, &other.0);
        Self([a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]])
    }

    fn flip(&mut self, rule: usize) {
        self.0[rule / 64] ^= 1 << (rule % 64);
    }
}

pub(crate) struct Block {
    opening: RuleSet,
    lookups: Vec<(Field, Box<[RuleSet]>)>,
}

impl Block {
    /// The rules that may open a step and whose tests on small variables pass.
    #[inline(always)]
    pub fn select(&self, key: &[u64]) -> RuleSet {
        let mut passing = self.opening;
        for (field, table) in &self.lookups {
            passing = passing.and(&table[field.get(key) as usize]);
        }
        passing
    }

    pub fn bytes(&self) -> usize {
        self.lookups
            .iter()
            .map(|(_, table)| size_of_val(&table[..]))
            .sum()
    }
}

/// Blocks for `rules`, looking only at the tests on variables that are `indexed`.
pub(crate) fn blocks(
    layout: &Layout,
    rules: &[Rule],
    indexed: impl Fn(VarId) -> bool,
) -> Vec<Block> {
    let chunk_bits = if rules.len() > MANY_RULES { 4 } else { 8 };
    let block = |rules: &[Rule]| {
        let mut opening = RuleSet::default();
        let mut allowed_by_code: BTreeMap<VarId, Vec<RuleSet>> = BTreeMap::new();
        for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| rule.opens) {
            opening.flip(index);
            for test in rule
                .action
                .condition
                .tests()
                .iter()
                .filter(|test| indexed(test.var))
            {
                let codes = layout.fields[test.var].mask as usize + 1;
                let all = || vec![RuleSet([u64::MAX; BLOCK / 64]); codes];
                let allowed = allowed_by_code.entry(test.var).or_insert_with(all);
                allowed.iter_mut().for_each(|set| set.flip(index));
                for code in test
                    .values
                    .iter()
                    .filter_map(|value| layout.code(test.var, value))
                {
                    allowed[code as usize].flip(index);
                }
            }
        }
        let chunks = layout.chunks(allowed_by_code.keys().copied(), chunk_bits);
        let lookups = chunks.iter().map(|chunk| {
            let mut table = vec![opening; chunk.field.mask as usize + 1];
            for &var in &chunk.vars {
                let allowed = &allowed_by_code[&var];
                for (entry, set) in table.iter_mut().enumerate() {
                    *set = set.and(&allowed[layout.code_in(chunk, entry as u32, var) as usize]);
                }
            }
            (chunk.field, table.into())
        });
        Block {
            opening,
            lookups: lookups.collect(),
        }
    };
    rules.chunks(BLOCK).map(block).collect()
}
