//! A guess at how far a position is from winning: the distances between the objects that the win
//! conditions name, and from the player to the nearest of them that is not yet right. It is no bound.

use super::{Engine, Goal, Selection};
use crate::Objects;
use crate::game::{Filter, Quantifier};
use crate::objects::ones;
use crate::rule::{Commands, Rule};
use std::sync::Arc;

/// On larger boards, distances ignore walls.
const MOST_MAPPED_CELLS: usize = 1024;
/// Beyond so many pairs of cells, objects are only counted.
const MOST_PAIRS: usize = 1024;
/// What each thing that is wrong counts, beside its distance.
const FLAW: u32 = 4;
/// Things are harder to move than the player is.
const CARRYING: u32 = 2;

pub struct Guide {
    engine: Arc<Engine>,
    /// Stands in for the win conditions, in a game that has only rules with `win`.
    meeting: Option<Goal>,
    /// Between each two cells, round the fixed objects of the player's layer.
    distances: Vec<u16>,
}

/// Lists of cells, kept from one position to the next.
#[derive(Default)]
struct Lists {
    players: Vec<usize>,
    subjects: Vec<usize>,
    places: Vec<usize>,
}

impl Guide {
    pub fn new(engine: Arc<Engine>) -> Self {
        let (level, game) = (&engine.level, engine.level.game());
        let board = &level.start().board;
        let layers = game
            .player
            .objects
            .iter()
            .map(|it| game.layers[game.objects[it].layer]);
        let walls = layers.collect::<Objects>() - level.relevance.changing;
        let cells = board.cells.len();
        let sources = (0..cells).filter(|_| cells <= MOST_MAPPED_CELLS);
        let distances = Vec::from_iter(sources.flat_map(|from| board.distances(from, walls)));
        let is_winning = |&(rule, is_in_loop): &(&Rule, bool)| {
            rule.commands.has(Commands::WIN) && level.relevance.matters(game, rule, is_in_loop)
        };
        let meeting = game.rules().filter(is_winning).find_map(|(rule, _)| {
            let named = (rule.cells()).flat_map(|it| {
                it.present
                    .iter()
                    .map(Objects::one)
                    .chain(it.any.iter().copied())
            });
            let needs_all = false;
            let mut named =
                named.map(|objects| engine.layout.selection(Filter { objects, needs_all }));
            Some(Goal {
                quantifier: Quantifier::Some,
                subject: named.next()?,
                on: named.next(),
            })
        });
        Self {
            meeting: meeting.filter(|_| engine.goals.is_empty()),
            distances,
            engine,
        }
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
    }

    fn distance(&self, a: usize, b: usize) -> u32 {
        let height = self.engine.layout.height;
        match self.distances.get(a * self.engine.edges.len() + b) {
            Some(&steps) if steps != u16::MAX => steps.into(),
            _ => ((a / height).abs_diff(b / height) + (a % height).abs_diff(b % height)) as u32,
        }
    }

    fn nearest(&self, from: &[usize], to: &[usize]) -> Option<u32> {
        let to = to.iter().take(MOST_PAIRS / from.len().max(1));
        to.flat_map(|&b| from.iter().map(move |&a| self.distance(a, b)))
            .min()
    }

    /// Gives `rate` the index of each record and its guess. It is 0 only for one that is won.
    pub fn estimate(&self, records: &[u64], mut rate: impl FnMut(usize, u32)) {
        let engine = &*self.engine;
        let (mut words, mut board) = (engine.layout.blank.clone(), Vec::new());
        let mut lists = Lists::default();
        for (index, record) in records.chunks_exact(engine.words()).enumerate() {
            engine.read_board(record, 0, &mut board);
            words[..board.len()].copy_from_slice(&board);
            self.list(&mut lists.players, |word| {
                engine.layout.select(&words, &engine.player, word)
            });
            let goals = engine.goals.iter().chain(&self.meeting);
            let guess: u32 = goals
                .map(|goal| self.shortfall(goal, &words, &mut lists))
                .sum();
            rate(index, if engine.is_won(record) { 0 } else { 1 + guess });
        }
    }

    fn list(&self, cells: &mut Vec<usize>, plane: impl Fn(usize) -> u64) {
        cells.clear();
        for word in 0..self.engine.layout.stride {
            cells.extend(ones(plane(word)).map(|bit| 64 * word + bit));
        }
    }

    fn shortfall(&self, goal: &Goal, words: &[u64], lists: &mut Lists) -> u32 {
        let Lists {
            players,
            subjects,
            places,
        } = lists;
        let select = |it: &Selection, word| self.engine.layout.select(words, it, word);
        let subject = |word| select(&goal.subject, word);
        let on = |word| select(goal.on.as_ref().unwrap_or(&goal.subject), word);
        self.list(subjects, |word| subject(word) & on(word));
        match goal.quantifier {
            Quantifier::No => {
                return FLAW * subjects.len() as u32 + self.nearest(players, subjects).unwrap_or(0);
            }
            Quantifier::Some if !subjects.is_empty() => return 0,
            _ => {}
        }
        self.list(subjects, |word| subject(word) & !on(word));
        self.list(places, |word| on(word) & !subject(word));
        if goal.quantifier == Quantifier::All && subjects.is_empty() {
            return 0;
        }
        // The player must get to whichever side can move. A side that is missing counts as far away.
        let is_fixed = goal
            .subject
            .planes
            .iter()
            .all(|&it| it >= self.engine.layout.tracked);
        let movable = if is_fixed && !places.is_empty() {
            &places
        } else {
            &subjects
        };
        let approach = self.nearest(players, movable).unwrap_or(0);
        let far = (self.engine.layout.width + self.engine.layout.height) as u32 / 2;
        if goal.quantifier == Quantifier::Some {
            return FLAW + approach + CARRYING * self.nearest(subjects, places).unwrap_or(far);
        } else if subjects.len() * places.len() > MOST_PAIRS {
            return approach + (FLAW + CARRYING * far) * subjects.len() as u32;
        }
        let mut total = approach;
        for &cell in subjects.iter() {
            let distances = places.iter().map(|&place| self.distance(cell, place));
            let nearest = distances.zip(0..).min();
            total += FLAW + CARRYING * nearest.map_or(far, |(steps, _)| steps);
            if let Some((_, index)) = nearest {
                places.swap_remove(index);
            }
        }
        total
    }
}
