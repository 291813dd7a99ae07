//! Claude Code's settings: permission for our tools, and the prompt hook.

use serde_json::{Value, json};

use super::edit::{Config, Refusal};
use super::setup::Extras;

const ALLOW: [&str; 2] = ["permissions", "allow"];
const TOOL_PREFIX: &str = "mcp__codegraph__";
const PROMPT_EVENT: &str = "UserPromptSubmit";
const PROMPT_HOOK: &str = "prompt-hook";
/// Commands that older releases put in hooks, and that no longer exist.
const RETIRED_HOOKS: [&str; 2] = ["mark-dirty", "sync-if-dirty"];

/// `command` starts CodeGraph in a shell.
pub fn add(settings: &mut Config, extras: Extras, command: &str) -> Result<(), Refusal> {
    if extras.permissions {
        settings.include(&ALLOW, json!(format!("{TOOL_PREFIX}*")))?;
    }
    remove_hooks(settings, |line| {
        RETIRED_HOOKS.iter().any(|retired| runs(line, retired))
    })?;
    if !extras.hook {
        return Ok(());
    }
    let wanted = format!("{command} {PROMPT_HOOK}");
    remove_hooks(settings, |line| runs(line, PROMPT_HOOK) && line != wanted)?;
    if !hooks(settings).any(|(event, _, line)| event == PROMPT_EVENT && line == wanted) {
        settings.include(
            &["hooks", PROMPT_EVENT],
            json!({ "hooks": [{ "type": "command", "command": wanted }] }),
        )?;
    }
    Ok(())
}

pub fn remove(settings: &mut Config) -> Result<(), Refusal> {
    remove_hooks(settings, |line| {
        RETIRED_HOOKS
            .iter()
            .chain([&PROMPT_HOOK])
            .any(|ours| runs(line, ours))
    })?;
    settings
        .remove_items(&ALLOW, |rule| {
            rule.as_str()
                .is_some_and(|rule| rule.starts_with(TOOL_PREFIX))
        })
        .map(drop)
}

/// Each hook's event, the index of its group, and its command.
fn hooks(settings: &Config) -> impl Iterator<Item = (&str, usize, &str)> {
    let events = settings
        .get(&["hooks"])
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    events.flat_map(|(event, groups)| {
        groups
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .flat_map(move |(index, group)| {
                let hooks = group["hooks"].as_array().into_iter().flatten();
                hooks.filter_map(move |hook| {
                    Some((event.as_str(), index, hook["command"].as_str()?))
                })
            })
    })
}

fn remove_hooks(settings: &mut Config, is_unwanted: impl Fn(&str) -> bool) -> Result<(), Refusal> {
    let is_unwanted_hook = |hook: &Value| hook["command"].as_str().is_some_and(&is_unwanted);
    loop {
        let found = hooks(settings).find(|(_, _, line)| is_unwanted(line));
        let Some((event, index)) =
            found.map(|(event, index, _)| (event.to_owned(), index.to_string()))
        else {
            return Ok(());
        };
        let list = ["hooks", &event, &index, "hooks"];
        if settings
            .get(&list)
            .and_then(Value::as_array)
            .is_some_and(|hooks| hooks.iter().all(is_unwanted_hook))
        {
            settings.remove(&list[..3])?;
        } else {
            settings.remove_items(&list, is_unwanted_hook)?;
        }
    }
}

/// Whether a shell line is just CodeGraph with this command. A line that does more is the user's
/// own.
fn runs(line: &str, command: &str) -> bool {
    let Ok(words) = shell_words::split(line) else {
        return false;
    };
    let [runner @ .., program, last] = &words[..] else {
        return false;
    };
    let stem = |word: &str| {
        word.rsplit(['/', '\\'])
            .next()
            .and_then(|name| name.split(['.', '@']).next())
            .map(str::to_owned)
    };
    let is_ours = stem(program).is_some_and(|stem| stem == "codegraph")
        || program.ends_with("codegraph/package/js/cli.js");
    let is_runner = |word: &String| {
        word.starts_with('-') || matches!(stem(word).as_deref(), Some("node" | "npx"))
    };
    last == command && is_ours && runner.iter().all(is_runner)
}
