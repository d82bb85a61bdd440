//! Puzzles and solutions as SVG.

use crate::{Error, Lang, Puzzle, Solution, phrases};
use fewest_draw::{Page, Panel, Theme};
use fewest_puzzle::{Words, words};
use fewest_scene::Scene;

/// Enough for a Tower of Hanoi of ten discs. No viewer copes with many more.
const MOST_MOVES: usize = 1100;
const MOST_GOALS: usize = 5;

impl Puzzle {
    /// The start and the goal, as the text of an SVG file.
    ///
    /// ```
    /// let svg = fewest::Puzzle::load("klotski")?.svg(fewest::Lang::En);
    /// assert!(svg.starts_with("<svg"));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn svg(&self, lang: Lang) -> String {
        Artist::new(self, lang).ends()
    }

    /// A numbered sheet of every move of `solution`, with arrows, as the text of an SVG file.
    ///
    /// # Errors
    /// If it is not a solution of this puzzle, or has more than 1,100 moves.
    pub fn solution_svg(&self, solution: &Solution, lang: Lang) -> Result<String, Error> {
        Artist::new(self, lang).sheet(solution)
    }

    /// `solution` as an SVG file that plays itself in a loop.
    ///
    /// # Errors
    /// As for [`Self::solution_svg`].
    pub fn animation_svg(&self, solution: &Solution, lang: Lang) -> Result<String, Error> {
        Ok(Artist::new(self, lang).film(solution)?.svg())
    }
}

/// Gives a puzzle's scenes their titles and captions.
pub(crate) struct Artist<'a> {
    pub puzzle: &'a Puzzle,
    pub lang: Lang,
    pub theme: Theme,
}

impl<'a> Artist<'a> {
    pub fn new(puzzle: &'a Puzzle, lang: Lang) -> Self {
        let theme = Theme::Auto;
        Self {
            puzzle,
            lang,
            theme,
        }
    }

    pub fn say(&self, words: Words) -> String {
        words.get(self.lang).to_owned()
    }

    pub fn goals(&self) -> Vec<Scene> {
        let mut goals = self.puzzle.inner().goal_scenes();
        goals.truncate(MOST_GOALS);
        goals
    }

    pub fn page(&self, notes: Vec<String>) -> Page {
        let only_goal = <[Scene; 1]>::try_from(self.goals()).ok();
        Page {
            title: self.puzzle.title().to_owned(),
            notes,
            goal: only_goal.map(|[goal]| goal),
            theme: self.theme,
        }
    }

    fn still(&self, scene: Scene, caption: Words) -> Panel {
        Panel {
            scene,
            arrival: None,
            caption: self.say(caption),
        }
    }

    fn start(&self) -> Panel {
        let rules = self.puzzle.inner();
        self.still(rules.scene(rules.start()), words!("Start", "起始"))
    }

    pub fn ends(&self) -> String {
        let mut panels = vec![self.start()];
        for goal in self.goals() {
            let caption = match panels.len() {
                1 => words!("Goal", "目标"),
                _ => words!("or this goal", "或者这个目标"),
            };
            panels.push(self.still(goal, caption));
        }
        let condition = self.puzzle.inner().goal_when();
        let note = condition.map(|text| self.say(words!("Goal: {text}", "目标：{text}")));
        self.page(Vec::from_iter(note)).sheet(&panels)
    }

    pub fn sheet(&self, solution: &Solution) -> Result<String, Error> {
        let unit_costs = self.puzzle.model().has_unit_costs();
        let size = phrases::size(solution.length, solution.cost, unit_costs);
        Ok(self
            .page(vec![self.say(size)])
            .sheet(&self.panels(solution)?))
    }

    pub fn film(&self, solution: &Solution) -> Result<fewest_draw::Film, Error> {
        Ok(self.page(Vec::new()).film(&self.panels(solution)?))
    }

    /// Replays the solution, since a caller may pass one that another puzzle gave.
    fn panels(&self, solution: &Solution) -> Result<Vec<Panel>, Error> {
        let rules = self.puzzle.inner();
        if solution.steps.len() > MOST_MOVES {
            let cause = words!(
                "this solution has {length} moves, and a picture holds at most {MOST_MOVES}",
                "这个解有 {length} 步，而一幅图最多只能画 {MOST_MOVES} 步",
                length = solution.steps.len(),
            );
            let hint = words!(
                "draw a smaller case of the puzzle",
                "请换一个规模更小的情形来画"
            );
            return Err(Error::new(cause).hint(hint));
        }
        let path: Vec<_> = solution
            .states
            .iter()
            .map(|state| state.values().to_vec())
            .collect();
        let replayed = match solution.states.first() == Some(rules.start()) {
            true => rules.model().replay(&path[0], &path),
            false => Ok(None),
        };
        let steps = replayed
            .map_err(|fault| self.puzzle.fault(fault))?
            .ok_or_else(|| {
                let cause = words!(
                    "this solution belongs to another puzzle",
                    "这个解属于另一个谜题"
                );
                Error::new(cause).hint(words!("solve this puzzle first", "请先求解这个谜题"))
            })?;
        let mut panels = vec![self.start()];
        let mut state = rules.start().clone();
        for (step, number) in steps.iter().zip(1..) {
            let after = rules.after(&state, step);
            panels.push(Panel {
                scene: rules.scene(&after),
                arrival: Some(rules.motion(&state, step)),
                caption: format!(
                    "{number}. {}",
                    rules.step_words(&state, step).get(self.lang)
                ),
            });
            state = after;
        }
        Ok(panels)
    }
}
