//! The page's files, which are built into the program.

use super::Shared;
use crate::Lang;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../web/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "api.js" "board.js" "catalogue.js" "charts.js" "controls.js" "dom.js" "drafts.js" "editor.js"
    "icon.svg" "main.js" "play.js" "questions.js" "studio.css" "words.js"
};

pub async fn index(State(studio): Shared) -> Html<String> {
    let page = include_str!("../../../web/page/index.html");
    Html(match studio.lang {
        Lang::Zh => page.replacen(r#"lang="en""#, r#"lang="zh""#, 1),
        _ => page.to_owned(),
    })
}

pub async fn asset(Path(name): Path<String>) -> Result<impl IntoResponse, StatusCode> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, text) = found.ok_or(StatusCode::NOT_FOUND)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(CONTENT_TYPE, kind)], *text))
}
