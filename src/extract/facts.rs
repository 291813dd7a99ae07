//! What resolution needs to know of a file: flat vectors, joined by 32-bit indexes.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::tables::Tables;
use super::{DefId, Expr, ExprId, Flags, List, NameId};
use crate::model::{EdgeKind, Position};

/// Through how many parts of an expression a parameter is sought.
const CARRIER_LIMIT: usize = 32;

/// The default is that of a file with no content.
#[derive(Default, Serialize, Deserialize)]
pub struct Facts {
    /// Tells this file's scopes from every other file's.
    pub(super) path_hash: u64,
    /// Keeps the published names of unrelated languages apart.
    pub(super) family_hash: u64,
    /// Whether names that differ only in letter case are the same.
    pub(super) ignores_case: bool,
    /// Every name, joined; `name_ends` says where each stops.
    pub(super) name_text: String,
    pub(super) name_ends: Vec<u32>,
    /// Each comes after the one around it. The first is the file.
    pub(super) definitions: Vec<Definition>,
    pub(super) parameters: Vec<Parameter>,
    pub(super) exprs: Vec<Expr>,
    pub(super) lists: Vec<ExprId>,
    /// Inner expressions come before those around them.
    pub(super) uses: Vec<Use>,
    pub(super) stores: Vec<Store>,
    pub(super) unread: Vec<Unread>,
    /// Part of each symbol's identity, so that a change of it counts as a change of the definition.
    pub(super) symbol_marks: Vec<u32>,
    #[serde(skip)]
    pub(super) tables: OnceLock<Tables>,
    #[serde(skip)]
    pub(super) identities: OnceLock<Vec<Option<u64>>>,
}

/// How a definition takes part in resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// A file, or a module inside one. With a value, it stands for the module found there.
    Module,
    /// A scope that any file may add to.
    Namespace,
    Type,
    /// Another name for its `declared` type.
    Alias,
    TypeParameter,
    /// Members declared away from their type, which is its `declared`.
    Extension,
    /// An object literal or a type without a name.
    Record,
    Variant,
    Function,
    Macro,
    Variable,
    /// A name for its value, which comes from elsewhere.
    Import,
    /// A name that only other modules see.
    Export,
    /// A node that names nothing, such as an import statement.
    Statement,
}

impl Role {
    pub fn has_members(self) -> bool {
        matches!(
            self,
            Role::Type | Role::Extension | Role::Record | Role::Variant
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Definition {
    pub name: NameId,
    pub role: Role,
    pub flags: Flags,
    /// The definition written around it. The file is its own parent.
    pub parent: DefId,
    /// Its node, as an index into the file's symbols.
    pub symbol: Option<u32>,
    /// A variable's type, a function's result, or what an alias or extension is for.
    pub declared: Option<ExprId>,
    /// A variable's initialiser, or what a function returns or yields.
    pub value: Option<ExprId>,
    /// A value of the type that is expected where a lambda or record is written. For a static
    /// function with a receiver, a value of the type that it extends.
    pub context: Option<ExprId>,
    pub condition: Condition,
    pub parameters: List,
    /// Each is an [`Expr::Definition`].
    pub type_parameters: List,
    /// Supertypes, or a type parameter's bounds.
    pub supertypes: List,
    pub decorators: List,
}

/// What may leave a definition out of the default build.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Condition {
    /// A written condition that is off by default.
    pub written: Option<NameId>,
    /// The macros that it is written in, as an [`Expr::Both`]. One of them may be flagged
    /// `DISABLES`.
    pub macros: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: NameId,
    pub flags: Flags,
    pub declared: Option<ExprId>,
    pub default: Option<ExprId>,
}

impl Parameter {
    /// The index that stands for a lambda's receiver.
    pub const RECEIVER: u32 = u32::MAX;
}

/// A place where an edge may start.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Use {
    /// For [`EdgeKind::Calls`], the whole call.
    pub expr: ExprId,
    pub kind: EdgeKind,
    /// The innermost definition around it.
    pub from: DefId,
    pub at: Position,
}

/// A name that may be called in a part of the file that could not be read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Unread {
    pub name: NameId,
    /// The innermost definition around it.
    pub from: DefId,
    pub at: Position,
}

/// An assignment to a member, an item or a variable that is no local.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Store {
    pub target: ExprId,
    pub value: ExprId,
    pub from: DefId,
    pub at: Position,
}

impl Facts {
    pub fn stores(&self) -> &[Store] {
        &self.stores
    }

    /// Whether an expression's form lets it be a function, or hold one.
    pub fn may_hold_function(&self, id: ExprId) -> bool {
        match self.expr(id) {
            Expr::Labelled(_, inner) => self.may_hold_function(inner),
            Expr::Collection { items, .. } => !items.is_empty(),
            expr => !matches!(
                expr,
                Expr::Unknown
                    | Expr::Nothing
                    | Expr::Literal { .. }
                    | Expr::Template { .. }
                    | Expr::Sum(..)
                    | Expr::Typed(_)
            ),
        }
    }

    /// Makes them those of a file in another's language. Nothing may have been looked up in them.
    pub fn adopt(&mut self, other: &Facts) {
        (self.family_hash, self.ignores_case) = (other.family_hash, other.ignores_case);
    }

    pub fn name(&self, name: NameId) -> &str {
        let start = name
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.name_ends[before]);
        &self.name_text[start as usize..self.name_ends[name.index()] as usize]
    }

    pub fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id.index()]
    }

    pub fn definitions(&self) -> impl Iterator<Item = (DefId, &Definition)> {
        self.definitions
            .iter()
            .enumerate()
            .map(|(index, definition)| (DefId::new(index), definition))
    }

    /// A definition and those around it, ending with the file.
    pub fn enclosing(&self, id: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(id), |&id| {
            (id != DefId::FILE).then(|| self.definition(id).parent)
        })
    }

    /// The symbol that owns what is written in a definition.
    pub fn symbol_around(&self, id: DefId) -> u32 {
        self.enclosing(id)
            .find_map(|id| self.definition(id).symbol)
            .unwrap_or(0)
    }

    pub fn parameters(&self, id: DefId) -> &[Parameter] {
        self.definition(id).parameters.of(&self.parameters)
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.index()]
    }

    /// The definition that an expression is, such as a lambda.
    pub fn defined(&self, id: ExprId) -> Option<&Definition> {
        match self.expr(id) {
            Expr::Definition(id) => Some(self.definition(id)),
            _ => None,
        }
    }

    pub fn list(&self, list: List) -> &[ExprId] {
        list.of(&self.lists)
    }

    pub fn uses(&self) -> &[Use] {
        &self.uses
    }

    pub fn unread(&self) -> &[Unread] {
        &self.unread
    }

    /// Whether an expression may be made of one of a function's parameters. A record may be.
    pub fn carries_parameter(&self, id: ExprId, function: DefId) -> bool {
        let mut waiting: SmallVec<[ExprId; 16]> = smallvec![id];
        for _ in 0..CARRIER_LIMIT {
            let Some(id) = waiting.pop() else { break };
            match self.expr(id) {
                Expr::Parameter { function: own, .. } if own == function => return true,
                Expr::Definition(id) if self.definition(id).role == Role::Record => return true,
                Expr::Labelled(_, inner) | Expr::Fallback(inner, _) => waiting.push(inner),
                Expr::Sum(left, right) => waiting.extend([right, left]),
                Expr::Template { parts: list, .. }
                | Expr::Either(list)
                | Expr::Call {
                    arguments: list, ..
                }
                | Expr::New {
                    arguments: list, ..
                } => waiting.extend(self.list(list).iter().rev().copied()),
                _ => {}
            }
        }
        false
    }

    /// The functions around a call whose parameters it may be handed.
    pub fn handing_to(&self, call: &Use) -> impl Iterator<Item = DefId> {
        self.enclosing(call.from).filter(move |&id| {
            call.kind == EdgeKind::Calls
                && !self.definition(id).parameters.is_empty()
                && self.carries_parameter(call.expr, id)
        })
    }

    /// The last name of what an expression mentions, calls or applies: `save` in `repo.save(x)`.
    pub fn last_name(&self, id: ExprId) -> Option<NameId> {
        match self.expr(id) {
            Expr::Name { name, .. }
            | Expr::Member { name, .. }
            | Expr::Builtin(name)
            | Expr::Module(name) => Some(name),
            Expr::Definition(id) => {
                Some(self.definition(id).name).filter(|&name| name != NameId::EMPTY)
            }
            Expr::Call { callee: inner, .. }
            | Expr::New { class: inner, .. }
            | Expr::Apply { base: inner, .. } => {
                // What a call returns has no name of its own.
                (!matches!(self.expr(inner), Expr::Call { .. }))
                    .then(|| self.last_name(inner))
                    .flatten()
            }
            _ => None,
        }
    }

    /// Copies each vector, since the allocator shrinks no block that is over half full.
    pub(super) fn shrink(&mut self) {
        self.name_text = self.name_text.clone();
        self.name_ends = self.name_ends.clone();
        self.definitions = self.definitions.clone();
        self.parameters = self.parameters.clone();
        self.exprs = self.exprs.clone();
        self.lists = self.lists.clone();
        self.uses = self.uses.clone();
        self.stores = self.stores.clone();
        self.symbol_marks = self.symbol_marks.clone();
    }

    /// Roughly the bytes that it takes in memory, with the tables that are built on first use.
    pub fn weight(&self) -> usize {
        self.name_text.len()
            + self.name_ends.len() * 12
            + self.definitions.len() * (size_of::<Definition>() + 48)
            + size_of_val(&*self.parameters)
            + size_of_val(&*self.exprs)
            + size_of_val(&*self.lists)
            + size_of_val(&*self.uses)
            + size_of_val(&*self.unread)
    }
}
