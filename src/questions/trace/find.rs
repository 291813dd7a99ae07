//! The likeliest path from one symbol to another, or to each of its effects.

use rustc_hash::FxHashSet;

use crate::model::{Position, Result};
use crate::query::excerpt::Excerpt;
use crate::query::lookup::{self, Lookup, Wanted};
use crate::query::neighbours::{self, Adjacent, Direction};
use crate::query::paths::effects::{self, Effect};
use crate::query::paths::{Bounds, Hop, Lead, Search};
use crate::query::survey::{Definition, Survey};
use crate::query::uses::{self, Possible};

/// An effect further than a dozen calls away is seldom what a feature is for.
const NEAR: Bounds = Bounds {
    symbols: 600,
    possible: 0,
    cost: 150,
};
/// How many places are named at which the way is lost.
const GAP_LIMIT: usize = 4;

pub struct CallPath {
    pub from: Lookup,
    pub to: Option<Lookup>,
    /// Empty when there is no path.
    pub path: Vec<Stop>,
    /// Without a destination: the way to each effect, nearest first.
    pub ways: Vec<(Vec<Stop>, Effect, Option<String>)>,
    /// What the last symbol calls; or without a path, what each definition of `from` does.
    pub onward: Vec<Adjacent>,
    /// Without a path: the nearest calls whose targets are not known.
    pub possible: Vec<Possible>,
    /// Without a path: the symbols that lead to `to`, and that nothing is known to call.
    pub unreached: Vec<Definition>,
    /// Without a path: whether there is one the other way.
    pub is_reversed: bool,
    pub is_cut_short: bool,
}

pub struct Stop {
    pub hop: Hop,
    /// That of the line that leads on.
    pub text: Option<String>,
    pub code: Option<Excerpt>,
}

pub fn find(survey: &Survey, from: &str, to: Option<&str>) -> Result<CallPath> {
    let mut found = CallPath {
        from: lookup::symbol(survey, Wanted::named(from))?,
        to: to
            .map(|to| lookup::symbol(survey, Wanted::named(to)))
            .transpose()?,
        path: Vec::new(),
        ways: Vec::new(),
        onward: Vec::new(),
        possible: Vec::new(),
        unreached: Vec::new(),
        is_reversed: false,
        is_cut_short: false,
    };
    match found.to.as_ref().map(|to| to.definitions.clone()) {
        Some(ends) => find_path(survey, &mut found, &ends)?,
        None => find_ways(survey, &mut found)?,
    }
    let last = found
        .path
        .last()
        .map(|last| std::slice::from_ref(&last.hop.definition));
    if found.ways.is_empty() {
        for end in last.unwrap_or(&found.from.definitions).iter().take(3) {
            found
                .onward
                .push(neighbours::one_hop(survey, end, Direction::Callees)?);
        }
    }
    Ok(found)
}

fn find_path(survey: &Survey, found: &mut CallPath, ends: &[Definition]) -> Result<()> {
    // A name may stand for both ends, as an override and its base do.
    let mut starts = found.from.definitions.clone();
    starts.retain(|start| ends.iter().all(|end| end.key != start.key));
    if starts.is_empty() {
        let definition = found.from.definitions[0].clone();
        found.path = stops(
            survey,
            vec![Hop {
                definition,
                lead: None,
                is_lambda: false,
            }],
        )?;
        return Ok(());
    }
    let mut search = Search::new(survey, &starts, Bounds::WIDE)?;
    found.path = stops(survey, search.path_to(ends)?)?;
    if found.path.is_empty() {
        found.is_cut_short = search.is_cut_short;
        found.possible = gaps(survey, &search.reached)?;
        found.unreached = unreached(survey, ends)?;
        let mut back = Search::new(
            survey,
            ends,
            Bounds {
                possible: 0,
                ..Bounds::WIDE
            },
        )?;
        found.is_reversed = !back.path_to(&starts)?.is_empty();
    }
    Ok(())
}

fn find_ways(survey: &Survey, found: &mut CallPath) -> Result<()> {
    let mut search = Search::new(survey, &found.from.definitions, NEAR)?;
    while search.advance()?.is_some() {}
    for definition in &search.reached {
        for effect in effects::of(survey, definition)? {
            let text = site_text(
                survey,
                definition,
                Some(Position {
                    line: effect.line,
                    column: 0,
                }),
            )?;
            found.ways.push((
                stops(survey, search.path_from_start(definition.key)?)?,
                effect,
                text,
            ));
        }
    }
    found.possible = gaps(survey, &search.reached)?;
    found.possible.retain(|call| !call.candidates.is_empty());
    Ok(())
}

fn stops(survey: &Survey, hops: Vec<Hop>) -> Result<Vec<Stop>> {
    let stop = |hop: Hop| {
        let text = site_text(
            survey,
            &hop.definition,
            hop.lead.as_ref().and_then(Lead::at),
        )?;
        Ok(Stop {
            code: Excerpt::of(survey, &hop.definition)?,
            text,
            hop,
        })
    };
    hops.into_iter().map(stop).collect()
}

fn site_text(survey: &Survey, within: &Definition, at: Option<Position>) -> Result<Option<String>> {
    match at {
        Some(at) => survey.site_text(&within.file_path, at.line, at.column),
        None => Ok(None),
    }
}

/// The first possible calls of the symbols nearest to the start. Those of a name that the project
/// has come first.
fn gaps(survey: &Survey, reached: &[Definition]) -> Result<Vec<Possible>> {
    let mut gaps = Vec::new();
    for definition in reached.iter().take(12) {
        gaps.extend(uses::possible_outgoing(survey, definition)?);
    }
    gaps.sort_by_key(|gap| gap.candidates.is_empty());
    let mut lines = FxHashSet::default();
    gaps.retain(|gap| lines.insert((gap.site.source_key, gap.site.at.line)));
    gaps.truncate(GAP_LIMIT);
    gaps.iter_mut().try_for_each(|gap| gap.read_text(survey))?;
    Ok(gaps)
}

/// Goes up from the ends through their callers in the product, to those that have none.
fn unreached(survey: &Survey, ends: &[Definition]) -> Result<Vec<Definition>> {
    let mut seen: FxHashSet<_> = ends.iter().map(|end| end.key).collect();
    let mut waiting = std::collections::VecDeque::from_iter(ends.iter().cloned());
    let mut tops = Vec::new();
    while let Some(current) = waiting.pop_front()
        && tops.len() < GAP_LIMIT
        && seen.len() < NEAR.symbols
    {
        let mut users = uses::incoming(survey, &current)?;
        users.retain(|user| {
            !user.other.is_test() && (user.is_call_like() || user.is_handling(&current))
        });
        if users.is_empty() {
            tops.push(current);
        }
        waiting.extend(
            users
                .into_iter()
                .map(|user| user.other)
                .filter(|user| seen.insert(user.key)),
        );
    }
    Ok(tops)
}
