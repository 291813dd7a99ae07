//! What is written in several places: a type in parts, and a function as a prototype and a body.

use super::evaluator::{Evaluator, ValueList};
use super::members::Candidates;
use super::names::Defs;
use super::value::{Candidate, Def, Name, Value};
use super::{Extensions, Overloading};
use crate::extract::{Flags, Role, Space};
use crate::model::path;

/// A prototype has the defaults and the modifiers, so calls are matched with it. The edge goes to
/// its body.
pub fn is_prototype(def: Def) -> bool {
    def.semantics().has_prototypes && def.is(Flags::SIGNATURE) && !def.is_stub()
}

/// Whether the types of two functions' parameters have the same names.
pub fn is_alike<'a>(one: Def<'a>, other: Def<'a>) -> bool {
    let names = |def: Def<'a>| {
        let declared = def
            .facts()
            .parameters(def.id)
            .iter()
            .map(|parameter| parameter.declared);
        declared.map(move |declared| Some(def.spell(def.facts().last_name(declared?)?)))
    };
    names(one).eq(names(other))
}

impl<'a> Evaluator<'a> {
    /// The type that an extension adds to, where that makes its members the type's own. Anything
    /// else stays as it is.
    pub fn open_type(&mut self, holder: Def<'a>) -> Def<'a> {
        if holder.role() != Role::Extension || holder.semantics().extensions != Extensions::Merged {
            return holder;
        }
        match self.concrete(Value::This(holder)) {
            Value::Instance(def, _) | Value::Both(&[Value::Instance(def, _), ..]) => def,
            _ => holder,
        }
    }

    /// Whether a member is a type's own, wherever it is written.
    pub fn is_member_of(&mut self, member: Def<'a>, class: Def<'a>) -> bool {
        let parent = self.parent(member);
        let (owner, class) = (self.open_type(parent), self.open_type(class));
        owner == class || self.other_parts(class).contains(&owner)
    }

    /// What a type's extensions declare under a name.
    pub fn declared_away(&mut self, class: Def<'a>, name: Name<'a>) -> Defs<'a> {
        let (own, mut members) = (self.concrete(Value::This(class)), Candidates::new());
        self.extension_members(own, own, name, Space::Any, &mut members);
        members.into_iter().map(|member| member.def).collect()
    }

    /// The body that a prototype announces, if the project has it. Anything else is its own body.
    pub fn body_of(&mut self, def: Def<'a>) -> Def<'a> {
        if !is_prototype(def) {
            return def;
        }
        let parent = self.parent(def);
        let mut bodies = if parent.role().has_members() {
            self.declared_away(parent, def.name())
        } else {
            self.children(parent, def.name().hash).collect()
        };
        bodies.retain(|body| {
            body.role() == Role::Function && !body.is(Flags::SIGNATURE) && may_announce(def, *body)
        });
        if bodies.iter().any(|&body| is_alike(def, body)) {
            bodies.retain(|body| is_alike(def, *body));
        } else {
            let plain = |def| Candidate { def, bindings: &[] };
            bodies.retain(|body| self.same_parameters(plain(def), plain(*body)));
        }
        self.drop_twins(&mut bodies);
        // C++: `begin()` and `begin() const` are two functions.
        let is_as_constant = |body: &Def| body.is(Flags::CONSTANT) == def.is(Flags::CONSTANT);
        if bodies.iter().any(is_as_constant) {
            bodies.retain(|body| is_as_constant(body));
        }
        // Of several files, the one that is named as the header is meant: `lexer.cc` for `lexer.h`.
        let base = |def: &Def| {
            path::file_name(self.path(def.unit))
                .rsplit_once('.')
                .map(|(base, _)| base)
        };
        if bodies.iter().any(|body| base(body) == base(&def)) {
            bodies.retain(|body| base(body) == base(&def));
        }
        match bodies[..] {
            [first, ref rest @ ..]
                if rest.iter().all(|other| other.unit.file == first.unit.file) =>
            {
                first
            }
            _ => def,
        }
    }

    /// Leaves out the bodies whose prototypes are there.
    pub fn drop_announced(&mut self, candidates: &mut Candidates<'a>) {
        let prototypes: Defs = candidates
            .iter()
            .map(|one| one.def)
            .filter(|&def| is_prototype(def))
            .collect();
        let bodies: Defs = prototypes
            .into_iter()
            .map(|def| self.body_of(def))
            .collect();
        // A second body in another file, which was passed over, goes with the first.
        let is_announced = |def: Def<'a>| {
            bodies.iter().any(|&body| {
                body == def
                    || (!is_prototype(body)
                        && body.unit.file != def.unit.file
                        && body.get().flags == def.get().flags
                        && is_alike(body, def)
                        && def.facts().definition(def.get().parent).role == Role::Extension)
            })
        };
        candidates.retain(|one| is_prototype(one.def) || !is_announced(one.def));
    }

    /// The other declarations of a partial type.
    pub fn other_parts(&mut self, def: Def<'a>) -> Defs<'a> {
        if !def.is(Flags::PARTIAL) || def.role() != Role::Type {
            return Defs::new();
        }
        let (parent, name) = (self.parent(def), def.name().hash);
        let mut parts = Defs::new();
        if parent.role() == Role::Type {
            for holder in self.other_parts(parent).into_iter().chain([parent]) {
                parts.extend(self.children(holder, name));
            }
        } else {
            parts.extend_from_slice(self.published(def.facts().namespace(parent.id).entry(name)));
        }
        let arity = |def: Def| def.facts().list(def.get().type_parameters).len();
        parts.retain(|part| *part != def && part.is(Flags::PARTIAL) && arity(*part) == arity(def));
        parts
    }

    /// A type's other parts come first in its lineage, and their supertypes are its own.
    pub fn add_parts(
        &mut self,
        def: Def<'a>,
        lineage: &mut ValueList<'a>,
        supertypes: &mut ValueList<'a>,
    ) {
        for part in self.other_parts(def) {
            let Value::Instance(_, arguments) = self.concrete(Value::This(def)) else {
                continue;
            };
            lineage.push(Value::Instance(part, arguments));
            let bindings = self.bind(part, arguments);
            for supertype in part.sites(part.get().supertypes) {
                let supertype = self.typed(supertype);
                supertypes.push(self.substitute(supertype, &bindings));
            }
        }
    }
}

fn may_announce(prototype: Def, body: Def) -> bool {
    // Without overloads, only this tells a class's method from its instances'.
    prototype.semantics().overloading != Overloading::FirstFit
        || prototype.is(Flags::STATIC) == body.is(Flags::STATIC)
}
