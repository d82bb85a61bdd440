//! Divides a turn among provers, finders and heuristics, by the rule in docs/architecture.md.
//! Every share is a multiple of the leading prover's.

use super::scheduler::Entry;
use crate::engines::{Incumbent, Role};
use crate::tuning;
use fewest_heuristics::{Funding, Heuristics};
use fewest_model::Cost;
use fewest_task::reports::engine::Engine;
use fewest_task::resources::budget::Work;
use fewest_task::resources::context::Context;
use std::cmp::Reverse;
use std::time::Duration;

pub(super) struct Situation<'a> {
    pub entries: &'a [Entry<'a>],
    pub context: &'a Context,
    pub asked_for: Engine,
    /// Whether any solution will do, or all cost the same.
    pub needs_no_proof: bool,
    /// Whether solutions that all cost the same are counted, so that no bound can prune.
    pub are_bounds_useless: bool,
    /// Of all engines and heuristics so far.
    pub work: Work,
    /// The sum of all turns so far. It includes what is being saved for large steps.
    pub granted: Work,
    pub incumbent: &'a Incumbent,
    pub heuristics: &'a Heuristics,
    /// What the heuristics say of the start.
    pub start_bound: Cost,
    /// The work done when the best solution last became much cheaper.
    pub last_gain: Work,
}

impl Situation<'_> {
    /// The work for each of the entries, and for the heuristics.
    pub fn divide(&self, turn: Work) -> (Vec<Work>, Funding) {
        let mut shares = vec![0.0; self.entries.len()];
        let leader = self.share_among_provers(&mut shares);
        self.share_among_finders(&mut shares);

        let share_of = |role| -> f64 {
            let indices = self.indices(|entry| entry.listing.role == role);
            indices.iter().map(|&index| shares[index]).sum()
        };
        let for_provers = tuning::TABLES * share_of(Role::Informed);
        let for_finders = tuning::SIDE_BET * share_of(Role::Finder);
        // Blind search leads for want of a good heuristic, and one may yet change everything.
        let is_blind =
            |entry: &Entry| entry.listing.role == Role::Blind && !self.is_asked_for(entry);
        let on_trust = match leader.is_some_and(is_blind) && !self.is_young() {
            true => tuning::SIDE_BET,
            false => tuning::TRICKLE,
        };
        let in_use = on_trust + for_finders + for_provers;

        let all = shares.iter().sum::<f64>() + in_use;
        let part = |share: f64| (share / all * turn as f64).ceil() as Work;
        let funding = Funding {
            untried: part(on_trust + for_finders + tuning::SIDE_BET * for_provers),
            in_use: part(in_use),
            idle: part(tuning::TRICKLE),
        };
        let grant = |(entry, share)| part(share) * Work::from(self.is_ready(entry));
        (
            self.entries.iter().zip(shares).map(grant).collect(),
            funding,
        )
    }

    /// Gives the leader, if any prover races.
    fn share_among_provers(&self, shares: &mut [f64]) -> Option<&Entry<'_>> {
        let mut provers = self.indices(|entry| entry.proves() && self.is_asked_for(entry));
        if provers.is_empty() {
            let is_useless =
                |entry: &Entry| self.are_bounds_useless && entry.listing.role == Role::Informed;
            provers = self.indices(|entry| entry.proves() && self.is_ready(entry));
            if provers
                .iter()
                .any(|&index| !is_useless(&self.entries[index]))
            {
                provers.retain(|&index| !is_useless(&self.entries[index]));
            }
        }
        // Blind search stands even behind an engine that was asked for, since only it is sure to end.
        for index in self.indices(|entry| entry.listing.role == Role::Blind) {
            shares[index] = tuning::TRICKLE;
        }
        // Algebra has no bound to race with until it ends, which is mostly at once.
        for index in
            provers.extract_if(.., |index| self.entries[*index].listing.role == Role::Exact)
        {
            shares[index] = 1.0;
        }

        let ranked = self.ranked(&provers);
        let (&(leader, _), followers) = ranked.split_first()?;
        let claim = |&(index, lag): &(usize, f64)| {
            let warming_up = self.entries[index].price + tuning::WARM_UP;
            f64::from(self.has_lasted(tuning::DUE_AFTER * warming_up)) / (lag * lag)
        };
        let claims = followers.iter().map(claim).sum::<f64>().max(1.0);
        for follower in followers {
            shares[follower.0] = tuning::TRICKLE / followers.len() as f64
                + tuning::SIDE_BET * claim(follower) / claims;
        }
        shares[leader] = 1.0;
        // Nothing tells them apart, and provers of different roles fail in different ways.
        let role = |index: usize| self.entries[index].listing.role;
        let is_rival = |&&(index, lag): &&(usize, f64)| {
            role(index) != role(leader) && lag <= tuning::TOLERATED_LAG
        };
        if let Some(rival) = followers
            .iter()
            .find(is_rival)
            .filter(|_| self.is_stalled())
        {
            shares[rival.0] = claim(rival).max(shares[rival.0]);
        }
        Some(&self.entries[leader])
    }

    /// `provers`, the leader first, each with its lag behind the one that beats it by most.
    fn ranked(&self, provers: &[usize]) -> Vec<(usize, f64)> {
        let pace = |index: usize| &self.entries[index].pace;
        let lag = |own: usize| {
            let lags = provers
                .iter()
                .map(|&other| pace(own).lag_behind(pace(other)));
            lags.fold(1.0, f64::max)
        };
        let mut ranked = Vec::from_iter(provers.iter().map(|&index| (index, lag(index))));
        ranked.sort_by_key(|&(index, lag)| {
            let (entry, standing) = (&self.entries[index], self.entries[index].standing());
            // An informed prover has the heuristics' bound as soon as it starts.
            let given = self.start_bound * Cost::from(entry.listing.role == Role::Informed);
            let progress = (standing.lower_bound.max(given), standing.work);
            (lag > tuning::TOLERATED_LAG, Reverse(progress), entry.price)
        });
        ranked
    }

    /// For all finders together.
    fn finders_pool(&self) -> f64 {
        let mut entries = self.entries.iter();
        let is_main_task = self.needs_no_proof
            || !entries.clone().any(Entry::proves)
            || entries.any(|entry| !entry.proves() && self.is_asked_for(entry));
        let is_gaining = self.incumbent.is_long() && self.work < 2 * self.last_gain;
        if is_main_task {
            tuning::FINDERS_FIRST
        } else if self.is_stalled() {
            // A solution may well meet the bound.
            1.0
        } else if !self.has_lasted(self.patience()) {
            tuning::TRICKLE
        } else if self.incumbent.best.is_none() || is_gaining {
            1.0
        } else {
            tuning::SIDE_BET
        }
    }

    fn share_among_finders(&self, shares: &mut [f64]) {
        let is_asked_for = |entry: &Entry| !entry.proves() && self.is_asked_for(entry);
        let (has_solution, pool) = (self.incumbent.best.is_some(), self.finders_pool());
        // One that was asked for runs alone, unless it needs the solutions of others.
        let is_improver = |entry: &Entry| entry.listing.role == Role::Improver;
        let mut finders = self.indices(|entry| is_asked_for(entry) && !is_improver(entry));
        if finders.is_empty() {
            finders = self.indices(|entry| entry.finds() && (has_solution || !is_improver(entry)));
        }
        // Finders are listed from the most specialised to the one that needs least guidance.
        let most_promising = match !has_solution && self.has_lasted(2 * self.patience()) {
            true => finders.last(),
            false => finders.first(),
        };
        let weight = |&index: &usize| match &self.entries[index] {
            // It counts as much as both favourites, until it has doubled its work in vain.
            entry
                if is_improver(entry)
                    && entry.standing().work / 2 <= entry.work_at_best + tuning::WARM_UP =>
            {
                2.0 * tuning::FAVOURITE_FINDER
            }
            entry if entry.has_best || Some(&index) == most_promising => tuning::FAVOURITE_FINDER,
            entry => f64::from(!self.is_young() || is_asked_for(entry)),
        };
        let all = finders.iter().map(weight).sum::<f64>();
        for index in &finders {
            shares[*index] += pool * weight(index) / all;
        }
    }

    fn indices(&self, test: impl Fn(&Entry) -> bool) -> Vec<usize> {
        let all = 0..self.entries.len();
        all.filter(|&index| test(&self.entries[index])).collect()
    }

    fn has_lasted(&self, work: Work) -> bool {
        self.work >= self.context.scaled(work)
    }

    /// Whether search has for some time added nothing to the heuristics' own bound.
    fn is_stalled(&self) -> bool {
        self.incumbent.lower_bound <= self.start_bound
            && self.has_lasted(self.patience() / tuning::STALLED_SOONER)
    }

    fn is_young(&self) -> bool {
        self.granted < self.context.scaled(tuning::YOUTH)
    }

    /// The work after which some solution matters as much as the proof.
    fn patience(&self) -> Work {
        let in_time = |time: Duration| (time.as_secs_f64() * tuning::PATIENCE_PER_SECOND) as Work;
        let in_time = self.context.timeout.map_or(Work::MAX, in_time);
        in_time.min(tuning::PATIENCE)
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
