//! Divides a turn among engines and heuristics. The prover whose lower bound is on course to be
//! highest gets most of it.

use super::scheduler::{Entry, Wish};
use crate::budget::Work;
use crate::engine::Engine;
use crate::engines::{Incumbent, Role, Standing};
use crate::heuristics::{Funding, Heuristics};
use crate::tuning;
use fewest_model::Cost;

pub(super) struct Situation<'a> {
    pub asked_for: Engine,
    pub wish: Wish,
    pub has_equal_lengths: bool,
    /// Whether the search has outlasted most.
    pub is_late: bool,
    /// Whether it is too soon to spend more than a trifle on finding some solution.
    pub is_early: bool,
    pub is_young: bool,
    pub incumbent: &'a Incumbent,
    pub heuristics: &'a Heuristics,
    /// What the heuristics say of the start.
    pub start_bound: Cost,
}

/// The work at which a prover reached each of its lower bounds.
#[derive(Default)]
pub(super) struct Trend {
    reached: Vec<(Work, Cost)>,
    pub is_hopeless: bool,
}

impl Trend {
    pub fn note(
        &mut self,
        Standing {
            work, lower_bound, ..
        }: Standing,
    ) {
        if self.reached.last().is_none_or(|last| lower_bound > last.1) {
            self.reached.push((work.max(1), lower_bound));
        }
    }

    /// The work that it took to prove `bound`, if it has.
    fn work_for(&self, bound: Cost) -> Option<Work> {
        self.reached
            .iter()
            .find(|point| point.1 >= bound)
            .map(|point| point.0)
    }

    /// Its bound after `horizon` work, if each doubling goes on adding as much; and how much that is.
    /// That of a blind search starts from nothing, and in a narrow space each doubling multiplies it.
    pub fn projected(&self, now: Standing, horizon: Work, role: Role) -> (f64, f64) {
        let Some(&(reached, bound)) = self.reached.last() else {
            return (0.0, 0.0);
        };
        // It is part of the way to its next bound.
        let latest = ((reached as f64).log2() + (now.work.max(reached) as f64).log2()) / 2.0;
        let earlier = self
            .reached
            .iter()
            .rfind(|point| point.0 <= now.work >> tuning::TREND_DOUBLINGS);
        let (earlier_work, earlier_bound) = *earlier.unwrap_or(&self.reached[0]);
        let behind = (latest - (earlier_work as f64).log2()).max(2.0);
        let ahead = ((horizon as f64).log2() - latest).max(0.0);
        let (bound, earlier_bound) = (bound as f64, earlier_bound as f64);
        let slope = (bound - earlier_bound) / behind;
        match role {
            Role::Blind if earlier_bound >= tuning::NARROW_DEPTH => {
                (bound * (bound / earlier_bound).powf(ahead / behind), slope)
            }
            _ => (bound + slope * ahead, slope),
        }
    }
}

impl Situation<'_> {
    fn is_ready(&self, entry: &Entry) -> bool {
        match entry.listing.role {
            Role::Blind | Role::Exact | Role::Prover | Role::ProvingFinder => true,
            Role::Informed => self.heuristics.bound().is_some() || self.heuristics.are_all_tried(),
            Role::Finder => {
                self.heuristics.guides().next().is_some() || self.heuristics.are_all_tried()
            }
            Role::Improver => self.incumbent.best.is_some(),
        }
    }

    /// For all finders together. The leader is on course for the `promised` bound.
    fn finders_share(&self, leader: Option<&Entry>, promised: Cost) -> Work {
        let Incumbent { best, lower_bound } = self.incumbent;
        let is_bounded = leader.is_some_and(|leader| leader.listing.names == [Engine::Bounded]);
        match best {
            _ if self.wish == Wish::Any || self.has_equal_lengths || leader.is_none() => {
                tuning::FINDERS_FIRST
            }
            None if self.is_late => tuning::FINDERS_WITH_NOTHING,
            _ if is_bounded => tuning::FINDERS_WANTED,
            Some(best) if self.is_late && best.cost > promised.max(*lower_bound) / 4 * 5 => {
                tuning::FINDERS_WANTED
            }
            Some(best) if self.is_late && best.cost <= lower_bound + lower_bound / 50 => {
                tuning::FINDERS_SOON
            }
            _ if self.is_late => tuning::FINDERS_WITH_SOLUTION,
            None if !self.is_early => tuning::FINDERS_SOON,
            _ => tuning::FINDERS_EARLY,
        }
    }
}

/// Whether blind search needed at least twice its work to get as far.
fn outruns_blind_search(entry: &Entry, entries: &[Entry]) -> bool {
    let Standing {
        work, lower_bound, ..
    } = entry.standing();
    let blind = entries
        .iter()
        .find(|other| other.listing.role == Role::Blind);
    work >= tuning::HEARING
        && blind.is_some_and(|blind| {
            blind
                .trend
                .work_for(lower_bound)
                .unwrap_or(blind.standing().work)
                >= 2 * work
        })
}

/// The work for each of `entries`, and for the heuristics.
pub(super) fn divide(turn: Work, entries: &[Entry], situation: &Situation) -> (Vec<Work>, Funding) {
    let is_asked_for = |entry: &Entry| entry.listing.names.contains(&situation.asked_for);
    let is_alone = entries
        .iter()
        .any(|entry| is_asked_for(entry) && entry.proves());
    // Blind search stands behind an engine that was asked for, since only it is sure to end.
    let may_prove = |entry: &Entry| {
        entry.proves()
            && (is_asked_for(entry)
                || entry.listing.role == Role::Blind
                || !is_alone && situation.is_ready(entry))
    };
    let horizon = entries
        .iter()
        .map(|entry| entry.standing().work)
        .max()
        .unwrap_or(0)
        * tuning::HORIZON;
    let promise = |entry: &Entry| match entry.listing.role {
        // A bound that is known beforehand shows no progress.
        Role::Informed if situation.wish == Wish::Count && situation.has_equal_lengths => {
            (0.0, 0.0)
        }
        // It is sure of what the heuristics say, as soon as it starts.
        Role::Informed if entry.engine.is_none() => (
            situation.start_bound as f64 + 1.0 / entry.listing.price as f64,
            0.0,
        ),
        // Its own tables only grow once it gets work, so its trend says too little.
        Role::Prover if outruns_blind_search(entry, entries) => {
            let own = entry
                .trend
                .projected(entry.standing(), horizon, Role::Prover);
            let blind = entries
                .iter()
                .filter(|other| other.listing.role == Role::Blind);
            let best = blind.map(|blind| {
                blind
                    .trend
                    .projected(blind.standing(), horizon, Role::Blind)
            });
            let ahead = |(bound, slope): (f64, f64)| bound + tuning::LEAD_OVER_BLIND * slope;
            (best.map(ahead).fold(own.0, f64::max), own.1)
        }
        role => entry.trend.projected(entry.standing(), horizon, role),
    };
    let provers = (0..entries.len())
        .filter(|&index| may_prove(&entries[index]) && entries[index].listing.role != Role::Exact);
    let leader = provers
        .clone()
        .filter(|&index| !is_alone || is_asked_for(&entries[index]))
        .rev()
        .max_by(|&a, &b| promise(&entries[a]).0.total_cmp(&promise(&entries[b]).0));
    let leading = leader.map(|leader| &entries[leader]);

    let is_finder_asked_for = entries
        .iter()
        .any(|entry| is_asked_for(entry) && !entry.proves());
    let finders = if is_finder_asked_for {
        tuning::FINDERS_FIRST
    } else {
        situation.finders_share(
            leading,
            leading.map_or(0, |leader| promise(leader).0 as Cost),
        )
    };
    // Where all solutions are equally long, a narrow beam mostly ends the search.
    let is_beam_enough = situation.has_equal_lengths && situation.is_young && !is_finder_asked_for;
    let weight = |entry: &Entry| match entry {
        _ if !entry.finds()
            || !situation.is_ready(entry)
            || is_finder_asked_for && !is_asked_for(entry) =>
        {
            0
        }
        _ if is_beam_enough => Work::from(entry.listing.names == [Engine::Beam]),
        _ if entry.has_best_solution => tuning::BEST_FINDER,
        _ if entry.listing.role == Role::Improver => tuning::IMPROVER,
        _ if entry.listing.role == Role::ProvingFinder => tuning::PROVING_FINDER,
        _ => 1,
    };
    let all_weights = entries.iter().map(weight).sum::<Work>().max(1);
    let trailing = provers.clone().count().saturating_sub(1).max(1) as Work;
    // Trends are rough, so the runner-up gets a share that halves with each doubling that it lags.
    let runner_up = provers
        .clone()
        .filter(|&index| Some(index) != leader && !is_alone && !situation.is_young)
        .max_by(|&a, &b| promise(&entries[a]).0.total_cmp(&promise(&entries[b]).0));
    let hedge = |entry: &Entry| {
        let ((ahead, _), (own, slope)) = (leading.map_or((0.0, 0.0), promise), promise(entry));
        let lag = (ahead - own) / slope.max(0.1);
        (100.0 * tuning::RUNNER_UP as f64 * (-lag).exp2()) as Work
    };
    // A trend means nothing until there is one, so each in turn gets a hearing.
    let is_unheard =
        |&index: &usize| entries[index].standing().work < tuning::HEARING && Some(index) != leader;
    let heard = provers
        .clone()
        .filter(|_| !is_alone && !situation.is_young)
        .filter(is_unheard)
        .min_by_key(|&index| entries[index].listing.price);
    // In hundredths, so that small shares can be split.
    let share = |(index, entry): (usize, &Entry)| match entry {
        _ if !situation.is_ready(entry) => 0,
        _ if Some(index) == leader => {
            100 * tuning::LEADER + 100 * finders * weight(entry) / all_weights
        }
        // One that is cheap to start should do so before a costly one does.
        _ if may_prove(entry)
            && entry.engine.is_none()
            && leading.is_some_and(|leader| {
                leader.engine.is_none() && entry.listing.price < leader.listing.price
            }) =>
        {
            100 * tuning::LEADER
        }
        _ if Some(index) == heard => 100 * tuning::HEARING_SHARE,
        _ if may_prove(entry) && entry.listing.role == Role::Exact => 100 * tuning::EXACT,
        _ if may_prove(entry) => {
            100 * tuning::TRAILING / trailing
                + runner_up
                    .filter(|&it| it == index)
                    .map_or(0, |_| hedge(entry))
                + 100 * finders * weight(entry) / all_weights
        }
        _ => 100 * finders * weight(entry) / all_weights,
    };
    let shares = Vec::from_iter(entries.iter().enumerate().map(share));

    let role = leading.map(|leader| leader.listing.role);
    let is_promising =
        situation.start_bound * tuning::PROMISING_ONE_IN >= situation.incumbent.lower_bound;
    let is_wanted = entries
        .iter()
        .any(|entry| matches!(entry.listing.role, Role::Informed | Role::Finder));
    let for_finders = if entries.iter().any(|entry| !entry.proves()) && !is_beam_enough {
        finders / 4
    } else {
        0
    };
    let tables = |share: Work| 100 * (share + for_finders) * Work::from(is_wanted);
    let (untried, in_use) = match role {
        Some(Role::Informed) => (tuning::TABLES_IDLE * 4, tuning::TABLES_IN_USE),
        Some(Role::Blind) if !is_alone && !situation.is_young => (
            tuning::TABLES_PROMISING,
            if is_promising {
                tuning::TABLES_PROMISING
            } else {
                tuning::TABLES_IDLE
            },
        ),
        Some(Role::Prover | Role::ProvingFinder) => (tuning::TABLES_IDLE / 2, 0),
        _ => (tuning::TABLES_IDLE, 0),
    };
    let funding = [
        tables(untried),
        tables(in_use),
        100 * (tuning::TABLES_IDLE + for_finders / 16) * Work::from(is_wanted),
    ];
    let all = (shares.iter().sum::<Work>() + funding[1]).max(1);
    let part = |share: Work| (share * turn).div_ceil(all);
    let [untried, in_use, idle] = funding.map(part);
    (
        shares.into_iter().map(part).collect(),
        Funding {
            untried,
            in_use,
            idle,
        },
    )
}
