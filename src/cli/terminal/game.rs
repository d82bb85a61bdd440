//! What each key and click does.

use super::adviser::Adviser;
use super::canvas::{Targets, target_at};
use super::{Program, screen};
use crate::Error;
use crate::cli::allowance::Allowance;
use crate::cli::console::Style;
use crate::play::player::{Action, Player};
use fewest_scene::{Side, Spot};
use ratatui::Frame;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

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
    targets: Targets<Target>,
    /// The row of the list of moves that Enter would make.
    row: usize,
    /// The spot that Space would click, once an arrow key has been used on the board.
    pub cursor: Option<Spot>,
    /// Whether the arrow keys move about the board and not the list.
    pub on_board: bool,
    wants_hint: bool,
    /// Where the mouse button went down, and whether it has since left that spot.
    press: Option<(Spot, bool)>,
    over: bool,
}

impl Program for Game {
    fn draw(&mut self, frame: &mut Frame) {
        self.targets = screen::draw(frame, self);
    }

    fn listen(&mut self) -> Result<bool, Error> {
        self.adviser.listen()
    }

    fn handle(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Key(key) => self.key(*key),
            Event::Mouse(mouse) => self.mouse(*mouse),
            _ => Ok(()),
        }
    }

    fn is_over(&self) -> bool {
        self.over
    }
}

impl Game {
    pub fn new(player: Player, allowance: Allowance, style: Style) -> Self {
        Self {
            adviser: Adviser::new(allowance, player.session()),
            on_board: player.steers(),
            player,
            style,
            targets: Vec::new(),
            row: 0,
            cursor: None,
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
            KeyCode::Char('x' | ' ') if let Some(text) = self.player.action() => {
                self.act(Action::Play { text: text.into() })?;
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
            KeyCode::Left => self.arrow(Side::Left)?,
            KeyCode::Right => self.arrow(Side::Right)?,
            KeyCode::Up => self.arrow(Side::Up)?,
            KeyCode::Down => self.arrow(Side::Down)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether the arrow keys move the one piece that can move, and not the cursor.
    pub fn is_walking(&self) -> bool {
        self.on_board && self.player.steers()
    }

    fn arrow(&mut self, arrow: Side) -> Result<(), Error> {
        if self.is_walking() {
            return self.act(Action::Steer { arrow });
        }
        let (down, right) = arrow.step();
        self.steer(right as i32, down as i32);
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
        match (
            mouse.kind,
            target_at(&self.targets, mouse.column, mouse.row),
        ) {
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
