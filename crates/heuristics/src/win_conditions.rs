//! Guidance in a PuzzleScript level: how far apart the objects are that its win conditions name.

use super::{Allowance, Offer};
use crate::{Estimate, Heuristic, Request};
use fewest_model::Halt;
use fewest_script::Guide;
use fewest_task::resources::budget::{Budget, Reservation, Work};
use fewest_task::{Encoding, Positions};
use std::sync::Arc;

pub(super) fn offer(request: &Request, _: Allowance) -> Result<Offer, Halt> {
    let Some(engine) = request.task.machine.script() else {
        return Ok(Offer::default());
    };
    let guide = Guide::new(Arc::clone(engine));
    Ok(Offer::only(WinConditions {
        _memory: request.context.reserve(guide.bytes())?,
        words: engine.words(),
        guide,
    }))
}

struct WinConditions {
    guide: Guide,
    words: usize,
    _memory: Reservation,
}

impl Heuristic for WinConditions {
    fn estimate(
        &self,
        positions: Positions,
        estimates: &mut [Estimate],
        _: &Budget,
    ) -> Result<(), Halt> {
        self.guide.estimate(&positions.packed(), |index, guess| {
            estimates[index] = Estimate::of_cost(guess.into(), 1);
        });
        Ok(())
    }

    fn is_admissible(&self) -> bool {
        false
    }

    fn work(&self, encoding: Encoding) -> Work {
        15 + 2 * self.words as Work + encoding.packing_work()
    }
}
