//! The order of play, which the interpreter and the fast engine share: groups, loops, rigid
//! failures, commands and `again`. They differ in how they hold a board, match a rule and move objects.

use crate::game::Switches;
use crate::rule::{Commands, Group, Phase};
use crate::{Key, Situation};

/// After so many rounds the language gives up on a group or a loop, and play goes on.
const MOST_ROUNDS: usize = 200;

/// The most turns that one key may set off without repeating itself.
pub const MOST_TURNS: usize = 20_000;

/// A key set off more than [`MOST_TURNS`], so it is not known whether they end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLong;

/// A board in the middle of a turn.
pub(crate) trait Table {
    type Rule;
    type Board: Clone + Eq;

    /// Takes this board with nothing moving, and marks the players with `key`.
    fn begin(&mut self, board: &Self::Board, key: Option<Key>);

    /// Applies a rule at each of its matches, and says whether that changed anything.
    fn apply(&mut self, rule: &Self::Rule, rigid_bit: u32, commands: &mut Commands) -> bool;

    /// Moves what can move, and clears all marks. Gives the rigid groups whose moves failed.
    fn move_objects(&mut self) -> u32;

    /// Whether there were players at [`Self::begin`], and each of their cells still has one.
    fn players_stayed(&self) -> bool;

    /// Writes the board, and says whether it differs from what was there.
    fn store(&self, board: &mut Self::Board) -> bool;

    fn meets_win_conditions(&self) -> bool;
}

pub(crate) struct Referee<'a, T: Table> {
    pub table: T,
    pub phases: &'a [Phase<T::Rule>; 2],
    pub switches: Switches,
}

/// Why a turn is played.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Pressed(Key),
    Again,
    /// `run_rules_on_level_start`, which cannot win.
    Opening,
    /// The same after a `restart`. It cannot restart, and only the win conditions can win.
    Reopening,
}

impl<T: Table> Referee<'_, T> {
    /// Plays a key with its `again` turns. False if they never end; `now` is then of no use.
    pub fn press(&mut self, now: &mut Situation<T::Board>, key: Key) -> Result<bool, TooLong> {
        self.play(now, Occasion::Pressed(key))
    }

    /// The same for what happens before the first key.
    pub fn open(&mut self, now: &mut Situation<T::Board>) -> Result<bool, TooLong> {
        match self.switches.runs_rules_at_start {
            true => self.play(now, Occasion::Opening),
            false => Ok(true),
        }
    }

    /// Finds a cycle by Brent's method.
    fn play(&mut self, now: &mut Situation<T::Board>, mut why: Occasion) -> Result<bool, TooLong> {
        let mut landmark = None;
        for turns in 1..=MOST_TURNS {
            match self.turn(now, why) {
                Some(next) => why = next,
                None => return Ok(true),
            }
            if matches!(&landmark, Some((then, cause)) if *cause == why && then == now) {
                return Ok(false);
            } else if turns >= 8 && turns.is_power_of_two() {
                landmark = Some((now.clone(), why));
            }
        }
        Err(TooLong)
    }

    /// Plays one turn, and says why another follows.
    fn turn(&mut self, now: &mut Situation<T::Board>, why: Occasion) -> Option<Occasion> {
        let key = match why {
            Occasion::Pressed(key) => Some(key),
            _ => None,
        };
        let commands = self.run_rules(&now.board, key);
        let is_cancelled = commands.has(Commands::CANCEL)
            || self.switches.requires_movement && self.table.players_stayed();
        let has_changed = !is_cancelled && self.table.store(&mut now.board);
        if is_cancelled || commands.has(Commands::RESTART) {
            if why != Occasion::Reopening {
                if is_cancelled {
                    return None;
                }
                now.board.clone_from(&now.saved);
                if self.switches.runs_rules_at_start {
                    return Some(Occasion::Reopening);
                }
            }
            // The win conditions are tested on the board that a restart leaves.
            self.table.begin(&now.board, None);
            now.is_won = self.table.meets_win_conditions();
            return None;
        }
        now.is_won = match why {
            Occasion::Opening => false,
            Occasion::Reopening => self.table.meets_win_conditions(),
            // An `again` turn that changes nothing is only tried. Its `checkpoint` still counts.
            Occasion::Again if !has_changed => commands.has(Commands::WIN),
            _ => commands.has(Commands::WIN) || self.table.meets_win_conditions(),
        };
        if commands.has(Commands::CHECKPOINT) && !now.is_won {
            now.saved.clone_from(&now.board);
        }
        (commands.has(Commands::AGAIN) && has_changed && !now.is_won).then_some(Occasion::Again)
    }

    /// Each failed rigid move bans its group, and the turn begins anew.
    fn run_rules(&mut self, board: &T::Board, key: Option<Key>) -> Commands {
        let [early, late] = self.phases;
        let mut banned = 0;
        loop {
            let mut commands = Commands::default();
            self.table.begin(board, key);
            self.run_phase(early, banned, &mut commands);
            match self.table.move_objects() {
                0 => {
                    self.run_phase(late, 0, &mut commands);
                    return commands;
                }
                failed => banned |= failed,
            }
        }
    }

    fn run_phase(&mut self, phase: &Phase<T::Rule>, banned: u32, commands: &mut Commands) {
        let mut repeats = 0;
        for block in &phase.0 {
            loop {
                let mut has_changed = false;
                for group in block.groups.iter().filter(|it| it.rigid_bit & banned == 0) {
                    has_changed |= self.run_group(group, commands);
                }
                if !(block.is_loop && has_changed) {
                    break;
                }
                repeats += 1;
                if repeats > MOST_ROUNDS {
                    return;
                }
            }
        }
    }

    #[inline]
    fn run_group(&mut self, group: &Group<T::Rule>, commands: &mut Commands) -> bool {
        // The rule that made the last change. Once it has had another turn, all have.
        let mut last = None;
        for _ in 0..MOST_ROUNDS {
            for (index, rule) in group.rules.iter().enumerate() {
                if self.table.apply(rule, group.rigid_bit, commands) {
                    last = Some(index);
                } else if last == Some(index) {
                    return true;
                }
            }
            if last.is_none() {
                return false;
            }
        }
        true
    }
}

/// Steps through every choice of one match for each row, the first row's fastest. False after the last.
pub(crate) fn next_choice(choice: &mut [usize], matches: impl Fn(usize) -> usize) -> bool {
    for (row, index) in choice.iter_mut().enumerate() {
        *index += 1;
        if *index < matches(row) {
            return true;
        }
        *index = 0;
    }
    false
}
