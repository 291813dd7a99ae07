//! What a dependency's value probably holds, where no model says. An edge that rests on a hint is
//! inferred, and everything else takes such a value for unknown.

use super::Unit;
use super::calls::parts;
use super::evaluator::{Evaluator, ValueList};
use super::value::{Found, Hint, Meaning, Name, Outside, Site, Value};
use crate::extract::{Expr, Operation, Role, Space};
use crate::model::Rule;

/// The one among some values that is of a type of the project's.
fn only_project_type<'a>(values: &[Value<'a>]) -> Option<Value<'a>> {
    let is_ours = |value: &&Value| match value {
        Value::Instance(def, _) | Value::This(def) => def.role() == Role::Type && !def.is_stub(),
        _ => false,
    };
    let mut ours = values.iter().filter(is_ours);
    let first = ours.next()?;
    ours.all(|other| other == first).then_some(*first)
}

impl<'a> Evaluator<'a> {
    /// A dependency's generic with its arguments: `Data<Cart>`, `Mapped[Cart]`.
    pub fn wrapping(&mut self, outside: &'a Outside<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        // `Data<Arc<Cart>>` holds a cart as well.
        let inner = |argument: &Value<'a>| match *argument {
            Value::Outside(&Outside {
                hint: Some(hint), ..
            }) => hint.value,
            Value::Instance(def, _) if def.is_stub() => self
                .protocol(def.unit, Operation::Deref, *argument)
                .unwrap_or(*argument),
            other => other,
        };
        let held: ValueList = arguments.iter().map(inner).collect();
        let Some(value) = only_project_type(&held) else {
            return Value::Outside(outside);
        };
        // Elsewhere a generic has only the members that it declares.
        let semantics = outside.stubs.semantics();
        let is_direct = semantics.follows_variables
            || semantics
                .protocols
                .iter()
                .any(|protocol| protocol.0 == Operation::Deref);
        let hint = Some(Hint {
            value,
            rule: Rule::WrappedType,
            is_direct,
            is_held: true,
        });
        Value::Outside(self.arena.alloc(Outside { hint, ..*outside }))
    }

    /// What a call gives that is not the project's: `inject(Cart)`, `get<Cart>()`.
    pub fn given(&mut self, call: Site<'a>, result: Value<'a>) -> Value<'a> {
        let (callee, arguments) = (parts(call).callee, parts(call).arguments);
        let mut types = ValueList::new();
        if let Expr::Apply { arguments, .. } = callee.expr() {
            types.extend(call.sites(arguments).map(|argument| self.typed(argument)));
        }
        // Only a path can name a class, so nothing else is evaluated ahead of its time.
        let is_path = |site: &Site| {
            matches!(
                site.expr(),
                Expr::Name { .. } | Expr::Member { .. } | Expr::TypeOf(_) | Expr::Typed(_)
            )
        };
        for argument in call.sites(arguments).take(2).filter(is_path) {
            types.extend(self.class_given(argument));
        }
        let Some(value) = only_project_type(&types) else {
            return result;
        };
        let hint = Hint {
            value,
            rule: Rule::GivenType,
            is_direct: true,
            is_held: true,
        };
        match result {
            Value::Outside(outside) => Value::Outside(self.arena.alloc(Outside {
                hint: Some(hint),
                ..*outside
            })),
            _ => self.hinted(call.unit, hint),
        }
    }

    /// What follows from a hint is no surer than the hint.
    pub fn inferred(&mut self, unit: &'a Unit, rule: Rule, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Unknown | Value::Nothing => Value::Unknown,
            Value::Outside(&Outside { hint: None, .. }) => Value::Unknown,
            Value::Outside(_) => value,
            _ => self.hinted(
                unit,
                Hint {
                    value,
                    rule,
                    is_direct: true,
                    is_held: false,
                },
            ),
        }
    }

    fn hinted(&self, unit: &'a Unit, hint: Hint<'a>) -> Value<'a> {
        let unknown = self.outside(unit, "");
        Value::Outside(self.arena.alloc(Outside {
            is_result: true,
            hint: Some(hint),
            ..*unknown
        }))
    }

    pub fn hinted_member(
        &mut self,
        hint: Hint<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        if !hint.is_direct || space == Space::Type {
            return None;
        }
        match self.nested(|this| this.member(hint.value, name, space))?? {
            Meaning::Found(found) if !found.first().is_stub() => {
                let rule = Some(hint.rule);
                Some(Meaning::Found(self.arena.alloc(Found { rule, ..*found })))
            }
            _ => None,
        }
    }

    /// A wrapper is looped over or awaited for what it holds.
    pub fn operate_hinted(
        &mut self,
        outside: &'a Outside<'a>,
        hint: Hint<'a>,
        operation: Operation,
    ) -> Value<'a> {
        let unit = outside.stubs.unit;
        let value = match operation {
            Operation::Guard | Operation::Key => Value::Unknown,
            _ if hint.is_held => {
                return self.hinted(
                    unit,
                    Hint {
                        is_direct: true,
                        ..hint
                    },
                );
            }
            _ => self.operate(unit, operation, hint.value),
        };
        self.inferred(unit, hint.rule, value)
    }
}
