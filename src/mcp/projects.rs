//! Which project a call is about, and the projects that the server holds open.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::debug;
use super::tools::{INDEX, PREFIX, Tool};
use crate::index::{Wait, WatchEvent, WatchOptions};
use crate::model::{Error, ErrorType, Result};
use crate::project::{
    IndexFolder, Located, Project, Site, absolute, refuse_home, repository_above,
};
use crate::reply::{notice, text};
use crate::scan::real_path;

/// How many projects besides the default one stay open.
const MAX_OTHERS: usize = 8;

#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "", "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/opt", "/proc", "/root", "/sbin", "/sys", "/tmp", "/usr",
    "/var", "/private/etc", "/private/tmp", "/private/var", "c:", "c:/windows", "c:/windows/system32",
];

pub struct Projects {
    folder: IndexFolder,
    watches: bool,
    /// Where the search for the default project starts. Unset, it starts in the working folder.
    pub start: Option<PathBuf>,
    /// As it was when the server started. The process stays in a folder that is removed or moved
    /// aside, while the user goes on in the one that took its place.
    working_folder: Option<PathBuf>,
    default: Option<Arc<Project>>,
    /// The most recently used comes last.
    others: Vec<Arc<Project>>,
}

/// A project, with what every reply from it must open with.
pub struct Target {
    pub project: Arc<Project>,
    pub notice: Option<String>,
}

impl Projects {
    pub fn new(folder: IndexFolder, start: Option<PathBuf>, watches: bool) -> Projects {
        Projects {
            folder,
            watches,
            start,
            working_folder: std::env::current_dir().ok(),
            default: None,
            others: Vec::new(),
        }
    }

    /// Searches anew each time, so that an index made or removed since the last call counts.
    pub fn find(&mut self, project_path: Option<&str>) -> Result<Target> {
        let start = self.start_of(project_path)?;
        let project = match project_path {
            Some(given) => self.other(given, &start)?,
            None => self.default(&start)?,
        };
        // An agent may leave a variable in `--path` unexpanded, and still start the server in the
        // project.
        let notice = (!start.exists()).then(|| notice::missing_start(&start, project.root()));
        Ok(Target { project, notice })
    }

    /// The project for a question. Without `projectPath`, a full path into another project, or into
    /// another worktree, picks that one.
    pub fn find_for(&mut self, arguments: &Value) -> Result<Target> {
        let project_path = arguments["projectPath"].as_str();
        let usual = self.find(project_path);
        if project_path.is_some() {
            return usual;
        }
        let usual_root = usual.as_ref().ok().map(|target| target.project.root());
        let other = ["file", "path", "symbol"].iter().find_map(|name| {
            self.folder
                .other_root_of(arguments[name].as_str()?, usual_root)
        });
        let Some(root) = other else {
            return usual;
        };
        Ok(Target {
            project: self.other(&root.to_string_lossy(), &root)?,
            notice: Some(notice::other_project(&root)),
        })
    }

    /// Closes the connections that are not in use.
    pub fn release(&self) {
        for project in self.default.iter().chain(&self.others) {
            project.database().close();
        }
    }

    /// Like [`Projects::find`], but a folder without an index will do. `is_for_index` gives the
    /// folder to build one in, which is the whole repository's.
    pub fn site(&mut self, project_path: Option<&str>, is_for_index: bool) -> Result<Site> {
        let start = self.start_of(project_path)?;
        match self.find(project_path) {
            // The index of a part below was adopted, for want of the one that is now asked for.
            Ok(Target { project, .. })
                if is_for_index
                    && !start.starts_with(project.root())
                    && project.coverage().is_some() => {}
            // An answer may describe another folder, and say so. A write must not go there.
            Ok(Target {
                project,
                notice: None,
            }) => return Ok(Site::indexed(project)),
            Err(error) if error.kind != ErrorType::NotIndexed || !error.candidates.is_empty() => {
                return Err(error);
            }
            _ => {}
        }
        if !start.is_dir() || is_system_folder(&start) {
            let error = Error::new(
                ErrorType::InvalidPath,
                format!("{} is not a project's folder", start.display()),
            );
            return Err(error.with_action("Give one as `projectPath`."));
        }
        refuse_home(&start)?;
        Ok(if is_for_index {
            Site::at(&repository_above(&start).unwrap_or(start), &self.folder)
        } else {
            Site::around(&start, &self.folder)
        })
    }

    fn start_of(&self, project_path: Option<&str>) -> Result<PathBuf> {
        let given = project_path.map(Path::new).or(self.start.as_deref());
        let given = given.unwrap_or(Path::new("."));
        match &self.working_folder {
            Some(folder) if folder.is_dir() || std::env::current_dir().is_err() => {
                absolute(&folder.join(given))
            }
            _ => absolute(given),
        }
    }

    fn default(&mut self, start: &Path) -> Result<Arc<Project>> {
        let held = self.default.take();
        let adopted = held
            .as_ref()
            .map(|project| project.root())
            .filter(|root| root.starts_with(start));
        let found = self.folder.locate(start).or_else(|| {
            let root = adopted.filter(|root| self.folder.is_initialized(root))?;
            Some(Located::unseeded(root))
        });
        let found = match found {
            Some(found) => found,
            None => match &self.folder.find_roots_below(start)[..] {
                [only] => Located::unseeded(only),
                several => return Err(not_indexed(start, several)),
            },
        };
        let project = match held.filter(|it| it.root() == found.root && it.is_initialized()) {
            Some(project) => project,
            None => self.open_default(&found)?,
        };
        Ok(self.default.insert(project).clone())
    }

    /// Catches up in the background, so that the first call has little to wait for.
    fn open_default(&self, found: &Located) -> Result<Arc<Project>> {
        let project = Arc::new(Project::open_located(found, &self.folder)?);
        debug(format_args!(
            "the default project is {}",
            found.root.display()
        ));
        if self.watches {
            project.watch(WatchOptions::from_env(), |event| match event {
                WatchEvent::Synced(result) => {
                    debug(format_args!("synced {} files", result.files_changed()))
                }
                WatchEvent::Failed(error) => debug(format_args!("a sync failed: {error}")),
                WatchEvent::Degraded(reason) => {
                    debug(format_args!("the watcher is degraded: {reason}"))
                }
            });
        }
        let shared = project.clone();
        thread::spawn(move || {
            if let Err(error) = shared.refresh(Wait::Patiently) {
                debug(format_args!(
                    "catching up failed, and the next call will try again: {error}"
                ));
            }
        });
        Ok(project)
    }

    fn other(&mut self, given: &str, start: &Path) -> Result<Arc<Project>> {
        let real = real_path(start);
        if [Path::new(given), start, &real]
            .into_iter()
            .any(is_system_folder)
        {
            let error = Error::new(
                ErrorType::InvalidPath,
                format!("{given} is a system folder, not a project"),
            );
            return Err(error.with_action("Give a project's folder as `projectPath`."));
        }
        // A mistyped project must not be answered for by the one around it.
        let (Some(found), true) = (self.folder.locate(start), start.exists()) else {
            return Err(not_indexed(start, &[]));
        };
        let is_it =
            |project: &Arc<Project>| project.root() == found.root && project.is_initialized();
        if let Some(default) = self.default.as_ref().filter(|project| is_it(project)) {
            return Ok(default.clone());
        }
        let project = match self.others.iter().position(is_it) {
            Some(position) => self.others.remove(position),
            None => Arc::new(Project::open_located(&found, &self.folder)?),
        };
        if self.others.len() == MAX_OTHERS {
            self.others.remove(0);
        }
        self.others.push(project.clone());
        Ok(project)
    }
}

fn is_system_folder(path: &Path) -> bool {
    SYSTEM_FOLDERS.contains(
        &path
            .to_string_lossy()
            .replace('\\', "/")
            .to_lowercase()
            .trim_end_matches('/'),
    )
}

fn not_indexed(start: &Path, below: &[PathBuf]) -> Error {
    let place = text::one_line(&start.to_string_lossy(), 300);
    let mut message = format!("CodeGraph not initialized: {place} is not indexed");
    if !start.exists() {
        message += ", and does not exist";
    } else if !below.is_empty() {
        message += &format!(", but {} projects below it are", below.len());
    }
    let can_index = Tool::offered().iter().any(|tool| tool.name == INDEX);
    let action = if can_index && below.is_empty() && start.exists() {
        format!(
            "Call {PREFIX}{INDEX} to index it, as `codegraph init` would, or give an indexed project's \
             folder as `projectPath`."
        )
    } else {
        "Give an indexed project's folder as `projectPath`, or ask the user to run `codegraph init`. \
         Until then, use your other tools."
            .to_owned()
    };
    let candidates = below
        .iter()
        .take(20)
        .map(|root| root.display().to_string())
        .collect();
    Error {
        candidates,
        ..Error::new(ErrorType::NotIndexed, message).with_action(action)
    }
}

/// The folder that a `file:` URI names. Some clients send a plain path.
pub fn path_of_uri(uri: &str) -> Option<PathBuf> {
    let Some(rest) = uri.strip_prefix("file:") else {
        return Path::new(uri).is_absolute().then(|| uri.into());
    };
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    // What follows two slashes is a host, which Windows keeps as the start of a network path.
    let local = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//"))
        .filter(|path| path.starts_with('/'));
    let path = local.unwrap_or(&rest);
    Some(
        if cfg!(windows) && path.get(2..3) == Some(":") {
            &path[1..]
        } else {
            path
        }
        .into(),
    )
}
