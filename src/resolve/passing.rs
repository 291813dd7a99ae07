//! What rules ask in order to follow a value: where an argument goes, and what a value may hold.

use smallvec::SmallVec;

use super::calls::{Callee, Target, parts};
use super::value::{Def, Meaning, Name, Site, Value};
use super::{Arguments, Contracts, Inspector};
use crate::extract::{Expr, Flags, Role, Space, special};

/// What the names of dependencies' function types end in.
const FUNCTION_TYPES: [&str; 14] = [
    "Action",
    "Callable",
    "Callback",
    "Consumer",
    "Delegate",
    "Fn",
    "Func",
    "Function",
    "Handler",
    "Listener",
    "Predicate",
    "Props",
    "Runnable",
    "Supplier",
];

/// An argument, and the parameter of the project's that takes it.
pub struct Passing<'a> {
    pub function: Def<'a>,
    pub index: usize,
    /// Set where the argument is one member of that parameter, as a prop is.
    pub member: Option<Name<'a>>,
    pub argument: Site<'a>,
    /// Whether the parameter takes its type from its arguments.
    pub is_untyped: bool,
}

/// What a call runs, as far as the evaluator knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Called {
    /// A function or a class of the project's that it names.
    Named,
    External,
    /// Some value, or nothing that is known.
    Value,
}

impl<'a> Inspector<'_, 'a> {
    pub fn what_is_called(&mut self, call: Site<'a>) -> Called {
        fn judge(target: Target) -> Called {
            match target {
                Target::Function(Callee { candidate, .. }) if candidate.def.is_stub() => {
                    Called::External
                }
                Target::Outside(outside) if !outside.is_result => Called::External,
                Target::Function(_) | Target::New { .. } | Target::Several => Called::Named,
                Target::Conversion(_) | Target::Read(_) => Called::Named,
                Target::Through(_, &inner) | Target::Inferred(_, &inner) => judge(inner),
                Target::Either(targets) if targets.iter().all(|&it| judge(it) == Called::Named) => {
                    Called::Named
                }
                _ => Called::Value,
            }
        }
        judge(self.ask().target(call))
    }

    pub fn passings(&mut self, call: Site<'a>) -> SmallVec<[Passing<'a>; 4]> {
        let mut target = self.ask().target(call);
        while let Target::Through(_, &inner) | Target::Held(&inner) | Target::Inferred(_, &inner) =
            target
        {
            target = inner;
        }
        let arguments = call.sites(parts(call).arguments);
        let has_props = call.semantics().arguments == Arguments::Props;
        let is_tag = has_props
            && arguments
                .clone()
                .any(|it| matches!(it.expr(), Expr::Labelled(..)));
        let (function, callee) = match target {
            Target::Function(callee) | Target::Value(_, Some(callee)) => {
                (callee.candidate.def, Some(callee))
            }
            Target::New {
                constructor: Some(callee),
                ..
            } => (callee.candidate.def, Some(callee)),
            // A tag gives a class its props, whatever its constructor.
            Target::Conversion(Value::Instance(class, _)) if has_props => (class, None),
            _ => return SmallVec::new(),
        };
        if function.is_stub() {
            return SmallVec::new();
        }
        let pass = |(index, argument): (usize, Site<'a>)| {
            let (label, value) = match argument.expr() {
                Expr::Labelled(label, value) => (Some(call.spell(label)), call.site(value)),
                Expr::Spread(value) if has_props => (None, call.site(value)),
                Expr::Spread(_) => return None,
                _ if is_tag => return None,
                _ => (None, argument),
            };
            if has_props && value != argument && (is_tag || index == 0) {
                return Some(Passing {
                    function,
                    index: 0,
                    member: label,
                    argument: value,
                    is_untyped: false,
                });
            }
            let (parameter, _) = self.ask().parameter_for(callee?, call, index)?;
            let parameters = function.facts().parameters(function.id);
            Some(Passing {
                function,
                index: parameters
                    .iter()
                    .position(|it| std::ptr::eq(it, parameter))?,
                member: if parameter.flags.contains(Flags::LABELS) {
                    label
                } else {
                    None
                },
                argument: value,
                is_untyped: parameter.declared.is_none()
                    && !parameter.flags.contains(Flags::VARIADIC),
            })
        };
        arguments.enumerate().filter_map(pass).collect()
    }

    /// Whether a value's type lets it be a function, or a collection or a record with one in it.
    pub fn may_hold_function(&mut self, value: Value<'a>) -> bool {
        let any = |this: &mut Self, values: &[Value<'a>]| {
            values.iter().any(|&it| this.may_hold_function(it))
        };
        match value {
            Value::Unknown | Value::Nothing | Value::Generic(_) => true,
            Value::Function(_) | Value::Signature(..) => true,
            Value::Either(values) | Value::Both(values) | Value::Tuple(values) => any(self, values),
            Value::Outside(outside) => {
                outside.is_result
                    || FUNCTION_TYPES
                        .iter()
                        .any(|end| outside.last_name().ends_with(end))
            }
            Value::Instance(def, _) if def.role() == Role::Record => true,
            Value::Instance(..) if self.is_function(value) => true,
            Value::Instance(def, []) if def.is_stub() => {
                !self.ask().type_parameters(def).is_empty()
            }
            Value::Instance(def, arguments) if def.is_stub() => any(self, arguments),
            Value::Instance(def, _) => {
                def.is(Flags::CONTRACT) && def.semantics().contracts == Contracts::Shaped
            }
            _ => false,
        }
    }

    /// Whether a value can be called: a function, or one of a type with a single method for that.
    pub fn is_function(&mut self, value: Value<'a>) -> bool {
        self.ask().signature_of(value).is_some()
    }

    pub fn parameter_value(&mut self, function: Def<'a>, index: usize) -> Value<'a> {
        self.ask().parameter_value(function, index)
    }

    /// A value of the type that an expression names.
    pub fn typed(&mut self, class: Site<'a>) -> Value<'a> {
        self.ask().typed(class)
    }

    pub fn definition_value(&mut self, def: Def<'a>) -> Value<'a> {
        let meaning = self.meaning_of(def);
        self.ask().value_of(meaning)
    }

    fn meaning_of(&mut self, def: Def<'a>) -> Meaning<'a> {
        let evaluator = self.ask();
        let found = evaluator.found(&[super::value::Candidate { def, bindings: &[] }]);
        Meaning::Found(evaluator.arena.alloc(found))
    }

    pub fn result_of_calling(&mut self, value: Value<'a>) -> Value<'a> {
        self.ask().result_of_calling(value)
    }

    /// What a loop over a value yields, or its items if it cannot be looped over.
    pub fn element(&mut self, beside: Def<'a>, value: Value<'a>) -> Value<'a> {
        self.ask()
            .operate(beside.unit, crate::extract::Operation::Offset, value)
    }

    /// The instances of the class that an argument names: `Cart`, `Cart.class` or `typeof(Cart)`.
    pub fn class_given(&mut self, argument: Site<'a>) -> Option<Value<'a>> {
        self.ask().class_given(argument)
    }

    /// The fields that are written in a class or a record, in order.
    pub fn fields(&mut self, holder: Def<'a>) -> impl Iterator<Item = Def<'a>> + use<'a> {
        self.ask().children(holder, special::FIELDS)
    }

    /// The field of a value that has a name.
    pub fn field_of(&mut self, value: Value<'a>, name: Name<'a>) -> Option<Def<'a>> {
        let field = self.ask().member(value, name, Space::Value)?.first()?;
        (field.role() == Role::Variable && !field.is_stub()).then_some(field)
    }

    /// A value of the type that a record is expected to have, where it is written.
    pub fn expected_of(&mut self, record: Def<'a>) -> Option<Value<'a>> {
        self.ask().expected_of(record)
    }

    /// The methods that one overrides.
    pub fn overridden(&mut self, method: Def<'a>) -> SmallVec<[Def<'a>; 4]> {
        match self.parent(method) {
            owner if owner.role().has_members() => self.ask().overridden(method, owner),
            _ => SmallVec::new(),
        }
    }
}
