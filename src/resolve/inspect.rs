//! What the rules for frameworks ask of the evaluator: where a value comes from, and what it is.
//! Every answer is recorded like any other lookup, so sync keeps the rules true as well.

use smallvec::{SmallVec, smallvec};

use super::calls::Target;
use super::evaluator::Evaluator;
use super::value::{Def, In, Meaning, Site, Value};
use crate::extract::{DefId, Expr, Flags, Hash, Operation, Role, Scope, Space, special};
use crate::model::path;

/// How many variables, branches and calls a value is followed through.
const HOP_LIMIT: usize = 32;
/// How many pieces a string may be joined from.
const PIECE_LIMIT: usize = 32;

/// Stands for the part of a string that is computed.
pub const UNKNOWN_TEXT: &str = "…";

type Sites<'a> = SmallVec<[Site<'a>; 2]>;

impl<'a> Evaluator<'a> {
    /// The expression that made a value, past the variables, imports and project functions that
    /// passed it on. Where it may come from several, this stops.
    pub fn origin(&mut self, site: Site<'a>) -> Site<'a> {
        let only = |site: &Site<'a>| {
            if let [only] = self.sources(*site)[..] {
                Some(only)
            } else {
                None
            }
        };
        std::iter::successors(Some(site), only)
            .take(HOP_LIMIT)
            .last()
            .unwrap_or(site)
    }

    /// Every expression that may have made a value.
    pub fn origins(&mut self, site: Site<'a>) -> Sites<'a> {
        let (mut waiting, mut origins): (Sites, Sites) = (smallvec![site], Sites::new());
        for _ in 0..HOP_LIMIT {
            let Some(site) = waiting.pop() else { break };
            let sources = self.sources(site);
            origins.extend((sources.is_empty() && !origins.contains(&site)).then_some(site));
            waiting.extend(sources.into_iter().rev());
        }
        origins
    }

    /// The expressions that one only passes on.
    pub fn sources(&mut self, site: Site<'a>) -> Sites<'a> {
        match site.expr() {
            Expr::Local(inner)
            | Expr::Labelled(_, inner)
            | Expr::Fallback(inner, _)
            | Expr::Operate(Operation::Await | Operation::Unwrap, inner) => {
                smallvec![site.site(inner)]
            }
            Expr::Either(values) => site.sites(values).collect(),
            Expr::Call { .. } => {
                let function = self.called(site).filter(|def| def.role() == Role::Function);
                function
                    .and_then(|function| self.written_value(function))
                    .into_iter()
                    .collect()
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Module(_) => {
                let holders = self.holders(site);
                let values = holders
                    .into_iter()
                    .filter_map(|holder| self.written_value(holder));
                values
                    .filter(|value| value.expr() != Expr::Nothing)
                    .collect()
            }
            _ => Sites::new(),
        }
    }

    /// The variables that a name means, or else the import or export that gives it a value without
    /// a name.
    fn holders(&mut self, site: Site<'a>) -> SmallVec<[Def<'a>; 2]> {
        let is_passing = |def: &Def| matches!(def.role(), Role::Import | Role::Export);
        match (self.meaning(site), site.expr()) {
            (Meaning::Found(found), _) => {
                let is_holder = |def: &Def| {
                    matches!(def.role(), Role::Variable | Role::Variant) || def.is(Flags::GETTER)
                };
                found
                    .candidates
                    .iter()
                    .map(|candidate| candidate.def)
                    .filter(is_holder)
                    .collect()
            }
            (Meaning::Value(Value::Module(module)), _) => {
                self.children(module, special::WHOLE).collect()
            }
            (_, Expr::Name { name, scope, .. }) => {
                let import = site.facts().enclosing(scope).find_map(|id| {
                    self.children(
                        In {
                            unit: site.unit,
                            id,
                        },
                        site.facts().hash(name),
                    )
                    .find(is_passing)
                });
                import.into_iter().collect()
            }
            (_, Expr::Member { object, name, .. }) => {
                let Value::Module(module) = self.value(site.site(object)) else {
                    return SmallVec::new();
                };
                let export = self
                    .children(module, site.facts().hash(name))
                    .find(is_passing);
                let is_default = site.facts().name(name) == "default";
                export
                    .or_else(|| self.children(module, special::WHOLE).find(|_| is_default))
                    .into_iter()
                    .collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The string that an expression is, with [`UNKNOWN_TEXT`] for each part that is computed.
    pub fn text(&mut self, site: Site<'a>) -> Option<String> {
        let (mut text, mut is_known, mut waiting) = (String::new(), false, vec![site]);
        for _ in 0..PIECE_LIMIT {
            let Some(piece) = waiting.pop().map(|piece| self.origin(piece)) else {
                break;
            };
            match piece.expr() {
                Expr::Literal {
                    text: Some(known), ..
                } => {
                    is_known = true;
                    text.push_str(piece.facts().name(known));
                }
                Expr::Sum(left, right) => waiting.extend([piece.site(right), piece.site(left)]),
                Expr::Template { parts, .. } => {
                    waiting.extend(
                        piece
                            .facts()
                            .list(parts)
                            .iter()
                            .rev()
                            .map(|&part| piece.site(part)),
                    );
                    is_known |= parts.is_empty();
                }
                _ if text.ends_with(UNKNOWN_TEXT) => {}
                _ => text.push_str(UNKNOWN_TEXT),
            }
        }
        (is_known && waiting.is_empty()).then_some(text)
    }

    /// Whether a value, or one of its supertypes, is from one of these packages. That holds in the
    /// package's own repository too, where it is a folder.
    pub fn comes_from(&mut self, site: Site<'a>, packages: &[&str]) -> bool {
        let is_from = |source: Value<'a>, this: &Self| match source {
            Value::Outside(outside) => packages.iter().any(|package| {
                let rest = outside.path.strip_prefix(package);
                rest.is_some_and(|rest| {
                    !rest.starts_with(|next: char| next.is_alphanumeric() || "-_".contains(next))
                })
            }),
            Value::Instance(def, _) => this.lies_in(def, packages),
            Value::Function(found) => this.lies_in(found.first(), packages),
            _ => false,
        };
        let value = match self.value(site) {
            Value::Module(module) => self.whole(module).unwrap_or(Value::Module(module)),
            value => value,
        };
        value.alternatives().iter().any(|&value| {
            let ancestors = self.ancestors(if let Value::Type(&instance) = value {
                instance
            } else {
                value
            });
            ancestors
                .into_iter()
                .chain([value])
                .any(|source| is_from(source, self))
        })
    }

    pub fn lies_in(&self, def: Def<'a>, packages: &[&str]) -> bool {
        let file = self.path(def.unit);
        let top = file.strip_prefix("src/").unwrap_or(file).split_once('/');
        top.is_some_and(|(top, _)| packages.contains(&top))
            && !file.split('/').any(|folder| folder == "tests")
    }

    /// The project's classes among a value's type and supertypes, nearest first.
    pub fn classes(&mut self, value: Value<'a>) -> SmallVec<[Def<'a>; 4]> {
        let ancestors = self.ancestors(if let Value::Type(&instance) = value {
            instance
        } else {
            value
        });
        let class = |ancestor| {
            if let Value::Instance(def, _) = ancestor {
                Some(def)
            } else {
                None
            }
        };
        ancestors
            .into_iter()
            .filter_map(class)
            .filter(|def| def.role() == Role::Type && !def.is_stub())
            .collect()
    }

    /// A class, and what extends it in its own language.
    pub fn with_extensions(&mut self, class: Def<'a>) -> Vec<Def<'a>> {
        let entry = class
            .facts()
            .root()
            .extensions(class.name().hash)
            .entry(special::MEMBERS);
        let mut parts = vec![class];
        for &extension in self.published(entry) {
            parts.extend((self.open_type(extension) == class).then_some(extension));
        }
        parts
    }

    /// The functions that are written in a class or an extension.
    pub fn methods(&mut self, holder: Def<'a>) -> impl Iterator<Item = Def<'a>> + use<'a> {
        self.children(holder, special::MEMBERS)
    }

    /// The definition that an expression names or is.
    pub fn named(&mut self, site: Site<'a>) -> Option<Def<'a>> {
        let site = if let Expr::Labelled(_, inner) = site.expr() {
            site.site(inner)
        } else {
            site
        };
        let meaning = self.meaning(site);
        self.named_by(meaning).or_else(|| match self.value(site) {
            Value::Type(&Value::Instance(def, _)) => Some(def),
            _ => None,
        })
    }

    /// The function that a call reaches or the class that it builds, if that is certain and the
    /// project's.
    pub fn called(&mut self, call: Site<'a>) -> Option<Def<'a>> {
        self.called_anywhere(call).filter(|def| !def.is_stub())
    }

    /// The same, but it may be one of the language's own.
    pub fn called_anywhere(&mut self, call: Site<'a>) -> Option<Def<'a>> {
        let mut target = self.target(call);
        while let Target::Through(_, &held) = target {
            target = held;
        }
        match target {
            Target::Function(callee) => Some(callee.candidate.def),
            Target::New { def, .. } => Some(def),
            _ => None,
        }
    }

    /// A definition by its path from the root namespace of a family. Where case means nothing, give
    /// it in lower case.
    pub fn at_path(&mut self, family: &str, names: &[&str]) -> Option<Def<'a>> {
        let (mut scope, (last, namespaces)) = (Scope::root_of(family), names.split_last()?);
        for name in namespaces {
            scope = scope.child(Hash::of(name));
        }
        let defs = self.published(scope.entry(Hash::of(last)));
        let Meaning::Found(found) = self.nearest(self.home, defs.into(), Space::Any)? else {
            return None;
        };
        Some(found.first())
    }

    /// A method of a class's instances, inherited or not.
    pub fn method(&mut self, class: Def<'a>, name: &str) -> Option<Def<'a>> {
        let name = class.word(self.arena.alloc_str(name));
        let search = self.find_member(Value::This(class), name, Space::Callee, false);
        let Meaning::Found(found) = search.meaning? else {
            return None;
        };
        Some(found.first()).filter(|def| !def.is_stub())
    }

    /// What a file exports under a name.
    pub fn exported(&mut self, module: Def<'a>, name: &str) -> Option<Meaning<'a>> {
        self.in_scope(
            module,
            module.word(self.arena.alloc_str(name)),
            Space::Value,
            true,
        )
    }

    /// The one definition that a file exports under a name.
    pub fn exported_definition(&mut self, module: Def<'a>, name: &str) -> Option<Def<'a>> {
        self.exported(module, name)
            .and_then(|meaning| self.named_by(meaning))
    }

    pub fn home_file(&self) -> Def<'a> {
        In {
            unit: self.home,
            id: DefId::FILE,
        }
    }

    /// The file at a path from the folder of the one being resolved.
    pub fn file_beside(&mut self, relative: &str) -> Option<Def<'a>> {
        let joined = path::join(path::parent(self.path(self.home)), relative)?;
        let file = self.probe().file(&joined)?;
        self.file(file)
    }
}
