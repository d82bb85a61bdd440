//! A board's file to its model.

use super::Board;
use super::blocks::BlockRanges;
use super::classify::{classify, is_a_picture, lexicon};
use super::floor::{Floor, read_portals};
use super::geometry::Geometry;
use super::goal::Goal;
use super::legend::Legend;
use super::moves::{Ground, Grounder};
use super::notation::Notation;
use super::picture::Picture;
use super::piece_counts::trends;
use super::position::{anchors, state_of};
use super::rules::{Rule, RuleReader};
use super::scope::piece_vocabulary;
use crate::context::Context;
use crate::kinds::kind::Compiled;
use crate::kinds::variables::Variables;
use crate::language::error::Result;
use crate::language::file::{Item, Table, keys};
use crate::{Error, State, words};
use fewest_model::{Condition, Model};
use fewest_scene::{Grid, Layout};
use std::sync::Arc;

pub(super) fn compile(context: &Context) -> Result<Compiled> {
    let (mut board, start) = read(context)?;
    let from = context.from.as_ref();
    let from = from.map(|text| board.read_any_state(text)).transpose()?;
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

    let scope = board.scope();
    let never = board
        .never
        .iter()
        .map(|rule| context.compiler.condition(rule, &scope));
    let never = never.collect::<Result<_, _>>()?;
    let goal_when = context.goal_when(&scope)?;
    let guide = board.guide(context)?;
    let mut goals: Vec<Condition> = board.goals.iter().map(Goal::condition).collect();
    if goals.is_empty() {
        goals.push(Condition::default());
    }
    let mut written = goals.clone();
    (written.iter_mut()).for_each(|goal| goal.require(goal_when.clone()));
    for goal in &mut goals {
        goal.require(board.counts_as_tests(goal_when.clone()));
        *goal = board.pin_pieces(goal, &from.as_ref().unwrap_or(&start).values);
    }
    board.is_stored_as_written = !is_grid_game(&context.table, &board.rules);
    board.shown_goals = if board.is_stored_as_written {
        written
    } else {
        goals.clone()
    };
    let goals = Vec::from_iter(
        goals
            .into_iter()
            .flat_map(|goal| board.last_piece_goals(goal)),
    );
    let mut model = Model {
        domains: board.domains.clone(),
        start: start.values,
        grid: Some(Arc::clone(&board.grid)),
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
    [
        "game", "floor", "then", "portals", "exits", "state", "legend",
    ]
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
    let item = table.require("start", "start = \"AB./.BA\"")?;
    let (mut start, legend) = (Picture::read(item, grid, context)?, Legend::read(table)?);
    let floors = legend.separate(&mut start);
    let mut geometry = Geometry::new(grid, &start, table)?;
    geometry.layout.blocks = has_blocks(table, grid)?;
    let start = geometry.marks_of(&start, &words!("the start", "起始图案"))?;
    let mut pictures = Vec::new();
    for item in goal_items(context)? {
        context.spend(geometry.len() * 8, item.span)?;
        pictures.push(
            match item.is_word("empty") && !is_a_picture(context, &geometry, &start, item) {
                true => geometry.empty_picture(item.span),
                false => Picture::read(item, grid, context)?,
            },
        );
    }
    let marks = pictures
        .iter()
        .map(|picture| geometry.marks_of(picture, &words!("the goal", "目标")));
    let marks = marks.collect::<Result<Vec<_>>>()?;

    geometry.layout.portals = read_portals(context, &geometry)?;
    let floor = Floor::read(context, &geometry, floors)?;
    let lexicon = lexicon(context, &start, &floor)?;
    let classes = classify(context, &geometry, &start, &marks, &lexicon)?;
    for marks in &marks {
        legend.check_has_no_signs(marks, &classes)?;
    }
    let groups = table
        .get("turns")
        .map_or(0, |turns| turns.one_or_more().len());
    let mut start = state_of(&geometry, &classes, &start, groups)?;
    let mut model = Model {
        domains: vec![classes.size(); geometry.len()],
        ..Model::default()
    };
    model.domains.extend((groups > 1).then_some(groups as u32));
    let variables = table
        .get("state")
        .map(|_| Variables::read(context, &mut model));
    let variables = variables.transpose()?.unwrap_or_default();
    // Only the variables have given the model a start.
    let Model {
        domains,
        start: usual_values,
        ..
    } = model;
    start.values.extend(&usual_values);
    let reader = RuleReader {
        context,
        geometry: &geometry,
        variables: &variables,
        start: &start.values[..geometry.len()],
        layout: &geometry.layout,
        classes: &classes,
        floor: &floor,
        lexicon: &lexicon,
    };
    let (rules, turns) = (reader.rules()?, reader.turns()?);
    let exits = reader.exits(&rules)?;
    check_something_is_pushed(context, &rules)?;
    let fitting = classes.all.iter().map(|class| class.shape.len().pow(2));
    context.spend(fitting.sum::<usize>() * pictures.len(), table.span)?;
    let goals = marks
        .iter()
        .zip(&pictures)
        .map(|(marks, picture)| Goal::new(&geometry, &classes, marks, picture.span));
    let goals = goals.collect::<Result<_>>()?;
    let board = Board {
        grid: Arc::new(geometry.grid()),
        layout: Arc::new(Layout {
            pieces: classes.names.clone(),
            ..geometry.layout.clone()
        }),
        trends: trends(&classes, &rules, &exits),
        has_straight_runs: matches!(context.metric, Some("line" | "piece")),
        never: context.formulas("never")?,
        vocabulary: piece_vocabulary(&classes),
        geometry,
        classes,
        floor,
        legend,
        exits,
        variables,
        usual_values,
        domains,
        is_ready_made: table.get("game").is_some(),
        rules,
        turns,
        goals,
        fixed_counts: Vec::new(),
        stage_actions: Vec::new(),
        guards: Default::default(),
        model: None,
        shown_goals: Vec::new(),
        is_stored_as_written: false,
        ranges: None,
        actions: Vec::new(),
        notation: None,
        move_names: Default::default(),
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
