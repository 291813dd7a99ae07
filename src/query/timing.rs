//! What `benchmark` measures.

use serde::Serialize;

#[derive(Serialize)]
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

#[derive(Serialize)]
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
