//! What is known of each stretch: about its own lines, its definition, its file and the task.
//! The scorer weighs these, so a change here needs a new fit (`bench/retrieval/fit.py`).

use rustc_hash::FxHashMap;

use super::Evidence;
use super::files::File;
use super::stretches::{self, Stretch, is_comment};
use super::symbols::prior_of_place;
use super::text::SATURATION;
use super::vocabulary::{Hits, MAX_TERMS, TermSet, Vocabulary, members};
use crate::model::{NodeKey, NodeKind, Result, path};

/// How many stretches the scorer judges.
const SHORTLIST: usize = 600;
/// In stretches.
const VERY_LONG: usize = 30;
/// A reply shows no more of a line.
const MAX_LINE: usize = 2_000;

pub struct Candidate {
    pub stretch: Stretch,
    pub signals: Vec<(&'static str, f64)>,
    /// Below 1 for code that is not the product's own.
    pub prior: f64,
}

/// What a stretch's own lines and its neighbours have of the task, in the weights of its terms.
#[derive(Clone, Copy, Default)]
struct Words {
    terms: TermSet,
    score: f64,
    /// The same, where a term counts for little if much of the file has it.
    distinct: f64,
    with_neighbours: f64,
    paired: f64,
    runs: f64,
}

struct Read<'f> {
    stretch: Stretch,
    file: &'f File,
    file_rank: usize,
    words: Words,
    /// The best `score` of the stretches of its owner, and of its file.
    best_of_owner: f64,
    best_of_file: f64,
    owner_stretches: usize,
    /// The first ranking's score for its owner, and for the best symbol that starts in it.
    owner_score: f64,
    owner_rank: usize,
    inner_score: f64,
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

pub fn candidates(evidence: &Evidence, files: &[File]) -> Result<Vec<Candidate>> {
    let mut reads = read(evidence, files)?;
    let best = Words {
        terms: 0,
        score: most(reads.iter().map(|it| it.words.score)),
        distinct: most(reads.iter().map(|it| it.words.distinct)),
        with_neighbours: most(reads.iter().map(|it| it.words.with_neighbours)),
        paired: most(reads.iter().map(|it| it.words.paired)),
        runs: most(reads.iter().map(|it| it.words.runs)),
    };
    let prior = |read: &Read| prior_of_place(evidence.standing, evidence.task, &read.stretch.owner);
    // Where a very long definition has the task's words somewhere, its other parts are padding.
    reads.retain(|it| {
        it.owner_stretches <= VERY_LONG || it.best_of_owner == 0.0 || it.words.with_neighbours > 0.0
    });
    let mut rough = Vec::from_iter(reads.into_iter().map(|read| {
        let words = share(read.words.score, best.score)
            + share(read.words.with_neighbours, best.with_neighbours);
        let prior = prior(&read);
        let score = 0.6 * words * prior + read.owner_score.max(read.inner_score) + read.file.score;
        (score, prior, read)
    }));
    rough.retain(|(score, ..)| *score > 0.0);
    rough.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
    rough.truncate(SHORTLIST);
    let text_of = |read: &Read| {
        evidence
            .matches
            .symbols
            .get(&read.stretch.owner.key)
            .copied()
    };
    let best_text = most(
        rough
            .iter()
            .filter_map(|(.., read)| Some(text_of(read)?.score)),
    );
    let candidates = rough.into_iter().map(|(_, prior, read)| Candidate {
        signals: signals(evidence, &read, &best, best_text),
        stretch: read.stretch,
        prior,
    });
    Ok(candidates.collect())
}

fn read<'f>(evidence: &Evidence, files: &'f [File]) -> Result<Vec<Read<'f>>> {
    let ranked = evidence.symbols.ranked.iter().enumerate();
    let ranks = FxHashMap::from_iter(ranked.map(|(rank, it)| (it.node.key, (rank, it.score))));
    let mut reads = Vec::new();
    for (file_rank, file) in files.iter().enumerate() {
        let stretches = stretches::cut(evidence.survey, &file.node)?;
        let words = words_of(&evidence.matches.vocabulary, &stretches);
        let mut owners: FxHashMap<NodeKey, (f64, usize)> = FxHashMap::default();
        for (stretch, words) in stretches.iter().zip(&words) {
            let (best, count) = owners.entry(stretch.owner.key).or_default();
            (*best, *count) = (best.max(words.score), *count + 1);
        }
        let mut inner = vec![0.0f64; stretches.len()];
        for ranked in &evidence.symbols.ranked {
            if ranked.node.key.file() == file.node.key.file()
                && !owners.contains_key(&ranked.node.key)
            {
                let at = stretches.partition_point(|it| it.last() < ranked.node.span.start_line);
                if let Some(score) = inner.get_mut(at) {
                    *score = score.max(ranked.score);
                }
            }
        }
        let best_of_file = most(words.iter().map(|words| words.score));
        for ((stretch, words), inner_score) in stretches.into_iter().zip(words).zip(inner) {
            let (best_of_owner, owner_stretches) = owners[&stretch.owner.key];
            let (owner_rank, owner_score) = ranks
                .get(&stretch.owner.key)
                .copied()
                .unwrap_or((usize::MAX, 0.0));
            reads.push(Read {
                stretch,
                file,
                file_rank,
                words,
                best_of_owner,
                best_of_file,
                owner_stretches,
                owner_score,
                owner_rank,
                inner_score,
            });
        }
    }
    Ok(reads)
}

fn words_of(vocabulary: &Vocabulary, stretches: &[Stretch]) -> Vec<Words> {
    let mut all = Vec::new();
    let Some(Stretch { source, .. }) = stretches.first() else {
        return all;
    };
    let may_match = source.mark_lines(|text| vocabulary.possible_starts(text));
    let mut stretches_with = [0.0; MAX_TERMS];
    for stretch in stretches {
        let (mut words, mut paired, mut counts) = (Words::default(), 0, [0u32; MAX_TERMS]);
        for &line in stretch
            .lines
            .iter()
            .filter(|&&line| may_match[line as usize])
        {
            let text = stretch.text(line);
            let hits = vocabulary.hits(&text[..text.floor_char_boundary(MAX_LINE)]);
            members(hits.terms).for_each(|term| counts[term] += 1);
            words.terms |= hits.terms;
            paired |= hits.paired;
        }
        for term in members(words.terms) {
            let count = f64::from(counts[term]);
            let strength = count / (count + SATURATION / 2.0);
            words.score += vocabulary.terms[term].weight * strength;
            stretches_with[term] += 1.0;
        }
        words.paired = vocabulary.weight(paired);
        words.runs = vocabulary.weight(words.terms & vocabulary.runs);
        all.push(words);
    }
    for at in 0..all.len() {
        let near = &all[at.saturating_sub(1)..all.len().min(at + 2)];
        let terms = near.iter().fold(0, |terms, words| terms | words.terms);
        all[at].with_neighbours = vocabulary.weight(terms);
        all[at].distinct = members(all[at].terms)
            .map(|term| vocabulary.terms[term].weight / f64::sqrt(stretches_with[term]))
            .sum();
    }
    all
}

fn signals(
    evidence: &Evidence,
    read: &Read,
    best: &Words,
    best_text: f64,
) -> Vec<(&'static str, f64)> {
    let Read {
        stretch,
        file,
        words,
        ..
    } = read;
    let (owner, task, vocabulary) = (&stretch.owner, evidence.task, &evidence.matches.vocabulary);
    let is_loose = owner.kind == NodeKind::File;
    let title = vocabulary.weight(vocabulary.in_title);
    let whole = vocabulary.weight(vocabulary.select(|_| true));
    let of_title = |terms: TermSet| share(vocabulary.weight(terms & vocabulary.in_title), title);
    let of_whole = |terms: TermSet| share(vocabulary.weight(terms), whole);
    let filled = |hits: Hits| share(hits.matching_words.into(), hits.words.into());
    let lines_that = |test: fn(&str) -> bool| {
        let lines = stretch
            .lines
            .iter()
            .filter(|&&line| test(stretch.text(line)));
        lines.count() as f64 / stretch.lines.len() as f64
    };
    let cited = |key| {
        evidence
            .symbols
            .citations
            .get(&key)
            .copied()
            .unwrap_or_default()
    };
    let owner_cited = cited(owner.key);
    let text = evidence
        .matches
        .symbols
        .get(&owner.key)
        .copied()
        .unwrap_or_default();
    let (name, qualifier) = if is_loose {
        <_>::default()
    } else {
        let qualifier = owner.qualified_name.strip_suffix(&owner.name);
        (
            vocabulary.hits(&owner.name),
            vocabulary.hits(qualifier.unwrap_or_default()),
        )
    };
    let file_name = vocabulary.hits(path::stem(&owner.file_path));
    let folder = vocabulary.hits(path::parent(&owner.file_path));
    let around = name.terms | qualifier.terms | file_name.terms | folder.terms;
    let flag = f64::from;
    vec![
        ("words", share(words.score, best.score)),
        ("distinct_words", share(words.distinct, best.distinct)),
        (
            "words_nearby",
            share(words.with_neighbours, best.with_neighbours),
        ),
        ("paired_words", share(words.paired, best.paired)),
        ("exact_runs", share(words.runs, best.runs)),
        ("title_with_place", of_title(words.terms | around)),
        ("words_within_owner", share(words.score, read.best_of_owner)),
        ("lines", (stretch.lines.len() as f64).ln()),
        ("bytes", (stretch.bytes() as f64).ln()),
        ("comments", lines_that(is_comment)),
        ("branches", lines_that(is_branch)),
        ("calls", lines_that(|line| line.contains('('))),
        ("inner_symbol", read.inner_score),
        ("owner_score", read.owner_score),
        ("owner_rank", (read.owner_rank.min(1_000) as f64).ln_1p()),
        ("owner_words", share(text.score, best_text)),
        ("name_filled", filled(name)),
        ("type_filled", filled(qualifier)),
        ("cited_as_code", owner_cited.as_code),
        ("cited_as_word", owner_cited.as_word),
        ("cited_by_owner", owner_cited.by_owner),
        ("in_trace", owner_cited.in_trace),
        ("is_callable", flag(owner.kind.is_callable())),
        ("is_type", flag(owner.kind.is_class_like())),
        ("owner_stretches", (read.owner_stretches as f64).ln()),
        ("file_score", file.score),
        ("file_rank", (read.file_rank as f64).ln_1p()),
        ("file_title_words", of_title(file.terms)),
        ("file_best_symbol", file.best_symbol),
        ("file_best_stretch", share(read.best_of_file, best.score)),
        ("file_name_words", of_whole(file_name.terms)),
        ("file_name_filled", filled(file_name)),
        ("folder_words", of_whole(folder.terms & !file_name.terms)),
        ("file_length", f64::from(stretch.source.line_count()).ln()),
        ("is_report", flag(task.is_report)),
        ("is_question", flag(task.is_question)),
    ]
}

fn is_branch(line: &str) -> bool {
    let mut words = line
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty());
    words.next().is_some_and(|word| {
        matches!(
            word,
            "if" | "else" | "elif" | "elsif" | "unless" | "for" | "while" | "return"
        )
    })
}
