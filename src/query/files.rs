//! The indexed files, by folder and pattern.

use super::glob::Globs;
use super::lookup::{abbreviate, normalize_path};
use super::survey::Survey;
use crate::model::{Error, ErrorType, FileRecord, Result, path};

#[derive(Clone, Copy)]
pub enum Under<'u> {
    Folder(&'u str),
    /// The start of a path, which may stop within a name.
    Prefix(&'u str),
}

pub struct Listing {
    /// By path.
    pub files: Vec<FileRecord>,
    /// How many files the index holds.
    pub total: usize,
    /// What was asked for, to name when nothing matches.
    pub asked: Vec<String>,
}

pub fn find(survey: &Survey, under: Option<Under>, pattern: Option<&str>) -> Result<Listing> {
    let mut files = survey.reader.files()?;
    let total = files.len();
    let mut asked = Vec::new();
    if let Some(under @ (Under::Folder(given) | Under::Prefix(given))) = under {
        let start = normalize_path(survey.root, given);
        let start = start.trim_matches('/');
        let is_folder = matches!(under, Under::Folder(_)) || given.ends_with(['/', '\\']);
        files.retain(|file| {
            if is_folder {
                path::is_within(&file.path, start)
            } else {
                file.path.starts_with(start)
            }
        });
        asked.push(given.to_owned());
    }
    if let Some(pattern) = pattern {
        let glob = Globs::new(&[pattern])?;
        files.retain(|file| glob.is_match(&file.path));
        asked.push(pattern.to_owned());
    }
    Ok(Listing {
        files,
        total,
        asked,
    })
}

/// The files in a folder, or all. A folder with none is unknown, so that a typing error never reads
/// as "none found".
pub fn in_folder(survey: &Survey, folder: Option<&str>) -> Result<Vec<FileRecord>> {
    let files = find(survey, folder.map(Under::Folder), None)?.files;
    match folder {
        Some(folder) if files.is_empty() => {
            let error = Error::new(
                ErrorType::FileNotIndexed,
                format!("No indexed file is under `{}`", abbreviate(folder)),
            );
            Err(error.with_action("Give a folder relative to the project's root, or `.` for all."))
        }
        _ => Ok(files),
    }
}
