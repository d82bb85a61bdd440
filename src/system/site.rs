//! Searches that outgrow one machine's memory: a folder for their layers, and hosts to share them.

use crate::{
    Answer, Error, Exploration, Lang, Limit, Puzzle, Scope, Solution, Solver, Words, words,
};
use fewest_disk::{Alone, Listener, Peers};
use fewest_model::Model;
use fewest_search::{Budget, Stop, Verdict};
use std::path::PathBuf;

/// Where [`Solver::explore_with`] and [`Solver::solve_with`] keep their layers. The default is this
/// process's memory, as for [`Solver::explore`] and [`Solver::solve`].
///
/// ```
/// use fewest::{Puzzle, Site, Solver};
///
/// let folder = tempfile::tempdir()?;
/// let site = Site::new().work_dir(folder.path());
/// let found = Solver::new().explore_with(&Puzzle::load("hanoi")?, &site)?;
/// assert_eq!(found.positions, 6561u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Site {
    work_dir: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    hosts: Option<fewest_cluster::Hosts>,
}

impl Site {
    /// This process's memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the layers in a folder, which is made if need be. A search that is stopped in any way
    /// goes on from its last finished layer when it is given the same folder again.
    #[must_use]
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.work_dir = Some(folder.into());
        self
    }

    /// Shares the positions between processes. `list` has one `address:port` a line, and this
    /// process is number `index` there, from 0. Each must ask the same question, and each gets the
    /// answer. Their traffic is neither authenticated nor encrypted.
    ///
    /// # Errors
    /// If a line is no address, or there is no such index.
    #[cfg(feature = "cluster")]
    pub fn hosts(mut self, list: &str, index: usize) -> Result<Self, Error> {
        self.hosts = Some(fewest_cluster::Hosts::parse(list, index).map_err(error)?);
        Ok(self)
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        #[cfg(feature = "cluster")]
        if self.hosts.is_some() {
            return false;
        }
        self.work_dir.is_none()
    }

    pub(crate) fn only_for_one_search() -> Error {
        let cause = words!(
            "`--work-dir` and `--hosts` serve one breadth-first search of one puzzle",
            "`--work-dir` 和 `--hosts` 只用于对单个谜题的一次广度优先搜索"
        );
        Error::new(cause).hint(words!(
            "give one puzzle, variant and start, without `--exactly` or `--max-moves`",
            "请只给一个谜题、一个变体和一个起点，且不要加 `--exactly` 或 `--max-moves`"
        ))
    }

    /// Runs `search` once the hosts have met, unless a limit comes first.
    fn run<T>(
        &self,
        puzzle: &Puzzle,
        budget: &Budget,
        listener: &dyn Listener,
        search: impl FnOnce(&Model, fewest_disk::Site) -> Result<T, fewest_disk::Error>,
    ) -> Result<Result<T, Limit>, Error> {
        puzzle.check_nothing_hidden()?;
        let work_dir = self.work_dir.as_deref();
        let puzzle = match puzzle.inner().stored_form(&budget.meter()) {
            Ok(puzzle) => puzzle,
            Err(limit) => return Ok(Err(limit)),
        };
        let found = match self.peers(budget) {
            Ok(peers) => search(
                puzzle.model(),
                fewest_disk::Site {
                    work_dir,
                    peers: &*peers,
                    listener,
                },
            )
            .map(Ok),
            Err(fewest_disk::Failure::Stopped(limit, _)) => Ok(Err(limit)),
            Err(fewest_disk::Failure::Error(error)) => Err(error),
        };
        found.map_err(|failure| match failure {
            fewest_disk::Error::Fault(fault) => puzzle.fault(fault),
            fewest_disk::Error::Refused(why) => error(why),
        })
    }

    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    fn peers(&self, budget: &Budget) -> Result<Box<dyn Peers>, fewest_disk::Failure> {
        #[cfg(feature = "cluster")]
        if let Some(hosts) = &self.hosts {
            return Ok(Box::new(fewest_cluster::Cluster::join(hosts, budget)?));
        }
        Ok(Box::new(Alone))
    }
}

/// What follows a sentence's last semicolon says what to do, and becomes the hint.
fn error(why: Words) -> Error {
    match (
        why.get(Lang::En).rsplit_once("; "),
        why.get(Lang::Zh).rsplit_once('；'),
    ) {
        (Some(en), Some(zh)) => Error::new(Words::new(en.0, zh.0)).hint(Words::new(en.1, zh.1)),
        _ => Error::new(why),
    }
}

impl Solver {
    /// As [`Self::explore`], with the layers kept at `site`.
    ///
    /// # Errors
    /// Also if the folder is damaged, in use or another search's, or if a host is absent or has
    /// another puzzle or version. A full disk and a lost host are limits, not errors.
    pub fn explore_with(&self, puzzle: &Puzzle, site: &Site) -> Result<Exploration, Error> {
        if site.is_in_memory() {
            return self.explore(puzzle);
        }
        let budget = &self.budget();
        let found = site.run(puzzle, budget, &self.surroundings(), |model, at| {
            fewest_disk::explore(model, at, budget)
        })?;
        let found = found.unwrap_or_else(|limit| fewest_search::Exploration {
            layers: Vec::new(),
            stopped: Some(limit),
        });
        Ok(Exploration::new(puzzle, found, self.lang))
    }

    pub(crate) fn solve_in_layers(
        &self,
        puzzle: &Puzzle,
        site: &Site,
    ) -> Result<Answer<Solution>, Error> {
        let budget = &self.budget();
        let found = site.run(puzzle, budget, &self.surroundings(), |model, at| {
            fewest_disk::solve(model, at, budget)
        })?;
        let found = found.unwrap_or_else(|limit| {
            Verdict::Stopped(Stop {
                limit,
                lower_bound: 0,
                best: None,
            })
        });
        self.answer(puzzle, Scope::default(), Ok(found), |solution| {
            self.replay(puzzle, solution)
        })
    }
}
