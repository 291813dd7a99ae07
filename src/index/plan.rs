//! Works out what a run has to do. It writes nothing, and so needs no lock.

use std::path::Path;

use super::ChangedFiles;
use super::run::Pace;
use super::workers::in_order;
use crate::languages::Language;
use crate::model::{FileId, Result};
use crate::scan::{Manifests, Roles, Source, Stamp, Survey, Tree, TreeFile};
use crate::store::{Reader, StoredFile};

/// The part of the project that a run looks at.
#[derive(Clone, Copy)]
pub(super) enum Extent<'s> {
    Everything,
    /// These are all the paths that changed since the last run, as a watcher knows.
    Changed(&'s [String]),
    /// Only the files at or under these paths, whatever else changed.
    Only(&'s [String]),
    /// Like `Only`, and even if they did not change.
    Forced(&'s [String]),
}

pub(super) struct Plan {
    pub survey: Survey,
    /// The files to extract, by path.
    pub jobs: Vec<Job>,
    pub removed: Vec<(FileId, String)>,
    /// Read only if they may have changed.
    pub manifests: Option<Manifests>,
    pub manifests_changed: bool,
    /// Whether the index will then hold the whole tree.
    pub is_complete: bool,
}

pub(super) struct Job {
    pub path: String,
    pub language: &'static Language,
    /// Nothing if the file is new.
    pub id: Option<FileId>,
}

impl Plan {
    /// Every file is new.
    pub fn for_build(root: &Path, index_dir: &Path) -> Result<Plan> {
        let mut survey = Survey::take(root, index_dir, &Tree::default(), None)?;
        let jobs = survey
            .suspects
            .drain(..)
            .map(|(path, language)| Job {
                path,
                language,
                id: None,
            })
            .collect();
        Ok(Plan {
            survey,
            jobs,
            removed: Vec::new(),
            manifests: None,
            manifests_changed: false,
            is_complete: true,
        })
    }

    /// `known` is the tree of the version that `reader` sees.
    pub fn for_sync(
        root: &Path,
        index_dir: &Path,
        known: &Tree,
        reader: &Reader,
        scope: Extent,
        pace: &Pace,
    ) -> Result<Plan> {
        let mut survey = match scope {
            Extent::Everything => Survey::take(root, index_dir, known, None)?,
            Extent::Changed(paths) | Extent::Only(paths) | Extent::Forced(paths) => {
                Survey::take(root, index_dir, known, Some(paths))?
            }
        };
        if let Extent::Only(paths) | Extent::Forced(paths) = scope {
            survey.keep_only(known, paths);
        }
        let is_source = |entry: &TreeFile| entry.roles.contains(Roles::SOURCE);
        let mut removed = Vec::new();
        for (path, entry) in &survey.changes {
            if !entry.as_ref().is_some_and(is_source)
                && known.entries.get(path).is_some_and(is_source)
            {
                removed.extend(
                    reader
                        .stored_file(path)?
                        .map(|file| (file.id, path.clone())),
                );
            }
        }
        let is_complete = matches!(scope, Extent::Everything);
        let mut plan = Plan {
            survey,
            jobs: Vec::new(),
            removed,
            manifests: None,
            manifests_changed: false,
            is_complete,
        };
        plan.compare_contents(root, reader, matches!(scope, Extent::Forced(_)), pace)?;
        if plan.survey.doubts_manifests {
            let manifests = plan.read_manifests(root, known);
            plan.manifests_changed = reader.stored_manifests()? != Some(manifests.digest());
            plan.manifests = Some(manifests);
        }
        Ok(plan)
    }

    /// The manifests of the tree as it will be.
    pub fn read_manifests(&self, root: &Path, known: &Tree) -> Manifests {
        let changes = &self.survey.changes;
        let kept = known
            .entries
            .iter()
            .filter(|(path, _)| !changes.contains_key(*path));
        Manifests::read(root, kept.chain(self.survey.present()))
    }

    pub fn changes_graph(&self) -> bool {
        !self.jobs.is_empty() || !self.removed.is_empty() || self.manifests_changed
    }

    /// Whether there are stamps or folders to remember, which would spare the next run some work.
    pub fn changes_tree(&self, known: &Tree) -> bool {
        self.survey
            .changes
            .iter()
            .any(|(path, entry)| entry.as_ref() != known.entries.get(path))
            || self.survey.witnesses.is_some()
            || self
                .manifests
                .as_ref()
                .is_some_and(|manifests| manifests.included != known.included)
    }

    pub fn changed_files(&self) -> ChangedFiles {
        let paths = |is_new| {
            self.jobs
                .iter()
                .filter(|job| job.id.is_none() == is_new)
                .map(|job| job.path.clone())
                .collect()
        };
        let removed = self.removed.iter().map(|(_, path)| path.clone()).collect();
        ChangedFiles {
            added: paths(true),
            modified: paths(false),
            removed,
        }
    }

    /// The changed files, and the manifests that changed with them.
    pub fn stale_files(&self) -> ChangedFiles {
        let mut files = self.changed_files();
        let is_manifest =
            |entry: &Option<TreeFile>| entry.is_some_and(|entry| entry.roles == Roles::MANIFEST);
        let manifests = self
            .survey
            .changes
            .iter()
            .filter(|(_, entry)| self.manifests_changed && is_manifest(entry));
        files
            .modified
            .extend(manifests.map(|(path, _)| path.clone()));
        files.modified.sort();
        files
    }

    /// Makes the next run look at a file again, even if it does not change.
    pub fn unsettle(survey: &mut Survey, path: &str) {
        if let Some(Some(entry)) = survey.changes.get_mut(path) {
            entry.stamp = Stamp::UNSETTLED;
        }
    }

    /// Makes a job of each suspect that is new or differs from its record.
    fn compare_contents(
        &mut self,
        root: &Path,
        reader: &Reader,
        is_forced: bool,
        pace: &Pace,
    ) -> Result<()> {
        let mut recorded: Vec<(Job, StoredFile)> = Vec::new();
        for (path, language) in self.survey.suspects.drain(..) {
            let stored = reader.stored_file(&path)?;
            let job = Job {
                path,
                language,
                id: stored.as_ref().map(|file| file.id),
            };
            match stored {
                Some(stored) if !is_forced => recorded.push((job, stored)),
                _ => self.jobs.push(job),
            }
        }
        let compare = |(job, stored): &(Job, StoredFile)| {
            let source = Source::read(root, &job.path, job.language);
            let is_same = (&source.content_hash, source.size, source.language.name)
                == (&stored.content_hash, stored.size, &stored.language);
            ((is_same, source.is_unreadable()), 0)
        };
        in_order(&recorded, compare, |position, verdict| {
            let (job, _) = &recorded[position];
            match verdict? {
                (true, true) => Plan::unsettle(&mut self.survey, &job.path),
                (true, false) => {}
                (false, _) => self.jobs.push(Job {
                    path: job.path.clone(),
                    ..*job
                }),
            }
            pace.check()
        })?;
        self.jobs.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(())
    }
}
