//! SVG, PNG and GIF.

use crate::scenes::*;
use fewest_draw::{Drawing, Film, Page, Panel, Theme};
use fewest_scene::{Departure, Exit, Motion, Phase, Scene, Side, Surface};
use roxmltree::{Document, Node};

fn sheet(page: &Page, panels: &[Panel]) -> Drawing {
    page.sheet(panels.to_vec(), &mut |_| true).unwrap()
}

fn film(page: &Page, panels: &[Panel]) -> Film {
    page.film(panels.to_vec(), &mut |_| true).unwrap()
}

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
    let gated = |picture: &str| {
        board(&[name], picture, |layout| {
            let (side, cells, pieces) = (Side::Left, vec![0], Some(vec![0]));
            layout.exits = vec![Exit {
                side,
                cells,
                pieces,
            }];
            (layout.surface, layout.paints) = (Surface::Regions, vec![0]);
            layout.turns = vec![name.into()];
        })
    };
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
            Motion::Stacks {
                from,
                to,
                count: 1,
                leaving: Vec::new(),
            },
            stacks(&[name], None, &[&[], &[0]]),
        ),
        panels(
            list(name, &[0, 1], 2),
            Motion::Variables { changed, tap: None },
            list(name, &[1, 0], 2),
        ),
        panels(
            gated(name),
            Phase {
                routes: Vec::new(),
                changed: Vec::new(),
                departures: vec![Departure {
                    piece: 0,
                    cells: vec![0],
                    route: vec![0],
                    side: Side::Left,
                }],
                contents: Vec::new(),
            }
            .motion(),
            gated("."),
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
            sheet(&page, &step).svg(),
            film(&page, &step).drawing().svg(),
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
        let svg = film(&Page::default(), &step).drawing().svg();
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
        let last = |panels| {
            drawn(
                film(&Page::default(), panels)
                    .frames()
                    .last()
                    .unwrap()
                    .0
                    .svg(),
            )
        };
        assert_eq!(last(&step), last(&step[1..]));
        assert!(film(&Page::default(), &step).frames().count() > 5);
    }
}

#[test]
fn only_the_automatic_theme_asks_the_reader() {
    let sheet = |theme| {
        let page = Page {
            theme,
            ..Page::default()
        };
        sheet(&page, &steps("a")[0]).svg()
    };
    assert!(sheet(Theme::Auto).contains("prefers-color-scheme"));
    assert!(!sheet(Theme::Light).contains("<style"));
    assert!(sheet(Theme::Dark).contains("<style>.fill-paper"));
}

#[cfg(feature = "raster")]
#[test]
fn a_camera_tells_what_it_has_no_font_for() {
    let sheet = sheet(&Page::default(), &steps("鸡\u{10fffd}")[1]);
    for mut camera in [
        fewest_draw::Camera::without_fonts(),
        fewest_draw::Camera::with_system_fonts(),
    ] {
        assert!(
            camera
                .png(&sheet, &mut |_| true)
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        assert!(camera.missing().contains('\u{10fffd}'));
    }
}

#[cfg(feature = "raster")]
#[test]
fn a_gif_has_every_frame_and_stores_only_what_changes() {
    let film = film(&Page::default(), &steps("a")[0]);
    let mut camera = fewest_draw::Camera::without_fonts();
    let bytes = camera.gif(&film, &mut |_| true).unwrap();
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    let heights: Vec<_> = frames.map(|frame| frame.unwrap().height).collect();
    assert_eq!(heights.len(), film.frames().count());
    assert!(heights[1..].iter().all(|&height| height < heights[0]));
    assert!(camera.gif(&film, &mut |_| false).is_err());
}

#[test]
fn a_meter_hears_of_every_panel_and_can_end_the_work() {
    let panels = || steps("a")[0].clone().into_iter().cycle();
    let mut told = Vec::new();
    let meter = &mut |bytes| {
        told.push(bytes);
        told.len() % 10 > 0
    };
    assert!(Page::default().sheet(panels(), meter).is_none());
    assert!(Page::default().film(panels(), meter).is_none());
    assert!(told.chunks(10).all(|sizes| sizes[0] < sizes[9]));
}

#[cfg(feature = "raster")]
#[test]
fn a_picture_rendered_in_bands_is_the_picture_rendered_whole() {
    use resvg::{tiny_skia, usvg};
    for step in steps("a") {
        let panels = Vec::from_iter(step.into_iter().cycle().take(12));
        let sheet = sheet(&Page::default(), &panels);
        let png = fewest_draw::Camera::without_fonts().png(&sheet, &mut |_| true);
        let banded = tiny_skia::Pixmap::decode_png(&png.unwrap()).unwrap();
        assert!(banded.pixels().len() > 1 << 20, "it takes several bands");
        let tree = usvg::Tree::from_str(&sheet.svg(), &Default::default(), &Default::default());
        let mut whole = tiny_skia::Pixmap::new(banded.width(), banded.height()).unwrap();
        let doubled = tiny_skia::Transform::from_scale(2.0, 2.0);
        resvg::render(&tree.unwrap(), doubled, &mut whole.as_mut());
        let pairs = banded.data().iter().zip(whole.data());
        assert_eq!(pairs.filter(|(a, b)| a.abs_diff(**b) > 100).count(), 0);
    }
}
