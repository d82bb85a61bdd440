//! A game as its source defines it.

use crate::rule::{Commands, Phase, Rule};
use crate::{Key, ObjectId, Objects};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

pub const SPRITE_SIDE: usize = 5;

#[derive(Clone, Debug)]
pub struct Object {
    /// As its definition spells it.
    pub name: String,
    /// The other names on that line.
    pub(crate) synonyms: Vec<String>,
    /// Higher layers are drawn over lower ones.
    pub layer: usize,
    /// By rows.
    pub sprite: [Colour; SPRITE_SIDE * SPRITE_SIDE],
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    /// By columns, which is the order in which objects move.
    pub cells: Vec<Objects>,
}

impl Board {
    pub fn at(&self, column: usize, row: usize) -> Objects {
        self.cells[column * self.height + row]
    }

    /// The cell so many steps from `cell`, if the board has it.
    pub(crate) fn beyond(&self, cell: usize, direction: Key, steps: usize) -> Option<usize> {
        let (right, down) = direction.step();
        let column = (cell / self.height).checked_add_signed(right * steps as isize)?;
        let row = (cell % self.height).checked_add_signed(down * steps as isize)?;
        (column < self.width && row < self.height).then_some(column * self.height + row)
    }

    /// The steps from a cell to each other, by ways that may end in a wall but pass through none.
    /// `u16::MAX` where there is no way.
    pub(crate) fn distances(&self, from: usize, walls: Objects) -> Vec<u16> {
        let (mut steps, mut queue) = (vec![u16::MAX; self.cells.len()], VecDeque::from([from]));
        steps[from] = 0;
        while let Some(cell) = queue.pop_front() {
            for next in Key::ALL
                .into_iter()
                .filter_map(|key| self.beyond(cell, key, 1))
            {
                if steps[next] == u16::MAX {
                    steps[next] = steps[cell] + 1;
                    queue.extend((!self.cells[next].meets(walls)).then_some(next));
                }
            }
        }
        steps
    }

    pub(crate) fn objects(&self) -> Objects {
        self.cells.iter().copied().collect()
    }
}

/// A board of the LEVELS section.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) rows: Vec<Vec<char>>,
    pub span: Range<usize>,
    /// Where the comments above it have their text after `fewest:`.
    pub claims: Vec<Range<usize>>,
}

/// All that a game in progress remembers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situation<B = Board> {
    pub board: B,
    /// Where `restart` leads: the level as it is written, or the last checkpoint.
    pub saved: B,
    pub is_won: bool,
}

/// What a name asks of a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub objects: Objects,
    /// Whether it needs all of them, as a name made with `and` does.
    pub needs_all: bool,
}

impl Filter {
    pub fn accepts(&self, cell: Objects) -> bool {
        match self.needs_all {
            true => cell.includes(self.objects),
            false => cell.meets(self.objects),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    All,
    No,
    Some,
}

#[derive(Clone, Debug)]
pub(crate) struct WinCondition {
    pub quantifier: Quantifier,
    pub subject: Filter,
    pub on: Option<Filter>,
}

/// The switches of the prelude that matter to play.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switches {
    pub no_action: bool,
    pub requires_movement: bool,
    pub runs_rules_at_start: bool,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub title: Option<String>,
    pub author: Option<String>,
    /// What shows through transparent pixels.
    pub backdrop: Colour,
    pub objects: Vec<Object>,
    pub maps: Vec<Map>,
    /// The win conditions, as they are written.
    pub goal_lines: Vec<String>,
    pub(crate) source: String,
    /// The lines whose rules were taken out.
    pub(crate) dropped_lines: Vec<usize>,
    pub(crate) switches: Switches,
    /// The objects of each collision layer. A cell holds at most one of each.
    pub(crate) layers: Vec<Objects>,
    /// In lower case.
    pub(crate) glyphs: BTreeMap<char, Objects>,
    pub(crate) background: ObjectId,
    pub(crate) player: Filter,
    /// Before movement, and after it.
    pub(crate) phases: [Phase; 2],
    pub(crate) win_conditions: Vec<WinCondition>,
}

impl Game {
    /// The keys that are moves.
    pub fn keys(&self) -> &'static [Key] {
        &Key::ALL[..5 - usize::from(self.switches.no_action)]
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = (&Rule, bool)> {
        self.phases.iter().flat_map(Phase::rules)
    }

    /// Whether it has a win condition, or a rule with `win`.
    pub fn has_goal(&self) -> bool {
        !self.win_conditions.is_empty() || self.rules().any(|it| it.0.commands.has(Commands::WIN))
    }

    /// The lines that have rules, in rising order.
    pub fn rule_lines(&self) -> Vec<usize> {
        lines_of(self.rules().map(|(rule, _)| rule))
    }

    /// The same game without the rules on these lines.
    pub fn without(&self, lines: &[usize]) -> Self {
        let keep = |rule: &Rule, _| (!lines.contains(&rule.line)).then(|| rule.clone());
        Self {
            phases: self.phases.each_ref().map(|phase| phase.filter_map(keep)),
            dropped_lines: [&self.dropped_lines, lines].concat(),
            ..self.clone()
        }
    }

    pub fn is_player(&self, cell: Objects) -> bool {
        self.player.accepts(cell)
    }

    /// A map's cells. The first row gives the width, and a shorter one repeats its last character.
    pub fn board(&self, map: &Map) -> Board {
        let (width, height) = (map.rows[0].len(), map.rows.len());
        let glyph = |cell: usize| {
            let row = &map.rows[cell % height];
            self.glyphs[&row[(cell / height).min(row.len() - 1)]]
        };
        let mut cells = Vec::from_iter((0..width * height).map(glyph));
        let floors = self.floors();
        let first = cells.iter().find(|cell| cell.meets(floors));
        let floor = first.map_or(Objects::one(self.background), |&cell| cell & floors);
        for cell in cells.iter_mut().filter(|cell| !cell.meets(floors)) {
            *cell |= floor;
        }
        Board {
            width,
            height,
            cells,
        }
    }

    /// The objects of the background's layer.
    pub fn floors(&self) -> Objects {
        self.layers[self.objects[self.background].layer]
    }
}

pub(crate) fn lines_of<'a>(rules: impl Iterator<Item = &'a Rule>) -> Vec<usize> {
    let lines = std::collections::BTreeSet::from_iter(rules.map(|rule| rule.line));
    lines.into_iter().collect()
}
