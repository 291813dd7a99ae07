//! Packs the best definitions, whole, into a budget. Programs parse the heading of a file and its
//! numbered lines.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::find::{Exploration, Piece};
use super::packing::{Shown, pack};
use crate::model::{Edge, NodeKey, path, secrets};
use crate::query::lookup::abbreviate;
use crate::query::neighbours::Adjacent;
use crate::reply::lessons;
use crate::reply::text::{self, labelled, lines_of, list, paragraphs, places};

/// What a reply takes when its query names nothing that needs more.
const USUAL_BUDGET: usize = 12_000;
pub const MAX_BUDGET: usize = 24_000;
pub const USUAL_FILES: usize = 12;
pub const MAX_FILES: usize = 20;
/// What a weak match may take: enough to judge it by.
const WEAK_BUDGET: usize = 6_000;
const MAX_FLOWS: usize = 3;

#[derive(Clone, Copy)]
pub struct Options {
    pub budget: Option<usize>,
    pub max_files: Option<usize>,
    pub has_line_numbers: bool,
}

impl Options {
    pub fn new(budget: Option<usize>, max_files: Option<usize>) -> Options {
        let has_line_numbers =
            std::env::var_os("CODEGRAPH_EXPLORE_LINENUMS").is_none_or(|value| value != "0");
        Options {
            budget,
            max_files,
            has_line_numbers,
        }
    }
}

pub fn render(found: &Exploration, options: Options) -> String {
    if found.pieces.is_empty() {
        let advice = "Try a symbol's name, a path, or words that its code would hold.";
        let text = format!(
            "Nothing in the index matches `{}`. {advice}",
            abbreviate(&found.query)
        );
        return text::fit(text, options.budget.unwrap_or(USUAL_BUDGET), "");
    }
    let named = found
        .pieces
        .iter()
        .filter(|piece| piece.is_named)
        .flat_map(|piece| &piece.code);
    let needed: usize = named
        .flat_map(|code| code.shown())
        .map(|(_, line)| line.len().min(2_000) + 6)
        .sum();
    let usual = if found.is_confident {
        USUAL_BUDGET.max(needed + needed / 4)
    } else {
        WEAK_BUDGET
    };
    let budget = options.budget.unwrap_or(usual).min(MAX_BUDGET);
    let max_files = options.max_files.unwrap_or(USUAL_FILES).min(MAX_FILES);

    // What the lines around the source take is known only once it is chosen.
    let mut room = budget - budget.min(400);
    loop {
        let shown = pack(found, room, max_files);
        let definitions = Vec::from_iter(shown.iter().map(|shown| &shown.piece.definition));
        let text = paragraphs([
            layout(found, &shown, options),
            lessons::notes(&found.notes, &definitions, budget),
        ]);
        if text.len() < budget || shown.is_empty() {
            return text::fit(text, budget, "Raise `budget`.");
        }
        room = room.saturating_sub((text.len() - budget).max(budget / 100 + 1));
    }
}

fn layout(found: &Exploration, shown: &[Shown], options: Options) -> String {
    let mut head = Vec::new();
    if !found.is_confident {
        head.push(format!(
            "The match for `{}` is weak: these have few of its words.",
            text::one_line(&found.query, 80)
        ));
    }
    head.extend(flows(found, shown));
    head.extend(found.callers.iter().map(callers));

    let files = text::groups(shown, |shown| &shown.piece.definition.file_path);
    let sections = files.into_iter().map(|file| section(file, options));

    let is_covered = |piece: &Piece| {
        shown.iter().any(
            |Shown {
                 piece: other,
                 lines,
                 ..
             }| {
                other.definition.file_path == piece.definition.file_path
                    && (other.definition.key == piece.definition.key
                        || lines.contains(&piece.definition.line()))
            },
        )
    };
    let rest = found.pieces.iter().filter(|piece| !is_covered(piece));
    let rest = rest.map(|Piece { definition, .. }| {
        format!("{}-{}", text::mention(definition), definition.span.end_line)
    });
    let rest = match shown {
        [] => lines_of(
            ["Places only; `node` shows one:".to_owned()]
                .into_iter()
                .chain(rest.take(12)),
        ),
        _ => labelled("Not shown (`node` shows one)", list(rest, 5)),
    };
    paragraphs([lines_of(head)].into_iter().chain(sections).chain([rest]))
}

fn section(mut file: Vec<&Shown>, options: Options) -> String {
    file.sort_by_key(|shown| shown.piece.definition.line());
    let mut lines = BTreeMap::new();
    let (mut names, mut folds) = (Vec::new(), Vec::new());
    let mut previous_owner = "";
    for Shown {
        piece:
            Piece {
                definition,
                code,
                is_named,
                ..
            },
        lines: numbers,
        is_whole,
    } in &file
    {
        let Some(code) = code else { continue };
        let shown = |line: &str| {
            if *is_named {
                line.to_owned()
            } else {
                secrets::mask(line)
            }
        };
        lines.extend(
            numbers
                .iter()
                .filter_map(|&number| Some((number, shown(code.source.line(number)?)))),
        );
        let fold = code
            .folded
            .iter()
            .filter(|fold| numbers.contains(&(fold.start() - 1)));
        folds.extend(fold.map(|fold| format!("{}-{}", fold.start(), fold.end())));
        // A run of members names their type once.
        let owner = definition
            .qualified_name
            .strip_suffix(&definition.name)
            .unwrap_or_default();
        let name = if std::mem::replace(&mut previous_owner, owner) == owner {
            definition.name.clone()
        } else {
            definition.label()
        };
        let (start, end) = (definition.line(), definition.span.end_line);
        names.push(if *is_whole && *code.lines.end() >= end {
            name
        } else {
            format!("{name} (part of {start}-{end})")
        });
    }
    let folds = if folds.is_empty() {
        String::new()
    } else {
        format!(" (doc folded: {})", folds.join(", "))
    };
    let mut code = String::new();
    let mut previous = None;
    for (&number, line) in &lines {
        // Where the numbers do not show a gap, a mark must.
        if !options.has_line_numbers
            && previous
                .replace(number)
                .is_some_and(|previous| previous + 1 < number)
        {
            code += "…\n";
        }
        code += &text::source_line(options.has_line_numbers.then_some(number), line);
    }
    let first = &file[0].piece.definition;
    format!(
        "**`{}`** {}{folds}\n{}",
        first.file_path,
        names.join(", "),
        text::fenced(&first.language, &code)
    )
}

/// The longest chains of calls among what is shown, each call in one chain at most.
fn flows(found: &Exploration, shown: &[Shown]) -> Vec<String> {
    let pieces = FxHashMap::from_iter(
        shown
            .iter()
            .map(|shown| (shown.piece.definition.key, &shown.piece.definition)),
    );
    let is_shown = |call: &&Edge| {
        pieces.contains_key(&call.source_key) && pieces.contains_key(&call.target_key)
    };
    let mut calls = Vec::from_iter(found.calls.iter().filter(is_shown));
    let mut lines = Vec::new();
    while lines.len() < MAX_FLOWS {
        let chains = shown
            .iter()
            .rev()
            .map(|start| longest(&calls, &mut vec![start.piece.definition.key]));
        let Some(chain) = chains
            .max_by_key(Vec::len)
            .filter(|chain| !chain.is_empty())
        else {
            break;
        };
        let steps = chain.iter().map(|call| {
            let file_name = path::file_name(&pieces[&call.source_key].file_path);
            let how = match call.rule {
                Some(rule) => format!("inferred: {rule}"),
                None => format!("{file_name}:{}", call.at.map_or(0, |at| at.line)),
            };
            format!(" -> {} ({how})", pieces[&call.target_key].label())
        });
        lines.push(format!(
            "Flow: {}{}",
            pieces[&chain[0].source_key].label(),
            String::from_iter(steps)
        ));
        calls.retain(|call| !chain.contains(call));
    }
    lines
}

/// The longest way on from the end of a path. The bounds keep a tangle of mutual calls cheap.
fn longest<'e>(calls: &[&'e Edge], path: &mut Vec<NodeKey>) -> Vec<&'e Edge> {
    let mut best = Vec::new();
    let onward = calls
        .iter()
        .filter(|call| path.last() == Some(&call.source_key) && !path.contains(&call.target_key));
    for &call in Vec::from_iter(onward.take(if path.len() < 7 { 3 } else { 0 })) {
        path.push(call.target_key);
        let rest = longest(calls, path);
        path.pop();
        if rest.len() >= best.len() {
            best = [call].into_iter().chain(rest).collect();
        }
    }
    best
}

fn callers(answer: &Adjacent) -> String {
    let sites = answer
        .neighbours
        .iter()
        .flat_map(|neighbour| &neighbour.sites)
        .map(|site| &site.found);
    let product = answer
        .neighbours
        .iter()
        .filter(|neighbour| !neighbour.definition.is_test())
        .map(|neighbour| {
            let first = &neighbour.sites[0].found;
            let mark = first.edge.rule.map(|rule| format!(" [inferred: {rule}]"));
            let mark = mark.or_else(|| {
                first
                    .through
                    .as_ref()
                    .map(|base| format!(" [through {}]", base.label()))
            });
            format!(
                "{} {}:{}{}",
                first.other.label(),
                first.other.file_path,
                first.line(),
                mark.unwrap_or_default()
            )
        });
    let tests = sites
        .filter(|found| found.other.is_test())
        .map(|found| (found.other.file_path.as_str(), found.line()));
    let possible = if answer.possible.is_empty() {
        String::new()
    } else {
        format!("{} possible", answer.possible.len())
    };
    let parts = [
        list(product, 3),
        possible,
        labelled("tests", places(tests, 2)),
    ];
    let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
    labelled(
        &format!("Callers of {}", answer.definition.label()),
        parts.join("; "),
    )
}
