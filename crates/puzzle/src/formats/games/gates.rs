//! The gates of Block Jam: listed by colour under `exits`, or drawn in a frame round the board.

use super::colours::{are_alike, colour_of, plain_spelling};
use super::grid::{Grid, Places};
use super::level::{name_of, toml_list};
use super::side;
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::language::file::shape::Shape::{Either, Keys, List, Named, Text};
use crate::language::file::shape::{Key, Shape, key};
use crate::language::file::{Data, Item, Table, plain_form, toml_string};
use crate::{Error, Words, words};
use fewest_scene::Side;
use fewest_scene::named_colour;
use std::collections::BTreeSet;

/// The most gates, where one for several colours counts for each.
const MOST_GATES: usize = 256;

const NAME: Shape = Either(&[Text, Shape::Integer]);
const NAMES: Shape = Either(&[List(&NAME), NAME]);
#[rustfmt::skip]
const GATE: Shape = Keys(&[
    key("side", Text, "up, down, left, right or all."),
    key("cells", NAMES, "The cells beside the gate; the whole side by default."),
    key("colour", NAMES, "The colour that it takes."),
    key("color", NAMES, "The colour that it takes."),
    key("pieces", NAMES, "The colours or blocks that it takes; all by default."),
]);
const GATES: Shape = Either(&[Text, GATE, List(&Either(&[Text, GATE]))]);

#[rustfmt::skip]
pub(super) const KEYS: &[Key] = &[
    key("exits", Either(&[List(&GATE), Named(&[], &GATES)]), "With game = \"block-jam\", the gates of each colour: { red = \"up a1 b1\" }."),
];

pub(super) struct Gate {
    /// All of them, where there is none.
    side: Option<Side>,
    /// None for the whole side.
    cells: Vec<String>,
    /// Colours or blocks; all of them, where there is none.
    pub takes: Vec<String>,
}

impl Gate {
    pub fn takes(&self, block: &str) -> bool {
        let is_meant = |name: &String| {
            let number = &name[colour_of(name).len()..];
            are_alike(colour_of(name), colour_of(block))
                && (number.is_empty() || number == &block[colour_of(block).len()..])
        };
        self.takes.is_empty() || self.takes.iter().any(is_meant)
    }

    pub fn is_wide_enough(&self, block: &Places) -> bool {
        let lines = |side: Side| BTreeSet::from_iter(block.iter().map(|&it| side.line_of(it)));
        self.cells.is_empty() || (self.side).is_none_or(|it| lines(it).len() <= self.cells.len())
    }

    /// As an entry of a board's `exits`.
    pub fn table(&self, blocks: &[&str]) -> String {
        let (side, pieces) = (self.side.map_or("all", Side::name), toml_list(blocks));
        let cells = match self.cells.join(" ") {
            cells if cells.is_empty() => cells,
            cells => format!("cells = {}, ", toml_string(&cells)),
        };
        format!("{{ side = \"{side}\", {cells}pieces = {pieces} }},")
    }
}

pub(super) fn no_gate(colour: &str, gates: &[Gate]) -> Error {
    let cause = words!(
        "no gate takes the colour `{colour}`",
        "没有哪个门能让 `{colour}` 色的方块通过"
    );
    let taken = gates.iter().flat_map(|gate| &gate.takes);
    let hint = match crate::nearest(colour, taken.map(String::as_str)) {
        Some(near) => words!(
            "a gate takes `{near}`: spell the two alike",
            "有一个门是 `{near}` 色的，请把两处写成一样"
        ),
        None => words!(
            "add its gate, or write `#` for what cannot move",
            "请补上它的门；不能移动的东西请写 `#`"
        ),
    };
    Error::new(cause).hint(hint)
}

fn how_to_give_gates() -> Words {
    words!(
        "give each colour its side and cells, as in exits = {{ red = \"up a1 b1\" }}; or draw a frame of `#` round the board, with a colour for each cell of a gate",
        "请写明每种颜色的门在哪一边、哪几格，例如 exits = {{ \"红\" = \"上 a1 b1\" }}；或者在棋盘外面画一圈 `#`，门的位置写它的颜色"
    )
}

/// A list of tables, or a table with the gates of each colour.
pub(super) fn listed_gates(item: &Item) -> Result<Vec<Gate>> {
    let mut gates = Vec::new();
    match &item.data {
        Data::Table(colours) if colours.get("side").is_none() => {
            for colour in colours.items.iter() {
                for entry in colour.one_or_more() {
                    let mut gate = match &entry.data {
                        Data::Table(table) => gate_in_table(table)?,
                        _ => gate_in_words(entry)?,
                    };
                    gate.takes.push(plain_name(&colour.key));
                    gates.push(gate);
                }
            }
        }
        _ => {
            for entry in item.one_or_more() {
                let table = entry.table().map_err(|it| it.hint(how_to_give_gates()))?;
                gates.push(gate_in_table(table)?);
            }
        }
    }
    Ok(gates)
}

fn plain_name(name: &str) -> String {
    plain_spelling(&String::from_iter(name.trim().chars().map(plain_form)))
}

fn lower_words(text: &str) -> Vec<String> {
    let text = String::from_iter(text.chars().map(plain_form)).to_lowercase();
    let text = text.replace(" - ", "-");
    let words = text
        .split([' ', ',', ':', '\n'])
        .filter(|it| !it.is_empty());
    words.map(str::to_owned).collect()
}

fn gate_in_table(table: &Table) -> Result<Gate> {
    let side = table.require("side", "side = \"up\"")?;
    let names = |keys: &[&str]| -> Result<Vec<String>> {
        let items = keys.iter().filter_map(|key| table.get(key));
        items.flat_map(Item::one_or_more).map(name_of).collect()
    };
    let takes = names(&["colour", "color", "pieces"])?;
    Ok(Gate {
        side: (!side.is_word("all"))
            .then(|| side::read(side))
            .transpose()?,
        cells: lower_words(&names(&["cells"])?.join(" ")),
        takes: takes.iter().map(|name| plain_name(name)).collect(),
    })
}

/// Such as `up a1 b1`.
fn gate_in_words(item: &Item) -> Result<Gate> {
    let text = item.text()?;
    let mut cells = lower_words(text);
    let sides = Vec::from_iter(cells.iter().filter_map(|word| side::named(word)));
    let [side] = sides[..] else {
        let cause = words!(
            "a gate lies on one side, and `{text}` does not say which",
            "门要在某一条边上，而从 `{text}` 看不出是哪一边"
        );
        return Err(item.error(cause).hint(how_to_give_gates()));
    };
    cells.retain(|word| side::named(word).is_none());
    let (side, takes) = (Some(side), Vec::new());
    Ok(Gate { side, cells, takes })
}

/// What lies inside the frame, and a gate for each stretch of one name in it.
pub(super) fn unframed(framed: &Grid) -> Result<(Grid, Vec<Gate>)> {
    let size @ (rows, columns) = (framed.rows.len(), framed.width());
    let ring = |side: Side| {
        let cells = (0..side.length(size)).map(|line| side.cell(line, 0, size));
        Vec::from_iter(cells.map(|(row, column)| framed.rows[row][column].as_str()))
    };
    let is_frame = |side| {
        matches!(ring(side)[..], ["#", _, .., "#"])
            && !ring(side).iter().any(|it| *it != "0" && super::is_gap(it))
    };
    if !Side::ALL.into_iter().all(is_frame) {
        let cause = words!(
            "the level has no gates: `exits` is missing, and the picture has no frame",
            "这一关没有门：既没有 `exits`，图案也没有外框"
        );
        return Err(Error::new(cause).hint(how_to_give_gates()));
    }
    let inner_size = (rows - 2, columns - 2);
    let mut gates = Vec::new();
    for side in Side::ALL {
        let signs = Vec::from_iter(ring(side).into_iter().skip(1).zip(0..));
        for stretch in signs
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|it| it[0].0 != "#")
        {
            let cells = stretch.iter().map(|&(_, it)| side.cell(it, 0, inner_size));
            gates.push(Gate {
                side: Some(side),
                cells: cells.map(|(row, column)| cell_name(row, column)).collect(),
                takes: vec![colour_of(stretch[0].0).to_owned()],
            });
        }
    }
    let inside = framed.rows[1..rows - 1].iter();
    let inside = Vec::from_iter(inside.map(|row| row[1..columns - 1].to_vec()));
    Ok((inside.into(), gates))
}

/// Puts the gates into the terms of this board.
pub(super) fn fit_to(grid: &Grid, gates: &mut [Gate]) -> Result<()> {
    if gates
        .iter()
        .map(|gate| gate.takes.len().max(1))
        .sum::<usize>()
        > MOST_GATES
    {
        let cause = words!(
            "the level has more than {MOST_GATES} gates",
            "这一关的门超过了 {MOST_GATES} 个"
        );
        return Err(Error::new(cause).hint(words!("use fewer", "请减少门的数量")));
    }
    let colours = BTreeSet::from_iter(grid.pieces().into_keys().map(colour_of));
    let taken = BTreeSet::from_iter(gates.iter().flat_map(|gate| gate.takes.clone()));
    // `red` takes the blocks `R`, and the other way round, where no other colour begins so.
    let abbreviates = |letter: &str, name: &str| {
        letter.len() == 1
            && name.starts_with(&letter.to_ascii_lowercase())
            && named_colour(name).is_some()
    };
    let is_pair = |a: &str, b: &str| are_alike(a, b) || abbreviates(a, b) || abbreviates(b, a);
    for gate in gates {
        for name in &mut gate.takes {
            if let [colour] = Vec::from_iter(colours.iter().filter(|it| is_pair(it, name)))[..]
                && taken.iter().filter(|it| is_pair(it, colour)).count() == 1
            {
                (*colour).clone_into(name);
            }
        }
        if let Some(side) = gate.side {
            gate.cells = with_ranges_spelled(&gate.cells, side, (grid.rows.len(), grid.width()));
        }
    }
    Ok(())
}

/// `a1 b1 c1` for `a1-c1`.
fn with_ranges_spelled(words: &[String], side: Side, size: (usize, usize)) -> Vec<String> {
    let edge = (0..side.length(size)).map(|line| side.cell(line, 0, size));
    let edge = Vec::from_iter(edge.map(|(row, column)| cell_name(row, column)));
    let range = |word: &String| {
        let (first, last) = word.split_once(['-', '~'])?;
        let [first, last] = [first, last].map(|end| edge.iter().position(|cell| cell == end));
        Some(edge[first?.min(last?)..=first?.max(last?)].to_vec())
    };
    let (mut cells, mut seen) = (Vec::new(), BTreeSet::new());
    for word in words {
        let spelled = range(word).unwrap_or_else(|| vec![word.clone()]);
        cells.extend(spelled.into_iter().filter(|cell| seen.insert(cell.clone())));
    }
    cells
}
