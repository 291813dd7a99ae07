//! The files of which the index has no words, or only those of their keys.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use memchr::memmem::Finder;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::sieve::SievedText;
use crate::index::{Lull, in_order, in_parallel};
use crate::languages;
use crate::model::Result;
use crate::query::survey::Survey;
use crate::scan::{self, Roles, Rules, Stamp, Tree};

/// What is read in all.
const MAX_BYTES: usize = 256 << 20;
/// What a process keeps for its next question.
const MAX_KEPT_BYTES: usize = 64 << 20;
/// Each job reads the ignore rules anew, so it takes many.
const FOLDERS_PER_JOB: usize = 512;

static LAST: Mutex<Option<Arc<LooseTexts>>> = Mutex::new(None);

/// Each stamp was taken before its file or folder was read.
#[derive(Default)]
pub struct LooseTexts {
    root: PathBuf,
    /// By path. Data has no text.
    files: BTreeMap<String, (Stamp, Option<Arc<SievedText>>)>,
    /// How many were past the limit.
    pub unread: usize,
    /// Each with its files that may not be source.
    folders: FxHashMap<String, (Stamp, Arc<[String]>)>,
    /// The files that decide what belongs.
    rules: Vec<(PathBuf, Stamp)>,
    /// Those with more than one hard link.
    linked: Vec<(PathBuf, Stamp)>,
    /// While the watcher's lull and the index's revision last, the files and folders are the same.
    vouched: Option<(Lull, i64)>,
}

impl LooseTexts {
    pub fn current(survey: &Survey) -> Result<Arc<LooseTexts>> {
        let revision = survey.reader.revision()?;
        let (vouched, now) = (survey.lull.map(|lull| (lull, revision)), SystemTime::now());
        let last = LAST.lock().clone();
        let last = last.filter(|it| it.root == survey.root).unwrap_or_default();
        // Git's settings, and a file's other names, lie where nothing is watched.
        let holds =
            |(path, stamp): &(PathBuf, Stamp)| Stamp::through_links(path, now).confirms(*stamp);
        let mut unwatched = last.rules.iter().chain(&last.linked);
        if vouched.is_some() && last.vouched == vouched && unwatched.all(holds) {
            return Ok(last);
        }

        let tree = survey.reader.stored_tree()?;
        let mut loose = LooseTexts {
            root: survey.root.to_owned(),
            vouched,
            ..LooseTexts::default()
        };
        let mut paths = loose.list(&tree, &last, now)?;
        paths.extend(survey.reader.unread_paths()?);
        let hiding = languages::ALL.iter().filter(|it| it.may_hide_values());
        paths.extend(survey.reader.paths_in_languages(hiding.map(|it| it.name))?);
        let bytes = loose.read(Vec::from_iter(paths), &last, now)?;
        let loose = Arc::new(loose);
        *LAST.lock() = (bytes <= MAX_KEPT_BYTES).then(|| loose.clone());
        Ok(loose)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.get(path).is_some_and(|(_, text)| text.is_some())
    }

    /// The paths and texts that have any of some names. Each is checked against the disk, since a write through
    /// `mmap` sends no event.
    pub fn matching(&self, names: &[Finder]) -> impl Iterator<Item = (&str, Arc<SievedText>)> {
        let now = SystemTime::now();
        self.files.iter().filter_map(move |(path, (_, text))| {
            text.as_ref()
                .filter(|text| names.iter().any(|name| text.has(name)))?;
            let stamp = Stamp::through_links(&self.root.join(path), now);
            Some((path.as_str(), self.text_at(&self.root, path, stamp)?))
        })
    }

    /// The files that are not source. Only folders that changed are listed again.
    fn list(
        &mut self,
        tree: &Tree,
        last: &LooseTexts,
        now: SystemTime,
    ) -> Result<BTreeSet<String>> {
        let rule_files = tree.paths(Roles::RULES).map(|it| self.root.join(it));
        for path in rule_files.chain(tree.witnesses.iter().map(|it| it.0.clone())) {
            let stamp = Stamp::through_links(&path, now);
            self.rules.push((path, stamp));
        }
        let has_same_rules = self.rules == last.rules
            && self
                .rules
                .iter()
                .all(|&(_, stamp)| stamp != Stamp::UNSETTLED);
        let is_source = |path: &String| {
            tree.entries
                .get(path)
                .is_some_and(|it| it.roles.contains(Roles::SOURCE))
        };
        let (root, folders) = (&self.root, Vec::from_iter(tree.paths(Roles::FOLDER)));
        let list = |folders: &&[&str]| {
            let mut rules = Rules::new(root, root);
            Vec::from_iter(folders.iter().map(|&folder| {
                let stamp = Stamp::of_path(&root.join(folder), now);
                let files = match last.folders.get(folder) {
                    Some((old, files)) if has_same_rules && stamp.confirms(*old) => files.clone(),
                    _ => scan::other_files(root, folder, tree, &mut rules).into(),
                };
                (folder.to_owned(), (stamp, files))
            }))
        };
        let listed = in_parallel(&Vec::from_iter(folders.chunks(FOLDERS_PER_JOB)), list)?;
        self.folders = listed.into_iter().flatten().collect();
        let paths = self.folders.values().flat_map(|(_, files)| &**files);
        Ok(paths.filter(|path| !is_source(path)).cloned().collect())
    }

    /// Gives the bytes of text that it now holds.
    fn read(&mut self, paths: Vec<String>, last: &LooseTexts, now: SystemTime) -> Result<usize> {
        let (root, mut bytes) = (self.root.clone(), 0);
        let is_full = AtomicBool::new(false);
        let read = |path: &String| {
            let (stamp, has_other_names) = Stamp::with_names(&root.join(path), now);
            let is_read = !is_full.load(Ordering::Relaxed);
            let text = is_read.then(|| last.text_at(&root, path, stamp)).flatten();
            let size = text.as_ref().map_or(0, |it| it.text.len());
            ((stamp, has_other_names, text, size), size)
        };
        in_order(&paths, read, |position, outcome| {
            let ((stamp, has_other_names, text, size), path) = (outcome?, &paths[position]);
            if bytes > MAX_BYTES {
                is_full.store(true, Ordering::Relaxed);
                self.unread += 1;
            } else {
                self.linked
                    .extend(has_other_names.then(|| (root.join(path), stamp)));
                self.files.insert(path.clone(), (stamp, text));
                bytes += size;
            }
            Ok(())
        })?;
        Ok(bytes)
    }

    /// A file is read only if its stamp differs from that of the one that is kept.
    fn text_at(&self, root: &Path, path: &str, stamp: Stamp) -> Option<Arc<SievedText>> {
        match self.files.get(path) {
            Some((old, text)) if stamp.confirms(*old) => text.clone(),
            _ => scan::searchable_text(root, path)
                .map(SievedText::new)
                .map(Arc::new),
        }
    }
}
