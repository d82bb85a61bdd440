//! Generators of a graph's automorphism group, by colour refinement and backtracking.
//!
//! Colours are hashes and only guide the search; every generator is checked exactly.

use super::graph::{Graph, Vertex};
use crate::Limit;
use crate::budget::Budget;
use crate::key::hash;
use crate::task::DisjointSets;
use foldhash::HashMap;

/// A colour for each leaf.
type Colours = Vec<u64>;

pub(super) struct Generators {
    /// Each gives the image of every fact.
    pub found: Vec<Vec<Vertex>>,
    /// Whether they generate the whole group.
    pub complete: bool,
}

/// `work` is how many edges may be visited.
pub(super) fn generators(graph: &Graph, work: usize, budget: &Budget) -> Result<Generators, Limit> {
    let mut labels = HashMap::default();
    let number = |node: &(_, _)| {
        let fresh = labels.len() as u64;
        *labels.entry(node.0).or_insert(fresh)
    };
    let labels = graph.nodes.iter().map(number).collect();
    let mut search = Search {
        graph,
        labels,
        work_left: work,
        budget,
        limit: None,
        path: Vec::new(),
        found: Vec::new(),
    };
    let complete = search.run().is_some();
    search.limit.map_or(
        Ok(Generators {
            found: search.found,
            complete,
        }),
        Err,
    )
}

struct Search<'a> {
    graph: &'a Graph,
    labels: Vec<u64>,
    work_left: usize,
    budget: &'a Budget,
    limit: Option<Limit>,
    /// Ever finer colourings, each with the leaf that was singled out to make the next.
    path: Vec<(Colours, Option<usize>)>,
    found: Vec<Vec<Vertex>>,
}

fn mix(colour: u64, salt: u64) -> u64 {
    let hashed = hash(&[colour.wrapping_add(salt.wrapping_mul(0x2545_f491_4f6c_dd1d))]);
    hashed ^ hashed >> 32
}

fn sorted(colours: &[u64]) -> Vec<u64> {
    let mut sorted = colours.to_vec();
    sorted.sort_unstable();
    sorted
}

fn leaves_coloured(colours: &[u64], colour: u64) -> Vec<usize> {
    (0..colours.len())
        .filter(|&leaf| colours[leaf] == colour)
        .collect()
}

impl Search<'_> {
    /// Here and below, `None` means that the work or the time ran out.
    fn run(&mut self) -> Option<()> {
        let (facts, leaves) = (self.graph.facts.len(), self.graph.leaves);
        let mut colours = self.refine((0..leaves).map(|leaf| u64::from(leaf < facts)).collect())?;
        loop {
            let order = sorted(&colours);
            let shared = |colour: u64| {
                order.get(order.partition_point(|&c| c < colour) + 1) == Some(&colour)
            };
            let leaf = (0..facts).find(|&leaf| shared(colours[leaf]));
            self.path.push((colours.clone(), leaf));
            let Some(leaf) = leaf else { break };
            colours = self.single_out(colours, leaf)?;
        }
        let mut orbits = DisjointSets::new(facts);
        for level in (0..self.path.len()).rev() {
            let (colours, Some(leaf)) = self.path[level].clone() else {
                continue;
            };
            for other in leaves_coloured(&colours, colours[leaf]) {
                if orbits.find(other) == orbits.find(leaf) {
                    continue;
                }
                let theirs = self.single_out(colours.clone(), other)?;
                if let Some(mut images) = self.match_up(level + 1, theirs)? {
                    images.truncate(facts);
                    (0..facts).for_each(|fact| orbits.join(fact, images[fact] as usize));
                    self.found.push(images);
                }
            }
        }
        Some(())
    }

    /// An automorphism that takes the colouring at `level` of the path to `theirs`.
    fn match_up(&mut self, level: usize, theirs: Colours) -> Option<Option<Vec<Vertex>>> {
        let (ours, leaf) = &self.path[level];
        if sorted(ours) != sorted(&theirs) {
            return Some(None);
        }
        // Most symmetries move little: first try leaving alone whatever kept its colour.
        let mut moved: Vec<usize> = (0..ours.len())
            .filter(|&leaf| ours[leaf] != theirs[leaf])
            .collect();
        let mut targets = moved.clone();
        moved.sort_by_key(|&leaf| ours[leaf]);
        targets.sort_by_key(|&leaf| theirs[leaf]);
        let mut images: Vec<Vertex> = (0..ours.len() as Vertex).collect();
        moved
            .iter()
            .zip(targets)
            .for_each(|(&leaf, target)| images[leaf] = target as Vertex);
        if self.graph.is_automorphism(&images) {
            return Some(Some(images));
        }
        let Some(leaf) = leaf else { return Some(None) };
        for other in leaves_coloured(&theirs, ours[*leaf]) {
            let finer = self.single_out(theirs.clone(), other)?;
            if let Some(images) = self.match_up(level + 1, finer)? {
                return Some(Some(images));
            }
        }
        Some(None)
    }

    fn single_out(&mut self, mut colours: Colours, leaf: usize) -> Option<Colours> {
        colours[leaf] = mix(colours[leaf], 1);
        self.refine(colours)
    }

    /// Passes colours up to the root and back down, until no more leaves are told apart.
    fn refine(&mut self, mut colours: Colours) -> Option<Colours> {
        let Graph {
            nodes,
            leaves,
            edges,
            ..
        } = self.graph;
        let distinct = |colours: &[u64]| sorted(colours).chunk_by(|a, b| a == b).count();
        let mut classes = distinct(&colours);
        loop {
            self.work_left = self.work_left.checked_sub(2 * edges + 8 * leaves)?;
            self.limit = self.budget.check().err();
            self.limit.is_none().then_some(())?;
            for ((_, children), &label) in nodes.iter().zip(&self.labels) {
                let parts = children
                    .iter()
                    .map(|&(role, child)| mix(colours[child as usize], role.into()));
                colours.push(mix(parts.fold(0, u64::wrapping_add), label));
            }
            for (index, (_, children)) in nodes.iter().enumerate().rev() {
                let colour = mix(colours[leaves + index], 2);
                for &(role, child) in children {
                    colours[child as usize] =
                        colours[child as usize].wrapping_add(mix(colour, role.into()));
                }
            }
            colours.truncate(*leaves);
            let before = std::mem::replace(&mut classes, distinct(&colours));
            if classes <= before || classes == *leaves {
                return Some(colours);
            }
        }
    }
}
