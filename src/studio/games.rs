//! The games that pages are playing: opening one, and acting on it.

use super::view::Stage;
use super::{Choice, GONE, Language, Reply, Studio, locked, problem};
use crate::pictures::Artist;
use crate::play::player::{Action, Player};
use crate::{Error, Lang, Session, Solver, Source, words};
use fewest_disk::fingerprint;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use xxhash_rust::xxh3::xxh3_64;

/// A page whose game was dropped opens it again, from the moves that it keeps.
const MOST_GAMES: usize = 8;
const METRICS: [&str; 4] = ["move", "line", "piece", "push"];

pub struct Game {
    /// Requests call it `table`.
    id: String,
    pub stage: Stage,
    pub player: Mutex<Player>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Opening {
    name: String,
    text: String,
    case: Choice,
    lang: Language,
    #[serde(flatten)]
    line: Line,
    /// The position that the moves were made from. They are dropped if the start is now another.
    start: Option<String>,
    /// The game that this page had before.
    replaces: String,
    /// How many tubes stand in each row.
    rows: Vec<usize>,
    /// Whether the page shows controls, and so wants only those that can change the puzzle.
    controlled: bool,
}

/// Moves to play as far as they are legal, of which all but the first `at` are taken back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Line {
    moves: Vec<String>,
    at: usize,
}

impl Line {
    fn played(&self, mut session: Session, solver: &Solver) -> Result<Player, Error> {
        session.restart();
        let budget = solver.budget();
        let bytes = 2 * size_of_val(session.state().values()) * self.moves.len();
        let _positions = budget.reserve(bytes)?;
        for text in &self.moves {
            budget.check()?;
            if session.play(text).is_err() {
                break;
            }
        }
        session.seek(self.at);
        Player::new(session)
    }
}

#[derive(Deserialize)]
pub struct Acting {
    table: String,
    action: Option<Action>,
    /// In place of an action: moves that replace the game's own.
    line: Option<Line>,
}

impl Studio {
    pub(super) fn game(&self, id: &str, lang: Lang) -> Result<Arc<Game>, Reply> {
        let mut games = locked(&self.games);
        let place = games.iter().position(|game| game.id == id);
        let game = place.and_then(|place| games.remove(place)).ok_or_else(|| {
            let cause = words!("this game is no longer open", "这局游戏已经关闭");
            Reply::refusal(GONE, cause, lang)
        })?;
        games.push_back(game.clone());
        Ok(game)
    }

    pub(super) fn open(&self, request: &Opening, solver: &Solver) -> Reply {
        let mut reply = json!({ "controls": null, "error": null, "game": null });
        if let Err(error) = self.set_up(request, &solver.started(), &mut reply) {
            reply["error"] = problem(&error, request.lang.into());
        }
        Reply::json(&reply)
    }

    /// Fills in as much of `reply` as the file allows: a bad parameter leaves its control there to mend it.
    fn set_up(&self, request: &Opening, solver: &Solver, reply: &mut Value) -> Result<(), Error> {
        let source = Source::from_text(&request.name, &request.text)?;
        let choice = request.case.clone().within(&source);
        let written = BTreeMap::from_iter(source.file().params(choice.variant.as_deref())?);
        let params = BTreeMap::from_iter(written.iter().chain(&choice.params));
        reply["controls"] = json!({
            "variants": Vec::from_iter(source.variants()),
            "complete": source.is_complete(),
            "params": params,
            "metric": choice.metric,
            "metrics": METRICS,
            "case": choice,
            "written": {
                "variant": choice.variant,
                "params": written,
                "metric": choice.written_metric(&source),
            },
        });
        let puzzle = solver.compile(&source, &choice.case())?;
        reply["controls"]["metric"] = json!(puzzle.label().metric);
        if request.controlled {
            let works = |choice: &Choice| choice.may_compile(&source, solver);
            let is_free = |(name, value): &(&&String, &&i64)| {
                choice.params.contains_key(**name)
                    || choice.near(name, ***value).any(|it| works(&it))
            };
            reply["controls"]["params"] = json!(BTreeMap::from_iter(params.iter().filter(is_free)));
            let own = puzzle.label().metric.as_deref();
            let suits = |&metric: &&str| {
                own.is_some_and(|own| own == metric || works(&choice.counted_by(metric)))
            };
            reply["controls"]["metrics"] = json!(Vec::from_iter(METRICS.into_iter().filter(suits)));
        }

        let (start, session) = (puzzle.start(), Session::new(&puzzle));
        let player = match request.start.as_ref().is_none_or(|old| *old == start) {
            true => request.line.played(session, solver)?,
            false => Player::new(session)?,
        };
        let artist = Artist::new(&puzzle, request.lang.into());
        let stage = Stage::new(&artist, request.rows.clone());
        // Random, so that a page from before a restart never finds another's game.
        let id = format!("{:016x}", RandomState::new().hash_one(0));
        // The page keeps a game under this, so no comment or layout of the text may change it.
        let stored = puzzle.inner().stored_form(&solver.budget().meter())?;
        let meaning = format!("{} {start}", fingerprint::of_model(stored.model(), true));
        reply["game"] = json!({
            "table": id,
            "title": puzzle.title_in(stage.lang),
            "about": puzzle.about_in(stage.lang),
            "notes": puzzle.assumptions(stage.lang),
            "kind": puzzle.kind(),
            "readyMade": stage.wording.game,
            "puzzle": format!("{:016x}", xxh3_64(meaning.as_bytes())),
            "start": start,
            "goals": Vec::from_iter(artist.goals().iter().map(|goal| stage.picture(goal))),
            "goalWhen": puzzle.inner().goal_when(),
            "hasHidden": puzzle.has_hidden(),
            "unitCosts": puzzle.has_unit_costs(),
            "view": stage.view(&player, Some(stage.still(&player)), true),
        });
        let mut games = locked(&self.games);
        games.retain(|other| other.id != request.replaces);
        if games.len() == MOST_GAMES {
            games.pop_front();
        }
        let player = Mutex::new(player);
        games.push_back(Arc::new(Game { id, stage, player }));
        Ok(())
    }

    pub(super) fn act(&self, request: Acting, solver: &Solver) -> Result<Reply, Reply> {
        let game = self.game(&request.table, solver.lang)?;
        let (stage, mut player) = (&game.stage, locked(&game.player));
        let bad_input = |error| Reply::bad_input(&error, stage.lang);
        if let Some(line) = request.line {
            *player = (line.played(player.session().clone(), solver)).map_err(bad_input)?;
        }
        let Some(action) = request.action else {
            return Ok(Reply::json(&stage.view(
                &player,
                Some(stage.still(&player)),
                true,
            )));
        };
        let (before, made) = (player.scene(), player.session().turns().len());
        // A piece must not be redrawn under the pointer, and once dropped it is where it is going.
        let is_grab = matches!(action, Action::Grab { .. });
        let is_drop = matches!(action, Action::Drop { .. });
        let moved = player.act(action).map_err(bad_input)?;
        let onward = player.session().turns().len() == made + 1;
        let svg = match player.session().arrival().filter(|_| onward) {
            Some(motion) if is_drop => {
                (stage.aftermath(&player, before, motion)).or_else(|| Some(stage.still(&player)))
            }
            Some(motion) => Some(stage.moving(&player, before, &motion)),
            None if moved || !is_grab && Stage::shows_held(&before) => Some(stage.still(&player)),
            None => None,
        };
        Ok(Reply::json(&stage.view(&player, svg, moved)))
    }
}
