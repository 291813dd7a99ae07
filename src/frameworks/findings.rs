//! How a rule writes what it has found: edges of its own, and contributions to linking.

use rustc_hash::FxHashMap;

use super::call::Call;
use super::channel::{Channel, Port};
use super::contributions::{
    Audience, Contributions, Declaration, Lambda, Listener, Message, Offered, Sender, Signal,
    Target, Unanswered,
};
use super::reader::Reader;
use crate::extract::{DefId, Expr};
use crate::model::{EdgeKind, NodeKey, NodeKind, Position, Rule};
use crate::resolve::{Def, Link, Site};

/// Past this many calls a lambda is a program of its own, such as a page or a suite of tests.
const LAMBDA_CALL_LIMIT: usize = 24;

/// What can be finished only when every rule has run.
#[derive(Default)]
pub struct Unfinished<'a> {
    /// Those of this file that listen, and are no nodes.
    lambdas: Vec<(Port, Def<'a>)>,
    /// For each sender: where it is written, and the name that it calls.
    sent: Vec<(DefId, &'a str)>,
    /// The calls that a rule has given an edge, and so are no longer merely possible.
    settled: Vec<(Position, &'a str)>,
}

impl Signal {
    pub fn to(channels: impl IntoIterator<Item = Channel>, rule: Rule) -> Signal {
        let ports = channels.into_iter().map(Port::from).collect();
        Signal {
            ports,
            namesakes: Vec::new(),
            audience: Audience::All,
            rule,
        }
    }
}

impl<'a> Reader<'_, 'a> {
    pub fn offer(&mut self, port: impl Into<Port>, what: Offered) {
        self.out.offers.add(port, what);
    }

    pub fn listener(&mut self, function: Def<'a>) -> Option<Listener> {
        let body = self.inspector.body_of(function);
        Some(Listener {
            node: body.node()?,
            name: body.name().text.to_owned(),
        })
    }

    pub fn listen(&mut self, port: impl Into<Port>, function: Def<'a>) {
        let port = port.into();
        if let Some(listener) = self.listener(function) {
            self.offer(port, Offered::Function(listener));
        } else if function.unit.file == self.file().unit.file {
            self.unfinished.lambdas.push((port, function));
        } else {
            self.offer(port, Offered::Relay(Channel::of_lambda(function).into()));
        }
    }

    /// Makes an argument listen: a function, or whatever is registered through the parameter that
    /// it is.
    pub fn subscribe(&mut self, channel: Channel, listener: Site<'a>) {
        if let Expr::Parameter { function, index } = listener.expr() {
            let function = self.inspector.definition(listener, function);
            let parameter = Channel::of_parameter(function, index as usize);
            self.offer(channel, Offered::Relay(parameter.into()));
        } else if let Some(function) = self.function(Some(listener)) {
            self.listen(channel, function);
        }
    }

    /// Sends to all that listen on the channels.
    pub fn send(&mut self, call: &Call<'a>, channels: Vec<Channel>, rule: Rule) {
        if !channels.is_empty() {
            self.send_message(call, Message::Signal(Signal::to(channels, rule)));
        }
    }

    pub fn send_message(&mut self, call: &Call<'a>, message: Message) {
        self.send_from(self.inspector.node_around(call.from), call, message);
    }

    /// The same from a node that a rule has declared.
    pub fn send_from(&mut self, source: NodeKey, call: &Call<'a>, message: Message) {
        self.unfinished.sent.push((call.from.id, call.name));
        let sender = Sender {
            source,
            at: call.at,
            message,
            otherwise: None,
        };
        self.out.placed.senders.push(sender);
    }

    /// An inferred edge that needs no other file's contribution.
    pub fn link(&mut self, call: &Call<'a>, kind: EdgeKind, target: Def<'a>, rule: Rule) {
        let Some(target) = self.inspector.body_of(target).node() else {
            return;
        };
        let link = Link::new(self.inspector.node_around(call.from), kind, target);
        let at = Some(call.at).filter(|at| at.line > 0);
        self.resolution.links.push(Link {
            at,
            rule: Some(rule),
            ..link
        });
        self.settle(call);
    }

    /// Says that a call leads nowhere but where a rule has found.
    pub fn settle(&mut self, call: &Call<'a>) {
        self.unfinished.settled.push((call.at, call.name));
    }

    pub fn declare(
        &mut self,
        kind: NodeKind,
        name: &str,
        at: Position,
        target: Option<Def<'a>>,
    ) -> Option<NodeKey> {
        let node = NodeKey::linked(self.file().unit.file, self.out.placed.declarations.len())?;
        let (name, targets) = (name.to_owned(), self.targets(target, at));
        self.out.placed.declarations.push(Declaration {
            kind,
            name,
            at,
            targets,
        });
        Some(node)
    }

    /// What a route or a declaration refers to: its function, or if that is a lambda of this file
    /// and so no node, what it calls.
    pub fn targets(&mut self, function: Option<Def<'a>>, at: Position) -> Vec<Target> {
        let Some(function) = function else {
            return Vec::new();
        };
        if let Some(node) = function.node() {
            return vec![Target {
                node,
                at,
                via: None,
            }];
        }
        if function.unit.file != self.file().unit.file {
            return Vec::new();
        }
        let via = Some(self.inspector.node_around(function));
        let target = |(listener, at): (Listener, Position)| Target {
            node: listener.node,
            at,
            via,
        };
        self.calls_in(function).into_iter().map(target).collect()
    }

    /// What a lambda of this file calls, and where.
    fn calls_in(&mut self, lambda: Def<'a>) -> Vec<(Listener, Position)> {
        let mut calls = Vec::new();
        for used in self.uses_in(lambda) {
            let callee = self.inspector.callee(lambda.site(used.expr));
            calls.extend(
                callee
                    .and_then(|callee| self.listener(callee))
                    .map(|it| (it, used.at)),
            );
        }
        calls
    }

    pub fn finish(mut self) -> Contributions {
        self.offer_lambdas();
        self.withdraw_possible();
        self.out
    }

    fn offer_lambdas(&mut self) {
        let facts = self.file().facts();
        let mut senders_in: FxHashMap<DefId, Vec<usize>> = FxHashMap::default();
        for (index, &(from, _)) in self.unfinished.sent.iter().enumerate() {
            for id in facts
                .enclosing(from)
                .take_while(|&id| facts.definition(id).symbol.is_none())
            {
                senders_in.entry(id).or_default().push(index);
            }
        }
        for (port, lambda) in std::mem::take(&mut self.unfinished.lambdas) {
            self.inspector.look_from(lambda);
            let mut calls: Vec<Listener> = Vec::new();
            for (callee, _) in self.calls_in(lambda) {
                if calls.len() < LAMBDA_CALL_LIMIT && !calls.contains(&callee) {
                    calls.push(callee);
                }
            }
            let senders = senders_in
                .get(&lambda.id)
                .into_iter()
                .flatten()
                .take(LAMBDA_CALL_LIMIT);
            let messages = senders.map(|&index| self.out.placed.senders[index].message.clone());
            let host = self.inspector.node_around(lambda);
            let lambda = Lambda {
                host,
                calls,
                messages: messages.collect(),
            };
            self.offer(port, Offered::Lambda(lambda));
        }
    }

    /// A sender's possible call goes with it, so that linking can drop that for an edge.
    fn withdraw_possible(&mut self) {
        let Unfinished { sent, settled, .. } = &self.unfinished;
        let senders = &mut self.out.placed.senders;
        let mut takers: FxHashMap<(Position, &str), Option<usize>> = FxHashMap::default();
        for (index, (sender, (_, name))) in senders.iter().zip(sent).enumerate() {
            takers.entry((sender.at, name)).or_insert(Some(index));
        }
        takers.extend(settled.iter().map(|&call| (call, None)));
        if takers.is_empty() {
            return;
        }
        self.resolution.possible.retain(|call| {
            let Some(&taker) = takers.get(&(call.at, call.name.as_str())) else {
                return true;
            };
            if let Some(index) = taker {
                let (name, kind, doubt) = (call.name.clone(), call.kind, call.doubt);
                senders[index].otherwise = Some(Unanswered { name, kind, doubt });
            }
            false
        });
    }
}
