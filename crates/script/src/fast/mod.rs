//! The fast engine, on bit planes.
//!
//! A *plane* has a bit for each cell, by columns. There is one for each object that a position
//! tracks, each mark of each layer that moves, and each fixed object that matters. All lie in one array,
//! so a pattern's test of a neighbour is that array read at an offset, for 64 cells at once.

mod compile;
mod guide;
mod keys;
mod table;

pub use guide::Guide;

use crate::game::{Filter, Quantifier};
use crate::rule::Phase;
use crate::turn::Referee;
use crate::{Key, Level, Objects, Situation, TooLong};
use compile::FastRule;
use std::cell::RefCell;
use std::sync::Arc;
use table::{Planes, Scratch};

/// A set of planes as one number. Planes that share a bit cannot be told apart, which only costs time.
type Summary = u128;

fn summary(plane: usize) -> Summary {
    1 << (plane % Summary::BITS as usize)
}

/// The 64 bits from `bit` on.
#[inline(always)]
fn window(words: &[u64], bit: usize) -> u64 {
    let pair = &words[bit / 64..bit / 64 + 2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
}

#[inline(always)]
fn is_set(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
fn flip(words: &mut [u64], bit: usize) {
    words[bit / 64] ^= 1 << (bit % 64);
}

/// The cells that have any, or all, of some planes.
struct Selection {
    planes: Vec<usize>,
    needs_all: bool,
}

struct MovingLayer {
    layer: usize,
    /// The first of its five planes of marks, which are in the order of [`Key::ALL`].
    marks: usize,
    /// The planes of its objects: first the tracked ones, then the fixed.
    occupants: Vec<usize>,
    tracked: usize,
    /// The planes of the player's objects in it.
    players: Vec<usize>,
}

/// Where everything lies in the array.
struct Layout {
    width: usize,
    height: usize,
    /// The words of one plane.
    stride: usize,
    /// By object.
    planes: Vec<Option<usize>>,
    /// The planes of tracked objects come first, and are a board.
    tracked: usize,
    moving: Vec<MovingLayer>,
    /// The array with only the fixed objects, and with room to read past the last plane.
    blank: Vec<u64>,
    fixed: Summary,
}

impl Layout {
    fn new(level: &Level) -> Self {
        let (game, relevance, board) = (level.game(), &level.relevance, &level.start().board);
        let stride = board.cells.len().div_ceil(64);
        let fixed = (relevance.possible & relevance.relevant) - level.tracked;
        let layers = Vec::from_iter((0..game.layers.len()).filter(|&it| relevance.moves_in(it)));
        let tracked = level.tracked.iter().count();
        let first_fixed = tracked + Key::ALL.len() * layers.len();
        let end = first_fixed + fixed.iter().count();
        let mut planes = vec![None; game.objects.len()];
        let in_order = level.slots.iter().flatten().copied();
        for (object, plane) in in_order.zip(0..).chain(fixed.iter().zip(first_fixed..)) {
            planes[object] = Some(plane);
        }
        let mut layout = Self {
            width: board.width,
            height: board.height,
            stride,
            planes,
            tracked,
            moving: Vec::new(),
            blank: vec![0; (end + 1) * stride + 2],
            fixed: (first_fixed..end).map(summary).fold(0, |a, b| a | b),
        };
        for (cell, &objects) in board.cells.iter().enumerate() {
            for plane in layout.planes_of(objects & fixed) {
                flip(&mut layout.blank, 64 * stride * plane + cell);
            }
        }
        for (index, layer) in layers.into_iter().enumerate() {
            let objects = game.layers[layer];
            let players = game.player.objects.iter();
            let players = players.filter(|&it| game.objects[it].layer == layer);
            layout.moving.push(MovingLayer {
                layer,
                marks: tracked + Key::ALL.len() * index,
                occupants: [level.tracked, fixed]
                    .map(|it| layout.planes_of(objects & it))
                    .concat(),
                tracked: (objects & level.tracked).iter().count(),
                players: layout.planes_of(players.collect()),
            });
        }
        layout
    }

    /// Of objects that matter, those without a plane are never on the board.
    fn planes_of(&self, objects: Objects) -> Vec<usize> {
        objects.iter().filter_map(|it| self.planes[it]).collect()
    }

    fn selection(&self, filter: Filter) -> Selection {
        let mut planes = self.planes_of(filter.objects);
        if filter.needs_all && planes.len() < filter.objects.iter().count() {
            planes.clear();
        }
        let needs_all = filter.needs_all && !planes.is_empty();
        Selection { planes, needs_all }
    }

    /// One word of the cells that a selection has.
    #[inline]
    fn select(&self, words: &[u64], selection: &Selection, word: usize) -> u64 {
        let planes = (selection.planes.iter()).map(|plane| words[plane * self.stride + word]);
        match selection.needs_all {
            true => planes.fold(u64::MAX, |a, b| a & b),
            false => planes.fold(0, |a, b| a | b),
        }
    }

    fn bit(&self, plane: usize, cell: usize) -> usize {
        64 * self.stride * plane + cell
    }

    fn board_words(&self) -> usize {
        self.tracked * self.stride
    }
}

struct Goal {
    quantifier: Quantifier,
    subject: Selection,
    on: Option<Selection>,
}

/// Plays a level's keys on packed positions, called *keys* in a search and *records* here.
pub struct Engine {
    level: Arc<Level>,
    layout: Layout,
    phases: [Phase<FastRule>; 2],
    player: Selection,
    goals: Vec<Goal>,
    fields: keys::Fields,
    /// The saved board, where it is no part of a position.
    saved: Vec<u64>,
    /// For each cell, a bit for each direction in which it has no neighbour.
    edges: Vec<u8>,
}

/// What a thread keeps between calls, so that it need not allocate.
#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    boards: [Vec<u64>; 4],
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

impl Engine {
    pub fn new(level: Arc<Level>) -> Self {
        let (game, layout) = (level.game(), Layout::new(&level));
        let compile = |rule: &_, is_in_loop| {
            let matters = level.relevance.matters(game, rule, is_in_loop);
            matters.then(|| FastRule::new(&level, &layout, rule))?
        };
        let goals = game.win_conditions.iter().map(|condition| Goal {
            quantifier: condition.quantifier,
            subject: layout.selection(condition.subject),
            on: condition.on.map(|on| layout.selection(on)),
        });
        let Situation { board, saved, .. } = level.start();
        let mut saved_words = vec![0; layout.board_words()];
        for (cell, &objects) in saved.cells.iter().enumerate() {
            for plane in layout.planes_of(objects & level.tracked) {
                flip(&mut saved_words, layout.bit(plane, cell));
            }
        }
        let edges = |cell| {
            let blocked = Key::ALL
                .into_iter()
                .filter(|&key| board.beyond(cell, key, 1).is_none());
            blocked.map(|key| 1 << key as u8).sum()
        };
        Self {
            phases: game.phases.each_ref().map(|it| it.filter_map(compile)),
            player: layout.selection(game.player),
            goals: goals.collect(),
            fields: keys::Fields::new(&level),
            saved: saved_words,
            edges: (0..level.cells()).map(edges).collect(),
            layout,
            level,
        }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        let rules = self.phases.iter().flat_map(Phase::rules);
        rules.map(|(rule, _)| rule.bytes()).sum::<usize>() + 8 * self.layout.blank.len()
    }

    pub fn is_won(&self, record: &[u64]) -> bool {
        is_set(record, 0)
    }

    /// Appends the record after each key that changes something. Gives about how many words it read.
    pub fn expand(&self, record: &[u64], records: &mut Vec<u64>) -> Result<u64, TooLong> {
        if self.is_won(record) {
            return Ok(1);
        }
        WORKSPACE.with_borrow_mut(|Workspace { scratch, boards }| {
            let [first, first_saved, board, saved] = boards;
            self.read_board(record, 0, first);
            match self.level.tracks_saved {
                true => self.read_board(record, 1, first_saved),
                false => first_saved.clone_from(&self.saved),
            }
            let mut now = Situation {
                board: std::mem::take(board),
                saved: std::mem::take(saved),
                is_won: false,
            };
            let mut referee = Referee {
                table: Planes::new(self, scratch),
                phases: &self.phases,
                switches: self.level.game().switches,
            };
            for &key in self.level.game().keys() {
                now.board.clone_from(first);
                now.saved.clone_from(first_saved);
                now.is_won = false;
                if referee.press(&mut now, key)?
                    && (now.is_won
                        || now.board != *first
                        || self.level.tracks_saved && now.saved != *first_saved)
                {
                    self.write(&now, records);
                }
            }
            (*board, *saved) = (now.board, now.saved);
            Ok(referee.table.work)
        })
    }
}
