//! Breadth-first search beyond one machine's memory.
//!
//! A layer is a few sorted, compressed runs of keys. The next is made in three steps: successors are
//! filtered, sorted and spilled as runs (`collect`); each run goes to the host that owns its keys
//! (`peers`); and the runs are merged, less the earlier layers (`merge`). Runs lie in a work folder,
//! where every layer is a checkpoint, or else in memory. A stored position takes one or two bytes
//! where the space is dense.

mod failure;
pub mod fingerprint;
mod peers;
mod runs;
mod search;
mod work_folder;

pub use failure::{Error, Failure};
pub use peers::{Alone, Peers};

use fewest_model::{Model, Proof};
use fewest_search::{Context, Exploration, Limit, Solution, Stop, Verdict, disprove};
use fewest_words::Words;
use search::space::{Question, Space};
use search::{Record, Search};
use std::path::Path;

/// Hears what the search has to say as it goes.
pub trait Listener: Sync {
    /// A choice or a figure, for those who asked.
    fn explain(&self, _sentence: Words) {}

    /// Something to tell the user at once.
    fn warn(&self, _sentence: Words) {}
}

impl Listener for () {}

/// Where a search runs.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// `None` keeps the layers in memory.
    pub work_dir: Option<&'a Path>,
    pub peers: &'a dyn Peers,
    pub listener: &'a dyn Listener,
}

/// How many positions lie at each number of moves from the start. Every host gets the answer.
pub fn explore(model: &Model, site: Site, budget: &Context) -> Result<Exploration, Error> {
    let mut record = Record::default();
    let ended = Space::agreed(model, Question::Explore, site.peers, budget).and_then(|space| {
        let mut search = Search::open(&space, site, budget, &mut record)?;
        while search.advance()? {}
        search.conclude()
    });
    Ok(Exploration {
        stopped: ended.err().map(|why| limit(why, site)).transpose()?,
        layers: record.positions,
    })
}

/// A cheapest solution, the same for any number of threads and hosts. Every host gets the answer.
pub fn solve(model: &Model, site: Site, budget: &Context) -> Result<Verdict<Solution>, Error> {
    let mut record = Record::default();
    let ended = Space::agreed(model, Question::Solve, site.peers, budget).and_then(|space| {
        if let Some(proof) = disprove(model) {
            return Ok(Verdict::Unsolvable(proof));
        }
        let mut search = Search::open(&space, site, budget, &mut record)?;
        let solution = loop {
            if let Some(goal) = search.find_goal()? {
                break Some(search.trace(goal)?);
            } else if !search.advance()? {
                break None;
            }
        };
        let searched = search.conclude()?;
        let proof = Proof::Exhausted { searched };
        Ok(match solution {
            Some(solution) => Verdict::Solved(solution, proof),
            None => Verdict::Unsolvable(proof),
        })
    });
    ended.or_else(|why| {
        Ok(Verdict::Stopped(Stop {
            limit: limit(why, site)?,
            lower_bound: record.lower_bound,
            best: None,
        }))
    })
}

/// Tells the other hosts and the user of a failure, and gives its limit if it is one.
fn limit(failure: Failure, site: Site) -> Result<Limit, Error> {
    site.peers.abandon(&failure);
    match failure {
        Failure::Error(error) => Err(error),
        Failure::Stopped(limit, detail) => {
            detail.into_iter().for_each(|note| site.listener.warn(note));
            Ok(limit)
        }
    }
}
