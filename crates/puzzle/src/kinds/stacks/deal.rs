//! How many there can be of each name, if in the end each must fill whole stacks.

use fastrand::Rng;
use std::collections::BTreeMap;

/// Stacks tried in one search for deals, before it gives up.
const MOST_TRIES: usize = 50_000;
/// How many deals are drawn for guessing.
const DRAWS: u64 = 16;

/// How many there are of each name that was seen, and then of each that was not.
pub type Totals = Vec<usize>;

/// What counting says of the hidden layers.
pub enum Count {
    Impossible,
    /// They all have the name of this index.
    Certain(usize),
    /// Some of the ways that they could be.
    Open(Vec<Totals>),
}

/// `seen` has the number of each name that shows.
pub fn count(seen: &[usize], hidden: usize, capacities: &[usize]) -> Count {
    let mut free = BTreeMap::new();
    for &capacity in capacities.iter().filter(|&&capacity| capacity > 0) {
        *free.entry(capacity).or_insert(0) += 1;
    }
    let dealer = |may_share, seed| Dealer {
        seen,
        free: free.iter().map(|(&size, &count)| (size, count)).collect(),
        totals: vec![0; seen.len()],
        may_share,
        random: Rng::with_seed(seed),
        tries: 0,
    };
    let mut only = None;
    let has_doubt = dealer(true, 0).deal(0, 0, hidden, &mut |totals| {
        let takes_all = (0..seen.len()).find(|&name| totals[name] == seen[name] + hidden);
        takes_all.is_none() || *only.get_or_insert(takes_all) != takes_all
    });
    if !has_doubt {
        return only.flatten().map_or(Count::Impossible, Count::Certain);
    }
    let draw = |may_share, seed| {
        let (mut dealer, mut found) = (dealer(may_share, seed), None);
        dealer.deal(0, 0, hidden, &mut |totals| {
            found.replace(totals.to_vec()).is_none()
        });
        let mut totals: Totals = found?;
        // Where some name fills two stacks, so may any other.
        for stack in totals.split_off(seen.len()) {
            match may_share && !seen.is_empty() && dealer.random.bool() {
                true => totals[dealer.random.usize(..seen.len())] += stack,
                false => totals.push(stack),
            }
        }
        Some(totals)
    };
    let may_share = draw(false, 0).is_none();
    let mut drawn = Vec::from_iter((0..DRAWS).filter_map(|seed| draw(may_share, seed)));
    drawn.sort_unstable();
    drawn.dedup();
    match drawn.is_empty() {
        true => Count::Impossible,
        false => Count::Open(drawn),
    }
}

/// Gives stacks to each seen name until they hold what shows of it, and the rest to unseen names.
struct Dealer<'a> {
    seen: &'a [usize],
    /// Each capacity, with the number of such stacks that are not yet given away.
    free: Vec<(usize, usize)>,
    totals: Totals,
    /// Whether a name may get several stacks.
    may_share: bool,
    random: Rng,
    tries: usize,
}

impl Dealer<'_> {
    /// Goes on with `name`, from the capacity of index `first`, where `spare` hidden layers have no
    /// name yet. It says whether it was stopped, by `visit` or for lack of time.
    fn deal(
        &mut self,
        name: usize,
        first: usize,
        spare: usize,
        visit: &mut impl FnMut(&[usize]) -> bool,
    ) -> bool {
        let seen = self.seen.get(name).copied();
        if seen.is_none() && spare == 0 {
            return visit(&self.totals);
        }
        let mut sizes = Vec::from_iter((first..self.free.len()).filter(|&it| self.free[it].1 > 0));
        self.random.shuffle(&mut sizes);
        sizes.into_iter().any(|size| {
            self.tries += 1;
            self.totals.extend(seen.is_none().then_some(0));
            self.totals[name] += self.free[size].0;
            self.free[size].1 -= 1;
            let is_stopped = match self.totals[name].checked_sub(seen.unwrap_or(0)) {
                _ if self.tries > MOST_TRIES => true,
                None => self.may_share && self.deal(name, size, spare, visit),
                // Unseen names are alike, so they take their stacks in one order.
                Some(more) => {
                    let first = if seen.is_none() { size } else { 0 };
                    more <= spare && self.deal(name + 1, first, spare - more, visit)
                }
            };
            self.free[size].1 += 1;
            self.totals[name] -= self.free[size].0;
            self.totals.truncate(name.max(self.seen.len()));
            is_stopped
        })
    }
}
