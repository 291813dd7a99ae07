//! What answers a message, and how surely.

use super::board::Board;
use super::endpoints::Endpoints;
use super::listeners::{self, Listeners};
use crate::frameworks::contributions::{Audience, Listener, Message, Signal};
use crate::frameworks::urls;
use crate::model::{EdgeKind, NodeKey, Position, Rule};

/// A sender with more listeners than this is a bus, whose edges would say nothing.
const LISTENER_LIMIT: usize = 8;
/// How many targets one sender may have.
const ANSWER_LIMIT: usize = 100;
/// Through how many lambdas that send in turn a message is followed, and how many messages in all.
const LAMBDA_DEPTH_LIMIT: u32 = 4;
const MESSAGE_LIMIT: u32 = 48;

pub struct Answer {
    pub target: Listener,
    /// The symbol around the lambda that the way starts through.
    pub via: Option<NodeKey>,
    pub kind: EdgeKind,
    pub rule: Rule,
    /// If not, it is only possible.
    pub is_edge: bool,
}

/// The search for one sender's answers.
pub struct Search<'s, 'l> {
    pub board: &'s mut Board<'l>,
    pub endpoints: &'s Endpoints<'l>,
    pub is_test: bool,
    pub at: Position,
}

/// The way to a listener.
#[derive(Clone, Copy)]
struct Way {
    via: Option<NodeKey>,
    rule: Option<Rule>,
    is_edge: bool,
    depth: u32,
}

#[derive(Default)]
struct Progress {
    answers: Vec<Answer>,
    messages: u32,
}

impl Progress {
    fn add(
        &mut self,
        targets: impl IntoIterator<Item = Listener>,
        kind: EdgeKind,
        rule: Rule,
        way: Way,
    ) {
        let room = ANSWER_LIMIT.saturating_sub(self.answers.len());
        let Way { via, is_edge, .. } = way;
        let rule = way.rule.unwrap_or(rule);
        let answer = |target| Answer {
            target,
            via,
            kind,
            rule,
            is_edge,
        };
        self.answers
            .extend(targets.into_iter().take(room).map(answer));
    }
}

impl Search<'_, '_> {
    pub fn answers(&mut self, message: &Message) -> Vec<Answer> {
        let mut progress = Progress::default();
        let way = Way {
            via: None,
            rule: None,
            is_edge: true,
            depth: 0,
        };
        self.follow(message, way, &mut progress);
        progress.answers
    }

    fn follow(&mut self, message: &Message, way: Way, progress: &mut Progress) {
        if progress.messages == MESSAGE_LIMIT || way.depth > LAMBDA_DEPTH_LIMIT {
            return;
        }
        progress.messages += 1;
        match message {
            Message::Signal(signal) => self.signal(signal, way, progress),
            Message::Request(request) => {
                let routes = self.endpoints.requested(self.board, request, self.at);
                let (kind, rule) = match matches!(&*request.verb, "" | urls::FOLLOW) {
                    true => (EdgeKind::Navigates, Rule::Navigation),
                    false => (EdgeKind::Calls, Rule::HttpRequest),
                };
                let is_edge = way.is_edge && routes.is_plain;
                progress.add(routes.best, kind, rule, Way { is_edge, ..way });
            }
        }
    }

    fn signal(&mut self, signal: &Signal, way: Way, progress: &mut Progress) {
        let found = listeners::find(self.board, &signal.ports, self.is_test);
        let is_unheard = found.count() == 0;
        let heard: Vec<NodeKey> = found.functions.iter().map(|it| it.node).collect();
        self.run(found, signal, way, progress);
        if !signal.namesakes.is_empty() {
            let ports = Vec::from_iter(signal.namesakes.iter().map(|&channel| channel.into()));
            let mut others = listeners::find(self.board, &ports, self.is_test);
            others.functions.retain(|it| !heard.contains(&it.node));
            let is_edge = way.is_edge && is_unheard;
            self.run(others, signal, Way { is_edge, ..way }, progress);
        }
    }

    fn run(&mut self, found: Listeners, signal: &Signal, way: Way, progress: &mut Progress) {
        let limit = match &signal.audience {
            Audience::UnlessPassed(ports)
                if found.count() > 1
                    && listeners::find(self.board, ports, self.is_test).count() > 0 =>
            {
                1
            }
            Audience::One => 1,
            Audience::All | Audience::UnlessPassed(_) => LISTENER_LIMIT,
            Audience::Chain => ANSWER_LIMIT,
        };
        let is_whole = way.is_edge && !found.is_cut_short;
        // Where the arguments' types differ, the call stays possible for any method of its name.
        if is_whole && found.methods.len() == 1 && found.count() == 0 {
            return progress.add(found.methods, EdgeKind::Calls, Rule::ArgumentType, way);
        }
        let is_edge = is_whole && found.count() <= limit && found.methods.is_empty();
        let way = Way { is_edge, ..way };
        progress.add(found.functions, EdgeKind::Calls, signal.rule, way);
        for lambda in found.lambdas {
            let way = Way {
                via: way.via.or(Some(lambda.host)),
                rule: way.rule.or(Some(signal.rule)),
                depth: way.depth + 1,
                ..way
            };
            progress.add(lambda.calls, EdgeKind::Calls, signal.rule, way);
            for message in &lambda.messages {
                self.follow(message, way, progress);
            }
        }
    }
}
