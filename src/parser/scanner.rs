//! Keeps a grammar's hand-written scanner from ending the process.
//!
//! After each token, a scanner writes its state into a buffer of 1,024 bytes. Several write past
//! its end, abort when it is full, or write a length in one byte and then fail an assertion. So a
//! scanner first writes to a roomy buffer, and any token that would leave too large a state is
//! refused. The text is then read as other tokens, or as a syntax error.

use std::cell::Cell;
use std::ffi::{c_char, c_uint, c_void};
use std::ptr;

use tree_sitter::Language;

use crate::layout::{Grammar, Lexer, ScannerFunctions};

/// Scanners that give up near the end of the buffer forget what is open, so they are kept short of
/// it.
pub const STATE_LIMIT: usize = 1000;
/// Every scanner checks its size against 1,024, and overshoots by a few bytes at most.
const ROOM: usize = 4096;

/// The scanner of one grammar, which may have none.
#[derive(Clone, Copy)]
pub struct Kind {
    functions: ScannerFunctions,
    state_limit: usize,
}

/// A scanner at work on one text.
pub struct Scanner {
    kind: Kind,
    inner: *mut c_void,
    /// The state after the last token.
    state: [u8; ROOM],
    length: usize,
}

impl Kind {
    pub fn of(grammar: &Grammar, state_limit: usize) -> Kind {
        Kind {
            functions: grammar.scanner,
            state_limit,
        }
    }

    pub fn start(self) -> Box<Scanner> {
        // SAFETY: it takes nothing.
        let inner = self.functions.create.map(|create| unsafe { create() });
        Box::new(Scanner {
            kind: self,
            inner: inner.unwrap_or(ptr::null_mut()),
            state: [0; ROOM],
            length: 0,
        })
    }
}

impl Scanner {
    pub fn state(&self) -> &[u8] {
        &self.state[..self.length]
    }

    /// # Safety
    /// The state is empty, or one that a scanner of this kind gave.
    pub unsafe fn restore(&mut self, state: &[u8]) {
        let start = state.first().map_or(ptr::null(), |_| state.as_ptr());
        if let Some(deserialize) = self.kind.functions.deserialize {
            // SAFETY: `inner` is this scanner's, and the caller vouches for the state.
            unsafe { deserialize(self.inner, start.cast(), state.len() as c_uint) }
        }
    }

    /// # Safety
    /// The lexer is ready for a token, and `valid` has a flag for each of the scanner's.
    pub unsafe fn scan(&mut self, lexer: *mut Lexer, valid: *const bool) -> bool {
        let functions = self.kind.functions;
        let (Some(scan), Some(serialize)) = (functions.scan, functions.serialize) else {
            return false;
        };
        // SAFETY: `inner` is this scanner's, and the buffer has room for what any writes.
        let length = unsafe {
            if !scan(self.inner, lexer, valid) {
                return false;
            }
            serialize(self.inner, self.state.as_mut_ptr().cast()) as usize
        };
        let fits = length <= self.kind.state_limit;
        self.length = if fits { length } else { 0 };
        fits
    }
}

impl Drop for Scanner {
    fn drop(&mut self) {
        if let Some(destroy) = self.kind.functions.destroy {
            // SAFETY: `inner` is this scanner's, and is not used again.
            unsafe { destroy(self.inner) }
        }
    }
}

/// A copy of a grammar for tree-sitter, which calls a [`Scanner`] in place of the grammar's own.
pub struct Guarded {
    language: Language,
    kind: Kind,
}

thread_local! {
    /// The scanner of this thread's next parse, since `create` takes no argument.
    static NEXT: Cell<Option<Kind>> = const { Cell::new(None) };
}

impl Guarded {
    pub fn new(mut grammar: Grammar, kind: Kind) -> Guarded {
        if grammar.scanner.scan.is_some() {
            grammar.scanner = ScannerFunctions {
                create: Some(create),
                destroy: Some(destroy),
                scan: Some(scan),
                serialize: Some(serialize),
                deserialize: Some(deserialize),
            };
        }
        // SAFETY: it is a whole `TSLanguage`, and is never freed.
        let language = unsafe { Language::from_raw(Box::into_raw(Box::new(grammar)).cast()) };
        Guarded { language, kind }
    }

    /// A parser that is given it must parse on this thread before any other does.
    pub fn language(&self) -> &Language {
        NEXT.set(Some(self.kind));
        &self.language
    }
}

// SAFETY, for all below: tree-sitter calls them as it would the scanner's own, with the payload
// that `create` made. It asks for the state only straight after a token, and restores an earlier
// state before each scan.

unsafe extern "C" fn create() -> *mut c_void {
    let kind = NEXT
        .get()
        .expect("the language was asked for on this thread");
    Box::into_raw(kind.start()).cast()
}

unsafe extern "C" fn destroy(payload: *mut c_void) {
    drop(unsafe { Box::from_raw(payload.cast::<Scanner>()) });
}

unsafe extern "C" fn scan(payload: *mut c_void, lexer: *mut Lexer, valid: *const bool) -> bool {
    unsafe { (*payload.cast::<Scanner>()).scan(lexer, valid) }
}

unsafe extern "C" fn serialize(payload: *mut c_void, buffer: *mut c_char) -> c_uint {
    let state = unsafe { (*payload.cast::<Scanner>()).state() };
    unsafe { buffer.copy_from_nonoverlapping(state.as_ptr().cast(), state.len()) };
    state.len() as c_uint
}

unsafe extern "C" fn deserialize(payload: *mut c_void, buffer: *const c_char, length: c_uint) {
    let state = match length {
        0 => &[],
        _ => unsafe { std::slice::from_raw_parts(buffer.cast(), length as usize) },
    };
    unsafe { (*payload.cast::<Scanner>()).restore(state) }
}
