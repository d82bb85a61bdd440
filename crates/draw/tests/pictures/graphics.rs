//! SVG, PNG and GIF.

use crate::scenes::*;
use fewest_draw::{Page, Panel, Theme};
use fewest_scene::{Motion, Scene};
use roxmltree::{Document, Node};

fn panels(before: Scene, motion: Motion, after: Scene) -> [Panel; 2] {
    let panel = |scene, arrival, caption: &str| Panel {
        scene,
        arrival,
        caption: caption.into(),
    };
    [
        panel(before, None, "before"),
        panel(after, Some(motion), "after"),
    ]
}

/// One step of each kind, with a piece called `name`.
fn steps(name: &str) -> Vec<[Panel; 2]> {
    let (from, to) = (0, 1);
    let row = |picture: &str| board(&[name, "x"], &picture.replace('n', name), |_| {});
    let crossing = Motion::River {
        from,
        to,
        load: vec![1],
    };
    let changed = vec![(0, 0), (0, 1)];
    vec![
        panels(row("n x ."), route(&[0, 1, 2]), row(". x n")),
        panels(
            river(&[name], &[2], &[0], 0),
            crossing,
            river(&[name], &[1], &[1], 1),
        ),
        panels(
            stacks(&[name], None, &[&[0], &[]]),
            Motion::Stacks { from, to, count: 1 },
            stacks(&[name], None, &[&[], &[0]]),
        ),
        panels(
            list(name, &[0, 1], 2),
            Motion::Variables { changed },
            list(name, &[1, 0], 2),
        ),
        panels(
            jugs(&[(0, 3)]),
            Motion::Jugs {
                from: None,
                to: Some(0),
            },
            jugs(&[(3, 3)]),
        ),
    ]
}

fn elements<'a>(svg: &'a Document, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    svg.descendants().filter(move |node| node.has_tag_name(tag))
}

#[test]
fn markup_in_names_stays_text() {
    let name = "<script>&\"\x1b";
    let page = Page {
        title: name.into(),
        notes: vec![name.into()],
        ..Page::default()
    };
    for step in steps(name) {
        let arrival = step[1]
            .arrival
            .as_ref()
            .map(|motion| (&step[0].scene, motion));
        for svg in [
            page.sheet(&step),
            page.film(&step).svg(),
            page.playable(&step[1].scene, arrival),
        ] {
            let svg = Document::parse(&svg).unwrap();
            assert_eq!(elements(&svg, "script").count(), 0);
            assert!(elements(&svg, "title").any(|n| n.text() == Some("<script>&\"\u{fffd}")));
        }
    }
}

#[test]
fn every_animation_is_well_timed() {
    for step in steps("a") {
        let svg = Page::default().film(&step).svg();
        let svg = Document::parse(&svg).unwrap();
        assert!(
            elements(&svg, "animateTransform").count() > 0,
            "nothing moves"
        );
        for node in svg
            .descendants()
            .filter(|node| node.has_attribute("keyTimes"))
        {
            let list = |name| node.attribute(name).unwrap().split(';');
            let times: Vec<f64> = list("keyTimes").map(|time| time.parse().unwrap()).collect();
            assert_eq!(times.len(), list("values").count());
            assert!(times[0] == 0.0 && times.is_sorted() && times[times.len() - 1] <= 1.0);
            assert!(node.has_attribute("calcMode") || times[times.len() - 1] == 1.0);
        }
    }
}

#[test]
fn a_film_ends_on_its_last_scene() {
    let drawn = |svg: String| {
        let mut parts: Vec<_> = svg.split("<g opacity").map(str::to_owned).collect();
        let last = parts.pop();
        parts.sort();
        (parts, last)
    };
    for step in steps("a") {
        let last = |panels| drawn(Page::default().film(panels).frames().last().unwrap().0);
        assert_eq!(last(&step), last(&step[1..]));
        assert!(Page::default().film(&step).frames().count() > 5);
    }
}

#[test]
fn only_the_automatic_theme_asks_the_reader() {
    let sheet = |theme| {
        Page {
            theme,
            ..Page::default()
        }
        .sheet(&steps("a")[0])
    };
    assert!(sheet(Theme::Auto).contains("prefers-color-scheme"));
    assert!(!sheet(Theme::Light).contains("<style"));
    assert!(sheet(Theme::Dark).contains("<style>.fill-paper"));
}

#[cfg(feature = "raster")]
#[test]
fn a_camera_tells_what_it_has_no_font_for() {
    let sheet = Page::default().sheet(&steps("鸡\u{10fffd}")[1]);
    for mut camera in [
        fewest_draw::Camera::without_fonts(),
        fewest_draw::Camera::with_system_fonts(),
    ] {
        assert!(camera.png(&sheet).unwrap().starts_with(b"\x89PNG"));
        assert!(camera.missing().contains('\u{10fffd}'));
    }
}

#[cfg(feature = "raster")]
#[test]
fn a_gif_has_every_frame_and_stores_only_what_changes() {
    let film = Page::default().film(&steps("a")[0]);
    let mut camera = fewest_draw::Camera::without_fonts();
    let bytes = camera.gif(&film, &|| false).unwrap();
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    let heights: Vec<_> = frames.map(|frame| frame.unwrap().height).collect();
    assert_eq!(heights.len(), film.frames().count());
    assert!(heights[1..].iter().all(|&height| height < heights[0]));
    assert!(camera.gif(&film, &|| true).is_err());
}
