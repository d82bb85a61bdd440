//! The parts of an answer for people that several commands share.

use super::console::Style;
use crate::{Answer, Label, Limit, Puzzle, Solution, Verdict, phrases};
use fewest_draw::text::{Picture, flow, plain};
use fewest_puzzle::{Words, words};

/// A longer solution is printed without pictures.
const MOST_PICTURES: usize = 1000;

/// The variant, the parameters and an unusual metric, such as `forward` and `n=3`.
pub fn settings(label: &Label) -> impl Iterator<Item = String> {
    let params = label
        .params
        .iter()
        .map(|(name, value)| format!("{name}={value}"));
    let metric = label.metric.iter().filter(|metric| *metric != "move");
    let metric = metric.map(|metric| format!("metric={metric}"));
    label.variant.iter().cloned().chain(params).chain(metric)
}

/// " [forward, n=3]", or nothing.
pub fn bracketed(label: &Label) -> String {
    let settings = Vec::from_iter(settings(label)).join(", ");
    if settings.is_empty() {
        settings
    } else {
        format!(" [{settings}]")
    }
}

/// The first line of an answer, and a blank one.
pub fn title(puzzle: &Puzzle, style: Style) -> String {
    let name = style.bold(&plain(puzzle.title()));
    format!("{name}{}\n\n", plain(&bracketed(puzzle.label())))
}

/// How many moves a solution has and, where that differs, what it costs.
pub fn size(puzzle: &Puzzle, solution: &Solution) -> Words {
    phrases::size(
        solution.length,
        solution.cost,
        puzzle.model().has_unit_costs(),
    )
}

/// Every move in words, then all of them in the puzzle's second notation if it has one.
pub fn solution(puzzle: &Puzzle, solution: &Solution, style: Style) -> String {
    let mut text = steps(puzzle, solution, style);
    if solution.notation.is_some() && !solution.steps.is_empty() {
        text += &format!("\n{}\n", move_line(solution));
    }
    text
}

/// Every move in words, with the position after it unless the style is brief.
fn steps(puzzle: &Puzzle, solution: &Solution, style: Style) -> String {
    if style.brief || solution.steps.len() > MOST_PICTURES {
        return moves(puzzle, solution, style);
    }
    let rules = puzzle.inner();
    let start = Picture::new(&rules.scene(rules.start()), None);
    let steps = solution.steps.iter().zip(solution.states.windows(2));
    let panels = steps.zip(1..).map(|((step, states), number)| {
        let words = rules.step_words(&states[0], step);
        let motion = rules.motion(&states[0], step);
        let picture = Picture::new(&rules.scene(&states[1]), Some(&motion));
        (format!("{number}. {}", words.get(style.lang)), picture)
    });
    let panels = [(style.say(words!("Start", "起始")), start)]
        .into_iter()
        .chain(panels);
    self::panels(panels, style)
}

/// Captioned pictures, flowed across the width.
pub fn panels(panels: impl IntoIterator<Item = (String, Picture)>, style: Style) -> String {
    let mut text = Vec::new();
    flow(&mut text, panels, style.width, style.colour).expect("a vector takes any write");
    String::from_utf8_lossy(&text).into_owned()
}

/// One line a move: its number, the text that `verify` reads, and its words.
fn moves(puzzle: &Puzzle, solution: &Solution, style: Style) -> String {
    let width = fewest_draw::text::width;
    let digits = solution.length.to_string().len();
    let widest = solution
        .moves
        .iter()
        .map(|text| width(text))
        .max()
        .unwrap_or(0);
    let mut lines = String::new();
    for (index, (text, step)) in solution.moves.iter().zip(&solution.steps).enumerate() {
        let words = style.say(puzzle.inner().step_words(&solution.states[index], step));
        let (number, gap) = (index + 1, widest - width(text));
        // The words for a move of a `rules` puzzle are only its name.
        lines += &match words.replace(' ', "_") == *text {
            true => format!("{number:digits$}. {}\n", plain(text)),
            false => format!("{number:digits$}. {}{:gap$}  {words}\n", plain(text), ""),
        };
    }
    lines
}

/// The moves on one line, as `verify` reads them.
pub fn move_line(solution: &Solution) -> String {
    let usual = || solution.moves.join(" ");
    plain(&solution.notation.clone().unwrap_or_else(usual)).into_owned()
}

/// The last lines of an answer that found nothing: the proof, or the limit and what to do about it.
pub fn verdict<T>(answer: &Answer<T>, style: Style) -> String {
    let limit = match answer.verdict {
        Verdict::Limit { limit, .. } => Some(limit),
        _ => None,
    };
    let proof = style.tinted(answer.outcome().into(), &plain(&answer.proof));
    format!("{proof}\n{}", advice(limit, style))
}

/// A line on how to get past a limit, or nothing.
pub fn advice(limit: Option<Limit>, style: Style) -> String {
    let advice = match limit {
        Some(Limit::Memory) => words!(
            "To go further, give a larger --memory.",
            "要继续深入，请加大 --memory。"
        ),
        Some(Limit::Time) => words!(
            "To go further, give a longer --timeout.",
            "要继续深入，请加大 --timeout。"
        ),
        _ => return String::new(),
    };
    style.say(advice) + "\n"
}

/// A table's cell for the bound that a stopped search proved.
pub fn lower_bound<T>(answer: &Answer<T>) -> String {
    match answer.verdict {
        Verdict::Limit { lower_bound, .. } => lower_bound.to_string(),
        _ => String::new(),
    }
}
