//! The commands and their flags. Help and shell completions are made from these definitions.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use strum::VariantArray;

use super::benchmark::Benchmark;
use super::doctor::Doctor;
use super::graph::Graph;
use super::impact::{Affected, Impact};
use super::install::{Install, Uninstall};
use super::lessons::Lessons;
use super::map::{HookAction, Map};
use super::skills::Skills;
use super::upkeep::{Dead, Deps, Refs, Todos};
use crate::agents::TAGLINE;
use crate::model::NodeKind;
use crate::reply::files::Layout;

const EXAMPLES: &str = "\
Examples:
  codegraph                               Set up your coding agents
  codegraph init                          Index this project
  codegraph explore how are orders saved  The code that a task needs
  codegraph callers Cart.apply_coupon     Who calls it, and on which line
  codegraph serve --mcp                   Answer a coding agent";

#[derive(Parser)]
#[command(name = "codegraph", bin_name = "codegraph", about = TAGLINE, after_help = EXAMPLES, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print the version
    #[arg(short = 'V', short_alias = 'v', long, action = ArgAction::SetTrue)]
    pub version: bool,
    /// Use colour, even in a pipe
    #[arg(long, global = true, display_order = 100)]
    pub color: bool,
    /// Use no colour
    #[arg(long, global = true, display_order = 100)]
    pub no_color: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up coding agents to use CodeGraph (the default command)
    #[command(after_help = "Examples:
  codegraph install --yes
  codegraph install --target claude,cursor --location local --init")]
    Install(Install),
    /// Take CodeGraph out of coding agents' settings
    #[command(after_help = "Example:\n  codegraph uninstall --target cursor --yes")]
    Uninstall(Uninstall),
    /// Add, remove or list skills and sub-agents
    #[command(
        subcommand,
        after_help = "Example:\n  codegraph skills add all --agents --target claude"
    )]
    Skills(Skills),
    /// Create a project's index and build it
    #[command(after_help = "Example:\n  codegraph init ~/code/shop")]
    Init(Init),
    /// Delete a project's index and its git hooks
    #[command(after_help = "Example:\n  codegraph uninit --force")]
    Uninit(Uninit),
    /// Rebuild the whole index
    #[command(after_help = "Example:\n  codegraph index --quiet")]
    Index(Index),
    /// Take in the files that changed
    #[command(after_help = "Example:\n  codegraph sync --quiet")]
    Sync(Sync),
    /// Show what the index holds
    #[command(after_help = "Example:\n  codegraph status --json")]
    Status(Status),
    /// Check the index, the files, the watcher and the agents, and name each cure
    #[command(after_help = "Example:\n  codegraph doctor --verbose")]
    Doctor(Doctor),
    /// Keep the index, and codegraph-map.md if there is one, current until interrupted
    #[command(after_help = "Example:\n  codegraph watch")]
    Watch(Folder),
    /// Add or remove the git hook that keeps codegraph-map.md current
    #[command(subcommand, after_help = "Example:\n  codegraph hooks add")]
    Hooks(HookAction),
    /// Time an index, a sync and queries, on a temporary index
    #[command(after_help = "Example:\n  codegraph benchmark --json")]
    Benchmark(Benchmark),
    /// Remove a lock file that was left behind
    #[command(after_help = "Example:\n  codegraph unlock")]
    Unlock(Folder),
    /// Show the project at a glance, or save a map of it
    #[command(after_help = "Examples:
  codegraph map shop --budget 2000
  codegraph map --write")]
    Map(Map),
    /// Show the code that a task or question needs
    #[command(after_help = "Examples:
  codegraph explore why is a coupon applied twice
  codegraph explore Checkout.retry apply_coupon --budget 4000")]
    Explore(Explore),
    /// Find symbols by name, signature or concept
    #[command(after_help = "Examples:
  codegraph query coupon --kind method
  codegraph query 'apply path:shop lang:python'
  codegraph query param:Coupon returns:bool
  codegraph query --concept retry a declined payment")]
    Query(Query),
    /// Show a symbol with its code and neighbours, or a file
    #[command(after_help = "Examples:
  codegraph node Cart.apply_coupon
  codegraph node shop/cart.py:30-60
  codegraph node --file cart.py --symbols-only")]
    Node(Node),
    /// Show what calls a symbol, with each call
    #[command(after_help = "Examples:
  codegraph callers Cart.apply_coupon --depth 3
  codegraph callers save --file shop/store.py")]
    Callers(Neighbours),
    /// Show what a symbol calls, with each call
    #[command(after_help = "Example:\n  codegraph callees Checkout.submit --depth 2")]
    Callees(Neighbours),
    /// Show how one symbol reaches another by calls
    #[command(after_help = "Example:\n  codegraph trace Checkout.submit Cart.apply_coupon")]
    Trace(Trace),
    /// Show what a change to a symbol, or a diff, affects, and which tests to run
    #[command(after_help = "Examples:
  codegraph impact Cart.apply_coupon --depth 3
  codegraph impact --diff main --fail-on high")]
    Impact(Impact),
    /// List every use of a symbol: calls, imports, subtypes and mentions
    #[command(after_help = "Example:\n  codegraph refs Cart --relation imports")]
    Refs(Refs),
    /// List the files that a file uses, and those that use it
    #[command(after_help = "Example:\n  codegraph deps shop/cart.py --depth 2")]
    Deps(Deps),
    /// List the comments tagged TODO, FIXME and the like
    #[command(after_help = "Example:\n  codegraph todos shop --tag FIXME")]
    Todos(Todos),
    /// List the code that nothing in the project uses
    #[command(after_help = "Example:\n  codegraph dead shop")]
    Dead(Dead),
    /// List the test files that depend on changed files
    #[command(after_help = "Examples:
  codegraph affected shop/cart.py
  codegraph affected --diff main
  git diff --name-only | codegraph affected --stdin --quiet")]
    Affected(Affected),
    /// Show entry points, related symbols and code for a task
    #[command(after_help = "Example:\n  codegraph context fix the login bug --format json")]
    Context(Context),
    /// Draw a symbol's calls, or the dependencies between folders
    #[command(after_help = "Examples:
  codegraph graph Cart.apply_coupon
  codegraph graph shop --format html > shop.html")]
    Graph(Graph),
    /// Keep, list or remove notes about the project
    #[command(after_help = "Examples:
  codegraph lessons add 'A retry must not apply the coupon again.' --about Cart.apply_coupon
  codegraph lessons list coupon")]
    Lessons(Lessons),
    /// List the indexed files
    #[command(
        after_help = "Example:\n  codegraph files --filter shop --pattern '*.py' --format flat"
    )]
    Files(Files),
    /// Run the MCP server on standard input and output
    #[command(after_help = "Example:\n  codegraph serve --mcp --path ~/code/shop")]
    Serve(Serve),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(codegraph completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Say how to upgrade
    Upgrade(Upgrade),
    /// List background servers (there never are any)
    #[command(alias = "daemons")]
    Daemon,
    /// Say what is collected (nothing)
    Telemetry {
        #[arg(value_parser = ["status", "on", "off"])]
        action: Option<String>,
    },
    /// Print the version
    Version,
    /// Add code to an agent's prompt, given `{prompt, cwd}` on standard input
    #[command(hide = true)]
    PromptHook,
}

/// The project, for a command that takes it as its argument.
#[derive(Args, Default)]
pub struct Folder {
    /// The project [default: the working folder]
    #[arg(value_name = "PATH")]
    folder: Option<PathBuf>,
    #[arg(short, long, hide = true, conflicts_with = "folder")]
    path: Option<PathBuf>,
}

impl Folder {
    pub fn given(&self) -> Option<&std::path::Path> {
        self.folder.as_deref().or(self.path.as_deref())
    }
}

/// The project, for a command whose arguments are a question.
#[derive(Args)]
pub struct Scope {
    /// The project [default: the nearest index at or above the working folder]
    #[arg(short, long)]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub struct Budget {
    /// The most that the text may take
    #[arg(long = "budget", value_name = "BYTES", value_parser = count)]
    pub bytes: Option<usize>,
}

#[derive(Args, Default)]
pub struct Init {
    #[command(flatten)]
    pub folder: Folder,
    /// Accepted for older scripts: `init` always indexes
    #[arg(short, long)]
    pub index: bool,
    /// List every file that had a problem
    #[arg(short, long)]
    pub verbose: bool,
    /// Allow the home folder or one above it
    #[arg(short, long)]
    pub force: bool,
    /// Where watching is off, add git hooks that sync, without asking
    #[arg(short, long)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Uninit {
    #[command(flatten)]
    pub folder: Folder,
    /// Do not ask
    #[arg(short, long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Index {
    #[command(flatten)]
    pub folder: Folder,
    /// Allow the home folder or one above it
    #[arg(short, long)]
    pub force: bool,
    /// Print nothing
    #[arg(short, long)]
    pub quiet: bool,
    /// List every file that had a problem
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Sync {
    #[command(flatten)]
    pub folder: Folder,
    /// Print nothing
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Status {
    #[command(flatten)]
    pub folder: Folder,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Explore {
    /// A question, symbol names or paths
    #[arg(required = true)]
    pub query: Vec<String>,
    #[command(flatten)]
    pub scope: Scope,
    /// The most files to show source from, up to 20 [default: 12]
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_files: Option<usize>,
    #[command(flatten)]
    pub budget: Budget,
}

#[derive(Args)]
pub struct Query {
    /// Words, and filters such as kind:class, lang:go, path:src, name:cart, returns:bool or
    /// param:coupon
    #[arg(required = true)]
    pub search: Vec<String>,
    #[command(flatten)]
    pub scope: Scope,
    /// The most results
    #[arg(short, long, value_name = "N", default_value_t = 10, value_parser = count)]
    pub limit: usize,
    /// Find symbols by what they do, as `explore` does
    #[arg(long)]
    pub concept: bool,
    /// Only symbols of this kind
    #[arg(short, long, value_parser = node_kind())]
    pub kind: Option<NodeKind>,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Node {
    /// A symbol, or a file if it has a slash
    #[arg(required_unless_present = "file")]
    pub name: Option<String>,
    #[command(flatten)]
    pub scope: Scope,
    /// The file to show, or the one that holds the symbol
    #[arg(short, long)]
    pub file: Option<String>,
    /// The first line of the file to show
    #[arg(long, value_name = "LINE", value_parser = count)]
    pub offset: Option<usize>,
    /// The most lines of the file to show [default: 2000]
    #[arg(long, value_name = "N", value_parser = count)]
    pub limit: Option<usize>,
    /// List the file's symbols instead of its lines
    #[arg(long)]
    pub symbols_only: bool,
    #[command(flatten)]
    pub budget: Budget,
}

/// A symbol, which may have several definitions.
#[derive(Args)]
pub struct Subject {
    /// A name, a qualified one such as Cart.add or shop/cart.add, or a place such as
    /// shop/cart.py:31
    pub symbol: String,
    /// Only the definition in this file: a path or its ending
    #[arg(short, long)]
    pub file: Option<String>,
    /// Fail unless the symbol has exactly one definition
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Neighbours {
    #[command(flatten)]
    pub subject: Subject,
    #[command(flatten)]
    pub scope: Scope,
    /// The most neighbours of each symbol [default: 20]
    #[arg(short, long, value_name = "N", value_parser = count)]
    pub limit: Option<usize>,
    /// How many hops to follow, as a tree, up to 10
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = count)]
    pub depth: usize,
    #[command(flatten)]
    pub budget: Budget,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Trace {
    /// The symbol where the path starts
    pub from: String,
    /// The symbol where it ends
    pub to: String,
    #[command(flatten)]
    pub scope: Scope,
    #[command(flatten)]
    pub budget: Budget,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Context {
    /// The task, in plain words
    #[arg(required = true)]
    pub task: Vec<String>,
    #[command(flatten)]
    pub scope: Scope,
    /// The most symbols
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20, value_parser = count)]
    pub max_nodes: usize,
    /// The most blocks of code
    #[arg(short = 'c', long, value_name = "N", default_value_t = 5)]
    pub max_code: usize,
    /// Leave the code out
    #[arg(long)]
    pub no_code: bool,
    #[arg(short, long, value_enum, default_value_t = ContextFormat::Markdown)]
    pub format: ContextFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ContextFormat {
    Markdown,
    Json,
}

#[derive(Args)]
pub struct Files {
    #[command(flatten)]
    pub folder: Folder,
    /// Only paths that start with this
    #[arg(long, value_name = "DIR")]
    pub filter: Option<String>,
    /// Only paths that match this anywhere: * and ? stop at a slash, ** does not
    #[arg(long, value_name = "GLOB")]
    pub pattern: Option<String>,
    #[arg(long, default_value = "tree", value_parser = layout())]
    pub format: Layout,
    /// How many levels of the tree to show
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_depth: Option<usize>,
    /// Leave out languages and symbol counts
    #[arg(long)]
    pub no_metadata: bool,
    /// Print JSON
    #[arg(short, long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Serve {
    /// Speak the Model Context Protocol
    #[arg(long)]
    pub mcp: bool,
    /// The default project [default: the client's root, or the working folder]
    #[arg(short, long)]
    pub path: Option<PathBuf>,
    /// Do not watch files. Each call still takes in what changed
    #[arg(long)]
    pub no_watch: bool,
}

#[derive(Args)]
pub struct Upgrade {
    /// Accepted for older scripts
    #[arg(value_name = "VERSION")]
    pub release: Option<String>,
    /// Accepted for older scripts
    #[arg(long)]
    pub check: bool,
    /// Accepted for older scripts
    #[arg(short, long)]
    pub force: bool,
}

pub(super) fn count(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or("expected a whole number, 1 or more")
}

fn node_kind() -> impl TypedValueParser<Value = NodeKind> {
    PossibleValuesParser::new(NodeKind::VARIANTS.iter().map(|kind| kind.as_str()))
        .try_map(|name| name.parse())
}

fn layout() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::NAMES).try_map(|name| name.parse())
}
