//! Levels with hidden layers: the moves up to the next uncovering.

use crate::{Answer, Error, Puzzle, Scope, Solution, Solver, Verdict, Words, words};
use fewest_model::{Halt, Operation, Stacks};
use fewest_scene::Scene;
use fewest_search::{Stop, Uncovering};
use serde::Serialize;

/// The moves that uncover a hidden layer. They prove nothing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Uncover {
    /// The moves, which end before any goal.
    #[serde(flatten)]
    pub moves: Solution,
    /// The position to go on from, if no hidden layer goes along with the last move.
    pub position: String,
    /// The name of the stack that then has a hidden layer on top.
    pub stack: String,
    /// How many guesses at the hidden layers were tried.
    pub guesses: usize,
    /// For how many of those a solution was found after the moves.
    pub solvable: usize,
}

impl Puzzle {
    /// Whether it has hidden layers that counting does not settle. Only [`Solver::solve`] and a
    /// [`HiddenGame`](crate::HiddenGame) take such a puzzle.
    pub fn has_hidden(&self) -> bool {
        self.hiding_stacks().is_some()
    }

    pub(crate) fn hiding_stacks(&self) -> Option<&Stacks> {
        match &self.inner().model_of_rules().operation {
            Some(Operation::Stacks(stacks)) => stacks.hidden.as_ref().map(|_| stacks),
            _ => None,
        }
    }

    /// The first stack that has a hidden layer on top at the start.
    pub(crate) fn uncovered(&self) -> Option<usize> {
        self.hiding_stacks()?.uncovered(&self.model().start)
    }

    /// The start, if it is one of stacks.
    pub(crate) fn stacks(&self) -> Option<fewest_scene::Stacks> {
        match self.inner().scene(self.inner().start()) {
            Scene::Stacks(stacks) => Some(stacks),
            _ => None,
        }
    }

    fn stack_name(&self, stack: usize) -> String {
        let stacks = self.stacks().map(|scene| scene.stacks);
        stacks.map_or_else(String::new, |mut all| all.swap_remove(stack).name)
    }

    /// "tube 3", or "stack C".
    pub(crate) fn stack_words(&self, stack: usize) -> Words {
        let name = self.stack_name(stack);
        match name.parse::<u64>() {
            Ok(_) => words!("tube {name}", "{name} 号管"),
            Err(_) => words!("stack {name}", "{name} 堆"),
        }
    }

    /// For a question whose answer would depend on what is hidden.
    pub(crate) fn check_nothing_hidden(&self) -> Result<(), Error> {
        if !self.has_hidden() {
            return Ok(());
        }
        let cause = words!(
            "some layers are hidden, so nothing about this level can be proven or counted",
            "还有看不见的格子，所以这一关的任何结论都无法证明，也无法计数"
        );
        Err(Error::new(cause).hint(words!(
            "uncover them with plain `solve` or with `play`, then write their colours in the level",
            "请先用不带其他要求的 `solve` 或用 `play` 把它们翻出来，再把颜色写进关卡"
        )))
    }
}

impl Solver {
    /// What [`Self::solve`] gives for a puzzle that has hidden layers.
    pub(crate) fn uncover(&self, puzzle: &Puzzle) -> Result<Answer<Solution>, Error> {
        if let Some(stack) = puzzle.uncovered() {
            let cause = words!(
                "{stack} has a hidden layer on top, where it would show",
                "{stack}最上面的格子应当是看得见的，却没有写出颜色",
                stack = puzzle.stack_words(stack)
            );
            return Err(Error::new(cause).hint(words!(
                "write the colour that you see there; each tube is written from the bottom up, so hidden layers come first",
                "请写上你在那里看到的颜色；每根管是从下往上写的，看不见的格子应当写在前面"
            )));
        }
        let (verdict, proof) = match fewest_search::uncover(puzzle.model(), &self.budget()) {
            Ok(Uncovering::Plan {
                moves,
                guesses,
                solvable,
            }) => {
                let (moves, end) = puzzle.partial_solution(&moves)?;
                let stack = puzzle
                    .hiding_stacks()
                    .and_then(|it| it.uncovered(end.values()));
                let stack = stack.ok_or_else(crate::answers::solution::rejected)?;
                let proof = prospect(&puzzle.stack_words(stack), guesses, solvable);
                let uncover = Uncover {
                    moves,
                    position: puzzle.inner().position_text(&end),
                    stack: puzzle.stack_name(stack),
                    guesses,
                    solvable,
                };
                (Verdict::Uncover(Box::new(uncover)), proof)
            }
            Ok(Uncovering::Lost) => (
                Verdict::Unsolvable,
                words!(
                    "Unsolvable from here, whatever is hidden: no moves reach the goal or uncover another layer. Start the level again, and write in the colours that you have seen.",
                    "无论看不见的格子是什么，从这里都无解：怎么走都到不了目标，也翻不出新的格子。请重新开始这一关，并把已经见过的颜色写进去。"
                ),
            ),
            Ok(Uncovering::Undecided) => return Err(undecided()),
            Err(Halt::Fault(fault)) => return Err(puzzle.fault(fault)),
            Err(Halt::Limit(limit)) => {
                let stop = fewest_search::Verdict::Stopped(Stop {
                    limit,
                    lower_bound: 0,
                    best: None,
                });
                return self.answer(puzzle, Scope::default(), Ok(stop), Ok);
            }
        };
        Ok(Answer {
            notes: self.notes(puzzle, &verdict),
            label: puzzle.label().clone(),
            verdict,
            proof: proof.get(self.lang).to_owned(),
            proof_words: proof,
            zero: None,
        })
    }
}

fn prospect(stack: &Words, guesses: usize, solvable: usize) -> Words {
    let odds = match solvable {
        _ if guesses == 0 => Words::default(),
        0 => words!(
            " None of {guesses} guesses at the rest could be solved from here, so the level may have to be started again; what you see now will help then.",
            "对其余格子的 {guesses} 种猜测，从这里都没能解出，可能需要重新开始这一关；现在翻出的颜色到时候用得上。"
        ),
        _ => words!(
            " The level stays solvable for {solvable} of {guesses} guesses at the rest.",
            "对其余格子的 {guesses} 种猜测中，有 {solvable} 种在这之后仍然有解。"
        ),
    };
    words!(
        "Nothing is proven while layers are hidden. These moves uncover one in {stack}.{odds}",
        "还有看不见的格子，所以没有任何证明。这几步会翻出 {stack}里的一格。{odds}",
        stack,
        odds
    )
}

fn undecided() -> Error {
    let cause = words!(
        "no hidden layer can be uncovered, and whether the goal can be reached depends on them",
        "任何看不见的格子都翻不出来，而能否到达目标又取决于它们"
    );
    Error::new(cause).hint(words!(
        "check that the empty tubes are written too",
        "请检查空管是不是也写出来了"
    ))
}
