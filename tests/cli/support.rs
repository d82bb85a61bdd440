//! Runs the command and reads what it prints.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fewest");

/// Runs `fewest` in an empty folder. Arguments are split at spaces, except within single quotes.
pub fn fewest(arguments: &str) -> Run {
    Folder::new().run(arguments)
}

/// A temporary working folder, which also holds the cache.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn with_copy(self, name: &str, original: &Path) -> Self {
        copy(original, &self.path(name));
        self
    }

    /// A program that runs here, unaffected by the tester's own settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for name in [
            "LC_ALL",
            "LC_MESSAGES",
            "LANG",
            "LANGUAGE",
            "CLICOLOR",
            "COLUMNS",
            "NO_COLOR",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command.env("FEWEST_CACHE_DIR", self.path(".cache"));
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        for (index, part) in arguments.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs with `input` on standard input.
    pub fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // It may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("it ends by itself"),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.out.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self
    }

    /// The only line of JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        let [record] = self.records().try_into().expect("one line");
        record
    }

    /// Every line of JSON, each checked for the fields that all answers have.
    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        let read = |line| {
            let record: Value = serde_json::from_str(line).expect(line);
            for key in ["puzzle", "variant", "params", "outcome"] {
                assert!(record.get(key).is_some(), "no {key} in {line}");
            }
            record
        };
        self.out.lines().map(read).collect()
    }

    /// One field of every line of JSON, as a list.
    #[track_caller]
    pub fn column(&self, key: &str) -> Value {
        self.records()
            .iter()
            .map(|record| record[key].clone())
            .collect()
    }
}

/// The strings in a JSON list.
pub fn strings(list: &Value) -> Vec<&str> {
    let items = list.as_array().expect("a list").iter();
    items.map(|item| item.as_str().expect("a string")).collect()
}
