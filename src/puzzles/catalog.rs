//! The built-in puzzles: the files of `puzzles/`, by family, and the ready-made games.

pub use fewest_puzzle::Game;
use fewest_puzzle::{Lang, Words, words};

/// Built-in puzzles that share a mechanism.
#[derive(Debug)]
pub struct Family {
    title: &'static Words,
    entries: &'static [Entry],
}

/// One built-in puzzle.
#[derive(Debug)]
pub struct Entry {
    name: &'static str,
    summary: &'static Words,
    text: &'static str,
}

impl Family {
    /// Its heading, such as "River crossings".
    pub fn title(&self, lang: Lang) -> &'static str {
        self.title.get(lang)
    }

    /// Its puzzles, the best known first.
    pub fn entries(&self) -> &'static [Entry] {
        self.entries
    }
}

impl Entry {
    /// What [`Source::open`](crate::Source::open) and the command line call it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in a few words.
    pub fn summary(&self, lang: Lang) -> &'static str {
        self.summary.get(lang)
    }

    /// Its puzzle file.
    pub fn text(&self) -> &'static str {
        self.text
    }
}

/// The games that a file can name with `game`.
pub fn games() -> &'static [Game] {
    fewest_puzzle::GAMES
}

/// Every family.
pub fn families() -> &'static [Family] {
    FAMILIES
}

/// Every built-in puzzle, family by family.
pub fn entries() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().flat_map(Family::entries)
}

/// The built-in puzzle of this name.
pub fn find(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.name == name)
}

/// A hint for someone who typed a name that is not here.
pub(crate) fn advice(typed: &str) -> Words {
    match nearest(typed) {
        Some(name) => words!("did you mean `{name}`?", "是不是想写 `{name}`？"),
        None => words!(
            "`fewest catalog` lists the built-in puzzles",
            "`fewest catalog` 会列出所有内置谜题"
        ),
    }
}

/// The built-in name that `typed` most likely stands for: one that holds it, or a near spelling.
fn nearest(typed: &str) -> Option<&'static str> {
    let typed = typed.to_lowercase().replace(['_', ' '], "-");
    let typed = typed.strip_suffix(".toml").unwrap_or(&typed);
    let names = || entries().map(Entry::name);
    let edits = |name: &&str| strsim::damerau_levenshtein(typed, name);
    let misspelt = names().filter(|name| edits(name) * 3 <= name.len().max(6));
    let partial = names().filter(|name| typed.len() >= 3 && name.contains(typed));
    partial.min_by_key(edits).or(misspelt.min_by_key(edits))
}

macro_rules! families {
    ($($en:literal $zh:literal { $($name:literal: $what:literal $what_zh:literal,)* })*) => {
        &[$(Family {
            title: &Words::fixed($en, $zh),
            entries: &[$(Entry {
                name: $name,
                summary: &Words::fixed($what, $what_zh),
                text: include_str!(concat!("../../puzzles/", $name, ".toml")),
            }),*],
        }),*]
    };
}

static FAMILIES: &[Family] = families! {
    "River crossings" "过河" {
        "ferry": "A farmer, a dog, a chicken and rice" "农夫带狗、鸡、米过河",
        "ferry-zh": "The same, written in Chinese" "人鸡米狗过河（中文版）",
        "missionaries": "Missionaries and cannibals" "传教士与野人",
        "jealous-couples": "Jealous couples, with or without an island" "吃醋的丈夫（可加小岛）",
        "family-and-thief": "A family, a policeman and a thief" "一家人、警察和小偷",
        "crossing-the-stream": "A boat that bears 150 pounds" "载重 150 磅的小船",
        "bridge-and-torch": "Four walkers, one torch, the least time" "四人一灯过桥，用时最少",
        "ferry-schedules": "No rules, and very many solutions" "没有禁忌，解法极多",
    }
    "Changing places" "换位" {
        "english-sixteen": "Eight white and eight black pieces swap sides" "跳棋：黑白各八子互换位置",
        "twin-squares": "English Sixteen at any size" "任意大小的跳棋",
        "toads-and-frogs": "Two files pass each other on a line" "青蛙换位",
        "twickenham": "Letters round a ring" "环上的字母",
        "star-coins": "Counters on drawn lines" "沿线走子",
        "halma-corner": "Chains of jumps across a small board" "小棋盘上的连跳",
        "guarini": "Four knights on nine squares" "九宫格四马换位",
        "knights-in-turn": "Six knights that move by turns" "六马轮流走",
    }
    "Sliding and pushing" "滑块与推箱" {
        "eight-puzzle": "The 8-puzzle at its hardest" "最难的八数码",
        "fifteen": "The 15-puzzle, and Loyd's impossible start" "十五数码，以及无解的洛伊德开局",
        "klotski": "Free the large block" "华容道：横刀立马",
        "rush-hour": "Drive out of a traffic jam" "塞车时刻：把车开出去",
        "ice-rink": "Pieces that glide until stopped" "溜冰场：一滑到底",
        "robot-pack": "A level pack of gliding robots" "滑行机器人关卡包",
        "crates": "A small Sokoban" "小型推箱子",
    }
    "Grid games" "格子游戏" {
        "adventure": "A level pack with ice, a one-way tile, a gate and portals" "冰面、单行道、机关门和传送门的关卡包",
        "gravity": "Fill a pit with crates that fall" "用会下落的箱子填坑",
        "pushes": "A Sokoban counted in steps or in pushes" "推箱子：计步或计推",
        "rolling-block": "Roll a block until it stands on its target" "把方块滚到目标上立起来",
        "tilt": "Tilt a tray of balls" "倾斜托盘，让球落洞",
        "one-stroke": "Pass through every cell once" "一笔画",
        "lights": "Lights Out on a board, in two or three colours" "棋盘上的点灯（两色或三色）",
        "loopover": "Rows and columns that wrap round" "循环移动的行和列",
        "twiddle": "Turn squares of four tiles" "四格旋转",
        "paint-maze": "Roll a ball over every cell" "滚动小球，涂满迷宫",
        "switch": "Switches that open and shut bridges" "踩机关，开关桥",
        "theseus-maze": "Theseus and the Minotaur, drawn as a maze" "画成迷宫的忒修斯与牛头怪",
        "rings": "Two rings that share places" "共用位置的两个环",
        "pocket-cube": "A cube of 2 by 2 by 2" "二阶魔方",
    }
    "Flooding and clearing" "填色与消除" {
        "flood": "Paint regions until one is left" "涂色块，直到只剩一块",
        "jewels": "Jewels that fall, and vanish when they touch" "下落后相碰就消失的宝石",
        "match-three": "Swap boxes to make rows of three" "交换箱子，三个一线",
        "gates": "Drag blocks out through their gates" "把方块从各自的门拖出去",
        "car-park": "Drive every car off the lot" "把所有的车开出停车场",
    }
    "Peg solitaire" "孔明棋" {
        "solitaire": "The English board of 33 holes" "33 孔的英式棋盘",
        "french-solitaire": "The French board, which is unsolvable" "无解的法式棋盘",
        "triangle-solitaire": "The triangle of 15 holes" "15 孔的三角棋盘",
    }
    "Stacking and sorting" "叠放与分类" {
        "hanoi": "The Tower of Hanoi, on three or four pegs" "汉诺塔（三柱或四柱）",
        "ball-sort": "Sort balls into tubes" "彩球排序",
        "water-sort": "Sort coloured water into tubes" "倒水排序",
        "table": "Rebuild towers of blocks" "在桌上重摆积木",
        "container-bay": "Dig containers out in order" "按顺序翻出集装箱",
    }
    "Pouring" "倒水" {
        "decanting": "Halve eight litres with jugs of five and three" "用五升和三升的壶平分八升",
        "four-from-the-tap": "Measure four litres from a tap" "从水龙头量出四升",
    }
    "Rules of their own" "自定规则" {
        "lights-out": "Turn off every light" "点灯",
        "pancakes": "Sort a stack by flipping its top" "翻煎饼排序",
        "theseus": "Escape a Minotaur who takes two steps to your one" "忒修斯躲避每次走两步的牛头怪",
        "inglenook": "Shunt five wagons into order" "调车：把五节车厢排好顺序",
    }
};

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_names_that_are_near() {
        assert_eq!(nearest("klotsky"), Some("klotski"));
        assert_eq!(nearest("English_Sixteen.toml"), Some("english-sixteen"));
        assert_eq!(nearest("sixteen"), Some("english-sixteen"));
        assert_eq!(nearest("rush"), Some("rush-hour"));
        assert_eq!(nearest("my-own-puzzle.toml"), None);
    }
}
