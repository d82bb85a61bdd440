//! Levels that are read from pictures. The reader's own tests try it on many skins.

use crate::support::Folder;
use base64::prelude::{BASE64_STANDARD, Engine};
use fewest::{Solver, studio::Studio};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};
use std::io::Cursor;

const TUBES: [&str; 5] = ["rrbg", "bggr", "grbb", "", ""];
const LEVEL: &str = "red red blue green | blue green green red | green red blue blue | |";

fn paint(letter: u8) -> Rgb<u8> {
    Rgb(match letter {
        b'r' => [0xd0, 0x30, 0x30],
        b'g' => [0x30, 0xa0, 0x40],
        b'b' => [0x20, 0x60, 0xd0],
        b'y' => [0xf0, 0xe0, 0x30],
        _ => [0x14, 0x14, 0x1e],
    })
}

/// Each tube is 40 wide and has layers of 30, above a floor at 240.
fn tubes(tubes: &[&str]) -> RgbImage {
    RgbImage::from_fn(60 * tubes.len() as u32 + 20, 320, |x, y| {
        let (tube, across) = (x.saturating_sub(20) / 60, (x + 40) % 60);
        match (across, y) {
            (3..37, 100..240) => {
                let layer = tubes[tube as usize].as_bytes().get((239 - y as usize) / 30);
                paint(layer.copied().unwrap_or_default())
            }
            (0..40, 100..243) => Rgb([220; 3]),
            _ => paint(0),
        }
    })
}

fn board(rows: &[&str], cell: impl Fn(&dyn Fn(u32, u32) -> u8, u32, u32) -> Rgb<u8>) -> RgbImage {
    let side = 40 * rows.len() as u32;
    let letter = |x: u32, y: u32| {
        let row = rows
            .get(y as usize / 40)
            .map_or(&[][..], |row| row.as_bytes());
        row.get(x as usize / 40).copied().unwrap_or_default()
    };
    RgbImage::from_fn(side + 100, side + 100, |x, y| {
        match (x.wrapping_sub(50), y.wrapping_sub(50)) {
            (x, y) if x < side && y < side => cell(&letter, x, y),
            _ => Rgb([250; 3]),
        }
    })
}

fn file(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn folder(picture: &RgbImage) -> Folder {
    Folder::new().with("shot.png", file(picture, ImageFormat::Png))
}

#[test]
fn a_screenshot_is_solved_and_shown_as_it_was_read() {
    let picture = tubes(&TUBES);
    let folder = folder(&picture).with("shot.jpg", file(&picture, ImageFormat::Jpeg));
    let answer = folder
        .run("solve shot.jpg --game water-sort --json")
        .exits(0)
        .json();
    assert_eq!(
        (&answer["level"], &answer["length"]),
        (&json!(LEVEL), &json!(7))
    );
    let run = |arguments| folder.run(arguments).exits(0);
    run("solve shot.png --game water-sort --brief").prints(LEVEL);
    run("solve shot.png --game water-sort --lang zh").prints("红 红 蓝 绿 | 蓝 绿 绿 红 |");
    run("draw shot.png --game water-sort -o shot.svg");
    assert!(
        std::fs::read_to_string(folder.path("shot.svg"))
            .unwrap()
            .contains("#d03030")
    );
}

#[test]
fn boards_are_read_as_their_games_read_them() {
    let flood = board(
        &["rgbyrg", "byrgby", "rgbyrb", "ybgrgy", "rgybrg", "byrgyb"],
        |letter, x, y| paint(letter(x, y)),
    );
    let answer = folder(&flood)
        .run("solve shot.png --game flood-it --json")
        .exits(0)
        .json();
    assert!(
        answer["level"]
            .as_str()
            .unwrap()
            .starts_with("red green blue yellow red green / blue")
    );
    let cars = board(
        &["AA...B", "C..D.B", "CXXD.B", "C..D..", "E...FF", "E.GGG."],
        |letter, x, y| {
            let near = [
                (x + 3, y),
                (x.wrapping_sub(3), y),
                (x, y + 3),
                (x, y.wrapping_sub(3)),
            ];
            match letter(x, y) {
                car if car == b'.' || near.iter().any(|&(x, y)| letter(x, y) != car) => paint(0),
                car => paint(if car == b'X' { b'r' } else { b'y' }),
            }
        },
    );
    let answer = folder(&cars)
        .run("solve shot.png --game rush-hour --json")
        .exits(0)
        .json();
    assert_eq!(answer["level"], "AA...B/C..D.B/CXXD.B/C..D../E...FF/E.GGG.");
    assert_eq!(answer["length"], 8);
}

#[test]
fn what_cannot_be_trusted_is_refused_with_the_reason() {
    let picture = tubes(&["rrbg", "bggr", "grby", "", ""]);
    let folder = (folder(&picture))
        .with("blank.png", file(&RgbImage::new(50, 50), ImageFormat::Png))
        .with("cut.png", &file(&picture, ImageFormat::Png)[..80])
        .with("text.toml", "game = 'water-sort'");
    for (arguments, complaint) in [
        ("shot.png --game water-sort", "yellow was seen only once"),
        ("shot.png --game water-sort", "(tube 3 layer 4)"),
        ("shot.png --game water-sort --lang zh", "（3 号管第 4 层）"),
        ("shot.png", "add `--game water-sort`"),
        ("shot.png --game water-sort --box 0,0,999,9", "320 by 320"),
        ("blank.png --game flood-it", "--box"),
        ("cut.png --game flood-it", "cannot be opened"),
        ("text.toml --game water-sort", "not a PNG or JPEG"),
    ] {
        folder
            .run(&format!("solve {arguments}"))
            .exits(2)
            .complains(complaint);
    }
}

#[test]
fn the_studio_gets_a_doubtful_reading_with_its_places() {
    let ask = |picture: RgbImage| -> Value {
        let (width, height) = picture.dimensions();
        let pixels = BASE64_STANDARD.encode(DynamicImage::from(picture).into_rgba8().into_raw());
        let request =
            json!({ "game": "water-sort", "width": width, "height": height, "pixels": pixels });
        serde_json::from_slice(
            &Studio::default()
                .handle("screenshot", request, &Solver::new())
                .body,
        )
        .unwrap()
    };
    let reply = ask(tubes(&["rrbg", "bggr", "grby", "", ""]));
    assert_eq!(reply["start"][2], json!(["green", "red", "blue", "yellow"]));
    assert_eq!(
        (&reply["rows"], &reply["capacities"]),
        (&json!([5]), &json!([4, 4, 4, 4, 4]))
    );
    assert_eq!(reply["colours"]["yellow"], "#f0e030");
    assert_eq!(reply["doubts"][1]["places"], json!([[2, 3]]));
    let [x, y, width, height] = [0, 1, 2, 3].map(|it| reply["places"][2][3][it].as_u64().unwrap());
    assert!((x + width / 2).abs_diff(160) < 4 && (y + height / 2).abs_diff(135) < 4);
    assert_eq!(ask(RgbImage::new(9, 9))["found"], false);
}
