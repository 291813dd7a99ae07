//! From a diff to the symbols that it changes, what still uses them, the risk, and the tests to
//! run.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::broken::{self, Broken};
use super::remaining::{self, Remaining};
use super::symbols::{self, Change, ChangedSymbol};
use super::{git, patch, runners, test_ranking};
use crate::index::comparison::Former;
use crate::languages::scripts::may_be_script;
use crate::model::{NodeKind, Result, path};
use crate::query::impact::{self, Impact, Risk};
use crate::query::lessons::{self, Notes};
use crate::query::lookup;
use crate::query::mentions::is_document;
use crate::query::signature::has_word;
use crate::query::standing::Role;
use crate::query::survey::Survey;
use crate::query::test_search::{self, Reason, Test};
use crate::questions::impact::DEFAULT_DEPTH;
use crate::questions::map;
use crate::scan;
use crate::store::DATABASE_FILE;

pub const USUAL_REVISION: &str = "HEAD";
pub const DEFAULT_LIMIT: usize = 20;
/// Each symbol costs a walk over all that reaches it, and no reply could show more.
const MAX_ASSESSED: usize = 200;
/// How many files are parsed side by side, and so held in both versions at once.
const BATCH: usize = 128;

/// The weight of a test that the diff changes itself, which no other evidence comes near.
const CHANGED_TEST: f32 = 100.0;

/// What the working tree is compared with.
#[derive(Clone, Copy)]
pub enum Base<'b> {
    Revision(&'b str),
    /// The tree as it was before this patch.
    Patch(&'b [u8]),
}

#[derive(Clone, Copy)]
pub struct Options {
    /// How many symbols and test files to list.
    pub limit: usize,
    /// How many symbols to pass over.
    pub offset: usize,
    /// Assess every symbol however long it takes, as a gate must.
    pub is_exhaustive: bool,
}

/// A file that differs. Paths are relative to the project's root.
pub struct ChangedFile {
    /// Where it is now, or was if it is gone.
    pub path: String,
    pub moved_from: Option<String>,
    /// Its former text, if it had any and is source.
    pub old: Option<String>,
}

impl ChangedFile {
    pub fn readable_old(&self) -> Option<&str> {
        let old = self.old.as_deref();
        old.filter(|text| text.len() as u64 <= scan::MAX_FILE_BYTES && !scan::is_binary(text))
    }

    pub fn old_path(&self) -> &str {
        self.moved_from.as_ref().unwrap_or(&self.path)
    }
}

pub struct DiffImpact {
    /// The revision, or `patch`.
    pub base: String,
    pub files: Vec<String>,
    /// The changed files whose symbols cannot be compared, so that their effect is unknown.
    pub unknown_files: Vec<String>,
    pub broken: Vec<Broken>,
    /// The routes that reach a changed symbol.
    pub routes: Vec<String>,
    /// The riskiest first.
    pub symbols: Vec<Assessed>,
    pub unassessed: usize,
    pub risk: Risk,
    pub reason: String,
    /// The likeliest file first.
    pub tests: Vec<Test>,
    /// They run all those tests' files, where the runner is certain.
    pub commands: Vec<String>,
    pub limit: usize,
    pub offset: usize,
    pub notes: Notes,
}

pub struct Assessed {
    pub symbol: ChangedSymbol,
    pub risk: Risk,
    pub reason: String,
    /// Of a symbol that is there now, and is no test.
    pub impact: Option<Impact>,
    /// Of one that is gone.
    pub remaining: Vec<Remaining>,
}

/// The paths that differ, with both of a file that moved.
pub fn paths(survey: &Survey, base: Base) -> Result<Vec<String>> {
    Ok(changed_files(survey, base, false)?
        .into_iter()
        .flat_map(|file| file.moved_from.into_iter().chain([file.path]))
        .collect())
}

fn changed_files(survey: &Survey, base: Base, wants_text: bool) -> Result<Vec<ChangedFile>> {
    let is_source = |file: &str| {
        // Only its former text tells whether one that is gone was a script.
        let is_gone_script = may_be_script(file) && !survey.root.join(file).exists();
        wants_text && (is_gone_script || survey.config.language_at(survey.root, file).is_some())
    };
    let mut files = match base {
        Base::Revision(revision) => git::changed_files(survey.root, revision, is_source)?,
        Base::Patch(bytes) => patch::changed_files(survey.root, bytes, is_source)?,
    };
    let is_ours = |file: &str| {
        let folder = Some(path::parent(file))
            .filter(|folder| !folder.is_empty())
            .map(|folder| survey.root.join(folder));
        [map::FILE, lessons::FILE].contains(&path::file_name(file))
            || folder.is_some_and(|folder| folder.join(DATABASE_FILE).exists())
    };
    files.retain(|file| !is_ours(&file.path));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}

pub fn find(survey: &Survey, base: Base, options: Options) -> Result<DiffImpact> {
    let files = changed_files(survey, base, true)?;
    let (mut changed, mut unknown_files) = (Vec::new(), Vec::new());
    let mut former = Vec::new();
    for batch in files.chunks(BATCH) {
        let texts = batch.iter().map(|file| survey.text(&file.path));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        let versions = batch.iter().zip(&texts).flat_map(|(file, text)| {
            [
                (file.old_path(), file.readable_old()),
                (&file.path, text.as_deref()),
            ]
        });
        let mut versions = survey.extract_all(&Vec::from_iter(versions))?.into_iter();
        for (file, text) in batch.iter().zip(texts) {
            let (old, new) = (versions.next().flatten(), versions.next().flatten());
            let before = old.as_ref().map(|it| &it.1);
            match symbols::changed_in(survey, file, before, text, new.map(|it| it.1))? {
                Some(symbols) => changed.extend(symbols),
                None => unknown_files.push(file.path.clone()),
            }
            former.push(Former {
                path: &file.path,
                old_path: file.old_path(),
                old,
            });
        }
    }
    changed.sort_by_key(|symbol| (symbol.role, symbol.change));
    let broken = broken::find(survey, &files, former, &changed)?;
    let added = changed
        .iter()
        .filter(|symbol| symbol.change == Change::Added);
    let added = FxHashSet::from_iter(added.map(|symbol| symbol.label.clone()));

    let (mut symbols, mut tests, mut unassessed) = (Vec::new(), Vec::new(), 0);
    let mut known = remaining::Known::default();
    for symbol in changed {
        let test = symbol
            .definition
            .as_ref()
            .filter(|definition| test_search::is_runnable(definition));
        if let Some(test) = test {
            tests.push(Test::new(test.clone(), Reason::Changed, CHANGED_TEST));
        } else if symbols.len() < MAX_ASSESSED || options.is_exhaustive {
            let is_moved = added.contains(&symbol.label);
            let mut one = assess(survey, symbol, is_moved, &mut known)?;
            if broken
                .iter()
                .any(|it| has_word(&it.reason, &one.symbol.label))
            {
                (one.risk, one.reason) = (Risk::High, "it leaves places broken".to_owned());
            }
            symbols.push(one);
        } else {
            unassessed += 1;
        }
    }
    // A test that went, and that nothing misses, is no concern.
    symbols.retain(|one| {
        one.symbol.role != Role::Test || one.impact.is_some() || !one.remaining.is_empty()
    });
    symbols.sort_by_key(|one| (Reverse(one.risk), one.symbol.role, one.symbol.change));
    for place in &broken {
        let holder = survey.adopt_all(
            survey
                .reader
                .nodes_of_kinds_in_file(&place.file_path, &[NodeKind::File])?,
        );
        let holder = holder.into_iter().filter(test_search::is_runnable);
        tests.extend(holder.map(|file| Test::new(file, Reason::IsBroken, CHANGED_TEST)));
    }
    let revision = if let Base::Revision(revision) = base {
        revision
    } else {
        USUAL_REVISION
    };
    let tests = test_ranking::rank(survey, revision, &files, &symbols, tests)?;
    let (risk, reason) = match broken.len() {
        0 => overall(&symbols, unassessed, &unknown_files),
        1 => (
            Risk::High,
            format!("1 place is broken: {}", broken[0].reason),
        ),
        places => (
            Risk::High,
            format!("{places} places are broken; first, {}", broken[0].reason),
        ),
    };
    Ok(DiffImpact {
        base: if let Base::Revision(revision) = base {
            revision
        } else {
            "patch"
        }
        .to_owned(),
        files: files.into_iter().map(|file| file.path).collect(),
        commands: runners::commands(
            survey.root,
            &Vec::from_iter(tests.iter().map(|test| test.definition.file_path.as_str())),
        ),
        unknown_files,
        broken,
        routes: routes(&symbols),
        symbols,
        unassessed,
        risk,
        reason,
        tests,
        limit: options.limit,
        offset: options.offset,
        notes: lessons::load(survey.root),
    })
}

fn assess(
    survey: &Survey,
    symbol: ChangedSymbol,
    is_moved: bool,
    known: &mut remaining::Known,
) -> Result<Assessed> {
    // To its users, what is no longer public is gone.
    let (Some(definition), false) = (&symbol.definition, symbol.was_public) else {
        let remaining = remaining::find(survey, &symbol, known)?;
        // An override that goes leaves its callers working, but doing something else.
        let mut heir = None;
        if lookup::definitions(survey, &symbol.label)?.is_empty() {
            heir = lookup::inherited(survey, &symbol.label)?.into_iter().next();
        }
        let was_public = symbol.was_public && !is_moved && symbol.role == Role::Product;
        let (risk, reason) = match (heir, remaining.first()) {
            (Some(heir), _) => (
                Risk::Medium,
                format!("its calls now reach {}", heir.label()),
            ),
            _ if symbol.definition.is_some() => (Risk::High, "it is no longer public".to_owned()),
            _ if was_public => (
                Risk::High,
                "it was public, so outside users may exist".to_owned(),
            ),
            (_, Some(site)) if site.is_near => (
                Risk::Medium,
                "it is gone, but its name is still used".to_owned(),
            ),
            (_, Some(_)) => (
                Risk::Unknown,
                "calls of its name have no known target".to_owned(),
            ),
            (_, None) if symbol.role == Role::Schema => (
                Risk::Unknown,
                "code and stored data may know it by another name".to_owned(),
            ),
            (_, None) => (Risk::Low, "no use of it was found".to_owned()),
        };
        return Ok(Assessed {
            symbol,
            risk,
            reason,
            impact: None,
            remaining,
        });
    };
    let impact = impact::of(survey, definition, DEFAULT_DEPTH, true)?;
    let outlook = impact.outlook.as_ref().expect("it was asked for");
    let (risk, reason) = match symbol.change {
        Change::Signature if outlook.exposure.is_some() => {
            (Risk::High, "a public signature changed".to_owned())
        }
        _ => (outlook.risk, outlook.reason.clone()),
    };
    Ok(Assessed {
        symbol,
        risk,
        reason,
        impact: Some(impact),
        remaining: Vec::new(),
    })
}

/// The nearest to a change first.
fn routes(symbols: &[Assessed]) -> Vec<String> {
    let outlooks = symbols
        .iter()
        .flat_map(|one| &one.impact)
        .flat_map(|impact| &impact.outlook);
    let mut chains = Vec::from_iter(outlooks.flat_map(|outlook| &outlook.reached_from));
    chains.sort_by_key(|chain| chain.len());
    let ends = chains.into_iter().filter_map(|chain| chain.last());
    let mut seen = FxHashSet::default();
    let routes =
        ends.filter(|end| end.kind == NodeKind::Route && !end.is_test() && seen.insert(end.key));
    routes.map(|route| route.name.clone()).collect()
}

fn overall(symbols: &[Assessed], unassessed: usize, unknown_files: &[String]) -> (Risk, String) {
    match (
        symbols.first(),
        unknown_files.iter().find(|file| !is_document(file)),
    ) {
        (Some(worst), _) if worst.risk > Risk::Low => (
            worst.risk,
            format!("{}: {}", worst.symbol.label, worst.reason),
        ),
        _ if unassessed > 0 => (Risk::Unknown, "not every symbol was assessed".to_owned()),
        (_, Some(file)) => (
            Risk::Unknown,
            format!("the effect of {file} cannot be seen"),
        ),
        (Some(worst), None) => (
            worst.risk,
            format!("{}: {}", worst.symbol.label, worst.reason),
        ),
        (None, None) => (Risk::Low, "no product code changed".to_owned()),
    }
}

impl Assessed {
    /// Whether it stands for the code of a file that is in no symbol.
    pub fn is_top_level(&self) -> bool {
        self.symbol.kind == NodeKind::File && self.symbol.change == Change::Modified
    }
}

impl DiffImpact {
    /// The symbols past the offset, as far as the limit.
    pub fn listed(&self) -> &[Assessed] {
        let rest = self.symbols.get(self.offset..).unwrap_or_default();
        &rest[..rest.len().min(self.limit)]
    }
}
