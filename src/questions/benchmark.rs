//! Times an index, a sync and queries on a project. The index is a temporary one, so the project's
//! own is not touched.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{Callers, Explore, Impact, Page, Question, Search, parse};
use crate::index::Run;
use crate::model::{Error, Node, NodeKind, Result, words};
use crate::project::{IndexFolder, Project};
use crate::query::survey::Survey;

pub const DEFAULT_SAMPLES: usize = 100;

/// A verb as the server runs it, with its reply, about a function.
type Verb = fn(&Survey, &Node) -> Result<String>;

const VERBS: [(&str, Verb); 4] = [
    ("query", |survey, node| {
        text::<Search>(survey, json!({ "query": node.name }))
    }),
    ("callers", |survey, node| {
        text::<Callers>(survey, json!({ "symbol": node.id }))
    }),
    ("impact", |survey, node| {
        text::<Impact>(survey, json!({ "symbol": node.id }))
    }),
    ("explore", |survey, node| {
        let query = format!("how does {} work", words::for_query(&node.name).join(" "));
        text::<Explore>(survey, json!({ "query": query }))
    }),
];

fn text<Q: Question>(survey: &Survey, arguments: Value) -> Result<String> {
    let (question, page) = (parse::<Q>(&arguments)?, Page::default());
    Ok(question.text(&question.find(survey, page)?, page))
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Benchmark {
    pub file_count: u32,
    pub node_count: u32,
    pub edge_count: u32,
    pub source_bytes: u64,
    pub index_bytes: u64,
    pub index_ms: f64,
    pub idle_sync_ms: f64,
    /// None if the project has no function to ask about.
    pub queries: Vec<Timing>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    pub verb: &'static str,
    pub samples: usize,
    pub median_ms: f64,
    pub p99_ms: f64,
}

impl Timing {
    /// By nearest rank. There is at least one time.
    pub fn of(verb: &'static str, mut times: Vec<f64>) -> Timing {
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Timing {
            verb,
            samples: times.len(),
            median_ms: percentile(50),
            p99_ms: percentile(99),
        }
    }
}

/// Each verb is asked about `samples` functions, evenly spread through the project.
pub fn run(root: &Path, samples: usize, run: Run) -> Result<Benchmark> {
    let folder = tempfile::Builder::new()
        .prefix("codegraph-benchmark-")
        .tempdir();
    let folder =
        folder.map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), cause))?;
    let index_dir = folder.path().to_owned();
    let project = Project::without_index(root, &IndexFolder::new(move |_| index_dir.clone()))?;
    let measured = measure(&project, samples, run);
    // Windows cannot remove a file that is open.
    project.close();
    measured
}

fn measure(project: &Project, samples: usize, run: Run) -> Result<Benchmark> {
    let index_ms = timed(|| project.index_all(run))?;
    let idle_sync_ms = timed(|| project.sync(Run::default(), None))?;
    let functions =
        project.read(|reader| reader.nodes_of_kinds(&[NodeKind::Function, NodeKind::Method]))?;
    let samples = samples.min(functions.len());
    let mut queries = Vec::new();
    let verbs: &[_] = if samples > 0 { &VERBS } else { &[] };
    for &(verb, ask) in verbs {
        let subjects = (0..samples).map(|at| &functions[at * functions.len() / samples]);
        let times =
            subjects.map(|node| timed(|| project.survey(|| false, |survey| ask(survey, node))));
        queries.push(Timing::of(verb, times.collect::<Result<_>>()?));
    }
    let (stats, files) = project.read(|reader| Ok((reader.stats()?, reader.files()?)))?;
    let (database_bytes, log_bytes) = project.database().sizes();
    Ok(Benchmark {
        file_count: stats.file_count,
        node_count: stats.node_count,
        edge_count: stats.edge_count,
        source_bytes: files.iter().map(|file| file.size).sum(),
        index_bytes: database_bytes + log_bytes,
        index_ms,
        idle_sync_ms,
        queries,
    })
}

/// In milliseconds, to the microsecond.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    work().map(|_| started.elapsed().as_micros() as f64 / 1000.0)
}
