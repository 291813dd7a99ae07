//! Bytes into text.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::languages::notebook;

/// A larger file is recorded, but not read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;
/// That holds for a notebook's code. Its outputs may bring the file up to this.
const MAX_NOTEBOOK_BYTES: u64 = 128 << 20;

/// The encoding that a byte-order mark names, or else UTF-8, or else the likeliest legacy one.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // Some legacy encoding would make text of any data, so what holds a NUL is not put to them.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() || bytes.contains(&0) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Ends every line with LF. Also tells whether any stray bytes became U+FFFD.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, has_stray_bytes) = encoding_of(bytes).decode(bytes);
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        (
            text.replace("\r\n", "\n").replace('\r', "\n"),
            has_stray_bytes,
        )
    } else {
        (text.into_owned(), has_stray_bytes)
    }
}

/// What is indexed and shown of a file's decoded text: all of it, or a notebook's code.
pub(super) fn code_in(file_path: &str, text: String) -> io::Result<String> {
    if !notebook::is_notebook(file_path) {
        return Ok(text);
    }
    let script = notebook::script_of(&text)
        .map_err(|fault| io::Error::new(ErrorKind::InvalidInput, fault))?;
    if script.len() as u64 > MAX_FILE_BYTES {
        let fault = format!("its code is over the limit of {MAX_FILE_BYTES} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, fault));
    }
    Ok(script)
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
    let bytes = read_bytes_inside(root, file_path)?;
    bytes
        .map(|bytes| code_in(file_path, decode(&bytes).0))
        .transpose()
}

/// Like [`read_inside`], undecoded.
pub fn read_bytes_inside(root: &Path, file_path: &str) -> io::Result<Option<Vec<u8>>> {
    let path = root.join(file_path);
    let Some(size) = size_of_file(&path)? else {
        return Ok(None);
    };
    let path = dunce::canonicalize(path)?;
    if !path.starts_with(dunce::canonicalize(root)?) {
        return Err(io::Error::new(
            ErrorKind::InvalidInput,
            "it links to a file outside the project",
        ));
    }
    read_within_limit(&path, size).map(Some)
}

/// The text of a file anywhere, if there is one.
pub(super) fn read_text(path: &Path) -> io::Result<Option<String>> {
    let Some(size) = size_of_file(path)? else {
        return Ok(None);
    };
    Ok(Some(decode(&read_within_limit(path, size)?).0))
}

fn size_of_file(path: &Path) -> io::Result<Option<u64>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata.len())),
        Err(cause) if !is_missing(&cause) => Err(cause),
        _ => Ok(None),
    }
}

/// Fails with [`ErrorKind::FileTooLarge`] past the limit, even if the file has grown since its size
/// was taken.
pub(super) fn read_within_limit(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let is_notebook = notebook::is_notebook(&path.to_string_lossy());
    let limit = if is_notebook {
        MAX_NOTEBOOK_BYTES
    } else {
        MAX_FILE_BYTES
    };
    let too_large = || {
        io::Error::new(
            ErrorKind::FileTooLarge,
            format!("it is over the limit of {limit} bytes"),
        )
    };
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

pub(super) fn is_missing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
