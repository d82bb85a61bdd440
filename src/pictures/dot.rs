//! A puzzle's graph in Graphviz's DOT language.

use crate::{Error, Limit, Puzzle, Solver, Words, answers::phrases};
use fewest_draw::text::plain;
use fewest_puzzle::words;
use fewest_search::{Diagram, Halt, Place};

const MOST_POSITIONS: usize = 100_000;
const MARKED: &str = ", shortest=true, color=\"#d55e00\", penwidth=2.5";

impl Solver {
    /// Every position and move as a DOT graph, with each position's distance from the start
    /// (`depth`) and to the goal (`to_goal`), and the shortest solutions marked (`shortest`).
    /// The inner error is a limit that stopped the search.
    ///
    /// # Errors
    /// If there are more than 100,000 positions, or an expression fails in one of them.
    pub fn dot(&self, puzzle: &Puzzle) -> Result<Result<String, Limit>, Error> {
        puzzle.check_nothing_hidden()?;
        let budget = self.budget();
        let diagram = match fewest_search::diagram(puzzle.model(), MOST_POSITIONS, &budget) {
            Ok(diagram) => diagram.ok_or_else(too_large)?,
            Err(Halt::Limit(limit)) => return Ok(Err(limit)),
            Err(Halt::Fault(fault)) => return Err(puzzle.fault(fault)),
        };
        let mut dot = format!("digraph {} {{\n", quoted(&[puzzle.title_in(self.lang)]));
        dot += "  rankdir=LR;\n  node [shape=box, style=rounded, fontname=\"monospace\"];\n";
        dot += "  edge [color=\"#888888\", fontsize=10];\n";
        for (index, place) in diagram.nodes.iter().enumerate() {
            dot += &format!("  n{index} [{}];\n", self.node(puzzle, place));
        }
        for arrows in diagram.edges.chunk_by(|a, b| a.from == b.from) {
            if let Err(limit) = budget.check() {
                return Ok(Err(limit));
            }
            dot += &edges(puzzle, &diagram, arrows)?;
        }
        Ok(Ok(dot + "}\n"))
    }

    fn node(&self, puzzle: &Puzzle, place: &Place) -> String {
        let rules = puzzle.inner();
        let text = rules.position_text(&rules.state(&place.position));
        let prospect = prospect(place, puzzle.model().has_unit_costs());
        let mut lines: Vec<&str> = match puzzle.kind() {
            "board" => text.split('/').collect(),
            _ => vec![&text],
        };
        lines.push(prospect.get(self.lang));
        let mut attributes = format!("label={}, depth={}", quoted(&lines), place.depth);
        attributes += &match place.to_goal {
            Some(0) => ", to_goal=0, peripheries=2".to_owned(),
            Some(cost) => format!(", to_goal={cost}"),
            None => ", style=\"rounded,dashed\"".to_owned(),
        };
        attributes + if place.on_shortest { MARKED } else { "" }
    }
}

fn prospect(place: &Place, unit_costs: bool) -> Words {
    let prospect = match place.to_goal {
        None => words!("dead end", "死局"),
        Some(0) => words!("goal", "目标"),
        Some(cost) => {
            let left = phrases::cost(cost, unit_costs);
            words!("{left} to go", "还需 {left}", left)
        }
    };
    match place.depth {
        0 => words!("start, ", "起点，").then(prospect),
        _ => prospect,
    }
}

/// The lines for `arrows`, which all leave one position.
fn edges(
    puzzle: &Puzzle,
    diagram: &Diagram,
    arrows: &[fewest_search::Arrow],
) -> Result<String, Error> {
    let (rules, from) = (puzzle.inner(), &diagram.nodes[arrows[0].from]);
    let mut lines = String::new();
    for (text, step) in rules.steps(&rules.state(&from.position))? {
        let reached = puzzle.model().canonical(&step.to);
        let mut arrows = arrows.iter();
        let Some(arrow) = arrows.find(|it| diagram.nodes[it.to].position == reached) else {
            continue;
        };
        let mut attributes = format!("label={}, cost={}", quoted(&[&text]), arrow.cost);
        if diagram.nodes[arrow.to].depth <= from.depth {
            // Columns then stand for distances from the start.
            attributes += ", constraint=false";
        }
        let marks = if arrow.on_shortest { MARKED } else { "" };
        lines += &format!(
            "  n{} -> n{} [{attributes}{marks}];\n",
            arrow.from, arrow.to
        );
    }
    Ok(lines)
}

/// A string that Graphviz shows as exactly these lines: it would read escapes and entities.
fn quoted(lines: &[&str]) -> String {
    let escaped = |line: &&str| {
        let line = plain(line).replace('\\', "\\\\").replace('"', "\\\"");
        line.replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        Vec::from_iter(lines.iter().map(escaped)).join("\\n")
    )
}

fn too_large() -> Error {
    Error::new(words!(
        "the puzzle has more than {MOST_POSITIONS} positions, too many for a graph",
        "谜题的局面超过 {MOST_POSITIONS} 个，无法导出为图"
    ))
    .hint(words!(
        "export a smaller case, or use `fewest analyze` for the figures",
        "请导出规模更小的情形，或用 `fewest analyze` 查看统计"
    ))
}
