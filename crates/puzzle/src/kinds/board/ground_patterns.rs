//! Patterns grounded on cells: each way in which one can lie on the board, and its moves there.

use super::Board;
use super::direction::{Direction, Directions};
use super::geometry::CellId;
use super::ground::MOST_SPELLED_OUT;
use super::moves::{Action, Grounder};
use super::pattern::{Pattern, Token};
use super::piece_classes::VACANT;
use super::rules::Rule;
use crate::language::error::Result;
use fewest_model::{Move, ValueSet};
use fewest_scene::Grid;

/// The cell under each place of a pattern; `None` off the board.
pub(super) type Placement = Vec<Option<CellId>>;

impl Board {
    /// Where a pattern without a run lies for this action, unless a thin wall cuts through it.
    pub fn placement(&self, action: &Action, pattern: &Pattern) -> Option<Placement> {
        let (geometry, length) = (&self.geometry, pattern.before.len());
        let Some(direction) = action.direction.filter(|_| length > 1) else {
            return Some(vec![Some(action.anchor)]);
        };
        if self.layout.grid != Grid::Square {
            let rays = geometry.rays(action.anchor, Directions::only(direction), length - 1);
            let ray = rays
                .into_iter()
                .find(|ray| ray.course == action.course && ray.cells.len() == length - 1)?;
            return Some(
                [action.anchor]
                    .into_iter()
                    .chain(ray.cells)
                    .map(Some)
                    .collect(),
            );
        }
        let Direction { down, right } = direction;
        let side = if action.is_mirrored { -1 } else { 1 };
        let cell = |place: usize| {
            let (row, column) = (
                (place / pattern.width) as isize * side,
                (place % pattern.width) as isize,
            );
            geometry.offset(
                action.anchor,
                (column * down + row * right, column * right - row * down),
            )
        };
        let cells: Placement = (0..length).map(cell).collect();
        let is_cut = |a: usize, b: usize| {
            cells[a]
                .zip(cells[b])
                .is_some_and(|(a, b)| geometry.has_wall(a, b))
        };
        let has_wall = |place: usize| {
            (!place.is_multiple_of(pattern.width) && is_cut(place - 1, place))
                || (place >= pattern.width && is_cut(place - pattern.width, place))
        };
        (!(1..length).any(has_wall)).then_some(cells)
    }

    /// Whether a cell, or the lack of one, can match this place of a pattern in some position.
    fn suits(&self, pattern: &Pattern, place: usize, cell: Option<CellId>) -> bool {
        let (token, floor) = (&pattern.before[place].0, pattern.floors[place].as_ref());
        match cell {
            Some(cell) => {
                *token != Token::Off && floor.is_none_or(|(name, _)| self.floor.at(cell) == name)
            }
            None => token.allows_off() && floor.is_none_or(|(name, _)| name == "#"),
        }
    }
}

impl Grounder<'_> {
    /// The moves of a pattern whose first cell is `action.anchor`: by direction, then the shorter
    /// run, then the unmirrored.
    pub fn patterns_from(
        &mut self,
        action: Action,
        rule: &Rule,
        pattern: &Pattern,
        movers: &ValueSet,
    ) -> Result<()> {
        let is_one_cell = pattern.before.len() == 1 && pattern.run.is_none();
        let headings: Vec<Action> = if is_one_cell && !self.depends_on_direction(rule) {
            vec![action]
        } else if self.geometry.layout.grid == Grid::Graph {
            let rays = self
                .geometry
                .rays(action.anchor, rule.directions, 1)
                .into_iter();
            rays.map(|ray| action.heading(ray.direction, ray.course))
                .collect()
        } else {
            let ways = rule
                .directions
                .and(Directions::of(self.geometry.layout.grid))
                .iter();
            let ways = ways.filter(|way| way.is_orthogonal() || !pattern.has_rows());
            ways.map(|way| action.heading(way, way.index())).collect()
        };
        let images = if rule.mirror && pattern.has_rows() {
            2
        } else {
            1
        };
        for heading in headings {
            let Some((start, _)) = pattern.run else {
                for is_mirrored in [false, true].into_iter().take(images) {
                    self.place(
                        Action {
                            is_mirrored,
                            ..heading
                        },
                        pattern,
                        movers,
                    )?;
                }
                continue;
            };
            for run in 1.. {
                let form = pattern.stretched(run);
                let cells = self.place(Action { run, ..heading }, &form, movers)?;
                let suits = |cells: Placement| {
                    (0..start + run).all(|place| self.board.suits(&form, place, cells[place]))
                };
                if !cells.is_some_and(suits) || run >= self.geometry.len() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds the moves of a pattern that lies one way, and tells where it lies.
    fn place(
        &mut self,
        action: Action,
        pattern: &Pattern,
        movers: &ValueSet,
    ) -> Result<Option<Placement>> {
        self.spend(2 * pattern.before.len())?;
        let cells = self.board.placement(&action, pattern);
        if let Some(cells) = &cells
            && (0..cells.len()).all(|place| self.board.suits(pattern, place, cells[place]))
        {
            let last = cells
                .iter()
                .flatten()
                .last()
                .map_or(action.anchor, |&cell| cell);
            let way = pattern.mover_places().filter(|_| pattern.has_rows());
            let way = way.and_then(|(from, to)| cells[from].zip(cells[to]));
            let (from, to) = way.unwrap_or((action.anchor, last));
            self.rewrite(Action { from, to, ..action }, pattern, movers, cells)?;
        }
        Ok(cells)
    }

    /// What a cell that matches `token` may hold.
    fn values(&self, token: &Token) -> ValueSet {
        match token {
            Token::Any | Token::Off => ValueSet::default(),
            Token::Empty => ValueSet::one(VACANT),
            Token::Piece(name) => self.classes.values_seen_as(name),
            Token::Variable(_) => self.classes.occupied(),
            Token::OneOf(options) => options.iter().fold(ValueSet::default(), |all, option| {
                all.union(&self.values(option))
            }),
        }
    }

    fn rewrite(
        &mut self,
        action: Action,
        pattern: &Pattern,
        movers: &ValueSet,
        cells: &Placement,
    ) -> Result<()> {
        let mover = &pattern.mover().0;
        let mut choices: Vec<(&Token, Vec<ValueSet>)> = Vec::new();
        for (token, _) in pattern.before.iter().chain(&pattern.after) {
            self.spend(choices.len() + 1)?;
            if matches!(token, Token::Any | Token::Off | Token::OneOf(_))
                || choices.iter().any(|(seen, _)| *seen == token)
            {
                continue;
            }
            let mut values = self.values(token);
            if token == mover {
                values = values.intersection(movers);
            }
            // Tests cannot say that two cells are alike, so a repeated variable is spelled out.
            let is_repeated = pattern
                .before
                .iter()
                .filter(|(other, _)| other == token)
                .count()
                > 1;
            let options = match is_repeated || values.len() <= MOST_SPELLED_OUT {
                true => values.iter().map(ValueSet::one).collect(),
                false => vec![values],
            };
            choices.push((token, options));
        }
        let combinations = choices.iter().fold(1usize, |all, (_, options)| {
            all.saturating_mul(options.len())
        });
        self.spend(combinations.saturating_mul(cells.len()))?;
        for combination in 0..combinations {
            let mut rest = combination;
            let chosen = choices.iter().map(|(token, options)| {
                let values = &options[rest % options.len()];
                rest /= options.len();
                (*token, values)
            });
            let mut rewrite = self.instance(pattern, cells, &Vec::from_iter(chosen));
            if let (Token::OneOf(_), Some(Some(cell))) =
                (mover, pattern.source_of(mover).map(|place| cells[place]))
            {
                rewrite
                    .condition
                    .require_in(cell, movers.union(&ValueSet::one(VACANT)));
            }
            self.add(action, rewrite)?;
        }
        Ok(())
    }

    /// A pattern with these values for its tokens. It has an effect for each cell that it writes.
    fn instance(
        &self,
        pattern: &Pattern,
        cells: &Placement,
        chosen: &[(&Token, &ValueSet)],
    ) -> Move {
        let values_of = |token: &Token| Some(chosen.iter().find(|(other, _)| *other == token)?.1);
        let mut rewrite = Move::default();
        for (place, cell) in cells.iter().enumerate() {
            let (old, new) = (&pattern.before[place].0, &pattern.after[place].0);
            let Some(cell) = cell.filter(|_| *old != Token::Any) else {
                continue;
            };
            let before = values_of(old).cloned().unwrap_or_else(|| self.values(old));
            rewrite.condition.require_in(cell, before);
            if let Some(after) = values_of(new) {
                let source = pattern.source_of(new).and_then(|place| cells[place]);
                rewrite.assign(cell, self.copy(source.unwrap_or(cell), after));
            }
        }
        rewrite
    }
}
