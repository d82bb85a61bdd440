//! `fewest analyze PUZZLE`

use crate::Mechanic;
use crate::cli::args::{OutputArgs, ResourceArgs};
use crate::cli::cases::PuzzleArgs;
use crate::cli::chart::chart;
use crate::cli::console::{Console, Style};
use crate::cli::report::{Column, Report, answer_each};
use crate::cli::{Ending, show, table};
use crate::{
    Analysis, BigUint, Chance, Outcome, Puzzle, Rating, Solver, Survey, Words, answers::phrases,
    words,
};
use fewest_draw::text::{Picture, flow, plain, width};
use std::io::{self, Write};

/// What would push the report past one screen is left to the JSON.
const MOST_BOTTLENECKS: usize = 3;
const MOST_DIGITS: u64 = 75;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    pub resources: ResourceArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, console: &mut Console) -> Ending {
    let cases = args.puzzle.cases(console)?;
    answer_each(
        &cases,
        &args.resources,
        &args.output,
        console,
        Solver::analyze,
    )
}

impl Report for Analysis {
    const COLUMNS: &[Column] = &[
        ("positions", Words::fixed("positions", "局面数")),
        ("goals", Words::fixed("goals", "目标局面")),
        ("dead_ends", Words::fixed("dead ends", "死局")),
        ("cost", Words::fixed("shortest", "最短")),
        ("solutions", Words::fixed("solutions", "最短解数")),
        ("hardest", Words::fixed("hardest", "最难")),
        ("chance", Words::fixed("chance", "随机走通概率")),
        ("not_needed", Words::fixed("not needed", "非必需机制")),
    ];

    fn outcome(&self) -> Outcome {
        self.exploration.outcome
    }

    fn cells(&self, _: &Puzzle) -> Vec<String> {
        let mut cells = vec![self.exploration.positions.to_string()];
        if let Some(survey) = &self.survey {
            let optional = |cost: Option<u64>| cost.map(|it| it.to_string()).unwrap_or_default();
            cells.extend([
                survey.goals.to_string(),
                survey.dead_ends.to_string(),
                optional(survey.cost),
                survey.solutions.to_string(),
                optional(survey.hardest.as_ref().map(|hardest| hardest.cost)),
                rounded(&survey.chance),
            ]);
        }
        cells.resize(Self::COLUMNS.len() - 1, String::new());
        cells.push(not_needed(&self.mechanics));
        cells
    }

    fn write(&self, puzzle: &Puzzle, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let mechanics = mechanics(&self.mechanics, puzzle, style);
        let Some(survey) = &self.survey else {
            let brief = true;
            self.exploration
                .write(puzzle, Style { brief, ..style }, out)?;
            let gap = if mechanics.is_empty() { "" } else { "\n" };
            return write!(out, "{gap}{mechanics}");
        };
        let page = Page {
            survey,
            puzzle,
            style,
            unit_costs: puzzle.has_unit_costs(),
        };
        let sections = [
            page.overview(&self.exploration.positions),
            mechanics,
            page.distances(),
            page.first_moves(),
            page.bottlenecks(),
            page.hardest(),
            show::lines(&self.exploration.notes),
        ];
        let sections = sections.iter().filter(|section| !section.is_empty());
        let sections = Vec::from_iter(sections.cloned()).join("\n");
        write!(out, "{}{sections}", show::title(puzzle, style))
    }

    fn write_details(&self, out: &mut dyn Write) -> Option<io::Result<()>> {
        let layers = &self.exploration.layers;
        let distances = self.survey.as_ref().map_or(&[][..], |it| &it.distances);
        let farther = distances.iter().map(|it| it.cost);
        let farther = farther.filter(|&cost| cost >= layers.len() as u64);
        // A missing figure is a proven 0, unless the search was stopped.
        let none = if self.survey.is_some() { "0" } else { "" };
        let cell = |count: Option<&BigUint>| count.map_or(none.into(), BigUint::to_string);
        let rows = (0..layers.len() as u64).chain(farther).map(|distance| {
            let to_goal = distances.binary_search_by_key(&distance, |it| it.cost);
            [
                distance.to_string(),
                cell(layers.get(distance as usize)),
                cell(to_goal.ok().map(|index| &distances[index].positions)),
            ]
        });
        Some(table::write_csv(
            out,
            &["distance", "from_start", "to_goal"],
            rows,
        ))
    }
}

/// The sections of the report. One with nothing to say is empty.
struct Page<'a> {
    survey: &'a Survey,
    puzzle: &'a Puzzle,
    style: Style,
    unit_costs: bool,
}

impl Page<'_> {
    fn line(&self, words: Words) -> String {
        self.style.say(words) + "\n"
    }

    fn heading(&self, words: Words) -> String {
        self.style.bold(&self.style.say(words)) + "\n"
    }

    fn overview(&self, positions: &BigUint) -> String {
        let survey = self.survey;
        let positions = counted(positions, "position", "局面");
        let goals = counted(&survey.goals, "goal", "目标局面");
        let dead_ends = counted(&survey.dead_ends, "dead end", "死局");
        let overview = self.line(words!(
            "{positions}, with {goals} and {dead_ends}.",
            "共 {positions}，其中有 {goals}、{dead_ends}。",
            positions,
            goals,
            dead_ends
        ));
        let Some(cost) = survey.cost else {
            let unsolvable = words!(
                "Unsolvable: no goal can be reached.",
                "无解：走不到任何目标。"
            );
            return overview + &self.line(unsolvable);
        };
        let cost = phrases::cost(cost, self.unit_costs);
        let solutions = counted(&survey.solutions, "shortest solution", "最短解");
        let solutions = words!(
            "{solutions}, of {cost}.",
            "有 {solutions}，需要 {cost}。",
            solutions,
            cost
        );
        overview + &self.line(solutions) + &self.chance(&survey.chance)
    }

    fn chance(&self, chance: &Chance) -> String {
        let (above, below) = (&chance.numerator, &chance.denominator);
        if above == below {
            return self.line(words!(
                "Random play cannot miss a shortest solution.",
                "随机乱走也必定走出最短解。"
            ));
        }
        if below.bits() <= 20 {
            return self.line(words!(
                "Random play finds one with a chance of exactly {above}/{below}.",
                "随机乱走恰好走出最短解的概率是 {above}/{below}。"
            ));
        }
        let odds = one_in(chance);
        // Each decimal digit takes more than three bits.
        if above.bits() + below.bits() > 3 * MOST_DIGITS {
            return self.line(words!(
                "Random play finds one about once in {odds} tries (--json is exact).",
                "随机乱走大约 {odds} 次才有一次走出最短解（精确值见 --json）。"
            ));
        }
        let rough = self.line(words!(
            "Random play finds one about once in {odds} tries; the exact chance is",
            "随机乱走大约 {odds} 次才有一次走出最短解，精确的概率是"
        ));
        format!("{rough}  {above}/{below}\n")
    }

    fn distances(&self) -> String {
        if self.survey.distances.len() < 2 {
            return String::new();
        }
        let chart = chart(&self.survey.distances, self.style.width);
        let title = match self.unit_costs {
            true => words!("Positions by moves to the goal", "各局面离目标的步数"),
            false => words!("Positions by cost to the goal", "各局面到目标的代价"),
        };
        self.heading(title.then(match chart.per_column {
            1 => Words::default(),
            each => words!(", {each} to a column", "（每柱合计 {each} 档）"),
        })) + &chart.text
    }

    fn first_moves(&self) -> String {
        let survey = self.survey;
        let mut text = String::new();
        for alike in survey.first_moves.chunk_by(|a, b| a.rating == b.rating) {
            let rating = self.style.say(match alike[0].rating {
                Rating::Best => words!("best  ", "最佳"),
                Rating::Slower => words!("slower", "绕远"),
                Rating::Fatal => words!("fatal ", "必败"),
            });
            let moves = alike.iter().map(|first| match (first.cost, survey.cost) {
                (Some(cost), Some(least)) if cost > least => {
                    format!("{} (+{})", plain(&first.text), cost - least)
                }
                _ => plain(&first.text).into_owned(),
            });
            text += &self.as_many_as_fit(format!("  {rating}"), moves.collect());
        }
        match text.is_empty() {
            true => text,
            false => self.heading(words!("First moves", "第一步")) + &text,
        }
    }

    /// One line of `items` after `line`, which ends with the number left out.
    fn as_many_as_fit(&self, mut line: String, items: Vec<String>) -> String {
        for (index, item) in items.iter().enumerate() {
            let left = items.len() - index;
            let more = self
                .style
                .say(words!("  and {left} more", "  另有 {left} 个"));
            let reserved = if left > 1 { width(&more) } else { 0 };
            if index > 0 && width(&line) + 2 + width(item) + reserved > self.style.width {
                return line + &more + "\n";
            }
            line = line + "  " + item;
        }
        line + "\n"
    }

    fn bottlenecks(&self) -> String {
        let survey = self.survey;
        if survey.cost.is_none_or(|cost| cost < 2) {
            return String::new();
        }
        if survey.bottlenecks.is_empty() {
            return self.line(words!(
                "No position on the way lies on every shortest solution.",
                "途中没有哪个局面是所有最短解的必经之处。"
            ));
        }
        let positions = counted(&survey.bottlenecks.len().into(), "position", "局面");
        let mut text = self.heading(words!(
            "Every shortest solution passes through {positions}",
            "所有最短解都经过这 {positions}",
            positions
        ));
        for bottleneck in survey.bottlenecks.iter().take(MOST_BOTTLENECKS) {
            let (cost, position) = (
                phrases::cost(bottleneck.cost, self.unit_costs),
                &bottleneck.position,
            );
            text += &self.line(words!(
                "  after {cost}: {position}",
                "  {cost}之后：{position}",
                cost
            ));
        }
        if let Some(left @ 1..) = survey.bottlenecks.len().checked_sub(MOST_BOTTLENECKS) {
            text += &self.line(words!(
                "  and {left} more, which --json lists",
                "  另有 {left} 个，见 --json 的输出"
            ));
        }
        text
    }

    fn hardest(&self) -> String {
        let Some(hardest) = self.survey.hardest.as_ref().filter(|it| it.cost > 0) else {
            return String::new();
        };
        let positions = counted(&hardest.count, "position", "局面");
        let cost = phrases::cost(hardest.cost, self.unit_costs);
        let heading = self.heading(words!(
            "Hardest: {positions} at {cost} from the goal",
            "最难：{positions}，到目标需要 {cost}",
            positions,
            cost
        ));
        if self.style.brief {
            let lines = hardest.examples.iter();
            return lines.fold(heading, |text, line| text + "  " + &plain(line) + "\n");
        }
        let scenes = hardest.values.iter().map(|it| self.puzzle.scene_of(it));
        let pictures = scenes.map(|scene| Picture::new(&scene, None));
        let panels = (1..).map(|number| format!("{number}.")).zip(pictures);
        let mut text = Vec::new();
        flow(&mut text, panels, self.style.width, self.style.colour)
            .expect("a vector takes any write");
        heading + &String::from_utf8_lossy(&text)
    }
}

fn mechanics(mechanics: &[Mechanic], puzzle: &Puzzle, style: Style) -> String {
    let line = |mechanic: &Mechanic| {
        let name = plain(&mechanic.name);
        style.say(match (mechanic.needed, mechanic.cost_without) {
            (Some(true), _) => words!(
                "  {name}: needed; unsolvable without it",
                "  {name}：必需，去掉就无解"
            ),
            (_, Some(cost)) => words!(
                "  {name}: not needed; {cost} without it",
                "  {name}：不是必需的，去掉后需要 {cost}",
                cost = phrases::cost(cost, puzzle.has_unit_costs())
            ),
            (Some(false), None) => words!("  {name}: not needed", "  {name}：不是必需的"),
            _ => words!(
                "  {name}: not known; `solve --without \"{name}\"` says why",
                "  {name}：未能确定，原因见 `solve --without \"{name}\"`"
            ),
        }) + "\n"
    };
    match mechanics {
        [] => String::new(),
        all => {
            style.bold(&style.say(words!("Mechanics", "机制")))
                + "\n"
                + &String::from_iter(all.iter().map(line))
        }
    }
}

/// "1 goal", "3 goals".
fn counted(count: &BigUint, en: &str, zh: &str) -> Words {
    match u8::try_from(count) {
        Ok(0) => words!("no {en}s", "0 个{zh}"),
        Ok(1) => words!("1 {en}", "1 个{zh}"),
        _ => words!("{count} {en}s", "{count} 个{zh}"),
    }
}

/// The mechanics that a level can be solved without, and with a `?` those that are not known.
fn not_needed(mechanics: &[Mechanic]) -> String {
    let shown = |Mechanic { name, needed, .. }: &Mechanic| match needed {
        Some(true) => None,
        Some(false) => Some(name.clone()),
        None => Some(format!("{name}?")),
    };
    Vec::from_iter(mechanics.iter().filter_map(shown)).join(", ")
}

/// The logarithm of a chance that is not zero, however small it is.
fn log10(chance: &Chance) -> f64 {
    let (mantissa, exponent) = chance.binary();
    mantissa.log10() + exponent * 2f64.log10()
}

/// A chance to three figures, as a spreadsheet reads it: `0.00193`, `4.17e-12`.
fn rounded(chance: &Chance) -> String {
    if chance.numerator == BigUint::ZERO {
        return "0".into();
    }
    let (log, power) = (log10(chance), log10(chance).floor());
    match power {
        0.0.. => "1".into(),
        -4.0.. => format!("{:.1$}", chance.approximate, (2.0 - power) as usize),
        _ => format!("{:.2}e{power}", 10f64.powf(log - power)),
    }
}

/// The reciprocal of a chance that is not zero, to three figures or so.
fn one_in(chance: &Chance) -> String {
    let log = -log10(chance);
    match log < 6.0 {
        true => format!("{:.1$}", 10f64.powf(log), usize::from(log < 2.0)),
        false => format!("{:.2}×10^{}", 10f64.powf(log.fract()), log.trunc()),
    }
}
