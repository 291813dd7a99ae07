//! Type arguments: giving them, putting them in place, and inferring them.

use smallvec::SmallVec;

use super::TypeForm;
use super::evaluator::{Evaluator, ValueList};
use super::value::Found;
use super::value::{Candidate, Def, Meaning, Outside, Site, Value};
use crate::extract::{Expr, Flags, List, Operation, Role, Space};

/// Types nested deeper than this are not followed, so that recursive generics stay cheap.
const TYPE_DEPTH_LIMIT: u32 = 7;

pub type Inferred<'a> = SmallVec<[(Def<'a>, Value<'a>); 4]>;

/// Whether substitution could change a value.
pub fn is_generic(value: Value) -> bool {
    is_generic_within(value, TYPE_DEPTH_LIMIT)
}

fn is_generic_within(value: Value, depth: u32) -> bool {
    let any = |values: &[Value]| {
        values
            .iter()
            .any(|&value| is_generic_within(value, depth - 1))
    };
    match value {
        _ if depth == 0 => false,
        Value::Generic(_) | Value::This(_) | Value::Projection(_) => true,
        Value::Type(inner) | Value::Labelled((_, inner)) => any(&[*inner]),
        Value::Instance(_, parts)
        | Value::Tuple(parts)
        | Value::Either(parts)
        | Value::Both(parts) => any(parts),
        Value::Signature(parameters, result) => any(parameters) || any(&[*result]),
        _ => false,
    }
}

impl<'a> Evaluator<'a> {
    /// Those that it declares. Where variables stand for types, else those that its supertypes are
    /// given.
    pub fn type_parameters(&mut self, def: Def<'a>) -> &'a [Def<'a>] {
        let definition = def.get();
        let is_implied = definition.type_parameters.is_empty();
        if is_implied
            && (definition.supertypes.is_empty() || !def.semantics().types_are_values)
            && def.role() != Role::Variant
        {
            return &[];
        }
        if let Some(&known) = self.memo.type_parameters.get(&def) {
            return known;
        }
        self.memo.type_parameters.insert(def, &[]);
        let mut parameters: SmallVec<[Def; 4]> = SmallVec::new();
        for site in def.sites(definition.type_parameters) {
            if let Expr::Definition(id) = site.expr() {
                parameters.push(self.def(def.unit, id));
            }
        }
        if def.role() == Role::Variant {
            let owner = self.parent(def);
            parameters.extend_from_slice(self.type_parameters(owner));
        }
        let implying = if is_implied {
            definition.supertypes
        } else {
            List::default()
        };
        for supertype in def.sites(implying) {
            let Expr::Apply { arguments, .. } = supertype.expr() else {
                // A model's generic that is extended bare passes its parameters on.
                if let Value::Instance(base, []) = self.typed(supertype)
                    && parameters.is_empty()
                {
                    parameters.extend(
                        self.type_parameters(base)
                            .iter()
                            .copied()
                            .filter(|it| it.is_model()),
                    );
                }
                continue;
            };
            for argument in def.sites(arguments) {
                if let Value::Generic(parameter) = self.typed(argument)
                    && !parameters.contains(&parameter)
                {
                    parameters.push(parameter);
                }
            }
        }
        let parameters = self.slice(&parameters);
        self.memo.type_parameters.insert(def, parameters);
        parameters
    }

    /// Pairs a definition's type parameters with arguments, by position or by label.
    pub fn bind(&mut self, def: Def<'a>, arguments: &[Value<'a>]) -> Inferred<'a> {
        if arguments.is_empty() {
            return Inferred::new();
        }
        let parameters = self.type_parameters(def);
        let pair = |(index, argument): (usize, &Value<'a>)| match *argument {
            Value::Labelled(&(label, value)) => Some((
                *parameters
                    .iter()
                    .find(|parameter| parameter.name() == label)?,
                value,
            )),
            value => Some((*parameters.get(index)?, value)),
        };
        arguments.iter().enumerate().filter_map(pair).collect()
    }

    pub fn substitute(&mut self, value: Value<'a>, bindings: &[(Def<'a>, Value<'a>)]) -> Value<'a> {
        if bindings.is_empty() {
            value
        } else {
            self.substitute_within(value, bindings, TYPE_DEPTH_LIMIT)
        }
    }

    fn substitute_within(
        &mut self,
        value: Value<'a>,
        bindings: &[(Def<'a>, Value<'a>)],
        depth: u32,
    ) -> Value<'a> {
        if !is_generic_within(value, depth) {
            return if depth == 0 { Value::Unknown } else { value };
        }
        let each = |this: &mut Self, values: &[Value<'a>]| -> ValueList<'a> {
            values
                .iter()
                .map(|&value| this.substitute_within(value, bindings, depth - 1))
                .collect()
        };
        match value {
            Value::Generic(def) | Value::This(def) => bindings
                .iter()
                .find(|binding| binding.0 == def)
                .map_or(value, |binding| binding.1),
            Value::Type(&inner) => {
                let inner = each(self, &[inner])[0];
                self.type_of(inner)
            }
            Value::Labelled(&(label, inner)) => {
                Value::Labelled(self.arena.alloc((label, each(self, &[inner])[0])))
            }
            Value::Projection(&(base, name)) => match each(self, &[base])[0] {
                same if same == base => value,
                base => {
                    let class = self.type_of(base);
                    let meaning = self
                        .nested(|this| this.member(class, name, Space::Type))
                        .flatten();
                    let class = meaning.map_or(Value::Unknown, |meaning| self.value_of(meaning));
                    // An outside type's associated type may be one of the project's.
                    if matches!(base, Value::Outside(_)) {
                        Value::Unknown
                    } else {
                        self.instance(class)
                    }
                }
            },
            Value::Signature(parameters, &result) => {
                let (parameters, result) = (each(self, parameters), each(self, &[result])[0]);
                Value::Signature(self.slice(&parameters), self.arena.alloc(result))
            }
            Value::Instance(_, parts)
            | Value::Tuple(parts)
            | Value::Either(parts)
            | Value::Both(parts) => {
                let parts = each(self, parts);
                match value {
                    Value::Instance(def, _) => Value::Instance(def, self.slice(&parts)),
                    Value::Tuple(_) => Value::Tuple(self.slice(&parts)),
                    Value::Both(_) => Value::Both(self.slice(&parts)),
                    _ => self.either(&parts),
                }
            }
            _ => value,
        }
    }

    /// An instance of what an alias stands for.
    pub fn alias(&mut self, alias: Candidate<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        let Some(declared) = alias.def.declared() else {
            return Value::Unknown;
        };
        let mut bindings = self.bind(alias.def, arguments);
        bindings.extend_from_slice(alias.bindings);
        let instance = self.typed(declared);
        self.substitute(instance, &bindings)
    }

    /// What a name means where it is given arguments in brackets.
    pub fn generic_meaning(&mut self, base: Site<'a>, arguments: List) -> Meaning<'a> {
        match base.expr() {
            Expr::Name { space, .. } | Expr::Member { space, .. }
                if base.semantics().types_differ_by_arity =>
            {
                let meaning = self.nested(|this| this.meaning_in(base, space)).flatten();
                meaning.map_or(Meaning::UNKNOWN, |meaning| {
                    self.of_arity(base, meaning, base.facts().list(arguments).len())
                })
            }
            _ => self.meaning(base),
        }
    }

    /// Of the types of one name, those with a number of type parameters.
    pub fn of_arity(&self, site: Site<'a>, meaning: Meaning<'a>, arity: usize) -> Meaning<'a> {
        let Meaning::Found(
            found @ Found {
                candidates: [_, _, ..],
                ..
            },
        ) = meaning
        else {
            return meaning;
        };
        if !site.semantics().types_differ_by_arity || found.first().role() == Role::Function {
            return meaning;
        }
        let has_arity =
            |one: &Candidate| one.def.facts().list(one.def.get().type_parameters).len() == arity;
        let kept: SmallVec<[Candidate; 4]> =
            found.candidates.iter().copied().filter(has_arity).collect();
        if kept.is_empty() {
            return meaning;
        }
        Meaning::Found(self.arena.alloc(Found {
            candidates: self.slice(&kept),
            ..*found
        }))
    }

    /// `base[arguments]`: a generic type's instance, or else an item of a collection.
    pub fn apply(&mut self, base: Site<'a>, arguments: List) -> Value<'a> {
        let meaning = self.generic_meaning(base, arguments);
        let class = self.value_of(meaning);
        let is_type = |value: &Value| matches!(value, Value::Type(_));
        let alias = match meaning {
            Meaning::Found(found) if found.first().role() == Role::Alias => {
                Some(found.candidates[0])
            }
            _ => None,
        };
        if alias.is_none() && !class.alternatives().iter().any(is_type) {
            return match class {
                Value::Function(_) => class,
                // It may be a generic type, or a table that holds anything.
                Value::Outside(outside)
                    if !outside.is_result
                        && !outside.last_name().starts_with(char::is_uppercase) =>
                {
                    self.outside_result(outside)
                }
                Value::Outside(outside) if !outside.is_result && !outside.is_instance => {
                    let arguments: ValueList =
                        base.sites(arguments).map(|it| self.typed(it)).collect();
                    self.wrapping(outside, &arguments)
                }
                Value::Outside(&Outside { hint: None, .. }) => class,
                _ => self.operate(base.unit, Operation::Item, class),
            };
        }
        let mut instances: ValueList = base
            .sites(arguments)
            .map(|argument| self.typed(argument))
            .collect();
        let instance = match (alias, self.instance(class)) {
            (Some(alias), _) => self.alias(alias, &instances),
            (_, Value::Instance(def, [])) => {
                match def
                    .semantics()
                    .type_forms
                    .iter()
                    .find(|form| def.is_stub() && form.0 == def.name().text)
                {
                    Some((_, TypeForm::Either)) => self.either(&instances),
                    // `tuple[T, ...]` has any length.
                    Some((_, TypeForm::Tuple)) if instances.last() == Some(&Value::Nothing) => {
                        Value::Instance(def, self.slice(&instances[..1]))
                    }
                    Some((_, TypeForm::Tuple)) => Value::Tuple(self.slice(&instances)),
                    Some((_, TypeForm::Class)) => {
                        self.type_of(instances.first().copied().unwrap_or(Value::Unknown))
                    }
                    Some((_, TypeForm::Result)) => match instances.first() {
                        Some(&Value::Generic(_)) | None => Value::Unknown,
                        Some(&callee) => self.result_of_calling(callee),
                    },
                    Some((_, TypeForm::Awaited)) => self.operate(
                        base.unit,
                        Operation::Await,
                        instances.first().copied().unwrap_or(Value::Unknown),
                    ),
                    Some((_, TypeForm::Signature)) => {
                        let result = self.arena.alloc(instances.pop().unwrap_or(Value::Unknown));
                        let listed = base.sites(arguments).next().map(Site::expr);
                        let items = if let Some(Expr::Collection { items, .. }) = listed {
                            items
                        } else {
                            List::default()
                        };
                        let parameters: ValueList =
                            base.sites(items).map(|item| self.typed(item)).collect();
                        Value::Signature(self.slice(&parameters), result)
                    }
                    None => Value::Instance(def, self.slice(&instances)),
                }
            }
            (_, Value::Both(parts)) => {
                let arguments = self.slice(&instances);
                let give = |part: &Value<'a>| {
                    if let Value::Instance(def, []) = *part {
                        Value::Instance(def, arguments)
                    } else {
                        *part
                    }
                };
                Value::Both(self.slice(&parts.iter().map(give).collect::<ValueList>()))
            }
            (_, other) => other,
        };
        self.type_of(instance)
    }

    /// Learns what the type parameters in `pattern` are, from a value of that type.
    pub fn unify(&mut self, pattern: Value<'a>, actual: Value<'a>, inferred: &mut Inferred<'a>) {
        self.unify_within(pattern, actual, inferred, TYPE_DEPTH_LIMIT);
    }

    fn unify_within(
        &mut self,
        pattern: Value<'a>,
        actual: Value<'a>,
        inferred: &mut Inferred<'a>,
        depth: u32,
    ) {
        if matches!(actual, Value::Unknown | Value::Nothing) || !is_generic_within(pattern, depth) {
            return;
        }
        let depth = depth - 1;
        match (pattern, actual) {
            (Value::Generic(parameter), _) => {
                match inferred.iter_mut().find(|binding| binding.0 == parameter) {
                    Some(binding) if binding.1.is_known() => return,
                    Some(binding) => binding.1 = actual,
                    None => inferred.push((parameter, actual)),
                }
                for bound in parameter.sites(parameter.get().supertypes) {
                    let bound = self.typed(bound);
                    self.unify_within(bound, actual, inferred, depth);
                }
            }
            (Value::Either(patterns) | Value::Both(patterns), _) => {
                // `T | List<T>` is given a list as a list.
                let (bare, shaped): (ValueList, ValueList) = patterns
                    .iter()
                    .copied()
                    .partition(|pattern| matches!(pattern, Value::Generic(_)));
                shaped
                    .into_iter()
                    .chain(bare)
                    .for_each(|pattern| self.unify_within(pattern, actual, inferred, depth));
            }
            (_, Value::Either(values)) => values
                .iter()
                .for_each(|&value| self.unify_within(pattern, value, inferred, depth + 1)),
            (Value::Type(&pattern), Value::Type(&actual)) => {
                self.unify_within(pattern, actual, inferred, depth)
            }
            (Value::Tuple(patterns), Value::Tuple(items)) => {
                patterns.iter().zip(items).for_each(|(&pattern, &item)| {
                    self.unify_within(pattern, item, inferred, depth)
                });
            }
            (Value::Instance(def, patterns), _)
                if !matches!(actual, Value::Function(_) | Value::Signature(..)) =>
            {
                let Some(arguments) = self.as_instance_of(actual, def) else {
                    return self.unify_shape(def, patterns, actual, inferred, depth);
                };
                let given = self.bind(def, arguments);
                for (parameter, pattern) in self.bind(def, patterns) {
                    if let Some(&(_, argument)) =
                        given.iter().find(|binding| binding.0 == parameter)
                    {
                        self.unify_within(pattern, argument, inferred, depth);
                    }
                }
            }
            (Value::Instance(..) | Value::Signature(..), _) => {
                if let Some((_, result)) = self
                    .signature_of(pattern)
                    .filter(|signature| is_generic(signature.1))
                {
                    let actual = self.result_of_calling(actual);
                    self.unify_within(result, actual, inferred, depth);
                }
            }
            _ => {}
        }
    }

    /// Matches a record or a module against a model's interface, field by field.
    fn unify_shape(
        &mut self,
        shape: Def<'a>,
        arguments: &[Value<'a>],
        actual: Value<'a>,
        inferred: &mut Inferred<'a>,
        depth: u32,
    ) {
        for field in self.shape_of(shape) {
            if let Some(declared) = field.declared()
                && let Some(member) = self.member(actual, field.name(), Space::Value)
            {
                let (pattern, bindings) = (self.typed(declared), self.bind(shape, arguments));
                let (pattern, value) = (self.substitute(pattern, &bindings), self.value_of(member));
                self.unify_within(pattern, value, inferred, depth);
            }
        }
    }

    /// Whether two types are certainly not the same.
    pub fn differ(&mut self, one: Value<'a>, other: Value<'a>) -> bool {
        let each = |this: &mut Self, ones: &[Value<'a>], others: &[Value<'a>]| {
            this.nested(|this| {
                ones.iter()
                    .zip(others)
                    .any(|(&one, &other)| this.differ(one, other))
            })
            .unwrap_or(false)
        };
        match (self.concrete(one), self.concrete(other)) {
            (Value::Instance(one, ones), Value::Instance(other, others)) if one == other => {
                each(self, ones, others)
            }
            (Value::Instance(one, _), Value::Instance(other, _)) => {
                one.role() != Role::Record || other.role() != Role::Record
            }
            (Value::Outside(one), Value::Outside(other)) => {
                !one.is_result && !other.is_result && one.last_name() != other.last_name()
            }
            (Value::Instance(def, _), Value::Outside(outside))
            | (Value::Outside(outside), Value::Instance(def, _)) => {
                !outside.is_result
                    && def.role() != Role::Record
                    && !def.is(Flags::CONTRACT | Flags::TRANSPARENT)
            }
            (Value::Tuple(ones), Value::Tuple(others)) => {
                ones.len() != others.len() || each(self, ones, others)
            }
            (Value::Tuple(_) | Value::Signature(..), Value::Instance(..) | Value::Outside(_))
            | (Value::Instance(..) | Value::Outside(_), Value::Tuple(_) | Value::Signature(..)) => {
                true
            }
            _ => false,
        }
    }
}
