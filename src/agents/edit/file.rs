//! A text file as someone saved it. Editors see plain text, and its encoding, line ends and mode
//! are put back.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Refusal;
use crate::agents::report::Outcome;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub struct TextFile<'p> {
    path: &'p Path,
    /// Every line, the last one too, ends in `\n`.
    pub text: String,
    /// With its own line ends. Nothing for a missing file.
    saved: Option<String>,
    /// The encoding that a byte-order mark names.
    marked: Option<&'static Encoding>,
}

impl<'p> TextFile<'p> {
    pub fn read(path: &'p Path) -> Result<TextFile<'p>, Refusal> {
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(TextFile {
                    path,
                    text: String::new(),
                    saved: None,
                    marked: None,
                });
            }
            Err(cause) => return Err(format!("cannot be read: {cause}")),
        };
        let (saved, _, is_malformed) = UTF_8.decode(&bytes);
        if is_malformed || saved.contains('\0') {
            return Err(
                "is not UTF-8, or UTF-16 with a byte-order mark: save it as UTF-8".to_owned(),
            );
        }
        if saved.contains('\r') && !saved.contains('\n') {
            return Err("ends its lines with CR alone: save it with LF or CRLF".to_owned());
        }
        let text = saved.lines().flat_map(|line| [line, "\n"]).collect();
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(TextFile {
            path,
            text,
            saved: Some(saved.into_owned()),
            marked,
        })
    }

    pub fn save(&self, text: &str) -> Result<Outcome, Refusal> {
        if text == self.text {
            return Ok(Outcome::Unchanged);
        }
        if fs::metadata(self.path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err("is read-only".to_owned());
        }
        if text.is_empty() && !self.path.is_symlink() {
            fs::remove_file(self.path).map_err(|cause| format!("cannot be removed: {cause}"))?;
            return Ok(Outcome::Removed);
        }
        replace(self.path, &self.encode(&self.with_line_ends(text)), 0o666)
            .map_err(|cause| format!("cannot be written: {cause}"))?;
        Ok(if self.saved.is_some() {
            Outcome::Updated
        } else {
            Outcome::Created
        })
    }

    /// Lines before and after the change keep their own ends, and the others get the file's usual
    /// one.
    fn with_line_ends(&self, text: &str) -> String {
        let saved = self.saved.as_deref().unwrap_or_default();
        let usual = if saved.matches("\r\n").count() * 2 > saved.matches('\n').count() {
            "\r\n"
        } else {
            "\n"
        };
        let ends = Vec::from_iter(
            saved
                .split_inclusive('\n')
                .map(|line| match line.as_bytes() {
                    [.., b'\r', b'\n'] => "\r\n",
                    [.., b'\n'] => "\n",
                    _ => usual,
                }),
        );
        let (old, new) = (
            Vec::from_iter(saved.lines()),
            Vec::from_iter(text.split_terminator('\n')),
        );
        // A line gains or loses a comma when it gets or loses a neighbour.
        let is_same =
            |(old, new): &(&&str, &&str)| old.trim_end_matches(',') == new.trim_end_matches(',');
        let head = old.iter().zip(&new).take_while(is_same).count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(is_same)
            .count();
        let mut result = String::with_capacity(text.len());
        for (index, line) in new.iter().enumerate() {
            result += line;
            let from_end = new.len() - index;
            result += match index {
                _ if from_end == 1 && !saved.is_empty() && !saved.ends_with('\n') => "",
                _ if index < head => ends[index],
                _ if from_end <= tail => ends[old.len() - from_end],
                _ => usual,
            };
        }
        result
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.marked.is_some() {
            format!("\u{feff}{text}")
        } else {
            text.to_owned()
        };
        encode(self.marked.unwrap_or(UTF_8), &text)
    }
}

/// `encoding_rs` reads UTF-16, but does not write it.
pub fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

/// Replaces a file in one step, through any links, and keeps its mode and owner. `mode` is for a
/// new file.
#[cfg_attr(not(unix), allow(unused_variables, unused_mut))]
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let path = follow_links(path)?;
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(
        if path.exists() { 0o600 } else { mode },
    ));
    let mut staged = builder.tempfile_in(folder)?;
    staged.write_all(bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // This matters under `sudo`. Anyone else may not give a file away, and then it becomes
            // theirs.
            let _ = fchown(staged.as_file(), Some(old.uid()), Some(old.gid()));
        }
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    staged.persist(&path)?;
    Ok(())
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = fs::read_link(&path)?;
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
