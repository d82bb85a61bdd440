//! `fewest play`, in a real pseudo-terminal.

use crate::support::{BINARY, Folder, fewest};
use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use std::io::{Read, Write};
use std::num::NonZero;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const ROWS: NonZero<u16> = NonZero::new(30).unwrap();
const COLUMNS: NonZero<u16> = NonZero::new(100).unwrap();

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    _folder: Folder,
}

impl Terminal {
    fn run(folder: Folder, arguments: &str) -> Self {
        let (pty, pts) = open().unwrap();
        pty.resize(Size::new(ROWS.get(), COLUMNS.get())).unwrap();
        let command = Command::new(BINARY).args(arguments.split(' ')).env_clear();
        let command = command.env("FEWEST_CACHE_DIR", folder.path(".cache"));
        let child = command.current_dir(folder.path("")).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let screen = vt100::Parser::new(ROWS, COLUMNS, 0);
        Self {
            pty,
            child,
            output,
            screen,
            _folder: folder,
        }
    }

    fn play(arguments: &str) -> Self {
        Self::run(Folder::new(), &format!("play {arguments}"))
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        while !self.screen.screen().contents().contains(text) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.screen.process(&bytes),
                Err(_) => panic!("no {text:?} on:\n{}", self.screen.screen().contents()),
            }
        }
        self
    }

    /// Sends a mouse report for the start of `text` on the first line that begins with `line`.
    #[track_caller]
    fn mouse(&mut self, (line, text): (&str, &str), button: u8, ending: char) -> &mut Self {
        self.shows(&format!("\n {line}"));
        let rows: Vec<String> = self.screen.screen().rows(1, COLUMNS.get() - 1).collect();
        let row = rows.iter().position(|row| row.starts_with(line)).unwrap();
        let content = &rows[row];
        let column = content[..content.find(text).expect(content)]
            .chars()
            .count();
        self.press(&format!(
            "\x1b[<{button};{};{}{ending}",
            column + 2,
            row + 1
        ))
    }

    #[track_caller]
    fn click(&mut self, line: &str, text: &str) -> &mut Self {
        self.mouse((line, text), 0, 'M').mouse((line, text), 0, 'm')
    }

    /// Waits for the end, and checks that the terminal is as it was found.
    #[track_caller]
    fn ends_restored(&mut self) -> ExitStatus {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.screen.process(&bytes);
        }
        let screen = self.screen.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let modes = rustix::termios::tcgetattr(&*self.pty).unwrap().local_modes;
        assert!(
            modes.contains(rustix::termios::LocalModes::ECHO | rustix::termios::LocalModes::ICANON)
        );
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn hints_win_the_ferry_and_the_moves_stay_on_the_screen() {
    let mut terminal = Terminal::play("ferry");
    for left in (2..=7).rev() {
        terminal
            .shows(&format!("{left} moves to go"))
            .press("h")
            .shows("Hint: ")
            .press("\r");
    }
    terminal
        .shows("1 move to go")
        .press("hh")
        .shows("Moves: 7   Best: 7   Solved, and it cannot");
    assert!(terminal.press("q").ends_restored().success());
    terminal.shows("farmer+chicken farmer ");
}

#[test]
fn undo_redo_and_restart_and_the_warning_of_a_dead_end() {
    let mut terminal = Terminal::play("toads-and-frogs");
    terminal
        .shows("15 moves to go")
        .click("1 ", "F")
        .click("1 ", ".")
        .shows("Moves: 1 ")
        .shows("1. F");
    terminal
        .shows("14 moves to go")
        .press("u")
        .shows("15 moves to go")
        .press("r")
        .shows("14 moves to go");
    // The second frog follows the first, and shuts the toads in.
    terminal
        .press("\t")
        .shows(">T<")
        .press("\x1b[C\x1b[C\x1b[C \x1b[D ")
        .shows("out of reach");
    terminal
        .press("n")
        .shows("Moves: 0   Best: 15   15 moves to go");
}

#[test]
fn the_mouse_drags_and_a_forbidden_move_says_why() {
    let mut terminal = Terminal::play("ferry");
    terminal
        .shows("7 moves to go")
        .click("near", "farmer")
        .click("far", "far")
        .shows("leaves");
    // The farmer stays aboard.
    terminal.mouse(("near", "chicken"), 0, 'M');
    terminal
        .mouse(("far", "far"), 32, 'M')
        .mouse(("far", "far"), 0, 'm')
        .shows("[farmer chicken]");
}

#[test]
fn every_way_out_restores_the_terminal() {
    assert!(
        Terminal::play("fifteen")
            .shows("Thinking")
            .press("\x03")
            .ends_restored()
            .success()
    );
    for signal in ["-TERM", "-INT", "-QUIT", "-HUP"] {
        let mut terminal = Terminal::play("ferry-zh --lang zh");
        let id = terminal.shows("还需 7 步").child.id().to_string();
        std::process::Command::new("kill")
            .args([signal, &id])
            .status()
            .unwrap();
        terminal.ends_restored();
    }
    let faulty = "kind = 'rules'\ngoal_when = '6 // (3 - x) == 7'\nstate.x = { start = 0, one_of = 'range(5)' }\n\
        moves = [{ name = 'up', set = { x = 'x + 1' } }]";
    let mut terminal = Terminal::run(Folder::new().with("p.toml", faulty), "play p.toml");
    assert_eq!(terminal.ends_restored().code(), Some(2));
    terminal.shows("zero");
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    let (pty, pts) = open().unwrap();
    pty.resize(Size::new(ROWS.get(), COLUMNS.get())).unwrap();
    let command = Command::new(BINARY).args(["play", "ferry", "--lang", "en"]);
    let mut child = command.spawn(pts).unwrap();
    let mut screen = vt100::Parser::new(ROWS, COLUMNS, 0);
    while !screen.screen().contents().contains("to go") {
        let mut bytes = [0; 4096];
        let count = (&pty).read(&mut bytes).unwrap();
        screen.process(&bytes[..count]);
    }
    drop(pty);
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if began.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("it is still running");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_large_puzzle_is_fitted_to_the_screen_or_says_that_it_is_cut() {
    let mut river = Terminal::play("jealous-couples --set n=7 --set seats=4");
    river.shows("wife7").shows("Legal moves");
    let mut towers = Terminal::play("hanoi --set n=14");
    towers.shows("> 1  move piece 1").shows("Goal");
    assert!(!towers.screen.screen().contents().contains("Enlarge"));
    Terminal::play("hanoi --set n=30").shows("Enlarge the terminal");
}

#[test]
fn control_characters_in_names_are_shown_and_not_obeyed() {
    let file = "kind = 'jugs'\nname = \"a\\u001b[2Jb\"\ncapacity = [1]\ntap = true\ngoal = [1]";
    let mut terminal = Terminal::run(Folder::new().with("p.toml", file), "play p.toml");
    // The emulator drops the U+FFFD that stands for each. It would have swallowed an escape's `[2J`.
    terminal
        .shows("a[2Jb")
        .click("tap", "tap")
        .click("A ", "A")
        .shows("Solved");
}

#[test]
fn without_a_terminal_it_says_so() {
    fewest("play ferry").exits(2).complains("needs a terminal");
}

#[test]
fn a_colour_is_a_button_and_the_arrows_walk() {
    let level = Folder::new().with("p.toml", "game = 'flood-it'\nstart = 'rgb/gbr/brg'");
    Terminal::run(level, "play p.toml")
        .shows("4 moves to go")
        .click(" r ", "g")
        .shows("3 moves to go");
    Terminal::play("theseus-maze")
        .shows("Walk with the arrows")
        .press("\x1b[B")
        .shows("Moves: 1 ");
}

#[test]
fn a_puzzlescript_game_is_played_with_the_arrows_and_x() {
    Terminal::run(crate::puzzlescript::folder(), "play game.txt --variant 2")
        .shows("X for action")
        .press("x\x1b[D")
        .shows("Moves: 2 ");
}

#[test]
fn hidden_layers_are_asked_for_and_what_was_seen_stays_on_the_screen() {
    let level = "game = 'ball-sort'\ncapacity = 3\nstart = '? ? red | red blue blue |'";
    let mut terminal = Terminal::run(Folder::new().with("p.toml", level), "play p.toml");
    terminal.shows("Move 1 of").press(&"\r".repeat(9));
    terminal
        .shows("appeared in tube 1")
        .press("?\r")
        .shows("does not fit");
    terminal.press("red\r").shows("Move 1 of").press("\x1a");
    terminal
        .shows("appeared in tube 1")
        .press("b\t\r")
        .shows("Move 1 of");
    assert!(terminal.press("\x03").ends_restored().success());
    terminal.shows("red blue red | red blue blue |");
}
