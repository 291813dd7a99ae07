//! An open project, as JavaScript holds it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use napi::threadsafe_function::ThreadsafeFunctionCallMode;
use napi_derive::napi;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use super::bridge::{
    Callback, Code, Count, guarded, message, parse, send, spawn, throwing, to_json,
};
use super::lists::ListArguments;
use super::questions::{self, Options};
use super::reads::Read;
use crate::index::{IndexProgress, IndexResult, Phase, Run, WatchEvent, WatchOptions, WatchState};
use crate::model::{EdgeKind, Error, ErrorType, NodeKind, Result};
use crate::project::{Access, IndexFolder, Project};
use crate::query::context::{self, ContextOptions};
use crate::reply;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Opening {
    Create,
    Recreate,
    ReadWrite,
    ReadOnly,
}

/// What is done at once, on the JavaScript thread.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Command {
    ChangedFiles {},
    PendingFiles {},
    State {},
    IsStale {},
    Clear {},
    Optimize {},
    Unwatch {},
}

/// What is done on another thread.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Job {
    IndexAll {},
    IndexFiles {
        paths: Vec<String>,
    },
    Sync {
        paths: Option<Vec<String>>,
    },
    /// Rebuilds an index that cannot be read as it is.
    Prepare {},
    WaitForWatcher {
        timeout_ms: Option<Count>,
    },
    Code {
        id: String,
    },
    References {
        symbol: String,
        options: Option<ListArguments>,
    },
    Dependencies {
        path: String,
        options: Option<ListArguments>,
    },
    Todos {
        options: Option<ListArguments>,
    },
    Dead {
        options: Option<ListArguments>,
    },
    Map {
        options: Option<Options>,
    },
    Concept {
        query: String,
        options: Option<Options>,
    },
    Trace {
        from: String,
        to: String,
    },
    Impact {
        symbol: String,
        options: Option<Options>,
    },
    Diff {
        options: Option<Options>,
    },
    Affected {
        files: Vec<String>,
        options: Option<Options>,
    },
    Picture {
        subject: Option<String>,
        options: Option<Options>,
    },
    Benchmark {
        options: Option<Options>,
    },
    AddLesson {
        text: String,
        options: Option<Options>,
    },
    Lessons {
        options: Option<Options>,
    },
    RemoveLesson {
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

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct ContextArguments {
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Watching {
    Watch { debounce_ms: Option<Count> },
}

/// JavaScript starts one write at a time, and makes no call after `close`.
#[napi]
pub struct Handle(Arc<Shared>);

struct Shared {
    project: Project,
    /// Held during a write, so that `close` can wait for its end.
    writing: Mutex<()>,
    is_cancelled: AtomicBool,
}

#[napi]
impl Handle {
    /// The index folder comes from JavaScript, where a host may have moved it.
    #[napi(factory)]
    pub fn open(how: String, root: String, index_dir: String) -> napi::Result<Handle, Code> {
        throwing(|| {
            let (root, folder) = (
                Path::new(&root),
                IndexFolder::new(move |_| PathBuf::from(&index_dir)),
            );
            let project = match parse(&to_json(how)?)? {
                Opening::Create => Project::create(root, &folder),
                Opening::Recreate => Project::recreate(root, &folder),
                Opening::ReadWrite => Project::open(root, &folder, Access::ReadWrite),
                Opening::ReadOnly => Project::open(root, &folder, Access::ReadOnly),
            }?;
            Ok(Handle(Arc::new(Shared {
                project,
                writing: Mutex::new(()),
                is_cancelled: AtomicBool::new(false),
            })))
        })
    }

    #[napi]
    pub fn read(&self, request: String) -> napi::Result<String, Code> {
        let project = &self.0.project;
        throwing(|| {
            let read: Read = parse(&request)?;
            project.read(|reader| read.answer(project.database(), reader, || project.config()))
        })
    }

    #[napi]
    pub fn command(&self, request: String) -> napi::Result<String, Code> {
        let project = &self.0.project;
        throwing(|| match parse(&request)? {
            Command::ChangedFiles {} => to_json(project.changed_files()?),
            Command::PendingFiles {} => to_json(project.pending_files()),
            Command::State {} => {
                let watcher = project.watch_state();
                to_json(json!({
                    "isIndexing": project.is_indexing(),
                    "isWatching": watcher != WatchState::Off,
                    "degradedReason": if let WatchState::Degraded(reason) = watcher { Some(reason) } else { None },
                }))
            }
            Command::IsStale {} => {
                // Asked of the database, as a read through the project would rebuild it.
                let info = project.database().read(|reader| reader.build_info());
                to_json(
                    project.needs_rebuild()
                        && !info.is_ok_and(|info| info.last_indexed_at.is_none()),
                )
            }
            Command::Clear {} => to_json(project.clear()?),
            Command::Optimize {} => to_json(project.optimize()?),
            Command::Unwatch {} => {
                project.unwatch();
                to_json(())
            }
        })
    }

    /// The listener gets `progress` messages, if they are wanted, and then one `value` or `error`.
    /// As they share a queue, no progress can arrive after the end.
    #[napi]
    pub fn start(
        &self,
        request: String,
        wants_progress: bool,
        listener: Callback<String>,
    ) -> napi::Result<(), Code> {
        throwing(|| {
            let job: Job = parse(&request)?;
            let shared = Arc::clone(&self.0);
            spawn(move || {
                let outcome = guarded(|| shared.run(job, wants_progress.then_some(&listener)));
                drop(shared);
                send(&listener, message("value", outcome));
            })
        })
    }

    /// While this is set, the running write ends soon and no other starts.
    #[napi]
    pub fn set_cancelled(&self, is_cancelled: bool) {
        self.0.is_cancelled.store(is_cancelled, Ordering::SeqCst);
    }

    /// The listener gets `synced`, `degraded` and `error` messages.
    #[napi]
    pub fn watch(&self, request: String, listener: Callback<String>) -> napi::Result<bool, Code> {
        throwing(|| {
            let Watching::Watch { debounce_ms } = parse(&request)?;
            let debounce = debounce_ms.map_or(WatchOptions::default().debounce, milliseconds);
            Ok(self.0.project.watch(WatchOptions { debounce }, move |event| {
                let (kind, value) = match event {
                    WatchEvent::Synced(sync) => (
                        "synced",
                        to_json(json!({ "filesChanged": sync.files_changed(), "durationMs": sync.duration_ms })),
                    ),
                    WatchEvent::Degraded(reason) => ("degraded", to_json(reason)),
                    WatchEvent::Failed(error) => ("error", Err(error)),
                };
                send(&listener, message(kind, value));
            }))
        })
    }

    /// When it returns, this handle holds no lock and writes no more.
    #[napi]
    pub fn close(&self) -> napi::Result<(), Code> {
        throwing(|| {
            self.set_cancelled(true);
            let _writing = self.0.writing.lock();
            self.0.project.close();
            Ok(())
        })
    }
}

/// As with JavaScript's timers, the longest time is about 25 days.
fn milliseconds(count: Count) -> Duration {
    Duration::from_millis(count.0.min(i32::MAX as usize) as u64)
}

impl Shared {
    fn run(&self, job: Job, listener: Option<&Callback<String>>) -> Result<String> {
        let project = &self.project;
        match job {
            Job::IndexAll {} => settle(self.write(listener, |run| project.index_all(run))),
            Job::IndexFiles { paths } => {
                settle(self.write(listener, |run| project.index_files(run, &paths)))
            }
            Job::Sync { paths } => {
                to_json(self.write(listener, |run| project.sync(run, paths.as_deref()))?)
            }
            Job::Prepare {} => project.read(|_| to_json(())),
            Job::WaitForWatcher { timeout_ms } => {
                let timeout = milliseconds(timeout_ms.unwrap_or(Count(10_000)));
                match project.wait_for_watcher(timeout) {
                    WatchState::Starting => Err(Error::new(
                        ErrorType::Timeout,
                        format!("the watcher was not ready after {timeout:?}"),
                    )),
                    _ => to_json(()),
                }
            }
            Job::Code { id } => {
                let Some(node) = project.read(|reader| reader.node_by_id(&id))? else {
                    return to_json(());
                };
                to_json(
                    project
                        .source(&node.file_path)?
                        .map(|text| context::lines(&text, node.span)),
                )
            }
            Job::References { symbol, options } => {
                options.unwrap_or_default().references(project, &symbol)
            }
            Job::Dependencies { path, options } => {
                options.unwrap_or_default().dependencies(project, &path)
            }
            Job::Todos { options } => options.unwrap_or_default().todos(project),
            Job::Dead { options } => options.unwrap_or_default().dead(project),
            Job::Map { options } => options.unwrap_or_default().map(project),
            Job::Concept { query, options } => options.unwrap_or_default().concept(project, &query),
            Job::Trace { from, to } => questions::trace(project, &from, &to),
            Job::Impact { symbol, options } => options.unwrap_or_default().impact(project, &symbol),
            Job::Diff { options } => options.unwrap_or_default().diff(project),
            Job::Affected { files, options } => {
                options.unwrap_or_default().affected(project, &files)
            }
            Job::Picture { subject, options } => options
                .unwrap_or_default()
                .picture(project, subject.as_deref()),
            Job::Benchmark { options } => options.unwrap_or_default().benchmark(project),
            Job::AddLesson { text, options } => {
                options.unwrap_or_default().add_lesson(project, &text)
            }
            Job::Lessons { options } => options.unwrap_or_default().lessons(project),
            Job::RemoveLesson { id } => questions::remove_lesson(project, &id),
            Job::Relevant { query, options } => {
                let options = options.unwrap_or_default().into();
                to_json(project.read(|reader| {
                    context::find_relevant(reader, &project.config(), &query, &options)
                })?)
            }
            Job::Context {
                task,
                as_markdown,
                options,
            } => {
                let options = options.unwrap_or_default().into();
                let context = project.read(|reader| {
                    context::build_context(reader, &project.config(), &task, &options, |path| {
                        project.source(path)
                    })
                })?;
                if as_markdown {
                    to_json(reply::context::markdown(&context))
                } else {
                    to_json(reply::context::json(&context))
                }
            }
        }
    }

    fn write<T>(
        &self,
        listener: Option<&Callback<String>>,
        work: impl FnOnce(Run) -> Result<T>,
    ) -> Result<T> {
        let _writing = self.writing.lock();
        if self.is_cancelled.load(Ordering::SeqCst) {
            return Err(Error::new(ErrorType::Timeout, "Aborted"));
        }
        let last_phase: Mutex<Option<Phase>> = Mutex::new(None);
        let report = |progress: &IndexProgress| {
            let Some(listener) = listener else { return };
            let message = message("progress", to_json(progress));
            if last_phase.lock().replace(progress.phase) == Some(progress.phase) {
                send(listener, message);
            } else {
                self.send_and_wait(listener, message);
            }
        };
        work(Run {
            progress: Some(&report),
            cancel: Some(&self.is_cancelled),
        })
    }

    /// A callback may stop the run, by a signal or a throw. To catch up with it before each phase
    /// makes that certain, however fast the run is. The wait is short, since the JavaScript thread
    /// may itself be waiting for this write.
    fn send_and_wait(&self, listener: &Callback<String>, message: String) {
        const STEP: Duration = Duration::from_millis(5);
        const MAX_STEPS: usize = 200;
        let (sender, receiver) = mpsc::channel::<()>();
        listener.call_with_return_value(
            message,
            ThreadsafeFunctionCallMode::NonBlocking,
            move |_, _| {
                drop(sender);
                Ok(())
            },
        );
        for _ in 0..MAX_STEPS {
            let is_delivered = receiver.recv_timeout(STEP) != Err(mpsc::RecvTimeoutError::Timeout);
            if is_delivered || self.is_cancelled.load(Ordering::SeqCst) {
                break;
            }
        }
    }
}

/// An index run that was stopped, or that found another writer, gives a result and not an error.
fn settle(outcome: Result<IndexResult>) -> Result<String> {
    match outcome {
        Err(error) if matches!(error.kind, ErrorType::Timeout | ErrorType::IndexBusy) => {
            to_json(IndexResult::failed(&error))
        }
        outcome => to_json(outcome?),
    }
}
