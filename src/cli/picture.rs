//! The pictures that `draw` and the studio offer, and their file formats.

use crate::pictures::Artist;
use crate::{Answer, Error, Solution, Solver, phrases};
use fewest_draw::{Edge, Film, Node, Role};
use fewest_puzzle::{Words, words};
use fewest_search::{Halt, Limit};
use serde::Deserialize;

/// A graph of more positions than this is a tangle.
const MOST_NODES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Ends,
    Sheet,
    Animation,
    Graph,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Svg,
    Png,
    Gif,
}

pub struct File {
    pub bytes: Vec<u8>,
    /// The characters that no installed font has.
    pub missing: String,
}

/// Why there is no picture.
pub enum Blank {
    Input(Error),
    NoSolution(Box<Answer<Solution>>),
    Stopped(Limit),
}

impl From<Error> for Blank {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

enum Drawing {
    Still(String),
    Moving(Box<Film>),
}

/// `solve` finds the solution, for the subjects that need one.
pub fn make(
    artist: &Artist,
    (subject, format): (Subject, Format),
    solver: &Solver,
    solve: impl Fn() -> Result<Answer<Solution>, Error>,
) -> Result<File, Blank> {
    if (subject, format) == (Subject::Animation, Format::Png) {
        let cause = words!("a PNG file cannot move", "PNG 文件不能播放动画");
        let hint = words!("choose .gif or .svg", "请改用 .gif 或 .svg");
        return Err(Error::new(cause).hint(hint).into());
    }
    let solution = || {
        let answer = solve()?;
        answer
            .found()
            .cloned()
            .ok_or_else(|| Blank::NoSolution(Box::new(answer)))
    };
    let drawing = match subject {
        Subject::Ends => Drawing::Still(artist.ends()),
        Subject::Sheet => Drawing::Still(artist.sheet(&solution()?)?),
        Subject::Animation => Drawing::Moving(Box::new(artist.film(&solution()?)?)),
        Subject::Graph => Drawing::Still(graph(artist, solver)?),
    };
    let svg = match (drawing, format) {
        (Drawing::Still(svg), Format::Svg) => svg,
        (Drawing::Moving(film), Format::Svg) => film.svg(),
        (drawing, _) => return photograph(&drawing, format, solver),
    };
    Ok(File {
        bytes: svg.into_bytes(),
        missing: String::new(),
    })
}

#[cfg(feature = "raster")]
fn photograph(drawing: &Drawing, format: Format, solver: &Solver) -> Result<File, Blank> {
    let mut camera = fewest_draw::Camera::with_system_fonts();
    let budget = solver.budget();
    let bytes = match (drawing, format) {
        (Drawing::Moving(film), _) => camera.gif(film, &|| budget.check().is_err()),
        (Drawing::Still(svg), Format::Gif) => camera.still_gif(svg),
        (Drawing::Still(svg), _) => camera.png(svg),
    };
    let failed = |cause| match budget.check() {
        Err(limit) => Blank::Stopped(limit),
        Ok(()) => Error::new(words!(
            "cannot render the picture: {cause}",
            "无法渲染图片：{cause}"
        ))
        .hint(words!("choose .svg", "请改用 .svg"))
        .into(),
    };
    Ok(File {
        bytes: bytes.map_err(failed)?,
        missing: camera.missing(),
    })
}

#[cfg(not(feature = "raster"))]
fn photograph(_: &Drawing, _: Format, _: &Solver) -> Result<File, Blank> {
    let cause = words!("this build draws only SVG", "这个版本只能画 SVG");
    let hint = words!(
        "choose .svg, or build with the `raster` feature",
        "请改用 .svg，或在编译时启用 `raster` 特性"
    );
    Err(Error::new(cause).hint(hint).into())
}

fn graph(artist: &Artist, solver: &Solver) -> Result<String, Blank> {
    let (rules, model) = (artist.puzzle.inner(), artist.puzzle.model());
    let diagram = match fewest_search::diagram(model, MOST_NODES, &solver.budget()) {
        Ok(diagram) => diagram.ok_or_else(too_many_positions)?,
        Err(Halt::Limit(limit)) => return Err(Blank::Stopped(limit)),
        Err(Halt::Fault(fault)) => return Err(artist.puzzle.fault(fault).into()),
    };
    let node = |place: &fewest_search::Place| Node {
        scene: rules.scene(&rules.state(&place.position)),
        depth: place.depth as usize,
        role: match place.to_goal {
            _ if place.on_shortest => Role::Shortest,
            Some(_) => Role::Detour,
            None => Role::DeadEnd,
        },
        caption: artist.say(caption(place.depth, place.to_goal)),
    };
    let edge = |arrow: &fewest_search::Arrow| Edge {
        from: arrow.from,
        to: arrow.to,
        cost: arrow.cost,
        on_shortest: arrow.on_shortest,
    };
    let nodes: Vec<_> = diagram.nodes.iter().map(node).collect();
    let edges: Vec<_> = diagram.edges.iter().map(edge).collect();
    let count = nodes.len();
    let note = match diagram.nodes.first().and_then(|start| start.to_goal) {
        Some(cost) => {
            let least = phrases::cost(cost, model.has_unit_costs());
            phrase!(
                "{count} positions, by moves from the start. Bold arrows mark the shortest solutions: {least}.",
                "共 {count} 个局面，按离起点的步数排列。粗箭头是最短解：{least}。",
                least
            )
        }
        None => words!(
            "{count} positions, by moves from the start. None is a goal.",
            "共 {count} 个局面，按离起点的步数排列，其中没有目标局面。"
        ),
    };
    Ok(artist.page(vec![artist.say(note)]).graph(&nodes, &edges))
}

fn caption(depth: u64, to_goal: Option<u64>) -> Words {
    match (depth, to_goal) {
        (0, _) => words!("Start", "起始"),
        (_, Some(0)) => words!("Goal", "目标"),
        (_, Some(cost)) => words!("{cost} to go", "还需 {cost}"),
        (_, None) => words!("dead end", "死局"),
    }
}

fn too_many_positions() -> Error {
    Error::new(words!(
        "this puzzle has more than {MOST_NODES} positions, too many for a graph",
        "这个谜题的局面超过 {MOST_NODES} 个，画不成局面图"
    ))
    .hint(words!(
        "draw a smaller case, or use `fewest export --to dot`",
        "请换一个规模更小的情形，或使用 `fewest export --to dot`"
    ))
}
