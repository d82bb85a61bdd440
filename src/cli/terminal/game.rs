//! What each key and click does.

use super::adviser::Adviser;
use crate::Error;
use crate::cli::allowance::Allowance;
use crate::cli::console::Style;
use crate::play::player::{Action, Player};
use fewest_scene::Spot;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

/// Something on the screen that can be clicked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Spot(Spot),
    Step(usize),
    Key(char),
}

pub struct Game {
    pub player: Player,
    pub adviser: Adviser,
    pub style: Style,
    /// What was last drawn, and where.
    pub targets: Vec<(Rect, Target)>,
    /// The row of the list of moves that Enter would make.
    row: usize,
    /// The spot that Space would click, once an arrow key has been used on the board.
    pub cursor: Option<Spot>,
    /// Whether the arrow keys move about the board and not the list.
    pub on_board: bool,
    wants_hint: bool,
    /// Where the mouse button went down, and whether it has since left that spot.
    press: Option<(Spot, bool)>,
    pub over: bool,
}

impl Game {
    pub fn new(player: Player, allowance: Allowance, style: Style) -> Self {
        Self {
            adviser: Adviser::new(allowance, player.session()),
            player,
            style,
            targets: Vec::new(),
            row: 0,
            cursor: None,
            on_board: false,
            wants_hint: false,
            press: None,
            over: false,
        }
    }

    /// The steps in the list of moves.
    pub fn listed(&self) -> Vec<usize> {
        match &self.player.choices[..] {
            [] => (0..self.player.legal()).collect(),
            choices => choices.to_vec(),
        }
    }

    pub fn hinted(&self) -> Option<usize> {
        self.player
            .find(&self.adviser.next().filter(|_| self.wants_hint)?)
    }

    /// The step that Enter would make.
    pub fn chosen(&self) -> Option<usize> {
        let from_list = || self.listed().get(self.row).copied();
        self.hinted()
            .or_else(|| from_list().filter(|_| !self.on_board))
    }

    /// Says whether the screen needs drawing again.
    pub fn handle(&mut self, event: &Event) -> Result<bool, Error> {
        match event {
            Event::Key(key) if !key.is_release() => self.key(*key)?,
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => return Ok(false),
            Event::Mouse(mouse) => self.mouse(*mouse)?,
            _ => {}
        }
        Ok(true)
    }

    fn key(&mut self, key: KeyEvent) -> Result<(), Error> {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        match key.code {
            KeyCode::Char('c' | 'd') if control => self.over = true,
            KeyCode::Char('q') => self.over = true,
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => self.act(Action::Undo)?,
            KeyCode::Char('r' | 'y') => self.act(Action::Redo)?,
            KeyCode::Char('n' | 'R') | KeyCode::Home => self.act(Action::Restart)?,
            KeyCode::Char('h' | '?') => match self.hinted() {
                Some(step) => self.make(Some(step))?,
                None => self.wants_hint = true,
            },
            KeyCode::Char(digit @ '1'..='9') => {
                self.make(self.listed().get(digit as usize - '1' as usize).copied())?;
            }
            KeyCode::Enter | KeyCode::Char(' ') => match (self.chosen(), self.cursor) {
                (None, Some(spot)) => self.act(Action::Click { spot })?,
                (step, _) => self.make(step)?,
            },
            KeyCode::Esc => self.act(Action::Release)?,
            KeyCode::Tab | KeyCode::BackTab => {
                self.cursor = self.cursor.or(self.player.movable().first().copied());
                self.on_board = !self.on_board && self.cursor.is_some();
            }
            KeyCode::Left => self.steer(-1, 0),
            KeyCode::Right => self.steer(1, 0),
            KeyCode::Up => self.steer(0, -1),
            KeyCode::Down => self.steer(0, 1),
            _ => {}
        }
        Ok(())
    }

    /// Moves through the list, or to the nearest spot that way.
    fn steer(&mut self, right: i32, down: i32) {
        let listed = self.listed();
        let hinted = listed.iter().position(|&step| Some(step) == self.hinted());
        self.wants_hint = false;
        if !self.on_board {
            let row = hinted.unwrap_or(self.row) as i32 + right + down;
            self.row = row.rem_euclid(listed.len().max(1) as i32) as usize;
            return;
        }
        let spots = self
            .targets
            .iter()
            .filter_map(|&(area, target)| match target {
                // A terminal's cells are about twice as tall as wide.
                Target::Spot(spot) => Some((
                    spot,
                    i32::from(area.x + area.width / 2),
                    2 * i32::from(area.y),
                )),
                _ => None,
            });
        let Some((_, x, y)) = spots.clone().find(|&(spot, ..)| Some(spot) == self.cursor) else {
            self.cursor = self.player.movable().first().copied();
            return;
        };
        let ways = spots.map(|(spot, u, v)| {
            (
                spot,
                (u - x) * right + (v - y) * down,
                (u - x) * down - (v - y) * right,
            )
        });
        let ahead = ways.filter(|&(spot, ahead, _)| ahead > 0 && Some(spot) != self.cursor);
        let nearest = ahead.min_by_key(|&(_, ahead, aside)| ahead + 3 * aside.abs());
        self.cursor = nearest.map(|(spot, ..)| spot).or(self.cursor);
    }

    fn mouse(&mut self, mouse: MouseEvent) -> Result<(), Error> {
        let at = Position::new(mouse.column, mouse.row);
        let under = self.targets.iter().find(|(area, _)| area.contains(at));
        match (mouse.kind, under.map(|&(_, target)| target)) {
            (MouseEventKind::Down(MouseButton::Left), Some(target)) => match target {
                Target::Spot(spot) => self.press = Some((spot, false)),
                Target::Step(step) => self.make(Some(step))?,
                Target::Key(key) => self.key(KeyCode::Char(key).into())?,
            },
            (MouseEventKind::Drag(MouseButton::Left), over) => {
                if let Some((spot, false)) = self.press
                    && over != Some(Target::Spot(spot))
                {
                    self.press = Some((spot, true));
                    self.act(Action::Grab { spot })?;
                }
            }
            (MouseEventKind::Up(_), over) => match (self.press.take(), over) {
                (Some((spot, false)), _) => self.act(Action::Click { spot })?,
                (Some((from, true)), Some(Target::Spot(to))) => {
                    self.act(Action::Drop { from, to })?
                }
                (Some(_), _) => self.act(Action::Release)?,
                (None, _) => {}
            },
            (MouseEventKind::ScrollUp, _) => self.steer(0, -1),
            (MouseEventKind::ScrollDown, _) => self.steer(0, 1),
            _ => {}
        }
        Ok(())
    }

    fn make(&mut self, step: Option<usize>) -> Result<(), Error> {
        let text = step.map(|step| self.player.text(step).to_owned());
        text.map_or(Ok(()), |text| self.act(Action::Play { text }))
    }

    fn act(&mut self, action: Action) -> Result<(), Error> {
        (self.row, self.wants_hint) = (0, false);
        if self.player.act(action)? {
            self.adviser.follow(self.player.session());
        }
        self.on_board &= self.player.choices.is_empty();
        Ok(())
    }
}
