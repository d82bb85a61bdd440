//! Levels as they are copied from a phone: each is read as the clean one, or refused with the cause.

use super::{file, level, shortest};
use crate::support::{compile, survey, try_compile};
use fewest_puzzle::{Lang, Puzzle, Words};

fn meaning(puzzle: &Puzzle) -> (String, fewest_model::Model) {
    (puzzle.position_text(puzzle.start()), puzzle.model().clone())
}

#[test]
fn a_level_means_the_same_however_it_is_typed() {
    #[rustfmt::skip]
    let alike: &[(&str, &[&str])] = &[
        ("flood-it", &["r g b/g b r/b r g", "rgb\ngbr\nbrg", "Rgb\nGbr\nBrg", "rgbgbrbrg", "rgb gbr brg", "1. rgb\n2. gbr\n3：brg", "ｒ，ｇ，ｂ／ｇ，ｂ，ｒ／ｂ，ｒ，ｇ"]),
        ("kami", &["red light_blue/grey red", "Red, Light Blue\nGREY, red", "redlightblue/greyred", "red light-blue/grey 红色"]),
        ("kami", &["黄 绿 深蓝/红 黄 绿", "黄绿深蓝/红黄绿", "黄色、绿色、深蓝色\n红、黄、绿"]),
        ("kami", &["天蓝 红/红 天蓝", "天蓝红/红天蓝"]),
        ("match-boxes", &[". b ./a b a", "空b空\naba", "0b0/aba", ".B./Aba"]),
        ("parking-jam", &["a a b/c . b/c # .", "Aab\nC.b\nC#.", "aab/cob/cxo", "ａａｂ／ｃ。ｂ／ｃ＃。"]),
        ("block-jam", &["# 红 红 #/# 红1 红2 #/# 红1 红2 #/# # # #", "#红红#/#红1红2#/#红1红2#/####", "＃红色红色＃\n＃红色１红色２＃\n＃红１红２＃\n＃＃＃＃"]),
        ("ice-maze", &["#####/#@.E#/#####", "#####\n#S e#\n#####", "xxxxx/x人空终x/xxxxx"]),
        ("paint-maze", &["@ . ./# # .", "Soo/XXo", "球口口/墙墙口"]),
        ("blocks-world", &["c a | b -> a b c", "ca|b→abc", "c, a\nb\ngoal: A B C", "start: c a / b => a b c"]),
    ];
    for (game, starts) in alike {
        for start in &starts[1..] {
            assert!(
                meaning(&level(game, start)) == meaning(&level(game, starts[0])),
                "{start}"
            );
        }
    }
}

#[test]
fn gates_mean_the_same_however_they_are_given() {
    let framed = level(
        "block-jam",
        "# red red # #/# red red . #/# . . blue blue/# # # # #",
    );
    for exits in [
        "[{ side = 'up', cells = 'a1 b1', pieces = ['red'] }, { side = 'right', cells = 'c2', pieces = 'blue' }]",
        "[{ side = 'Top', cells = ['A1', 'B1'], colour = '红' }, { side = '右', cells = 'c2', color = 'Blue' }]",
        "{ R = 'up a1-b1', B = 'c2 right' }",
        "{ red = 'up a1，b1', blue = { side = 'right', cells = 'c2' }, green = 'left' }",
    ] {
        let listed = compile(&format!(
            "{}exits = {exits}",
            file("block-jam", "red red ./. . blue")
        ));
        assert!(meaning(&listed) == meaning(&framed), "{exits}");
    }
}

#[test]
fn blocks_that_lie_apart_need_no_digits_and_small_ones_are_interchangeable() {
    let gate = "exits = { r = 'left a1' }";
    let long = compile(&(file("block-jam", "rr.rr") + gate));
    assert_eq!(long.position_text(long.start()), "r1 r1 . r2 r2");
    assert_eq!(shortest(&long), Some(2));
    let wide = compile(&(file("block-jam", "RRR") + "exits = { red = 'up a1-c1' }"));
    assert_eq!(shortest(&wide), Some(1));
    let small = compile(&(file("block-jam", "r1 r2 .") + gate));
    // Two, one or none on three cells.
    assert_eq!(survey(&small).unwrap().positions.len(), 3 + 3 + 1);
}

#[test]
fn a_slip_is_refused_with_its_cause() {
    #[rustfmt::skip]
    let slips = [
        ("flood-it", "rgb/gb/brg", "", "row 2 (g b) has 2 cells"),
        ("flood-it", "redred/yellow/bluered", "", "row 2 (yellow) has 1 cells"),
        ("flood-it", "red green/gren red", "", "`gren` is not a colour"),
        ("flood-it", "rgb/gBr", "", "`B` and `b` could be one colour or two"),
        ("flood-it", "red blue/b red", "", "`b` and `blue` could be one colour or two"),
        ("kami", "rgb gbr/brg grb", "", "`brg` could be one cell or several"),
        ("kami", "rg/.r", "", "a2 has `.`"),
        ("match-boxes", "ab./a../abb", "", "`b` on b1 floats"),
        ("parking-jam", "AAB/.../CC.", "", "`B` is not a car"),
        ("block-jam", "red ./blue .", "", "the level has no gates"),
        ("block-jam", "red ./blue .", "exits = { red = 'up' }", "no gate takes the colour `blue`"),
        ("block-jam", "red ./. .", "exits = { red = 'a1' }", "does not say which"),
        ("block-jam", "red ./. .", "exits = [{ side = 'rihgt' }]", "`rihgt` is not a side"),
        ("block-jam", "red ./. .", "exits = { red = 'up a2' }", "a2"),
        ("ice-maze", "@../...", "", "no `E`"),
        ("ice-maze", "@.R/..E", "", "`R` has no meaning"),
        ("ice-maze", "@.o/..E", "", "`.` and `o` could both"),
        ("paint-maze", ".../...", "", "this one has 0"),
        ("blocks-world", "a b | c", "", "no goal"),
        ("blocks-world", "a b | c", "goal = 'b a'", "where `c` goes"),
        ("blocks-world", "a b | a -> b a", "", "the start has `a` twice"),
        ("rush-hour", "XX./...", "exit = 'up'", "no car `X` lying along a column"),
        ("ricochet", "R.r/...", "turn = true\nmoves = ['step']", "`turn` has no effect"),
    ];
    for (game, start, keys, cause) in slips {
        let error = try_compile(&(file(game, start) + keys)).unwrap_err();
        assert!(
            error.cause().get(Lang::En).contains(cause),
            "{start}: {error}"
        );
        assert!(
            error.line().is_some() && error.advice().is_some(),
            "{error}"
        );
        assert!(!error.cause().get(Lang::Zh).is_ascii());
    }
}

#[test]
fn an_unsolvable_level_points_to_its_likely_slip() {
    for (game, start, keys, slip) in [
        (
            "block-jam",
            "rr/..",
            "exits = { r = 'up a1' }",
            "`r` on a1 is wider than its gates",
        ),
        ("match-boxes", "aaba", "", "`b` has only 1"),
    ] {
        let puzzle = compile(&(file(game, start) + keys));
        let says = |notes: Vec<Words>| notes.iter().any(|it| it.get(Lang::En).contains(slip));
        assert!(says(puzzle.doubts(|_| None)) && !says(puzzle.assumptions()));
    }
}

#[test]
fn a_paint_maze_is_the_same_by_whole_rolls_and_by_steps() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut cell = |_| if random.u8(..4) == 0 { '#' } else { '.' };
        let rows = [(); 3].map(|()| String::from_iter((0..4).map(&mut cell)));
        let text = file("paint-maze", &format!("@.{}", &rows.join("/")[2..]));
        // With a key for thin walls, a roll is a step and its consequences.
        let [rolls, steps] = [text.clone(), text + "walls = []"].map(|it| compile(&it));
        assert!(!rolls.model().has_consequences() && steps.model().has_consequences());
        let [rolls, steps] = [rolls, steps].map(|it| survey(&it).unwrap());
        assert_eq!(
            (rolls.shortest, rolls.positions.len()),
            (steps.shortest, steps.positions.len())
        );
    }
}
