//! The lines that have a symbol's name and that no known use explains: a string, a key, a macro or
//! a template, say.
//! They are what keeps "no use was found" from being taken for "none".

use rustc_hash::FxHashSet;

use super::survey::{Definition, Survey, is_definition};
use crate::model::{NodeKey, NodeKind, Result};

/// The search gives up on a name whose words are in more symbols than this.
const MAX_MATCHES: usize = 2000;

pub struct Mention {
    pub file_path: String,
    pub line: u32,
    /// It is only a call in the symbol's own language, which has been found to lead elsewhere.
    pub is_judged_call: bool,
}

pub fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// By path and line. Gives nothing if it would have to read more than `most_files`.
pub fn unexplained(
    survey: &Survey,
    definition: &Definition,
    most_files: usize,
) -> Result<Option<Vec<Mention>>> {
    let name = definition.name.trim_start_matches('#');
    if matches!(definition.kind, NodeKind::File | NodeKind::Route)
        || !name.chars().all(is_identifier_character)
    {
        return Ok(Some(Vec::new()));
    }
    let keys = survey.reader.keys_with_words(name, MAX_MATCHES)?;
    let files = FxHashSet::from_iter(keys.iter().map(|key| key.file()));
    if keys.is_empty() || keys.len() == MAX_MATCHES || files.len() > most_files {
        return Ok(None);
    }
    let possible = survey.reader.possible_uses_named(&definition.name)?;
    let mut known = FxHashSet::from_iter(
        possible
            .iter()
            .map(|site| (site.source_key.file(), site.at.line)),
    );
    for namesake in survey
        .reader
        .nodes_named(&definition.name)?
        .into_iter()
        .filter(is_definition)
    {
        known.insert((namesake.key.file(), namesake.span.start_line));
        let edges = survey.reader.edges_to(namesake.key, &[])?;
        known.extend(
            edges
                .iter()
                .filter_map(|edge| Some((edge.source_key.file(), edge.at?.line))),
        );
    }
    let mut mentions = Vec::new();
    for file in files {
        let holder = survey.definition(NodeKey::new(file, 0))?;
        let Some(source) = survey.source(&holder.file_path)? else {
            continue;
        };
        let external = survey.reader.external_call_lines(file, &definition.name)?;
        for line in 1..=source.line_count() {
            let text = source.line(line).unwrap_or_default().trim_start();
            let mut afters = what_follows(text, name).peekable();
            let is_own = file == definition.key.file() && definition.lines().contains(&line);
            let is_comment = || {
                ["//", "# ", "/*", "* "]
                    .iter()
                    .any(|comment| text.starts_with(comment))
            };
            if afters.peek().is_some() && !is_own && !known.contains(&(file, line)) && !is_comment()
            {
                let is_judged_call =
                    external.contains(&line) && afters.all(|after| after.starts_with('('));
                mentions.push(Mention {
                    file_path: holder.file_path.clone(),
                    line,
                    is_judged_call,
                });
            }
        }
    }
    mentions.sort_by(|a, b| (&a.file_path, a.line).cmp(&(&b.file_path, b.line)));
    Ok(Some(mentions))
}

/// The same, without the calls that are known to mean something else.
pub fn doubtful(
    survey: &Survey,
    definition: &Definition,
    most_files: usize,
) -> Result<Option<Vec<Mention>>> {
    let mut mentions = unexplained(survey, definition, most_files)?;
    mentions
        .iter_mut()
        .for_each(|mentions| mentions.retain(|mention| !mention.is_judged_call));
    Ok(mentions)
}

/// The rest of a line, after each place where it has the name as a whole word.
fn what_follows<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let around = text
        .match_indices(name)
        .map(move |(at, _)| (&text[..at], &text[at + name.len()..]));
    around
        .filter(|(before, after)| {
            !before.ends_with(is_identifier_character)
                && !after.starts_with(is_identifier_character)
        })
        .map(|(_, after)| after)
}
