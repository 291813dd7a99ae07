//! The tools: what is listed for each, and the verb that it runs. Every byte listed is paid for on
//! every turn.

use serde_json::{Value, json};

use self::Run::{Action, Question};
use super::actions;
use super::arguments::{Arguments, Parameter};
use crate::index::Freshness;
use crate::model::{Error, NodeKind, Result};
use crate::project::{Project, Site};
use crate::query::context::{ContextOptions, build_context};
use crate::query::files::Under;
use crate::query::lookup::Wanted;
use crate::query::neighbours::Direction;
use crate::query::survey::Survey;
use crate::query::{
    dead, diff, explore, files, impact, inspect, map, matches, neighbours, references, todos, trace,
};
use crate::reply::{self, text};

pub const PREFIX: &str = "codegraph_";
/// Offered only when `CODEGRAPH_MCP_TOOLS` names it: an agent should not index a folder unasked.
pub const INDEX: &str = "index";

pub struct Tool {
    /// Without the prefix.
    pub name: &'static str,
    /// When to choose it, for the server's instructions.
    pub suits: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    pub run: Run,
}

#[derive(Clone, Copy)]
pub enum Run {
    /// It only reads, from an index that is first brought up to date.
    Question(fn(&Call) -> Result<Reply>),
    /// It may write, and needs no index.
    Action(fn(&Arguments, &Site) -> Result<Reply>),
}

/// What a tool has to work with.
pub struct Call<'c> {
    pub arguments: &'c Arguments,
    pub survey: &'c Survey<'c>,
    pub project: &'c Project,
    pub freshness: &'c Freshness,
}

pub struct Reply {
    pub text: String,
    pub structured: Option<Value>,
}

impl From<String> for Reply {
    fn from(text: String) -> Reply {
        Reply {
            text,
            structured: None,
        }
    }
}

const KINDS: &[&str] = &[
    "function",
    "method",
    "class",
    "interface",
    "type",
    "variable",
    "route",
    "component",
];
const MODES: &[&str] = &["name", "concept", "todo", "dead"];
const FORMATS: &[&str] = &["tree", "flat", "grouped", "map"];
const RELATIONS: &[&str] = &["calls", "all"];
const MAX_LINE: usize = u32::MAX as usize;

const PROJECT_PATH: Parameter = Parameter::path("projectPath").about("Another project's folder");
const SYMBOL: Parameter = Parameter::text("symbol").about("name, Class.method or path:line");
const FILE: Parameter = Parameter::path("file").about("Only the definition in this file");
const BUDGET: Parameter =
    Parameter::count("budget", None, reply::inspect::FILE_BUDGET).about("Most bytes");
const LIMIT: Parameter = Parameter::count("limit", Some(neighbours::DEFAULT_LIMIT), 100);
const DEPTH: Parameter =
    Parameter::count("depth", Some(1), neighbours::MAX_DEPTH).about("Hops, as a tree");

pub static ALL: &[Tool] = &[
    Tool {
        name: "explore",
        suits: "Start here for a task, a bug or \"how does X work\"",
        description: "The source that a task needs, in one call: whole functions, best first, with line numbers and \
            the calls between them. Searches names, comments, strings and code.",
        parameters: &[
            Parameter::text("query")
                .about("A question, symbol names, paths or an error message")
                .required(),
            Parameter::count(
                "maxFiles",
                Some(reply::explore::USUAL_FILES),
                reply::explore::MAX_FILES,
            ),
            BUDGET,
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                let options = reply::explore::Options::new(
                    arguments.count("budget"),
                    arguments.count("maxFiles"),
                );
                Ok(reply::explore::text(
                    &explore::find(survey, arguments.required("query")?)?,
                    options,
                )
                .into())
            },
        ),
    },
    Tool {
        name: "search",
        suits: "Where a name is defined",
        description: "Find symbols by name, or in concept mode by what they do. Gives kind, place and signature, but no code.",
        parameters: &[
            Parameter::text("query")
                .about("Words; may hold path:, lang:, name:, param: and returns: filters")
                .required(),
            Parameter::choice("kind", KINDS),
            Parameter::choice("mode", MODES).about("todo, dead: query is a folder or ."),
            Parameter::count("limit", Some(matches::DEFAULT_LIMIT), 100),
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                let (query, limit) = (arguments.required("query")?, arguments.count("limit"));
                match arguments.text("mode") {
                    None | Some("name" | "concept") => {}
                    Some("todo") => {
                        let (folder, tag) = if todos::TAGS.contains(&query) {
                            (None, Some(query))
                        } else {
                            (Some(query), None)
                        };
                        let found = todos::find(
                            survey,
                            folder,
                            tag,
                            limit.unwrap_or(todos::DEFAULT_LIMIT),
                        )?;
                        return Ok(reply::upkeep::todos(&found, text::BUDGET).into());
                    }
                    Some("dead") => {
                        let found = dead::find(survey, Some(query))?;
                        return Ok(reply::upkeep::dead(
                            &found,
                            limit.unwrap_or(dead::DEFAULT_LIMIT),
                            text::BUDGET,
                        )
                        .into());
                    }
                    Some(_) => {
                        return Err(Error::invalid_input(format!(
                            "`mode` must be one of {}",
                            MODES.join(", ")
                        )));
                    }
                }
                let is_alias = arguments.text("kind") == Some("type");
                let kind = if is_alias {
                    Some(NodeKind::TypeAlias)
                } else {
                    arguments.parsed("kind", KINDS)?
                };
                let find = if arguments.text("mode") == Some("concept") {
                    matches::by_concept
                } else {
                    matches::find
                };
                let found = find(survey, query, kind, limit.unwrap_or(matches::DEFAULT_LIMIT))?;
                Ok(reply::matches::text(&found, text::BUDGET).into())
            },
        ),
    },
    Tool {
        name: "node",
        suits: "One symbol's code, or a file's outline",
        description: "One symbol: signature, doc, callers, callees and, with includeCode, its source or members. \
            With only `file`: its numbered lines or its symbols, and the files that it uses and that use it.",
        parameters: &[
            SYMBOL,
            Parameter::flag("includeCode", false),
            Parameter::path("file").about("A path or its ending; may end in :12-30"),
            Parameter::count("line", None, MAX_LINE).about("Picks among namesakes"),
            Parameter::count("offset", Some(1), MAX_LINE),
            Parameter::count("limit", Some(inspect::DEFAULT_LINES), MAX_LINE),
            Parameter::flag("symbolsOnly", false),
            BUDGET,
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                let options = inspect::Options {
                    symbol: arguments.text("symbol"),
                    file: arguments.text("file"),
                    line: arguments.count("line").map(|line| line as u32),
                    include_code: arguments.flag("includeCode"),
                    offset: arguments.count("offset"),
                    limit: arguments.count("limit"),
                    symbols_only: arguments.flag("symbolsOnly"),
                };
                Ok(reply::inspect::text(
                    &inspect::find(survey, options)?,
                    arguments.count("budget"),
                )
                .into())
            },
        ),
    },
    Tool {
        name: "callers",
        suits: "Who uses a symbol",
        description: "Every call of a symbol, with its line and text. Unlike grep, it tells namesakes apart and \
            takes in calls made through a base class or interface.",
        parameters: &[
            SYMBOL.required(),
            FILE,
            LIMIT,
            DEPTH,
            Parameter::choice("relation", RELATIONS).about("all: imports and types too"),
            BUDGET,
        ],
        run: Question(
            |call @ Call {
                 arguments, survey, ..
             }| match arguments.text("relation") {
                None | Some("calls") => neighbours(call, Direction::Callers),
                Some("all") => {
                    let limit = arguments
                        .count("limit")
                        .unwrap_or(references::DEFAULT_LIMIT);
                    let options = references::Options {
                        relation: None,
                        is_certain_only: false,
                        limit,
                    };
                    let found = references::find(survey, wanted(arguments)?, options)?;
                    Ok(reply::references::text(&found, budget(arguments)).into())
                }
                Some(_) => Err(Error::invalid_input(format!(
                    "`relation` must be one of {}",
                    RELATIONS.join(", ")
                ))),
            },
        ),
    },
    Tool {
        name: "callees",
        suits: "What a symbol uses",
        description: "What a symbol calls, with where each is defined and the line of each call. With depth, a tree.",
        parameters: &[SYMBOL.required(), FILE, LIMIT, DEPTH, BUDGET],
        run: Question(|call| neighbours(call, Direction::Callees)),
    },
    Tool {
        name: "impact",
        suits: "Before changing a symbol, and with diff after editing",
        description: "What a change affects: the places to edit, what reaches them, the risk, and the tests to run. \
            Give a symbol, a file or diff.",
        parameters: &[
            SYMBOL,
            FILE,
            Parameter::revision("diff")
                .about("A git revision to compare the working tree with, such as HEAD"),
            Parameter::count("depth", Some(impact::DEFAULT_DEPTH), impact::MAX_DEPTH),
            BUDGET,
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                let depth = arguments.count("depth").unwrap_or(impact::DEFAULT_DEPTH);
                let wanted = match (
                    arguments.text("symbol"),
                    arguments.text("file"),
                    arguments.text("diff"),
                ) {
                    (Some(_), _, None) => wanted(arguments)?,
                    (None, Some(file), None) => Wanted::named(file),
                    (None, None, Some(revision)) => {
                        let options = diff::Options {
                            limit: diff::DEFAULT_LIMIT,
                            is_exhaustive: false,
                        };
                        let found = diff::find(survey, diff::Base::Revision(revision), options)?;
                        return Ok(reply::diff::text(&found, budget(arguments)).into());
                    }
                    _ => {
                        return Err(Error::invalid_input(
                            "give either `symbol`, `file` or `diff`",
                        ));
                    }
                };
                Ok(
                    reply::impact::text(&impact::find(survey, wanted, depth)?, budget(arguments))
                        .into(),
                )
            },
        ),
    },
    Tool {
        name: "trace",
        suits: "How one symbol reaches another",
        description: "The shortest path of calls from one symbol to another, with the source of each step.",
        parameters: &[
            Parameter::text("from").required(),
            Parameter::text("to").required(),
            BUDGET,
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                let found = trace::find(
                    survey,
                    arguments.required("from")?,
                    arguments.required("to")?,
                )?;
                Ok(reply::trace::text(&found, budget(arguments)).into())
            },
        ),
    },
    Tool {
        name: "context",
        suits: "",
        description: "A task's entry points and related symbols, with a little code. For more source, use explore.",
        parameters: &[
            Parameter::text("task").required(),
            Parameter::count("maxNodes", Some(20), 200),
            Parameter::flag("includeCode", true),
        ],
        run: Question(
            |Call {
                 arguments,
                 survey,
                 project,
                 ..
             }| {
                let mut options = ContextOptions::default();
                options.max_nodes = arguments.count("maxNodes").unwrap_or(options.max_nodes);
                if !arguments.flag("includeCode") {
                    options.max_code_blocks = 0;
                }
                let task = arguments.required("task")?;
                let context =
                    build_context(survey.reader, survey.config, task, &options, |path| {
                        project.source(path)
                    })?;
                Ok(text::fit(
                    reply::context::markdown(&context),
                    text::BUDGET,
                    "Lower `maxNodes`.",
                )
                .into())
            },
        ),
    },
    Tool {
        name: "files",
        suits: "An unfamiliar project's layout, with format map",
        description: "The indexed files, with language and symbol count. Format map gives a ranked overview in 4 KB.",
        parameters: &[
            Parameter::path("path").about("A folder"),
            Parameter::path("pattern").about("A glob, such as *.py"),
            Parameter::choice("format", FORMATS),
            Parameter::flag("includeMetadata", true),
            Parameter::count("maxDepth", None, 20),
        ],
        run: Question(
            |Call {
                 arguments, survey, ..
             }| {
                if arguments.text("format") == Some("map") {
                    let form = map::Form::Ranked(reply::map::files_within(reply::map::BUDGET));
                    return Ok(reply::map::text(
                        &map::find(survey, arguments.text("path"), form)?,
                        reply::map::BUDGET,
                    )
                    .into());
                }
                let options = reply::files::Options {
                    layout: arguments.parsed("format", FORMATS)?.unwrap_or_default(),
                    has_metadata: arguments.flag("includeMetadata"),
                    max_depth: arguments.count("maxDepth"),
                };
                let listing = files::find(
                    survey,
                    arguments.text("path").map(Under::Folder),
                    arguments.text("pattern"),
                )?;
                Ok(reply::files::text(&listing, options, text::BUDGET).into())
            },
        ),
    },
    Tool {
        name: "status",
        suits: "",
        description: "The size and health of the index: files by language, and any that wait or could not be read.",
        parameters: &[],
        run: Question(
            |Call {
                 survey,
                 project,
                 freshness,
                 ..
             }| {
                let status = project.status(survey, freshness)?;
                Ok(Reply {
                    text: reply::status::markdown(&status),
                    structured: Some(reply::status::freshness(&status)),
                })
            },
        ),
    },
    Tool {
        name: "lessons",
        suits: "After a surprise that could recur",
        description: "Notes kept with the project and shown with the code that they concern. Lists them, or with \
            add keeps one.",
        parameters: &[
            Parameter::text("add").about("One line of up to 500 characters"),
            Parameter::text("category"),
            Parameter::text("about").about("Symbols or files, with commas"),
            Parameter::text("query"),
        ],
        run: Action(actions::lessons),
    },
    Tool {
        name: INDEX,
        suits: "When the project is not indexed",
        description: "Build the project's index if it has none, or bring it up to date. With force, rebuild it.",
        parameters: &[Parameter::flag("force", false)],
        run: Action(actions::index),
    },
];

fn wanted(arguments: &Arguments) -> Result<Wanted<'_>> {
    Ok(Wanted {
        file: arguments.text("file"),
        ..Wanted::named(arguments.required("symbol")?)
    })
}

fn budget(arguments: &Arguments) -> usize {
    arguments.count("budget").unwrap_or(text::BUDGET)
}

fn neighbours(
    Call {
        arguments, survey, ..
    }: &Call,
    direction: Direction,
) -> Result<Reply> {
    // Some clients send every listed default, and that must not change the reply.
    let limit = arguments
        .count("limit")
        .filter(|&limit| limit != neighbours::DEFAULT_LIMIT);
    let options = neighbours::Options {
        direction,
        limit,
        depth: arguments.count("depth").unwrap_or(1),
    };
    Ok(reply::neighbours::text(
        &neighbours::find(survey, wanted(arguments)?, options)?,
        budget(arguments),
    )
    .into())
}

impl Tool {
    pub fn named(full_name: &str) -> Option<&'static Tool> {
        ALL.iter()
            .find(|tool| full_name.strip_prefix(PREFIX) == Some(tool.name))
    }

    /// The tools that `CODEGRAPH_MCP_TOOLS` names. No name, or `default`, stands for all but the
    /// one that indexes.
    pub fn offered() -> Vec<&'static Tool> {
        let list = std::env::var("CODEGRAPH_MCP_TOOLS").unwrap_or_default();
        let names = list
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let names = Vec::from_iter(names.map(|name| name.strip_prefix(PREFIX).unwrap_or(name)));
        let has_usual = names.is_empty() || names.contains(&"default");
        ALL.iter()
            .filter(|tool| has_usual && tool.name != INDEX || names.contains(&tool.name))
            .collect()
    }

    pub fn check(&self, arguments: &Value) -> Result<Arguments> {
        // These modes have nothing to look for, so a model may well leave the query out.
        let mut arguments = arguments.clone();
        let is_listing =
            self.name == "search" && matches!(arguments["mode"].as_str(), Some("todo" | "dead"));
        if is_listing && (arguments["query"].is_null() || arguments["query"] == "") {
            arguments["query"] = ".".into();
        }
        Arguments::check(self.parameters.iter().chain([&PROJECT_PATH]), &arguments)
    }

    pub fn listing(&self, has_default_project: bool) -> Value {
        let project_path = if has_default_project || matches!(self.run, Action(_)) {
            PROJECT_PATH
        } else {
            PROJECT_PATH.about("The project").required()
        };
        let parameters = || self.parameters.iter().chain([&project_path]);
        let properties =
            Value::from_iter(parameters().map(|parameter| (parameter.name, parameter.schema())));
        let required = Vec::from_iter(
            parameters()
                .filter(|parameter| parameter.is_required)
                .map(|found| found.name),
        );
        let mut listing = json!({
            "name": format!("{PREFIX}{}", self.name),
            "description": self.description,
            "inputSchema": { "type": "object", "properties": properties },
            "annotations": {
                "readOnlyHint": matches!(self.run, Question(_)), "destructiveHint": false, "idempotentHint": true, "openWorldHint": false,
            },
        });
        if !required.is_empty() {
            listing["inputSchema"]["required"] = required.into();
        }
        if self.name == "explore" {
            listing["_meta"] = json!({ "anthropic/alwaysLoad": true });
        }
        listing
    }
}

/// Which of the offered tools suits which question.
pub fn instructions(offered: &[&Tool]) -> String {
    let choices = offered.iter().filter(|tool| !tool.suits.is_empty());
    let choices =
        String::from_iter(choices.map(|tool| format!("- {}: {PREFIX}{}\n", tool.suits, tool.name)));
    format!(
        "CodeGraph answers from a graph of this project's code. Each call first takes in your edits.\n{choices}\
         Any name or path:line in a reply works as a symbol. \"Possible\" calls match by name only, and \"inferred\" \
         ones by a rule: check those. Use grep for text outside source files."
    )
}
