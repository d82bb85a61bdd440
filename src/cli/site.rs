//! `--work-dir`, `--hosts` and `--host-index`, and how they change what a command prints.

use super::Ending;
use super::args::{OutputArgs, ResourceArgs};
use super::cases::{Cases, Job};
use super::console::Console;
use super::report::{Report, answer_each};
use super::usage::say;
use crate::{Error, Limit, Puzzle, Site, Solver, Words, answers::phrases, words};
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(clap::Args)]
#[command(next_help_heading = say(words!("Large searches", "大规模搜索")))]
pub struct SiteArgs {
    #[arg(long, value_name = "DIR")]
    #[arg(help = say(words!(
        "Keep the layers in this folder, and resume from it",
        "把各层局面存入这个文件夹，并可从中接着上次继续",
    )))]
    work_dir: Option<PathBuf>,
    #[arg(long, value_name = "FILE", requires = "host_index")]
    #[arg(hide = cfg!(not(feature = "cluster")), help = say(words!(
        "Share the search between these hosts, one address:port a line (trusted networks only)",
        "由这些主机分担搜索，每行一个“地址:端口”（仅限可信网络）",
    )))]
    hosts: Option<PathBuf>,
    #[arg(
        long,
        value_name = "K",
        requires = "hosts",
        allow_negative_numbers = true
    )]
    #[arg(hide = cfg!(not(feature = "cluster")), help = say(words!(
        "Which of the hosts this is, from 0; host 0 prints the answer",
        "本机是第几号主机（从 0 起）；答案由第 0 号主机输出",
    )))]
    host_index: Option<usize>,
}

/// An answer that a large search can give.
pub trait Resumable: Report {
    fn limit(&self) -> Option<Limit>;
}

impl SiteArgs {
    /// As [`answer_each`], with the question asked at the site that the flags name.
    pub fn answer_each<R: Resumable>(
        &self,
        cases: &Cases,
        resources: &ResourceArgs,
        output: &OutputArgs,
        console: &mut Console,
        question: impl Fn(&Solver, &Puzzle, &Site) -> Result<R, Error> + Sync,
    ) -> Ending {
        let site = self.site()?;
        let ask = |solver: &Solver, puzzle: &Puzzle| question(solver, puzzle, &site);
        let Some(job) = cases.single() else {
            if !site.is_in_memory() {
                return Err(Site::only_for_one_search().into());
            }
            return answer_each(cases, resources, output, console, ask);
        };
        if self.host_index > Some(0) {
            return assist(&job, resources, console, ask);
        }
        let limit = OnceLock::new();
        let status = answer_each(cases, resources, output, console, |solver, puzzle| {
            ask(solver, puzzle).inspect(|report| _ = limit.set(report.limit()))
        })?;
        if let Some(advice) = limit
            .into_inner()
            .flatten()
            .and_then(|limit| self.advice(limit))
        {
            match output.json || output.csv {
                true => console.print_aside(&(console.style.say(advice) + "\n"))?,
                false => console.say(advice)?,
            }
        }
        Ok(status)
    }

    fn advice(&self, limit: Limit) -> Option<Words> {
        match (&self.work_dir, limit) {
            (Some(_), _) => Some(words!(
                "The finished layers are saved: the same command goes on from them.",
                "已完成的各层都已保存：再次运行同一条命令即可接着继续。"
            )),
            (None, Limit::Memory) => Some(words!(
                "With --work-dir DIR, the search keeps its layers on disk instead.",
                "加上 --work-dir DIR，可改把各层局面存到磁盘上。"
            )),
            (None, _) => None,
        }
    }

    fn site(&self) -> Result<Site, Error> {
        let site = self.work_dir.iter().fold(Site::new(), Site::work_dir);
        match self.hosts.as_ref().zip(self.host_index) {
            None => Ok(site),
            #[cfg(feature = "cluster")]
            Some((path, index)) => site.hosts(&super::input::text(path)?, index),
            #[cfg(not(feature = "cluster"))]
            Some(_) => Err(Error::new(words!(
                "this build has no `--hosts`: it was made without the `cluster` feature",
                "此版本不支持 `--hosts`：编译时未启用 `cluster` 特性"
            ))),
        }
    }
}

/// Does the share of a host other than the first, which leaves standard output empty.
fn assist<R: Resumable>(
    job: &Job,
    resources: &ResourceArgs,
    console: &mut Console,
    ask: impl Fn(&Solver, &Puzzle) -> Result<R, Error>,
) -> Ending {
    let resources = resources.start(console.style);
    let puzzle = resources.compile(job)?;
    let report = ask(resources.solver(), &puzzle);
    resources.watch.clear();
    let report = report?;
    let done = || {
        words!(
            "Done. Host 0 prints the answer.",
            "已完成。答案由第 0 号主机输出。"
        )
    };
    let sentence = report.limit().map_or_else(done, phrases::stopped);
    console.print_aside(&(console.style.say(sentence) + "\n"))?;
    Ok(report.outcome().into())
}
