//! Choosing among functions of one name: by the count of arguments, their labels, and then their
//! types.

use smallvec::SmallVec;

use super::Overloading;
use super::calls::{Callee, parts};
use super::evaluator::Evaluator;
use super::parameters::place_by_labels;
use super::parts::is_alike;
use super::value::{Def, Found, Site, Value};
use crate::extract::{Expr, Flags, Role};

pub enum Choice<'a> {
    One(Callee<'a>),
    Several,
    None,
}

/// How well an argument suits a parameter, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Certainly, this many steps from its own type.
    Steps(u16),
    /// The parameter takes anything.
    Any,
    Maybe,
    No,
}

/// An overload that may be meant, with the type and the fit of the parameter for each argument.
struct Contender<'a> {
    callee: Callee<'a>,
    fits: SmallVec<[(Value<'a>, Fit); 4]>,
    is_variadic: bool,
}

impl<'a> Evaluator<'a> {
    pub fn overload(&mut self, found: &Found<'a>, call: Site<'a>) -> Choice<'a> {
        let overloading = found.first().semantics().overloading;
        let callee_of = |&candidate: &super::value::Candidate<'a>| {
            let passes_receiver = found.is_unbound
                && candidate.def.is(Flags::RECEIVER)
                && !candidate.def.is(Flags::CLASS_RECEIVER);
            Callee {
                candidate,
                skipped: usize::from(passes_receiver),
                has_twins: found.has_twins,
            }
        };
        let mut callees: SmallVec<[Callee; 4]> = found.candidates.iter().map(callee_of).collect();
        let first = callees[0];
        let is_checked = overloading == Overloading::BestFit
            && (found.outside.is_some() || found.first().is_stub());
        let semantics = found.first().semantics();
        // Labels say which function is meant, and a count whether an overload lies where we have
        // not looked.
        let is_counted = semantics.ordered_labels
            || (semantics.extension_methods && found.first().get().context.is_none());
        let has_unseen_rivals = self.has_unseen_rivals(first.candidate.def);
        let is_checked = (is_checked || has_unseen_rivals) && !semantics.ordered_labels;
        if callees.len() == 1 && !is_checked && !is_counted {
            return Choice::One(first);
        }
        if overloading == Overloading::FirstFit {
            if !callees
                .iter()
                .any(|callee| callee.candidate.def.is(Flags::SIGNATURE))
            {
                // Twins, such as the branches of an `#if`. Across files, nothing says which is
                // meant.
                let is_one_file = callees
                    .iter()
                    .all(|callee| callee.candidate.def.unit.file == found.first().unit.file);
                return if is_one_file {
                    Choice::One(Callee {
                        has_twins: true,
                        ..first
                    })
                } else {
                    Choice::Several
                };
            }
            callees.retain(|callee| callee.candidate.def.is(Flags::SIGNATURE));
            return Choice::One(
                callees
                    .into_iter()
                    .find(|&callee| self.contender(callee, call).is_some())
                    .unwrap_or(first),
            );
        }
        callees.retain(|callee| self.takes_count(*callee, call));
        if let (&[only], false) = (&callees[..], is_checked) {
            return Choice::One(only);
        }
        let contenders: SmallVec<[Contender; 4]> = callees
            .into_iter()
            .filter_map(|callee| self.contender(callee, call))
            .collect();
        let inherits = overloading == Overloading::BestFit;
        // Of two that differ only in what is not modelled, such as `const`, the first stands for
        // both.
        let place = |index: usize| contenders[index].callee.candidate.def;
        let are_twins = |one: usize, other: usize| {
            semantics.has_prototypes
                && place(one).unit.file == place(other).unit.file
                && is_alike(place(one), place(other))
        };
        let best = (0..contenders.len()).find(|&one| {
            (0..contenders.len()).all(|other| {
                one == other
                    || (one < other && are_twins(one, other))
                    || self.beats(
                        &contenders[one],
                        &contenders[other],
                        inherits && one < other,
                    )
            })
        });
        let is_proven = |best: usize| {
            contenders[best]
                .fits
                .iter()
                .any(|fit| matches!(fit.1, Fit::Steps(_)))
        };
        match best {
            Some(best) if has_unseen_rivals && !is_proven(best) => Choice::Several,
            Some(best) => Choice::One(contenders[best].callee),
            None if contenders.is_empty() => Choice::None,
            None => Choice::Several,
        }
    }

    /// Whether a member gives a library's type one form of a library's generic contract, as
    /// `impl From<Ours> for String` does. The library then has other forms, and only an argument's
    /// type says that this one is meant.
    fn has_unseen_rivals(&mut self, member: Def<'a>) -> bool {
        let extension = self.parent(member);
        if extension.role() != Role::Extension {
            return false;
        }
        let is_foreign = |value: Value| match value {
            Value::Instance(def, _) => def.is_stub(),
            value => matches!(value, Value::Outside(_)),
        };
        let mut contracts = extension.sites(extension.get().supertypes);
        let generic = contracts.find(|contract| matches!(contract.expr(), Expr::Apply { .. }));
        !member.is_stub()
            && generic.is_some_and(|contract| is_foreign(self.typed(contract)))
            && is_foreign(self.concrete(Value::This(extension)))
    }

    pub fn takes_count(&self, callee: Callee<'a>, call: Site<'a>) -> bool {
        let def = callee.candidate.def;
        let arguments = call.sites(parts(call).1);
        if arguments
            .clone()
            .any(|argument| matches!(argument.expr(), Expr::Spread(_)))
        {
            return true;
        }
        let count = arguments.count();
        let optional = Flags::OPTIONAL | Flags::VARIADIC | Flags::LABELS;
        let required = def
            .facts()
            .parameters(def.id)
            .iter()
            .filter(|parameter| !parameter.flags.intersects(optional))
            .count();
        if def.semantics().ordered_labels && count > 0 {
            let rest = place_by_labels(def, call, count - 1)
                .map(|last| &def.facts().parameters(def.id)[last + 1..]);
            return rest.is_some_and(|rest| {
                rest.iter()
                    .all(|parameter| parameter.flags.intersects(optional))
            });
        }
        count >= required + callee.skipped
            && (callee.skipped..count)
                .all(|index| self.parameter_for(callee, call, index).is_some())
    }

    fn contender(&mut self, callee: Callee<'a>, call: Site<'a>) -> Option<Contender<'a>> {
        let def = callee.candidate.def;
        let is_variadic = def
            .facts()
            .parameters(def.id)
            .iter()
            .any(|parameter| parameter.flags.contains(Flags::VARIADIC));
        let mut contender = self.takes_count(callee, call).then(|| Contender {
            callee,
            fits: SmallVec::new(),
            is_variadic,
        })?;
        // An extension method that is called as a function takes its receiver as an argument.
        let extended = def
            .get()
            .context
            .filter(|_| callee.skipped == 1 && def.is(Flags::STATIC));
        if let Some((extended, argument)) = extended.zip(call.sites(parts(call).1).next()) {
            let (declared, actual) = (self.value(def.site(extended)), self.value(argument));
            contender.fits.push((
                declared,
                Some(self.fit(actual, declared)).filter(|&fit| fit != Fit::No)?,
            ));
        }
        for index in callee.skipped..call.sites(parts(call).1).count() {
            let Some((parameter, argument)) = self.parameter_for(callee, call, index) else {
                continue;
            };
            let declared = parameter
                .declared
                .map_or(Value::Unknown, |declared| self.typed(def.site(declared)));
            let (declared, mut actual) = (
                self.substitute(declared, callee.candidate.bindings),
                self.value(argument),
            );
            // The remaining arguments may be passed as one array.
            if let (true, Value::Instance(array, &[item])) =
                (parameter.flags.contains(Flags::VARIADIC), actual)
                && array.is_stub()
                && self.fit(actual, declared) == Fit::No
            {
                actual = item;
            }
            contender.fits.push((
                declared,
                Some(self.fit(actual, declared)).filter(|&fit| fit != Fit::No)?,
            ));
        }
        Some(contender)
    }

    /// Whether `one` is meant and not `other`. With `is_nearer`, it overrides the other if their
    /// parameters agree.
    fn beats(&mut self, one: &Contender<'a>, other: &Contender<'a>, is_nearer: bool) -> bool {
        let is_sure =
            |contender: &Contender| contender.fits.iter().all(|&(_, fit)| fit != Fit::Maybe);
        let is_same = |this: &mut Self, ours: Value<'a>, theirs: Value<'a>| {
            ours == theirs || this.fit(ours, theirs) == Fit::Steps(0)
        };
        if one.is_variadic && !other.is_variadic {
            return false;
        }
        if other.is_variadic && !one.is_variadic && is_sure(one) {
            return true;
        }
        let mut is_better = other.is_variadic && !one.is_variadic;
        for (&(ours, our_fit), &(theirs, their_fit)) in one.fits.iter().zip(&other.fits) {
            let is_vague = |value| matches!(value, Value::Generic(_));
            if is_same(self, ours, theirs) || (is_nearer && (is_vague(ours) || is_vague(theirs))) {
                continue;
            }
            if !matches!(our_fit, Fit::Steps(_)) || their_fit <= our_fit {
                return false;
            }
            is_better = true;
        }
        is_better || is_nearer
    }

    fn fit(&mut self, actual: Value<'a>, declared: Value<'a>) -> Fit {
        match self.nested(|this| this.fit_of(actual, declared)) {
            Some(Fit::No) if self.converts(actual) || self.converts(declared) => Fit::Maybe,
            fit => fit.unwrap_or(Fit::Maybe),
        }
    }

    fn converts(&mut self, value: Value<'a>) -> bool {
        let (Value::Instance(def, _), Some(name)) =
            (self.concrete(value), self.home.semantics.conversion_member)
        else {
            return false;
        };
        self.children(def, def.word(name).hash).next().is_some()
    }

    /// Whether a value is of a type. Gives nothing where that cannot be told.
    pub fn is_of_type(&mut self, actual: Value<'a>, declared: Value<'a>) -> Option<bool> {
        if let Value::Generic(parameter) = declared {
            let bounds = self.lineage(parameter);
            let is_met = |all, &bound: &Value<'a>| Some(all && self.is_of_type(actual, bound)?);
            return bounds.iter().try_fold(true, is_met);
        }
        Some(self.fit_of(actual, declared))
            .filter(|&fit| fit != Fit::Maybe)
            .map(|fit| fit != Fit::No)
    }

    fn fit_of(&mut self, actual: Value<'a>, declared: Value<'a>) -> Fit {
        let semantics = self.home.semantics;
        let (actual, declared) = (self.concrete(actual), self.concrete(declared));
        let conversions = |name: Option<&str>| {
            semantics
                .conversions
                .iter()
                .find(|entry| Some(entry.0) == name)
                .map(|entry| entry.1)
        };
        let (actual_name, declared_name) = (self.builtin_name(actual), self.builtin_name(declared));
        match (actual, declared) {
            (_, Value::Either(options)) => options
                .iter()
                .map(|&option| self.fit(actual, option))
                .min()
                .unwrap_or(Fit::Maybe),
            (_, Value::Generic(parameter)) if self.lineage(parameter).is_empty() => Fit::Any,
            _ if declared_name.is_some()
                && declared_name == semantics.root_type
                && actual_name != declared_name =>
            {
                let is_lambda =
                    matches!(actual, Value::Function(_)) && semantics.functional_contracts;
                if is_lambda { Fit::No } else { Fit::Any }
            }
            (Value::Either(values), _) => values
                .iter()
                .map(|&value| self.fit(value, declared))
                .max()
                .unwrap_or(Fit::Maybe)
                .min(Fit::Maybe),
            // Null is no number.
            (Value::Nothing, _)
                if declared_name.is_some_and(|name| name.starts_with(char::is_lowercase))
                    && conversions(declared_name).is_some() =>
            {
                Fit::No
            }
            _ if !actual.is_known() || !declared.is_known() => Fit::Maybe,
            (Value::Function(function), _) => {
                self.function_fit(function, declared, conversions(declared_name).is_some())
            }
            (_, Value::Instance(..) | Value::Outside(_)) => {
                let ancestors = self.ancestors(actual);
                let is_declared = |ancestor: &Value<'a>| match (*ancestor, declared) {
                    (Value::Instance(one, _), Value::Instance(other, _)) if one == other => true,
                    _ => declared_name.is_some() && self.builtin_name(*ancestor) == declared_name,
                };
                if let Some(steps) = ancestors.iter().position(is_declared) {
                    // Arrays, unlike generics, tell overloads apart by their elements.
                    return match (ancestors[steps], declared) {
                        (Value::Instance(def, &[item]), Value::Instance(_, &[wanted]))
                            if def.is_stub() && self.fit(item, wanted) == Fit::No =>
                        {
                            Fit::No
                        }
                        _ => Fit::Steps(steps as u16),
                    };
                }
                if let Some(wider) = conversions(actual_name) {
                    return wider
                        .iter()
                        .position(|&name| Some(name) == declared_name)
                        .map_or(Fit::No, |steps| Fit::Steps(steps as u16 + 1));
                }
                let is_structural = matches!(declared, Value::Instance(def, _) if def.role() == Role::Record || def.is(Flags::TYPE_ONLY) && def.is(Flags::CONTRACT) && !def.semantics().separate_methods);
                let is_ours = matches!(declared, Value::Instance(def, _) if !def.is_stub());
                // Only something outside the project can lead on to a type outside it, and never
                // back inside.
                let may_lead_there = |ancestor: &Value| match ancestor {
                    Value::Instance(def, _) => {
                        def.is_stub() && !is_ours && Some(def.name().text) != semantics.root_type
                    }
                    Value::Outside(_) => !is_ours,
                    _ => true,
                };
                if conversions(declared_name).is_none()
                    && (is_structural || ancestors.iter().any(may_lead_there))
                {
                    Fit::Maybe
                } else {
                    Fit::No
                }
            }
            (_, Value::Signature(..)) if conversions(actual_name).is_some() => Fit::No,
            _ => Fit::Maybe,
        }
    }

    fn function_fit(&mut self, function: &Found<'a>, declared: Value<'a>, is_closed: bool) -> Fit {
        let def = function.first();
        match (self.signature_of(declared), declared) {
            (Some((wanted, _)), _)
                if def.semantics().functional_contracts && def.name().text.is_empty() =>
            {
                let own = def.facts().parameters(def.id);
                let count = wanted
                    .iter()
                    .filter(|parameter| !matches!(parameter, Value::Labelled(_)))
                    .count();
                if count == own.len()
                    || (count == 0
                        && own
                            .iter()
                            .all(|parameter| parameter.flags.contains(Flags::OPTIONAL)))
                {
                    Fit::Steps(0)
                } else {
                    Fit::No
                }
            }
            (Some((wanted, _)), _)
                if def.semantics().ordered_labels
                    && wanted.len() != def.facts().parameters(def.id).len() =>
            {
                Fit::Maybe
            }
            (Some(_), _) => Fit::Steps(0),
            (None, Value::Instance(class, _)) if !class.is(Flags::CONTRACT) => Fit::No,
            _ if is_closed => Fit::No,
            _ => Fit::Maybe,
        }
    }
}
