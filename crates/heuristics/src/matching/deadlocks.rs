//! Deadlock tables: the groups of a few pieces that cannot all be pushed home, even with no other
//! piece in the way. Retrograde analysis finds them, by pulling each group from its homes.

use crate::tuning;
use fewest_model::Limit;
use fewest_task::resources::budget::{Budget, Reservation, Work};
use fewest_task::store::{BudgetedVec, CHOOSE};
use fewest_task::{Cell, CellSet, Pieces, Regions, Walker};
use std::collections::BTreeMap;

const MAX_GROUP: usize = 5;

/// Numbers of live cells, in rising order. Only as many count as the group has pieces.
type Group = [u8; MAX_GROUP];

/// The smallest deadlocks, as a trie of their cells.
pub(super) struct Deadlocks {
    /// For each cell, a bit for its number among the live ones.
    bits: Vec<u128>,
    nodes: Vec<Node>,
    pub groups: u64,
    _memory: Reservation,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The cells that lead on, and the node for the first of them. The others follow that.
    children: u128,
    first_child: usize,
    /// Where the walker makes the cells so far a deadlock.
    walker: CellSet,
}

/// A board with one kind of piece to push.
pub(super) struct Retrograde<'a> {
    pieces: &'a Pieces,
    walker: &'a Walker,
    regions: Regions,
    live: Vec<Cell>,
    /// For each of those: from which a push leads there, and where the walker stands to make it.
    pulls: Vec<Vec<(u8, Cell)>>,
    /// For each goal, the live cells where it allows a piece.
    homes: Vec<Vec<u8>>,
}

fn has(set: &[u64], cell: Cell) -> bool {
    set[usize::from(cell) / 64] >> (cell % 64) & 1 == 1
}

fn rank<'a>(group: impl IntoIterator<Item = &'a u8>) -> usize {
    group
        .into_iter()
        .zip(&CHOOSE[1..])
        .map(|(&number, choose)| choose[usize::from(number)] as usize)
        .sum()
}

/// Each group of `size` of the numbers below `count`, in the order of their ranks.
fn groups(count: usize, size: usize) -> impl Iterator<Item = Group> {
    let first: Group = std::array::from_fn(|index| index as u8);
    std::iter::successors((size <= count).then_some(first), move |group| {
        let limit = |index: usize| {
            if index + 1 < size {
                group[index + 1]
            } else {
                count as u8
            }
        };
        let rising = (0..size).find(|&index| group[index] + 1 < limit(index))?;
        Some(std::array::from_fn(|index| {
            if index < rising {
                first[index]
            } else {
                group[index] + u8::from(index == rising)
            }
        }))
    })
}

impl<'a> Retrograde<'a> {
    pub fn new(pieces: &'a Pieces) -> Option<Self> {
        let walker = pieces.walker.as_ref().filter(|_| pieces.kinds.len() == 2)?;
        let (pushes, kind) = (walker.pushes.as_ref()?, &pieces.kinds[1 - walker.kind]);
        let live = Vec::from_iter(
            (0..pieces.cells() as Cell).filter(|&cell| kind.live[usize::from(cell)]),
        );
        let regions = Regions::new(walker).filter(|_| live.len() <= u128::BITS as usize)?;
        let number = |cell: &Cell| live.binary_search(cell).ok().map(|number| number as u8);
        let mut pulls = vec![Vec::new(); live.len()];
        for (&cell, from) in live.iter().zip(0..) {
            for push in &pushes[usize::from(cell)] {
                pulls[usize::from(number(&push.ahead)?)].push((from, push.behind));
            }
        }
        let homes = (0..pieces.goals.len()).map(|goal| {
            let (required, allowed) = pieces.homes(goal, kind.value, kind.slots.len());
            let mut homes = Vec::from_iter(required.iter().chain(&allowed).filter_map(number));
            homes.sort_unstable();
            homes
        });
        Some(Self {
            pieces,
            walker,
            regions,
            pulls,
            homes: homes.collect(),
            live,
        })
    }

    /// How many groups have up to `size` pieces; `None` if that is too many pieces.
    pub fn groups_up_to(&self, size: usize) -> Option<u64> {
        let counts = CHOOSE[1..=MAX_GROUP]
            .get(..size)
            .filter(|_| size < self.pieces.len())?;
        Some(counts.iter().map(|choose| choose[self.live.len()]).sum())
    }

    pub fn work(&self, groups: u64) -> Work {
        groups * (tuning::WORK_PER_DEADLOCK_GROUP + self.pieces.cells() as Work / 6)
    }

    pub fn deadlocks(&self, most: usize, budget: &Budget) -> Result<Deadlocks, Limit> {
        let (words, mut memory) = (self.pieces.cells().div_ceil(64), budget.empty_reservation());
        let (mut found, mut smaller) = (
            BTreeMap::new(),
            BudgetedVec::filled(words, u64::MAX, budget)?,
        );
        for size in 1..=most {
            let solvable = self.solvable(size, budget)?;
            for (index, group) in groups(self.live.len(), size).enumerate() {
                budget.check_now_and_then(index)?;
                let (group, mut walker) = (&group[..size], self.free_cells(&group[..size]));
                (0..words).for_each(|word| walker[word] &= !solvable[index * words + word]);
                for gone in group {
                    let rest = rank(group.iter().filter(|&number| number != gone));
                    (0..words).for_each(|word| walker[word] &= smaller[rest * words + word]);
                }
                if walker != CellSet::default() {
                    memory.grow(4 * size_of::<Node>())?;
                    found.insert(group.to_vec(), walker);
                }
            }
            smaller = solvable;
        }
        let (mut nodes, mut bits) = (vec![Node::default()], vec![0; self.pieces.cells()]);
        plant(&Vec::from_iter(found), 0, 0, &mut nodes);
        self.live
            .iter()
            .zip(0..)
            .for_each(|(&cell, number)| bits[usize::from(cell)] = 1 << number);
        Ok(Deadlocks {
            bits,
            nodes,
            groups: self.groups_up_to(most).unwrap_or(0),
            _memory: memory,
        })
    }

    fn cells(&self, group: &[u8]) -> impl Iterator<Item = Cell> {
        group.iter().map(|&number| self.live[usize::from(number)])
    }

    fn free_cells(&self, group: &[u8]) -> CellSet {
        let below = |word: usize| self.pieces.cells().saturating_sub(64 * word).min(64);
        let mut free: CellSet = std::array::from_fn(|word| ((1u128 << below(word)) - 1) as u64);
        self.cells(group)
            .for_each(|cell| free[usize::from(cell) / 64] &= !(1 << (cell % 64)));
        free
    }

    /// For each group of `size`, the cells from which the walker can push it home.
    fn solvable(&self, size: usize, budget: &Budget) -> Result<BudgetedVec<u64>, Limit> {
        let words = self.pieces.cells().div_ceil(64);
        let mut solvable =
            BudgetedVec::filled(CHOOSE[size][self.live.len()] as usize * words, 0, budget)?;
        let (mut pending, mut memory, mut done) = (Vec::new(), budget.empty_reservation(), 0);
        let mut reach = |group: Group, walker: Cell, pending: &mut Vec<(Group, CellSet)>| {
            let known = &mut solvable[rank(&group[..size]) * words..][..words];
            if !has(known, walker) && self.cells(&group[..size]).all(|cell| cell != walker) {
                let region = self.regions.around(walker, self.cells(&group[..size]));
                known
                    .iter_mut()
                    .zip(region)
                    .for_each(|(word, more)| *word |= more);
                pending.push((group, region));
            }
        };
        for homes in &self.homes {
            for chosen in groups(homes.len(), size) {
                budget.check()?;
                let group = chosen.map(|index| homes.get(usize::from(index)).copied().unwrap_or(0));
                (0..self.walker.neighbours.len() as Cell)
                    .for_each(|cell| reach(group, cell, &mut pending));
                while let Some((group, region)) = pending.pop() {
                    done += 1;
                    budget.check_now_and_then(done)?;
                    if 2 * size_of_val(&pending[..]) > memory.bytes() {
                        memory.resize(3 * size_of_val(&pending[..]))?;
                    }
                    for index in 0..size {
                        for &(from, behind) in &self.pulls[usize::from(group[index])] {
                            if has(&region, self.live[usize::from(from)]) {
                                let mut before = group;
                                before[index] = from;
                                before[..size].sort_unstable();
                                reach(before, behind, &mut pending);
                            }
                        }
                    }
                }
            }
        }
        Ok(solvable)
    }
}

/// Fills in `node` for the sorted `deadlocks`, which share their first `depth` cells.
fn plant(mut deadlocks: &[(Vec<u8>, CellSet)], depth: usize, node: usize, nodes: &mut Vec<Node>) {
    if let [(cells, walker), longer @ ..] = deadlocks
        && cells.len() == depth
    {
        (nodes[node].walker, deadlocks) = (*walker, longer);
    }
    let (branches, first) = (
        deadlocks.chunk_by(|a, b| a.0[depth] == b.0[depth]),
        nodes.len(),
    );
    nodes[node].first_child = first;
    nodes.resize(first + branches.clone().count(), Node::default());
    for (branch, child) in branches.zip(first..) {
        nodes[node].children |= 1 << branch[0].0[depth];
        plant(branch, depth + 1, child, nodes);
    }
}

impl Deadlocks {
    /// Whether some of the pieces on `cells` are one.
    pub fn holds_one(&self, cells: &[Cell], walker: Cell) -> bool {
        self.below(
            &self.nodes[0],
            cells
                .iter()
                .fold(0, |set, &cell| set | self.bits[usize::from(cell)]),
            walker,
        )
    }

    fn below(&self, node: &Node, taken: u128, walker: Cell) -> bool {
        let mut onward = node.children & taken;
        while onward != 0 {
            let earlier = node.children & (onward - 1) & !onward;
            let child = &self.nodes[node.first_child + earlier.count_ones() as usize];
            if has(&child.walker, walker)
                || child.children & taken != 0 && self.below(child, taken, walker)
            {
                return true;
            }
            onward &= onward - 1;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;
    use fewest_samples::models;
    use fewest_task::reports::engine::Engine;
    use fewest_task::resources::context::Context;
    use fewest_task::store::{Graph, Rules};
    use std::sync::Arc;

    #[test]
    fn a_table_for_all_the_pieces_knows_exactly_which_positions_are_lost() {
        let (context, mut seen) = (&Context::default(), [0; 2]);
        models::for_each(250, |model, case| {
            if !case.starts_with("pushes") {
                return;
            }
            let task = task(model);
            let Some(pieces) = task.pieces(context).unwrap() else {
                return;
            };
            let Some(retrograde) = Retrograde::new(pieces).filter(|_| pieces.goals.len() == 1)
            else {
                return;
            };
            let deadlocks = retrograde.deadlocks(pieces.len() - 1, context).unwrap();
            let mut rules = Rules::new(Arc::clone(&task.machine), Engine::Reference);
            rules.past_goals = true;
            let mut graph = Graph::new(rules, task.machine.start(), context).unwrap();
            graph.grow(u64::MAX, usize::MAX, context).unwrap();
            for (node, &distance) in graph
                .nodes()
                .zip(graph.costs_to_goal(context).unwrap().iter())
            {
                let mut cells = vec![0; pieces.len()];
                pieces.read(graph.key(node), &mut cells);
                let walker = cells.remove(retrograde.walker.slot);
                if cells.iter().all(|cell| retrograde.live.contains(cell)) {
                    let is_lost = deadlocks.holds_one(&cells, walker);
                    // It does not know which homes must be filled, nor what else a goal asks.
                    let is_exact = [retrograde.homes[0].len(), model.goals[0].tests().len()]
                        == [cells.len(); 2];
                    assert!(
                        is_lost == distance.get().is_none() || !is_lost && !is_exact,
                        "{case}"
                    );
                    seen[usize::from(is_lost)] += usize::from(is_exact);
                }
            }
        });
        assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
    }
}
