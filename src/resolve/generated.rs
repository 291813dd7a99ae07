//! Members that a class lacks, and that a library's model gives it.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::value::{Def, Found, Meaning, Name, Value};
use crate::extract::{Flags, MIXIN, Role, Space};
use crate::libraries::{Generates, Model};
use crate::model::words;

/// What was sought, and not found.
#[derive(Clone, Copy)]
pub struct Missing<'a, 's> {
    pub receiver: Value<'a>,
    pub ancestors: &'s [Value<'a>],
    pub name: Name<'a>,
    pub space: Space,
}

fn is_decorated(def: Def, rule: &Generates) -> bool {
    let mut names = def
        .sites(def.get().decorators)
        .filter_map(|it| def.facts().last_name(it.id));
    names.any(|name| rule.on.has(def.facts().name(name)))
}

impl<'a> Evaluator<'a> {
    pub fn generated_member(&mut self, missing: Missing<'a, '_>) -> Option<Meaning<'a>> {
        let class = missing.ancestors.first()?.class()?;
        if self.memo.is_generating || missing.name.text.starts_with("__") {
            return None;
        }
        // Scala: `export scales.weigh` makes a member of an import.
        if self
            .children(class, missing.name.hash)
            .any(|def| def.role() == Role::Import)
        {
            return self.in_scope(class, missing.name, missing.space, false);
        }
        if let Some(accessor) = self.accessor_across(missing) {
            return Some(accessor);
        }
        if !class.is_stub() {
            if let Some(member) = self.mixed_in_member(class, missing) {
                return Some(member);
            }
            for model in self.models(class.semantics()) {
                for rule in &model.generates {
                    if let Some(member) = self.generate(model, rule, class, missing) {
                        return Some(member);
                    }
                }
            }
        }
        if !missing
            .ancestors
            .iter()
            .any(|it| it.class().is_some_and(Def::is_model))
        {
            return None;
        }
        self.forwarded_member(missing)
    }

    /// Kotlin reads Java's `getLid()` as `lid`, and Java calls Kotlin's `lid` as `getLid()`.
    fn accessor_across(&mut self, missing: Missing<'a, '_>) -> Option<Meaning<'a>> {
        let own = self.asking.semantics;
        let is_foreign = |def: Def| !def.is_stub() && !std::ptr::eq(def.semantics(), own);
        if !own.has_bean_accessors
            || !missing
                .ancestors
                .iter()
                .any(|it| it.class().is_some_and(is_foreign))
        {
            return None;
        }
        let text = missing.name.text;
        let (spelling, space, role) = match (missing.space, text.strip_prefix("get")) {
            (Space::Value, _) => (
                format!("get{}", words::capitalised(text)),
                Space::Callee,
                Role::Function,
            ),
            (Space::Callee, Some(stem)) => (
                stem.get(..1)?.to_lowercase() + &stem[1..],
                Space::Value,
                Role::Variable,
            ),
            _ => return None,
        };
        let name = self.viewer.word(self.arena.alloc_str(&spelling));
        self.memo.is_generating = true;
        let meaning = self
            .find_member(missing.receiver, name, space, false)
            .meaning;
        self.memo.is_generating = false;
        let Meaning::Found(found) = meaning? else {
            return None;
        };
        let first = found.first();
        if !is_foreign(first) || (first.role() != role && !first.is(Flags::GETTER)) {
            return None;
        }
        let result = match role {
            Role::Function => self.result(found.candidates[0]),
            _ => self.value_of(meaning?),
        };
        Some(Meaning::Found(self.arena.alloc(Found {
            result: Some(self.arena.alloc(result)),
            ..*found
        })))
    }

    /// `__forward` says where else members are sought, and `__missing` stands for any method.
    fn forwarded_member(&mut self, missing: Missing<'a, '_>) -> Option<Meaning<'a>> {
        let Missing {
            receiver,
            name,
            space,
            ..
        } = missing;
        if let Some(inner) = self.model_method(receiver, "__forward") {
            let member = self
                .nested(|this| this.member(inner, name, space))
                .flatten();
            if member.is_none_or(|member| member.first().is_some()) {
                return Some(member.unwrap_or(Meaning::UNKNOWN));
            }
        }
        let fallback = self.viewer.word("__missing");
        self.find_member(receiver, fallback, space, false).meaning
    }

    /// Not what the type forwards to, which may be the class that lacks the member.
    fn declared_member(
        &mut self,
        given: Value<'a>,
        missing: Missing<'a, '_>,
    ) -> Option<Meaning<'a>> {
        self.memo.is_generating = true;
        let names = [missing.name, self.viewer.word("__missing")];
        let member = names
            .into_iter()
            .find_map(|name| self.find_member(given, name, missing.space, false).meaning);
        self.memo.is_generating = false;
        member
    }

    /// A member of the class that a doc comment says is mixed in.
    fn mixed_in_member(&mut self, class: Def<'a>, missing: Missing<'a, '_>) -> Option<Meaning<'a>> {
        let mixins = Vec::from_iter(self.children(class, class.facts().hash_text(MIXIN)));
        mixins.into_iter().find_map(|mixin| {
            let inner = self.typed(mixin.declared()?);
            self.declared_member(inner, missing)
        })
    }

    fn generate(
        &mut self,
        model: &Arc<Model>,
        rule: &Generates,
        class: Def<'a>,
        missing: Missing<'a, '_>,
    ) -> Option<Meaning<'a>> {
        let stem = rule.names.stem(missing.name.text)?;
        if (missing.space == Space::Callee) == rule.is_read {
            return None;
        }
        let applies = missing.ancestors.iter().any(|ancestor| match *ancestor {
            Value::Outside(base) => {
                rule.on.has(base.last_name()) && model.packages.iter().any(|it| base.lies_in(it))
            }
            Value::Instance(def, _) => {
                let is_base = def
                    .unit
                    .model
                    .as_ref()
                    .is_some_and(|it| Arc::ptr_eq(it, model));
                (is_base && rule.on.has(def.name().text)) || is_decorated(def, rule)
            }
            _ => false,
        });
        // A field may carry the decorator itself.
        if !applies && rule.from.as_deref() != Some("*") {
            return None;
        }
        if let Some(accessor) = &rule.forwards_to {
            let accessor = self.source_member(accessor, "", class, missing.receiver)?;
            let inner = self.result(accessor.candidates[0]).instance_or_self();
            return self.nested(|this| this.member(inner, missing.name, missing.space))?;
        }
        let given = rule.gives.as_ref().and_then(|name| {
            let top = self.declarations(model, class.semantics())?;
            let given = self.children(top, top.facts().hash_text(name)).next()?;
            Some(Value::Instance(
                given,
                self.slice(&[Value::Instance(class, &[])]),
            ))
        });
        let Some(from) = &rule.from else {
            return self.declared_member(given?, missing);
        };
        let found = self.source_member(from, stem, class, missing.receiver)?;
        if !applies && !is_decorated(found.first(), rule) {
            return None;
        }
        let own = match found.first().role() {
            Role::Function => self.result(found.candidates[0]),
            _ => self.value_of(Meaning::Found(found)),
        };
        let result = match given.unwrap_or(own) {
            class if rule.gives_instance => self.instance(class),
            // A relation is read for its rows, and a setter gives its class.
            value if rule.is_read || given.is_some() => {
                self.model_method(value, "__value").unwrap_or(value)
            }
            value => value,
        };
        let result = Some(&*self.arena.alloc(result));
        Some(Meaning::Found(self.arena.alloc(Found { result, ..*found })))
    }

    /// The member that a generated one stands for, in the spellings that libraries convert between.
    fn source_member(
        &mut self,
        from: &str,
        stem: &str,
        class: Def<'a>,
        receiver: Value<'a>,
    ) -> Option<&'a Found<'a>> {
        let spellings = match from.starts_with('*') {
            true => [stem.to_owned(), cruet::to_camel_case(stem)],
            false => [words::capitalised(stem), cruet::to_pascal_case(stem)],
        };
        self.memo.is_generating = true;
        let found = spellings.iter().find_map(|spelling| {
            let name = class.word(self.arena.alloc_str(&from.replace('*', spelling)));
            match self
                .find_member(receiver, name, Space::Any, false)
                .meaning?
            {
                Meaning::Found(found) if !found.first().is_stub() => Some(found),
                _ => None,
            }
        });
        self.memo.is_generating = false;
        found
    }
}
