//! Depth-first search of one branch under a bound, for a limited number of positions.

use super::game::Game;
use super::guide::{ENDLESS, Guide, Readings};
use super::order::{Order, State};
use super::stock::{Arrangement, Set};
use crate::cpu::accelerated;

/// The solutions that begin with `prefix` and go on with shuffle number `from` or a later one.
#[derive(Default)]
pub(super) struct Branch {
    prefix: Vec<u16>,
    from: u16,
}

pub(super) struct Report {
    pub searched: u64,
    /// No solution that was passed over costs less.
    pub next_bound: u32,
    /// The first solution, unless they are being counted.
    pub solution: Option<Vec<u16>>,
    /// How many solutions have each number of steps.
    pub counts: Vec<u64>,
    /// What is left to search, in order.
    pub rest: Vec<Branch>,
}

/// A position on the path being searched.
#[derive(Clone, Copy)]
struct Frame {
    here: Arrangement,
    readings: Readings,
    cost: u32,
    untried: State,
    /// The shuffle that led here.
    via: u16,
}

pub(super) struct Walk<'a> {
    pub game: &'a Game,
    pub start: &'a Arrangement,
    pub guide: &'a Guide,
    pub order: &'a Order,
    /// No solution costs less, and the start is no goal.
    pub bound: u32,
    pub counting: bool,
}

impl Walk<'_> {
    pub fn search(&self, branch: &Branch, allowance: u64) -> Report {
        let mut report = Report {
            searched: 1,
            next_bound: ENDLESS,
            solution: None,
            counts: Vec::new(),
            rest: Vec::new(),
        };
        if let Some(mut top) = self.enter(branch) {
            let left = self.bound - top.cost;
            let estimate = (self.guide).bound(&top.here, Set::MAX, &mut top.readings, left);
            if estimate > left {
                report.next_bound = ENDLESS.min(top.cost + estimate);
            } else {
                let mut path = vec![top; left as usize + 2];
                accelerated(
                    #[inline(always)]
                    || self.descend(branch, &mut path, allowance, &mut report),
                );
            }
        }
        report
    }

    /// `None` if the order, which may be newer than the branch, finds its prefix redundant.
    fn enter(&self, branch: &Branch) -> Option<Frame> {
        let (mut here, mut cost, mut untried) = (*self.start, 0, self.order.start);
        for &via in &branch.prefix {
            let shuffle = &self.game.shuffles[usize::from(via)];
            let edges = self.order.edges(untried);
            untried = edges.iter().find(|edge| edge.shuffle == via)?.then;
            shuffle.apply(&{ here }, &mut here);
            cost += shuffle.cost;
        }
        let edges = self.order.edges(untried);
        untried.first += edges.partition_point(|edge| edge.shuffle < branch.from) as u32;
        Some(Frame {
            here,
            readings: Readings::default(),
            cost,
            untried,
            via: 0,
        })
    }

    #[inline(always)]
    fn descend(&self, branch: &Branch, path: &mut [Frame], allowance: u64, report: &mut Report) {
        let (game, is_plain) = (self.game, self.game.is_plain());
        let (mut depth, mut searched, mut next_bound) = (0, 0, ENDLESS);
        while searched < allowance {
            let [frame, next] = &mut path[depth..depth + 2] else {
                unreachable!("the slice has two frames");
            };
            if frame.untried.first == frame.untried.end {
                if depth == 0 {
                    break;
                }
                depth -= 1;
                continue;
            }
            let edge = self.order.edges[frame.untried.first as usize];
            frame.untried.first += 1;
            let shuffle = &game.shuffles[usize::from(edge.shuffle)];
            if !shuffle.passes_tests(&frame.here) {
                continue;
            }
            searched += 1;
            let moved = shuffle.apply(&frame.here, &mut next.here);
            let cost = frame.cost + shuffle.cost;
            let left = self.bound.saturating_sub(cost);
            next.readings = frame.readings;
            let total = cost
                + self
                    .guide
                    .bound(&next.here, moved, &mut next.readings, left);
            if total > self.bound {
                next_bound = next_bound.min(total);
                continue;
            }
            if !is_plain && !game.permits(shuffle, &frame.here, &next.here) {
                continue;
            }
            (next.cost, next.untried, next.via) = (cost, edge.then, edge.shuffle);
            if left > 0 || !game.is_goal(&next.here) {
                depth += 1;
            } else if self.record(shuffles(branch, &path[..depth + 2]), report) {
                break;
            }
        }
        (report.searched, report.next_bound) = (searched + 1, next_bound);
        if report.solution.is_none() {
            for depth in (0..=depth).rev() {
                let untried = self.order.edges(path[depth].untried).first();
                report.rest.extend(untried.map(|edge| Branch {
                    prefix: shuffles(branch, &path[..=depth]),
                    from: edge.shuffle,
                }));
            }
        }
    }

    /// Notes a solution, and says whether that ends the search.
    #[cold]
    fn record(&self, solution: Vec<u16>, report: &mut Report) -> bool {
        if !self.counting {
            report.solution = Some(solution);
        } else if self.is_first_spelling(&solution) {
            let lengths = report.counts.len().max(solution.len() + 1);
            report.counts.resize(lengths, 0);
            report.counts[solution.len()] += 1;
        }
        !self.counting
    }

    /// Whether no earlier shuffle makes one of these steps: each series of positions counts once.
    fn is_first_spelling(&self, solution: &[u16]) -> bool {
        let (stock, mut here) = (&self.game.stock, *self.start);
        solution.iter().all(|&via| {
            let (earlier, later) = self.game.shuffles.split_at(via.into());
            let before = here;
            later[0].apply(&before, &mut here);
            let mut rivals = earlier.iter().filter_map(|s| self.game.after(s, &before));
            !rivals.any(|rival| stock.look_alike(&rival, &here))
        })
    }
}

/// The shuffles from the start to the last frame of `path`.
fn shuffles(branch: &Branch, path: &[Frame]) -> Vec<u16> {
    let own = path[1..].iter().map(|frame| frame.via);
    branch.prefix.iter().copied().chain(own).collect()
}
