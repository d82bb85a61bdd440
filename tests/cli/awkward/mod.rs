//! Every command against inputs that are costly outside the search: each must end in time and
//! within its memory, with an answer, a limit or a clear refusal.

use crate::support::{BINARY, Folder, Run};
use std::path::Path;
use std::time::{Duration, Instant};

const MEGABYTES: u64 = 96;
/// Processor time for a run with half a second's timeout. It is generous, as the build is not
/// optimised, and other tests do not use it up as they would time on the clock.
const CPU_SECONDS: u64 = 15;

const INPUTS: &[&str] = &[
    // Long to compile.
    "tiles30.toml",
    "tiles10x10.txt",
    // Very many runs from one position.
    "king.toml",
    "open100.toml --metric piece",
    // Very many layers, and very long solutions.
    "counter.toml",
    "doubling.toml",
];

const COMMANDS: &[&str] = &[
    "solve",
    "count",
    "list",
    "explore",
    "analyze",
    "generate",
    "verify",
    "draw --solution -o a.svg",
    "export --to dot",
];

/// Why an input may be refused. Any other error, such as a mistyped flag, has tested nothing.
const REFUSALS: &[&str] = &[
    "the limit on work",
    "too many for a graph",
    "a picture holds at most",
];

fn folder() -> Folder {
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/awkward");
    Folder::new().with_copy("in", &inputs)
}

/// Runs a command to its end, and gives the most megabytes that it was seen to hold.
fn watched(folder: &Folder, ulimit: &str, arguments: &str) -> (Option<i32>, u64) {
    let script = format!("ulimit {ulimit}; cd in; exec \"$0\" {arguments} >/dev/null 2>../errors");
    let mut shell = folder.program("sh");
    let mut child = shell.args(["-c", &script, BINARY]).spawn().unwrap();
    let (status, began) = (format!("/proc/{}/status", child.id()), Instant::now());
    let mut peak = 0;
    loop {
        let text = std::fs::read_to_string(&status).unwrap_or_default();
        let figure = text.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kilobytes = figure.and_then(|it| it.trim_end_matches("kB").trim().parse().ok());
        peak = kilobytes.unwrap_or(peak);
        if let Some(status) = child.try_wait().unwrap() {
            return (status.code(), peak >> 10);
        }
        if began.elapsed() > Duration::from_secs(300) {
            child.kill().unwrap();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// What is wrong with a run, if anything.
fn fault(folder: &Folder, arguments: &str, seconds: f64) -> Option<String> {
    let limited = format!("{arguments} --timeout {seconds} --memory {MEGABYTES}M");
    let (status, peak) = watched(folder, &format!("-t {CPU_SECONDS}"), &limited);
    let errors = std::fs::read_to_string(folder.path("errors")).unwrap();
    let has_ended = match status {
        Some(2) => REFUSALS.iter().any(|cause| errors.contains(cause)),
        _ => matches!(status, Some(0 | 1 | 3)),
    };
    let kept = has_ended && peak <= MEGABYTES * 11 / 10;
    (!kept).then(|| format!("{limited}: status {status:?}, {peak} MB\n{errors}"))
}

#[track_caller]
fn assert_no_faults(folder: &Folder, runs: &[&str], seconds: f64) {
    let faults = Vec::from_iter(runs.iter().filter_map(|run| fault(folder, run, seconds)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_command_keeps_its_limits_on_every_input() {
    let folder = folder();
    let runs = COMMANDS
        .iter()
        .flat_map(|command| INPUTS.iter().map(move |input| format!("{command} {input}")));
    let faults = Vec::from_iter(runs.filter_map(|run| fault(&folder, &run, 0.5)));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn many_cases_and_large_pictures_keep_their_limits() {
    let folder = folder();
    let runs = [
        "solve hanoi --set n=1..1000 --csv",
        "solve tiles30.toml --set n=20..30",
        "check .",
        "export open100.toml --to pddl --out pddl",
        "draw hanoi --set n=10 --solution -o a.png",
        "draw hanoi --set n=10 --animate -o a.gif",
        "draw open100.toml --animate -o a.svg",
    ];
    assert_no_faults(&folder, &runs, 1.5);
}

#[test]
fn what_grows_late_in_a_run_keeps_within_memory_too() {
    let folder = folder();
    let runs = [
        "generate tiles10x10.txt",
        "generate doubling.toml",
        "solve tiles30.toml",
        "analyze counter.toml",
    ];
    assert_no_faults(&folder, &runs, 4.0);
}

#[test]
fn long_solutions_and_free_moves_keep_their_limits() {
    let folder = folder();
    let faults = [
        fault(&folder, "solve hanoi --set n=16..17 --json", 3.0),
        fault(&folder, "solve counter.toml --set n=400000 --json", 3.0),
        fault(&folder, "solve free-tilt.toml", 0.5),
    ];
    assert_eq!(faults, [None, None, None]);
}

#[test]
fn large_files_keep_their_limits() {
    let jugs = "kind = 'jugs'\ncapacity = [3, 5]\ntap = true\ngoal = [3, 2]\n";
    let list = |entry: &str| {
        let entries = entry.repeat(1_000_000 / entry.len());
        format!("{jugs}[const]\na = [{entries}]")
    };
    let row = |n| format!("{{\"params\": {{\"n\": {n}}}, \"answer\": \"x\"}}\n");
    let folder = folder()
        .with("in/lists.toml", list("[4],"))
        .with("in/tables.toml", list("{a.a.a = 1},"))
        .with(
            "in/formula.toml",
            format!("{jugs}never = '{}1'", "1 + ".repeat(500_000)),
        )
        .with(
            "in/blank.xsb",
            "#####\n#@$.#\n#####".to_owned() + &"\n".repeat(4_000_000),
        )
        .with("in/starts.txt", "1 2 3/4 5 6/7 . 8\n".repeat(500_000))
        .with("in/answers.jsonl", String::from_iter((120..220).map(row)));
    let runs = [
        "solve lists.toml",
        "check tables.toml",
        "solve formula.toml",
        "solve blank.xsb",
        "solve eight-puzzle --starts starts.txt --csv",
        "verify hanoi --answers answers.jsonl",
    ];
    assert_no_faults(&folder, &runs, 1.0);
    assert_eq!(watched(&folder, "-d 150000", "solve lists.toml").0, Some(3));
    let roomy = folder.run("solve in/lists.toml --memory 400M --json");
    assert_eq!(roomy.exits(0).json()["length"], 2);
}

#[test]
fn a_limit_while_compiling_is_a_limit() {
    let run: Run = folder().run("solve in/open100.toml --memory 4M --json");
    let answer = run.exits(3).json();
    assert_eq!([&answer["outcome"], &answer["limit"]], ["limit", "memory"]);
}

#[test]
fn the_default_budget_fits_a_limited_address_space() {
    let (status, _) = watched(&folder(), "-v 200000", "explore twin-squares --set n=7");
    assert_eq!(status, Some(3));
}
