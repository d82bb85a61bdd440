//! `fewest explore PUZZLE`

use crate::cli::args::{OutputArgs, ResourceArgs};
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::{Console, Style};
use crate::cli::report::{Column, Report};
use crate::cli::site::{Resumable, SiteArgs};
use crate::cli::{Ending, show, table};
use crate::{Exploration, Limit, Outcome, Puzzle, Solver, Words, answers::phrases, words};
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let mut cases = args.puzzle.cases(console)?;
    for job in &mut cases.jobs {
        job.case.goal_optional = true;
    }
    args.site.answer_each(
        &cases,
        &args.resources,
        &args.output,
        console,
        Solver::explore_with,
    )
}

impl Resumable for Exploration {
    fn limit(&self) -> Option<Limit> {
        self.limit
    }
}

impl Report for Exploration {
    const COLUMNS: &[Column] = &[
        ("positions", Words::fixed("positions", "局面数")),
        ("depth", Words::fixed("farthest", "最远步数")),
    ];

    fn outcome(&self) -> Outcome {
        self.outcome
    }

    fn cells(&self, _: &Puzzle) -> Vec<String> {
        vec![self.positions.to_string(), depth(self).to_string()]
    }

    fn write(&self, puzzle: &Puzzle, style: Style, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", show::title(puzzle, style))?;
        if !style.brief && !self.layers.is_empty() {
            let headings = [words!("moves", "步数"), words!("positions", "局面数")];
            table::write_text(out, &headings.map(|it| style.say(it)), layers(self))?;
            writeln!(out)?;
        }
        let (positions, depth) = (&self.positions, phrases::moves(depth(self) as u64));
        let sentence = match self.limit {
            None if self.layers.len() == 1 => words!(
                "1 position: no move can be made from the start.",
                "只有 1 个局面：起点无步可走。"
            ),
            None => words!(
                "{positions} positions; the farthest is {depth} from the start.",
                "共 {positions} 个局面，最远的离起点 {depth}。",
                depth
            ),
            Some(limit) if self.layers.is_empty() => phrases::proven_so_far(limit, 0, true),
            Some(limit) => {
                let stopped = phrases::stopped(limit);
                words!(
                    "{stopped} Proven so far: {positions} positions lie within {depth} of the start.",
                    "{stopped}目前已证明：离起点 {depth}以内的局面有 {positions} 个。",
                    stopped,
                    depth
                )
            }
        };
        let sentence = style.tinted(self.outcome.into(), &style.say(sentence));
        let notes = show::lines(&self.notes);
        write!(
            out,
            "{sentence}\n{notes}{}",
            show::advice(self.limit, style)
        )
    }

    fn write_details(&self, out: &mut dyn Write) -> Option<io::Result<()>> {
        Some(table::write_csv(out, &["moves", "positions"], layers(self)))
    }
}

fn depth(exploration: &Exploration) -> usize {
    exploration.layers.len().saturating_sub(1)
}

fn layers(exploration: &Exploration) -> impl Iterator<Item = [String; 2]> + Clone {
    let layers = exploration.layers.iter().enumerate();
    layers.map(|(moves, positions)| [moves.to_string(), positions.to_string()])
}
