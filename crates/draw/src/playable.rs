//! A scene for a web page to play on.

use crate::figure::Figure;
use crate::film::{Timeline, duration};
use crate::page::Page;
use crate::pen::{Pen, Style, point};
use fewest_scene::{Motion, River, Scene};

const MARGIN: f64 = 8.0;
/// A player's own moves are shown faster than a film's.
const HASTE: f64 = 0.55;

impl Page {
    /// `scene` alone, with a `data-spot` shape over each spot and `data-piece` on what stands
    /// there. Given the scene before and the step from it, the picture plays that step once.
    pub fn playable(&self, scene: &Scene, arrival: Option<(&Scene, &Motion)>) -> String {
        let goal = self.goal.as_ref();
        let first = match arrival {
            // The player has already put the travellers in the boat.
            Some((Scene::River(river), Motion::River { load, .. })) => Figure::boarded(river, load),
            _ => Figure::new(arrival.map_or(scene, |(before, _)| before), None, goal),
        };
        let mut timeline = Timeline::new(&first);
        let (mut figure, seconds) = match arrival {
            Some((_, motion)) => {
                let mut figure = first.next(scene, Some(motion), goal);
                if let Scene::River(_) = scene {
                    figure
                        .carried
                        .iter_mut()
                        .for_each(|carry| _ = carry.route.remove(0));
                }
                let seconds = duration(&figure) * HASTE;
                timeline.cut_to(&figure, 0.0..seconds);
                (figure, seconds)
            }
            None => (first, 0.0),
        };
        figure.add_buttons(scene);
        self.staged(&figure, &timeline, seconds)
    }

    /// `scene` alone and without buttons, only to look at.
    pub fn bare(&self, scene: &Scene) -> String {
        let figure = Figure::new(scene, None, self.goal.as_ref());
        self.staged(&figure, &Timeline::new(&figure), 0.0)
    }

    /// As [`Self::playable`], for a river with `load` in its boat: how many of each name.
    pub fn boarding(&self, river: &River, load: &[u64]) -> String {
        let figure = Figure::boarded(river, load);
        self.staged(&figure, &Timeline::new(&figure), 0.0)
    }

    fn staged(&self, figure: &Figure, timeline: &Timeline, seconds: f64) -> String {
        let mut stage = figure.back.clone();
        stage.append(&timeline.played(seconds + 0.1, false));
        stage.append(&figure.front);
        for area in &figure.areas {
            let class = area
                .class
                .map_or(String::new(), |class| format!(r#" class="{class}""#));
            stage.markup(format_args!(r#"<g data-spot="{}"{class}>"#, area.spot));
            stage.title(&area.name);
            match area.round {
                true => stage.circle(area.centre, area.size.x / 2.0 - 1.5, Style::default()),
                false => stage.tile(
                    area.centre,
                    area.size - point(3.0, 3.0),
                    8.0,
                    Style::default(),
                ),
            }
            stage.markup(format_args!("</g>"));
        }
        let margin = point(MARGIN, MARGIN);
        let size = figure.size + margin * 2.0;
        let mut pen = Pen::open_document(size, &self.title, self.theme);
        pen.append(&Pen::paper(size));
        pen.place(&stage, margin);
        pen.close_document()
    }
}
