//! Puzzle files on their way to a page and from it. No request names a path.

use super::{Choice, Reply, UNKNOWN_ROUTE};
use crate::pictures::Artist;
use crate::{Error, Import, Lang, Solver, Source, catalog, words};
use serde::Deserialize;
use serde_json::json;
use std::path::Path;

/// The catalogue. A server adds the file that it was given.
pub fn shelf(lang: Lang) -> Reply {
    let entry = |entry: &catalog::Entry| {
        json!({
            "key": format!("catalog:{}", entry.name()),
            "name": entry.name(),
            "summary": entry.summary(lang),
            "text": entry.text(),
        })
    };
    let family = |family: &catalog::Family| {
        let entries = Vec::from_iter(family.entries().iter().map(entry));
        json!({ "title": family.title(lang), "entries": entries })
    };
    let families = Vec::from_iter(catalog::families().iter().map(family));
    Reply::json(&json!({ "given": null, "families": families }))
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

pub fn thumbnail(Named { name }: &Named, lang: Lang) -> Result<Reply, Reply> {
    let entry = catalog::find(name).ok_or_else(|| {
        let missing = words!("there is no such built-in puzzle", "没有这个内置谜题");
        Reply::refusal(UNKNOWN_ROUTE, missing, lang)
    })?;
    let puzzle = Source::from_text(entry.name(), entry.text())
        .and_then(|source| source.puzzle(&Choice::default().within(&source).case()))
        .map_err(|error| Reply::bad_input(&error, lang))?;
    let artist = Artist::new(&puzzle, lang);
    let svg = artist.page(Vec::new()).bare(&artist.start().scene);
    Ok(Reply::file("image/svg+xml", svg.into()))
}

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    bytes: Vec<u8>,
}

pub fn convert(Upload { name, bytes }: &Upload) -> Result<Reply, Error> {
    let (name, text) = editable(
        name,
        bytes,
        Source::import_with(name, bytes, &Import::default(), None),
    )?;
    Ok(Reply::json(&json!({ "name": name, "text": text })))
}

/// A name and a text for the editor: another format converted, and renamed so that it is not
/// converted again; a file with a slip as it is, to be mended there.
pub(crate) fn editable(
    name: &str,
    bytes: &[u8],
    read: Result<Source, Error>,
) -> Result<(String, String), Error> {
    // A picture has no text in which the editor could show a slip.
    if fewest_screenshot::is_picture(bytes) {
        read.as_ref().map_err(Error::clone)?;
    }
    let converted = (read.ok()).filter(|it| it.file().is_imported() || it.level().is_some());
    Ok(
        match converted.and_then(|source| source.file().export(None).ok()) {
            Some(text) => {
                let name = Path::new(name).with_extension("toml");
                (name.to_string_lossy().into_owned(), text)
            }
            None => (name.to_owned(), fewest_puzzle::decode(bytes)?),
        },
    )
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Saving {
    name: String,
    text: String,
    case: Choice,
    /// Whether every variant is wanted, and not the chosen one as a file of its own.
    whole: bool,
}

/// The file to download. One that is not sound yet is saved as it is.
pub fn save(saving: &Saving, solver: &Solver) -> Reply {
    let Saving {
        name, text, case, ..
    } = saving;
    let source = Source::from_text(name, text).ok();
    if let Some(source) = source.as_ref().filter(|_| !saving.whole)
        && let case = case.clone().within(source)
        && let Some(variant) = case
            .variant
            .as_ref()
            .filter(|_| saving.case.variant.is_some())
        && let Some(text) = case.alone(source, solver)
    {
        let stem = Path::new(name).file_stem().unwrap_or_default().display();
        return Reply::json(&json!({ "name": format!("{stem}-{variant}.toml"), "text": text }));
    }
    let is_set = !case.params.is_empty() || case.metric.is_some();
    let written = (source.as_ref().filter(|_| is_set))
        .and_then(|it| case.clone().within(it).written_into(it, solver));
    let is_toml = source.map(|it| written.is_some() || !it.file().is_imported());
    // A file's extension takes part in telling its format.
    let path = Path::new(name);
    let path = match (is_toml, path.extension()) {
        (Some(true), _) | (None, None) => path.with_extension("toml"),
        (Some(false), None) => path.with_extension("txt"),
        (_, Some(_)) => path.to_owned(),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Reply::json(&json!({ "name": name, "text": written.as_ref().unwrap_or(text) }))
}
