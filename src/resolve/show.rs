//! A development build says why the uses of one line got their verdicts.

use super::calls::{Target, parts};
use super::evaluator::Evaluator;
use super::value::{Def, In, Site, Value};
use crate::extract::{Expr, show};
use crate::model::EdgeKind;

impl<'a> Evaluator<'a> {
    /// For `CODEGRAPH_SHOW=why:PATH:LINE`: each call's target, and what each step to it came to.
    pub(super) fn show_why(&mut self) {
        let asked = show::asked("why").unwrap_or_default();
        let Some(line) = asked
            .strip_prefix(self.path(self.home))
            .and_then(|it| it.strip_prefix(':'))
        else {
            return;
        };
        let unit = self.home;
        for used in unit.facts.uses() {
            if used.kind == EdgeKind::Calls && line == used.at.line.to_string() {
                self.viewer = In {
                    unit,
                    id: used.from,
                };
                let call = self.viewer.site(used.expr);
                eprintln!("{}", unit.facts.show(call.id));
                self.show_steps(parts(call).callee);
                let target = self.target(call);
                eprintln!("  verdict: {}", self.show_target(target));
            }
        }
    }

    fn show_steps(&mut self, site: Site<'a>) {
        if let Expr::Member { object: inner, .. }
        | Expr::Call { callee: inner, .. }
        | Expr::Apply { base: inner, .. } = site.expr()
        {
            self.show_steps(site.site(inner));
        }
        let value = self.value(site);
        eprintln!(
            "  {} is {}",
            site.facts().show(site.id),
            self.show_value(value)
        );
    }

    fn show_def(&self, def: Def<'a>) -> String {
        let place = match &def.unit.model {
            Some(model) => &format!("the model {}", model.name),
            None if def.is_stub() => "the stubs",
            None => self.path(def.unit),
        };
        format!("{} of {place}", def.facts().show_name(def.id))
    }

    fn show_value(&self, value: Value<'a>) -> String {
        let all = |values: &[Value<'a>]| {
            Vec::from_iter(values.iter().map(|&it| self.show_value(it))).join(", ")
        };
        match value {
            Value::Unknown => "unknown".to_owned(),
            Value::Nothing => "nothing".to_owned(),
            Value::Outside(outside) => {
                let hint = outside
                    .hint
                    .map(|it| format!(", by {} {}", it.rule, self.show_value(it.value)));
                let kind = if outside.is_result {
                    "anything from"
                } else {
                    "the dependency's"
                };
                format!("{kind} {}{}", outside.path, hint.unwrap_or_default())
            }
            Value::Module(def) => format!("the module {}", self.path(def.unit)),
            Value::Type(&inner) => format!("the type of {}", self.show_value(inner)),
            Value::Instance(def, []) | Value::This(def) | Value::Generic(def) => {
                format!("a {}", self.show_def(def))
            }
            Value::Instance(def, arguments) => {
                format!("a {} <{}>", self.show_def(def), all(arguments))
            }
            Value::Function(found) => format!("the function {}", self.show_def(found.first())),
            Value::Either(values) => format!("one of ({})", all(values)),
            Value::Both(values) | Value::Tuple(values) => format!("all of ({})", all(values)),
            Value::Signature(parameters, &result) => {
                format!("({}) -> {}", all(parameters), self.show_value(result))
            }
            _ => "a folder, a supertype or an associated type".to_owned(),
        }
    }

    fn show_target(&self, target: Target<'a>) -> String {
        match target {
            Target::Unknown => "possible, since the callee is unknown".to_owned(),
            Target::Several => "possible, since several fit".to_owned(),
            Target::Outside(outside) if outside.is_result => {
                format!("possible, on {}", outside.path)
            }
            Target::Outside(outside) => format!("external, {}", outside.path),
            Target::Function(callee) => format!("calls {}", self.show_def(callee.candidate.def)),
            Target::New { def, .. } => format!("makes a {}", self.show_def(def)),
            Target::Conversion(value) | Target::Read(value) => {
                format!("gives {}", self.show_value(value))
            }
            Target::Value(value, _) => {
                format!("runs {}, which linking follows", self.show_value(value))
            }
            Target::Through(def, &inner) => format!(
                "through {}, {}",
                self.show_def(def),
                self.show_target(inner)
            ),
            Target::Held(&inner) => format!("holds what {}", self.show_target(inner)),
            Target::Inferred(rule, &inner) => format!("by {rule}, {}", self.show_target(inner)),
            Target::Either(targets) => {
                Vec::from_iter(targets.iter().map(|&it| self.show_target(it))).join("; or ")
            }
        }
    }
}
