//! Standard output and standard error: buffering, colour, width, JSON lines and errors.

use super::watchdog::Watched;
use super::{Ending, Failure, Status, json, show};
use crate::{Error, Label, Lang, Limit, Outcome, Words, answers::phrases, words};
use anstream::{AutoStream, ColorChoice};
use fewest_draw::text::plain;
use serde::Serialize;
use std::io::{self, BufWriter, ErrorKind, Write, stderr, stdout};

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
    out: BufWriter<Watched<Box<dyn Write>>>,
}

impl Console {
    pub fn new(lang: Lang, json: bool) -> Self {
        let columns = std::env::var("COLUMNS").ok().and_then(|n| n.parse().ok());
        let measured = || Some(terminal_size::terminal_size_of(stdout())?.0.0.into());
        let width = columns.filter(|&columns| columns > 0).or_else(measured);
        let colour = AutoStream::choice(&stdout()) != ColorChoice::Never;
        // On Windows, colour has to be switched on or translated.
        let out: Box<dyn Write> = match colour {
            true => Box::new(AutoStream::always(stdout())),
            false => Box::new(stdout()),
        };
        Self {
            style: Style {
                lang,
                colour,
                width: width.unwrap_or(USUAL_WIDTH),
                brief: false,
            },
            json,
            subject: Label::default(),
            status: Status::Answered,
            out: BufWriter::with_capacity(1 << 16, Watched(out)),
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
        self.stream(|out| json::write_line(out, value))
    }

    /// For output that is too long to hold in memory.
    pub fn stream(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.out).map_err(Failure::Output)
    }

    /// Writes to standard error, after all that was printed so far.
    pub fn print_aside(&mut self, text: &str) -> Result<(), Failure> {
        self.flush()?;
        // There is nowhere left to report a failure to.
        let _ = Watched(anstream::stderr()).write_all(text.as_bytes());
        Ok(())
    }

    /// Reports what ended one case early: as a line of JSON, or for people on standard error.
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
        if let Some(limit) = error.limit() {
            let why = phrases::stopped(limit);
            if self.json {
                return self.print_stop(label, limit, Some(0), why);
            }
            let advice = show::advice(Some(limit), self.style);
            return self.print_aside(&format!("{}\n{advice}", self.style.say(why)));
        }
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

    /// Reports a limit that came before any search, so that nothing is proven.
    pub fn print_stop(
        &mut self,
        label: &Label,
        limit: Limit,
        lower_bound: Option<u64>,
        why: Words,
    ) -> Result<(), Failure> {
        #[derive(Serialize)]
        struct Record<'a> {
            #[serde(flatten)]
            label: &'a Label,
            outcome: Outcome,
            limit: &'a str,
            lower_bound: Option<u64>,
            proof: &'a str,
        }
        if !self.json {
            return self.say(why);
        }
        self.print_json(&Record {
            label,
            outcome: Outcome::Limit,
            limit: limit.name(),
            lower_bound,
            proof: why.get(self.style.lang),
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
                (Status::from(&error), self.print_error(&subject, &error))
            }
            Err(unwritten) => (self.status, Err(unwritten)),
        };
        match written.and_then(|()| self.flush()) {
            Err(Failure::Output(cause)) if cause.kind() != ErrorKind::BrokenPipe => {
                let error = Error::new(words!(
                    "cannot write the output: {cause}",
                    "无法写入输出：{cause}"
                ));
                let _ = Watched(anstream::stderr())
                    .write_all(rendered(&error, self.style.lang).as_bytes());
                Status::BadInput
            }
            _ => status,
        }
    }
}

fn rendered(error: &Error, lang: Lang) -> String {
    let text = error.render(lang, AutoStream::choice(&stderr()) != ColorChoice::Never);
    format!("{}\n", text.trim_end())
}
