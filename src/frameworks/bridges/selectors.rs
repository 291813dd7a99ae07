//! Methods between Swift and Objective-C, each of which has its own name for the other's. The
//! evaluator has already found the receiver's class across the bridge, and any method whose two
//! names are the same.

use crate::extract::{Expr, Flags, Role};
use crate::frameworks::call::{Call, last_name};
use crate::frameworks::reader::Reader;
use crate::model::words::{capitalised, for_query};
use crate::model::{EdgeKind, Rule};
use crate::resolve::{Def, Value};

/// A label that starts with one of these, or follows one, needs no `With` before it in a selector.
const PREPOSITIONS: &str = "about above across after against along among around as at before behind below beneath beside \
    between beyond by during except for from given in including inside into like matching near of off on onto outside \
    over since through to toward towards under until up upon using via with within without";

pub fn from_objective_c(reader: &mut Reader) {
    if reader.file().semantics().bridge.is_some() {
        reader.each_call(|reader, call| {
            let receiver = unresolved_receiver(reader, call);
            if let Some(method) =
                receiver.and_then(|receiver| swift_method(reader, receiver, call.name))
            {
                reader.link(call, EdgeKind::Calls, method, Rule::SwiftObjcBridge);
            }
        });
    }
}

pub fn from_swift<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let built = reader
        .inspector
        .called(call.site)
        .filter(|def| def.role() == Role::Type);
    let (receiver, base) = match built {
        Some(class) => (Some(Value::Instance(class, &[])), "init"),
        None => (unresolved_receiver(reader, call), call.name),
    };
    let labels: Vec<&str> = call.arguments().map(|(label, _)| label).collect();
    let has_closure = call
        .arguments()
        .last()
        .is_some_and(|(_, last)| matches!(last.expr(), Expr::Definition(_)));
    let fits = |_: &mut Reader, method| is_imported_as(method, base, &labels, has_closure);
    if let Some(method) = receiver.and_then(|receiver| foreign_method(reader, receiver, fits)) {
        reader.link(call, EdgeKind::Calls, method, Rule::SwiftObjcBridge);
    }
}

/// The Swift method that Objective-C knows by a selector.
pub(super) fn swift_method<'a>(
    reader: &mut Reader<'_, 'a>,
    receiver: Value<'a>,
    selector: &str,
) -> Option<Def<'a>> {
    foreign_method(reader, receiver, |reader, method| {
        is_exposed_as(reader, method, selector)
    })
}

/// What a call is made on, unless its method has been found.
fn unresolved_receiver<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Value<'a>> {
    match (
        reader.inspector.called(call.site),
        call.receiver(),
        call.callee().expr(),
    ) {
        (None, Some(receiver), _) => Some(reader.inspector.value(receiver)),
        (None, _, Expr::Name { .. }) => call
            .enclosing()
            .find(|def| def.role().has_members())
            .map(Value::This),
        _ => None,
    }
}

/// The one method that fits, in the nearest of the receiver's classes in the other language that
/// has any.
fn foreign_method<'a>(
    reader: &mut Reader<'_, 'a>,
    receiver: Value<'a>,
    fits: impl Fn(&mut Reader<'_, 'a>, Def<'a>) -> bool,
) -> Option<Def<'a>> {
    let home = reader.file().facts().root();
    for class in reader
        .inspector
        .classes(receiver)
        .into_iter()
        .filter(|class| class.facts().root() != home)
    {
        let mut found: Vec<Def> = Vec::new();
        for holder in reader.inspector.with_extensions(class) {
            let fitting: Vec<Def> = reader
                .inspector
                .methods(holder)
                .filter(|&method| fits(reader, method))
                .collect();
            found.extend(
                fitting
                    .into_iter()
                    .map(|method| reader.inspector.body_of(method)),
            );
        }
        found.retain(|method| method.node().is_some());
        if let Some(&first) = found.first() {
            return found.iter().all(|&other| other == first).then_some(first);
        }
    }
    None
}

/// Swift moves the end of a selector's first word into a label, drops a leading `With`, and drops
/// the words that only repeat a parameter's type. An error or a completion handler at the end may
/// become `throws` or `async`.
fn is_imported_as(method: Def, base: &str, labels: &[&str], has_closure: bool) -> bool {
    let Some(rest) = method
        .name()
        .text
        .strip_prefix(base)
        .filter(|rest| !rest.starts_with(char::is_lowercase))
    else {
        return false;
    };
    let mut pieces: Vec<&str> = rest.split_terminator(':').collect();
    let is_implied = |last: &&str| {
        ["error", "completion", "completionhandler"]
            .iter()
            .any(|end| last.to_lowercase().ends_with(end))
    };
    if pieces.len() == labels.len() + 1 && pieces.last().is_some_and(is_implied) {
        return labels.is_empty()
            || pieces.pop().is_some() && pieces_fit(method, &pieces, labels, false);
    }
    pieces.len() == labels.len()
        && rest.ends_with(':')
        && pieces_fit(method, &pieces, labels, has_closure)
}

fn pieces_fit(method: Def, pieces: &[&str], labels: &[&str], has_closure: bool) -> bool {
    let parameters = method.facts().parameters(method.id);
    pieces
        .iter()
        .zip(labels)
        .enumerate()
        .all(|(index, (piece, label))| {
            let (piece, label) = (for_query(piece), for_query(label));
            let declared = parameters
                .get(index)
                .and_then(|parameter| parameter.declared);
            let type_words = declared
                .map(|declared| for_query(last_name(method.site(declared))))
                .unwrap_or_default();
            let fits = |piece: &[String]| {
                piece
                    .strip_prefix(&label[..])
                    .is_some_and(|dropped| type_words.ends_with(dropped))
            };
            let is_trailing = has_closure && label.is_empty() && index + 1 == labels.len();
            is_trailing
                || fits(&piece)
                || (index == 0
                    && piece.first().is_some_and(|word| word == "with")
                    && fits(&piece[1..]))
        })
}

/// Whether a Swift method is marked for Objective-C, and has this selector there: its own, or one
/// made of its labels.
fn is_exposed_as<'a>(reader: &mut Reader<'_, 'a>, method: Def<'a>, selector: &str) -> bool {
    let (top, holder) = (reader.top(), reader.inspector.parent(method));
    let marker = top
        .decorator_of(method, "objc")
        .or(top.decorator_of(method, "IBAction"));
    if let Some(given) = reader.text(marker.and_then(|marker| marker.nth(0))) {
        return given == selector;
    }
    let class = reader.inspector.open_type(holder);
    let marks_members = (holder != class || holder.is(Flags::CONTRACT))
        && top.decorator_of(holder, "objc").is_some();
    let is_marked =
        marker.is_some() || marks_members || top.decorator_of(class, "objcMembers").is_some();
    if !is_marked || top.decorator_of(method, "nonobjc").is_some() {
        return false;
    }
    let labels = method
        .facts()
        .parameters(method.id)
        .iter()
        .map(|parameter| method.facts().name(parameter.name));
    let labels: Vec<&str> = labels.map(|label| label.trim_start_matches('_')).collect();
    let own = derived_selector(method.name().text, &labels);
    let endings = if labels.is_empty() {
        ["", "AndReturnError:", "WithCompletionHandler:"]
    } else {
        ["", "error:", "completionHandler:"]
    };
    selector
        .strip_prefix(&own)
        .is_some_and(|ending| endings.contains(&ending))
}

fn derived_selector(base: &str, labels: &[&str]) -> String {
    let Some((first, rest)) = labels.split_first() else {
        return base.to_owned();
    };
    let is_preposition = |word: Option<&String>| {
        word.is_some_and(|word| PREPOSITIONS.split(' ').any(|known| known == word))
    };
    let is_joined = first.is_empty()
        || is_preposition(for_query(first).first())
        || is_preposition(for_query(base).last());
    let rest: String = rest.iter().flat_map(|label| [label, ":"]).collect();
    format!(
        "{base}{}{}:{rest}",
        if is_joined { "" } else { "With" },
        capitalised(first)
    )
}
