//! The part of the graph that a task is about, and its code.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use crate::model::{EdgeKind, Node, NodeKey, NodeKind, Result, secrets};
use crate::query::rank::{RankOptions, Strength, rank};
use crate::query::signature::has_word;
use crate::query::standing::Standing;
use crate::query::survey::Survey;
use crate::query::walk::{self, Direction, Subgraph};
use crate::store::Reader;

/// How many ranked symbols have a say in which neighbours are kept.
const RANKED: usize = 200;
pub const USUAL_NODES: usize = 20;
pub const USUAL_CODE_BLOCKS: usize = 5;

#[derive(Clone, Debug)]
pub struct ContextOptions {
    /// The most entry points. Symbols that the task names may exceed it.
    pub search_limit: usize,
    /// How many of the best matches to pass over.
    pub offset: usize,
    pub traversal_depth: usize,
    pub max_nodes: usize,
    /// The least score of an entry point, where the best has 1.
    pub min_score: f64,
    /// With none, all.
    pub edge_kinds: Vec<EdgeKind>,
    /// With none, all but files, imports and exports.
    pub node_kinds: Vec<NodeKind>,
    pub seed_names: Vec<String>,
    pub max_code_blocks: usize,
    /// In characters.
    pub max_code_block_size: usize,
}

impl Default for ContextOptions {
    fn default() -> ContextOptions {
        ContextOptions {
            search_limit: 3,
            offset: 0,
            traversal_depth: 1,
            max_nodes: USUAL_NODES,
            min_score: 0.3,
            edge_kinds: Vec::new(),
            node_kinds: Vec::new(),
            seed_names: Vec::new(),
            max_code_blocks: USUAL_CODE_BLOCKS,
            max_code_block_size: 1500,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Relevant {
    /// Its nodes start with the roots, which are the entry points.
    #[serde(flatten)]
    pub graph: Subgraph,
    pub confidence: Confidence,
    /// What a reader must know of the search by meaning.
    #[serde(skip)]
    pub notice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "MatchStrength")]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    High,
    Low,
}

#[derive(Clone, Debug)]
pub struct TaskContext {
    pub query: String,
    pub relevant: Relevant,
    pub code_blocks: Vec<CodeBlock>,
}

#[derive(Clone, Debug)]
pub struct CodeBlock {
    pub node: Node,
    pub content: String,
    /// The last line that `content` holds, if that is not all of the node.
    pub cut_at_line: Option<u32>,
}

impl TaskContext {
    pub fn entry_points(&self) -> &[Node] {
        &self.relevant.graph.nodes[..self.relevant.graph.roots.len()]
    }

    pub fn related(&self) -> &[Node] {
        &self.relevant.graph.nodes[self.relevant.graph.roots.len()..]
    }
}

/// The best matches, then their most telling neighbours, nearest first, and every edge among them.
pub fn find_relevant(survey: &Survey, task: &str, options: &ContextOptions) -> Result<Relevant> {
    let Survey { reader, config, .. } = survey;
    let limit = RANKED.max(options.search_limit);
    let rank_options = RankOptions {
        limit,
        kinds: &options.node_kinds,
        seed_names: &options.seed_names,
        by_meaning: true,
    };
    let ranking = rank(survey, task, &rank_options)?;
    let scores: FxHashMap<NodeKey, f64> = ranking
        .nodes
        .iter()
        .map(|ranked| (ranked.node.key, ranked.score))
        .collect();
    let entries = ranking
        .nodes
        .into_iter()
        .filter(|ranked| ranked.is_match)
        .skip(options.offset)
        .enumerate()
        .take_while(|(index, ranked)| {
            ranked.is_named || (*index < options.search_limit && ranked.score >= options.min_score)
        });
    let mut level: Vec<_> = entries
        .map(|(_, ranked)| (ranked.node, ranked.score))
        .take(options.max_nodes)
        .collect();
    let mut graph = Subgraph {
        roots: level.iter().map(|(node, _)| node.id.clone()).collect(),
        ..Subgraph::default()
    };

    let standing = Standing::load(reader, config)?;
    let mut kept = FxHashSet::default();
    for depth in 0.. {
        kept.extend(level.iter().map(|(node, _)| node.key));
        let room = options.max_nodes - kept.len();
        let is_last = level.is_empty() || room == 0 || depth == options.traversal_depth;
        let pulls = if is_last {
            FxHashMap::default()
        } else {
            pulls(reader, &level, &options.edge_kinds)?
        };
        graph.nodes.extend(level.drain(..).map(|(node, _)| node));
        if is_last {
            break;
        }
        for node in reader.nodes(pulls.keys().copied().filter(|key| !kept.contains(key)))? {
            if rank_options.allows(node.kind) {
                let pull = pulls[&node.key] * if standing.is_product(&node) { 1.0 } else { 0.2 };
                let score = pull + scores.get(&node.key).unwrap_or(&0.0);
                level.push((node, score));
            }
        }
        level.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        level.truncate(room);
    }
    for node in &graph.nodes {
        let edges = reader.edges_from(node.key, &options.edge_kinds)?;
        graph.edges.extend(
            edges
                .into_iter()
                .filter(|edge| kept.contains(&edge.target_key)),
        );
    }
    let is_confident = ranking.strength == Strength::Good && !graph.roots.is_empty();
    Ok(Relevant {
        graph,
        notice: ranking.notice,
        confidence: if is_confident {
            Confidence::High
        } else {
            Confidence::Low
        },
    })
}

/// How strongly the nodes of one level draw in each of their neighbours.
fn pulls(
    reader: &Reader,
    level: &[(Node, f64)],
    kinds: &[EdgeKind],
) -> Result<FxHashMap<NodeKey, f64>> {
    let mut pulls: FxHashMap<NodeKey, f64> = FxHashMap::default();
    for (node, score) in level {
        for (far, edge) in walk::steps(reader, node.key, Direction::Both, kinds)? {
            let strength = match edge.kind {
                EdgeKind::Calls if edge.source_key == node.key => 0.4,
                EdgeKind::Calls | EdgeKind::Overrides | EdgeKind::Instantiates => 0.3,
                EdgeKind::Extends | EdgeKind::Implements => 0.25,
                _ => 0.15,
            };
            let pull = pulls.entry(far).or_default();
            *pull = pull.max(strength * score);
        }
    }
    Ok(pulls)
}

/// [`find_relevant`], with the code of its best nodes.
pub fn build_context(survey: &Survey, task: &str, options: &ContextOptions) -> Result<TaskContext> {
    let mut relevant = find_relevant(survey, task, options)?;
    for node in &mut relevant.graph.nodes {
        survey.note(node);
        if !has_word(task, &node.name) {
            node.signature = node.signature.as_deref().map(secrets::mask);
        }
    }
    let (entries, related) = relevant.graph.nodes.split_at(relevant.graph.roots.len());
    let mut code_blocks: Vec<CodeBlock> = Vec::new();
    // The start of a class that merely holds an entry point says little about the task.
    for node in entries
        .iter()
        .chain(related.iter().filter(|node| node.kind.is_callable()))
    {
        if code_blocks.len() >= options.max_code_blocks {
            break;
        }
        let is_shown = |block: &CodeBlock| {
            let shown =
                block.node.span.start_line..=block.cut_at_line.unwrap_or(block.node.span.end_line);
            block.node.file_path == node.file_path
                && shown.contains(&node.span.start_line)
                && shown.contains(&node.span.end_line)
        };
        if !code_blocks.iter().any(is_shown)
            && let Some((node, content)) = survey.code(node)?
        {
            let content = if has_word(task, &node.name) {
                content
            } else {
                secrets::mask(&content)
            };
            code_blocks.push(code_block(node, content, options.max_code_block_size));
        }
    }
    Ok(TaskContext {
        query: task.to_owned(),
        relevant,
        code_blocks,
    })
}

/// Cuts after a whole line, unless the first is already too long.
fn code_block(node: Node, mut content: String, max_size: usize) -> CodeBlock {
    let cut_at_line = content
        .char_indices()
        .nth(max_size)
        .map(|(limit, _)| limit)
        .map(|limit| {
            content.truncate(content[..limit].rfind('\n').unwrap_or(limit));
            node.span.start_line + content.matches('\n').count() as u32
        });
    CodeBlock {
        node,
        content,
        cut_at_line,
    }
}
