//! The members of a value: its own, its supertypes', its extensions', and those of what it points
//! to.

use smallvec::SmallVec;

use super::evaluator::{Evaluator, ValueList};
use super::names::{Defs, admits};
use super::value::{Candidate, Def, Found, Meaning, Name, Outside, Site, Value, Values};
use super::{Overloading, Unit};
use crate::extract::{Flags, Operation, Role, Space};

/// How many pointers are followed to find a member.
const DEREF_LIMIT: usize = 6;
/// Real hierarchies stay far below this many supertypes.
const LINEAGE_LIMIT: usize = 256;

pub type Candidates<'a> = SmallVec<[Candidate<'a>; 4]>;

/// The outcome of looking for a name, with what would explain not finding it.
#[derive(Default)]
pub struct Search<'a> {
    pub meaning: Option<Meaning<'a>>,
    /// Something outside the project that may have it.
    pub outside: Option<&'a Outside<'a>>,
    /// Whether something unknown may have it.
    pub is_open: bool,
}

impl<'a> Evaluator<'a> {
    /// Gives nothing when the member is not found and may be the project's.
    pub fn member(
        &mut self,
        object: Value<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        match object {
            Value::Unknown | Value::Nothing | Value::Labelled(_) => None,
            Value::Module(module) => self.module_member(module, name, space),
            Value::Folder(&(stubs, folder)) => self.folder_member(stubs.unit, folder, name),
            Value::Outside(outside) => {
                let declared = self
                    .in_outside(outside, name, space)
                    .or_else(|| self.find_member(object, name, space, false).meaning)
                    .or_else(|| self.extension_method(object, name, space));
                declared.or_else(|| {
                    Some(Meaning::Value(Value::Outside(
                        self.outside_member(outside, name),
                    )))
                })
            }
            Value::Either(values) => {
                let meanings: SmallVec<[Meaning; 4]> = values
                    .iter()
                    .filter_map(|&value| self.member(value, name, space))
                    .collect();
                // One that is known to lie outside does not speak for one that is unknown.
                let is_found = meanings.iter().any(
                    |meaning| matches!(meaning, Meaning::Found(found) if !found.first().is_stub()),
                );
                self.merge(&meanings)
                    .filter(|_| is_found || meanings.len() == values.len())
            }
            Value::Tuple(items) if name.text.starts_with(|c: char| c.is_ascii_digit()) => items
                .get(name.text.parse::<usize>().ok()?)
                .map(|&item| Meaning::Value(item)),
            Value::Type(&instance) => self.type_member(instance, name, space),
            Value::Function(found) => {
                let function = found.first();
                let own = self
                    .find_member(Value::Instance(function, &[]), name, space, true)
                    .meaning;
                own.or_else(|| self.companion_member(function, name, space))
            }
            Value::Super(owner)
                if owner.semantics().strict_statics && self.viewer.is(Flags::STATIC) =>
            {
                self.type_member(object, name, space)
            }
            _ => self.instance_member(object, name, space),
        }
    }

    fn type_member(
        &mut self,
        instance: Value<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let search = self.find_member(instance, name, space, true);
        let is_abstract = matches!(instance, Value::Generic(_) | Value::Projection(_));
        let is_associated = |meaning| matches!(meaning, Meaning::Found(found) if found.first().role() == Role::TypeParameter);
        if is_abstract && space == Space::Type && search.meaning.is_none_or(is_associated) {
            return Some(Meaning::Value(
                self.type_of(Value::Projection(self.arena.alloc((instance, name)))),
            ));
        }
        let companion = |this: &mut Self| {
            if let Value::Instance(def, _) = instance {
                this.companion_member(def, name, space)
            } else {
                None
            }
        };
        search
            .meaning
            .or_else(|| companion(self))
            .or_else(|| self.explained(&search, name))
    }

    /// A member of the module or the object that shares a type's or a function's name.
    fn companion_member(
        &mut self,
        def: Def<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let parent = self.parent(def);
        let is_companion = |other: &Def<'a>| {
            *other != def && (other.role() == Role::Module || other.is(Flags::SINGLETON))
        };
        match self.children(parent, def.name().hash).find(is_companion)? {
            module if module.role() == Role::Module => self.in_scope(module, name, space, true),
            object => {
                self.find_member(Value::Instance(object, &[]), name, space, false)
                    .meaning
            }
        }
    }

    fn instance_member(
        &mut self,
        mut object: Value<'a>,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let mut forwarded = None;
        for _ in 0..DEREF_LIMIT {
            let search = self.find_member(object, name, space, false);
            // What a wrapper merely passes on to anything that it holds is better taken from that
            // thing.
            let is_forwarded = matches!(search.meaning, Some(Meaning::Found(found)) if self.is_forwarding(found.first()));
            if search.meaning.is_some() && !is_forwarded {
                return search.meaning;
            }
            if let Some(extension) = self.extension_method(object, name, space) {
                return Some(extension);
            }
            forwarded = forwarded.or(search.meaning);
            match self.protocol(self.viewer.unit, Operation::Deref, object) {
                Some(Value::Unknown) if forwarded.is_some() => return None,
                Some(
                    inner @ (Value::Unknown
                    | Value::Outside(_)
                    | Value::Either(_)
                    | Value::Tuple(_)),
                ) => {
                    return self.member(inner, name, space);
                }
                Some(inner) => object = inner,
                None => {
                    return forwarded
                        .filter(|_| !search.is_open)
                        .or_else(|| self.explained(&search, name));
                }
            }
        }
        forwarded
    }

    /// A member that was not found lies outside the project if only something outside can have it.
    fn explained(&self, search: &Search<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
        let outside = search.outside.filter(|_| !search.is_open)?;
        Some(Meaning::Value(Value::Outside(
            self.outside_member(outside, name),
        )))
    }

    /// Looks through a value's type and supertypes, nearest first.
    pub fn find_member(
        &mut self,
        receiver: Value<'a>,
        name: Name<'a>,
        space: Space,
        is_static: bool,
    ) -> Search<'a> {
        let mut search = Search::default();
        let mut candidates = Candidates::new();
        let this = if let Value::Super(owner) = receiver {
            Value::This(owner)
        } else {
            receiver
        };
        let ancestors = self.ancestors(receiver);
        for &ancestor in &ancestors {
            let before = candidates.len();
            match ancestor {
                Value::Instance(def, arguments) => {
                    self.own_members(def, arguments, this, name, space, &mut candidates);
                    // A stub lists only some of its type's members.
                    if def.is_stub()
                        && search.outside.is_none()
                        && Some(def.name().text) != def.semantics().root_type
                    {
                        search.outside = Some(self.outside(def.unit, def.name().text));
                    }
                }
                Value::Outside(outside) => search.outside = search.outside.or(Some(outside)),
                Value::Signature(..) => {}
                _ => search.is_open = true,
            }
            self.extension_members(ancestor, this, name, space, &mut candidates);
            // A module's methods may be either, since it can be mixed into a class or into its
            // instances.
            if matches!(ancestor, Value::Instance(def, _) if def.semantics().strict_statics && !def.is(Flags::CONTRACT) && !def.is_stub())
            {
                let is_other =
                    |def: Def| def.role() == Role::Function && def.is(Flags::STATIC) != is_static;
                let kept: Candidates = candidates
                    .drain(before..)
                    .filter(|candidate| !is_other(candidate.def))
                    .collect();
                candidates.extend(kept);
            }
            if candidates.len() > before && !self.looks_further(&mut candidates, before) {
                break;
            }
        }
        if candidates.is_empty() {
            self.blanket_members(this, &ancestors, name, space, &mut candidates);
        }
        // Where a class and its instances each have a member of this name, the receiver says which
        // is meant.
        let is_declared = |candidate: &Candidate, as_static: bool| {
            candidate.def.is(Flags::STATIC) == as_static && !candidate.def.is(Flags::ASSIGNED)
        };
        if candidates
            .iter()
            .any(|candidate| is_declared(candidate, is_static))
            && !self.home.semantics.implicit_members
        {
            candidates.retain(|candidate| !is_declared(candidate, !is_static));
        }
        self.drop_announced(&mut candidates);
        // A name that is not called means a field before it means the overloads of a method.
        let is_field = |candidate: &Candidate| candidate.def.role() == Role::Variable;
        if self.home.semantics.ordered_labels
            && space == Space::Value
            && candidates.iter().any(is_field)
        {
            candidates.retain(|candidate| is_field(candidate));
        }
        let mut defs: Defs = candidates.iter().map(|candidate| candidate.def).collect();
        let has_twins = self.drop_twins(&mut defs);
        candidates.retain(|candidate| defs.contains(&candidate.def));
        let found = self.best_role(&candidates).map(|found| Found {
            is_unbound: is_static || found.first().is(Flags::STATIC),
            has_twins,
            outside: search.outside,
            ..found
        });
        search.meaning = found.map(|found| Meaning::Found(self.arena.alloc(found)));
        search
    }

    /// Whether supertypes may have more to say, after those from `newest` on were found at one
    /// level.
    fn looks_further(&self, candidates: &mut Candidates<'a>, newest: usize) -> bool {
        let first = candidates[0].def;
        if first.role() == Role::Function && first.semantics().overloading == Overloading::BestFit {
            return true;
        }
        // An assignment gives a value to a field, whose declaration may lie further up.
        let is_assignment = |candidate: &Candidate| {
            candidate.def.is(Flags::ASSIGNED) && candidate.def.get().declared.is_none()
        };
        if candidates[newest..].iter().all(is_assignment) {
            return true;
        }
        if newest > 0
            && candidates[newest..]
                .iter()
                .any(|new| new.def.role() != Role::Variable || new.def.get().declared.is_some())
        {
            candidates.drain(..newest);
        }
        false
    }

    fn own_members(
        &mut self,
        def: Def<'a>,
        arguments: Values<'a>,
        this: Value<'a>,
        name: Name<'a>,
        space: Space,
        into: &mut Candidates<'a>,
    ) {
        let is_member = |member: &Def| match (def.role(), member.role()) {
            (Role::Function, _) => member.is(Flags::ASSIGNED),
            (_, Role::Import) => false,
            (_, Role::TypeParameter) => member.is(Flags::ABSTRACT),
            _ => true,
        };
        let mut members: Defs = match def.is(Flags::OPEN) {
            true => self
                .published(def.facts().namespace(def.id).entry(name.hash))
                .into(),
            false => self.children(def, name.hash).collect(),
        };
        members.retain(|member| is_member(member) && admits(*member, space));
        self.one_of_a_kind(&mut members, space);
        if !members.is_empty() {
            let mut bindings = self.bind(def, arguments);
            bindings.push((def, this));
            for member in members.iter().filter(|_| def.is(Flags::OPEN)) {
                bindings.push((self.parent(*member), this));
            }
            let bindings = self.slice(&bindings);
            into.extend(members.into_iter().map(|def| Candidate { def, bindings }));
        }
    }

    /// What `This` or an alias stands for, as far as its own declaration says.
    pub fn concrete(&mut self, value: Value<'a>) -> Value<'a> {
        let Value::This(def) = value else {
            return value;
        };
        match def.declared().filter(|_| def.role() == Role::Extension) {
            Some(target) => {
                let variable = self.variable_named(target);
                let target = self.value(target);
                // A variable that is given methods is a class of its own, however its value was
                // made.
                let is_own_record = |variable: &Def| matches!(target, Value::Instance(record, _) if record.unit.file == variable.unit.file && record.get().parent == variable.id);
                if let Some(variable) = variable.filter(|variable| {
                    variable.node().is_some()
                        && !is_own_record(variable)
                        && !matches!(target, Value::Type(_))
                }) {
                    return Value::Instance(variable, &[]);
                }
                let instance = if matches!(target, Value::Instance(..)) {
                    target
                } else {
                    self.instance(target)
                };
                if matches!(instance, Value::This(_)) {
                    Value::Unknown
                } else {
                    instance
                }
            }
            None => {
                let own: ValueList = self
                    .type_parameters(def)
                    .iter()
                    .map(|&parameter| Value::Generic(parameter))
                    .collect();
                Value::Instance(def, self.slice(&own))
            }
        }
    }

    /// The variable that an expression names, where variables can be given members.
    pub fn variable_named(&mut self, site: Site<'a>) -> Option<Def<'a>> {
        let takes_members = site.semantics().has_extensions && site.semantics().follows_variables;
        let Meaning::Found(found) = takes_members.then(|| self.meaning(site))? else {
            return None;
        };
        Some(found.first()).filter(|def| def.role() == Role::Variable)
    }

    /// A value's type and all its supertypes, in the order in which members are sought.
    pub fn ancestors(&mut self, value: Value<'a>) -> ValueList<'a> {
        let mut ancestors = ValueList::new();
        self.add_ancestors(value, &mut ancestors);
        let root = ancestors.iter().find_map(|ancestor| {
            if let Value::Instance(def, _) = ancestor {
                Some(def.unit)
            } else {
                None
            }
        });
        let root = root.or(if let Value::Generic(def) | Value::Super(def) = value {
            Some(def.unit)
        } else {
            None
        });
        if let Some((unit, name)) = root.and_then(|unit| Some((unit, unit.semantics.root_type?))) {
            let stubs = self.stubs(unit);
            ancestors.push(self.builtin(unit, stubs.word(name), &[]));
        }
        ancestors
    }

    fn add_ancestors(&mut self, value: Value<'a>, into: &mut ValueList<'a>) {
        self.nested(|this| match value {
            Value::This(_) => {
                let concrete = this.concrete(value);
                this.add_ancestors(concrete, into);
            }
            Value::Super(def) => {
                let start = into.len();
                this.add_ancestors(Value::This(def), into);
                let own = this.other_parts(def).len() + 1;
                into.drain(start..into.len().min(start + own));
            }
            Value::Instance(def, arguments) => {
                into.push(value);
                let lineage = this.lineage(def);
                let bindings = if lineage.is_empty() {
                    SmallVec::new()
                } else {
                    this.bind(def, arguments)
                };
                into.extend(
                    lineage
                        .iter()
                        .map(|&ancestor| this.substitute(ancestor, &bindings)),
                );
            }
            Value::Generic(parameter) => {
                let bounds = this.lineage(parameter);
                into.extend_from_slice(bounds);
                // Without bounds it may be anything.
                into.extend(bounds.is_empty().then_some(Value::Unknown));
            }
            Value::Projection(&(base, name)) => {
                match this.find_member(base, name, Space::Type, true).meaning {
                    Some(meaning) => {
                        let class = this.value_of(meaning);
                        let instance = this.instance(class);
                        this.add_ancestors(
                            if instance == value {
                                Value::Unknown
                            } else {
                                instance
                            },
                            into,
                        );
                    }
                    None => into.push(Value::Unknown),
                }
            }
            Value::Both(parts) => parts
                .iter()
                .for_each(|&part| this.add_ancestors(part, into)),
            Value::Tuple(items) => {
                let (unit, item) = (this.home, this.either(items));
                let tuple = this.builtin(unit, this.viewer.word("Tuple"), &[item]);
                this.add_ancestors(tuple, into);
            }
            Value::Outside(outside) if outside.is_result => into.push(Value::Unknown),
            Value::Outside(_) | Value::Signature(..) => into.push(value),
            _ => into.push(Value::Unknown),
        });
    }

    /// The supertypes of a type, or the bounds of a type parameter, in terms of its own parameters.
    /// One that several share comes after all of those, as in Python's order of resolution.
    pub fn lineage(&mut self, def: Def<'a>) -> Values<'a> {
        if let Some(&known) = self.memo.lineages.get(&def) {
            return known;
        }
        self.memo.lineages.insert(def, &[]);
        let parts: Defs = match def.is(Flags::OPEN) {
            true => self
                .published(
                    def.facts()
                        .namespace(def.get().parent)
                        .entry(def.name().hash),
                )
                .into(),
            false => smallvec::smallvec![def],
        };
        let supertypes = parts
            .into_iter()
            .flat_map(|part| part.sites(part.get().supertypes));
        let mut direct: ValueList = supertypes.map(|supertype| self.typed(supertype)).collect();
        if def.role() == Role::Variant {
            direct.push(Value::This(self.parent(def)));
        }
        if def.role() == Role::Variable {
            direct.push(
                self.written_value(def)
                    .map_or(Value::Unknown, |value| self.value(value)),
            );
        }
        self.extension_supertypes(def, &mut direct);
        let mut all = ValueList::new();
        self.add_parts(def, &mut all, &mut direct);
        for supertype in direct {
            if all.len() < LINEAGE_LIMIT {
                self.add_ancestors(supertype, &mut all);
            }
        }
        let head = |value: &Value<'a>| {
            if let Value::Instance(def, _) = value {
                Some(*def)
            } else {
                None
            }
        };
        let is_last = |&(index, value): &(usize, &Value<'a>)| {
            head(value) != Some(def)
                && !all[index + 1..].iter().any(|later| {
                    later == value || (head(later).is_some() && head(later) == head(value))
                })
        };
        let distinct: ValueList = all
            .iter()
            .enumerate()
            .filter(is_last)
            .map(|(_, value)| *value)
            .collect();
        let lineage = self.slice(&distinct);
        self.memo.lineages.insert(def, lineage);
        lineage
    }

    /// The type arguments that a value has for one of its supertypes, if it is one.
    pub fn as_instance_of(&mut self, value: Value<'a>, class: Def<'a>) -> Option<Values<'a>> {
        let arguments = |value: Value<'a>| {
            if let Value::Instance(def, arguments) = value {
                (def == class).then_some(arguments)
            } else {
                None
            }
        };
        arguments(value).or_else(|| self.ancestors(value).into_iter().find_map(arguments))
    }

    pub fn operate(&mut self, unit: &'a Unit, operation: Operation, value: Value<'a>) -> Value<'a> {
        match (value, operation) {
            (Value::Nothing, _) => value,
            (Value::Either(values), _) => {
                let results: ValueList = values
                    .iter()
                    .map(|&value| self.operate(unit, operation, value))
                    .collect();
                self.either(&results)
            }
            (Value::Tuple(items), Operation::Element | Operation::Item) => self.either(items),
            // Awaiting or following what is no future or pointer leaves it as it is.
            (_, Operation::Await | Operation::Target | Operation::Offset) => {
                self.protocol(unit, operation, value).unwrap_or(value)
            }
            _ => self
                .protocol(unit, operation, value)
                .unwrap_or(Value::Unknown),
        }
    }

    /// Performs an operation by the first chain of methods that the value has.
    fn protocol(
        &mut self,
        unit: &'a Unit,
        operation: Operation,
        value: Value<'a>,
    ) -> Option<Value<'a>> {
        let stubs = self.stubs(unit);
        let mut chains = unit
            .semantics
            .protocols
            .iter()
            .filter(|protocol| protocol.0 == operation);
        chains.find_map(|(_, chain)| {
            chain.iter().try_fold(value, |receiver, method| {
                let name = stubs.word(method);
                let meaning = match operation {
                    Operation::Deref | Operation::Target | Operation::Offset => {
                        self.find_member(receiver, name, Space::Callee, false)
                            .meaning
                    }
                    _ => self
                        .nested(|this| this.member(receiver, name, Space::Callee))
                        .flatten(),
                };
                match meaning? {
                    Meaning::Found(found) if found.first().role() == Role::Function => {
                        Some(self.result(found.candidates[0]))
                    }
                    _ => None,
                }
            })
        })
    }

    pub fn nth(&mut self, unit: &'a Unit, whole: Value<'a>, index: usize) -> Value<'a> {
        match whole {
            Value::Tuple(items) => items.get(index).copied().unwrap_or(Value::Unknown),
            Value::Either(values) => {
                let parts: ValueList = values
                    .iter()
                    .map(|&value| self.nth(unit, value, index))
                    .collect();
                self.either(&parts)
            }
            _ if unit.semantics.first_is_whole => {
                if index == 0 {
                    whole
                } else {
                    Value::Unknown
                }
            }
            Value::Instance(def, _)
                if !def.get().parameters.is_empty() && def.role() != Role::Function =>
            {
                let field = def
                    .facts()
                    .parameters(def.id)
                    .get(index)
                    .map(|parameter| def.spell(parameter.name));
                let meaning = field.and_then(|field| self.member(whole, field, Space::Value));
                meaning.map_or(Value::Unknown, |meaning| self.value_of(meaning))
            }
            _ => self.operate(unit, Operation::Element, whole),
        }
    }
}
