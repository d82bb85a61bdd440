//! Which format a file is in.

use super::{FileFormat, Import, Line, rush, slc, tile_maps, tiles, xsb};
use crate::language::error::Result;
use crate::language::file::{Source, decode, plain_form};
use crate::{Error, words};
use std::sync::Arc;

/// A long list is told by its beginning.
const SAMPLED_LINES: usize = 5000;

/// The file's text and format.
pub(super) fn open(name: &str, bytes: &[u8], import: &Import) -> Result<(Arc<Source>, FileFormat)> {
    crate::language::file::check_size(bytes.len())?;
    // XML names its own encoding.
    let declared = slc::declared_encoding(bytes).map(|encoding| encoding.decode(bytes).0);
    let source = Arc::new(Source {
        name: name.to_owned(),
        text: decode(declared.as_ref().map_or(bytes, |text| text.as_bytes()))?,
    });
    let format = import.format.map_or_else(|| guess(&source, import), Ok);
    let format = format.map_err(|error| error.within(&source))?;
    Ok((source, format))
}

/// The key of a line such as `start = "..."`, and whether its value is a text, a list or a table.
fn key_of<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let (key, value) = line.text.split_once(|c| plain_form(c) == '=')?;
    let opens = |c| matches!(plain_form(c), '"' | '\'' | '[' | '{');
    Some((key.trim(), value.trim_start().starts_with(opens)))
}

fn guess(source: &Source, import: &Import) -> Result<FileFormat> {
    let lines = Line::all(&source.text);
    let keys = || lines.iter().filter_map(key_of);
    let is_one_of = |key: &str, names: &[&str]| names.iter().any(|n| key.eq_ignore_ascii_case(n));
    let has_key = |names| keys().any(|(key, is_toml)| is_toml && is_one_of(key, names));
    let extension = source.name.rsplit_once('.').map_or("", |(_, end)| end);
    // The text comes first: a converted file may still go by its old name.
    let is_script = || fewest_script::resembles(&source.text);
    if has_key(&["kind", "game"]) || is_one_of(extension, &["toml"]) && !is_script() {
        return Ok(FileFormat::Toml);
    } else if is_script() {
        return Ok(FileFormat::PuzzleScript);
    } else if slc::resembles(&source.text) {
        return Ok(FileFormat::Slc);
    } else if is_one_of(extension, &["xsb", "sok", "slc"]) {
        return Ok(FileFormat::Xsb);
    } else if has_key(&["start", "goal", "moves"])
        || keys().any(|(key, _)| is_one_of(key, &["kind"]))
    {
        return Ok(FileFormat::Toml);
    }
    let formats = [FileFormat::Rush, FileFormat::Tiles, FileFormat::Xsb];
    let lines = &lines[..lines.len().min(SAMPLED_LINES)];
    tile_maps::refuse(&source.text, lines)?;
    let mut likeness = [
        rush::resembles(lines, import.car),
        tiles::resembles(lines),
        xsb::resembles(lines),
    ];
    if !likeness.contains(&true) && !keys().any(|(_, is_toml)| is_toml) {
        likeness = [
            rush::faintly_resembles(lines),
            tiles::faintly_resembles(lines),
            xsb::faintly_resembles(lines),
        ];
    }
    let likely = formats.into_iter().zip(likeness).filter(|&(_, is)| is);
    match (&Vec::from_iter(likely)[..], Line::paragraphs(lines).first()) {
        (&[(format, _)], _) => Ok(format),
        ([(one, _), (other, _), ..], _) => {
            let (one, other) = (one.name(), other.name());
            let cause = words!(
                "this file could be in format `{one}` or `{other}`",
                "这个文件既像 `{one}` 格式，又像 `{other}` 格式"
            );
            Err(Error::new(cause).hint(words!("say which with `--format`", "请用 `--format` 指明")))
        }
        ([], Some(first)) if keys().next().is_none() => {
            let cause = words!(
                "this is in no format that Fewest knows",
                "无法识别这个文件的格式"
            );
            Err(Error::new(cause).at(Line::span(&first[..1])).hint(words!(
                "a puzzle file has a line such as kind = \"board\"; for another format add `--format rush`, `tiles`, `xsb` or `puzzlescript`",
                "谜题文件里应有 kind = \"board\" 这样的一行；其他格式请加上 `--format rush`、`tiles`、`xsb` 或 `puzzlescript`"
            )))
        }
        ([], _) => Ok(FileFormat::Toml),
    }
}
