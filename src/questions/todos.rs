//! `todos`: the comments tagged TODO, FIXME and the like.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Limit, Page, Question};
use crate::model::{Error, Result};
use crate::query::files;
use crate::query::lookup::abbreviate;
use crate::query::survey::Survey;
use crate::query::todos::{self, TAGS, Todo};
use crate::reply::text::{self, count};

const DEFAULT_LIMIT: usize = 100;

#[derive(Args, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TodosArguments", optional_fields)]
pub struct Todos {
    /// Only in this folder of the project
    pub dir: Option<String>,
    /// Only this tag: TODO, FIXME, BUG, HACK, XXX or DEPRECATED
    #[arg(short, long)]
    pub tag: Option<String>,
}

#[derive(Default, Serialize, TS)]
pub struct TodoList {
    /// By path and line, as far as the limit.
    todos: Vec<Todo>,
    total: usize,
}

impl Question for Todos {
    const LIMIT: Limit = Limit {
        of: "comments",
        usual: Some(DEFAULT_LIMIT),
    };
    const CLAIMS_ALL: bool = true;
    type Found = TodoList;
    type Answer = TodoList;

    fn find(&self, survey: &Survey, page: Page) -> Result<TodoList> {
        let tag = self.tag.as_deref();
        if let Some(tag) = tag
            && !TAGS.iter().any(|known| known.eq_ignore_ascii_case(tag))
        {
            let error = Error::invalid_input(format!("there is no tag `{}`", abbreviate(tag)));
            return Err(error.with_action(format!("Use one of {}.", TAGS.join(", "))));
        }
        let mut all = Vec::new();
        for file in files::in_folder(survey, self.dir.as_deref())? {
            if let Some(text) = survey.text(&file.path)? {
                all.extend(todos::in_file(survey, &file.path, &text)?);
            }
        }
        all.retain(|todo| tag.is_none_or(|tag| tag.eq_ignore_ascii_case(&todo.tag)));
        Ok(TodoList {
            total: all.len(),
            todos: page.of(all, DEFAULT_LIMIT).collect(),
        })
    }

    fn text(&self, found: &TodoList, page: Page) -> String {
        let lines = found.todos.iter().map(|todo| match &todo.symbol {
            Some(symbol) => format!("{}:{} {symbol}: {}", todo.file_path, todo.line, todo.text),
            None => format!("{}:{}: {}", todo.file_path, todo.line, todo.text),
        });
        let heading = match found.total {
            0 => "No such tag in a comment.".to_owned(),
            total => count(total, "tagged comment") + ":",
        };
        let section = page.section(heading, lines, found.total, DEFAULT_LIMIT);
        text::fit(section, page.budget_or(text::BUDGET), "Give a folder.")
    }

    fn answer(&self, found: Option<TodoList>, _: Page) -> TodoList {
        found.unwrap_or_default()
    }
}
