//! The command line. A command converts its flags, calls the core and prints.

mod args;
mod benchmark;
mod doctor;
mod graph;
mod hooks;
mod impact;
mod install;
mod lessons;
mod lifecycle;
mod map;
mod progress;
mod prompt_hook;
mod prompts;
mod questions;
mod skills;
mod terminal;
mod upkeep;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{CommandFactory, Parser};
use serde_json::json;

use self::args::{Cli, Command, ContextFormat};
use self::terminal::Terminal;
use crate::agents::Program;
use crate::model::{Error, ErrorType, Result, VERSION};
use crate::project::{self, Access, IndexFolder, Project};
use crate::query::neighbours::Direction;
use crate::reply::notice;

/// What every command works with.
struct Session {
    terminal: Terminal,
    folder: IndexFolder,
    program: Program,
    has_failed: AtomicBool,
}

/// Runs one command and gives its exit status. `arguments` leaves out the program's name.
pub fn run(
    arguments: impl IntoIterator<Item = OsString>,
    folder: IndexFolder,
    program: Program,
) -> u8 {
    let mut arguments = Vec::from_iter([OsString::from("codegraph")].into_iter().chain(arguments));
    if let Some(first) = arguments.get_mut(1).filter(|first| *first == "-version") {
        *first = "--version".into();
    }
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
            let printed = Terminal::new(has("--no-color"), has("--color")).print_usage(&usage);
            return u8::from(usage.use_stderr() || printed.is_err());
        }
    };
    let session = Session {
        terminal: Terminal::new(cli.no_color, cli.color),
        folder,
        program,
        has_failed: false.into(),
    };
    let command = if cli.version {
        Some(Command::Version)
    } else {
        cli.command
    };
    let wants_json = command.as_ref().is_some_and(wants_json);
    let outcome = catch_unwind(AssertUnwindSafe(|| dispatch(&session, command)));
    let Err(error) = outcome.unwrap_or_else(|panic| Err(Error::from_panic(panic))) else {
        return session.has_failed.into_inner().into();
    };
    session.terminal.error(notice::error(&error));
    if wants_json && let Err(unprinted) = session.terminal.print_json(&json!({ "error": error })) {
        session.terminal.error(unprinted);
    }
    1
}

fn dispatch(session: &Session, command: Option<Command>) -> Result<()> {
    let terminal = &session.terminal;
    let command = command.unwrap_or_else(|| Command::Install(Default::default()));
    if let Some(warning) = project::index_folder_warning() {
        terminal.warn(warning);
    }
    match command {
        Command::Install(args) => install::install(session, &args),
        Command::Uninstall(args) => install::uninstall(session, &args),
        Command::Skills(command) => skills::run(session, &command),
        Command::Init(args) => lifecycle::init(session, &args),
        Command::Uninit(args) => lifecycle::uninit(session, &args),
        Command::Index(args) => lifecycle::index(session, &args),
        Command::Sync(args) => lifecycle::sync(session, &args),
        Command::Status(args) => lifecycle::status(session, &args),
        Command::Doctor(args) => doctor::run(session, &args),
        Command::Watch(args) => map::watch(session, &args),
        Command::Hooks(action) => map::hooks(session, &action),
        Command::Benchmark(args) => benchmark::run(session, &args),
        Command::Unlock(args) => lifecycle::unlock(session, &args),
        Command::Map(args) => map::run(session, &args),
        Command::Explore(args) => questions::explore(session, &args),
        Command::Query(args) => questions::query(session, &args),
        Command::Node(args) => questions::node(session, &args),
        Command::Callers(args) => questions::neighbours(session, &args, Direction::Callers),
        Command::Callees(args) => questions::neighbours(session, &args, Direction::Callees),
        Command::Trace(args) => questions::trace(session, &args),
        Command::Impact(args) => impact::impact(session, &args),
        Command::Refs(args) => upkeep::refs(session, &args),
        Command::Deps(args) => upkeep::deps(session, &args),
        Command::Todos(args) => upkeep::todos(session, &args),
        Command::Dead(args) => upkeep::dead(session, &args),
        Command::Affected(args) => impact::affected(session, &args),
        Command::Context(args) => questions::context(session, &args),
        Command::Files(args) => questions::files(session, &args),
        Command::Graph(args) => graph::run(session, &args),
        Command::Lessons(args) => lessons::run(session, &args),
        Command::PromptHook => prompt_hook::run(session),
        Command::Serve(args) => serve(session, args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "codegraph", &mut script);
            terminal.print(String::from_utf8_lossy(&script))
        }
        Command::Upgrade(_) => terminal.print(format!(
            "This is CodeGraph {VERSION}. It never uses the network, so it does not replace itself.\n\
             To upgrade, install the newer release in the way that you installed this one. Indexes follow by themselves."
        )),
        Command::Daemon => terminal.print("No background servers are running: CodeGraph starts none."),
        Command::Telemetry { .. } => terminal.print("Telemetry is off: CodeGraph collects nothing."),
        Command::Version => terminal.print(VERSION),
    }
}

fn wants_json(command: &Command) -> bool {
    match command {
        Command::Status(args) => args.json,
        Command::Query(args) => args.json,
        Command::Callers(args) | Command::Callees(args) => args.json,
        Command::Trace(args) => args.json,
        Command::Impact(args) => args.json,
        Command::Refs(args) => args.listing.json,
        Command::Deps(args) => args.listing.json,
        Command::Todos(args) => args.listing.json,
        Command::Dead(args) => args.listing.json,
        Command::Affected(args) => args.json,
        Command::Context(args) => args.format == ContextFormat::Json,
        Command::Files(args) => args.json,
        Command::Map(args) => args.json,
        Command::Graph(args) => args.wants_json(),
        Command::Lessons(args) => args.json,
        Command::Benchmark(args) => args.json,
        _ => false,
    }
}

fn serve(session: &Session, args: args::Serve) -> Result<()> {
    if args.mcp && !io::stdin().is_terminal() {
        crate::mcp::serve(args.path, !args.no_watch, session.folder.clone());
    } else {
        session.terminal.note(
            "The server speaks MCP on standard input and output, and is for an agent to start:\n  \
             {\"mcpServers\": {\"codegraph\": {\"command\": \"codegraph\", \"args\": [\"serve\", \"--mcp\"]}}}",
        );
    }
    Ok(())
}

/// The given folder, or the working one, made absolute. A mistyped one is neither made nor taken
/// for the one above it.
fn start(given: Option<&Path>) -> Result<PathBuf> {
    let start = project::absolute(given.unwrap_or(Path::new(".")))?;
    if start.exists() {
        return Ok(start);
    }
    Err(Error::new(
        ErrorType::InvalidPath,
        format!("{} does not exist", start.display()),
    )
    .with_action("Check the path."))
}

impl Session {
    /// A check that did not pass. Unlike an error it leaves the answer standing, and the exit
    /// status is 1.
    fn fail(&self, verdict: String) {
        self.terminal.error(verdict);
        self.has_failed.store(true, Ordering::Relaxed);
    }

    /// The nearest indexed project at or above a folder, if any.
    fn find(&self, start: &Path) -> Result<Option<Project>> {
        self.folder
            .find_nearest_root(start)
            .map(|root| Project::open(&root, &self.folder, Access::ReadWrite))
            .transpose()
    }

    /// Like `find`, but there must be one. It warns if that is another git worktree's.
    fn open(&self, start: &Path) -> Result<Project> {
        let project = self
            .find(start)?
            .ok_or_else(|| Project::not_initialized(start))?;
        if let Some(mismatch) = project::worktree_mismatch(start, project.root()) {
            self.terminal.warn(notice::other_worktree(
                &mismatch.worktree_root,
                &mismatch.index_root,
            ));
        }
        Ok(project)
    }
}
