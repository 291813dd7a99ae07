//! The C structures of a generated grammar, as its `parser.h` lays them out.

use std::ffi::{c_char, c_uint, c_void};
use std::mem::{MaybeUninit, offset_of};

use tree_sitter_language::LanguageFn;

pub type State = u16;
pub type Symbol = u16;
pub type Lex = unsafe extern "C" fn(*mut Lexer, State) -> bool;

/// `TSLanguage`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Grammar {
    pub abi_version: u32,
    pub symbol_count: u32,
    pub alias_count: u32,
    token_count: u32,
    pub external_token_count: u32,
    pub state_count: u32,
    pub large_state_count: u32,
    pub production_count: u32,
    pub field_count: u32,
    pub max_production_length: u16,
    /// A cell for each large state and symbol.
    pub large_table: *const u16,
    /// For each other state: a number of groups, each a cell, a number of symbols and those symbols.
    pub small_table: *const u16,
    pub small_table_starts: *const u32,
    pub actions: *const ActionSlot,
    symbol_and_field_names: [*const c_void; 2],
    /// For each production: where its fields start, and their number.
    pub field_slices: *const [u16; 2],
    pub fields: *const Field,
    /// For each symbol: whether it is visible, named and a supertype.
    pub symbol_metadata: *const [bool; 3],
    pub public_symbols: *const Symbol,
    alias_map: *const c_void,
    pub aliases: *const Symbol,
    /// For each state: that of the lexer, that of the scanner and, from ABI 15, its reserved words.
    pub lex_modes: *const u16,
    pub lex: Option<Lex>,
    pub lex_keyword: Option<Lex>,
    /// The token that keywords are first read as, or 0.
    pub word: Symbol,
    /// For each state of the scanner, which of its tokens are valid.
    pub scanner_states: *const bool,
    pub scanner_symbols: *const Symbol,
    pub scanner: ScannerFunctions,
    primary_state_ids: *const c_void,
    // The rest came with ABI 15.
    name: *const c_void,
    pub reserved_words: *const Symbol,
    pub max_reserved_words: u16,
    supertype_count: u32,
    supertypes: [*const c_void; 3],
    metadata: [u8; 3],
}

// SAFETY: it points only to constant tables and to functions.
unsafe impl Send for Grammar {}
// SAFETY: as above.
unsafe impl Sync for Grammar {}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScannerFunctions {
    pub create: Option<unsafe extern "C" fn() -> *mut c_void>,
    pub destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    pub scan: Option<unsafe extern "C" fn(*mut c_void, *mut Lexer, *const bool) -> bool>,
    pub serialize: Option<unsafe extern "C" fn(*mut c_void, *mut c_char) -> c_uint>,
    pub deserialize: Option<unsafe extern "C" fn(*mut c_void, *const c_char, c_uint)>,
}

/// `TSFieldMapEntry`.
#[repr(C)]
pub struct Field {
    pub id: u16,
    pub child: u8,
    /// It lies inside the child.
    pub is_inherited: bool,
}

/// `TSParseActionEntry`. A cell of the table points to a heading, which its actions follow.
#[repr(C)]
pub union ActionSlot {
    pub heading: Heading,
    pub action: Action,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Heading {
    pub count: u8,
    /// The token is the same whichever state read it.
    pub is_reusable: bool,
}

/// `TSParseAction`, whose variants all start with their tag.
#[repr(u8)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "only the grammars make them")]
pub enum Action {
    Shift {
        state: State,
        is_extra: bool,
        /// Only for reusing an old tree.
        is_repetition: bool,
    },
    Reduce {
        count: u8,
        symbol: Symbol,
        precedence: i16,
        production: u16,
    },
    Accept,
    Recover,
}

/// `TSLexer`: what a grammar's lexers and scanner read the text through.
#[repr(C)]
pub struct Lexer {
    pub lookahead: i32,
    pub result: Symbol,
    pub advance: unsafe extern "C" fn(*mut Lexer, bool),
    pub mark_end: unsafe extern "C" fn(*mut Lexer),
    pub column: unsafe extern "C" fn(*mut Lexer) -> u32,
    pub is_at_start: unsafe extern "C" fn(*mut Lexer) -> bool,
    pub is_at_end: unsafe extern "C" fn(*mut Lexer) -> bool,
    /// It is called with more arguments, which the caller takes away again.
    pub log: extern "C" fn(*mut Lexer, *const c_char),
}

impl Grammar {
    /// # Panics
    /// If it has a layout other than those of ABI 13 to 15.
    pub fn read(grammar: LanguageFn) -> Grammar {
        // SAFETY: a grammar is a static `TSLanguage`, of the size that its first field implies.
        // All fields may be zero.
        unsafe {
            let original = grammar.into_raw()();
            let size = match original.cast::<u32>().read() {
                13 => offset_of!(Grammar, primary_state_ids),
                14 => offset_of!(Grammar, name),
                15 => size_of::<Grammar>(),
                other => panic!("a grammar has the unknown ABI {other}"),
            };
            let mut copy = MaybeUninit::<Grammar>::zeroed();
            copy.as_mut_ptr()
                .cast::<u8>()
                .copy_from_nonoverlapping(original.cast(), size);
            copy.assume_init()
        }
    }
}
