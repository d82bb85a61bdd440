//! `fewest draw`.

use crate::support::{Folder, fewest};
use roxmltree::Document;

/// Every line of text in a picture.
fn lettering(svg: &str) -> Vec<String> {
    let svg = Document::parse(svg).unwrap();
    let texts = svg.descendants().filter(|node| node.has_tag_name("text"));
    texts
        .filter_map(|node| node.text())
        .map(String::from)
        .collect()
}

fn has_move(svg: &str, number: usize) -> bool {
    lettering(svg)
        .iter()
        .any(|line| line.starts_with(&format!("{number}. ")))
}

#[test]
fn every_built_in_puzzle_has_a_picture() {
    for entry in fewest::catalog::entries() {
        let source = fewest::Source::from_text(entry.name(), entry.text()).unwrap();
        let mut case = fewest::Case::default();
        case.variant = source.variants().last().map(String::from);
        let lines = lettering(&source.puzzle(&case).unwrap().svg(fewest::Lang::En));
        assert!(
            lines.iter().any(|line| line.starts_with("Goal")),
            "{}",
            entry.name()
        );
    }
}

#[test]
fn sheets_and_animations_number_every_move_of_every_kind() {
    let kinds = [
        ("ferry", 7),
        ("guarini", 16),
        ("hanoi --set n=3", 7),
        ("decanting", 7),
        ("lights-out", 5),
    ];
    for (puzzle, length) in kinds {
        for flag in ["--solution", "--animate"] {
            let svg = fewest(&format!("draw {puzzle} {flag}")).exits(0).out;
            assert!(
                has_move(&svg, length) && !has_move(&svg, length + 1),
                "{puzzle} {flag}"
            );
            assert_eq!(svg.contains("<animate"), flag == "--animate");
            assert!(!svg.contains("href") && !svg.contains("<script"));
        }
    }
}

#[test]
fn the_ferrys_ten_positions_fit_on_a_slide() {
    let svg = fewest("draw ferry --graph").exits(0).out;
    assert_eq!(
        lettering(&svg)
            .iter()
            .filter(|line| *line == "chicken")
            .count(),
        10
    );
    let svg = Document::parse(&svg).unwrap();
    let side = |name| {
        svg.root_element()
            .attribute(name)
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(side("width") <= 1280 && side("height") <= 720);
}

#[test]
fn names_stay_text() {
    let file = "kind = 'jugs'\nname = \"<script>a</script>\\u001b\"\nnames = ['<b', '&']\n\
        capacity = [2, 1]\nstart = [2, 0]\ngoal = [1, 1]";
    for flag in ["", "--solution", "--animate", "--graph"] {
        let lines = lettering(
            &Folder::new()
                .feed(&format!("draw - {flag}"), file)
                .exits(0)
                .out,
        );
        for name in ["<script>a</script>\u{fffd}", "<b", "&"] {
            assert!(lines.iter().any(|line| line == name), "{name} in {lines:?}");
        }
    }
}

#[test]
fn what_cannot_be_drawn_leaves_the_file_alone() {
    let folder = Folder::new().with("kept.svg", "kept");
    for (arguments, status, complaint) in [
        ("english-sixteen --graph", 2, "too many for a graph"),
        ("hanoi --set n=11 --solution", 2, "2047 moves"),
        (
            "twin-squares --set n=2 --variant forward --animate",
            1,
            "Unsolvable",
        ),
        ("fifteen --solution --timeout 0", 3, "time limit"),
    ] {
        folder
            .run(&format!("draw {arguments} -o kept.svg"))
            .exits(status)
            .complains(complaint);
    }
    assert_eq!(std::fs::read(folder.path("kept.svg")).unwrap(), b"kept");
    folder
        .run("draw ferry -o a.jpg")
        .exits(2)
        .complains(".svg, .png or .gif");
    folder
        .run("draw ferry --animate -o a.png")
        .exits(2)
        .complains("cannot move");
    folder
        .run("draw ferry -o nowhere/a.svg")
        .exits(2)
        .complains("cannot write");
}

#[cfg(feature = "raster")]
#[test]
fn the_extension_chooses_the_format_and_a_missing_font_is_reported() {
    let file = "kind = 'board'\nstart = '\u{10fffd}.'\ngoal = '.\u{10fffd}'\nmoves = ['step']";
    let folder = Folder::new().with("p.toml", file);
    for (name, flag, magic) in [
        ("a.PNG", "", &b"\x89PNG"[..]),
        ("a.gif", "--animate", b"GIF89a"),
    ] {
        let run = folder
            .run(&format!("draw p.toml {flag} -o {name}"))
            .exits(0);
        run.complains("no installed font has")
            .complains("\u{10fffd}");
        assert!(std::fs::read(folder.path(name)).unwrap().starts_with(magic));
    }
}
