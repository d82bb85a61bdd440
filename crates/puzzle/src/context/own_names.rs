//! Reading `params`, `const` and `define`: the names that a file gives to its expressions.

use crate::context::{Param, check_not_reserved, name_taken};
use crate::kinds::names::written;
use crate::language::error::Result;
use crate::language::expr::{Definition, Definitions, List, Val, is_name};
use crate::language::file::{Data, Item, Table, Text};
use crate::words;
use fewest_model::{Booking, Meter};
use std::collections::HashSet;

/// About what a constant or an entry of one takes, and a byte of a definition once it is parsed.
const VALUE_BYTES: usize = 150;
const FORMULA_BYTES: usize = 80;

/// The names with their places in the file, and what they stand for.
pub(crate) fn read(
    table: &Table,
    params: &[Param],
    on_board: bool,
    meter: &Meter,
) -> Result<(Vec<Text>, Definitions)> {
    let mut memory = meter.booking();
    let (mut names, mut own, mut expressions) = (Vec::new(), Definitions::default(), Vec::new());
    for Param { name, value } in params {
        own.add_constant(name, Val::Int(*value));
        names.push(name.clone());
    }
    for item in table.entries("const")? {
        let name = Text::derived(&written(&item.key), item.key.span());
        if !is_name(&name) {
            let cause = words!(
                "expressions cannot refer to `{name}`",
                "表达式里没法引用 `{name}`"
            );
            return Err(name.error(cause).hint(words!(
                "use letters, digits and `_`, and begin with a letter",
                "请只用文字、数字和 `_`，并以文字开头"
            )));
        }
        own.add_constant(&name, constant(item, &mut memory)?);
        names.push(name);
    }
    for item in table.entries("define")? {
        let body = match item.data {
            Data::Integer(number) => &Text::derived(&number.to_string(), item.span),
            _ => item.text()?,
        };
        memory.grow(VALUE_BYTES + FORMULA_BYTES * body.len())?;
        let definition = Definition::parse(&item.key, body)?;
        names.push(Text::derived(&definition.name, item.key.span()));
        expressions.push(definition);
    }
    let mut seen = HashSet::new();
    for name in &names {
        check_not_reserved(name, name.span(), on_board)?;
        if !seen.insert(name.as_str()) {
            return Err(name_taken(name, name.span()));
        }
    }
    own.add_expressions(expressions)?;
    Ok((names, own))
}

fn constant(item: &Item, memory: &mut Booking) -> Result<Val> {
    memory.grow(VALUE_BYTES)?;
    match &item.data {
        Data::Text(text) => Ok(Val::Text(text.as_str().into())),
        Data::Integer(number) => Ok(Val::Int(*number)),
        Data::Flag(flag) => Ok(Val::Int((*flag).into())),
        Data::List(items) => {
            let values = items.iter().map(|item| constant(item, memory));
            let values: Vec<Val> = values.collect::<Result<_>>()?;
            Ok(List::fixed(values).into())
        }
        Data::Table(_) => Err(item
            .wrong_type(words!("text, a number or a list", "文本、数字或列表"))
            .hint(words!(
                "give each entry a name of its own",
                "请给每一项单独起一个名字"
            ))),
    }
}
