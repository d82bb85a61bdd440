//! The constants that trade one heuristic or table against another, each with its reason. None
//! can change an answer. Work is in the units of [`Work`].

use fewest_task::resources::budget::Work;

/// Larger tables are promising if the first say this part of what the best heuristic does.
pub const PROMISING_TABLES_ONE_IN: u64 = 2;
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
/// What a search spends on a position, as measured.
pub const WORK_PER_DEPTH_FIRST_POSITION: Work = 2;
pub const WORK_PER_STORED_POSITION: Work = 6;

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
