//! The one symmetry finder: generators of a graph's automorphism group, by colour refinement and
//! backtracking (McKay 1981). It keeps a few hundred bytes for each vertex, and nothing for a position.
//!
//! Colours are hashes and only guide the search; every generator is checked exactly.

use super::graph::Label;
use crate::key::hash;
use crate::resources::budget::Budget;
use crate::task::DisjointSets;
use fewest_model::Limit;
use foldhash::HashMap;

pub type Vertex = u32;
/// A child's role in its parent, and the child.
pub type Edge = (u32, Vertex);

/// Leaves, and labelled nodes above them. Equal nodes are stored once, and the root comes last.
pub struct Graph {
    /// How many of the first leaves a symmetry is wanted for. The others only follow those.
    points: usize,
    leaves: usize,
    /// Children come before their parents.
    nodes: Vec<(Label, Vec<Edge>)>,
    known: HashMap<(Label, Vec<Edge>), Vertex>,
    edges: usize,
}

impl Graph {
    pub fn new(points: usize, leaves: usize) -> Self {
        Self {
            points,
            leaves,
            nodes: Vec::new(),
            known: HashMap::default(),
            edges: 0,
        }
    }

    /// Its vertices and its edges.
    pub fn size(&self) -> (usize, usize) {
        (self.leaves + self.nodes.len(), self.edges)
    }

    pub fn node(&mut self, label: Label, mut children: Vec<Edge>) -> Vertex {
        children.sort_unstable();
        let fresh = self.size().0 as Vertex;
        *self
            .known
            .entry((label, children))
            .or_insert_with_key(|node| {
                self.edges += node.1.len();
                self.nodes.push(node.clone());
                fresh
            })
    }

    /// A group of at most `max` automorphisms, the identity first. `work` edges may be visited.
    pub fn symmetries(&self, max: usize, work: usize) -> Vec<Vec<Vertex>> {
        let found = generators(self, work, &Budget::default()).map(|all| all.found);
        super::group::elements(&found.unwrap_or_default(), self.points, max).0
    }

    /// Whether sending each leaf `v` to `images[v]` leaves the graph as it is. This is exact.
    fn is_automorphism(&self, images: &[Vertex]) -> bool {
        let mut images = images.to_vec();
        let mut wanted = (Label::Root, Vec::new());
        for (label, children) in &self.nodes {
            if children
                .iter()
                .all(|&(_, child)| images[child as usize] == child)
            {
                images.push(images.len() as Vertex);
                continue;
            }
            wanted.0 = *label;
            wanted.1.clear();
            wanted.1.extend(
                children
                    .iter()
                    .map(|&(role, child)| (role, images[child as usize])),
            );
            wanted.1.sort_unstable();
            match self.known.get(&wanted) {
                Some(&image) => images.push(image),
                None => return false,
            }
        }
        true
    }
}

/// A colour for each leaf.
type Colours = Vec<u64>;

pub(super) struct Generators {
    /// Each gives the image of every point.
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
        let (points, leaves) = (self.graph.points, self.graph.leaves);
        let mut colours =
            self.refine((0..leaves).map(|leaf| u64::from(leaf < points)).collect())?;
        loop {
            let order = sorted(&colours);
            let shared = |colour: u64| {
                order.get(order.partition_point(|&c| c < colour) + 1) == Some(&colour)
            };
            let leaf = (0..points).find(|&leaf| shared(colours[leaf]));
            self.path.push((colours.clone(), leaf));
            let Some(leaf) = leaf else { break };
            colours = self.single_out(colours, leaf)?;
        }
        let mut orbits = DisjointSets::new(points);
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
                    images.truncate(points);
                    (0..points).for_each(|point| orbits.join(point, images[point] as usize));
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
