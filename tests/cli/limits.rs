//! Searches that are stopped, and flags that change how a search runs but not its answer.

use crate::support::{Folder, Run, fewest, strings};
use fewest::{Case, Limit, Observer, Scope, Solver, Source};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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
    // The unoptimised program takes about 30 MB by itself.
    assert_stopped(
        fewest(&format!("explore {HUGE} --memory 48M --json")),
        "memory",
    );
    fewest(&format!("explore {HUGE} --memory 48M"))
        .exits(3)
        .prints("Proven so far")
        .prints("--memory");
    fewest("solve ferry --memory 8M").exits(0);
}

const COUNTER: &str = include_str!("awkward/counter.toml");

#[test]
fn a_solution_that_outgrows_memory_as_text_is_not_lost() {
    // A long name makes the positions far larger as text than in the search.
    let name = "x".repeat(300);
    let text = COUNTER
        .replace("x=", &format!("{name}="))
        .replace("x+", &format!("{name}+"));
    let source = Source::from_text("counter", &text).unwrap();
    let puzzle = source.puzzle(&Case::default().set("n", 30_000)).unwrap();
    let solver = Solver::new().memory(8 << 20);
    let solved = solver.solve(&puzzle).unwrap();
    let solution = solved.found().expect(&solved.proof);
    assert_eq!(
        (solution.moves.len(), solution.path.len()),
        (30_000, 30_001)
    );
    let mut listed = solver.list(&puzzle, Scope::default()).unwrap();
    assert_eq!(listed.next().unwrap().unwrap().found(), Some(solution));

    // The command works out the text as it prints, to the same end.
    let folder = Folder::new().with("a.toml", text);
    for command in [
        "solve --set n=30000",
        "list --limit 1 --set n=30000",
        "solve --set n=30000..30000",
    ] {
        let printed = folder
            .run(&format!("{command} a.toml --memory 64M --json"))
            .exits(0)
            .json();
        assert_eq!(strings(&printed["moves"]), solution.moves);
        assert_eq!(strings(&printed["path"]), solution.path);
    }
    folder
        .run("solve a.toml --set n=30000")
        .exits(0)
        .prints("\n30000. up\n");
}

#[test]
fn a_solution_is_not_lost_to_a_stop_that_comes_once_it_is_found() {
    struct StopWhenFound(AtomicBool);
    impl Observer for StopWhenFound {
        fn explain(&self, sentence: &str) {
            self.0
                .fetch_or(sentence.contains("gave the answer"), Relaxed);
        }
        fn should_stop(&self) -> Option<Limit> {
            self.0.load(Relaxed).then_some(Limit::Interrupt)
        }
    }
    let observer = Arc::new(StopWhenFound(AtomicBool::new(false)));
    let puzzle = Source::from_text("counter", COUNTER)
        .unwrap()
        .puzzle(&Case::default().set("n", 200_000));
    let answer = Solver::new()
        .observer(observer.clone())
        .solve(&puzzle.unwrap())
        .unwrap();
    assert!(observer.should_stop().is_some());
    assert_eq!(answer.found().expect(&answer.proof).length, 200_000);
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
    for signal in ["INT", "TERM"] {
        assert_stopped(
            interrupted(signal, &format!("solve {HUGE} --json")),
            "interrupt",
        );
    }
    let sweep = interrupted("INT", "solve twin-squares --set n=7..9").exits(3);
    sweep.prints("stopped at a limit").complains("were not run");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_solution_in_full() {
    let folder = Folder::new().with("a.txt", crate::any::TILES);
    let run = interrupted_after(&folder, "found a solution", "INT", "solve a.txt --brief");
    let run = run
        .exits(3)
        .prints("is not proven shortest")
        .prints("at least");
    crate::any::assert_valid(&folder, &run.out);
}

#[cfg(unix)]
fn interrupted(signal: &str, arguments: &str) -> Run {
    // The plan is told once the search has begun.
    interrupted_after(&Folder::new(), "plan: ", signal, arguments)
}

/// Sends the signal once `--explain` has said `cue`.
#[cfg(unix)]
fn interrupted_after(folder: &Folder, cue: &str, signal: &str, arguments: &str) -> Run {
    use std::io::{BufRead, BufReader};
    let mut child = folder
        .command(&format!("{arguments} --explain"))
        .spawn()
        .unwrap();
    let mut plans = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(plans.any(|plan| plan.unwrap().contains(cue)));
    let kill = format!("kill -{signal} {}", child.id());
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

/// A hard level, then an easy one.
fn pack() -> Folder {
    let rules = fewest::catalog::find("twin-squares").unwrap().text();
    let rules = rules
        .split("\nexpect")
        .next()
        .unwrap()
        .split("\n[variants")
        .next()
        .unwrap();
    let levels = (0..9).map(|level| format!("[variants.hard{level}]\nparams = {{ n = 7 }}\n"));
    let levels = String::from_iter(levels) + "[variants.easy]\nparams = { n = 2 }";
    Folder::new().with("pack.toml", format!("{rules}\n{levels}"))
}

#[test]
fn a_hard_level_starves_no_other_under_a_timeout_for_each() {
    let run = pack().run("solve pack.toml --all-variants --timeout-each 0.2 --json");
    let records = run.exits(3).records();
    assert_eq!(records[1]["limit"], "time");
    assert_eq!(records[10]["length"], 15);
}

#[test]
fn a_case_that_never_got_time_has_no_bound() {
    for command in ["solve", "count", "list"] {
        let run = pack().run(&format!(
            "{command} pack.toml --all-variants --timeout 0 --json"
        ));
        let last = run.exits(3).records().pop().unwrap();
        assert_eq!([&last["variant"], &last["outcome"]], ["easy", "limit"]);
        assert!(last["lower_bound"].is_null(), "{last}");
    }
    let run = fewest("solve hanoi --set n=1..1000 --timeout 0.5 --csv").exits(3);
    assert!(run.out.contains("\nhanoi,,1000,limit,,,"), "{}", run.out);
}
