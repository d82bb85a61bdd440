//! Ready-made games, with levels as people type them.

mod cube;
mod level_files;
mod phone;

use crate::support::{compile, story, survey, try_compile};
use fewest_puzzle::{Case, GAMES, Lang, Puzzle, PuzzleFile};

fn file(game: &str, start: &str) -> String {
    format!("game = '{game}'\nstart = {start:?}\n")
}

fn level(game: &str, start: &str) -> Puzzle {
    compile(&file(game, start))
}

fn shortest(puzzle: &Puzzle) -> Option<u64> {
    survey(puzzle).unwrap().shortest
}

#[test]
fn every_game_solves_its_example_under_every_name_and_as_an_exported_file() {
    for game in GAMES {
        let own = level(game.name(), game.example());
        assert!(
            game.about().get(Lang::Zh).contains("算一步") && !game.title().get(Lang::Zh).is_ascii()
        );
        for name in game.names() {
            assert_eq!(level(name, game.example()).model(), own.model());
        }
        let exported = own.file().export(None).unwrap();
        assert!(!exported.contains("game ="), "{exported}");
        let exported = compile(&exported);
        assert_eq!(exported.model().moves, own.model().moves);
        let pasted = game.read_level(game.example()).unwrap();
        assert_eq!(compile(&pasted.file).model(), own.model());
        assert!(!pasted.start.is_empty());
        if !matches!(game.name(), "loopover" | "tiles" | "klotski" | "cube") {
            assert!(shortest(&own) > Some(0), "{}", game.name());
            assert_eq!(shortest(&exported), shortest(&own));
        }
    }
}

#[test]
fn levels_have_the_lengths_that_their_players_count() {
    let water = "红 红 蓝 绿 | 蓝 绿 绿 红 | 绿 红 蓝 蓝 | |";
    for (game, start, length) in [
        ("water-sort", water, 7),
        (
            "ball-sort",
            "red blue green | blue green red | green red blue | |",
            8,
        ),
        ("华容道", "卒曹曹卒/张曹曹./张...", 1),
        ("rush-hour", "..B.../..B.../XXB.../....../....../......", 2),
        ("推箱子", "######/#@ $.#/######", 2),
        ("数字华容道", "1 2 3/0 4 5", 2),
        ("点灯", "ooo/ooo/ooo", 5),
        ("ricochet", "R..B/..../..../..r.", 2),
        // R may not go straight there, and B turns on its way.
        ("ricochet", "R..B/..../..../*...", 2),
        ("ricochet", "R..r/..../..../B...", 3),
        ("ricochet", "R..*/..../..../B...", 2),
        ("flood-it", "rgbyr/gbryg/ybgrb/rygbg/bgyry", 8),
        ("kami", "rgr/gbg/rgr", 2),
        ("parking-jam", "#..#./#AAB./C..B./CDD.#/.EE.F/....F", 6),
        ("block-jam", "####/bbrr/####", 2),
        ("block-jam", "#####/r.b.#/#r..b/#####", 2),
        ("match-boxes", "...../..b../.ab../.ba../aabaa", 3),
        ("paint-maze", "@.../.##./....", 4),
        ("ice-maze", "@..#/..../#.E./..#.", 2),
        ("blocks-world", "c a e | f b d -> a d c | f e b", 7),
        ("孔明棋", "./oo/ooo/oooo/ooooo", 13),
        ("一笔画", "S.../..#./..../....", 14),
        ("一笔画", "S../.../..E", 8),
        ("loopover", "B C A/D E F", 1),
    ] {
        assert_eq!(
            shortest(&level(game, start)),
            Some(length),
            "{game}: {start}"
        );
    }
}

#[test]
fn a_level_means_the_same_however_it_is_typed() {
    let alike: &[(&str, &[&str])] = &[
        (
            "倒水",
            &[
                "红 黄 绿 | 绿 深蓝 红 | 黄 绿 深蓝 | 深蓝 红 黄 |",
                "红黄绿｜绿深蓝红｜黄绿深蓝｜深蓝红黄｜空",
                "\n1：红色、黄色、绿\n2：绿，深蓝，红\n3：黄 绿 深蓝\n4：深蓝色 红 黄\n5：\n",
            ],
        ),
        (
            "water-sort",
            &[
                "red light_blue | light_blue red |",
                "Red, Light Blue\nlight-blue RED\nempty empty",
                "red light blue / light blue red / -",
            ],
        ),
        ("ball-sort", &["R G | G R | |", "RG|GR||", "RG\nGR\n..\n.."]),
        (
            "klotski",
            &[
                "张曹曹马/张曹曹马/黄关关赵/黄卒卒赵/卒..卒",
                "张 曹 曹 马\n张曹曹马\n黄关关赵\n黄卒卒赵\n卒空空卒",
                "张曹操马/飞曹操超/黄关羽赵/忠卒卒云/卒..卒",
                "张曹曹马／张曹曹马／黄关关赵／黄卒卒赵／卒。。卒",
            ],
        ),
        (
            "rush-hour",
            &[
                "..B#../..B.../XXB.../....../....../......",
                "ooBxooooBoooXXBooooooooooooooooooooo",
            ],
        ),
        (
            "sokoban",
            &[
                "######/#@ $.#/######",
                "\n######\n#@-$.#\n######\n",
                "@-$.",
                "人空箱点",
            ],
        ),
        (
            "tiles",
            &[
                "1 2 3/4 . 6/7 5 8",
                "123/406/758",
                "1,2,3,4,0,6,7,5,8",
                "１ ２ ３\n４ 空 ６\n７ ５ ８",
            ],
        ),
        (
            "lights-out",
            &["o./.o", "10/01", "O./.o", "●○/○●", "亮灭/灭亮"],
        ),
        ("peg-solitaire", &["#o#/o.o/#o#", " o\no.o\n o", "1/101/1"]),
        ("one-stroke", &["S./#.", "@ .\nx .", "起口/墙口"]),
    ];
    for (game, starts) in alike {
        let text = |puzzle: Puzzle| (puzzle.position_text(puzzle.start()), puzzle.model().clone());
        for start in &starts[1..] {
            assert_eq!(
                text(level(game, start)),
                text(level(game, starts[0])),
                "{start}"
            );
        }
    }
}

#[test]
fn any_other_key_overrides_the_games_own() {
    for (game, start, keys, length) in [
        ("klotski", "AA../AA../....", "metric = 'move'", 2),
        (
            "klotski",
            "AA../AA../....",
            "goal_when = \"at('d1') == 'A'\"\nmetric = 'line'",
            1,
        ),
        ("tiles", "1 2/0 3", "goal = '1 2/3 0'", 1),
        ("ricochet", "R..r/..../..../B...", "turn = false", 1),
        ("ricochet", "R..r/..../..../B...", "metric = 'piece'", 1),
        ("ricochet", "R.../..../B...", "goal = '???R/????/????'", 3),
        ("rush-hour", "..B./..BX/...X/....", "exit = 'up'", 1),
        ("rush-hour", "B.../B.XX/..../....", "exit = 'left'", 2),
        (
            "rush-hour",
            "C.../C.../BB../....",
            "exit = 'bottom'\ncar = 'C'",
            2,
        ),
        ("paint-maze", "@../...", "walls = ['b1 c1', 'b1 b2']", 5),
        ("blocks-world", "a b", "goal = [['b', 'a']]", 2),
        ("sokoban", "@.$..", "floor = '....o'", 3),
        ("sokoban", "######/#@ $.#/######", "metric = 'push'", 1),
        (
            "water-sort",
            "a b | b a |",
            "names = ['x', 'y', 'z']\ntake = 'one'",
            3,
        ),
    ] {
        assert_eq!(
            shortest(&compile(&(file(game, start) + keys))),
            Some(length),
            "{game}: {keys}"
        );
    }
}

#[test]
fn a_pack_of_levels_is_exported_whole() {
    let pack = "game = 'sokoban'\n[variants.one]\nstart = '@$.'\nexpect = [{ shortest = 1 }]\n[variants.\"第二关\"]\nstart = '@-$-.'\nexpect = [{ shortest = 3 }]";
    let exported = PuzzleFile::parse("pack.toml", pack.as_bytes())
        .unwrap()
        .export(None)
        .unwrap();
    let file = PuzzleFile::parse("pack.toml", exported.as_bytes()).unwrap();
    let cases: Vec<Case> = file
        .claims()
        .unwrap()
        .into_iter()
        .map(|claim| claim.case)
        .collect();
    let lengths = cases
        .iter()
        .map(|case| shortest(&file.compile(case).unwrap()));
    assert_eq!(Vec::from_iter(lengths), [Some(1), Some(3)]);
}

#[test]
fn moves_and_mistakes_are_told_in_the_games_words() {
    let mut told = story(&level("water-sort", "红 蓝 蓝 | 蓝 红 红 |"), "1>3 2>3");
    told += &story(&level("sokoban", "######/#@ $.#/######"), "r R l");
    for (game, start) in [
        ("water-srot", "a"),
        ("华荣道", "a"),
        (
            "water-sort",
            "red red blue gren | blue green green red | green red blue blue | |",
        ),
        (
            "water-sort",
            "red red blue | blue green green red | green red blue blue | |",
        ),
        ("water-sort", "红红蓝绿红|蓝绿绿红|绿红蓝蓝||"),
        ("water-sort", "red red blue blue"),
        ("water-sort", "? red red | green blue blue |"),
        ("klotski", "张曹曹马/张曹曹马/黄关关赵/黄卒卒赵/卒.卒"),
        ("klotski", "ABBC/A..C"),
        ("klotski", "VAAV/VAAV/B..C"),
        ("rush-hour", "..B.../..B.../xxB.../....../....../......"),
        ("rush-hour", "..B.../..BB../XX..../....../....../......"),
        ("sokoban", "######/#@$$.#/######"),
        ("tiles", "1 2 3/4 . 6/7 5 5"),
        ("lights-out", "o.0/.o./o.o"),
        ("ricochet", "R.../..b."),
        ("one-stroke", ".../..."),
        ("loopover", "1 2 3/4 5 5"),
    ] {
        let error = try_compile(&file(game, start)).unwrap_err();
        assert!(error.line().is_some(), "{error}");
        for lang in [Lang::En, Lang::Zh] {
            told += &format!(
                "{}\n  {}\n",
                error.cause().get(lang),
                error.advice().unwrap().get(lang)
            );
        }
    }
    insta::assert_snapshot!(told);
}
