//! What lies under the pieces and never changes: terrain, portals, and where walls could go.

use super::Board;
use super::geometry::{CellId, Geometry};
use super::goal::Goal;
use super::legend::Legend;
use super::pattern::Pattern;
use super::picture::{ANY, EMPTY, OFF, Picture, names_in_pictures};
use super::piece_classes::VACANT;
use super::rules::{How, Rule};
use crate::context::Context;
use crate::language::error::{Result, Span};
use crate::language::expr::{Subject, Vocabulary};
use crate::puzzle::wall_plan::{Rows, WallPlan, inner_walls};
use crate::{Error, Lang, State, words};
use fewest_scene::Terrain;
use std::collections::{BTreeMap, BTreeSet, HashSet};

pub(super) struct Floor {
    /// The name of each cell's floor.
    names: Vec<String>,
    cells: BTreeMap<String, Vec<CellId>>,
    /// With the names that only other levels of the file have.
    pub vocabulary: Vocabulary,
}

impl Floor {
    /// `names` are the floors that the start's own signs give.
    pub fn read(context: &Context, geometry: &Geometry, mut names: Vec<String>) -> Result<Self> {
        if let Some(item) = context.table.get("floor") {
            let mut picture = Picture::read(item, geometry.layout.grid, context)?;
            for (marks, cells) in picture.rows.iter_mut().zip(&geometry.rows) {
                for (mark, cell) in marks.iter_mut().zip(cells) {
                    if cell.is_none() && mark.name == EMPTY {
                        mark.name = OFF.into();
                    }
                }
            }
            let marks = geometry.marks_of(&picture, &words!("the floor", "地面图案"))?;
            names = marks.iter().map(|mark| mark.name.to_string()).collect();
        }
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for (cell, name) in names.iter().enumerate() {
            cells.entry(name.clone()).or_default().push(cell);
        }
        let mut known: BTreeSet<String> = cells.keys().cloned().collect();
        known.extend([EMPTY, OFF].map(str::to_owned));
        let elsewhere = context.pack_names.floors.get_or_init(|| {
            let mut names = names_in_pictures(context, "floor", "absent_floors");
            for legend in context
                .tables()
                .filter_map(|table| Legend::read(table).ok())
            {
                names.extend(legend.floors());
            }
            names
        });
        known.extend(elsewhere.iter().cloned());
        let vocabulary = Vocabulary {
            subject: Subject::Floor,
            names: known.into_iter().collect(),
        };
        Ok(Self {
            names,
            cells,
            vocabulary,
        })
    }

    pub fn at(&self, cell: CellId) -> &str {
        &self.names[cell]
    }

    pub fn cells_of(&self, name: &str) -> &[CellId] {
        self.cells.get(name).map_or(&[], Vec::as_slice)
    }

    /// Each name but `.`, with the mechanics whose patterns ask for it.
    pub fn terrain(&self, rules: &[Rule]) -> Vec<Terrain> {
        let terrain = |(name, cells): (&String, &Vec<CellId>)| {
            let asks = |pattern: &Pattern| {
                pattern
                    .floors
                    .iter()
                    .flatten()
                    .any(|(floor, _)| floor == name)
            };
            let users = rules
                .iter()
                .filter(|rule| !rule.is_dropped && rule.pattern().is_some_and(asks));
            let users: BTreeSet<&str> = users
                .filter_map(|rule| Some(rule.name.as_ref()?.get(Lang::En)))
                .collect();
            Terrain {
                name: name.clone(),
                cells: cells.clone(),
                meaning: Vec::from_iter(users).join(", "),
            }
        };
        self.cells
            .iter()
            .filter(|(name, _)| *name != EMPTY)
            .map(terrain)
            .collect()
    }

    /// Checks that some level of the file has this floor.
    pub fn check(&self, name: &str, span: Span) -> Result<()> {
        let known = &self.vocabulary.names;
        if known.iter().any(|known| known == name) {
            return Ok(());
        }
        let cause = words!(
            "no cell has the floor `{name}`",
            "没有哪一格的地面是 `{name}`"
        );
        let hint = words!(
            "draw it in `floor`, a picture of the start's shape",
            "请把它画在 `floor` 里，图案的形状与起始图案相同"
        );
        let terrain = known
            .iter()
            .filter(|name| !matches!(name.as_str(), EMPTY | OFF));
        Err(Error::new(cause).at(span).hint(hint).suggest(name, terrain))
    }
}

pub(super) fn read_portals(
    context: &Context,
    geometry: &Geometry,
) -> Result<Vec<(CellId, CellId)>> {
    let mut used = HashSet::new();
    let portal = |text| match geometry.cells_named(text)?[..] {
        [a, b] if used.insert(a) && used.insert(b) => Ok((a, b)),
        _ => Err(text
            .error(words!(
                "a portal joins two cells that no other portal uses",
                "传送门连接两个格子，且每一格只能属于一个传送门"
            ))
            .hint(words!(
                "give each pair its own text, as in [\"b1 f3\", \"a2 c2\"]",
                "每一对单独写一项，例如 [\"b1 f3\", \"a2 c2\"]"
            ))),
    };
    context
        .table
        .texts("portals")?
        .into_iter()
        .map(portal)
        .collect()
}

impl Board {
    /// The names that its rules may use only because another level has them, under their keys.
    pub fn names_from_elsewhere(&self) -> Vec<(&'static str, Vec<String>)> {
        let (classes, floor) = (&self.classes, &self.floor);
        let pieces = classes.absent.union(&classes.singles);
        let pieces = BTreeSet::from_iter(pieces.filter(|name| classes.id(name).is_none()));
        let floors = (floor.vocabulary.names.iter()).filter(|name| {
            !matches!(name.as_str(), EMPTY | OFF) && floor.cells_of(name).is_empty()
        });
        vec![
            ("absent_pieces", pieces.into_iter().cloned().collect()),
            ("absent_floors", floors.cloned().collect()),
        ]
    }

    /// A wall may stand on plain floor that no portal, thin wall, gate, move, goal or block has a claim to.
    pub fn plan_walls(&self, start: &State) -> WallPlan {
        let pieces = self.pieces(start);
        let drawn = |name: &dyn Fn(CellId) -> String| -> Rows {
            let row = |row: &Vec<Option<CellId>>| {
                row.iter()
                    .map(|cell| cell.map_or(OFF.to_owned(), name))
                    .collect()
            };
            self.geometry.rows.iter().map(row).collect()
        };
        let pairs = self.layout.portals.iter().chain(&self.layout.walls);
        let mut named: HashSet<CellId> = pairs.flat_map(|&(a, b)| [a, b]).collect();
        let gates = self.exits.iter().filter(|exit| exit.is_gate);
        named.extend(gates.flat_map(|exit| &exit.cells));
        for rule in &self.rules {
            match &rule.how {
                How::Cycle(cycle) => named.extend(cycle.rings.iter().flatten()),
                How::Flood { at } => named.extend(at),
                _ => {}
            }
        }
        let is_wanted = |cell| {
            self.shown_goals.iter().any(|goal| {
                goal.values_of(cell)
                    .is_some_and(|values| values.single().is_some_and(|value| value != VACANT))
            })
        };
        let is_site = |&cell: &CellId| {
            let is_blank = |goal: &Goal| matches!(goal.names[cell].as_str(), EMPTY | ANY);
            let holds_block = self.layout.blocks && pieces[cell].is_some();
            self.floor.at(cell) == EMPTY
                && !named.contains(&cell)
                && !holds_block
                && self.goals.iter().all(is_blank)
                && !is_wanted(cell)
        };
        let place = |cell: CellId| (self.layout.cells[cell].row, self.layout.cells[cell].column);
        let start = drawn(&|cell| {
            self.legend
                .sign_for(self.piece_name(pieces[cell]), self.floor.at(cell))
        });
        WallPlan {
            existing: inner_walls(&start),
            start,
            goals: self
                .goals
                .iter()
                .map(|goal| drawn(&|cell| goal.names[cell].clone()))
                .collect(),
            sites: (0..self.geometry.len())
                .filter(is_site)
                .map(place)
                .collect(),
        }
    }
}
