//! The models that a user has added, a folder each in the user's data folder. The one that was
//! added last is in use.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use rten_text::tokenizer::Tokenizer;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::bert::Bert;
use super::failure;
use super::hub::{Repository, sha256};
use crate::model::{Error, Result};

/// Half the work of the next size of model, and every symbol of a project passes through it.
pub const USUAL_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";

const MANIFEST: &str = "model.json";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const POOLING: &str = "1_Pooling/config.json";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    pub name: String,
    /// Of its weights.
    pub bytes: u64,
    pub sha256: String,
    /// In milliseconds since 1970.
    added_at: u64,
    pools_first: bool,
    /// A quick hash of each file, which is checked whenever it is read.
    checksums: BTreeMap<String, u64>,
    #[serde(skip)]
    pub folder: PathBuf,
}

pub fn folder() -> Option<PathBuf> {
    let given = std::env::var_os("CODEGRAPH_DATA_DIR").filter(|it| !it.is_empty());
    let data = given
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("codegraph")));
    Some(data?.join("models"))
}

fn folder_name(name: &str) -> String {
    name.replace('/', "--")
}

/// The one in use first. One whose record is lost has only a name, and fails when it is used.
pub fn list() -> Result<Vec<Installed>> {
    let Some(shelf) = folder().filter(|shelf| shelf.is_dir()) else {
        return Ok(Vec::new());
    };
    let entries = fs::read_dir(&shelf).map_err(|cause| Error::io("read", &shelf, cause))?;
    let mut models = Vec::new();
    for entry in entries.flatten() {
        let (name, folder) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        );
        if name.starts_with('.') || !folder.is_dir() {
            continue;
        }
        let record = fs::read(folder.join(MANIFEST)).unwrap_or_default();
        let installed = serde_json::from_slice(&record).unwrap_or_else(|_| Installed {
            name: name.replace("--", "/"),
            bytes: 0,
            sha256: String::new(),
            added_at: 0,
            pools_first: false,
            checksums: BTreeMap::new(),
            folder: PathBuf::new(),
        });
        models.push(Installed {
            folder,
            ..installed
        });
    }
    models.sort_by(|a, b| (b.added_at, &a.name).cmp(&(a.added_at, &b.name)));
    Ok(models)
}

pub fn in_use() -> Result<Option<Installed>> {
    Ok(list()?.into_iter().next())
}

/// `source` is a folder, or a name on the hub. Nothing is kept unless the model runs. `progress`
/// hears of the bytes of a download.
pub fn add(source: &str, progress: &dyn Fn(u64, u64)) -> Result<Installed> {
    let (name, files) = if Path::new(source).is_dir() {
        let folder = dunce::canonicalize(source)
            .map_err(|cause| Error::io("read", source.as_ref(), cause))?;
        let read = |file: &str| match fs::read(folder.join(file)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .map_err(|cause| Error::io("read", &folder.join(file), cause)),
        };
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        (
            name.trim_start_matches('.').to_owned(),
            gather(source, read)?,
        )
    } else {
        let name = hub_name(source)?;
        let repository = Repository::open(&name)?;
        let files = gather(&name, |file| repository.file(file, progress))?;
        (name, files)
    };
    let shelf = folder().ok_or_else(|| {
        failure("there is no folder for the user's data").with_action("Set CODEGRAPH_DATA_DIR.")
    })?;
    let target = shelf.join(folder_name(if name.is_empty() { "model" } else { &name }));
    let unwritten = |cause| Error::io("write", &target, cause);
    fs::create_dir_all(&shelf).map_err(unwritten)?;
    let staging = tempfile::tempdir_in(&shelf).map_err(unwritten)?;
    let pooling = files.get(POOLING).map_or(&[][..], Vec::as_slice);
    let pooling: serde_json::Value = serde_json::from_slice(pooling).unwrap_or_default();
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    let mut installed = Installed {
        name,
        bytes: files[WEIGHTS].len() as u64,
        sha256: sha256(&files[WEIGHTS]),
        added_at: now.as_millis() as u64,
        pools_first: pooling["pooling_mode_cls_token"] == true,
        checksums: BTreeMap::new(),
        folder: staging.path().to_owned(),
    };
    for file in [CONFIG, TOKENIZER, WEIGHTS] {
        installed
            .checksums
            .insert(file.to_owned(), xxh3_64(&files[file]));
        fs::write(staging.path().join(file), &files[file]).map_err(unwritten)?;
    }
    installed.try_out().map_err(|error| {
        Error::invalid_input(format!("{source} cannot be used: {}", error.message)).with_action(
            format!("Choose a BERT model for sentences, such as {USUAL_MODEL}."),
        )
    })?;
    let record = serde_json::to_vec(&installed).expect("it serialises");
    fs::write(staging.path().join(MANIFEST), record).map_err(unwritten)?;
    if target.exists() {
        fs::remove_dir_all(&target).map_err(unwritten)?;
    }
    fs::rename(staging.path(), &target).map_err(unwritten)?;
    Ok(Installed {
        folder: target,
        ..installed
    })
}

/// A name without an owner is one of `sentence-transformers`, as it is for that library.
fn hub_name(source: &str) -> Result<String> {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    let (owner, name) = source
        .split_once('/')
        .unwrap_or(("sentence-transformers", source));
    if !is_part(owner) || !is_part(name) {
        return Err(Error::invalid_input(format!(
            "`{source}` is neither a folder nor a model's name"
        ))
        .with_action(format!("Give a name such as {USUAL_MODEL}.")));
    }
    Ok(format!("{owner}/{name}"))
}

fn gather(
    source: &str,
    read: impl Fn(&str) -> Result<Option<Vec<u8>>>,
) -> Result<BTreeMap<&'static str, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for file in [CONFIG, TOKENIZER, POOLING, WEIGHTS] {
        if let Some(bytes) = read(file)? {
            files.insert(file, bytes);
        } else if file != POOLING {
            return Err(
                Error::invalid_input(format!("{source} has no {file}")).with_action(format!(
                    "A model needs {CONFIG}, {TOKENIZER} and {WEIGHTS}."
                )),
            );
        }
    }
    Ok(files)
}

/// Deletes a model with its vectors: the one in use, or one by its name with or without its owner.
pub fn remove(name: Option<&str>) -> Result<Installed> {
    let is_meant = |model: &Installed| {
        name.is_none_or(|name| model.name == name || model.name.rsplit('/').next() == Some(name))
    };
    let Some(model) = list()?.into_iter().find(is_meant) else {
        let message = name.map_or("there is no model".to_owned(), |name| {
            format!("there is no model `{name}`")
        });
        return Err(Error::invalid_input(message).with_action("`codegraph model list` shows them."));
    };
    fs::remove_dir_all(&model.folder).map_err(|cause| Error::io("remove", &model.folder, cause))?;
    Ok(model)
}

impl Installed {
    fn read(&self, file: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(file);
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
        if self.checksums.get(file) != Some(&xxh3_64(&bytes)) {
            return Err(failure(format!("{} is damaged", path.display())));
        }
        Ok(bytes)
    }

    pub(super) fn bert(&self) -> Result<Bert> {
        let config = serde_json::from_slice(&self.read(CONFIG)?);
        let config = config
            .map_err(|cause| failure(format!("its {CONFIG} is not a BERT model's: {cause}")))?;
        Bert::new(config, &self.read(WEIGHTS)?, self.pools_first)
    }

    pub(super) fn tokenizer(&self) -> Result<Tokenizer> {
        Tokenizer::from_json(&String::from_utf8_lossy(&self.read(TOKENIZER)?))
            .map_err(|cause| failure(format!("its {TOKENIZER} is not supported: {cause}")))
    }

    /// Fails, with the cause, unless it can turn a text into a vector.
    pub fn try_out(&self) -> Result<()> {
        let bert = self.bert()?;
        let vectors = bert.embed(&[super::tokens(&self.tokenizer()?, &bert, "a trial", 16)?]);
        if !vectors.concat().iter().all(|number| number.is_finite()) {
            return Err(failure("its weights give no vector"));
        }
        Ok(())
    }

    /// The file for a project's vectors.
    pub(super) fn vectors_of(&self, root: &Path) -> Result<PathBuf> {
        let folder = self.folder.join("vectors");
        fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
        Ok(folder.join(format!(
            "{:016x}",
            xxh3_64(root.as_os_str().as_encoded_bytes())
        )))
    }
}
