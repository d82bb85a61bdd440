//! Files are written whole or not at all, and JSON is safe to print.

use crate::support::{BINARY, Folder, Run};
use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;

fn shell(folder: &Folder, script: &str) -> Run {
    let output = folder.program("sh").args(["-c", script, BINARY]).output();
    output.unwrap().into()
}

#[test]
fn a_write_that_fails_keeps_the_old_file_and_names_the_cause() {
    for (arguments, kept) in [
        ("draw klotski -o out/old.svg", "out/old.svg"),
        ("export klotski --to pddl --out out", "out/problem.pddl"),
    ] {
        let folder = Folder::new().with(kept, "old");
        let run = shell(&folder, &format!("ulimit -f 2; exec \"$0\" {arguments}"));
        run.exits(2).complains("larger than").complains("ulimit -f");
        assert_eq!(fs::read_to_string(folder.path(kept)).unwrap(), "old");
        assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
    }
    let run = Folder::new().run("draw ferry -o no/a.svg");
    run.exits(2).complains("folder does not exist");
}

#[test]
fn links_permissions_and_pipes_stay_as_they_are() {
    let folder = Folder::new().with("real/a.svg", "old");
    let real = folder.path("real/a.svg");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.svg", folder.path("link.svg")).unwrap();
    folder.run("draw ferry -o link.svg").exits(0);
    assert!(folder.path("link.svg").is_symlink());
    assert!(fs::read_to_string(&real).unwrap().starts_with("<svg"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    let script = "mkfifo p.svg; cat p.svg & \"$0\" draw ferry -o p.svg; wait";
    shell(&folder, script).exits(0).prints("</svg>");
    let pipe = folder.path("p.svg").metadata().unwrap();
    assert!(pipe.file_type().is_fifo());
}

#[test]
fn a_replaced_file_keeps_its_owner_group_and_mode() {
    let folder = Folder::new().with("a.svg", "");
    let (path, allow) = (folder.path("a.svg"), |path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    });
    // Only root can give a file away. For others, the owner to keep is their own.
    let is_root = chown(&path, Some(1234), Some(4321)).is_ok();
    let owners = || {
        path.metadata()
            .map(|it| (it.uid(), it.gid(), it.mode()))
            .unwrap()
    };
    let picture = folder.run("draw ferry").exits(0).out;
    let assert_kept = |command: &mut std::process::Command| {
        fs::write(&path, "old ".repeat(100_000)).unwrap();
        allow(path.clone(), 0o666);
        let before = owners();
        Run::from(command.output().unwrap()).exits(0);
        assert_eq!(owners(), before);
        assert_eq!(fs::read_to_string(&path).unwrap(), picture);
    };
    assert_kept(&mut folder.command("draw ferry -o a.svg"));
    if is_root {
        // A user who may write the file but not own it, with a copy of the command in reach.
        fs::copy(BINARY, folder.path("fewest")).unwrap();
        allow(folder.path(""), 0o777);
        let mut stranger = folder.program("./fewest");
        assert_kept(
            stranger
                .args(["draw", "ferry", "-o", "a.svg"])
                .uid(2345)
                .gid(2345),
        );
    }
}

#[test]
fn json_escapes_what_would_steer_a_terminal() {
    let file = r#"
        kind = "jugs"
        names = ["a\u009b2J\u202e\u007f壶"]
        capacity = [1]
        tap = true
        [variants.v]
        goal = [1]
    "#;
    for command in [
        "solve - --variant v",
        "solve - --all-variants",
        "list - --variant v",
    ] {
        let run = Folder::new().feed(&format!("{command} --json"), file);
        let run = run.exits(0).prints(r"a\u009b2J\u202e\u007f壶");
        assert_eq!(run.json()["moves"][0], "tap>a\u{9b}2J\u{202e}\u{7f}壶");
    }
}
