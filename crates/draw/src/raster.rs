//! PNG and GIF, by rendering our own SVG with the fonts installed on this machine.
//!
//! A picture is rendered in bands from the top, and only the parts that touch a band are parsed.

use crate::gif_frame::{Changes, Rgb};
use crate::pen::Pen;
use crate::{Drawing, Film, Meter};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb};
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Error, Write};

/// Pixels to a unit of SVG, and the most pixels of one image; a larger one is scaled down.
const STILL_SIZE: (f32, f32) = (2.0, 40e6);
const FILM_SIZE: (f32, f32) = (1.0, 1e6);
const LONGEST_SIDE: f32 = 30_000.0;
const BAND_PIXELS: u32 = 1 << 19;
/// Measured: a parsed picture takes up to this many bytes for each byte of its SVG.
const TREE_BYTES: usize = 40;
/// What the encoder and the pages of fonts in use come to.
const WORKING_BYTES: usize = 4 << 20;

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

    /// Like the GIFs, this gives up with [`io::ErrorKind::Interrupted`] when `meter` says so.
    pub fn png(&mut self, drawing: &Drawing, meter: Meter) -> io::Result<Vec<u8>> {
        let canvas = Canvas::new(drawing, STILL_SIZE);
        let (mut bytes, length) = (Vec::new(), Cell::new(0));
        let mut encoder =
            png::Encoder::new(Counted(&mut bytes, &length), canvas.width, canvas.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        self.render(drawing, canvas, meter, |band| {
            stream
                .write_all(&band.take_demultiplied())
                .map(|()| 2 * length.get())
        })?;
        stream.finish()?;
        writer.finish()?;
        Ok(bytes)
    }

    pub fn still_gif(&mut self, drawing: &Drawing, meter: Meter) -> io::Result<Vec<u8>> {
        let canvas = Canvas::new(drawing, STILL_SIZE);
        let mut changes = Changes::new(canvas.width);
        // The frame takes a byte for each pixel, and its compressed form less than its runs.
        let meter = &mut |held| meter(held + canvas.pixels());
        self.render(drawing, canvas, meter, |band| {
            colours(&band).for_each(|colour| changes.push(Some(colour)));
            Ok(2 * changes.bytes())
        })?;
        let mut encoder = canvas.gif_encoder()?;
        encoder
            .write_frame(&changes.frame(1.0))
            .map_err(Error::other)?;
        encoder.into_inner().map_err(Error::other)
    }

    pub fn gif(&mut self, film: &Film, meter: Meter) -> io::Result<Vec<u8>> {
        let mut frames = film.frames().peekable();
        let (first, _) = frames.peek().ok_or(io::ErrorKind::InvalidInput)?;
        let canvas = Canvas::new(first, FILM_SIZE);
        let mut encoder = canvas.gif_encoder()?;
        let mut shown: Vec<Option<Rgb>> = vec![None; canvas.pixels()];
        for (drawing, seconds) in frames {
            let kept = size_of_val(&shown[..]) + canvas.pixels() + 2 * encoder.get_ref().len();
            let (mut changes, mut before) = (Changes::new(canvas.width), shown.iter_mut());
            let meter = &mut |held| meter(held + kept + drawing.bytes());
            self.render(&drawing, canvas, meter, |band| {
                for (colour, old) in colours(&band).zip(&mut before) {
                    changes.push((old.replace(colour) != Some(colour)).then_some(colour));
                }
                Ok(changes.bytes())
            })?;
            encoder
                .write_frame(&changes.frame(seconds))
                .map_err(Error::other)?;
        }
        encoder.into_inner().map_err(Error::other)
    }

    /// Hands each band to `take`, which says how many bytes it has come to hold.
    fn render(
        &mut self,
        drawing: &Drawing,
        canvas: Canvas,
        meter: Meter,
        mut take: impl FnMut(Pixmap) -> io::Result<usize>,
    ) -> io::Result<()> {
        let rows = (BAND_PIXELS / canvas.width).clamp(1, canvas.height);
        let fixed = WORKING_BYTES + 4 * (rows * canvas.width) as usize;
        let mut allow = |bytes: usize| match meter(fixed + bytes) {
            true => Ok(()),
            false => Err(Error::from(io::ErrorKind::Interrupted)),
        };
        let (mut parsed_bytes, mut taken) = (drawing.backdrop.bytes() * TREE_BYTES, 0);
        allow(parsed_bytes)?;
        let backdrop = self.parse(&drawing.document(&drawing.backdrop, &[]))?;
        // The parts that reach into the next band.
        let mut parsed = HashMap::new();
        let height_of = |row: u32| f64::from(row) / f64::from(canvas.scale) - drawing.origin.y;
        for top in (0..canvas.height).step_by(rows as usize) {
            let bottom = canvas.height.min(top + rows);
            allow(parsed_bytes + taken)?;
            let mut band =
                Pixmap::new(canvas.width, bottom - top).ok_or(io::ErrorKind::OutOfMemory)?;
            let view = Transform::from_scale(canvas.scale, canvas.scale)
                .post_translate(0.0, -(top as f32));
            resvg::render(&backdrop, view, &mut band.as_mut());
            for (index, part) in drawing.parts.list.iter().enumerate() {
                if part.heights.end <= height_of(top) || part.heights.start >= height_of(bottom) {
                    continue;
                }
                let (kept, bytes) = (parsed.remove(&index), part.pen.bytes() * TREE_BYTES);
                parsed_bytes += if kept.is_none() { bytes } else { 0 };
                allow(parsed_bytes + taken)?;
                let alone = || drawing.document(&Pen::default(), std::slice::from_ref(part));
                let tree = kept.map_or_else(|| self.parse(&alone()), Ok)?;
                resvg::render(&tree, view, &mut band.as_mut());
                if part.heights.end > height_of(bottom) {
                    parsed.insert(index, tree);
                } else {
                    parsed_bytes -= bytes;
                }
            }
            taken = take(band)?;
        }
        Ok(())
    }

    fn parse(&mut self, svg: &str) -> io::Result<usvg::Tree> {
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
        Ok(tree)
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

/// The size of an image in pixels, and how many of them make a unit of its SVG.
#[derive(Clone, Copy)]
struct Canvas {
    width: u32,
    height: u32,
    scale: f32,
}

impl Canvas {
    fn new(drawing: &Drawing, (scale, most_pixels): (f32, f32)) -> Self {
        let [width, height] = [drawing.size.x, drawing.size.y].map(|side| side.ceil() as f32);
        let scale = scale
            .min((most_pixels / (width * height)).sqrt())
            .min(LONGEST_SIDE / width.max(height));
        let [width, height] = [width, height].map(|side| ((side * scale) as u32).max(1));
        Self {
            width,
            height,
            scale,
        }
    }

    fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    fn gif_encoder(self) -> io::Result<gif::Encoder<Vec<u8>>> {
        let (width, height) = (self.width as u16, self.height as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &[]).map_err(Error::other)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(Error::other)?;
        Ok(encoder)
    }
}

fn colours(band: &Pixmap) -> impl Iterator<Item = Rgb> {
    (band.pixels().iter()).map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
}

/// A vector whose length can be read while an encoder holds it.
struct Counted<'a>(&'a mut Vec<u8>, &'a Cell<usize>);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.update(|length| length + bytes.len());
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
