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
    "painter/colours.js" "painter/cube.js" "painter/floods.js" "painter/gates.js"
    "painter/picture.js" "painter/screen.js" "painter/screenshot.js" "painter/towers.js"

    "answers.js" "api.js" "board.css" "board.js" "catalogue.js" "charts.js" "controls.js" "dom.js"
    "drafts.js" "editor.js" "help.js" "icon.svg" "links.js" "main.js" "painter/blocks.js"
    "painter/canvas.js" "painter/games.js" "painter/level.js" "painter/marks.js"
    "painter/numbers.js" "painter/painter.css" "painter/painter.js" "painter/ricochet.js"
    "painter/sokoban.js" "painter/tubes.js" "play.js" "png.js" "pointer.js" "questions.js"
    "refusal.js" "server.js" "solving.js" "steps.js" "storage.js" "studio.css" "table.js"
    "uncovering.js" "words.js" "workers.js" "workshop.css" "workshop.js"
};

pub async fn index(State(server): Shared) -> Html<String> {
    let page = include_str!("../../../web/page/index.html");
    Html(match server.lang {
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
