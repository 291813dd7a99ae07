//! A parser for texts without syntax errors, on the tables of a tree-sitter grammar.
//!
//! It is a generalised LR parser. Mostly the table gives one action, and there is one stack. Where it
//! gives several, the reading forks. Readings take turns token by token, until all but one have
//! failed or they have joined again.
//!
//! Where a text can be read in two ways, the order of those turns decides which wins. The grammars
//! were written against tree-sitter's order and limits, so ours are the same, and a test holds the
//! two parsers to equal trees.

mod cursor;
mod forest;
mod readings;
mod reduce;
mod stacks;
mod tables;
mod tokens;

pub use forest::Tree;
pub use tables::Tables;

use self::forest::{Forest, Twig, TwigId};
use self::readings::{Reading, Status};
use self::reduce::Rule;
use self::stacks::{BOTTOM, FrameId, Path, Stacks};
use self::tables::Row;
use self::tokens::{END, Place, Token, Tokens};
use crate::BYTES_PER_STEP;
use crate::layout::{Action, State};

const STEPS_PER_CHECK: u64 = 100;

/// The readings are too many to follow, the steps have run out, or the table asks for recovery.
pub struct GaveUp;

struct Run<'t> {
    tables: &'t Tables,
    tokens: Tokens<'t>,
    forest: Forest,
    stacks: Stacks,
    readings: Vec<Reading>,
    /// The best root so far.
    accepted: Option<Twig>,
    /// Those that no bytes stand for.
    steps: u64,
    step_limit: u64,
    next_check: u64,
    /// Room for [`Run::reduce`].
    paths: Vec<Path>,
    twigs: Vec<(TwigId, Place)>,
}

/// Gives the tree and the steps that it took, or nothing at a syntax error or where it [`GaveUp`].
pub fn parse<'t>(tables: &'t Tables, text: &str, step_limit: u64) -> Option<(Tree<'t>, u64)> {
    u32::try_from(text.len()).ok()?;
    let mut run = Run {
        tables,
        tokens: Tokens::new(tables, text),
        forest: Forest::for_text(text.len()),
        stacks: Stacks::new(),
        readings: vec![Reading::at(BOTTOM)],
        accepted: None,
        steps: 0,
        step_limit,
        next_check: 0,
        paths: Vec::new(),
        twigs: Vec::new(),
    };
    run.take_turns().ok()?;
    let (root, steps, mut forest) = (run.accepted?, run.work(), run.forest);
    let root = forest.add(root);
    Some((
        Tree {
            tables,
            forest,
            root,
        },
        steps,
    ))
}

impl Run<'_> {
    #[cold]
    fn check_work(&mut self) -> Result<(), GaveUp> {
        self.next_check = self.steps + STEPS_PER_CHECK;
        (self.work() < self.step_limit).then_some(()).ok_or(GaveUp)
    }

    fn work(&self) -> u64 {
        self.steps + (self.forest.bytes() + self.tokens.work()) / BYTES_PER_STEP
    }

    /// Takes a reading over its next token, forking it where the table says so.
    #[inline]
    fn advance(&mut self, reading: usize) -> Result<(), GaveUp> {
        let tables = self.tables;
        let mut top = self.readings[reading].top;
        let (mut state, place) = (self.stacks.frame(top).state, self.stacks.frame(top).place);
        let mut row = tables.row(state);
        let mut next = self.tokens.again(place, state, row);
        loop {
            self.steps += 1;
            if self.steps >= self.next_check {
                self.check_work()?;
            }
            if next.is_none() && !row.mode.ends_extra() {
                next = self.tokens.read(place, state, row);
                if next.is_none() {
                    self.readings[reading].status = Status::Failed;
                    return Ok(());
                }
            }
            // The rule that ends an extra needs no token, and is stored as for the end of the text.
            let actions = tables.actions(row, next.map_or(END, |token| token.symbol));
            if actions.is_empty() {
                next = next.and_then(|token| self.as_word(token, row));
                if next.is_some() {
                    continue;
                }
                self.readings[reading].status = Status::Failed;
                return Ok(());
            }
            match self.act(reading, top, actions, next)? {
                Some(reduced) => top = reduced,
                None => return Ok(()),
            }
            state = self.stacks.frame(top).state;
            row = tables.row(state);
        }
    }

    /// Gives the reading's new top if the token is still to be taken.
    #[inline]
    fn act(
        &mut self,
        reading: usize,
        top: FrameId,
        actions: &[Action],
        next: Option<Token>,
    ) -> Result<Option<FrameId>, GaveUp> {
        let is_repetition = |action: &Action| {
            matches!(
                action,
                Action::Shift {
                    is_repetition: true,
                    ..
                }
            )
        };
        if let Some(rule) = Rule::of(actions[0], next.is_none())
            && actions[1..].iter().all(is_repetition)
            && let Some(reduced) = self.reduce_straight(top, rule)
        {
            return self.go_on(reading, reduced);
        }
        let mut fork = None;
        for &action in actions.iter().filter(|action| !is_repetition(action)) {
            if let Some(rule) = Rule::of(action, next.is_none()) {
                let count = self.readings.len();
                self.reduce(reading, rule)?;
                fork = (self.readings.len() > count).then_some(count).or(fork);
                continue;
            }
            match (action, next) {
                (
                    Action::Shift {
                        state, is_extra, ..
                    },
                    Some(token),
                ) => {
                    let state = if is_extra {
                        self.stacks.frame(top).state
                    } else {
                        state
                    };
                    self.readings[reading].top = self.shift(top, token, state, is_extra);
                }
                (Action::Accept, Some(token)) => {
                    let top = self.shift(top, token, 0, true);
                    self.accept(top)?;
                    self.readings[reading].status = Status::Ended;
                }
                _ => return Err(GaveUp),
            }
            return Ok(None);
        }
        // With no shift, the reading goes on as the last of its forks.
        let Some(fork) = fork else {
            self.readings[reading].status = Status::Ended;
            return Ok(None);
        };
        self.readings[reading] = self.readings.remove(fork);
        self.stacks.share();
        Ok(Some(self.readings[reading].top))
    }

    #[inline]
    fn shift(&mut self, top: FrameId, token: Token, state: State, is_extra: bool) -> FrameId {
        let twig = self.forest.add(Twig {
            symbol: token.symbol,
            production: 0,
            is_extra,
            arity: 0,
            start: token.start,
            end: token.after.offset,
            precedence: 0,
            first: 0,
            count: 0,
        });
        self.stacks.push(top, (twig, 0), state, token.after)
    }

    /// A keyword that has no place here is a plain name, unless it is reserved.
    fn as_word(&self, token: Token, row: &Row) -> Option<Token> {
        let symbol = self.tables.grammar.word;
        (token.is_keyword && token.symbol != symbol && !self.tables.is_reserved(row, token.symbol))
            .then_some(Token { symbol, ..token })
    }
}
