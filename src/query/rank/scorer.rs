//! Turns the signals of stretches into their chances, by a small network that was fitted on real
//! commits, bug reports and questions. `bench/retrieval/fit.py` writes its weights.

use std::sync::LazyLock;

use serde::Deserialize;

use super::signals::Candidate;

/// The network saw only the product's own code. This makes a test about 40 times less likely.
const PRIOR_POWER: f64 = 3.0;

#[derive(Deserialize)]
struct Network {
    signals: Vec<String>,
    linear: Vec<f64>,
    hidden: Vec<Unit>,
}

#[derive(Deserialize)]
struct Unit {
    weights: Vec<f64>,
    bias: f64,
    output: f64,
}

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("it is valid"));

/// The logarithm of each candidate's odds.
pub fn scores(candidates: &[Candidate]) -> Vec<f64> {
    let Some(first) = candidates.first() else {
        return Vec::new();
    };
    let columns = Vec::from_iter(NETWORK.signals.iter().map(|wanted| {
        let column = first.signals.iter().position(|(name, _)| name == wanted);
        column.expect("the weights are of known signals")
    }));
    let scores = candidates.iter().map(|candidate| {
        let inputs = Vec::from_iter(columns.iter().map(|&column| candidate.signals[column].1));
        let sum = |weights: &[f64]| weights.iter().zip(&inputs).map(|(a, b)| a * b).sum::<f64>();
        let units = NETWORK.hidden.iter();
        let hidden: f64 = units
            .map(|it| it.output * (sum(&it.weights) + it.bias).max(0.0))
            .sum();
        sum(&NETWORK.linear) + hidden + PRIOR_POWER * candidate.prior.ln()
    });
    scores.collect()
}

pub fn chances(scores: &[f64]) -> Vec<f64> {
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = scores.iter().map(|score| (score - top).exp()).sum();
    scores
        .iter()
        .map(|score| (score - top).exp() / total)
        .collect()
}

/// Writes the candidates to the file that `CODEGRAPH_SIGNALS_FILE` names, for fitting.
#[cfg(feature = "dev")]
pub fn dump(candidates: &[Candidate]) {
    let Some(file) = std::env::var_os("CODEGRAPH_SIGNALS_FILE") else {
        return;
    };
    let rows = candidates.iter().map(|Candidate { stretch, signals, prior }| {
        serde_json::json!({
            "file": stretch.owner.file_path,
            "owner": stretch.owner.span.start_line,
            "name": stretch.owner.name,
            "lines": stretch.lines,
            "bytes": stretch.bytes(),
            "prior": prior,
            "signals": Vec::from_iter(signals.iter().map(|(_, value)| (value * 1e3).round() / 1e3)),
        })
    });
    let names = candidates.iter().take(1).flat_map(|first| &first.signals);
    let dump = serde_json::json!({
        "names": Vec::from_iter(names.map(|(name, _)| name)),
        "candidates": Vec::from_iter(rows),
    });
    std::fs::write(file, dump.to_string()).expect("the file for signals is writable");
}
