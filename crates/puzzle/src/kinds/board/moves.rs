//! The list of a board's moves as it grows: what each means, and what may forbid it.

use super::Board;
use super::consequences::is_idle;
use super::direction::Direction;
use super::geometry::{CellId, Geometry};
use super::pattern::Pattern;
use super::piece_classes::PieceClasses;
use super::rules::Rule;
use crate::context::Context;
use crate::language::error::{Result, Span};
use crate::language::expr::Formula;
use fewest_model::{Expr, Move, Stage, Value, ValueSet, VarId};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

/// What one of the model's moves is on the board.
#[derive(Clone, Copy)]
pub(super) struct Action {
    /// An index into the rules.
    pub rule: usize,
    /// Where the piece's first cell goes from and to; or the first and last cell of a pattern, unless
    /// it has rows and carries its mover.
    pub from: CellId,
    pub to: CellId,
    /// The first cell of a pattern; for any other move, `from`.
    pub anchor: CellId,
    /// `None` for a tap, and for a pattern of one cell whose direction does not matter.
    pub direction: Option<Direction>,
    /// Equal for moves that go the same way.
    pub course: usize,
    /// The group that makes it, where groups take turns.
    pub turn: Option<Value>,
    /// For a pattern: the length of its run, and whether it lies as its mirror image.
    pub run: usize,
    pub is_mirrored: bool,
    pub detail: Detail,
}

/// What tells an action from others of its rule on the same cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    None,
    /// The piece leaves the board. Its `to` is its `from`.
    Exit,
    /// Of a cycle.
    Power(i64),
    /// What a flood paints with.
    Paint(Value),
}

impl Action {
    pub fn at(rule: usize, cell: CellId, turn: Option<Value>) -> Self {
        Self {
            rule,
            from: cell,
            to: cell,
            anchor: cell,
            direction: None,
            course: 0,
            turn,
            run: 1,
            is_mirrored: false,
            detail: Detail::None,
        }
    }

    pub fn is_exit(&self) -> bool {
        self.detail == Detail::Exit
    }

    pub fn heading(self, direction: Direction, course: usize) -> Self {
        Self {
            direction: Some(direction),
            course,
            ..self
        }
    }
}

/// The rules of a board as the model's moves and stages, each with what it is on the board.
#[derive(Default)]
pub(super) struct Ground {
    pub moves: Vec<Move>,
    pub actions: Vec<Action>,
    pub stages: Vec<Stage>,
    pub stage_actions: Vec<Vec<Action>>,
    pub guards: Guards,
}

/// For the first and last cell of a move, what may forbid it that its pieces do not show.
pub(super) type Guards = HashMap<(CellId, CellId), Vec<Guard>>;

#[derive(PartialEq)]
pub(super) struct Guard {
    pub rule: usize,
    pub is_exit: bool,
    pub check: Check,
    pub holds: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Check {
    When,
    /// That `set` keeps this variable within its `one_of`.
    Fits(VarId),
}

/// A rule, and as much of an action's first cell and direction as its expressions read.
type View = (usize, Option<CellId>, Option<Direction>);

pub(super) struct Grounder<'a> {
    pub geometry: &'a Geometry,
    pub classes: &'a PieceClasses,
    pub board: &'a Board,
    pub context: &'a Context,
    pub rules: &'a [Rule],
    turns: &'a [ValueSet],
    /// Whether some consequence follows the direction of the move, and so asks what was written.
    pub has_followers: bool,
    /// Whether a move that changes nothing could still set something off.
    has_aftermath: bool,
    /// Each value of a cell, made once.
    constants: Vec<Expr>,
    /// The slants of leaps that follow none of the eight directions.
    slants: Vec<(isize, isize)>,
    pub ground: Ground,
    pub consequences: Vec<(Action, Move)>,
    /// What `when` and `set` have been compiled to.
    whens: HashMap<View, Expr>,
    pub settings: HashMap<View, Move>,
    /// The moves of patterns with rows, which may be the same when turned.
    seen: HashSet<(usize, Option<Direction>, Option<Value>, Move)>,
}

impl<'a> Grounder<'a> {
    pub fn new(context: &'a Context, board: &'a Board) -> Self {
        let Board {
            geometry,
            classes,
            rules,
            turns,
            ..
        } = board;
        let kept = || rules.iter().filter(|rule| !rule.is_dropped);
        Self {
            geometry,
            classes,
            board,
            context,
            rules,
            turns,
            has_followers: kept().any(|rule| rule.follows_move),
            has_aftermath: kept().any(|rule| rule.is_consequence)
                || !geometry.layout.portals.is_empty(),
            constants: (0..classes.size())
                .map(|value| Expr::constant(value.into()))
                .collect(),
            slants: Vec::new(),
            ground: Ground::default(),
            consequences: Vec::new(),
            whens: HashMap::new(),
            settings: HashMap::new(),
            seen: HashSet::new(),
        }
    }

    pub fn constant(&self, value: Value) -> Expr {
        self.constants[value as usize].clone()
    }

    /// What to blame for too many moves.
    fn span(&self) -> Span {
        let moves = self.context.table.get("moves");
        moves.map_or(self.context.table.span, |item| item.span)
    }

    pub fn spend(&self, units: usize) -> Result<()> {
        self.context.spend(units, self.span())
    }

    pub fn keep(&self, units: usize) -> Result<()> {
        self.context.keep(units, self.span())
    }

    /// Those of a rule's pieces that move in each turn. With fewer than two groups there is no turn to keep.
    pub fn sides(&self, rule: &Rule) -> Vec<(Option<Value>, ValueSet)> {
        let pieces = &rule.pieces;
        match self.turns {
            _ if rule.is_consequence => vec![(None, pieces.clone())],
            [] => vec![(None, pieces.clone())],
            [only] => vec![(None, pieces.intersection(only))],
            groups => (0..)
                .map(Some)
                .zip(groups.iter().map(|group| pieces.intersection(group)))
                .collect(),
        }
    }

    pub fn course_of_leap(&mut self, down: isize, right: isize) -> usize {
        let direction = Direction::towards(down, right);
        if direction.is_orthogonal() || down.abs() == right.abs() {
            return direction.index();
        }
        let is_parallel = |&(d, r): &(isize, isize)| {
            d * right == r * down && Direction::towards(d, r) == direction
        };
        let slant = self.slants.iter().position(is_parallel).unwrap_or_else(|| {
            self.slants.push((down, right));
            self.slants.len() - 1
        });
        8 + slant
    }

    /// Whether the same rewrite may do different things in different directions.
    pub fn depends_on_direction(&self, rule: &Rule) -> bool {
        let sets_direction = self.has_followers && !rule.is_consequence;
        sets_direction || rule.follows_move || rule.reads("direction") || rule.reads("ahead")
    }

    /// Adds a move or a consequence, once it has its rule's `when` and `set`, and has passed the portals.
    pub fn add(&mut self, action: Action, ground: Move) -> Result<()> {
        self.add_staged(action, ground, None)
    }

    /// As [`Self::add`]. For a move that works through its stages, `stirs` is 1 where they change something.
    pub fn add_staged(
        &mut self,
        action: Action,
        mut ground: Move,
        stirs: Option<Expr>,
    ) -> Result<()> {
        let rule = &self.rules[action.rule];
        if let (None, Some(stirs)) = (&rule.set, &stirs) {
            ground.condition.require(stirs.clone());
        }
        self.spend(ground.condition.tests().len() + ground.effects.len())?;
        if ground.condition.is_impossible() {
            return Ok(());
        }
        if let Some(when) = &rule.when {
            let holds = self.guard(&action, when)?;
            ground.condition.require(holds);
        }
        let Some(set) = rule
            .set
            .as_ref()
            .filter(|_| !ground.condition.is_impossible())
        else {
            return self.add_case(action, ground);
        };
        for mut case in self.with_settings(&action, set, &ground)? {
            if let Some(stirs) = &stirs {
                let changes = Expr::any([self.changes(&case), stirs.clone()]);
                case.condition.require(changes);
            }
            self.add_case(action, case)?;
        }
        Ok(())
    }

    fn add_case(&mut self, action: Action, mut ground: Move) -> Result<()> {
        let rule = &self.rules[action.rule];
        // A piece that goes out may leave its like behind, and so change nothing.
        let is_replaced = action.is_exit() && rule.leaves.is_some();
        let rewrites =
            is_replaced || !rule.moves_one_piece() && !rule.together && !rule.acts_on_regions();
        if rewrites {
            let changes = self.changes(&ground);
            let could_pass = (is_replaced || rule.set.is_some()) && action.turn.is_some();
            if self.has_aftermath || could_pass || changes.as_const() == Some(0) {
                ground.condition.require(changes);
            }
        }
        for mut case in self.through_portals(ground)? {
            if !self.has_followers && (rewrites || self.has_aftermath) {
                let mut effects = std::mem::take(&mut case.effects);
                effects.retain(|effect| !is_idle(&case, effect));
                case.effects = effects;
            }
            self.push(action, case)?;
        }
        Ok(())
    }

    pub fn view_of(&self, action: &Action) -> View {
        let rule = &self.rules[action.rule];
        let reads = |name| rule.reads(name) || rule.reads("ahead");
        let cell = Some(action.anchor).filter(|_| reads("source"));
        (
            action.rule,
            cell,
            action.direction.filter(|_| reads("direction")),
        )
    }

    fn guard(&mut self, action: &Action, when: &Formula) -> Result<Expr> {
        let holds = match self.whens.entry(self.view_of(action)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                let holds = self
                    .context
                    .guard(when, &self.board.scope_of(self.context, action))?;
                place.insert(self.board.counts_as_tests(holds)).clone()
            }
        };
        self.note_check(action, Check::When, holds.clone())?;
        Ok(holds)
    }

    /// Keeps a reason for refusing this action, for where `holds` is 0.
    pub fn note_check(&mut self, action: &Action, check: Check, holds: Expr) -> Result<()> {
        self.keep(holds.size() as usize)?;
        if self.rules[action.rule].is_consequence || holds.as_const() == Some(1) {
            return Ok(());
        }
        let guards = self
            .ground
            .guards
            .entry((action.from, action.to))
            .or_default();
        let (rule, is_exit) = (action.rule, action.is_exit());
        let guard = Guard {
            rule,
            is_exit,
            check,
            holds,
        };
        if guards.last() != Some(&guard) {
            guards.push(guard);
        }
        Ok(())
    }

    pub fn push(&mut self, action: Action, mut ground: Move) -> Result<()> {
        let rule = &self.rules[action.rule];
        if ground.condition.is_impossible() {
            return Ok(());
        }
        self.keep(30 + 5 * (ground.condition.tests().len() + ground.effects.len()))?;
        ground.effects.sort_by_key(|effect| effect.var);
        if rule.is_consequence {
            self.consequences.push((action, ground));
            return Ok(());
        }
        if rule.pattern().is_some_and(Pattern::has_rows) {
            let direction = action.direction.filter(|_| self.has_followers);
            if !self
                .seen
                .insert((action.rule, direction, action.turn, ground.clone()))
            {
                return Ok(());
            }
        }
        if rule.cost != 1 {
            ground.cost = Expr::constant(rule.cost);
        }
        ground.free = rule.free;
        self.ground.moves.push(ground);
        self.ground.actions.push(action);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Ground> {
        self.check_costs()?;
        self.join_runs()?;
        self.take_turns()?;
        self.attach_consequences()?;
        Ok(self.ground)
    }
}
