//! What a player has taken hold of, and the steps that further clicks would make.

use crate::gesture::carry;
use crate::{Gesture, Scene, Spot};

/// Turns clicks on one scene into steps, which it knows by the numbers that it was given.
#[derive(Clone, Debug)]
pub struct Hand {
    scene: Scene,
    gestures: Vec<(usize, Gesture)>,
    /// Sorted, like [`Gesture::take`].
    held: Vec<Spot>,
}

impl Hand {
    pub fn new(scene: Scene, gestures: Vec<(usize, Gesture)>) -> Self {
        Self {
            scene,
            gestures,
            held: Vec::new(),
        }
    }

    /// Gives the steps that this click completes: usually none or one.
    pub fn click(&mut self, spot: Spot) -> Vec<usize> {
        let place = match spot {
            Spot::Traveller { bank, .. } => Spot::Place(bank),
            other => other,
        };
        let rank = |gesture: &Gesture| gesture.put.iter().position(|&put| put == place);
        if let Some(best) = self.ready().filter_map(|(_, gesture)| rank(gesture)).min() {
            return self.completed(|gesture| rank(gesture) == Some(best));
        }
        let handle = self.scene.handle(spot);
        if let Some(more) = self.with(handle) {
            self.held = more;
        } else if self.held.contains(&handle) {
            self.held.retain(|&held| held != handle);
        } else {
            self.release();
            self.held = self.with(handle).unwrap_or_default();
        }
        self.completed(|gesture| gesture.put.is_empty())
    }

    /// Begins a drag: takes hold of `spot`, and keeps what may travel with it.
    pub fn grab(&mut self, spot: Spot) {
        let handle = self.scene.handle(spot);
        if !self.held.contains(&handle) {
            self.held = self.with(handle).unwrap_or_else(|| vec![handle]);
        }
    }

    /// Ends a drag. A block goes as far as the pointer did, whichever cell it was held by.
    pub fn drop_on(&mut self, from: Spot, to: Spot) -> Vec<usize> {
        let (Scene::Board(board), &[Spot::Place(first)], Spot::Place(from), Spot::Place(over)) =
            (&self.scene, &self.held[..], from, to)
        else {
            return self.click(to);
        };
        let on_board = from.max(over).max(first) < board.contents.len();
        let end = on_board.then(|| board.layout.shifted(first, from, over));
        let dragged = end.flatten().map(|end| carry(board, first, end));
        match self.completed(|gesture| Some(gesture) == dragged.as_ref()) {
            none if none.is_empty() => self.click(to),
            steps => steps,
        }
    }

    pub fn release(&mut self) {
        self.held.clear();
    }

    /// Every spot of what is held; that of identical travellers once for each.
    pub fn held(&self) -> Vec<Spot> {
        self.whole(self.held.iter().copied())
    }

    /// What could be taken next towards one of the steps that `counts`.
    pub fn movable(&self, counts: impl Fn(usize) -> bool) -> Vec<Spot> {
        let open = self.gestures.iter().filter(|(step, _)| counts(*step));
        let open = open.filter(|(_, gesture)| includes(&gesture.take, &self.held));
        distinct(self.whole(open.flat_map(|(_, gesture)| gesture.take.iter().copied())))
    }

    /// Where what is held could be put, by one of the steps that `counts`.
    pub fn targets(&self, counts: impl Fn(usize) -> bool) -> Vec<Spot> {
        let open = self.ready().filter(|(step, _)| counts(*step));
        distinct(open.flat_map(|(_, gesture)| gesture.put.clone()).collect())
    }

    /// Every spot that plays a part in `step`.
    pub fn spots_of(&self, step: usize) -> Vec<Spot> {
        let found = self.gestures.iter().find(|(other, _)| *other == step);
        found.map_or(Vec::new(), |(_, gesture)| {
            [
                self.whole(gesture.take.iter().copied()),
                gesture.put.clone(),
            ]
            .concat()
        })
    }

    /// The gestures that need nothing more to be taken.
    fn ready(&self) -> impl Iterator<Item = &(usize, Gesture)> {
        (self.gestures.iter()).filter(|(_, gesture)| gesture.take == self.held)
    }

    fn completed(&self, fits: impl Fn(&Gesture) -> bool) -> Vec<usize> {
        let fitting = self.ready().filter(|(_, gesture)| fits(gesture));
        fitting.map(|&(step, _)| step).collect()
    }

    /// What is held with `handle` too, if that leads to any step.
    fn with(&self, handle: Spot) -> Option<Vec<Spot>> {
        let mut more = self.held.clone();
        more.push(handle);
        more.sort();
        let mut gestures = self.gestures.iter();
        gestures
            .any(|(_, gesture)| includes(&gesture.take, &more))
            .then_some(more)
    }

    /// The handles with the rest of their blocks.
    fn whole(&self, handles: impl Iterator<Item = Spot>) -> Vec<Spot> {
        let spots = |handle| match (&self.scene, handle) {
            (Scene::Board(board), Spot::Place(cell)) if cell < board.contents.len() => {
                board.extent(cell).into_iter().map(Spot::Place).collect()
            }
            _ => vec![handle],
        };
        handles.flat_map(spots).collect()
    }
}

/// Whether the sorted `all` has every spot of the sorted `some`, at least as often.
fn includes(all: &[Spot], some: &[Spot]) -> bool {
    let mut rest = all.iter();
    some.iter().all(|spot| rest.any(|other| other == spot))
}

fn distinct(mut spots: Vec<Spot>) -> Vec<Spot> {
    spots.sort();
    spots.dedup();
    spots
}

#[cfg(test)]
mod tests {
    use super::Hand;
    use crate::Content::{Empty, Piece};
    use crate::Spot::{Place, Traveller};
    use crate::{Board, Cell, Layout, Motion, River, Scene};

    fn hand(scene: Scene, motions: &[Motion]) -> Hand {
        let gestures = motions.iter().map(|motion| scene.gesture(motion).unwrap());
        Hand::new(scene.clone(), gestures.enumerate().collect())
    }

    /// `AA..`, where the car may go one cell or two.
    fn car() -> Hand {
        let cell = |column| Cell {
            name: String::new(),
            row: 0,
            column,
        };
        let layout = Layout {
            cells: (0..4).map(cell).collect(),
            blocks: true,
            ..Layout::default()
        };
        let (layout, contents) = (layout.into(), vec![Piece(0), Piece(0), Empty, Empty]);
        let slide = |to| Motion::on_board(vec![vec![0, to]], Vec::new());
        hand(
            Scene::Board(Board { layout, contents }),
            &[slide(1), slide(2)],
        )
    }

    #[test]
    fn a_block_is_held_by_any_cell_and_put_by_its_leading_edge() {
        for (target, step) in [(2, 0), (3, 1)] {
            let mut hand = car();
            assert_eq!(hand.click(Place(1)), []);
            assert_eq!(hand.held(), [Place(0), Place(1)]);
            assert_eq!(hand.click(Place(target)), [step]);
        }
    }

    #[test]
    fn a_dragged_block_goes_as_far_as_the_pointer() {
        for (from, to, steps) in [(0, 1, &[0][..]), (0, 2, &[1]), (1, 2, &[0]), (1, 99, &[])] {
            let mut hand = car();
            hand.grab(Place(from));
            assert_eq!(hand.drop_on(Place(from), Place(to)), steps);
        }
    }

    #[test]
    fn identical_travellers_board_one_a_click_and_then_all_step_out() {
        let (travellers, banks, boat) = ([].into(), Vec::new(), None);
        let cross = |count| Motion::River {
            from: 0,
            to: 1,
            load: vec![count],
        };
        let mut hand = hand(
            Scene::River(River {
                palette: Default::default(),
                travellers,
                banks,
                boat,
            }),
            &[cross(1), cross(2)],
        );
        let monk = Traveller { bank: 0, name: 0 };
        for held in [1, 2, 0, 1, 2] {
            assert_eq!(hand.click(monk), []);
            assert_eq!(hand.held().len(), held);
        }
        assert_eq!(hand.targets(|_| true), [Place(1)]);
        assert_eq!(hand.click(Traveller { bank: 1, name: 0 }), [1]);
    }
}
