//! The `expect` claims of a file.

use super::PuzzleFile;
use crate::language::error::Result;
use crate::language::file::{Data, Item, Table, keys};
use crate::{Case, words};
use fewest_model::Cost;

/// What a file says the answers to one case are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    pub case: Case,
    pub shortest: Option<Shortest>,
    /// The intended solution, as an answer.
    pub solution: Option<String>,
    /// Decimal digits, with no leading zero.
    pub solutions: Option<String>,
    /// Decimal digits, with no leading zero.
    pub positions: Option<String>,
    /// Where it stands in the file, from 1.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortest {
    Cost(Cost),
    Unsolvable,
}

impl PuzzleFile {
    /// The file's own claims, then those of each variant.
    pub fn claims(&self) -> Result<Vec<Claim>> {
        let shown = self
            .original
            .as_ref()
            .map_or(&self.source, |original| &original.source);
        let newlines: Vec<usize> = shown.text.match_indices('\n').map(|(at, _)| at).collect();
        let variants = self
            .variants()
            .enumerate()
            .map(|(index, name)| (Some(name), self.own_keys(index)));
        self.check_levels()?;
        let mut claims = Vec::new();
        for (variant, table) in [(None, Ok(self.base.clone()))].into_iter().chain(variants) {
            let table = table?;
            for item in table.get("expect").map_or(&[][..], Item::one_or_more) {
                let span = self
                    .level(variant)
                    .map_or(item.span, |(level, _)| level.span);
                let line = newlines.partition_point(|&at| at < span.start) + 1;
                let claim = self.claim(item, variant, line);
                claims.push(claim.map_err(|error| error.within(&self.source))?);
            }
        }
        Ok(claims)
    }

    fn claim(&self, item: &Item, variant: Option<&str>, line: usize) -> Result<Claim> {
        let table = item.table()?;
        let claim = Claim {
            case: self.claimed_case(table, variant)?,
            shortest: table.get("shortest").map(shortest).transpose()?,
            solution: table.get("solution").map(answer).transpose()?,
            solutions: table.get("solutions").map(count).transpose()?,
            positions: table.get("positions").map(count).transpose()?,
            line,
        };
        let texts = [&claim.solution, &claim.solutions, &claim.positions];
        if claim.shortest.is_none() && texts.iter().all(|text| text.is_none()) {
            let cause = words!("this claim says nothing", "这条断言没有内容");
            return Err(item.error(cause).hint(words!(
                "add `shortest`, `solution`, `solutions` or `positions`",
                "请加上 `shortest`、`solution`、`solutions` 或 `positions`"
            )));
        }
        Ok(claim)
    }

    fn claimed_case(&self, claim: &Table, variant: Option<&str>) -> Result<Case> {
        let mut case = Case {
            variant: variant.map(str::to_owned),
            ..Case::default()
        };
        if let Some(item) = claim.get("variant") {
            let named = item.text()?;
            if variant.is_some_and(|own| own != named.as_str()) {
                return Err(item.no_effect(words!(
                    "a claim inside a variant is about that variant",
                    "变体里的断言只针对该变体"
                )));
            }
            case.variant = Some(named.to_string());
        }
        let blame = claim.get("variant").map_or(claim.span, |item| item.span);
        let table = self.layer(case.variant.as_deref());
        let table = table.map_err(|error| error.at(blame))?;
        if let Some(params) = claim.get("params") {
            for param in params.table()?.items.iter() {
                case.params
                    .push((param.key.to_string(), param.plain_integer()?));
                super::params(&table, &case.params[case.params.len() - 1..])
                    .map_err(|error| error.at(param.key.span()))?;
            }
        }
        case.without = claim
            .texts("without")?
            .iter()
            .map(|name| name.to_string())
            .collect();
        if let Some(metric) = claim.get("metric") {
            case.metric = Some(metric.word(keys::METRICS)?.to_owned());
            super::metric(&table, case.metric.as_deref()).map_err(|error| error.at(metric.span))?;
        }
        Ok(case)
    }
}

fn shortest(item: &Item) -> Result<Shortest> {
    match item.data {
        Data::Integer(cost @ 0..) => Ok(Shortest::Cost(cost.unsigned_abs())),
        _ if item.is_word("unsolvable") => Ok(Shortest::Unsolvable),
        _ => Err(item
            .error(words!("this is not a cost", "这不是一个代价"))
            .hint(words!(
                "write a whole number from 0, or \"unsolvable\"",
                "请写不小于 0 的整数，或 \"unsolvable\""
            ))),
    }
}

fn answer(item: &Item) -> Result<String> {
    let moves = item.texts().map_err(|error| {
        error.hint(words!(
            "write the moves in quotes; the number of shortest solutions goes under `solutions`",
            "走法请加上引号；最短解的个数请写在 `solutions` 里"
        ))
    })?;
    Ok(Vec::from_iter(moves.iter().map(|text| text.as_str())).join("\n"))
}

fn count(item: &Item) -> Result<String> {
    match &item.data {
        Data::Integer(count @ 0..) => Ok(count.to_string()),
        Data::Text(digits) if !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()) => {
            let zeros = digits.len() - digits.trim_start_matches('0').len();
            Ok(digits[zeros.min(digits.len() - 1)..].to_owned())
        }
        _ => Err(item
            .error(words!("this is not a count", "这不是一个计数"))
            .hint(words!(
                "write digits only, in quotes from 2^63 up",
                "只能写数字；2^63 及以上要加引号"
            ))),
    }
}
