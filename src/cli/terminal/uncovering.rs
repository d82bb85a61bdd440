//! The screen for a level with hidden layers: make these moves, say what appeared, go on.

use super::Program;
use super::canvas::{Canvas, Targets, target_at};
use super::table::{beyond, columns};
use super::task::Task;
use crate::cli::allowance::Allowance;
use crate::cli::console;
use crate::play::leg::{Leg, Report, Telling};
use crate::{Error, Next, Puzzle, Words, words};
use fewest_draw::text::{Ink, Picture, plain, width};
use ratatui::Frame;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::{Paragraph, Wrap};

#[derive(Clone, Copy)]
enum Command {
    Forward,
    Back,
    /// Answers with one of the likely colours.
    Colour(usize),
    Retract,
    Restart,
    Quit,
}

pub struct Uncovering {
    puzzle: Puzzle,
    allowance: Allowance,
    style: console::Style,
    /// `None` until the first has been found.
    leg: Option<(Leg, Telling)>,
    search: Option<Task<Result<(Leg, Telling), Error>>>,
    /// How many moves of the leg the player has made.
    made: usize,
    typed: String,
    /// Why the last report was not taken.
    refusal: Option<Words>,
    targets: Targets<Command>,
    over: bool,
}

impl Uncovering {
    pub fn new(puzzle: &Puzzle, allowance: Allowance, style: console::Style) -> Self {
        let mut uncovering = Self {
            puzzle: puzzle.clone(),
            allowance,
            style,
            leg: None,
            search: None,
            made: 0,
            typed: String::new(),
            refusal: None,
            targets: Vec::new(),
            over: false,
        };
        uncovering.report(Report::Begin);
        uncovering
    }

    /// The level's start, with all that has been seen.
    pub fn level(&self) -> String {
        (self.told()).map_or_else(|| self.puzzle.start(), |told| told.level.clone())
    }

    fn told(&self) -> Option<&Telling> {
        self.leg.as_ref().map(|(_, told)| told)
    }

    /// What follows the moves, once they are all made.
    fn next(&self) -> Option<Next> {
        let told = self.told().filter(|_| self.search.is_none())?;
        (self.made == told.moves.len()).then_some(told.next)
    }

    fn report(&mut self, report: Report) {
        let last = self.leg.as_ref().map(|(leg, _)| leg.clone());
        let puzzle = self.puzzle.clone();
        self.search = Some(Task::start(&self.allowance, move |solver| {
            let leg = Leg::after(&puzzle, last.as_ref(), &report, solver)?;
            let told = leg.tell(&puzzle)?;
            Ok((leg, told))
        }));
    }

    /// Letters may be part of a colour's name, so the commands are on other keys.
    fn key(&mut self, key: KeyEvent) {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);
        let is_asking = self.next() == Some(Next::Reveal);
        match key.code {
            KeyCode::Char('c' | 'd') if control => self.obey(Command::Quit),
            KeyCode::Char('z') if control => self.obey(Command::Retract),
            KeyCode::Char('n') if control => self.obey(Command::Restart),
            KeyCode::Char(letter) if is_asking && !control => self.typed.push(letter),
            KeyCode::Backspace if is_asking => _ = self.typed.pop(),
            KeyCode::Tab if is_asking => self.complete(),
            KeyCode::Esc => self.obey(Command::Quit),
            KeyCode::Enter | KeyCode::Right | KeyCode::Char(' ') => self.obey(Command::Forward),
            KeyCode::Left => self.obey(Command::Back),
            _ => {}
        }
    }

    /// Completes the name that is being typed, or goes on to the next likely one.
    fn complete(&mut self) {
        let names = Vec::from_iter(
            self.told()
                .iter()
                .flat_map(|it| &it.colours)
                .map(|it| &it.0),
        );
        let found = match names.iter().position(|name| **name == self.typed) {
            Some(index) => names.get((index + 1) % names.len()),
            None => names.iter().find(|name| name.starts_with(&self.typed)),
        };
        if let Some(&name) = found {
            self.typed = name.clone();
        }
    }

    fn obey(&mut self, command: Command) {
        self.refusal = None;
        match (command, self.next()) {
            (Command::Quit, _) => self.over = true,
            _ if self.search.is_some() => {}
            (Command::Back, _) => self.made = self.made.saturating_sub(1),
            (Command::Forward, None) => self.made += 1,
            (Command::Forward, Some(Next::Restart)) => self.report(Report::Begin),
            (Command::Forward, Some(Next::Reveal)) if !self.typed.trim().is_empty() => {
                let colour = std::mem::take(&mut self.typed);
                self.report(Report::Reveal { colour });
            }
            (Command::Forward, _) => {}
            (Command::Colour(index), _) => {
                if let Some((colour, _)) = self.told().and_then(|it| it.colours.get(index)).cloned()
                {
                    self.report(Report::Reveal { colour });
                }
            }
            (Command::Retract, _) => self.report(Report::Retract),
            (Command::Restart, _) => self.report(Report::Restart),
        }
    }

    fn instruction(&self) -> (Words, Color) {
        let Some(told) = self.told().filter(|_| self.search.is_none()) else {
            return (words!("Thinking...", "思考中……"), Color::Reset);
        };
        let Some((_, step)) = told.moves.get(self.made) else {
            let colour = match told.next {
                Next::Finished => Color::Green,
                Next::Reveal => Color::Yellow,
                Next::Restart | Next::Unsolvable => Color::Red,
            };
            return (told.prompt.clone(), colour);
        };
        let (number, count) = (self.made + 1, told.moves.len());
        let words = words!(
            "Move {number} of {count}: {step}",
            "第 {number} 步，共 {count} 步：{step}",
            step
        );
        (words, Color::Reset)
    }

    fn picture(&self) -> Picture {
        let Some(told) = self.told() else {
            let rules = self.puzzle.inner();
            return Picture::new(&rules.scene(rules.start()), None);
        };
        let arrival = told.moves[..self.made].last().map(|(motion, _)| motion);
        Picture::new(&told.scenes[self.made], arrival)
    }

    fn draw_answers(&self, canvas: &mut Canvas<Command>, area: Rect) {
        let typed = format!("> {}_", plain(&self.typed));
        canvas.put(area, &typed, Style::new().bold(), None);
        let (mut line, mut rest) = (1, beyond(area, 0, 1));
        for (index, (name, colour)) in self.told().iter().flat_map(|it| &it.colours).enumerate() {
            let text = format!(" {} ", plain(name));
            if columns(width(&text)) > rest.width {
                line += 1;
                rest = beyond(area, 0, line);
            }
            let style = canvas.look(Ink::paint(*colour), true);
            rest = beyond(
                canvas.put(rest, &text, style, Some(Command::Colour(index))),
                1,
                0,
            );
        }
    }

    fn draw_keys(&self, canvas: &mut Canvas<Command>, area: Rect) {
        let help = match self.next() {
            Some(Next::Reveal) => words!(
                "Click the colour, or type it and press Enter. Tab completes a name.",
                "请点击颜色，或者输入后按 Enter。Tab 可以补全名字。"
            ),
            _ => words!(
                "Do this in your game, then press Enter.",
                "请在游戏里照着做，然后按 Enter。"
            ),
        };
        canvas.put(area, &self.style.say(help), Style::new().dim(), None);
        let keys = [
            ("Enter", words!("next", "下一步"), Command::Forward),
            ("←", words!("back", "上一步"), Command::Back),
            ("^Z", words!("wrong colour", "颜色说错了"), Command::Retract),
            ("^N", words!("I restarted", "我重开了"), Command::Restart),
            ("Esc", words!("quit", "退出"), Command::Quit),
        ];
        let mut rest = beyond(area, 0, 1);
        for (key, name, command) in keys {
            rest = canvas.key(rest, key, name, command);
        }
    }
}

impl Program for Uncovering {
    fn draw(&mut self, frame: &mut Frame) {
        let (picture, whole) = (self.picture(), frame.area().inner(Margin::new(1, 0)));
        let strips = folded(&picture, whole.width.into());
        let rows = columns(strips.len() * (picture.height() + 1));
        let [title, board, instruction, refusal, answers, keys] = Layout::vertical([
            Constraint::Length(2),
            Constraint::Max(rows),
            Constraint::Length(2),
            Constraint::Length(2),
            Constraint::Min(3),
            Constraint::Length(2),
        ])
        .areas(whole);
        let mut canvas = Canvas::new(frame, self.style);
        let name = plain(self.puzzle.title_in(self.style.lang));
        canvas.put(title, &name, Style::new().bold(), None);
        for (strip, span) in strips.iter().enumerate() {
            for line in 0..picture.height() {
                let top = columns(strip * (picture.height() + 1) + line);
                let (mut rest, mut column) = (beyond(board, 0, top), 0);
                for (text, ink) in picture.line(line) {
                    if span.contains(&column) {
                        rest = canvas.put(rest, text, canvas.look(ink, true), None);
                    }
                    column += width(text);
                }
            }
        }
        let refused = self
            .refusal
            .clone()
            .map(|words| (refusal, (words, Color::Red)));
        for (area, (words, colour)) in [(instruction, self.instruction())]
            .into_iter()
            .chain(refused)
        {
            let text = Paragraph::new(self.style.say(words)).wrap(Wrap::default());
            let style = canvas.tint(colour).bold();
            canvas.frame.render_widget(text.style(style), area);
        }
        if self.next() == Some(Next::Reveal) {
            self.draw_answers(&mut canvas, answers);
        }
        self.draw_keys(&mut canvas, keys);
        self.targets = canvas.targets;
    }

    fn listen(&mut self) -> Result<bool, Error> {
        match Task::finished(&mut self.search) {
            None => return Ok(false),
            Some(Ok(leg)) => (self.leg, self.made, self.typed) = (Some(leg), 0, String::new()),
            Some(Err(error)) if self.leg.is_none() => return Err(error),
            Some(Err(error)) => self.refusal = Some(error.cause().clone()),
        }
        Ok(true)
    }

    fn handle(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Key(key) => self.key(*key),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                if let Some(command) = target_at(&self.targets, mouse.column, mouse.row) {
                    self.obey(command);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.over
    }
}

/// The columns of each strip of a picture of stacks, cut between two stacks so that it fits `room`.
fn folded(picture: &Picture, room: usize) -> Vec<std::ops::Range<usize>> {
    let (mut strips, mut start, mut column) = (Vec::new(), 0, 0);
    // The line under the stacks has one stretch for each.
    for (text, ink) in picture.line(picture.height().saturating_sub(2)) {
        if ink.spot.is_some() && column > start && column + width(text) - start > room {
            strips.push(start..column);
            start = column;
        }
        column += width(text);
    }
    strips.push(start..usize::MAX);
    strips
}
