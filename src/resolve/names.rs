//! What a bare name means: through the scopes around it, its namespace, its imports and the
//! language's own names.

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::value::{Candidate, Def, Found, In, Meaning, Name, Outside, Value};
use super::{Located, Overloading, Unit};
use crate::extract::{DefId, Expr, Flags, Hash, Role, Scope, Space};
use crate::model::path;

/// How many of a scope's imports under one name may be followed inside each other.
const NAMESAKE_IMPORTS_LIMIT: usize = 2;

pub type Defs<'a> = SmallVec<[Def<'a>; 4]>;

/// Whether a name in this space can mean the definition.
pub fn admits(def: Def, space: Space) -> bool {
    let semantics = def.semantics();
    match (def.role(), space) {
        (Role::Statement | Role::Extension | Role::Record, _) => false,
        (Role::Import | Role::Export, _) | (_, Space::Any) => true,
        (Role::Macro, space) => space == Space::Macro,
        (_, Space::Macro) => false,
        (role, Space::Tag) => role == Role::Type,
        (role, Space::Namespace) => !matches!(role, Role::Function | Role::Variable),
        (Role::Function | Role::Variable, Space::Type) => semantics.types_are_values,
        (_, Space::Type) => true,
        _ if def.is(Flags::TYPE_ONLY) => false,
        (role, space)
            if semantics.separate_methods
                && def.facts().definition(def.get().parent).role.has_members() =>
        {
            if space == Space::Callee {
                role != Role::Variable
            } else {
                role != Role::Function
            }
        }
        _ => true,
    }
}

/// Where one name has definitions of several roles, the lowest rank is meant.
fn rank(def: Def) -> u8 {
    match def.role() {
        Role::Type | Role::TypeParameter | Role::Variant => 0,
        Role::Function if !def.is(Flags::SETTER) => 1,
        Role::Variable => 2,
        Role::Alias => 3,
        Role::Function => 4,
        Role::Module => 5,
        Role::Namespace => 6,
        _ => 7,
    }
}

/// What the search for a name has passed that could explain not finding it.
#[derive(Default)]
struct Passed<'a> {
    /// An import of that name which leads nowhere, or a wildcard whose members are unknown.
    doubt: bool,
    /// A supertype or a wildcard import from outside the project.
    outside: Option<&'a Outside<'a>>,
}

impl<'a> Evaluator<'a> {
    pub fn look_up(&mut self, start: Def<'a>, name: Name<'a>, space: Space) -> Option<Meaning<'a>> {
        let (unit, semantics) = (start.unit, start.semantics());
        let mut passed = Passed::default();
        let (mut inner, mut in_function, mut in_namespace) = (start, false, false);
        for id in unit.facts.enclosing(start.id) {
            let scope = self.def(unit, id);
            let meaning = match scope.role() {
                Role::Export => None,
                Role::Namespace | Role::Module if in_namespace && !semantics.nested_namespaces => {
                    self.in_scope(scope, name, space, false)
                }
                Role::Namespace | Role::Module => self.in_module(scope, name, space, &mut passed),
                // What an extension is for, and what it adopts, is not among its members.
                Role::Extension if scope == start && semantics.open_types => {
                    self.in_scope(scope, name, space, false)
                }
                role if role.has_members() => {
                    let sees_body = semantics.body_sees_members && !in_function;
                    self.in_type(scope, name, space, sees_body.then_some(inner), &mut passed)
                }
                _ => self
                    .in_scope(scope, name, space, false)
                    .or_else(|| self.in_lambda_receiver(scope, name, space))
                    .or_else(|| self.in_wildcards(scope, name, space, &mut passed)),
            };
            if meaning.is_some() {
                return meaning;
            }
            in_function |= scope.role() == Role::Function;
            in_namespace |= scope.role() == Role::Namespace;
            inner = scope;
            if scope.role() == Role::Module && semantics.sealed_modules && space != Space::Macro {
                break;
            }
        }
        self.undeclared(unit, name, space, passed)
    }

    /// A type's own type parameters, and its members where the language has them in scope.
    /// `body` is the member that the name is written in, when that may see the others.
    fn in_type(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        body: Option<Def<'a>>,
        passed: &mut Passed<'a>,
    ) -> Option<Meaning<'a>> {
        let is_visible = |def: &Def<'a>| {
            def.role() == Role::TypeParameter
                || body.is_some_and(|body| *def != body && !def.is(Flags::ASSIGNED))
        };
        let own: Defs = self.children(scope, name.hash).filter(is_visible).collect();
        if let Some(meaning) = self.choose(own, space) {
            return Some(meaning);
        }
        if scope.semantics().implicit_fields && space != Space::Type {
            let is_field = |meaning: &Meaning| matches!(meaning, Meaning::Found(found) if found.first().role() == Role::Variable);
            return self
                .find_member(Value::This(scope), name, space, false)
                .meaning
                .filter(is_field);
        }
        if !(scope.semantics().implicit_members
            || (scope.semantics().implicit_constants && space == Space::Type))
        {
            return None;
        }
        let search = self.find_member(Value::This(scope), name, space, false);
        passed.outside = passed
            .outside
            .or(search.outside.filter(|_| space != Space::Type));
        search.meaning
    }

    fn in_lambda_receiver(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let is_wanted = scope.semantics().lambda_receivers
            && space != Space::Type
            && scope.role() == Role::Function;
        let expected = self.value(scope.site(scope.get().context.filter(|_| is_wanted)?));
        let &Value::Labelled(&(_, receiver)) = self.signature_of(expected)?.0.last()? else {
            return None;
        };
        self.find_member(receiver, name, space, false).meaning
    }

    fn in_module(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        passed: &mut Passed<'a>,
    ) -> Option<Meaning<'a>> {
        let semantics = scope.semantics();
        let is_shared =
            !scope.is_stub() && (scope.role() == Role::Namespace || scope.is(Flags::GLOBAL));
        let own = self.in_scope(scope, name, space, false);
        // Overloads may be spread over the files of a namespace.
        let is_overloaded = is_shared
            && semantics.overloading == Overloading::BestFit
            && matches!(own, Some(Meaning::Found(found)) if found.first().role() == Role::Function && !found.first().is(Flags::INCLUDED) && found.first().get().parent == scope.id);
        if own.is_some() && !is_overloaded {
            return own;
        }
        passed.doubt |= self
            .children(scope, name.hash)
            .any(|def| def.role() == Role::Import);
        // Without namespaces or includes, it is the language that says whose globals a file sees.
        let is_flat =
            !(semantics.has_namespaces || semantics.nested_namespaces || semantics.has_includes);
        let shared = match is_shared {
            true if is_flat && scope.id == DefId::FILE => self.global(scope.unit, name, space),
            true => self.in_namespace(scope.unit, scope.facts().namespace(scope.id), name, space),
            false => None,
        };
        shared
            .or(own)
            .or_else(|| self.in_wildcards(scope, name, space, passed))
    }

    fn in_wildcards(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        passed: &mut Passed<'a>,
    ) -> Option<Meaning<'a>> {
        let search = self.through_wildcards(scope, name, space, false);
        passed.outside = passed.outside.or(search.outside);
        passed.doubt |= search.is_open;
        search.meaning
    }

    /// A name that no scope has: a global, one of the language's own, or the start of a path.
    fn undeclared(
        &mut self,
        unit: &'a Unit,
        name: Name<'a>,
        space: Space,
        passed: Passed<'a>,
    ) -> Option<Meaning<'a>> {
        let semantics = unit.semantics;
        if space == Space::Macro
            && let Some(global) = self.global(unit, name, space)
        {
            return Some(global);
        }
        let stubs = self.stubs(unit);
        if !std::ptr::eq(unit, stubs.unit)
            && let Some(stub) = self.in_scope(stubs, name, space, false)
        {
            return Some(stub);
        }
        if let Some(foreign) = self.across_bridge(unit, name, space) {
            return Some(foreign);
        }
        if let Some(locate) = semantics
            .locate_name
            .filter(|_| matches!(space, Space::Type | Space::Any))
        {
            let from = self.path(unit);
            let located = locate(&mut self.probe(), from, name.text);
            if located != Located::Unknown {
                return Some(Meaning::Value(self.located(unit, located, name.text)));
            }
        }
        if passed.doubt {
            return None;
        }
        if semantics.has_namespaces
            && space != Space::Callee
            && !(space == Space::Value && semantics.follows_variables)
        {
            return Some(Meaning::Value(self.namespace(
                unit,
                name.text,
                unit.facts.root().child(name.hash),
            )));
        }
        if (semantics.is_builtin)(name.text) {
            return Some(Meaning::Value(Value::Outside(
                self.outside(unit, name.text),
            )));
        }
        passed
            .outside
            .map(|outside| Meaning::Value(Value::Outside(self.outside_member(outside, name))))
    }

    /// What is written directly in a scope under a name, or imported there under it.
    pub fn in_scope(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        is_outsider: bool,
    ) -> Option<Meaning<'a>> {
        let defs: Defs = self.children(scope, name.hash).collect();
        self.among(scope, defs, space, is_outsider)
    }

    /// The meaning of the definitions that a scope has under one name.
    pub fn among(
        &mut self,
        scope: Def<'a>,
        mut defs: Defs<'a>,
        space: Space,
        is_outsider: bool,
    ) -> Option<Meaning<'a>> {
        let key = (scope, defs.first()?.name().hash, space, is_outsider);
        if let Some(&known) = self.memo.names.get(&key) {
            return known;
        }
        let only_exports =
            is_outsider && scope.semantics().explicit_exports && scope.id == DefId::FILE;
        defs.retain(|def| match def.role() {
            Role::Export => is_outsider,
            // What a function assigns to its receiver is no local.
            Role::Variable if scope.role() == Role::Function => !def.is(Flags::ASSIGNED),
            _ => !only_exports || def.is(Flags::EXPORTED | Flags::ASSIGNED),
        });
        if only_exports && defs.iter().all(|def| def.is(Flags::ASSIGNED)) {
            return None;
        }
        // The answer is not everyone's if a cycle cut it short, or if it depends on the build
        // condition of who asks.
        let is_cut_short = self
            .memo
            .following
            .iter()
            .any(|(def, _)| defs.contains(def));
        let is_conditional = |def: &Def| {
            def.get().condition.written.is_some() || def.get().condition.macros.is_some()
        };
        let is_general = !is_cut_short && (defs.len() == 1 || !defs.iter().any(is_conditional));
        let meaning = self.choose(defs, space);
        if is_general {
            self.memo.names.insert(key, meaning);
        }
        meaning
    }

    /// What a set of namesakes means: its own definitions first, and else what its imports lead to.
    pub fn choose(&mut self, mut defs: Defs<'a>, space: Space) -> Option<Meaning<'a>> {
        defs.retain(|def| admits(*def, space));
        let has_twins = self.drop_twins(&mut defs);
        self.one_of_a_kind(&mut defs, space);
        let (imports, own): (Defs, Defs) = defs
            .into_iter()
            .partition(|def| matches!(def.role(), Role::Import | Role::Export));
        let mut candidates: SmallVec<[Candidate; 4]> = own
            .iter()
            .map(|&def| Candidate { def, bindings: &[] })
            .collect();
        self.drop_announced(&mut candidates);
        let own_meaning = self
            .best_role(&candidates)
            .map(|found| Meaning::Found(self.arena.alloc(Found { has_twins, ..found })));
        // A variable beside an import is its stand-in, as in `except ImportError: module = None`.
        if imports.is_empty() || own.iter().any(|def| def.role() != Role::Variable) {
            return own_meaning;
        }
        let mut meanings: SmallVec<[Meaning; 2]> = imports
            .into_iter()
            .filter_map(|import| self.follow(import, space))
            .collect();
        meanings.retain(|meaning| *meaning != Meaning::Value(Value::Nothing));
        let is_real = |this: &mut Self, meaning: Meaning<'a>| {
            meanings.is_empty() || this.value_of(meaning).is_known()
        };
        let own_meaning = own_meaning.filter(|&meaning| is_real(self, meaning));
        meanings.extend(own_meaning);
        match self.merge(&meanings)? {
            Meaning::Found(found) if has_twins => Some(Meaning::Found(self.arena.alloc(Found {
                has_twins,
                ..*found
            }))),
            meaning => Some(meaning),
        }
    }

    /// Of a class and its companion object, keeps the one that is meant; and of a type's parts, the
    /// main one.
    pub fn one_of_a_kind(&self, defs: &mut Defs<'a>, space: Space) {
        let is_class =
            |def: &Def| matches!(def.role(), Role::Type | Role::Alias) && !def.is(Flags::SINGLETON);
        if defs.iter().any(is_class) && defs.iter().any(|def| def.is(Flags::SINGLETON)) {
            defs.retain(|def| {
                if space == Space::Type {
                    !def.is(Flags::SINGLETON)
                } else {
                    !is_class(def)
                }
            });
        }
        let parts = defs.iter().copied().filter(|def| def.is(Flags::OPEN));
        let order = |part: &Def| {
            (
                part.node().is_none(),
                part.is(Flags::CONTRACT) || part.get().supertypes.is_empty(),
                self.path(part.unit).len(),
            )
        };
        if let Some(main) = parts.min_by_key(order) {
            defs.retain(|def| *def == main || !def.is(Flags::OPEN));
        }
    }

    /// The candidates of the role that the name most likely means.
    pub fn best_role(&self, candidates: &[Candidate<'a>]) -> Option<Found<'a>> {
        let best = candidates
            .iter()
            .map(|candidate| rank(candidate.def))
            .min()?;
        let kept: SmallVec<[Candidate; 4]> = candidates
            .iter()
            .copied()
            .filter(|candidate| rank(candidate.def) == best)
            .collect();
        // Any part of a type leads to the others.
        Some(self.found(if kept[0].def.is(Flags::PARTIAL) {
            &kept[..1]
        } else {
            &kept
        }))
    }

    pub fn merge(&self, meanings: &[Meaning<'a>]) -> Option<Meaning<'a>> {
        let mut distinct: SmallVec<[Meaning; 2]> = SmallVec::new();
        for meaning in meanings {
            let parts = if let Meaning::Either(parts) = meaning {
                parts
            } else {
                std::slice::from_ref(meaning)
            };
            for part in parts {
                if !distinct.contains(part) {
                    distinct.push(*part);
                }
            }
        }
        match distinct[..] {
            [] => None,
            [only] => Some(only),
            _ => Some(Meaning::Either(self.slice(&distinct))),
        }
    }

    /// Of namesakes under different build conditions, keeps those that are built with the code
    /// being resolved.
    /// Says whether it dropped any.
    pub fn drop_twins(&mut self, defs: &mut Defs<'a>) -> bool {
        let count = defs.len();
        if count > 1 {
            let own = self.condition(self.viewer);
            let kept: Defs = defs
                .iter()
                .copied()
                .filter(|&def| self.condition(def) == own)
                .collect();
            if !kept.is_empty() {
                *defs = kept;
            }
        }
        defs.len() < count
    }

    /// What leaves a definition out of the default build, if anything does.
    pub fn condition(&mut self, def: Def<'a>) -> Option<Hash> {
        let condition = def.get().condition;
        let mut macros = condition.macros.map(|macros| def.site(macros));
        while let Some(Expr::Both(list)) = macros.take().map(|site| site.expr()) {
            for site in def.sites(list) {
                match (site.expr(), self.meaning(site)) {
                    (Expr::Both(_), _) => macros = Some(site),
                    (_, Meaning::Found(found)) if found.first().is(Flags::DISABLES) => {
                        return Some(found.first().name().hash);
                    }
                    _ => {}
                }
            }
        }
        condition.written.map(|name| def.facts().hash(name))
    }

    fn follow(&mut self, import: Def<'a>, space: Space) -> Option<Meaning<'a>> {
        // Many imports of one name, each through that name, would be tried in every order.
        let is_namesake = |def: &Def| {
            std::ptr::eq(def.unit, import.unit)
                && def.get().parent == import.get().parent
                && def.name().hash == import.name().hash
        };
        let namesakes = self
            .memo
            .following
            .iter()
            .filter(|(def, followed)| *followed == space && is_namesake(def));
        if namesakes.count() >= NAMESAKE_IMPORTS_LIMIT
            || self.memo.following.contains(&(import, space))
        {
            return None;
        }
        let source = self.written_value(import)?;
        self.memo.following.push((import, space));
        let meaning = self.nested(|this| this.meaning_in(source, space)).flatten();
        self.memo.following.pop();
        meaning
    }

    /// The definitions that any file has published under an entry, by path and position.
    pub fn published(&mut self, entry: Hash) -> &'a [Def<'a>] {
        if let Some(&known) = self.memo.published.get(&entry) {
            return known;
        }
        let files = self.publishers(entry);
        let defs = self.published_in(entry, &files);
        self.memo.published.insert(entry, defs);
        defs
    }

    pub fn publishers(&mut self, entry: Hash) -> SmallVec<[crate::model::FileId; 4]> {
        self.lookups.push(entry.key());
        let workspace = self.resolver.workspace;
        let mut files = workspace.publishers(entry.key());
        files.sort_unstable_by_key(|&file| workspace.layout().place(file));
        files.dedup();
        files
    }

    pub fn published_in(&mut self, entry: Hash, files: &[crate::model::FileId]) -> &'a [Def<'a>] {
        let units = files.iter().filter_map(|&file| self.unit(file));
        let defs: Defs = units
            .flat_map(|unit| unit.facts.find(entry).map(move |id| In { unit, id }))
            .collect();
        self.slice(&defs)
    }

    /// A member of a namespace, from whichever file declares it.
    pub fn in_namespace(
        &mut self,
        unit: &'a Unit,
        namespace: Scope,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let included = unit
            .semantics
            .has_includes
            .then(|| self.included(namespace.included().entry(name.hash)));
        let included = included.and_then(|defs| self.nearest(unit, defs.into(), space));
        let defs = self.published(namespace.entry(name.hash));
        if let Some(Meaning::Found(seen)) = included {
            // A header's stand-in for a function gives way to the function, unless it is the one
            // that is built.
            let Some(Meaning::Found(linked)) = self.nearest(unit, defs.into(), space) else {
                return included;
            };
            let found = if self.condition(seen.first()).is_some() {
                linked
            } else {
                seen
            };
            return Some(Meaning::Found(self.arena.alloc(Found {
                has_twins: true,
                ..*found
            })));
        }
        self.nearest(unit, defs.into(), space).or_else(|| {
            let is_child = unit.semantics.nested_namespaces
                && !self
                    .publishers(namespace.namespaces().entry(name.hash))
                    .is_empty();
            is_child.then(|| {
                Meaning::Value(self.namespace(unit, name.text, namespace.child(name.hash)))
            })
        })
    }

    /// A definition that is flagged `GLOBAL`.
    pub fn global(&mut self, unit: &'a Unit, name: Name<'a>, space: Space) -> Option<Meaning<'a>> {
        let mut defs: Defs = self.published(unit.facts.root().entry(name.hash)).into();
        let from = self.path(unit);
        defs.retain(|def| {
            let declaring = self.path(def.unit);
            (unit.semantics.sees_globals)(&mut self.probe(), from, declaring)
        });
        self.nearest(unit, defs, space)
    }

    /// A tree may hold several programs, each with its own definition of a name. A file means the
    /// one nearest to it.
    pub(super) fn nearest(
        &mut self,
        unit: &'a Unit,
        mut defs: Defs<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        defs.retain(|def| admits(*def, space));
        let mut has_twins = self.drop_twins(&mut defs);
        let is_spread = unit.semantics.overloading == Overloading::BestFit
            && defs.iter().all(|def| def.role() == Role::Function);
        if defs.len() > 1 && !is_spread && !defs[0].is(Flags::OPEN) {
            let from = self.path(unit);
            let distance = |def: &Def| {
                path::ancestors(from)
                    .position(|folder| path::is_within(self.path(def.unit), folder))
            };
            let (least, count) = (defs.iter().map(distance).min(), defs.len());
            defs.retain(|def| Some(distance(def)) == least);
            has_twins |= defs.len() < count;
        }
        match self.choose(defs, space)? {
            Meaning::Found(found) if has_twins => Some(Meaning::Found(self.arena.alloc(Found {
                has_twins,
                ..*found
            }))),
            meaning => Some(meaning),
        }
    }
}
