//! Skips rules whose results are only mirror images of other rules' results.
//!
//! Where two rows that symmetry exchanges hold the same, changing the second and not the first
//! leads to the same class as changing the first and not the second. A search that needs each
//! class only once can do without the former: of 30 like travellers, it ships the first few.

use super::layout::Field;
use super::rule::{Action, Write};
use super::select::{ALL, BLOCK, RuleSet};
use super::{Machine, Rows};
use fewest_model::{ValueSet, VarId};
use foldhash::HashMap;

pub struct Twins {
    /// Each row with the next, field by field.
    neighbours: Vec<Vec<(Field, Field)>>,
    /// For each block and each of `neighbours`, the rules to keep when its two rows are equal.
    kept: Vec<RuleSet>,
}

impl Twins {
    /// Any order of the rows in each of `groups` must be a symmetry of `machine`.
    pub fn new(machine: &Machine, groups: &[Rows]) -> Option<Self> {
        // A later move of a run may change what the first left alone.
        let machine = &machine.ground().filter(|_| !machine.has_compound_steps())?;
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
            let mut by_pair = Vec::from_iter(
                writes
                    .iter()
                    .filter_map(|write| Some((*pair_by_second.get(&field(write.0))?, write))),
            );
            by_pair.sort_by_key(|write| write.0);
            for own in by_pair.chunk_by(|a, b| a.0 == b.0) {
                let pair = own[0].0;
                if surely_changes(
                    machine,
                    &rule.action,
                    &Vec::from_iter(own.iter().map(|write| write.1)),
                ) && !neighbours[pair].iter().any(|fields| is_written(fields.0))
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

/// Whether `writes`, which are all that `action` makes to one row, set a new constant or bring in
/// a value that they overwrite nowhere, as when a piece joins a stack.
fn surely_changes(machine: &Machine, action: &Action, writes: &[&(VarId, Write)]) -> bool {
    let before = |var: VarId| machine.allowed(&action.condition, var);
    if writes
        .iter()
        .any(|(var, write)| matches!(write, Write::Const(value) if !before(*var).contains(*value)))
    {
        return true;
    }
    let is_lost = |var: &VarId| writes.iter().all(|write| write.1 != Write::Copy(*var));
    let lost = Vec::from_iter(
        writes
            .iter()
            .map(|write| write.0)
            .filter(is_lost)
            .map(before),
    );
    let is_new = |values: ValueSet| lost.iter().all(|old| old.intersection(&values).is_empty());
    writes.iter().any(|(_, write)| match write {
        Write::Const(value) => is_new(ValueSet::one(*value)),
        Write::Copy(source) => {
            writes.iter().all(|write| write.0 != *source) && is_new(before(*source))
        }
        _ => false,
    })
}
