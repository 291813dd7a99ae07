//! A task's context as Markdown.

use std::collections::{BTreeMap, BTreeSet};

use super::find::{CodeBlock, Confidence, TaskContext};
use crate::model::{Edge, EdgeKind, Node, NodeKey};
use crate::reply::text::{backticks, count, one_line};

/// The most call paths that are shown, and the most calls in one on either side of its entry point.
const MAX_PATHS: usize = 3;
const MAX_HOPS: usize = 3;

pub fn markdown(context: &TaskContext) -> String {
    // A whole bug report would leave no room for the answer.
    let query = one_line(&context.query, 500);
    let mut parts = vec!["## Code Context".to_owned(), format!("**Query:** {query}")];
    if context.entry_points().is_empty() {
        parts.push(
            "Nothing in the index matches. Try a symbol's name, or words that its code would hold."
                .to_owned(),
        );
    } else if context.relevant.confidence == Confidence::Low {
        parts.push("The match is weak: these symbols may not be what the task needs.".to_owned());
    }
    let sections = [
        (
            "Entry Points",
            context.entry_points().iter().map(entry_point).collect(),
            "\n",
        ),
        ("Related Symbols", related_by_file(context.related()), "\n"),
        (
            "Code",
            context.code_blocks.iter().map(code).collect(),
            "\n\n",
        ),
        ("Call Paths", call_paths(context), "\n"),
    ];
    for (title, items, separator) in sections {
        if !items.is_empty() {
            parts.push(format!("### {title}\n\n{}", items.join(separator)));
        }
    }
    parts.join("\n\n") + "\n"
}

fn entry_point(node: &Node) -> String {
    let line = format!(
        "- **{}** ({}) - {}:{}",
        node.name, node.kind, node.file_path, node.span.start_line
    );
    match &node.signature {
        Some(signature) => format!("{line}\n  {}", inline_code(signature)),
        None => line,
    }
}

fn related_by_file(nodes: &[Node]) -> Vec<String> {
    let mut files: BTreeMap<&str, BTreeSet<(u32, &str)>> = BTreeMap::new();
    for node in nodes {
        files
            .entry(&node.file_path)
            .or_default()
            .insert((node.span.start_line, &node.name));
    }
    let line = |(path, symbols): (&str, BTreeSet<(u32, &str)>)| {
        let symbols: Vec<_> = symbols
            .iter()
            .map(|(line, name)| format!("{name}:{line}"))
            .collect();
        format!("- {path}: {}", symbols.join(", "))
    };
    files.into_iter().map(line).collect()
}

fn code(block: &CodeBlock) -> String {
    let Node {
        name,
        file_path,
        language,
        span,
        ..
    } = &block.node;
    let fence = backticks(&block.content, 3);
    let cut = block.cut_at_line.map(|line| {
        format!(
            "\nTruncated at line {line}; it ends at line {}.",
            span.end_line
        )
    });
    let (content, cut) = (&block.content, cut.unwrap_or_default());
    format!(
        "#### {name} ({file_path}:{})\n\n{fence}{language}\n{content}\n{fence}{cut}",
        span.start_line
    )
}

fn inline_code(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (fence, gap) = (
        backticks(&text, 1),
        if text.contains('`') { " " } else { "" },
    );
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// For each entry point, a chain of calls through it, with the line of each call.
fn call_paths(context: &TaskContext) -> Vec<String> {
    let graph = &context.relevant.graph;
    let calls: Vec<&Edge> = graph
        .edges
        .iter()
        .filter(|edge| edge.kind == EdgeKind::Calls)
        .collect();
    // The nodes are best first, so a chain goes on to the best one that it can.
    let extend = |chain: &[NodeKey], joins: &dyn Fn(&Edge, NodeKey) -> bool| {
        let mut others = graph.nodes.iter().filter(|node| !chain.contains(&node.key));
        others.find_map(|node| calls.iter().copied().find(|edge| joins(edge, node.key)))
    };
    let node = |key| graph.nodes.iter().find(|node| node.key == key);
    let mut shown = Vec::new();
    let mut paths = Vec::new();
    for entry in context.entry_points() {
        if shown.contains(&entry.key) || paths.len() == MAX_PATHS {
            continue;
        }
        let (mut chain, mut hops) = (vec![entry.key], Vec::new());
        for _ in 0..MAX_HOPS {
            let (first, last) = (chain[0], chain[chain.len() - 1]);
            if let Some(call) = extend(&chain, &|edge, key| {
                edge.source_key == key && edge.target_key == first
            }) {
                chain.insert(0, call.source_key);
                hops.insert(0, call);
            }
            if let Some(call) = extend(&chain, &|edge, key| {
                edge.source_key == last && edge.target_key == key
            }) {
                chain.push(call.target_key);
                hops.push(call);
            }
        }
        let hop = |call: &&Edge| {
            let (caller, callee) = (node(call.source_key)?, node(call.target_key)?);
            let site = match (call.rule, call.at) {
                (Some(rule), _) => format!("inferred: {rule}"),
                (None, at) => format!(
                    "{}:{}",
                    caller.file_path,
                    at.map_or(caller.span.start_line, |at| at.line)
                ),
            };
            Some(format!(" -> {} ({site})", callee.name))
        };
        if !hops.is_empty()
            && let Some(first) = node(chain[0])
        {
            paths.push(format!(
                "- {}{}",
                first.name,
                hops.iter().filter_map(hop).collect::<String>()
            ));
            shown.extend(chain);
        }
    }
    paths
}

pub fn summary(context: &TaskContext, file_count: usize) -> String {
    let names: Vec<&str> = context
        .entry_points()
        .iter()
        .map(|node| node.name.as_str())
        .collect();
    if names.is_empty() {
        return "Nothing in the index matches.".to_owned();
    }
    let symbols = count(context.relevant.graph.nodes.len(), "symbol");
    format!(
        "{symbols} in {}. Entry points: {}.",
        count(file_count, "file"),
        names.join(", ")
    )
}
