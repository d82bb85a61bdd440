//! Levels that could be read in more than one way: each is read as it was meant, or refused.

use crate::support::{compile, try_case, try_compile};
use fewest_puzzle::{Case, Error, GAMES, Import, Lang, Puzzle, PuzzleFile};
use std::collections::HashSet;

fn level(game: &str, start: &str) -> Result<Puzzle, Error> {
    try_compile(&format!("game = '{game}'\nstart = {start:?}\n"))
}

fn start_of(puzzle: &Puzzle) -> String {
    puzzle.position_text(puzzle.start())
}

/// Stops at the first goal, where a survey would go through all of the 8-puzzle.
fn shortest(puzzle: &Puzzle) -> Option<u64> {
    let model = puzzle.model();
    let mut layer = vec![model.canonical(&model.start)];
    let mut reached = HashSet::new();
    for depth in 0.. {
        if layer.is_empty() || layer.iter().any(|it| model.is_goal(it).unwrap()) {
            return (!layer.is_empty()).then_some(depth);
        }
        let steps = layer.iter().flat_map(|it| model.steps(it).unwrap());
        let next = steps.map(|step| model.canonical(&step.to));
        layer = next.filter(|it| reached.insert(it.clone())).collect();
    }
    None
}

fn notes(puzzle: &Puzzle) -> String {
    let notes = puzzle.assumptions();
    Vec::from_iter(notes.iter().map(|note| note.get(Lang::En))).join(" ")
}

/// Each puzzle of a file in another format.
fn levels(text: &str) -> Vec<Result<Puzzle, Error>> {
    let file = match PuzzleFile::parse("levels.txt", text.as_bytes()) {
        Ok(file) => file,
        Err(error) => return vec![Err(error)],
    };
    let named = file.variants().map(|name| Some(name.to_owned()));
    let variants = file.is_complete().then_some(None).into_iter().chain(named);
    let case = |variant| Case {
        variant,
        ..Case::default()
    };
    variants
        .map(|variant| file.compile(&case(variant)))
        .collect()
}

#[rustfmt::skip]
const READ: &[(&str, &str, &str, &str)] = &[
    ("water-sort", "0 1 0 | 1 0 1 |", "0 1 0 | 1 0 1 |", "`0` was read as a colour"),
    ("water-sort", "[[0,1,0],[1,0,1],[]]", "0 1 0 | 1 0 1 |", "`0` was read as a colour"),
    ("water-sort", "[[0,1,0],[1,0,1],[-1,-1,-1]]", "0 1 0 | 1 0 1 |", "`0` was read as a colour"),
    ("water-sort", "[[0,1,2],[1,2,1],[0,0,2],[0,0,0]]", "2 1 | 1 2 1 | 2 |", "from the top down"),
    ("water-sort", "010|101|", "0 1 0 | 1 0 1 |", "from the bottom up"),
    ("water-sort", "1 2 1 | 2 1 0 | 2 0 0 | 0 0 0", "1 2 1 | 2 1 | 2 |", "`0` was read as empty room"),
    ("water-sort", "a b a | . a b | . . b", "a b a | b a | b", "from the top down"),
    ("water-sort", "a a b . . . | b b a . . . | a b a . . . | b a b . . .", "a a b | b b a | a b a | b a b", "hold 6"),
    ("water-sort", "abab|abab|baba|baba|", "a b a b | a b a b | b a b a | b a b a |", "hold 4"),
    ("water-sort", "ab|ab|", "a b | a b |", "hold 2"),
    ("water-sort", "red|red|", "red | red |", "hold 2"),
    ("water-sort", "a a a | a a a | b b b | b b b |", "a a a | a a a | b b b | b b b |", "hold 6"),
    ("water-sort", "a b\n\nb a\n\n", "a b | | b a |", "Blank lines"),
    ("water-sort", "a b\n\nb a\n\n-\n\n", "a b | b a |", "3 tubes, 1 of them empty"),
    ("water-sort", "|a b|\n|b a|\n|   |", "a b | b a |", "1 of them empty"),
    ("water-sort", "- a b\n- b a\n-", "a b | b a |", "from the bottom up"),
    ("water-sort", "a-b | b-a |", "a b | b a |", "from the bottom up"),
    ("water-sort", "Tube 1: a b\nTube 2: b a\nTube 3:", "a b | b a |", "hold 2"),
    ("water-sort", "1. a b\n2. b a\n3.", "a b | b a |", "hold 2"),
    ("ball-sort", "[['sky blue', 'red'], ['red', 'sky blue'], []]", "sky_blue red | red sky_blue |", "hold 2"),
    ("ball-sort", "[a, b]\n[b, a]\n[]", "a b | b a |", "hold 2"),
    ("klotski", "00AA/00AB/..CB", "0 0 A A/0 0 A B/. . C B", "`0` was read as a piece"),
    ("klotski", "1122/1100", "1 1 2 2/1 1 . .", "`0` was read as an empty cell"),
    ("klotski", "曹操關羽/曹操..", "曹 曹 關 關/曹 曹 . .", "曹操, 關羽"),
    ("klotski", "BAACBAACDFFEDGHEI..J", "B A A C/B A A C/D F F E/D G H E/I . . J", "5 rows of 4"),
    ("klotski", "BAAC\nBAAC\nD  E", "B A A C/B A A C/D . . E", "Spaces"),
    ("klotski", "B A A C\nB A A C\nD     E", "B A A C/B A A C/D . . E", "Spaces"),
    ("klotski", "BAAC\nBAAC\nDE", "B A A C/B A A C/D E . .", "end of a short row"),
    ("klotski", "BAAC\nBAA\n DE", "B A A C/B A A ./. D E .", "end of a short row"),
    ("rush-hour", "2 xoBoAABooooooCCo 40", "# . B ./A A B ./. . . ./. C C .", "car A"),
    ("rush-hour", "00../11../..../....", "0 0 . ./1 1 . ./. . . ./. . . .", "car 1"),
    ("sokoban", "Room 1\n#####\n#@$.#\n#####\nAuthor: Bob", "# # # # #/# @ $ . #/# # # # #", ""),
    ("sokoban", "@$.\n   \n---", "# # # # #/# @ $ . #/# . . . #/# . . . #/# # # # #", "3 by 3"),
    ("sokoban", "+ + + + +\n+ * @ X +\n+ + + + +", "# # # # #/# @ $ . #/# # # # #", "reasoning-gym"),
    ("tiles", "[1, 2, 3, 4, 0, 6, 7, 5, 8]", "1 2 3/4 . 6/7 5 8", "`1 2 3/4 5 6/7 8 .`"),
    ("tiles", "1 2/4 3", "1 2/. 3", "4 was read as the gap"),
    ("tiles", "1 0 2 3/", "1 . 2 3", "`1 2 3 .`"),
    ("tiles", "1/./2", "1/./2", "`1/2/.`"),
    ("lights-out", "010111010", ". o ./o o o/. o .", "3 rows of 3"),
    ("lights-out", "010111010/", ". o . o o o . o .", "`1` was read as a lit light"),
    ("lights-out", "#o#/ooo/#o#", "# o #/o o o/# o #", "off the board"),
    ("peg-solitaire", "  o\n  o\noo.", "# # o/# # o/o o .", ""),
    ("peg-solitaire", "  o\no . o\n  o", "# o #/o . o/# o #", ""),
    ("peg-solitaire", "o   o\no . o", "o # o/o . o", ""),
    ("peg-solitaire", " oo.\nooo", "# o o ./o o o #", ""),
    ("peg-solitaire", "o\noo.\n o", "# o #/o o ./# o #", "centred"),
    ("peg-solitaire", "ooo\noo oo\n ooo", "# o o o #/o o . o o/# o o o #", "empty hole"),
    ("peg-solitaire", "  o\no   o\n  o", "# o #/o . o/# o #", "empty hole"),
    ("peg-solitaire", "oo. / ooo", "o o ./o o o", ""),
    ("peg-solitaire", "o / o.o / o", "# o #/o . o/# o #", "centred"),
    ("peg-solitaire", "  子\n子空子\n  子", "# o #/o . o/# o #", "a peg"),
    ("peg-solitaire", "oo.oooooo", "o o . o o o o o o", "one row of 9"),
    ("ricochet", "R../..R*/B..", "R . ./. . ./B . .; along_row=0 along_column=0", ""),
    ("ricochet", "R*./..B", "R . ./. . B; along_row_B=0 along_column_B=0 along_row_R=0 along_column_R=0", ""),
    ("ricochet", "R.X/..r", "R . X/. . .; along_row=0 along_column=0", "robots, which can move: `X`"),
    ("loopover", "21|34", "2 1/3 4", "`1 2/3 4`"),
    ("loopover", "[\"CAB\", \"DEF\"]", "C A B/D E F", "`A B C/D E F`"),
];

#[test]
fn a_level_is_read_as_it_was_meant_and_says_what_was_assumed() {
    for (game, typed, start, note) in READ {
        let puzzle = level(game, typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(start_of(&puzzle).trim(), *start, "{typed}");
        assert!(notes(&puzzle).contains(note), "{typed}: {}", notes(&puzzle));
        let game = GAMES.iter().find(|it| it.name() == *game).unwrap();
        let pasted = game.read_level(typed).unwrap();
        assert_eq!(compile(&pasted.file).model(), puzzle.model());
        // A player is told the same, less the usual goal and the advice that needs a file.
        let mut told = puzzle.assumptions();
        told.retain(|it| !it.get(Lang::En).starts_with("The goal assumed is `"));
        assert_eq!(pasted.notes.len(), told.len(), "{typed}");
        for (plain, whole) in pasted.notes.iter().zip(&told) {
            let plain = plain.get(Lang::En).trim_end_matches('.');
            assert!(whole.get(Lang::En).starts_with(plain), "{plain}");
            assert!(
                !["`capacity`", "--car", "`turn"]
                    .iter()
                    .any(|it| plain.contains(it))
            );
        }
    }
}

#[test]
fn a_level_that_could_be_two_or_cannot_be_meant_is_refused() {
    for (game, typed, cause) in [
        ("water-sort", "a b a | b a b", "every tube is full"),
        ("water-sort", "a . b | b a b | a", "room under a colour"),
        ("klotski", "甲曹曹乙/丙曹曹丁/庚一一辛", "no gap"),
        ("klotski", "BAAC\nBAAC\nD E", "row 3"),
        ("klotski", "BAAC/BAAC/DE", "row 3"),
        ("klotski", "曹曹口/曹曹./卒卒.", "could be one too"),
        ("klotski", "曹操孔明/曹操..", "one block or two"),
        ("klotski", "曹曹许褚/曹曹卒.", "one block or two"),
        ("water-sort", "| a | b |\n| b | a |", "rows or the columns"),
        ("lights-out", "01\n11\n\n10\n00", "one board or several"),
        ("rush-hour", "#####/#XX.#/#####", "no exit"),
        ("rush-hour", "..../xxBB/..../....", "`xx` could be a wall"),
        ("rush-hour", "oo../XX../..../....", "could be one too"),
        ("rush-hour", "BBCC/XXDD/EEFF/GGHH", "no gap"),
        ("sokoban", "####/#@ #/####", "no box"),
        (
            "sokoban",
            "#####/#@$.#/#####/two/#####/#.$@#/#####",
            "2 levels",
        ),
        ("tiles", "1 2 3 4 0 5", "do not make a square"),
        ("peg-solitaire", "ooo/ooo", "no gap"),
        ("peg-solitaire", "o   o\no   o\no o o", "no gap"),
        ("peg-solitaire", "o/o/oo.", "row 3"),
        ("peg-solitaire", "o\n o\noo.\n o", "first row"),
        ("peg-solitaire", " o o\no . o\n o o", "columns"),
        ("ricochet", "..X/.r./XR.", "2 robots share the name `X`"),
        ("ricochet", "R..............r", "4 by 4"),
        ("one-stroke", "So./ooo", "one of them a wall"),
        ("loopover", "2 1/3 A", "before the numbers or after"),
    ] {
        let error = level(game, typed).expect_err(typed);
        assert!(error.cause().get(Lang::En).contains(cause), "{error}");
        assert!(
            error.advice().is_some() && error.line() == Some(2),
            "{error}"
        );
    }
}

#[test]
fn a_colour_may_fill_several_tubes() {
    for (start, length) in [
        ("rbrb|brbr|rrbb|brrb||", 10),
        ("rbrg|brgr|grbr|rgrb||", 13),
        ("[[0, 1, 2, 0], [2, 0, 1, 1], [1, 2, 0, 2], [], []]", 9),
    ] {
        assert_eq!(shortest(&level("water-sort", start).unwrap()), Some(length));
    }
    let stacks = |capacity: &str, start: &str| {
        try_compile(&format!(
            "kind = 'stacks'\ngoal = 'sorted'\ncapacity = {capacity}\nstart = {start}"
        ))
    };
    // The five 1s need the 3 and a 2, so the 2s must not be the first to take the 3.
    let mixed = stacks("[2, 3, 2, 2]", "[[1, 2], [1, 1, 1], [2, 1], []]").unwrap();
    assert_eq!(shortest(&mixed), Some(3));
    let error = stacks("[3, 3, 2]", "[[1, 1], [2, 2], []]").unwrap_err();
    assert!(error.to_string().contains("too few stacks"), "{error}");
    let error = stacks("2", "[[1, 1], [1, 2], [2], []]").unwrap_err();
    assert!(error.to_string().contains("3 of `1`"), "{error}");
}

#[test]
fn a_rush_hour_board_is_one_puzzle_wherever_it_comes_from() {
    let mut rng = fastrand::Rng::with_seed(3);
    let rush_hour = GAMES
        .iter()
        .find(|game| game.name() == "rush-hour")
        .unwrap();
    let mut freed = HashSet::new();
    for _ in 0..150 {
        let mut cells = [b'.'; 36];
        for name in *b"AXRBCDx" {
            let (first, stride) = (rng.usize(6..24), if rng.bool() { 1 } else { 6 });
            let second = if name == b'x' { first } else { first + stride };
            if cells[first] == b'.' && cells[second] == b'.' && (stride == 6 || first % 6 < 5) {
                (cells[first], cells[second]) = (name, name);
            }
        }
        let line = String::from_utf8(cells.to_vec()).unwrap();
        let rows = Vec::from_iter((0..6).map(|row| &line[6 * row..6 * row + 6]));
        let mut import = Import::default();
        import.format = Some(fewest_puzzle::FileFormat::Rush);
        let imported = |text: &str| {
            PuzzleFile::import("a", text.as_bytes(), &import)?.compile(&Case::default())
        };
        let readings = [
            imported(&line),
            imported(&rows.join("\n").replace('x', "#")),
            level("rush-hour", &line.replace('.', "o")),
            level("rush-hour", &rows.join("/")),
            rush_hour
                .read_level(&format!("7 {line} 100"))
                .and_then(|it| try_compile(&it.file)),
        ];
        let essence = |puzzle: Puzzle| {
            (
                puzzle.car().unwrap().to_owned(),
                puzzle.model().moves.clone(),
                start_of(&puzzle),
            )
        };
        let [first, others @ ..] = readings.map(|reading| reading.ok().map(essence));
        assert!(others.iter().all(|other| *other == first), "{line}");
        freed.insert(first.map(|(car, ..)| car));
    }
    assert!(freed.len() >= 6, "{freed:?}");
}

#[test]
fn car_names_the_car_to_free() {
    let file = "game = 'rush-hour'\nstart = 'BB../XX../..../....'\n";
    assert_eq!(compile(&format!("{file}car = 'B'")).car(), Some("B"));
    let mut import = Import::default();
    import.car = Some('B');
    let given = PuzzleFile::import("a.toml", file.as_bytes(), &import).unwrap();
    assert_eq!(given.compile(&Case::default()).unwrap().car(), Some("B"));
    assert!(!given.export(None).unwrap().contains("\ncar"));
    for slip in [
        format!("{file}car = 'Q'"),
        format!("{file}car = 'B'\ngoal = '??BB/????/????/????'"),
        "game = 'tiles'\nstart = '12/03'\ncar = 1".to_owned(),
    ] {
        assert_eq!(try_compile(&slip).unwrap_err().line(), Some(3), "{slip}");
    }
}

#[test]
fn no_row_of_a_table_vanishes_or_takes_another_goal() {
    const CARS: &str = "ooBoooooBoooAABooooooooooooooooooooo";
    const ROOM: &str = "#####\n#@$.#\n#####";
    let (one, two) = (Some(1), Some(2));
    // `None` is an error.
    for (text, lengths) in [
        ("start,goal\n1203,1230\n", &[None][..]),
        (
            "start,goal\n123405786,123456780\n12345786,123456780\n12345786,123456780",
            &[two, None, None],
        ),
        ("goal,start\n123456780,123405786", &[two]),
        (
            "start,goal\n102345678,12345678\n312045678,12345678",
            &[None, None],
        ),
        ("start,goal\n123456708,\n123456708,123456780", &[None, one]),
        ("123405786,123456780\n12345786,123456780", &[None, None]),
        (
            "name,start,goal\n,123840765,123804765\nb,123084765,123804765",
            &[one, one],
        ),
        ("start,target moves\n123405786,2", &[two]),
        (
            "name;start\n;123405786\n; a comment\nb;123456708",
            &[two, one],
        ),
        (";123405786\n123456708", &[one]),
        ("name,start\na,#REF!\nb,123456708", &[None, one]),
        ("Start:\n1 2 3\n4 0 5\n\nGoal:\n1 2 3\n4 5 0", &[one]),
        (
            "Goal state\n1 2 3\n0 4 5\nInitial state\n1 2 3\n4 5 0",
            &[two],
        ),
        (
            "start: 123/405/786\nstart: 123/456/780\ngoal: 123/450/786",
            &[one, one],
        ),
        ("目标：123450786", &[None]),
        ("From:\n1 2\n0 3\n\nTo:\n0 2\n1 3", &[one]),
        (
            "start=123405786\nstart=123405786, goal=123450786",
            &[two, one],
        ),
        (
            "{\"id\": 7, \"start\": [1,2,3,4,0,5,7,8,6], \"goal\": [1,2,3,4,5,0,7,8,6]}",
            &[one],
        ),
        (
            "id,start\n#1,123405786\n# a, comment\n2,123456708",
            &[two, one],
        ),
        (
            "start,goal\n123840765,spiral\n123456708,snake",
            &[one, None],
        ),
        (
            "size,start\n1x9,123456708\n3x3,123405786\n2x2,123405786",
            &[one, two, None],
        ),
        (&format!("#1 {CARS}\n#2 {CARS} 14"), &[two]),
        ("board,car\nBBooAACoooCooooo,B", &[one]),
        (
            &format!("{ROOM}\n\nTwo: 5#|#@$.#|5#\n\n> #####\n> #@$.#\n> #####"),
            &[one, None, None],
        ),
        (
            &format!("moves,board\n#N/A,{CARS}\n2,#REF!\n2,{CARS}"),
            &[two, None, two],
        ),
        (&format!("name;board\n;{CARS}\nb;{CARS}"), &[two, two]),
        (&format!("#{CARS}\n{}", CARS.replacen('o', "#", 1)), &[two]),
        (
            &format!("{ROOM}\nComment:\n\n{ROOM}\nComment: nice\nComment-End:"),
            &[one, one],
        ),
    ] {
        let length =
            |puzzle: &Result<Puzzle, Error>| Some(shortest(puzzle.as_ref().ok()?).unwrap());
        assert_eq!(
            Vec::from_iter(levels(text).iter().map(length)),
            lengths,
            "{text}"
        );
    }
}

#[test]
fn a_solution_is_no_title_and_a_title_may_have_a_colon() {
    let text = "Level 1: Warm up\n\n#####\n#@$.#\n#####\n\nSolution\nR\n\n#####\n#.$@#\n#####\nBest Solution 1/1\nL";
    let titles = levels(text)
        .into_iter()
        .map(|it| it.unwrap().name().map(String::from));
    assert_eq!(
        Vec::from_iter(titles),
        [Some("Level 1: Warm up".to_owned()), None]
    );
}

#[test]
fn the_map_of_a_level_editor_is_named_for_what_it_is() {
    for (text, name) in [
        ("1,1,1,1\n1,2,3,0\n1,1,1,1\n", "Tiled and LDtk"),
        ("-1,-1,4,4,-1,\n", "Tiled and LDtk"),
        (
            "<?xml version='1.0'?>\n<map width='2'>\n<data>\n1,2,\n3,0\n</data></map>",
            "TMX",
        ),
        (
            "{\n\"__header__\": { \"app\": \"LDtk\" },\n\"intGridCsv\": [\n1,2,3,0\n]}",
            "LDtk",
        ),
    ] {
        let error = levels(text).remove(0).expect_err(text);
        assert!(error.cause().get(Lang::En).contains(name), "{error}");
    }
}

#[test]
fn a_level_with_nothing_to_solve_is_refused_unless_it_is_only_a_position() {
    let hanoi = crate::support::built_in("hanoi").replace("n = 8", "n = 0");
    let lights = "game = 'lights-out'\nstart = '../..'\n";
    for (text, is_refused) in [
        (hanoi.as_str(), true),
        (lights, true),
        ("######\n#@ * #\n######", true),
        (
            "kind = 'river'\ntravellers.a.count = 0\nboat.seats = 1",
            true,
        ),
        (&format!("{lights}goal = 'oo/oo'"), false),
        (&format!("{lights}variants.a.from = 'oo/o.'"), false),
        ("game = 'tiles'\nstart = '12/30'", false),
        ("game = 'peg-solitaire'\nstart = 'o..'", false),
    ] {
        let checked = levels(text)
            .remove(0)
            .and_then(|puzzle| puzzle.check_has_task());
        assert_eq!(checked.is_err(), is_refused, "{text}");
    }
    assert!(
        compile(lights)
            .starting_from("../..")
            .unwrap()
            .check_has_task()
            .is_ok()
    );
    let by_pushes = Case {
        metric: Some("push".into()),
        ..Case::default()
    };
    let error = try_case(&crate::support::built_in("klotski"), &by_pushes).unwrap_err();
    assert!(error.to_string().contains("nothing is pushed"));
}

#[test]
fn rules_that_need_a_name_from_their_variants_are_no_puzzle_alone() {
    let jugs = "kind = 'jugs'\ncapacity = [5, 3]\ntap = true\n";
    for (rest, is_complete) in [
        ("goal_when = 'k in jugs'\nvariants.a.const.k = 2", false),
        ("goal_when = 'k in jugs'\nvariants.a.params.k = 2", false),
        (
            "goal_when = 'has(2)'\nvariants.a.define.'has(k)' = 'k in jugs'",
            false,
        ),
        (
            "goal_when = 'k in jugs'\nconst.k = 3\nvariants.a.const.k = 2",
            true,
        ),
        (
            "goal_when = 'any(k == 2 for k in jugs)'\nvariants.a = { const.k = 2, goal_when = 'k in jugs' }",
            true,
        ),
    ] {
        let file = PuzzleFile::parse("a.toml", format!("{jugs}{rest}").as_bytes()).unwrap();
        assert_eq!(file.is_complete(), is_complete, "{rest}");
        let advice = file
            .compile(&Case::default())
            .err()
            .map(|error| error.to_string());
        assert_eq!(
            advice.is_some_and(|it| it.contains("--variant a")),
            !is_complete,
            "{rest}"
        );
    }
}
