//! `fewest count PUZZLE`

use crate::cli::args::{OutputArgs, ResourceArgs, ScopeArgs};
use crate::cli::cases::PuzzleArgs;
use crate::cli::console::{Console, Style};
use crate::cli::report::{Column, Report, answer_each};
use crate::cli::table::Table;
use crate::cli::{Ending, Status, show};
use crate::{Answer, BigUint, Counts, Moves, Outcome, Puzzle, Scope, Words, phrases};
use fewest_draw::text::plain;
use fewest_puzzle::words;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    resources: ResourceArgs,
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
            let answer = solver.count_within(puzzle, scope)?;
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
        let size = phrases::cost(counts.cost, puzzle.model().has_unit_costs());
        let (range, rule) = (
            phrases::range(self.scope.moves),
            phrases::revisit(self.scope.revisit),
        );
        match self.scope.moves {
            Moves::Shortest => phrase!(
                "{total} shortest {noun}, with {size}.",
                "最短{noun}共 {total} 个，每个需要 {size}。",
                noun,
                size
            ),
            _ => phrase!(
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
        Column("cost", "shortest", "最短"),
        Column("solutions", "solutions", "解数"),
        Column("lower_bound", "at least", "下界"),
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

    fn text(&self, puzzle: &Puzzle, style: Style) -> String {
        let mut text = show::title(puzzle, style);
        let Some(counts) = self.answer.found() else {
            return text + &show::verdict(&self.answer, style);
        };
        if counts.by_length.len() > 1 && !style.brief {
            let headings = [words!("moves", "步数"), words!("solutions", "解数")];
            let mut table = Table::new(headings.map(|heading| style.say(heading)));
            for (length, count) in &counts.by_length {
                table.push(vec![length.to_string(), count.to_string()]);
            }
            text += &(table.text() + "\n");
        }
        text += &style.tinted(Status::Answered, &style.say(self.sentence(puzzle, counts)));
        match self.scope.moves {
            Moves::Shortest => format!("{text}\n{}\n", plain(&self.answer.proof)),
            _ => text + "\n",
        }
    }
}
