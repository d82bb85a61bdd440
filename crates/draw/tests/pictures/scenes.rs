//! Small scenes to draw.

use fewest_scene::*;
use std::sync::Arc;

pub fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

/// Rows are split by `/` and cells by a space; `#` is off the board.
pub fn board(pieces: &[&str], picture: &str, adjust: impl Fn(&mut Layout)) -> Scene {
    let mut layout = Layout {
        pieces: names(pieces),
        ..Layout::default()
    };
    let mut contents = Vec::new();
    for (row, line) in picture.split('/').enumerate() {
        for (column, word) in line.split(' ').enumerate().filter(|(_, word)| *word != "#") {
            let name = format!("{}{}", char::from(b'a' + column as u8), row + 1);
            layout.cells.push(Cell { name, row, column });
            let piece = pieces.iter().position(|&piece| piece == word);
            contents.push(piece.map_or(Content::Empty, Content::Piece));
        }
    }
    adjust(&mut layout);
    let layout = Arc::new(layout);
    Scene::Board(Board {
        layout,
        contents,
        variables: Vec::new(),
    })
}

pub fn route(cells: &[usize]) -> Motion {
    Motion::on_board(vec![cells.to_vec()], Vec::new())
}

pub fn river(travellers: &[&str], near: &[u64], far: &[u64], boat: usize) -> Scene {
    let bank = |name: &str, counts: &[u64]| Bank {
        name: name.into(),
        counts: counts.to_vec(),
    };
    Scene::River(River {
        palette: Default::default(),
        travellers: names(travellers).into(),
        banks: vec![bank("near", near), bank("far", far)],
        boat: Some(boat),
    })
}

pub fn stacks(pieces: &[&str], capacity: Option<usize>, piles: &[&[usize]]) -> Scene {
    let stack = |(pile, name): (&&[usize], char)| Stack {
        name: name.into(),
        capacity,
        pieces: Some(pile.to_vec()),
    };
    Scene::Stacks(Stacks {
        hidden: None,
        has_table: false,
        palette: Default::default(),
        is_liquid: false,
        rows: Vec::new(),
        pieces: names(pieces).into(),
        stacks: piles.iter().zip('A'..).map(stack).collect(),
    })
}

pub fn jugs(levels: &[(u64, u64)]) -> Scene {
    let jug = |(&(level, capacity), name): (&(u64, u64), char)| Jug {
        name: name.into(),
        capacity,
        level: Some(level),
    };
    Scene::Jugs(Jugs {
        palette: Default::default(),
        jugs: levels.iter().zip('A'..).map(jug).collect(),
        tap: true,
        drain: true,
    })
}

pub fn list(name: &str, values: &[i64], greatest: i64) -> Scene {
    Scene::Variables(vec![Variable {
        name: name.into(),
        values: values.to_vec(),
        range: (0, greatest),
        shape: None,
        palette: Default::default(),
    }])
}
