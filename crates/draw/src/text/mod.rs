//! Scenes as text for a terminal. Widths are in terminal columns, so wide characters line up.
//!
//! What has just moved stands in brackets, which show with or without colour.

mod board;
mod flow;
mod kinds;

use crate::Colour;
use fewest_scene::{Motion, Scene, Spot};
pub use flow::flow;
use std::borrow::Cow;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// `text` with a replacement mark for each character that could steer a terminal, reorder the
/// text around it, or break an XML file.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.contains(steers) {
        Cow::Owned(text.replace(steers, "\u{fffd}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether `c` is a control, changes the direction of text, or may not stand in XML.
pub fn steers(c: char) -> bool {
    let turns = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || turns || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}')
}

/// How many terminal columns `text` takes once it is [`plain`].
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        plain(text).width()
    }
}

/// How a stretch of text is shown, and what it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ink {
    pub colour: Option<Colour>,
    /// Whether the colour may fill the ground behind the letters.
    pub solid: bool,
    /// Whether the colour is what matters, so that it always fills the ground.
    pub painted: bool,
    /// For the board itself, which should not compete with the pieces.
    pub faint: bool,
    pub moved: bool,
    pub spot: Option<Spot>,
}

impl Ink {
    const NONE: Self = Self {
        colour: None,
        solid: false,
        painted: false,
        faint: false,
        moved: false,
        spot: None,
    };
    const FAINT: Self = Self {
        faint: true,
        ..Self::NONE
    };

    fn piece(colour: Colour, moved: bool) -> Self {
        Self {
            colour: Some(colour),
            solid: colour.suits_letters(),
            moved,
            ..Self::NONE
        }
    }

    /// For something whose colour is what matters.
    pub fn paint(colour: Colour) -> Self {
        Self {
            painted: true,
            ..Self::piece(colour, false)
        }
    }

    fn at(self, spot: Spot) -> Self {
        let spot = Some(spot);
        Self { spot, ..self }
    }
}

/// A scene as lines of text.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    text: String,
    stretches: Vec<(Range<usize>, Ink)>,
    lines: Vec<Line>,
    /// The line being written.
    open: Line,
}

#[derive(Clone, Debug, Default)]
struct Line {
    stretches: Range<usize>,
    width: usize,
}

impl Picture {
    /// A compact picture. `arrival` is the step that led to this scene.
    pub fn new(scene: &Scene, arrival: Option<&Motion>) -> Self {
        Self::of(scene, arrival, false)
    }

    /// A picture to play on: its parts are wide enough to click, and stay put from move to move.
    pub fn roomy(scene: &Scene, arrival: Option<&Motion>) -> Self {
        Self::of(scene, arrival, true)
    }

    fn of(scene: &Scene, arrival: Option<&Motion>, roomy: bool) -> Self {
        let mut picture = Self {
            text: String::with_capacity(128),
            stretches: Vec::with_capacity(64),
            ..Self::default()
        };
        match scene {
            Scene::Board(board) => picture.board(board, arrival, roomy),
            Scene::River(river) => picture.river(river, arrival),
            Scene::Stacks(stacks) => picture.stacks(stacks, arrival, roomy),
            Scene::Jugs(jugs) => picture.jugs(jugs, arrival, roomy),
            Scene::Variables(variables) => picture.variables(variables, arrival, true),
            Scene::Screen(screen) => picture.screen(screen),
        }
        picture
    }

    /// Lengthens the picture by the buttons that a board's floods and cycles are played with.
    pub fn with_buttons(mut self, scene: &Scene) -> Self {
        if let Scene::Board(board) = scene {
            self.buttons(&board.layout);
        }
        self
    }

    pub fn width(&self) -> usize {
        self.lines.iter().map(|line| line.width).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// How many characters it covers.
    pub fn area(&self) -> usize {
        self.width() * self.height()
    }

    /// The stretches of one line, from left to right.
    pub fn line(&self, index: usize) -> impl Iterator<Item = (&str, Ink)> {
        let stretches = &self.stretches[self.lines[index].stretches.clone()];
        (stretches.iter()).map(|(range, ink)| (&self.text[range.clone()], *ink))
    }

    fn put(&mut self, text: &str, ink: Ink) {
        let start = self.text.len();
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.text.push_str(text);
            self.open.width += text.len();
        } else {
            let text = plain(text);
            self.text.push_str(&text);
            self.open.width += text.width();
        }
        self.close_stretch(start, ink);
    }

    /// Writes `count` of a character that is one column wide.
    fn fill(&mut self, character: char, count: usize, ink: Ink) {
        let start = self.text.len();
        self.text.extend(std::iter::repeat_n(character, count));
        self.open.width += count;
        self.close_stretch(start, ink);
    }

    fn space(&mut self, count: usize) {
        self.fill(' ', count, Ink::NONE);
    }

    /// Writes `text` in the middle of `columns`; a spare column goes on the left, as for numbers.
    fn centre(&mut self, text: &str, columns: usize, ink: Ink) {
        let spare = columns.saturating_sub(width(text));
        self.fill(' ', spare.div_ceil(2), ink);
        self.put(text, ink);
        self.fill(' ', spare / 2, ink);
    }

    /// As [`Self::centre`], with a further column on each side: brackets if it moved, else `sides`.
    fn framed(&mut self, text: &str, columns: usize, ink: Ink, sides: char) {
        let (left, right) = if ink.moved {
            ('[', ']')
        } else {
            (sides, sides)
        };
        let edge = match ink.spot {
            Some(spot) if sides != ' ' && !ink.moved => Ink::FAINT.at(spot),
            _ => ink,
        };
        self.fill(left, 1, edge);
        self.centre(text, columns, ink);
        self.fill(right, 1, edge);
    }

    /// Writes the single column between two entries, so that moved neighbours share brackets.
    fn between(&mut self, left_moved: bool, right_moved: bool) {
        self.between_on(left_moved, right_moved, Ink::NONE);
    }

    /// As [`Self::between`], on the ground of `ink`.
    fn between_on(&mut self, left_moved: bool, right_moved: bool, ink: Ink) {
        let character = match (left_moved, right_moved) {
            (false, true) => '[',
            (true, false) => ']',
            _ => ' ',
        };
        let moved = left_moved || right_moved;
        self.fill(character, 1, Ink { moved, ..ink });
    }

    fn close_stretch(&mut self, start: usize, ink: Ink) {
        let end = self.text.len();
        match self.stretches[self.open.stretches.start..].last_mut() {
            _ if start == end => {}
            Some((range, last)) if *last == ink => range.end = end,
            _ => self.stretches.push((start..end, ink)),
        }
    }

    fn end_line(&mut self) {
        let end = self.stretches.len();
        self.open.stretches.end = end;
        let next = Line {
            stretches: end..end,
            width: 0,
        };
        self.lines.push(std::mem::replace(&mut self.open, next));
    }
}

fn widest<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> usize {
    let widths = names.into_iter().map(|name| width(name.as_ref()));
    widths.max().unwrap_or(0).max(1)
}
