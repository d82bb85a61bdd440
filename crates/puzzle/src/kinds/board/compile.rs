//! A board's file to its model.

use super::Board;
use super::blocks::BlockRanges;
use super::classify::{classify, lexicon};
use super::floor::{Floor, read_portals};
use super::geometry::Geometry;
use super::goal::Goal;
use super::moves::{Ground, Grounder};
use super::notation::Notation;
use super::picture::Picture;
use super::piece_counts::trends;
use super::position::{anchors, read_state, state_of};
use super::rules::{Rule, RuleReader};
use super::scope::piece_vocabulary;
use crate::context::Context;
use crate::kinds::kind::Compiled;
use crate::language::error::Result;
use crate::language::expr::Scope;
use crate::language::file::{Item, Table, keys};
use crate::{Error, State, words};
use fewest_model::{Condition, Model};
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
        board.ranges = Some(BlockRanges::new(
            context,
            &board.geometry,
            &board.classes,
            &board.rules,
            &starts,
        )?);
    }
    let Ground {
        moves,
        actions,
        stages,
        stage_actions,
        guards,
    } = ground_moves(&board, context)?;
    (board.actions, board.stage_actions, board.guards) = (actions, stage_actions, guards);
    board.notation = Notation::read(&context.table, &board)?;

    let mut domains = vec![board.classes.size(); board.geometry.len()];
    domains.extend((board.turns.len() > 1).then_some(board.turns.len() as u32));
    let scope = Scope::on_board(&board);
    let never = board
        .never
        .iter()
        .map(|rule| context.compiler.condition(rule, &scope));
    let never = never.collect::<Result<_, _>>()?;
    let goal_when = context.goal_when(&scope)?;
    let guide = context.guide(&scope)?;
    let mut goals: Vec<Condition> = board.goals.iter().map(Goal::condition).collect();
    if goals.is_empty() {
        goals.push(Condition::default());
    }
    // Work folders know a puzzle by its model, so that of an older kind of file stays as it is.
    let is_grid_game = is_grid_game(&context.table, &board.rules);
    for goal in &mut goals {
        if is_grid_game {
            goal.require(board.counts_as_tests(goal_when.clone()));
            *goal = board.pin_pieces(goal, &from.as_ref().unwrap_or(&start).values);
        } else {
            goal.require(goal_when.clone());
        }
    }
    board.shown_goals = goals.clone();
    if is_grid_game {
        goals = goals
            .into_iter()
            .flat_map(|goal| board.last_piece_goals(goal))
            .collect();
    }
    let mut model = Model {
        domains,
        start: start.values,
        moves,
        stages,
        never,
        goals,
        guide,
        ..Model::default()
    };
    if board.turns.len() > 1 && model.has_runs() {
        model.turn = Some(board.geometry.len());
    }
    board.model = model.has_consequences().then(|| model.clone());
    board.layout = Arc::new(board.drawn_layout(context));
    let kind = Box::new(board);
    Ok(Compiled { model, kind })
}

/// Whether it has a floor, consequences, or any of the moves that go with them.
fn is_grid_game(table: &Table, rules: &[Rule]) -> bool {
    let is_new = |rule: &Rule| {
        let is_new_pattern = rule.pattern().map(|pattern| !pattern.is_plain());
        is_new_pattern.unwrap_or(!rule.moves_one_piece())
            || rule.leaves.is_some()
            || rule.when.is_some()
            || rule.name.is_some()
            || rule.free
    };
    ["game", "floor", "then", "portals"]
        .iter()
        .any(|key| table.get(key).is_some())
        || rules.iter().any(is_new)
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
    for item in goal_items(context)? {
        context.spend(geometry.len() * 8, item.span)?;
        pictures.push(Picture::read(item, grid, context)?);
    }
    let marks = pictures
        .iter()
        .map(|picture| geometry.marks_of(picture, &words!("the goal", "目标")));
    let marks = marks.collect::<Result<Vec<_>>>()?;

    geometry.layout.portals = read_portals(context, &geometry)?;
    let floor = Floor::read(context, &geometry)?;
    let lexicon = lexicon(context, &start, &floor)?;
    let classes = classify(context, &geometry, &start, &marks, &lexicon)?;
    let reader = RuleReader {
        context,
        layout: &geometry.layout,
        classes: &classes,
        floor: &floor,
        lexicon: &lexicon,
    };
    let (rules, turns) = (reader.rules()?, reader.turns()?);
    check_something_is_pushed(context, &rules)?;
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
        vocabulary: piece_vocabulary(&classes),
        geometry,
        classes,
        floor,
        rules,
        turns,
        goals,
        fixed_counts: Vec::new(),
        stage_actions: Vec::new(),
        guards: Default::default(),
        model: None,
        shown_goals: Vec::new(),
        ranges: None,
        actions: Vec::new(),
        notation: None,
        moves_from: Default::default(),
        steering: Default::default(),
    };
    Ok((board, start))
}

/// Under the metric `push` steps are free, so a puzzle of nothing else would take "0 moves".
fn check_something_is_pushed(context: &Context, rules: &[Rule]) -> Result<()> {
    if context.metric != Some("push") || rules.iter().any(|rule| !rule.free && !rule.is_consequence)
    {
        return Ok(());
    }
    let cause = words!(
        "the metric `push` counts only pushes, and nothing is pushed in this puzzle",
        "计步方式 `push` 只计推的次数，而这个谜题里没有推的走法"
    );
    let written = context
        .table
        .get("metric")
        .filter(|item| item.is_word("push"));
    let error = written.map_or_else(
        || Error::new(cause.clone()),
        |item| item.error(cause.clone()),
    );
    Err(error.hint(words!(
        "use the metric `move`, `line` or `piece`",
        "请改用 `move`、`line` 或 `piece`"
    )))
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

fn goal_items(context: &Context) -> Result<&[Item]> {
    let table = &context.table;
    let goals = table.get("goal").map_or(&[][..], Item::one_or_more);
    if goals.is_empty() && table.get("goal_when").is_none() {
        context.allow_no_goal(table.span, "goal = \".BA/AB.\"")?;
    }
    Ok(goals)
}

fn ground_moves(board: &Board, context: &Context) -> Result<Ground> {
    let mut moves = Grounder::new(context, board);
    for (number, rule) in board
        .rules
        .iter()
        .enumerate()
        .filter(|(_, rule)| !rule.is_dropped)
    {
        match &board.ranges {
            Some(ranges) => moves.ground_on_blocks(number, rule, ranges)?,
            None => moves.ground_on_cells(number, rule)?,
        }
    }
    moves.finish()
}
