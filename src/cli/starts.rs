//! The positions of `--starts`. They become cases one at a time, as there may be millions.

use super::cases::Job;
use super::input;
use crate::{Error, words};
use std::path::Path;
use std::sync::Arc;

pub struct Starts {
    name: Arc<str>,
    text: String,
}

impl Starts {
    pub fn read(path: &Path, job: &Job) -> Result<Self, Error> {
        let (name, text) = (path.to_string_lossy().into(), input::text(path)?);
        let starts = Self { name, text };
        if starts.jobs(std::slice::from_ref(job)).next().is_some() {
            return Ok(starts);
        }
        let name = starts.name;
        let cause = words!("`{name}` holds no position", "`{name}` 里没有任何局面");
        Err(Error::new(cause).hint(words!(
            "write one a line, as for `--from`",
            "请每行写一个，写法与 `--from` 相同"
        )))
    }

    /// Each of `jobs` from each position, titled by its line.
    pub fn jobs<'a>(&'a self, jobs: &'a [Job]) -> impl Iterator<Item = Job> {
        let lines = self.text.lines().map(str::trim).zip(1usize..);
        let lines = lines.filter(|(line, _)| !is_remark(line, &jobs[0]));
        lines.flat_map(move |(line, number)| {
            jobs.iter().map(move |job| Job {
                source: job.source.clone(),
                case: job.case.clone().starting_from(line),
                title: Some(number.to_string()),
                start_line: Some((Arc::clone(&self.name), number)),
            })
        })
    }
}

/// Whether a line is blank or a comment. A board's text may begin with `#` too, so a comment is a
/// line that begins so, has words and is no position. Once the run is over, that is not tried.
fn is_remark(line: &str, job: &Job) -> bool {
    let is_position = || {
        super::watchdog::clock().limit().is_none()
            && (job.source.puzzle(&job.case.clone().starting_from(line))).is_ok()
    };
    let is_prose = || {
        line.split_whitespace()
            .any(|word| !word.contains('/') && word.chars().count() > 2)
    };
    line.is_empty() || line.starts_with('#') && is_prose() && !is_position()
}
