//! A gesture as a written move, so that the rules can say what is wrong with it.

use crate::{Words, words};
use fewest_scene::{Board, Content, Scene, Spot, Surface};

/// The error is the reason itself, where no move can be written.
pub fn spell(scene: &Scene, take: &[Spot], put: Option<Spot>) -> Result<String, Words> {
    if let (Scene::River(_), []) = (scene, take) {
        return Err(words!(
            "the boat is empty: choose who goes first",
            "船上没有人：请先选择谁上船"
        ));
    }
    let text = match (scene, take) {
        (Scene::Board(board), &[take]) => on_board(board, take, put),
        (Scene::Screen(screen), &[take]) => {
            let is_at =
                |key| take == Spot::Turn(key) || Some(take) == screen.cell_of(key).map(Spot::Place);
            (0..screen.keys.len())
                .find(|&key| is_at(key))
                .map(|key| screen.keys[key].to_owned())
        }
        _ => put.and_then(|put| text(scene, take, put)),
    };
    text.ok_or_else(|| words!("no move is made there", "点这里不能走任何一步"))
}

fn written(name: impl AsRef<str>) -> String {
    name.as_ref().replace(' ', "_")
}

fn on_board(board: &Board, take: Spot, put: Option<Spot>) -> Option<String> {
    let layout = &board.layout;
    let cell = |index: usize| Some(&layout.cells.get(index)?.name);
    let paint = |piece: usize| layout.pieces.get(piece).map(written);
    match (take, put) {
        (Spot::Place(from), Some(Spot::Place(to))) => route(board, from, to),
        (Spot::Place(from), Some(Spot::Gate { .. })) => Some(format!("{}-out", cell(from)?)),
        (Spot::Place(at), Some(Spot::Paint(piece)))
        | (Spot::Paint(piece), Some(Spot::Place(at))) => {
            Some(format!("{}:{}", cell(at)?, paint(piece)?))
        }
        (Spot::Paint(piece), None) => paint(piece),
        (Spot::Turn(index), None) => layout.turns.get(index).cloned(),
        (Spot::Place(at), None) => match *board.contents.get(at)? {
            Content::Piece(piece) if layout.surface == Surface::Regions => paint(piece),
            _ => cell(at).cloned(),
        },
        _ => None,
    }
}

fn text(scene: &Scene, take: &[Spot], put: Spot) -> Option<String> {
    match (scene, take, put) {
        (Scene::Stacks(scene), &[Spot::Place(from)], Spot::Place(to)) => {
            let name = |index: usize| Some(written(&scene.stacks.get(index)?.name));
            Some(format!("{}>{}", name(from)?, name(to)?))
        }
        (Scene::Jugs(scene), &[from], to) => {
            let name = |spot| match spot {
                Spot::Place(index) => Some(written(&scene.jugs.get(index)?.name)),
                outside => Some(outside.to_string()),
            };
            Some(format!("{}>{}", name(from)?, name(to)?))
        }
        (Scene::River(river), _, Spot::Place(to)) => {
            let name = |spot: &Spot| match *spot {
                Spot::Traveller { name, .. } => river.travellers.get(name).map(written),
                _ => None,
            };
            let load = take.iter().map(name).collect::<Option<Vec<_>>>()?.join("+");
            match river.banks.len() {
                2 => Some(load),
                _ => Some(format!("{load}>{}", written(&river.banks.get(to)?.name))),
            }
        }
        _ => None,
    }
}

/// A block goes by its cell that is nearest to `to`.
fn route(board: &Board, from: usize, to: usize) -> Option<String> {
    let cells = &board.layout.cells;
    let target = cells.get(to).filter(|_| from < cells.len())?;
    let distance = |&cell: &usize| {
        cells[cell].row.abs_diff(target.row) + cells[cell].column.abs_diff(target.column)
    };
    let others = board.extent(from).into_iter().filter(|&cell| cell != to);
    let from = others.min_by_key(distance)?;
    Some(format!("{}-{}", cells[from].name, target.name))
}
