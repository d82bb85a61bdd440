//! Rush Hour, sliding-tile and Sokoban files.

use crate::support::{compile, survey};
use fewest_model::Proof;
use fewest_puzzle::{Blank, Case, Error, FileFormat, Import, Lang, Puzzle, PuzzleFile};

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
            let words = puzzle.proof_words(&Proof::Exhausted { searched: 1 }, false);
            assert_eq!(
                words.get(Lang::En).contains("--blank"),
                solvable[1 - index],
                "{order:?}"
            );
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
        &format!(
            "####\n# My set, x = 1\n####\n\nComment:\n#@$.#\nComment-End:\n{CRATES}\nAuthor: me\nSolution:\nrR"
        ),
    ] {
        assert_eq!(starts(text, &Import::default()), expected, "{text}");
    }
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
        let followed = exported.follow(&exported.split_moves(written)).unwrap();
        assert!(
            followed.failure.is_none() && exported.model().is_goal(followed.end.values()).unwrap()
        );
        assert_eq!(exported.notation_text(&followed.steps).unwrap(), usual);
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
