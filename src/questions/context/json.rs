//! A task's context as data, with its nodes as a list.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use super::find::{CodeBlock, Confidence, TaskContext};
use super::text;
use crate::model::{Edge, Node, NodeKind};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ContextAnswer")]
pub struct Answer {
    query: String,
    summary: String,
    confidence: Confidence,
    entry_points: Vec<Node>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    code_blocks: Vec<ContextCode>,
    related_files: BTreeSet<String>,
    stats: ContextStats,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextCode {
    file_path: String,
    start_line: u32,
    /// The last line that `content` holds.
    end_line: u32,
    #[ts(type = "Language")]
    language: String,
    content: String,
    truncated: bool,
    node_id: String,
    node_name: String,
    node_kind: NodeKind,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextStats {
    node_count: usize,
    edge_count: usize,
    file_count: usize,
    code_block_count: usize,
    /// In UTF-16 code units.
    total_code_size: usize,
}

pub fn answer(context: TaskContext) -> Answer {
    let graph = &context.relevant.graph;
    let files = BTreeSet::from_iter(graph.nodes.iter().map(|node| node.file_path.clone()));
    let sizes = context
        .code_blocks
        .iter()
        .map(|block| block.content.encode_utf16().count());
    Answer {
        summary: text::summary(&context, files.len()),
        confidence: context.relevant.confidence,
        entry_points: context.entry_points().to_vec(),
        stats: ContextStats {
            node_count: graph.nodes.len(),
            edge_count: graph.edges.len(),
            file_count: files.len(),
            code_block_count: context.code_blocks.len(),
            total_code_size: sizes.sum(),
        },
        query: context.query,
        nodes: context.relevant.graph.nodes,
        edges: context.relevant.graph.edges,
        code_blocks: context.code_blocks.into_iter().map(code).collect(),
        related_files: files,
    }
}

fn code(
    CodeBlock {
        node,
        content,
        cut_at_line,
    }: CodeBlock,
) -> ContextCode {
    ContextCode {
        file_path: node.file_path,
        start_line: node.span.start_line,
        end_line: cut_at_line.unwrap_or(node.span.end_line),
        language: node.language,
        content,
        truncated: cut_at_line.is_some(),
        node_id: node.id,
        node_name: node.name,
        node_kind: node.kind,
    }
}
