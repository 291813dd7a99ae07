//! Makes the twigs at the top of a stack the children of a new one.

use super::forest::Twig;
use super::readings::MAX_OPEN;
use super::stacks::{Frame, FrameId, Path};
use super::tokens::Place;
use super::{GaveUp, Run};
use crate::layout::{Action, Symbol};

#[derive(Clone, Copy)]
pub struct Rule {
    symbol: Symbol,
    production: u16,
    arity: u8,
    precedence: i32,
    may_be_extra: bool,
}

impl Rule {
    #[inline]
    pub fn of(action: Action, may_be_extra: bool) -> Option<Rule> {
        let Action::Reduce {
            count,
            symbol,
            precedence,
            production,
        } = action
        else {
            return None;
        };
        Some(Rule {
            symbol,
            production,
            arity: count,
            precedence: precedence.into(),
            may_be_extra,
        })
    }
}

impl Run<'_> {
    /// The common case of [`Run::reduce`]: there is one way down, and it starts with no extra.
    #[inline]
    pub(super) fn reduce_straight(&mut self, top: FrameId, rule: Rule) -> Option<FrameId> {
        let Frame { place, link, .. } = *self.stacks.frame(top);
        if rule.arity == 0 || !link.is_only() || self.readings.len() >= MAX_OPEN {
            return None;
        }
        let last = self.forest.twig(link.twig);
        if last.is_extra {
            return None;
        }
        let mut parent = Twig {
            symbol: rule.symbol,
            production: rule.production,
            arity: rule.arity,
            precedence: last.precedence.wrapping_add(rule.precedence),
            first: link.twig,
            count: 1,
            ..*last
        };
        let mut base = link.below;
        if rule.arity > 1 {
            let (first, mut left) = (self.forest.children.len(), rule.arity - 1);
            self.forest.children.push(link.twig);
            while left > 0 {
                let link = self.stacks.frame(base).link;
                if !link.is_only() {
                    self.forest.children.truncate(first);
                    return None;
                }
                let child = self.forest.twig(link.twig);
                left -= u8::from(!child.is_extra);
                parent.start = child.start;
                parent.precedence = parent.precedence.wrapping_add(child.precedence);
                parent.count += 1;
                self.forest.children.push(link.twig);
                base = link.below;
            }
            parent.first = first as u32;
        }
        if self.readings.len() == 1 {
            self.stacks.release_above(base);
        }
        Some(self.push_parent(base, parent, rule, place))
    }

    /// Forks a reading once for each frame that the rule can reach down to. Of several ways to one
    /// frame, the best gives the children.
    pub(super) fn reduce(&mut self, reading: usize, rule: Rule) -> Result<(), GaveUp> {
        let top = self.readings[reading].top;
        let mut paths = std::mem::take(&mut self.paths);
        paths.clear();
        self.steps += self
            .stacks
            .paths(top, Some(rule.arity), &self.forest, &mut paths)?;
        while let Some(&Path { base, .. }) = paths.first() {
            let mut best: Option<(Twig, Path)> = None;
            for path in paths.extract_if(.., |path| path.base == base) {
                let twig = self.parent_along(path, rule);
                if best.is_none_or(|(old, _)| self.forest.is_better(&twig, &old, &mut self.steps)) {
                    best = Some((twig, path));
                }
            }
            let (mut parent, path) = best.expect("the first path leads to its own base");
            parent.precedence = parent.precedence.wrapping_add(rule.precedence);
            self.twigs.clear();
            self.twigs.extend(self.stacks.along(path));
            let count = parent.count as usize;
            let place = match count {
                0 => self.stacks.frame(base).place,
                _ => self.twigs[count - 1].1,
            };
            let mut top = self.push_parent(base, parent, rule, place);
            // The extras after the last child belong to what comes next.
            let state = self.stacks.frame(top).state;
            for &(extra, place) in &self.twigs[count..] {
                let precedence = self.forest.twig(extra).precedence;
                top = self.stacks.push(top, (extra, precedence), state, place);
            }
            self.fork(reading, top)?;
        }
        self.paths = paths;
        Ok(())
    }

    /// The root takes in the extras before and after it, of which the last is the end of the text.
    pub(super) fn accept(&mut self, top: FrameId) -> Result<(), GaveUp> {
        let mut paths = Vec::new();
        self.steps += self.stacks.paths(top, None, &self.forest, &mut paths)?;
        for path in paths {
            let mut children: Vec<_> = self.stacks.along(path).map(|(twig, _)| twig).collect();
            children.reverse();
            let at = children
                .iter()
                .position(|&it| !self.forest.twig(it).is_extra);
            let at = at.ok_or(GaveUp)?;
            let root = *self.forest.twig(children[at]);
            children.splice(at..=at, self.forest.children_of(&root).iter().copied());
            let root = self.adopt(root, children);
            let is_better = |old| self.forest.is_better(&root, &old, &mut self.steps);
            if self.accepted.is_none_or(is_better) {
                self.accepted = Some(root);
            }
        }
        Ok(())
    }

    /// Without the rule's own precedence.
    fn parent_along(&mut self, path: Path, rule: Rule) -> Twig {
        let mut twigs = std::mem::take(&mut self.twigs);
        twigs.clear();
        twigs.extend(self.stacks.along(path));
        while twigs.pop_if(|it| self.forest.twig(it.0).is_extra).is_some() {}
        let offset = self.stacks.frame(path.base).place.offset;
        let empty = Twig {
            symbol: rule.symbol,
            production: rule.production,
            is_extra: false,
            arity: rule.arity,
            start: offset,
            end: offset,
            precedence: 0,
            first: 0,
            count: 0,
        };
        let parent = self.adopt(empty, twigs.iter().rev().map(|it| it.0));
        self.twigs = twigs;
        parent
    }

    /// Gives a twig other children, last to first.
    fn adopt(&mut self, mut parent: Twig, children: impl IntoIterator<Item = u32>) -> Twig {
        (parent.first, parent.count) = (self.forest.children.len() as u32, 0);
        parent.precedence = 0;
        for id in children {
            let child = self.forest.twig(id);
            if parent.count == 0 {
                parent.end = child.end;
            }
            parent.start = child.start;
            parent.count += 1;
            parent.precedence = parent.precedence.wrapping_add(child.precedence);
            self.forest.children.push(id);
        }
        if parent.count == 1 {
            parent.first = self.forest.children[parent.first as usize];
        }
        parent
    }

    #[inline(always)]
    fn push_parent(
        &mut self,
        base: FrameId,
        mut parent: Twig,
        rule: Rule,
        place: Place,
    ) -> FrameId {
        let below = self.stacks.frame(base).state;
        let state = self.tables.row(below).cell(rule.symbol);
        parent.is_extra = rule.may_be_extra && state == below;
        let twig = self.forest.add(parent);
        self.stacks
            .push(base, (twig, parent.precedence), state, place)
    }
}
