//! The shortest path of calls from one symbol to another.

use rustc_hash::FxHashSet;

use crate::model::{Edge, Result};
use crate::query::call_paths::PathSearch;
use crate::query::excerpt::Excerpt;
use crate::query::lookup::{self, Lookup, Wanted};
use crate::query::neighbours::{self, Adjacent, Direction};
use crate::query::survey::{Definition, Survey};
use crate::query::uses::{self, Possible};

/// The most symbols on a path.
pub const MAX_SYMBOLS: usize = 7;

pub struct CallPath {
    pub from: Lookup,
    pub to: Lookup,
    /// Empty when there is no path.
    pub hops: Vec<Hop>,
    /// What the last symbol calls; or without a path, what each definition of `from` does.
    pub onward: Vec<Adjacent>,
    /// Without a path: the possible calls of `to` that `from` reaches.
    pub possible: Vec<Possible>,
    /// Without a path: whether there is one the other way.
    pub is_reversed: bool,
}

pub struct Hop {
    pub definition: Definition,
    /// The edge that leads here from the hop before, and the text of its site.
    pub call: Option<(Edge, Option<String>)>,
    pub code: Option<Excerpt>,
}

pub fn find(survey: &Survey, from: &str, to: &str) -> Result<CallPath> {
    let (from, to) = (
        lookup::symbol(survey, Wanted::named(from))?,
        lookup::symbol(survey, Wanted::named(to))?,
    );
    let search = PathSearch::run(survey, &from.definitions, &to.definitions, MAX_SYMBOLS)?;
    let mut hops: Vec<Hop> = Vec::new();
    for (definition, edge) in search.path(survey)? {
        let text = match (hops.last(), edge.as_ref().and_then(|edge| edge.at)) {
            (Some(caller), Some(at)) => {
                survey.site_text(&caller.definition.file_path, at.line, at.column)?
            }
            _ => None,
        };
        hops.push(Hop {
            code: Excerpt::of(survey, &definition)?,
            definition,
            call: edge.map(|edge| (edge, text)),
        });
    }
    let ends = hops.last().map_or(&from.definitions[..], |last| {
        std::slice::from_ref(&last.definition)
    });
    let onward = ends
        .iter()
        .take(3)
        .map(|end| neighbours::one_hop(survey, end, Direction::Callees));
    let onward = onward.collect::<Result<_>>()?;
    let mut trace = CallPath {
        from,
        to,
        hops,
        onward,
        possible: Vec::new(),
        is_reversed: false,
    };
    if trace.hops.is_empty() {
        let mut sites = FxHashSet::default();
        for target in &trace.to.definitions {
            for mut possible in uses::possible_incoming(survey, target)? {
                let site = (possible.site.source_key, possible.site.at);
                if search.reached.contains_key(&site.0) && sites.insert(site) {
                    possible.read_text(survey)?;
                    trace.possible.push(possible);
                }
            }
        }
        trace.is_reversed = PathSearch::run(
            survey,
            &trace.to.definitions,
            &trace.from.definitions,
            MAX_SYMBOLS,
        )?
        .end
        .is_some();
    }
    Ok(trace)
}
