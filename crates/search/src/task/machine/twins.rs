//! Skips rules whose results are only mirror images of other rules' results.
//!
//! Where two rows that symmetry exchanges hold the same, changing the second and not the first
//! leads to the same class as changing the first and not the second. A search that needs each
//! class only once can do without the former: of 30 like travellers, it ships the first few.

use super::layout::Field;
use super::rule::{Action, Write};
use super::select::{ALL, BLOCK, RuleSet};
use super::{Machine, Rows};
use foldhash::HashMap;

pub(crate) struct Twins {
    /// Each row with the next, field by field.
    neighbours: Vec<Vec<(Field, Field)>>,
    /// For each block and each of `neighbours`, the rules to keep when its two rows are equal.
    kept: Vec<RuleSet>,
}

impl Twins {
    /// Any order of the rows in each of `groups` must be a symmetry of `machine`.
    pub fn new(machine: &Machine, groups: &[Rows]) -> Option<Self> {
        // A later move of a run may change what the first left alone.
        if machine.has_compound_steps() {
            return None;
        }
        let neighbours: Vec<Vec<_>> = groups.iter().flat_map(Rows::neighbours).collect();
        let mut pair_by_second = HashMap::default();
        for (pair, fields) in neighbours.iter().enumerate() {
            pair_by_second.extend(fields.iter().map(|&(_, second)| (second, pair)));
        }
        let field = |var: usize| machine.layout.fields[var];
        let mut kept = vec![ALL; machine.blocks.len() * neighbours.len()];
        for (index, rule) in machine.rules.iter().enumerate() {
            let writes = &rule.action.writes;
            let is_written = |first: Field| writes.iter().any(|write| field(write.0) == first);
            for (var, write) in writes {
                if let Some(&pair) = pair_by_second.get(&field(*var))
                    && surely_changes(&rule.action, *var, write)
                    && !neighbours[pair].iter().any(|fields| is_written(fields.0))
                {
                    kept[index / BLOCK * neighbours.len() + pair].remove(index % BLOCK);
                }
            }
        }
        Some(Self { neighbours, kept })
    }

    /// Appends the numbers of the neighbours that are equal in `key`.
    #[inline(always)]
    pub fn find(&self, key: &[u64], equal: &mut Vec<u32>) {
        let pairs = self.neighbours.iter().zip(0..);
        let are_equal = |fields: &[(Field, Field)]| {
            let mut fields = fields.iter();
            fields.all(|(first, second)| first.get(key) == second.get(key))
        };
        equal.extend(pairs.filter(|pair| are_equal(pair.0)).map(|pair| pair.1));
    }

    /// The rules of a block that are needed where these neighbours are `equal`.
    #[inline(always)]
    pub fn needed(&self, block: usize, equal: &[u32]) -> RuleSet {
        let kept = &self.kept[block * self.neighbours.len()..];
        let mut needed = ALL;
        for &pair in equal {
            needed = needed.and(&kept[pair as usize]);
            if needed.is_empty() {
                break;
            }
        }
        needed
    }
}

fn surely_changes(action: &Action, var: usize, write: &Write) -> bool {
    match (write, action.condition.values_of(var)) {
        (Write::Const(value), Some(before)) => !before.contains(*value),
        _ => false,
    }
}
