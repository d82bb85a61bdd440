//! Standard output and standard error: buffering, colour, width, JSON lines and errors.

use super::{Ending, Failure, Status};
use crate::{Error, Label, Lang};
use fewest_draw::text::plain;
use fewest_puzzle::{Words, words};
use serde::Serialize;
use std::env::var_os;
use std::io::{BufWriter, ErrorKind, IsTerminal, Stdout, Write, stderr, stdout};

/// The width of output that goes to no terminal.
const USUAL_WIDTH: usize = 80;

/// How text for people should look.
#[derive(Clone, Copy)]
pub struct Style {
    pub lang: Lang,
    pub colour: bool,
    /// In columns.
    pub width: usize,
    /// Moves without pictures.
    pub brief: bool,
}

impl Style {
    /// One line in this language, safe for a terminal whatever names it holds.
    pub fn say(self, words: Words) -> String {
        plain(words.get(self.lang)).to_string()
    }

    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    /// Green for an answer, red for a no or an error, yellow for a limit.
    pub fn tinted(self, status: Status, text: &str) -> String {
        match status {
            Status::Answered => self.paint("1;32", text),
            Status::ProvenNo | Status::BadInput => self.paint("1;31", text),
            Status::Stopped => self.paint("1;33", text),
        }
    }

    fn paint(self, code: &str, text: &str) -> String {
        match self.colour {
            true => format!("\x1b[{code}m{text}\x1b[0m"),
            false => text.to_owned(),
        }
    }
}

pub struct Console {
    pub style: Style,
    /// Whether `--json` was given, in which case errors are JSON too.
    pub json: bool,
    /// What an error that ends the run is about.
    pub subject: Label,
    /// The highest status of the cases so far, which stands if the output is closed early.
    pub status: Status,
    out: BufWriter<Stdout>,
}

impl Console {
    pub fn new(lang: Lang, json: bool) -> Self {
        let columns = std::env::var("COLUMNS").ok().and_then(|n| n.parse().ok());
        let measured = || Some(terminal_size::terminal_size_of(stdout())?.0.0.into());
        let width = columns.filter(|&columns| columns > 0).or_else(measured);
        Self {
            style: Style {
                lang,
                colour: wants_colour(&stdout()),
                width: width.unwrap_or(USUAL_WIDTH),
                brief: false,
            },
            json,
            subject: Label::default(),
            status: Status::Answered,
            out: BufWriter::with_capacity(1 << 16, stdout()),
        }
    }

    /// Writes text as it is. Users' text in it must have been through `plain`.
    pub fn print(&mut self, text: &str) -> Result<(), Failure> {
        self.out.write_all(text.as_bytes()).map_err(Failure::Output)
    }

    /// Writes a sentence on a line of its own.
    pub fn say(&mut self, words: Words) -> Result<(), Failure> {
        self.print(&(self.style.say(words) + "\n"))
    }

    /// Writes one line of JSON.
    pub fn print_json(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        let written = serde_json::to_writer(&mut self.out, value);
        written.map_err(|error| Failure::Output(error.into()))?;
        self.print("\n")
    }

    /// Writes to standard error, after all that was printed so far.
    pub fn print_aside(&mut self, text: &str) -> Result<(), Failure> {
        self.flush()?;
        // There is nowhere left to report a failure to.
        let _ = stderr().write_all(text.as_bytes());
        Ok(())
    }

    /// Reports bad input in one case: as a line of JSON, or for people on standard error.
    pub fn print_error(&mut self, label: &Label, error: &Error) -> Result<(), Failure> {
        #[derive(Serialize)]
        struct Record<'a> {
            #[serde(flatten)]
            label: &'a Label,
            outcome: &'a str,
            message: &'a str,
            hint: Option<&'a str>,
            line: Option<usize>,
            column: Option<usize>,
        }
        let lang = self.style.lang;
        if !self.json {
            return self.print_aside(&rendered(error, lang));
        }
        self.print_json(&Record {
            label,
            outcome: "error",
            message: error.cause().get(lang),
            hint: error.advice().map(|hint| hint.get(lang)),
            line: error.line(),
            column: error.column(),
        })
    }

    /// Call this before anything slow, so that what is known can be seen meanwhile.
    pub fn flush(&mut self) -> Result<(), Failure> {
        self.out.flush().map_err(Failure::Output)
    }

    /// Reports how a command ended, and writes what is left.
    pub fn finish(mut self, ending: Ending) -> Status {
        let (status, written) = match ending {
            Ok(status) => (status, Ok(())),
            Err(Failure::Input(error)) => {
                let subject = self.subject.clone();
                (Status::BadInput, self.print_error(&subject, &error))
            }
            Err(unwritten) => (self.status, Err(unwritten)),
        };
        match written.and_then(|()| self.flush()) {
            Err(Failure::Output(cause)) if cause.kind() != ErrorKind::BrokenPipe => {
                let error = Error::new(words!(
                    "cannot write the output: {cause}",
                    "无法写入输出：{cause}"
                ));
                let _ = stderr().write_all(rendered(&error, self.style.lang).as_bytes());
                Status::BadInput
            }
            _ => status,
        }
    }
}

fn rendered(error: &Error, lang: Lang) -> String {
    let text = error.render(lang, wants_colour(&stderr()));
    format!("{}\n", text.trim_end())
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let set = |name| var_os(name).is_some_and(|value| !value.is_empty());
    let capable = stream.is_terminal() && var_os("TERM").is_none_or(|name| name != "dumb");
    !set("NO_COLOR") && (capable || set("CLICOLOR_FORCE"))
}
