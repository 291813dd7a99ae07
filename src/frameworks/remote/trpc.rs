//! tRPC: a client's path names one procedure of the router that its type is made from.

use super::member_path;
use crate::extract::{Expr, Role};
use crate::frameworks::call::Call;
use crate::frameworks::reader::Reader;
use crate::model::{EdgeKind, Rule};
use crate::resolve::{Def, Site};

/// What a client does with a procedure.
const OPERATIONS: [&str; 13] = [
    "query",
    "mutate",
    "subscribe",
    "fetch",
    "prefetch",
    "useQuery",
    "useSuspenseQuery",
    "useInfiniteQuery",
    "useMutation",
    "useSubscription",
    "queryOptions",
    "infiniteQueryOptions",
    "mutationOptions",
];
/// What the result of one of its hooks has for running it.
const RUNNERS: [&str; 3] = ["mutate", "mutateAsync", "refetch"];
/// Through how many calls a client is traced back to the one that names its router.
const MAKER_LIMIT: usize = 6;

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    let procedure = procedure(reader, call).or_else(|| {
        let hook = hook(reader, call)?;
        procedure(reader, &hook)
    });
    if let Some(procedure) = procedure {
        reader.link(call, EdgeKind::Calls, procedure, Rule::Trpc);
    }
}

/// The hook whose result a call runs: `const { mutate } = api.loans.renew.useMutation()`.
fn hook<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Call<'a>> {
    let runner = match call.callee().expr() {
        Expr::Local(_) => reader.inspector.origin(call.callee()),
        _ => call.callee(),
    };
    let Expr::Member { object, name, .. } = runner.expr() else {
        return None;
    };
    if !RUNNERS.contains(&runner.facts().name(name)) {
        return None;
    }
    let hook = call.inner(reader.inspector.origin(runner.site(object)))?;
    // `useMutation(api.loans.renew.mutationOptions())`
    hook.nth(0)
        .and_then(|options| call.inner(options))
        .filter(|it| it.name.ends_with("Options"))
        .or(Some(hook))
}

fn procedure<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) -> Option<Def<'a>> {
    if !OPERATIONS.contains(&call.name) {
        return None;
    }
    let (client, names) = member_path(reader, call.receiver()?);
    let (last, routers) = names.split_last()?;
    let mut router = root_router(reader, call, client)?;
    for name in routers {
        let entry = entry(reader, call, router, name)?;
        router = reader.inspector.written_value(entry)?;
    }
    let entry = entry(reader, call, router, last)?;
    if entry.node().is_some() {
        return Some(entry);
    }
    reader
        .inspector
        .written_value(entry)
        .and_then(|value| reader.inspector.named(value))
}

/// The `appRouter` of `createTRPCReact<AppRouter>()`, where that type is `typeof appRouter`.
fn root_router<'a>(
    reader: &mut Reader<'_, 'a>,
    beside: &Call<'a>,
    mut client: Site<'a>,
) -> Option<Site<'a>> {
    for _ in 0..MAKER_LIMIT {
        let origin = reader.inspector.origin(client);
        let maker = beside.inner(origin);
        if let Some(maker) = maker.filter(|maker| maker.name.contains("TRPC"))
            && let Some(written) = maker.type_arguments().next()
        {
            let alias = reader
                .inspector
                .meaning(written)
                .first()
                .filter(|it| it.role() == Role::Alias);
            let written = alias.and_then(Def::declared).unwrap_or(written);
            let Expr::TypeOf(router) = written.expr() else {
                return None;
            };
            return Some(written.site(router));
        }
        client = match origin.expr() {
            Expr::Member { object, .. } => origin.site(object),
            _ => maker?.callee(),
        };
    }
    None
}

/// What a router, or a plain record in its place, has under a name.
fn entry<'a>(
    reader: &mut Reader<'_, 'a>,
    beside: &Call<'a>,
    router: Site<'a>,
    name: &str,
) -> Option<Def<'a>> {
    let origin = reader.inspector.origin(router);
    let parts: Vec<Site> = beside
        .inner(origin)
        .map_or(vec![origin], |maker| maker.positional().collect());
    parts.into_iter().find_map(|part| {
        // `mergeRouters(one, other)` is given routers, and `router` a record.
        let part = reader.inspector.origin(part);
        let record = beside
            .inner(part)
            .and_then(|maker| maker.nth(0))
            .unwrap_or(part);
        let record = reader.inspector.origin(record);
        let Expr::Definition(id) = record.expr() else {
            return None;
        };
        let record = reader.inspector.definition(record, id);
        reader.inspector.children(record, name).next()
    })
}
