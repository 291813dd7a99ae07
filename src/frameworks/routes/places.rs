//! A router is a value, so its prefix follows it through variables, functions and files.

use crate::extract::{Expr, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::channel::Channel;
use crate::frameworks::contributions::{Mount, Offered, Place};
use crate::frameworks::reader::Reader;
use crate::frameworks::urls;
use crate::resolve::{Def, Site};

/// How many variables and links of a chain a router is followed through.
const STEP_LIMIT: usize = 2000;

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
        let Some(mut site) = site else {
            return Place::default();
        };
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
        groups.iter().rev().fold(
            Place {
                own,
                ..Place::of(router)
            },
            |place, group| place.under(group),
        )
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
                self.mount(parent, Channel::of_parameter(function, index));
            }
        }
    }
}
