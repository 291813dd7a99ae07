//! What a call reaches.

use smallvec::SmallVec;

use super::BareMembers;
use super::evaluator::{Evaluator, ValueList};
use super::overloads::Choice;
use super::overloads::gives_way;
use super::value::{Candidate, Def, Found, Meaning, Outside, Site, Value};
use super::{ImplicitCalls, Objects};
use crate::extract::{Expr, Flags, List, Operation, Role, Space};
use crate::model::Rule;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Unknown,
    /// Several definitions fit.
    Several,
    Outside(&'a Outside<'a>),
    Function(Callee<'a>),
    /// A new instance, of a class or of a variant, with the constructor that runs.
    New {
        instance: Value<'a>,
        def: Def<'a>,
        constructor: Option<Callee<'a>>,
    },
    /// A value taken as another type.
    Conversion(Value<'a>),
    /// A field that is read by a call without arguments.
    Read(Value<'a>),
    /// A value that is called, with its signature where it declares one.
    Value(Value<'a>, Option<Callee<'a>>),
    /// What a variable or field holds.
    Through(Def<'a>, &'a Target<'a>),
    /// What a value was inferred to be, where the call does not name it: a parameter's, a field's
    /// or a call's.
    Held(&'a Target<'a>),
    /// What a hint leads to.
    Inferred(Rule, &'a Target<'a>),
    /// One for each value that the receiver may have.
    Either(&'a [Target<'a>]),
}

#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub candidate: Candidate<'a>,
    /// How many arguments come before its first parameter: 1 when the receiver is passed as one.
    pub skipped: usize,
    pub has_twins: bool,
}

pub struct CallParts<'a> {
    pub callee: Site<'a>,
    pub arguments: List,
    /// Whether it is written as a construction: `new Cart()`.
    pub is_new: bool,
}

impl<'a> CallParts<'a> {
    /// The callee without its type arguments.
    pub fn named(&self) -> Site<'a> {
        match self.callee.expr() {
            Expr::Apply { base, .. } => self.callee.site(base),
            _ => self.callee,
        }
    }
}

/// Anything that is no call is taken for its own callee.
pub fn parts(call: Site) -> CallParts {
    let (callee, arguments) = match call.expr() {
        Expr::Call { callee, arguments }
        | Expr::New {
            class: callee,
            arguments,
            ..
        } => (call.site(callee), arguments),
        _ => (call, List::default()),
    };
    CallParts {
        callee,
        arguments,
        is_new: matches!(call.expr(), Expr::New { .. }),
    }
}

/// Whether a local only gives a name to a module or to one of its members, as a `require` inside a
/// function does.
fn is_imported(site: Site) -> bool {
    match site.expr() {
        Expr::Member { object: inner, .. } | Expr::Operate(Operation::Await, inner) => {
            is_imported(site.site(inner))
        }
        Expr::Either(values) => captured(site, values).is_some_and(is_imported),
        // Nor is a function that is written for it a mere value, or the class that a method was
        // called on.
        expr => matches!(
            expr,
            Expr::Module(_) | Expr::TypeOf(_) | Expr::Definition(_)
        ),
    }
}

/// The one value of a local that a nested function reads.
fn captured(site: Site, values: List) -> Option<Site> {
    match *site.facts().list(values) {
        [only] if only < site.id => Some(site.site(only)),
        _ => None,
    }
}

/// Whether an expression only names something.
fn is_path(site: Site) -> bool {
    match site.expr() {
        Expr::Member { object: inner, .. } | Expr::Operate(Operation::Await, inner) => {
            is_path(site.site(inner))
        }
        Expr::Either(values) => captured(site, values).is_some_and(is_path),
        expr => {
            matches!(
                expr,
                Expr::Name { .. }
                    | Expr::Module(_)
                    | Expr::Definition(_)
                    | Expr::This(_)
                    | Expr::TypeOf(_)
            )
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn target(&mut self, call: Site<'a>) -> Target<'a> {
        if let Some(&known) = self.memo.targets.get(&call) {
            return known;
        }
        self.memo.targets.insert(call, Target::Unknown);
        let target = self
            .nested(|this| this.find_target(call))
            .unwrap_or(Target::Unknown);
        self.memo.targets.insert(call, target);
        target
    }

    fn find_target(&mut self, call: Site<'a>) -> Target<'a> {
        let callee = parts(call).callee;
        match callee.expr() {
            Expr::Local(inner) => {
                let value = self.value(call.site(inner));
                self.held_target(value, is_imported(call.site(inner)), call)
            }
            Expr::Apply { base, .. } => match self.meaning(call.site(base)) {
                Meaning::Found(found) if found.rule.is_some() => {
                    self.target_of(Meaning::Found(found), call)
                }
                Meaning::Found(found) if found.first().role() == Role::Function => {
                    let found = self.with_type_arguments(found, call);
                    self.function_target(&found, call)
                }
                meaning @ Meaning::Value(Value::Unknown | Value::Outside(_)) => {
                    self.target_of(meaning, call)
                }
                _ => match self.value(callee) {
                    class @ Value::Type(_) => self.value_target(class, call),
                    item => self.held_target(item, false, call),
                },
            },
            Expr::Name { .. }
            | Expr::Member { .. }
            | Expr::Definition(_)
            | Expr::Builtin(_)
            | Expr::Super(_)
            | Expr::TypeOf(_) => {
                let meaning = self.meaning(callee);
                self.target_of(meaning, call)
            }
            _ => {
                let value = self.value(callee);
                self.held_target(value, is_path(callee), call)
            }
        }
    }

    fn with_type_arguments(&mut self, found: &Found<'a>, call: Site<'a>) -> Found<'a> {
        let Expr::Apply { arguments, .. } = parts(call).callee.expr() else {
            return *found;
        };
        let arguments: ValueList = call
            .sites(arguments)
            .map(|argument| self.typed(argument))
            .collect();
        let give = |one: &Candidate<'a>| {
            let bindings = [&self.bind(one.def, &arguments), one.bindings].concat();
            Candidate {
                def: one.def,
                bindings: self.slice(&bindings),
            }
        };
        let candidates: SmallVec<[Candidate; 4]> = found.candidates.iter().map(give).collect();
        Found {
            candidates: self.slice(&candidates),
            ..*found
        }
    }

    fn target_of(&mut self, meaning: Meaning<'a>, call: Site<'a>) -> Target<'a> {
        let found = match meaning {
            Meaning::Value(value) => return self.value_target(value, call),
            Meaning::Either(meanings) => {
                let targets: SmallVec<[Target; 2]> = meanings
                    .iter()
                    .map(|&meaning| self.target_of(meaning, call))
                    .collect();
                return Target::Either(self.slice(&targets));
            }
            Meaning::Found(found) => found,
        };
        let def = found.first();
        if let Some(rule) = found.rule {
            let plain = self.arena.alloc(Found {
                rule: None,
                ..*found
            });
            return Target::Inferred(
                rule,
                self.arena
                    .alloc(self.target_of(Meaning::Found(plain), call)),
            );
        }
        if let Some(&result) = found.result {
            return Target::Through(def, self.arena.alloc(Target::Read(result)));
        }
        match def.role() {
            Role::Function | Role::Macro if !def.is(Flags::GETTER) => {
                self.function_target(found, call)
            }
            Role::Variant => {
                let constructor = Some(Callee {
                    candidate: found.candidates[0],
                    skipped: 0,
                    has_twins: false,
                });
                Target::New {
                    instance: Value::Instance(self.parent(def), &[]),
                    def,
                    constructor,
                }
            }
            Role::Variable | Role::Function
                if def.is(Flags::CALLED_TO_READ)
                    || (found.result.is_some() && found.rule.is_none()) =>
            {
                Target::Through(def, self.arena.alloc(Target::Read(self.value_of(meaning))))
            }
            Role::Type if def.is(Flags::SINGLETON) && def.semantics().call_member.is_some() => {
                self.object_target(def, call)
            }
            Role::Variable | Role::Function => {
                let value = self.value_of(meaning);
                // Kotlin: in `val module = module { … }`, the variable cannot be what is called.
                if gives_way(call)
                    && self.signature_of(value).is_none()
                    && self.call_signature(value, call).is_none()
                    && let Some(target @ Target::Function(_)) = self.target_instead(found, call)
                {
                    return target;
                }
                let shown = found
                    .candidates
                    .iter()
                    .map(|candidate| candidate.def)
                    .find(|def| def.node().is_some());
                // Only another name for something, as `const { read } = require(…)` is, stands for
                // that thing.
                let is_field = def.facts().definition(def.get().parent).role == Role::Type
                    && !matches!(value, Value::Type(_));
                let is_plain = found.candidates.len() == 1
                    && def.get().declared.is_none()
                    && !def.is(Flags::ASSIGNED)
                    && !is_field;
                let is_alias = is_plain && self.written_value(def).is_some_and(is_path);
                Target::Through(
                    shown.unwrap_or(def),
                    self.arena.alloc(self.held_target(value, is_alias, call)),
                )
            }
            _ => {
                let value = self.value_of(meaning);
                self.value_target(value, call)
            }
        }
    }

    /// A variable's value is the target only where the language follows variables, and it can be
    /// nothing else.
    fn held_target(&mut self, value: Value<'a>, is_alias: bool, call: Site<'a>) -> Target<'a> {
        match value {
            Value::Function(_) | Value::Type(_) | Value::Module(_) | Value::Outside(_)
                if call.semantics().follows_variables =>
            {
                let target = self.value_target(value, call);
                if is_alias {
                    target
                } else {
                    Target::Held(self.arena.alloc(target))
                }
            }
            _ => Target::Value(value, self.call_signature(value, call)),
        }
    }

    fn value_target(&mut self, value: Value<'a>, call: Site<'a>) -> Target<'a> {
        match value {
            Value::Unknown | Value::Nothing => Target::Unknown,
            Value::Outside(outside) => Target::Outside(outside),
            Value::Function(found) => self.function_target(found, call),
            Value::Module(module) => self
                .whole(module)
                .map_or(Target::Unknown, |whole| self.held_target(whole, true, call)),
            Value::Super(_) => self
                .constructor(value, call)
                .map_or(Target::Value(Value::Unknown, None), Target::Function),
            Value::Type(&instance) if !parts(call).is_new && !call.semantics().call_constructs => {
                Target::Conversion(instance)
            }
            Value::Type(&instance) => match self.concrete(instance) {
                Value::Instance(def, _) | Value::Both(&[Value::Instance(def, _), ..]) => {
                    let fields = Callee {
                        candidate: Candidate { def, bindings: &[] },
                        skipped: 0,
                        has_twins: false,
                    };
                    // Parameters on the class itself are its first constructor.
                    let primary = Some(fields).filter(|&fields| {
                        !def.get().parameters.is_empty() && self.takes_count(fields, call)
                    });
                    let constructor = match primary {
                        Some(primary) if self.contender(primary, call).is_some() => Some(primary),
                        _ => self.constructor(instance, call).or(primary),
                    };
                    Target::New {
                        instance,
                        def,
                        constructor,
                    }
                }
                Value::Outside(outside) => Target::Outside(outside),
                _ => Target::Conversion(instance),
            },
            _ => Target::Value(value, self.call_signature(value, call)),
        }
    }

    /// Calling an object runs its member for that, or else constructs the class of its name.
    fn object_target(&mut self, object: Def<'a>, call: Site<'a>) -> Target<'a> {
        let parent = self.parent(object);
        let class = self
            .children(parent, object.name().hash)
            .find(|other| other.role() == Role::Type && *other != object);
        match (
            self.call_signature(Value::Instance(object, &[]), call),
            class,
        ) {
            (Some(callee), None) => Target::Function(callee),
            (Some(callee), Some(_)) if self.takes_count(callee, call) => Target::Function(callee),
            (_, Some(class)) => self.value_target(self.type_of(Value::Instance(class, &[])), call),
            (None, None) => Target::Through(object, &Target::Read(Value::Unknown)),
        }
    }

    fn function_target(&mut self, found: &Found<'a>, call: Site<'a>) -> Target<'a> {
        let mut choice = self.overload(found, call);
        if matches!(choice, Choice::None) {
            if let Some(target) = self.target_instead(found, call) {
                return target;
            }
            if found.outside.is_none()
                && gives_way(call)
                && let Some(only) = self.only_by_count(found, call)
            {
                choice = Choice::One(only);
            }
        }
        match choice {
            Choice::One(callee)
                if parts(call).is_new
                    && callee.candidate.def.semantics().objects == Objects::Patched =>
            {
                let def = callee.candidate.def;
                Target::New {
                    instance: Value::Instance(def, &[]),
                    def,
                    constructor: None,
                }
            }
            Choice::One(callee) => Target::Function(callee),
            Choice::Several => Target::Several,
            Choice::None => found.outside.map_or(Target::Unknown, |outside| {
                Target::Outside(self.outside_member(outside, found.first().name()))
            }),
        }
    }

    /// What a call reaches when none of the functions that it found takes its arguments.
    fn target_instead(&mut self, found: &Found<'a>, call: Site<'a>) -> Option<Target<'a>> {
        let mut others: SmallVec<[Meaning; 2]> =
            self.extension_instead(found, call).into_iter().collect();
        // Kotlin: `get(1)` in a lambda passes over the receiver's `get()` for that of the class around.
        if let Expr::Name { name, scope, space } = parts(call).named().expr()
            && call.semantics().bare_members == BareMembers::AllAndLambdaReceivers
        {
            for id in call.facts().enclosing(scope) {
                let around = self.def(call.unit, id);
                let meaning = self.look_up(around, call.spell(name), space);
                others.extend(meaning.filter(|meaning| {
                    meaning.first() != Some(found.first()) && !others.contains(meaning)
                }));
            }
        }
        // Kotlin: then a property of that name may hold a function.
        if call.semantics().bare_members == BareMembers::AllAndLambdaReceivers
            && found.first().role() == Role::Function
            && let Some(property @ Meaning::Found(holder)) =
                self.meaning_in(parts(call).named(), Space::Value)
            && holder.first().role() == Role::Variable
        {
            let value = self.value_of(property);
            if self.signature_of(value).is_some() {
                return Some(Target::Through(
                    holder.first(),
                    self.arena.alloc(Target::Value(value, None)),
                ));
            }
        }
        others.into_iter().find_map(|other| match other {
            Meaning::Found(other) if other.first().role() == Role::Function => {
                let other = self.with_type_arguments(other, call);
                match self.overload(&other, call) {
                    Choice::One(callee) => Some(Target::Function(callee)),
                    Choice::Several => Some(Target::Several),
                    Choice::None => None,
                }
            }
            Meaning::Found(class) if class.first().role() == Role::Type => {
                Some(self.target_of(other, call))
            }
            Meaning::Value(Value::Outside(outside)) => Some(Target::Outside(outside)),
            _ => Some(Target::Unknown),
        })
    }

    fn constructor(&mut self, instance: Value<'a>, call: Site<'a>) -> Option<Callee<'a>> {
        let name = call.word(call.semantics().constructor?);
        let Meaning::Found(found) = self
            .find_member(instance, name, Space::Callee, false)
            .meaning?
        else {
            return None;
        };
        // A class's constructors hide those that it inherits.
        let first = found.first();
        let class = self.parent(first);
        let own = found
            .candidates
            .iter()
            .take_while(|one| self.is_member_of(one.def, class))
            .count()
            .max(1);
        let own = Found {
            candidates: &found.candidates[..own],
            outside: None,
            ..*found
        };
        match self.overload(&own, call) {
            Choice::One(callee) => Some(callee),
            Choice::None if gives_way(call) => self.only_by_count(&own, call),
            _ => None,
        }
    }

    /// The function that a name runs just by being written.
    pub fn implicit_callee(&mut self, site: Site<'a>) -> Option<Candidate<'a>> {
        let is_read = matches!(
            site.expr(),
            Expr::Name {
                space: Space::Value,
                ..
            } | Expr::Member {
                space: Space::Value,
                ..
            }
        );
        let is_called = match site.semantics().implicit_calls {
            ImplicitCalls::None => false,
            ImplicitCalls::Members => matches!(site.expr(), Expr::Member { .. }),
            ImplicitCalls::All => true,
        };
        if !is_read || !is_called {
            return None;
        }
        let Meaning::Found(found) = self.meaning(site) else {
            return None;
        };
        found
            .candidates
            .iter()
            .copied()
            .find(|Candidate { def, .. }| {
                def.role() == Role::Function
                    && def
                        .facts()
                        .parameters(def.id)
                        .iter()
                        .all(|parameter| parameter.flags.contains(Flags::OPTIONAL))
            })
    }

    /// The member that runs when an instance is called.
    fn call_signature(&mut self, value: Value<'a>, call: Site<'a>) -> Option<Callee<'a>> {
        if !value.is_known() {
            return None;
        }
        let name = call.word(call.semantics().call_member?);
        let Meaning::Found(found) = self
            .find_member(value, name, Space::Callee, false)
            .meaning?
        else {
            return None;
        };
        if let Choice::One(callee) = self.overload(found, call) {
            Some(callee)
        } else {
            None
        }
    }
}
