//! What one tool call does, and the result that it sends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::projects::Target;
use super::tools::{INDEX, Tool};
use crate::index::{Freshness, Wait};
use crate::model::{Error, ErrorType, Result};
use crate::project::Site;
use crate::questions::{Body, Prepared, status};
use crate::reply::{notice, text};

pub struct Job {
    pub tool: &'static Tool,
    pub work: Work,
}

/// A tool's [`super::tools::Run`], with its arguments and the project that it is for.
pub enum Work {
    Question(Prepared, Target),
    Status(Target),
    Action {
        action: fn(&Value, &Site) -> Result<String>,
        arguments: Value,
        site: Site,
    },
}

/// What the server and the call's thread tell each other.
#[derive(Default)]
pub struct Signals {
    pub is_stopped: AtomicBool,
    pub is_rebuilding: AtomicBool,
}

impl Job {
    pub fn run(&self, signals: &Arc<Signals>) -> Result<Value> {
        let should_stop = {
            let signals = signals.clone();
            move || signals.is_stopped.load(Ordering::Relaxed)
        };
        match &self.work {
            Work::Question(Prepared { question, page }, target) => {
                let freshness = refresh(target, signals)?;
                let reply = question.ask(&target.project, *page, Arc::new(should_stop))?;
                let body = match reply.body {
                    Body::Text(text) => text,
                    Body::Json(answer) => answer.to_string(),
                };
                let (body, members) = match &reply.miss {
                    Some(miss) => (explanation(miss), Some(json!({ "error": miss }))),
                    None => (body, None),
                };
                let text = text::paragraphs(reply.notices.into_iter().chain([body]));
                Ok(result(framed(text, target, &freshness), members))
            }
            Work::Status(target) => {
                let (project, freshness) = (&target.project, refresh(target, signals)?);
                let found =
                    project.survey(should_stop, |survey| project.status(survey, &freshness))?;
                let text = text::paragraphs(
                    project
                        .coverage()
                        .into_iter()
                        .chain([status::markdown(&found)]),
                );
                let text = framed(text, target, &freshness);
                Ok(result(text, Some(status::freshness(&found))))
            }
            Work::Action {
                action,
                arguments,
                site,
            } => {
                let builds = self.tool.name == INDEX
                    || site
                        .project
                        .as_ref()
                        .is_some_and(|project| project.needs_rebuild());
                signals.is_rebuilding.store(builds, Ordering::Relaxed);
                Ok(result(action(arguments, site)?, None))
            }
        }
    }
}

fn refresh(target: &Target, signals: &Signals) -> Result<Freshness> {
    signals
        .is_rebuilding
        .store(target.project.needs_rebuild(), Ordering::Relaxed);
    target.project.refresh(Wait::Patiently)
}

/// A reply with what is to be said of the index that it came from.
fn framed(reply: String, target: &Target, freshness: &Freshness) -> String {
    let text = text::paragraphs(target.notice.clone().into_iter().chain([reply]));
    notice::with_staleness(text, freshness)
}

pub fn failure(error: &Error) -> Value {
    let mut result = result(explanation(error), Some(json!({ "error": error })));
    // A project without an index is no fault of the call, and a client may stop using a tool that
    // reports errors.
    if error.kind != ErrorType::NotIndexed {
        result["isError"] = true.into();
    }
    result
}

fn explanation(error: &Error) -> String {
    format!("{} [{}]", notice::error(error), <&str>::from(error.kind))
}

fn result(text: String, members: Option<Value>) -> Value {
    let mut result = json!({ "content": [{ "type": "text", "text": text }] });
    if let Some(mut members) = members {
        // Claude Code and Codex show a model only this part, where there is one.
        members["text"] = text.into();
        result["structuredContent"] = members;
    }
    result
}
