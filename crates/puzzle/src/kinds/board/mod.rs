//! Kind `board`: pieces or blocks on a grid.
//!
//! The model has one variable for each cell, in reading order, then one for the turn where groups
//! take turns, then those of `state`. Every cell numbers its values alike (see [`piece_classes`]), so a mirror image of
//! the board is a plain permutation of variables and values. The floor is no variable: it decides
//! which moves exist.

mod blocks;
mod brief;
mod brief_moves;
mod cars;
mod classify;
mod compile;
mod consequences;
mod count_tests;
mod counting;
mod cycles;
mod direction;
mod drags;
mod exits;
mod floor;
mod geometry;
mod goal;
mod grid_keys;
mod ground;
mod ground_groups;
mod ground_patterns;
mod legend;
mod lurd;
mod move_checker;
mod moves;
mod narrate;
mod notation;
mod outline;
mod pattern;
mod pattern_syntax;
mod picture;
mod piece_classes;
mod piece_counts;
mod position;
mod proof_words;
mod reading;
mod reading_directions;
mod reading_groups;
mod region_words;
mod regions;
mod rules;
mod runs;
mod scope;
mod settings;
mod steering;
mod trace;
mod unused_keys;

pub(crate) use geometry::cell_name;

use crate::answers::grammar::{Cursor, Lexicon, Phrase};
use crate::kinds::kind::{Format, Kind, Narrator, NewLevels, Pictures, Reader};
use crate::language::error::Result;
use crate::language::file::{Text, keys};
use crate::{State, Words, words};
use fewest_model::{Condition, Model, Move, MoveId, Proof, Step, Value, ValueSet, VarId, Weights};
use fewest_scene::{Content, Grid, Layout, Motion, Scene};
use std::sync::{Arc, OnceLock};

pub(crate) const FORMAT: Format = Format {
    name: "board",
    keys: keys::BOARD,
    needs: &[&["start"], &["moves"], &["goal", "goal_when"]],
    unused_keys: unused_keys::unused_keys,
    compile: compile::compile,
};

struct Board {
    geometry: geometry::Geometry,
    grid: Arc<fewest_model::Grid>,
    layout: Arc<Layout>,
    classes: piece_classes::PieceClasses,
    /// The names that expressions may compare a cell with.
    vocabulary: crate::language::expr::Vocabulary,
    floor: floor::Floor,
    legend: legend::Legend,
    exits: Vec<exits::Exit>,
    variables: crate::kinds::variables::Variables,
    /// What those hold at the file's start.
    usual_values: Vec<Value>,
    /// The size of each of the model's variables.
    domains: Vec<u32>,
    is_ready_made: bool,
    rules: Vec<rules::Rule>,
    /// The first values of each group's pieces.
    turns: Vec<ValueSet>,
    trends: Vec<piece_counts::Trend>,
    goals: Vec<goal::Goal>,
    /// The goal pictures with whatever `goal_when` says about single cells.
    shown_goals: Vec<Condition>,
    /// Whether work folders and saved games know it by `shown_goals`, which are then not rewritten.
    is_stored_as_written: bool,
    /// How many cells hold each of some values, where the model's goals rely on that.
    fixed_counts: Vec<(Value, usize)>,
    never: Vec<crate::language::expr::Formula>,
    /// Only with blocks.
    ranges: Option<blocks::BlockRanges>,
    /// One for each of the model's moves.
    actions: Vec<moves::Action>,
    /// One for each rule of each of the model's stages.
    stage_actions: Vec<Vec<moves::Action>>,
    guards: moves::Guards,
    /// A copy, only where moves have stages, to replay those.
    model: Option<Model>,
    has_straight_runs: bool,
    notation: Option<notation::Notation>,
    /// These serve the reading of moves, and are made on demand.
    move_names: OnceLock<Vec<String>>,
    moves_from: OnceLock<Vec<Vec<MoveId>>>,
    steering: OnceLock<Option<steering::Steering>>,
}

impl Kind for Board {
    fn write_position(&self, state: &State) -> String {
        self.write_state(state)
    }

    fn read_position(&self, text: &Text) -> Result<State> {
        self.read_state(text)
    }

    fn write_step(&self, _: &State, step: &Step) -> String {
        let own = step
            .moves
            .first()
            .and_then(|&id| self.group_move_text(&self.actions[id]));
        own.unwrap_or_else(|| self.written_route(&self.route(step), self.exit_of(step).is_some()))
    }

    fn fixed_text(&self, id: MoveId, _: &Move) -> Option<String> {
        Some(self.text_of(id))
    }

    /// The cells visited decide a step, unless there are two ways between them and one captures.
    fn steps_can_share_text(&self) -> bool {
        let has_one_way =
            self.rules.len() == 1 && matches!(self.layout.grid, Grid::Square | Grid::Hex);
        let is_open = |rule: &rules::Rule| {
            !rule.moves_one_piece()
                || rule.set.is_some()
                || (rule.captures() || rule.leaves.is_some()) && !has_one_way
        };
        self.rules.iter().any(is_open) || self.model.is_some()
    }

    fn stored_goals(&self) -> Option<&[Condition]> {
        self.is_stored_as_written.then_some(&self.shown_goals)
    }

    fn names_for(&self, values: &[Value]) -> Vec<u32> {
        self.name_blocks(values)
    }

    fn names_after(&self, before: &State, step: &Step) -> Vec<u32> {
        let route = self.route(step);
        let (from, end) = (route[0] as u32, route[route.len() - 1] as u32);
        let to = self.exit_of(step).map_or(end, |_| position::NOWHERE);
        let moved = |&anchor: &u32| if anchor == from { to } else { anchor };
        before.names.iter().map(moved).collect()
    }
}

impl Reader for Board {
    /// A block, a region or a pattern of several rows may be taken by any of its cells.
    fn takes_texts_as_they_are(&self) -> bool {
        !self.layout.blocks && self.region_rules().next().is_none() && !self.has_pattern_of_rows()
    }

    fn read_step(
        &self,
        model: &Model,
        before: &State,
        written: &str,
    ) -> Result<Vec<String>, Words> {
        self.legs(model, before, written)
    }

    fn refusal(&self, model: &Model, before: &State, written: &str) -> Words {
        self.why_not(model, before, written)
    }

    fn lexicon(&self) -> Lexicon {
        self.own_lexicon()
    }

    fn read_phrase<'a>(&'a self, model: &'a Model, cursor: &mut Cursor) -> Option<Phrase<'a>> {
        reading::Grammar::phrase(self, model, cursor)
    }
}

impl Narrator for Board {
    fn broken_rule(&self, _: &State, rule: usize) -> Words {
        crate::kinds::names::forbidden(&self.never[rule])
    }

    fn step_words(&self, before: &State, step: &Step) -> Words {
        self.narrate(before, step)
            .then(self.setting_words(before, step))
    }

    fn brief(&self, prompt: &mut crate::puzzle::prompt::Prompt) {
        self.tell(prompt);
    }

    fn fact_words(&self, var: VarId, value: Option<Value>) -> Words {
        match (var < self.geometry.len(), value) {
            (true, Some(value)) => self.fact(var, value),
            (true, None) => words!(
                "cell {cell}",
                "{cell} 这一格",
                cell = self.geometry.name(var)
            ),
            _ if self.state_vars().contains(&var) => self.variables.fact_words(var, value),
            (false, Some(turn)) => words!("group {n} to move", "轮到第 {n} 组走", n = turn + 1),
            (false, None) => words!("the turn", "轮次"),
        }
    }

    fn scoring_words(&self, weights: &Weights) -> Option<Words> {
        self.scoring(weights)
    }

    fn proof_words(&self, _: &State, proof: &Proof) -> Option<Words> {
        self.board_proof_words(proof)
    }

    fn counting(&self, model: &Model, metric: Option<&str>) -> Option<Words> {
        self.counting_words(model, metric?)
    }

    fn why_stuck(&self, start: &State) -> Option<Words> {
        let is_full = !start.values[..self.geometry.len()].contains(&piece_classes::VACANT);
        (is_full && !self.removes_pieces() && self.rules.iter().any(rules::Rule::moves_one_piece))
            .then(|| {
                words!(
                    ", where every cell is taken (an empty one is written `.`)",
                    "，因为每一格都有棋子（空格要写成 `.`）"
                )
            })
    }

    fn oddity(&self) -> Option<Words> {
        self.lasting_piece_words()
    }

    fn arrows(
        &self,
        model: &Model,
        steps: &mut dyn Iterator<Item = (State, Step)>,
    ) -> Option<String> {
        self.arrow_line(model, steps)
    }

    fn pushes(&self, moves: &[MoveId]) -> Option<u64> {
        let is_push = |&&id: &&MoveId| self.rules[self.actions[id].rule].pattern().is_some();
        let is_sokoban = self.notation == Some(notation::Notation::Lurd);
        is_sokoban.then(|| moves.iter().filter(is_push).count() as u64)
    }

    fn notation_text(&self, steps: &mut dyn Iterator<Item = (State, Step)>) -> Option<String> {
        let notation = self.notation?;
        let each: Vec<String> = steps
            .map(|(before, step)| notation.write(self, &before, &step))
            .collect();
        Some(each.join(if notation == notation::Notation::Rush {
            " "
        } else {
            ""
        }))
    }
}

impl Pictures for Board {
    fn scene(&self, state: &State) -> Scene {
        let variables = self.variables.drawn(&state.values, &self.layout.palette);
        self.scene_of(self.contents(state), variables)
    }

    fn motion(&self, before: &State, step: &Step) -> Motion {
        self.motion_of(before, step)
    }

    fn goal_scenes(&self) -> Vec<Scene> {
        let contents = |goal: &Condition| -> Vec<Content> {
            (0..self.geometry.len())
                .map(|cell| self.goal_content(goal.values_of(cell)))
                .collect()
        };
        let pictures = self.shown_goals.iter().map(contents);
        let telling = pictures.filter(|cells| cells.iter().any(|&cell| cell != Content::Any));
        telling
            .map(|cells| self.scene_of(cells, Vec::new()))
            .collect()
    }
}

impl NewLevels for Board {
    fn level_keys(&self, state: &State, random: Option<&mut fastrand::Rng>) -> Option<String> {
        self.cars_keys(state, random)
    }

    fn wall_plan(&self, start: &State) -> Option<crate::puzzle::wall_plan::WallPlan> {
        (self.layout.grid == Grid::Square).then(|| self.plan_walls(start))
    }

    fn absent_names(&self) -> Vec<(&'static str, Vec<String>)> {
        self.names_from_elsewhere()
    }

    fn well_formed(
        &self,
        model: &Model,
        meter: &fewest_model::Meter,
    ) -> Result<Vec<fewest_model::Expr>> {
        self.count_conditions(&model.start, meter)
    }
}
