//! A board's file to its model.

use super::Board;
use super::blocks::Ranges;
use super::classify::classify;
use super::geometry::{Geometry, parse_cell_name};
use super::goal::Goal;
use super::moves::Moves;
use super::notation::Notation;
use super::picture::{EMPTY, OFF, Picture, UNNAMED};
use super::piece_counts::trends;
use super::position::{anchors, read_state, state_of};
use super::rules::Reader;
use crate::context::Context;
use crate::error::Result;
use crate::expr::{Cells, Scope};
use crate::file::{Item, Table, keys};
use crate::kind::Compiled;
use crate::names::no_goal;
use crate::{State, words};
use fewest_model::{Condition, Expr, Model, Move};
use fewest_scene::{Grid, Layout};
use std::sync::Arc;

pub(super) fn compile(context: &Context) -> Result<Compiled> {
    let (mut board, start) = read(context)?;
    let from = context.from.as_ref();
    let from =
        from.map(|text| read_state(&board.geometry, &board.classes, board.turns.len(), text));
    let from = from.transpose()?;
    if from.is_none() {
        let mut miscounts = board
            .goals
            .iter()
            .filter_map(|goal| board.miscount(goal, &start.values, false));
        miscounts.next().map_or(Ok(()), Err)?;
    }
    if board.layout.blocks {
        let starts: Vec<_> = anchors(&start)
            .chain(from.iter().flat_map(anchors))
            .collect();
        board.ranges = Some(Ranges::new(
            context,
            &board.geometry,
            &board.classes,
            &board.rules,
            &starts,
        )?);
    }
    let moves = ground_moves(&mut board, context)?;
    board.notation = Notation::read(&context.table, &board)?;

    let mut domains = vec![board.classes.size(); board.geometry.len()];
    domains.extend((board.turns.len() > 1).then_some(board.turns.len() as u32));
    let scope = Scope::on_board(&board);
    let never = board
        .never
        .iter()
        .map(|rule| context.compiler.condition(rule, &scope));
    let never = never.collect::<Result<_, _>>()?;
    let mut goals: Vec<Condition> = board.goals.iter().map(Goal::condition).collect();
    if goals.is_empty() {
        goals.push(Condition::default());
    }
    let goal_when = context.goal_when(&scope)?;
    goals
        .iter_mut()
        .for_each(|goal| goal.require(goal_when.clone()));
    let well_formed = board.well_formed(&from.as_ref().unwrap_or(&start).values, context)?;
    let mut model = Model {
        domains,
        start: start.values,
        moves,
        never,
        goals,
        well_formed,
        ..Model::default()
    };
    if board.turns.len() > 1 && model.has_runs() {
        model.turn = Some(board.geometry.len());
    }
    board.shown_goals = model.goals.clone();
    let kind = Box::new(board);
    Ok(Compiled { model, kind })
}

/// The board without its moves, and its usual start.
fn read(context: &Context) -> Result<(Board, State)> {
    let table = &context.table;
    let grid = match table.word("grid", keys::GRIDS)? {
        "ring" => Grid::Ring,
        "hex" => Grid::Hex,
        "graph" => Grid::Graph,
        _ => Grid::Square,
    };
    let start = Picture::read(
        table.require("start", "start = \"AB./.BA\"")?,
        grid,
        context,
    )?;
    let mut geometry = Geometry::new(grid, &start, table)?;
    geometry.layout.blocks = has_blocks(table, grid)?;
    let start = geometry.marks_of(&start, &words!("the start", "起始图案"))?;
    let mut pictures = Vec::new();
    for item in goal_items(table)? {
        context.spend(geometry.len() * 8, item.span)?;
        pictures.push(Picture::read(item, grid, context)?);
    }
    let marks = pictures
        .iter()
        .map(|picture| geometry.marks_of(picture, &words!("the goal", "目标")));
    let marks = marks.collect::<Result<Vec<_>>>()?;

    let classes = classify(context, &geometry, &start, &marks)?;
    let reader = Reader {
        context,
        layout: &geometry.layout,
        classes: &classes,
    };
    let (rules, turns) = (reader.rules()?, reader.turns()?);
    let fitting = classes.all.iter().map(|class| class.shape.len().pow(2));
    context.spend(fitting.sum::<usize>() * pictures.len(), table.span)?;
    let goals = marks
        .iter()
        .zip(&pictures)
        .map(|(marks, picture)| Goal::new(&geometry, &classes, marks, picture.span));
    let goals = goals.collect::<Result<_>>()?;
    let start = state_of(&geometry, &classes, &start, turns.len())?;
    let board = Board {
        layout: Arc::new(Layout {
            pieces: classes.names.clone(),
            ..geometry.layout.clone()
        }),
        trends: trends(&classes, &rules),
        has_straight_runs: matches!(context.metric, Some("line" | "piece")),
        never: context.formulas("never")?,
        geometry,
        classes,
        rules,
        turns,
        goals,
        shown_goals: Vec::new(),
        ranges: None,
        actions: Vec::new(),
        notation: None,
    };
    Ok((board, start))
}

fn has_blocks(table: &Table, grid: Grid) -> Result<bool> {
    match table.get("blocks") {
        Some(item) if item.flag()? && grid != Grid::Square => Err(item
            .key
            .error(words!(
                "blocks need a square grid",
                "滑块只能用在方格棋盘上"
            ))
            .hint(words!(
                "leave out `blocks` or `grid`",
                "请去掉 `blocks` 或 `grid`"
            ))),
        _ => table.flag("blocks"),
    }
}

fn goal_items(table: &Table) -> Result<&[Item]> {
    let goals = table.get("goal").map_or(&[][..], Item::one_or_more);
    if goals.is_empty() && table.get("goal_when").is_none() {
        return Err(no_goal(table.span, "goal = \".BA/AB.\""));
    }
    Ok(goals)
}

fn ground_moves(board: &mut Board, context: &Context) -> Result<Vec<Move>> {
    let mut moves = Moves::new(
        context,
        &board.geometry,
        &board.classes,
        &board.rules,
        &board.turns,
    );
    for (number, rule) in board.rules.iter().enumerate() {
        match &board.ranges {
            Some(ranges) => moves.ground_on_blocks(number, rule, ranges)?,
            None => moves.ground_on_cells(number, rule)?,
        }
    }
    let (moves, actions) = moves.finish()?;
    board.actions = actions;
    Ok(moves)
}

impl Cells for Board {
    fn names(&self) -> Vec<String> {
        let pieces = self.classes.all.iter().filter(|class| class.is_named);
        let pieces = pieces.map(|class| self.classes.seen_as(class.first));
        let mut absent: Vec<&str> = self.classes.absent.iter().map(String::as_str).collect();
        absent.sort_unstable();
        pieces
            .chain(absent)
            .chain([EMPTY, OFF, UNNAMED])
            .map(str::to_owned)
            .collect()
    }

    fn locate(&self, cell: &str) -> Option<(i64, i64)> {
        let (row, index) = parse_cell_name(cell)?;
        self.geometry.rows.get(row)?.get(index)?;
        Some((row as i64, index as i64))
    }

    fn at(&self, row: i64, column: i64) -> Vec<(String, Expr)> {
        let place = usize::try_from(row).ok().zip(usize::try_from(column).ok());
        let Some(cell) = place.and_then(|(row, index)| self.geometry.cell_in_row(row, index))
        else {
            return vec![(OFF.to_owned(), Expr::constant(1))];
        };
        let named = self.classes.all.iter().filter(|class| class.is_named);
        let unnamed = self.classes.all.iter().find(|class| !class.is_named);
        let names = named
            .chain(unnamed)
            .map(|class| self.classes.seen_as(class.first));
        let case = |name: &str| {
            (
                name.to_owned(),
                self.holds(cell, &self.classes.values_seen_as(name)),
            )
        };
        [EMPTY].into_iter().chain(names).map(case).collect()
    }

    fn count(&self, name: &str) -> Expr {
        match name {
            OFF => Expr::constant(
                self.geometry
                    .rows
                    .iter()
                    .flatten()
                    .filter(|cell| cell.is_none())
                    .count() as i64,
            ),
            _ => self.cells_holding(&self.classes.values_seen_as(name)),
        }
    }
}
