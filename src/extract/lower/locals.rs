//! Local variables. Each stands for an expression, which follows assignments and branches as they
//! are read.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builder::Builder;
use crate::extract::{Condition, DefId, Expr, ExprId, Flags, NameId, Role};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LocalId(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A module or a type: what is bound here is a definition.
    Definitions,
    Function,
    Statements,
}

struct Block {
    kind: BlockKind,
    /// The function that it lies in.
    function: DefId,
    locals: SmallVec<[LocalId; 4]>,
}

/// How a local is declared.
#[derive(Clone, Copy)]
pub struct Declaration {
    /// It is never assigned to again.
    pub is_fixed: bool,
    /// It belongs to the whole function, not to the innermost block.
    pub is_hoisted: bool,
}

impl Declaration {
    pub const FIXED: Declaration = Declaration {
        is_fixed: true,
        is_hoisted: false,
    };
    pub const VARIABLE: Declaration = Declaration {
        is_fixed: false,
        is_hoisted: false,
    };
}

/// What a local holds at one point of the code.
#[derive(Clone, Copy, PartialEq, Eq)]
struct State {
    value: ExprId,
    /// The function whose code made it so.
    set_in: DefId,
    /// Whether a test, and not an assignment, did.
    is_narrowed: bool,
}

struct Local {
    name: NameId,
    function: DefId,
    state: State,
    /// A value of its declared type.
    declared: Option<ExprId>,
    is_fixed: bool,
    /// Everything that it is ever given.
    values: SmallVec<[ExprId; 2]>,
    /// What nested functions see, since they may run at any time. It is filled in when the block
    /// closes.
    captured: Option<ExprId>,
    /// Whether a nested function mentioned it before it was declared.
    is_awaited: bool,
}

pub struct Locals {
    all: Vec<Local>,
    blocks: Vec<Block>,
    visible: FxHashMap<NameId, SmallVec<[LocalId; 2]>>,
    /// The states to go back to when a branch ends.
    trail: Vec<(LocalId, State)>,
    /// For each name that was no local, the last function that mentioned it.
    free: FxHashMap<NameId, DefId>,
}

/// What one branch left in the locals that it changed, sorted.
pub struct Changes(Vec<(LocalId, State)>);

impl Changes {
    pub const NONE: Changes = Changes(Vec::new());
}

impl Locals {
    pub fn new() -> Locals {
        let file = Block {
            kind: BlockKind::Definitions,
            function: DefId::FILE,
            locals: SmallVec::new(),
        };
        Locals {
            all: Vec::new(),
            blocks: vec![file],
            visible: FxHashMap::default(),
            trail: Vec::new(),
            free: FxHashMap::default(),
        }
    }

    fn innermost(&self) -> &Block {
        &self.blocks[self.blocks.len() - 1]
    }

    pub fn function(&self) -> DefId {
        self.innermost().function
    }

    /// The block that a binding goes into: the innermost, or when hoisted that of the whole
    /// function.
    fn target(&self, is_hoisted: bool) -> usize {
        self.blocks
            .iter()
            .rposition(|block| !is_hoisted || block.kind != BlockKind::Statements)
            .unwrap_or(0)
    }

    /// Whether a binding here is a local, and not a definition.
    pub fn are_open(&self, is_hoisted: bool) -> bool {
        self.blocks[self.target(is_hoisted)].kind != BlockKind::Definitions
    }

    pub fn open(&mut self, kind: BlockKind, owner: DefId) {
        let function = if kind == BlockKind::Function {
            owner
        } else {
            self.function()
        };
        self.blocks.push(Block {
            kind,
            function,
            locals: SmallVec::new(),
        });
    }

    pub fn close(&mut self, out: &mut Builder) {
        let Some(block) = self.blocks.pop() else {
            return;
        };
        for id in block.locals {
            let local = &self.all[id.0 as usize];
            self.visible
                .entry(local.name)
                .or_default()
                .retain(|visible| *visible != id);
            if local.captured.is_none() && !local.is_awaited {
                continue;
            }
            let value = local.declared.unwrap_or_else(|| out.either(&local.values));
            if let Some(captured) = local.captured {
                let only = out.list(&[value]);
                out.replace(captured, Expr::Either(only));
            }
            if local.is_awaited {
                let definition = out.define(
                    local.name,
                    Role::Variable,
                    Flags::empty(),
                    local.function,
                    Condition::default(),
                );
                out.definition(definition).value = Some(value);
            }
        }
    }

    pub fn declare(
        &mut self,
        name: NameId,
        value: ExprId,
        declared: Option<ExprId>,
        Declaration {
            is_fixed,
            is_hoisted,
        }: Declaration,
    ) -> LocalId {
        let (id, function) = (LocalId(self.all.len() as u32), self.function());

        // A hoisted name that a branch sets has no value where that branch was not taken.
        let first = if is_hoisted {
            declared.unwrap_or(ExprId::NOTHING)
        } else {
            value
        };
        self.all.push(Local {
            name,
            function,
            state: State {
                value: first,
                set_in: function,
                is_narrowed: false,
            },
            declared,
            is_fixed,
            values: smallvec::smallvec![value],
            captured: None,
            // Definitions are numbered in the order written, so a later one lies inside this
            // function.
            is_awaited: function != DefId::FILE
                && self.free.get(&name).is_some_and(|&user| user > function),
        });
        let target = self.target(is_hoisted);
        self.blocks[target].locals.push(id);
        self.visible.entry(name).or_default().push(id);
        if first != value {
            self.set(
                id,
                State {
                    value,
                    set_in: function,
                    is_narrowed: false,
                },
            );
        }
        id
    }

    pub fn find(&self, name: NameId) -> Option<LocalId> {
        self.visible.get(&name)?.last().copied()
    }

    pub fn is_own(&self, id: LocalId) -> bool {
        self.all[id.0 as usize].function == self.function()
    }

    pub fn declared(&self, id: LocalId) -> Option<ExprId> {
        self.all[id.0 as usize].declared
    }

    pub fn note_free(&mut self, name: NameId) {
        if self.function() != DefId::FILE {
            self.free.insert(name, self.function());
        }
    }

    pub fn read(&mut self, id: LocalId, out: &mut Builder) -> ExprId {
        let function = self.function();
        let local = &mut self.all[id.0 as usize];
        if local.is_fixed || local.function == function || local.state.set_in == function {
            return local.state.value;
        }
        *local
            .captured
            .get_or_insert_with(|| out.unique(Expr::Unknown))
    }

    pub fn assign(&mut self, id: LocalId, value: ExprId) {
        self.all[id.0 as usize].values.push(value);
        self.set(
            id,
            State {
                value,
                set_in: self.function(),
                is_narrowed: false,
            },
        );
    }

    pub fn narrow(&mut self, id: LocalId, value: ExprId) {
        self.set(
            id,
            State {
                value,
                set_in: self.function(),
                is_narrowed: true,
            },
        );
    }

    fn set(&mut self, id: LocalId, state: State) {
        let before = std::mem::replace(&mut self.all[id.0 as usize].state, state);
        self.trail.push((id, before));
    }

    /// Where a branch starts.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Ends a branch: undoes what it did, and returns that.
    pub fn rewind(&mut self, mark: usize) -> Changes {
        let state_of = |&(id, _): &(LocalId, State)| (id, self.all[id.0 as usize].state);
        let mut changes: Vec<_> = self.trail[mark..].iter().map(state_of).collect();
        changes.sort_by_key(|change| change.0);
        changes.dedup();
        for (id, before) in self.trail.drain(mark..).rev() {
            self.all[id.0 as usize].state = before;
        }
        Changes(changes)
    }

    /// Goes on from the end of any of these branches.
    pub fn join(&mut self, branches: &[Changes], out: &mut Builder) {
        let mut changes: Vec<(LocalId, State)> = branches
            .iter()
            .flat_map(|branch| branch.0.iter().copied())
            .collect();
        if let [_] = branches {
            return changes
                .into_iter()
                .for_each(|(id, state)| self.set(id, state));
        }
        // A test says nothing once its branch has met another.
        changes.retain(|change| !change.1.is_narrowed);
        changes.sort_by_key(|change| change.0);
        for group in changes.chunk_by(|one, other| one.0 == other.0) {
            let id = group[0].0;
            let before = self.all[id.0 as usize].state;
            let mut values: SmallVec<[ExprId; 4]> =
                group.iter().map(|change| change.1.value).collect();
            values.extend((group.len() < branches.len()).then_some(before.value));
            let value = out.either(&values);
            self.set(
                id,
                State {
                    value,
                    is_narrowed: false,
                    ..before
                },
            );
        }
    }
}
