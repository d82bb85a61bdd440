//! Symmetries of the permutations and goals. A position and its image are equally far from the goal,
//! so each symmetry makes one table give another estimate.
//!
//! These are symmetries of the relaxed moves that tables see, so there may be more than the task
//! has. On at most 64 cells, plain backtracking finds them sooner than a graph could be built.

use super::patterns::Ties;
use crate::task::{BitSet, MAX_CELLS, Permutation, PermutationTask, index, members, set_of};
use std::collections::HashSet;

const MAX_VIEWS: usize = 48;
/// Cells tried, and permutations compared, before the search for views gives up.
const MAX_WORK: usize = 100_000;

#[derive(Clone)]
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

    fn image(&self, pieces: BitSet) -> BitSet {
        set_of(members(pieces).map(|piece| self.pieces[piece]))
    }

    /// The image of a set of pieces for each cell.
    fn image_by_cell(&self, sets: &[BitSet]) -> Vec<BitSet> {
        let mut images = vec![0; sets.len()];
        for (cell, &pieces) in self.cells.iter().zip(sets) {
            images[index(*cell)] = self.image(pieces);
        }
        images
    }

    /// Without the conditions that tables ignore.
    fn image_of_permutation(&self, permutation: &Permutation) -> Permutation {
        let cell = |cell: u8| self.cells[index(cell)];
        let mut image = Permutation {
            cost: permutation.cost,
            sends: (permutation.sends.iter().map(|s| (cell(s.0), cell(s.1)))).collect(),
            tests: (permutation
                .tests
                .iter()
                .map(|t| (cell(t.0), self.image(t.1))))
            .collect(),
            when: Vec::new(),
        };
        image.sends.sort_unstable();
        image.tests.sort_unstable();
        image
    }
}

/// The identity, then some other symmetries.
pub(super) fn find(task: &PermutationTask, ties: &Ties) -> Vec<SymmetricLookup> {
    let identity = SymmetricLookup {
        cells: std::array::from_fn(|cell| cell as u8),
        pieces: (0..task.piece_set.len()).collect(),
    };
    let mut finder = Finder {
        task,
        ties,
        permutations: (task
            .permutations
            .iter()
            .map(|s| identity.image_of_permutation(s)))
        .collect(),
        views: vec![identity],
        work_left: MAX_WORK,
    };
    finder.extend(&mut Vec::new());
    finder.views
}

struct Finder<'a> {
    task: &'a PermutationTask,
    ties: &'a Ties,
    permutations: HashSet<Permutation>,
    views: Vec<SymmetricLookup>,
    work_left: usize,
}

impl Finder<'_> {
    /// Tries every way to go on from the images of the first cells. `None` when it is time to stop.
    fn extend(&mut self, images: &mut Vec<usize>) -> Option<()> {
        let (cell, count) = (images.len(), self.task.piece_set.len());
        if cell == count {
            self.work_left = self.work_left.checked_sub(4 * count)?;
            let is_new = images
                .iter()
                .enumerate()
                .any(|(cell, &image)| cell != image);
            self.views.extend(self.view(images).filter(|_| is_new));
            return (self.views.len() < MAX_VIEWS).then_some(());
        }
        let goal = &self.task.goals[0].pieces;
        let taken = set_of(images.iter().copied());
        for image in members(set_of(0..count) & !taken) {
            self.work_left = self.work_left.checked_sub(1)?;
            let keeps = |(other, &seen): (usize, &usize)| {
                self.ties[cell][other] == self.ties[image][seen]
                    && (goal[cell] == goal[other]) == (goal[image] == goal[seen])
            };
            let is_fixed = self.ties[cell][cell] == 0;
            if (!is_fixed || image == cell) && images.iter().enumerate().all(keeps) {
                images.push(image);
                self.extend(images)?;
                images.pop();
            }
        }
        Some(())
    }

    /// The view that takes cells to `images` and the first goal to itself, if that is a symmetry.
    fn view(&self, images: &[usize]) -> Option<SymmetricLookup> {
        let (task, mut view) = (self.task, self.views[0].clone());
        let (piece_set, goal) = (&task.piece_set, &task.goals[0].pieces);
        for (cell, &image) in images.iter().enumerate() {
            view.cells[cell] = image as u8;
            if piece_set.kind(goal[cell]).is_some() {
                let pairs = members(goal[cell]).zip(members(goal[image]));
                pairs.for_each(|(piece, image)| view.pieces[piece] = image);
            }
        }
        let everything = set_of(0..piece_set.len());
        let keeps_twins = |(piece, &twins): (usize, &BitSet)| {
            view.image(twins) == piece_set.twins[view.pieces[piece]]
        };
        let is_goal = |image: Vec<BitSet>| task.goals.iter().any(|goal| goal.pieces == image);
        let holds = view.image(everything) == everything
            && view.image(task.blanks) == task.blanks
            && piece_set.twins.iter().enumerate().all(keeps_twins)
            && view.image_by_cell(&piece_set.visitors) == piece_set.visitors
            && (task.goals.iter()).all(|goal| is_goal(view.image_by_cell(&goal.pieces)))
            && (task.permutations.iter())
                .all(|s| self.permutations.contains(&view.image_of_permutation(s)));
        holds.then_some(view)
    }
}
