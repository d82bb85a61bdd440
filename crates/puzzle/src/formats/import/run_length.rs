//! Repeat counts as Sokoban files write them: `3#` is `###`, and `2(lu)` is `lulu`.

/// `None` if a bracket is unmatched, a count has nothing to repeat, or the result passes `most` bytes.
pub(crate) fn expand_runs(text: &str, most: usize) -> Option<String> {
    let mut expanded = String::new();
    // Where each open bracket began, and its count.
    let mut open = Vec::new();
    let mut count: Option<usize> = None;
    for c in text.chars() {
        if let Some(digit) = c.to_digit(10) {
            let tens = count.unwrap_or(0).checked_mul(10)?;
            count = Some(tens.checked_add(digit as usize)?);
            continue;
        }
        let here = (expanded.len(), count.take().unwrap_or(1));
        let (start, times) = match c {
            '(' => {
                open.push(here);
                continue;
            }
            ')' => open.pop()?,
            _ => {
                expanded.push(c);
                here
            }
        };
        let length = (expanded.len() - start).checked_mul(times)?;
        if times == 0 || length > most - start {
            return None;
        }
        if times > 1 {
            let part = expanded.split_off(start);
            expanded += &part.repeat(times);
        }
    }
    (open.is_empty() && count.is_none()).then_some(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_brackets_expand_up_to_a_limit() {
        assert_eq!(expand_runs("3#2(l2u)$", 99).unwrap(), "###luuluu$");
        for bad in [
            "3",
            "2(a",
            "a)",
            "0a",
            "100a",
            "9(9(9a))",
            "99999999999999999999a",
        ] {
            assert_eq!(expand_runs(bad, 99), None, "{bad}");
        }
    }
}
