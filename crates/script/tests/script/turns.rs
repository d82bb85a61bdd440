//! What a key does. Each expected board is worked out from the language's order of execution.

use crate::{play, source};
use fewest_script::{Game, Key, TooLong};

const PUSH: &str = "[ > Player | Thing ] -> [ > Player | > Thing ]";

fn after_with(prelude: &str, rules: &str, goal: &str, map: &str, keys: &str) -> String {
    let game = Game::parse(&source(prelude, rules, goal, map)).unwrap();
    play(&game, keys).map_or("endless".into(), |end| game.situation_text(&end, false))
}

fn after(rules: &str, map: &str, keys: &str) -> String {
    after_with("", rules, "", map, keys)
}

#[test]
fn objects_move_unless_their_layer_is_taken() {
    assert_eq!(after(PUSH, "PC.#", "RR"), ".PC#");
    assert_eq!(after(PUSH, "PCB.", "R"), "PCB.");
    assert_eq!(after("", "PG", "R"), ".(Background+Player+Ghost)");
    // Of two that want one cell, the one in the earlier column gets it.
    assert_eq!(
        after(
            "[ Crate ] -> [ down Crate ]\n[ Ball ] -> [ right Ball ]",
            "PC B.",
            "X"
        ),
        "PC .B"
    );
}

#[test]
fn an_object_that_two_layers_list_is_only_in_the_last() {
    let text = source("", "", "", "PG").replace("Wall, Thing", "Wall, Thing, Ghost");
    let game = Game::parse(&text).unwrap();
    let end = play(&game, "R").unwrap();
    assert_eq!(
        game.names(end.board.at(1, 0)),
        ["Background", "Player", "Ghost"]
    );
}

#[test]
fn a_match_is_checked_again_and_directions_take_turns() {
    assert_eq!(
        after("right [ Crate | Crate ] -> [ Ball | ]", "CCCP", "X"),
        "B.CP"
    );
    assert_eq!(
        after("[ Crate | Ball ] -> [ | Wall ]", "PB. BCB .B.", "X"),
        "P#. B.B .B."
    );
    assert_eq!(
        after("horizontal [ Crate | Ball ] -> [ | Wall ]", "BCBP", "X"),
        "#.BP"
    );
}

#[test]
fn horizontal_rules_scan_by_rows_and_vertical_ones_by_columns() {
    let rule = |way| format!("{way} [ Crate ] [ Ghost ] -> [ Ball ] [ ]");
    assert_eq!(after(&rule("right"), "GC CP", "X"), ".B CP");
    assert_eq!(after(&rule("down"), "GC CP", "X"), ".C BP");
}

#[test]
fn an_ellipsis_tries_short_gaps_first() {
    let rule = "[ > Player | ... | Thing ] -> [ | ... | Player ]";
    assert_eq!(after(rule, "P.C.B", "R"), "..P.B");
    assert_eq!(after(rule, "B.C.P", "L"), "B.P..");
}

#[test]
fn the_right_side_takes_objects_and_movements_from_the_left() {
    assert_eq!(
        after("[ > Player | Thing ] -> [ Thing | Player ]", "PBC", "RR"),
        "BCP"
    );
    let follow = "[ moving Player ] [ Crate ] -> [ moving Player ] [ moving Crate ]";
    assert_eq!(after(follow, "P.C ...", "D"), "... P.C");
    // A new object is stationary, and one that replaces another in its layer moves on.
    assert_eq!(after("[ > Player ] -> [ Ghost ]", "P.", "R"), "G.");
    assert_eq!(after("[ Player ] -> [ Crate ]", "P.", "R"), ".C");
}

#[test]
fn groups_and_loops_repeat_and_plain_rules_do_not() {
    let (one, other) = (
        "right [ Crate | Ball ] -> [ Crate | Wall ]",
        "right [ Wall ] -> [ Crate ]",
    );
    assert_eq!(after(&format!("{one}\n{other}"), "CBBP", "X"), "CCBP");
    assert_eq!(after(&format!("{one}\n+ {other}"), "CBBP", "X"), "CCCP");
    assert_eq!(
        after(&format!("startloop\n{one}\n{other}\nendloop"), "CBBP", "X"),
        "CCCP"
    );
    assert_eq!(
        after("[ Crate ] -> [ Ball ]\n+ [ Ball ] -> [ Crate ]", "CP.", "R"),
        "C.P"
    );
}

#[test]
fn a_failed_rigid_move_bans_its_group() {
    let spread = "[ moving Crate | Crate ] -> [ moving Crate | moving Crate ]";
    assert_eq!(
        after(&format!("{PUSH}\n+ {spread}"), "PC. .C#", "R"),
        ".PC .C#"
    );
    assert_eq!(
        after(&format!("{PUSH}\n+ rigid {spread}"), "PC. .C#", "R"),
        "PC. .C#"
    );
}

#[test]
fn cancel_beats_restart_which_beats_the_rest() {
    let ending = |commands| {
        after(
            &format!("late [ Player Target ] -> {commands}"),
            "P.O",
            "RR",
        )
    };
    assert_eq!(ending("win restart cancel"), ".PO");
    assert_eq!(ending("win restart"), "P.O");
    assert!(ending("win").ends_with("((won))"));
    let saving =
        "late [ Player Ghost ] -> [ Player ] checkpoint\nlate [ Player Target ] -> restart";
    assert_eq!(after(saving, "PG.O", "RRR"), ".P.O");
}

#[test]
fn the_board_that_a_restart_leaves_can_win() {
    let rules = "[ moving Player ] -> restart";
    for prelude in ["", "run_rules_on_level_start\n"] {
        assert_eq!(
            after_with(prelude, rules, "no Crate", "P.", "R"),
            "P. ((won))"
        );
        assert_eq!(after_with(prelude, rules, "no Crate", "PC", "R"), "PC");
    }
}

#[test]
fn an_again_turn_that_changes_nothing_still_saves_its_checkpoint() {
    let rules = "[ stationary Player Ghost ] -> checkpoint\nlate [ Player Ghost ] -> again\n\
        late [ Player Target ] -> restart";
    assert_eq!(after(rules, "PGO", "RR"), ".(Background+Player+Ghost)O");
}

#[test]
fn a_no_that_both_sides_have_removes_nothing() {
    let rule = "[ action Player ] [ Player no Ghost ] -> [ Player Ghost ] [ Player no Ghost ]";
    assert_eq!(after(rule, "P", "X"), "(Background+Player+Ghost)");
}

#[test]
fn a_property_within_another_comes_last_from_the_third_name_on() {
    let text = source("", "[ Some ] [ Player ] -> [ Some ] [ Some ]", "", "CMP")
        .replace("@ =", "Some = Wall or Ghost or Thing or Mist\n@ =");
    let game = Game::parse(&text).unwrap();
    assert_eq!(
        game.situation_text(&play(&game, "X").unwrap(), false),
        "CMM"
    );
}

#[test]
fn again_plays_on_while_the_board_changes() {
    let fall = "[ Ball ] -> [ down Ball ] again";
    assert_eq!(after(fall, "BP .. ..", "X"), ".P .. B.");
    assert!(after_with("", fall, "some Ball on Target", "BP O. ..", "X").ends_with(".. ((won))"));
    let blink = "[ Ghost ] -> [ Ghost Target ]\n[ Mist ] -> [ Ghost ] again\n[ Ghost Target ] -> [ Mist ] again";
    assert_eq!(after(blink, "GP", "X"), "endless");
}

#[test]
fn turns_that_neither_end_nor_repeat_are_no_dead_end() {
    // Crates are zeros and balls are ones, and the ghost is the carry.
    let count = "right [ Wall | Thing ] -> [ Wall | Thing Ghost ] again\n\
        right [ Ball Ghost | ] -> [ Crate | Ghost ]\n[ Crate Ghost ] -> [ Ball ]";
    let game = Game::parse(&source("", count, "", &format!("P#{}", "C".repeat(20)))).unwrap();
    assert_eq!(
        game.press(&play(&game, "").unwrap(), Key::Action),
        Err(TooLong)
    );
}

#[test]
fn a_level_that_starts_in_its_goal_still_needs_a_key() {
    let end = |prelude, keys| after_with(prelude, "", "no Crate", "P.", keys);
    assert_eq!(end("", ""), "P.");
    assert_eq!(end("run_rules_on_level_start\n", ""), "P.");
    assert_eq!(end("", "L"), "P. ((won))");
    assert_eq!(end("require_player_movement\n", "L"), "P.");
    let opening = "[ Crate ] -> [ ]\n[ Ball ] -> [ Crate ] again";
    assert_eq!(
        after_with("run_rules_on_level_start\n", opening, "no Thing", "PB", ""),
        "P. ((won))"
    );
}
