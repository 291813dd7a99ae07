//! Expressions into meanings and values.

use super::evaluator::{ALTERNATIVES_LIMIT, ValueList};
use super::value::{Candidate, Found, Meaning, Name, Site, Value};
use super::{Evaluator, Unit};
use crate::extract::Parameter;
use crate::extract::{Expr, Flags, List, Operation, Role, Space};

/// How many items of a literal collection are looked at for the type of its elements.
const SAMPLED_ITEMS: usize = 8;

impl<'a> Evaluator<'a> {
    pub fn meaning(&mut self, site: Site<'a>) -> Meaning<'a> {
        match site.expr() {
            Expr::Name { space, .. } | Expr::Member { space, .. } => {
                if let Some(&known) = self.memo.meanings.get(&site) {
                    return known;
                }
                self.memo.meanings.insert(site, Meaning::UNKNOWN);
                let meaning = self
                    .nested(|this| this.meaning_in(site, space))
                    .flatten()
                    .map_or(Meaning::UNKNOWN, |meaning| self.of_arity(site, meaning, 0));
                self.memo.meanings.insert(site, meaning);
                meaning
            }
            Expr::Definition(id) => {
                let def = self.def(site.unit, id);
                Meaning::Found(
                    self.arena
                        .alloc(self.found(&[Candidate { def, bindings: &[] }])),
                )
            }
            _ => Meaning::Value(self.value(site)),
        }
    }

    /// What an expression means when its last name is taken in the given space, if anything.
    pub fn meaning_in(&mut self, site: Site<'a>, space: Space) -> Option<Meaning<'a>> {
        // A stub's names are seen from wherever it was asked for.
        let asking = if site.is_stub() {
            self.asking
        } else {
            site.unit
        };
        let outer = std::mem::replace(&mut self.asking, asking);
        let meaning = self.find_meaning(site, space);
        self.asking = outer;
        meaning
    }

    fn find_meaning(&mut self, site: Site<'a>, space: Space) -> Option<Meaning<'a>> {
        match site.expr() {
            Expr::Name { name, scope, .. } => {
                let scope = self.def(site.unit, scope);
                self.look_up(scope, site.spell(name), space)
            }
            Expr::Member { object, name, .. } => {
                let value = self.value(site.site(object));
                let member = self.member(value, site.spell(name), space);
                let is_ours = matches!(member, Some(Meaning::Found(_) | Meaning::Either(_)));
                // What a variable holds may lack a member that the variable has been given.
                let variable = (!is_ours)
                    .then(|| self.variable_named(site.site(object)))
                    .flatten()
                    .filter(|variable| variable.node().is_some());
                variable
                    .and_then(|variable| {
                        self.find_member(
                            Value::Instance(variable, &[]),
                            site.spell(name),
                            space,
                            false,
                        )
                        .meaning
                    })
                    .or(member)
            }
            _ => Some(self.meaning(site)),
        }
    }

    pub fn value(&mut self, site: Site<'a>) -> Value<'a> {
        if let Some(&known) = self.memo.values.get(&site) {
            return known;
        }
        self.memo.values.insert(site, Value::Unknown);
        let value = self
            .nested(|this| this.evaluate(site))
            .unwrap_or(Value::Unknown);
        self.memo.values.insert(site, value);
        value
    }

    pub fn values(&mut self, site: Site<'a>, list: List) -> ValueList<'a> {
        site.sites(list).map(|item| self.value(item)).collect()
    }

    fn evaluate(&mut self, site: Site<'a>) -> Value<'a> {
        let unit = site.unit;
        match site.expr() {
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Name { space, .. } | Expr::Member { space, .. } => match self.meaning(site) {
                Meaning::Found(found)
                    if found.first().is(Flags::SINGLETON) && space != Space::Type =>
                {
                    Value::Instance(found.first(), &[])
                }
                meaning => match self.implicit_callee(site) {
                    Some(callee) => self.result(callee),
                    None => self
                        .descriptor(site, meaning)
                        .and_then(|held| self.protocol(unit, Operation::Describe, held))
                        .unwrap_or_else(|| self.value_of(meaning)),
                },
            },
            Expr::Definition(_) => {
                let meaning = self.meaning(site);
                self.value_of(meaning)
            }
            Expr::Call { .. } | Expr::New { .. } => self.call_value(site),
            Expr::Labelled(label, inner) => Value::Labelled(
                self.arena
                    .alloc((site.spell(label), self.value(site.site(inner)))),
            ),
            Expr::Spread(inner) => {
                let all = self.value(site.site(inner));
                self.operate(unit, Operation::Element, all)
            }
            Expr::Local(inner) => self.value(site.site(inner)),
            Expr::This(id) => Value::This(self.def(unit, id)),
            Expr::Super(id) => Value::Super(self.def(unit, id)),
            Expr::Parameter {
                function,
                index: Parameter::RECEIVER,
            } => {
                let function = self.def(unit, function);
                self.lambda_receiver(function).unwrap_or(Value::Nothing)
            }
            Expr::Parameter { function, index } => {
                let function = self.def(unit, function);
                self.parameter_value(function, index as usize)
            }
            Expr::Expected { call, index } => self.expected(site.site(call), index as usize),
            Expr::Module(specifier) => self.module(unit, site.facts().name(specifier)),
            Expr::Root => self.namespace(unit, "", unit.facts.root()),
            Expr::Parent(inner) => match self.value(site.site(inner)) {
                Value::Module(module) => self.parent_module(module),
                _ => Value::Unknown,
            },
            Expr::Builtin(name) => {
                let instance = self.builtin(unit, site.spell(name), &[]);
                self.type_of(instance)
            }
            Expr::Literal { of, .. } | Expr::Template { of, .. } => {
                self.builtin(unit, site.spell(of), &[])
            }
            Expr::Collection { of, items } => self.collection(site, site.spell(of), items),
            Expr::Sum(left, right) => {
                let operands = [self.value(site.site(left)), self.value(site.site(right))];
                self.sum(unit, operands)
            }
            Expr::Tuple(items) => {
                let items = self.values(site, items);
                Value::Tuple(self.slice(&items))
            }
            Expr::Typed(class) => self.typed(site.site(class)),
            Expr::TypeOf(inner) => {
                let instance = self.value(site.site(inner));
                self.type_of(instance)
            }
            Expr::Apply { base, arguments } => self.apply(site.site(base), arguments),
            Expr::Signature { parameters, result } => {
                let parameters: ValueList = site
                    .sites(parameters)
                    .map(|parameter| self.typed(parameter))
                    .collect();
                let result = self.arena.alloc(self.typed(site.site(result)));
                self.type_of(Value::Signature(self.slice(&parameters), result))
            }
            Expr::Either(values) => {
                let values = self.values(site, values);
                self.either(&values)
            }
            Expr::Both(values) => {
                let values = self.values(site, values);
                Value::Both(self.slice(&values))
            }
            Expr::Fallback(first, second) => self.fallback(site.site(first), site.site(second)),
            Expr::Operate(operation, inner) => {
                let value = self.value(site.site(inner));
                self.operate(unit, operation, value)
            }
            Expr::Nth(inner, index) => {
                let whole = self.value(site.site(inner));
                self.nth(unit, whole, index as usize)
            }
            Expr::Variant { value, variant } => self.matched(site.site(value), site.site(variant)),
        }
    }

    /// An assigned value says more than a declared type only if it is a plain instance of the
    /// project's.
    fn fallback(&mut self, assigned: Site<'a>, declared: Site<'a>) -> Value<'a> {
        match self.value(assigned) {
            value @ Value::Instance(def, _) if !def.is_stub() => value,
            value @ (Value::Unknown | Value::Nothing) => Some(self.value(declared))
                .filter(|declared| *declared != Value::Nothing)
                .unwrap_or(value),
            value
                if matches!(
                    assigned.expr(),
                    Expr::Operate(Operation::Guard, _)
                        | Expr::Parameter {
                            index: Parameter::RECEIVER,
                            ..
                        }
                ) =>
            {
                value
            }
            value => Some(self.value(declared))
                .filter(|declared| declared.is_known())
                .unwrap_or(value),
        }
    }

    fn collection(&mut self, site: Site<'a>, of: Name<'a>, items: List) -> Value<'a> {
        if of.text.is_empty() {
            return Value::Unknown;
        }
        let Value::Instance(stub, _) = self.builtin(site.unit, of, &[]) else {
            return self.builtin(site.unit, of, &[]);
        };
        let mut values: ValueList = site
            .sites(items)
            .take(SAMPLED_ITEMS)
            .map(|item| self.value(item))
            .collect();
        // What is unseen, or is put into an empty collection later, may be anything.
        if values.is_empty() || site.sites(items).nth(SAMPLED_ITEMS).is_some() {
            values.push(Value::Unknown);
        }
        let item = self.either(&values);
        let arguments: ValueList = match self.type_parameters(stub).len() {
            2 => (0..2)
                .map(|index| self.nth(site.unit, item, index))
                .collect(),
            _ => smallvec::smallvec![item],
        };
        Value::Instance(stub, self.slice(&arguments))
    }

    /// A string if either operand is one. Otherwise the wider of two built-in numbers.
    fn sum(&mut self, unit: &'a Unit, operands: [Value<'a>; 2]) -> Value<'a> {
        let names = operands.map(|operand| self.builtin_name(operand));
        let widens = |from, to| {
            unit.semantics
                .conversions
                .iter()
                .any(|&(name, wider)| name == from && wider.contains(&to))
        };
        match names {
            [Some(left), _] if left == unit.semantics.string_type => operands[0],
            [_, Some(right)] if right == unit.semantics.string_type => operands[1],
            [Some(left), Some(right)] => operands[usize::from(widens(left, right))],
            _ => Value::Unknown,
        }
    }

    pub fn value_of(&mut self, meaning: Meaning<'a>) -> Value<'a> {
        let found = match meaning {
            Meaning::Value(value) => return value,
            Meaning::Either(meanings) => {
                let values: ValueList = meanings
                    .iter()
                    .map(|&meaning| self.value_of(meaning))
                    .collect();
                return self.either(&values);
            }
            Meaning::Found(found) => found,
        };
        let first = found.candidates[0];
        let def = first.def;
        if let Some(rule) = found.rule {
            let value = self.value_of(Meaning::Found(self.arena.alloc(Found {
                rule: None,
                ..*found
            })));
            return self.inferred(def.unit, rule, value);
        }
        if let Some(&result) = found.result {
            return result;
        }
        match def.role() {
            Role::Function if def.is(Flags::GETTER) => self.result(first),
            Role::Function | Role::Macro => Value::Function(found),
            Role::Variable => self.variable_value(found.candidates),
            // Parts of one type, such as an interface that is declared twice.
            Role::Type if found.candidates.len() > 1 => {
                let parts: ValueList = found
                    .candidates
                    .iter()
                    .map(|part| Value::Instance(part.def, &[]))
                    .collect();
                self.type_of(Value::Both(self.slice(&parts)))
            }
            Role::Type => self.type_of(Value::Instance(def, &[])),
            Role::Record => Value::Instance(def, &[]),
            Role::Alias => {
                let instance = self.alias(first, &[]);
                self.type_of(instance)
            }
            Role::TypeParameter => {
                let instance = self.substitute(Value::Generic(def), first.bindings);
                self.type_of(instance)
            }
            Role::Variant => Value::Instance(self.parent(def), &[]),
            Role::Module => self
                .written_value(def)
                .map_or(Value::Module(def), |elsewhere| self.value(elsewhere)),
            Role::Namespace => {
                self.namespace(def.unit, def.name().text, def.facts().namespace(def.id))
            }
            Role::Extension | Role::Import | Role::Export | Role::Statement => Value::Unknown,
        }
    }

    /// Its declared type, or else anything that it is given.
    fn variable_value(&mut self, candidates: &[Candidate<'a>]) -> Value<'a> {
        if let Some((declared, bindings)) = candidates
            .iter()
            .find_map(|one| Some((one.def.declared()?, one.bindings)))
        {
            let value = self.typed(declared);
            // A marker such as `Final` says nothing of the type.
            if value != Value::Unknown || !declared.semantics().types_are_values {
                return self.substitute(value, bindings);
            }
        }
        let mut values = ValueList::new();
        for candidate in candidates.iter().take(ALTERNATIVES_LIMIT * 4) {
            let def = candidate.def;
            let value = match (
                self.written_value(def),
                def.sites(def.get().decorators).next(),
            ) {
                (Some(written), _) => self.value(written),
                // Swift: `@Environment(Cart.self) var cart`.
                (None, Some(decorator)) => self.given(decorator, Value::Nothing),
                (None, None) => Value::Nothing,
            };
            let value = self.owned(value, def);
            values.push(self.substitute(value, candidate.bindings));
        }
        self.either(&values)
    }

    /// A value that a pattern has matched against a variant or a class.
    fn matched(&mut self, value: Site<'a>, variant: Site<'a>) -> Value<'a> {
        let meaning = self.meaning(variant);
        let def = match (meaning, self.value_of(meaning)) {
            (Meaning::Found(found), _) if found.first().role() == Role::Variant => found.first(),
            (_, Value::Type(&class)) => match self.concrete(class) {
                Value::Instance(def, _) => def,
                _ => return Value::Unknown,
            },
            _ => return Value::Unknown,
        };
        let owner = if def.role() == Role::Variant {
            self.parent(def)
        } else {
            def
        };
        let value = self.value(value);
        let arguments = value
            .alternatives()
            .iter()
            .find_map(|&value| self.as_instance_of(value, owner));
        Value::Instance(def, arguments.unwrap_or_default())
    }
}
