//! `fewest count PUZZLE`

use crate::cli::args::{OutputArgs, ResourceArgs, ScopeArgs};
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::{Console, Style};
use crate::cli::report::{Column, Report, answer_each};
use crate::cli::{Ending, Status, show, table};
use crate::{
    Answer, BigUint, Counts, Moves, Outcome, Puzzle, Scope, Words, answers::phrases, words,
};
use fewest_draw::text::plain;
use serde::Serialize;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let cases = args.puzzle.cases(console)?;
    let scope = args.scope.scope();
    answer_each(
        &cases,
        &args.resources,
        &args.output,
        console,
        |solver, puzzle| {
            let answer = solver.count_with(puzzle, scope)?;
            Ok(Counted { answer, scope })
        },
    )
}

#[derive(Serialize)]
struct Counted {
    #[serde(flatten)]
    answer: Answer<Counts>,
    #[serde(skip)]
    scope: Scope,
}

impl Counted {
    /// "102516 shortest solutions, of 46 moves."
    fn sentence(&self, puzzle: &Puzzle, counts: &Counts) -> Words {
        let total = &counts.solutions;
        let noun = match *total == BigUint::from(1u8) {
            true => words!("solution", "解"),
            false => words!("solutions", "解"),
        };
        let size = phrases::cost(counts.cost, puzzle.has_unit_costs());
        let (range, rule) = (
            phrases::range(self.scope.moves),
            phrases::revisit(self.scope.revisit),
        );
        match self.scope.moves {
            Moves::Shortest => words!(
                "{total} shortest {noun}, with {size}.",
                "最短{noun}共 {total} 个，每个需要 {size}。",
                noun,
                size
            ),
            _ => words!(
                "{total} {noun} of {range}, {rule}.",
                "{range}、{rule}的{noun}共 {total} 个。",
                noun,
                range,
                rule
            ),
        }
    }
}

impl Report for Counted {
    const COLUMNS: &[Column] = &[
        ("cost", Words::fixed("shortest", "最短")),
        ("solutions", Words::fixed("solutions", "解数")),
        ("lower_bound", Words::fixed("at least", "下界")),
    ];

    fn outcome(&self) -> Outcome {
        self.answer.outcome()
    }

    fn cells(&self, _: &Puzzle) -> Vec<String> {
        match self.answer.found() {
            Some(counts) => vec![counts.cost.to_string(), counts.solutions.to_string()],
            None if self.outcome() != Outcome::Limit => vec![String::new(), "0".into()],
            None => vec![
                String::new(),
                String::new(),
                show::lower_bound(&self.answer),
            ],
        }
    }

    fn write(&self, puzzle: &Puzzle, style: Style, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{}", show::title(puzzle, style))?;
        let Some(counts) = self.answer.found() else {
            return write!(out, "{}", show::verdict(&self.answer, style));
        };
        if counts.by_length.len() > 1 && !style.brief {
            let headings = [words!("moves", "步数"), words!("solutions", "解数")];
            let rows = counts.by_length.iter();
            let rows = rows.map(|(length, count)| [length.to_string(), count.to_string()]);
            table::write_text(out, &headings.map(|heading| style.say(heading)), rows)?;
            writeln!(out)?;
        }
        let sentence = style.say(self.sentence(puzzle, counts));
        writeln!(out, "{}", style.tinted(Status::Answered, &sentence))?;
        if self.scope.moves == Moves::Shortest {
            writeln!(out, "{}", plain(&self.answer.proof))?;
        }
        write!(out, "{}", show::notes(&self.answer))
    }
}
