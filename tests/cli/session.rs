//! The library's play session and pictures, and play by pointing.

use fewest::{Case, Lang, Outcome, Puzzle, Session, Solver, Source, catalog, studio::Studio};
use serde_json::{Value, json};

fn game(name: &str) -> Session {
    Session::new(&Puzzle::load(name).unwrap())
}

#[test]
fn hints_lead_to_the_goal_at_the_least_cost_in_every_kind() {
    let solver = Solver::new();
    let names = "ferry-zh bridge-and-torch english-sixteen halma-corner rush-hour crates \
        knights-in-turn water-sort four-from-the-tap pancakes";
    for name in names.split_whitespace() {
        let mut game = game(name);
        let best = solver.solve(game.puzzle()).unwrap().found().unwrap().cost;
        loop {
            let hint = solver.hint(&game).unwrap().found().unwrap().clone();
            assert_eq!(game.cost() + hint.cost, best, "{name}");
            let Some(next) = hint.next else { break };
            assert!(solver.legal_moves(&game).unwrap().contains(&next), "{name}");
            game.play(&next).unwrap();
        }
        assert!(game.is_solved() && solver.legal_moves(&game).unwrap().is_empty());
    }
}

#[test]
fn a_new_move_forgets_what_could_be_redone() {
    let mut game = game("ferry");
    let start = game.position();
    assert!(!game.undo() && !game.redo());
    game.play("chicken+farmer").unwrap();
    game.play("farmer").unwrap();
    assert!(game.undo() && game.undo() && game.position() == start);
    assert!(game.redo());
    game.play("farmer+chicken").unwrap();
    assert!(!game.redo());
    assert_eq!(game.moves(), ["farmer+chicken"; 2]);
    game.restart();
    assert!(game.moves().is_empty() && !game.redo());
}

#[test]
fn an_illegal_move_names_its_rule_and_changes_nothing() {
    let mut game = game("ferry");
    for text in ["farmer+chicken", "farmer", "farmer+dog"] {
        game.play(text).unwrap();
    }
    let before = game.position();
    let error = game.play("farmer").unwrap_err();
    let why = error.cause().get(Lang::En);
    assert!(why.contains("move 4") && why.contains("never"), "{why}");
    assert!(game.play("").is_err() && game.play("nobody").is_err());
    assert_eq!((game.position(), game.cost()), (before, 3));
}

#[test]
fn a_dead_end_is_proven_but_a_limit_is_not() {
    let mut game = game("toads-and-frogs");
    game.play("c1-d1").unwrap();
    game.play("b1-c1").unwrap();
    assert_eq!(
        Solver::new().hint(&game).unwrap().outcome(),
        Outcome::Unsolvable
    );
    let hurried = Solver::new().timeout(std::time::Duration::ZERO);
    assert_eq!(
        hurried.hint(&self::game("fifteen")).unwrap().outcome(),
        Outcome::Limit
    );
}

#[test]
fn another_puzzles_solution_is_not_drawn() {
    let hanoi = |case| Source::open("hanoi").unwrap().puzzle(&case).unwrap();
    let plain = hanoi(Case::default().set("n", 3));
    let answer = Solver::new().solve(&plain).unwrap();
    let solution = answer.found().unwrap();
    let draw = |puzzle, animated| Solver::new().draw_moves(puzzle, &solution.moves, animated);
    assert!(draw(&plain, false).unwrap().unwrap().contains(">7. "));
    for other in [
        hanoi(Case::default().set("n", 3).variant("cyclic")),
        hanoi(Case::default()),
    ] {
        assert!(
            Solver::new()
                .draw_moves(&other, &solution.moves, true)
                .is_err()
        );
    }
}

/// A game in the studio, whose spots are found by the names that its picture gives them.
struct Table {
    studio: Studio,
    id: Value,
    svg: String,
}

impl Table {
    fn open(text: &str) -> Self {
        let text = catalog::find(text).map_or(text, |entry| entry.text());
        let (studio, id, svg) = Default::default();
        let mut table = Self { studio, id, svg };
        let opened = table.call("open", json!({ "text": text }));
        table.id = opened["game"]["table"].clone();
        table.svg = opened["game"]["view"]["svg"].as_str().expect(text).into();
        table
    }

    fn call(&self, route: &str, mut request: Value) -> Value {
        request["table"] = self.id.clone();
        serde_json::from_slice(&self.studio.handle(route, request, &Solver::new()).body).unwrap()
    }

    fn spot(&self, name: &str) -> String {
        let is_named = |it: &&str| {
            it.split("<title>")
                .nth(1)
                .unwrap()
                .starts_with(&format!("{name}<"))
        };
        let found = self.svg.split("data-spot=\"").skip(1).find(is_named);
        found.expect(name).split('"').next().unwrap().into()
    }

    /// The moves made so far, or why the action was refused.
    fn act(&mut self, action: Value) -> String {
        let view = self.call("act", json!({ "action": action }));
        self.svg = view["svg"].as_str().unwrap_or(&self.svg).into();
        let line = view["line"].as_array().unwrap().iter();
        let moves = Vec::from_iter(line.map(|it| it["text"].as_str().unwrap())).join(" ");
        view["refusal"]
            .as_str()
            .map_or(moves, |why| format!("refused: {why}"))
    }

    fn click(&mut self, name: &str) -> String {
        self.act(json!({ "do": "click", "spot": self.spot(name) }))
    }

    fn drag(&mut self, from: &str, to: &str) -> String {
        let (from, to) = (self.spot(from), self.spot(to));
        self.act(json!({ "do": "grab", "spot": from }));
        self.act(json!({ "do": "drop", "from": from, "to": to }))
    }
}

#[test]
fn regions_are_flooded_and_cleared_by_tapping() {
    let mut corner = Table::open("game = 'flood-it'\nstart = 'rgb/gbr/brg'");
    assert!(corner.click("r").starts_with("refused"));
    assert_eq!(corner.click("g"), "g");
    assert_eq!(corner.click("c1 b"), "g b");
    let mut kami = Table::open("game = 'kami'\nstart = 'rgg/gbg/rgr'");
    kami.click("c2 g");
    assert_eq!(kami.click("b"), "b1:b");
    kami.click("g");
    assert_eq!(kami.click("a1 r"), "b1:b a1:g");
    let mut jewels =
        Table::open("kind = 'board'\nstart = 'aab'\ngoal = 'empty'\nmoves = ['clear']");
    assert!(jewels.click("c1 b").starts_with("refused"));
    assert_eq!(jewels.click("b1 a"), "a1");
}

#[test]
fn a_block_leaves_only_by_the_gate_that_it_is_dragged_to() {
    let park = |metric| {
        Table::open(&format!(
            "kind = 'board'\nblocks = true\nmetric = '{metric}'\nstart = 'C.AA./C.BB.'\n\
            goal = 'empty'\nmoves = [{{ how = 'step', directions = ['along'] }}]\n\
            exits = [{{ side = 'all' }}]"
        ))
    };
    let mut cars = park("line");
    assert!(cars.drag("c1 A", "a1 ←").starts_with("refused"));
    assert_eq!(cars.drag("c1 A", "e1 →"), "c1-d1-out");
    // Held by its tail, with its nose in the gate.
    assert_eq!(cars.drag("a1 C", "a2 C"), "c1-d1-out a1-out");
    cars.click("d2 B");
    assert_eq!(cars.click("a2 ←"), "c1-d1-out a1-out c2-b2-a2-out");
    assert_eq!(park("move").drag("c1 A", "e1 →"), "c1-d1 d1-out");
}

#[test]
fn boxes_swap_faces_turn_and_blocks_go_anywhere_on_the_table() {
    let swap = |from, to| Table::open("match-three").drag(from, to);
    assert_eq!(swap("b4 b", "c4 a"), "b4-c4");
    assert_eq!(swap("c4 a", "b4 b"), "b4-c4");
    let mut cube = Table::open("game = 'cube'\nstart = 'R U'");
    assert_eq!(cube.click("U'"), "U'");
    assert_eq!(cube.drag("h4 r", "g5 r"), "U' R'");
    let mut blocks = Table::open("table");
    assert_eq!(blocks.drag("d", "table"), "d>table");
    assert_eq!(blocks.drag("b", "d"), "d>table b>d");
}

#[test]
fn arrows_move_the_one_piece_that_can_move() {
    let mut maze = Table::open("theseus-maze");
    let mut steer = |arrow| maze.act(json!({ "do": "steer", "arrow": arrow }));
    assert!(steer("←").starts_with("refused"));
    assert_eq!(steer("↓"), "a2-a3");
    assert_eq!(
        Table::open("fifteen").call("act", json!({}))["steers"],
        false
    );
}

#[test]
fn a_puzzlescript_game_has_keys_buttons_and_cells_to_tap() {
    let mut game = Table::open(crate::puzzlescript::GAME);
    assert_eq!(game.call("act", json!({}))["action"], "action");
    assert!(
        game.act(json!({ "do": "steer", "arrow": "←" }))
            .starts_with("refused")
    );
    assert_eq!(game.act(json!({ "do": "steer", "arrow": "→" })), "right");
    assert_eq!(
        game.act(json!({ "do": "click", "spot": "p0" })),
        "right left"
    );
    assert_eq!(
        game.act(json!({ "do": "click", "spot": "r3" })),
        "right left right"
    );
}

#[test]
fn a_page_is_led_through_hidden_layers_and_can_be_told_a_leg_again() {
    let level = "game = 'water-sort'\ncapacity = 3\nstart = '? ? red | ? ? blue | ? ? green | |'";
    let mut unseen = [
        vec!["blue", "green"],
        vec!["green", "red"],
        vec!["red", "blue"],
    ];
    let table = Table::open(level);
    assert!(table.call("ask", json!({ "question": "hint" }))["message"].is_string());
    let mut told = table.call("uncover", json!({}));
    while told["next"] == "reveal" {
        assert_eq!(table.call("uncover", json!({ "leg": told["leg"] })), told);
        let prompt = told["prompt"].as_str().unwrap();
        let tube = prompt.chars().find_map(|c| c.to_digit(10)).unwrap();
        let report = json!({ "do": "reveal", "colour": unseen[tube as usize - 1].pop() });
        told = table.call("uncover", json!({ "leg": told["leg"], "report": report }));
    }
    assert_eq!(told["next"], "finished");
    assert_eq!(
        told["level"],
        "blue green red | green red blue | red blue green | |"
    );
}
