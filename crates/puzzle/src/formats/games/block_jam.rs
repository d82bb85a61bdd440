//! Levels of Block Jam: blocks named by colour, each of which leaves by a gate of that colour.

use super::colours::{self, Digits, colour_of};
use super::gates::{Gate, fit_to, listed_gates, no_gate, unframed};
use super::grid::{Gaps, Grid};
use super::level::{Level, toml_list};
use super::{Assumption, ReadLevel};
use crate::kinds::board::cell_name;
use crate::language::error::Result;
use crate::words;
use std::collections::BTreeSet;

pub(super) fn read(level: &Level) -> Result<ReadLevel> {
    let (typed, mut assumed) = colours::read(level.start, Digits::NumberBlocks)?;
    let (mut typed, shape) = typed.unfolded()?;
    assumed.extend(shape);
    let mut gates = match level.table.get("exits") {
        Some(item) => listed_gates(item)?,
        None => {
            let gates;
            (typed, gates) = unframed(&typed)?;
            assumed.push(Assumption::WithAdvice(
                words!(
                    "The outer ring of the picture was read as walls and gates",
                    "图案最外面一圈被当作墙和门"
                ),
                words!(
                    ", so a1 is the top left cell inside it.",
                    "，因此 a1 是圈内左上角的格子。"
                ),
            ));
            gates
        }
    };
    let gaps = Gaps::of(&typed, &[])?;
    let typed = typed.map(|name| gaps.plain(name));
    assumed.extend(gaps.assumed);
    fit_to(&typed, &mut gates)?;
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
