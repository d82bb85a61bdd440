//! The file reader: files as people save them, variants, claims, and errors that are safe to print.

use crate::support::{built_in, catalogue, compile, survey, try_case, try_compile};
use fewest_puzzle::{Case, Lang, MAX_FILE_BYTES, PuzzleFile, Shortest};
use unicode_normalization::UnicodeNormalization;

fn assert_reads_as(clean: &str, saved: impl AsRef<[u8]>) {
    let file = PuzzleFile::parse("saved", saved.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    let (puzzle, clean) = (file.compile(&Case::default()).unwrap(), compile(clean));
    assert_eq!(puzzle.model(), clean.model());
    assert_eq!(
        puzzle.position_text(puzzle.start()),
        clean.position_text(clean.start())
    );
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    for clean in ["english-sixteen", "ferry-zh", "triangle-solitaire"].map(built_in) {
        let windows = clean.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        assert_reads_as(&clean, &marked);
        assert_reads_as(&clean, clean.replace('\n', "\r"));
        assert_reads_as(&clean, encoding_rs::GBK.encode(&windows).0);
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_reads_as(
                &clean,
                Vec::from_iter(marked.encode_utf16().flat_map(bytes)),
            );
            let unmarked = Vec::from_iter(windows.encode_utf16().flat_map(bytes));
            let error = PuzzleFile::parse("a.toml", &unmarked).unwrap_err();
            assert!(error.to_string().contains("UTF-16"), "{error}");
        }
    }
}

#[test]
fn a_few_words_are_enough_to_tell_gbk_from_western_text() {
    use encoding_rs::{GBK, WINDOWS_1252};
    for (encoding, text) in [
        (GBK, "start = '红 红 蓝 绿 | 蓝 绿 绿 红 | 绿 红 蓝 蓝 | |'"),
        (GBK, "game = '点灯'"),
        (GBK, "start = '張曹操馬/飛曹操超/黃關羽趙'"),
        (GBK, "id,answer\n李四,无解"),
        (GBK, "start = '●○●'"),
        (WINDOWS_1252, "id,answer\nMüller,A>B"),
        (WINDOWS_1252, "id,answer\nJosé,A>B"),
        (WINDOWS_1252, "name = 'Türme von Hanoi, von Björn'"),
    ] {
        assert_eq!(
            fewest_puzzle::decode(&encoding.encode(text).0).unwrap(),
            text
        );
    }
}

#[test]
fn any_space_separates_cells_and_keys() {
    for clean in ["english-sixteen", "triangle-solitaire", "klotski"].map(built_in) {
        for space in ["\t", "\u{a0}", "\u{3000}"] {
            assert_reads_as(&clean, clean.replace(' ', space));
            assert_reads_as(&clean, clean.replace('\n', &format!("{space}\n{space}")));
        }
    }
}

#[test]
fn a_grapheme_is_one_cell_in_either_normal_form() {
    let clean = "kind = 'board'\nstart = 'é👨‍👩‍👧🇨🇳./한❤️👍🏽.'\ngoal_when = \"at('d1') == 'é'\"\nmoves = [{ how = 'step', pieces = ['é', '한'] }]";
    let puzzle = compile(clean);
    assert_eq!(puzzle.position_text(puzzle.start()), "é 👨‍👩‍👧 🇨🇳 ./한 ❤️ 👍🏽 .");
    assert_reads_as(clean, String::from_iter(clean.nfd()));
    let decomposed = String::from_iter(puzzle.position_text(puzzle.start()).nfd());
    assert_eq!(&puzzle.read_position(&decomposed).unwrap(), puzzle.start());
}

#[test]
fn keywords_take_any_case_and_signs_any_width() {
    let clean = "kind = 'board'\nblocks = true\nstart = 'Aa./#..'\ngoal = '??A/#??'\nmetric = 'line'\nmoves = [{ how = 'step', directions = ['up-left', 'orthogonal'] }]";
    let saved = "Kind = 'Board'\nBLOCKS = True\nStart = 'Aa．／＃。.'\ngoal = '？?A/#??'\nmetric = 'LINE'\nmoves = [{ How = 'Step', directions = ['Up_Left', 'ORTHOGONAL'] }]";
    assert_reads_as(clean, saved);
}

#[test]
fn variants_merge_parameters_and_replace_the_rest() {
    let text = r#"kind = "board"
        params = { n = 2, gaps = 1, spare = 0 }
        start = { rows = 1, cols = "n + gaps", cell = "'A' if c < n else '.'" }
        goal_when = "at('a1') == '.'"
        moves = ["step"]
        expect = [{ shortest = 2 }, { variant = "long", params = { n = 4 }, solutions = "007" }]
        [variants.long]
        params = { n = 3 }
        moves = [{ how = "jump", cost = "1 + spare" }]
        expect = [{ shortest = "Unsolvable" }]"#;
    let file = PuzzleFile::parse("puzzle.toml", text.as_bytes()).unwrap();
    let claims = file.claims().unwrap();
    assert_eq!(claims[1].solutions.as_deref(), Some("7"));
    assert_eq!(
        (claims[2].line, claims[2].shortest),
        (10, Some(Shortest::Unsolvable))
    );
    let describe = |case| {
        let puzzle = file.compile(case).unwrap();
        (
            puzzle.position_text(puzzle.start()),
            survey(&puzzle).unwrap().shortest,
        )
    };
    let described = Vec::from_iter(claims.iter().map(|claim| describe(&claim.case)));
    let expected = [
        ("A A .", Some(2)),
        ("A A A A .", Some(2)),
        ("A A A .", None),
    ];
    assert_eq!(
        described,
        expected.map(|(start, cost)| (start.to_owned(), cost))
    );
}

#[test]
fn a_level_past_the_last_is_told_the_range() {
    let levels: String = (1..=12).map(|n| format!("[variants.{n}]\n")).collect();
    let case = Case {
        variant: Some("99".to_owned()),
        ..Case::default()
    };
    let file = PuzzleFile::parse("pack", (built_in("ferry") + &levels).as_bytes()).unwrap();
    let told = file.compile(&case).unwrap_err().to_string();
    assert!(told.contains("choose from 1 to 12"), "{told}");
}

#[test]
fn a_case_cannot_name_what_the_file_lacks() {
    let (none, some) = (Case::default, |text: &str| Some(text.to_owned()));
    let set = |name: &str| Case {
        params: vec![(name.to_owned(), 4)],
        ..none()
    };
    let mut told = String::new();
    for (name, case) in [
        (
            "hanoi",
            Case {
                variant: some("fourpegs"),
                ..none()
            },
        ),
        (
            "ferry",
            Case {
                variant: some("easy"),
                ..none()
            },
        ),
        ("robot-pack", none()),
        ("missionaries", set("seat")),
        ("ferry", set("n")),
        (
            "ferry",
            Case {
                metric: some("line"),
                ..none()
            },
        ),
        (
            "klotski",
            Case {
                metric: some("block"),
                ..none()
            },
        ),
    ] {
        let error = try_case(&built_in(name), &case).unwrap_err();
        told += &format!("{error}\n{}\n\n", error.render(Lang::Zh, false));
    }
    insta::assert_snapshot!(told);
}

#[test]
fn bad_claims_are_errors_only_for_those_who_read_them() {
    for claim in [
        "{}",
        "{ shortest = -1 }",
        "{ solutions = '1e9' }",
        "{ variant = 'x', shortest = 1 }",
        "{ params = { n = 1 }, shortest = 1 }",
    ] {
        let text = format!(
            "kind = 'board'\nstart = 'A.'\ngoal = '.A'\nmoves = 'step'\nexpect = [{claim}]"
        );
        assert_eq!(
            compile(&text).file().claims().unwrap_err().line(),
            Some(5),
            "{claim}"
        );
    }
}

#[test]
fn errors_count_characters_and_print_no_control_character() {
    let error = try_compile("kind = 'board'\n\"棋盘\" = { a = 1.5 } # \u{202e}\u{9b}").unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(2), Some(14)));
    let escaped = try_compile("kind = \"\\u001b[2J\\u0007\"").unwrap_err();
    let raw = try_compile("kind = \u{1b}]0;title\u{7}").unwrap_err();
    for error in [error, escaped, raw] {
        let steers = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!error.to_string().contains(steers), "{error:?}");
    }
}

#[test]
fn what_is_no_puzzle_file_is_refused_in_a_few_lines() {
    let long = |text: &str| text.replace('…', &"x".repeat(100_000)).into_bytes();
    let nested = format!("kind = 'board'\nstart = {}", "[".repeat(100_000)).into_bytes();
    for bytes in [
        vec![],
        vec![0xff; 9],
        vec![b' '; MAX_FILE_BYTES + 1],
        long("kind = '…'"),
        long("kind = 'board'\nstart = '…'"),
        nested,
    ] {
        let outcome =
            PuzzleFile::parse("file", &bytes).and_then(|file| file.compile(&Case::default()));
        let shown = outcome.unwrap_err().to_string();
        assert!(shown.len() < 4000 && shown.contains("hint"), "{shown}");
    }
}

#[test]
fn every_prefix_of_a_file_is_read_or_refused() {
    for text in catalogue().iter().filter(|text| !text.is_ascii()) {
        for end in 0..text.len() {
            if let Err(error) = PuzzleFile::parse("cut", &text.as_bytes()[..end]) {
                assert!(error.render(Lang::Zh, false).starts_with("错误"));
            }
        }
    }
}
