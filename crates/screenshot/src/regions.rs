//! The connected parts of a picture.

use crate::picture::{Area, Picture};

/// Anything narrower, in pixels, is lettering or noise.
const NARROWEST: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub area: Area,
    /// The share of `area` that it covers, with its holes: a car has windows, and a cell may have a sign.
    pub fullness: f32,
    /// The index of one of its pixels, near the middle of their list.
    pub pixel: usize,
}

/// The regions of the pixels for which `is_inside` holds.
pub fn regions(picture: &Picture, is_inside: impl Fn(usize) -> bool) -> Vec<Region> {
    let (width, height) = (picture.width, picture.height);
    let mut is_open = Vec::from_iter((0..width * height).map(is_inside));
    let (mut regions, mut reached) = (Vec::new(), Vec::new());
    for seed in 0..is_open.len() {
        if !std::mem::take(&mut is_open[seed]) {
            continue;
        }
        reached.clear();
        reached.push(((seed % width) as u32, (seed / width) as u32));
        let (mut left, top, mut right, mut bottom) = (width, seed / width, 0, 0);
        let mut next = 0;
        while let Some(&(x, y)) = reached.get(next) {
            let (x, y) = (x as usize, y as usize);
            next += 1;
            (left, right, bottom) = (left.min(x), right.max(x + 1), bottom.max(y + 1));
            for (x, y) in [
                (x + 1, y),
                (x.wrapping_sub(1), y),
                (x, y + 1),
                (x, y.wrapping_sub(1)),
            ] {
                if x < width && y < height && std::mem::take(&mut is_open[y * width + x]) {
                    reached.push((x as u32, y as u32));
                }
            }
        }
        if (right - left).min(bottom - top) >= NARROWEST {
            let mut spans = vec![(u32::MAX, 0); bottom - top];
            for &(x, y) in &reached {
                let span = &mut spans[y as usize - top];
                *span = (span.0.min(x), span.1.max(x + 1));
            }
            let covered: u32 = spans.iter().map(|(from, to)| to - from).sum();
            let fullness = covered as f32 / ((right - left) * (bottom - top)) as f32;
            let [left, top, right, bottom] = [left, top, right, bottom].map(|it| it as f32);
            let (x, y) = reached[reached.len() / 2];
            regions.push(Region {
                area: Area {
                    left,
                    top,
                    right,
                    bottom,
                },
                fullness,
                pixel: y as usize * width + x as usize,
            });
        }
    }
    regions
}
