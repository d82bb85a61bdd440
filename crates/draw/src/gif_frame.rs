//! One frame of a GIF, from the pixels that differ from the frame before.

use std::cmp::Reverse;
use std::collections::HashMap;

pub(crate) type Rgb = [u8; 3];

/// The palette index for a pixel that the frame before already has right.
const UNCHANGED: u8 = 255;

/// Pixels in reading order, kept as runs of one colour.
pub(crate) struct Changes {
    width: u16,
    /// Where the next pixel goes.
    next: (u16, u16),
    runs: Vec<Run>,
}

struct Run {
    x: u16,
    y: u16,
    length: u16,
    colour: Rgb,
}

impl Changes {
    pub fn new(width: u32) -> Self {
        Self {
            width: width as u16,
            next: (0, 0),
            runs: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.runs[..])
    }

    /// Adds the next pixel; `None` if it is unchanged.
    pub fn push(&mut self, colour: Option<Rgb>) {
        let (x, y) = self.next;
        self.next = if x + 1 < self.width {
            (x + 1, y)
        } else {
            (0, y + 1)
        };
        let Some(colour) = colour else { return };
        match self.runs.last_mut() {
            Some(run) if (run.x + run.length, run.y, run.colour) == (x, y, colour) => {
                run.length += 1;
            }
            _ => self.runs.push(Run {
                x,
                y,
                length: 1,
                colour,
            }),
        }
    }

    /// The smallest frame that makes the changes.
    pub fn frame(&self, seconds: f64) -> gif::Frame<'static> {
        let runs = &self.runs;
        let left = runs.iter().map(|run| run.x).min().unwrap_or(0);
        let right = runs.iter().map(|run| run.x + run.length).max().unwrap_or(1);
        let [top, last] = [runs.first(), runs.last()].map(|end| end.map_or(0, |run| run.y));
        let (width, height) = (right - left, last - top + 1);
        let (palette, index_of) = palette(runs);
        let mut buffer = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        for run in runs {
            let start = usize::from(run.y - top) * usize::from(width) + usize::from(run.x - left);
            buffer[start..][..run.length.into()].fill(index_of[&run.colour]);
        }
        gif::Frame {
            left,
            top,
            width,
            height,
            delay: (seconds * 100.0).round().max(2.0) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some(palette),
            buffer: buffer.into(),
            ..gif::Frame::default()
        }
    }
}

/// The commonest colours, and the nearest of them to each. Flat areas thus keep their exact
/// colours from frame to frame, where a general quantiser would make them flicker.
fn palette(runs: &[Run]) -> (Vec<u8>, HashMap<Rgb, u8>) {
    let mut counts = HashMap::<_, usize>::new();
    for run in runs {
        *counts.entry(run.colour).or_default() += usize::from(run.length);
    }
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (Reverse(counts[colour]), *colour));
    let kept = &colours[..colours.len().min(UNCHANGED.into())];
    let nearest = |colour: &Rgb| {
        let gap = |other: &Rgb| {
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
