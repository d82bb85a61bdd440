//! The words that answers are read by: a puzzle's own names, and those of the two languages.

use super::Convention;
use super::tokens::{Sort, tokens};
use std::collections::HashMap;

/// What a word, or a few, can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// The puzzle's own stack, jug or bank of this index.
    Place(usize),
    /// Its own piece or traveller.
    Piece(usize),
    /// Its own named move.
    Move(usize),
    Number(usize),
    /// Rows down and columns right.
    Direction(isize, isize),
    From,
    To,
    /// "on" or "at".
    At,
    Over,
    And,
    With,
    /// The sign or word of a count: "×".
    Times,
    /// Of a distance or an amount: "cells", "litres".
    Unit,
    /// "disc", "tile".
    PieceNoun,
    Gap,
    /// What moves into a gap, in a remark on whose directions are given.
    Tile,
    /// The word "direction", in such a remark.
    Bearing,
    /// Words that say how places are numbered: "0-indexed".
    Numbering(Convention),
    Jump,
    /// A verb after which a river's passengers are named: "takes".
    Carry,
    /// The verbs "crosses" and "returns".
    Cross,
    Return,
    /// What may follow those: "across", "forward", "back", "alone", "together".
    Across,
    Forward,
    Back,
    Alone,
    Together,
    Fill,
    Empty,
    /// "until it is full".
    Full,
    /// The tap or the drain.
    Outside,
    /// Any other verb of moving. It is passed over, but shows that a move is told in words.
    Verb,
    /// Passed over within a move.
    Filler,
    /// Passed over between moves.
    Then,
    /// What may come before a move's number: "step".
    Step,
    /// What may come before the first move: "the answer is".
    LeadIn,
    /// What may begin a line above the moves: "Level 3".
    Title,
    /// A word that may close an answer.
    Done,
    /// A free move's mark in Fewest's own answers.
    Free,
    Unsolvable,
    /// The same claim, if nothing else is said.
    No,
}

/// Words are separated by `|`.
pub(crate) type Vocabulary = [(Term, &'static str)];

#[rustfmt::skip]
const COMMON: &Vocabulary = &[
    (Term::From, "from|out of|off|source|src|从|由|自"),
    (Term::To, "to|into|onto|on to|towards|toward|target|dest|destination|dst|到|至|往|向|入|进|给"),
    (Term::Times, "x|×|times|time|次|个|只|名|位"),
    (Term::Verb, "move|moves|moved|moving|go|goes|make|do|把|将|移|移动|挪|走"),
    (Term::Filler, "the|a|an|of|#|$|:|的"),
    (Term::Then, "then|and|next|first|finally|lastly|now|after that|.|!|/|$|然后|再|接着|最后|首先|先"),
    (Term::Step, "step|move|trip|turn|crossing|pour|#|第|步骤"),
    (Term::LeadIn, "answer|solution|moves|the answer is|the solution is|the moves are|my answer is|final answer|答案|答案是|答案为|解法是"),
    (Term::Title, "level|title|author|date|解法|关卡"),
    (Term::Done, "done|solved|finished|complete|end|完成|结束"),
    (Term::Free, "(free)|(不计)"),
    (Term::Unsolvable, "unsolvable|impossible|no solution|no solutions|not solvable|cannot be solved|\
        no solution exists|there is no solution|has no solution|insoluble|infeasible|not feasible|not possible|\
        unreachable|unsat|can't be solved|cannot be done|no solution is possible|\
        无解|没有解|没有解法|不可解|無解|不可能|不可行|无法完成"),
    (Term::No, "no|否|不能|不行"),
    (Term::Numbering(Convention::FromZero), "0-indexed|zero-indexed|0-based|zero-based|numbered from 0|\
        indexed from 0|numbered 0|labelled 0|labeled 0|从0开始编号|编号为0"),
    (Term::Numbering(Convention::FromOne), "1-indexed|one-indexed|1-based|one-based|numbered from 1|\
        indexed from 1|numbered 1,2|labelled 1,2|labeled 1,2|从1开始编号|编号为1、2"),
];

const NUMBERS: [&str; 10] = [
    "one|once|一|①",
    "two|twice|二|两|②",
    "three|三|③",
    "four|四|④",
    "five|五|⑤",
    "six|六|⑥",
    "seven|七|⑦",
    "eight|八|⑧",
    "nine|九|⑨",
    "ten|十|⑩",
];

/// A token's folded text, as a number; [`Lexicon::UNKNOWN`] if no entry has it.
pub(crate) type Symbol = u32;
pub(crate) type Node = usize;

/// A trie of token sequences.
pub(crate) struct Lexicon {
    symbols: HashMap<String, Symbol>,
    /// The root's child for each symbol, or 0. Most words are one token.
    firsts: Vec<Node>,

    nodes: Vec<Entries>,
    /// Whether brackets and commas inside a name are passed over, so that `flip(3)` is `flip 3`.
    pub is_loose: bool,
}

/// One meaning of a sequence of tokens.
pub(super) struct Meaning {
    pub term: Term,
    /// Names may differ only in case.
    pub spelling: Box<str>,
    /// Whether the puzzle gives it, and not a language.
    pub is_name: bool,
}

#[derive(Default)]
struct Entries {
    meanings: Vec<Meaning>,
    /// In the order of their symbols.
    children: Vec<(Symbol, Node)>,
}

impl Default for Lexicon {
    /// The words that every kind has.
    fn default() -> Self {
        let mut lexicon = Self {
            symbols: HashMap::new(),
            firsts: Vec::new(),

            nodes: vec![Entries::default()],
            is_loose: false,
        };
        lexicon.add_words(COMMON);
        for (words, number) in NUMBERS.into_iter().zip(1..) {
            lexicon.add_words(&[(Term::Number(number), words)]);
        }
        lexicon
    }
}

impl Lexicon {
    pub const UNKNOWN: Symbol = Symbol::MAX;
    pub const ROOT: Node = 0;

    pub fn add_words(&mut self, vocabulary: &Vocabulary) {
        for &(term, words) in vocabulary {
            for word in words.split('|') {
                self.add(word, term, false);
            }
        }
    }

    /// Adds one of the puzzle's own names, which hides any word that is spelt like it or like its start.
    pub fn add_name(&mut self, name: &str, term: Term) {
        self.add(name, term, true);
    }

    /// Adds another form of a name, such as its plural, unless that already means something.
    pub fn add_form(&mut self, form: &str, term: Term) {
        let node = self.insert(form);
        if self.nodes[node].meanings.is_empty() {
            self.add(form, term, false);
        }
    }

    fn add(&mut self, text: &str, term: Term, is_name: bool) {
        let node = self.insert(text);
        let meanings = &mut self.nodes[node].meanings;
        let is_known = |known: &Meaning| (known.term, known.is_name) == (term, is_name);
        if node != Self::ROOT && !meanings.iter().any(is_known) {
            meanings.push(Meaning {
                term,
                spelling: text.into(),
                is_name,
            });
        }
    }

    fn insert(&mut self, name: &str) -> Node {
        let (mut node, is_loose) = (Self::ROOT, self.is_loose);
        for token in tokens(name) {
            let mut folded = String::new();
            token.fold(name, &mut folded);
            if is_loose && node != Self::ROOT && is_inner_sign(token.sort, &folded) {
                continue;
            }
            let count = self.symbols.len() as Symbol;
            let symbol = *self.symbols.entry(folded).or_insert(count);
            self.firsts.resize(self.symbols.len(), Self::ROOT);
            let fresh = self.nodes.len();
            let child = match node {
                Self::ROOT => &mut self.firsts[symbol as usize],
                _ => {
                    let children = &mut self.nodes[node].children;
                    let at = children.partition_point(|&(other, _)| other < symbol);
                    if children.get(at).is_none_or(|&(other, _)| other != symbol) {
                        children.insert(at, (symbol, Self::ROOT));
                    }
                    &mut children[at].1
                }
            };
            *child = if *child == Self::ROOT { fresh } else { *child };
            node = *child;
            self.nodes
                .resize_with(fresh.max(node + 1), Entries::default);
        }
        node
    }

    pub fn symbol(&self, folded: &str) -> Symbol {
        self.symbols.get(folded).copied().unwrap_or(Self::UNKNOWN)
    }

    #[inline]
    pub fn child(&self, node: Node, symbol: Symbol) -> Option<Node> {
        let child = match node {
            Self::ROOT => self.firsts.get(symbol as usize),
            _ => {
                let children = &self.nodes[node].children;
                let found = children.binary_search_by_key(&symbol, |&(other, _)| other);
                found.ok().map(|at| &children[at].1)
            }
        };
        child.copied().filter(|&child| child != Self::ROOT)
    }

    pub(super) fn meanings(&self, node: Node) -> &[Meaning] {
        &self.nodes[node].meanings
    }
}

/// What a loose lexicon passes over inside a name.
pub fn is_inner_sign(sort: Sort, text: &str) -> bool {
    matches!(sort, Sort::Open | Sort::Close | Sort::Comma) || text == ":"
}
