//! Runs that wait for input that never ends, or for a reader that never comes.

use crate::support::{Folder, Run};
use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Waits without reading or closing any of its pipes.
#[track_caller]
fn ended(mut child: Child) -> Run {
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if began.elapsed() > Duration::from_secs(60) {
            child.kill().unwrap();
            panic!("it does not end");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child.wait_with_output().unwrap().into()
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

fn with_fifo(name: &str) -> Folder {
    let folder = Folder::new();
    let made = folder.program("mkfifo").arg(name).status();
    assert!(made.unwrap().success());
    folder
}

#[test]
fn input_that_never_ends_meets_the_timeout() {
    let folder = with_fifo("fifo");
    let runs = [
        "solve -",
        "count fifo",
        "check fifo",
        "export fifo --to toml",
        "solve ferry --starts -",
        "verify ferry -",
        "verify ferry --answers fifo",
    ];
    let children = runs.map(|run| {
        let mut command = folder.command(&format!("{run} --timeout 0.1 --json"));
        command.stdin(Stdio::piped()).spawn().unwrap()
    });
    for child in children {
        assert_eq!(ended(child).exits(3).json()["limit"], "time");
    }
}

#[test]
fn a_signal_ends_the_wait_for_input() {
    let folder = with_fifo("fifo");
    let child = folder.command("solve fifo --json").spawn().unwrap();
    // This returns once the command has opened the other end.
    let writer = std::fs::File::create(folder.path("fifo")).unwrap();
    signal(&child, "INT");
    let answer = ended(child).exits(3).json();
    assert_eq!([&answer["puzzle"], &answer["limit"]], ["fifo", "interrupt"]);
    drop(writer);
}

#[test]
fn output_that_nobody_reads_meets_the_timeout_or_a_signal() {
    let folder = with_fifo("fifo.svg");
    let spawn = |run| folder.command(run).spawn().unwrap();
    let late = [
        "list english-sixteen --brief --timeout 1",
        "solve hanoi --set n=1..5000 --json --timeout 0.1",
        "draw ferry -o fifo.svg --timeout 1",
    ]
    .map(spawn);
    let mut endless = spawn("list guarini --brief");
    let output = endless.stdout.as_mut().unwrap();
    output.read_exact(&mut [0]).unwrap();
    // Time to fill the pipe. Without that, the list would still end, by itself.
    std::thread::sleep(Duration::from_millis(500));
    signal(&endless, "TERM");
    ended(endless).exits(3);
    let [list, sweep, picture] = late.map(ended);
    list.exits(3);
    sweep.exits(3).complains("nothing was reading");
    picture.exits(3).complains("nothing was reading");
}
