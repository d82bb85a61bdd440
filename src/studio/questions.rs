//! The studio's searches. Each is about the game as it stood, so play goes on meanwhile.

use super::games::Game;
use super::{Reply, Studio, locked};
use crate::pictures::{Artist, Format, Subject, Undrawn};
use crate::play::player::Player;
use crate::play::wording::Wording;
use crate::{Answer, Error, Lang, Puzzle, Session, Solution, SolveOptions, Solver, Verdict};
use fewest_model::Step;
use fewest_puzzle::State;
use fewest_scene::{Motion, Scene, Side};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Asking {
    table: String,
    question: Question,
    /// Whether a solution will do that is not proven shortest.
    #[serde(default)]
    any: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Hint,
    /// The least cost, without the solution.
    Best,
    Solution,
    /// The game's own line, told as a solution is, if it reaches a goal.
    Line,
    Count,
    Analyze,
}

#[derive(Deserialize)]
pub struct Portrait {
    table: String,
    subject: Subject,
    format: Format,
}

impl Studio {
    pub(super) fn ask(&self, asking: Asking, solver: &Solver) -> Result<Reply, Reply> {
        let game = self.game(&asking.table, solver.lang)?;
        let lang = game.stage.lang;
        let answer = answer(&asking, &game, &solver.clone().lang(lang));
        (answer.map(|answer| Reply::json(&answer))).map_err(|error| Reply::bad_input(&error, lang))
    }

    pub(super) fn picture(&self, request: &Portrait, solver: &Solver) -> Result<Reply, Reply> {
        let game = self.game(&request.table, solver.lang)?;
        let (lang, puzzle) = (
            game.stage.lang,
            locked(&game.player).session().puzzle().clone(),
        );
        let (solver, wanted) = (solver.clone().lang(lang), (request.subject, request.format));
        let made = Artist::new(&puzzle, lang).file(wanted, &solver, || solver.solve(&puzzle));
        let file = made.map_err(|undrawn| {
            let error = match undrawn {
                Undrawn::Input(error) => error,
                Undrawn::NoSolution(answer) => Error::new(answer.proof_words),
                Undrawn::Stopped(limit) => limit.into(),
            };
            Reply::bad_input(&error, lang)
        })?;
        let kind = match request.format {
            Format::Svg => "image/svg+xml",
            Format::Png => "image/png",
            Format::Gif => "image/gif",
        };
        Ok(Reply {
            missing: file.missing,
            ..Reply::file(kind, file.bytes)
        })
    }
}

fn answer(asking: &Asking, game: &Game, solver: &Solver) -> Result<Value, Error> {
    let mut session = locked(&game.player).session().clone();
    let puzzle = session.puzzle().clone();
    let wording = &game.stage.wording;
    Ok(match asking.question {
        Question::Hint => {
            let ask = if asking.any {
                Solver::any_hint
            } else {
                Solver::hint
            };
            let answer = ask(solver, &session)?;
            let (advice, player) = (answer.advice(), Player::new(session)?);
            let text = advice.as_ref().and_then(|hint| hint.next.as_ref());
            let next = json!(text.map(|text| match player.find(text) {
                Some(step) => game.stage.step(&player, step),
                None => json!({ "text": text, "words": text, "spots": [] }),
            }));
            let mut reply = json!(answer);
            reply["cost"] = json!(advice.map(|hint| hint.cost));
            reply["spots"] = next["spots"].clone();
            reply["next"] = next;
            reply
        }
        Question::Best => json!(solver.hint(&Session::new(&puzzle))?),
        Question::Solution => {
            let mut solver = solver.clone();
            solver.announced = Some(puzzle.clone());
            let answer = solver.solve_with(&puzzle, &SolveOptions::new().any(asking.any))?;
            solution(&answer, &puzzle, wording)
        }
        Question::Line => {
            session.seek(session.line().len());
            let moves = session.turns().iter().enumerate().map(|(index, turn)| {
                let before = session.state_after(index);
                told(&puzzle, before, &turn.step, &turn.text, wording)
            });
            let moves = session.is_solved().then(|| Vec::from_iter(moves));
            json!({ "cost": session.cost(), "moves": moves })
        }
        Question::Count => {
            let answer = solver.count(&puzzle)?;
            let mut reply = json!(answer);
            reply["proofs"] = proofs(&answer);
            reply
        }
        Question::Analyze => json!(solver.analyze(&puzzle)?),
    })
}

/// An answer stays on the page when its reader switches language.
fn proofs<T>(answer: &Answer<T>) -> Value {
    json!({ "en": answer.proof_words.get(Lang::En), "zh": answer.proof_words.get(Lang::Zh) })
}

fn solution(answer: &Answer<Solution>, puzzle: &Puzzle, wording: &Wording) -> Value {
    let moves = answer.best().map(|best| {
        let moves = best.moves.iter().zip(best.trail.turns(puzzle));
        Vec::from_iter(
            moves.map(|(text, (before, step, _))| told(puzzle, &before, &step, text, wording)),
        )
    });
    let lower_bound = match answer.verdict {
        Verdict::Limit { lower_bound, .. } | Verdict::Found { lower_bound, .. } => {
            Some(lower_bound)
        }
        _ => None,
    };
    json!({
        "outcome": answer.outcome(),
        "proofs": proofs(answer),
        "cost": answer.best().map(|best| best.cost),
        "lowerBound": lower_bound,
        "moves": moves,
    })
}

/// One move of a solution, for someone who follows it.
fn told(puzzle: &Puzzle, before: &State, step: &Step, text: &str, wording: &Wording) -> Value {
    let words = wording.step(puzzle, before, step);
    let is_free = step.cost == 0;
    let arrow = is_free.then(|| arrow(puzzle, before, step)).flatten();
    json!({ "text": text, "words": words, "free": is_free, "arrow": arrow })
}

/// The arrow for a move that takes one piece to the next cell.
fn arrow(puzzle: &Puzzle, before: &State, step: &Step) -> Option<char> {
    let rules = puzzle.inner();
    let motion = rules.motion(before, step);
    let (Scene::Board(board), Motion::Board { routes, .. }) = (rules.scene(before), motion) else {
        return None;
    };
    let [route] = &routes[..] else { return None };
    let (from, to) = (*route.first()?, *route.last()?);
    let leads_there = |side: &Side| board.layout.beside(from, side.step()) == Some(to);
    Side::ALL.into_iter().find(leads_there).map(Side::arrow)
}
