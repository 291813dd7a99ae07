//! The library's questions. Each gives the JSON that its command prints.

use serde::Deserialize;
use serde_json::Value;

use super::bridge::{Count, to_json};
use crate::agents::lessons::remove;
use crate::index::Run;
use crate::model::{EdgeKind, Error, NodeKind, Result};
use crate::project::Project;
use crate::query::lookup::abbreviate;
use crate::query::survey::Survey;
use crate::questions::context::find::{ContextOptions, build_context, find_relevant};
use crate::questions::lessons::{AddLesson, ListLessons};
use crate::questions::{self, Body, Page, Prepared, benchmark, context, parse};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Ask {
        question: String,
        arguments: Arguments,
        as_text: bool,
    },
    Benchmark {
        arguments: Arguments,
    },
    AddLesson {
        arguments: Arguments,
    },
    Lessons {
        arguments: Arguments,
    },
    RemoveLesson {
        id: String,
    },
    Code {
        id: String,
    },
    Relevant {
        query: String,
        options: Option<ContextArguments>,
    },
    Context {
        task: String,
        as_markdown: bool,
        options: Option<ContextArguments>,
    },
}

/// An object as JavaScript means it: `null` is unset, and a count's fraction is dropped.
#[derive(Deserialize)]
#[serde(from = "serde_json::Map<String, Value>")]
pub struct Arguments(Value);

impl From<serde_json::Map<String, Value>> for Arguments {
    fn from(mut object: serde_json::Map<String, Value>) -> Arguments {
        object.retain(|_, value| !value.is_null());
        for value in object.values_mut() {
            if let Some(number @ 0.0..) = value.as_f64() {
                *value = (number as u64).into();
            }
        }
        Arguments(object.into())
    }
}

impl Request {
    pub fn answer(self, project: &Project) -> Result<String> {
        match self {
            Request::Ask {
                question,
                arguments,
                as_text,
            } => ask(project, &question, &arguments.0, as_text),
            Request::Benchmark { arguments } => {
                let samples = parse::<Page>(&arguments.0)?.limit_or(benchmark::DEFAULT_SAMPLES);
                to_json(benchmark::run(project.root(), samples, Run::default())?)
            }
            Request::AddLesson { arguments } => {
                let lesson: AddLesson = parse(&arguments.0)?;
                check_writable(project)?;
                surveying(project, |survey| lesson.run(survey.root, Some(survey)))
            }
            Request::Lessons { arguments } => {
                let (filter, page): (ListLessons, _) = (parse(&arguments.0)?, parse(&arguments.0)?);
                surveying(project, |survey| {
                    filter.run(survey.root, Some(survey), page)
                })
            }
            Request::RemoveLesson { id } => {
                check_writable(project)?;
                to_json(remove(project.root(), &id)?)
            }
            Request::Code { id } => surveying(project, |survey| {
                let Some(node) = survey.reader.node_by_id(&id)? else {
                    return Ok(None);
                };
                Ok(survey.code(&node)?.map(|(_, lines)| lines))
            }),
            Request::Relevant { query, options } => {
                let options = options.unwrap_or_default().into();
                surveying(project, |survey| find_relevant(survey, &query, &options))
            }
            Request::Context {
                task,
                as_markdown,
                options,
            } => {
                let options = options.unwrap_or_default().into();
                let found =
                    project.survey(|| false, |survey| build_context(survey, &task, &options))?;
                if as_markdown {
                    to_json(context::text::markdown(&found))
                } else {
                    to_json(context::json::answer(found))
                }
            }
        }
    }
}

/// An unknown name or file is an error, which a program cannot take for an empty answer.
fn ask(project: &Project, name: &str, arguments: &Value, as_text: bool) -> Result<String> {
    let Some(known) = questions::ALL.iter().find(|known| known.name == name) else {
        let names = Vec::from_iter(questions::ALL.iter().map(|known| known.name));
        let error = Error::invalid_input(format!("there is no question `{}`", abbreviate(name)));
        return Err(error.with_action(format!("Use one of {}.", names.join(", "))));
    };
    let Prepared { question, page } = (known.prepare)(arguments)?;
    let reply = questions::ask(
        project,
        &*question,
        Page {
            json: !as_text,
            ..page
        },
    )?;
    match (reply.miss, reply.body) {
        (Some(miss), _) => Err(miss),
        (None, Body::Text(text)) => to_json(text),
        (None, Body::Json(answer)) => to_json(answer),
    }
}

fn surveying<T: serde::Serialize>(
    project: &Project,
    work: impl Fn(&Survey) -> Result<T>,
) -> Result<String> {
    to_json(project.survey(|| false, work)?)
}

fn check_writable(project: &Project) -> Result<()> {
    if !project.database().is_read_only() {
        return Ok(());
    }
    Err(Error::invalid_input("this CodeGraph is read-only")
        .with_action("Open it without `readOnly` to change lessons."))
}

/// The options of the original's `buildContext` and `findRelevantContext`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub struct ContextArguments {
    search_limit: Option<Count>,
    traversal_depth: Option<Count>,
    max_nodes: Option<Count>,
    min_score: Option<f64>,
    edge_kinds: Option<Vec<EdgeKind>>,
    node_kinds: Option<Vec<NodeKind>>,
    seed_names: Option<Vec<String>>,
    include_code: Option<bool>,
    max_code_blocks: Option<Count>,
    max_code_block_size: Option<Count>,
}

impl From<ContextArguments> for ContextOptions {
    fn from(given: ContextArguments) -> ContextOptions {
        let usual = ContextOptions::default();
        let max_code_blocks = if given.include_code == Some(false) {
            Some(Count(0))
        } else {
            given.max_code_blocks
        };
        ContextOptions {
            search_limit: Count::or(given.search_limit, usual.search_limit),
            offset: 0,
            traversal_depth: Count::or(given.traversal_depth, usual.traversal_depth),
            max_nodes: Count::or(given.max_nodes, usual.max_nodes),
            min_score: given.min_score.unwrap_or(usual.min_score),
            edge_kinds: given.edge_kinds.unwrap_or_default(),
            node_kinds: given.node_kinds.unwrap_or_default(),
            seed_names: given.seed_names.unwrap_or_default(),
            max_code_blocks: Count::or(max_code_blocks, usual.max_code_blocks),
            max_code_block_size: Count::or(given.max_code_block_size, usual.max_code_block_size),
        }
    }
}
