//! What a call gives.

use super::calls::{Callee, Target, parts};
use super::evaluator::{Evaluator, ValueList};
use super::generics::{Inferred, is_generic};
use super::value::{Candidate, Def, Meaning, Site, Value};
use super::{AsyncResult, ImplicitCalls};
use crate::extract::{Expr, Flags, Operation};

impl<'a> Evaluator<'a> {
    pub fn call_value(&mut self, call: Site<'a>) -> Value<'a> {
        let target = self.target(call);
        self.target_value(target, call)
    }

    fn target_value(&mut self, target: Target<'a>, call: Site<'a>) -> Value<'a> {
        match target {
            Target::Unknown => self.given(call, Value::Unknown),
            Target::Inferred(rule, &inner) => {
                let value = self.target_value(inner, call);
                self.inferred(call.unit, rule, value)
            }
            Target::Several => self.shared_result(call),
            Target::Outside(outside) if parts(call).is_new => self.outside_instance(outside),
            Target::Outside(outside) => {
                let result = self.outside_result(outside);
                self.given(call, result)
            }
            Target::Conversion(value) | Target::Read(value) => value,
            Target::Through(_, &Target::Value(value, None))
                if call.semantics().implicit_calls != ImplicitCalls::None
                    && parts(call).arguments.is_empty() =>
            {
                value
            }
            Target::Through(_, &inner) | Target::Held(&inner) => self.target_value(inner, call),
            Target::Either(targets) => {
                let values: ValueList = targets
                    .iter()
                    .map(|&target| self.target_value(target, call))
                    .collect();
                self.either(&values)
            }
            // Dart: `getIt<Cart>()`, where the locator is a variable.
            Target::Value(Value::Unknown | Value::Outside(_), None)
                if matches!(parts(call).callee.expr(), Expr::Apply { .. }) =>
            {
                self.given(call, Value::Unknown)
            }
            Target::Value(value, None) => self.result_of_calling(value),
            Target::Function(callee) | Target::Value(_, Some(callee)) => {
                let declared = self.declared_result(callee.candidate.def);
                if !is_generic(declared) {
                    return declared;
                }
                let bindings = self.infer(callee, call, true);
                self.substitute(declared, &bindings)
            }
            Target::New {
                instance: Value::Instance(def, []),
                constructor: Some(constructor),
                ..
            } if !self.type_parameters(def).is_empty() => {
                let bindings = self.infer(constructor, call, true);
                let inferred = |parameter: &Def<'a>| {
                    bindings
                        .iter()
                        .find(|binding| binding.0 == *parameter)
                        .map_or(Value::Unknown, |binding| binding.1)
                };
                let arguments: ValueList = self.type_parameters(def).iter().map(inferred).collect();
                Value::Instance(def, self.slice(&arguments))
            }
            Target::New { instance, .. } => instance,
        }
    }

    /// The result of overloads that could not be told apart, if they all have the same.
    fn shared_result(&mut self, call: Site<'a>) -> Value<'a> {
        let results: ValueList = match (
            self.memo.rivals.get(&call).copied(),
            self.meaning(parts(call).named()),
        ) {
            (Some(rivals), _) => rivals
                .iter()
                .map(|&rival| self.target_value(Target::Function(rival), call))
                .collect(),
            (None, Meaning::Found(found)) => found
                .candidates
                .iter()
                .map(|&candidate| self.result(candidate))
                .collect(),
            _ => return Value::Unknown,
        };
        if results.iter().all(|result| *result == results[0]) {
            results[0]
        } else {
            Value::Unknown
        }
    }

    /// What a function gives when nothing is known of its arguments.
    pub fn result(&mut self, function: Candidate<'a>) -> Value<'a> {
        let declared = self.declared_result(function.def);
        self.substitute(declared, function.bindings)
    }

    /// What a function gives, in terms of its own and its owner's type parameters.
    pub fn declared_result(&mut self, function: Def<'a>) -> Value<'a> {
        let semantics = function.semantics();
        let is_lambda = function.name().text.is_empty();
        let (mut result, is_declared) = match function.declared() {
            Some(declared) => (self.declared_or_returned(function, declared), true),
            None if function.is(Flags::CONSTRUCTS) => (Value::This(self.parent(function)), true),
            None if semantics.infers_results || is_lambda => {
                // What a placeholder returns says nothing of its overrides.
                let returned = self
                    .written_value(function)
                    .map_or(Value::Nothing, |returned| self.value(returned));
                (
                    if returned == Value::Nothing {
                        Value::Unknown
                    } else {
                        returned
                    },
                    false,
                )
            }
            None => (Value::Nothing, true),
        };
        let wrapper = match semantics.async_result {
            _ if function.is(Flags::GENERATOR) && is_declared => None,
            _ if function.is(Flags::GENERATOR) => semantics.generator_type,
            AsyncResult::Implied(wrapper) if function.is(Flags::ASYNC) => Some(wrapper),
            AsyncResult::Written(wrapper) if function.is(Flags::ASYNC) && !is_declared => {
                result = self.operate(function.unit, Operation::Await, result);
                Some(wrapper)
            }
            _ => None,
        };
        if let Some(wrapper) = wrapper {
            result = self.builtin(function.unit, function.word(wrapper), &[result]);
        }
        result
    }

    /// A model's generic that is declared bare takes its arguments from the body. Laravel:
    /// `function author(): BelongsTo { return $this->belongsTo(User::class); }`.
    fn declared_or_returned(&mut self, function: Def<'a>, declared: Site<'a>) -> Value<'a> {
        let declared = self.typed(declared);
        if let Value::Instance(class, []) = declared
            && class.is_model()
            && let Some(returned) = self.written_value(function)
            && let returned @ Value::Instance(same, _) = self.value(returned)
            && same == class
        {
            return returned;
        }
        declared
    }

    /// What calling a value gives, whatever its arguments.
    pub fn result_of_calling(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Function(found) => self.result(found.candidates[0]),
            Value::Type(&instance) => instance,
            Value::Outside(outside) => self.outside_result(outside),
            _ => self
                .signature_of(value)
                .map_or(Value::Unknown, |signature| signature.1),
        }
    }

    /// What a call's arguments say of the callee's type parameters. Lambdas come last, since their
    /// parameters depend on the others; and they are left out when it is their parameters that are
    /// sought.
    pub fn infer(
        &mut self,
        callee: Callee<'a>,
        call: Site<'a>,
        with_lambdas: bool,
    ) -> Inferred<'a> {
        let def = callee.candidate.def;
        let mut inferred: Inferred = callee.candidate.bindings.into();
        let arguments = parts(call).arguments;
        let is_lambda = |argument: Site| match argument.expr() {
            Expr::Definition(id) => argument.facts().definition(id).context.is_some(),
            _ => false,
        };
        for lambdas in [false, true]
            .into_iter()
            .take(1 + usize::from(with_lambdas))
        {
            let count = call.facts().list(arguments).len();
            for index in 0..count {
                // A model's options come last, and say more than its first argument does.
                let index = if def.is_model() {
                    count - 1 - index
                } else {
                    index
                };
                let Some((parameter, argument)) = self.parameter_for(callee, call, index) else {
                    continue;
                };
                if is_lambda(argument) != lambdas {
                    continue;
                }
                let Some(declared) = parameter.declared else {
                    continue;
                };
                let pattern = self.typed(def.site(declared));
                let wanted_class = pattern
                    .alternatives()
                    .iter()
                    .find(|it| matches!(it, Value::Type(_)));
                if def.is_model()
                    && let Some(&Value::Type(&wanted)) = wanted_class
                    && let Some(class) = self.class_for_model(argument)
                {
                    self.unify(wanted, class, &mut inferred);
                } else if is_generic(pattern) {
                    let actual = self.value(argument);
                    self.unify(pattern, actual, &mut inferred);
                }
            }
        }
        // In `Vec::new()`, `Self` is the type with the arguments that were just inferred.
        let owner = def.get().parent;
        let is_bare = |binding: &(Def<'a>, Value<'a>)| {
            binding.0.id == owner && matches!(binding.1, Value::Instance(_, []))
        };
        if let Some(index) = inferred.iter().position(is_bare) {
            let (owner, bare) = inferred[index];
            let own = self.concrete(Value::This(owner));
            if let (Value::Instance(generic, [_, ..]), Value::Instance(named, _)) = (own, bare)
                && generic == named
            {
                inferred[index].1 = self.substitute(own, &inferred);
            }
        }
        inferred
    }
}
