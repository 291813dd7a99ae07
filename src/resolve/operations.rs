//! What syntax does to a value: looping over it, indexing, awaiting and unpacking it.

use super::evaluator::{Evaluator, ValueList};
use super::names::Defs;
use super::value::{Meaning, Outside, Site, Value};
use super::{Unit, Unpacking};
use crate::extract::{Expr, Flags, Operation, Role, Space};

impl<'a> Evaluator<'a> {
    pub fn operate(&mut self, unit: &'a Unit, operation: Operation, value: Value<'a>) -> Value<'a> {
        match (value, operation) {
            (Value::Nothing, _) => value,
            (Value::Either(values), _) => {
                let results: ValueList = values
                    .iter()
                    .map(|&value| self.operate(unit, operation, value))
                    .collect();
                self.either(&results)
            }
            (
                Value::Outside(
                    outside @ &Outside {
                        hint: Some(hint), ..
                    },
                ),
                _,
            ) => self.operate_hinted(outside, hint, operation),
            (Value::Tuple(items), Operation::Element | Operation::Item) => self.either(items),
            // Awaiting or following what is no future or pointer leaves it as it is.
            (_, Operation::Await | Operation::Target | Operation::Offset) => {
                self.protocol(unit, operation, value).unwrap_or(value)
            }
            _ => self
                .protocol(unit, operation, value)
                .unwrap_or(Value::Unknown),
        }
    }

    /// Performs an operation by the first chain of methods that the value has.
    pub(super) fn protocol(
        &mut self,
        unit: &'a Unit,
        operation: Operation,
        value: Value<'a>,
    ) -> Option<Value<'a>> {
        let mut chains = unit
            .semantics
            .protocols
            .iter()
            .filter(|protocol| protocol.0 == operation);
        let own = chains
            .find_map(|(_, chain)| self.run_chain(unit, operation, chain, value, &mut Defs::new()));
        own.or_else(|| self.model_operation(operation, value))
    }

    /// Adds each method that runs to `ran`.
    fn run_chain(
        &mut self,
        unit: &'a Unit,
        operation: Operation,
        chain: &[&'static str],
        value: Value<'a>,
        ran: &mut Defs<'a>,
    ) -> Option<Value<'a>> {
        let stubs = self.stubs(unit);
        chain.iter().try_fold(value, |receiver, method| {
            let name = stubs.word(method);
            let meaning = match operation {
                Operation::Deref | Operation::Target | Operation::Offset => {
                    self.find_member(receiver, name, Space::Callee, false)
                        .meaning
                }
                _ => self
                    .nested(|this| this.member(receiver, name, Space::Callee))
                    .flatten(),
            };
            match meaning? {
                Meaning::Found(found)
                    if found.first().role() == Role::Function && found.rule.is_none() =>
                {
                    ran.push(found.first());
                    Some(self.result(found.candidates[0]))
                }
                _ => None,
            }
        })
    }

    /// The project's methods that a loop, an index or the like runs.
    pub fn operator_methods(&mut self, site: Site<'a>) -> Defs<'a> {
        let (operation, operand) = match site.expr() {
            Expr::Operate(operation, operand) => (operation, operand),
            Expr::Apply { base, .. } => (Operation::Item, base),
            _ => return Defs::new(),
        };
        let value = self.value(site.site(operand));
        let mut ran = self.methods_run(site.unit, operation, value);
        if operation == Operation::Enter {
            ran.extend(self.methods_run(site.unit, Operation::Exit, value));
        }
        ran
    }

    /// Those that reading a member runs, besides a getter.
    pub fn reading_methods(&mut self, site: Site<'a>, meaning: Meaning<'a>) -> Defs<'a> {
        if let Some(descriptor) = self.descriptor(site, meaning) {
            return self.methods_run(site.unit, Operation::Describe, descriptor);
        }
        match site.expr() {
            Expr::Member { object, .. } if meaning == Meaning::UNKNOWN => {
                let object = self.value(site.site(object));
                self.methods_run(site.unit, Operation::Lack, object)
            }
            _ => Defs::new(),
        }
    }

    /// What a class's field holds, if an instance reads it and it may stand for something else.
    pub fn descriptor(&mut self, site: Site<'a>, meaning: Meaning<'a>) -> Option<Value<'a>> {
        let (Expr::Member { object, .. }, Meaning::Found(found)) = (site.expr(), meaning) else {
            return None;
        };
        let (field, mut protocols) = (found.first(), site.semantics().protocols.iter());
        if found.rule.is_some()
            || field.role() != Role::Variable
            || field.is(Flags::ASSIGNED)
            || !protocols.any(|it| it.0 == Operation::Describe)
            || self.parent(field).role() != Role::Type
        {
            return None;
        }
        let object = site.site(object);
        let is_instance = matches!(self.value(object), Value::Instance(..) | Value::This(_));
        is_instance
            .then(|| self.value_of(meaning))
            .filter(|&value| is_own_instance(value))
    }

    fn methods_run(&mut self, unit: &'a Unit, operation: Operation, value: Value<'a>) -> Defs<'a> {
        let mut ran = Defs::new();
        let chains = unit
            .semantics
            .protocols
            .iter()
            .filter(|it| it.0 == operation);
        for (_, chain) in chains {
            if ran.is_empty() && is_own_instance(value) {
                self.run_chain(unit, operation, chain, value, &mut ran);
            }
        }
        ran
    }

    pub fn nth(&mut self, unit: &'a Unit, whole: Value<'a>, index: usize) -> Value<'a> {
        match whole {
            Value::Tuple(items) => items.get(index).copied().unwrap_or(Value::Unknown),
            Value::Either(values) => {
                let parts: ValueList = values
                    .iter()
                    .map(|&value| self.nth(unit, value, index))
                    .collect();
                self.either(&parts)
            }
            _ if unit.semantics.unpacking == Unpacking::FirstTakesAll => {
                if index == 0 {
                    whole
                } else {
                    Value::Unknown
                }
            }
            Value::Instance(def, _)
                if !def.get().parameters.is_empty() && def.role() != Role::Function =>
            {
                let field = def
                    .facts()
                    .parameters(def.id)
                    .get(index)
                    .map(|parameter| def.spell(parameter.name));
                let meaning = field.and_then(|field| self.member(whole, field, Space::Value));
                meaning.map_or(Value::Unknown, |meaning| self.value_of(meaning))
            }
            // A model writes the fields of a tuple struct by their numbers.
            Value::Instance(def, _) if def.is_model() => {
                let name = def.word(self.arena.alloc_str(&index.to_string()));
                match self.member(whole, name, Space::Value) {
                    Some(field @ Meaning::Found(_)) => self.value_of(field),
                    _ => self.operate(unit, Operation::Element, whole),
                }
            }
            _ => self.operate(unit, Operation::Element, whole),
        }
    }
}

fn is_own_instance(value: Value) -> bool {
    matches!(value, Value::Instance(def, _) | Value::This(def) if !def.is_stub())
}
