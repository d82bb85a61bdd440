//! The files on offer: the catalogue, and the one that the studio was given. No request names a path.

use super::tables::Choice;
use super::{Language, Refusal, Reply, Shared, aside};
use crate::cli::import::ImportArgs;
use crate::cli::input;
use crate::pictures::Artist;
use crate::{Case, Error, Source, catalog};
use axum::Json;
use axum::extract::{self, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use fewest_puzzle::{decode, words};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The PUZZLE of the command line, which need not be sound: the studio is where to mend it.
pub struct Given {
    path: PathBuf,
    text: String,
    import: ImportArgs,
    case: Case,
}

impl Given {
    /// The editor gets another format converted, and a file with a slip as it is, to be mended there.
    pub fn read(path: &Path, import: ImportArgs, case: Case) -> Result<Self, Error> {
        let bytes = input::puzzle(path)?;
        let converted = import
            .convert(path, &bytes)
            .and_then(|source| source.file().export(None));
        Ok(Self {
            path: path.to_owned(),
            text: converted.or_else(|_| decode(&bytes))?,
            import,
            case,
        })
    }

    /// As the file now is, so that a reload shows what another editor saved.
    fn describe(&self) -> Value {
        let on_disk = self.path.is_file() && !input::is_stdin(&self.path);
        let fresh =
            on_disk.then(|| Self::read(&self.path, self.import.clone(), Case::default()).ok());
        let place = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        json!({
            "key": format!("file:{}", place.display()),
            "name": self.path.to_string_lossy(),
            "text": fresh.flatten().map_or_else(|| self.text.clone(), |fresh| fresh.text),
            "case": (self.case != Case::default()).then(|| Choice::from(self.case.clone())),
        })
    }
}

#[derive(Deserialize)]
pub struct Listing {
    #[serde(default)]
    lang: Language,
}

pub async fn list(State(studio): Shared, Json(request): Json<Listing>) -> Reply<Json<Value>> {
    let lang = request.lang.into();
    let entry = move |entry: &catalog::Entry| {
        json!({
            "key": format!("catalog:{}", entry.name()),
            "name": entry.name(),
            "summary": entry.summary(lang),
            "text": entry.text(),
        })
    };
    let family = move |family: &catalog::Family| {
        let entries = Vec::from_iter(family.entries().iter().map(entry));
        json!({ "title": family.title(lang), "entries": entries })
    };
    aside(lang, move || {
        Ok(Json(json!({
            "given": studio.given.as_ref().map(Given::describe),
            "families": Vec::from_iter(catalog::families().iter().map(family)),
        })))
    })
    .await
}

pub async fn thumbnail(
    State(studio): Shared,
    extract::Path(name): extract::Path<String>,
) -> Reply<impl IntoResponse> {
    let lang = studio.lang;
    let missing = words!("there is no such built-in puzzle", "没有这个内置谜题");
    let entry = catalog::find(&name).ok_or(Refusal::new(StatusCode::NOT_FOUND, missing, lang))?;
    let draw = move || {
        let source = Source::from_text(entry.name(), entry.text())?;
        let puzzle = source.puzzle(&Choice::default().within(&source).into())?;
        let (rules, page) = (puzzle.inner(), Artist::new(&puzzle, lang).page(Vec::new()));
        Ok(page.playable(&rules.scene(rules.start()), None))
    };
    let svg = aside(lang, move || {
        draw().map_err(|error| Refusal::input(&error, lang))
    })
    .await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], svg))
}
