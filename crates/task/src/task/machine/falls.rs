//! Gravity, a word of cells at a time.
//!
//! A stage often begins with rules that each carry a piece into an empty cell, where no two lead
//! from one cell to different ones or from different cells to one, and none lead back. No such rule
//! can hinder another, so in whatever order they fire they end in the same position. Those that lie
//! alike in the key are made together, by a rotation and a mask.

use super::lanes::Lanes;
use super::layout::Layout;
use super::rule::{Action, Rule, Write};
use fewest_model::{ValueSet, VarId};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Falls(Vec<(Way, Lanes)>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    from: usize,
    to: usize,
    rotation: u32,
    width: u32,
    /// The codes of pieces that stay where they are.
    staying: Vec<u32>,
}

/// The two cells of an action and the values that it carries, if that is all it does.
fn carried(layout: &Layout, action: &Action) -> Option<(VarId, VarId, ValueSet)> {
    let ([(from, Write::Const(0)), (to, write)] | [(to, write), (from, Write::Const(0))]) =
        &action.writes[..]
    else {
        return None;
    };
    let values = action.condition.values_of(*from)?;
    let arrives = match write {
        Write::Const(value) => values.single() == Some(*value),
        _ => *write == Write::Copy(*from),
    };
    let is_plain = action.condition.tests().len() == 2 && action.condition.when().is_empty();
    let is_coded = layout.coded(*from) == layout.coded(*to) && layout.is_small(*from);
    (arrives && is_plain && is_coded && action.known(*to) == Some(0) && !values.contains(0))
        .then(|| (*from, *to, values.clone()))
}

impl Falls {
    /// As many as it can of the first of `rules`, and how many those are.
    pub fn leading(layout: &Layout, rules: &[Rule]) -> (Self, usize) {
        // For each cell, where its pieces go and which do; and for each, where they come from.
        let mut targets = BTreeMap::<VarId, (VarId, ValueSet)>::new();
        let (mut sources, mut rises, mut taken) = (BTreeMap::new(), None, 0);
        for (from, to, values) in rules.iter().map_while(|rule| carried(layout, &rule.action)) {
            if *rises.get_or_insert(from < to) != (from < to)
                || *sources.entry(to).or_insert(from) != from
                || targets.get(&from).is_some_and(|known| known.0 != to)
            {
                break;
            }
            let falling = &mut targets.entry(from).or_insert((to, ValueSet::default())).1;
            *falling = falling.union(&values);
            taken += 1;
        }
        let mut ways = BTreeMap::<Way, Lanes>::new();
        for (var, (target, falling)) in targets {
            let (from, to) = (layout.fields[var], layout.fields[target]);
            let pieces = layout.coded(var).iter().zip(0..).skip(1);
            let way = Way {
                from: from.word as usize,
                to: to.word as usize,
                rotation: to.shift.wrapping_sub(from.shift) % 64,
                width: from.bits(),
                staying: pieces
                    .filter(|it| !falling.contains(it.0))
                    .map(|it| it.1)
                    .collect(),
            };
            ways.entry(way).or_default().add(from);
        }
        (Self(Vec::from_iter(ways)), taken)
    }

    /// Lets everything land, and says how many rules that stands for.
    #[inline(always)]
    pub fn land(&self, key: &mut [u64]) -> usize {
        let mut firings = 0;
        loop {
            let before = firings;
            for (way, lanes) in &self.0 {
                let (source, target) = (key[way.from], key[way.to].rotate_right(way.rotation));
                let mut falling = lanes.holding(target, 0) & !lanes.holding(source, 0);
                for &code in &way.staying {
                    falling &= !lanes.holding(source, code);
                }
                let pieces = source & lanes.whole(falling);
                key[way.from] ^= pieces;
                key[way.to] |= pieces.rotate_left(way.rotation);
                firings += falling.count_ones() as usize;
            }
            if firings == before {
                return firings;
            }
        }
    }
}
