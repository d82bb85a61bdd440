//! A titled page, and sheets of captioned scenes on it.

use crate::drawing::{Drawing, Meter, Parts};
use crate::figure::Figure;
use crate::pen::{Pen, Point, Theme, Tone, point, text_width};
use fewest_scene::{Motion, Scene};

const MARGIN: f64 = 18.0;
const GUTTER: f64 = 22.0;
/// More than any arrow or stroke reaches beyond the room given to it.
pub(crate) const OVERHANG: f64 = 40.0;
const TITLE: f64 = 20.0;
pub(crate) const CAPTION: f64 = 14.0;
pub(crate) const LEADING: f64 = 19.0;
/// Captions get at least this width, however narrow their pictures.
const NARROWEST: f64 = 190.0;

/// What surrounds a picture. Empty text is left out.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    /// Lines beneath the picture.
    pub notes: Vec<String>,
    /// Where this goal leaves part of a board open, the cells that it asks for are marked.
    pub goal: Option<Scene>,
    pub theme: Theme,
}

/// One scene of a sheet or a film.
#[derive(Clone, Debug)]
pub struct Panel {
    pub scene: Scene,
    /// The step that led here from the panel before.
    pub arrival: Option<Motion>,
    pub caption: String,
}

impl Page {
    /// The panels in rows, each with an arrow for the step that led to it. `None` if `meter` ends it.
    pub fn sheet(&self, panels: impl IntoIterator<Item = Panel>, meter: Meter) -> Option<Drawing> {
        let (mut stills, mut captions) = (Vec::new(), Vec::new());
        let (mut stage, mut bytes) = (Point::default(), 0);
        for panel in panels {
            let figure = Figure::new(&panel.scene, panel.arrival.as_ref(), self.goal.as_ref());
            let still = figure.still();
            (stage, bytes) = (stage.max(figure.size), bytes + still.bytes());
            meter(bytes + figure.working_bytes()).then_some(())?;
            stills.push((still, figure.size));
            captions.push(panel.caption);
        }
        let (cell, count) = (room_for(stage, &captions), captions.len());
        let pitch = cell + point(GUTTER, GUTTER);
        let columns = match count {
            few @ 0..=3 => few.max(1),
            // A little wider than tall.
            many => {
                ((1.2 * many as f64 * pitch.y / pitch.x).sqrt().round() as usize).clamp(1, many)
            }
        };
        let mut parts = Parts::default();
        for (index, ((still, size), caption)) in stills.into_iter().zip(&captions).enumerate() {
            let (row, column) = ((index / columns) as f64, (index % columns) as f64);
            let top = row * pitch.y;
            let foot = point(column * pitch.x + cell.x / 2.0, top + stage.y);
            let mut pen = Pen::default();
            pen.place(&still, foot - point(size.x / 2.0, size.y));
            pen.place(&paragraph(caption, cell.x, Tone::Ink), foot);
            parts.push(pen, top - OVERHANG..top + cell.y + OVERHANG);
        }
        let rows = count.div_ceil(columns).max(1);
        let size = point(columns as f64 * pitch.x, rows as f64 * pitch.y) - point(GUTTER, GUTTER);
        Some(self.around(parts, size))
    }

    /// A whole picture: the title, `parts` of this size, and the notes.
    pub(crate) fn around(&self, parts: Parts, size: Point) -> Drawing {
        let title_width = text_width(&self.title, TITLE).min(2.0 * size.x.max(NARROWEST));
        let width = size.x.max(title_width).max(NARROWEST);
        let middle = MARGIN + width / 2.0;
        let mut pen = Pen::default();
        let mut y = MARGIN;
        for line in wrap(&self.title, TITLE, width) {
            pen.bold(point(middle, y + TITLE / 2.0), &line, TITLE, Tone::Ink);
            y += 1.5 * TITLE;
        }
        let origin = point(middle - size.x / 2.0, y + 4.0);
        y += size.y + 4.0;
        for note in &self.notes {
            pen.place(&paragraph(note, width, Tone::Faint), point(middle, y));
            y += paragraph_height(note, width);
        }
        let size = point(2.0 * middle, y + MARGIN);
        let mut backdrop = Pen::paper(size);
        backdrop.append(&pen);
        Drawing {
            size,
            title: self.title.clone(),
            theme: self.theme,
            backdrop,
            origin,
            parts,
        }
    }
}

/// The size of `stage` with the longest caption beneath.
pub(crate) fn room_for(stage: Point, captions: &[String]) -> Point {
    let width = stage.x.max(NARROWEST);
    let heights = captions.iter().map(|text| paragraph_height(text, width));
    point(width, stage.y + heights.fold(0.0, f64::max))
}

/// Centred lines that hang from the origin.
pub(crate) fn paragraph(text: &str, width: f64, tone: Tone) -> Pen {
    let mut pen = Pen::default();
    for (index, line) in wrap(text, CAPTION, width).iter().enumerate() {
        pen.text(
            point(0.0, (index as f64 + 0.9) * LEADING),
            line,
            CAPTION,
            tone,
        );
    }
    pen
}

fn paragraph_height(text: &str, width: f64) -> f64 {
    match wrap(text, CAPTION, width).len() {
        0 => 0.0,
        lines => (lines as f64 + 0.4) * LEADING,
    }
}

/// Breaks at spaces where it can, and anywhere in text that has none, such as Chinese.
fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let overflows = |&end: &usize| text_width(&rest[..end], size) > width;
        let ends = rest.char_indices().map(|(start, c)| start + c.len_utf8());
        let end = match ends.skip(1).find(overflows) {
            Some(over) => {
                let last = rest.floor_char_boundary(over - 1);
                rest[..over].rfind(' ').unwrap_or(last)
            }
            None => rest.len(),
        };
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}
