//! The text, as a grammar's C code reads it.

use std::ffi::c_char;
use std::ops::Range;

use crate::layout::{Lexer, Symbol};

const BYTE_ORDER_MARK: char = '\u{feff}';
const UNMARKED: usize = usize::MAX;

/// The C code gets a pointer to its first field, and hands that back to the functions below.
#[repr(C)]
pub struct Cursor<'t> {
    lexer: Lexer,
    text: &'t str,
    /// The bytes of the lookahead.
    at: usize,
    after: usize,
    /// The bytes of the token.
    start: usize,
    end: usize,
    /// All that was looked at, once for each time.
    pub bytes_read: u64,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Cursor<'t> {
        let lexer = Lexer {
            lookahead: 0,
            result: 0,
            advance,
            mark_end,
            column,
            is_at_start,
            is_at_end,
            log,
        };
        Cursor {
            lexer,
            text,
            at: 0,
            after: 0,
            start: 0,
            end: UNMARKED,
            bytes_read: 0,
        }
    }

    /// Lets `lex` read from an offset, and gives the token that it accepts.
    #[inline]
    pub fn read(
        &mut self,
        from: u32,
        lex: impl FnOnce(*mut Lexer) -> bool,
    ) -> Option<(Symbol, Range<u32>)> {
        let from = match from {
            0 if self.text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len_utf8(),
            _ => from as usize,
        };
        (self.start, self.end, self.lexer.result) = (from, UNMARKED, 0);
        self.move_to(from);
        let is_accepted = lex(std::ptr::from_mut(self).cast());
        self.bytes_read += (self.at - from) as u64;
        let end = if self.end == UNMARKED {
            self.at
        } else {
            self.end
        };
        is_accepted.then(|| (self.lexer.result, self.start.min(end) as u32..end as u32))
    }

    #[inline]
    fn move_to(&mut self, at: usize) {
        self.at = at;
        match self.text.as_bytes().get(at) {
            Some(&byte) if byte.is_ascii() => {
                (self.lexer.lookahead, self.after) = (byte.into(), at + 1);
            }
            _ => self.decode(),
        }
    }

    /// At the end of the text, the lookahead is 0 and has no bytes.
    #[cold]
    #[inline(never)]
    extern "C" fn decode(&mut self) {
        let next = self.text[self.at..].chars().next();
        self.lexer.lookahead = next.map_or(0, |next| next as i32);
        self.after = self.at + next.map_or(0, char::len_utf8);
    }
}

// SAFETY, for all below: the pointer is the one that `read` made from the whole cursor.

unsafe extern "C" fn advance(lexer: *mut Lexer, skips: bool) {
    let cursor = unsafe { &mut *lexer.cast::<Cursor>() };
    if skips && cursor.at < cursor.after {
        cursor.start = cursor.after;
    }
    cursor.move_to(cursor.after);
}

unsafe extern "C" fn mark_end(lexer: *mut Lexer) {
    let cursor = unsafe { &mut *lexer.cast::<Cursor>() };
    cursor.end = cursor.at;
}

/// In characters.
unsafe extern "C" fn column(lexer: *mut Lexer) -> u32 {
    let cursor = unsafe { &mut *lexer.cast::<Cursor>() };
    let before = &cursor.text[..cursor.at];
    let line = match before.rsplit_once('\n') {
        Some((_, line)) => line,
        None => before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before),
    };
    cursor.bytes_read += line.len() as u64;
    line.chars().count() as u32
}

unsafe extern "C" fn is_at_start(lexer: *mut Lexer) -> bool {
    let cursor = unsafe { &*lexer.cast::<Cursor>() };
    cursor.at == 0 && !cursor.text.is_empty()
}

unsafe extern "C" fn is_at_end(lexer: *mut Lexer) -> bool {
    let cursor = unsafe { &*lexer.cast::<Cursor>() };
    cursor.at == cursor.after
}

extern "C" fn log(_: *mut Lexer, _: *const c_char) {}
