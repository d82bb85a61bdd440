//! What the goals have in common about each stack and piece, and what a position still lacks of that.

use super::Values;
use super::automaton::{Automaton, Endings, Node};
use super::layers::members;
use super::room::Ranks;
use fewest_model::Value;
use fewest_task::{Ending, Field, Machine, Stacks};
use std::sync::Arc;

/// The goal, as stacks see it.
pub(super) struct Aims {
    pub machine: Arc<Machine>,
    pub stacks: Arc<Stacks>,
    automaton: Automaton,
    /// For each stack, its first node there, and whether the goal says anything of it.
    roots: Vec<(Node, bool)>,
    pieces: Vec<Piece>,
    /// Where keys have fields: for each stack from the bottom, a field and the value of each code.
    places: Vec<Vec<(Field, Vec<Value>)>>,
    /// Only if all stacks are layered.
    ranks: Option<Ranks>,
    /// For each stack and height, the pieces that the endings suppose can be there.
    arrivals: Vec<Vec<Values>>,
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
        stacks: &Arc<Stacks>,
        copies: &[usize],
        endings: &[Endings],
        arrivals: Vec<Vec<Values>>,
    ) -> Option<Self> {
        let is_bound = |own: &Endings| !matches!(own, Endings::Free);
        endings.iter().any(is_bound).then_some(())?;
        let present = (0..copies.len()).filter(|&it| copies[it] > 0 && it != stacks.blank as usize);
        let (present, described): (Values, _) = (present.map(|value| 1 << value).sum(), endings);
        let layers: Option<Vec<_>> = endings.iter().map(Endings::layers).collect();
        let ranks = (layers.filter(|_| stacks.most_carried == 1))
            .and_then(|layers| Ranks::new(&layers, present));
        let endings = &Vec::from_iter(endings.iter().map(Endings::listed))[..];
        // Pieces that can move together keep their order without a second move.
        let unique = (0..copies.len())
            .filter(|&value| copies[value] == 1 && stacks.most_carried == 1)
            .fold(0, |set: Values, value| set | 1 << value);
        let piece = |value: Value| {
            let count = |ending: &Ending| ending.iter().filter(|&&held| held == value).count();
            let takes_all = |ending: &Ending| count(ending) == copies[value as usize];
            let home = endings
                .iter()
                .position(|own| own.is_some_and(|own| own.iter().all(takes_all)));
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
                        .copied()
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
        let pieces = Vec::from_iter((0..copies.len() as Value).map(piece));
        let (mut automaton, mut roots) = (Automaton::new(copies.len()), Vec::new());
        let mut known: Vec<(&Endings, Values, Node)> = Vec::new();
        for (stack, own) in described.iter().enumerate() {
            let may_end_here = |&it: &Value| pieces[it as usize].home.is_none_or(|it| it == stack);
            let allowed = members(present)
                .filter(may_end_here)
                .map(|it| 1 << it)
                .sum();
            let twin = known.iter().find(|it| (it.0, it.1) == (own, allowed));
            let root = twin.map_or_else(|| automaton.add(own, allowed, stacks.blank), |it| it.2);
            known.push((own, allowed, root));
            roots.push((root, is_bound(own)));
        }
        let layout = &machine.layout;
        let place = |&var: &usize| (layout.fields[var], layout.coded(var).iter().collect());
        let with_fields = stacks.stacks.iter().filter(|_| machine.has_fields());
        Some(Self {
            places: Vec::from_iter(with_fields.map(|vars| vars.iter().rev().map(place).collect())),
            machine: Arc::clone(machine),
            stacks: Arc::clone(stacks),
            roots,
            automaton,
            pieces,
            ranks,
            arrivals,
        })
    }

    /// Appends the pieces of `stack` from the bottom; `None` if one lies below an empty place.
    #[inline(always)]
    fn read(&self, key: &[u64], stack: usize, pieces: &mut Vec<Value>) -> Option<()> {
        let first = pieces.len();
        for (field, values) in &self.places[stack] {
            match values[field.get(key) as usize] {
                value if value != self.stacks.blank => pieces.push(value),
                _ if pieces.len() > first => return None,
                _ => {}
            }
        }
        Some(())
    }

    /// `None` for a position that play cannot reach. Unless `IN_FULL`, it counts only the moves.
    pub fn survey<const IN_FULL: bool>(&self, key: &[u64], survey: &mut Survey) -> Option<()> {
        let Survey {
            pieces: all_pieces,
            spans,
            bases,
            depths,
            wishes,
            moves,
            cuts,
            unsettled,
        } = survey;
        (*moves, *cuts, *unsettled) = (0, 0, 0);
        all_pieces.clear();
        spans.clear();
        bases.clear();
        wishes.clear();
        depths.clear();
        depths.resize(self.pieces.len() * usize::from(IN_FULL), usize::MAX / 2);
        let strings = self.machine.strings().map(|shape| (shape, shape.open(key)));
        let mut fewest_detours = usize::MAX;
        for (stack, arrivals) in self.arrivals.iter().enumerate() {
            let first = all_pieces.len();
            match &strings {
                Some((shape, strings)) => {
                    let own = strings.stack(shape.slot_of[stack]);
                    all_pieces.extend(own.iter().rev().copied().map(Value::from));
                }
                None => self.read(key, stack, all_pieces)?,
            }
            let pieces = &all_pieces[first..];
            if (arrivals.iter().zip(pieces)).any(|(possible, piece)| possible >> piece & 1 == 0) {
                return None;
            }
            let (kept, next) = self.automaton.kept(self.roots[stack].0, pieces);
            spans.push((first..all_pieces.len(), kept));
            wishes.extend((IN_FULL && self.roots[stack].1).then_some((pieces.len() - kept, next)));
            *unsettled += pieces.len() - kept;
            let (mut below, mut strays, mut direct): (Values, usize, usize) = (0, 0, 0);
            for (height, &value) in pieces.iter().enumerate() {
                let piece = &self.pieces[value as usize];
                if height >= kept {
                    let is_deadlocked =
                        piece.home == Some(stack) || piece.always_below & below != 0;
                    *moves += 1 + usize::from(is_deadlocked);
                    direct += usize::from(!is_deadlocked);
                    strays +=
                        usize::from(!is_deadlocked && piece.is_gathered && value == pieces[0]);
                }
                if IN_FULL && height >= kept {
                    *cuts +=
                        usize::from(height == 0 || piece.supports >> pieces[height - 1] & 1 == 0);
                    depths[value as usize] = depths[value as usize].min(pieces.len() - height - 1);
                }
                below |= 1 << value;
            }
            fewest_detours = fewest_detours.min(direct - strays);
            // Either the kept pieces move after all, or their like above them must leave and come back.
            if kept > 0 {
                *moves += strays.min(kept);
                if self.pieces[pieces[0] as usize].bases != usize::MAX {
                    bases.push((pieces[0], kept - strays.min(kept)));
                }
            }
        }
        // The first piece to be put in place for good needs a stack that has been cleared, and
        // what was cleared off it must move again.
        *moves += fewest_detours;
        if let Some(ranks) = &self.ranks {
            let stacks = spans.iter().zip(&self.stacks.stacks);
            *moves +=
                ranks
                    .displaced(stacks.map(|((span, kept), vars)| {
                        (&all_pieces[span.clone()], *kept, vars.len())
                    }));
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
    /// Scratch space: all pieces, where each stack's are with how many it keeps, and each bottom
    /// value with what keeping that stack saves.
    pieces: Vec<Value>,
    spans: Vec<(std::ops::Range<usize>, usize)>,
    bases: Vec<(Value, usize)>,
}

impl Survey {
    /// The fewest pieces in the way of putting one more in place.
    pub fn soonest(&self) -> usize {
        let cleared = |&(above, wanted): &(usize, Values)| {
            let depths = members(wanted).map(|value| self.depths[value as usize]);
            depths.map(|depth| above + depth).min()
        };
        let wishes = self.wishes.iter().filter(|wish| wish.1 != 0);
        let soonest = wishes.filter_map(cleared).min();
        soonest.filter(|&moves| moves < usize::MAX / 2).unwrap_or(0)
    }
}
