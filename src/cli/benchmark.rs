//! `benchmark`: how fast CodeGraph is on this project and machine.

use clap::Args;

use super::flags::Folder;
use super::progress::with_bar;
use super::session::{Session, start};
use crate::model::Result;
use crate::project;
use crate::questions::benchmark::{self, Timing};
use crate::questions::count;
use crate::questions::status::megabytes;
use crate::reply::text::lines_of;

#[derive(Args)]
pub struct Benchmark {
    #[command(flatten)]
    folder: Folder,
    /// How many functions each query is asked about
    #[arg(short, long, value_name = "N", default_value_t = benchmark::DEFAULT_SAMPLES, value_parser = count)]
    limit: usize,
    /// Print JSON
    #[arg(short, long)]
    json: bool,
}

pub fn run(session: &Session, args: &Benchmark) -> Result<()> {
    let given = start(args.folder.given())?;
    let root = session.folder.find_nearest_root(&given).unwrap_or(given);
    project::refuse_home(&root)?;
    let found = with_bar(args.json, |run| benchmark::run(&root, args.limit, run))?;
    if args.json {
        return session.terminal.print_json(&found);
    }
    let head = [
        format!(
            "Source     {} files, {}",
            found.file_count,
            megabytes(found.source_bytes)
        ),
        format!(
            "Index      {} nodes, {} edges, {}",
            found.node_count,
            found.edge_count,
            megabytes(found.index_bytes)
        ),
        format!("full index {:9.1} ms", found.index_ms),
        format!("idle sync  {:9.1} ms", found.idle_sync_ms),
    ];
    let queries = found.queries.iter().map(
        |Timing {
             verb,
             samples,
             median_ms,
             p99_ms,
         }| {
            format!("{verb:10} {median_ms:9.1} ms median, {p99_ms:.1} ms p99, of {samples}")
        },
    );
    session
        .terminal
        .print(lines_of(head.into_iter().chain(queries)))
}
