//! Writing on the screen, and noting what can be clicked there.

use super::table::{beyond, columns};
use crate::Words;
use crate::cli::console;
use fewest_draw::Colour;
use fewest_draw::text::Ink;
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Span;

/// What was last drawn that can be clicked, and where.
pub type Targets<T> = Vec<(Rect, T)>;

pub fn target_at<T: Copy>(targets: &Targets<T>, column: u16, row: u16) -> Option<T> {
    let at = Position::new(column, row);
    let under = targets.iter().find(|(area, _)| area.contains(at));
    under.map(|&(_, target)| target)
}

pub struct Canvas<'a, 'f, T> {
    pub frame: &'a mut Frame<'f>,
    pub targets: Targets<T>,
    style: console::Style,
}

impl<'a, 'f, T: Copy> Canvas<'a, 'f, T> {
    pub fn new(frame: &'a mut Frame<'f>, style: console::Style) -> Self {
        let targets = Vec::new();
        Self {
            frame,
            targets,
            style,
        }
    }

    pub fn tint(&self, colour: Color) -> Style {
        match self.style.colour {
            true => Style::new().fg(colour),
            false => Style::new(),
        }
    }

    /// Writes at the start of `area`, and gives the rest of it.
    pub fn put(&mut self, area: Rect, text: &str, style: Style, target: Option<T>) -> Rect {
        let span = Span::styled(text, style);
        let used = Rect::new(area.x, area.y, columns(span.width()), 1).intersection(area);
        self.frame.render_widget(span, used);
        self.targets.extend(target.map(|target| (used, target)));
        beyond(area, used.width, 0)
    }

    /// Writes a key and what it does, as [`Self::put`] does.
    pub fn key(&mut self, area: Rect, key: &str, name: Words, target: T) -> Rect {
        let rest = self.put(
            area,
            &format!(" {key} "),
            Style::new().reversed(),
            Some(target),
        );
        let name = format!(" {}  ", self.style.say(name));
        self.put(rest, &name, Style::new(), Some(target))
    }

    /// `live` is for the board that is played, whose pieces are filled in.
    pub fn look(&self, ink: Ink, live: bool) -> Style {
        let indexed = |colour: Colour| Color::Indexed(colour.terminal_index());
        let style = match ink.colour.filter(|_| self.style.colour) {
            Some(colour) if ink.painted || live && ink.solid => Style::new()
                .bg(indexed(colour))
                .fg(indexed(colour.lettering())),
            Some(colour) if colour.suits_letters() => Style::new().fg(indexed(colour)),
            _ if ink.faint => Style::new().dim(),
            _ => Style::new(),
        };
        if ink.moved { style.bold() } else { style }
    }
}
