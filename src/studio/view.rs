//! What a page should show of a game.

use crate::pictures::{Artist, translated};
use crate::play::player::Player;
use crate::play::wording::Wording;
use crate::{Lang, Words};
use fewest_draw::Page;
use fewest_scene::{Motion, Scene, Spot};
use serde_json::{Value, json};

/// How much of a game's line, and of its legal moves, a page is sent in words.
const LONGEST_LINE: usize = 2000;
const MOST_LISTED: usize = 400;

pub struct Stage {
    pub lang: Lang,
    pub wording: Wording,
    /// How many tubes stand in each row of the player's own game.
    rows: Vec<usize>,
    page: Page,
}

fn names(spots: &[Spot]) -> Vec<String> {
    spots.iter().map(Spot::to_string).collect()
}

impl Stage {
    pub fn new(artist: &Artist, rows: Vec<usize>) -> Self {
        Self {
            lang: artist.lang,
            wording: Wording::new(artist.puzzle, artist.lang),
            rows,
            page: artist.page(Vec::new()),
        }
    }

    /// Whether the picture itself changes with what is held.
    pub fn shows_held(scene: &Scene) -> bool {
        matches!(scene, Scene::River(_))
    }

    /// `scene` as the player knows it.
    fn dressed(&self, mut scene: Scene) -> Scene {
        if let Scene::Stacks(stacks) = &mut scene {
            stacks.rows.clone_from(&self.rows);
        }
        self.wording.scene(translated(scene, self.lang))
    }

    pub fn picture(&self, scene: &Scene) -> String {
        self.page.bare(&self.dressed(scene.clone()))
    }

    pub fn still(&self, player: &Player) -> String {
        let scene = self.dressed(player.scene());
        let Scene::River(river) = &scene else {
            return self.page.playable(&scene, None);
        };
        let mut load = vec![0; river.travellers.len()];
        for spot in player.held() {
            if let Spot::Traveller { name, .. } = spot {
                load[name] += 1;
            }
        }
        self.page.boarding(river, &load)
    }

    pub fn moving(&self, player: &Player, before: Scene, motion: &Motion) -> String {
        let [before, after] = [before, player.scene()].map(|it| self.dressed(it));
        self.page.playable(&after, Some((&before, motion)))
    }

    /// What followed a move that the player has already carried out by dragging, if anything did.
    pub fn aftermath(&self, player: &Player, before: Scene, mut motion: Motion) -> Option<String> {
        let (Scene::Board(mut board), Motion::Board { phases, .. }) = (before, &mut motion) else {
            return None;
        };
        board.contents = (phases.len() > 1).then(|| phases.remove(0))?.contents;
        Some(self.moving(player, Scene::Board(board), &motion))
    }

    /// A move on offer, with the spots that make it.
    pub fn step(&self, player: &Player, step: usize) -> Value {
        let session = player.session();
        json!({
            "text": player.text(step),
            "words": self.wording.step(session.puzzle(), session.state(), player.step(step)),
            "spots": names(&player.spots_of(step)),
            "target": player.target_of(step).map(|spot| spot.to_string()),
        })
    }

    pub fn view(&self, player: &Player, svg: Option<String>, moved: bool) -> Value {
        let session = player.session();
        let line = session.line().iter().take(LONGEST_LINE).enumerate();
        let line = line.map(|(index, turn)| {
            let before = session.state_after(index);
            let words = self.wording.step(session.puzzle(), before, &turn.step);
            json!({ "text": turn.text, "words": words })
        });
        let beyond = session.line().iter().skip(LONGEST_LINE);
        let legal = (0..player.legal().min(MOST_LISTED)).map(|step| self.step(player, step));
        let say = |words: &Words| self.wording.say(words, &player.scene());
        // Moves that one gesture makes may differ only in their details.
        let choices = player.choices.iter().map(|&step| {
            let rules = session.puzzle().inner();
            let mut choice = self.step(player, step);
            choice["words"] = say(&rules.spoken_words(session.state(), player.step(step))).into();
            choice
        });
        json!({
            "svg": svg,
            "moved": moved,
            "at": session.turns().len(),
            "length": session.line().len(),
            "cost": session.cost(),
            "solved": session.is_solved(),
            "line": Vec::from_iter(line),
            "beyond": Vec::from_iter(beyond.map(|turn| &turn.text)),
            "upcoming": player.upcoming().map(|step| self.step(player, step)),
            "legal": Vec::from_iter(legal),
            "legalCount": player.legal(),
            "choices": Vec::from_iter(choices),
            "refusal": player.refusal.as_ref().map(say),
            "steers": player.steers(),
            "hasKeys": matches!(player.scene(), Scene::Screen(_)),
            "action": player.action(),
            "held": names(&player.held()),
            "movable": names(&player.movable()),
            "targets": names(&player.targets()),
        })
    }
}
