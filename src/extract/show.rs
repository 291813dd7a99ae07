//! A development build prints what it makes of the file that `CODEGRAPH_SHOW` names.

use super::tree::{NodeId, Tree};
use super::{DefId, Expr, ExprId, Facts, List, Syntax};

/// What follows the topic in `CODEGRAPH_SHOW`, as in `tree:src/cart.py`.
pub fn asked(topic: &str) -> Option<String> {
    let asked = std::env::var("CODEGRAPH_SHOW").ok()?;
    Some(asked.strip_prefix(topic)?.strip_prefix(':')?.to_owned())
}

/// The tree as the query sees it, after any reshaping.
pub(super) fn tree(tree: &Tree, node: NodeId, syntax: &Syntax, text: &str, depth: usize) {
    let (language, own) = (syntax.grammar.parser().language(), tree.node(node));
    let field = language
        .field_name_for_id(own.field)
        .map(|name| format!("{name}: "));
    let kind = syntax.query().kind_name(own.kind);
    let written = text.get(tree.range(node)).unwrap_or_default();
    let line = match own.is_named {
        true if own.after == node + 1 => format!("({kind}) {written:?}"),
        true => format!("({kind})"),
        false => format!("{kind:?}"),
    };
    eprintln!("{}{}{line}", "  ".repeat(depth), field.unwrap_or_default());
    for child in tree.children(node) {
        self::tree(tree, child, syntax, text, depth + 1);
    }
}

pub(super) fn facts(facts: &Facts) {
    for (id, definition) in facts.definitions().skip(1) {
        let depth = facts.enclosing(id).count() - 2;
        let parts = [
            ("declared", definition.declared),
            ("value", definition.value),
        ];
        let parts = parts
            .iter()
            .filter_map(|(label, expr)| Some(format!(" {label} {}", facts.show((*expr)?))));
        let flags = Vec::from_iter(definition.flags.iter_names().map(|flag| flag.0)).join(" ");
        let (indent, name) = ("  ".repeat(depth), facts.show_name(id));
        eprintln!(
            "{indent}{:?} {name} [{flags}]{}",
            definition.role,
            String::from_iter(parts)
        );
    }
    for used in facts.uses() {
        eprintln!(
            "line {}: {} {}",
            used.at.line,
            used.kind,
            facts.show(used.expr)
        );
    }
}

impl Facts {
    pub fn show_name(&self, id: DefId) -> String {
        match self.name(self.definition(id).name) {
            "" => format!("#{}", id.index()),
            name => name.to_owned(),
        }
    }

    pub fn show(&self, id: ExprId) -> String {
        self.show_within(id, 8)
    }

    fn show_within(&self, id: ExprId, depth: u32) -> String {
        if depth == 0 {
            return "…".to_owned();
        }
        let one = |id: ExprId| self.show_within(id, depth - 1);
        let all = |list: List| Vec::from_iter(self.list(list).iter().map(|&id| one(id))).join(", ");
        match self.expr(id) {
            Expr::Name { name, .. } | Expr::Builtin(name) => self.name(name).to_owned(),
            Expr::Member { object, name, .. } => format!("{}.{}", one(object), self.name(name)),
            Expr::Call { callee, arguments } => format!("{}({})", one(callee), all(arguments)),
            Expr::New {
                class, arguments, ..
            } => format!("new {}({})", one(class), all(arguments)),
            Expr::Apply { base, arguments } => format!("{}[{}]", one(base), all(arguments)),
            Expr::Labelled(label, value) => format!("{}: {}", self.name(label), one(value)),
            Expr::Literal {
                text: Some(text), ..
            } => format!("{:?}", self.name(text)),
            Expr::Module(name) => format!("Module({})", self.name(name)),
            Expr::Definition(id) => format!("Definition({})", self.show_name(id)),
            Expr::This(id) => format!("This({})", self.show_name(id)),
            Expr::Parameter { function, index } => {
                format!("Parameter({}, {index})", self.show_name(function))
            }
            Expr::Local(inner) => format!("Local({})", one(inner)),
            Expr::Typed(inner) => format!("Typed({})", one(inner)),
            Expr::TypeOf(inner) => format!("TypeOf({})", one(inner)),
            Expr::Nth(inner, index) => format!("Nth({}, {index})", one(inner)),
            Expr::Operate(operation, inner) => format!("{operation:?}({})", one(inner)),
            Expr::Fallback(first, second) => format!("Fallback({}, {})", one(first), one(second)),
            Expr::Sum(left, right) => format!("{} + {}", one(left), one(right)),
            Expr::Either(values) => format!("Either({})", all(values)),
            Expr::Collection { items, .. }
            | Expr::Tuple(items)
            | Expr::Template { parts: items, .. } => format!("[{}]", all(items)),
            other => format!("{other:?}"),
        }
    }
}
