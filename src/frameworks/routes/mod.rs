//! Routes, a module for each framework or for those that read alike. This one has what they share.

pub mod asp_net;
pub mod django;
pub mod express;
pub mod flask;
pub mod go;
pub mod laravel;
pub mod nest;
pub mod pages;
mod places;
pub mod play;
pub mod rails;
pub mod rust;
pub mod spring;
pub mod tables;
pub mod vapor;

use rustc_hash::FxHashSet;

use self::places::Step;
use super::call::{Call, last_name};
use super::contributions::{Place, Route, Style};
use super::reader::Reader;
use super::urls::verb_of;
use crate::extract::{Expr, Role};
use crate::resolve::{Def, Site, UNKNOWN_TEXT};

/// How many calls a handler is sought in, which bounds the stack.
const WRAPPER_LIMIT: usize = 500;

impl<'a> Reader<'_, 'a> {
    /// A part that is given keeps its place in the path, even when it is computed.
    fn part(&mut self, site: Option<Site<'a>>) -> String {
        site.map_or(String::new(), |site| {
            self.inspector
                .text(site)
                .unwrap_or_else(|| UNKNOWN_TEXT.to_owned())
        })
    }

    /// The same for a list of alternatives. There is always one.
    fn parts(&mut self, site: Option<Site<'a>>) -> Vec<String> {
        let parts: Vec<String> = self
            .items(site)
            .into_iter()
            .map(|item| self.part(Some(item)))
            .collect();
        if parts.is_empty() {
            vec![String::new()]
        } else {
            parts
        }
    }

    /// Verbs, written as strings or as constants such as `http.MethodGet`.
    pub fn verbs(&mut self, site: Option<Site<'a>>) -> Vec<&'static str> {
        let items = self.items(site);
        let verb = |item| {
            verb_of(last_name(item).trim_start_matches("Method"))
                .or_else(|| verb_of(&self.inspector.text(item)?))
        };
        items.into_iter().filter_map(verb).collect()
    }

    /// The function or class that handles a route, past wrappers such as `View.as_view()` and
    /// `guard(handler)`.
    fn handler(&mut self, site: Option<Site<'a>>, beside: &Call<'a>) -> Option<Def<'a>> {
        self.unwrap_handler(site?, beside, &mut FxHashSet::default())
    }

    /// Wrappers may share what they wrap, so each is `tried` once.
    fn unwrap_handler(
        &mut self,
        site: Site<'a>,
        beside: &Call<'a>,
        tried: &mut FxHashSet<Site<'a>>,
    ) -> Option<Def<'a>> {
        let is_handler =
            |def: &Def| matches!(def.role(), Role::Function | Role::Type) && !def.is_stub();
        let site = match site.expr() {
            Expr::Apply { base, .. } => site.site(base),
            _ => site,
        };
        let Some(call) = beside.inner(site) else {
            return self
                .inspector
                .named(site)
                .filter(|def| is_handler(def) || def.node().is_some());
        };
        if !tried.insert(site) || tried.len() > WRAPPER_LIMIT {
            return None;
        }
        let class = call
            .receiver()
            .and_then(|receiver| self.inspector.named(receiver));
        let mut wrapped = |this: &mut Self| {
            let arguments: Vec<Site> = call.positional().collect();
            arguments
                .into_iter()
                .rev()
                .find_map(|inner| this.unwrap_handler(inner, beside, tried).filter(is_handler))
        };
        let class = class.filter(|def| def.role() == Role::Type);
        class
            .or_else(|| wrapped(self))
            .or_else(|| self.inspector.called(call.site))
            .or_else(|| {
                self.inspector
                    .named(call.callee())
                    .filter(|def| def.role() == Role::Variable && def.node().is_some())
            })
    }

    fn route(
        &mut self,
        call: &Call<'a>,
        place: Place,
        verb: &str,
        path: &str,
        handlers: impl IntoIterator<Item = Def<'a>>,
    ) {
        self.route_as(Style::Url, call, place, verb, path, handlers);
    }

    pub fn route_as(
        &mut self,
        style: Style,
        call: &Call<'a>,
        place: Place,
        verb: &str,
        path: &str,
        handlers: impl IntoIterator<Item = Def<'a>>,
    ) {
        let at = self.position(call);
        let targets = Vec::from_iter(
            handlers
                .into_iter()
                .flat_map(|handler| self.targets(Some(handler), at)),
        );
        if call.site.unit.file == self.file().unit.file {
            self.taken.insert(call.site.id);
        }
        // With neither a path nor a handler, this is a framework's own plumbing.
        if path == UNKNOWN_TEXT && targets.is_empty() {
            return;
        }
        let (verb, path) = (verb.to_owned(), path.to_owned());
        self.out.placed.routes.push(Route {
            place,
            verb,
            path,
            style,
            name: String::new(),
            at,
            targets,
        });
    }

    /// Gives a name, if there is one, to the routes that `add` makes.
    fn naming(&mut self, name: Option<String>, add: impl FnOnce(&mut Self)) {
        let first = self.out.placed.routes.len();
        add(self);
        let name = name
            .filter(|name| !name.contains(UNKNOWN_TEXT))
            .unwrap_or_default();
        self.out.placed.routes[first..]
            .iter_mut()
            .for_each(|route| route.name.clone_from(&name));
    }

    /// A PHP class or function by its full name.
    pub fn php_definition(&mut self, name: &str) -> Option<Def<'a>> {
        self.inspector.at_path(
            "php",
            &name
                .to_lowercase()
                .split('\\')
                .filter(|name| !name.is_empty())
                .collect::<Vec<_>>(),
        )
    }

    /// `Class`, or `Class` and `method` around a separator.
    pub fn php_callable(&mut self, text: &str, separator: &str) -> Option<Def<'a>> {
        let Some((class, method)) = text.split_once(separator) else {
            return self.php_definition(text);
        };
        self.php_definition(class)
            .and_then(|class| self.inspector.method(class, method))
    }
}

/// Enough for the names of most resources. It names a parameter or a helper, never a handler.
fn singular(plural: &str) -> String {
    let stem = ["sses", "shes", "ches", "xes"]
        .iter()
        .find(|ending| plural.ends_with(*ending))
        .map(|_| &plural[..plural.len() - 2]);
    plural.strip_suffix("ies").map_or_else(
        || {
            stem.or(plural.strip_suffix('s'))
                .unwrap_or(plural)
                .to_owned()
        },
        |stem| format!("{stem}y"),
    )
}
