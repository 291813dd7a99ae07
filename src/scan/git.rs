//! What git has to say about which files belong: its settings for ignoring, and what it tracks.
//!
//! Git itself is asked, and an answer is kept for as long as the files behind it keep their stamps.
//! Without git, no file counts as tracked.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::Stamp;
use super::place::{git_folder, shared_git_folder};

/// Files that an answer rests on, each with its stamp from before it was read.
pub type Witnesses = Vec<(PathBuf, Stamp)>;

/// Git, run so that it takes no lock from the user's own, starts no daemon and fetches nothing.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("LC_ALL", "C"),
        ]);
    git
}

/// Like [`git`], for whichever repository holds the folder. A hook runs with variables that name
/// its own, or the index of the commit under way.
pub fn git_apart(folder: &Path) -> Command {
    let mut git = git(folder);
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(name);
    }
    git
}

/// Nothing if git is missing, or refuses.
fn ask(folder: &Path, arguments: &[&OsStr]) -> Option<String> {
    let output = git_apart(folder).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.into_owned())
}

/// Whether git tracks this very file or link.
pub fn is_tracked(path: &Path) -> bool {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return false;
    };
    let arguments = ["--literal-pathspecs", "ls-files", "--"].map(OsStr::new);
    top_of(folder).is_some()
        && ask(folder, &[&arguments[..], &[name]].concat()).is_some_and(|list| !list.is_empty())
}

/// The top of the worktree that holds a folder, without links.
pub(super) fn top_of(folder: &Path) -> Option<PathBuf> {
    let real = dunce::canonicalize(folder).ok()?;
    let top = real.ancestors().find(|top| top.join(".git").exists());
    top.map(Path::to_owned)
}

pub(super) fn witness(path: PathBuf) -> (PathBuf, Stamp) {
    let stamp = Stamp::through_links(&path, SystemTime::now());
    (path, stamp)
}

pub(super) fn still_hold(witnesses: &[(PathBuf, Stamp)]) -> bool {
    let now = SystemTime::now();
    witnesses
        .iter()
        .all(|(path, stamp)| Stamp::through_links(path, now).confirms(*stamp))
}

pub(super) struct Settings {
    /// `core.excludesFile`, or its default.
    pub ignore_file: Option<PathBuf>,
    /// `core.ignoreCase`.
    pub ignores_case: bool,
    pub witnesses: Witnesses,
}

impl Settings {
    /// `top` is that of the project's worktree, if it has one.
    pub fn of(top: Option<&Path>) -> Arc<Settings> {
        static KNOWN: Answers<Settings> = Answers::new();
        match top {
            Some(top) => KNOWN.get(top, |it| &it.witnesses, || Settings::read(Some(top))),
            None => Arc::new(Settings::read(None)),
        }
    }

    fn read(top: Option<&Path>) -> Settings {
        let home = std::env::home_dir().unwrap_or_default();
        let configs = match std::env::var_os("XDG_CONFIG_HOME") {
            Some(folder) if !folder.is_empty() => PathBuf::from(folder),
            _ => home.join(".config"),
        };
        let mut files = vec![home.join(".gitconfig"), configs.join("git/config")];
        files.extend(top.and_then(shared_git_folder).map(|it| it.join("config")));
        let mut settings = Settings {
            ignore_file: ignore::gitignore::gitconfig_excludes_path(),
            ignores_case: false,
            witnesses: files.into_iter().map(witness).collect(),
        };
        let Some(top) = top else {
            return settings;
        };
        let arguments = ["config", "-z", "--list", "--show-origin"].map(OsStr::new);
        let listing = ask(top, &arguments).unwrap_or_default();
        let mut fields = listing.split('\0');
        while let (Some(origin), Some(setting)) = (fields.next(), fields.next()) {
            if let Some(file) = origin.strip_prefix("file:").map(|file| top.join(file))
                && settings.witnesses.iter().all(|(known, _)| *known != file)
            {
                settings.witnesses.push(witness(file));
            }
            match setting.split_once('\n').unwrap_or((setting, "true")) {
                ("core.excludesfile", file) => {
                    let in_home = file.strip_prefix("~/").map(|rest| home.join(rest));
                    settings.ignore_file = in_home.or_else(|| Some(top.join(file)));
                }
                ("core.ignorecase", value) => {
                    settings.ignores_case =
                        matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1");
                }
                _ => {}
            }
        }
        settings
    }
}

/// The files under one folder that its repository tracks, by their paths from that folder.
pub(super) struct Tracked {
    /// Sorted.
    paths: Vec<Box<str>>,
    pub witnesses: Witnesses,
}

impl Tracked {
    pub fn under(folder: &Path) -> Arc<Tracked> {
        static KNOWN: Answers<Tracked> = Answers::new();
        let Some(top) = top_of(folder) else {
            return Arc::new(Tracked {
                paths: Vec::new(),
                witnesses: Vec::new(),
            });
        };
        // One path may lie in another repository from one moment to the next.
        let key = top
            .join(".git")
            .join(folder.strip_prefix(&top).unwrap_or(folder));
        let read = || {
            let index = git_folder(&top).unwrap_or_default().join("index");
            let witnesses = vec![witness(index)];
            let listing = ask(folder, &["ls-files", "-z"].map(OsStr::new)).unwrap_or_default();
            let mut paths = Vec::from_iter(listing.split_terminator('\0').map(Box::from));
            paths.sort_unstable();
            Tracked { paths, witnesses }
        };
        KNOWN.get(&key, |it| &it.witnesses, read)
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// A submodule counts as a file.
    pub fn has(&self, file_path: &str) -> bool {
        self.paths
            .binary_search_by(|path| (**path).cmp(file_path))
            .is_ok()
    }

    pub fn within(&self, folder: &str) -> &[Box<str>] {
        let prefix = format!("{folder}/");
        let rest = &self.paths[self.paths.partition_point(|path| **path < *prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(&prefix))]
    }
}

/// The latest answers of one kind, by the folder that they are about.
struct Answers<T>(Mutex<Vec<(PathBuf, Arc<T>)>>);

impl<T> Answers<T> {
    const MAX_KEPT: usize = 16;

    const fn new() -> Answers<T> {
        Answers(Mutex::new(Vec::new()))
    }

    fn get(&self, key: &Path, rests_on: fn(&T) -> &Witnesses, read: impl Fn() -> T) -> Arc<T> {
        let mut known = self.0.lock();
        let position = known.iter().position(|(other, _)| other == key);
        let answer = match position.map(|position| known.remove(position)) {
            Some((_, answer)) if still_hold(rests_on(&answer)) => answer,
            _ => Arc::new(read()),
        };
        known.insert(0, (key.to_owned(), answer.clone()));
        known.truncate(Self::MAX_KEPT);
        answer
    }
}
