//! Bytes into text.

/// A larger file is recorded, but not read.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and ends every line with LF. Also tells whether any stray
/// bytes became U+FFFD.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, has_stray_bytes) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        (text.replace("\r\n", "\n").replace('\r', "\n"), has_stray_bytes)
    } else {
        (text.into_owned(), has_stray_bytes)
    }
}
