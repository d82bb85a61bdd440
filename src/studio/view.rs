//! What a page should show of a game.

use crate::Lang;
use crate::pictures::{Artist, translated};
use crate::play::player::Player;
use fewest_draw::Page;
use fewest_scene::{Motion, Scene, Spot};
use serde_json::{Value, json};

/// How much of a game's line, and of its legal moves, a page is sent in words.
const LONGEST_LINE: usize = 2000;
const MOST_LISTED: usize = 400;

pub struct Stage {
    pub lang: Lang,
    page: Page,
}

fn names(spots: &[Spot]) -> Vec<String> {
    spots.iter().map(Spot::to_string).collect()
}

impl Stage {
    pub fn new(artist: &Artist) -> Self {
        Self {
            lang: artist.lang,
            page: artist.page(Vec::new()),
        }
    }

    /// Whether the picture itself changes with what is held.
    pub fn shows_held(scene: &Scene) -> bool {
        matches!(scene, Scene::River(_))
    }

    pub fn picture(&self, scene: &Scene) -> String {
        self.page.bare(scene)
    }

    pub fn still(&self, player: &Player) -> String {
        let scene = translated(player.scene(), self.lang);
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
        let [before, after] = [before, player.scene()].map(|it| translated(it, self.lang));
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
        json!({
            "text": player.text(step),
            "words": player.words(step, self.lang),
            "spots": names(&player.spots_of(step)),
            "target": player.target_of(step).map(|spot| spot.to_string()),
        })
    }

    pub fn view(&self, player: &Player, svg: Option<String>, moved: bool) -> Value {
        let session = player.session();
        let line = session.line().iter().take(LONGEST_LINE).enumerate();
        let line = line.map(|(index, turn)| json!({ "text": turn.text, "words": player.turn_words(index, self.lang) }));
        let beyond = session.line().iter().skip(LONGEST_LINE);
        let legal = (0..player.legal().min(MOST_LISTED)).map(|step| self.step(player, step));
        let choices = player.choices.iter().map(|&step| self.step(player, step));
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
            "refusal": player.refusal.as_ref().map(|why| why.get(self.lang)),
            "steers": player.steers(),
            "held": names(&player.held()),
            "movable": names(&player.movable()),
            "targets": names(&player.targets()),
        })
    }
}
