//! What expressions evaluate to. Values are small and `Copy`; their parts live in the evaluator's
//! arena.

use std::hash::Hasher;

use super::{Semantics, Unit};
use crate::extract::{
    DefId, Definition, Expr, ExprId, Facts, Flags, Hash, List, NameId, Role, Scope,
};
use crate::libraries::is_within_package;
use crate::model::{NodeKey, Rule};

/// An index into one file's facts, together with that file.
#[derive(Clone, Copy)]
pub struct In<'a, Id> {
    pub unit: &'a Unit,
    pub id: Id,
}

pub type Def<'a> = In<'a, DefId>;
pub type Site<'a> = In<'a, ExprId>;

impl<Id: PartialEq> PartialEq for In<'_, Id> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.unit, other.unit)
    }
}

impl<Id: Eq> Eq for In<'_, Id> {}

impl<Id: std::hash::Hash> std::hash::Hash for In<'_, Id> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.unit.file.0);
        self.id.hash(state);
    }
}

impl<'a, Id: Copy> In<'a, Id> {
    pub fn facts(self) -> &'a Facts {
        &self.unit.facts
    }

    pub fn semantics(self) -> &'static Semantics {
        self.unit.semantics
    }

    pub fn is_stub(self) -> bool {
        self.unit.file == Unit::STUBS
    }

    pub fn is_model(self) -> bool {
        self.unit.model.is_some()
    }

    /// An expression of the same file.
    pub fn site(self, id: ExprId) -> Site<'a> {
        In {
            unit: self.unit,
            id,
        }
    }

    pub fn sites(self, list: List) -> impl Iterator<Item = Site<'a>> + Clone + use<'a, Id> {
        let unit = self.unit;
        unit.facts.list(list).iter().map(move |&id| In { unit, id })
    }

    /// A name of the same file.
    pub fn spell(self, name: NameId) -> Name<'a> {
        Name {
            text: self.facts().name(name),
            hash: self.facts().hash(name),
        }
    }

    /// A name that the language's semantics give.
    pub fn word(self, text: &'a str) -> Name<'a> {
        Name {
            text,
            hash: self.facts().hash_text(text),
        }
    }
}

impl Site<'_> {
    pub fn expr(self) -> Expr {
        self.facts().expr(self.id)
    }
}

impl<'a> Def<'a> {
    pub fn get(self) -> &'a Definition {
        self.facts().definition(self.id)
    }

    pub fn role(self) -> Role {
        self.get().role
    }

    /// Whether it has any of the flags.
    pub fn is(self, flags: Flags) -> bool {
        self.get().flags.intersects(flags)
    }

    pub fn name(self) -> Name<'a> {
        self.spell(self.get().name)
    }

    pub fn scope(self) -> Scope {
        self.facts().scope(self.id)
    }

    pub fn declared(self) -> Option<Site<'a>> {
        self.get().declared.map(|id| self.site(id))
    }

    /// Its node. Stubs and hidden definitions have none.
    pub fn node(self) -> Option<NodeKey> {
        let slot = self.unit.slots.get(self.get().symbol? as usize)?;
        Some(NodeKey::new(self.unit.file, *slot))
    }
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub hash: Hash,
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

pub type Values<'a> = &'a [Value<'a>];

/// What type parameters stand for. The entry of a type or an extension says what its `This` is.
pub type Bindings<'a> = &'a [(Def<'a>, Value<'a>)];

#[derive(Clone, Copy, PartialEq)]
pub enum Value<'a> {
    Unknown,
    /// Null, or no value at all. It is left out of alternatives.
    Nothing,
    Outside(&'a Outside<'a>),
    Module(Def<'a>),
    /// A folder of modules, as seen from a file.
    Folder(&'a (Def<'a>, &'a str)),
    /// A type, given by what its instances are.
    Type(&'a Value<'a>),
    /// With as many type arguments as are known.
    Instance(Def<'a>, Values<'a>),
    /// An instance of a type parameter.
    Generic(Def<'a>),
    /// The receiver inside a type, which may be of a subtype.
    This(Def<'a>),
    Super(Def<'a>),
    /// An instance of an associated type of something that is not yet known.
    Projection(&'a (Value<'a>, Name<'a>)),
    /// A type argument that is given by name.
    Labelled(&'a (Name<'a>, Value<'a>)),
    Function(&'a Found<'a>),
    /// A function of which only the parameters and result are known.
    Signature(Values<'a>, &'a Value<'a>),
    Tuple(Values<'a>),
    Either(Values<'a>),
    Both(Values<'a>),
}

/// Something known only by its path: a dependency, a built-in, or a namespace that no one file
/// declares.
#[derive(PartialEq)]
pub struct Outside<'a> {
    /// Such as `express.Router`.
    pub path: &'a str,
    /// The namespace that the path would be, where the project may have put definitions.
    pub namespace: Option<Scope>,
    /// Whether it is what a call returned, which may be an object of the project's after all.
    pub is_result: bool,
    /// The stubs of the language that named it.
    pub stubs: Def<'a>,
    /// Whether it is a value of the type at its path, and not that type or a module.
    pub is_instance: bool,
    /// Whether it is a member of such a value.
    pub is_member: bool,
    pub hint: Option<Hint<'a>>,
}

/// What a dependency's value probably is, or holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Hint<'a> {
    pub value: Value<'a>,
    pub rule: Rule,
    /// Whether it may be that value itself.
    pub is_direct: bool,
    /// Whether one of its members may be: `ref.current`.
    pub is_held: bool,
}

/// The definitions that a name leads to: one, or a set of overloads or twins.
#[derive(Clone, Copy, PartialEq)]
pub struct Found<'a> {
    /// Never empty, and all of one role.
    pub candidates: &'a [Candidate<'a>],
    /// Whether it was reached through a type, so that a method's receiver is among the arguments.
    pub is_unbound: bool,
    /// Whether others of that name were passed over for their build condition or their distance.
    pub has_twins: bool,
    /// A supertype outside the project, which may have further overloads.
    pub outside: Option<&'a Outside<'a>>,
    /// Set where it was found through a hint.
    pub rule: Option<Rule>,
    /// For a generated member: what reading or calling it gives, whatever its source says.
    pub result: Option<&'a Value<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Candidate<'a> {
    pub def: Def<'a>,
    pub bindings: Bindings<'a>,
}

/// What a name or a member means. Edges lead to definitions, which a plain value has forgotten.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning<'a> {
    Value(Value<'a>),
    Found(&'a Found<'a>),
    /// One for each value that the receiver may have.
    Either(&'a [Meaning<'a>]),
}

impl<'a> Meaning<'a> {
    pub const UNKNOWN: Self = Meaning::Value(Value::Unknown);

    /// The first definition that it leads to.
    pub fn first(self) -> Option<Def<'a>> {
        match self {
            Meaning::Found(found) => Some(found.first()),
            _ => None,
        }
    }
}

impl<'a> Found<'a> {
    pub fn first(&self) -> Def<'a> {
        self.candidates[0].def
    }
}

impl<'a> Outside<'a> {
    pub fn lies_in(&self, package: &str) -> bool {
        is_within_package(self.path, package)
    }

    pub fn last_name(&self) -> &'a str {
        self.path.rsplit(['.', '/']).next().unwrap_or(self.path)
    }
}

impl<'a> Value<'a> {
    pub fn is_known(self) -> bool {
        match self {
            Value::Unknown | Value::Nothing => false,
            Value::Outside(outside) => !outside.is_result,
            _ => true,
        }
    }

    /// What it is an instance of.
    pub fn class(self) -> Option<Def<'a>> {
        match self {
            Value::Instance(def, _) => Some(def),
            _ => None,
        }
    }

    /// What its instances are, if it is a type.
    pub fn instance_or_self(self) -> Value<'a> {
        match self {
            Value::Type(&instance) => instance,
            _ => self,
        }
    }

    /// Its alternatives, or else itself.
    pub fn alternatives(&self) -> &[Value<'a>] {
        match self {
            Value::Either(values) => values,
            single => std::slice::from_ref(single),
        }
    }
}
