//! A file's rules on the levels of other files.

use super::shortest;
use crate::support::built_in;
use fewest_puzzle::{Case, Error, Lang, Puzzle, PuzzleFile};

const PUSHES: &str = r##"kind = "board"
start = "@$o/k.."
legend = { "o" = ".:o", "0" = "#", "1" = "@", "2" = "$", "3" = ".:o" }
moves = [{ how = "step", pieces = ["@"] }, { pattern = "@ $ . -> . @ $" }, { pattern = "@ k -> . @" }]
goal_when = "count('$', 'o') == count('$')"
expect = [{ shortest = 1 }]
"##;

fn pack(rules: &str, files: &[(&str, &str)]) -> Result<PuzzleFile, Error> {
    let files = Vec::from_iter(
        files
            .iter()
            .map(|&(name, text)| (name.to_owned(), text.into())),
    );
    PuzzleFile::parse("rules.toml", rules.as_bytes())?.with_levels(None, &files)
}

fn level(pack: &PuzzleFile, name: &str) -> Result<Puzzle, Error> {
    let variant = Some(name.to_owned());
    pack.compile(&Case {
        variant,
        ..Case::default()
    })
}

fn titles_and_lengths(pack: &PuzzleFile) -> Vec<(Option<String>, Option<u64>)> {
    let levels = pack.variants().map(|name| level(pack, name).unwrap());
    levels
        .map(|it| (it.name().map(str::to_owned), shortest(&it)))
        .collect()
}

#[test]
fn levels_of_any_size_and_with_any_walls_become_a_pack() {
    let text = "; A collection\n\n; First\n; by someone\n\n@.$o\n\n@#o/.$./...\n; Under\n\n；第三\n@$.o\n; Next\n@$#o\n";
    let pack = pack(
        PUSHES,
        &[("a.txt", text), ("maps/cave.csv", "0,0,0,0\n1,-1,2,3\n")],
    )
    .unwrap();
    let expected = [
        ("First", Some(2)),
        ("Under", Some(5)),
        ("第三", Some(2)),
        ("Next", None),
        ("cave", Some(2)),
    ];
    let expected = expected.map(|(title, length)| (Some(title.to_owned()), length));
    assert_eq!(titles_and_lengths(&pack), expected);
    assert_eq!(shortest(&level(&pack, "Under").unwrap()), Some(5));
    assert!(pack.claims().unwrap().is_empty());
    for text in [pack.original_text(), &pack.export(None).unwrap()] {
        let again = PuzzleFile::parse("pack.toml", text.as_bytes()).unwrap();
        assert!(!again.is_complete());
        assert_eq!(titles_and_lengths(&again), expected);
    }
}

#[test]
fn a_layer_means_the_same_however_it_is_saved() {
    let start = |name, text| {
        let puzzle = pack(PUSHES, &[(name, text)])
            .unwrap()
            .compile(&Case::default())
            .unwrap();
        puzzle.position_text(puzzle.start())
    };
    for (name, text) in [
        ("tiled.csv", "1,2,3\r\n0,-1,0\r\n"),
        ("ldtk.CSV", "1,2,3,\n0,-1,0"),
        (
            "excel.csv",
            "\u{feff}sep=;\nCave;;\n\"1\";2.0;3\n;;\n0;-1;0\n",
        ),
        ("-", "1, 2, 3\n0, -1, 0"),
    ] {
        assert_eq!(start(name, text), "@ $ ./# . #", "{name}");
    }
}

#[test]
fn a_game_reads_each_level_as_its_start() {
    let rules = "game = 'ice-maze'\nlegend = { 0 = '.', 1 = '#', 2 = '@', 3 = 'E' }";
    let pack = pack(rules, &[("a.csv", "2,0,1\n0,3,1"), ("b.txt", "S.e")]).unwrap();
    let lengths = titles_and_lengths(&pack)
        .into_iter()
        .map(|(_, length)| length);
    assert_eq!(Vec::from_iter(lengths), [Some(2), Some(1)]);
}

#[test]
fn a_slip_is_shown_in_its_own_file_and_spoils_only_its_level() {
    let files = [("a.txt", "@$o\n\n@$o\n...\n.."), ("b.csv", "1,2,3\n0,,0")];
    let pack = pack(PUSHES, &files).unwrap();
    assert_eq!(shortest(&level(&pack, "1").unwrap()), Some(1));
    for (name, place) in [("2", "a.txt:5:1"), ("3", "b.csv:2:3")] {
        let error = level(&pack, name).unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
    }
    assert!(pack.export(None).is_err());
}

#[test]
fn what_cannot_be_a_pack_is_refused() {
    for (rules, text, cause) in [
        (
            built_in("adventure").as_str(),
            "@..",
            "levels with a `floor`",
        ),
        (PUSHES, "; nothing\n", "holds no level"),
        (
            "kind = 'jugs'\ncapacity = [3]",
            "3",
            "needs a puzzle file with a board",
        ),
        (
            "kind = 'board'\nvariants.a.moves = ['step']",
            "a.",
            "only with one of its variants",
        ),
    ] {
        let error = pack(rules, &[("a.txt", text)]).unwrap_err();
        assert!(error.cause().get(Lang::En).contains(cause), "{error}");
    }
}
