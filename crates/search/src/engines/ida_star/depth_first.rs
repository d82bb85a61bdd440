//! Depth-first search of one branch under a bound, for a limited number of positions.

use fewest_heuristics::{IncrementalGaps, MaxHeuristic, PermutationSet, Readings};
use fewest_task::resources::cpu::accelerated;
use fewest_task::{Arrangement, BitSet, MovePruning, PermutationTask, PruningState};

/// The solutions that begin with `prefix` and go on with permutation number `from` or a later one.
#[derive(Default)]
pub(super) struct Branch {
    prefix: Vec<u16>,
    from: u16,
}

pub(super) struct Report {
    pub searched: u64,
    /// The moves that gaps were asked about.
    pub judged: u64,
    /// The positions that another heuristic was asked about.
    pub estimated: u64,
    /// No solution that was passed over costs less; `None` if none can have been.
    pub next_bound: Option<u32>,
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
    gaps: u32,
    /// The only permutations that can stay within the bound.
    worth_trying: PermutationSet,
    cost: u32,
    untried: PruningState,
    /// The permutation that led here.
    via: u16,
}

/// `None` at a dead end.
type Bound<'a> = &'a (dyn Fn(&Arrangement) -> Option<u32> + Sync);

pub(super) struct DepthFirst<'a> {
    pub task: &'a PermutationTask,
    pub start: &'a Arrangement,
    pub heuristic: &'a MaxHeuristic,
    pub gaps: Option<&'a IncrementalGaps>,
    /// Any other heuristic's bound, worked out afresh for each position.
    pub other: Option<Bound<'a>>,
    pub order: &'a MovePruning,
    /// No solution costs less, and the start is no goal.
    pub bound: u32,
    pub counting: bool,
}

impl DepthFirst<'_> {
    pub fn search(&self, branch: &Branch, allowance: u64) -> Report {
        let mut report = Report {
            searched: 1,
            judged: 0,
            estimated: 0,
            next_bound: None,
            solution: None,
            counts: Vec::new(),
            rest: Vec::new(),
        };
        if let Some(mut top) = self.enter(branch) {
            let left = self.bound - top.cost;
            let Some(estimate) =
                (self.heuristic).bound(&top.here, BitSet::MAX, &mut top.readings, left)
            else {
                return report;
            };
            let estimate = estimate.max(self.gaps.map_or(0, |gaps| gaps.bound(top.gaps)));
            if estimate > left {
                report.next_bound = Some(top.cost + estimate);
            } else {
                let mut path = vec![top; left as usize + 2];
                accelerated(
                    #[inline(always)]
                    || match self.gaps {
                        Some(_) => self.descend::<true>(branch, &mut path, allowance, &mut report),
                        None => self.descend::<false>(branch, &mut path, allowance, &mut report),
                    },
                );
            }
        }
        report
    }

    /// `None` if the order, which may be newer than the branch, finds its prefix redundant.
    fn enter(&self, branch: &Branch) -> Option<Frame> {
        let (mut here, mut cost, mut untried) = (*self.start, 0, self.order.start);
        for &via in &branch.prefix {
            let permutation = &self.task.permutations[usize::from(via)];
            let edges = self.order.edges(untried);
            untried = edges.iter().find(|edge| edge.permutation == via)?.then;
            permutation.apply(&{ here }, &mut here);
            cost += permutation.cost;
        }
        let edges = self.order.edges(untried);
        untried.first += edges.partition_point(|edge| edge.permutation < branch.from) as u32;
        Some(Frame {
            here,
            readings: Readings::default(),
            gaps: self.gaps.map_or(0, |gaps| gaps.count(&here)),
            worth_trying: PermutationSet::MAX,
            cost,
            untried,
            via: 0,
        })
    }

    #[inline(always)]
    fn descend<const GAPS: bool>(
        &self,
        branch: &Branch,
        path: &mut [Frame],
        allowance: u64,
        report: &mut Report,
    ) {
        let (task, is_plain) = (self.task, self.task.is_plain() && self.other.is_none());
        let (mut depth, mut searched, mut refused, mut next_bound) = (0, 0, 0, u32::MAX);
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
            let mut edge = self.order.edges[frame.untried.first as usize];
            if GAPS && let Some(gaps) = self.gaps {
                let from_here =
                    frame.worth_trying >> u32::from(edge.permutation).min(PermutationSet::BITS - 1);
                if from_here == 0 {
                    frame.untried.first = frame.untried.end;
                    continue;
                }
                if from_here & 1 == 0 {
                    let (untried, wanted) = (
                        self.order.edges(frame.untried),
                        edge.permutation + from_here.trailing_zeros() as u16,
                    );
                    // Numbers rise by at least one from edge to edge, and few are missing.
                    let mut skipped = untried.len().min(from_here.trailing_zeros() as usize);
                    while untried[skipped - 1].permutation >= wanted {
                        skipped -= 1;
                    }
                    frame.untried.first += skipped as u32;
                    match untried.get(skipped) {
                        Some(&found) if found.permutation == wanted => edge = found,
                        _ => continue,
                    }
                }
                report.judged += 1;
                // Most moves fail here, before they are made.
                next.gaps = gaps.after(edge.permutation.into(), &frame.here, frame.gaps);
                let total = frame.cost
                    + task.permutations[usize::from(edge.permutation)].cost
                    + gaps.bound(next.gaps);
                if total > self.bound {
                    (next_bound, frame.untried.first) =
                        (next_bound.min(total), frame.untried.first + 1);
                    continue;
                }
            }
            frame.untried.first += 1;
            let permutation = &task.permutations[usize::from(edge.permutation)];
            if !permutation.passes_tests(&frame.here) {
                refused += 1;
                continue;
            }
            searched += 1;
            let moved = permutation.apply(&frame.here, &mut next.here);
            let cost = frame.cost + permutation.cost;
            let left = self.bound.saturating_sub(cost);
            next.readings = frame.readings;
            let Some(rest) = (self.heuristic).bound(&next.here, moved, &mut next.readings, left)
            else {
                continue;
            };
            let total = cost + rest;
            if total > self.bound {
                next_bound = next_bound.min(total);
                continue;
            }
            if !is_plain {
                if !task.permits(permutation, &frame.here, &next.here) {
                    continue;
                }
                report.estimated += u64::from(self.other.is_some());
                let Some(rest) = self.other.map_or(Some(0), |other| other(&next.here)) else {
                    continue;
                };
                let total = cost + rest;
                if total > self.bound {
                    next_bound = next_bound.min(total);
                    continue;
                }
            }
            (next.cost, next.untried, next.via) = (cost, edge.then, edge.permutation);
            if left > 0 || !task.is_goal(&next.here) {
                if GAPS && let Some(gaps) = self.gaps {
                    // The cheapest permutation comes first.
                    let keeping_gaps = cost + task.permutations[0].cost + gaps.bound(next.gaps);
                    next.worth_trying = PermutationSet::MAX;
                    if keeping_gaps > self.bound {
                        (next.worth_trying, next_bound) =
                            (gaps.joining(&next.here), next_bound.min(keeping_gaps));
                    }
                }
                depth += 1;
            } else if self.record(permutations(branch, &path[..depth + 2]), report) {
                break;
            }
        }
        report.searched = searched + 1;
        report.judged += refused / 2;
        report.next_bound = (next_bound < u32::MAX).then_some(next_bound);
        if report.solution.is_none() {
            for depth in (0..=depth).rev() {
                let untried = self.order.edges(path[depth].untried).first();
                report.rest.extend(untried.map(|edge| Branch {
                    prefix: permutations(branch, &path[..=depth]),
                    from: edge.permutation,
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

    /// Whether no earlier permutation makes one of these steps: each series of positions counts once.
    fn is_first_spelling(&self, solution: &[u16]) -> bool {
        let (piece_set, mut here) = (&self.task.piece_set, *self.start);
        solution.iter().all(|&via| {
            let (earlier, later) = self.task.permutations.split_at(via.into());
            let before = here;
            later[0].apply(&before, &mut here);
            let mut rivals = earlier.iter().filter_map(|s| self.task.after(s, &before));
            !rivals.any(|rival| piece_set.look_alike(&rival, &here))
        })
    }
}

/// The permutations from the start to the last frame of `path`.
fn permutations(branch: &Branch, path: &[Frame]) -> Vec<u16> {
    let own = path[1..].iter().map(|frame| frame.via);
    branch.prefix.iter().copied().chain(own).collect()
}
