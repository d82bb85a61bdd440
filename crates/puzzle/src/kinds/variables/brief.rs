//! The variables under `state`, told to a reader.

use super::Variables;
use crate::kinds::names::verbatim;
use crate::puzzle::prompt::{Prompt, names};
use crate::words;

impl Variables {
    /// Adds what each may hold to the rules, and what it does hold to the start.
    pub fn tell(&self, prompt: &mut Prompt) {
        for (index, variable) in self.all.iter().enumerate() {
            let (name, one_of) = (self.names.written(index), &variable.one_of);
            let values = match one_of[..] {
                [least, _, .., most] if most.abs_diff(least) == one_of.len() as u64 - 1 => {
                    words!("{least} to {most}", "{least} 到 {most}")
                }
                _ => names(one_of.iter().map(i64::to_string)),
            };
            let what = match variable.is_list {
                true => words!("Each entry of the list `{name}`", "列表 `{name}` 的每一项"),
                false => words!("The variable `{name}`", "变量 `{name}` "),
            };
            prompt.rules.push(words!(
                "{what} is one of {values}. A move that would give it another value is illegal.",
                "{what}只能取 {values}；会使它取其他值的走法不合法。",
                what,
                values
            ));
            let held = prompt.puzzle.start().values[variable.vars.clone()].iter();
            let held = Vec::from_iter(held.map(|&it| one_of[it as usize].to_string())).join(", ");
            prompt.start.push(verbatim(&match variable.is_list {
                true => format!("  {name} = [{held}]"),
                false => format!("  {name} = {held}"),
            }));
        }
    }
}
