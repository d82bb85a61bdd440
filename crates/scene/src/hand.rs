//! What a player has taken hold of, and the steps that further clicks would make.

use crate::gesture::{MOST_CLICKS, carry};
use crate::{Content, Gesture, River, Scene, Spot, Surface};

/// What a click or a drop comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    /// At most, what is held has changed.
    Nothing,
    /// The steps that it could mean: usually one.
    Steps(Vec<usize>),
    /// A whole gesture that is no step. It must not be taken for the start of another.
    Unmatched { take: Vec<Spot>, put: Option<Spot> },
}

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

    pub fn click(&mut self, spot: Spot) -> Intent {
        if let Scene::River(river) = &self.scene {
            return self.click_river(&river.clone(), spot);
        }
        let handle = self.scene.handle(spot);
        if self.held.is_empty() {
            return self.take(handle);
        }
        let intent = self.put(spot);
        if matches!(intent, Intent::Steps(_)) {
            return intent;
        }
        let puts_back = self.held.contains(&handle);
        self.release();
        match &self.scene {
            _ if puts_back => Intent::Nothing,
            // Any stack or jug can be a target, but another piece is a change of mind.
            Scene::Board(_) if self.begins_step(handle) => self.take(handle),
            _ => intent,
        }
    }

    fn take(&mut self, handle: Spot) -> Intent {
        self.held = vec![handle];
        if let Some(steps) = self.completed(|gesture| gesture.put.is_empty()) {
            return steps;
        }
        if self.only_taps() && !self.begins_step(handle) {
            let take = std::mem::take(&mut self.held);
            return Intent::Unmatched { take, put: None };
        }
        // What cannot move may be held too, so that putting it down tells why.
        let is_something = match (&self.scene, handle) {
            (Scene::Board(board), Spot::Place(cell)) => {
                matches!(board.contents.get(cell), Some(Content::Piece(_)))
            }
            (Scene::Stacks(scene), Spot::Place(index)) => {
                (scene.stacks.get(index)).is_some_and(|stack| stack.height() > 0)
            }
            (Scene::Jugs(scene), Spot::Place(index)) => index < scene.jugs.len(),
            (Scene::Jugs(_), Spot::Tap) => true,
            _ => false,
        };
        if !is_something && !self.begins_step(handle) {
            self.release();
        }
        Intent::Nothing
    }

    /// Whether nothing here is carried, so that a click which makes no step is refused at once.
    fn only_taps(&self) -> bool {
        match &self.scene {
            Scene::Board(board) if board.layout.surface != Surface::Pieces => {
                (self.gestures.iter()).all(|(_, gesture)| gesture.put.is_empty())
            }
            scene => matches!(scene, Scene::Variables(_) | Scene::Screen(_)),
        }
    }

    /// What putting down all that is held on `place` would be.
    fn put(&self, place: Spot) -> Intent {
        let rank = |gesture: &Gesture| gesture.put.iter().position(|&put| put == place);
        let best = self.ready().filter_map(|(_, gesture)| rank(gesture)).min();
        let steps = best.and_then(|best| self.completed(|gesture| rank(gesture) == Some(best)));
        steps.unwrap_or_else(|| Intent::Unmatched {
            take: self.held.clone(),
            put: Some(place),
        })
    }

    /// Anyone may board, and stays aboard: only rowing off is refused.
    fn click_river(&mut self, river: &River, spot: Spot) -> Intent {
        let here = river.boat.unwrap_or(0);
        match spot {
            Spot::Traveller { bank, name } if bank == here => {
                if !self.board(river, name) {
                    self.held.retain(|&held| held != spot);
                }
                Intent::Nothing
            }
            Spot::Aboard(name) => {
                let seat = Spot::Traveller { bank: here, name };
                if let Some(index) = self.held.iter().position(|&held| held == seat) {
                    self.held.remove(index);
                }
                Intent::Nothing
            }
            Spot::Traveller { .. } if self.held.is_empty() => Intent::Unmatched {
                take: vec![spot],
                put: Some(Spot::Place(usize::from(here == 0))),
            },
            Spot::Traveller { bank, .. } | Spot::Place(bank) if bank != here => {
                self.put(Spot::Place(bank))
            }
            Spot::Boat => (self.completed(|_| true))
                .unwrap_or_else(|| self.put(Spot::Place(usize::from(here == 0)))),
            _ => Intent::Nothing,
        }
    }

    /// Says whether there was one more of that name to board.
    fn board(&mut self, river: &River, name: usize) -> bool {
        let bank = river.boat.unwrap_or(0);
        let seat = Spot::Traveller { bank, name };
        let present = river.banks[bank].counts.get(name).copied().unwrap_or(0);
        let aboard = self.held.iter().filter(|&&held| held == seat).count() as u64;
        let boards = aboard < present.min(MOST_CLICKS);
        if boards {
            self.held.push(seat);
            self.held.sort();
        }
        boards
    }

    /// Begins a drag: takes hold of `spot`, and keeps what may travel with it.
    pub fn grab(&mut self, spot: Spot) {
        match (&self.scene, spot) {
            (Scene::River(river), Spot::Traveller { bank, name }) if river.boat == Some(bank) => {
                self.board(&river.clone(), name);
            }
            (Scene::River(_), _) => {}
            _ => {
                self.release();
                self.take(self.scene.handle(spot));
            }
        }
    }

    /// Ends a drag. A block goes as far as the pointer did, whichever cell it was held by.
    pub fn drop_on(&mut self, from: Spot, to: Spot) -> Intent {
        if let Scene::River(river) = &self.scene {
            return match to {
                Spot::Traveller { bank, .. } | Spot::Place(bank) if river.boat != Some(bank) => {
                    self.put(Spot::Place(bank))
                }
                Spot::Traveller { .. } | Spot::Place(_) if matches!(from, Spot::Aboard(_)) => {
                    self.click(from)
                }
                _ => Intent::Nothing,
            };
        }
        if self.held.is_empty() {
            return Intent::Nothing;
        }
        if from == to {
            return (self.completed(|gesture| gesture.put.is_empty())).unwrap_or(Intent::Nothing);
        }
        let intent = match self.dragged(from, to) {
            Some(dragged) => self.completed(|gesture| *gesture == dragged),
            None => Some(self.put(to)).filter(|intent| matches!(intent, Intent::Steps(_))),
        };
        intent.unwrap_or_else(|| {
            self.release();
            let (take, put) = (vec![from], Some(to));
            Intent::Unmatched { take, put }
        })
    }

    /// The gesture of a block that follows the pointer, if it stays on the board.
    fn dragged(&self, from: Spot, to: Spot) -> Option<Gesture> {
        let (Scene::Board(board), &[Spot::Place(first)], Spot::Place(from), Spot::Place(over)) =
            (&self.scene, &self.held[..], from, to)
        else {
            return None;
        };
        let on_board = from.max(over).max(first) < board.contents.len();
        let end = (on_board && board.layout.blocks).then(|| board.dragged_to(from, over));
        Some(carry(board, first, end??))
    }

    pub fn release(&mut self) {
        self.held.clear();
    }

    /// Every spot of what is held; that of identical travellers once for each.
    pub fn held(&self) -> Vec<Spot> {
        self.whole(self.held.iter().copied())
    }

    /// What could be taken next towards a step.
    pub fn movable(&self) -> Vec<Spot> {
        let open = self.gestures.iter();
        let open = open.filter(|(_, gesture)| includes(&gesture.take, &self.held));
        distinct(self.whole(open.flat_map(|(_, gesture)| gesture.take.iter().copied())))
    }

    /// Where what is held could be put.
    pub fn targets(&self) -> Vec<Spot> {
        distinct(
            self.ready()
                .flat_map(|(_, gesture)| gesture.put.clone())
                .collect(),
        )
    }

    /// Where `step` puts what it takes.
    pub fn target_of(&self, step: usize) -> Option<Spot> {
        let (_, gesture) = self.gestures.iter().find(|(other, _)| *other == step)?;
        gesture.put.first().copied()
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

    fn completed(&self, fits: impl Fn(&Gesture) -> bool) -> Option<Intent> {
        let fitting = self.ready().filter(|(_, gesture)| fits(gesture));
        let steps: Vec<usize> = fitting.map(|&(step, _)| step).collect();
        (!steps.is_empty()).then_some(Intent::Steps(steps))
    }

    fn begins_step(&self, handle: Spot) -> bool {
        (self.gestures.iter()).any(|(_, gesture)| gesture.take.contains(&handle))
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
    use super::Intent::{Nothing, Steps, Unmatched};
    use crate::Content::{Empty, Piece};
    use crate::Spot::{Place, Traveller};
    use crate::{Bank, Board, Cell, Layout, Motion, River, Scene};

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
            Scene::Board(Board {
                layout,
                contents,
                variables: Vec::new(),
            }),
            &[slide(1), slide(2)],
        )
    }

    #[test]
    fn a_block_is_held_by_any_cell_and_put_by_its_leading_edge() {
        for (target, step) in [(2, 0), (3, 1)] {
            let mut hand = car();
            assert_eq!(hand.click(Place(1)), Nothing);
            assert_eq!(hand.held(), [Place(0), Place(1)]);
            assert_eq!(hand.click(Place(target)), Steps(vec![step]));
        }
    }

    #[test]
    fn a_dragged_block_goes_as_far_as_the_pointer() {
        for (from, to, step) in [(0, 1, 0), (0, 2, 1), (1, 2, 0), (0, 3, 1)] {
            let mut hand = car();
            hand.grab(Place(from));
            assert_eq!(hand.drop_on(Place(from), Place(to)), Steps(vec![step]));
        }
    }

    #[test]
    fn a_gesture_that_is_no_step_leaves_nothing_held() {
        let mut hand = car();
        hand.grab(Place(1));
        assert!(matches!(
            hand.drop_on(Place(1), Place(99)),
            Unmatched { .. }
        ));
        assert_eq!(hand.held(), []);
    }

    #[test]
    fn identical_travellers_board_one_a_click_and_then_all_step_out() {
        let bank = |count| Bank {
            name: String::new(),
            counts: vec![count],
        };
        let (travellers, banks, boat) = ([].into(), vec![bank(2), bank(1)], Some(0));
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
            assert_eq!(hand.click(monk), Nothing);
            assert_eq!(hand.held().len(), held);
        }
        assert_eq!(hand.targets(), [Place(1)]);
        assert_eq!(hand.click(Traveller { bank: 1, name: 0 }), Steps(vec![1]));
    }
}
