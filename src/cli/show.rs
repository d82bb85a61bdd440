//! The parts of an answer for people that several commands share.

use super::console::Style;
use crate::pictures::Artist;
use crate::{Answer, Label, Limit, Puzzle, Solution, Verdict, Words, answers::phrases, words};
use fewest_draw::Panel;
use fewest_draw::text::{Picture, flow, plain, width};
use std::io::{self, Write};

/// A longer solution is printed without pictures.
const MOST_PICTURES: usize = 1000;
/// So is one whose pictures would cover more characters than this.
const MOST_AREA: usize = 4_000_000;

/// The variant, the parameters and an unusual metric, such as `forward` and `n=3`.
pub fn settings(label: &Label) -> impl Iterator<Item = String> {
    let params = label
        .params
        .iter()
        .map(|(name, value)| format!("{name}={value}"));
    let metric = label.metric.iter().filter(|metric| *metric != "move");
    let metric = metric.map(|metric| format!("metric={metric}"));
    let without = label.without.iter().map(|name| format!("without={name}"));
    label
        .variant
        .iter()
        .cloned()
        .chain(params)
        .chain(metric)
        .chain(without)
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
    let name = style.bold(&plain(puzzle.title_in(style.lang)));
    format!("{name}{}\n\n", plain(&bracketed(puzzle.label())))
}

/// How many moves a solution has and, where that differs, what it costs.
pub fn size(puzzle: &Puzzle, solution: &Solution) -> Words {
    phrases::size(solution.length, solution.cost, puzzle.has_unit_costs())
}

/// Every move in words, with the position after it unless the style is brief, then all of them
/// in the puzzle's second notation if it has one.
pub fn solution(
    puzzle: &Puzzle,
    solution: &Solution,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let artist = Artist::new(puzzle, style.lang);
    let picture = |panel: &Panel| Picture::new(&panel.scene, panel.arrival.as_ref());
    let count = solution.move_count();
    if style.brief || count > MOST_PICTURES || count * picture(&artist.start()).area() > MOST_AREA {
        moves(solution, artist.move_words(solution), style, out)?;
    } else {
        let panels = artist
            .panels(solution)
            .map(|it| (it.caption.clone(), picture(&it)));
        flow(&mut &mut *out, panels, style.width, style.colour)?;
    }
    if solution.notation.is_some() && count > 0 {
        writeln!(out, "\n{}", move_line(solution))?;
    }
    if let Some(arrows) = &solution.arrows {
        writeln!(out, "\n{arrows}")?;
    }
    Ok(())
}

/// One line a move: its number, the text that `verify` reads, and its words.
fn moves(
    solution: &Solution,
    words: impl Iterator<Item = String>,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let marks = || solution.marks().map(|mark| style.say(mark));
    let margin = marks().map(|mark| width(&mark)).max().unwrap_or(0);
    let widest = solution.texts().map(|text| width(&text)).max();
    for ((text, words), mark) in solution.texts().zip(words).zip(marks()) {
        let text = &*text;
        write!(
            out,
            "{:gap$}{mark} {}",
            "",
            plain(text),
            gap = margin - width(&mark)
        )?;
        // The words for a move of a `rules` puzzle are only its name.
        if words.replace(' ', "_") != *text {
            let gap = widest.unwrap_or(0) - width(text);
            write!(out, "{:gap$}  {}", "", plain(&words))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The moves on one line, as `verify` reads them.
pub fn move_line(solution: &Solution) -> String {
    let usual = || {
        let spaces = std::iter::once("").chain(std::iter::repeat(" "));
        let parts = spaces.zip(solution.texts());
        String::from_iter(parts.flat_map(|(space, text)| [space.into(), text]))
    };
    plain(&solution.notation.clone().unwrap_or_else(usual)).into_owned()
}

/// The last lines of an answer that found nothing: the proof, or the limit and what to do about it.
pub fn verdict<T>(answer: &Answer<T>, style: Style) -> String {
    let limit = match answer.verdict {
        Verdict::Limit { limit, .. } => Some(limit),
        _ => None,
    };
    let proof = style.tinted(answer.outcome().into(), &plain(&answer.proof));
    format!("{proof}\n{}{}", notes(answer), advice(limit, style))
}

/// An answer's notes, less those that its proof has said.
pub fn notes<T>(answer: &Answer<T>) -> String {
    lines(
        answer
            .notes
            .iter()
            .filter(|note| !answer.proof.contains(*note)),
    )
}

pub fn lines<'a>(sentences: impl IntoIterator<Item = &'a String>) -> String {
    let line = |sentence: &String| format!("{}\n", plain(sentence));
    sentences.into_iter().map(line).collect()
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
        Verdict::Limit { lower_bound, .. } | Verdict::Found { lower_bound, .. } => {
            lower_bound.to_string()
        }
        _ => String::new(),
    }
}
