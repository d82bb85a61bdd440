//! Reading sources and positions.

use crate::{play, source};
use fewest_script::Game;
use fewest_words::Lang;

#[test]
fn an_error_points_at_its_cause() {
    let rule = |rule: &str| source("", rule, "", "P");
    let many = format!("[ {0} ] -> [ {0} ]", ["Soft"; 30].join(" | "));
    for (text, blamed, cause) in [
        (rule("[ Plyer ] -> [ ]"), "Plyer", "not an object"),
        (rule("random [ Crate ] -> [ ]"), "random", "chance"),
        (
            rule("[ Crate ] -> [ randomDir Crate ]"),
            "randomDir",
            "chance",
        ),
        (
            rule("[ Crate | ] -> [ ]"),
            "[ Crate | ] -> [ ]",
            "same brackets",
        ),
        (
            rule("[ Crate ] -> [ Thing ]"),
            "[ Crate ] -> [ Thing ]",
            "which object",
        ),
        (
            rule("late [ > Crate ] -> [ ]"),
            "late [ > Crate ] -> [ ]",
            "late",
        ),
        (rule("startloop"), "startloop", "pairs"),
        (rule(&many), &many, "too many"),
        (
            source("realtime_interval 1\n", "", "", "P"),
            "realtime_interval 1",
            "real time",
        ),
        (
            source("", "", "most Crate", "P"),
            "most Crate",
            "win condition",
        ),
        (source("", "", "", "P墙"), "墙", "not in the legend"),
    ] {
        let error = Game::parse(&text).unwrap_err();
        assert_eq!(&text[error.span], blamed);
        assert!(
            error.cause.get(Lang::En).contains(cause),
            "{:?}",
            error.cause
        );
    }
}

#[test]
fn comments_messages_and_line_ends_change_nothing() {
    let rules = "(a (nested)\ncomment) [>  player|CRATE]->[> Player|> Crate] sfx1 message oh :(";
    let text = source(
        "",
        &rules.replace("[>", "[ >").replace("|>", "| >"),
        "",
        "message:( (fewest:x) pc. (note) #",
    );
    for text in [text.replace('\n', "\r\n"), text] {
        let game = Game::parse(&text).unwrap();
        assert_eq!(
            game.situation_text(&play(&game, "R").unwrap(), false),
            ".PC ###"
        );
        assert_eq!(&text[game.maps[0].claims[0].clone()], "x");
    }
}

#[test]
fn slips_that_the_language_passes_over_change_nothing() {
    let rules = "[ Crate ] -> (sfx1)\n[ > Player | Crate ] -> [ > Player | > Crate ] (why) cancel";
    let text = source("", rules, "(a smile :) )", "PC.")
        .replace("orange\n", &format!("orange\n{}", ".000.\n".repeat(6)))
        .replace("\nHaze\n", "\nHaze)\n");
    let game = Game::parse(&text).unwrap();
    assert_eq!(
        game.situation_text(&play(&game, "R").unwrap(), false),
        ".PC"
    );
}

#[test]
fn named_colours_come_from_the_games_palette() {
    let colours = |prelude: &str| {
        let game = Game::parse(&source(
            &format!("background_color Red\n{prelude}\n"),
            "",
            "",
            "P",
        ));
        let game = game.unwrap();
        assert_eq!(game.backdrop, game.objects[5].sprite[0]);
        u32::from_be_bytes(game.backdrop)
    };
    assert_eq!(colours(""), 0xbe2633ff);
    assert_eq!(colours("color_palette C64"), 0x68372bff);
    assert_eq!(colours("color_palette 11"), 0xa11f4fff);
    assert_eq!(colours("color_palette sepia"), colours(""));
}

#[test]
fn no_damage_to_a_source_panics() {
    let rules = "startloop\n+ rigid up [ > Player | ... | no Thing ] [ Soft ] -> [ | ... | Soft ] [ ] again\nendloop";
    let whole =
        Vec::from_iter(source("title 墙\n", rules, "all Thing on Target", "PCO @B.").chars());
    let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut text = whole.clone();
        let at = random.usize(..text.len() - 8);
        let sign = random.choice(Vec::from_iter("[]|()+=>\n .0墙İ".chars()));
        text.splice(at..at + random.usize(..8), sign.filter(|_| random.bool()));
        let text = String::from_iter(text);
        match Game::parse(&text) {
            Ok(game) => read += usize::from(!game.maps.is_empty() && play(&game, "UR").is_some()),
            Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
        }
    }
    assert!((100..2900).contains(&read), "{read}");
}

#[test]
fn a_position_reads_back_from_its_text() {
    let game = Game::parse(&source(
        "",
        "late [ Player Ghost ] -> checkpoint",
        "some Player on Target",
        "PGO",
    ))
    .unwrap();
    let (level, end) = (game.board(&game.maps[0]), play(&game, "RR").unwrap());
    assert_eq!(
        game.read_situation(&game.situation_text(&end, true), &level),
        Ok(end)
    );
    for wrong in ["PG", "PG?", "PG(Crate+Wall)", "PG(Crate"] {
        assert!(game.read_situation(wrong, &level).is_err(), "{wrong}");
    }
}
