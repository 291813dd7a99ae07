//! Choosing among functions of one name: by the count of arguments, their labels, and then their
//! types.

use smallvec::SmallVec;

use super::calls::{Callee, parts};
use super::evaluator::Evaluator;
use super::fit::Fit;
use super::parameters::place_by_labels;
use super::parts::is_alike;
use super::value::{Def, Found, Site, Value};
use super::{Arguments, ExtensionMethods, Overloading};
use crate::extract::{Expr, Flags, Role};

pub enum Choice<'a> {
    One(Callee<'a>),
    Several,
    None,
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
        // A model leaves out the parameters that carry nothing, so only their number can choose.
        if first.candidate.def.is_model() {
            let fitting = callees
                .iter()
                .find(|&&callee| self.takes_count(callee, call));
            return Choice::One(*fitting.unwrap_or(&callees[callees.len() - 1]));
        }
        let is_checked = overloading == Overloading::BestFit
            && (found.outside.is_some() || found.first().is_stub());
        let semantics = found.first().semantics();
        // Labels say which function is meant, and a count whether an overload lies where we have
        // not looked.
        let is_labelled = semantics.arguments == Arguments::OrderedLabels;
        let is_counted = is_labelled
            || (semantics.extension_methods != ExtensionMethods::None
                && found.first().get().context.is_none());
        let has_unseen_rivals = self.has_unseen_rivals(first.candidate.def);
        let is_checked = (is_checked || has_unseen_rivals) && !is_labelled;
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
        let arguments = call.sites(parts(call).arguments);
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
        if def.semantics().arguments == Arguments::OrderedLabels && count > 0 {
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
        if callee.skipped == 1
            && def.is(Flags::STATIC)
            && let Some(extended) = def.get().context
            && let Some(argument) = call.sites(parts(call).arguments).next()
        {
            let (declared, actual) = (self.value(def.site(extended)), self.value(argument));
            contender.fits.push((
                declared,
                Some(self.fit(actual, declared)).filter(|&fit| fit != Fit::No)?,
            ));
        }
        for index in callee.skipped..call.sites(parts(call).arguments).count() {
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
}
