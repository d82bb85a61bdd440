use super::{ENDLESS, LONG, LONG_LAYERS, Running, layers};
use crate::support::{Folder, Run, fewest};
use ::fewest::{Observer, Puzzle, Site, Solver};
use std::fs;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Once};
use std::time::Duration;

/// A folder whose file `hosts` names free ports on this machine.
fn with_hosts(count: usize) -> Folder {
    let free = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let line = |listener: &TcpListener| format!("{}\n", listener.local_addr().unwrap());
    Folder::new().with("hosts", free[..count].iter().map(line).collect::<String>())
}

fn address(folder: &Folder, index: usize) -> String {
    let hosts = fs::read_to_string(folder.path("hosts")).unwrap();
    hosts.lines().nth(index).unwrap().to_owned()
}

fn start(folder: &Folder, command: &str, index: usize) -> Running {
    Running::start(
        folder,
        &format!("{command} --hosts hosts --host-index {index}"),
    )
}

fn start_all(folder: &Folder, command: &str, count: usize) -> Vec<Running> {
    (0..count)
        .map(|index| start(folder, command, index))
        .collect()
}

fn finish_all(hosts: Vec<Running>) -> Vec<Run> {
    hosts.into_iter().map(Running::finish).collect()
}

/// The first host's run, once the others have succeeded without printing.
fn answer(hosts: Vec<Running>) -> Run {
    let mut runs = finish_all(hosts);
    runs.drain(1..)
        .for_each(|run| assert_eq!(run.exits(0).out, ""));
    runs.remove(0)
}

#[test]
fn layers_equal_those_of_one_machine() {
    for puzzle in [
        "hanoi --variant cyclic --set n=5",
        "triangle-solitaire",
        "rush-hour",
    ] {
        let command = format!("explore {puzzle} --json");
        let expected = layers(fewest(&command));
        for count in 1..=3 {
            let folder = with_hosts(count);
            assert_eq!(
                layers(answer(start_all(&folder, &command, count))),
                expected
            );
        }
    }
}

#[test]
fn three_hosts_hold_a_third_each_whatever_their_threads() {
    let folder = with_hosts(3);
    let host = |index| {
        start(
            &folder,
            &format!("{LONG} --explain --threads {}", index + 1),
            index,
        )
    };
    let mut runs = finish_all((0..3).map(host).collect());
    for run in &runs {
        let (_, rest) = run.err.split_once(" stored ").expect(&run.err);
        let numbers: Vec<f64> = rest
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .collect();
        assert!((0.32..0.35).contains(&(numbers[0] / numbers[1])), "{rest}");
    }
    assert_eq!(layers(runs.remove(0)), *LONG_LAYERS);
}

#[test]
fn hosts_find_the_solution_that_one_machine_does() {
    for puzzle in ["missionaries", "bridge-and-torch"] {
        let (folder, command) = (with_hosts(2), format!("solve {puzzle} --json"));
        let alone = fewest(&format!("{command} --work-dir work"))
            .exits(0)
            .json();
        assert_eq!(
            answer(start_all(&folder, &command, 2)).exits(0).json(),
            alone
        );
    }
}

#[test]
fn hosts_with_different_puzzles_refuse() {
    let folder = with_hosts(3);
    let host = |(n, index)| start(&folder, &format!("explore hanoi --set n={n}"), index);
    for run in finish_all([4, 4, 5].into_iter().zip(0..).map(host).collect()) {
        assert_eq!(run.exits(2).complains("different puzzle").out, "");
    }
}

#[test]
fn a_host_of_another_version_is_refused() {
    let folder = with_hosts(2);
    let other = TcpListener::bind(address(&folder, 0)).unwrap();
    let host = start(&folder, "explore ferry", 1);
    let (mut stream, _) = other.accept().unwrap();
    stream.write_all(b"fewest-cluster 99.0.0/1 0 2\n").unwrap();
    host.finish().exits(2).complains("runs Fewest 99.0.0");
}

#[test]
fn a_caller_that_is_no_host_is_ignored() {
    let folder = with_hosts(2);
    let mut first = start(&folder, "explore ferry --json", 0);
    let mut stranger = loop {
        assert_eq!(first.child().try_wait().unwrap(), None);
        match TcpStream::connect(address(&folder, 0)) {
            Ok(stream) => break stream,
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    stranger.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    let second = start(&folder, "explore ferry --json", 1);
    assert_eq!(answer(vec![first, second]).exits(0).json()["positions"], 10);
}

#[test]
fn a_killed_host_stops_the_others_and_a_restart_resumes() {
    let (folder, command) = (with_hosts(3), format!("{LONG} --work-dir work --explain"));
    for (victim, done) in [(2, 10), (0, 25)] {
        let mut hosts = start_all(&folder, &command, 3);
        hosts[victim].await_layers(folder.path(&format!("work/host-{victim}")), done);
        drop(hosts.remove(victim));
        for run in finish_all(hosts) {
            let run = run
                .exits(3)
                .complains(&format!("lost the connection to host {victim}"));
            assert!(
                run.column("outcome")
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|it| it == "limit")
            );
            assert!(!run.err.contains("panicked"), "{}", run.err);
        }
    }
    let run = answer(start_all(&folder, &command, 3));
    assert_eq!(layers(run.complains("resuming")), *LONG_LAYERS);
}

#[test]
fn a_host_that_is_interrupted_tells_the_others() {
    let folder = with_hosts(2);
    let mut hosts = start_all(&folder, &format!("{ENDLESS} --work-dir work"), 2);
    hosts[1].await_layers(folder.path("work/host-1"), 1);
    hosts[1].signal("INT");
    let first = finish_all(hosts)
        .remove(0)
        .exits(3)
        .complains("it was interrupted");
    assert_eq!(first.json()["limit"], "host");
}

/// Keeps its search from going on for longer than a host may be silent.
struct Slow(Once);

impl Observer for Slow {
    fn explain(&self, _: &str) {
        self.0
            .call_once(|| std::thread::sleep(Duration::from_secs(18)));
    }
}

/// Each case waits out a real deadline, so they wait side by side.
#[test]
fn an_absent_or_silent_host_stops_the_others_and_a_slow_one_does_not() {
    let [lonely, frozen, patient] = [2; 3].map(with_hosts);
    let first = start(&patient, "explore ferry --json", 0);
    let list = fs::read_to_string(patient.path("hosts")).unwrap();
    let slow = std::thread::spawn(move || {
        let solver = Solver::new().observer(Arc::new(Slow(Once::new())));
        solver.explore_with(&Puzzle::load("ferry")?, &Site::new().hosts(&list, 1)?)
    });
    let waiting = start(&lonely, "explore ferry", 0);
    let mut hosts = start_all(&frozen, &format!("{ENDLESS} --work-dir work"), 2);
    hosts[1].await_layers(frozen.path("work/host-1"), 1);
    hosts[1].signal("STOP");
    let abandoned = hosts
        .remove(0)
        .finish()
        .exits(3)
        .complains("lost the connection to host 1");
    assert_eq!(abandoned.json()["outcome"], "limit");
    assert_eq!(first.finish().exits(0).json()["positions"], 10);
    assert_eq!(slow.join().unwrap().unwrap().positions, 10u8.into());
    assert_eq!(waiting.finish().exits(2).complains("did not join").out, "");
}

#[test]
fn bad_lists_of_hosts_are_bad_input() {
    for (list, index, cause) in [
        ("", 0, "empty"),
        ("127.0.0.1", 0, "line 1"),
        ("# two\n127.0.0.1:1\n127.0.0.1:1", 0, "line 3"),
        ("127.0.0.1:1", 1, "no host 1"),
    ] {
        let folder = Folder::new().with("hosts", list);
        start(&folder, "explore ferry --lang en", index)
            .finish()
            .exits(2)
            .complains(cause);
    }
    let folder = with_hosts(2);
    let _taken = TcpListener::bind(address(&folder, 0)).unwrap();
    start(&folder, "explore ferry", 0)
        .finish()
        .exits(2)
        .complains("cannot listen");
    fewest("explore ferry --host-index 0")
        .exits(2)
        .complains("--hosts");
}
