//! Playing in the terminal: taking the screen, the loop of events, and giving the screen back.

mod adviser;
mod canvas;
mod game;
mod screen;
mod table;
mod task;
mod uncovering;

use super::Failure;
use super::allowance::Allowance;
use super::console::Style;
use crate::play::player::Player;
use crate::{Error, Puzzle, Session};
use game::Game;
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, MouseEventKind,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{self, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::thread::Builder;
use std::time::Duration;
use uncovering::Uncovering;

/// How soon a signal or a finished search is noticed.
const TICK: Duration = Duration::from_millis(25);

/// What has the screen.
trait Program {
    fn draw(&mut self, frame: &mut Frame);

    /// Collects what its searches have found, and says whether there was anything.
    fn listen(&mut self) -> Result<bool, Error>;

    fn handle(&mut self, event: &Event) -> Result<(), Error>;

    fn is_over(&self) -> bool;
}

/// Plays a game, and gives it back as it was left.
pub fn play(player: Player, allowance: Allowance, style: Style) -> Result<Session, Failure> {
    let mut game = Game::new(player, allowance, style);
    run(&mut game)?;
    Ok(game.player.session().clone())
}

/// Leads through a level with hidden layers, and gives its start with all that was seen.
pub fn uncover(puzzle: &Puzzle, allowance: Allowance, style: Style) -> Result<String, Failure> {
    let mut uncovering = Uncovering::new(puzzle, allowance, style);
    run(&mut uncovering)?;
    Ok(uncovering.level())
}

/// Runs until the user or a signal ends it.
fn run(program: &mut impl Program) -> Result<(), Failure> {
    let ended = Arc::new(AtomicBool::new(false));
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut signals = TERM_SIGNALS.to_vec();
    #[cfg(unix)]
    signals.push(signal_hook::consts::SIGHUP);
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&ended)).map_err(Failure::Output)?;
    }
    let _taken = Taken::take().map_err(Failure::Output)?;
    let backend = CrosstermBackend::new(stdout());
    let mut terminal = ratatui::Terminal::new(backend).map_err(Failure::Output)?;
    let (sender, events) = channel();
    // On a thread of its own, because reading never returns once the terminal has been closed.
    let is_over = Arc::clone(&ended);
    let listen = move || {
        while !is_over.load(Relaxed) {
            let event = event::poll(TICK).and_then(|ready| ready.then(event::read).transpose());
            if event
                .transpose()
                .is_some_and(|event| sender.send(event).is_err())
            {
                return;
            }
        }
    };
    Builder::new().spawn(listen).map_err(Failure::Output)?;
    let mut stale = true;
    while !program.is_over() && !ended.load(Relaxed) {
        stale |= program.listen()?;
        if std::mem::take(&mut stale) {
            let drawn = terminal.draw(|frame| program.draw(frame));
            drawn.map_err(Failure::Output)?;
        }
        if let Ok(event) = events.recv_timeout(TICK) {
            match event.map_err(Failure::Output)? {
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => continue,
                Event::Key(key) if key.is_release() => continue,
                event => program.handle(&event)?,
            }
            stale = true;
        }
    }
    ended.store(true, Relaxed);
    Ok(())
}

/// The terminal in raw mode, on its alternate screen and reporting the mouse, until this is dropped.
struct Taken;

impl Taken {
    fn take() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let taken = Self;
        // Without this, a panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(taken)
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        give_back();
    }
}

/// A terminal that has gone away needs no restoring, so failures are ignored.
fn give_back() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(
            stdout(),
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
