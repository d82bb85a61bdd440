//! The LEVELS section.

use super::lines::{Line, Section};
use super::names::Names;
use crate::error::Result;
use crate::{Error, Map, Objects};
use fewest_words::words;
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_CELLS: usize = 1 << 15;

pub(super) fn read(
    source: &str,
    lines: &[Line],
    glyphs: &BTreeMap<char, Objects>,
    names: &Names,
) -> Result<Vec<Map>> {
    let (mut maps, mut claims) = (Vec::<Map>::new(), Vec::new());
    let mut is_within_map = false;
    for line in lines.iter().filter(|line| line.section == Section::Levels) {
        claims.extend(line.comments.iter().filter_map(|it| claim(source, it)));
        if line.is_blank || line.text().eq_ignore_ascii_case("message") {
            is_within_map = false;
            continue;
        }
        let is_ornament = line.is_ornament() && !(is_within_map && glyphs.contains_key(&'='));
        if line.is_heading || is_ornament || line.text().is_empty() {
            continue;
        }
        if !std::mem::replace(&mut is_within_map, true) {
            maps.push(Map {
                rows: Vec::new(),
                span: line.span(),
                claims: Vec::new(),
            });
        }
        let last = maps.len() - 1;
        let map = &mut maps[last];
        map.claims.append(&mut claims);
        map.rows.push(row(line, glyphs, names)?);
        map.span.end = line.span().end;
        if map.rows.len() * map.rows[0].len() > MOST_CELLS {
            return Err(line.error(words!(
                "a level may have at most {MOST_CELLS} cells",
                "一关最多能有 {MOST_CELLS} 个格子"
            )));
        }
    }
    if let Some(claim) = claims.pop() {
        let cause = words!(
            "a `fewest:` comment goes above its level, and no level follows this one",
            "`fewest:` 注释应写在关卡的上方，而这条注释后面没有关卡"
        );
        return Err(Error::new(claim, cause));
    }
    Ok(maps)
}

/// What follows `fewest:` in a comment that begins so.
fn claim(source: &str, comment: &Range<usize>) -> Option<Range<usize>> {
    let (tag, rest) = source[comment.clone()].split_once([':', '：'])?;
    (tag.trim().eq_ignore_ascii_case("fewest")).then(|| comment.end - rest.len()..comment.end)
}

fn row(line: &Line, glyphs: &BTreeMap<char, Objects>, names: &Names) -> Result<Vec<char>> {
    let start = line.span().start;
    let glyph = |(at, written): (usize, char)| {
        let glyph = written.to_lowercase().next().unwrap_or(written);
        if glyphs.contains_key(&glyph) {
            return Ok(glyph);
        }
        let cause = match names.get(&glyph.to_string()) {
            Some(_) => words!(
                "`{written}` cannot be in a level: it is made with `or`, or of objects that share a layer",
                "`{written}` 不能用在关卡里：它是用 `or` 定义的，或者含有同一层的多个对象"
            ),
            None => words!("`{written}` is not in the legend", "图例里没有 `{written}`"),
        };
        Err(Error::new(
            start + at..start + at + written.len_utf8(),
            cause,
        ))
    };
    line.text().char_indices().map(glyph).collect()
}
