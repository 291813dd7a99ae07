//! Finding a file's definitions by scope and name. Scopes and names are hashes, so no interner is
//! shared.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::{const_xxh3, xxh3};

use super::{DefId, Expr, Facts, Flags, NameId, Role};
use crate::model::path;

/// A name, or a name within a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hash(pub(super) u64);

impl Hash {
    pub fn of(text: &str) -> Hash {
        Hash(xxh3::xxh3_64(text.as_bytes()))
    }

    const fn reserved(text: &str) -> Hash {
        Hash(const_xxh3::xxh3_64(text.as_bytes()))
    }

    /// Depends on the order of the two.
    pub fn and(self, other: Hash) -> Hash {
        let product = u128::from(self.0 ^ 0x9e37_79b9_7f4a_7c15)
            * u128::from(other.0 ^ 0xc2b2_ae3d_27d4_eb4f);
        Hash(product as u64 ^ (product >> 64) as u64)
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn key(self) -> Key {
        Key(self.0 as u32)
    }
}

/// A short [`Hash`]. Sync compares these to find the files that a change reaches; a collision only
/// costs time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(pub u32);

/// Names that no source can spell.
pub mod special {
    use super::Hash;

    /// A wildcard import, and the name of an extension that applies to any type.
    pub const ANY_TEXT: &str = "*";
    pub const ANY: Hash = Hash::reserved(ANY_TEXT);
    /// The value that a module stands for as a whole, as in `module.exports = value`.
    pub const WHOLE: Hash = Hash::reserved("=");
    /// Where an extension is found whatever its type is called.
    pub const ALIAS: Hash = Hash::reserved("<alias>");
    /// An included file.
    pub const INCLUDE: Hash = Hash::reserved("#include");
    /// Every member of a scope.
    pub const MEMBERS: Hash = Hash::reserved("<members>");
    /// Every field of a type or a record.
    pub const FIELDS: Hash = Hash::reserved("<fields>");
    /// A definition's value, which only some readers depend on.
    pub const VALUE: Hash = Hash::reserved("<value>");
    /// The calls to which a function hands its parameters.
    pub const HANDED_ON: Hash = Hash::reserved("<handed on>");
    /// An import of a package that has a name of its own.
    pub const PACKAGE_TEXT: &str = "<package>";
    pub const PACKAGE: Hash = Hash::reserved(PACKAGE_TEXT);
    pub(super) const IMPORTABLE: Hash = Hash::reserved("<importable>");
    pub(super) const PLACED: Hash = Hash::reserved("<placed>");
    pub(super) const GETTERS: Hash = Hash::reserved("<getters>");
    pub(super) const EXTENSION: Hash = Hash::reserved("<extension>");
    pub(super) const CONTRACT: Hash = Hash::reserved("<contract>");
    pub(super) const NAMESPACE: Hash = Hash::reserved("<namespace>");
}

/// A place where names are looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope(Hash);

impl Scope {
    /// The namespace that holds all others of a family of languages.
    pub fn root_of(family: &str) -> Scope {
        Scope(Hash::of(family))
    }

    pub fn entry(self, name: Hash) -> Hash {
        self.0.and(name)
    }

    /// A namespace within this one.
    pub fn child(self, name: Hash) -> Scope {
        Scope(self.entry(name))
    }

    /// The part of a namespace that is seen only through includes.
    pub fn included(self) -> Scope {
        self.child(special::INCLUDE)
    }

    /// Where the namespaces within this one are listed.
    pub fn namespaces(self) -> Scope {
        self.child(special::NAMESPACE)
    }

    /// The names that the files of this package give it.
    pub fn package_names(self) -> Scope {
        self.child(special::PACKAGE)
    }

    /// The members that this namespace declares for types, and that an import can name.
    pub fn importable(self) -> Scope {
        self.child(special::IMPORTABLE)
    }

    /// From the root namespace: the modules that name their file, by that file's stem.
    pub fn placed(self) -> Scope {
        self.child(special::PLACED)
    }

    /// From the root namespace: the functions that reading a member of that name may run.
    pub fn getters(self) -> Scope {
        self.child(special::GETTERS)
    }

    /// From the root namespace: the members that are declared away from the types of that name.
    pub fn extensions(self, type_name: Hash) -> Scope {
        self.child(special::EXTENSION).child(type_name)
    }

    /// From the root namespace: structural contracts, by the names of their methods and supertypes.
    pub fn contracts(self) -> Scope {
        self.child(special::CONTRACT)
    }
}

/// Derived from the facts on first use.
pub(super) struct Tables {
    names: Vec<Hash>,
    /// For each definition, the scope that it opens. It survives edits elsewhere in the file.
    scopes: Vec<Scope>,
    /// Sorted by hash, then by position.
    pub(super) entries: Vec<Listing>,
}

/// A definition under one of its entries.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub hash: Hash,
    pub definition: DefId,
    /// Whether other files can find it without naming this file.
    pub published: bool,
}

impl Facts {
    pub(super) fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(self))
    }

    pub fn hash(&self, name: NameId) -> Hash {
        self.tables().names[name.index()]
    }

    /// The hash that a name would have in this file.
    pub fn hash_text(&self, text: &str) -> Hash {
        if self.ignores_case {
            Hash::of(&text.to_lowercase())
        } else {
            Hash::of(text)
        }
    }

    /// The namespace that holds all others of this file's language.
    pub fn root(&self) -> Scope {
        Scope(Hash(self.family_hash))
    }

    /// The scope of what is written directly in a definition.
    pub fn scope(&self, id: DefId) -> Scope {
        self.tables().scopes[id.index()]
    }

    /// The scope that a namespace shares with other files. For a file, that is the root.
    pub fn namespace(&self, id: DefId) -> Scope {
        namespace(self, &self.tables().names, id)
    }

    /// The entry under which a definition is listed in the one around it.
    pub fn entry_of(&self, id: DefId) -> Hash {
        let definition = self.definition(id);
        self.scope(definition.parent)
            .entry(self.hash(definition.name))
    }

    /// What [`Facts::entry_of`] gives for a file's own definition.
    pub fn entry_of_file(path: &str) -> Hash {
        Hash::of(path).and(Hash::of(""))
    }

    /// The definitions under an entry, in the order written, but for those that were replaced.
    pub fn find(&self, hash: Hash) -> impl Iterator<Item = DefId> {
        let entries = &self.tables().entries;
        let first = entries.partition_point(|entry| entry.hash < hash);
        entries[first..]
            .iter()
            .take_while(move |entry| entry.hash == hash)
            .map(|entry| entry.definition)
            .filter(|&id| !self.definition(id).flags.contains(Flags::REPLACED))
    }

    /// The keys under which other files can find this one without naming its path. Sorted and
    /// distinct.
    pub fn published_keys(&self) -> Vec<Key> {
        let published = self.tables().entries.iter().filter(|entry| entry.published);
        let mut keys: Vec<Key> = published.map(|entry| entry.hash.key()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

fn namespace(facts: &Facts, names: &[Hash], id: DefId) -> Scope {
    match facts.definition(id) {
        definition
            if definition.role == Role::Namespace || definition.flags.contains(Flags::OPEN) =>
        {
            namespace(facts, names, definition.parent).child(names[definition.name.index()])
        }
        _ => facts.root(),
    }
}

impl Tables {
    fn new(facts: &Facts) -> Tables {
        let names = (0..facts.name_ends.len())
            .map(|index| facts.hash_text(facts.name(NameId::new(index))))
            .collect();
        let count = facts.definitions.len();
        let mut tables = Tables {
            names,
            scopes: Vec::with_capacity(count),
            entries: Vec::with_capacity(count * 2),
        };
        let mut ranks: FxHashMap<Hash, u64> = FxHashMap::default();
        ranks.reserve(count);
        tables.scopes.push(Scope(Hash(facts.path_hash)));
        for (id, definition) in facts.definitions().skip(1) {
            let entry = tables.scopes[definition.parent.index()]
                .entry(tables.names[definition.name.index()]);
            let rank = ranks
                .entry(entry)
                .and_modify(|rank| *rank += 1)
                .or_default();
            tables.scopes.push(Scope(entry.and(Hash(*rank))));
            tables.entries.push(Listing {
                hash: entry,
                definition: id,
                published: false,
            });
            tables.list_elsewhere(facts, id);
        }
        tables
            .entries
            .sort_unstable_by_key(|entry| (entry.hash, entry.definition));
        // As in `Facts::shrink`.
        tables.entries = tables.entries.clone();
        tables
    }

    /// Adds the entries that a definition has besides the one in its own scope.
    fn list_elsewhere(&mut self, facts: &Facts, id: DefId) {
        let Tables {
            names,
            scopes,
            entries,
        } = self;
        let definition = facts.definition(id);
        let name = names[definition.name.index()];
        let mut add = |hash, published| {
            entries.push(Listing {
                hash,
                definition: id,
                published,
            })
        };
        let root = facts.root();

        let mut holder = definition.parent;
        while facts.definition(holder).flags.contains(Flags::TRANSPARENT) {
            holder = facts.definition(holder).parent;
            add(scopes[holder.index()].entry(name), false);
        }
        let parent = facts.definition(holder);
        if definition.role == Role::Function && parent.role.has_members() {
            add(scopes[holder.index()].entry(special::MEMBERS), false);
        }
        if definition.role == Role::Variable && parent.role.has_members() {
            add(scopes[holder.index()].entry(special::FIELDS), false);
        }
        if definition.role == Role::Function && definition.flags.contains(Flags::GETTER) {
            add(root.getters().entry(name), true);
        }
        if definition.flags.contains(Flags::STRUCTURAL) {
            for name in facts
                .list(definition.supertypes)
                .iter()
                .filter_map(|&supertype| facts.last_name(supertype))
            {
                add(root.contracts().entry(names[name.index()]), true);
            }
        }
        // Kotlin: the receiver of `fun RawOption.int()` may be an alias, so its name does not find it.
        if definition.flags.contains(Flags::NEEDS_IMPORT)
            && parent.role == Role::Extension
            && names[parent.name.index()] != special::ANY
        {
            add(root.extensions(special::ALIAS).entry(name), true);
        }
        if definition.flags.contains(Flags::NEEDS_IMPORT)
            && parent.role == Role::Extension
            && !facts.definition(parent.parent).role.has_members()
        {
            add(
                namespace(facts, names, parent.parent)
                    .importable()
                    .entry(name),
                true,
            );
        }
        if definition.flags.contains(Flags::PACKAGE_NAME) {
            add(
                namespace(facts, names, holder).package_names().entry(name),
                true,
            );
        }
        if definition.role == Role::Module
            && let Some(Expr::Module(file)) = definition.value.map(|value| facts.expr(value))
            && let Some(file) = facts.name(file).strip_prefix('=')
        {
            add(root.placed().entry(Hash::of(path::stem(file))), true);
        }
        let is_shared = parent.role == Role::Namespace
            || parent.flags.contains(Flags::OPEN)
            || (holder == DefId::FILE && parent.flags.contains(Flags::GLOBAL));
        match definition.role {
            Role::Import if definition.flags.contains(Flags::GLOBAL) => add(root.entry(name), true),
            Role::Function if definition.flags.contains(Flags::STATIC | Flags::RECEIVER) => {
                add(root.extensions(special::ANY).entry(name), true)
            }
            Role::Statement | Role::Record | Role::Import | Role::TypeParameter => {}
            _ if definition.name == NameId::EMPTY => {}
            Role::Extension => add(root.extensions(name).entry(special::MEMBERS), true),
            Role::Namespace => add(
                namespace(facts, names, holder).namespaces().entry(name),
                true,
            ),
            _ if parent.role == Role::Extension => add(
                root.extensions(names[parent.name.index()]).entry(name),
                true,
            ),
            Role::Function if parent.flags.contains(Flags::STRUCTURAL) => {
                add(root.contracts().entry(name), true)
            }
            _ if definition.flags.contains(Flags::GLOBAL) => add(root.entry(name), true),
            _ if is_shared
                && matches!(definition.role, Role::Type | Role::Alias)
                && facts
                    .definition(DefId::FILE)
                    .flags
                    .contains(Flags::EXPORTED) =>
            {
                add(namespace(facts, names, holder).entry(name), true)
            }
            // Only headers are included, so the private names of other files need no place in the
            // index, unless the file may open their namespace again.
            _ if definition.flags.contains(Flags::FILE_LOCAL)
                && parent.role != Role::Namespace
                && !facts.definition(DefId::FILE).flags.contains(Flags::HEADER) => {}
            _ if is_shared && definition.flags.contains(Flags::FILE_LOCAL) => {
                add(namespace(facts, names, holder).included().entry(name), true)
            }
            _ if is_shared => add(namespace(facts, names, holder).entry(name), true),
            _ => {}
        }
    }
}
