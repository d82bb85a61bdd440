//! Benchmarks: levels with a prompt and a proven optimum, and the scoring of answers to them.

use crate::questions::generate::{Batch, Candidate, summary};
use crate::questions::variations;
use crate::{
    Case, Convention, Error, Label, Lang, LevelSpec, Limit, Puzzle, Solver, Source, Verification,
    VerifyOptions, words,
};
use fewest_puzzle::Statement;
use fewest_search::{Searcher, Solution};
use serde::{Deserialize, Serialize};

/// One line of a benchmark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// From 1.
    #[serde(default)]
    pub id: u64,
    /// The rules, the start, the goal and how to write the answer.
    #[serde(default)]
    pub prompt: String,
    /// The text of the position that it starts from.
    pub start: String,
    /// The case that it was made from.
    #[serde(flatten)]
    pub label: Label,
    /// Where it differs from that case in more than its start: a whole puzzle file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// The proven cost of a shortest solution.
    pub optimum: u64,
    /// The moves of one.
    #[serde(default)]
    pub solution: Vec<String>,
    /// The conventions that the prompt states, as `--convention` takes them.
    #[serde(default)]
    pub convention: Option<String>,
    /// A checksum of the optimum and the task. Where it does not fit, scoring searches anew.
    #[serde(default)]
    pub seal: String,
}

/// The answer to `generate --tasks`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TaskSet {
    /// Those of each puzzle in turn. There may be fewer than were asked for.
    pub tasks: Vec<Task>,
    /// Whether every possible start was considered, so that where there are too few no more exist.
    pub exhaustive: bool,
    /// What stopped the search, if anything did.
    #[serde(serialize_with = "crate::answers::answer::optional_limit")]
    pub limit: Option<Limit>,
    /// What was found and what is proven, in words.
    pub summary: String,
}

/// The tasks of one puzzle, and how the search for them ended.
type Share = (Vec<Task>, Batch);

impl Solver {
    /// Makes as many tasks in all as `spec` asks for, shared evenly among `puzzles`. Unless the
    /// hardest or new walls are asked for, those of Rush Hour differ in their cars, and those of a
    /// table of blocks in their goals. Those of a PuzzleScript level are its board, and rearrangements of it.
    ///
    /// ```
    /// use fewest::{Case, LevelSpec, Solver, Source};
    ///
    /// let (source, solver) = (Source::open("hanoi")?, Solver::new());
    /// let size = |n| source.puzzle(&Case::default().set("n", n));
    /// let set = solver.tasks(&[size(3)?, size(4)?], &LevelSpec::default().count(6))?;
    /// let task = &set.tasks[5];
    /// assert_eq!(task.label.params["n"], 4);
    /// let score = solver.verify_task(&source, task, &task.solution.join(" "))?;
    /// assert_eq!(score.shortest, Some(true));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::generate`].
    pub fn tasks(&self, puzzles: &[Puzzle], spec: &LevelSpec) -> Result<TaskSet, Error> {
        let (budget, count, all) = (self.budget(), spec.wanted.count, puzzles.len());
        let (mut shares, mut made) = (Vec::<Option<(Share, usize)>>::new(), 0);
        let is_stopped = |shares: &[Option<(Share, usize)>]| {
            (shares.iter().flatten()).find_map(|((_, ending), _)| ending.stopped)
        };
        let share = |puzzle, count| {
            let share = self.tasks_of(puzzle, &spec.clone().count(count), &budget)?;
            Ok::<_, Error>((share, count))
        };
        // What one puzzle falls short by goes to those after it, and at last to any that had enough.
        for (index, puzzle) in puzzles.iter().enumerate() {
            let due = match count - made {
                left if left >= all - index => left.div_ceil(all - index),
                _ => (count * (index + 1) / all).saturating_sub(made),
            };
            let is_due = due > 0 && is_stopped(&shares).is_none();
            shares.push(is_due.then(|| share(puzzle, due)).transpose()?);
            made += shares[index]
                .as_ref()
                .map_or(0, |((tasks, _), _)| tasks.len());
        }
        for (index, puzzle) in puzzles.iter().enumerate().rev() {
            let (had, asked) = (shares[index].as_ref()).map_or((0, 0), |it| (it.0.0.len(), it.1));
            if made < count && had == asked && is_stopped(&shares).is_none() {
                let mut more = share(puzzle, had + count - made)?;
                if let Some(((earlier, _), _)) =
                    shares[index].take().filter(|_| more.0.0.len() < had)
                {
                    more.0.0 = earlier;
                }
                made += more.0.0.len() - had;
                shares[index] = Some(more);
            }
        }
        let is_whole =
            |share: &Option<(Share, _)>| share.as_ref().is_some_and(|it| it.0.1.exhaustive);
        let ending = Batch {
            exhaustive: shares.iter().all(is_whole),
            stopped: is_stopped(&shares),
            ..Batch::default()
        };
        let tasks = shares
            .into_iter()
            .flatten()
            .flat_map(|((tasks, _), _)| tasks);
        let tasks = Vec::from_iter(tasks.zip(1..).map(|(task, id)| Task { id, ..task }));
        let costs = Vec::from_iter(tasks.iter().map(|task| task.optimum));
        let unit_costs = puzzles.iter().all(Puzzle::has_unit_costs);
        let summary = summary(&spec.wanted, &costs, &ending, unit_costs);
        Ok(TaskSet {
            tasks,
            exhaustive: ending.exhaustive,
            limit: ending.stopped,
            summary: summary.get(self.lang).to_owned(),
        })
    }

    fn tasks_of(
        &self,
        puzzle: &Puzzle,
        spec: &LevelSpec,
        budget: &Searcher,
    ) -> Result<Share, Error> {
        spec.check()?;
        let (rules, mut ending) = (puzzle.inner(), Batch::default());
        let may_vary = !spec.wanted.hardest && spec.walls.is_none();
        let tasks = match may_vary.then(|| rules.variations()).transpose()?.flatten() {
            Some(variations) => {
                let levels;
                (levels, ending.stopped) =
                    variations::generate(rules, &variations, &spec.wanted, budget)?;
                let task = |index| {
                    let (layout, solution, file): &variations::Varied = &levels[index];
                    let level = layout.starting_at(layout.state(&solution.path[0]));
                    self.task(puzzle, level, solution.clone(), Some(file.clone()))
                };
                budget.run_jobs(levels.len(), task)
            }
            None => {
                ending = Batch::of(puzzle, spec, true, budget)?;
                let levels = std::mem::take(&mut ending.levels);
                let task = |index| {
                    let found: &Candidate = &levels[index];
                    let level = Candidate::level(&found.rules, &found.solution.path[0]);
                    let file = found.is_own_file.then(|| level.level_file()).transpose()?;
                    self.task(puzzle, level, found.solution.clone(), file)
                };
                budget.run_jobs(levels.len(), task)
            }
        };
        Ok((tasks.into_iter().collect::<Result<_, _>>()?, ending))
    }

    /// `level` is one of `puzzle`'s, and `file` is its text if it is not just another start.
    fn task(
        &self,
        puzzle: &Puzzle,
        level: fewest_puzzle::Puzzle,
        found: Solution,
        file: Option<String>,
    ) -> Result<Task, Error> {
        let (statement, mut label) = (level.statement()?, puzzle.label().clone());
        label.without.clone_from(&level.case().without);
        let level = Puzzle::new(&label.puzzle, level);
        let solution = level.checked(found)?;
        let names = Vec::from_iter(statement.conventions.iter().map(|it| it.name()));
        Ok(Task {
            id: 0,
            prompt: statement.text.get(self.lang).to_owned(),
            start: level.start(),
            label,
            level: file,
            optimum: solution.cost,
            convention: (!names.is_empty()).then(|| names.join(",")),
            seal: seal(&statement, solution.cost),
            solution: solution.moves,
        })
    }

    /// Scores an answer to a task that was made from `source`, under the task's conventions. It
    /// searches only if the task or the rules have changed since.
    ///
    /// # Errors
    /// If the task is no case of `source`, or as for [`Self::verify`].
    pub fn verify_task(
        &self,
        source: &Source,
        task: &Task,
        answer: &str,
    ) -> Result<Verification, Error> {
        let label = task.label.clone();
        let case = Case {
            variant: label.variant,
            params: label.params,
            metric: label.metric,
            without: label.without,
            ..Case::default().starting_from(&task.start)
        };
        let own = task.level.as_ref().map(|it| level_of(source, &case, it));
        let (source, case) = own.transpose()?.unwrap_or((source.clone(), case));
        let puzzle = self.compile(&source, &case)?;
        puzzle.trust(task.optimum, &task.seal)?;
        let options = VerifyOptions {
            conventions: conventions_named(task.convention.as_deref().unwrap_or_default())?,
            search_once: true,
            ..VerifyOptions::default()
        };
        self.verify_with(&puzzle, answer, &options)
    }
}

/// The statement tells all that the optimum depends on, whatever file or flags it came from.
fn seal(statement: &Statement, optimum: u64) -> String {
    let text = statement.text.get(Lang::En).as_bytes();
    format!(
        "s{:016x}",
        xxhash_rust::xxh3::xxh3_64_with_seed(text, optimum)
    )
}

impl Puzzle {
    /// Takes a task's optimum as proven if its seal shows that it was proven of this puzzle, and
    /// says whether it does.
    pub(crate) fn trust(&self, optimum: u64, given: &str) -> Result<bool, Error> {
        let fits = seal(&self.inner().statement()?, optimum) == given;
        if fits {
            self.learn_optimum(optimum);
        }
        Ok(fits)
    }
}

/// A task's own `level` as a file, and the case of it that stands for `case` of `source`. The
/// variant, the parameters and the metric are written into it.
pub(crate) fn level_of(source: &Source, case: &Case, level: &str) -> Result<(Source, Case), Error> {
    let case = Case {
        from: case.from.clone(),
        without: case.without.clone(),
        ..Case::default()
    };
    Ok((Source::from_text(source.name(), level)?, case))
}

/// The conventions in a list such as `from-1,tile`.
pub(crate) fn conventions_named(list: &str) -> Result<Vec<Convention>, Error> {
    let named = |name: &str| {
        let mut all = Convention::ALL.iter().copied();
        all.find(|it| it.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let all = Vec::from_iter(Convention::ALL.iter().map(|it| it.name())).join(", ");
                let cause = words!("there is no convention `{name}`", "没有叫 `{name}` 的约定");
                Error::new(cause).hint(words!("choose from {all}", "可选的有 {all}"))
            })
    };
    let names = list.split(|c: char| c.is_whitespace() || ",;".contains(c));
    names.filter(|name| !name.is_empty()).map(named).collect()
}
