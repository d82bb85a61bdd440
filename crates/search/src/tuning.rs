//! The constants that trade one method against another, each with its reason. None can change an
//! answer. Work is in the units of [`Work`]; sizes that a data layout imposes, and caps on
//! what a derivation accepts, stand beside their code.

use fewest_model::Cost;
use fewest_task::resources::budget::Work;

pub use fewest_heuristics::{WORK_PER_DEPTH_FIRST_POSITION, WORK_PER_STORED_POSITION};

// Before the portfolio starts.

/// A plain search gets about what deriving anything would cost, so small puzzles pay for nothing.
pub const PLAIN_SEARCH: Work = 400_000;
pub const PLAIN_SEARCH_PER_RULE: Work = 300;
/// It gets this part of that where an earlier question has paid for a lower bound.
pub const PLAIN_SEARCH_ONCE_DERIVED: Work = 16;
/// Where a search from both ends awaits, it gives up once one layer takes this part of that.
pub const PLAIN_SEARCH_PARTS: Work = 60;

/// Invariants are tried at once where that takes a few milliseconds. Otherwise the search first gets
/// about twenty times what they cost, for each part of the machine's size.
pub const PROMPT_INVARIANTS: Work = 10_000_000;
pub const INVARIANTS_PRICE: Work = 1500;

// Turns.

/// All engines together get this much at first, and then a part of what they have had: short
/// turns waste little when another engine wins, and long ones keep caches warm.
pub const FIRST_TURN: Work = 100_000;
pub const TURN_GROWTH_ONE_IN: Work = 8;
/// Progress is reported between turns, about ten times a second.
pub const LONGEST_TURN: Work = 8_000_000;

// Shares of each turn, as multiples of the leading prover's. docs/architecture.md gives the rule.

/// For what is unlikely to help: too little to notice, but no mistake lasts for ever.
pub const TRICKLE: f64 = 0.02;
/// For what may well help.
pub const SIDE_BET: f64 = 0.25;
/// Tables pay back about as much as they cost, so they get this part of what their provers do.
pub const TABLES: f64 = 0.6;
/// For all finders together, where no proof is needed.
pub const FINDERS_FIRST: f64 = 8.0;
/// The most promising finder, and the one with the best solution, get this many times what
/// each other does.
pub const FAVOURITE_FINDER: f64 = 4.0;
/// A prover may lead while it needs no more than this many times the work of any other. A change
/// of leader repeats what is done, so a small gain is not worth it.
pub const TOLERATED_LAG: f64 = 2.0;
/// A prover that needs this many times the work of one that ran out of memory is not waited for.
pub const HOPELESS_LAG: f64 = 4.0;
/// Provers cannot be told apart by less work than this.
pub const WARM_UP: Work = 400_000;
/// A prover gets only a trickle until the search has done this many times the work of starting
/// it and warming it up.
pub const DUE_AFTER: Work = 20;
/// Most searches end within this, a few hundredths of a second, and pay for no side bet.
pub const YOUTH: Work = 3_000_000;
/// After this, about a second, some solution matters as much as the proof.
pub const PATIENCE: Work = 90_000_000;
/// Under a short timeout that comes sooner: after this much for each of its seconds.
pub const PATIENCE_PER_SECOND: f64 = 10e6;
/// A search that has not raised the bound of the heuristics is stalled after this part of that.
pub const STALLED_SOONER: Work = 8;

/// A solution is much cheaper than another if it saves more than this part.
pub const GAIN_ONE_IN: Cost = 32;
/// Where any solution will do, it is shortened for as long as the last such gain took, but within
/// these limits. A long one gets the most.
pub const POLISH: [Work; 2] = [8_000_000, 50_000_000];

// Goals and symmetry.

/// Symmetries times the square of the key's width, which is what finding a class costs.
pub const MAX_LOOSE_LOOKUP: usize = 16;

// Tables of an engine's own.

/// Tables for the way back to the start may take this many times what their engine has had.
pub const OWN_TABLES_FACTOR: Work = 2;

/// Where gaps say more than tables, tables get one part in this many of their usual work.
pub const GAPS_LEAD_DISCOUNT: u64 = 8;

// What engines' steps cost, as measured.

/// Table look-ups of a depth-first search for each further unit.
pub const LOOKUPS_PER_WORK: Work = 5;
pub const WORK_PER_LOOKUP: Work = 3;
pub const WORK_PER_KEPT_WORD: Work = 2;
/// In elimination, for each two moves that others could replace.
pub const WORK_PER_REDUNDANT_PAIR: Work = 10;
/// Packing one position and asking about it alone.
pub const WORK_PER_LONE_ESTIMATE: Work = 20;
pub const WORK_PER_GRAPH_STEP: Work = 5;
pub const WORK_PER_GRAPH_POSITION: Work = 15;
/// For the buffers and threads of one round or layer.
pub const WORK_PER_ROUND: Work = 500;

// Best-first search.

/// Estimates, and the costs of BAE*'s open positions, have 32 bits. Dearer moves, and longer ways,
/// are left to Dijkstra's search.
pub const MAX_A_STAR_STEP: Cost = 1 << 16;
pub const MAX_A_STAR_COST: Cost = 1 << 30;
/// A round takes one open position for each so many that were taken before.
pub const EXPANSIONS_PER_ROUND_SIZE: usize = 256;
pub const SMALLEST_ROUND: usize = 8;
/// Larger rounds fall out of the cache.
pub const LARGEST_ROUND: usize = 4096;
/// A heuristic is cheaper than looking a position up if it takes no more than this.
pub const QUICK_HEURISTIC: Work = 40;
/// What a unit of cost so far counts for, beside the 60 of a unit still to come, in each greedy
/// search in turn.
pub const GREEDY_COST_WEIGHTS: [u64; 5] = [0, 15, 30, 42, 51];

/// From both ends, a round takes no more waiting positions than this.
pub const LARGEST_TWO_ENDED_ROUND: usize = 1 << 15;
/// Nor more than would add this part to its work, beyond what it was allowed.
pub const TWO_ENDED_OVERRUN_ONE_IN: Work = 8;
/// There, bounds are taken for every image of a position. More cost more than they save.
pub const MAX_BOUNDED_IMAGES: u8 = 8;
/// A dearer heuristic is not asked about positions that were already expanded.
pub const CHEAPER_THAN_LOOKUP: Work = 2;

// Chains of subgroups.

/// The most cosets that one phase can cross, as a power of 2: a table of a few million meets a
/// search of a few ten thousand.
pub const MAX_PHASE_BITS: f64 = 38.0;
/// A table one move wider saves so much that it is made after this part of its price.
pub const TABLE_CREDIT: Work = 3;
/// What the later phases may search after one first phase: at least, and as a part of all so far.
pub const LATER_PHASES: u64 = 1 << 13;
pub const LATER_PHASES_ONE_IN: u64 = 1024;

/// Layers under a bound raise it so that each round takes about this many times the last. Less
/// repeats more, and more overshoots further.
pub const ROUND_GROWTH: f64 = 3.0;
/// Of a hundred parts of its work, a search as far as a landmark gives these to its own tables.
pub const HALFWAY_TABLES: Work = 22;

// Beams.

/// Narrow enough to end within a millisecond.
pub const FIRST_BEAM_WIDTH: usize = 16;
/// Layers without progress before a beam is given up, beyond half its depth.
pub const BEAM_PATIENCE: usize = 64;
/// The guide with the best solution gets this many times what each other does.
pub const FAVOURITE_GUIDE_SHARE: Work = 4;
/// Or this many times, if that has none within a quarter of the best.
pub const FAR_BETTER_GUIDE_SHARE: Work = 24;

/// An estimate counts no more than this many times beside a cost.
pub const HEAVIEST_GUIDE: u64 = 1 << 16;

/// Counts of novelty begin in a table that fits the processor's cache.
pub const FIRST_NOVELTY_COUNTERS: usize = 1 << 18;
/// A block of more cells than this is rare, and more pieces would have too many arrangements.
pub const MOST_HEROES: usize = 6;
/// Where a move makes more pairs of facts true than this, only single facts are counted.
pub const MOST_NOVEL_PAIRS: usize = 4096;

/// Positions in the first corridor of a refinement. It is little more than one path, so that some
/// solution comes at once.
pub const FIRST_CORRIDOR: usize = 38;

/// A level with more than this many positions for each of its corridor is too large a step.
pub const LEVEL_GROWTH: usize = 1024;

/// With fewer pieces a beam does better than stages.
pub const FEWEST_STAGES: usize = 12;

/// One step nearer home takes a piece about five moves of the blank.
pub const STAGE_WEIGHT: u32 = 6;
/// Without this the blank tries every cell on its way to the next piece.
pub const APPROACH_WEIGHT: u32 = 1;
/// A stage that needs more positions is not going to be the quick way.
pub const LARGEST_STAGE: usize = 1 << 19;

// Exploring, and remembering.

/// Fewer classes than this lie in the cache, where hashing beats ranking.
pub const WORTH_RANKING: u64 = 1 << 19;
/// More symmetries than this, which bit arrays do not use, save more than ranking does.
pub const MOST_SYMMETRIES_TO_RANK: u8 = 4;
/// What hints remember is dropped when it outgrows this many bytes, or an eighth of the budget.
pub const ORACLE_BYTES: usize = 64 << 20;

// IDA*.

/// The search gives up beyond this cost, where it is most likely going round in circles.
pub const MAX_DEPTH_FIRST_BOUND: u32 = 2000;
/// Until a pass has searched this many positions, its rounds have one branch and so one thread.
pub const SMALL_PASS: u64 = 1 << 15;
/// Enough to keep many threads busy, and few enough that little is searched past a solution.
pub const BRANCHES_PER_ROUND: usize = 128;

// Ranges, listing and analysis.

/// Past this many positions, asking the planner about each turning beats building the graph.
pub const MOST_POSITIONS_FOR_SHORTEST: usize = 1 << 21;
/// Work spent on learning the longest solution, which only adds a detail to a proven "no".
pub const LONGEST_POSITIONS: usize = 1 << 19;
pub const LONGEST_STEPS: usize = 1 << 20;
/// The positions in the first graph tried around a shortest solution. Each next has 8 times as many.
pub const FIRST_SURROUNDINGS: usize = 1 << 12;
/// Symmetry is sought only for a space larger than this.
pub const MOST_WITHOUT_SYMMETRY: usize = 1 << 19;

// Generating levels.

/// The most positions in a table of every candidate: at first, and once that has not been enough.
/// A proof of the hardest is worth more.
pub const FIRST_LEVEL_TABLE: usize = 1 << 17;
pub const WHOLE_LEVEL_TABLE: usize = 1 << 21;
pub const WHOLE_TABLE_FOR_HARDEST: usize = 20 << 20;
/// The most positions that one random start may reach, and that all may together.
pub const COMPONENT: usize = 1 << 18;
pub const ALL_COMPONENTS: usize = 1 << 22;
/// What taking one more random start is reckoned to cost, in positions.
pub const SAMPLE_COST: usize = 200;
/// Tables are kept to make up a shortfall, but no more than this.
pub const RESERVE_TABLES: usize = 8;
/// Searches without a new level, before giving up; for the hardest, searches in all.
pub const CLIMB_PATIENCE: usize = 600;
pub const SEARCHES_FOR_HARDEST: usize = 120;
/// Evening out takes up to so many searches for each level. A cost is given up after so many that
/// miss it, and a start is drawn so often until one is new.
pub const EVENING_SEARCHES: usize = 4;
pub const LEAST_EVENING_SEARCHES: usize = 1000;
pub const EVENING_PATIENCE: usize = 60;
pub const EVENING_DRAWS: usize = 40;
/// So many of those draws are walks, and the rest swap two variables.
pub const EVENING_WALKS: usize = 10;
/// Walks that gain nothing, before a climb starts afresh.
pub const STALLED_WALKS: usize = 24;
/// Beyond this a walk is more likely to lose ground than to gain it.
pub const LONGEST_WALK: Cost = 64;
