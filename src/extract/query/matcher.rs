//! Finds the first pattern that fits a node.

use smallvec::SmallVec;

use super::{Check, Form, Options, Part, Query, Settings, Shape, Step, Table, Test};
use crate::extract::tree::{NodeId, Tree};

type Captures = SmallVec<[(Part, NodeId); 8]>;

pub struct Match {
    pub node: NodeId,
    pub form: Form,
    pub settings: &'static Settings,
    /// In the order written.
    captures: Captures,
}

impl Match {
    pub fn get(&self, part: Part) -> Option<NodeId> {
        self.all(part).next()
    }

    pub fn all(&self, part: Part) -> impl Iterator<Item = NodeId> {
        self.captures
            .iter()
            .filter(move |capture| capture.0 == part)
            .map(|capture| capture.1)
    }

    pub fn captures(&self) -> impl Iterator<Item = (Part, NodeId)> {
        self.captures.iter().copied()
    }

    pub fn has(&self, option: Options) -> bool {
        self.settings.options.contains(option)
    }

    /// The first captured node from `start` on, in preorder.
    pub fn next_captured(&self, start: NodeId) -> Option<NodeId> {
        self.captures
            .get(self.captures.partition_point(|capture| capture.1 < start))
            .map(|capture| capture.1)
    }
}

impl Query {
    pub fn find(
        &'static self,
        table: Table,
        tree: &Tree,
        text: &str,
        node: NodeId,
    ) -> Option<Match> {
        let candidates = &self.by_kind.get(usize::from(tree.node(node).kind))?[table as usize];
        if candidates.is_empty() {
            return None;
        }
        let mut matcher = Matcher {
            tree,
            text,
            captures: Captures::new(),
        };
        let mut patterns = candidates
            .iter()
            .map(|&index| &self.patterns[usize::from(index)]);
        let pattern = patterns.find(|pattern| matcher.fits(&pattern.root, node))?;
        matcher.captures.sort_by_key(|capture| capture.1);
        Some(Match {
            node,
            form: pattern.form,
            settings: &pattern.settings,
            captures: matcher.captures,
        })
    }
}

struct Matcher<'t> {
    tree: &'t Tree,
    text: &'t str,
    captures: Captures,
}

impl Matcher<'_> {
    /// Leaves the captures as they were if it does not fit.
    #[inline]
    fn fits(&mut self, step: &Step, id: NodeId) -> bool {
        let node = self.tree.node(id);
        let is_of_kind = match step.shape {
            Shape::Node { kind, .. } => kind.map_or(node.is_named, |kind| kind == node.kind),
            Shape::Alternatives(_) => true,
        };
        is_of_kind && (step.field == 0 || step.field == node.field) && self.fits_inside(step, id)
    }

    /// Apart, as most steps fail before they come here.
    fn fits_inside(&mut self, step: &Step, id: NodeId) -> bool {
        let before = self.captures.len();
        let fits = match &step.shape {
            Shape::Node {
                children,
                absent_fields,
                ..
            } => {
                (step.tests.is_empty() || self.passes(&step.tests, id))
                    && (absent_fields.is_empty()
                        || !self
                            .tree
                            .children(id)
                            .any(|child| absent_fields.contains(&self.tree.node(child).field)))
                    && (children.is_empty() || self.children_fit(children, id))
            }
            Shape::Alternatives(steps) => {
                steps.iter().any(|step| self.fits(step, id)) && self.passes(&step.tests, id)
            }
        };
        if fits {
            for &part in &step.parts {
                self.captures.push((part, id));
            }
        } else {
            self.captures.truncate(before);
        }
        fits
    }

    fn children_fit(&mut self, steps: &[Step], parent: NodeId) -> bool {
        let tree = self.tree;
        let mut taken: SmallVec<[NodeId; 8]> = SmallVec::new();
        let mut previous_end = parent + 1;
        for step in steps {
            let start = if step.is_anchored {
                previous_end
            } else {
                parent + 1
            };
            let mut is_found = false;
            for child in tree.children(parent).skip_while(|&child| child < start) {
                let after = tree.node(child).after;
                let is_in_place = !step.is_last || tree.next_named(parent, after).is_none();
                if is_in_place && !taken.contains(&child) && self.fits(step, child) {
                    is_found = true;
                    previous_end = after;
                    if !step.is_repeated {
                        taken.push(child);
                        break;
                    }
                } else if step.is_anchored && tree.node(child).is_named {
                    break;
                }
            }
            if !is_found && !step.is_optional {
                return false;
            }
        }
        true
    }

    fn passes(&self, tests: &[Test], id: NodeId) -> bool {
        tests.iter().all(|test| {
            let text = self.text.get(self.tree.range(id)).unwrap_or_default();
            let holds = match test.check {
                Check::Equal => test.words.contains(&text),
                Check::Prefix => test.words.iter().any(|word| text.starts_with(word)),
                Check::Suffix => test.words.iter().any(|word| text.ends_with(word)),
                Check::Quoted => text.starts_with(['"', '\'']),
                Check::Capital => text.trim_start_matches('_').starts_with(char::is_uppercase),
            };
            holds != test.is_negated
        })
    }
}
