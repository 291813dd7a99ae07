//! The library's forms of `refs`, `deps`, `todos` and `dead`. Each gives the JSON that its command
//! prints.

use serde::Deserialize;

use super::bridge::{Count, to_json};
use crate::model::{EdgeKind, Result};
use crate::project::Project;
use crate::query::lookup::Wanted;
use crate::query::{dead, dependencies, references, todos};
use crate::reply;

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
pub struct ListArguments {
    limit: Option<Count>,
    depth: Option<Count>,
    file: Option<String>,
    dir: Option<String>,
    tag: Option<String>,
    relation: Option<EdgeKind>,
    certain: Option<bool>,
}

impl ListArguments {
    pub fn references(self, project: &Project, symbol: &str) -> Result<String> {
        let limit = Count::or(self.limit, references::DEFAULT_LIMIT);
        let options = references::Options {
            relation: self.relation,
            is_certain_only: self.certain == Some(true),
            limit,
        };
        let file = self.file.as_deref();
        let found = project.survey(
            || false,
            |survey| {
                references::find(
                    survey,
                    Wanted {
                        file,
                        ..Wanted::named(symbol)
                    },
                    options,
                )
            },
        )?;
        to_json(reply::references::json(symbol, file, Some(&found)))
    }

    pub fn dependencies(self, project: &Project, path: &str) -> Result<String> {
        let (depth, limit) = (
            Count::or(self.depth, 1),
            Count::or(self.limit, dependencies::DEFAULT_LIMIT),
        );
        to_json(project.survey(
            || false,
            |survey| dependencies::find(survey, path, depth, limit),
        )?)
    }

    pub fn todos(self, project: &Project) -> Result<String> {
        let limit = Count::or(self.limit, todos::DEFAULT_LIMIT);
        to_json(project.survey(
            || false,
            |survey| todos::find(survey, self.dir.as_deref(), self.tag.as_deref(), limit),
        )?)
    }

    pub fn dead(self, project: &Project) -> Result<String> {
        let found = project.survey(|| false, |survey| dead::find(survey, self.dir.as_deref()))?;
        to_json(reply::upkeep::dead_json(
            &found,
            Count::or(self.limit, dead::DEFAULT_LIMIT),
        ))
    }
}
