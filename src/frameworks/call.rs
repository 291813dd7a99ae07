//! A call and its arguments, in the terms that rules are written in.

use crate::extract::{DefId, Expr, ExprId, List, Role};
use crate::model::Position;
use crate::resolve::{Def, Site};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub site: Site<'a>,
    /// The last name of what is called.
    pub name: &'a str,
    /// The definition that it is written in, or that it decorates.
    pub from: Def<'a>,
    pub at: Position,
}

/// The last name in an expression, or the empty one.
pub fn last_name<'a>(site: Site<'a>) -> &'a str {
    site.facts()
        .last_name(site.id)
        .map_or("", |name| site.facts().name(name))
}

impl<'a> Call<'a> {
    /// No call, but a place in a definition, for what a rule reads off a path or a name.
    pub fn placeholder(from: Def<'a>, at: Position) -> Call<'a> {
        Call {
            site: from.site(ExprId::UNKNOWN),
            name: "",
            from,
            at,
        }
    }

    /// A call that was reached from this one. It is placed where this one is.
    pub fn inner(self, site: Site<'a>) -> Option<Call<'a>> {
        matches!(site.expr(), Expr::Call { .. } | Expr::New { .. }).then(|| Call {
            site,
            name: last_name(site),
            ..self
        })
    }

    fn parts(self) -> (ExprId, List) {
        match self.site.expr() {
            Expr::Call { callee, arguments }
            | Expr::New {
                class: callee,
                arguments,
                ..
            } => (callee, arguments),
            _ => (ExprId::UNKNOWN, List::default()),
        }
    }

    /// Without its type arguments.
    pub fn callee(self) -> Site<'a> {
        let callee = self.site.site(self.parts().0);
        if let Expr::Apply { base, .. } = callee.expr() {
            callee.site(base)
        } else {
            callee
        }
    }

    /// With its type arguments, or with its index: `commands[name]`.
    pub fn written_callee(self) -> Site<'a> {
        self.site.site(self.parts().0)
    }

    pub fn type_arguments(self) -> impl Iterator<Item = Site<'a>> {
        match self.written_callee().expr() {
            Expr::Apply { arguments, .. } => self.site.sites(arguments),
            _ => self.site.sites(List::default()),
        }
    }

    /// With their labels still on them.
    pub fn written_arguments(self) -> impl Iterator<Item = Site<'a>> {
        self.site.sites(self.parts().1)
    }

    pub fn receiver(self) -> Option<Site<'a>> {
        if let Expr::Member { object, .. } = self.callee().expr() {
            Some(self.site.site(object))
        } else {
            None
        }
    }

    /// This call, the one that it is made on, and so on.
    pub fn chain(self) -> impl Iterator<Item = Call<'a>> + Clone {
        std::iter::successors(Some(self), |link| link.inner(link.receiver()?))
    }

    /// Each argument, with its label or the empty one.
    pub fn arguments(self) -> impl Iterator<Item = (&'a str, Site<'a>)> + Clone {
        self.site.sites(self.parts().1).map(split_label)
    }

    pub fn positional(self) -> impl Iterator<Item = Site<'a>> + Clone {
        self.arguments()
            .filter(|(label, _)| label.is_empty())
            .map(|(_, value)| value)
    }

    pub fn nth(self, index: usize) -> Option<Site<'a>> {
        self.positional().nth(index)
    }

    /// The first argument, unless that is a lambda or a block.
    pub fn first_value(self) -> Option<Site<'a>> {
        self.nth(0)
            .filter(|first| !matches!(first.expr(), Expr::Definition(_)))
    }

    pub fn labelled(self, label: &str) -> Option<Site<'a>> {
        self.arguments()
            .find(|(own, _)| *own == label)
            .map(|(_, value)| value)
    }

    /// An argument by any of its labels, or else by its position.
    pub fn argument(self, index: usize, labels: &[&str]) -> Option<Site<'a>> {
        labels
            .iter()
            .find_map(|label| self.labelled(label))
            .or_else(|| self.nth(index))
    }

    /// Whether it is the labelled strings of a markup file or a route table.
    pub fn is_settings(self) -> bool {
        self.parts().0 == ExprId::UNKNOWN
    }

    pub fn is_decorator(self) -> bool {
        self.from
            .sites(self.from.get().decorators)
            .any(|decorator| decorator == self.site)
    }

    pub fn decorates_function(self) -> bool {
        self.from.role() == Role::Function && self.is_decorator()
    }

    pub fn decorators_of(self, def: Def<'a>) -> impl Iterator<Item = Call<'a>> + Clone {
        def.sites(def.get().decorators)
            .filter_map(move |site| self.inner(site))
    }

    pub fn decorator_of(self, def: Def<'a>, name: &str) -> Option<Call<'a>> {
        self.decorators_of(def)
            .find(|decorator| decorator.name == name)
    }

    /// The call that a lambda is an argument of.
    pub fn taking(self, lambda: Def<'a>) -> Option<Call<'a>> {
        let Expr::Expected { call, .. } = lambda.site(lambda.get().context?).expr() else {
            return None;
        };
        Call {
            from: Def {
                id: lambda.get().parent,
                ..lambda
            },
            ..self
        }
        .inner(lambda.site(call))
    }

    /// The definitions that it is written in, innermost first.
    pub fn enclosing(self) -> impl Iterator<Item = Def<'a>> {
        let ids = self
            .from
            .facts()
            .enclosing(self.from.id)
            .filter(|&id| id != DefId::FILE);
        ids.map(move |id| Def { id, ..self.from })
    }

    /// The calls whose lambdas it is written in, outermost first.
    pub fn blocks(self) -> Vec<Call<'a>> {
        let mut blocks: Vec<Call> = self
            .enclosing()
            .filter_map(|lambda| self.taking(lambda))
            .collect();
        blocks.reverse();
        blocks
    }
}

pub fn split_label<'a>(site: Site<'a>) -> (&'a str, Site<'a>) {
    match site.expr() {
        Expr::Labelled(label, value) => (site.facts().name(label), site.site(value)),
        _ => ("", site),
    }
}
