//! A router is a value, so its prefix follows it through variables, functions and files.

use crate::extract::{Expr, Flags, Hash, Operation, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Mount, Offered, Place, Unmounted};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls;
use crate::resolve::{Def, Site, UNKNOWN_TEXT, Value};

/// How many variables and links of a chain a router is followed through.
const STEP_LIMIT: usize = 2000;

/// The types, makers and usual names of routers that are whole applications.
const APPLICATIONS: &str = "app App application Application express Express fastify Fastify Flask \
    Quart FastAPI Starlette Default New Engine Echo Mux ServeMux NewServeMux http Build \
    WebApplication";
/// The types of routers that are always part of another.
const GROUPS: &str = "RouterGroup Group RouteGroupBuilder";

/// What a call makes of the router that it is called on.
pub enum Step {
    /// A group of it, with a further prefix.
    Group(String),
    /// A new router, with its own prefix.
    New(String),
    /// The same router, as a builder's methods give; or a new one, if the receiver is no router.
    Same,
}

pub type Derive = for<'a> fn(&mut Reader<'_, 'a>, &Call<'a>) -> Step;

impl Place {
    pub fn of(router: Channel) -> Place {
        Place {
            router,
            ..Place::default()
        }
    }

    /// The same, lying in `parent` unless some file mounts it.
    pub fn or_under(self, parent: Place) -> Place {
        Place {
            unmounted: Unmounted::Under(Box::new(parent)),
            ..self
        }
    }

    pub fn under(self, prefix: &str) -> Place {
        Place {
            prefix: urls::join(&[&self.prefix, prefix]),
            ..self
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// The router that an expression is.
    pub(super) fn place(
        &mut self,
        site: Option<Site<'a>>,
        beside: &Call<'a>,
        derive: Derive,
    ) -> Place {
        site.map_or_else(Place::default, |site| {
            self.trace_router(site, beside, derive).0
        })
    }

    /// The same, with the expression that the search ended at.
    fn trace_router(
        &mut self,
        mut site: Site<'a>,
        beside: &Call<'a>,
        derive: Derive,
    ) -> (Place, Site<'a>) {
        let (mut groups, mut own) = (Vec::new(), String::new());
        for _ in 0..STEP_LIMIT {
            // A lambda's parameter is what the call that takes the lambda makes.
            let call = match site.expr() {
                Expr::Parameter { function, .. } => {
                    beside.taking(self.inspector.definition(site, function))
                }
                _ => beside.inner(site),
            };
            let receiver = call
                .and_then(Call::receiver)
                .filter(|&receiver| self.may_be_router(receiver));
            let next = match call.map(|call| derive(self, &call)) {
                Some(Step::New(prefix)) => {
                    own = prefix;
                    None
                }
                Some(Step::Group(prefix)) => {
                    groups.push(prefix);
                    receiver
                }
                _ => self
                    .inspector
                    .sources(site)
                    .into_iter()
                    .find(|&source| source != site)
                    .or(receiver),
            };
            let Some(next) = next else { break };
            site = next;
        }
        let router = match site.expr() {
            Expr::Parameter { function, index } => {
                Channel::of_parameter(self.inspector.definition(site, function), index as usize)
            }
            Expr::Call { .. } | Expr::New { .. } | Expr::Typed(_) => Channel::of_value(site),
            _ => self
                .inspector
                .named(site)
                .map_or_else(|| Channel::of_value(site), Channel::of),
        };
        let place = Place {
            own,
            unmounted: self.unmounted(site),
            ..Place::of(router)
        };
        (
            groups
                .iter()
                .rev()
                .fold(place, |place, group| place.under(group)),
            site,
        )
    }

    /// Where routers are mounted that could not be told, as in a loop over modules.
    fn strays(&self) -> Channel {
        self.file()
            .facts()
            .root()
            .entry(Hash::of("<router>"))
            .into()
    }

    /// What is known of a router's mount from where the router comes from.
    fn unmounted(&mut self, source: Site<'a>) -> Unmounted {
        let (name, declared, is_field) = match source.expr() {
            Expr::Parameter { function, index } => {
                let Some(it) = source.facts().parameters(function).get(index as usize) else {
                    return Unmounted::Alone;
                };
                (
                    source.facts().name(it.name),
                    it.declared.map(|id| source.site(id)),
                    false,
                )
            }
            Expr::Typed(declared) => ("", Some(source.site(declared)), false),
            Expr::Call { .. } | Expr::New { .. } => (last_name(source), None, false),
            _ => {
                let holder = self
                    .inspector
                    .named(source)
                    .filter(|it| it.role() == Role::Variable);
                (
                    last_name(source),
                    holder.and_then(Def::declared),
                    holder.is_some(),
                )
            }
        };
        let name = declared.map_or(name, last_name);
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        if is_among(APPLICATIONS) {
            Unmounted::Alone
        } else if is_field || is_among(GROUPS) {
            Unmounted::Under(Box::new(Place::default().under(UNKNOWN_TEXT)))
        } else {
            Unmounted::Among(self.strays())
        }
    }

    /// Whether a value comes out of a loop, a table or a field, so that it may be any router.
    pub(super) fn is_stray(&mut self, site: Site<'a>) -> bool {
        let origin = self.inspector.origin(site);
        match origin.expr() {
            Expr::Operate(..) | Expr::Nth(..) | Expr::Apply { .. } | Expr::Parameter { .. } => true,
            Expr::Unknown | Expr::Typed(_) => true,
            Expr::Member { .. } => match self.inspector.named(origin) {
                Some(holder) => holder.role() == Role::Variable,
                None => self.inspector.value(origin) == Value::Unknown,
            },
            _ => false,
        }
    }

    /// The routers that an argument of a mount may be.
    pub(super) fn mounted(
        &mut self,
        site: Site<'a>,
        beside: &Call<'a>,
        derive: Derive,
    ) -> Vec<Channel> {
        let origin = self.inspector.origin(site);
        let listed = match origin.expr() {
            Expr::Operate(Operation::Element, list) => self.items(Some(origin.site(list))),
            _ => Vec::new(),
        };
        let is_listed = listed.len() > 1;
        let mut routers = Vec::new();
        for site in if is_listed { listed } else { vec![site] } {
            let (place, source) = self.trace_router(site, beside, derive);
            routers.push(place.router);
            if self.is_stray(source) {
                routers.push(self.strays());
            }
        }
        routers
    }

    pub(super) fn mount_value(
        &mut self,
        parent: &Place,
        site: Site<'a>,
        beside: &Call<'a>,
        derive: Derive,
    ) {
        for child in self.mounted(site, beside, derive) {
            self.mount(parent.clone(), child);
        }
    }

    /// A module or a class is no router.
    fn may_be_router(&mut self, site: Site<'a>) -> bool {
        let origin = self.inspector.origin(site);
        match origin.expr() {
            Expr::Name { .. } | Expr::Member { .. } => self
                .inspector
                .named(origin)
                .is_some_and(|def| def.role() == Role::Variable),
            expr => !matches!(expr, Expr::Module(_) | Expr::Unknown | Expr::This(_)),
        }
    }

    pub(super) fn mount(&mut self, parent: Place, child: Channel) {
        self.offer(
            child,
            Offered::Mount(Mount {
                parent,
                replaces_own: false,
            }),
        );
    }

    /// Mounts what a function registers on its first parameter.
    pub(super) fn mount_function(&mut self, parent: Place, function: Option<Def<'a>>) {
        if let Some(function) = function.filter(|function| function.node().is_some()) {
            self.mount(parent, Channel::of_parameter(function, 0));
        }
    }

    /// A router that is passed to one of the project's functions is that function's parameter.
    /// `marks` has the names, of parameters or of their types, that make an argument worth a look.
    pub(super) fn pass_routers(
        &mut self,
        call: &Call<'a>,
        marks: &[&str],
        packages: &[&str],
        derive: Derive,
    ) {
        let Some(function) = call.nth(0).and_then(|_| self.inspector.called(call.site)) else {
            return;
        };
        for (index, (argument, parameter)) in call
            .positional()
            .zip(function.facts().parameters(function.id))
            .enumerate()
        {
            let names = [
                Some(function.facts().name(parameter.name)),
                parameter.declared.map(|it| last_name(function.site(it))),
            ];
            if names.iter().flatten().any(|name| marks.contains(name))
                && self.inspector.comes_from(argument, packages)
            {
                let parent = self.place(Some(argument), call, derive);
                // Any implementation of an interface may be given it.
                if self.inspector.parent(function).is(Flags::CONTRACT)
                    || function.is(Flags::ABSTRACT)
                {
                    self.mount(parent.clone(), self.strays());
                }
                self.mount(parent, Channel::of_parameter(function, index));
            }
        }
    }
}
