//! The constants that trade one method against another, each with its reason. None can change an
//! answer. Work is in the units of [`Work`]; sizes that a data layout imposes, and caps on
//! what a derivation accepts, stand beside their code.

use crate::budget::Work;
use fewest_model::Cost;

// Before the portfolio starts.

/// A plain search gets about what deriving anything would cost, so small puzzles pay for nothing.
pub const PLAIN_SEARCH: Work = 400_000;
pub const PLAIN_SEARCH_PER_RULE: Work = 300;
/// Where a search from both ends awaits, it gives up once one layer takes this part of that.
pub const PLAIN_SEARCH_PARTS: Work = 60;

/// Invariants are tried at once where that takes a few milliseconds. Otherwise the search first gets
/// about twenty times what they cost, for each part of the machine's size.
pub const PROMPT_INVARIANTS: Work = 10_000_000;
pub const INVARIANTS_PRICE: Work = 1500;
pub const STEPS_TO_FIND_A_CYCLE: usize = 16;

// Turns.

/// All engines together get this much at first, and then a part of what they have had: short
/// turns waste little when another engine wins, and long ones keep caches warm.
pub const FIRST_TURN: Work = 100_000;
pub const TURN_GROWTH_ONE_IN: Work = 8;
/// Progress is reported between turns, about ten times a second.
pub const LONGEST_TURN: Work = 8_000_000;

// Shares of each turn, beside the leader's.

/// The prover that is on course for the highest bound. The other shares are relative to it.
pub const LEADER: Work = 100;
/// Algebra mostly ends at once, but a large null space must not starve a search for a near goal.
pub const EXACT: Work = 50;
/// For all other provers together: enough to show their trend, and within the noise of a benchmark.
pub const TRAILING: Work = 3;
/// More for the next best prover, if it is level with the leader.
pub const RUNNER_UP: Work = 25;
/// Each prover gets this share until it has done this much.
pub const HEARING_SHARE: Work = 20;
pub const HEARING: Work = 400_000;
/// But only once the search has done this many times that, and the work of starting it.
pub const HEARING_AFTER: Work = 20;
/// Tables that the leader uses pay back about as much as they cost.
pub const TABLES_IN_USE: Work = 60;
/// While blind search leads, a heuristic may still change everything.
pub const TABLES_PROMISING: Work = 25;
pub const TABLES_IDLE: Work = 2;
/// Tables for the way back to the start may take this many times what their engine has had.
pub const OWN_TABLES_FACTOR: Work = 2;
/// Until so much has been granted, blind search is likely to end before a heuristic could help.
pub const YOUTH: Work = 3_000_000;
/// A bound is promising if it is at least this part of what is proven.
pub const PROMISING_ONE_IN: u64 = 4;
/// Larger tables are, if the first say this part of what the best heuristic does.
pub const PROMISING_TABLES_ONE_IN: u64 = 2;
/// Most searches end within a second, and should not pay for a solution that they will not need. So
/// the finders' share begins at this, and grows as this power of the work until that second is over.
pub const FINDERS_EARLY: Work = 1;
pub const LATENESS_POWER: i32 = 4;
pub const PATIENCE: Work = 110_000_000;
/// Under a short timeout it is over sooner: after this much for each second, so that even a slow
/// machine has most of the time left.
pub const PATIENCE_PER_SECOND: f64 = 12e6;
/// A better solution is less urgent than a first.
pub const PATIENCE_WITH_SOLUTION: Work = 300_000_000;
/// After that, some answer matters as much as the proof.
pub const FINDERS_WITH_NOTHING: Work = 100;
pub const FINDERS_WITH_SOLUTION: Work = 15;
/// A solution far above any bound in sight will probably be the answer, and deserves as much.
pub const FINDERS_OUT_OF_REACH: Work = 80;
/// For a solution within a fiftieth of the lower bound.
pub const FINDERS_NEARLY_DONE: Work = 3;
/// Layers under a bound skip their last and largest round if a solution meets it.
pub const FINDERS_FOR_BOUNDED_LAYERS: Work = 40;
/// Where any solution will do, or all are equally long.
pub const FINDERS_FIRST: Work = 800;
/// A finder has a weight of 1 in their share, and this much more if it has the best solution.
pub const BEST_FINDER: Work = 8;
/// It keeps that until its work has grown this many times.
pub const BEST_FINDER_FOR: Work = 10;
pub const IMPROVER: Work = 2;
/// Others find a first solution sooner, but only beams keep getting better with more work.
pub const LATER_BEAMS: Work = 6;
/// For one that builds a solution part by part, until there is a first.
pub const FIRST_CONSTRUCTION: Work = 8;
/// It has tables to make before it finds anything, and then mostly finds the best.
pub const PROVING_FINDER: Work = 12;
/// A prover is judged by its trend over this many doublings of its work, projected to this many
/// times the most that any has done.
pub const TREND_DOUBLINGS: u32 = 4;
pub const HORIZON: Work = 4;
/// And to this many times its own work besides, as changing between equals only repeats what is done.
pub const SUNK_WORK: Work = 2;
/// Its next bound is overdue after this many doublings at most.
pub const DOUBLINGS_FOR_A_BOUND: f64 = 3.0;
/// A prover that outruns blind search is taken to stay this many doublings ahead of it.
pub const LEAD_OVER_BLIND: f64 = 3.0;
/// What layers under a bound lose by their last round, in moves.
pub const LAST_ROUND: f64 = 0.5;
/// Depth-first search is given the slope of informed engines, unless its own is this many times that.
pub const DEPTH_FIRST_STEEPER: f64 = 3.3;
/// A blind search that gets this deep with little work is in a narrow space.
pub const NARROW_DEPTH: f64 = 40.0;

/// Where any solution will do, the first is shortened until the work has grown by this factor, but
/// for no less and no more than these: the first is often very long.
pub const POLISH_FACTOR: Work = 2;
pub const POLISH: [Work; 2] = [8_000_000, 24_000_000];

/// While it is over twice the lower bound, it is worth half a second.
pub const POLISH_WHEN_LONG: Work = 50_000_000;

// Goals and symmetry.

/// A search from more goals than this is no narrower than one from the start.
pub const MAX_GOALS: usize = 4096;
/// Heuristics take time for each goal.
pub const MAX_PLAIN_GOALS: usize = 64;
/// Symmetries times the square of the key's width, which is what finding a class costs.
pub const MAX_LOOSE_LOOKUP: usize = 16;

// Heuristics.

/// Enough to tell heuristics apart, in a fraction of a millisecond.
pub const HEURISTIC_SAMPLES: usize = 32;
/// A second heuristic must add this part of a move on average to be worth its time.
pub const WORTHWHILE_ONE_IN: u64 = 4;
/// What a legal move is worth in mobility's guidance. No one weight suits every board.
pub const MOBILITY_WEIGHTS: [u32; 3] = [2, 8, 1];
/// What a goal's test costs besides, in sixtieths of a move, when one, two or more moves can still meet it.
pub const SCARCITY: [u32; 6] = [360, 60, 24, 12, 6, 3];

/// What guidance for pushes charges for a home not yet filled, and for a region. Much more makes a
/// search fill homes at any price; these solved the most of a sample of XSokoban levels.
pub const UNPACKED_HOME: u32 = 4;
pub const SHUT_REGION: u32 = 2;
/// Frozen pieces show most deadlocks of fewer.
pub const SMALLEST_DEADLOCK_GROUP: usize = 3;
pub const WORK_PER_DEADLOCK_GROUP: Work = 12;
pub const MEMORY_PER_DEADLOCK_GROUP: u64 = 200;
/// Deadlock tables help some levels little, so they wait for this many times their work, and this much.
pub const DEADLOCKS_MARKUP: Work = 2;
pub const DEADLOCKS_AFTER: Work = 1_000_000;
/// Building an entry takes about four successors.
pub const WORK_PER_PROJECTED_ENTRY: Work = 12;
/// And as much again for each so many successors, where a pattern cannot see what moves bring in.
pub const SUCCESSORS_PER_PROJECTED_ENTRY: u64 = 16;
/// A byte for the entry and half a byte while it is made, in several tables, with most left for the search.
pub const MEMORY_PER_PROJECTED_ENTRY: u64 = 24;
/// The same where a word of entries is expanded at once.
pub const WORK_PER_DENSE_ENTRY: Work = 1;
pub const MEMORY_PER_DENSE_ENTRY: u64 = 8;
pub const SMALLEST_PROJECTION: u64 = 1 << 10;
/// A cut is a waist if no more than one move in this many crosses it.
pub const WAIST_ONE_IN: usize = 16;
/// A ranking's automaton doubles with each value whose count it follows.
pub const MAX_COUNTED_VALUES: usize = 12;
/// Where gaps say more than tables, tables get one part in this many of their usual work.
pub const GAPS_LEAD_DISCOUNT: u64 = 8;

// What engines' steps cost, as measured.

pub const WORK_PER_DEPTH_FIRST_POSITION: Work = 2;
/// Table look-ups of a depth-first search for each further unit.
pub const LOOKUPS_PER_WORK: Work = 5;
pub const WORK_PER_LOOKUP: Work = 3;
pub const WORK_PER_STORED_POSITION: Work = 6;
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

/// Positions in the first corridor of a refinement. It is little more than one path, so that some
/// solution comes at once.
pub const FIRST_CORRIDOR: usize = 38;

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

// Pattern databases.

/// Where a permutation carries more pieces than this, shares of its cost are too thin to be of use.
pub const MAX_CARRIED: u32 = 4;
/// Each further table costs a look-up for every position, and adds less than the last.
pub const MAX_WHOLE_TABLES: usize = 3;
pub const MAX_SHARED_TABLES: usize = 16;
/// The most entries of one table at the first stage, as a power of 2; each stage has 4 times more.
pub const SMALLEST_TABLE_BITS: u32 = 9;
pub const LARGEST_TABLE_BITS: u32 = 31;
/// An entry that follows the blank takes as long as searching this many positions.
pub const POSITIONS_PER_ENTRY_WITH_BLANK: u64 = 6;
/// Filling a table undoes steps. Each takes this work, and so many take as long as a position does.
pub const WORK_PER_UNDONE_STEP: Work = 2;
pub const UNDONE_STEPS_PER_POSITION: u64 = 2;
/// Smaller tables, or sets of them, are quicker to make than to find on disk.
pub const WORTH_STORING: u64 = 1 << 19;
/// How many entries load in the time that one position takes to search.
pub const LOADED_PER_POSITION: u64 = 64;
/// The most sequences tried for [`MovePruning`]; beyond this it outgrows the processor's cache.
pub const MAX_PRUNING_TRIALS: u64 = 1 << 15;
/// Smaller tables are not worth starting a thread for.
pub const THREADED_TABLE: usize = 1 << 17;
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
/// Walks that gain nothing, before a climb starts afresh.
pub const STALLED_WALKS: usize = 24;
/// Beyond this a walk is more likely to lose ground than to gain it.
pub const LONGEST_WALK: Cost = 64;
