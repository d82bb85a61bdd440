//! Openings in the edge of a board, and the moves by which pieces leave through them.

use super::Board;
use super::direction::{Direction, Directions};
use super::geometry::{CellId, Geometry};
use super::moves::{Action, Detail, Grounder};
use super::piece_classes::{PieceClasses, VACANT};
use super::rules::{Rule, RuleReader};
use crate::language::error::Result;
use crate::language::file::{Item, Table, Text, keys};
use crate::{Error, State, Words, words};
use fewest_model::{Move, ValueSet};
use fewest_scene::{Grid, Side};

/// What follows the cells of a written move that leaves the board.
pub(super) const OUT: &str = "out";

/// An opening in one edge.
pub(super) struct Exit {
    pub direction: Direction,
    /// In reading order.
    pub cells: Vec<CellId>,
    /// The first values of the pieces that it takes.
    pub pieces: ValueSet,
    /// Whether the file lists its cells, and its pieces.
    pub is_gate: bool,
    names_pieces: bool,
}

/// What lies between a piece and one edge.
pub(super) struct WayOut {
    /// The cells of the edge in which the piece's columns or rows end.
    pub ends: Vec<CellId>,
    /// The cells that must be empty.
    between: Vec<CellId>,
}

impl Exit {
    pub fn spans(&self, direction: Direction, ends: &[CellId]) -> bool {
        self.direction == direction && ends.iter().all(|end| self.cells.binary_search(end).is_ok())
    }

    pub fn drawn(&self, classes: &PieceClasses) -> fewest_scene::Exit {
        let members = self
            .pieces
            .iter()
            .flat_map(|first| &classes.class_of_value(first).members);
        fewest_scene::Exit {
            side: self.direction.side(),
            cells: self.cells.clone(),
            pieces: self.names_pieces.then(|| members.copied().collect()),
        }
    }
}

impl Direction {
    /// It must be orthogonal.
    pub fn side(self) -> Side {
        [Side::Up, Side::Down, Side::Left, Side::Right][self.index()]
    }

    /// The edge that lies this way, as an adjective.
    pub fn edge_words(self) -> Words {
        match self.side() {
            Side::Up => words!("top", "上方"),
            Side::Down => words!("bottom", "下方"),
            Side::Left => words!("left", "左侧"),
            Side::Right => words!("right", "右侧"),
        }
    }
}

impl Geometry {
    /// Whether a cell of a square grid is on the edge of the picture that lies in `direction`.
    pub fn is_on_edge(&self, cell: CellId, direction: Direction) -> bool {
        let place = &self.layout.cells[cell];
        let (at, side, way) = match direction.down {
            0 => (place.column, self.rows[0].len(), direction.right),
            down => (place.row, self.rows.len(), down),
        };
        at == if way < 0 { 0 } else { side - 1 }
    }

    /// The way from `cells`, which are in reading order, to an edge; or else the cell before the
    /// wall or `#` that bars it.
    pub fn way_out(&self, cells: &[CellId], direction: Direction) -> Result<WayOut, CellId> {
        let (mut ends, mut between) = (Vec::new(), Vec::new());
        'cells: for &cell in cells {
            let mut here = cell;
            while !self.is_on_edge(here, direction) {
                here = self.neighbour(here, direction).ok_or(here)?;
                if cells.binary_search(&here).is_ok() {
                    continue 'cells;
                }
                between.push(here);
            }
            ends.push(here);
        }
        Ok(WayOut { ends, between })
    }

    fn touches_edge(&self, cells: &[CellId], direction: Direction) -> bool {
        cells.iter().any(|&cell| self.is_on_edge(cell, direction))
    }
}

impl RuleReader<'_> {
    /// One for each side of each table of `exits`.
    pub fn exits(&self, rules: &[Rule]) -> Result<Vec<Exit>> {
        let list = self.context.table.get("exits");
        let Some(list) = list.filter(|list| !list.one_or_more().is_empty()) else {
            return Ok(Vec::new());
        };
        let fail = |cause, hint| Err(list.key.error(cause).hint(hint));
        if self.layout.grid != Grid::Square {
            return fail(
                words!("exits need a square grid", "出口只能用在方格棋盘上"),
                words!("leave out `exits` or `grid`", "请去掉 `exits` 或 `grid`"),
            );
        }
        let mut exits = Vec::new();
        for entry in list.one_or_more() {
            self.context.spend(4 * self.geometry.len(), entry.span)?;
            let table = entry.table().map_err(|error| {
                error.hint(words!(
                    "write each exit like {{ side = \"up\", cells = \"a1 b1\" }}",
                    "每个出口请写成 {{ side = \"up\", cells = \"a1 b1\" }} 的样子"
                ))
            })?;
            exits.extend(self.exits_of(table)?);
        }
        exits.retain(|exit| !exit.cells.is_empty());
        if exits.is_empty() {
            return fail(
                words!(
                    "no exit has a cell: those edges are all `#`",
                    "没有哪个出口有格子：这些边上全是 `#`"
                ),
                words!(
                    "an exit is on the edge of the picture, so draw no frame of `#` round it",
                    "出口在图案的边上，所以不要在四周画一圈 `#`"
                ),
            );
        } else if !rules.iter().any(Rule::can_exit) {
            return fail(
                words!("no move can use an exit", "没有哪种走法能用到出口"),
                words!(
                    "a piece leaves by a `step`, `slide` or `glide` under `moves`",
                    "棋子要靠 `moves` 里的 `step`、`slide` 或 `glide` 才能离开"
                ),
            );
        }
        Ok(exits)
    }

    fn exits_of(&self, table: &Table) -> Result<Vec<Exit>> {
        let sides = read_sides(table.require("side", "side = \"up\"")?)?;
        let mut cells = Vec::new();
        for text in table.texts("cells")? {
            cells.extend(self.edge_cells(text, sides)?);
        }
        match table.get("cells") {
            None => cells.extend(0..self.geometry.len()),
            Some(item) if cells.is_empty() => {
                let cause = words!("this exit has no cells", "这个出口一格也没有");
                return Err(item.error(cause).hint(words!(
                    "list them, as in \"a1 b1\", or leave `cells` out for the whole side",
                    "请列出各格，例如 \"a1 b1\"；整条边都是出口时请去掉 `cells`"
                )));
            }
            Some(_) => cells.sort_unstable(),
        }
        cells.dedup();
        let pieces = self.movers(table)?;
        let exit = |direction| {
            let mut cells = cells.clone();
            cells.retain(|&cell| self.geometry.is_on_edge(cell, direction));
            Exit {
                direction,
                cells,
                pieces: pieces.clone(),
                is_gate: table.get("cells").is_some(),
                names_pieces: table.get("pieces").is_some(),
            }
        };
        Ok(sides.iter().map(exit).collect())
    }

    /// The cells that `text` names, each of which is on one of `sides`.
    fn edge_cells(&self, text: &Text, sides: Directions) -> Result<Vec<CellId>> {
        let (geometry, cells) = (self.geometry, self.geometry.cells_named(text)?);
        let is_inside =
            |&&cell: &&CellId| sides.iter().all(|side| !geometry.is_on_edge(cell, side));
        if let Some(&cell) = cells.iter().find(is_inside) {
            let name = geometry.name(cell);
            let edge = Words::join(sides.iter().map(Direction::edge_words), " or ", "或");
            let cause = words!(
                "{name} is not on the {edge} edge",
                "{name} 不在{edge}的边上",
                edge
            );
            return Err(text.error(cause).hint(words!(
                "list the cells just inside the exit; a1 is top left, and rows are numbered from the top",
                "请列出紧挨着出口的格子；a1 在左上角，行号从上往下数"
            )));
        }
        // "a1-c1" would silently leave out b1.
        let has_gap = |pair: &[CellId]| {
            let (down, right) = geometry.displacement(pair[0], pair[1]);
            down.abs() + right.abs() > 1
        };
        if text.contains('-') && cells.windows(2).any(has_gap) {
            let cause = words!("`cells` is a list, not a range", "`cells` 是列表，不是范围");
            return Err(text.error(cause).hint(words!(
                "name every cell, with spaces between: \"a1 b1 c1\"",
                "请写出每一格，用空格隔开：\"a1 b1 c1\""
            )));
        }
        Ok(cells)
    }
}

fn read_sides(item: &Item) -> Result<Directions> {
    let advised = |error: Error| match item.is_word("top") || item.is_word("bottom") {
        true => error.hint(words!(
            "a side is the direction in which pieces leave: `up` or `down`",
            "`side` 写的是棋子离开的方向：`up` 或 `down`"
        )),
        false => error,
    };
    let side = item.word(keys::SIDES).map_err(advised)?;
    Ok(Directions::named(side).and(Directions::ORTHOGONAL))
}

impl Grounder<'_> {
    /// The move by which one of `movers`, standing on `cells`, leaves in `direction`.
    pub fn departure(
        &self,
        action: Action,
        movers: &ValueSet,
        cells: &[CellId],
        direction: Direction,
    ) -> Result<Option<(Action, Move)>> {
        let (rule, exits) = (&self.rules[action.rule], &self.board.exits);
        let may_leave = !exits.is_empty() && rule.can_exit() && direction.is_orthogonal();
        if !may_leave || !self.geometry.touches_edge(cells, direction) {
            return Ok(None);
        }
        self.spend(cells.len() * (exits.len() + cells.len()))?;
        let Ok(way) = self.geometry.way_out(cells, direction) else {
            return Ok(None);
        };
        let movers = movers.intersection(&self.board.taken_at(direction, &way.ends));
        let mut leave = Move::default();
        for (part, &cell) in (0..).zip(cells) {
            let values = movers.iter().map(|first| first + part).collect();
            leave.condition.require_in(cell, values);
            leave.assign(cell, self.constant(rule.leaves.unwrap_or(VACANT)));
        }
        for cell in way.between {
            leave.condition.require_value(cell, VACANT);
        }
        let action = Action {
            detail: Detail::Exit,
            ..action.heading(direction, direction.index())
        };
        Ok((!movers.is_empty()).then_some((action, leave)))
    }
}

impl Board {
    /// The first values of the pieces that some one exit takes through all of `ends`.
    fn taken_at(&self, direction: Direction, ends: &[CellId]) -> ValueSet {
        let wide = self.exits.iter().filter(|exit| exit.spans(direction, ends));
        wide.fold(ValueSet::default(), |all, exit| all.union(&exit.pieces))
    }

    /// What keeps the piece whose first cell is `from` on the board, of what no move tests: the
    /// reason of the side by which it is nearest to leaving.
    pub fn why_no_exit(&self, before: &State, from: CellId) -> Words {
        let cells = self.covered(before, from);
        let (first, name) = (
            before.values[from],
            self.piece_name(self.pieces(before)[from]),
        );
        let class = self.classes.class_of_value(first);
        let may_go = |direction| {
            let mut own = self.own_rules(class).filter(|rule| rule.can_exit());
            own.any(|rule| rule.directions_for(class).contains(direction))
        };
        let reason = |direction: Direction| {
            let (edge, way) = (direction.edge_words(), direction.words());
            match self.geometry.way_out(&cells, direction) {
                _ if !may_go(direction) => (
                    0,
                    words!("{name} cannot go {way}", "{name} 不能往{way}走", way),
                ),
                _ if !self.geometry.touches_edge(&cells, direction) => (
                    1,
                    words!(
                        "{name} does not touch the {edge} edge: it must get there first",
                        "{name} 还没有挨到{edge}的边，要先走到那里",
                        edge
                    ),
                ),
                Err(cell) => (
                    3,
                    words!(
                        "beyond {cell}, a wall stands between {name} and the {edge} edge",
                        "在 {cell} 之外，{name} 和{edge}的边之间有墙",
                        cell = self.geometry.name(cell),
                        edge
                    ),
                ),
                Ok(_) => (
                    2,
                    words!(
                        "{name} is not wholly in front of an exit that takes it",
                        "{name} 没有完全对准能让它通过的出口"
                    ),
                ),
            }
        };
        let own = self.exits.iter().filter(|exit| exit.pieces.contains(first));
        let nearest = own
            .map(|exit| reason(exit.direction))
            .max_by_key(|(rank, _)| *rank);
        nearest.map_or_else(
            || words!("no exit takes {name}", "没有能让 {name} 通过的出口"),
            |(_, why)| why,
        )
    }
}
