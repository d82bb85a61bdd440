//! The studio's searches. Each is about the game as it stood, so play goes on meanwhile.

use super::games::Game;
use super::{Reply, Studio, locked};
use crate::pictures::{Artist, Format, Subject, Undrawn};
use crate::player::Player;
use crate::{Answer, Error, Session, Solution, Solver, Verdict, Words};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Asking {
    table: String,
    question: Question,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Hint,
    /// The least cost, without the solution.
    Best,
    Solution,
    /// As `Solution`, which also becomes the game's line, to be stepped through from the start.
    Solve,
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
                Undrawn::NoSolution(answer) => Error::new(Words::new(&answer.proof, &answer.proof)),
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
    Ok(match asking.question {
        Question::Hint => {
            let answer = solver.hint(&session)?;
            let player = Player::new(session)?;
            let step = answer
                .found()
                .and_then(|hint| player.find(hint.next.as_ref()?));
            let next = json!(step.map(|step| game.stage.step(&player, step)));
            let mut reply = json!(answer);
            reply["spots"] = next["spots"].clone();
            reply["next"] = next;
            reply
        }
        Question::Best => json!(solver.hint(&Session::new(&puzzle))?),
        Question::Solution | Question::Solve => {
            let answer = solver.solve(&puzzle)?;
            if let (Question::Solve, Some(solution)) = (asking.question, answer.best()) {
                session.restart();
                (solution.steps.iter()).try_for_each(|step| session.make(step.clone()))?;
                session.seek(0);
                *locked(&game.player) = Player::new(session)?;
            }
            solution(&answer, &Artist::new(&puzzle, solver.lang))
        }
        Question::Count => json!(solver.count(&puzzle)?),
        Question::Analyze => json!(solver.analyze(&puzzle)?),
    })
}

fn solution(answer: &Answer<Solution>, artist: &Artist) -> Value {
    let moves = answer.best().map(|best| {
        let moves = best
            .moves
            .iter()
            .zip(&best.steps)
            .zip(artist.move_words(best));
        let moves = moves.map(
            |((text, step), words)| json!({ "text": text, "words": words, "free": step.cost == 0 }),
        );
        Vec::from_iter(moves)
    });
    let lower_bound = match answer.verdict {
        Verdict::Limit { lower_bound, .. } => Some(lower_bound),
        _ => None,
    };
    json!({
        "outcome": answer.outcome(),
        "proof": answer.proof,
        "cost": answer.best().map(|best| best.cost),
        "lowerBound": lower_bound,
        "moves": moves,
    })
}
