//! What a language tells resolution: where its modules are, and how its names and types behave.

use std::sync::OnceLock;

use super::{Probe, Unit};
use crate::extract::{Operation, Syntax, extract};
use crate::model::{FileId, Rule, resources};

/// Where a module is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    File(FileId),
    /// A folder whose members are the modules in it.
    Folder(String),
    /// A namespace directly under the root, such as a Go package.
    Namespace(String),
    /// The module that holds the importing one and lies in no other.
    Outermost,
    /// A dependency or a part of the language.
    External,
    /// Not found, though it may be the project's.
    Unknown,
}

/// How one of several functions of the same name is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overloading {
    /// The first whose parameters fit. They are views of one function, and hide inherited ones.
    FirstFit,
    /// The best fit among one type's own.
    BestOwn,
    /// The best fit, inherited ones too. One whose parameters cannot fit is never the target.
    BestFit,
}

/// A generic of the standard library that is really syntax, as `Union[A, B]` is.
#[derive(Clone, Copy)]
pub enum TypeForm {
    Either,
    Tuple,
    /// A list of parameters and a result.
    Signature,
    /// The type itself, and not an instance.
    Class,
}

/// How a test framework fills in parameters: each takes the value of the provider function of its
/// name.
pub struct Injection {
    /// The decorator that marks a provider.
    pub decorator: &'static str,
    /// What the names of the other functions that take such parameters start with.
    pub consumer_prefix: &'static str,
    /// The file whose providers serve its folder and those below.
    pub shared_file: &'static str,
}

/// Two families whose classes each can use, when the languages on both sides say so.
pub struct Bridge {
    /// The family on the other side.
    pub family: &'static str,
    /// What marks the edges that cross.
    pub rule: Rule,
}

/// Declarations, in the language itself, of the standard types that carry project types through
/// them.
pub struct Stubs {
    syntax: &'static Syntax,
    /// From the package's root, or empty where a language has none.
    path: &'static str,
    unit: OnceLock<Unit>,
}

impl Stubs {
    pub const fn new(syntax: &'static Syntax, path: &'static str) -> Stubs {
        Stubs {
            syntax,
            path,
            unit: OnceLock::new(),
        }
    }

    /// What the language's own extractor finds wrong with them.
    pub fn problems(&self) -> Vec<crate::model::Problem> {
        extract(self.syntax, "", resources::text(self.path)).problems
    }
}

/// Start from [`Semantics::new`] and set what differs.
pub struct Semantics {
    pub stubs: &'static Stubs,
    /// The external modules whose members are looked for in the stubs, with the modules inside
    /// them.
    pub stub_modules: &'static [&'static str],
    /// The stub that every type inherits from.
    pub root_type: Option<&'static str>,
    /// The built-in type of a string.
    pub string_type: &'static str,
    pub type_forms: &'static [(&'static str, TypeForm)],
    /// For each operation, the chains of methods that perform it. The first that a value has is
    /// used.
    pub protocols: &'static [(Operation, &'static [&'static str])],
    /// The stubs that wrap the result of an `async` function and of a generator.
    pub async_type: Option<&'static str>,
    pub generator_type: Option<&'static str>,
    /// Whether an `async` function's declared result leaves the wrapper out.
    pub declares_awaited: bool,
    /// The built-in types that have no subtypes, each with the types that it converts to, nearest
    /// first.
    pub conversions: &'static [(&'static str, &'static [&'static str])],

    /// Finds the module that a file's import names.
    pub locate: fn(probe: &mut Probe, from: &str, specifier: &str) -> Located,
    /// Finds a module that is a member of a package's file or folder.
    pub locate_member: Option<fn(probe: &mut Probe, package: &str, name: &str) -> Located>,
    /// Gives the name of a file's module, and the files that may declare it, likeliest first.
    pub locate_parents: for<'p> fn(probe: &mut Probe, from: &'p str) -> (&'p str, Vec<FileId>),
    /// Finds the module that a name means when nothing declares it.
    pub locate_name: Option<fn(probe: &mut Probe, from: &str, name: &str) -> Located>,
    /// Whether one file can see what another declares as `GLOBAL`.
    pub sees_globals: fn(probe: &mut Probe, from: &str, declaring: &str) -> bool,
    /// Whether a name that nothing declares belongs to the language. If not, it may be the
    /// project's.
    pub is_builtin: fn(name: &str) -> bool,
    pub injection: Option<Injection>,
    pub bridge: Option<Bridge>,

    /// Whether other modules see only what is exported.
    pub explicit_exports: bool,
    /// Whether a module hides the names of those around it.
    pub sealed_modules: bool,
    /// Whether a dotted name may lead through namespaces that any file adds to.
    pub has_namespaces: bool,
    /// Whether code in a namespace sees the names of those around it.
    pub nested_namespaces: bool,
    /// Whether files see names through `#include`.
    pub has_includes: bool,
    /// Whether members may be declared away from their type.
    pub has_extensions: bool,
    /// Whether those are the type's own in every way: they overload, override and construct as the
    /// others do.
    pub open_types: bool,
    /// Whether a signature only announces a function, whose body is written elsewhere.
    pub has_prototypes: bool,
    /// Whether naming a function calls it, and so calling a field without arguments only reads it.
    pub uniform_access: bool,
    /// Whether labels are part of a function's name, and are written in the order of its
    /// parameters.
    pub ordered_labels: bool,
    /// Whether a static function with a receiver is a member of the receiver's type wherever its
    /// class is in scope.
    pub extension_methods: bool,
    /// The name of the aliases that attach a class's such functions, where its being in scope is
    /// not enough.
    pub attachment: Option<&'static str>,
    /// Whether a type's fields, though not its methods, are in scope in its methods.
    pub implicit_fields: bool,
    /// Whether a type meets a contract just by having its methods.
    pub implicit_contracts: bool,
    /// Whether a type's members are in scope in its methods, without a receiver.
    pub implicit_members: bool,
    /// Whether at least its constants and nested types are.
    pub implicit_constants: bool,
    /// Whether a class has only its static methods, and not its instances'.
    pub strict_statics: bool,
    /// Whether a lambda's type may give it a receiver, whose members are then in scope.
    pub lambda_receivers: bool,
    /// Whether a type's members are in scope in its body, outside its methods.
    pub body_sees_members: bool,
    /// Whether a field and a method may share a name.
    pub separate_methods: bool,
    /// Whether a variable may stand for a type.
    pub types_are_values: bool,
    /// Whether a function with no declared result has that of what it returns.
    pub infers_results: bool,
    /// Whether calling a variable that holds a known function is a call of that function.
    pub follows_variables: bool,
    /// Whether calling a type constructs one, and is no conversion.
    pub call_constructs: bool,
    /// Whether a lambda can stand for a contract that has one abstract method.
    pub functional_contracts: bool,
    /// Whether the first of several results that are asked of a single value is that value.
    pub first_is_whole: bool,
    pub overloading: Overloading,
    /// The name under which constructors are found.
    pub constructor: Option<&'static str>,
    /// The member by which a type converts to or from others without a word being written.
    pub conversion_member: Option<&'static str>,
    /// The member that calling an instance runs.
    pub call_member: Option<&'static str>,
}

impl Semantics {
    pub const fn new(stubs: &'static Stubs) -> Semantics {
        Semantics {
            stubs,
            stub_modules: &[],
            root_type: None,
            string_type: "String",
            type_forms: &[],
            protocols: &[],
            async_type: None,
            generator_type: None,
            declares_awaited: false,
            conversions: &[],
            locate: |_, _, _| Located::Unknown,
            locate_member: None,
            locate_parents: |_, from| (from, Vec::new()),
            locate_name: None,
            sees_globals: |_, _, _| true,
            is_builtin: |_| true,
            injection: None,
            bridge: None,
            explicit_exports: false,
            sealed_modules: false,
            has_namespaces: false,
            nested_namespaces: false,
            has_includes: false,
            has_extensions: false,
            open_types: false,
            has_prototypes: false,
            uniform_access: false,
            ordered_labels: false,
            extension_methods: false,
            attachment: None,
            implicit_fields: false,
            implicit_contracts: false,
            implicit_members: false,
            implicit_constants: false,
            strict_statics: false,
            lambda_receivers: false,
            body_sees_members: false,
            separate_methods: false,
            types_are_values: false,
            infers_results: false,
            follows_variables: false,
            call_constructs: false,
            functional_contracts: false,
            first_is_whole: false,
            overloading: Overloading::FirstFit,
            constructor: None,
            conversion_member: None,
            call_member: None,
        }
    }

    /// The stubs as a file that has no number, so that they never become nodes.
    pub(super) fn stub_unit(&'static self) -> &'static Unit {
        let Stubs { syntax, path, unit } = self.stubs;
        unit.get_or_init(|| Unit {
            file: Unit::STUBS,
            semantics: self,
            facts: extract(syntax, "", resources::text(path)).facts,
            slots: Vec::new(),
        })
    }
}
