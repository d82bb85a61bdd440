use super::{ENDLESS, LONG, LONG_LAYERS, Running, layers};
use crate::support::{BINARY, Folder, Run, fewest};
use std::fs;
use std::path::{Path, PathBuf};

fn runs(folder: &Folder) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder.path("work"))
        .unwrap()
        .map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|end| end == "run"))
        .collect()
}

fn long() -> String {
    format!("{LONG} --work-dir work")
}

/// One-way moves, captures, runs, blocks, costs, interchangeable stacks, symmetry, no solution.
const PUZZLES: &[&str] = &[
    "hanoi --variant cyclic --set n=4",
    "triangle-solitaire",
    "triangle-solitaire --metric piece",
    "rush-hour",
    "bridge-and-torch",
    "ball-sort",
    "jealous-couples",
    "decanting",
    "twin-squares --set n=2 --variant forward",
];

#[test]
fn layers_and_costs_equal_those_found_in_memory() {
    for puzzle in PUZZLES {
        let explore = format!("explore {puzzle} --json");
        let on_disk = fewest(&format!("{explore} --work-dir work"));
        assert_eq!(layers(on_disk), layers(fewest(&explore)), "{puzzle}");
        let solve = format!("solve {puzzle} --json");
        let (on_disk, in_memory) = (fewest(&format!("{solve} --work-dir work")), fewest(&solve));
        assert_eq!(on_disk.json()["cost"], in_memory.json()["cost"], "{puzzle}");
        on_disk.exits(in_memory.status);
    }
}

#[test]
fn a_stop_for_memory_suggests_the_flag() {
    let explore = "explore fifteen --memory 12M";
    fewest(explore).exits(3).prints("--work-dir");
    fewest(&format!("{explore} --json"))
        .exits(3)
        .complains("--work-dir");
}

#[test]
fn it_resumes_after_each_kill_with_other_resources() {
    let folder = Folder::new();
    for (done, threads) in [(0, 1), (12, 2), (25, 3), (33, 1)] {
        let mut run = Running::start(&folder, &format!("{} --threads {threads}", long()));
        run.await_layers(folder.path("work"), done);
    }
    let run = folder.run(&format!("{} --explain --memory 24M", long()));
    assert_eq!(layers(run.complains("resuming")), *LONG_LAYERS);
    assert_eq!(runs(&folder).len(), 2, "only the last two layers can recur");
}

#[test]
fn it_resumes_after_ctrl_c() {
    let folder = Folder::new();
    let mut run = Running::start(&folder, &long());
    run.await_layers(folder.path("work"), 10);
    run.signal("INT");
    let stopped = run.finish().exits(3).complains("the same command").json();
    assert_eq!(stopped["limit"], "interrupt");
    assert_eq!(layers(folder.run(&long())), *LONG_LAYERS);
}

#[test]
fn it_resumes_after_running_out_of_disk() {
    let folder = Folder::new();
    // A cap on the size of files fails writes as a full disk does, and needs no privileges.
    // The first cap tears a line of the journal, and the second a run.
    for blocks in [1, 12] {
        let script = format!("ulimit -f {blocks}; exec \"$0\" {}", long());
        let output = folder.program("sh").args(["-c", &script, BINARY]).output();
        let stopped = Run::from(output.unwrap())
            .exits(3)
            .complains("no room on the disk")
            .json();
        assert_eq!(
            (&stopped["outcome"], &stopped["limit"]),
            (&"limit".into(), &"disk".into())
        );
    }
    assert_eq!(layers(folder.run(&long())), *LONG_LAYERS);
}

#[test]
fn a_damaged_file_is_named() {
    let (folder, explore) = (Folder::new(), "explore hanoi --set n=4 --work-dir work");
    folder.run(explore).exits(0);
    let path = &runs(&folder)[0];
    let mut bytes = fs::read(path).unwrap();
    *bytes.last_mut().unwrap() ^= 2;
    fs::write(path, bytes).unwrap();
    let name = path.file_name().unwrap().to_str().unwrap();
    folder
        .run(explore)
        .exits(2)
        .complains(name)
        .complains("damaged");
    folder
        .run(&format!("{explore} --lang zh"))
        .exits(2)
        .complains("已损坏");
}

#[test]
fn another_searchs_folder_is_refused_and_left_alone() {
    let (folder, explore) = (
        Folder::new(),
        "explore hanoi --set n=4 --json --work-dir work",
    );
    let first = layers(folder.run(explore));
    for other in [
        "explore hanoi --set n=5",
        "explore ferry",
        "solve hanoi --set n=4",
    ] {
        folder
            .run(&format!("{other} --work-dir work"))
            .exits(2)
            .complains("another puzzle");
    }
    assert_eq!(
        layers(
            folder
                .run(&format!("{explore} --explain"))
                .complains("resuming")
        ),
        first
    );
}

#[test]
fn a_comment_in_the_puzzle_does_not_make_it_another() {
    let text = fewest("catalog missionaries").exits(0).out;
    let folder = Folder::new()
        .with("a.toml", &text)
        .with("b.toml", format!("# Mine.\n{text}"));
    folder.run("explore a.toml --work-dir work").exits(0);
    folder
        .run("explore b.toml --work-dir work --explain")
        .exits(0)
        .complains("resuming");
}

#[test]
fn a_folder_in_use_is_refused() {
    let (folder, explore) = (Folder::new(), format!("{ENDLESS} --work-dir work"));
    let mut first = Running::start(&folder, &explore);
    first.await_layers(folder.path("work"), 1);
    folder
        .run(&explore)
        .exits(2)
        .prints("in use by another run");
}

#[test]
fn files_that_it_did_not_write_stay() {
    let mut names = vec![
        "work/notes.txt".to_owned(),
        "work/0123456789abcdef-0123456789abcdef.run".to_owned(),
    ];
    let mut folder = names
        .iter()
        .fold(Folder::new(), |folder, name| folder.with(name, "mine"));
    let explore = "explore hanoi --set n=4 --work-dir work";
    folder.run(explore).exits(0);
    for run in runs(&folder) {
        names.push(format!("{}.bak", run.display()));
        folder = folder.with(&names[names.len() - 1], "mine");
    }
    folder.run(explore).exits(0);
    let folder = folder.with("work/fewest.journal", "mine");
    folder.run(explore).exits(2).complains("fewest.journal");
    for name in names
        .iter()
        .map(String::as_str)
        .chain(["work/fewest.journal"])
    {
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), "mine");
    }
}

#[test]
fn what_the_flag_cannot_serve_is_bad_usage() {
    for command in ["explore hanoi --set n=2..3", "solve ferry --exactly 9"] {
        fewest(&format!("{command} --work-dir work"))
            .exits(2)
            .complains("one puzzle");
    }
    let folder = Folder::new().with("file", "");
    folder
        .run("explore ferry --work-dir file")
        .exits(2)
        .complains("cannot use file");
}

/// Users' folders must open in every later release. If this fails, keep the old packing for old
/// folders or convert them; never make the samples again.
#[test]
fn unfinished_folders_of_format_1_resume() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/large/format-1");
    for (sample, command, field, expected) in [
        ("river", "solve", "cost", 15),
        ("board", "solve", "cost", 16),
        ("stacks", "solve", "cost", 8),
        ("jugs", "solve", "cost", 7),
        ("rules", "solve", "cost", 7),
        ("explore", "explore", "positions", 4u32.pow(9)),
    ] {
        let folder = Folder::new().with_copy("old", &samples.join(sample));
        let run = folder.run(&format!(
            "{command} old/puzzle.toml --work-dir old/work --json --explain"
        ));
        assert_eq!(run.complains("resuming").exits(0).json()[field], expected);
    }
}
