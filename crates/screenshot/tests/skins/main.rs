//! The reader on skins that are drawn at random. `FEWEST_SEEDS=200` tries more of them.

mod canvas;
mod games;

use fewest_screenshot::{Game, Help, Pixels, Reading, Rect, read};
use fewest_words::Lang;
use games::{Shot, Twist, shot};

fn seeds() -> u64 {
    std::env::var("FEWEST_SEEDS").map_or(10, |it| it.parse().unwrap())
}

/// With each name but the signs replaced by the number of its first place.
fn pattern(start: &[Vec<String>]) -> Vec<Vec<String>> {
    let name = |name: &String| match &name[..] {
        "?" | "." | "#" | "X" => name.clone(),
        _ => format!("{:?}", start.iter().flatten().position(|it| it == name)),
    };
    start
        .iter()
        .map(|line| line.iter().map(name).collect())
        .collect()
}

fn is_exact(reading: &Reading, shot: &Shot) -> bool {
    pattern(&reading.start) == pattern(&shot.start) && reading.capacities() == shot.capacities
}

fn unhelped(pixels: &Pixels, game: Game) -> Option<Reading> {
    read(pixels, game, Help::default(), Lang::En).unwrap()
}

fn most_are_read_and_none_misread(game: Game) {
    let (mut sure, mut misread) = (0, Vec::new());
    for seed in 0..seeds() {
        let shot = shot(game, seed, Twist::None);
        match unhelped(&shot.pixels, game) {
            Some(reading) if !reading.doubts.is_empty() => {
                let (is_exact, doubt) = (is_exact(&reading, &shot), &reading.doubts[0]);
                println!(
                    "{game:?} {seed}: exact: {is_exact}, {} {:?}",
                    doubt.message.get(Lang::En),
                    doubt.places.first()
                );
            }
            Some(reading) if is_exact(&reading, &shot) => sure += 1,
            Some(reading) => misread.push((seed, reading.level())),
            None => println!("{game:?} {seed}: not found"),
        }
    }
    println!("{game:?}: {sure} of {} are sure and exact", seeds());
    assert_eq!(misread, []);
    assert!(10 * sure >= 8 * seeds());
}

#[test]
fn water_sort() {
    most_are_read_and_none_misread(Game::WaterSort);
}

#[test]
fn ball_sort() {
    most_are_read_and_none_misread(Game::BallSort);
}

#[test]
fn rush_hour() {
    most_are_read_and_none_misread(Game::RushHour);
}

#[test]
fn flood_it() {
    most_are_read_and_none_misread(Game::FloodIt);
}

#[test]
fn signs_patterns_outlines_and_buttons_are_seen_through() {
    for (game, twist, seeds) in [
        (Game::BallSort, Twist::Marked, [1, 2]),
        (Game::RushHour, Twist::Marked, [1, 2]),
        (Game::RushHour, Twist::Bare, [1, 4]),
        (Game::FloodIt, Twist::Marked, [1, 2]),
        (Game::FloodIt, Twist::Bare, [1, 2]),
    ] {
        for seed in seeds {
            let shot = shot(game, seed, twist);
            let reading = unhelped(&shot.pixels, game).unwrap();
            assert!(
                reading.doubts.is_empty() && is_exact(&reading, &shot),
                "{game:?} {seed}"
            );
        }
    }
}

#[test]
fn a_tube_whose_top_is_covered_is_not_taken_for_a_shorter_one() {
    let mut pixels = shot(Game::BallSort, 1, Twist::None).pixels;
    let top = unhelped(&pixels, Game::BallSort).unwrap().places[1][3];
    for y in top.y - top.height..top.y + top.height {
        let left = 4 * (y * pixels.width + top.x - 4);
        pixels.rgba[left..left + 4 * (top.width + 8)].fill(128);
    }
    let covered = unhelped(&pixels, Game::BallSort).unwrap();
    assert_eq!(covered.doubts[0].places, [(1, 2)]);
}

#[test]
fn scenery_behind_an_empty_tube_is_not_taken_for_a_colour() {
    for seed in [1, 2, 4] {
        let mut shot = shot(Game::WaterSort, seed, Twist::None);
        let clear = unhelped(&shot.pixels, Game::WaterSort).unwrap();
        let empty = shot.start.iter().position(Vec::is_empty).unwrap();
        let top = *clear.places[empty].last().unwrap();
        for y in top.y..top.y + top.height {
            let left = 4 * (y * shot.pixels.width + top.x);
            for pixel in shot.pixels.rgba[left..left + 4 * top.width].chunks_mut(4) {
                pixel[0] = if pixel[0] < 128 {
                    pixel[0] + 36
                } else {
                    pixel[0] - 36
                };
            }
        }
        let reading = unhelped(&shot.pixels, Game::WaterSort).unwrap();
        assert!(
            is_exact(&reading, &shot) || !reading.doubts.is_empty(),
            "{seed}"
        );
    }
}

#[test]
fn a_level_has_one_word_for_each_colour() {
    let mut reading = unhelped(
        &shot(Game::WaterSort, 1, Twist::None).pixels,
        Game::WaterSort,
    )
    .unwrap();
    reading.start = vec![vec!["light blue".into(), "red".into()], vec![]];
    assert_eq!(reading.level(), "light_blue red |");
}

#[test]
fn colours_that_count_wrong_are_in_doubt_with_their_places() {
    // On these small levels, layers of another height would count right.
    for (game, seed) in [
        (Game::WaterSort, 1),
        (Game::BallSort, 24),
        (Game::WaterSort, 29),
    ] {
        let shot = shot(game, seed, Twist::Miscount);
        let reading = unhelped(&shot.pixels, game).unwrap();
        assert!(is_exact(&reading, &shot));
        let places = reading.doubts.iter().flat_map(|doubt| &doubt.places);
        let mut names = Vec::from_iter(places.map(|&(tube, layer)| &shot.start[tube][layer]));
        names.sort();
        names.dedup();
        assert_eq!(names, ["0", "1"]);
    }
}

#[test]
fn a_picture_of_another_game_is_never_sure() {
    for (drawn, asked) in [
        (Game::FloodIt, Game::WaterSort),
        (Game::FloodIt, Game::RushHour),
        (Game::RushHour, Game::BallSort),
        (Game::WaterSort, Game::FloodIt),
        (Game::WaterSort, Game::RushHour),
    ] {
        let reading = unhelped(&shot(drawn, 2, Twist::None).pixels, asked);
        assert!(
            reading.is_none_or(|it| !it.doubts.is_empty()),
            "{drawn:?} as {asked:?}"
        );
    }
}

#[test]
fn a_frame_and_a_size_give_the_level_with_places_in_the_whole_picture() {
    for &game in Game::ALL {
        let shot = shot(game, 3, Twist::None);
        let (lines, frame) = (shot.start.len(), shot.frame);
        let size = (*shot.capacities.first().unwrap_or(&lines), lines);
        let help = Help {
            frame: Some(frame),
            size: Some(size),
        };
        let reading = read(&shot.pixels, game, help, Lang::Zh).unwrap().unwrap();
        assert!(is_exact(&reading, &shot), "{game:?}");
        let bottom = |it: Rect| it.y + it.height;
        assert!(
            reading.frame().x.abs_diff(frame.x) < 8
                && bottom(reading.frame()).abs_diff(bottom(frame)) < 8
        );
    }
}

#[test]
fn noise_is_never_sure_and_nonsense_is_refused() {
    let mut rng = fastrand::Rng::with_seed(0);
    for (width, height) in [(1, 1), (2, 300), (300, 2), (90, 70)] {
        let pixels = Pixels {
            width,
            height,
            rgba: (0..4 * width * height).map(|_| rng.u8(..)).collect(),
        };
        let whole = Rect {
            x: 0,
            y: 0,
            width,
            height,
        };
        for &game in Game::ALL {
            let told = |frame, size| {
                read(
                    &pixels,
                    game,
                    Help {
                        frame: Some(frame),
                        size: Some(size),
                    },
                    Lang::En,
                )
            };
            assert!(unhelped(&pixels, game).is_none_or(|it| !it.doubts.is_empty()));
            for size in [(1, 1), (9, 64), (64, 2)] {
                assert!(told(whole, size).unwrap().is_some());
            }
            assert!(told(whole, (0, 4)).is_err() && told(Rect { x: 1, ..whole }, (4, 4)).is_err());
            let short = Pixels {
                height: height + 1,
                ..pixels.clone()
            };
            assert!(read(&short, game, Help::default(), Lang::En).is_err());
        }
    }
}
