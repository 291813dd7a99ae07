//! The functions that an expression may be, as far as this file can tell, and the ports on which
//! others may arrive.

use rustc_hash::FxHashSet;

use crate::extract::{Expr, Hash, Operation, Role};
use crate::frameworks::call::{Call, split_label};
use crate::frameworks::channel::{Channel, Member, Port};
use crate::frameworks::dispatch::react;
use crate::frameworks::reader::Reader;
use crate::resolve::{Called, Def, Meaning, Site, Value};

/// How many expressions one search looks at. A table of commands is the largest that matters.
const SITE_LIMIT: usize = 400;
/// Through how many calls of the project's functions a result is followed.
const CALL_DEPTH_LIMIT: usize = 3;

/// Methods of collections that give one of the items.
const TAKES_ITEM: [&str; 10] = [
    "get", "Get", "pop", "shift", "find", "first", "last", "poll", "Dequeue", "popleft",
];
/// Those, and functions, that give the same items again.
const KEEPS_ITEMS: [&str; 14] = [
    "values", "items", "entries", "slice", "filter", "concat", "copy", "toList", "ToList", "from",
    "list", "sorted", "reversed", "append",
];
/// Those that give each item to a lambda.
const VISITS_ITEMS: [&str; 8] = [
    "forEach", "ForEach", "each", "map", "some", "every", "filter", "find",
];

/// Which part of a value is sought.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part<'a> {
    Whole,
    /// Any of a collection's or a table's.
    Item,
    Named(&'a str, Hash),
}

impl Part<'_> {
    pub fn member(self) -> Option<Member> {
        match self {
            Part::Whole => None,
            Part::Item => Some(Hash::of("<item>").into()),
            Part::Named(_, hash) => Some(hash.into()),
        }
    }
}

#[derive(Default)]
pub struct Sources<'a> {
    pub functions: Vec<Def<'a>>,
    pub ports: Vec<Port>,
    /// Those of the ports that are parameters as they were passed, so that each call brings its own.
    pub passed: Vec<Port>,
}

struct Search<'r, 'e, 'a> {
    reader: &'r mut Reader<'e, 'a>,
    found: Sources<'a>,
    seen: FxHashSet<(Site<'a>, Part<'a>)>,
    /// The calls whose results are being followed, innermost last.
    calls: Vec<(Def<'a>, Site<'a>)>,
    /// How many variables lie between here and where the search started.
    variables: usize,
}

pub fn find<'a>(reader: &mut Reader<'_, 'a>, site: Site<'a>, part: Part<'a>) -> Sources<'a> {
    let (found, seen) = Default::default();
    let mut search = Search {
        reader,
        found,
        seen,
        calls: Vec::new(),
        variables: 0,
    };
    search.visit(site, part);
    search.found
}

/// The project's variables that a name means.
pub fn variables<'a>(meaning: Meaning<'a>) -> Vec<Def<'a>> {
    match meaning {
        Meaning::Found(found) => {
            let defs = found.candidates.iter().map(|candidate| candidate.def);
            defs.filter(|def| def.role() == Role::Variable && !def.is_stub())
                .collect()
        }
        Meaning::Either(meanings) => meanings.iter().copied().flat_map(variables).collect(),
        Meaning::Value(_) => Vec::new(),
    }
}

impl<'a> Search<'_, '_, 'a> {
    fn visit(&mut self, site: Site<'a>, part: Part<'a>) {
        if self.seen.len() == SITE_LIMIT || !self.seen.insert((site, part)) {
            return;
        }
        match (site.expr(), part) {
            (
                Expr::Local(inner)
                | Expr::Labelled(_, inner)
                | Expr::Fallback(inner, _)
                | Expr::Operate(Operation::Await | Operation::Unwrap | Operation::Target, inner),
                _,
            ) => self.visit(site.site(inner), part),
            (Expr::Either(values), _) => site.sites(values).for_each(|it| self.visit(it, part)),
            (Expr::Definition(id), _) => {
                let def = self.reader.inspector.definition(site, id);
                self.definition(def, part);
            }
            (Expr::Parameter { function, index }, _) => {
                let function = self.reader.inspector.definition(site, function);
                self.parameter(function, index as usize, part);
            }
            (Expr::Name { .. } | Expr::Member { .. }, _) => self.name(site, part),
            (Expr::Collection { items, .. } | Expr::Tuple(items), Part::Item | Part::Named(..)) => {
                site.sites(items).for_each(|item| self.item(item, part));
            }
            (Expr::Sum(left, right), Part::Item) => {
                [left, right]
                    .into_iter()
                    .for_each(|it| self.visit(site.site(it), part));
            }
            (Expr::Operate(Operation::Element | Operation::Item, inner), Part::Whole) => {
                self.visit(site.site(inner), Part::Item);
            }
            (Expr::Apply { base, arguments }, Part::Whole) => {
                let key = site.sites(arguments).next().and_then(literal);
                self.visit(site.site(base), key.unwrap_or(Part::Item));
            }
            // `for name, run in commands.items()`
            (Expr::Nth(inner, 1), Part::Whole)
                if matches!(
                    site.site(inner).expr(),
                    Expr::Operate(Operation::Element, _)
                ) =>
            {
                self.visit(site.site(inner), part);
            }
            (Expr::Nth(..), Part::Whole) => _ = self.evaluated(site),
            (Expr::Call { .. }, _) => self.result(site, part),
            _ => {}
        }
    }

    /// Takes the functions that the evaluator knows an expression to be. Says whether that is all.
    fn evaluated(&mut self, site: Site<'a>) -> bool {
        let value = self.reader.inspector.value(site);
        let mut is_all = true;
        for value in value.alternatives() {
            match value {
                Value::Function(found) => self.definition(found.first(), Part::Whole),
                _ => is_all = false,
            }
        }
        is_all
    }

    fn port(&mut self, channel: Channel, part: Part<'a>) {
        let port = Port {
            channel,
            member: part.member(),
        };
        if !self.found.ports.contains(&port) {
            self.found.ports.push(port);
        }
    }

    fn definition(&mut self, def: Def<'a>, part: Part<'a>) {
        let inspector = &mut self.reader.inspector;
        let members: Vec<Def> = match (def.role(), part) {
            (Role::Function, Part::Whole)
                if !def.is_stub() && !self.found.functions.contains(&def) =>
            {
                return self.found.functions.push(def);
            }
            (Role::Record, Part::Item) => inspector
                .methods(def)
                .chain(inspector.fields(def))
                .collect(),
            (Role::Record, Part::Named(name, _)) => inspector.children(def, name).collect(),
            _ => return,
        };
        for member in members {
            if member.role() == Role::Function {
                self.definition(member, Part::Whole);
            } else if let Some(value) = self.reader.inspector.written_value(member) {
                self.visit(value, Part::Whole);
            }
        }
    }

    fn item(&mut self, item: Site<'a>, part: Part<'a>) {
        let (key, value) = match item.expr() {
            Expr::Spread(all) => return self.visit(item.site(all), part),
            Expr::Labelled(label, value) => (Some(named(item, label)), item.site(value)),
            Expr::Tuple(pair) => match *item.facts().list(pair) {
                [key, value] => (literal(item.site(key)), item.site(value)),
                _ => return,
            },
            _ => (None, item),
        };
        if part == Part::Item || key == Some(part) {
            self.visit(value, Part::Whole);
        }
    }

    fn parameter(&mut self, function: Def<'a>, index: usize, part: Part<'a>) {
        if let Some(position) = self.calls.iter().rposition(|call| call.0 == function) {
            let inner = self.calls.split_off(position);
            for passing in self.reader.inspector.passings(inner[0].1) {
                if passing.index == index && passing.member.is_none() {
                    self.visit(passing.argument, part);
                }
            }
            return self.calls.extend(inner);
        }
        if let Some(taker) = Call::placeholder(function, Default::default()).taking(function)
            && function.node().is_none()
        {
            if VISITS_ITEMS.contains(&taker.name) && part == Part::Whole && index == 0 {
                taker
                    .receiver()
                    .into_iter()
                    .for_each(|all| self.visit(all, Part::Item));
            }
            return;
        }
        self.port(Channel::of_parameter(function, index), part);
        if self.variables == 0 && part != Part::Item {
            self.found.passed.push(Port {
                channel: Channel::of_parameter(function, index),
                member: part.member(),
            });
        }
        let parameter = function.facts().parameters(function.id).get(index);
        if let Some(default) = parameter.and_then(|parameter| parameter.default) {
            self.visit(function.site(default), part);
        }
    }

    fn name(&mut self, site: Site<'a>, part: Part<'a>) {
        let meaning = self.reader.inspector.meaning(site);
        let variables = variables(meaning);
        if part == Part::Whole && self.evaluated(site) && variables.is_empty() {
            return;
        }
        if let Some(class) = react::props_owner(self.reader, site) {
            return self.parameter(class, 0, part);
        }
        self.variables += 1;
        for &variable in &variables {
            self.port(Channel::of(variable), part);
            if let Some(value) = self.reader.inspector.written_value(variable) {
                self.visit(value, part);
            }
        }
        self.variables -= 1;
        if let (Expr::Member { object, name, .. }, Part::Whole) = (site.expr(), part) {
            let (object, name) = (site.site(object), named(site, name));
            // What nothing declares, code elsewhere may have put on the object.
            if let Value::This(class) | Value::Instance(class, _) =
                self.reader.inspector.value(object)
                && variables.is_empty()
                && !class.is_stub()
            {
                self.port(Channel::of_instances(class), name);
            }
            self.visit(object, name);
        }
    }

    fn result(&mut self, site: Site<'a>, part: Part<'a>) {
        if part == Part::Whole && self.evaluated(site) {
            return;
        }
        if self.reader.inspector.what_is_called(site) == Called::Named {
            if let Some(function) = self.reader.inspector.called(site)
                && self.calls.len() < CALL_DEPTH_LIMIT
                && let Some(returned) = self.reader.inspector.written_value(function)
            {
                self.calls.push((function, site));
                self.visit(returned, part);
                self.calls.pop();
            }
            return;
        }
        let Some(call) = self.reader.top().inner(site) else {
            return;
        };
        if part == Part::Whole && TAKES_ITEM.contains(&call.name) {
            let key = call.nth(0).and_then(literal).unwrap_or(Part::Item);
            call.receiver()
                .into_iter()
                .for_each(|all| self.visit(all, key));
        } else if part == Part::Item && KEEPS_ITEMS.contains(&call.name) {
            call.receiver()
                .into_iter()
                .chain(call.nth(0))
                .for_each(|all| self.visit(all, part));
            // Go: `append(listeners, listener)`.
            if call.name == "append" {
                call.positional()
                    .skip(1)
                    .for_each(|item| self.visit(item, Part::Whole));
            }
        }
    }
}

pub fn named<'a>(beside: Site<'a>, name: crate::extract::NameId) -> Part<'a> {
    let name = beside.spell(name);
    Part::Named(name.text, name.hash)
}

/// The member that a written key picks.
pub fn literal(key: Site<'_>) -> Option<Part<'_>> {
    match split_label(key).1.expr() {
        Expr::Literal {
            text: Some(text), ..
        } => Some(named(key, text)),
        _ => None,
    }
}
