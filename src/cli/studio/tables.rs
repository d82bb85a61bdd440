//! The games that pages are playing: opening one, acting on it, and what its page should show.

use super::{Language, Problem, Refusal, Reply, Shared, Studio, aside, locked};
use crate::cli::player::{Action, Player};
use crate::pictures::Artist;
use crate::{Case, Error, Lang, Session, Source, words};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use fewest_draw::Page;
use fewest_scene::Spot;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

/// A page whose game was dropped opens it again, from the moves that it keeps.
const MOST_TABLES: usize = 8;
/// How much of a game's line, and of its legal moves, a page is sent.
const LONGEST_LINE: usize = 2000;
const MOST_LISTED: usize = 400;

pub struct Table {
    id: String,
    pub lang: Lang,
    page: Page,
    pub player: Mutex<Player>,
}

/// The most recently used last.
#[derive(Default)]
pub struct Tables(Mutex<VecDeque<Arc<Table>>>);

impl Studio {
    pub(super) fn table(&self, id: &str) -> Reply<Arc<Table>> {
        let mut tables = locked(&self.tables.0);
        let place = tables.iter().position(|table| table.id == id);
        let table = place
            .and_then(|place| tables.remove(place))
            .ok_or_else(|| {
                let cause = words!("this game is no longer open", "这局游戏已经关闭");
                Refusal::new(StatusCode::GONE, cause, self.lang)
            })?;
        tables.push_back(table.clone());
        Ok(table)
    }
}

/// A [`Case`] as the page holds it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Choice {
    variant: Option<String>,
    params: BTreeMap<String, i64>,
    metric: Option<String>,
    from: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    without: Vec<String>,
}

impl From<Case> for Choice {
    fn from(
        Case {
            variant,
            params,
            metric,
            from,
            without,
            ..
        }: Case,
    ) -> Self {
        Self {
            variant,
            params,
            metric,
            from,
            without,
        }
    }
}

impl From<Choice> for Case {
    fn from(
        Choice {
            variant,
            params,
            metric,
            from,
            without,
        }: Choice,
    ) -> Self {
        Self {
            variant,
            params,
            metric,
            from,
            without,
            goal_optional: false,
        }
    }
}

impl Choice {
    /// Without what an edit has taken out of the file, and with a level if the file is a pack.
    pub fn within(mut self, source: &Source) -> Self {
        self.variant
            .take_if(|chosen| !source.variants().any(|name| name == chosen));
        if self.variant.is_none() && !source.is_complete() {
            self.variant = source.variants().next().map(String::from);
        }
        if let Ok(known) = source.file().params(self.variant.as_deref()) {
            self.params
                .retain(|name, _| known.iter().any(|(other, _)| other == name));
        }
        self.metric.take_if(|_| {
            source
                .file()
                .get("kind")
                .is_some_and(|kind| !kind.eq_ignore_ascii_case("board"))
        });
        self
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Opening {
    name: String,
    text: String,
    case: Choice,
    lang: Language,
    /// Played again as far as they are still legal.
    moves: Vec<String>,
    at: usize,
    /// The table that this page had before.
    replaces: String,
}

pub async fn open(State(studio): Shared, Json(request): Json<Opening>) -> Reply<Json<Value>> {
    let turn = studio.compiles.clone().acquire_owned().await;
    let lang = request.lang.into();
    aside(lang, move || {
        let _turn = turn;
        let mut reply = json!({ "controls": null, "error": null, "game": null });
        if let Err(error) = set_up(&studio, &request, &mut reply) {
            reply["error"] = json!(Problem::new(&error, lang));
        }
        Ok(Json(reply))
    })
    .await
}

/// Fills in as much of `reply` as the file allows: a bad parameter leaves its control there to mend it.
fn set_up(studio: &Studio, request: &Opening, reply: &mut Value) -> Result<(), Error> {
    let source = Source::from_text(&request.name, &request.text)?;
    let choice = request.case.clone().within(&source);
    let mut params = BTreeMap::from_iter(source.file().params(choice.variant.as_deref())?);
    params.extend(choice.params.clone());
    reply["controls"] = json!({
        "variants": Vec::from_iter(source.variants()),
        "complete": source.is_complete(),
        "params": params,
        "metric": choice.metric,
        "case": choice,
    });
    let puzzle = source.puzzle(&choice.into())?;
    reply["controls"]["metric"] = json!(puzzle.label().metric);

    let mut session = Session::new(&puzzle);
    let _ = request
        .moves
        .iter()
        .take(LONGEST_LINE)
        .try_for_each(|text| session.play(text));
    session.seek(request.at);
    let artist = Artist::new(&puzzle, request.lang.into());
    let table = Arc::new(Table {
        // Random, so that a page from before a restart never finds another's game.
        id: format!("{:016x}", RandomState::new().hash_one(0)),
        lang: artist.lang,
        page: artist.page(Vec::new()),
        player: Mutex::new(Player::new(session)?),
    });
    let goals = artist
        .goals()
        .into_iter()
        .map(|goal| table.page.playable(&goal, None));
    let player = locked(&table.player);
    reply["game"] = json!({
        "table": table.id,
        "title": puzzle.title(),
        "about": puzzle.about(),
        "kind": puzzle.kind(),
        "goals": Vec::from_iter(goals),
        "goalWhen": puzzle.inner().goal_when(),
        "unitCosts": puzzle.has_unit_costs(),
        "view": table.view(&player, Some(table.still(&player))),
    });
    let mut tables = locked(&studio.tables.0);
    tables.retain(|other| other.id != request.replaces);
    if tables.len() == MOST_TABLES {
        tables.pop_front();
    }
    tables.push_back(table.clone());
    Ok(())
}

#[derive(Deserialize)]
pub struct Acting {
    table: String,
    action: Action,
}

pub async fn act(State(studio): Shared, Json(request): Json<Acting>) -> Reply<Json<Value>> {
    let table = studio.table(&request.table)?;
    aside(table.lang, move || {
        let mut player = locked(&table.player);
        let (before, made) = (player.scene(), player.session().turns().len());
        // A dragged piece is already where it is going.
        let dragged = matches!(request.action, Action::Drop { .. });
        let moved = player.act(request.action);
        let moved = moved.map_err(|error| Refusal::input(&error, table.lang))?;
        let onward = player.session().turns().len() == made + 1 && !dragged;
        let svg = moved.then(|| match player.session().arrival().filter(|_| onward) {
            Some(motion) => table
                .page
                .playable(&player.scene(), Some((&before, &motion))),
            None => table.still(&player),
        });
        Ok(Json(table.view(&player, svg)))
    })
    .await
}

pub fn names(spots: &[Spot]) -> Vec<String> {
    spots.iter().map(Spot::to_string).collect()
}

impl Table {
    fn still(&self, player: &Player) -> String {
        self.page.playable(&player.scene(), None)
    }

    pub fn step(&self, player: &Player, step: usize) -> Value {
        json!({ "text": player.text(step), "words": player.words(step, self.lang) })
    }

    fn view(&self, player: &Player, svg: Option<String>) -> Value {
        let session = player.session();
        let line = session.line().iter().take(LONGEST_LINE).enumerate();
        let line = line.map(|(index, turn)| json!({ "text": turn.text, "words": player.turn_words(index, self.lang) }));
        let legal = (0..player.legal().min(MOST_LISTED)).map(|step| self.step(player, step));
        let choices = player.choices.iter().map(|&step| self.step(player, step));
        json!({
            "svg": svg,
            "at": session.turns().len(),
            "length": session.line().len(),
            "cost": session.cost(),
            "solved": session.is_solved(),
            "line": Vec::from_iter(line),
            "legal": Vec::from_iter(legal),
            "legalCount": player.legal(),
            "choices": Vec::from_iter(choices),
            "refusal": player.refusal.as_ref().map(|why| why.get(self.lang)),
            "held": names(&player.held()),
            "movable": names(&player.movable()),
            "targets": names(&player.targets()),
        })
    }
}
