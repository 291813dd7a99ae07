//! Modules, namespaces and what lies outside the project: finding them, and their members.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::declared::is_borrowing;
use super::evaluator::Evaluator;
use super::members::Search;
use super::names::Defs;
use super::value::{Def, Hint, In, Meaning, Name, Outside, Site, Value};
use super::{AsyncResult, BareMembers, Located, Modules, Namespaces, Probe, Reach, Unit};
use crate::extract::{DefId, Expr, Flags, Hash, Role, Scope, Space, special};
use crate::model::path;

/// Longer paths are cut in the middle, so that a long chain of calls costs no more than a short
/// one.
const PATH_LIMIT: usize = 120;
const MODULE_DEPTH_LIMIT: usize = 64;

impl<'a> Evaluator<'a> {
    pub fn module(&mut self, unit: &'a Unit, specifier: &'a str) -> Value<'a> {
        let (from, layout) = (self.path(unit), self.layout());
        let locate = unit.semantics.locate;
        if std::ptr::eq(unit, self.home) || unit.file == Unit::STUBS {
            let located = locate(&mut self.probe(), from, specifier);
            return self.located(unit, located, specifier);
        }
        // Thousands of files may pass through one import of another.
        let key = (unit.file, Hash::of(specifier));
        let (located, lookups) = self.resolver.modules.get_or_make(key, || {
            let mut lookups = Vec::new();
            let located = locate(&mut Probe::new(layout, &mut lookups), from, specifier);
            (located, lookups)
        });
        self.lookups.extend(lookups);
        self.located(unit, located.clone(), specifier)
    }

    pub fn located(&mut self, unit: &'a Unit, located: Located, specifier: &'a str) -> Value<'a> {
        match located {
            Located::File(file) => self.file(file).map_or(Value::Unknown, Value::Module),
            Located::Folder(folder) => Value::Folder(
                self.arena
                    .alloc((self.stubs(unit), &*self.arena.alloc_str(&folder))),
            ),
            Located::Namespace(name) => self.namespace(
                unit,
                specifier,
                unit.facts.root().child(unit.facts.hash_text(&name)),
            ),
            Located::Outermost => {
                let file = Value::Module(In {
                    unit,
                    id: DefId::FILE,
                });
                let parent = |module: &Value<'a>| {
                    if let Value::Module(module) = *module {
                        Some(self.parent_module(module))
                    } else {
                        None
                    }
                };
                let modules = std::iter::successors(Some(file), parent).take(MODULE_DEPTH_LIMIT);
                modules
                    .filter(|module| *module != Value::Unknown)
                    .last()
                    .unwrap_or(file)
            }
            Located::External => Value::Outside(self.outside(unit, specifier)),
            Located::Unknown => Value::Unknown,
        }
    }

    pub fn namespace(&self, unit: &'a Unit, path: &'a str, scope: Scope) -> Value<'a> {
        Value::Outside(self.arena.alloc(Outside {
            namespace: Some(scope),
            ..*self.outside(unit, path)
        }))
    }

    pub fn parent_module(&mut self, module: Def<'a>) -> Value<'a> {
        let (unit, facts) = (module.unit, module.facts());
        if let Some(id) = facts
            .enclosing(module.id)
            .skip(1)
            .find(|&id| facts.definition(id).role == Role::Module)
        {
            return Value::Module(self.def(unit, id));
        }
        let from = self.path(unit);
        // Rust: `#[path = "../checks.rs"] mod tests;` may lie anywhere.
        for &placing in self.published(facts.root().placed().entry(Hash::of(path::stem(from)))) {
            if self
                .written_value(placing)
                .is_some_and(|file| self.value(file) == Value::Module(module))
            {
                return self.parent_module(placing);
            }
        }
        let (name, files) = (unit.semantics.locate_parents)(&mut self.probe(), from);
        let parents: Defs = files
            .into_iter()
            .filter_map(|file| self.file(file))
            .collect();
        let declaring = parents.iter().find(|&&parent| {
            self.children(parent, parent.word(name).hash)
                .any(|def| def.role() == Role::Module)
        });
        declaring
            .or(parents.first())
            .map_or(Value::Unknown, |&parent| Value::Module(parent))
    }

    /// The value that a module has put in its own place.
    pub fn whole(&mut self, module: Def<'a>) -> Option<Value<'a>> {
        let meaning = self.in_scope(
            module,
            Name {
                text: "",
                hash: special::WHOLE,
            },
            Space::Value,
            true,
        )?;
        // A module may be given as another module, even as itself.
        match self.value_of(meaning) {
            Value::Module(other) if other == module => None,
            Value::Module(other) => self
                .nested(|this| this.whole(other))
                .flatten()
                .or(Some(Value::Module(other))),
            value => Some(value),
        }
    }

    pub fn module_member(
        &mut self,
        module: Def<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        if let Some(own) = self.in_scope(module, name, space, true) {
            return Some(own);
        }
        let search = self.through_wildcards(module, name, space, true);
        if search.meaning.is_some() {
            return search.meaning;
        }
        let (unit, semantics) = (module.unit, module.semantics());
        if semantics.modules == Modules::Exporting && module.id == DefId::FILE {
            let whole = self.whole(module);
            if name.text != "default"
                && let Some(member) = whole.and_then(|whole| self.member(whole, name, space))
            {
                return Some(member);
            }
            // `import('./cart')` is a promise of the module.
            if name.text == "then"
                && let AsyncResult::Written(wrapper) = semantics.async_result
            {
                let promise = self.builtin(unit, module.word(wrapper), &[Value::Module(module)]);
                return self.member(promise, name, space);
            }
            // The default export of a module that has none is the module.
            if name.text == "default" {
                return self
                    .in_scope(
                        module,
                        Name {
                            text: "",
                            hash: special::WHOLE,
                        },
                        space,
                        true,
                    )
                    .or(Some(Meaning::Value(Value::Module(module))));
            }
        }
        if space == Space::Macro
            && let Some(global) = self.global(unit, name, space)
        {
            return Some(global);
        }
        let package = self.path(unit);
        let inner = (module.id == DefId::FILE)
            .then(|| self.folder_member(unit, package, name))
            .flatten();
        inner.or_else(|| {
            search
                .outside
                .map(|outside| Meaning::Value(Value::Outside(self.outside_member(outside, name))))
        })
    }

    pub fn folder_member(
        &mut self,
        unit: &'a Unit,
        package: &str,
        name: Name<'a>,
    ) -> Option<Meaning<'a>> {
        let located = (unit.semantics.locate_member?)(&mut self.probe(), package, name.text);
        (located != Located::Unknown)
            .then(|| Meaning::Value(self.located(unit, located, name.text)))
    }

    /// Searches what a scope imports or re-exports whole, and what those do, nearest first.
    pub fn through_wildcards(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        space: Space,
        is_outsider: bool,
    ) -> Search<'a> {
        let mut search = Search::default();
        let mut queue: SmallVec<[(Def, bool); 4]> = self
            .wildcards(scope, name, is_outsider)
            .into_iter()
            .map(|def| (def, is_outsider))
            .collect();
        if queue.is_empty() || space == Space::Namespace {
            return search;
        }
        // A barrel may lead to thousands of modules. One record stands for the name in all of them.
        self.lookups.push(special::ANY.and(name.hash).key());
        let mut seen = FxHashSet::from_iter([scope]);
        let mut next = 0;
        while search.meaning.is_none()
            && let Some(&(wildcard, is_outsider)) = queue.get(next)
        {
            next += 1;
            if wildcard.is(Flags::HIDES) && self.children(wildcard, name.hash).next().is_some() {
                continue;
            }
            let is_outsider = is_outsider || !wildcard.is(Flags::SAME_MODULE);
            match self.wildcard_source(wildcard) {
                Value::Module(module) if seen.insert(module) => {
                    let entry = module.scope().entry(name.hash);
                    let defs: Defs = module
                        .facts()
                        .find(entry)
                        .map(|id| In {
                            unit: module.unit,
                            id,
                        })
                        .collect();
                    search.meaning = self.among(module, defs, space, is_outsider);
                    queue.extend(
                        self.wildcards(module, name, is_outsider)
                            .into_iter()
                            .map(|def| (def, is_outsider)),
                    );
                }
                Value::Module(_) => {}
                Value::Outside(outside) => {
                    search.meaning = self.in_outside(outside, name, space);
                    search.outside = search.outside.or(Some(outside));
                }
                source @ (Value::Type(_) | Value::Instance(..)) => {
                    let members = match source {
                        Value::Type(&instance) => self.find_member(instance, name, space, true),
                        _ => self.find_member(source, name, space, false),
                    };
                    (search.meaning, search.outside) =
                        (members.meaning, search.outside.or(members.outside));
                }
                Value::Nothing if wildcard.is(Flags::SAME_MODULE) => {}
                _ => search.is_open = true,
            }
        }
        search
    }

    pub(super) fn wildcard_source(&mut self, wildcard: Def<'a>) -> Value<'a> {
        if let Some(&known) = self.memo.wildcards.get(&wildcard) {
            return known.unwrap_or(Value::Unknown);
        }
        self.memo.wildcards.insert(wildcard, None);
        let source = match self.written_value(wildcard) {
            Some(path) if is_borrowing(wildcard) => self.lender_at(path),
            Some(path) => self.fresh_value(path),
            None => Value::Unknown,
        };
        self.memo.wildcards.insert(wildcard, Some(source));
        source
    }

    /// A path's value, past the memo: the search that led here may be for the very name that the
    /// path starts with.
    pub(super) fn fresh_value(&mut self, path: Site<'a>) -> Value<'a> {
        let meaning = self.nested(|this| match path.expr() {
            Expr::Member {
                object,
                name,
                space,
            } => {
                let object = this.fresh_value(path.site(object));
                this.member(object, path.spell(name), space)
            }
            Expr::Name { space, .. } => this.meaning_in(path, space),
            _ => Some(this.meaning(path)),
        });
        meaning
            .flatten()
            .map_or(Value::Unknown, |meaning| self.value_of(meaning))
    }

    pub(super) fn wildcards(
        &mut self,
        scope: Def<'a>,
        name: Name<'a>,
        is_outsider: bool,
    ) -> Defs<'a> {
        let role = if is_outsider
            && matches!(
                scope.semantics().modules,
                Modules::Exporting | Modules::Declared
            ) {
            Role::Export
        } else {
            Role::Import
        };
        let mut wildcards = self.wildcards_towards(scope, name);
        // The path of one wildcard sees only those before it.
        let open = wildcards
            .iter()
            .position(|wildcard| self.memo.wildcards.get(wildcard) == Some(&None));
        wildcards.truncate(open.unwrap_or(wildcards.len()));
        wildcards.retain(|def| def.role() == role || (!is_outsider && def.is(Flags::SAME_MODULE)));
        if scope.id == DefId::FILE
            && scope.semantics().namespaces == Namespaces::Nested
            && !scope.is_stub()
        {
            wildcards.extend_from_slice(self.global_wildcards(scope.unit));
        }
        // Those that are built by default come first.
        wildcards.sort_by_cached_key(|&def| self.condition(def).is_some());
        wildcards
    }

    /// C#: a `global using` holds in its own project.
    fn global_wildcards(&mut self, unit: &'a Unit) -> &'a [Def<'a>] {
        if let Some(&known) = self.memo.global_wildcards.get(&unit.file) {
            return known;
        }
        let mut all: Defs = self.published(unit.facts.root().entry(special::ANY)).into();
        all.retain(|global| matches!(self.reach(unit, *global), Reach::Own | Reach::Unknown));
        let all = self.slice(&all);
        self.memo.global_wildcards.insert(unit.file, all);
        all
    }

    /// What the project or the stubs declare under an outside path.
    pub fn in_outside(
        &mut self,
        outside: &'a Outside<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        if let Some(namespace) = outside.namespace {
            // Distance is measured from the file that asks, where that is of the same
            // language.
            let from = if self.asking.facts.root() == outside.stubs.facts().root() {
                self.asking
            } else {
                outside.stubs.unit
            };
            if let Some(member) = self.in_namespace(from, namespace, name, space) {
                return Some(member);
            }
            // Kotlin: an import may name an extension, whose receiver is then an implicit one.
            if from.semantics.bare_members == BareMembers::AllAndLambdaReceivers
                && space != Space::Type
            {
                let extensions = self.published(namespace.importable().entry(name.hash));
                if let Some(extension) = self.nearest(from, extensions.into(), space) {
                    return Some(extension);
                }
            }
        }
        let is_within = |module: &&str| {
            outside
                .path
                .strip_prefix(module)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
        };
        // A path that has come to a type leads to that type's members, which no stub describes.
        let is_module = !outside.is_result && !outside.last_name().starts_with(char::is_uppercase);
        let is_described =
            is_module && outside.stubs.semantics().stub_modules.iter().any(is_within);
        if is_described && let Some(stub) = self.in_scope(outside.stubs, name, space, false) {
            return Some(stub);
        }
        self.in_models(outside, name, space)
    }

    pub fn outside_member(&self, outside: &'a Outside<'a>, name: Name<'a>) -> &'a Outside<'a> {
        let path = if outside.path.is_empty() {
            name.text
        } else {
            self.joined(outside.path, ".", name.text)
        };
        // In untyped code a dependency's field may hold anything: `request.user.greet()`.
        let is_open = outside.is_member
            && (outside.hint.is_some() || outside.stubs.semantics().follows_variables);
        let held = outside.hint.filter(|hint| hint.is_held);
        self.arena.alloc(Outside {
            path,
            namespace: outside.namespace.map(|scope| scope.child(name.hash)),
            is_result: outside.is_result || is_open,
            is_instance: false,
            is_member: outside.is_instance || outside.is_member,
            hint: held.map(|hint| Hint {
                is_direct: true,
                is_held: false,
                ..hint
            }),
            stubs: outside.stubs,
        })
    }

    pub fn outside_instance(&self, class: &'a Outside<'a>) -> Value<'a> {
        Value::Outside(self.arena.alloc(Outside {
            is_instance: true,
            is_member: false,
            ..*class
        }))
    }

    /// What calling something outside gives.
    pub fn outside_result(&self, outside: &'a Outside<'a>) -> Value<'a> {
        let path = self.joined(outside.path, "()", "");
        Value::Outside(self.arena.alloc(Outside {
            path,
            namespace: None,
            is_result: true,
            ..*outside
        }))
    }

    fn joined(&self, path: &str, separator: &str, name: &str) -> &'a str {
        let start = if path.len() > PATH_LIMIT {
            &path[..path.floor_char_boundary(PATH_LIMIT / 2)]
        } else {
            path
        };
        let mut joined = bumpalo::collections::String::with_capacity_in(
            start.len() + separator.len() + name.len(),
            self.arena,
        );
        joined.extend([start, separator, name]);
        joined.into_bump_str()
    }
}
