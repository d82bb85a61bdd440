//! Levels with hidden layers: counting, the moves to the next uncovering, and the player's loop.

use crate::support::Folder;
use fastrand::Rng;
use fewest::{Case, Error, HiddenGame, Next, Outcome, Puzzle, Solver, Source};

fn level(start: &str, more: &str) -> String {
    format!("game = 'water-sort'\nstart = '{start}'\n{more}")
}

fn compile(text: &str) -> Result<Puzzle, Error> {
    Source::from_text("level", text)?.puzzle(&Case::default())
}

#[test]
fn layers_are_filled_in_only_where_counting_leaves_one_possibility() {
    let start = |text: &str| compile(text).map(|it| it.start()).ok();
    for (written, more, read) in [
        ("? r b | b b r | |", "", Some("r r b | b b r | |")),
        ("？？蓝|蓝蓝红||", "", Some("红 红 蓝 | 蓝 蓝 红 | |")),
        ("??rb|??br||", "", Some("? ? r b | ? ? b r | |")),
        ("???red|???blue||", "", Some("? ? ? red | ? ? ? blue | |")),
        // They could be an unseen colour, or a second tube of red.
        ("? ? r | ? r r |", "", Some("? ? r | ? r r |")),
        (
            "? r b | r b |",
            "capacity = [3, 2, 3]",
            Some("? r b | r b |"),
        ),
        (
            "? r r | b r |",
            "capacity = [3, 2, 3]",
            Some("b r r | b r |"),
        ),
        ("? r r | g b b |", "", None),
    ] {
        assert_eq!(start(&level(written, more)).as_deref(), read, "{written}");
    }
    let discs = "kind = 'stacks'\nhidden = '?'\ngoal = [[], [], [3, 2, 1]]\nstart = ";
    assert_eq!(
        start(&format!("{discs}[[3, '?', 1], [], []]")).unwrap(),
        "3 2 1 | |"
    );
    let discs = format!("{discs}[['?', '?', 1], [], []]\nallow = 'height == 0 or piece < top'");
    let answer = Solver::new().solve(&compile(&discs).unwrap()).unwrap();
    assert_eq!(answer.outcome(), Outcome::Uncover);
}

#[test]
fn solve_gives_the_next_uncovering_and_other_commands_refuse() {
    let folder = Folder::new()
        .with(
            "open.toml",
            level("? ? ? r | ? ? ? b | |", "expect = [{ shortest = 3 }]"),
        )
        .with("slip.toml", level("? ? ? r | ? ? b | g", "capacity = 4"))
        .with("plain.toml", level("? r b | b b r | |", ""));
    let answer = folder.run("solve open.toml --json").exits(3).json();
    assert_eq!(answer["outcome"], "uncover");
    assert_eq!(answer["position"], answer["path"][1]);
    folder
        .run("solve open.toml --lang zh")
        .exits(3)
        .prints("--from");
    folder
        .run("solve plain.toml")
        .exits(0)
        .prints("filled in as r");
    folder
        .run("solve slip.toml")
        .exits(2)
        .complains("cannot come out right");
    for command in [
        "count",
        "list",
        "explore",
        "explore --work-dir work",
        "analyze",
        "generate --moves 2",
        "solve --exactly 4",
        "export --to pddl --out pddl",
    ] {
        folder
            .run(&format!("{command} open.toml"))
            .exits(2)
            .complains("hidden");
    }
    folder.run("check open.toml").exits(2);
    folder
        .feed("verify open.toml -", "1>3")
        .exits(2)
        .complains("hidden");
}

#[test]
fn a_level_is_unsolvable_where_nothing_can_be_uncovered() {
    let open = compile(&level("? ? ? r | ? ? ? b | ? g | ? r", "")).unwrap();
    let answer = Solver::new().solve(&open).unwrap();
    assert_eq!(answer.outcome(), Outcome::Uncover);
    let stuck = compile(&level("? ? ? r | ? ? ? r | ? g | ? b", "")).unwrap();
    assert_eq!(
        Solver::new().solve(&stuck).unwrap().outcome(),
        Outcome::Unsolvable
    );
    let mut game = HiddenGame::new(&stuck);
    assert_eq!(game.advise(&Solver::new()).unwrap().next, Next::Unsolvable);
}

/// Plays a level as its player would, and gives the restarts and the layers that went along unseen.
fn play(truth: &[Vec<usize>], capacities: &[usize], game: &str) -> Option<(u32, usize)> {
    let text = |hides: bool| {
        let tube = |tube: &Vec<usize>| {
            let name = |(height, colour)| match hides && height + 1 < tube.len() {
                true => "?".to_owned(),
                false => format!("c{colour}"),
            };
            Vec::from_iter(tube.iter().enumerate().map(name)).join(" ")
        };
        let start = Vec::from_iter(truth.iter().map(tube)).join(" | ");
        format!("game = '{game}'\nstart = '{start}'\ncapacity = {capacities:?}")
    };
    let solver = Solver::new().threads(1);
    solver
        .solve(&compile(&text(false)).unwrap())
        .unwrap()
        .found()?;
    let puzzle = compile(&text(true)).unwrap();
    let (mut guide, mut tubes, mut along) = (HiddenGame::new(&puzzle), truth.to_vec(), 0);
    for _ in 0..100 {
        let advice = guide.advise(&solver).unwrap();
        for text in &advice.moves.moves {
            let (from, to) = text.split_once('>').unwrap();
            let [from, to] = [from, to].map(|it| it.parse::<usize>().unwrap() - 1);
            let colour = *tubes[from].last().unwrap();
            assert!(
                tubes[to].len() < capacities[to] && tubes[to].last().is_none_or(|&it| it == colour)
            );
            let most = if game == "water-sort" {
                capacities[to]
            } else {
                tubes[to].len() + 1
            };
            while tubes[to].len() < most && tubes[from].pop_if(|it| *it == colour).is_some() {
                tubes[to].push(colour);
            }
        }
        while let Some(tube) = guide.asked() {
            let position = guide.position();
            let height = position
                .split('|')
                .nth(tube)
                .unwrap()
                .split_whitespace()
                .count();
            along += usize::from(height > tubes[tube].len());
            guide
                .reveal(&format!("c{}", truth[tube][height - 1]))
                .unwrap();
            guide = HiddenGame::resume(&puzzle, &guide.save()).unwrap();
        }
        match advice.next {
            Next::Reveal => {}
            Next::Restart => tubes = truth.to_vec(),
            Next::Unsolvable => break,
            Next::Finished => {
                let is_done = |(tube, &capacity): (&Vec<usize>, _)| {
                    tube.is_empty() || *tube == vec![tube[0]; capacity]
                };
                assert!(tubes.iter().zip(capacities).all(is_done), "{truth:?}");
                return Some((guide.restarts(), along));
            }
        }
    }
    panic!("not finished: {truth:?}");
}

#[test]
fn the_loop_finishes_every_solvable_level() {
    let (mut played, mut restarts, mut along) = (0, 0, 0);
    for seed in 0..16 {
        let (colours, capacities, game): (&[usize], &[usize], _) = match seed % 4 {
            0 => (&[0, 1, 2, 3], &[4, 3, 3, 2, 4, 3], "water-sort"),
            1 => (&[0, 0, 1], &[3; 4], "water-sort"),
            2 => (&[0, 1, 2], &[3; 4], "ball-sort"),
            _ => (&[0, 1, 2, 3], &[3; 5], "water-sort"),
        };
        let layers = colours
            .iter()
            .zip(capacities)
            .flat_map(|(&it, &count)| vec![it; count]);
        let mut layers = Vec::from_iter(layers);
        Rng::with_seed(seed).shuffle(&mut layers);
        let tube = |&capacity: &usize| layers.split_off(layers.len().saturating_sub(capacity));
        let truth = Vec::from_iter(capacities.iter().map(tube));
        if let Some(figures) = play(&truth, capacities, game) {
            (played, restarts, along) = (played + 1, restarts + figures.0, along + figures.1);
        }
    }
    assert!(
        played >= 10 && restarts > 0 && along > 3,
        "{played} {restarts} {along}"
    );
}

#[test]
fn an_impossible_answer_changes_nothing_and_a_wrong_one_is_taken_back() {
    let mut game = HiddenGame::new(&compile(&level("? ? r | ? ? b | |", "")).unwrap());
    assert!(game.reveal("r").is_err());
    game.advise(&Solver::new()).unwrap();
    let asked = game.position();
    for wrong in ["green", "", "?", "r b r", "a|b"] {
        assert!(game.reveal(wrong).is_err(), "{wrong}");
        assert_eq!(game.position(), asked);
    }
    assert_eq!((game.colours().len(), game.may_be_new()), (2, false));
    game.reveal("R").unwrap();
    assert!(game.position() != asked && game.take_back());
    assert_eq!(game.position(), asked);
}
