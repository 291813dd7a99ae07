//! The tools: what is listed for each, and the verb that it runs. Every byte listed is paid for on every turn.

use serde_json::{Value, json};

use super::arguments::{Arguments, Parameter};
use crate::index::Freshness;
use crate::model::{Error, NodeKind, Result};
use crate::project::Project;
use crate::query::context::{ContextOptions, build_context};
use crate::query::files::Under;
use crate::query::lookup::Wanted;
use crate::query::neighbours::Direction;
use crate::query::survey::Survey;
use crate::query::{dead, explore, files, impact, inspect, matches, neighbours, references, todos, trace};
use crate::reply::files::Layout;
use crate::reply::{self, text};

pub const PREFIX: &str = "codegraph_";

pub struct Tool {
    /// Without the prefix.
    pub name: &'static str,
    /// When to choose it, for the server's instructions.
    pub suits: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    pub run: fn(&Call) -> Result<Reply>,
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
        Reply { text, structured: None }
    }
}

const KINDS: &[&str] = &["function", "method", "class", "interface", "type", "variable", "route", "component"];
const MODES: &[&str] = &["name", "todo", "dead"];
const RELATIONS: &[&str] = &["calls", "all"];
const MAX_LINE: usize = u32::MAX as usize;

const PROJECT_PATH: Parameter = Parameter::path("projectPath").about("Another project's folder");
const SYMBOL: Parameter = Parameter::text("symbol").about("name, Class.method or path:line");
const FILE: Parameter = Parameter::path("file").about("Only the definition in this file");
const BUDGET: Parameter = Parameter::count("budget", None, reply::inspect::FILE_BUDGET).about("Most bytes");
const LIMIT: Parameter = Parameter::count("limit", Some(neighbours::DEFAULT_LIMIT), 100);
const DEPTH: Parameter = Parameter::count("depth", Some(1), neighbours::MAX_DEPTH).about("Hops, as a tree");

pub static ALL: &[Tool] = &[
    Tool {
        name: "explore",
        suits: "Start here for a task, a bug or \"how does X work\"",
        description: "The source that a task needs, in one call: whole functions, best first, with line numbers and \
            the calls between them. Searches names, comments, strings and code.",
        parameters: &[
            Parameter::text("query").about("A question, symbol names, paths or an error message").required(),
            Parameter::count("maxFiles", Some(reply::explore::USUAL_FILES), reply::explore::MAX_FILES),
            BUDGET,
        ],
        run: |Call { arguments, survey, .. }| {
            let options = reply::explore::Options::new(arguments.count("budget"), arguments.count("maxFiles"));
            Ok(reply::explore::text(&explore::find(survey, arguments.required("query")?)?, options).into())
        },
    },
    Tool {
        name: "search",
        suits: "Where a name is defined",
        description: "Find symbols by name or part of one. Gives kind, place and signature, but no code.",
        parameters: &[
            Parameter::text("query").about("Words; may hold path:, lang: and name: filters").required(),
            Parameter::choice("kind", KINDS),
            Parameter::choice("mode", MODES).about("todo, dead: query is a folder or ."),
            Parameter::count("limit", Some(matches::DEFAULT_LIMIT), 100),
        ],
        run: |Call { arguments, survey, .. }| {
            let (query, limit) = (arguments.required("query")?, arguments.count("limit"));
            match arguments.text("mode") {
                None | Some("name") => {}
                Some("todo") => {
                    let found = todos::find(survey, Some(query), None, limit.unwrap_or(todos::DEFAULT_LIMIT))?;
                    return Ok(reply::upkeep::todos(&found, text::BUDGET).into());
                }
                Some("dead") => {
                    let found = dead::find(survey, Some(query))?;
                    return Ok(reply::upkeep::dead(&found, limit.unwrap_or(dead::DEFAULT_LIMIT), text::BUDGET).into());
                }
                Some(_) => return Err(Error::invalid_input(format!("`mode` must be one of {}", MODES.join(", ")))),
            }
            let is_alias = arguments.text("kind") == Some("type");
            let kind = if is_alias { Some(NodeKind::TypeAlias) } else { arguments.parsed("kind", KINDS)? };
            let found = matches::find(survey, query, kind, limit.unwrap_or(matches::DEFAULT_LIMIT))?;
            Ok(reply::matches::text(&found, text::BUDGET).into())
        },
    },
    Tool {
        name: "node",
        suits: "One symbol's code, or a file's outline",
        description: "One symbol: signature, doc, callers, callees and, with includeCode, its source or members. \
            With only `file`: its numbered lines or its symbols, and the files that use it.",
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
        run: |Call { arguments, survey, .. }| {
            let options = inspect::Options {
                symbol: arguments.text("symbol"),
                file: arguments.text("file"),
                line: arguments.count("line").map(|line| line as u32),
                include_code: arguments.flag("includeCode"),
                offset: arguments.count("offset"),
                limit: arguments.count("limit"),
                symbols_only: arguments.flag("symbolsOnly"),
            };
            Ok(reply::inspect::text(&inspect::find(survey, options)?, arguments.count("budget")).into())
        },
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
        run: |call @ Call { arguments, survey, .. }| match arguments.text("relation") {
            None | Some("calls") => neighbours(call, Direction::Callers),
            Some("all") => {
                let limit = arguments.count("limit").unwrap_or(references::DEFAULT_LIMIT);
                let options = references::Options { relation: None, is_certain_only: false, limit };
                let found = references::find(survey, wanted(arguments)?, options)?;
                Ok(reply::references::text(&found, budget(arguments)).into())
            }
            Some(_) => Err(Error::invalid_input(format!("`relation` must be one of {}", RELATIONS.join(", ")))),
        },
    },
    Tool {
        name: "callees",
        suits: "What a symbol uses",
        description: "What a symbol calls, with where each is defined and the line of each call.",
        parameters: &[SYMBOL.required(), FILE, LIMIT, DEPTH, BUDGET],
        run: |call| neighbours(call, Direction::Callees),
    },
    Tool {
        name: "impact",
        suits: "Before changing a symbol",
        description: "What changing a symbol affects: the places to edit, what reaches it, the risk, and the tests \
            to run.",
        parameters: &[
            SYMBOL.required(),
            FILE,
            Parameter::count("depth", Some(impact::DEFAULT_DEPTH), impact::MAX_DEPTH),
            BUDGET,
        ],
        run: |Call { arguments, survey, .. }| {
            let depth = arguments.count("depth").unwrap_or(impact::DEFAULT_DEPTH);
            Ok(reply::impact::text(&impact::find(survey, wanted(arguments)?, depth)?, budget(arguments)).into())
        },
    },
    Tool {
        name: "trace",
        suits: "How one symbol reaches another",
        description: "The shortest path of calls from one symbol to another, with the source of each step.",
        parameters: &[Parameter::text("from").required(), Parameter::text("to").required(), BUDGET],
        run: |Call { arguments, survey, .. }| {
            let found = trace::find(survey, arguments.required("from")?, arguments.required("to")?)?;
            Ok(reply::trace::text(&found, budget(arguments)).into())
        },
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
        run: |Call { arguments, survey, project, .. }| {
            let mut options = ContextOptions::default();
            options.max_nodes = arguments.count("maxNodes").unwrap_or(options.max_nodes);
            if !arguments.flag("includeCode") {
                options.max_code_blocks = 0;
            }
            let task = arguments.required("task")?;
            let context = build_context(survey.reader, survey.config, task, &options, |path| project.source(path))?;
            Ok(text::fit(reply::context::markdown(&context), text::BUDGET, "Lower `maxNodes`.").into())
        },
    },
    Tool {
        name: "files",
        suits: "",
        description: "The indexed files, with language and symbol count.",
        parameters: &[
            Parameter::path("path").about("A folder"),
            Parameter::path("pattern").about("A glob, such as *.py"),
            Parameter::choice("format", Layout::NAMES),
            Parameter::flag("includeMetadata", true),
            Parameter::count("maxDepth", None, 20),
        ],
        run: |Call { arguments, survey, .. }| {
            let options = reply::files::Options {
                layout: arguments.parsed("format", Layout::NAMES)?.unwrap_or_default(),
                has_metadata: arguments.flag("includeMetadata"),
                max_depth: arguments.count("maxDepth"),
            };
            let listing = files::find(survey, arguments.text("path").map(Under::Folder), arguments.text("pattern"))?;
            Ok(reply::files::text(&listing, options, text::BUDGET).into())
        },
    },
    Tool {
        name: "status",
        suits: "",
        description: "The size and health of the index.",
        parameters: &[],
        run: |Call { survey, project, freshness, .. }| {
            let status = project.status(survey, freshness)?;
            Ok(Reply { text: reply::status::markdown(&status), structured: Some(reply::status::freshness(&status)) })
        },
    },
];

fn wanted(arguments: &Arguments) -> Result<Wanted<'_>> {
    Ok(Wanted { file: arguments.text("file"), ..Wanted::named(arguments.required("symbol")?) })
}

fn budget(arguments: &Arguments) -> usize {
    arguments.count("budget").unwrap_or(text::BUDGET)
}

fn neighbours(Call { arguments, survey, .. }: &Call, direction: Direction) -> Result<Reply> {
    // Some clients send every listed default, and that must not change the reply.
    let limit = arguments.count("limit").filter(|&limit| limit != neighbours::DEFAULT_LIMIT);
    let options = neighbours::Options { direction, limit, depth: arguments.count("depth").unwrap_or(1) };
    Ok(reply::neighbours::text(&neighbours::find(survey, wanted(arguments)?, options)?, budget(arguments)).into())
}

impl Tool {
    pub fn named(full_name: &str) -> Option<&'static Tool> {
        ALL.iter().find(|tool| full_name.strip_prefix(PREFIX) == Some(tool.name))
    }

    /// The tools that `CODEGRAPH_MCP_TOOLS` names, or all.
    pub fn offered() -> Vec<&'static Tool> {
        let list = std::env::var("CODEGRAPH_MCP_TOOLS").unwrap_or_default();
        let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        let names = Vec::from_iter(names.map(|name| name.strip_prefix(PREFIX).unwrap_or(name)));
        ALL.iter().filter(|tool| names.is_empty() || names.contains(&tool.name)).collect()
    }

    pub fn check(&self, arguments: &Value) -> Result<Arguments> {
        Arguments::check(self.parameters.iter().chain([&PROJECT_PATH]), arguments)
    }

    pub fn listing(&self, has_default_project: bool) -> Value {
        let project_path =
            if has_default_project { PROJECT_PATH } else { PROJECT_PATH.about("The project").required() };
        let parameters = || self.parameters.iter().chain([&project_path]);
        let properties = Value::from_iter(parameters().map(|parameter| (parameter.name, parameter.schema())));
        let required = Vec::from_iter(parameters().filter(|parameter| parameter.is_required).map(|found| found.name));
        let mut listing = json!({
            "name": format!("{PREFIX}{}", self.name),
            "description": self.description,
            "inputSchema": { "type": "object", "properties": properties },
            "annotations": {
                "readOnlyHint": true, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false,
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
    let choices = String::from_iter(choices.map(|tool| format!("- {}: {PREFIX}{}\n", tool.suits, tool.name)));
    format!(
        "CodeGraph answers from a graph of this project's code. Each call first takes in your edits.\n{choices}\
         Any name or path:line in a reply works as a symbol. \"Possible\" calls match by name only, and \"inferred\" \
         ones by a rule: check those. Use grep for text outside source files."
    )
}
