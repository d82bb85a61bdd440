//! Symmetries of the permutations and goals. A position and its image are equally far from the goal,
//! so each symmetry makes one table give another estimate.
//!
//! These are symmetries of the relaxed moves that tables see, so there may be more than the task
//! has. They are the automorphisms of a [`Graph`] whose leaves are the cells and the kinds of piece.

use fewest_task::{BitSet, Edge, Graph, Label, MAX_CELLS, PermutationTask, members, set_of};

const MAX_VIEWS: usize = 48;
/// In edges visited: a few milliseconds.
const MAX_WORK: usize = 4_000_000;

pub(super) struct SymmetricLookup {
    /// The image of each cell.
    pub cells: [u8; MAX_CELLS],
    /// The image of each piece.
    pieces: Vec<usize>,
}

impl SymmetricLookup {
    /// The piece whose image is `piece`.
    pub fn original(&self, piece: usize) -> usize {
        let found = self.pieces.iter().position(|&image| image == piece);
        found.unwrap_or(piece)
    }

    /// The pieces whose images make up `group`.
    pub fn watched(&self, group: BitSet) -> BitSet {
        set_of(members(group).map(|piece| self.original(piece)))
    }
}

/// The identity, then some other symmetries that keep the first goal.
pub(super) fn find(task: &PermutationTask) -> Vec<SymmetricLookup> {
    let mut kinds = task.piece_set.twins.clone();
    kinds.dedup();
    let count = task.piece_set.len();
    let view = |images: Vec<u32>| {
        let image = |cell: usize| {
            if cell < count {
                images[cell] as u8
            } else {
                cell as u8
            }
        };
        let kinds = images[count..]
            .iter()
            .map(|&leaf| kinds[leaf as usize - count]);
        SymmetricLookup {
            cells: std::array::from_fn(image),
            pieces: kinds.flat_map(members).collect(),
        }
    };
    let symmetries = graph(task, &kinds).symmetries(MAX_VIEWS, MAX_WORK);
    symmetries.into_iter().map(view).collect()
}

/// All that tables know of `task`. Its leaves are the cells, and then the `kinds`: sets of twins.
fn graph(task: &PermutationTask, kinds: &[BitSet]) -> Graph {
    let count = task.piece_set.len();
    let mut graph = Graph::new(count + kinds.len(), count + kinds.len());
    let leaves = || kinds.iter().zip(count as u32..);
    let holds = |graph: &mut Graph, cell: u32, pieces: BitSet| {
        let allowed = leaves()
            .filter(|kind| kind.0 & pieces != 0)
            .map(|kind| (1, kind.1));
        (
            0,
            graph.node(Label::OneOf, allowed.chain([(0, cell)]).collect()),
        )
    };
    // Each sort of thing has its own role in the root.
    let mut top: Vec<Edge> = Vec::new();
    let goals = task.goals.iter().map(|goal| &goal.pieces);
    for (sets, role) in [&task.piece_set.visitors].into_iter().chain(goals).zip(0..) {
        let cells = (0..)
            .zip(sets)
            .map(|(cell, &set)| holds(&mut graph, cell, set))
            .collect();
        top.push((role.min(2), graph.node(Label::Position, cells)));
    }
    let mut moved: BitSet = 0;
    for permutation in &task.permutations {
        let tests = permutation.tests.iter();
        let mut parts = Vec::from_iter(tests.map(|test| holds(&mut graph, test.0.into(), test.1)));
        for &(from, to) in &permutation.sends {
            parts.push((
                1,
                graph.node(Label::Pair, vec![(0, from.into()), (1, to.into())]),
            ));
            moved |= 1 << from;
        }
        top.push((
            3,
            graph.node(Label::Integer(permutation.cost.into()), parts),
        ));
    }
    // Exchanging cells that no move changes, or pieces that have no home, would show nothing new.
    let mut fixed = Vec::from_iter(members(set_of(0..count) & !moved).map(|cell| cell as u32));
    for (&kind, leaf) in leaves() {
        let label = Label::Census(
            members(kind).count(),
            (kind & task.blanks != 0).then_some(0),
        );
        top.push((4, graph.node(label, vec![(0, leaf)])));
        fixed.extend((!task.goals[0].pieces.contains(&kind)).then_some(leaf));
    }
    top.extend((5..).zip(fixed));
    top.sort_unstable();
    top.dedup();
    graph.node(Label::Root, top);
    graph
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;
    use fewest_samples::{cells, shift};

    #[test]
    fn a_row_of_tiles_has_a_mirror_only_if_its_gap_ends_in_the_middle() {
        let views = |goal: [u32; 5]| {
            let mut model = cells(5, &goal, &goal);
            for cell in 1..5 {
                let both_ways = [shift(&model, cell - 1, cell), shift(&model, cell, cell - 1)];
                model.moves.extend(both_ways);
            }
            let views = find(task(&model).permutations().unwrap());
            Vec::from_iter(views.iter().map(|view| (view.cells[0], view.original(0))))
        };
        assert_eq!(views([1, 2, 0, 3, 4]), [(0, 0), (4, 4)]);
        assert_eq!(views([1, 0, 2, 3, 4]), [(0, 0)]);
    }
}
