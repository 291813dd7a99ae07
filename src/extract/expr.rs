//! Expressions, in one form for all languages. A type is an expression too: one whose value is a
//! type.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use strum::EnumString;

/// Declares an index into one of a file's vectors.
macro_rules! index {
    ($name:ident) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
        )]
        pub struct $name(NonZeroU32);

        impl $name {
            pub const fn new(index: usize) -> $name {
                $name(NonZeroU32::MIN.saturating_add(index as u32))
            }

            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}

index!(NameId);
index!(DefId);
index!(ExprId);

impl NameId {
    /// The name of what has none.
    pub const EMPTY: NameId = NameId::new(0);
}

impl DefId {
    pub const FILE: DefId = DefId::new(0);
}

impl ExprId {
    pub const UNKNOWN: ExprId = ExprId::new(0);
    pub const NOTHING: ExprId = ExprId::new(1);
}

/// A run of items in one of a file's vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct List {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl List {
    pub(super) fn append<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> List {
        let start = pool.len();
        pool.extend(items);
        match pool.len() - start {
            0 => List::default(),
            len => List {
                start: start as u32,
                len: len as u32,
            },
        }
    }

    pub(super) fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.start as usize..][..self.len as usize]
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// What kind of thing a name is expected to mean. Many languages let one name mean several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Space {
    Value,
    /// Something that is being called.
    Callee,
    /// A type, or a module on the way to one.
    Type,
    /// A declared type, and never an alias of one: `struct point`.
    Tag,
    /// The start of the path in a wildcard import, which is not sought through such imports.
    Namespace,
    Macro,
    /// Whatever the name means, as in an import.
    Any,
}

/// Something that syntax does to a value, and that each language defines by the value's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    /// What a loop over it yields.
    Element,
    /// The first of the two things that a loop over it yields.
    Key,
    /// What indexing it gives.
    Item,
    /// The same, where an array or a pointer stands for what it holds.
    Offset,
    Await,
    /// What it holds when it is not an error or empty.
    Unwrap,
    /// What it says of the argument that was tested, when it is the result of a type guard.
    Guard,
    /// What entering it as a context gives.
    Enter,
    /// What leaving it as a context runs.
    Exit,
    /// What it stands for, as a class's field that is read through an instance.
    Describe,
    /// What it gives for a member that it lacks.
    Lack,
    /// What its members are also taken from.
    Deref,
    /// What it points to, when the code says to follow it.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// No value: a null, or a branch that does not end.
    Nothing,
    /// A name that no local hides, as seen from inside a definition.
    Name {
        name: NameId,
        space: Space,
        scope: DefId,
    },
    Member {
        object: ExprId,
        name: NameId,
        space: Space,
    },
    /// Its index is the identity of its value.
    Call {
        callee: ExprId,
        arguments: List,
    },
    /// With a body, it declares an unnamed subtype.
    New {
        class: ExprId,
        arguments: List,
        has_body: bool,
    },
    /// An argument with a label.
    Labelled(NameId, ExprId),
    /// An argument or item that stands for any number of them.
    Spread(ExprId),
    /// A local variable that is being called.
    Local(ExprId),
    /// A definition of this file, such as a lambda, a record or a nested function.
    Definition(DefId),
    /// The receiver, inside a type.
    This(DefId),
    /// The receiver, as an instance of that type's supertypes.
    Super(DefId),
    Parameter {
        function: DefId,
        index: u32,
    },
    /// A value of the type that a call expects of one of its arguments.
    Expected {
        call: ExprId,
        index: u32,
    },
    /// A module, as an import spells it.
    Module(NameId),
    /// The namespace that holds all others.
    Root,
    /// The module around a module.
    Parent(ExprId),
    /// A type of the language itself, which no name in the project hides.
    Builtin(NameId),
    /// A value of a built-in type, with its text if it is a short string.
    Literal {
        of: NameId,
        text: Option<NameId>,
    },
    /// A string made of parts.
    Template {
        of: NameId,
        parts: List,
    },
    /// A built-in collection of the items.
    Collection {
        of: NameId,
        items: List,
    },
    /// Arithmetic on two values, or two strings joined.
    Sum(ExprId, ExprId),
    Tuple(List),
    /// A value of a type.
    Typed(ExprId),
    /// The type of a value.
    TypeOf(ExprId),
    /// A generic with its type arguments, or else an indexed value.
    Apply {
        base: ExprId,
        arguments: List,
    },
    /// The type of a function.
    Signature {
        parameters: List,
        result: ExprId,
    },
    /// One of several.
    Either(List),
    /// All of several at once, as in an intersection of types.
    Both(List),
    /// The first, unless nothing is known of it.
    Fallback(ExprId, ExprId),
    Operate(Operation, ExprId),
    Nth(ExprId, u32),
    /// A value that has matched a variant or a class.
    Variant {
        value: ExprId,
        variant: ExprId,
    },
}
