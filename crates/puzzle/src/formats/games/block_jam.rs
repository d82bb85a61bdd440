//! Levels of Block Jam: blocks named by colour, and gates that are listed or drawn in a frame.

use super::colours::{self, Digits, are_alike, colour_of, plain_spelling};
use super::grid::{Gaps, Grid, Places};
use super::level::{Level, name_of, toml_list};
use super::side::Side;
use super::{Assumption, ReadLevel};
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::language::file::shape::Shape::{Either, Keys, List, Named, Text};
use crate::language::file::shape::{Key, Shape, key};
use crate::language::file::{Data, Item, Table, plain_form, toml_string};
use crate::{Error, Words, words};
use std::collections::BTreeSet;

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

struct Gate {
    /// All of them, where there is none.
    side: Option<Side>,
    /// None for the whole side.
    cells: Vec<String>,
    /// Colours or blocks; all of them, where there is none.
    takes: Vec<String>,
}

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (typed, mut assumed) = colours::read(level.start, Digits::NumberBlocks)?;
    let (mut typed, shape) = typed.unfolded()?;
    assumed.extend(shape);
    let gates = match level.table.get("exits") {
        Some(item) => listed_gates(item)?,
        None => {
            let gates;
            (typed, gates) = unframed(&typed)?;
            assumed.push(Assumption::from(words!(
                "The outer ring of the picture was read as walls and gates, so a1 is the top left cell inside it.",
                "图案最外面一圈被当作墙和门，因此 a1 是圈内左上角的格子。"
            )));
            gates
        }
    };
    let gaps = Gaps::of(&typed, &[])?;
    let typed = typed.map(|name| gaps.plain(name));
    assumed.extend(gaps.assumed);
    let (grid, singles) = with_blocks_named(&typed, &gates);
    let mut takers = vec![Vec::new(); gates.len()];
    for (name, cells) in grid.pieces() {
        let drawn = &typed.rows[cells[0].0][cells[0].1];
        let own = Vec::from_iter((0..gates.len()).filter(|&it| gates[it].takes(drawn)));
        if own.is_empty() && !level.has_own_goal() {
            return Err(no_gate(colour_of(drawn), &gates));
        }
        let fits = |&gate: &usize| gates[gate].is_wide_enough(&cells);
        if !singles.contains(name) && !own.iter().any(fits) {
            let cell = cell_name(cells[0].0, cells[0].1);
            assumed.push(Assumption::Suspicion(words!(
                "The block `{drawn}` on {cell} is wider than its gates. If it is two blocks that touch, give them different digits.",
                "{cell} 上的方块 `{drawn}` 比它的门宽。如果它其实是挨在一起的两块，请给它们加上不同的数字。"
            )));
        }
        own.iter().for_each(|&gate| takers[gate].push(name));
    }
    let exits = gates.iter().zip(takers).filter(|(_, it)| !it.is_empty());
    let exits = String::from_iter(exits.map(|(gate, blocks)| gate.table(&blocks)));
    let mut keys = grid.line("start");
    if !singles.is_empty() {
        keys += &format!("singles = {}\n", toml_list(&singles));
    }
    Ok(ReadLevel {
        restated: format!("exits = [{exits}]\n"),
        ..ReadLevel::new(keys, assumed)
    })
}

/// Each block with a name of its own, and the exceptions: where a colour has several blocks of one
/// cell, those share its name as `singles`, and so are interchangeable.
fn with_blocks_named(typed: &Grid, gates: &[Gate]) -> (Grid, BTreeSet<String>) {
    let mut grid = typed.with_a_name_for_each_block(|_| false);
    let drawn = |&(row, column): &(usize, usize)| typed.rows[row][column].as_str();
    let is_picked = |name: &str| {
        name != colour_of(name) && (gates.iter()).any(|gate| gate.takes.iter().any(|it| it == name))
    };
    let blocks = grid.pieces().into_values();
    let mut small = Vec::from_iter(blocks.filter(|cells| cells.len() == 1).flatten());
    small.retain(|cell| !is_picked(drawn(cell)));
    small.sort_by_key(|cell| colour_of(drawn(cell)));
    let alike = small.chunk_by(|a, b| colour_of(drawn(a)) == colour_of(drawn(b)));
    let small = Vec::from_iter(alike.filter(|cells| cells.len() > 1).flatten());
    let singles = BTreeSet::from_iter(small.iter().map(|cell| colour_of(drawn(cell)).to_owned()));
    grid = typed.clone();
    for &&(row, column) in &small {
        grid.rows[row][column] = ".".to_owned();
    }
    grid = grid.with_a_name_for_each_block(|name| singles.contains(name));
    for cell in small {
        grid.rows[cell.0][cell.1] = colour_of(drawn(cell)).to_owned();
    }
    (grid, singles)
}

impl Gate {
    fn takes(&self, block: &str) -> bool {
        let is_meant = |name: &String| {
            let number = &name[colour_of(name).len()..];
            are_alike(colour_of(name), colour_of(block))
                && (number.is_empty() || number == &block[colour_of(block).len()..])
        };
        self.takes.is_empty() || self.takes.iter().any(is_meant)
    }

    fn is_wide_enough(&self, block: &Places) -> bool {
        let lines = |side: Side| BTreeSet::from_iter(block.iter().map(|&it| side.line_of(it)));
        self.cells.is_empty() || (self.side).is_none_or(|it| lines(it).len() <= self.cells.len())
    }

    /// As an entry of a board's `exits`.
    fn table(&self, blocks: &[&str]) -> String {
        let (side, pieces) = (self.side.map_or("all", Side::name), toml_list(blocks));
        let cells = match self.cells.join(" ") {
            cells if cells.is_empty() => cells,
            cells => format!("cells = {}, ", toml_string(&cells)),
        };
        format!("{{ side = \"{side}\", {cells}pieces = {pieces} }},")
    }
}

fn no_gate(colour: &str, gates: &[Gate]) -> Error {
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
fn listed_gates(item: &Item) -> Result<Vec<Gate>> {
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
            .then(|| Side::read(side))
            .transpose()?,
        cells: lower_words(&names(&["cells"])?.join(" ")),
        takes: takes.iter().map(|name| plain_name(name)).collect(),
    })
}

/// Such as `up a1 b1`.
fn gate_in_words(item: &Item) -> Result<Gate> {
    let text = item.text()?;
    let mut cells = lower_words(text);
    let sides = Vec::from_iter(cells.iter().filter_map(|word| Side::named(word)));
    let [side] = sides[..] else {
        let cause = words!(
            "a gate lies on one side, and `{text}` does not say which",
            "门要在某一条边上，而从 `{text}` 看不出是哪一边"
        );
        return Err(item.error(cause).hint(how_to_give_gates()));
    };
    cells.retain(|word| Side::named(word).is_none());
    let (side, takes) = (Some(side), Vec::new());
    Ok(Gate { side, cells, takes })
}

/// What lies inside the frame, and a gate for each stretch of one name in it.
fn unframed(framed: &Grid) -> Result<(Grid, Vec<Gate>)> {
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
