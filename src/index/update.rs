//! Carries out a plan: extracts the changed files, resolves all that they reach, and commits once.
//!
//! A build is the same steps with every file new. Workers extract and resolve, while the calling
//! thread writes.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::linking::link_files;
use super::lookups::Lookups;
use super::now_ms;
use super::plan::{Job, Plan};
use super::prepare::{Effect, Prepared, Previous, prepare};
use super::run::{Pace, Phase};
use super::units::{Draft, Published, RESTING_BUDGET, UnitCache, WORKING_BUDGET, new_cache};
use super::workers::in_order;
use crate::extract::Key;
use crate::model::{Error, ErrorType, FileId, NodeKey, Problem, ProblemCode, Result, Severity};
use crate::resolve::{IncludeGraph, Layout, Libraries, Readings, Resolution, Resolver, STEP_LIMIT};
use crate::scan::Tree;
use crate::store::{ResolutionRows, Writer};
use crate::{frameworks, languages};

const EDGES_MISSING: &str = "its edges are missing";

/// What a process remembers of one revision, so that its next run need not load it again.
pub(super) struct Memo {
    pub revision: i64,
    pub tree: Tree,
    /// Whether this process has compared the whole tree with the disk since it loaded it.
    pub is_verified: bool,
    layout: Option<(Layout, Libraries)>,
    units: UnitCache,
    includes: IncludeGraph,
    lookups: Lookups,
}

impl Memo {
    pub fn new(revision: i64, tree: Tree) -> Memo {
        let (includes, lookups) = Default::default();
        Memo {
            revision,
            tree,
            is_verified: false,
            layout: None,
            units: new_cache(),
            includes,
            lookups,
        }
    }
}

/// What a run did.
#[derive(Default)]
pub(super) struct Tally {
    pub indexed: usize,
    pub skipped: usize,
    pub failed: Vec<String>,
    pub nodes: usize,
    pub edges: usize,
    pub problems: Vec<Problem>,
}

/// What the changed files mean to the rest.
#[derive(Default)]
struct Reach {
    /// The files that were extracted.
    files: Vec<FileId>,
    changed_keys: Vec<Key>,
    published: Vec<(Key, FileId)>,
    withdrawn: Vec<(Key, FileId)>,
    /// The paths that gained and lost a unit.
    came: Vec<String>,
    went: Vec<String>,
    /// Whether something changed that every file depends on.
    is_everywhere: bool,
}

impl Reach {
    fn add(&mut self, file: FileId, path: &str, has_unit: bool, effect: Effect) {
        self.files.extend(has_unit.then_some(file));
        self.changed_keys.extend(effect.changed_keys);
        self.published
            .extend(effect.published.into_iter().map(|key| (key, file)));
        self.withdrawn
            .extend(effect.withdrawn.into_iter().map(|key| (key, file)));
        match (effect.had_unit, has_unit) {
            (false, true) => self.came.push(path.to_owned()),
            (true, false) => self.went.push(path.to_owned()),
            _ => {}
        }
    }
}

/// Takes the memo of the version that the writer starts from, and gives that of the new one.
pub(super) fn carry_out(
    root: &Path,
    plan: &mut Plan,
    memo: Memo,
    writer: Writer,
    pace: &Pace,
) -> Result<(Memo, Tally)> {
    let is_build = writer.is_build();
    let mut update = Update {
        root,
        pace,
        is_build,
        writer: Mutex::new(writer),
        memo,
        tally: Tally::default(),
    };
    if is_build || plan.changes_graph() {
        super::memory::give_back_soon();
        update.memo.units.set_capacity(WORKING_BUDGET);
        let mut reach = update.remove_files(plan)?;
        update.extract_files(plan, &mut reach)?;
        update.lay_out(plan, &mut reach)?;
        update.resolve_files(reach)?;
        let (layout, _) = update.memo.layout.as_ref().expect("it was laid out");
        link_files(update.writer.get_mut(), layout, pace, &mut update.tally)?;
        update.memo.units.set_capacity(RESTING_BUDGET);
        update.writer.get_mut().mark_indexed(now_ms())?;
    }
    update.commit(plan)
}

struct Update<'u> {
    root: &'u Path,
    pace: &'u Pace<'u>,
    is_build: bool,
    /// Workers read through it too, to see what the run has written.
    writer: Mutex<Writer<'u>>,
    memo: Memo,
    tally: Tally,
}

impl Update<'_> {
    fn remove_files(&self, plan: &Plan) -> Result<Reach> {
        let Update {
            pace,
            ref writer,
            ref memo,
            ..
        } = *self;
        let mut reach = Reach::default();
        let work = |&(file, _): &(FileId, String)| {
            let previous = Previous::load(&writer.lock().reader(), file);
            (previous.and_then(|previous| Effect::of(&previous, None)), 0)
        };
        in_order(&plan.removed, work, |position, effect| {
            let (file, path) = &plan.removed[position];
            reach.add(*file, path, false, effect??);
            memo.units.remove(file);
            writer.lock().delete_file(*file)?;
            pace.check()
        })?;
        Ok(reach)
    }

    fn extract_files(&mut self, plan: &mut Plan, reach: &mut Reach) -> Result<()> {
        // A new file never takes the id of one that the same run removes.
        let last = plan
            .removed
            .iter()
            .map(|(file, _)| *file)
            .fold(self.writer.get_mut().reader().last_file_id()?, Ord::max);
        let mut new_ids = (last.0 + 1..).map(FileId);
        let mut jobs: Vec<(FileId, &Job)> = plan
            .jobs
            .iter()
            .filter_map(|job| Some((job.id.or_else(|| new_ids.next())?, job)))
            .collect();
        jobs.sort_by_key(|(file, _)| *file);

        let Update {
            root,
            pace,
            is_build,
            ref writer,
            ref memo,
            ref mut tally,
        } = *self;
        let work = |&(file, job): &(FileId, &Job)| {
            let previous = (!is_build)
                .then(|| Previous::load(&writer.lock().reader(), file))
                .transpose();
            let prepared = previous
                .and_then(|previous| prepare(root, file, &job.path, job.language, previous));
            let weight = prepared.as_ref().map_or(0, Prepared::weight);
            (prepared, weight)
        };
        let now = now_ms();
        pace.step(Phase::Parsing, 0, jobs.len(), None)?;
        in_order(&jobs, work, |position, prepared| {
            let Prepared {
                row,
                unit,
                effect,
                is_unreadable,
            } = prepared??;
            writer.lock().put_file(&row, now)?;
            reach.add(row.id, &row.path, unit.is_some(), effect);
            if is_unreadable {
                Plan::unsettle(&mut plan.survey, &row.path);
            }
            if let Some(unit) = unit {
                memo.units.insert(row.id, Arc::new(unit));
                tally.indexed += 1;
            } else {
                memo.units.remove(&row.id);
                if row
                    .problems
                    .iter()
                    .any(|problem| problem.severity == Severity::Error)
                {
                    tally.failed.push(row.path.clone());
                } else {
                    tally.skipped += 1;
                }
            }
            tally.nodes += row.symbols.len();
            tally.problems.extend(row.problems);
            pace.step(Phase::Parsing, position + 1, jobs.len(), Some(&row.path))
        })
    }

    /// Brings the layout up to date, unless the remembered one still holds.
    fn lay_out(&mut self, plan: &mut Plan, reach: &mut Reach) -> Result<()> {
        let has_same_paths = reach.came.is_empty() && reach.went.is_empty();
        if self.memo.layout.is_some() && has_same_paths && !plan.manifests_changed {
            return Ok(());
        }
        let writer = self.writer.get_mut();
        let reader = writer.reader();
        let mut manifests = plan
            .manifests
            .take()
            .unwrap_or_else(|| plan.read_manifests(self.root, &self.memo.tree));
        plan.manifests_changed = reader.stored_manifests()? != Some(manifests.digest());
        let layout = Layout::new(
            reader.unit_files()?,
            manifests.texts.clone().into_iter().collect(),
            manifests.links.clone().into_iter().collect(),
        )
        .comparing(readings());
        let libraries = super::models::libraries(&mut manifests);
        if plan.manifests_changed {
            let (setting, digests) = (manifests.digest_of_setting(), layout.manifest_digests());
            match reader.stored_readings()? {
                Some((old_setting, old)) if old_setting == setting => {
                    reach
                        .changed_keys
                        .extend(Readings::changed_keys(&old, &digests));
                }
                _ => reach.is_everywhere = true,
            }
            writer.put_readings(setting, &digests)?;
        }
        plan.manifests = Some(manifests);
        if !has_same_paths && !reach.is_everywhere {
            let [came, went] = [&reach.came, &reach.went]
                .map(|paths| paths.iter().map(String::as_str).collect::<Vec<_>>());
            reach.changed_keys.extend(layout.changed_keys(&came, &went));
        }
        (self.memo.layout, self.memo.includes) =
            (Some((layout, libraries)), IncludeGraph::default());
        Ok(())
    }

    fn resolve_files(&mut self, mut reach: Reach) -> Result<()> {
        let writer = self.writer.get_mut();
        let mut files = reach.files;
        self.memo.includes.forget(&files);
        if reach.is_everywhere {
            files = writer
                .reader()
                .unit_files::<Vec<_>>()?
                .into_iter()
                .map(|(file, _)| file)
                .collect();
        } else if !reach.changed_keys.is_empty() {
            let keys = writer.reader().with_barrels(reach.changed_keys)?;
            files.extend(self.memo.lookups.files_with(
                &writer.reader(),
                &keys,
                self.memo.tree.entries.len(),
            )?);
        }
        files.sort_unstable();
        files.dedup();
        writer.remove_problems(&files, EDGES_MISSING)?;

        reach.published.sort_unstable();
        let published = if self.is_build {
            Some(Published::new(reach.published))
        } else {
            writer.withdraw(&reach.withdrawn)?;
            writer.publish(&reach.published)?;
            Published::if_worth_loading(
                &writer.reader(),
                files.len(),
                self.memo.tree.entries.len(),
            )?
        };

        let Update {
            pace,
            is_build,
            ref writer,
            ref mut memo,
            ref mut tally,
            ..
        } = *self;
        let Memo {
            layout,
            units,
            includes,
            lookups,
            ..
        } = memo;
        let (layout, libraries) = layout.as_ref().expect("the layout comes first");
        let draft = Draft {
            writer,
            layout,
            units,
            published: published.as_ref(),
            failure: OnceLock::new(),
        };
        let resolver = Resolver::new(&draft, includes, libraries);
        let work = |&file: &FileId| {
            let (resolution, contributions) = resolver.resolve(file, frameworks::contribute);
            let failure = check_limits(&resolution).err();
            let rows = match failure {
                // What it looked up may change, and bring it within the limits.
                Some(_) => ResolutionRows::without_edges(resolution),
                None => ResolutionRows::new(resolution, contributions),
            };
            let weight = rows.weight();
            ((rows, failure), weight)
        };
        let mut failures = Vec::new();
        pace.step(Phase::Resolving, 0, files.len(), None)?;
        in_order(&files, work, |position, outcome| {
            // A build has this left to write, and the workers are busy now.
            if is_build && position == 0 {
                writer
                    .lock()
                    .publish(draft.published.map_or(&[], |published| &published.entries))?;
                writer.lock().index_symbols()?;
            }
            let (rows, failure) = outcome.unwrap_or_else(|panic| {
                (
                    ResolutionRows::without_edges(Resolution::default()),
                    Some(panic),
                )
            });
            failures.extend(failure.map(|error| (files[position], error)));
            writer.lock().put_resolution(files[position], &rows)?;
            lookups.learn(rows.lookups());
            tally.edges += rows.edge_count();
            pace.step(Phase::Resolving, position + 1, files.len(), None)
        })?;
        match draft.failure.get() {
            Some(error) => Err(error.clone()),
            None => report_failures(&writer.lock(), failures, tally),
        }
    }

    fn commit(self, plan: &mut Plan) -> Result<(Memo, Tally)> {
        let Update {
            pace,
            writer,
            mut memo,
            mut tally,
            ..
        } = self;
        let writer = writer.into_inner();
        if plan.changes_graph() {
            pace.step(Phase::Linking, 0, 1, None)?;
        }
        writer.put_tree(&plan.survey.changes)?;
        if let Some(witnesses) = plan.survey.witnesses.take() {
            writer.put_witnesses(&witnesses)?;
            memo.tree.witnesses = witnesses;
        }
        if let Some(manifests) = plan.manifests.take() {
            writer.put_manifests(manifests.digest(), &manifests.included)?;
            memo.tree.included = manifests.included;
            if plan.manifests_changed {
                tally.problems.extend(manifests.problems);
            }
        }
        if plan.is_complete {
            writer.mark_complete()?;
        }
        memo.revision = writer.commit(&|| pace.check())?;
        for (path, entry) in std::mem::take(&mut plan.survey.changes) {
            match entry {
                Some(entry) => memo.tree.entries.insert(path, entry),
                None => memo.tree.entries.remove(&path),
            };
        }
        Ok((memo, tally))
    }
}

fn readings() -> Readings {
    let mut readings = Readings::default();
    languages::add_readings(&mut readings);
    frameworks::add_readings(&mut readings);
    readings
}

/// A file's rows have to be whole, and fit its range of keys.
fn check_limits(resolution: &Resolution) -> Result<()> {
    const MAX_ROWS: usize = NodeKey::FIRST_LINKED_SLOT as usize;
    if resolution.is_cut_short {
        return Err(Error::invalid_input(format!(
            "finding them is over the limit of {STEP_LIMIT} steps"
        )));
    }
    if resolution.links.len().max(resolution.possible.len()) > MAX_ROWS {
        return Err(Error::new(
            ErrorType::InvalidInput,
            format!("it is over the limit of {MAX_ROWS} edges"),
        ));
    }
    Ok(())
}

/// A file that could not be resolved keeps its symbols, and its record says that it has no edges.
fn report_failures(
    writer: &Writer,
    failures: Vec<(FileId, Error)>,
    tally: &mut Tally,
) -> Result<()> {
    if failures.is_empty() {
        return Ok(());
    }
    let mut paths: FxHashMap<FileId, String> = writer.reader().unit_files()?;
    for (file, error) in failures {
        let path = paths.remove(&file).unwrap_or_default();
        let code = if error.kind == ErrorType::Internal {
            ProblemCode::Internal
        } else {
            ProblemCode::LimitExceeded
        };
        let problem = Problem::new(
            Severity::Error,
            code,
            &path,
            format!("{EDGES_MISSING}: {error}"),
        );
        writer.add_problem(file, &problem)?;
        tally.problems.push(problem);
        tally.failed.push(path);
    }
    Ok(())
}
