//! Resolves files twice: against the project as the index has it, and as it was before a change.
//! Nothing is written.

use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::units::Published;
use super::workers::in_parallel;
use crate::extract::{Extraction, Facts, Key, Symbol};
use crate::frameworks::{self, Contributions, LostRequest, Versions};
use crate::languages::{self, Language};
use crate::model::{EdgeKind, Error, FileId, NodeKey, Result};
use crate::resolve::{IncludeGraph, Judged, Layout, Libraries, Resolver, Unit, Workspace};
use crate::scan::Manifests;
use crate::store::Reader;

/// A file that a change touches.
pub struct Former<'f> {
    /// Where it is now, or was if it is gone.
    pub path: &'f str,
    pub old_path: &'f str,
    /// Nothing if it is new.
    pub old: Option<(&'static Language, Extraction)>,
}

#[derive(Default)]
pub struct Audit {
    pub uses: Vec<Judged>,
    /// Each method with one that it overrides.
    pub overrides: Vec<(NodeKey, NodeKey)>,
    contributions: Contributions,
}

pub struct Compared {
    /// As in [`Former`].
    pub path: String,
    pub before: Audit,
    pub after: Audit,
}

/// The former symbols of a file that changed. In an audit from before, their slots are their indices.
pub struct FormerSymbols {
    pub path: String,
    pub symbols: Vec<Symbol>,
}

pub struct Comparison {
    pub files: Vec<Compared>,
    pub former: FxHashMap<FileId, FormerSymbols>,
    pub lost_requests: Vec<LostRequest>,
}

/// Compares the files that changed, and those of their dependents that pass `is_wanted`.
pub fn compare(
    reader: &Reader,
    root: &Path,
    changed: Vec<Former>,
    is_wanted: impl Fn(&str) -> Result<bool>,
) -> Result<Comparison> {
    let mut manifests = Manifests::read(root, reader.stored_tree()?.entries.iter());
    let lay_out = |files| {
        let (texts, links) = (manifests.texts.clone(), manifests.links.clone());
        Layout::new(
            files,
            texts.into_iter().collect(),
            links.into_iter().collect(),
        )
    };
    let files: Vec<(FileId, String)> = reader.unit_files()?;
    let (now, count) = (lay_out(files.clone()), files.len());
    let mut overlay = Overlay::new(reader, files, changed)?;
    let then = lay_out(Vec::from_iter(std::mem::take(&mut overlay.paths)));
    let libraries = super::models::libraries(&mut manifests);

    let mut keys = now.changed_keys(&overlay.came, &overlay.went);
    keys.append(&mut overlay.changed_keys);
    let keys = reader.with_barrels(keys)?;
    let mut chosen = Vec::from_iter(overlay.former.keys().copied());
    for file in reader.files_that_looked_up(&keys, None)? {
        if !overlay.units.contains_key(&file) && is_wanted(now.path(file))? {
            chosen.push(file);
        }
    }
    chosen.sort_by_key(|&file| then.path(file));

    let published = Published::if_worth_loading(reader, chosen.len(), count)?;
    let files = serve(reader, published, |stored| {
        let audits = |layout, overlay: Option<&Overlay>| {
            audit(
                &Version {
                    layout,
                    overlay,
                    stored,
                },
                &libraries,
                &chosen,
            )
        };
        let (before, after) = (audits(&then, Some(&overlay))?, audits(&now, None)?);
        let compared = |((file, before), after): ((&FileId, _), _)| {
            let path = overlay
                .former
                .get(file)
                .map_or(now.path(*file), |it| &it.path)
                .to_owned();
            Compared {
                path,
                before,
                after,
            }
        };
        Ok(Vec::from_iter(
            chosen.iter().zip(before).zip(after).map(compared),
        ))
    })?;
    let serves_as_before =
        |it: &Compared| it.before.contributions.serves_as(&it.after.contributions);
    let lost_requests = if files.iter().all(serves_as_before) {
        Vec::new()
    } else {
        let none = Contributions::default();
        let mut former = FxHashMap::from_iter(overlay.units.keys().map(|&file| (file, &none)));
        let before = files.iter().map(|it| &it.before.contributions);
        former.extend(chosen.iter().copied().zip(before));
        frameworks::lost_requests(&Versions {
            then: &then,
            now: &now,
            load: &|channel| reader.offers_on(channel),
            placed: &reader.all_placed()?,
            former: &former,
        })?
    };
    Ok(Comparison {
        files,
        lost_requests,
        former: overlay.former,
    })
}

fn audit(version: &Version, libraries: &Libraries, files: &[FileId]) -> Result<Vec<Audit>> {
    let includes = IncludeGraph::default();
    let resolver = Resolver::new(version, &includes, libraries);
    let one = |&file: &FileId| {
        let (resolution, mut audit) = resolver.resolve(file, |mut inspector, resolution| Audit {
            uses: inspector.audit(),
            overrides: Vec::new(),
            contributions: frameworks::contribute(inspector, resolution),
        });
        let overrides = resolution
            .links
            .iter()
            .filter(|link| link.kind == EdgeKind::Overrides);
        audit.overrides = overrides.map(|link| (link.source, link.target)).collect();
        // Past the limit every use looks unknown.
        if resolution.is_cut_short {
            Audit::default()
        } else {
            audit
        }
    };
    in_parallel(files, one)
}

/// How the former project differs from the stored one.
#[derive(Default)]
struct Overlay<'f> {
    /// Of all its files.
    paths: FxHashMap<FileId, String>,
    /// Nothing for a file that it lacked.
    units: FxHashMap<FileId, Option<Arc<Unit>>>,
    publishers: FxHashMap<Key, Vec<FileId>>,
    former: FxHashMap<FileId, FormerSymbols>,
    changed_keys: Vec<Key>,
    came: Vec<&'f str>,
    went: Vec<&'f str>,
}

impl<'f> Overlay<'f> {
    fn new(
        reader: &Reader,
        files: Vec<(FileId, String)>,
        changed: Vec<Former<'f>>,
    ) -> Result<Self> {
        let ids = FxHashMap::from_iter(files.iter().map(|(id, path)| (path.clone(), *id)));
        let mut overlay = Overlay {
            paths: files.into_iter().collect(),
            ..Overlay::default()
        };
        let mut last = reader.last_file_id()?;
        for Former {
            path,
            old_path,
            old,
        } in changed
        {
            let stored = ids.get(path).copied();
            if stored.is_none() || old.is_none() || path != old_path {
                overlay.came.extend(stored.map(|_| path));
                overlay.went.extend(old.as_ref().map(|_| old_path));
            }
            let id = stored.unwrap_or_else(|| {
                last = FileId(last.0 + 1);
                last
            });
            let (new, none) = (load(reader, id)?, Facts::default());
            let new = new.as_ref().map_or(&none, |unit| &unit.facts);
            overlay.changed_keys.extend(
                old.as_ref()
                    .map_or(&none, |old| &old.1.facts)
                    .changed_keys(new),
            );
            overlay.paths.remove(&id);
            let unit = old.map(|(language, Extraction { facts, symbols, .. })| {
                for key in facts.published_keys() {
                    overlay.publishers.entry(key).or_default().push(id);
                }
                let slots = Vec::from_iter(0..symbols.len() as u32);
                overlay.paths.insert(id, old_path.to_owned());
                overlay.former.insert(
                    id,
                    FormerSymbols {
                        path: path.to_owned(),
                        symbols,
                    },
                );
                Arc::new(Unit::new(id, language.semantics, facts, slots))
            });
            overlay.units.insert(id, unit);
        }
        Ok(overlay)
    }
}

fn load(reader: &Reader, file: FileId) -> Result<Option<Arc<Unit>>> {
    let Some((blob, language)) = reader.stored_unit(file)? else {
        return Ok(None);
    };
    let (facts, slots) = blob.decode()?;
    let unit = |language: &Language| Arc::new(Unit::new(file, language.semantics, facts, slots));
    Ok(languages::by_name(&language).map(unit))
}

struct Version<'v> {
    layout: &'v Layout,
    overlay: Option<&'v Overlay<'v>>,
    stored: &'v Stored,
}

impl Workspace for Version<'_> {
    fn layout(&self) -> &Layout {
        self.layout
    }

    fn unit(&self, file: FileId) -> Option<Arc<Unit>> {
        if let Some(former) = self.overlay.and_then(|it| it.units.get(&file)) {
            return former.clone();
        }
        let Stored { units, .. } = self.stored;
        if let Some(known) = units.read().get(&file) {
            return known.clone();
        }
        let unit = self.stored.read(move |reader| load(reader, file));
        units.write().entry(file).or_insert(unit).clone()
    }

    fn publishers(&self, key: Key) -> SmallVec<[FileId; 4]> {
        let Stored { published, .. } = self.stored;
        let mut files = match published {
            Some(published) => published.files_of(key),
            None => self.stored.publishers_of(key),
        };
        if let Some(overlay) = self.overlay {
            files.retain(|file| !overlay.units.contains_key(file));
            files.extend(overlay.publishers.get(&key).into_iter().flatten().copied());
        }
        files
    }
}

type Job = Box<dyn FnOnce(&Reader) + Send>;

/// The index, for a thread other than the one that holds its reader.
struct Stored {
    jobs: Sender<Job>,
    units: RwLock<FxHashMap<FileId, Option<Arc<Unit>>>>,
    /// Without it, each key is read when it is first looked up.
    published: Option<Published>,
    publishers: RwLock<FxHashMap<Key, SmallVec<[FileId; 4]>>>,
    failure: OnceLock<Error>,
}

impl Stored {
    fn publishers_of(&self, key: Key) -> SmallVec<[FileId; 4]> {
        if let Some(known) = self.publishers.read().get(&key) {
            return known.clone();
        }
        let files = self.read(move |reader| reader.publishers_of(key));
        self.publishers.write().entry(key).or_insert(files).clone()
    }

    fn read<T: Default + Send + 'static>(
        &self,
        read: impl FnOnce(&Reader) -> Result<T> + Send + 'static,
    ) -> T {
        let (reply, answer) = mpsc::channel();
        let _ = self
            .jobs
            .send(Box::new(move |reader| drop(reply.send(read(reader)))));
        answer
            .recv()
            .expect("the reader serves until the work ends")
            .unwrap_or_else(|error| {
                self.failure.get_or_init(|| error);
                T::default()
            })
    }
}

fn serve<T: Send>(
    reader: &Reader,
    published: Option<Published>,
    work: impl FnOnce(&Stored) -> Result<T> + Send,
) -> Result<T> {
    let (jobs, asked) = mpsc::channel::<Job>();
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let (units, publishers, failure) = Default::default();
            let stored = Stored {
                jobs,
                units,
                published,
                publishers,
                failure,
            };
            let done = work(&stored)?;
            stored.failure.into_inner().map_or(Ok(done), Err)
        });
        asked.iter().for_each(|job| job(reader));
        worker.join().map_err(Error::from_panic)?
    })
}
