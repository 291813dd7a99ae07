//! A grammar's tables, in the form that is quickest to look up.

use std::slice;
use std::sync::OnceLock;

use crate::layout::{Action, Grammar, State, Symbol};
use crate::scanner;

pub struct Tables {
    pub(super) grammar: Grammar,
    pub(super) scanner: scanner::Kind,
    /// Most states are stored as lists. Each is spread out when a text first reaches it.
    rows: Box<[OnceLock<Row>]>,
    /// For each production, `max_production_length` of them.
    roles: Box<[Role]>,
    /// For each symbol and alias: the kind that its nodes have, and whether they show in a tree.
    kinds: Box<[(Symbol, bool)]>,
}

/// All that one state does.
pub(super) struct Row {
    /// By symbol: where a token's actions are, or the state after a rule. 0 is none.
    cells: Box<[u16]>,
    pub mode: Mode,
}

/// How the next token is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mode {
    pub lexer: u16,
    /// 0 leaves the scanner out.
    pub scanner: u16,
    pub reserved_words: u16,
}

/// What a production makes of one of its children. 0 is nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    pub field: u16,
    pub alias: Symbol,
}

impl Mode {
    /// No token is read: the rule of an extra, such as a comment, ends whatever follows.
    pub fn ends_extra(self) -> bool {
        self.lexer == u16::MAX
    }
}

impl Row {
    #[inline]
    pub fn cell(&self, symbol: Symbol) -> u16 {
        self.cells[usize::from(symbol)]
    }
}

// SAFETY, for all below: the generator makes each table as long as the counts say, and each number
// in a table is a valid index into the one that it refers to.
impl Tables {
    pub fn new(grammar: Grammar, scanner: scanner::Kind) -> Tables {
        let width = usize::from(grammar.max_production_length);
        let mut roles = vec![Role::default(); grammar.production_count.max(1) as usize * width];
        for production in 1..grammar.production_count as usize {
            let roles = &mut roles[production * width..][..width];
            for (child, role) in roles.iter_mut().enumerate() {
                role.alias = unsafe { *grammar.aliases.add(production * width + child) };
            }
            if grammar.field_count == 0 {
                continue;
            }
            let [start, length] = unsafe { *grammar.field_slices.add(production) }.map(usize::from);
            let fields = unsafe { slice::from_raw_parts(grammar.fields.add(start), length) };
            // Of two fields on one child, the first counts.
            for field in fields.iter().rev().filter(|field| !field.is_inherited) {
                roles[usize::from(field.child)].field = field.id;
            }
        }
        let kind = |symbol| unsafe {
            let [is_visible, ..] = *grammar.symbol_metadata.add(symbol);
            (*grammar.public_symbols.add(symbol), is_visible)
        };
        Tables {
            grammar,
            scanner,
            rows: (0..grammar.state_count).map(|_| OnceLock::new()).collect(),
            roles: roles.into(),
            kinds: (0..(grammar.symbol_count + grammar.alias_count) as usize)
                .map(kind)
                .collect(),
        }
    }

    #[inline]
    pub(super) fn row(&self, state: State) -> &Row {
        let state = usize::from(state);
        self.rows[state].get_or_init(|| Row {
            cells: self.spread(state),
            mode: self.read_mode(state),
        })
    }

    /// The actions on a token, in the order to take them.
    #[inline]
    pub(super) fn actions(&self, row: &Row, token: Symbol) -> &[Action] {
        unsafe {
            let slot = self.grammar.actions.add(row.cell(token).into());
            slice::from_raw_parts(slot.add(1).cast(), (*slot).heading.count.into())
        }
    }

    /// Whether a token that another state read would be read the same in this one.
    pub(super) fn is_reusable(&self, row: &Row, token: Symbol) -> bool {
        unsafe { (*self.grammar.actions.add(row.cell(token).into())).heading }.is_reusable
    }

    pub(super) fn is_reserved(&self, row: &Row, keyword: Symbol) -> bool {
        let (set, size) = (row.mode.reserved_words, self.grammar.max_reserved_words);
        set != 0 && {
            let start = usize::from(set) * usize::from(size);
            unsafe { slice::from_raw_parts(self.grammar.reserved_words.add(start), size.into()) }
                .contains(&keyword)
        }
    }

    /// The flags of the tokens that the scanner may give.
    pub(super) fn valid_for_scanner(&self, mode: Mode) -> *const bool {
        let start = usize::from(mode.scanner) * self.grammar.external_token_count as usize;
        self.grammar.scanner_states.wrapping_add(start)
    }

    pub(super) fn symbol_of_scanned(&self, token: u16) -> Option<Symbol> {
        (u32::from(token) < self.grammar.external_token_count)
            .then(|| unsafe { *self.grammar.scanner_symbols.add(token.into()) })
    }

    #[inline]
    pub(super) fn role(&self, production: u16, child: u8) -> Role {
        let width = usize::from(self.grammar.max_production_length);
        self.roles[usize::from(production) * width + usize::from(child)]
    }

    /// The kind of the node that a symbol gives in a role, unless it is hidden.
    #[inline]
    pub(super) fn kind(&self, symbol: Symbol, alias: Symbol) -> Option<Symbol> {
        let (kind, is_visible) = self.kinds[usize::from(if alias == 0 { symbol } else { alias })];
        (is_visible || alias != 0).then_some(kind)
    }

    fn spread(&self, state: usize) -> Box<[u16]> {
        let grammar = &self.grammar;
        let width = grammar.symbol_count as usize;
        let Some(small) = state.checked_sub(grammar.large_state_count as usize) else {
            return unsafe { slice::from_raw_parts(grammar.large_table.add(state * width), width) }
                .into();
        };
        let mut at = unsafe { *grammar.small_table_starts.add(small) } as usize;
        let mut next = || {
            at += 1;
            unsafe { *grammar.small_table.add(at - 1) }
        };
        let mut cells = vec![0; width];
        for _ in 0..next() {
            let cell = next();
            (0..next()).for_each(|_| cells[usize::from(next())] = cell);
        }
        cells.into()
    }

    fn read_mode(&self, state: usize) -> Mode {
        let width = if self.grammar.abi_version < 15 { 2 } else { 3 };
        let numbers =
            unsafe { slice::from_raw_parts(self.grammar.lex_modes.add(state * width), width) };
        Mode {
            lexer: numbers[0],
            scanner: numbers[1],
            reserved_words: numbers.get(2).copied().unwrap_or(0),
        }
    }
}
