//! Changes to a project's lessons. Each is made under a lock and in one step, and other lines keep
//! their bytes.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use encoding_rs::Encoding;
use same_file::Handle;
use serde::Serialize;

use super::edit::file::{encode, replace};
use crate::model::{Error, ErrorType, Result};
use crate::query::lessons::{self, FILE, FILES, Lesson};
use crate::query::lookup::abbreviate;
use crate::query::survey::Survey;
use crate::scan::{self, encoding_of};

const HEADING: &str =
    "# Lessons\n\nWhat was learned about this project, one lesson a line. Edit it freely.\n\n";
const LOCK_FILE: &str = ".codegraph-lessons.lock";
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Serialize)]
pub struct Added {
    pub lesson: Lesson,
    /// The text was there already, and `lesson` is the one that has it.
    pub duplicate: bool,
}

/// `about` has files, folders or symbols. Without a survey, a symbol is taken on trust.
pub fn add(
    root: &Path,
    survey: Option<&Survey>,
    text: &str,
    category: Option<&str>,
    about: &[String],
) -> Result<Added> {
    let mut lesson = Lesson::new(text, category, Vec::new())?;
    for given in about {
        let anchor = lessons::anchor(root, survey, given).map_err(|error| Error {
            message: format!("The lesson was not added. {}", error.message),
            ..error
        })?;
        if !lesson.about.contains(&anchor) {
            lesson.about.push(anchor);
        }
    }
    let _lock = Lock::acquire(root)?;
    if let Some(known) = lessons::load(root)?
        .into_iter()
        .find(|known| known.id == lesson.id)
    {
        return Ok(Added {
            lesson: known,
            duplicate: true,
        });
    }
    let mut bytes = lessons::read(root, FILE)?
        .filter(|bytes| !bytes.is_empty())
        .unwrap_or_else(|| HEADING.into());
    let encoding = encoding_of(&bytes);
    let (saved, _) = encoding.decode_with_bom_removal(&bytes);
    let line_end = if saved.matches("\r\n").count() * 2 > saved.matches('\n').count() {
        "\r\n"
    } else {
        "\n"
    };
    let lead = if saved.is_empty() || saved.ends_with(['\n', '\r']) {
        ""
    } else {
        line_end
    };
    let line = format!("{lead}{}{line_end}", lesson.line());
    bytes = match [&bytes[..], &encode(encoding, &line)].concat() {
        longer if scan::decode(&longer).0.contains(&lesson.line()) => longer,
        // A legacy encoding may lack one of its characters, or no longer be recognised with them.
        _ => (saved.into_owned() + &line).into_bytes(),
    };
    save(root, FILE, &bytes)?;
    Ok(Added {
        lesson,
        duplicate: false,
    })
}

/// Takes out every line that has the lesson.
pub fn remove(root: &Path, id: &str) -> Result<Lesson> {
    let _lock = Lock::acquire(root)?;
    let mut removed = None;
    for file in FILES {
        let bytes = lessons::read(root, file)?.unwrap_or_default();
        let encoding = encoding_of(&bytes);
        let (mark, body) =
            bytes.split_at(Encoding::for_bom(&bytes).map_or(0, |(_, length)| length));
        let mut lines = lines(encoding, body);
        let decoded = Vec::from_iter(
            lines
                .iter()
                .map(|line| encoding.decode_without_bom_handling(line).0),
        );
        for (range, lesson) in lessons::items(&decoded, file) {
            if lesson.id.eq_ignore_ascii_case(id.trim()) {
                lines[range].fill(&[]);
                removed = removed.or(Some(lesson));
            }
        }
        let kept = [mark, &lines.concat()].concat();
        if kept != bytes {
            save(root, file, &kept)?;
        }
    }
    removed.ok_or_else(|| {
        Error::invalid_input(format!("no lesson has the id `{}`", abbreviate(id)))
            .with_action("`codegraph lessons list` prints the ids.")
    })
}

/// Each line with its end, undecoded, so that a byte of some other encoding survives.
fn lines<'b>(encoding: &'static Encoding, bytes: &'b [u8]) -> Vec<&'b [u8]> {
    let (feed, carriage) = (encode(encoding, "\n"), encode(encoding, "\r"));
    let (mut lines, mut start) = (Vec::new(), 0);
    for end in (feed.len()..bytes.len()).step_by(feed.len()) {
        let (line, rest) = (&bytes[start..end], &bytes[end..]);
        if line.ends_with(&feed) || line.ends_with(&carriage) && !rest.starts_with(&feed) {
            lines.push(line);
            start = end;
        }
    }
    lines.push(&bytes[start..]);
    lines
}

fn save(root: &Path, file: &str, bytes: &[u8]) -> Result<()> {
    let path = root.join(file);
    let is_read_only = fs::metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly());
    let written = if is_read_only {
        Err(io::Error::other("it is read-only"))
    } else {
        replace(&path, bytes, 0o666)
    };
    written.map_err(|cause| Error::io("write", &path, cause))
}

/// The operating system holds it, so it dies with its process. Its file lies among the user's, and
/// goes afterwards.
struct Lock {
    path: PathBuf,
    held: Handle,
}

impl Lock {
    fn acquire(root: &Path) -> Result<Lock> {
        let (path, started) = (root.join(LOCK_FILE), Instant::now());
        while started.elapsed() < PATIENCE {
            match Lock::attempt(&path) {
                Ok(Some(held)) => return Ok(Lock { path, held }),
                Ok(None) => std::thread::sleep(Duration::from_millis(3)),
                Err(cause) => return Err(Error::io("lock", &path, cause)),
            }
        }
        Err(Error::new(
            ErrorType::IndexBusy,
            format!("another process holds the lock on {FILE}"),
        )
        .with_action("Try again."))
    }

    fn attempt(path: &Path) -> io::Result<Option<Handle>> {
        if path.is_symlink() {
            return Err(io::Error::other("it is a symbolic link"));
        }
        let file = match File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
        {
            // Windows refuses a file while its removal is pending.
            Err(cause) if cfg!(windows) && cause.kind() == ErrorKind::PermissionDenied => {
                return Ok(None);
            }
            opened => opened?,
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
            // The last holder may have removed this file since it was opened, and another may hold
            // its successor.
            Ok(()) => Ok(Some(Handle::from_file(file)?)
                .filter(|held| Handle::from_path(path).is_ok_and(|now| now == *held))),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays is only used again.
        let _ = fs::remove_file(&self.path);
        let _ = self.held.as_file().unlock();
    }
}
