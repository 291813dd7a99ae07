//! Keeps a grammar's hand-written scanner from ending the process.
//!
//! After each token, a scanner writes its state into a buffer of 1,024 bytes. Several write past
//! its end, abort when it is full, or write a length in one byte and then fail an assertion. So
//! tree-sitter is given a copy of the grammar whose scanner first writes to a roomy buffer, and
//! refuses any token that would leave too large a state. The text is then read as other tokens, or
//! as a syntax error.

use std::cell::Cell;
use std::ffi::{c_char, c_uint, c_void};
use std::mem::{MaybeUninit, offset_of};

use tree_sitter::Language;
use tree_sitter_language::LanguageFn;

/// Scanners that give up near the end of the buffer forget what is open, so they are kept short of
/// it.
pub const STATE_LIMIT: usize = 1000;
/// Every scanner checks its size against 1,024, and overshoots by a few bytes at most.
const ROOM: usize = 4096;

#[repr(C)]
#[derive(Clone, Copy)]
struct Functions {
    create: Option<unsafe extern "C" fn() -> *mut c_void>,
    destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    scan: Option<unsafe extern "C" fn(*mut c_void, *mut c_void, *const bool) -> bool>,
    serialize: Option<unsafe extern "C" fn(*mut c_void, *mut c_char) -> c_uint>,
    deserialize: Option<unsafe extern "C" fn(*mut c_void, *const c_char, c_uint)>,
}

/// `TSLanguage` of tree-sitter's `parser.h`, with what is not needed here in bulk.
#[repr(C)]
struct RawLanguage {
    abi_version: u32,
    counts: [u32; 8],
    max_alias_sequence_length: u16,
    tables_and_lexers: [*const c_void; 15],
    keyword_capture_token: u16,
    scanner_tables: [*const c_void; 2],
    scanner: Functions,
    primary_state_ids: *const c_void,
    // The rest came with ABI 15.
    name_and_reserved_words: [*const c_void; 2],
    max_reserved_word_set_size: u16,
    supertype_count: u32,
    supertypes: [*const c_void; 3],
    metadata: [u8; 3],
}

/// A grammar whose scanner is guarded.
pub struct Guarded {
    language: Language,
    scanner: Scanner,
}

#[derive(Clone, Copy)]
struct Scanner {
    functions: Functions,
    state_limit: usize,
}

/// What tree-sitter holds in place of the scanner's own state.
struct Payload {
    scanner: Scanner,
    inner: *mut c_void,
    /// The state after the last token.
    state: [u8; ROOM],
    length: usize,
}

thread_local! {
    /// The scanner of this thread's next parse, since `create` takes no argument.
    static NEXT: Cell<Option<Scanner>> = const { Cell::new(None) };
}

impl Guarded {
    /// # Panics
    /// If the grammar has a layout other than those of ABI 13 to 15, which a test rules out.
    pub fn new(grammar: LanguageFn, state_limit: usize) -> Guarded {
        super::scratch::install();
        // SAFETY: a grammar is a static `TSLanguage`, of the size that its first field implies.
        // All fields may be zero, and the copy is never freed.
        unsafe {
            let original = grammar.into_raw()();
            let size = match original.cast::<u32>().read() {
                13 => offset_of!(RawLanguage, primary_state_ids),
                14 => offset_of!(RawLanguage, name_and_reserved_words),
                15 => size_of::<RawLanguage>(),
                other => panic!("a grammar has the unknown ABI {other}"),
            };
            let copy = Box::leak(Box::new(MaybeUninit::<RawLanguage>::zeroed()));
            copy.as_mut_ptr()
                .cast::<u8>()
                .copy_from_nonoverlapping(original.cast(), size);
            let copy = copy.assume_init_mut();
            let functions = copy.scanner;
            if functions.scan.is_some() {
                copy.scanner = Functions {
                    create: Some(create),
                    destroy: Some(destroy),
                    scan: Some(scan),
                    serialize: Some(serialize),
                    deserialize: Some(deserialize),
                };
            }
            Guarded {
                language: Language::from_raw(std::ptr::from_ref(copy).cast()),
                scanner: Scanner {
                    functions,
                    state_limit,
                },
            }
        }
    }

    /// The language to give a parser, which must parse on this thread before any other does.
    pub fn language(&self) -> &Language {
        NEXT.set(Some(self.scanner));
        &self.language
    }
}

// SAFETY, for all below: tree-sitter calls them as it would the scanner's own, with the payload
// that `create` made. It asks for the state only straight after a token, and restores an earlier
// state before each scan.

unsafe extern "C" fn create() -> *mut c_void {
    let scanner = NEXT
        .get()
        .expect("the language was asked for on this thread");
    let inner = scanner
        .functions
        .create
        .map_or(std::ptr::null_mut(), |create| unsafe { create() });
    Box::into_raw(Box::new(Payload {
        scanner,
        inner,
        state: [0; ROOM],
        length: 0,
    }))
    .cast()
}

unsafe extern "C" fn destroy(payload: *mut c_void) {
    let payload = unsafe { Box::from_raw(payload.cast::<Payload>()) };
    if let Some(destroy) = payload.scanner.functions.destroy {
        unsafe { destroy(payload.inner) }
    }
}

unsafe extern "C" fn scan(payload: *mut c_void, lexer: *mut c_void, valid: *const bool) -> bool {
    let payload = unsafe { &mut *payload.cast::<Payload>() };
    let Functions {
        scan: Some(scan),
        serialize: Some(serialize),
        ..
    } = payload.scanner.functions
    else {
        return false;
    };
    if !unsafe { scan(payload.inner, lexer, valid) } {
        return false;
    }
    let length = unsafe { serialize(payload.inner, payload.state.as_mut_ptr().cast()) } as usize;
    let fits = length <= payload.scanner.state_limit;
    payload.length = if fits { length } else { 0 };
    fits
}

unsafe extern "C" fn serialize(payload: *mut c_void, buffer: *mut c_char) -> c_uint {
    let payload = unsafe { &*payload.cast::<Payload>() };
    unsafe { buffer.copy_from_nonoverlapping(payload.state.as_ptr().cast(), payload.length) };
    payload.length as c_uint
}

unsafe extern "C" fn deserialize(payload: *mut c_void, buffer: *const c_char, length: c_uint) {
    let payload = unsafe { &*payload.cast::<Payload>() };
    if let Some(deserialize) = payload.scanner.functions.deserialize {
        unsafe { deserialize(payload.inner, buffer, length) }
    }
}
