//! The nodes of every reading that was tried, of which one ends as the tree.

use std::cmp::Ordering;

use super::tables::{Role, Tables};
use crate::layout::Symbol;
use crate::{Flat, Keep};

pub type TwigId = u32;

/// A token or a rule, also one that the tree hides.
#[derive(Clone, Copy)]
pub struct Twig {
    pub symbol: Symbol,
    pub production: u16,
    /// It may stand anywhere, as a comment does.
    pub is_extra: bool,
    /// How many of its children are not extras.
    pub arity: u8,
    pub start: u32,
    pub end: u32,
    /// Its own and that of all inside it. Between two readings, the higher wins.
    pub precedence: i32,
    /// Where its children start in [`Forest::children`]. An only child, as most are, is here itself.
    pub first: u32,
    pub count: u32,
}

pub struct Forest {
    twigs: Vec<Twig>,
    /// Those of each twig lie last to first, as they come off the stack.
    pub children: Vec<TwigId>,
}

pub struct Tree<'t> {
    pub(super) tables: &'t Tables,
    pub(super) forest: Forest,
    pub(super) root: TwigId,
}

impl Forest {
    pub fn for_text(bytes: usize) -> Forest {
        Forest {
            twigs: Vec::with_capacity(bytes * 2 / 3),
            children: Vec::with_capacity(bytes / 3),
        }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.twigs) + size_of_val(&*self.children)) as u64
    }

    #[inline]
    pub fn add(&mut self, twig: Twig) -> TwigId {
        self.twigs.push(twig);
        self.twigs.len() as TwigId - 1
    }

    #[inline]
    pub fn twig(&self, id: TwigId) -> &Twig {
        &self.twigs[id as usize]
    }

    #[inline]
    pub fn children_of<'f>(&'f self, twig: &'f Twig) -> &'f [TwigId] {
        match twig.count {
            1 => std::slice::from_ref(&twig.first),
            count => &self.children[twig.first as usize..][..count as usize],
        }
    }

    /// Whether a reading of the same text is to replace the one so far. At equal precedence, it is
    /// the one that first has an earlier rule or fewer children. Adds what it compares to `steps`.
    pub fn is_better(&self, new: &Twig, old: &Twig, steps: &mut u64) -> bool {
        if new.precedence != old.precedence {
            return new.precedence > old.precedence;
        }
        let mut pairs = Vec::new();
        let (mut new, mut old) = (new, old);
        loop {
            match (new.symbol, new.count).cmp(&(old.symbol, old.count)) {
                Ordering::Equal => {}
                order => return order.is_lt(),
            }
            *steps += u64::from(new.count);
            let children = self.children_of(new).iter().zip(self.children_of(old));
            pairs.extend(children.filter(|(new, old)| new != old));
            let Some((&next_new, &next_old)) = pairs.pop() else {
                return false;
            };
            (new, old) = (self.twig(next_new), self.twig(next_old));
        }
    }
}

enum Task {
    Open(TwigId, Role),
    Close(u32),
}

impl Tree<'_> {
    pub fn flatten(&self, keep: &[Keep], out: &mut Flat) {
        let Tree { tables, forest, .. } = self;
        out.nodes.reserve(forest.twigs.len() / 3);
        let root = Role {
            field: 0,
            // The root shows even where its rule is hidden.
            alias: forest.twig(self.root).symbol,
        };
        let mut tasks = vec![Task::Open(self.root, root)];
        while let Some(task) = tasks.pop() {
            let (mut id, mut role) = match task {
                Task::Open(id, role) => (id, role),
                Task::Close(index) => {
                    out.close(index);
                    continue;
                }
            };
            // Down the first children, leaving the others as tasks.
            loop {
                let twig = forest.twig(id);
                // A hidden rule hands its field on to its children.
                let mut field = role.field;
                if let Some(kind) = tables.kind(twig.symbol, role.alias) {
                    match out.open(keep, kind, || role.field, twig.start..twig.end) {
                        Some(index) if twig.count > 0 => tasks.push(Task::Close(index)),
                        _ => break,
                    }
                    field = 0;
                }
                let Some((&first, others)) = forest.children_of(twig).split_last() else {
                    break;
                };
                let has_extras = twig.count != u32::from(twig.arity);
                let mut position = twig.arity;
                let mut role_of = |child| {
                    if has_extras && forest.twig(child).is_extra {
                        return Role::default();
                    }
                    position -= 1;
                    let role = tables.role(twig.production, position);
                    let field = if role.field == 0 { field } else { role.field };
                    Role { field, ..role }
                };
                tasks.extend(
                    others
                        .iter()
                        .map(|&child| Task::Open(child, role_of(child))),
                );
                (id, role) = (first, role_of(first));
            }
        }
    }
}
