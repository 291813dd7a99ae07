//! Times an index, a sync and queries on a project. The index is a temporary one, so the project's
//! own is not touched.

use std::path::Path;
use std::time::Instant;

use super::{IndexFolder, Project};
use crate::index::Run;
use crate::model::{Error, NodeKind, Result, words};
use crate::query::lookup::Wanted;
use crate::query::neighbours::{self, Direction};
use crate::query::survey::Survey;
use crate::query::timing::{Benchmark, Timing};
use crate::query::{explore, impact, matches};
use crate::reply::{self, text::BUDGET};

pub const DEFAULT_SAMPLES: usize = 100;

/// A verb as the server runs it, with its reply, given a symbol's name and id.
type Verb = fn(&Survey, &str, &str) -> Result<String>;

const VERBS: [(&str, Verb); 4] = [
    ("query", |survey, name, _| {
        Ok(reply::matches::text(
            &matches::find(survey, name, None, matches::DEFAULT_LIMIT)?,
            BUDGET,
        ))
    }),
    ("callers", |survey, _, id| {
        let options = neighbours::Options {
            direction: Direction::Callers,
            limit: None,
            depth: 1,
        };
        Ok(reply::neighbours::text(
            &neighbours::find(survey, Wanted::named(id), options)?,
            BUDGET,
        ))
    }),
    ("impact", |survey, _, id| {
        Ok(reply::impact::text(
            &impact::find(survey, Wanted::named(id), impact::DEFAULT_DEPTH)?,
            BUDGET,
        ))
    }),
    ("explore", |survey, name, _| {
        let found = explore::find(
            survey,
            &format!("how does {} work", words::for_query(name).join(" ")),
        )?;
        Ok(reply::explore::text(
            &found,
            reply::explore::Options::new(None, None),
        ))
    }),
];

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
    for (verb, ask) in VERBS.into_iter().filter(|_| samples > 0) {
        let subjects = (0..samples).map(|at| &functions[at * functions.len() / samples]);
        let times = subjects.map(|node| {
            timed(|| project.survey(|| false, |survey| ask(survey, &node.name, &node.id)))
        });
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
