//! A picture as Mermaid, DOT, JSON or a page. Nodes get ids of our own, so a name is only ever a
//! quoted label.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::find::{Arrow, Omitted, Picture, Shape};
use super::page;
use crate::reply::text::{count, lines_of};

#[derive(Clone, Copy, PartialEq, Eq, Default, ValueEnum, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "GraphFormat")]
pub enum Format {
    #[default]
    Mermaid,
    Dot,
    Json,
    Html,
}

pub fn render(picture: &Picture, format: Format) -> String {
    match format {
        Format::Mermaid => mermaid(picture),
        Format::Dot => dot(picture),
        Format::Json => serde_json::to_string_pretty(picture).expect("plain data serialises"),
        Format::Html => page::html(picture),
    }
}

/// What a picture leaves out, if anything.
pub fn omissions(
    &Omitted {
        nodes,
        edges,
        possible,
    }: &Omitted,
) -> String {
    let parts = [
        (nodes, "node"),
        (edges, "edge"),
        (possible, "possible call"),
    ];
    let parts = Vec::from_iter(
        parts
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| count(number, noun)),
    );
    if parts.is_empty() {
        String::new()
    } else {
        format!("Not drawn: {}", parts.join(", "))
    }
}

/// Its label, with its place if another has the same.
pub fn caption(picture: &Picture, shape: &Shape) -> String {
    let is_shared = picture
        .nodes
        .iter()
        .filter(|other| other.label == shape.label)
        .count()
        > 1;
    let caption = if is_shared {
        format!("{} {}", shape.label, shape.place)
    } else {
        shape.label.clone()
    };
    caption.replace(char::is_control, " ")
}

fn mermaid(picture: &Picture) -> String {
    let nodes = picture.nodes.iter().enumerate().map(|(at, shape)| {
        let class = if shape.is_focus { ":::focus" } else { "" };
        format!(
            "  n{at}[\"{}\"]{class}",
            mermaid_text(&caption(picture, shape))
        )
    });
    let edges = picture.edges.iter().map(
        |Arrow {
             source,
             target,
             count,
             inferred,
         }| {
            let label = if *count > 1 {
                format!("|{count}|")
            } else {
                String::new()
            };
            format!(
                "  n{source} {}{label} n{target}",
                if *inferred { "-.->" } else { "-->" }
            )
        },
    );
    let focus = picture
        .nodes
        .iter()
        .any(|shape| shape.is_focus)
        .then(|| "  classDef focus stroke-width:3px".to_owned());
    let note = Some(omissions(&picture.omitted)).filter(|note| !note.is_empty());
    let note = note.map(|note| format!("  note[\"{note}\"]\n  style note fill:none,stroke:none"));
    lines_of(
        ["flowchart LR".to_owned()]
            .into_iter()
            .chain(nodes)
            .chain(edges)
            .chain(focus)
            .chain(note),
    )
}

/// Mermaid reads a label as Markdown and as HTML, so all but the plainest characters go by their
/// numbers.
fn mermaid_text(text: &str) -> String {
    let is_plain = |at: usize, character: char| match character {
        '_' => {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        }
        ' ' | '-' => text[..at].ends_with(char::is_alphanumeric),
        _ => character.is_alphanumeric() || matches!(character, '.' | '/'),
    };
    let encode = |(at, character)| {
        if is_plain(at, character) {
            String::from(character)
        } else {
            format!("#{};", character as u32)
        }
    };
    text.char_indices().map(encode).collect()
}

fn dot(picture: &Picture) -> String {
    let quoted = |text: &str| {
        let text = text
            .replace(char::is_control, " ")
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;");
        format!("\"{text}\"")
    };
    let note = Some(omissions(&picture.omitted)).filter(|note| !note.is_empty());
    let title = picture.title.clone() + &note.map(|note| format!(". {note}")).unwrap_or_default();
    let head = format!(
        "digraph {{\n  label={};\n  rankdir=LR;\n  node [shape=box, style=rounded];",
        quoted(&title)
    );
    let nodes = picture.nodes.iter().enumerate().map(|(at, shape)| {
        format!(
            "  n{at} [label={}{}];",
            quoted(&caption(picture, shape)),
            if shape.is_focus { ", penwidth=3" } else { "" }
        )
    });
    let edges = picture.edges.iter().map(
        |Arrow {
             source,
             target,
             count,
             inferred,
         }| {
            let attributes = [
                (*count > 1).then(|| format!("label={count}")),
                inferred.then(|| "style=dashed".to_owned()),
            ];
            let attributes = Vec::from_iter(attributes.into_iter().flatten()).join(", ");
            let attributes = if attributes.is_empty() {
                attributes
            } else {
                format!(" [{attributes}]")
            };
            format!("  n{source} -> n{target}{attributes};")
        },
    );
    lines_of(
        [head]
            .into_iter()
            .chain(nodes)
            .chain(edges)
            .chain(["}".to_owned()]),
    )
}
