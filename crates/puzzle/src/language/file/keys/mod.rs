//! Every key of the file format.

mod board;
mod stacks;

pub(crate) use board::*;
pub(crate) use stacks::*;

use super::shape::Shape::{self, Either, Flag, Integer, Keys, List, Named, Text, Word};
use super::shape::{Key, key};

pub(crate) const KINDS: &[&str] = &["river", "board", "stacks", "jugs", "rules"];
/// An integer, or an expression that gives one.
const NUMBER: Shape = Either(&[Integer, Text]);
const NUMBERS: Shape = Either(&[List(&NUMBER), Text]);
const NUMBER_OR_NUMBERS: Shape = Either(&[Integer, Text, List(&NUMBER)]);
const TEXTS: Shape = Either(&[List(&Text), Text]);
const PARAMS: Shape = Named(&[], &Integer);
const NAMES: Shape = Either(&[List(&NUMBER), NUMBER]);
const PROSE: Shape = Either(&[Text, Keys(LANGUAGES)]);

#[rustfmt::skip]
const LANGUAGES: &[Key] = &[
    key("en", Text, "In English."),
    key("zh", Text, "In Chinese."),
];

#[rustfmt::skip]
pub(crate) const COMMON: &[Key] = &[
    key("kind", Word(KINDS), "Which family of rules the puzzle has."),
    key("game", Text, "A ready-made game, which supplies the kind, the rules and the goal."),
    key("name", PROSE, "The puzzle's title."),
    key("about", PROSE, "The rules in plain words."),
    key("source", Text, "Where the puzzle or its answers come from."),
    key("params", PARAMS, "Named integers that expressions can use and --set can change."),
    key("const", Named(&[], &Shape::Any), "Named texts, numbers and lists for expressions."),
    key("define", Named(&[], &NUMBER), "Named expressions, with or without parameters: \"near(a, b)\"."),
    key("colours", Named(&[], &Text), "The CSS colour in which each name is drawn."),
    key("from", Text, "A position to begin at instead of the usual start."),
    key("never", TEXTS, "Conditions that make a position illegal."),
    key("goal_when", Text, "A condition that the last position must meet."),
    key("guide", Text, "An estimate of how far a position is from the goal, which steers the search for some solution."),
    key("expect", List(&Keys(CLAIM)), "Claims for `fewest check` to test."),
];

#[rustfmt::skip]
const CLAIM: &[Key] = &[
    key("params", PARAMS, "The parameters that the claim is about."),
    key("variant", Text, "The variant that the claim is about."),
    key("metric", Word(METRICS), "The metric that the claim is about."),
    key("without", TEXTS, "The named moves and consequences to leave out."),
    key("shortest", Either(&[Integer, Word(&["unsolvable"])]), "The least cost of a solution."),
    key("solution", TEXTS, "The intended solution, which must be legal and shortest."),
    key("solutions", NUMBER, "How many solutions are shortest."),
    key("positions", NUMBER, "How many positions can be reached."),
];

#[rustfmt::skip]
pub(crate) const RIVER: &[Key] = &[
    key("travellers", Either(&[List(&Text), Named(&[], &Named(TRAVELLER, &NUMBER))]), "Who must cross: names, or a table of names to their details."),
    key("goal", Text, "The bank where travellers must end, or \"any\"."),
    key("banks", List(&Text), "The banks, first to last; more than two make islands."),
    key("boat", Keys(BOAT), "The boat's size, rowers, routes and cost."),
    key("never_ashore", TEXTS, "Conditions that no bank may meet."),
    key("never_aboard", TEXTS, "Conditions that no boatload may meet."),
];

#[rustfmt::skip]
const TRAVELLER: &[Key] = &[
    key("count", NUMBER, "How many identical travellers have this name."),
    key("each", NUMBERS, "One traveller, told apart from the others, for each of these."),
    key("start", Text, "The bank to start on."),
    key("goal", Text, "The bank to end on, or \"any\"."),
];

#[rustfmt::skip]
const BOAT: &[Key] = &[
    key("seats", NUMBER, "How many the boat holds."),
    key("rowers", TEXTS, "Who can row; everyone by default."),
    key("start", Text, "The bank where the boat starts."),
    key("routes", List(&List(&Text)), "The pairs of banks that the boat can go between."),
    key("cost", NUMBER, "What a trip costs, from its load."),
];

#[rustfmt::skip]
pub(crate) const JUGS: &[Key] = &[
    key("capacity", NUMBERS, "What each jug holds when full."),
    key("start", NUMBERS, "What each jug holds at the start; nothing by default."),
    key("goal", NUMBERS, "What each jug must hold; \"?\" for one that does not matter."),
    key("tap", Flag, "Whether a jug can be filled from a tap."),
    key("drain", Flag, "Whether a jug can be emptied away."),
    key("allow", Text, "A condition on `source`, `target` and `amount` for a pour."),
    key("names", List(&Text), "What answers call the jugs."),
];

#[rustfmt::skip]
pub(crate) const RULES: &[Key] = &[
    key("state", Named(&[], &Keys(VARIABLE)), "The variables of a position."),
    key("moves", List(&Keys(RULE)), "The moves that rewrite the variables."),
];

#[rustfmt::skip]
const VARIABLE: &[Key] = &[
    key("start", NUMBER_OR_NUMBERS, "Its value, or its list of values, at the start."),
    key("one_of", NUMBERS, "The values that each entry may hold."),
    key("shape", NUMBERS, "The rows and columns in which a list is drawn; [n, 1] is a pile."),
];

#[rustfmt::skip]
const RULE: &[Key] = &[
    key("name", PROSE, "What answers call the move; {k} stands for a value of `for`."),
    key("for", Named(&[], &NUMBERS), "One move for each combination of these values."),
    key("when", Text, "A condition for the move."),
    key("cost", NUMBER, "What the move costs; 1 by default."),
    key("free", Flag, "Whether the move costs nothing."),
    key("set", Named(&[], &NUMBER_OR_NUMBERS), "The new values, all assigned at once."),
    key("tap", Text, "The entry that a player clicks to make the move."),
];
