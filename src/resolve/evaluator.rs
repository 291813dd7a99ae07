//! The evaluator's state, and expressions into values. Its other parts are in the modules beside
//! this one.

use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::calls::Target;
use super::value::{Candidate, Def, Found, In, Meaning, Name, Outside, Site, Value, Values};
use super::{Probe, Resolver, Unit};
use crate::extract::{DefId, Expr, Facts, Flags, Hash, Key, List, Operation, Role, Space, special};
use crate::model::FileId;

/// How many expressions may wait on each other. Real chains of inference stay far below it.
const DEPTH_LIMIT: u32 = 400;
/// How many steps one file may take. They are counted, not timed, so that the graph does not depend
/// on the machine.
pub const STEP_LIMIT: u32 = 1 << 24;
/// Past this many alternatives, nothing useful is known of a value.
const ALTERNATIVES_LIMIT: usize = 12;
/// How many items of a literal collection are looked at for the type of its elements.
const SAMPLED_ITEMS: usize = 8;

/// Keeps the files that one evaluator has looked into.
pub type Units = elsa::FrozenMap<FileId, Arc<Unit>, FxBuildHasher>;

pub type ValueList<'a> = SmallVec<[Value<'a>; 4]>;

/// Resolves one file.
pub struct Evaluator<'a> {
    pub resolver: &'a Resolver<'a>,
    pub arena: &'a Bump,
    units: &'a Units,
    /// The file being resolved.
    pub home: &'a Unit,
    /// The definition whose uses are being resolved.
    pub viewer: Def<'a>,
    pub lookups: Vec<Key>,
    depth: u32,
    pub(super) steps: u32,
    pub memo: Memo<'a>,
}

/// What has been worked out. An entry is made before its work starts, so a cycle meets an empty
/// answer.
#[derive(Default)]
pub struct Memo<'a> {
    meanings: FxHashMap<Site<'a>, Meaning<'a>>,
    values: FxHashMap<Site<'a>, Value<'a>>,
    pub targets: FxHashMap<Site<'a>, Target<'a>>,
    pub names: FxHashMap<(Def<'a>, Hash, Space, bool), Option<Meaning<'a>>>,
    pub published: FxHashMap<Hash, &'a [Def<'a>]>,
    pub lineages: FxHashMap<Def<'a>, Values<'a>>,
    pub type_parameters: FxHashMap<Def<'a>, &'a [Def<'a>]>,
    /// What each wildcard import leads to, or nothing while that is being found.
    pub wildcards: FxHashMap<Def<'a>, Option<Value<'a>>>,
    /// The imports that are being followed.
    pub following: Vec<(Def<'a>, Space)>,
    /// For each file's place, whether the home file includes it.
    pub included: Option<Vec<bool>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        resolver: &'a Resolver<'a>,
        arena: &'a Bump,
        units: &'a Units,
        home: &'a Unit,
    ) -> Evaluator<'a> {
        let viewer = In {
            unit: home,
            id: DefId::FILE,
        };
        Evaluator {
            resolver,
            arena,
            units,
            home,
            viewer,
            lookups: Vec::new(),
            depth: 0,
            steps: 0,
            memo: Memo::default(),
        }
    }

    // Every read of another file goes through the next few functions, which record it for sync.

    pub fn record(&mut self, unit: &Unit, entry: Hash) {
        if !std::ptr::eq(unit, self.home) && unit.file != Unit::STUBS {
            self.lookups.push(entry.key());
        }
    }

    pub fn def(&mut self, unit: &'a Unit, id: DefId) -> Def<'a> {
        self.record(unit, unit.facts.entry_of(id));
        In { unit, id }
    }

    pub fn parent(&mut self, def: Def<'a>) -> Def<'a> {
        self.def(def.unit, def.get().parent)
    }

    /// What is written directly in a definition under a name.
    pub fn children(
        &mut self,
        def: Def<'a>,
        name: Hash,
    ) -> impl Iterator<Item = Def<'a>> + use<'a> {
        let entry = def.scope().entry(name);
        self.record(def.unit, entry);
        def.facts()
            .find(entry)
            .map(move |id| In { unit: def.unit, id })
    }

    /// A definition's initialiser, or what it returns.
    pub fn written_value(&mut self, def: Def<'a>) -> Option<Site<'a>> {
        self.record(def.unit, def.scope().entry(special::VALUE));
        def.get().value.map(|id| def.site(id))
    }

    /// A file as a module. One without content has no facts, until an edit gives it some.
    pub fn file(&mut self, file: FileId) -> Option<Def<'a>> {
        self.lookups
            .push(Facts::entry_of_file(self.resolver.workspace.layout().path(file)).key());
        let unit = self.unit(file)?;
        unit.facts
            .definitions()
            .next()
            .map(|(id, _)| In { unit, id })
    }

    pub fn unit(&self, file: FileId) -> Option<&'a Unit> {
        self.units
            .get(&file)
            .or_else(|| Some(self.units.insert(file, self.resolver.workspace.unit(file)?)))
    }

    pub fn probe(&mut self) -> Probe<'_> {
        Probe {
            layout: self.resolver.workspace.layout(),
            lookups: &mut self.lookups,
        }
    }

    pub fn path(&self, unit: &Unit) -> &'a str {
        self.resolver.workspace.layout().path(unit.file)
    }

    /// Runs a step one level deeper, or gives up on it past the limits.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.depth < DEPTH_LIMIT && self.steps < STEP_LIMIT).then(|| {
            self.steps += 1;
            self.depth += 1;
            let result = step(self);
            self.depth -= 1;
            result
        })
    }

    pub fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    pub fn type_of(&self, instance: Value<'a>) -> Value<'a> {
        match instance {
            Value::Unknown | Value::Nothing | Value::Outside(_) => instance,
            _ => Value::Type(self.arena.alloc(instance)),
        }
    }

    /// What the instances of a type are.
    pub fn instance(&mut self, class: Value<'a>) -> Value<'a> {
        match class {
            Value::Type(instance) => *instance,
            Value::Nothing | Value::Outside(_) => class,
            Value::Labelled(&(label, class)) => {
                Value::Labelled(self.arena.alloc((label, self.instance(class))))
            }
            Value::Tuple(classes) | Value::Either(classes) | Value::Both(classes) => {
                let instances: ValueList =
                    classes.iter().map(|&class| self.instance(class)).collect();
                match class {
                    Value::Either(_) => self.either(&instances),
                    Value::Both(_) => Value::Both(self.slice(&instances)),
                    _ => Value::Tuple(self.slice(&instances)),
                }
            }
            // An object can be another's prototype.
            Value::Instance(def, _) if def.role() == Role::Record => class,
            // A function can be a constructor, and a module can be a class.
            Value::Function(found) if found.first().semantics().has_extensions => {
                Value::Instance(found.first(), &[])
            }
            Value::Module(module) => self
                .whole(module)
                .map_or(Value::Unknown, |whole| self.instance(whole)),
            _ => Value::Unknown,
        }
    }

    /// A value of the type that an expression names.
    pub fn typed(&mut self, class: Site<'a>) -> Value<'a> {
        let class = match class.expr() {
            // Where types are values, a string in one is a name that is not yet defined.
            Expr::Literal {
                text: Some(name), ..
            } if class.semantics().types_are_values => {
                let file = self.def(class.unit, DefId::FILE);
                let meaning = self.look_up(file, class.spell(name), Space::Type);
                meaning.map_or(Value::Unknown, |meaning| {
                    self.nested(|this| this.value_of(meaning))
                        .unwrap_or(Value::Unknown)
                })
            }
            _ => self.value(class),
        };
        self.instance(class)
    }

    pub fn either(&self, values: &[Value<'a>]) -> Value<'a> {
        let mut distinct = ValueList::new();
        for &value in values.iter().flat_map(Value::alternatives) {
            if value != Value::Nothing && !distinct.contains(&value) {
                distinct.push(value);
            }
            if distinct.len() > ALTERNATIVES_LIMIT {
                return Value::Unknown;
            }
        }
        match distinct[..] {
            [] => Value::Nothing,
            [only] => only,
            _ => Value::Either(self.slice(&distinct)),
        }
    }

    pub fn stubs(&self, unit: &'a Unit) -> Def<'a> {
        In {
            unit: unit.semantics.stub_unit(),
            id: DefId::FILE,
        }
    }

    pub fn outside(&self, unit: &'a Unit, path: &'a str) -> &'a Outside<'a> {
        self.arena.alloc(Outside {
            path,
            namespace: None,
            is_result: false,
            stubs: self.stubs(unit),
        })
    }

    /// An instance of one of the language's own types.
    pub fn builtin(
        &mut self,
        unit: &'a Unit,
        name: Name<'a>,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        match self
            .children(self.stubs(unit), name.hash)
            .find(|stub| matches!(stub.role(), Role::Type | Role::Alias))
        {
            Some(alias) if alias.role() == Role::Alias => self.alias(
                Candidate {
                    def: alias,
                    bindings: &[],
                },
                arguments,
            ),
            Some(stub) => Value::Instance(stub, self.slice(arguments)),
            None => Value::Outside(self.outside(unit, name.text)),
        }
    }

    pub fn found(&self, candidates: &[Candidate<'a>]) -> Found<'a> {
        Found {
            candidates: self.slice(candidates),
            is_unbound: false,
            has_twins: false,
            outside: None,
        }
    }

    pub fn meaning(&mut self, site: Site<'a>) -> Meaning<'a> {
        match site.expr() {
            Expr::Name { space, .. } | Expr::Member { space, .. } => {
                if let Some(&known) = self.memo.meanings.get(&site) {
                    return known;
                }
                self.memo.meanings.insert(site, Meaning::UNKNOWN);
                let meaning = self
                    .nested(|this| this.meaning_in(site, space))
                    .flatten()
                    .unwrap_or(Meaning::UNKNOWN);
                self.memo.meanings.insert(site, meaning);
                meaning
            }
            Expr::Definition(id) => {
                let def = self.def(site.unit, id);
                Meaning::Found(
                    self.arena
                        .alloc(self.found(&[Candidate { def, bindings: &[] }])),
                )
            }
            _ => Meaning::Value(self.value(site)),
        }
    }

    /// What an expression means when its last name is taken in the given space, if anything.
    pub fn meaning_in(&mut self, site: Site<'a>, space: Space) -> Option<Meaning<'a>> {
        match site.expr() {
            Expr::Name { name, scope, .. } => {
                let scope = self.def(site.unit, scope);
                self.look_up(scope, site.spell(name), space)
            }
            Expr::Member { object, name, .. } => {
                let value = self.value(site.site(object));
                let member = self.member(value, site.spell(name), space);
                let is_ours = matches!(member, Some(Meaning::Found(_) | Meaning::Either(_)));
                // What a variable holds may lack a member that the variable has been given.
                let variable = (!is_ours)
                    .then(|| self.variable_named(site.site(object)))
                    .flatten()
                    .filter(|variable| variable.node().is_some());
                variable
                    .and_then(|variable| {
                        self.find_member(
                            Value::Instance(variable, &[]),
                            site.spell(name),
                            space,
                            false,
                        )
                        .meaning
                    })
                    .or(member)
            }
            _ => Some(self.meaning(site)),
        }
    }

    pub fn value(&mut self, site: Site<'a>) -> Value<'a> {
        if let Some(&known) = self.memo.values.get(&site) {
            return known;
        }
        self.memo.values.insert(site, Value::Unknown);
        let value = self
            .nested(|this| this.evaluate(site))
            .unwrap_or(Value::Unknown);
        self.memo.values.insert(site, value);
        value
    }

    pub fn values(&mut self, site: Site<'a>, list: List) -> ValueList<'a> {
        site.sites(list).map(|item| self.value(item)).collect()
    }

    fn evaluate(&mut self, site: Site<'a>) -> Value<'a> {
        let unit = site.unit;
        match site.expr() {
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Name { space, .. } | Expr::Member { space, .. } => match self.meaning(site) {
                Meaning::Found(found)
                    if found.first().is(Flags::SINGLETON) && space != Space::Type =>
                {
                    Value::Instance(found.first(), &[])
                }
                meaning => match self.implicit_callee(site) {
                    Some(callee) => self.result(callee),
                    None => self.value_of(meaning),
                },
            },
            Expr::Definition(_) => {
                let meaning = self.meaning(site);
                self.value_of(meaning)
            }
            Expr::Call { .. } | Expr::New { .. } => self.call_value(site),
            Expr::Labelled(label, inner) => Value::Labelled(
                self.arena
                    .alloc((site.spell(label), self.value(site.site(inner)))),
            ),
            Expr::Spread(inner) => {
                let all = self.value(site.site(inner));
                self.operate(unit, Operation::Element, all)
            }
            Expr::Local(inner) => self.value(site.site(inner)),
            Expr::This(id) => Value::This(self.def(unit, id)),
            Expr::Super(id) => Value::Super(self.def(unit, id)),
            Expr::Parameter { function, index } => {
                let function = self.def(unit, function);
                self.parameter_value(function, index as usize)
            }
            Expr::Expected { call, index } => self.expected(site.site(call), index as usize),
            Expr::Module(specifier) => self.module(unit, site.facts().name(specifier)),
            Expr::Root => self.namespace(unit, "", unit.facts.root()),
            Expr::Parent(inner) => match self.value(site.site(inner)) {
                Value::Module(module) => self.parent_module(module),
                _ => Value::Unknown,
            },
            Expr::Builtin(name) => {
                let instance = self.builtin(unit, site.spell(name), &[]);
                self.type_of(instance)
            }
            Expr::Literal { of, .. } | Expr::Template { of, .. } => {
                self.builtin(unit, site.spell(of), &[])
            }
            Expr::Collection { of, items } => self.collection(site, site.spell(of), items),
            Expr::Sum(left, right) => {
                let operands = [self.value(site.site(left)), self.value(site.site(right))];
                self.sum(unit, operands)
            }
            Expr::Tuple(items) => {
                let items = self.values(site, items);
                Value::Tuple(self.slice(&items))
            }
            Expr::Typed(class) => self.typed(site.site(class)),
            Expr::TypeOf(inner) => {
                let instance = self.value(site.site(inner));
                self.type_of(instance)
            }
            Expr::Apply { base, arguments } => self.apply(site.site(base), arguments),
            Expr::Signature { parameters, result } => {
                let parameters: ValueList = site
                    .sites(parameters)
                    .map(|parameter| self.typed(parameter))
                    .collect();
                let result = self.arena.alloc(self.typed(site.site(result)));
                self.type_of(Value::Signature(self.slice(&parameters), result))
            }
            Expr::Either(values) => {
                let values = self.values(site, values);
                self.either(&values)
            }
            Expr::Both(values) => {
                let values = self.values(site, values);
                Value::Both(self.slice(&values))
            }
            Expr::Fallback(first, second) => self.fallback(site.site(first), site.site(second)),
            Expr::Operate(operation, inner) => {
                let value = self.value(site.site(inner));
                self.operate(unit, operation, value)
            }
            Expr::Nth(inner, index) => {
                let whole = self.value(site.site(inner));
                self.nth(unit, whole, index as usize)
            }
            Expr::Variant { value, variant } => self.matched(site.site(value), site.site(variant)),
        }
    }

    /// An assigned value says more than a declared type only if it is a plain instance of the
    /// project's.
    fn fallback(&mut self, assigned: Site<'a>, declared: Site<'a>) -> Value<'a> {
        match self.value(assigned) {
            value @ Value::Instance(def, _) if !def.is_stub() => value,
            value @ (Value::Unknown | Value::Nothing) => Some(self.value(declared))
                .filter(|declared| *declared != Value::Nothing)
                .unwrap_or(value),
            value if matches!(assigned.expr(), Expr::Operate(Operation::Guard, _)) => value,
            value => Some(self.value(declared))
                .filter(|declared| declared.is_known())
                .unwrap_or(value),
        }
    }

    fn collection(&mut self, site: Site<'a>, of: Name<'a>, items: List) -> Value<'a> {
        let Value::Instance(stub, _) = self.builtin(site.unit, of, &[]) else {
            return self.builtin(site.unit, of, &[]);
        };
        let mut values: ValueList = site
            .sites(items)
            .take(SAMPLED_ITEMS)
            .map(|item| self.value(item))
            .collect();
        // What is unseen, or is put into an empty collection later, may be anything.
        if values.is_empty() || site.sites(items).nth(SAMPLED_ITEMS).is_some() {
            values.push(Value::Unknown);
        }
        let item = self.either(&values);
        let arguments: ValueList = match self.type_parameters(stub).len() {
            2 => (0..2)
                .map(|index| self.nth(site.unit, item, index))
                .collect(),
            _ => smallvec::smallvec![item],
        };
        Value::Instance(stub, self.slice(&arguments))
    }

    /// A string if either operand is one. Otherwise the wider of two built-in numbers.
    fn sum(&mut self, unit: &'a Unit, operands: [Value<'a>; 2]) -> Value<'a> {
        let names = operands.map(|operand| self.builtin_name(operand));
        let widens = |from, to| {
            unit.semantics
                .conversions
                .iter()
                .any(|&(name, wider)| name == from && wider.contains(&to))
        };
        match names {
            [Some(left), _] if left == unit.semantics.string_type => operands[0],
            [_, Some(right)] if right == unit.semantics.string_type => operands[1],
            [Some(left), Some(right)] => operands[usize::from(widens(left, right))],
            _ => Value::Unknown,
        }
    }

    /// The name of a value's type, if that is not the project's.
    pub fn builtin_name(&self, value: Value<'a>) -> Option<&'a str> {
        match value {
            Value::Instance(def, _) if def.is_stub() => Some(def.name().text),
            Value::Outside(outside) if !outside.is_result => Some(outside.last_name()),
            _ => None,
        }
    }

    pub fn value_of(&mut self, meaning: Meaning<'a>) -> Value<'a> {
        let found = match meaning {
            Meaning::Value(value) => return value,
            Meaning::Either(meanings) => {
                let values: ValueList = meanings
                    .iter()
                    .map(|&meaning| self.value_of(meaning))
                    .collect();
                return self.either(&values);
            }
            Meaning::Found(found) => found,
        };
        let first = found.candidates[0];
        let def = first.def;
        match def.role() {
            Role::Function if def.is(Flags::GETTER) => self.result(first),
            Role::Function | Role::Macro => Value::Function(found),
            Role::Variable => self.variable_value(found.candidates),
            // Parts of one type, such as an interface that is declared twice.
            Role::Type if found.candidates.len() > 1 => {
                let parts: ValueList = found
                    .candidates
                    .iter()
                    .map(|part| Value::Instance(part.def, &[]))
                    .collect();
                self.type_of(Value::Both(self.slice(&parts)))
            }
            Role::Type => self.type_of(Value::Instance(def, &[])),
            Role::Record => Value::Instance(def, &[]),
            Role::Alias => {
                let instance = self.alias(first, &[]);
                self.type_of(instance)
            }
            Role::TypeParameter => {
                let instance = self.substitute(Value::Generic(def), first.bindings);
                self.type_of(instance)
            }
            Role::Variant => Value::Instance(self.parent(def), &[]),
            Role::Module => self
                .written_value(def)
                .map_or(Value::Module(def), |elsewhere| self.value(elsewhere)),
            Role::Namespace => {
                self.namespace(def.unit, def.name().text, def.facts().namespace(def.id))
            }
            Role::Extension | Role::Import | Role::Export | Role::Statement => Value::Unknown,
        }
    }

    /// Its declared type, or else anything that it is given.
    fn variable_value(&mut self, candidates: &[Candidate<'a>]) -> Value<'a> {
        if let Some((declared, bindings)) = candidates
            .iter()
            .find_map(|one| Some((one.def.declared()?, one.bindings)))
        {
            let value = self.typed(declared);
            // A marker such as `Final` says nothing of the type.
            if value != Value::Unknown || !declared.semantics().types_are_values {
                return self.substitute(value, bindings);
            }
        }
        let mut values = ValueList::new();
        for candidate in candidates.iter().take(ALTERNATIVES_LIMIT * 4) {
            let value = self
                .written_value(candidate.def)
                .map_or(Value::Nothing, |written| self.value(written));
            values.push(self.substitute(value, candidate.bindings));
        }
        self.either(&values)
    }

    /// A value that a pattern has matched against a variant or a class.
    fn matched(&mut self, value: Site<'a>, variant: Site<'a>) -> Value<'a> {
        let meaning = self.meaning(variant);
        let def = match (meaning, self.value_of(meaning)) {
            (Meaning::Found(found), _) if found.first().role() == Role::Variant => found.first(),
            (_, Value::Type(&class)) => match self.concrete(class) {
                Value::Instance(def, _) => def,
                _ => return Value::Unknown,
            },
            _ => return Value::Unknown,
        };
        let owner = if def.role() == Role::Variant {
            self.parent(def)
        } else {
            def
        };
        let value = self.value(value);
        let arguments = value
            .alternatives()
            .iter()
            .find_map(|&value| self.as_instance_of(value, owner));
        Value::Instance(def, arguments.unwrap_or_default())
    }
}
