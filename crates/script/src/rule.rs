//! Rules as they run: each with one direction, and with nothing left to infer.

use crate::Objects;

/// What a player can press. It is also the mark that an object bears while it wants to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    Action,
}

impl Key {
    pub const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Action];

    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right", "action"][self as usize]
    }

    /// Columns to the right, and rows down.
    pub fn step(self) -> (isize, isize) {
        [(0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)][self as usize]
    }

    pub(crate) fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    pub(crate) fn is_backward(self) -> bool {
        matches!(self, Self::Up | Self::Left)
    }
}

/// The commands that matter to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Commands(pub u8);

impl Commands {
    pub const AGAIN: Self = Self(1);
    pub const CANCEL: Self = Self(2);
    pub const CHECKPOINT: Self = Self(4);
    pub const RESTART: Self = Self(8);
    pub const WIN: Self = Self(16);

    pub fn has(self, command: Self) -> bool {
        self.0 & command.0 != 0
    }

    pub fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A collision layer with its movement; `None` is stationary.
pub(crate) type Mark = (usize, Option<Key>);

/// What one cell of a pattern asks for, and what becomes of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub present: Objects,
    pub missing: Objects,
    /// It has an object of each of these.
    pub any: Vec<Objects>,
    pub marked: Vec<Mark>,
    /// Taken away before `set` is added.
    pub clear: Objects,
    pub set: Objects,
    /// At most one for each layer.
    pub marks: Vec<Mark>,
    /// The layers whose movement a rigid rule answers for.
    pub rigid_layers: Vec<usize>,
}

/// What is between two brackets: runs of neighbouring cells, with an ellipsis between each two.
pub(crate) type Row = Vec<Vec<Cell>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    /// Of the source, from 1.
    pub line: usize,
    pub direction: Key,
    pub rows: Vec<Row>,
    pub commands: Commands,
}

impl Rule {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten().flatten()
    }
}

/// Rules that take turns until none changes anything.
#[derive(Clone, Debug)]
pub(crate) struct Group<R> {
    pub rules: Vec<R>,
    /// A bit of its own if it has a rigid rule, and else 0.
    pub rigid_bit: u32,
}

/// Groups that run once in order, or over and over as between `startloop` and `endloop`.
#[derive(Clone, Debug)]
pub(crate) struct Block<R> {
    pub groups: Vec<Group<R>>,
    pub is_loop: bool,
}

/// The rules before movement, or the late ones.
#[derive(Clone, Debug)]
pub(crate) struct Phase<R = Rule>(pub Vec<Block<R>>);

impl<R> Phase<R> {
    /// Each with whether it is in a loop.
    pub fn rules(&self) -> impl Iterator<Item = (&R, bool)> {
        self.0.iter().flat_map(|block| {
            let rules = block.groups.iter().flat_map(|group| &group.rules);
            rules.map(|rule| (rule, block.is_loop))
        })
    }

    /// The same order of play, with the rules that `convert` keeps.
    pub fn filter_map<S>(&self, mut convert: impl FnMut(&R, bool) -> Option<S>) -> Phase<S> {
        let mut blocks = Vec::new();
        for &Block {
            ref groups,
            is_loop,
        } in &self.0
        {
            let groups = groups.iter().map(|group| Group {
                rules: Vec::from_iter(group.rules.iter().filter_map(|it| convert(it, is_loop))),
                rigid_bit: group.rigid_bit,
            });
            let groups = Vec::from_iter(groups.filter(|group| !group.rules.is_empty()));
            blocks.extend((!groups.is_empty()).then_some(Block { groups, is_loop }));
        }
        Phase(blocks)
    }
}
