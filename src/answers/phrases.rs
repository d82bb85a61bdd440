//! Phrases that the library's answers and the command line share.

use crate::{Lang, Limit, Moves, Revisit, Scope};
use fewest_puzzle::{Words, words};

/// A clause with a full stop, unless it ends in a question.
pub(crate) fn sentence(clause: &Words) -> Words {
    match clause.get(Lang::En).ends_with('?') {
        true => clause.clone(),
        false => words!("{clause}.", "{clause}。", clause),
    }
}

/// "1 move", "46 moves".
pub(crate) fn moves(count: u64) -> Words {
    match count {
        1 => words!("1 move", "1 步"),
        _ => words!("{count} moves", "{count} 步"),
    }
}

/// A cost, which where every move costs 1 is a number of moves.
pub(crate) fn cost(cost: u64, unit_costs: bool) -> Words {
    match unit_costs {
        true => moves(cost),
        false => words!("a cost of {cost}", "{cost} 点代价"),
    }
}

/// "46 moves", or "5 moves at a cost of 15" where moves have costs.
pub(crate) fn size(length: u64, cost: u64, unit_costs: bool) -> Words {
    let moves = moves(length);
    match unit_costs {
        true => moves,
        false => words!("{moves} at a cost of {cost}", "{moves}，代价 {cost}", moves),
    }
}

/// "Stopped at the time limit."
pub(crate) fn stopped(limit: Limit) -> Words {
    match limit {
        Limit::Memory => words!("Stopped at the memory limit.", "内存达到上限，已停止。"),
        Limit::Time => words!("Stopped at the time limit.", "时间已到，已停止。"),
        Limit::Interrupt => words!("Stopped on request.", "已按要求中断。"),
        Limit::Disk => words!("Stopped: the disk is full.", "磁盘已满，已停止。"),
        Limit::Host => words!(
            "Stopped: another host dropped out.",
            "有主机中途退出，已停止。"
        ),
        _ => words!("Stopped early.", "已提前停止。"),
    }
}

/// What a search for solutions had proven when it was stopped.
pub(crate) fn proven_so_far(limit: Limit, lower_bound: u64, unit_costs: bool) -> Words {
    let (stopped, least) = (stopped(limit), cost(lower_bound, unit_costs));
    match lower_bound {
        0 => words!(
            "{stopped} Nothing is proven yet.",
            "{stopped}尚未证明任何结论。",
            stopped
        ),
        _ => words!(
            "{stopped} Proven so far: any solution needs at least {least}.",
            "{stopped}目前已证明：任何解都至少需要 {least}。",
            stopped,
            least
        ),
    }
}

/// What follows [`proven_so_far`] where a solution was found.
pub(crate) fn best_found(least: u64, unit_costs: bool) -> Words {
    words!(
        " The best found needs {found}, and is not proven shortest.",
        "已找到的最好的解需要 {found}，但未证明最短。",
        found = cost(least, unit_costs)
    )
}

/// "exactly 54 moves", to follow "solutions of".
pub(crate) fn range(range: Moves) -> Words {
    match range {
        Moves::Exactly(1) => words!("exactly 1 move", "恰好 1 步"),
        Moves::Exactly(n) => words!("exactly {n} moves", "恰好 {n} 步"),
        Moves::AtMost(1) => words!("at most 1 move", "不超过 1 步"),
        Moves::AtMost(n) => words!("at most {n} moves", "不超过 {n} 步"),
        Moves::Shortest => words!("the least cost", "代价最小"),
    }
}

/// "with no position twice".
pub(crate) fn revisit(rule: Revisit) -> Words {
    match rule {
        Revisit::Never => words!("with no position twice", "局面不重复"),
        Revisit::NoUndo => words!("with no move undone at once", "不立刻退回"),
        Revisit::Any => words!("with positions free to recur", "局面可以重复"),
    }
}

/// What stands in place of a proof for a solution that need not be shortest.
pub(crate) fn as_asked(scope: Scope) -> Words {
    let (range, rule) = (range(scope.moves), revisit(scope.revisit));
    words!(
        "As asked: {range}, {rule}.",
        "符合要求：{range}，{rule}。",
        range,
        rule
    )
}

/// Why no solution has the moves asked for.
pub(crate) fn none_in_range(scope: Scope, shortest: Option<u64>, longest: Option<u64>) -> Words {
    let limit = match scope.moves {
        Moves::Exactly(n) | Moves::AtMost(n) => n,
        Moves::Shortest => 0,
    };
    let (range, rule) = (range(scope.moves), revisit(scope.revisit));
    let rest = match (shortest, longest) {
        (Some(1), _) if limit == 0 => words!(": 1 is needed", "：至少需要 1 步"),
        (Some(least), _) if least > limit => {
            words!(": {least} are needed", "：至少需要 {least} 步")
        }
        (_, Some(most)) if most < limit => {
            words!(
                ": the longest is {most}, {rule}",
                "：{rule}时，最长的解是 {most} 步",
                rule
            )
        }
        (Some(least), Some(most)) => words!(
            ", though the shortest has {least} and the longest {most}",
            "，尽管最短的解是 {least} 步，最长的是 {most} 步"
        ),
        (Some(least), None) => words!(
            ", though the shortest has {least}",
            "，尽管最短的解是 {least} 步"
        ),
        (None, _) => Words::default(),
    };
    words!(
        "No solution has {range}{rest}.",
        "没有{range}的解{rest}。",
        range,
        rest
    )
}
