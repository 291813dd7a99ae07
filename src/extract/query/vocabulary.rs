//! The capture names that queries use. `docs/internals/adding-a-language.md` explains each with its parts.

use strum::EnumString;

/// What a pattern's root means. Its capture's prefix says in which [`Table`] the pattern is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Form {
    // Definitions.
    Definition,
    Lambda,
    Record,
    Extension,
    Namespace,
    Package,
    TypeParameter,
    Bound,
    Parameter,
    Entry,
    Supertype,
    Decorator,
    Export,
    /// Gives its flags to the definitions inside it.
    Modified,
    Import,
    // Statements.
    Bind,
    Assign,
    /// An assignment that leaves the type of its subject as it is.
    Store,
    Outer,
    Scope,
    /// Statements without a scope of their own.
    Block,
    Choice,
    Case,
    Return,
    Yield,
    Exit,
    Embedded,

    Ignore,
    /// Means nothing itself, but its children are read.
    Plain,
    // Conditions.
    Narrow,
    Not,
    And,
    /// A condition that holds from here on.
    Assume,
    // Expressions and types.
    Same,
    Name,
    Path,
    Member,
    Call,
    New,
    Labelled,
    Spread,
    Super,
    SelfType,
    Nothing,
    Builtin,
    Literal,
    Template,
    Collection,
    Sum,
    Tuple,
    Cast,
    TypeOf,
    Apply,
    Signature,
    Either,
    Both,
    Operate,
    /// Its value is its subject, on which the rest acts.
    Cascade,
    // Only in binding patterns.
    Field,
    Variant,
    Expression,
    // Only inside imports. A group is also a list of optional parameters inside another.
    All,
    Group,
    Module,
}

/// Where a node stands decides which patterns are tried on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Table {
    /// Statements and expressions. Its captures have no prefix.
    Code,
    /// Falls back to `Code`.
    Type,
    /// The left side of a binding.
    Pattern,
    /// The children of a parameter list.
    Parameters,
    /// The children of a list of type parameters: `@parameters.type_parameter`.
    #[strum(disabled)]
    TypeParameters,
    /// The children of an import.
    Import,
}

impl Table {
    pub const COUNT: usize = 6;
}

/// What a node below a pattern's root is to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    Name,
    Alias,
    /// What a qualified name has before the name, where no scope says it.
    Qualifier,
    Path,
    Module,
    Object,
    Callee,
    Argument,
    TypeArgument,
    Type,
    Value,
    Default,
    Key,
    Item,
    Pattern,
    Parameters,
    Parameter,
    /// A further list of parameters, whose arguments come in a call of the result.
    Curried,
    TypeParameters,
    Receiver,
    Owner,
    Extends,
    Implements,
    /// A supertype for which no edge is made.
    Underlying,
    Modifier,
    Decorator,
    Doc,
    Body,
    Subject,
    Condition,
    Branch,
    Else,
    Code,
    /// Is tested by a predicate or just passed over, and is never read as code. Any capture that
    /// starts with `_`.
    #[strum(disabled)]
    Skip,
}
