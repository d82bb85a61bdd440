//! PNG and GIF, by rendering our own SVG with the fonts installed on this machine.

use crate::Film;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Error};

/// Pixels to a unit of SVG, and the most pixels of one image; a larger one is scaled down.
const PNG_SIZE: (f32, f32) = (2.0, 40e6);
const GIF_SIZE: (f32, f32) = (1.0, 1e6);
const LONGEST_SIDE: f32 = 30_000.0;
/// The palette index for a pixel that the frame before already has right.
const UNCHANGED: u8 = 255;

/// Turns pictures into pixels, and notes what it had no font for.
pub struct Camera {
    fonts: FontdbResolver,
    has_fonts: bool,
    missing: BTreeSet<char>,
}

impl Camera {
    pub fn with_system_fonts() -> Self {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        Self::with_fonts(installed.faces().cloned().collect())
    }

    pub fn without_fonts() -> Self {
        Self::with_fonts(Vec::new())
    }

    /// A character that the main font lacks comes from the first face that has it, so they are
    /// sorted: emoji in colour, then upright sans-serif, with Chinese before Japanese forms.
    fn with_fonts(mut faces: Vec<fontdb::FaceInfo>) -> Self {
        let family = |face: &fontdb::FaceInfo| face.families.first().map(|name| name.0.clone());
        faces.sort_by_cached_key(|face| {
            let name = family(face).unwrap_or_default();
            let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
            let merits = [
                has(&["Emoji"]),
                face.style == fontdb::Style::Normal && !has(&["Mono"]),
                has(&["Sans", "PingFang", "Hei", "Arial"]),
                has(&[" SC", "YaHei"]),
            ];
            (Reverse(merits), face.weight.0.abs_diff(400), name.clone())
        });
        let mut fonts = fontdb::Database::new();
        // Text is dropped unless one of its families exists.
        let mut families = faces.iter().filter_map(family);
        if let Some(name) = families.find(|name| !name.contains("Emoji")) {
            fonts.set_sans_serif_family(name);
        }
        for face in faces {
            fonts.push_face_info(face);
        }
        Self {
            has_fonts: !fonts.is_empty(),
            fonts: FontdbResolver::new(|| fonts),
            missing: BTreeSet::new(),
        }
    }

    /// The characters, in everything drawn so far, that no font has.
    pub fn missing(&self) -> String {
        self.missing.iter().collect()
    }

    pub fn png(&mut self, svg: &str) -> io::Result<Vec<u8>> {
        self.render(svg, PNG_SIZE)?
            .encode_png()
            .map_err(Error::other)
    }

    pub fn still_gif(&mut self, svg: &str) -> io::Result<Vec<u8>> {
        self.encode_gif([(svg.to_owned(), 1.0)].into_iter(), PNG_SIZE, &|| false)
    }

    /// Gives up, with [`io::ErrorKind::Interrupted`], as soon as `stop` says so.
    pub fn gif(&mut self, film: &Film, stop: &dyn Fn() -> bool) -> io::Result<Vec<u8>> {
        self.encode_gif(film.frames(), GIF_SIZE, stop)
    }

    fn encode_gif(
        &mut self,
        mut frames: impl Iterator<Item = (String, f64)>,
        size: (f32, f32),
        stop: &dyn Fn() -> bool,
    ) -> io::Result<Vec<u8>> {
        let (svg, seconds) = frames.next().unwrap_or_default();
        let mut shown = self.render(&svg, size)?;
        let (width, height) = (shown.width() as u16, shown.height() as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &[]).map_err(Error::other)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(Error::other)?;
        encoder
            .write_frame(&difference(None, &shown, seconds))
            .map_err(Error::other)?;
        for (svg, seconds) in frames {
            if stop() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            let next = self.render(&svg, size)?;
            encoder
                .write_frame(&difference(Some(&shown), &next, seconds))
                .map_err(Error::other)?;
            shown = next;
        }
        encoder.into_inner().map_err(Error::other)
    }

    fn render(&mut self, svg: &str, (scale, most_pixels): (f32, f32)) -> io::Result<Pixmap> {
        let resolvers = usvg::Resolvers {
            font: &self.fonts,
            ..Default::default()
        };
        let tree =
            usvg::Tree::from_str(svg, &Default::default(), &resolvers).map_err(Error::other)?;
        drop(resolvers);
        if !self.has_fonts {
            self.note_all_text(svg);
        }
        self.note_missing(tree.root());
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = scale
            .min((most_pixels / (width * height)).sqrt())
            .min(LONGEST_SIDE / width.max(height));
        let [width, height] = [width, height].map(|side| ((side * scale) as u32).max(1));
        let mut pixels = Pixmap::new(width, height).ok_or(io::ErrorKind::OutOfMemory)?;
        resvg::render(
            &tree,
            Transform::from_scale(scale, scale),
            &mut pixels.as_mut(),
        );
        Ok(pixels)
    }

    fn note_all_text(&mut self, svg: &str) {
        let closed = svg.split("</text>").filter(|part| part.contains("<text"));
        let texts = closed.filter_map(|part| part.rsplit('>').next());
        self.missing
            .extend(texts.flat_map(str::chars).filter(|c| !c.is_whitespace()));
    }

    fn note_missing(&mut self, group: &usvg::Group) {
        for node in group.children() {
            match node {
                usvg::Node::Group(inner) => self.note_missing(inner),
                usvg::Node::Text(text) => {
                    let glyphs = text
                        .layouted()
                        .iter()
                        .flat_map(|span| &span.positioned_glyphs);
                    let absent = glyphs.filter(|glyph| glyph.id.0 == 0);
                    self.missing
                        .extend(absent.flat_map(|glyph| glyph.text.chars()));
                }
                _ => {}
            }
        }
    }
}

/// The smallest frame that turns `before` into `after`.
fn difference(before: Option<&Pixmap>, after: &Pixmap, seconds: f64) -> gif::Frame<'static> {
    let (width, pixels) = (after.width() as usize, after.pixels());
    let differs = |index: &usize| before.is_none_or(|old| old.pixels()[*index] != pixels[*index]);
    let changed: Vec<usize> = (0..pixels.len()).filter(differs).collect();
    let columns = || changed.iter().map(|index| index % width);
    let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    let [top, bottom] = [changed.first(), changed.last()].map(|end| end.map_or(0, |i| i / width));
    let colour = |index: usize| {
        [
            pixels[index].red(),
            pixels[index].green(),
            pixels[index].blue(),
        ]
    };
    let (palette, index_of) = palette(changed.iter().map(|&index| colour(index)));
    let (across, down) = (right - left + 1, bottom - top + 1);
    let mut buffer = vec![UNCHANGED; across * down];
    for &index in &changed {
        buffer[(index / width - top) * across + index % width - left] = index_of[&colour(index)];
    }
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: across as u16,
        height: down as u16,
        delay: (seconds * 100.0).round().max(2.0) as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette),
        buffer: buffer.into(),
        ..gif::Frame::default()
    }
}

/// The commonest colours, and the nearest of them to each. Flat areas thus keep their exact
/// colours from frame to frame, where a general quantiser would make them flicker.
fn palette(pixels: impl Iterator<Item = [u8; 3]>) -> (Vec<u8>, HashMap<[u8; 3], u8>) {
    let mut counts = HashMap::<_, usize>::new();
    for colour in pixels {
        *counts.entry(colour).or_default() += 1;
    }
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (Reverse(counts[colour]), *colour));
    let kept = &colours[..colours.len().min(UNCHANGED.into())];
    let nearest = |colour: &[u8; 3]| {
        let gap = |other: &[u8; 3]| {
            (0..3)
                .map(|i| u32::from(colour[i].abs_diff(other[i])).pow(2))
                .sum::<u32>()
        };
        (0..kept.len())
            .min_by_key(|&index| gap(&kept[index]))
            .unwrap_or(0) as u8
    };
    let index_of = colours
        .iter()
        .map(|colour| (*colour, nearest(colour)))
        .collect();
    let mut bytes = kept.concat();
    bytes.resize(3 * 256, 0);
    (bytes, index_of)
}
