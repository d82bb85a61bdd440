//! What an answer says beside its moves: that there is no solution, or which convention it follows.

use crate::answers::grammar::{Convention, Conventions, Cursor, Sort, Term};

/// In tokens.
const LONGEST_CLAIM: usize = 64;
/// Each pair answers one question.
const RIVALS: [[Convention; 2]; 2] = [
    [Convention::Gap, Convention::Tile],
    [Convention::FromZero, Convention::FromOne],
];

impl Cursor<'_> {
    /// The start of each line from here on.
    pub(super) fn lines(self) -> impl Iterator<Item = Self> {
        let lines = std::iter::successors(Some(self), |line| Some(line.line_end().next()));
        lines.take_while(|line| line.peek().is_some())
    }

    /// Whether this line says that there is no solution, as in "Answer: the puzzle is unsolvable."
    pub(super) fn claims_unsolvable(self) -> bool {
        let (mut rest, is_only_line) = (self, self.at == 0 && self.lines().nth(1).is_none());
        loop {
            let (is_name, mut after) = (rest.is_at_name(), rest);
            let claim =
                after.word_here(|term| matches!(term, Term::Unsolvable | Term::No).then_some(term));
            after.skip_markup();
            let is_whole = match claim {
                // Fewest's own verdict has a colon, which no move of that name has.
                Some(Term::Unsolvable) if is_name && after.at == rest.at + 1 => {
                    after.sign() == Some(':')
                }
                Some(Term::Unsolvable) => {
                    let is_withdrawn = after.sign() == Some(',')
                        && after
                            .rest_of_line()
                            .any(|it| matches!(it.text(), "but" | "但"));
                    after.is_at_line_end()
                        || !is_withdrawn && after.sign_here(".:!,;-(").is_some()
                        || after.has_words("because")
                }
                // Beside other lines, "No." may answer some other question.
                Some(_) if !is_name && is_only_line => {
                    after.sign_here(",!");
                    after.is_at_line_end() || after.has_words("because")
                }
                _ => false,
            };
            if is_whole || !rest.leads_to_claim() {
                return is_whole;
            }
            rest.advance();
        }
    }

    /// Whether this word or sign may come before a claim in its sentence.
    fn leads_to_claim(self) -> bool {
        const LEAD: &str = "the this it puzzle problem level goal is s ' answer final so therefore no # \
            actually but however wait sorry correction in fact \
            此 本 这 该 道 个 题 谜 答 案 是 其 实 但 等";
        self.sign().is_some_and(|sign| ":,.".contains(sign))
            || matches!(self.sort(), Some(Sort::Markup | Sort::Open))
            || (LEAD.split(' ')).any(|word| word.eq_ignore_ascii_case(self.text()))
    }

    /// Whether this sentence says that there is a solution, and not under what other terms there is.
    fn claims_solvable(mut self) -> bool {
        const CLAIMS: &str = "solvable|possible|feasible|can be solved|can be done|has a solution|\
            there is a solution|a solution exists|有解|可解|可以解|可以解开|可以完成|可行";
        loop {
            let is_whole = |claim| {
                let mut after = self;
                after.has_words(claim) && {
                    _ = after.has_words("的") || after.has_words("after all");
                    after.is_at_line_end()
                        || after.sign_here(".:!").is_some()
                        || after.has_words("in") && after.number_here().is_some()
                }
            };
            if CLAIMS.split('|').any(is_whole) {
                return true;
            } else if self.claims_unsolvable() || !self.leads_to_claim() {
                return false;
            }
            self.advance();
        }
    }

    /// Whether some line from here on says that there is no solution, and no later sentence takes that back.
    pub(super) fn concludes_unsolvable(self) -> bool {
        let verdict = |sentence: Self| {
            let is_denial = sentence.claims_unsolvable();
            (is_denial || sentence.claims_solvable()).then_some(is_denial)
        };
        let verdicts = self.lines().flat_map(Self::sentences).filter_map(verdict);
        self.lines().any(Self::claims_unsolvable) && verdicts.last() != Some(false)
    }

    /// Whether any sentence in the rest of this line says that there is no solution.
    pub(super) fn denies_solution(self) -> bool {
        self.sentences().any(Self::claims_unsolvable)
    }

    /// The beginning of each sentence in the rest of this line, but for those that answer a question.
    fn sentences(self) -> impl Iterator<Item = Self> {
        let statements = self.rest_of_line().take_while(|it| it.sign() != Some('?'));
        let stops = statements.filter(|it| matches!(it.sign(), Some('.' | '!' | ';')));
        let sentences = std::iter::once(self).chain(stops.map(Self::next));
        sentences.map(|mut sentence| {
            sentence.end = sentence.end.min(sentence.at + LONGEST_CLAIM);
            sentence
        })
    }

    /// The conventions that were `asked` for and, on other questions, those that the text from
    /// here on states and nowhere contradicts.
    pub(super) fn with_stated(self, asked: Conventions) -> Conventions {
        let stated = Conventions::from_iter(self.lines().flat_map(|line| line.stated().iter()));
        let choice = |rivals: &[Convention; 2]| {
            let mut found = rivals.iter().copied().filter(|&it| stated.has(it));
            let is_open = !rivals.iter().any(|&it| asked.has(it));
            found.next().filter(|_| is_open && found.next().is_none())
        };
        asked
            .iter()
            .chain(RIVALS.iter().filter_map(choice))
            .collect()
    }

    /// What this line states: "Moves of the blank:", "Directions are the tile's.", "0-indexed".
    fn stated(self) -> Conventions {
        let has = |term| self.rest_of_line().any(|it| it.is_at(&[term]));
        let (mut nouns, mut movers) = (Conventions::default(), Conventions::default());
        let (mut numbering, mut place) = (Conventions::default(), self);
        let (mut is_first, mut is_after_verb) = (true, false);
        while let Some(sort) = place.sort().filter(|&sort| sort != Sort::Newline) {
            let term = place.term_here(|term| match term {
                Term::Gap if sort == Sort::Number => None,
                Term::Gap | Term::Tile | Term::Numbering(_) | Term::Verb | Term::Filler => {
                    Some(term)
                }
                _ => None,
            });
            match term {
                Some(Term::Numbering(first)) => numbering = numbering.with(first),
                Some(noun @ (Term::Gap | Term::Tile)) if !place.is_at_figure() => {
                    let whose = if noun == Term::Gap {
                        Convention::Gap
                    } else {
                        Convention::Tile
                    };
                    nouns = nouns.with(whose);
                    if is_after_verb
                        || place.is_at_motion()
                        || is_first && place.sign() == Some(':')
                    {
                        movers = movers.with(whose);
                    }
                }
                Some(_) => {}
                None => place.advance(),
            }
            if term != Some(Term::Filler) && !matches!(sort, Sort::Markup | Sort::Open) {
                (is_first, is_after_verb) = (false, term == Some(Term::Verb));
            }
        }
        // "I slide the tiles." or "Tiles moved: 2" tells of moves without saying how they are written.
        let is_remark = || {
            self.last_sign() == Some('.') && !movers.has(Convention::Gap)
                || (self.rest_of_line()).any(|it| it.sign() == Some(':') && it.is_at_figure())
        };
        let is_none = |set: Conventions| set == Conventions::default();
        let directions = match () {
            () if is_none(nouns) || has(Term::Bearing) => nouns,
            () if is_remark() => Conventions::default(),
            () => movers,
        };
        // Discs are numbered too, and in their own way.
        let is_of_places = !is_none(numbering) && !has(Term::PieceNoun);
        directions
            .iter()
            .chain(numbering.iter().filter(|_| is_of_places))
            .collect()
    }

    /// Whether a number or a name comes next, perhaps after a colon.
    fn is_at_figure(mut self) -> bool {
        self.sign_here(":#");
        self.skip_markup();
        self.sort() == Some(Sort::Number) || self.is_at_name()
    }

    fn is_at_motion(mut self) -> bool {
        _ = self.has_words("'s") || self.has_words("的");
        let is_motion = |term| matches!(term, Term::Verb | Term::Direction(..)).then_some(());
        self.term_here(is_motion).is_some()
    }
}
