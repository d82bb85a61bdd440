//! What the goals have in common about each stack and piece, and what a position still lacks of that.

use super::endings::Ending;
use crate::task::{Machine, Stacks};
use fewest_model::Value;
use std::sync::Arc;

/// Values as bits.
pub(super) type Values = u128;

/// The goal, as stacks see it.
pub(super) struct Aims {
    pub machine: Arc<Machine>,
    pub stacks: Stacks,
    /// For each stack, the root of the tree of its endings; `None` if they are too many.
    roots: Vec<Option<usize>>,
    /// For each node: the values that may come next, and the node of each in order.
    tree: Vec<(Values, Vec<usize>)>,
    pieces: Vec<Piece>,
}

/// What all goals have in common about the pieces of one value.
#[derive(Clone)]
struct Piece {
    /// The values that it may lie on directly.
    supports: Values,
    /// The most stacks that can have it at the bottom.
    bases: usize,
    /// Whether one stack takes them all, and which if it is always the same.
    is_gathered: bool,
    home: Option<usize>,
    /// If it is unique, the unique pieces that always end below it.
    always_below: Values,
}

impl Aims {
    /// `None` if the goal says nothing of use.
    pub fn new(
        machine: &Arc<Machine>,
        stacks: Stacks,
        copies: &[usize],
        endings: &[Option<Vec<Ending>>],
    ) -> Option<Self> {
        let mut tree = Vec::new();
        let roots = Vec::from_iter(endings.iter().map(|own| {
            Some(plant(
                &Vec::from_iter(own.as_ref()?.iter().map(|ending| &ending[..])),
                &mut tree,
            ))
        }));
        roots.iter().flatten().next()?;
        // Pieces that can move together keep their order without a second move.
        let unique = (0..copies.len())
            .filter(|&value| copies[value] == 1 && stacks.most_carried == 1)
            .fold(0, |set: Values, value| set | 1 << value);
        let piece = |value: Value| {
            let count = |ending: &Ending| ending.iter().filter(|&&held| held == value).count();
            let takes_all = |ending: &Ending| count(ending) == copies[value as usize];
            let home = endings
                .iter()
                .position(|own| own.as_ref().is_some_and(|own| own.iter().all(takes_all)));
            let mut piece = Piece {
                supports: Values::MAX,
                bases: usize::MAX,
                is_gathered: false,
                home,
                always_below: 0,
            };
            let hosts = home.map_or(endings, |home| &endings[home..=home]);
            if hosts.iter().all(Option::is_some) {
                let holding = || {
                    hosts
                        .iter()
                        .flatten()
                        .flatten()
                        .filter(|ending| ending.contains(&value))
                };
                let below = |ending: &Ending| {
                    ending
                        .iter()
                        .take_while(|&&held| held != value)
                        .fold(0, |set, &held| set | 1 << held)
                };
                piece.supports = holding()
                    .flat_map(|ending| ending.windows(2))
                    .filter(|pair| pair[1] == value)
                    .fold(0, |set, pair| set | 1 << pair[0]);
                piece.bases = holding()
                    .filter(|ending| ending[0] == value)
                    .map(|ending| copies[value as usize] / count(ending))
                    .max()
                    .unwrap_or(0);
                piece.is_gathered = holding().all(takes_all);
                piece.always_below = holding()
                    .map(below)
                    .fold(unique * (unique >> value & 1), |all, own: Values| all & own);
            }
            piece
        };
        let pieces = (0..copies.len() as Value).map(piece).collect();
        Some(Self {
            machine: Arc::clone(machine),
            stacks,
            roots,
            tree,
            pieces,
        })
    }

    /// How many of a stack's `pieces` a goal could keep, and the values that could then come next.
    fn kept(&self, stack: usize, pieces: &[Value]) -> (usize, Values) {
        let Some(mut node) = self.roots[stack] else {
            let may_stay = |&&value: &&Value| self.pieces[value as usize].home.is_none();
            return (pieces.iter().take_while(may_stay).count(), 0);
        };
        for (height, &value) in pieces.iter().enumerate() {
            let (next, children) = &self.tree[node];
            if next >> value & 1 == 0 {
                return (height, *next);
            }
            node = children[(next & ((1 << value) - 1)).count_ones() as usize];
        }
        (pieces.len(), self.tree[node].0)
    }

    /// `None` if a piece lies below an empty place.
    pub fn survey(&self, key: &[u64], survey: &mut Survey) -> Option<()> {
        let Survey {
            pieces,
            bases,
            depths,
            wishes,
            moves,
            cuts,
            unsettled,
        } = survey;
        (*moves, *cuts, *unsettled) = (0, 0, 0);
        bases.clear();
        wishes.clear();
        depths.clear();
        depths.resize(self.pieces.len(), usize::MAX / 2);
        let strings = self.machine.strings().map(|shape| (shape, shape.open(key)));
        for (stack, vars) in self.stacks.stacks.iter().enumerate() {
            pieces.clear();
            if let Some((shape, strings)) = &strings {
                let own = strings.stack(shape.slot_of[stack]);
                pieces.extend(own.iter().copied().map(Value::from));
            } else {
                for (depth, &var) in vars.iter().enumerate() {
                    match self.machine.layout.read(key, var) {
                        value if value == self.stacks.blank => {}
                        value if pieces.len() == depth => pieces.push(value),
                        _ => return None,
                    }
                }
            }
            pieces.reverse();
            let (kept, next) = self.kept(stack, pieces);
            wishes.push((pieces.len() - kept, next));
            *unsettled += pieces.len() - kept;
            let (mut below, mut strays): (Values, usize) = (0, 0);
            for (height, &value) in pieces.iter().enumerate() {
                let piece = &self.pieces[value as usize];
                if height >= kept {
                    let is_deadlocked =
                        piece.home == Some(stack) || piece.always_below & below != 0;
                    *moves += 1 + usize::from(is_deadlocked);
                    strays +=
                        usize::from(!is_deadlocked && piece.is_gathered && value == pieces[0]);
                    *cuts +=
                        usize::from(height == 0 || piece.supports >> pieces[height - 1] & 1 == 0);
                    depths[value as usize] = depths[value as usize].min(pieces.len() - height - 1);
                }
                below |= 1 << value;
            }
            // Either the kept pieces move after all, or their like above them must leave and come back.
            if kept > 0 {
                *moves += strays.min(kept);
                bases.push((pieces[0], kept - strays.min(kept)));
            }
        }
        bases.sort_unstable();
        for alike in bases.chunk_by(|a, b| a.0 == b.0) {
            let surplus = &alike[..alike
                .len()
                .saturating_sub(self.pieces[alike[0].0 as usize].bases)];
            let undone = surplus.iter().map(|base| base.1).sum::<usize>();
            (*moves, *unsettled) = (*moves + undone, *unsettled + undone);
            *cuts += surplus.len();
        }
        Some(())
    }
}

/// Adds the tree of `endings`, and gives its root.
fn plant(endings: &[&[Value]], tree: &mut Vec<(Values, Vec<usize>)>) -> usize {
    let mut longer = Vec::from_iter(endings.iter().copied().filter(|ending| !ending.is_empty()));
    longer.sort_unstable();
    let child = |alike: &[&[Value]]| {
        plant(
            &Vec::from_iter(alike.iter().map(|ending| &ending[1..])),
            tree,
        )
    };
    let children = longer.chunk_by(|a, b| a[0] == b[0]).map(child).collect();
    tree.push((
        longer.iter().fold(0, |set, ending| set | 1 << ending[0]),
        children,
    ));
    tree.len() - 1
}

/// What one position still needs.
#[derive(Default)]
pub(super) struct Survey {
    /// Of single pieces, and of pairs that must be parted.
    pub moves: usize,
    pub cuts: usize,
    /// The pieces that cannot stay where they are.
    pub unsettled: usize,
    /// For each stack: the pieces to clear, and the values that could then be put in place.
    pub wishes: Vec<(usize, Values)>,
    /// For each value, the fewest pieces above one that is out of place.
    pub depths: Vec<usize>,
    /// Scratch space: one stack, and each bottom value with what keeping that stack saves.
    pieces: Vec<Value>,
    bases: Vec<(Value, usize)>,
}

impl Survey {
    /// The fewest pieces in the way of putting one more in place.
    pub fn soonest(&self) -> usize {
        let cleared = |&(above, wanted): &(usize, Values)| {
            let depths = self.depths.iter().enumerate();
            let wanted = depths.filter(|(value, _)| wanted >> value & 1 == 1);
            wanted.map(|(_, depth)| above + depth).min()
        };
        let wishes = self.wishes.iter().filter(|wish| wish.1 != 0);
        let soonest = wishes.filter_map(cleared).min();
        soonest.filter(|&moves| moves < usize::MAX / 2).unwrap_or(0)
    }
}
