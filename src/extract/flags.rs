//! Yes-or-no facts about definitions, parameters and patterns. A query sets one with
//! `(#set! name)`.

use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Flags: u64 {
        /// Other modules may use it.
        const EXPORTED = 1 << 0;
        /// Takes its receiver as a written first parameter, which is not among its parameters. On a
        /// member or a call without an object, the object is `this`.
        const RECEIVER = 1 << 1;
        /// Comes from an assignment, not a declaration.
        const ASSIGNED = 1 << 2;
        const PUBLIC = 1 << 3;
        const PRIVATE = 1 << 4;
        const STATIC = 1 << 5;
        /// Is seen only by the files that include its file. A wildcard import that shares private
        /// names too.
        const INCLUDED = 1 << 6;
        const PROTECTED = 1 << 7;
        const INTERNAL = 1 << 8;
        const ASYNC = 1 << 9;
        const ABSTRACT = 1 << 10;
        /// An interface, trait or protocol.
        const CONTRACT = 1 << 11;
        /// A signature. If a function of that name follows with a body, the two are one symbol.
        const SIGNATURE = 1 << 12;
        /// A function that is read like a field, or a field that is called like a function.
        const GETTER = 1 << 13;
        const SETTER = 1 << 14;
        /// Its receiver is the class, not an instance.
        const CLASS_RECEIVER = 1 << 15;
        const GENERATOR = 1 << 16;
        /// A contract that types can meet without naming it, so it is found by the names of its
        /// methods.
        const STRUCTURAL = 1 << 17;
        /// Is found from any file of its language, wherever it is written.
        const GLOBAL = 1 << 18;
        /// Its body is a pattern for code elsewhere, so the names in it are only possible uses.
        const TEMPLATE = 1 << 19;
        /// A parameter that may be left out.
        const OPTIONAL = 1 << 20;
        /// A parameter that takes the remaining arguments.
        const VARIADIC = 1 << 21;
        /// A parameter that takes the remaining labelled arguments.
        const LABELS = 1 << 22;
        /// Exists only as a type, so a value of the same name is something else.
        const TYPE_ONLY = 1 << 23;
        /// Its members are also names of the scope around it, as those of a C enum are.
        const TRANSPARENT = 1 << 24;
        /// A macro that puts the items it is given under a build condition that is off by default.
        const DISABLES = 1 << 25;
        /// A type whose name, as a value, is its one instance.
        const SINGLETON = 1 << 26;
        /// A type that any file may open again and add to.
        const OPEN = 1 << 27;
        /// A function that gives a new instance of the type around it.
        const CONSTRUCTS = 1 << 28;
        /// One of several declarations that together make a type.
        const PARTIAL = 1 << 31;

        // The rest only steer extraction, and are not stored.

        /// Is no node.
        const HIDDEN = 1 << 32;
        /// A function that sees the `this` around it.
        const ARROW = 1 << 33;
        /// A binding that belongs to the whole function, not its block. A supertype that comes
        /// before the earlier ones.
        const HOIST = 1 << 34;
        /// An assignment that declares its target where the function has no such local.
        const DECLARE = 1 << 35;
        /// Opens a scope for its bindings.
        const SCOPED = 1 << 36;
        /// One of the branches is always taken.
        const EXHAUSTIVE = 1 << 37;
        /// A path that starts at the root namespace.
        const ABSOLUTE = 1 << 38;
        const CONSTANT = 1 << 39;
        /// A parameter that is also a field.
        const FIELD = 1 << 40;
        /// A record whose functions are no nodes when it is an argument inside a function.
        const QUIET = 1 << 41;
        /// A declared type that is each remaining argument's, not their list's. An import whose
        /// items are each a module.
        /// A result that takes one more call, of the `@curried` parameters.
        const EACH = 1 << 42;
        /// A member or a call whose object is the subject around it, as in a cascade.
        const SUBJECT = 1 << 52;
        /// A name that is a call unless it is a local.
        const CALLS = 1 << 53;
        /// An index that, when it is a constant and the result is called, names the member
        /// `[constant]`.
        const KEYED = 1 << 54;
    }
}

impl Flags {
    pub(super) fn stored(self) -> Flags {
        Flags::from_bits_truncate(self.bits() & u64::from(u32::MAX))
    }
}
