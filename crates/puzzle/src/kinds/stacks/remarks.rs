//! What one move of stacks is, and the miscounted names that a level copied by hand may have.

use super::Stacks;
use super::setup::Take;
use crate::kinds::names::listed;
use crate::{Words, words};
use fewest_model::Value;
use std::collections::BTreeMap;

const MOST_LISTED: usize = 12;

impl Stacks {
    /// Only where equal pieces can lie together is there more than one way to count.
    pub(super) fn counting_words(&self) -> Option<Words> {
        let has_equal_pieces = self.setup.counts.iter().any(|&count| count > 1);
        match self.setup.take {
            Take::Any => Some(words!(
                "One move takes any number of pieces off a stack.",
                "一步可以从一堆顶上移走任意多个。"
            )),
            _ if !has_equal_pieces => None,
            Take::Run if self.setup.is_liquid => Some(words!(
                "One move is a pour: all of the top colour, or as much as fits.",
                "倒一次算一步：最上面的颜色全部倒过去，装不下时能倒多少倒多少。"
            )),
            Take::Run => Some(words!(
                "One move takes all the equal pieces on top of a stack, or as many as fit.",
                "一步是把一堆顶上相同的全部移走，放不下时能移多少移多少。"
            )),
            Take::One => Some(words!("One move takes one piece.", "一步只移动一个。")),
        }
    }

    /// `start` is a position from which the pieces that leave at once have gone.
    pub(super) fn leaving_words(&self, start: &[Value]) -> Option<Words> {
        let leaving = self.leaving.as_ref()?;
        let written = self.encoding.encode(&self.setup.start)?;
        let mut settled = written.clone();
        let is_own_start = leaving.settle(&mut settled).is_ok() && settled == start;
        let gone = is_own_start.then(|| self.departure(&self.census(&written), start));
        Some(match gone.flatten() {
            Some(gone) => words!(
                "To leave is no move; {gone} before the first.",
                "离场不算一步；第一步之前，{gone}。",
                gone
            ),
            None => words!("To leave is no move.", "离场不算一步。"),
        })
    }

    /// How often a name should occur: as often as a stack holds, unless more names share
    /// another count.
    fn usual_count(&self) -> Option<usize> {
        let capacities = self.setup.capacities.as_deref().unwrap_or_default();
        let capacity = capacities.iter().copied().max();
        let mut names_with = BTreeMap::from_iter(capacity.map(|capacity| (capacity, 1)));
        for &count in &self.setup.counts {
            *names_with.entry(count).or_default() += 1;
        }
        let rank = |&(count, names): &(usize, usize)| (names, Some(count) == capacity, count);
        let (count, names) = names_with.into_iter().max_by_key(rank)?;
        (names > 1 || Some(count) == capacity).then_some(count)
    }

    pub(super) fn miscounted_names(&self) -> Option<Words> {
        if self.setup.leave.is_some() {
            return None;
        }
        // Counts that cannot be sorted were refused when the file was read.
        let usual = self
            .usual_count()
            .filter(|_| self.setup.sorting.is_none() || self.setup.capacities.is_none())?;
        let counts = self.setup.piece_names.all().iter().zip(&self.setup.counts);
        let odd = Vec::from_iter(counts.filter(|&(_, &count)| count != usual));
        let each = odd.iter().take(MOST_LISTED).map(|&(name, &count)| {
            words!("`{name}` occurs {n}", "`{name}` 出现 {n}", n = times(count))
        });
        let more = odd.len().saturating_sub(MOST_LISTED);
        let more = (more > 0).then(|| words!("{more} more are off", "另有 {more} 种也不对"));
        let each = listed(&Vec::from_iter(each.chain(more)));
        let rest = match odd.len() {
            0 => return None,
            all if all == self.setup.counts.len() => {
                words!("a stack holds {usual}", "而每堆能放 {usual} 个")
            }
            _ => words!("every other name {n}", "其余的各 {n}", n = times(usual)),
        };
        Some(words!(
            "Check the names: {each}; {rest}.",
            "请核对名字：{each}；{rest}。",
            each,
            rest
        ))
    }
}

fn times(count: usize) -> Words {
    match count {
        1 => words!("once", "1 次"),
        2 => words!("twice", "2 次"),
        _ => words!("{count} times", "{count} 次"),
    }
}
