//! Every use of a symbol, of any kind, with the text of its line.

use super::lookup::{self, Lookup, Wanted};
use super::mentions::{self, Mention};
use super::neighbours::MAX_DETAILED;
use super::survey::{Definition, Survey};
use super::uses::{self, Possible, Use};
use crate::model::{EdgeKind, Result};

pub const DEFAULT_LIMIT: usize = 50;
const MAX_FILES_READ: usize = 200;

#[derive(Clone, Copy)]
pub struct Options {
    pub relation: Option<EdgeKind>,
    pub is_certain_only: bool,
    pub limit: usize,
}

pub struct References {
    pub lookup: Lookup,
    pub limit: usize,
    /// One for each definition.
    pub answers: Vec<Answer>,
}

/// Product code first. Only the uses within the limit have their text.
pub struct Answer {
    pub definition: Definition,
    pub certain: Vec<(Use, Option<String>)>,
    pub possible: Vec<Possible>,
    /// The other lines with its name. Nothing if it is too common to look for.
    pub mentions: Option<Vec<Mention>>,
}

pub fn find(survey: &Survey, wanted: Wanted, options: Options) -> Result<References> {
    let lookup = lookup::symbol(survey, wanted)?;
    let is_wanted = |kind: EdgeKind| options.relation.is_none_or(|relation| relation == kind);
    let mut answers = Vec::new();
    for (index, definition) in lookup.definitions.iter().enumerate() {
        let quoted = if index < MAX_DETAILED {
            options.limit
        } else {
            0
        };
        let incoming = uses::incoming(survey, definition)?
            .into_iter()
            .filter(|found| is_wanted(found.edge.kind));
        let mut certain = Vec::from_iter(incoming.map(|found| (found, None)));
        certain.sort_by_key(|(found, _)| found.other.role);
        for (found, text) in certain.iter_mut().take(quoted) {
            *text = survey.site_text(
                &found.other.file_path,
                found.line(),
                found.edge.at.map_or(0, |at| at.column),
            )?;
        }
        let mut possible = if options.is_certain_only {
            Vec::new()
        } else {
            uses::possible_incoming(survey, definition)?
        };
        possible.retain(|found| is_wanted(found.site.kind));
        possible
            .iter_mut()
            .take(quoted)
            .try_for_each(|found| found.read_text(survey))?;
        let is_thorough = quoted > 0 && !options.is_certain_only && options.relation.is_none();
        let mentions = if is_thorough {
            mentions::doubtful(survey, definition, MAX_FILES_READ)?
        } else {
            Some(Vec::new())
        };
        answers.push(Answer {
            definition: definition.clone(),
            certain,
            possible,
            mentions,
        });
    }
    Ok(References {
        lookup,
        limit: options.limit,
        answers,
    })
}
