//! The game's screen: board, goal, moves, standing and keys.

use super::canvas::{Canvas, Targets};
use super::game::{Game, Target};
use super::table::{Table, beyond, columns};
use crate::{Verdict, Words, answers::phrases, words};
use fewest_draw::text::{Picture, plain, width};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

struct Screen<'a, 'f> {
    canvas: Canvas<'a, 'f, Target>,
    game: &'a Game,
}

/// Draws the game, and gives what can be clicked.
pub fn draw(frame: &mut Frame, game: &Game) -> Targets<Target> {
    let whole = frame.area().inner(Margin::new(1, 0));
    let puzzle = game.player.session().puzzle();
    let about = plain(
        &puzzle
            .about_in(game.style.lang)
            .unwrap_or("")
            .replace('\n', " "),
    )
    .into_owned();
    let about_rows = width(&about).div_ceil(usize::from(whole.width.saturating_sub(8).max(1)));
    let about_rows = about_rows.min(usize::from(whole.height / 6)) as u16;
    let lay_out = |about_rows| {
        let heights = [1, about_rows, 1, 2].map(Constraint::Length);
        let rest = [Constraint::Fill(1), Constraint::Length(2)];
        let areas: [Rect; 6] = Layout::vertical([&heights[..], &rest].concat()).areas(whole);
        (areas, Table::new(game, areas[4]))
    };
    let with_rules = Some(lay_out(about_rows)).filter(|(_, table)| table.fits);
    let ([title, rules, standing, message, _, keys], table) =
        with_rules.unwrap_or_else(|| lay_out(0));
    frame.render_widget(
        plain(puzzle.title_in(game.style.lang)).as_ref().bold(),
        title,
    );
    frame.render_widget(Paragraph::new(about).wrap(Wrap::default()).dim(), rules);
    let canvas = Canvas::new(frame, game.style);
    let mut screen = Screen { canvas, game };
    screen.standing(standing);
    screen.message(message);
    screen.table(&table);
    screen.keys(keys, table.fits);
    screen.canvas.targets
}

impl Screen<'_, '_> {
    fn say(&self, words: Words) -> String {
        self.game.style.say(words)
    }

    fn standing(&mut self, area: Rect) {
        let (session, adviser) = (self.game.player.session(), &self.game.adviser);
        let unit_costs = session.puzzle().has_unit_costs();
        let (used, best) = (
            session.cost(),
            adviser.best.map_or("?".into(), |best| best.to_string()),
        );
        let score = match unit_costs {
            true => words!(
                "Moves: {used}   Best: {best}   ",
                "已走：{used}   最少：{best}   "
            ),
            false => words!(
                "Cost: {used}   Best: {best}   ",
                "代价：{used}   最少：{best}   "
            ),
        };
        let (outlook, colour) = match adviser.advice.as_ref().map(|answer| &answer.verdict) {
            _ if session.is_solved() && adviser.best == Some(used) => (
                words!(
                    "Solved, and it cannot be done better!",
                    "完成，而且是最优解！"
                ),
                Color::Green,
            ),
            _ if session.is_solved() => (words!("Solved!", "完成！"), Color::Green),
            None => (words!("Thinking...", "思考中……"), Color::Reset),
            Some(Verdict::Solved(hint)) => {
                let left = phrases::cost(hint.cost, unit_costs);
                (words!("{left} to go", "还需 {left}", left), Color::Reset)
            }
            Some(Verdict::Unsolvable) => (
                words!(
                    "The goal is out of reach from here",
                    "从这里已经无法达到目标"
                ),
                Color::Red,
            ),
            Some(_) if let Some(hint) = adviser.advice.as_ref().and_then(|it| it.advice()) => (
                words!(
                    "At most {left} to go (not proven)",
                    "至多还需 {left}（未证明最短）",
                    left = phrases::cost(hint.cost, unit_costs)
                ),
                Color::Yellow,
            ),
            Some(_) => (
                words!(
                    "Distance unknown: a limit was met",
                    "距离未知：搜索达到了限制"
                ),
                Color::Yellow,
            ),
        };
        let line = Line::from(vec![
            self.say(score).into(),
            Span::styled(self.say(outlook), self.canvas.tint(colour).bold()),
        ]);
        self.canvas.frame.render_widget(line, area);
    }

    fn message(&mut self, area: Rect) {
        let (player, lang) = (&self.game.player, self.game.style.lang);
        let made = player.session().turns().len();
        let (text, colour) = if let Some(refusal) = &player.refusal {
            (self.say(refusal.clone()), Color::Red)
        } else if let Some(step) = self.game.hinted() {
            let step = player.words(step, lang);
            let hint = words!(
                "Hint: {step} (Enter makes it)",
                "提示：{step}（按 Enter 走这一步）"
            );
            (self.say(hint), Color::Yellow)
        } else if made > 0 {
            (
                format!("{made}. {}", plain(&player.turn_words(made - 1, lang))),
                Color::Reset,
            )
        } else {
            return;
        };
        let paragraph = Paragraph::new(text)
            .wrap(Wrap::default())
            .style(self.canvas.tint(colour));
        self.canvas.frame.render_widget(paragraph, area);
    }

    fn table(&mut self, table: &Table) {
        self.picture(table.board_area, &table.board, true);
        self.list(table.list_area);
        let heading = self.say(words!("Goal", "目标"));
        self.canvas
            .put(table.goal_area, &heading, Style::new().dim(), None);
        let mut below = beyond(table.goal_area, 0, 1);
        if let Some(goal) = &table.goal {
            self.picture(below, goal, false);
            below = beyond(below, 0, columns(goal.height()));
        }
        let (_, condition) = self.game.player.goal();
        let condition = Paragraph::new(plain(condition.unwrap_or("")));
        self.canvas
            .frame
            .render_widget(condition.wrap(Wrap::default()), below);
    }

    fn picture(&mut self, area: Rect, picture: &Picture, live: bool) {
        let (game, player) = (self.game, &self.game.player);
        let (held, targets) = (player.held(), player.targets());
        let chosen = game.chosen().filter(|_| held.is_empty());
        let chosen = chosen.map_or(Vec::new(), |step| player.spots_of(step));
        for line in 0..picture.height().min(area.height.into()) {
            let mut rest = beyond(area, 0, line as u16);
            for (text, ink) in picture.line(line) {
                let spot = ink.spot.filter(|_| live);
                let mut style = self.canvas.look(ink, live);
                let mut text = text.to_owned();
                match spot {
                    Some(spot) if held.contains(&spot) => style = Style::new().reversed().bold(),
                    // Paint must stay its own colour.
                    Some(spot) if targets.contains(&spot) && ink.painted => {
                        style = style.underlined()
                    }
                    Some(spot) if targets.contains(&spot) => {
                        style = self.canvas.tint(Color::Green).reversed()
                    }
                    Some(spot) if chosen.contains(&spot) => {
                        style = style.not_dim().bold().underlined()
                    }
                    _ => {}
                }
                if game.on_board && !game.is_walking() && spot.is_some() && spot == game.cursor {
                    text = pointed_at(&text);
                    style = style.not_dim().bold().underlined();
                }
                rest = self.canvas.put(rest, &text, style, spot.map(Target::Spot));
            }
        }
    }

    fn list(&mut self, area: Rect) {
        let (game, listed) = (self.game, self.game.listed());
        let heading = match game.player.choices[..] {
            [] if listed.is_empty() => words!("No moves", "无步可走"),
            [] => words!("Legal moves", "可走的步"),
            _ => words!("Which move?", "走哪一步？"),
        };
        self.canvas
            .put(area, &self.say(heading), Style::new().dim(), None);
        let (rows, chosen) = (usize::from(area.height.saturating_sub(1)), game.chosen());
        let place = listed.iter().position(|&step| Some(step) == chosen);
        let first = (place.unwrap_or(0) + 1).saturating_sub(rows);
        for (index, &step) in listed.iter().enumerate().skip(first).take(rows) {
            let key = if index < 9 {
                (index + 1).to_string()
            } else {
                " ".into()
            };
            let (mark, style) = match place == Some(index) {
                true => ('>', Style::new().bold()),
                false => (' ', Style::new()),
            };
            let text = format!(
                "{mark} {key}  {}",
                plain(&game.player.words(step, game.style.lang))
            );
            let row = beyond(area, 0, columns(index - first + 1));
            self.canvas.put(row, &text, style, Some(Target::Step(step)));
        }
    }

    fn keys(&mut self, area: Rect, fits: bool) {
        let help = match self.game.is_walking() {
            true if self.game.player.action().is_some() => words!(
                "Play with the arrows, and X for action. Tab: between list and board.",
                "用方向键操作，X 是动作键。Tab：在列表和棋盘之间切换。"
            ),
            true => words!(
                "Walk with the arrows, or click. Tab: between list and board.",
                "用方向键走，也可以点击。Tab：在列表和棋盘之间切换。"
            ),
            false => words!(
                "Click or drag, or use the arrows and Enter. Tab: between list and board.",
                "可以点击、拖动，或用方向键加 Enter。Tab：在列表和棋盘之间切换。"
            ),
        };
        let cut = words!(
            "Enlarge the terminal to see it all.",
            "请放大终端，才能显示完整。"
        );
        match fits {
            true => self
                .canvas
                .put(area, &self.say(help), Style::new().dim(), None),
            false => self
                .canvas
                .put(area, &self.say(cut), self.canvas.tint(Color::Yellow), None),
        };
        let keys = [
            ('h', words!("hint", "提示")),
            ('u', words!("undo", "撤销")),
            ('r', words!("redo", "重做")),
            ('n', words!("restart", "重来")),
            ('q', words!("quit", "退出")),
        ];
        let mut rest = beyond(area, 0, 1);
        for (key, name) in keys {
            rest = self
                .canvas
                .key(rest, &key.to_string(), name, Target::Key(key));
        }
    }
}

/// A cell with the cursor in its margins, where it has them.
fn pointed_at(text: &str) -> String {
    let inside = text
        .strip_prefix([' ', '['])
        .and_then(|rest| rest.strip_suffix([' ', ']']));
    inside.map_or(text.into(), |inside| format!(">{inside}<"))
}
