//! Packages, namespaces, and modules that are declared in one file and written in another.

use super::Lowering;
use super::definitions::Header;
use crate::extract::query::{Match, Options, Part};
use crate::extract::{DefId, Expr, ExprId, Flags, Role};

impl<'t> Lowering<'t> {
    /// Enters the namespaces that a dotted name passes through, which are no nodes. Returns its
    /// last name.
    pub(super) fn open_namespaces(&mut self, path: &'t str) -> &'t str {
        let mut segments: Vec<&str> = super::imports::segments(path).collect();
        let last = segments.pop().unwrap_or_default();
        for segment in segments {
            let name = self.out.name(segment);
            self.scope = self.out.define(
                name,
                Role::Namespace,
                Flags::empty(),
                self.scope,
                self.condition,
            );
        }
        last
    }

    /// The module that a declaration without a body stands for.
    pub(super) fn specifier(&mut self, header: &Header<'t>) -> ExprId {
        let facts = &self.out.facts;
        let modules = facts
            .enclosing(self.scope)
            .filter(|&id| id != DefId::FILE && facts.definition(id).role == Role::Module);
        let mut enclosing: Vec<&str> = modules
            .map(|id| facts.name(facts.definition(id).name))
            .collect();
        enclosing.reverse();
        let decorators: Vec<&str> = header
            .modifiers
            .decorators
            .iter()
            .map(|decorator| self.text_of(decorator.node))
            .collect();
        let specifier = (self.syntax.module_specifier)(&enclosing, header.name, &decorators);
        let specifier = self.out.name(&specifier);
        self.out.expr(Expr::Module(specifier))
    }

    /// Puts the rest of the file into a namespace.
    pub(super) fn package(&mut self, found: &Match) {
        let written = found.get(Part::Name).map_or("", |node| self.text_of(node));
        let folder = self
            .syntax
            .package_of
            .map(|package_of| package_of(self.path, written));
        let segments = folder.as_deref().map_or_else(
            || super::imports::segments(written).collect(),
            |folder| vec![folder],
        );
        if found.has(Options::TOP_LEVEL) {
            self.scope = DefId::FILE;
        }
        for segment in segments {
            let name = self.out.name(segment);
            self.scope = self.out.define(
                name,
                Role::Namespace,
                Flags::empty(),
                self.scope,
                self.condition,
            );
        }
        self.user = self.scope;
        if let Some(facade) = (self.syntax.facade)(self.path) {
            let name = self.out.name(&facade);
            let id = self.out.define(
                name,
                Role::Module,
                Flags::empty(),
                self.scope,
                self.condition,
            );
            self.out.definition(id).value = Some(self.out.expr(Expr::Definition(self.scope)));
        }
        if folder.is_none() {
            self.labels.insert(self.scope, written);
        } else {
            let name = self.out.name(written);
            self.out.define(
                name,
                Role::Statement,
                Flags::PACKAGE_NAME,
                self.scope,
                self.condition,
            );
        }
        self.rest(found);
    }
}
