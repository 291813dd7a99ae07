//! The files of which the index has no words, or only those of their keys.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::languages::{self, Language};
use crate::model::Result;
use crate::query::survey::Survey;
use crate::scan::{self, Roles, Stamp, Tree};

/// What is read in all.
const MAX_BYTES: usize = 256 << 20;
/// What a process keeps for its next question.
const MAX_KEPT_BYTES: usize = 64 << 20;

static LAST: Mutex<Option<Arc<LooseTexts>>> = Mutex::new(None);

pub struct LooseTexts {
    /// Each with its path.
    pub texts: Vec<(String, String)>,
    /// How many were past the limit.
    pub unread: usize,
    /// The folders that were listed, and the indexed files that were read. With the stamps, they say
    /// whether reading again would give the same.
    inputs: Vec<PathBuf>,
    stamps: Vec<(PathBuf, Stamp)>,
}

impl LooseTexts {
    pub fn current(survey: &Survey) -> Result<Arc<LooseTexts>> {
        let (tree, now) = (survey.reader.stored_tree()?, SystemTime::now());
        let mut indexed = BTreeSet::from_iter(survey.reader.unread_paths()?);
        for file in survey.reader.files()? {
            if languages::by_name(&file.language).is_some_and(Language::may_hide_values) {
                indexed.insert(file.path);
            }
        }
        let inputs = tree.paths(Roles::FOLDER).chain(tree.paths(Roles::RULES));
        let inputs = inputs
            .chain(indexed.iter().map(String::as_str))
            .map(|it| survey.root.join(it));
        // Git's own settings and ignore files decide what belongs, too.
        let witnesses = tree.witnesses.iter().map(|it| it.0.clone());
        let inputs = Vec::from_iter(inputs.chain(witnesses));

        let holds = |(path, stamp): &(PathBuf, Stamp)| Stamp::of_path(path, now).confirms(*stamp);
        let last = LAST.lock().clone();
        if let Some(last) = last.filter(|it| it.inputs == inputs && it.stamps.iter().all(holds)) {
            return Ok(last);
        }
        let read = Arc::new(LooseTexts::read(survey, &tree, indexed, inputs));
        let bytes: usize = read.texts.iter().map(|(_, text)| text.len()).sum();
        *LAST.lock() = (bytes <= MAX_KEPT_BYTES).then(|| read.clone());
        Ok(read)
    }

    /// Each stamp is taken before its file or folder is read.
    fn read(
        survey: &Survey,
        tree: &Tree,
        mut paths: BTreeSet<String>,
        inputs: Vec<PathBuf>,
    ) -> LooseTexts {
        let now = SystemTime::now();
        let stamped = |path: PathBuf| {
            let stamp = Stamp::of_path(&path, now);
            (path, stamp)
        };
        let mut stamps = Vec::from_iter(inputs.iter().cloned().map(stamped));
        let others = scan::other_files(survey.root, tree);
        stamps.extend(others.iter().map(|path| stamped(survey.root.join(path))));
        paths.extend(others);
        let (mut texts, mut unread, mut bytes) = (Vec::new(), 0, 0);
        for path in paths {
            if bytes > MAX_BYTES {
                unread += 1;
            } else if let Some(text) = scan::searchable_text(survey.root, &path) {
                bytes += text.len();
                texts.push((path, text));
            }
        }
        LooseTexts {
            texts,
            unread,
            inputs,
            stamps,
        }
    }
}
