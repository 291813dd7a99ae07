//! Functions, types, modules and the other things that open a scope.

use super::decorators::Modifiers;
use super::locals::ScopeKind;
use super::{Frame, Lowering, Want};
use crate::extract::query::{Form, Match, Part};
use crate::extract::tree::NodeId;
use crate::extract::{
    DefId, Expr, ExprId, Flags, List, NameId, Role, Space, Symbol, docs, special,
};
use crate::model::{EdgeKind, NodeKind, Visibility};

/// The name that a lambda or an unnamed class gets from what it is assigned to.
pub struct Naming<'t> {
    pub name: &'t str,
    /// The whole assignment.
    pub node: NodeId,
    pub modifiers: Modifiers,
}

/// A definition that is about to be made.
pub struct Header<'t> {
    pub name: &'t str,
    pub role: Role,
    /// None for one that is no node.
    pub kind: Option<NodeKind>,
    pub node: NodeId,
    pub modifiers: Modifiers,
}

impl<'t> Lowering<'t> {
    pub(super) fn definition(&mut self, found: &Match, naming: Option<Naming<'t>>) -> DefId {
        let outer_scope = self.scope;
        if found.has(Flags::HOIST) {
            let facts = &self.out.facts;
            let is_open = |&id: &DefId| {
                matches!(
                    facts.definition(id).role,
                    Role::Module | Role::Namespace | Role::Function
                )
            };
            self.scope = facts
                .enclosing(self.scope)
                .find(is_open)
                .unwrap_or(DefId::FILE);
        }
        let extension = found
            .get(Part::Owner)
            .filter(|_| found.form != Form::Extension);
        if let Some(owner) = extension {
            self.scope = self.extension_for(owner, Some(found));
        }
        // In `class A::B`, the outer names are opened again.
        for outer in self
            .path_text(found)
            .into_iter()
            .flat_map(super::imports::segments)
        {
            let name = self.out.name(outer);
            self.scope = self
                .out
                .define(name, Role::Type, Flags::OPEN, self.scope, self.condition);
            self.labels.insert(self.scope, outer);
        }
        let is_named = naming.is_some();
        let header = self.header(found, naming);
        let (role, name, flags) = (header.role, header.name, header.modifiers.flags);
        let specifier = found.get(Part::Module).map(|_| self.specifier(&header));
        let is_local = self.locals.are_open(false) && extension.is_none() && !is_named;
        let last_segment = (role == Role::Namespace).then(|| self.open_namespaces(name));
        let id = self.define(header);
        let flags = flags | self.out.facts.definition(id).flags;
        let alias = found.get(Part::Alias).map(|node| self.text_of(node));
        // A lambda may be a symbol, but only a definition's own name finds it. Any other is a
        // local's.
        let is_listed = found.form != Form::Lambda || is_named && !self.locals.are_open(false);
        if let Some(lookup_name) = found
            .settings
            .name
            .or(alias)
            .or(last_segment)
            .or((!is_listed).then_some(""))
        {
            self.out.definition(id).name = self.out.name(lookup_name);
        }
        let own_value = self.out.expr(Expr::Definition(id));
        // A nested definition hides the locals of the functions around it.
        if is_local
            && found.form == Form::Definition
            && self.syntax.binds_late
            && !flags.contains(Flags::TYPE_ONLY)
        {
            let name = self.out.name(name);
            self.locals.declare(name, own_value, None, Flags::CONSTANT);
        }
        if let Some(specifier) = specifier {
            self.out.definition(id).value = Some(specifier);
            self.record_use(specifier, EdgeKind::Imports, found.node);
        }

        let hides = flags.contains(Flags::TEMPLATE)
            || (flags.contains(Flags::QUIET)
                && self.is_argument
                && self.locals.function() != DefId::FILE);
        let was_hiding = self.is_hiding;
        self.is_hiding |= hides;
        self.inside(id, |this| {
            if extension.is_none() {
                this.type_parameters(found);
            }
            match role {
                Role::Function | Role::Macro => this.function(found, id, flags),
                _ => this.container(found, id),
            }
        });
        self.is_hiding = was_hiding;
        self.scope = outer_scope;
        self.describe(id, found);
        id
    }

    /// Enters the namespaces that a dotted name passes through, which are no nodes. Returns its
    /// last name.
    fn open_namespaces(&mut self, path: &'t str) -> &'t str {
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

    fn header(&mut self, found: &Match, naming: Option<Naming<'t>>) -> Header<'t> {
        let mut modifiers = self.modifiers(
            found,
            found.form != Form::Lambda && found.form != Form::Record,
        );
        let written = found.get(Part::Name).map(|node| self.name_text(node));
        let (name, node) = match naming {
            Some(naming) => {
                modifiers.flags |= naming.modifiers.flags - Flags::HOIST;
                modifiers.decorators.extend(naming.modifiers.decorators);
                (naming.name, naming.node)
            }
            None => (written.unwrap_or_default(), found.node),
        };
        let kind = match found.form {
            Form::Lambda => Some(NodeKind::Function),
            Form::Namespace => Some(NodeKind::Namespace),
            _ => found.settings.kind,
        };
        let role = match (found.form, kind) {
            (Form::Namespace, _) => Role::Namespace,
            (Form::Extension, _) => Role::Extension,
            (_, None) => Role::Record,
            _ if found.settings.space == Some(Space::Macro) => Role::Macro,
            _ if found.settings.space == Some(Space::Type) => Role::Type,
            (_, Some(kind)) => role_of(kind),
        };
        if role == Role::Macro && (self.syntax.is_off_by_default)(self.text_of(node)) {
            modifiers.flags |= Flags::DISABLES;
        }
        if kind.is_some_and(NodeKind::is_contract) {
            modifiers.flags |= Flags::CONTRACT;
        }
        Header {
            name,
            role,
            kind,
            node,
            modifiers,
        }
    }

    /// Makes a definition in the current scope, with its node if it has one, and reads its
    /// decorators.
    pub(super) fn define(&mut self, header: Header<'t>) -> DefId {
        let Header {
            name,
            role,
            kind,
            node,
            modifiers:
                Modifiers {
                    mut flags,
                    decorators,
                },
        } = header;
        flags |= (self.syntax.flags_of_name)(name);
        if self.given.0 == self.scope {
            flags |= self.given.1;
        }
        if flags.contains(Flags::INCLUDED) {
            flags.remove(Flags::EXPORTED);
        }
        let name_id = self.out.name(name);
        let id = self
            .out
            .define(name_id, role, flags, self.scope, self.condition);
        let is_member = self.out.facts.definition(self.scope).role.has_members();
        let kind =
            kind.filter(|_| !name.is_empty() && !self.is_hiding && !flags.contains(Flags::HIDDEN));
        if let Some(kind) = kind {
            let kind = match kind {
                NodeKind::Function if is_member && role == Role::Function => NodeKind::Method,
                NodeKind::Variable if is_member => NodeKind::Field,
                NodeKind::Variable if flags.contains(Flags::CONSTANT) => NodeKind::Constant,
                kind => kind,
            };
            let symbol = self.symbol(kind, name, node, flags, &decorators);
            self.out.definition(id).symbol = Some(self.symbols.len() as u32);
            self.symbols.push((id, symbol));
        }
        self.decorate(id, &decorators);
        id
    }

    fn symbol(
        &self,
        kind: NodeKind,
        name: &str,
        node: NodeId,
        flags: Flags,
        decorators: &[Match],
    ) -> Symbol {
        let mut bytes = self.tree.range(node);
        bytes.end = bytes.start + self.text_of(node).trim_end().len();
        let starts = [
            Some(bytes.start),
            decorators
                .first()
                .map(|decorator| self.tree.range(decorator.node).start),
        ];
        let is_documented = kind != NodeKind::Import;
        let docstring = starts
            .into_iter()
            .flatten()
            .filter(|&start| is_documented && self.text.is_char_boundary(start));
        let docstring = docstring
            .filter_map(|start| docs::comment_before(self.text, &self.tree.comments, start))
            .next();
        let visibilities = [
            (Flags::PRIVATE, Visibility::Private),
            (Flags::PROTECTED, Visibility::Protected),
            (Flags::INTERNAL, Visibility::Internal),
            (Flags::PUBLIC, Visibility::Public),
        ];
        Symbol {
            docstring,
            decorators: decorators
                .iter()
                .map(|decorator| self.decorator_name(decorator).to_owned())
                .collect(),
            visibility: visibilities
                .into_iter()
                .find(|&(flag, _)| flags.contains(flag))
                .map(|(_, visibility)| visibility),
            is_exported: flags.contains(Flags::EXPORTED),
            is_async: flags.contains(Flags::ASYNC),
            is_static: flags.contains(Flags::STATIC)
                || (flags.contains(Flags::CLASS_RECEIVER) && !flags.contains(Flags::OPEN)),
            is_abstract: flags.contains(Flags::ABSTRACT),
            ..Symbol::new(kind, name, self.lines.span(&bytes), bytes)
        }
    }

    pub(super) fn symbol_of(&mut self, id: DefId) -> Option<&mut Symbol> {
        let index = self.out.facts.definition(id).symbol?;
        Some(&mut self.symbols[index as usize].1)
    }

    /// Fills in a symbol's signature, and what else is known only once it has been read.
    fn describe(&mut self, id: DefId, found: &Match) {
        let facts = &self.out.facts;
        let definition = facts.definition(id);
        if definition.symbol.is_none() {
            return;
        }
        let type_parameters = facts
            .list(definition.type_parameters)
            .iter()
            .filter_map(|&parameter| facts.last_name(parameter));
        let type_parameters = type_parameters
            .map(|name| facts.name(name).to_owned())
            .collect();
        let is_function = matches!(definition.role, Role::Function | Role::Macro);
        let declared = found.get(Part::Type);
        let declared_text =
            declared.map(|node| docs::one_line(self.text_of(node).trim_start_matches([':', ' '])));
        let declared_text = declared_text.filter(|text| !text.is_empty());
        let parameters = found.get(Part::Parameters).or(found.get(Part::Parameter));
        let signature = parameters.map(|parameters| {
            let (own, text) = (
                self.tree.range(parameters),
                docs::one_line(self.text_of(parameters)),
            );
            let text = if text.starts_with('(') {
                text
            } else {
                format!("({})", text.trim_matches('|'))
            };
            match (declared.map(|node| self.tree.range(node)), &declared_text) {
                (Some(result), Some(_)) if result.start >= own.end => {
                    docs::one_line(self.text.get(own.start..result.end).unwrap_or_default())
                }
                (_, Some(result)) => format!("{text}: {result}"),
                _ => text,
            }
        });
        let doc = found
            .get(Part::Doc)
            .and_then(|node| docs::dedent(self.text_of(node)));
        let qualifier = found.get(Part::Qualifier).map(|node| self.text_of(node));
        let Some(symbol) = self.symbol_of(id) else {
            return;
        };
        symbol.qualifier.extend(qualifier);
        symbol.type_parameters = type_parameters;
        symbol.docstring = doc.or(symbol.docstring.take());
        if is_function {
            (symbol.signature, symbol.return_type) = (signature, declared_text);
        } else {
            let lead = if symbol.kind == NodeKind::TypeAlias {
                "="
            } else {
                ":"
            };
            symbol.signature = signature.or(declared_text.map(|text| format!("{lead} {text}")));
        }
    }

    /// Reads the inside of a definition, and stores what its frame gathered.
    pub(super) fn inside(&mut self, id: DefId, step: impl FnOnce(&mut Self)) {
        let outer = (self.scope, self.user, std::mem::take(&mut self.is_argument));
        (self.scope, self.user) = (id, id);
        self.frames.push(Frame::new(id));
        step(self);
        let frame = self.frames.pop().expect("it was pushed above");
        (self.scope, self.user, self.is_argument) = outer;

        let declared = self.out.facts.definition(id).declared;
        for &returned in &frame.returns {
            declared
                .into_iter()
                .for_each(|declared| self.out.expect(returned, Expr::Typed(declared)));
        }
        let results = if frame.yields.is_empty() {
            &frame.returns
        } else {
            &frame.yields
        };
        let value = (!results.is_empty()).then(|| self.out.either(results));
        let parameters = List::append(&mut self.out.facts.parameters, frame.parameters);
        let (type_parameters, supertypes) = (
            self.out.list(&frame.type_parameters),
            self.out.list(&frame.supertypes),
        );
        let definition = self.out.definition(id);
        definition
            .flags
            .set(Flags::GENERATOR, !frame.yields.is_empty());
        definition.value = value.or(definition.value);
        (
            definition.parameters,
            definition.type_parameters,
            definition.supertypes,
        ) = (parameters, type_parameters, supertypes);
    }

    fn function(&mut self, found: &Match, id: DefId, flags: Flags) {
        let parent = self.out.facts.definition(id).parent;
        let holder =
            Some(parent).filter(|&parent| self.out.facts.definition(parent).role.has_members());
        let is_anonymous = self.out.facts.definition(id).name == NameId::EMPTY;
        self.optional(|this| {
            this.locals.open(ScopeKind::Function, id);
            let is_type = flags.intersects(Flags::STATIC | Flags::CLASS_RECEIVER);
            let receiver = match holder {
                _ if is_anonymous => ExprId::UNKNOWN,
                Some(holder) => this.receiver(holder, is_type),
                // Any named function may be a constructor.
                None => this.receiver(id, false),
            };
            let own_name = found
                .get(Part::Name)
                .filter(|_| found.form == Form::Lambda)
                .map(|node| this.text_of(node));
            let own_value = this.out.expr(Expr::Definition(id));
            let receivers = [
                this.syntax.this.filter(|_| !flags.contains(Flags::ARROW)),
                found.get(Part::Receiver).map(|node| this.text_of(node)),
            ];
            for (name, value) in receivers
                .into_iter()
                .flatten()
                .map(|name| (name, receiver))
                .chain(own_name.map(|name| (name, own_value)))
            {
                let name = this.out.name(name);
                this.locals.declare(name, value, None, Flags::CONSTANT);
            }
            let receives = this.syntax.first_parameter_receives
                && holder.is_some()
                && !is_anonymous
                && !flags.contains(Flags::STATIC);
            this.parameters(found, id, receiver, receives);
            this.rest(found);
            if let Some(node) = found.get(Part::Value) {
                let value = this.lower(node, Want::Value);
                this.frame().returns.push(value);
            }
            this.locals.close(&mut this.out);
        });
    }

    /// Anything that is no function: a type, a module, an extension, a record, a variant or an
    /// alias.
    fn container(&mut self, found: &Match, id: DefId) {
        let role = self.out.facts.definition(id).role;
        if let Some(owner) = found.get(Part::Owner).filter(|_| role == Role::Extension) {
            self.extend(id, owner);
        }
        self.supertypes(found);
        self.locals.open(ScopeKind::Definitions, id);
        // The arrow functions of an object literal see the `this` around it.
        if let Some(this) = self
            .syntax
            .this
            .filter(|_| role.has_members() && !found.has(Flags::ARROW))
        {
            let (name, value) = (
                self.out.name(this),
                self.receiver(id, found.has(Flags::CLASS_RECEIVER)),
            );
            self.locals.declare(name, value, None, Flags::CONSTANT);
        }
        if let Some(node) = found.get(Part::Receiver) {
            let (name, value) = (self.out.name(self.text_of(node)), self.receiver(id, false));
            self.locals.declare(name, value, None, Flags::CONSTANT);
        }
        self.parameters(found, id, ExprId::UNKNOWN, false);
        self.positional_fields(found, id);
        self.rest(found);
        if let Some(builtin) = found.settings.builtin {
            let supertype = self.builtin(builtin);
            self.frame().supertypes.push(supertype);
        }
        if let Some(node) = found.get(Part::Value) {
            self.out.definition(id).value = Some(self.lower(node, Want::Value));
        }
        self.locals.close(&mut self.out);
    }

    /// The fields of a tuple struct or variant, which are also its parameters.
    fn positional_fields(&mut self, found: &Match, id: DefId) {
        for (index, node) in found.all(Part::Item).enumerate() {
            let (name, declared) = (
                self.out.name(&index.to_string()),
                Some(self.lower(node, Want::Type(EdgeKind::TypeOf))),
            );
            let field = self
                .out
                .define(name, Role::Variable, Flags::empty(), id, self.condition);
            self.out.definition(field).declared = declared;
            self.frame().parameters.push(crate::extract::Parameter {
                name,
                flags: Flags::empty(),
                declared,
                default: None,
            });
        }
    }

    pub(super) fn supertypes(&mut self, found: &Match) {
        for (part, node) in found.captures() {
            let want = match part {
                Part::Extends => Want::Type(EdgeKind::Extends),
                Part::Implements => Want::Type(EdgeKind::Implements),
                Part::Underlying => Want::MENTION,
                _ => continue,
            };
            let mut supertype = self.lower(node, want);
            if found.get(Part::TypeArgument).is_some() && part == Part::Extends {
                let arguments = self.values(found, Part::TypeArgument, Want::MENTION);
                let arguments = self.out.list(&arguments);
                supertype = self.out.expr(Expr::Apply {
                    base: supertype,
                    arguments,
                });
            }
            let supertypes = &mut self.frame().supertypes;
            supertypes.insert(
                if found.has(Flags::HOIST) {
                    0
                } else {
                    supertypes.len()
                },
                supertype,
            );
            // An embedded type is also a field, named after it.
            if let Some(name) = self
                .out
                .facts
                .last_name(supertype)
                .filter(|_| found.has(Flags::FIELD))
            {
                let field = self.out.define(
                    name,
                    Role::Variable,
                    Flags::empty(),
                    self.scope,
                    self.condition,
                );
                self.out.definition(field).declared = Some(supertype);
            }
        }
    }

    /// An extension for one member that names its own type. The member's type parameters are the
    /// type's.
    pub(super) fn extension_for(&mut self, owner: NodeId, member: Option<&Match>) -> DefId {
        let id = self.out.define(
            NameId::EMPTY,
            Role::Extension,
            Flags::empty(),
            self.scope,
            self.condition,
        );
        self.inside(id, |this| {
            member
                .into_iter()
                .for_each(|member| this.type_parameters(member));
            this.extend(id, owner);
        });
        id
    }

    /// Says which type an extension is for. That is no use of the type, so no edge is made for it.
    fn extend(&mut self, id: DefId, owner: NodeId) {
        let uses = self.out.facts.uses.len();
        let target = self.lower(owner, Want::MENTION);
        self.out.facts.uses.truncate(uses);
        let facts = &self.out.facts;
        let name = facts.last_name(target).unwrap_or(NameId::EMPTY);
        let frame = self
            .frames
            .last()
            .map_or(&[][..], |frame| &frame.type_parameters);
        let is_for_any = frame
            .iter()
            .any(|&parameter| facts.last_name(parameter) == Some(name));
        let written = self.text_of(owner);
        let label = written.find(facts.name(name)).map_or(written, |start| {
            &written[start..start + facts.name(name).len()]
        });
        self.labels
            .insert(id, if label.is_empty() { written } else { label });
        let name = if is_for_any {
            self.out.name(special::ANY_TEXT)
        } else {
            name
        };
        let definition = self.out.definition(id);
        (definition.name, definition.declared) = (name, Some(target));
    }

    /// The module that a declaration without a body stands for.
    fn specifier(&mut self, header: &Header<'t>) -> ExprId {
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
        if found.has(Flags::ABSOLUTE) {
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
        }
        self.rest(found);
    }
}

pub fn role_of(kind: NodeKind) -> Role {
    match kind {
        _ if kind.is_class_like() => Role::Type,
        NodeKind::Function | NodeKind::Method | NodeKind::Component => Role::Function,
        NodeKind::Module | NodeKind::Namespace => Role::Module,
        NodeKind::TypeAlias => Role::Alias,
        NodeKind::EnumMember => Role::Variant,
        _ => Role::Variable,
    }
}
