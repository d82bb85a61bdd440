//! `--work-dir` and `--hosts`, with real processes, signals and files, on loopback only.

#[cfg(feature = "cluster")]
mod cluster;
mod disk;

use crate::support::{Folder, Run, fewest};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;

/// Long enough to be caught halfway: 4^10 positions in 50 layers.
const LONG: &str = "explore hanoi --variant four-pegs --set n=10 --json";
/// It would outlast any test; the limit ends it if the test cannot.
const ENDLESS: &str = "explore fifteen --json --threads 1 --memory 64M --timeout 120";

static LONG_LAYERS: LazyLock<Value> = LazyLock::new(|| layers(fewest(LONG)));

#[track_caller]
fn layers(run: Run) -> Value {
    let answer = run.exits(0).json();
    assert_eq!(answer["outcome"], "complete");
    answer["layers"].clone()
}

/// A process that does not outlive its test.
struct Running(Option<Child>);

impl Running {
    fn start(folder: &Folder, arguments: &str) -> Self {
        Self(Some(folder.command(arguments).spawn().unwrap()))
    }

    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn signal(&mut self, name: &str) {
        let kill = format!("kill -{name} {}", self.child().id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Returns once `work_dir` holds so many finished layers.
    fn await_layers(&mut self, work_dir: PathBuf, layers: usize) {
        let journal = work_dir.join("fewest.journal");
        while fs::read_to_string(&journal)
            .unwrap_or_default()
            .lines()
            .count()
            <= layers
        {
            assert_eq!(self.child().try_wait().unwrap(), None, "it ended too soon");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn finish(mut self) -> Run {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    /// As `kill -9`.
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
