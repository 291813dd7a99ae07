//! Bytes into text.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

/// A larger file is recorded, but not read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else the encoding that the text declares, and
/// ends every line with LF. Also tells whether any stray bytes became U+FFFD.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (mut text, _, mut has_stray_bytes) = UTF_8.decode(bytes);
    // Valid UTF-8 is hardly ever anything else, while a declaration often outlives a conversion.
    if has_stray_bytes && let Some(declared) = declared_encoding(bytes) {
        (text, _, has_stray_bytes) = declared.decode(bytes);
    }
    if text.contains('\r') {
        (
            text.replace("\r\n", "\n").replace('\r', "\n"),
            has_stray_bytes,
        )
    } else {
        (text.into_owned(), has_stray_bytes)
    }
}

/// What the first two lines say, as in `# -*- coding: latin-1 -*-` or
/// `<?xml version="1.0" encoding="Shift_JIS"?>`.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?-u)\A(?:[^\r\n]*(?:\r\n?|\n))??[^\r\n]*?coding[ \t]*[:=][ \t]*["']?([-\w]+)"#,
        )
        .expect("it is valid")
    });
    let label = str::from_utf8(DECLARATION.captures(bytes)?.get(1)?.as_bytes()).ok()?;
    // Python takes `latin-1`, `latin_1` and `euc_jp` for the standard's `latin1` and `euc-jp`.
    let spellings = [
        label.to_owned(),
        label.replace('_', "-"),
        label.replace(['_', '-'], ""),
    ];
    spellings
        .iter()
        .find_map(|label| Encoding::for_label(label.as_bytes()))
        .filter(|found| found.is_ascii_compatible())
}

/// Whether decoded text is really data. Like git, it looks for NUL near the start, but it lets
/// source have the odd one in a string.
pub fn is_binary(text: &str) -> bool {
    let head = &text.as_bytes()[..text.len().min(8000)];
    let nuls = memchr::memchr_iter(0, head).count();
    nuls > 0
        && (nuls * 20 > head.len() || memchr::memmem::find(head, "\u{fffd}".as_bytes()).is_some())
}

/// The text of a file, which may be reached through symbolic links as long as it lies in the
/// project. Gives nothing if there is no such file.
pub fn read_inside(root: &Path, file_path: &str) -> io::Result<Option<String>> {
    let path = root.join(file_path);
    let metadata = match fs::metadata(&path) {
        Ok(metadata) if metadata.is_file() => metadata,
        Err(cause) if !is_missing(&cause) => return Err(cause),
        _ => return Ok(None),
    };
    let path = dunce::canonicalize(path)?;
    if !path.starts_with(dunce::canonicalize(root)?) {
        return Err(io::Error::new(
            ErrorKind::InvalidInput,
            "it links to a file outside the project",
        ));
    }
    Ok(Some(decode(&read_within_limit(&path, metadata.len())?).0))
}

/// Fails with [`ErrorKind::FileTooLarge`] past the limit, even if the file has grown since its size
/// was taken.
pub(super) fn read_within_limit(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over the limit of {MAX_FILE_BYTES} bytes"),
        )
    };
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

pub(super) fn is_missing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
