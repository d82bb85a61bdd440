//! The studio's searches. Each has its own budget, and stops when its request is abandoned.

use super::tables::{Table, names};
use super::{Refusal, Reply, Shared, Studio, aside, locked};
use crate::cli::allowance::{Errand, Leash};
use crate::cli::player::Player;
use crate::pictures::{Artist, Format, Subject, Undrawn};
use crate::{Error, Session, Solver, Words, phrases, words};
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// Long enough for abandoned searches to wind up, and for quick ones to end.
const LONGEST_QUEUE: Duration = Duration::from_secs(3);

/// The searches that a page may watch or cancel, by the names that it gave them.
#[derive(Default)]
pub struct Tickets(Mutex<HashMap<String, Weak<Leash>>>);

#[derive(Deserialize)]
pub struct Ticket {
    ticket: String,
}

impl Tickets {
    fn find(&self, Ticket { ticket }: &Ticket) -> Option<Arc<Leash>> {
        locked(&self.0).get(ticket)?.upgrade()
    }
}

pub async fn progress(State(studio): Shared, Json(ticket): Json<Ticket>) -> Json<Value> {
    let progress = studio
        .tickets
        .find(&ticket)
        .map(|leash| *locked(&leash.progress));
    Json(json!(progress.map(|progress| json!({
        "positions": progress.positions,
        "lowerBound": progress.lower_bound,
    }))))
}

/// Says whether there was such a search.
pub async fn cancel(State(studio): Shared, Json(ticket): Json<Ticket>) -> Json<bool> {
    Json(
        studio
            .tickets
            .find(&ticket)
            .inspect(|leash| leash.pull())
            .is_some(),
    )
}

#[derive(Deserialize)]
pub struct Search<T> {
    table: String,
    ticket: Option<String>,
    #[serde(flatten)]
    details: T,
}

impl<T: Send + 'static> Search<T> {
    /// `job` is given the game as it now stands, and may take its time: play goes on meanwhile.
    async fn run<R: Send + 'static>(
        self,
        studio: &Studio,
        job: fn(T, &Table, Session, &Solver) -> Result<R, Error>,
    ) -> Reply<R> {
        let table = studio.table(&self.table)?;
        let (lang, errand) = (table.lang, Errand::default());
        if let Some(ticket) = self.ticket {
            let mut tickets = locked(&studio.tickets.0);
            tickets.retain(|_, leash| leash.strong_count() > 0);
            tickets.insert(ticket, Arc::downgrade(&errand.0));
        }
        let turn = tokio::time::timeout(LONGEST_QUEUE, studio.searches.clone().acquire_owned());
        let turn = turn.await.map_err(|_| {
            let cause = words!(
                "too many searches are running: cancel one, or try again soon",
                "正在运行的搜索太多：请取消一个，或稍后再试"
            );
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause, lang)
        })?;
        let solver = studio.allowance.solver(lang, &errand);
        aside(lang, move || {
            let _turn = turn;
            let session = locked(&table.player).session().clone();
            job(self.details, &table, session, &solver)
                .map_err(|error| Refusal::input(&error, lang))
        })
        .await
    }
}

#[derive(Deserialize)]
#[serde(tag = "question", rename_all = "lowercase")]
pub enum Question {
    Hint,
    /// The least cost, without the solution.
    Best,
    /// The solution becomes the game's line, to be stepped through from the start.
    Solve,
    Count,
    Analyze,
}

pub async fn ask(
    State(studio): Shared,
    Json(search): Json<Search<Question>>,
) -> Reply<Json<Value>> {
    search.run(&studio, answer).await.map(Json)
}

fn answer(
    question: Question,
    table: &Table,
    mut session: Session,
    solver: &Solver,
) -> Result<Value, Error> {
    let puzzle = session.puzzle().clone();
    Ok(match question {
        Question::Hint => {
            let answer = solver.hint(&session)?;
            let player = Player::new(session)?;
            let step = answer
                .found()
                .and_then(|hint| player.find(hint.next.as_ref()?));
            let mut reply = json!(answer);
            reply["next"] = json!(step.map(|step| table.step(&player, step)));
            reply["spots"] = json!(step.map(|step| names(&player.spots_of(step))));
            reply
        }
        Question::Best => json!(solver.hint(&Session::new(&puzzle))?),
        Question::Solve => {
            let answer = solver.solve(&puzzle)?;
            if let Some(solution) = answer.found() {
                session.restart();
                solution
                    .steps
                    .iter()
                    .try_for_each(|step| session.make(step.clone()))?;
                session.seek(0);
                *locked(&table.player) = Player::new(session)?;
            }
            json!({
                "outcome": answer.outcome(),
                "proof": answer.proof,
                "cost": answer.found().map(|solution| solution.cost),
            })
        }
        Question::Count => json!(solver.count(&puzzle)?),
        Question::Analyze => json!(solver.analyze(&puzzle)?),
    })
}

#[derive(Deserialize)]
pub struct Portrait {
    subject: Subject,
    format: Format,
}

/// The header `missing-glyphs` lists the code points that no font had.
pub async fn picture(
    State(studio): Shared,
    Json(search): Json<Search<Portrait>>,
) -> Reply<impl IntoResponse> {
    let file = search.run(
        &studio,
        |Portrait { subject, format }, table, session, solver| {
            let artist = Artist::new(session.puzzle(), table.lang);
            let made = artist.file((subject, format), solver, || solver.solve(artist.puzzle));
            made.map_err(|blank| match blank {
                Undrawn::Input(error) => error,
                Undrawn::NoSolution(answer) => Error::new(Words::new(&answer.proof, &answer.proof)),
                Undrawn::Stopped(limit) => Error::new(phrases::stopped(limit)),
            })
        },
    );
    let file = file.await?;
    let missing = json!(Vec::from_iter(
        file.missing.chars().take(100).map(u32::from)
    ));
    Ok(([("missing-glyphs", missing.to_string())], file.bytes))
}
