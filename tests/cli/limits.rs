//! Searches that are stopped, and flags that change how a search runs but not its answer.

use crate::support::{Folder, Run, fewest};

/// No machine finishes this.
const HUGE: &str = "twin-squares --set n=7";

#[track_caller]
fn assert_stopped(run: Run, limit: &str) {
    let run = run.exits(3);
    let answer = run.json();
    assert_eq!(
        (answer["outcome"].as_str(), answer["limit"].as_str()),
        (Some("limit"), Some(limit))
    );
    assert!(
        answer["lower_bound"].is_u64() || answer["layers"].is_array(),
        "{answer}"
    );
    assert!(!run.out.to_lowercase().contains("unsolvable"));
}

#[test]
fn a_timeout_says_what_is_proven() {
    for command in ["solve", "count", "list", "explore"] {
        assert_stopped(
            fewest(&format!("{command} {HUGE} --timeout 0.05 --json")),
            "time",
        );
    }
    fewest(&format!("solve {HUGE} --timeout 0.05"))
        .exits(3)
        .prints("time limit");
    fewest(&format!("solve {HUGE} --timeout 0.05 --lang zh"))
        .exits(3)
        .prints("时间已到");
}

#[test]
fn too_little_memory_is_a_limit() {
    assert_stopped(
        fewest(&format!("explore {HUGE} --memory 32M --json")),
        "memory",
    );
    fewest(&format!("explore {HUGE} --memory 32M"))
        .exits(3)
        .prints("Proven so far")
        .prints("--memory");
    fewest("solve ferry --memory 8M").exits(0);
}

#[test]
fn a_start_without_a_move_says_why() {
    let full = "kind = 'board'\nstart = 'AB0'\ngoal = 'A0B'\nmoves = ['step']";
    let dry = "kind = 'jugs'\ncapacity = [5, 3]\ngoal_when = '4 in jugs'";
    for (file, hint) in [(full, "written `.`"), (dry, "`tap = true`")] {
        let run = Folder::new().feed("solve -", file).exits(1);
        run.prints("no move can be made").prints(hint);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_says_what_is_proven() {
    assert_stopped(interrupted(&format!("solve {HUGE} --json")), "interrupt");
    let sweep = interrupted("solve twin-squares --set n=7..9").exits(3);
    sweep.prints("stopped at a limit").complains("were not run");
}

#[cfg(unix)]
fn interrupted(arguments: &str) -> Run {
    use std::io::{BufRead, BufReader};
    let folder = Folder::new();
    let mut child = folder
        .command(&format!("{arguments} --explain"))
        .spawn()
        .unwrap();
    // The plan is told once the search has begun.
    let mut plans = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(plans.next().unwrap().unwrap().starts_with("plan: "));
    let kill = format!("kill -INT {}", child.id());
    assert!(
        folder
            .program("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    let err = plans.map(Result::unwrap).collect();
    let run = Run::from(child.wait_with_output().unwrap());
    Run { err, ..run }
}

#[test]
fn no_engine_or_number_of_threads_changes_a_count() {
    for engine in fewest::Engine::ALL {
        let run = fewest(&format!(
            "count guarini --json --threads 3 --engine {}",
            engine.name()
        ));
        assert_eq!(run.exits(0).json()["solutions"], "4726784");
    }
}

#[test]
fn nothing_goes_to_standard_error_unless_asked_for_or_needed() {
    assert_eq!(fewest("solve klotski").exits(0).err, "");
    fewest("solve klotski --explain --json")
        .complains("plan: ")
        .json();
    fewest("count english-sixteen --max-moves 70 --timeout 2")
        .exits(3)
        .complains("no-undo");
}
