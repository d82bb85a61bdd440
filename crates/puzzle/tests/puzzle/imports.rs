//! Rush Hour, sliding-tile and Sokoban files.

use crate::support::{compile, survey};
use fewest_puzzle::{
    Blank, Case, Error, FileFormat, Import, Lang, Puzzle, PuzzleFile, ReadOptions,
};

const CARS: &str = "ooBoooooBoooAABooooooooooooooooooooo";
const CRATES: &str = "######\n#@ $.#\n#    #\n######";

fn read(text: &str, import: &Import) -> Result<Vec<Result<Puzzle, Error>>, Error> {
    let file = PuzzleFile::import("levels.txt", text.as_bytes(), import)?;
    let variants = file.variants().map(|name| Some(name.to_owned()));
    let variants = file
        .is_complete()
        .then_some(None)
        .into_iter()
        .chain(variants);
    Ok(variants
        .map(|variant| {
            file.compile(&Case {
                variant,
                ..Case::default()
            })
        })
        .collect())
}

fn puzzles(text: &str, import: &Import) -> Vec<Puzzle> {
    let all = read(text, import).and_then(Result::from_iter);
    all.unwrap_or_else(|error| panic!("{error}"))
}

fn starts(text: &str, import: &Import) -> Vec<String> {
    puzzles(text, import)
        .iter()
        .map(|puzzle| puzzle.position_text(puzzle.start()))
        .collect()
}

fn only(text: &str) -> Puzzle {
    let [puzzle] = puzzles(text, &Import::default()).try_into().unwrap();
    puzzle
}

fn tiles(size: Option<(usize, usize)>, blank: Option<Blank>) -> Import {
    let mut import = Import::default();
    (import.size, import.blank) = (size, blank);
    import
}

#[test]
fn rush_boards_are_read_bare_counted_or_drawn() {
    let expected = ["# . B ./A A B ./. . . ./. C C ."];
    for text in [
        "xoBoAABooooooCCo",
        "# a list\n03 x.B.AAB......CC. 40\n",
        "moves,board,positions\n3,xoBoAABooooooCCo,40",
        "03 x.B.AAB......CC. 40 5,12,14,9",
        "My boards\n\nname;board;cluster size\nfirst;xoBoAABooooooCCo;40",
        "Report,,\n,,\nMoves,Board,States\n,xoBoAABooooooCCo,40.0\n,,",
        "1. xoBo/AABo/oooo/oCCo",
        "Level one\nxoBo\nAABo\noooo\noCCo",
        "xoBo\nAABo\noooo\noCCo",
        "x . B .\nA A B .\n. . . .\n. C C .",
    ] {
        assert_eq!(starts(text, &Import::default()), expected, "{text}");
    }
    assert_eq!(survey(&only(CARS)).unwrap().shortest, Some(2));
    assert_eq!(survey(&only("oooAAxooo")).unwrap().shortest, None);
    let claims = only(&format!("\n2 {CARS} 14")).file().claims().unwrap();
    assert_eq!(
        (claims[0].line, claims[0].positions.as_deref()),
        (2, Some("14"))
    );
}

#[test]
fn tiles_are_read_in_every_usual_form() {
    for text in [
        "8 6 7 2 5 4 3 0 1",
        "867254301",
        "8,6,7,2,5,4,3,0,1",
        "8;6;7;2;5;4;3;0;1",
        "８，６，７，２，５，４，３，０，１",
        "8 6 7 2 5 4 3 9 1",
        "867/254/3.1",
        "[[8, 6, 7], [2, 5, 4], [3, 0, 1]]",
        "8\t6\t7\n2\t5\t4\n3\t_\t1\n",
        "867\n254\n301",
        "[\n [8,6,7],\n [2,5,4],\n [3,0,1]\n]",
        "# number, tiles, length\n12 8 6 7 2 5 4 3 0 1 31",
        "id,state,moves\n1,\"[8,6,7,2,5,4,3,0,1]\",31",
        "1,[[8,6,7],[2,5,4],[3,0,1]],31",
        "867254301,31",
        "hardest\t8 6 7 2 5 4 3 0 1\t31\t0.52",
        "1. 8 6 7 2 5 4 3 0 1",
        "9) 8 6 7 2 5 4 3 0 1",
        "#9 8 6 7 2 5 4 3 0 1",
        "12 8 6 7 2 5 4 3 0 1 31 21 181440 solved",
        "3 3\n8 6 7\n2 5 4\n3 0 1",
        "3x3\n\n8 6 7 2 5 4 3 0 1",
        "3#side\n8 6 7\n2 5 4\n3 0 1#last row",
        "Puzzle 1:\n8 6 7\n2 5 4\n3 0 1",
    ] {
        assert_eq!(
            starts(text, &Import::default()),
            ["8 6 7/2 5 4/3 . 1"],
            "{text}"
        );
    }
    assert_eq!(starts("1 2 3\n4 0 5", &Import::default()), ["1 2 3/4 . 5"]);
    assert_eq!(
        starts("123405", &tiles(Some((3, 2)), None)),
        ["1 2/3 4/. 5"]
    );
    // The first row of this grid is also a whole puzzle of four cells.
    assert_eq!(
        starts("0 1 2 3\n4 5 6 7", &Import::default()),
        [". 1 2 3/4 5 6 7"]
    );
    for text in [
        "1 2 3 0\n1 2 0 3",
        "1 2\n3 0\n\n1 2\n0 3",
        "1 2\n3 0\n1 2\n0 3",
    ] {
        assert_eq!(
            starts(text, &Import::default()),
            ["1 2/3 .", "1 2/. 3"],
            "{text}"
        );
    }
}

#[test]
fn the_other_goal_is_mentioned_just_when_it_can_be_reached() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut mentions = 0;
    for size in [(2, 2), (2, 3), (3, 2), (1, 4)].repeat(8) {
        let mut order = Vec::from_iter((0..size.0 * size.1).map(|tile| tile.to_string()));
        rng.shuffle(&mut order);
        let pair = [Blank::First, Blank::Last]
            .map(|blank| puzzles(&order.join(" "), &tiles(Some(size), Some(blank))).remove(0));
        let solvable = pair
            .each_ref()
            .map(|puzzle| survey(puzzle).unwrap().shortest.is_some());
        for (index, puzzle) in pair
            .iter()
            .enumerate()
            .filter(|&(index, _)| !solvable[index])
        {
            let doubts = puzzle.doubts(|_| None);
            let mentions_flag =
                |flag| (doubts.iter()).any(|words| words.get(Lang::En).contains(flag));
            assert_eq!(mentions_flag("--blank"), solvable[1 - index], "{order:?}");
            let (text, import) = (order.join(" "), tiles(Some(size), None));
            let spiral = PuzzleFile::import_with("t", text.as_bytes(), &import, Some("spiral"));
            let spiral = spiral.unwrap().compile(&Case::default()).unwrap();
            let is_near = survey(&spiral).unwrap().shortest.is_some();
            assert_eq!(mentions_flag("--goal spiral"), is_near, "{order:?}");
            mentions += usize::from(solvable[1 - index]);
        }
    }
    assert!(mentions > 5);
}

#[test]
fn sokoban_levels_are_read_in_every_usual_form() {
    let expected = ["# # # # # #/# @ . $ . #/# . . . . #/# # # # # #"];
    for text in [
        CRATES,
        "######\n#@-$.#\n#____#\n######",
        "06#|#@-$.#|#4-#|6#",
        "6#\n#p b.#  \n#2(2-)#\n6#|",
        "\t######\n\t#@ $.#\n\t#    #\n\t######",
        "# 1\n######\n#@ $.#\n#    #\n######",
        "<SokobanLevels><Level><L>######</L><L>#@ $.#</L><L>#    #</L><L>######</L></Level></SokobanLevels>",
        &format!(
            "####\n# My set, x = 1\n####\n\nComment:\n#@$.#\nComment-End:\n{CRATES}\nAuthor: me\nSolution:\nrR"
        ),
    ] {
        assert_eq!(starts(text, &Import::default()), expected, "{text}");
    }
    assert_eq!(
        survey(&only("#####\n#@$.#\n*   *\n#####"))
            .unwrap()
            .shortest,
        Some(1)
    );
    let ragged = only("  ####\n### .#\n#+$$ #\n#  * #\n#  ###\n####");
    assert!(
        ragged
            .position_text(ragged.start())
            .starts_with("# # # # # #/# # # . . #/# @ $ $ . #")
    );
    assert_eq!(
        survey(&only("#######\n#@$ #.#\n#######")).unwrap().shortest,
        None
    );
}

#[test]
fn sokoban_titles_go_to_their_own_levels() {
    for layout in [
        "; one\n\nX\n\n; t\"wo\n\nX",
        "one\nX\n\n't\"wo'\nX",
        "X\nTitle: one\nAuthor: me\n\nX\nTitle: t\"wo",
        "X\n; one\n\nX\n; t\"wo",
        "Title: one\nX\n\nTitle: t\"wo\nX",
    ] {
        let levels = puzzles(&layout.replace('X', CRATES), &Import::default());
        assert_eq!(
            Vec::from_iter(levels.iter().filter_map(Puzzle::name)),
            ["one", "t\"wo"],
            "{layout}"
        );
    }
}

#[test]
fn notations_are_written_and_read_back_after_an_export_too() {
    for (text, written, usual) in [
        (CARS, "b+3, A+4", "B+3 A+4"),
        (CRATES, "d2(ud)u2r", "dududurR"),
    ] {
        let imported = only(text);
        let exported = compile(&imported.file().export(None).unwrap());
        assert_eq!(exported.model(), imported.model());
        let options = ReadOptions {
            keeps_steps: true,
            ..ReadOptions::default()
        };
        let reading = exported
            .read(written, options, &Default::default())
            .unwrap();
        assert!(reading.failure.is_none() && reading.is_at_goal);
        let mut states = vec![exported.start().clone()];
        for (index, step) in reading.steps.iter().enumerate() {
            states.push(exported.after(&states[index], step));
        }
        assert_eq!(
            exported
                .notation_text(states.into_iter().zip(reading.steps.clone()))
                .unwrap(),
            usual
        );
    }
    for (text, written, reason) in [
        (CARS, "A+1", "B on c3 is in the way"),
        (CARS, "B-1", "edge"),
        (CRATES, "l", "wall"),
    ] {
        let failure = only(text).follow(&[written]).unwrap().failure.unwrap();
        assert!(
            failure.reason.get(Lang::En).contains(reason),
            "{:?}",
            failure.reason
        );
    }
}

#[test]
fn a_bad_puzzle_spoils_only_itself_but_stops_an_export() {
    let levels = read(&format!("{CARS}\n{CARS}o\n{CARS}"), &Import::default()).unwrap();
    assert_eq!(
        Vec::from_iter(
            levels
                .iter()
                .map(|level| level.as_ref().err().and_then(Error::line))
        ),
        [None, Some(2), None]
    );
    let file = levels[0].as_ref().unwrap().file();
    assert_eq!(file.export(None).unwrap_err().line(), Some(2));
    assert!(file.export(Some("3")).is_ok());
}

#[test]
fn errors_point_into_the_original() {
    let named = |format| {
        let mut import = Import::default();
        import.format = Some(format);
        import
    };
    let (guess, rush, xsb) = (
        Import::default(),
        named(FileFormat::Rush),
        named(FileFormat::Xsb),
    );
    let mut told = String::new();
    for (text, import) in [
        ("a shopping list", guess),
        (&format!("{CARS}\n1 2 3 0"), guess),
        (CARS, tiles(None, Some(Blank::First))),
        ("oooAAoooo!", rush),
        ("oBoAAoooo", guess),
        ("AooAooooo", rush),
        ("oooAAoooo 3 4", rush),
        ("1 2 3 4 0 5", guess),
        ("1 2 3 4 0 5", tiles(Some((3, 3)), None)),
        ("1 2 3\n4 0 5", tiles(Some((3, 2)), None)),
        ("1 2 3\n4 4 5\n6 7 0", guess),
        ("1 2 3\n4 5\n6 7 0", guess),
        ("1 2 3 4 5 6 7 18 0", guess),
        ("1 2 three 0", named(FileFormat::Tiles)),
        ("no levels", xsb),
        ("#####\n#@$.#\n# x #\n#####", guess),
        ("#####\n#@$.#\n#\t#\n#####", guess),
        ("#####\n#@$.#\n## ##", guess),
        ("#####\n#@$$#\n#####", guess),
        ("#####\n# $.#\n#####", guess),
        ("99999999#|#@$.#|5#", guess),
        ("######\n#  B.#\n#&   #\n######", guess),
        ("AA.B\n...B\n.C.\n.C..", guess),
        ("ooBoooooBoooAABoooooo?oooooooooooooo", guess),
        ("8 6 7 2 5 4 3 O 1", guess),
        ("867254301,123456780", guess),
        ("<SokobanLevels>\n<Level><L>###</Level>", guess),
    ] {
        let all: Result<Vec<Puzzle>, Error> = read(text, &import).and_then(Result::from_iter);
        let error = all.expect_err(text);
        let (cause, hint) = (
            error.cause().get(Lang::Zh),
            error.advice().unwrap().get(Lang::Zh),
        );
        told += &format!("{error}\n{cause}\n{hint}\n\n");
    }
    insta::assert_snapshot!(told);
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter("#@$.*+ -|()0129\n\t;,/[]AoxＡ，１\u{3000}".chars());
    let mut compiled = 0;
    for (seed, format) in [
        ("2 oooAAoooo 2\nooBAABooo", FileFormat::Rush),
        ("1 2 3 0\n\n12\n03", FileFormat::Tiles),
        ("; 1\n5#|#@$.#\n#####", FileFormat::Xsb),
    ]
    .repeat(600)
    {
        let mut text = Vec::from_iter(seed.chars());
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..text.len());
            text.splice(
                at..at + rng.usize(..2),
                rng.choice(&noise).copied().filter(|_| rng.u8(..4) > 0),
            );
        }
        let mut import = Import::default();
        import.format = rng.bool().then_some(format);
        for outcome in
            read(&String::from_iter(text), &import).unwrap_or_else(|error| vec![Err(error)])
        {
            match outcome {
                Ok(_) => compiled += 1,
                Err(error) => assert!(error.to_string().contains("hint")),
            }
        }
    }
    assert!(compiled > 300);
}

#[test]
fn the_car_in_the_exit_row_is_the_one_to_free() {
    let board =
        |top: &str, exit_row: &str| format!("{top}\n......\n{exit_row}\n......\n......\n......");
    for (top, exit_row, asked, car) in [
        ("AA....", "XX....", None, "X"),
        ("AA....", "RR....", None, "R"),
        ("BB....", "rr....", None, "r"),
        ("XX....", "AA.RR.", None, "R"),
        ("AA.XX.", "BB....", None, "B"),
        ("AA....", "BB.CC.", None, "A"),
        ("AA....", "XX....", Some('A'), "A"),
        ("BB....", "QQ....", Some('Q'), "Q"),
    ] {
        let mut import = Import::default();
        import.car = asked;
        for text in [board(top, exit_row), board(top, exit_row).replace('\n', "")] {
            let puzzle = puzzles(&text, &import).remove(0);
            assert_eq!(puzzle.car(), Some(car), "{text}");
            assert!(puzzle.file().text().contains(&format!("? {car} {car}\n")));
        }
    }
}

#[test]
fn the_lines_of_a_list_settle_its_form_together() {
    let eight = ["1 2 3/4 . 6/7 5 8"; 2];
    // Alone, the first line of each could be read in another way.
    for (text, size) in [
        ("9 1 2 3 4 0 6 7 5 8\n11 1 2 3 4 0 6 7 5 8", None),
        ("8 1 2 3 4 0 6 7 5 8\n7 1 2 3 4 0 6 7 5 8", Some((3, 3))),
        ("8 1 2 3 4 0 6 7 5 8\n7 1 2 3 4 0 6 7 5 8", None),
    ] {
        assert_eq!(starts(text, &tiles(size, None)), eight, "{text}");
    }
    assert_eq!(
        starts("1 2 0 3\n1 2 3 4 0 6 7 5 8", &Import::default()),
        ["1 2/. 3", eight[0]]
    );
    // A puzzle that lacks a tile is not a smaller one with other columns.
    assert!(read("1 2 3 4 5 6 7 8 0 10 11 12 13 14 15", &Import::default()).is_err());
    let own_goal = only("start,goal,moves\n123804765,123084765,1");
    assert_eq!(survey(&own_goal).unwrap().shortest, Some(1));
    assert_eq!(own_goal.file().claims().unwrap().len(), 1);
}

#[test]
fn no_sokoban_level_is_taken_for_a_comment() {
    for (between, sound) in [
        ("comment", vec![true, true]),
        ("Comment:", vec![true, true]),
        ("#####\n#&XO#\n#####", vec![true, false, true]),
        ("XXXXX\nX@$.X\nXXXXX", vec![true, false, true]),
        ("#####\n#@$.# easy\n#####", vec![true, false, true]),
        ("####\n#@$\n####", vec![true, false, true]),
        ("##########\n# Part two #\n##########", vec![true, true]),
    ] {
        let text = format!("{CRATES}\n\n{between}\n\n{CRATES}\nComment:\nnice\nComment-End:");
        let levels = read(&text, &Import::default()).unwrap();
        assert_eq!(
            Vec::from_iter(levels.iter().map(Result::is_ok)),
            sound,
            "{between}"
        );
    }
}

#[test]
fn a_title_is_read_as_declared_or_as_its_bytes_suggest() {
    let title = |name: &str, bytes: &[u8]| {
        let file = PuzzleFile::parse(name, bytes).unwrap();
        let puzzle = file.compile(&Case::default()).unwrap();
        puzzle.name().unwrap().to_owned()
    };
    let slc =
        b"<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<!DOCTYPE SokobanLevels SYSTEM 'a.dtd'>
        <SokobanLevels><Level Id='Caf\xe9s &amp; co'><L>#####</L><L>#@$.#</L><L>#####</L></Level>
        </SokobanLevels>";
    assert_eq!(title("a.slc", slc), "Caf\u{e9}s & co");
    assert_eq!(title("a", b"; Caf\xe9\n#####\n#@$.#\n#####"), "Caf\u{e9}");
}

#[test]
fn a_converted_file_reads_back_under_its_old_name() {
    let imported = only(CRATES);
    let again = PuzzleFile::parse("level.xsb", imported.file().text().as_bytes()).unwrap();
    assert_eq!(
        again.compile(&Case::default()).unwrap().model(),
        imported.model()
    );
}
