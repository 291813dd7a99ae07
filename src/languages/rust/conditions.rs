//! `cfg` conditions. Where several definitions share a name, the default is 64-bit Linux with every
//! feature on.

/// Takes an attribute, or a macro's definition, which counts if it puts a condition on the items
/// that it is given.
pub fn is_off_by_default(text: &str) -> bool {
    let is_wrapper = text.contains(":item") || text.contains(": item");
    let mut conditions = text
        .split("#[cfg(")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(")]")?.0));
    (text.starts_with("#[") || is_wrapper)
        && conditions
            .next()
            .is_some_and(|condition| !condition.contains('$') && !holds(condition, 0))
}

pub fn holds(condition: &str, depth: u32) -> bool {
    let Some((operator, operands)) = condition
        .trim()
        .strip_suffix(')')
        .and_then(|call| call.split_once('('))
    else {
        return match condition
            .split_once('=')
            .map(|(key, value)| (key.trim(), value.trim().trim_matches('"')))
        {
            Some(("feature" | "target_has_atomic", _)) => true,
            Some((_, value)) => {
                ["linux", "unix", "x86_64", "64", "little", "gnu", "unwind"].contains(&value)
            }
            None => ["unix", "test", "debug_assertions", "true"].contains(&condition.trim()),
        };
    };
    let mut open = 0;
    let is_separator = |character| {
        open += i32::from(character == '(') - i32::from(character == ')');
        open == 0 && character == ','
    };
    let mut operands = operands
        .split(is_separator)
        .filter(|operand| !operand.trim().is_empty())
        .map(|operand| depth > 32 || holds(operand, depth + 1));
    match operator.trim() {
        "all" => operands.all(|holds| holds),
        "not" => !operands.any(|holds| holds),
        _ => operands.any(|holds| holds),
    }
}
