//! Proofs in words.

use crate::{Puzzle, Words, words};
use fewest_model::{Proof, VarId, Weights};
use std::collections::BTreeMap;

impl Puzzle {
    /// Why a solution is shortest if `solved`, or else why there is none. A clause with no full stop.
    pub fn proof_words(&self, proof: &Proof, solved: bool) -> Words {
        match !solved && self.is_stuck() {
            true => words!("no move can be made from the start", "起始局面一步也走不了")
                .then(self.kind().why_stuck(self.start()).unwrap_or_default()),
            false => self.argument(proof, solved),
        }
    }

    fn argument(&self, proof: &Proof, solved: bool) -> Words {
        if let Some(words) = self.kind().proof_words(self.start(), proof) {
            return words;
        }
        match proof {
            Proof::Exhausted { searched } if solved => words!(
                "every shorter way was tried (positions searched: {searched})",
                "所有更短的走法都已试过（搜索了 {searched} 个局面）"
            ),
            Proof::Exhausted { searched } => words!(
                "every way was tried, and none reaches the goal (positions searched: {searched})",
                "所有走法都已试过，没有一种能达到目标（搜索了 {searched} 个局面）"
            ),
            Proof::Bound { searched } if solved => words!(
                "every shorter way was tried or ruled out by a lower bound (positions searched: {searched})",
                "所有更短的走法都已试过，或已被下界排除（搜索了 {searched} 个局面）"
            ),
            Proof::Bound { searched } => words!(
                "every way was tried or shown to lead to no goal (positions searched: {searched})",
                "所有走法都已试过，或已证明到不了目标（搜索了 {searched} 个局面）"
            ),
            Proof::Parity { blank: None } => words!(
                "every move is an even permutation (it amounts to an even number of swaps), but the goal is an odd permutation of the start",
                "每一步都是偶置换（相当于偶数次对换），而目标是起始局面的奇置换"
            ),
            Proof::Parity { .. } => words!(
                "colour the places in two colours: a move is an odd permutation just when it takes the gap to the other colour. So the arrangement's parity is tied to where the gap is, and the goal has the other parity",
                "把各位置染成两色：一步是奇置换，当且仅当它把空位移到另一种颜色上。因此排列的奇偶性由空位所在的位置决定，而目标的奇偶性恰好相反"
            ),
            Proof::Invariant(weights) => {
                invariant_words(&self.scoring(weights), weights, &[weights.goal_total])
            }
            Proof::Invariants(all) => {
                let scores = distinct_scores(all);
                if let [only] = scores[..] {
                    let mut totals = Vec::from_iter(all.iter().map(|weights| weights.goal_total));
                    totals.sort_unstable();
                    return invariant_words(&self.scoring(only), only, &totals);
                }
                let each = scores.into_iter().zip(1..).map(|(weights, number)| {
                    let (scoring, kept) = (self.scoring(weights), kept_words(weights));
                    words!(
                        "({number}) {scoring}: {kept}",
                        "（{number}）{scoring}：{kept}",
                        scoring,
                        kept
                    )
                });
                let each = Words::join(each, ". ", "。");
                words!(
                    "no move changes any of these scores, and every goal differs from the start in at least one. {each}",
                    "任何一步都不改变下列各项得分，而每个目标都至少有一项与起始局面不同。{each}",
                    each
                )
            }
            Proof::Linear { solutions: 0 } => words!(
                "the order of moves does not matter, and the equations for how often to make each have no solution",
                "走法的先后顺序无关紧要，而关于每种走法各走几次的方程组无解"
            ),
            Proof::Linear { solutions } => words!(
                "the order of moves does not matter, and every solution of the equations for how often to make each was compared (solutions: {solutions})",
                "走法的先后顺序无关紧要，关于每种走法各走几次的方程组的所有解都已比较过（共 {solutions} 组）"
            ),
            Proof::OutsideGroup { order, wrong } => self.group_words(order, wrong),
            Proof::EqualLengths(_) => words!(
                "every solution costs the same, because each move brings a fixed measure of progress",
                "每一步带来的进展是固定的，所以所有解法的代价都相同"
            ),
            Proof::OutOfReach { var } => words!(
                "no sequence of moves can make {place} what the goal needs",
                "无论怎么走，{place}都无法变成目标要求的样子",
                place = self.kind().fact_words(*var, None)
            ),
            _ => words!("the search proved it", "搜索已证明这一点"),
        }
    }

    fn group_words(&self, order: &str, wrong: &[VarId]) -> Words {
        const MOST_LISTED: usize = 12;
        let argument = words!(
            "each move is a fixed rearrangement, and together they make exactly {order} rearrangements, of which none gives the goal",
            "每一步都是固定的重排，它们总共恰好能组合出 {order} 种重排，其中没有一种能得到目标"
        );
        if !(1..=MOST_LISTED).contains(&wrong.len()) {
            return argument;
        }
        let places = Words::list(
            wrong
                .iter()
                .map(|&var| self.kind().fact_words(var, None))
                .collect::<Vec<_>>(),
        );
        argument.then(words!(
            ". Everything but {places} can be put right, and no moves then mend the rest without spoiling that",
            "。除{places}之外都可以复原，但此后无法在不破坏已复原部分的前提下复原其余部分",
            places
        ))
    }

    /// "1 for each of a, b; 2 for c".
    fn scoring(&self, weights: &Weights) -> Words {
        const MOST_LISTED: usize = 40;
        if let Some(words) = self.kind().scoring_words(weights) {
            return words;
        }
        let mut by_weight: BTreeMap<i64, Vec<Words>> = BTreeMap::new();
        for weight in weights.weights.iter().take(MOST_LISTED) {
            let fact = self.kind().fact_words(weight.var, Some(weight.value));
            by_weight.entry(weight.weight).or_default().push(fact);
        }
        let groups = by_weight.into_iter().map(|(weight, facts)| {
            let facts = Words::list(facts);
            words!("{weight} for {facts}", "{facts}记 {weight} 分", facts)
        });
        let more = weights.weights.len().saturating_sub(MOST_LISTED);
        let rest = (more > 0).then(|| words!("and so on for {more} more", "另有 {more} 项从略"));
        Words::join(groups.chain(rest), "; ", "；")
    }
}

/// Each way of scoring once, whatever totals the goals have.
fn distinct_scores(all: &[Weights]) -> Vec<&Weights> {
    let mut scores: Vec<&Weights> = Vec::new();
    for weights in all {
        let repeats = |other: &&Weights| {
            (&other.weights, other.modulus) == (&weights.weights, weights.modulus)
        };
        if !scores.iter().any(repeats) {
            scores.push(weights);
        }
    }
    scores
}

/// The argument from a score that no move changes. `scoring` says how the score is made.
fn invariant_words(scoring: &Words, weights: &Weights, goal_totals: &[i64]) -> Words {
    let start = weights.start_total;
    let totals = goal_totals.iter().map(|total| words!("{total}", "{total}"));
    let goal = Words::join(totals, " or ", " 或 ");
    match weights.modulus {
        None => words!(
            "score {scoring}. No move changes the total, which is {start} at the start but {goal} at the goal",
            "这样计分：{scoring}。任何一步都不改变总分，而起始局面是 {start} 分，目标是 {goal} 分",
            scoring,
            goal
        ),
        Some(m) => words!(
            "score {scoring}. No move changes the total's remainder on division by {m}, which is {start} at the start but {goal} at the goal",
            "这样计分：{scoring}。任何一步都不改变总分除以 {m} 的余数，而起始局面余 {start}，目标余 {goal}",
            scoring,
            goal
        ),
    }
}

fn kept_words(weights: &Weights) -> Words {
    let start = weights.start_total;
    match weights.modulus {
        None => words!("the total stays {start}", "总分始终是 {start}"),
        Some(m) => words!(
            "the total's remainder on division by {m} stays {start}",
            "总分除以 {m} 始终余 {start}"
        ),
    }
}
