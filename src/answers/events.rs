//! What a search reports, in words. A sentence about an engine begins with its name.

use crate::{Words, words};
use fewest_search::{Event, HeuristicKind, Method, Unfit};

pub(crate) fn sentence(event: &Event) -> Words {
    match event {
        Event::Started(method) => {
            let (name, how) = (method.engine().name(), how(*method));
            words!("{name}: {how}", "{name}：{how}", how)
        }
        Event::DoesNotApply(engine, unfit) => {
            let (name, why) = (engine.name(), why(*unfit));
            words!(
                "{name} does not apply, since {why}; the choice is automatic",
                "{name} 不适用（{why}），改为自动选择",
                why
            )
        }
        Event::Found(engine, cost) => {
            let name = engine.name();
            words!(
                "{name} found a solution of cost {cost}",
                "{name} 找到了代价为 {cost} 的解"
            )
        }
        Event::Decided(engine) => {
            let name = engine.name();
            words!("{name} gave the answer", "答案由 {name} 给出")
        }
        Event::Small => words!(
            "forward: a plain search from the start ended before anything else was worth deriving",
            "forward：从起点出发的简单搜索很快就结束了，无需其他推导"
        ),
        Event::Disproved => words!(
            "an invariant of the moves tells the start from every goal, so no search is needed",
            "走法的不变量把起点和所有目标区分开了，无需搜索"
        ),
        Event::Symmetries(order) => words!(
            "symmetry: the rules have {order} symmetries, so one position stands for each class",
            "对称性：规则有 {order} 个对称变换，每一类局面只存一个"
        ),
        Event::Heuristic {
            kind,
            entries,
            bound,
        } => {
            let what = heuristic(*kind);
            let size = match entries {
                0 => Words::default(),
                _ => words!(", in tables of {entries} entries", "，共 {entries} 项"),
            };
            match bound {
                0 => words!(
                    "guidance: {what}{size}",
                    "搜索指引：{what}{size}",
                    what,
                    size
                ),
                _ => words!(
                    "lower bound: {bound}, from {what}{size}",
                    "下界：{bound}，来自{what}{size}",
                    what,
                    size
                ),
            }
        }
        Event::CountingByLength => words!(
            "Counting move by move, without visiting each solution.",
            "逐步累计解的个数，不必逐个列举。"
        ),
        Event::MustEnumerate => words!(
            "Positions can recur here, so solutions that never revisit one must be enumerated one by one, which can take very long. With --revisit no-undo or --revisit any they are counted without that.",
            "这个谜题的局面可能重复出现，要统计不重复局面的解，只能逐个枚举，可能非常耗时。改用 --revisit no-undo 或 --revisit any 则可以直接算出个数。"
        ),
        Event::SeekingDetour(length) => words!(
            "Looking for {length} moves among the positions nearest to a shortest solution.",
            "在最短解附近的局面中寻找恰好 {length} 步的解。"
        ),
        Event::LevelsFromTable(true) => words!(
            "Every candidate fits in one table, and levels are drawn from it.",
            "所有候选局面都放得进一张表，关卡直接从表中抽取。"
        ),
        Event::LevelsFromTable(false) => words!(
            "The candidates do not fit in one table, so levels are sought from random starts and by walking away from a goal.",
            "候选局面太多，放不进一张表，因此从随机局面出发、或从目标倒着走来寻找关卡。"
        ),
    }
}

fn how(method: Method) -> Words {
    match method {
        Method::Reference => words!(
            "a plain search on the interpreter, as asked",
            "按要求用解释器做最朴素的搜索"
        ),
        Method::BreadthFirst => words!(
            "layers from the start, keeping only those that are needed",
            "从起点逐层搜索，只保留需要的层"
        ),
        Method::Bidirectional => words!(
            "the goals are few and moves can be run backward, so layers grow from both ends",
            "目标局面不多，走法可以倒推，因此从两端逐层搜索"
        ),
        Method::Mirrored => words!(
            "a symmetry exchanges start and goal, so layers from the start serve for both ends",
            "有对称变换能互换起点和目标，从起点搜出的各层两端通用"
        ),
        Method::Dijkstra => words!(
            "moves differ in cost, so the cheapest positions come first",
            "各步代价不同，按代价从低到高搜索"
        ),
        Method::BidirectionalDijkstra => words!(
            "moves differ in cost, so the cheapest positions come first, from the start and from the goal",
            "各步代价不同，从起点和目标两端按代价从低到高搜索"
        ),
        Method::BitsByKey(size) => words!(
            "the space is dense, so each of its {size} keys gets a bit, and 64 positions move at once",
            "局面很稠密，{size} 个编码各占一位，一次处理 64 个局面"
        ),
        Method::BitsByRank(size) => words!(
            "the space is dense, so each of its {size} arrangements gets a bit",
            "局面很稠密，{size} 种排列各占一位"
        ),
        Method::BoundedLayers => words!(
            "layers, without the positions that lower bounds rule out",
            "逐层搜索，剪去被下界排除的局面"
        ),
        Method::Halfway => words!(
            "searches only as far as a move that every solution makes, since the rest is a mirror image",
            "只搜索到每个解都必走的一步，其余部分是它的镜像"
        ),
        Method::AStar => words!(
            "the positions whose cost and lower bound add up to least come first",
            "已花代价与下界之和最小的局面优先"
        ),
        Method::TwoEndedAStar => words!(
            "searches from both ends, first where the lower bounds toward both miss least",
            "从两端搜索，朝两端的下界误差最小的局面优先"
        ),
        Method::Subgroups => words!(
            "first reaches what fewer kinds of move can solve, and then solves that",
            "先走到只需部分走法即可解开的局面，再把它解开"
        ),
        Method::IdaStar => words!(
            "moves only rearrange pieces, so distance tables of groups of them can guide a depth-first search",
            "走法只是重排棋子，可用各组棋子的距离表引导深度优先搜索"
        ),
        Method::Beam => words!(
            "looks for some solution among the most promising positions of each layer",
            "每层只留最有希望的局面，先找到一个解"
        ),
        Method::Greedy => words!(
            "looks for some solution by following the most promising position",
            "总是沿最有希望的局面走，先找到一个解"
        ),
        Method::BackwardAStar => words!(
            "pulls pieces back from the goal, and the positions whose cost and lower bound add up to least come first",
            "从目标把棋子往回拉，已花代价与下界之和最小的局面优先"
        ),
        Method::Novelty => words!(
            "looks for some solution among the positions least like those seen so far",
            "优先尝试与已见局面最不相像的局面，先找到一个解"
        ),
        Method::BackwardGreedy => words!(
            "looks for some solution by pulling pieces back from the goal",
            "从目标把棋子往回拉，先找到一个解"
        ),
        Method::Neighbourhood => words!(
            "looks for short cuts around the best solution",
            "在目前最好的解附近寻找捷径"
        ),
        Method::Refinement => words!(
            "solves for the most hindered parts first, and adds the others one at a time",
            "先只考虑最受牵制的部分求解，再逐个加入其余部分"
        ),
        Method::Stages => words!("puts a few pieces home at a time", "每次把几枚棋子放到位"),
        Method::Words => words!(
            "puts one place right at a time, with short sequences of moves that leave the earlier places alone",
            "每次摆正一个位置，所用的短序列不会打乱已摆正的位置"
        ),
        Method::Linear => words!(
            "the order of moves does not matter and each adds fixed amounts, so equations give the solutions",
            "走法与顺序无关，每一步都加上固定的量，解方程即可得到所有解"
        ),
        Method::StabiliserChain => words!(
            "each move is a fixed permutation, so a chain of subgroups tells what can be reached",
            "每一步都是固定的置换，用子群链即可判断哪些局面可达"
        ),
    }
}

fn why(unfit: Unfit) -> Words {
    match unfit {
        Unfit::Question => words!("it answers other questions", "它回答的是别的问题"),
        Unfit::Moves => words!(
            "these moves are not of the form that it needs",
            "这些走法不符合它的要求"
        ),
        Unfit::Goals => words!(
            "no search can start from these goals",
            "无法从这些目标倒着搜索"
        ),
        Unfit::NoHeuristic => words!("no lower bound could be derived", "推导不出下界"),
        Unfit::Size => words!("it would not fit in memory", "内存放不下"),
    }
}

fn heuristic(kind: HeuristicKind) -> Words {
    match kind {
        HeuristicKind::Guide => words!("the file's own `guide`", "文件自带的 `guide`"),
        HeuristicKind::GoalCount => words!("how much of the goal is unmet", "目标中尚未达成的部分"),
        HeuristicKind::DomainDistances => words!(
            "the distances of single variables from their goals",
            "各个变量单独到达目标的距离"
        ),
        HeuristicKind::Mobility => words!("how many moves stay legal", "还剩多少合法走法"),
        HeuristicKind::Relaxation => words!(
            "what could be reached if nothing were ever undone",
            "假如任何变化都不会被撤销时能到达的局面"
        ),
        HeuristicKind::Floods => words!(
            "the colours that are left, and how far a flood must spread",
            "剩下的颜色，以及染色还要蔓延多远"
        ),
        HeuristicKind::WinConditions => words!(
            "distances between the objects of the win conditions",
            "胜利条件里各对象之间的距离"
        ),
        HeuristicKind::Clearing => words!(
            "whether enough of each kind are left to vanish",
            "每种棋子剩下的数量是否还够消除"
        ),
        HeuristicKind::Cycles => words!("the cycles of misplaced pieces", "错位棋子构成的循环"),
        HeuristicKind::Exits => words!(
            "the pieces that must leave the board, and what blocks them",
            "必须离开棋盘的棋子，以及挡住它们的棋子"
        ),
        HeuristicKind::Stacks => words!(
            "the pieces that must leave their stacks",
            "必须离开所在堆的棋子"
        ),
        HeuristicKind::Gaps => words!("neighbours that must be parted", "必须分开的相邻棋子"),
        HeuristicKind::Matching => words!(
            "each piece's distance from home",
            "每枚棋子到目标位置的距离"
        ),
        HeuristicKind::PatternDatabases => {
            words!("the distances of groups of pieces", "各组棋子的距离表")
        }
        HeuristicKind::Potentials => words!(
            "weights that no move lowers by more than its cost",
            "每一步的降幅都不超过其代价的权重"
        ),
        HeuristicKind::Projections => {
            words!("the distances of parts of the puzzle", "谜题各部分的距离表")
        }
    }
}
