//! A level with hidden layers. The page keeps the leg that it follows, and sends it back.

use super::view::Stage;
use super::{Reply, Studio, locked};
use crate::play::leg::{Leg, Report, Telling};
use crate::{Error, Puzzle, Solver, Words};
use fewest_draw::Colour;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Uncovering {
    table: String,
    leg: Option<Leg>,
    /// Without one, `leg` is told again.
    report: Option<Report>,
}

impl Studio {
    pub(super) fn uncover(&self, request: Uncovering, solver: &Solver) -> Result<Reply, Reply> {
        let game = self.game(&request.table, solver.lang)?;
        let puzzle = locked(&game.player).session().puzzle().clone();
        match answer(request, &puzzle, &game.stage, solver) {
            Ok(answer) => Ok(Reply::json(&answer)),
            Err(error) => Err(Reply::bad_input(&error, game.stage.lang)),
        }
    }
}

fn answer(
    request: Uncovering,
    puzzle: &Puzzle,
    stage: &Stage,
    solver: &Solver,
) -> Result<Value, Error> {
    let leg = match (request.leg, request.report) {
        (Some(leg), None) => leg,
        (last, report) => Leg::after(
            puzzle,
            last.as_ref(),
            &report.unwrap_or(Report::Begin),
            solver,
        )?,
    };
    let told = leg.tell(puzzle)?;
    let say = |words: &Words| stage.wording.say(words, &told.scenes[0]);
    let css = |Colour(red, green, blue)| format!("rgb({red} {green} {blue})");
    let colours = told.colours.iter().map(|(name, colour)| {
        let label = say(&Words::new(name, name));
        json!({ "name": name, "label": label, "ground": css(*colour), "letters": css(colour.lettering()) })
    });
    Ok(json!({
        "leg": leg,
        "frames": Vec::from_iter((0..told.scenes.len()).map(|made| frame(&told, made, stage))),
        "next": told.next,
        "prompt": say(&told.prompt),
        "colours": Vec::from_iter(colours),
        "canRetract": told.can_retract,
        "level": say(&Words::new(&told.level, &told.level)),
    }))
}

/// The picture once so many moves are made, and the move to make next.
fn frame(told: &Telling, made: usize, stage: &Stage) -> Value {
    let scene = &told.scenes[made];
    let upcoming = told.moves.get(made).map(|(motion, words)| {
        let ends = scene
            .gesture(motion)
            .and_then(|it| Some([*it.take.first()?, *it.put.first()?]));
        let ends = ends.map(|ends| ends.map(|end| end.to_string()));
        let target = ends.as_ref().map(|[_, target]| target);
        let words = stage.wording.motion(scene, motion, || words.clone());
        json!({ "words": words, "spots": ends, "target": target })
    });
    json!({ "svg": stage.picture(scene), "upcoming": upcoming })
}
