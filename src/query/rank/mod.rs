//! From a task's text to the symbols that it is most likely about.
//!
//! Three kinds of evidence add up: the words of the task in a symbol's name, doc and body; a name
//! or a place that the task spells out, which is the strongest when it is written as code; and
//! nearness to other good matches.

mod spread;
mod task;
mod text;

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use self::task::{Mention, Task};
use self::text::TextMatch;
pub use self::text::Vocabulary;
use super::standing::{Standing, is_test};
use crate::model::{Node, NodeKey, NodeKind, Result, path, words};
use crate::scan::Config;
use crate::store::Reader;

/// How many of the best text matches are judged further. Tests often outnumber the product among
/// them.
const SHORTLIST: usize = 1_000;
/// What an identifier adds to its only definition, where the best text match has 1.
const IDENTIFIER: f64 = 1.0;
/// The same for a plain word that happens to be a name, such as `request`.
const PLAIN_NAME: f64 = 0.15;
/// What a symbol gains when the task names its type or its file.
const NAMED_PLACE: f64 = 0.2;
/// An identifier with more definitions than this does not pick any one of them.
const MAX_NAMESAKES: usize = 3;
/// How many of the best matches must hold most of the task's words between them, for the answer to
/// be confident.
const WITNESSES: usize = 5;

#[derive(Clone, Debug)]
pub struct Ranked {
    pub node: Node,
    /// Above 0. The best has 1.
    pub score: f64,
    /// The task spells its name as code, and few others have that name. An answer must not drop it.
    pub is_named: bool,
    /// It has evidence of its own, and does not owe all its score to its neighbours.
    pub is_match: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// The named ones first, then by score, path and position.
    pub nodes: Vec<Ranked>,
    /// Whether a symbol was named, or the best matches have a good share of the task's words.
    pub is_confident: bool,
    pub vocabulary: Vocabulary,
}

#[derive(Clone, Copy, Debug)]
pub struct RankOptions<'o> {
    pub limit: usize,
    /// With none, all but files, imports and exports.
    pub kinds: &'o [NodeKind],
    /// Names to take as if the task spelt them as code.
    pub seed_names: &'o [String],
}

impl RankOptions<'_> {
    pub fn top(limit: usize) -> RankOptions<'static> {
        RankOptions {
            limit,
            kinds: &[],
            seed_names: &[],
        }
    }

    pub fn allows(&self, kind: NodeKind) -> bool {
        match self.kinds {
            [] => !matches!(kind, NodeKind::File | NodeKind::Import | NodeKind::Export),
            kinds => kinds.contains(&kind),
        }
    }
}

pub fn rank(
    reader: &Reader,
    config: &Config,
    text: &str,
    options: &RankOptions,
) -> Result<Ranking> {
    let mut task = Task::read(text);
    task.mentions
        .extend(options.seed_names.iter().map(|name| Mention {
            text: name.clone(),
            is_code: true,
        }));
    let standing = Standing::load(reader, config)?;
    let mut ranker = Ranker {
        reader,
        options,
        standing,
        task: &task,
        candidates: <_>::default(),
        calls: <_>::default(),
    };

    let (matches, vocabulary) = text::matches(reader, &task)?;
    ranker.weigh_text(&matches)?;
    for mention in &task.mentions {
        ranker.weigh_mention(mention)?;
    }
    for (file_path, line) in &task.places {
        ranker.weigh_place(file_path, *line)?;
    }
    let witnesses = ranker.best(WITNESSES);
    let terms = witnesses
        .iter()
        .filter_map(|best| matches.get(&best.node.key))
        .fold(0, |all, found| all | found.terms);
    let terms = terms.count_ones() as usize;
    let is_confident =
        witnesses.iter().any(|best| best.is_named) || terms >= 4 || 2 * terms > task.terms.len();

    ranker
        .candidates
        .values_mut()
        .for_each(|ranked| ranked.is_match = true);
    // Scores spread as their squares, so that one good neighbour counts for more than several poor
    // ones.
    ranker.rescale(|score| score * score);
    ranker.spread_along_calls()?;
    ranker.spread_within_types()?;
    ranker.rescale(f64::sqrt);
    Ok(Ranking {
        nodes: ranker.best(options.limit).into_iter().cloned().collect(),
        is_confident,
        vocabulary,
    })
}

struct Ranker<'r> {
    reader: &'r Reader<'r>,
    options: &'r RankOptions<'r>,
    standing: Standing<'r>,
    task: &'r Task,
    candidates: FxHashMap<NodeKey, Ranked>,
    calls: spread::Calls,
}

impl Ranker<'_> {
    fn add(&mut self, node: Node, evidence: f64, is_named: bool) {
        if self.options.allows(node.kind) {
            let score = evidence * self.prior(&node);
            let ranked = self.candidates.entry(node.key).or_insert(Ranked {
                node,
                score: 0.0,
                is_named,
                is_match: false,
            });
            ranked.score += score;
            ranked.is_named |= is_named;
        }
    }

    /// How likely such a node is meant, whatever the evidence.
    fn prior(&self, node: &Node) -> f64 {
        let of_kind = match node.kind {
            NodeKind::Function | NodeKind::Method | NodeKind::Route | NodeKind::Component => 1.0,
            kind if kind.is_class_like() => 0.6,
            _ => 0.5,
        };
        let of_place = match is_test(node) {
            true if self.task.is_about_tests => 0.8,
            true => 0.3,
            false if self.standing.is_secondary(&node.file_path) => 0.4,
            false => 1.0,
        };
        of_kind * of_place
    }

    fn weigh_text(&mut self, matches: &FxHashMap<NodeKey, TextMatch>) -> Result<()> {
        let mut scores: Vec<f64> = matches.values().map(|found| found.score).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        // Cut at a score, not at a count: which of several equals stays must not depend on their
        // keys.
        let size = if self.options.kinds.is_empty() {
            SHORTLIST.max(self.options.limit)
        } else {
            usize::MAX
        };
        let floor = scores.get(size).copied().unwrap_or(0.0);
        let nodes = self.reader.unsorted_nodes(
            matches
                .iter()
                .filter(|(_, found)| found.score >= floor)
                .map(|(key, _)| *key),
        )?;
        for node in nodes {
            let evidence = matches[&node.key].score;
            self.add(node, evidence, false);
        }
        self.rescale(|score| score);
        Ok(())
    }

    /// Gives the best a score of 1, and bends the others by a curve.
    fn rescale(&mut self, curve: fn(f64) -> f64) {
        let top = self
            .candidates
            .values()
            .map(|ranked| ranked.score)
            .fold(f64::MIN_POSITIVE, f64::max);
        self.candidates
            .values_mut()
            .for_each(|ranked| ranked.score = curve(ranked.score / top));
    }

    /// A trace gives a path as another machine has it, or only the file's name.
    fn weigh_place(&mut self, written: &str, line: u32) -> Result<()> {
        let ends_with = |long: &str, short: &str| {
            long.rsplit('/')
                .zip(short.rsplit('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let mut files = self.reader.nodes_named(path::file_name(written))?;
        files.retain(|file| file.kind == NodeKind::File);
        let longest = files
            .iter()
            .map(|file| ends_with(written, &file.file_path))
            .max()
            .unwrap_or(0);
        // A frame in a dependency may share its file's name with ours, but hardly its folder too.
        files.retain(|file| {
            let needed = written
                .split('/')
                .count()
                .min(file.file_path.split('/').count())
                .min(2);
            ends_with(written, &file.file_path) == longest.max(needed)
        });
        if files.len() > MAX_NAMESAKES {
            files.clear();
        }
        for file in &files {
            let mut around = self.reader.nodes_in_file(&file.file_path)?;
            around.retain(|node| {
                self.options.allows(node.kind)
                    && (node.span.start_line..=node.span.end_line).contains(&line)
            });
            let innermost = around
                .into_iter()
                .max_by_key(|node| (node.kind.is_callable(), node.span.start_line));
            innermost
                .into_iter()
                .for_each(|node| self.add(node, IDENTIFIER, true));
        }
        Ok(())
    }

    fn weigh_mention(&mut self, mention: &Mention) -> Result<()> {
        let mut nodes = self.definitions(&mention.text)?;
        if nodes.iter().any(|node| self.standing.is_product(node)) {
            nodes.retain(|node| self.standing.is_product(node));
        }
        let share = 1.0 / (nodes.len() as f64).sqrt();
        let is_named = mention.is_code && nodes.len() <= MAX_NAMESAKES;
        for node in nodes {
            // Only a type is written with a capital in the middle of a sentence.
            let is_type = node.kind.is_class_like() && mention.text.starts_with(char::is_uppercase);
            if is_type || node.kind == NodeKind::File {
                self.weigh_members(&node, share * NAMED_PLACE)?;
            }
            self.add(
                node,
                share
                    * if mention.is_code {
                        IDENTIFIER
                    } else {
                        PLAIN_NAME
                    },
                is_named,
            );
        }
        Ok(())
    }

    /// The nodes that a name, a qualified name or the end of a path stands for.
    fn definitions(&self, text: &str) -> Result<Vec<Node>> {
        let is_definition = |node: &Node| !matches!(node.kind, NodeKind::Import | NodeKind::Export);
        let mut nodes = self.reader.nodes_named(path::file_name(text))?;
        nodes.retain(|node| match node.kind {
            NodeKind::File => node.file_path.ends_with(text),
            _ => is_definition(node) && node.name == text,
        });
        if !nodes.is_empty() {
            return Ok(nodes);
        }
        let Some((owner, name)) = text.rsplit_once(['.', ':', '#', '>']) else {
            return Ok(nodes);
        };
        nodes = self.reader.nodes_named(name)?;
        nodes.retain(is_definition);
        // The owner may be a variable, as in `app.run`. Then every definition of the name may be
        // meant.
        let owner = words::for_query(
            owner
                .rsplit(['.', ':', '/'])
                .find(|part| !part.is_empty())
                .unwrap_or(owner),
        );
        let is_owned = |node: &Node| {
            let qualifier = node.qualified_name.strip_suffix(name).unwrap_or_default();
            words::for_query(if qualifier.is_empty() {
                path::stem(&node.file_path)
            } else {
                qualifier
            })
            .ends_with(&owner)
        };
        if nodes.iter().any(is_owned) {
            nodes.retain(is_owned);
        }
        Ok(nodes)
    }

    fn weigh_members(&mut self, place: &Node, evidence: f64) -> Result<()> {
        let members = match place.kind {
            NodeKind::File => self.reader.nodes_in_file(&place.file_path)?,
            _ => super::structure::children(self.reader, place.key)?,
        };
        members
            .into_iter()
            .for_each(|member| self.add(member, evidence, false));
        Ok(())
    }

    fn best(&self, limit: usize) -> Vec<&Ranked> {
        let mut best: Vec<&Ranked> = self.candidates.values().collect();
        best.sort_unstable_by(|a, b| by_rank(a, b));
        best.truncate(limit);
        best
    }
}

fn by_rank(a: &Ranked, b: &Ranked) -> Ordering {
    let by_evidence = b
        .is_named
        .cmp(&a.is_named)
        .then(b.score.total_cmp(&a.score));
    by_evidence.then_with(|| place(&a.node).cmp(&place(&b.node)))
}

fn place(node: &Node) -> (&str, u32, u32, &str) {
    (
        &node.file_path,
        node.span.start_line,
        node.span.start_column,
        &node.id,
    )
}
