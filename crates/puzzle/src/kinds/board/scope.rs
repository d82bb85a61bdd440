//! A board as its expressions see it.

use super::Board;
use super::classify::guide_names;
use super::direction::Directions;
use super::geometry::parse_cell_name;
use super::moves::Action;
use super::picture::{EMPTY, OFF, UNNAMED};
use super::piece_classes::PieceClasses;
use crate::context::Context;
use crate::language::error::Result;
use crate::language::expr::{Cells, Scope, Subject, Val, Vocabulary};
use fewest_model::{Expr, Survey};
use fewest_scene::Grid;

pub(super) fn piece_vocabulary(classes: &PieceClasses) -> Vocabulary {
    let pieces = classes.all.iter().filter(|class| class.is_named);
    let pieces = pieces.map(|class| classes.seen_as(class.first));
    let mut absent: Vec<&str> = classes.absent.iter().map(String::as_str).collect();
    absent.sort_unstable();
    let names = pieces.chain(absent).chain([EMPTY, OFF, UNNAMED]);
    Vocabulary {
        subject: Subject::Piece,
        names: names.map(str::to_owned).collect(),
    }
}

impl Board {
    /// What every expression sees.
    pub fn scope(&self) -> Scope<'_> {
        self.variables.added_to(Scope::on_board(self))
    }

    /// A guide may name any block. That does not tell the block from others of its shape, since no
    /// count may depend on a guide: the name stands for them all.
    pub fn guide(&mut self, context: &Context) -> Result<Option<Expr>> {
        let pieces = self.classes.names.iter().map(String::as_str).collect();
        let mut classes = self
            .classes
            .answering_to(&guide_names(&context.table, &pieces)?);
        let vocabulary = std::mem::replace(&mut self.vocabulary, piece_vocabulary(&classes));
        std::mem::swap(&mut self.classes, &mut classes);
        let guide = context.guide(&self.scope());
        (self.classes, self.vocabulary) = (classes, vocabulary);
        guide
    }

    /// What the `when` and `set` of one move see. The file's own names hide these.
    pub fn scope_of(&self, context: &Context, action: &Action) -> Scope<'_> {
        let mut scope = self.scope();
        let mut bind = |name, value| {
            if !context.compiler.is_own_name(name) && !self.variables.names.has(name) {
                scope.bind(name, value);
            }
        };
        let has_source = !self.rules[action.rule].together;
        if has_source {
            bind(
                "source",
                Val::Text(self.geometry.name(action.anchor).into()),
            );
        }
        if let Some(direction) = action.direction {
            let names = Directions::ALL
                .iter()
                .map(|way| way.name().to_owned())
                .collect();
            bind(
                "direction",
                Vocabulary {
                    subject: Subject::Direction,
                    names,
                }
                .word(direction.name()),
            );
            let ahead = match self.layout.grid {
                Grid::Square => self
                    .geometry
                    .offset(action.anchor, (direction.down, direction.right)),
                _ => {
                    let rays = self
                        .geometry
                        .rays(action.anchor, Directions::only(direction), 1);
                    rays.iter()
                        .find(|ray| ray.course == action.course)
                        .map(|ray| ray.cells[0])
                }
            };
            if has_source {
                bind(
                    "ahead",
                    Val::Text(ahead.map_or(OFF, |cell| self.geometry.name(cell)).into()),
                );
            }
        }
        scope
    }

    fn survey(&self, survey: Survey) -> Option<Expr> {
        (!self.layout.blocks).then(|| Expr::regions(&self.grid, self.classes.size(), survey))
    }

    fn cell_at(&self, row: i64, column: i64) -> Option<usize> {
        self.geometry
            .cell_in_row(usize::try_from(row).ok()?, usize::try_from(column).ok()?)
    }
}

impl Cells for Board {
    fn pieces(&self) -> Vocabulary {
        self.vocabulary.clone()
    }

    fn floors(&self) -> Vocabulary {
        self.floor.vocabulary.clone()
    }

    fn floor(&self, row: i64, column: i64) -> &str {
        self.cell_at(row, column)
            .map_or(OFF, |cell| self.floor.at(cell))
    }

    fn locate(&self, cell: &str) -> Option<(i64, i64)> {
        if cell == OFF {
            return Some((-1, -1));
        }
        let (row, index) = parse_cell_name(cell)?;
        self.geometry.rows.get(row)?.get(index)?;
        Some((row as i64, index as i64))
    }

    fn at(&self, row: i64, column: i64) -> Vec<(String, Expr)> {
        let Some(cell) = self.cell_at(row, column) else {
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

    fn count(&self, name: &str, floor: Option<&str>) -> Expr {
        let values = self.classes.values_seen_as(name);
        match (name, floor) {
            (OFF, None | Some(OFF)) => Expr::constant(
                self.geometry
                    .rows
                    .iter()
                    .flatten()
                    .filter(|cell| cell.is_none())
                    .count() as i64,
            ),
            (_, Some(floor)) => Expr::sum(
                self.floor
                    .cells_of(floor)
                    .iter()
                    .map(|&cell| self.holds(cell, &values)),
            ),
            (_, None) => self.cells_holding(&values),
        }
    }

    fn regions(&self, name: Option<&str>) -> Option<Expr> {
        let pieces = self.classes.occupied();
        let named = name.map(|name| self.classes.values_seen_as(name).intersection(&pieces));
        self.survey(Survey::Count(named.unwrap_or(pieces)))
    }

    fn joined(&self, cells: [(i64, i64); 2]) -> Option<Expr> {
        match cells.map(|(row, column)| self.cell_at(row, column)) {
            [Some(a), Some(b)] => self.survey(Survey::Joined(a, b)),
            _ => (!self.layout.blocks).then(|| Expr::constant(0)),
        }
    }
}
