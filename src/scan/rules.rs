//! Whether one entry of a folder belongs to the project, by git's rules, ours and `codegraph.json`.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::config::Patterns;
use super::skipped::is_skipped;
use super::{CONFIG_FILE, Config, read_inside, shared_git_folder};
use crate::model::{Problem, ProblemCode, Severity, path};

pub(super) const IGNORE_FILE: &str = ".gitignore";
/// The repository's own ignore file, which is not committed.
pub(super) const GIT_EXCLUDE: &str = ".git/info/exclude";

/// The rules as they are on disk. Each file of them is read once, when first needed.
pub struct Rules<'r> {
    root: &'r Path,
    index_dir: &'r Path,
    pub(super) config: Config,
    scopes: FxHashMap<String, Rc<Scope>>,
    pub(super) problems: Vec<Problem>,
}

/// What holds for the entries of one folder.
pub(super) struct Scope {
    /// The ignore files in force, each with its path and the folder that it speaks for, from the
    /// weakest.
    ignore_files: Vec<Rc<(String, String, Patterns)>>,
    /// Why everything here is out, unless `include` takes it in.
    ignored_by: Option<String>,
}

impl<'r> Rules<'r> {
    pub fn new(root: &'r Path, index_dir: &'r Path) -> Rules<'r> {
        let mut config = Config::load(root);
        let problems = std::mem::take(&mut config.problems);
        Rules {
            root,
            index_dir,
            config,
            scopes: FxHashMap::default(),
            problems,
        }
    }

    /// Whether a file at this path would be indexed.
    pub fn admits_source(&mut self, file_path: &str) -> bool {
        self.config.language_of(file_path).is_some()
            && self.reason_to_leave_out(file_path).is_none()
    }

    /// The rule that leaves out a file, or a folder on the way to it.
    pub fn reason_to_leave_out(&mut self, file_path: &str) -> Option<String> {
        let folders: Vec<_> = path::ancestors(file_path)
            .filter(|folder| !folder.is_empty())
            .collect();
        let mut steps = folders
            .into_iter()
            .rev()
            .map(|folder| (folder, true))
            .chain([(file_path, false)]);
        steps.find_map(|(step, is_folder)| {
            let scope = self.scope(path::parent(step));
            self.judge(&scope, step, is_folder).err()
        })
    }

    /// Fails with the rule that leaves out an entry of the scope's folder.
    pub(super) fn judge(
        &mut self,
        scope: &Scope,
        entry: &str,
        is_folder: bool,
    ) -> Result<(), String> {
        if is_folder && self.is_bookkeeping(entry) {
            return Err(String::new());
        }
        if let Some(pattern) = self
            .config
            .exclude
            .last_match(entry, is_folder)
            .filter(|pattern| !is_negation(pattern))
        {
            return Err(format!("`{pattern}` in {CONFIG_FILE}"));
        }
        if is_folder && is_skipped(entry) && !self.is_readmitted(entry) {
            let name = path::file_name(entry);
            return Err(format!(
                "the built-in rule for `{name}` folders, which `!{name}/` in {IGNORE_FILE} lifts"
            ));
        }
        let Config {
            include,
            include_ignored,
            ..
        } = &self.config;
        match scope.ignores(entry, is_folder) {
            Some(_)
                if is_folder && (include.may_reach(entry) || include_ignored.may_reach(entry)) =>
            {
                Ok(())
            }
            Some(rule) if !include.covers(entry, is_folder) => Err(rule),
            _ => Ok(()),
        }
    }

    pub(super) fn scope(&mut self, folder: &str) -> Rc<Scope> {
        if let Some(scope) = self.scopes.get(folder) {
            return scope.clone();
        }
        let mut scope = Scope {
            ignore_files: Vec::new(),
            ignored_by: None,
        };
        if folder.is_empty() {
            scope
                .ignore_files
                .extend(self.read_ignore_file(GIT_EXCLUDE.to_owned(), ""));
        } else {
            let outer = self.scope(path::parent(folder));
            scope.ignored_by = outer.ignores(folder, true);
            if !self.root.join(folder).join(".git").exists() {
                scope.ignore_files.clone_from(&outer.ignore_files);
            } else if self.config.include_ignored.covers(folder, true) {
                scope.ignored_by = None;
            } else if self.is_another_worktree(folder) {
                scope.ignored_by =
                    Some("the built-in rule for other worktrees of this repository".to_owned());
            }
        }
        scope
            .ignore_files
            .extend(self.read_ignore_file(child(folder, IGNORE_FILE), folder));
        self.scopes
            .entry(folder.to_owned())
            .or_insert(Rc::new(scope))
            .clone()
    }

    fn read_ignore_file(
        &mut self,
        file_path: String,
        folder: &str,
    ) -> Option<Rc<(String, String, Patterns)>> {
        let mut warn = |message| {
            self.problems.push(Problem::new(
                Severity::Warning,
                ProblemCode::BadConfig,
                &file_path,
                message,
            ))
        };
        let text = read_inside(self.root, &file_path)
            .map_err(|cause| warn(format!("ignored: {cause}")))
            .ok()??;
        let patterns = Patterns::new(text.lines(), |cause| {
            warn(format!("a pattern is ignored: {cause}"))
        });
        Some(Rc::new((file_path, folder.to_owned(), patterns)))
    }

    fn is_bookkeeping(&self, folder: &str) -> bool {
        let name = path::file_name(folder);
        matches!(name, ".git" | ".codegraph")
            || name.starts_with(".codegraph-")
            || (self.index_dir.ends_with(name) && self.index_dir == self.root.join(folder))
    }

    /// A negation has to name the folder: `!*/`, which starts an allow-list, does not take in
    /// `node_modules`.
    fn is_readmitted(&mut self, folder: &str) -> bool {
        let root = self.scope("");
        let pattern = root
            .ignore_files
            .last()
            .and_then(|file| file.2.last_match(folder, true)?.strip_prefix('!'));
        pattern.is_some_and(|pattern| {
            path::file_name(pattern.trim_end_matches('/')).contains(|letter| letter != '*')
        })
    }

    /// Agents keep worktrees inside the project. Each is a second copy of every symbol.
    fn is_another_worktree(&self, folder: &str) -> bool {
        shared_git_folder(self.root)
            .is_some_and(|ours| shared_git_folder(&self.root.join(folder)) == Some(ours))
    }
}

impl Scope {
    fn ignores(&self, entry: &str, is_folder: bool) -> Option<String> {
        if self.ignored_by.is_some() {
            return self.ignored_by.clone();
        }
        let (file_path, pattern) = self.ignore_files.iter().rev().find_map(|file| {
            let (file_path, folder, patterns) = &**file;
            Some((
                file_path,
                patterns.last_match(entry[folder.len()..].trim_start_matches('/'), is_folder)?,
            ))
        })?;
        (!is_negation(pattern)).then(|| format!("`{pattern}` in {file_path}"))
    }
}

fn is_negation(pattern: &str) -> bool {
    pattern.starts_with('!')
}

pub(super) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}
