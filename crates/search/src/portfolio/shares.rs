//! Divides a turn among engines and heuristics. The prover whose lower bound is on course to be
//! highest gets most of it.

use super::scheduler::{Entry, Wish};
use super::trend::Promise;
use crate::budget::Work;
use crate::engine::Engine;
use crate::engines::{Incumbent, Role, Standing};
use crate::heuristics::{Funding, Heuristics};
use crate::tuning;
use fewest_model::Cost;
use std::convert::identity;
use std::time::Duration;

pub(super) struct Situation<'a> {
    pub asked_for: Engine,
    pub wish: Wish,
    pub has_equal_lengths: bool,
    /// Of all engines and heuristics so far.
    pub work: Work,
    /// [`crate::task::Machine::size`].
    pub machine_size: u64,
    pub is_young: bool,
    pub timeout: Option<Duration>,
    pub incumbent: &'a Incumbent,
    pub heuristics: &'a Heuristics,
    /// What the heuristics say of the start.
    pub start_bound: Cost,
}

/// The work for each of `entries`, and for the heuristics.
pub(super) fn divide(turn: Work, entries: &[Entry], situation: &Situation) -> (Vec<Work>, Funding) {
    let race = Race::new(entries, situation);
    let finders = race.finders_share();
    let weights = Vec::from_iter(entries.iter().map(|entry| race.finder_weight(entry)));
    let all_weights = weights.iter().sum::<Work>().max(1);
    let share =
        |index: usize| race.prover_share(index) + PARTS * finders * weights[index] / all_weights;
    let shares = Vec::from_iter((0..entries.len()).map(share));
    let funding = race.heuristics_shares(finders);
    let all = (shares.iter().sum::<Work>() + funding.in_use).max(1);
    let part = |share: Work| (share * turn).div_ceil(all);
    let funding = Funding {
        untried: part(funding.untried),
        in_use: part(funding.in_use),
        idle: part(funding.idle),
    };
    (shares.into_iter().map(part).collect(), funding)
}

/// Shares are reckoned in this many parts, so that small ones can be split.
const PARTS: Work = 100;

/// How the provers stand. Indices are into `entries`.
struct Race<'a, 'e> {
    entries: &'a [Entry<'e>],
    situation: &'a Situation<'a>,
    /// Whether a prover was asked for, and whether an engine that only finds was.
    is_prover_asked_for: bool,
    is_finder_asked_for: bool,
    promises: Vec<Promise>,
    /// The provers that may run and have a trend, the most promising first.
    ranked: Vec<usize>,
}

impl<'a, 'e> Race<'a, 'e> {
    fn new(entries: &'a [Entry<'e>], situation: &'a Situation) -> Self {
        let mut asked_for = entries.iter().filter(|entry| situation.is_asked_for(entry));
        let mut race = Self {
            entries,
            situation,
            is_prover_asked_for: asked_for.clone().any(Entry::proves),
            is_finder_asked_for: asked_for.any(|entry| !entry.proves()),
            promises: Vec::new(),
            ranked: Vec::new(),
        };
        let most_work = entries.iter().map(|entry| entry.standing().work).max();
        let horizon = most_work.unwrap_or(0) * tuning::HORIZON;
        let informed = entries
            .iter()
            .filter(|entry| entry.listing.role == Role::Informed);
        let slopes = Vec::from_iter(informed.filter_map(Entry::slope));
        let usual_slope = slopes.iter().sum::<f64>() / slopes.len().max(1) as f64;
        let horizon = |entry: &Entry| horizon + entry.standing().work * tuning::SUNK_WORK;
        race.promises = entries
            .iter()
            .map(|entry| race.promise(entry, horizon(entry), usual_slope))
            .collect();
        for (index, entry) in entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.listing.is_depth_first)
        {
            let sober = race.beside_informed(index, horizon(entry), usual_slope);
            let fall = std::mem::replace(&mut race.promises[index], sober).bound - sober.bound;
            // A proving finder's bounds rise with its tables too, so it gains nothing by that.
            for (other, promise) in entries.iter().zip(&mut race.promises) {
                if other.listing.role == Role::ProvingFinder {
                    promise.bound -= fall;
                }
            }
        }
        let mut ranked = Vec::from_iter((0..entries.len()).filter(|&index| {
            race.may_prove(&entries[index]) && entries[index].listing.role != Role::Exact
        }));
        ranked.sort_by(|&a, &b| race.promises[b].bound.total_cmp(&race.promises[a].bound));
        ranked.sort_by_key(|&index| !situation.is_asked_for(&entries[index]));
        Self { ranked, ..race }
    }

    /// The promise of a depth-first search, once informed engines have been heard. Growing tables make
    /// its bounds rise steeply, but serve them as well. And it will not catch up with one that took
    /// less work for a bound.
    fn beside_informed(&self, index: usize, horizon: Work, usual_slope: f64) -> Promise {
        let (entry, mut promise) = (&self.entries[index], self.promises[index]);
        let Standing {
            work, lower_bound, ..
        } = entry.standing();
        let sober = entry.promise(horizon, |own| {
            own.min(usual_slope.max(own / tuning::DEPTH_FIRST_STEEPER))
        });
        let rivals = self
            .entries
            .iter()
            .zip(&self.promises)
            .filter(|(other, _)| other.listing.role == Role::Informed && other.engine.is_some());
        for (rival, ahead) in rivals {
            let lag = |bound: Cost| {
                let own = entry.trend.work_for(bound).unwrap_or(work);
                let needed = rival.trend.work_for(bound)?;
                (own >= tuning::HEARING && needed < own)
                    .then(|| (own as f64 / needed as f64).log2())
            };
            if rival.standing().work >= tuning::HEARING && sober.bound < promise.bound {
                promise = sober;
            }
            if let Some(lag) = lag(lower_bound + 1).or(lag(lower_bound)) {
                promise.bound = promise.bound.min(ahead.bound - ahead.slope * lag);
            }
        }
        promise
    }

    fn leader(&self) -> Option<&Entry<'e>> {
        self.ranked.first().map(|&index| &self.entries[index])
    }

    /// Blind search stands behind an engine that was asked for, since only it is sure to end.
    fn may_prove(&self, entry: &Entry) -> bool {
        entry.proves()
            && (self.situation.is_asked_for(entry)
                || entry.listing.role == Role::Blind
                || !self.is_prover_asked_for && self.situation.is_ready(entry))
    }

    /// `usual_slope` is the mean of the informed engines'.
    fn promise(&self, entry: &Entry, horizon: Work, usual_slope: f64) -> Promise {
        let (situation, own) = (self.situation, entry.promise(horizon, identity));
        let blind = self
            .entries
            .iter()
            .find(|other| other.listing.role == Role::Blind);
        match entry.listing.role {
            // A bound that is known beforehand shows no progress.
            Role::Informed if situation.wish == Wish::Count && situation.has_equal_lengths => {
                Promise::default()
            }
            // It is sure of what the heuristics say, as soon as it starts.
            Role::Informed if entry.engine.is_none() => Promise {
                bound: situation.start_bound as f64 + 1.0 / entry.listing.price as f64,
                slope: 0.0,
            },
            // Slopes are rough, and those of engines with the same heuristics are much alike.
            Role::Informed => {
                let mut promise = entry.promise(horizon, |own| own.midpoint(usual_slope));
                // Others find a solution soon after they have proven its cost. Layers take a whole round more.
                if entry.listing.is_layered
                    && situation.wish != Wish::Count
                    && situation.incumbent.cost() as f64 > promise.bound + 1.0
                {
                    promise.bound -= tuning::LAST_ROUND;
                }
                promise
            }
            // Its own tables only grow once it gets work, so its trend says too little.
            Role::Prover if let Some(blind) = blind.filter(|blind| outruns(entry, blind)) => {
                let Promise { bound, slope } = blind.promise(horizon, identity);
                Promise {
                    bound: own.bound.max(bound + tuning::LEAD_OVER_BLIND * slope),
                    ..own
                }
            }
            _ => own,
        }
    }

    fn prover_share(&self, index: usize) -> Work {
        let entry = &self.entries[index];
        if !self.may_prove(entry) || !self.situation.is_ready(entry) {
            return 0;
        }
        // One that is cheap to start should do so before a costly one does.
        let starts_sooner = |leader: &Entry| {
            entry.engine.is_none()
                && leader.engine.is_none()
                && entry.listing.price < leader.listing.price
        };
        if self.ranked.first() == Some(&index) || self.leader().is_some_and(starts_sooner) {
            return PARTS * tuning::LEADER;
        }
        if entry.listing.role == Role::Exact {
            return PARTS * tuning::EXACT;
        }
        let (followers, trailing) = (
            &self.ranked[1..],
            PARTS * tuning::TRAILING / (self.ranked.len() as Work - 1),
        );
        if self.is_prover_asked_for || self.situation.is_young {
            return trailing;
        }
        // A trend means nothing until there is one, so each in turn gets a hearing.
        let is_due = |other: &Entry| {
            other.standing().work < tuning::HEARING
                && (other.listing.price * self.situation.machine_size + tuning::HEARING)
                    * tuning::HEARING_AFTER
                    <= self.situation.work
        };
        let unheard = followers
            .iter()
            .filter(|&&other| is_due(&self.entries[other]));
        if unheard.min_by_key(|&&other| (self.entries[other].listing.price, other)) == Some(&index)
        {
            return PARTS * tuning::HEARING_SHARE;
        }
        // Trends are rough, so the runner-up gets a share that halves with each doubling that it lags.
        let (ahead, own) = (self.promises[self.ranked[0]], self.promises[index]);
        let lag = (ahead.bound - own.bound) / own.slope.max(0.1);
        trailing
            + Work::from(followers[0] == index)
                * ((PARTS * tuning::RUNNER_UP) as f64 * (-lag).exp2()) as Work
    }

    /// For all finders together.
    fn finders_share(&self) -> Work {
        let Situation {
            incumbent, work, ..
        } = *self.situation;
        let Some(&leader) = self.ranked.first().filter(|_| {
            !self.is_finder_asked_for
                && self.situation.wish != Wish::Any
                && !self.situation.has_equal_lengths
        }) else {
            return tuning::FINDERS_FIRST;
        };

        let in_reach = incumbent
            .lower_bound
            .max(self.promises[leader].bound as Cost);
        let (in_the_end, patience) = match incumbent.best.as_ref().map(|best| best.cost) {
            None => (tuning::FINDERS_WITH_NOTHING, self.situation.patience()),
            Some(cost) if cost <= incumbent.lower_bound + incumbent.lower_bound / 50 => {
                (tuning::FINDERS_NEARLY_DONE, tuning::PATIENCE)
            }
            // A bound that has stopped rising may well be the answer, which is then only to be found.
            Some(_) if self.entries[leader].slope() == Some(0.0) => {
                (tuning::FINDERS_OUT_OF_REACH, tuning::PATIENCE)
            }
            Some(cost) if cost > in_reach + in_reach / 4 => {
                (tuning::FINDERS_OUT_OF_REACH, tuning::PATIENCE_WITH_SOLUTION)
            }
            Some(_) => (
                tuning::FINDERS_WITH_SOLUTION,
                tuning::PATIENCE_WITH_SOLUTION,
            ),
        };
        let lateness = (work as f64 / patience as f64).min(1.0);
        let at_least = match self.entries[leader].listing.is_layered {
            true => tuning::FINDERS_FOR_BOUNDED_LAYERS,
            false => tuning::FINDERS_EARLY,
        };
        at_least.max((in_the_end as f64 * lateness.powi(tuning::LATENESS_POWER)) as Work)
    }

    /// Where all solutions are equally long, a narrow beam mostly ends the search.
    fn is_beam_enough(&self) -> bool {
        self.situation.has_equal_lengths && self.situation.is_young && !self.is_finder_asked_for
    }

    fn finder_weight(&self, entry: &Entry) -> Work {
        let is_left_out = self.is_finder_asked_for && !self.situation.is_asked_for(entry);
        let is_fresh = |found: Work| {
            entry.standing().work < tuning::BEST_FINDER_FOR * (found + tuning::HEARING)
        };
        let is_beam = entry.listing.is_layered;
        if !entry.finds() || !self.situation.is_ready(entry) || is_left_out {
            return 0;
        }
        if self.is_beam_enough() {
            return is_beam.into();
        }
        let has_solution = self.situation.incumbent.best.is_some();
        let own = match entry.listing.role {
            Role::Improver => tuning::IMPROVER,
            Role::ProvingFinder => tuning::PROVING_FINDER,
            _ if is_beam && has_solution => tuning::LATER_BEAMS,
            _ if entry.listing.is_constructive && !has_solution => tuning::FIRST_CONSTRUCTION,
            _ => 1,
        };
        own + tuning::BEST_FINDER * Work::from(entry.found_best_at.is_some_and(is_fresh))
    }

    fn heuristics_shares(&self, finders: Work) -> Funding {
        let (entries, situation) = (self.entries, self.situation);
        if !entries
            .iter()
            .any(|entry| matches!(entry.listing.role, Role::Informed | Role::Finder))
        {
            return Funding::default();
        }
        let for_finders = finders / 4
            * Work::from(entries.iter().any(|entry| !entry.proves()) && !self.is_beam_enough());
        let is_promising =
            situation.start_bound * tuning::PROMISING_ONE_IN >= situation.incumbent.lower_bound;
        let (untried, in_use) = match self.leader().map(|leader| leader.listing.role) {
            Some(Role::Informed) => (tuning::TABLES_IDLE * 4, tuning::TABLES_IN_USE),
            Some(Role::Blind) if !self.is_prover_asked_for && !situation.is_young => (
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
        Funding {
            untried: PARTS * (untried + for_finders),
            in_use: PARTS * (in_use + for_finders),
            idle: PARTS * (tuning::TABLES_IDLE + for_finders / 16),
        }
    }
}

/// Whether `other` needed at least twice its work to get as far.
fn outruns(entry: &Entry, other: &Entry) -> bool {
    let Standing {
        work, lower_bound, ..
    } = entry.standing();
    work >= tuning::HEARING
        && other
            .trend
            .work_for(lower_bound)
            .unwrap_or(other.standing().work)
            >= 2 * work
}

impl Situation<'_> {
    /// The work after which some solution matters as much as the proof.
    fn patience(&self) -> Work {
        let in_time = |time: Duration| (time.as_secs_f64() * tuning::PATIENCE_PER_SECOND) as Work;
        self.timeout
            .map_or(Work::MAX, in_time)
            .clamp(1, tuning::PATIENCE)
    }

    fn is_asked_for(&self, entry: &Entry) -> bool {
        entry.listing.names.contains(&self.asked_for)
    }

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
}
