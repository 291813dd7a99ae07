//! Reads the next token. Which one that is depends on the parser's state and on the scanner's.

use std::ops::Range;

use super::cursor::Cursor;
use super::tables::{Mode, Row, Tables};
use crate::layout::{Action, State, Symbol};
use crate::scanner::Scanner;

/// The state in which every token is valid.
const ANY_TOKEN: State = 0;
pub const END: Symbol = 0;

/// Between two tokens.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub offset: u32,
    /// Where the scanner's state lies in [`Tokens::states`]. The empty one is first.
    scanner: u32,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub symbol: Symbol,
    /// It starts as a keyword does, whether or not it was taken for one.
    pub is_keyword: bool,
    pub start: u32,
    pub after: Place,
}

pub struct Tokens<'t> {
    tables: &'t Tables,
    cursor: Cursor<'t>,
    scanner: Box<Scanner>,
    /// Each is two bytes of length, and then its own.
    states: Vec<u8>,
    /// The last token, with the place and the state that it was read in.
    last: Option<(Place, State, Token)>,
}

impl<'t> Tokens<'t> {
    pub fn new(tables: &'t Tables, text: &'t str) -> Tokens<'t> {
        Tokens {
            tables,
            cursor: Cursor::new(text),
            scanner: tables.scanner.start(),
            states: vec![0, 0],
            last: None,
        }
    }

    /// The bytes that were read or stored.
    pub fn work(&self) -> u64 {
        self.cursor.bytes_read + self.states.len() as u64
    }

    /// Whether the same tokens follow both.
    #[inline]
    pub fn are_alike(&self, one: Place, other: Place) -> bool {
        one.offset == other.offset
            && (one.scanner == other.scanner
                || state_at(&self.states, one) == state_at(&self.states, other))
    }

    /// The last token, if it was read at this place and also holds for this state. So readings that
    /// run side by side mostly share their tokens.
    #[inline]
    pub fn again(&self, place: Place, state: State, row: &Row) -> Option<Token> {
        let (_, read_in, token) = self.last.filter(|last| self.are_alike(last.0, place))?;
        let (mode, then) = (row.mode, self.tables.row(read_in).mode);
        let is_word = token.symbol == self.tables.grammar.word;
        let is_read_alike = mode == then
            && !self.tables.actions(row, token.symbol).is_empty()
            && (!is_word || !token.is_keyword && read_in == state);
        let is_unmistakable = (token.start < token.after.offset || token.symbol == END)
            && mode.scanner == 0
            && self.tables.is_reusable(row, token.symbol)
            && (!is_word || mode.reserved_words == then.reserved_words);
        (!mode.ends_extra() && (is_read_alike || is_unmistakable)).then_some(token)
    }

    /// Gives nothing where no token of the grammar starts.
    #[inline]
    pub fn read(&mut self, place: Place, state: State, row: &Row) -> Option<Token> {
        let (mut mode, mut is_any) = (row.mode, false);
        loop {
            if let Some(token) = self.read_as(mode, place, row, is_any) {
                self.last = Some((place, state, token));
                return Some(token);
            } else if is_any {
                self.last = None;
                return None;
            }
            (mode, is_any) = (self.tables.row(ANY_TOKEN).mode, true);
        }
    }

    #[inline]
    fn read_as(&mut self, mode: Mode, place: Place, row: &Row, is_any: bool) -> Option<Token> {
        if mode.scanner != 0
            && let Some(token) = self.scan(mode, place, row, is_any)
        {
            return Some(token);
        }
        let grammar = &self.tables.grammar;
        let lex = grammar.lex?;
        // SAFETY: the cursor gives a whole lexer, and the state is the grammar's own.
        let lex = |lexer| unsafe { lex(lexer, mode.lexer) };
        let (symbol, Range { start, end }) = self.cursor.read(place.offset, lex)?;
        let mut token = Token {
            symbol,
            is_keyword: false,
            start,
            after: Place {
                offset: end,
                ..place
            },
        };
        if symbol == grammar.word
            && symbol != END
            && let Some(lex) = grammar.lex_keyword
            // SAFETY: as above.
            && let Some((keyword, bytes)) = self.cursor.read(start, |it| unsafe { lex(it, 0) })
        {
            token.is_keyword = true;
            if bytes.end == end && (row.cell(keyword) != 0 || self.tables.is_reserved(row, keyword))
            {
                token.symbol = keyword;
            }
        }
        Some(token)
    }

    #[inline]
    fn scan(&mut self, mode: Mode, place: Place, row: &Row, is_any: bool) -> Option<Token> {
        let before = state_at(&self.states, place);
        let valid = self.tables.valid_for_scanner(mode);
        // SAFETY: this scanner gave the state, and the flags are its grammar's.
        let (scanned, Range { start, end }) = self.cursor.read(place.offset, |lexer| unsafe {
            self.scanner.restore(before);
            self.scanner.scan(lexer, valid)
        })?;
        let symbol = self.tables.symbol_of_scanned(scanned)?;
        let mut after = Place {
            offset: end,
            ..place
        };
        let state = self.scanner.state();
        if state != before {
            after.scanner = self.states.len() as u32;
            self.states.extend((state.len() as u16).to_le_bytes());
            self.states.extend_from_slice(state);
        } else if end <= place.offset {
            // A token that changes nothing would be given for ever.
            let last = self.tables.actions(row, symbol).last();
            let stays = match last {
                Some(&Action::Shift {
                    state, is_extra, ..
                }) => is_extra || std::ptr::eq(self.tables.row(state), row),
                _ => false,
            };
            if stays || is_any {
                return None;
            }
        }
        Some(Token {
            symbol,
            is_keyword: false,
            start,
            after,
        })
    }
}

fn state_at(states: &[u8], place: Place) -> &[u8] {
    let rest = &states[place.scanner as usize..];
    &rest[2..][..usize::from(u16::from_le_bytes([rest[0], rest[1]]))]
}
