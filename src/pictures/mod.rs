//! Puzzles and solutions as pictures.

pub(crate) mod dot;
mod file;
mod gauge;
mod graph;

pub(crate) use file::{Format, Subject, Undrawn};

use crate::{Error, Lang, Limit, Puzzle, Solution, Solver, Words, answers::phrases, words};
use fewest_draw::{Drawing, Film, Meter, Page, Panel, Theme};
use fewest_model::Step;
use fewest_puzzle::State;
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
        unmetered(|meter| Artist::new(self, lang).ends(meter)).svg()
    }
}

impl Solver {
    /// Written moves as the text of an SVG file, a numbered sheet or an animation,
    /// within this solver's limits. The inner error is a limit that stopped the drawing.
    ///
    /// # Errors
    /// If the moves are no solution, or are more than 1,100.
    pub fn draw_moves(
        &self,
        puzzle: &Puzzle,
        moves: &[impl AsRef<str>],
        animated: bool,
    ) -> Result<Result<String, Limit>, Error> {
        let solution = puzzle.read_solution(moves)?;
        check_length(&solution)?;
        let (artist, mut gauge) = (Artist::new(puzzle, self.lang), self.gauge());
        Ok(match animated {
            true => (gauge.run(|meter| artist.film(&solution, None, meter)))
                .and_then(|film| gauge.film_svg(film)),
            false => (gauge.run(|meter| artist.sheet(&solution, None, meter)))
                .and_then(|sheet| gauge.svg(&sheet)),
        })
    }
}

pub(crate) fn unmetered<T>(draw: impl FnOnce(Meter) -> Option<T>) -> T {
    draw(&mut |_| true).expect("only a meter ends a drawing")
}

/// The usual names of a river's banks in `lang`, as the words for its moves have them.
pub(crate) fn translated(mut scene: Scene, lang: Lang) -> Scene {
    if let (Scene::River(river), Lang::Zh) = (&mut scene, lang) {
        for bank in &mut river.banks {
            let name = match bank.name.as_str() {
                "near" => "此岸",
                "far" => "对岸",
                "left" => "左岸",
                "right" => "右岸",
                "island" => "小岛",
                _ => continue,
            };
            bank.name = name.into();
        }
    }
    scene
}

fn check_length(solution: &Solution) -> Result<(), Error> {
    let length = solution.move_count();
    if length <= MOST_MOVES {
        return Ok(());
    }
    let cause = words!(
        "this solution has {length} moves, and a picture holds at most {MOST_MOVES}",
        "这个解有 {length} 步，而一幅图最多只能画 {MOST_MOVES} 步"
    );
    Err(Error::new(cause).hint(words!(
        "draw a smaller case of the puzzle",
        "请换一个规模更小的情形来画"
    )))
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

    fn say(&self, words: Words) -> String {
        words.get(self.lang).to_owned()
    }

    pub fn goals(&self) -> Vec<Scene> {
        let mut goals = self.puzzle.inner().goal_scenes();
        goals.truncate(MOST_GOALS);
        goals
            .into_iter()
            .map(|goal| translated(goal, self.lang))
            .collect()
    }

    pub fn page(&self, notes: Vec<String>) -> Page {
        let only_goal = <[Scene; 1]>::try_from(self.goals()).ok();
        Page {
            title: self.puzzle.title_in(self.lang).to_owned(),
            notes,
            goal: only_goal.map(|[goal]| goal),
            theme: self.theme,
        }
    }

    fn still(&self, scene: Scene, caption: Words) -> Panel {
        Panel {
            scene: translated(scene, self.lang),
            arrival: None,
            caption: self.say(caption),
        }
    }

    pub fn start(&self) -> Panel {
        let rules = self.puzzle.inner();
        self.still(rules.scene(rules.start()), words!("Start", "起始"))
    }

    fn ends(&self, meter: Meter) -> Option<Drawing> {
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
        self.page(Vec::from_iter(note)).sheet(panels, meter)
    }

    fn sheet(&self, solution: &Solution, caveat: Option<Words>, meter: Meter) -> Option<Drawing> {
        let size = phrases::size(solution.length, solution.cost, self.puzzle.has_unit_costs());
        let notes = [size].into_iter().chain(caveat).map(|note| self.say(note));
        self.page(notes.collect())
            .sheet(self.panels(solution), meter)
    }

    fn film(&self, solution: &Solution, caveat: Option<Words>, meter: Meter) -> Option<Film> {
        let notes = Vec::from_iter(caveat.map(|note| self.say(note)));
        self.page(notes).film(self.panels(solution), meter)
    }

    /// Each move in words.
    #[cfg(feature = "cli")]
    pub fn move_words(&self, solution: &Solution) -> impl Iterator<Item = String> {
        let turns = solution.trail.turns(self.puzzle).zip(solution.texts());
        turns.map(|((before, step, _), text)| self.told(&before, &step, &text))
    }

    /// The words for the move that is written as `text`.
    fn told(&self, before: &State, step: &Step, text: &str) -> String {
        let words = self.say(self.puzzle.inner().step_words(before, step));
        // Words that are only a name do not say which move of that name it is.
        match text.rsplit_once('~') {
            Some((name, rank)) if words.replace(' ', "_") == name => format!("{words}~{rank}"),
            _ => words,
        }
    }

    /// The start and the position after each move, made as they are asked for.
    pub fn panels(&self, solution: &Solution) -> impl Iterator<Item = Panel> {
        let rules = self.puzzle.inner();
        let turns = solution.trail.turns(self.puzzle).zip(solution.marks());
        let moves =
            turns
                .zip(solution.texts())
                .map(move |(((before, step, after), mark), text)| {
                    let words = self.told(&before, &step, &text);
                    Panel {
                        scene: translated(rules.scene(&after), self.lang),
                        arrival: Some(rules.motion(&before, &step)),
                        caption: format!("{} {words}", self.say(mark)),
                    }
                });
        [self.start()].into_iter().chain(moves)
    }
}
