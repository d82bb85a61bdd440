//! Proven-shortest solutions and exact counts for move puzzles.
