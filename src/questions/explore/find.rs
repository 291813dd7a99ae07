//! The definitions that a task needs, best first, with their source and the calls among them.

use rustc_hash::FxHashSet;

use crate::model::{Edge, EdgeKind, NodeKind, Result};
use crate::query::call_paths::PathSearch;
use crate::query::excerpt::Excerpt;
use crate::query::lessons::{self, Notes};
use crate::query::lookup;
use crate::query::neighbours::{self, Adjacent, Direction};
use crate::query::rank::{RankOptions, Vocabulary, rank};
use crate::query::survey::{Definition, Survey};
use crate::query::uses;

/// More than the largest budget can show.
const MAX_PIECES: usize = 50;
/// A match that scores less, where the best has 1, is not worth its bytes.
const MIN_SCORE: f64 = 0.25;
/// The same, when the query is a list of names and so has said what it wants.
const MIN_SCORE_BESIDE_NAMES: f64 = 0.6;
/// A name with more definitions than this does not pick any one of them.
const MAX_NAMESAKES: usize = 3;
/// How many named symbols get their paths and callers looked up, and the most symbols on such a
/// path.
const MAX_NAMED: usize = 5;
const MAX_PATH: usize = 5;

pub struct Exploration {
    pub query: String,
    pub is_confident: bool,
    /// The query holds nothing but names.
    pub is_list: bool,
    pub vocabulary: Vocabulary,
    pub pieces: Vec<Piece>,
    /// The calls from one piece to another, one for each pair.
    pub calls: Vec<Edge>,
    /// The callers of the symbols that the query names.
    pub callers: Vec<Adjacent>,
    pub notes: Notes,
}

pub struct Piece {
    pub definition: Definition,
    /// The query names it, or it lies on a path between two that the query names.
    pub is_named: bool,
    /// For a type with methods, only what comes before them.
    pub code: Option<Excerpt>,
}

pub fn find(survey: &Survey, query: &str) -> Result<Exploration> {
    let ranking = rank(
        survey.reader,
        survey.config,
        query,
        &RankOptions::top(MAX_PIECES),
    )?;
    let listed = listed(survey, query)?;
    let is_list = !listed.is_empty();
    let min_score = if is_list {
        MIN_SCORE_BESIDE_NAMES
    } else {
        MIN_SCORE
    };
    let ranked = ranking
        .nodes
        .into_iter()
        .filter(|ranked| ranked.is_named || ranked.score >= min_score);
    let (named, others): (Vec<_>, Vec<_>) = ranked.partition(|ranked| ranked.is_named);
    let named = if listed.is_empty() {
        named
            .into_iter()
            .map(|ranked| survey.adopt(ranked.node))
            .collect()
    } else {
        listed
    };
    let leading = &named[..named.len().min(MAX_NAMED)];

    let mut chosen = Vec::from_iter(named.iter().map(|definition| (definition.clone(), true)));
    for start in leading {
        let ends = Vec::from_iter(named.iter().filter(|end| end.name != start.name).cloned());
        if !ends.is_empty() {
            let path = PathSearch::run(survey, std::slice::from_ref(start), &ends, MAX_PATH)?
                .path(survey)?;
            chosen.extend(path.into_iter().map(|(definition, _)| (definition, true)));
        }
    }
    chosen.extend(
        others
            .into_iter()
            .map(|ranked| (survey.adopt(ranked.node), false)),
    );
    let mut keys = FxHashSet::default();
    chosen.retain(|(definition, _)| keys.insert(definition.key));

    let mut pairs = FxHashSet::default();
    let (mut pieces, mut calls) = (Vec::new(), Vec::new());
    for (definition, is_named) in chosen {
        let edges = uses::onward(survey, &definition, &[EdgeKind::Calls])?.into_iter();
        calls.extend(edges.filter(|edge| {
            edge.target_key != edge.source_key
                && keys.contains(&edge.target_key)
                && pairs.insert((edge.source_key, edge.target_key))
        }));
        pieces.push(Piece {
            code: code(survey, &definition)?,
            definition,
            is_named,
        });
    }
    let callers = leading
        .iter()
        .map(|named| neighbours::one_hop(survey, named, Direction::Callers));
    Ok(Exploration {
        query: query.to_owned(),
        is_confident: ranking.is_confident || !named.is_empty(),
        is_list,
        vocabulary: ranking.vocabulary,
        pieces,
        calls,
        callers: callers.collect::<Result<_>>()?,
        notes: lessons::load(survey.root),
    })
}

/// The definitions that a query lists, if it holds nothing but names. Even a plain word is then
/// meant as one.
fn listed(survey: &Survey, query: &str) -> Result<Vec<Definition>> {
    // A route's name has a space in it, and what is asked for is its handler.
    let mut listed = survey.adopt_all(survey.reader.nodes_named(query.trim())?);
    listed.retain(|definition| definition.kind == NodeKind::Route);
    if (1..=MAX_NAMESAKES).contains(&listed.len()) {
        for route in listed.clone() {
            listed.extend(survey.targets(route.key, &[EdgeKind::References])?);
        }
        return Ok(listed);
    }
    listed.clear();
    for name in query
        .split([' ', ',', '`', '\n'])
        .filter(|name| !name.is_empty())
    {
        let mut found = lookup::definitions(survey, name)?;
        let best = found.first().map(|definition| definition.role);
        found.retain(|definition| {
            Some(definition.role) == best && definition.kind != NodeKind::File
        });
        if found.is_empty() || found.len() > MAX_NAMESAKES || listed.len() >= MAX_PIECES {
            return Ok(Vec::new());
        }
        found.retain(|definition| {
            listed
                .iter()
                .all(|known: &Definition| known.key != definition.key)
        });
        listed.extend(found);
    }
    Ok(listed)
}

/// Methods are ranked on their own, so a container gives only its head.
fn code(survey: &Survey, definition: &Definition) -> Result<Option<Excerpt>> {
    let Some(mut excerpt) = Excerpt::of(survey, definition)? else {
        return Ok(None);
    };
    if definition.kind.is_class_like()
        || matches!(definition.kind, NodeKind::Module | NodeKind::Namespace)
    {
        let members = survey.members(definition)?;
        let inner = members.iter().filter(|member| {
            (member.kind.is_callable() || member.kind.is_class_like())
                && member.file_path == definition.file_path
                && member.line() > definition.line()
                && definition.lines().contains(&member.line())
        });
        let first = inner.min_by_key(|member| member.line());
        // An interface is its signatures, and they are short.
        let is_brief = definition.kind.is_contract() && definition.lines().count() <= 30;
        if !is_brief && let Some(first) = first {
            let is_code = |line: &u32| {
                let text = excerpt.source.line(*line).unwrap_or_default().trim_start();
                !text.is_empty() && !text.starts_with(['@', '#', '/', '*'])
            };
            let last = (definition.line()..first.line())
                .rev()
                .find(is_code)
                .unwrap_or(definition.line());
            excerpt.lines = *excerpt.lines.start()..=last;
        }
    }
    Ok(Some(excerpt))
}
