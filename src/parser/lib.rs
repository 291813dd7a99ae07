//! Runs tree-sitter's grammars, and gives their trees as flat arrays.
//!
//! Tree-sitter's own parser is made for editors: most of its time goes to what lets it reuse and
//! repair a tree. An index parses each file once, and most files are sound. So a text is first given
//! to our [`sound`] parser, which runs the same tables and lexers, builds the same tree, and stops at
//! the first syntax error. Only then does tree-sitter get it, in [`recovering`].
//!
//! All calls into the grammars' C code are in this crate.

mod flat;
mod layout;
mod recovering;
mod scanner;
mod scratch;
mod sound;

use std::ops::Range;

pub use flat::{Flat, Keep, Node};
pub use scanner::STATE_LIMIT;
use tree_sitter::Language;
use tree_sitter_language::LanguageFn;

/// The work that all parses of one file may take. It is counted, not timed, so that the facts do
/// not depend on the machine. An ordinary file of the largest size stays within it; recovering
/// from errors can take far more.
pub const STEP_LIMIT: u64 = 1 << 25;
/// A step is one action of a parser. Reading or allocating this many bytes is a step too, since
/// scanners may read far ahead for each token, and recovery may copy a long list for each.
const BYTES_PER_STEP: u64 = 16;

/// A grammar, ready to parse with on any thread.
pub struct Parser {
    guarded: scanner::Guarded,
    tables: sound::Tables,
}

/// A text that has been parsed.
pub struct Parsed<'p>(Either<'p>);

enum Either<'p> {
    Sound(sound::Tree<'p>),
    Recovered(recovering::Tree),
}

impl Parser {
    /// `state_limit` is how many bytes of state the grammar's scanner can keep, up to 1,024.
    ///
    /// # Panics
    /// If the grammar has a layout other than those of ABI 13 to 15.
    pub fn new(grammar: LanguageFn, state_limit: usize) -> Parser {
        scratch::install();
        let grammar = layout::Grammar::read(grammar);
        let scanner = scanner::Kind::of(&grammar, state_limit);
        Parser {
            guarded: scanner::Guarded::new(grammar, scanner),
            tables: sound::Tables::new(grammar, scanner),
        }
    }

    /// For the names of its kinds and fields.
    pub fn language(&self) -> &Language {
        self.guarded.language()
    }

    /// Takes its work from `steps_left`, which all the parses of a file share. Gives nothing once
    /// that is used up.
    pub fn parse(&self, text: &str, steps_left: &mut u64) -> Option<Parsed<'_>> {
        self.parse_sound(text, steps_left)
            .or_else(|| self.parse_recovering(text, steps_left))
    }

    /// The second half of [`Parser::parse`]: tree-sitter alone.
    pub fn parse_recovering(&self, text: &str, steps_left: &mut u64) -> Option<Parsed<'_>> {
        recovering::parse(&self.guarded, text, steps_left)
            .map(|tree| Parsed(Either::Recovered(tree)))
    }

    /// An attempt that fails is free. Tree-sitter then pays more for the same stretch of the text.
    fn parse_sound(&self, text: &str, steps_left: &mut u64) -> Option<Parsed<'_>> {
        let (tree, steps) = sound::parse(&self.tables, text, *steps_left)?;
        *steps_left = steps_left.saturating_sub(steps);
        Some(Parsed(Either::Sound(tree)))
    }

    /// Says how the two parsers differ on a text, if they do.
    pub fn disagreement(&self, text: &str) -> Option<String> {
        let theirs = self.parse_recovering(text, &mut STEP_LIMIT.clone())?;
        let Some(ours) = self.parse_sound(text, &mut STEP_LIMIT.clone()) else {
            return (!theirs.has_errors()).then(|| "only tree-sitter accepts it".to_owned());
        };
        if theirs.has_errors() {
            return Some("only ours accepts it".to_owned());
        }
        let [ours, theirs] = [ours, theirs].map(|parsed| {
            let mut flat = Flat::default();
            parsed.flatten(&[], &mut flat);
            flat.nodes
        });
        let pairs = (0..ours.len().max(theirs.len())).map(|at| (ours.get(at), theirs.get(at)));
        let (ours, theirs) = pairs.rev().find(|(one, other)| one != other)?;
        Some(format!("ours has {ours:?}, and tree-sitter {theirs:?}"))
    }
}

impl Parsed<'_> {
    pub fn has_errors(&self) -> bool {
        matches!(&self.0, Either::Recovered(tree) if tree.has_errors())
    }

    /// The byte ranges that the grammar could not read, in order.
    pub fn errors(&self) -> Vec<Range<usize>> {
        match &self.0 {
            Either::Sound(_) => Vec::new(),
            Either::Recovered(tree) => tree.errors(),
        }
    }

    /// How much was misread. Only the order of two such figures means anything.
    pub fn damage(&self) -> usize {
        self.errors().iter().map(|error| error.len() + 1).sum()
    }

    /// Appends the tree's nodes. `keep` says what becomes of each kind; one past its end is an error,
    /// and is kept.
    pub fn flatten(&self, keep: &[Keep], out: &mut Flat) {
        match &self.0 {
            Either::Sound(tree) => tree.flatten(keep, out),
            Either::Recovered(tree) => tree.flatten(keep, out),
        }
    }
}
