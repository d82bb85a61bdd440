//! Bad input, help, languages and colour.

use crate::support::{Folder, Run, fewest};
use serde_json::json;

fn is_chinese(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

#[test]
fn a_slip_in_a_file_shows_the_line_the_cause_and_a_hint() {
    let folder = Folder::new().with("a.toml", "kind = 'board'\nstart = 'x.'\ngaol = '.x'\n");
    let run = folder
        .run("solve a.toml")
        .exits(2)
        .complains("a.toml:3:1")
        .complains("gaol = '.x'");
    assert_eq!(run.complains("did you mean `goal`?").out, "");
    let error = folder.run("solve a.toml --json").exits(2).json();
    assert_eq!(
        (&error["outcome"], &error["puzzle"]),
        (&json!("error"), &json!("a.toml"))
    );
    assert_eq!((&error["line"], &error["column"]), (&json!(3), &json!(1)));
    assert!(error["message"].as_str().unwrap().contains("gaol"));
}

#[test]
fn usage_errors_have_a_cause_and_a_hint_in_both_languages_and_as_json() {
    for (arguments, mention) in [
        ("slove ferry", "`solve`"),
        ("solve", "<PUZZLE>"),
        ("solve ferry --max-move 3", "`--max-moves`"),
        ("solve ferry --exactly 3 --max-moves 4", "--exactly"),
        ("solve ferry --exactly -1", "`-1`"),
        ("solve ferry --revisit sometimes --exactly 9", "no-undo"),
        ("solve ferry --engine fast", "reference"),
        ("solve ferry --memory lots", "2G"),
        ("solve ferry --threads 0", "4096"),
        ("solve ferry --timeout -1", "0.5"),
        ("solve hanoi --set n", "n=4"),
        ("solve hanoi --set n=5..2", "n=5..2"),
        ("solve hanoi --set n=2 --set n=3", "--set n"),
        ("solve hanoi --set n=1..9999999999", "100000"),
        ("solve hanoi --set m=2", "`m`"),
        ("solve hanoi --variant four", "`four-pegs`"),
        ("solve hanoi --metric piece", "`stacks`"),
        ("solve .", "`.`"),
    ] {
        fewest(arguments)
            .exits(2)
            .complains("error")
            .complains("hint")
            .complains(mention);
        let chinese = fewest(&format!("{arguments} --lang zh")).exits(2);
        chinese
            .complains("错误")
            .complains("提示")
            .complains(mention);
        assert_eq!(
            fewest(&format!("{arguments} --json")).exits(2).json()["outcome"],
            "error"
        );
    }
}

#[test]
fn every_command_has_help_in_both_languages() {
    let help = fewest("--help").exits(0).out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines();
    let commands = listed.map_while(|line| line.split_whitespace().next());
    for command in commands
        .take_while(|&command| command != "help")
        .chain([""])
    {
        assert!(
            !fewest(&format!("{command} --help"))
                .exits(0)
                .out
                .contains(is_chinese)
        );
        let chinese = fewest(&format!("{command} --help --lang zh")).exits(0).out;
        let headings = chinese
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with(' '));
        for heading in headings {
            assert!(heading.contains(is_chinese), "{command}: {heading}");
        }
    }
    fewest("").exits(2).complains("Usage");
    fewest("--version")
        .exits(0)
        .prints(env!("CARGO_PKG_VERSION"));
}

fn with_settings(arguments: &str, settings: &[(&str, &str)]) -> String {
    let folder = Folder::new();
    Run::from(
        folder
            .command(arguments)
            .envs(settings.iter().copied())
            .output()
            .unwrap(),
    )
    .out
}

#[test]
fn the_locale_chooses_the_language_unless_a_flag_does() {
    let chinese = |flags, settings| with_settings(flags, settings).contains(is_chinese);
    assert!(chinese("count ferry", &[("LANG", "zh_CN.UTF-8")]));
    assert!(!chinese(
        "count ferry",
        &[("LANG", "zh_CN.UTF-8"), ("LC_ALL", "C")]
    ));
    let preferred = ("LANGUAGE", "fr:zh_CN:en");
    for (other, expected) in [(("LANG", "en_US.UTF-8"), true), (("LC_ALL", "C"), false)] {
        let out = with_settings("count ferry", &[preferred, other]);
        assert_eq!(out.contains(is_chinese), expected);
    }
    assert!(!chinese(
        "count ferry --lang=en",
        &[("LANG", "zh_CN.UTF-8")]
    ));
}

#[test]
fn colour_honours_no_color() {
    let coloured = |settings| with_settings("solve guarini", settings).contains('\x1b');
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let file = r#"
        name = "a\u001b[2Jb"
        kind = "jugs"
        capacity = [1]
        tap = true
        [variants."v\u001b[2J"]
        goal = [1]
        expect = [{ shortest = 1 }]
    "#;
    for command in ["solve", "count", "list", "explore"] {
        let run = Folder::new()
            .feed(&format!("{command} - --all-variants"), file)
            .exits(0);
        assert!(!run.out.contains('\x1b'), "{command}");
    }
    assert!(
        !Folder::new()
            .feed("check -", file)
            .exits(0)
            .out
            .contains('\x1b')
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Folder::new()
        .command("solve ferry")
        .stdout(full)
        .output()
        .unwrap();
    Run::from(output).exits(2).complains("cannot write");
}

#[test]
fn json_may_come_first_and_any_command_takes_it() {
    assert_eq!(fewest("--json solve ferry").exits(0).json()["length"], 7);
    fewest("schema --json --brief").exits(0).prints("$schema");
}

#[test]
fn a_closed_pipe_does_not_turn_a_no_into_a_yes() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new()
        .command("solve missionaries --set n=4")
        .stdout(writer)
        .output();
    assert_eq!(Run::from(output.unwrap()).exits(1).err, "");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        fewest(&format!("completions {shell}"))
            .exits(0)
            .prints("explore")
            .prints("max-moves");
    }
}
