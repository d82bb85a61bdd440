//! Sokoban collections in XML: each `<Level>` has an `<L>` for each row, and its title as `Id`.

use super::{Level, Line, sokoban};
use crate::language::error::{Result, Span};
use crate::{Error, words};
use encoding_rs::Encoding;
use roxmltree::{Document, Node, ParsingOptions};

/// The encoding that an XML declaration names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes
        .strip_prefix(b"<?xml")?
        .split(|&byte| byte == b'>')
        .next()?;
    let (_, rest) = std::str::from_utf8(declaration)
        .ok()?
        .split_once("encoding")?;
    let label = rest.split(['"', '\'']).nth(1)?;
    // The declaration was read as ASCII, so a claim of UTF-16 is left over from a conversion.
    Some(Encoding::for_label(label.as_bytes())?.output_encoding())
}

pub(super) fn resembles(text: &str) -> bool {
    text.trim_start().starts_with('<') && (text.contains("<SokobanLevels") || text.contains("<L>"))
}

pub(super) fn read(text: &str) -> Result<Vec<Level>> {
    // Most files name a DTD. It is not fetched, and the parser bounds the growth of entities.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let xml = text.trim_start();
    let margin = text.len() - xml.len();
    let document = Document::parse_with_options(xml, options);
    let document = document.map_err(|error| malformed(xml, margin, &error))?;
    let span = |node: Node| Span::from(margin + node.range().start..margin + node.range().end);
    let is = |node: &Node, tag: &str| node.tag_name().name().eq_ignore_ascii_case(tag);
    let level = |level: Node| {
        let rows = level.children().filter(|node| is(node, "L"));
        let rows = rows.map(|row| Line {
            text: row.text().unwrap_or_default(),
            start: span(row.first_child().unwrap_or(row)).start,
        });
        let title = level.attribute("Id").filter(|title| !title.is_empty());
        Level::new(span(level), sokoban::convert(&Vec::from_iter(rows), title))
    };
    let levels = document.descendants().filter(|node| is(node, "Level"));
    Ok(levels.map(level).collect())
}

fn malformed(xml: &str, margin: usize, error: &roxmltree::Error) -> Error {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
    let lines = Line::all(xml);
    let line = match error {
        UnclosedRootNode | UnexpectedEndOfStream => lines.last(),
        _ => lines.get((error.pos().row as usize).saturating_sub(1)),
    };
    let span = line.map_or(Span::NOWHERE, |line| {
        (margin + line.start..margin + line.start + line.text.len()).into()
    });
    let cause = words!(
        "this SLC file is not well-formed XML: {error}",
        "这个 SLC 文件不是格式正确的 XML：{error}"
    );
    Error::new(cause).at(span).hint(words!(
        "every tag must be closed, and `&` is written `&amp;`",
        "每个标签都要闭合，`&` 要写成 `&amp;`"
    ))
}
