//! The stacks of all open readings, as one graph. They share their lower parts from before they
//! forked, and their tops from when they come to the same state again.

use super::GaveUp;
use super::forest::{Forest, Twig, TwigId};
use super::tokens::{Place, Tokens};
use crate::layout::State;

pub type FrameId = u32;

const START: State = 1;
/// The frame under all others.
pub const BOTTOM: FrameId = 0;
const NONE: u32 = u32::MAX;
/// Tree-sitter forgets any further way down from a frame. So must we, to choose as it does.
const MAX_LINKS: usize = 8;
/// Past this many ways down the stack, or this depth of joining, the text is left to tree-sitter.
const MAX_TANGLE: usize = 64;

#[derive(Clone, Copy)]
pub struct Frame {
    pub state: State,
    pub place: Place,
    /// Of its best way down.
    pub precedence: i32,
    pub link: Link,
}

/// One way down from a frame.
#[derive(Clone, Copy)]
pub struct Link {
    pub twig: TwigId,
    pub below: FrameId,
    /// The frame's next one, in [`Stacks::links`].
    next: u32,
}

/// One way down from a top, as far as it has come.
#[derive(Clone, Copy)]
pub struct Path {
    pub base: FrameId,
    /// Of twigs that are not extras.
    length: u32,
    /// Its last step, in [`Stacks::trail`].
    last: u32,
}

pub struct Stacks {
    frames: Vec<Frame>,
    links: Vec<Link>,
    /// Frames from here on lie in a row, and only one reading has them.
    shared: usize,
    /// The steps of the paths that were found last: a twig, the place after it, and the step before.
    trail: Vec<(TwigId, Place, u32)>,
    going: Vec<Path>,
}

impl Link {
    pub fn is_only(self) -> bool {
        self.next == NONE
    }
}

impl Stacks {
    pub fn new() -> Stacks {
        let bottom = Frame {
            state: START,
            place: Place::default(),
            precedence: 0,
            link: Link {
                twig: NONE,
                below: NONE,
                next: NONE,
            },
        };
        Stacks {
            frames: vec![bottom],
            links: Vec::new(),
            shared: 1,
            trail: Vec::new(),
            going: Vec::new(),
        }
    }

    #[inline]
    pub fn frame(&self, id: FrameId) -> &Frame {
        &self.frames[id as usize]
    }

    /// `precedence` is the twig's.
    #[inline]
    pub fn push(
        &mut self,
        below: FrameId,
        (twig, precedence): (TwigId, i32),
        state: State,
        place: Place,
    ) -> FrameId {
        self.frames.push(Frame {
            state,
            place,
            precedence: self.frame(below).precedence.wrapping_add(precedence),
            link: Link {
                twig,
                below,
                next: NONE,
            },
        });
        self.frames.len() as FrameId - 1
    }

    /// Says that any frame so far may belong to several readings.
    pub fn share(&mut self) {
        self.shared = self.frames.len();
    }

    /// Takes back the frames that a lone reading has left.
    #[inline]
    pub fn release_above(&mut self, top: FrameId) {
        self.frames.truncate(self.shared.max(top as usize + 1));
    }

    /// Finds every way down from a frame over `length` twigs that are not extras, or with no length
    /// to the bottom. The shorter come first. Gives the number of steps that it took.
    pub fn paths(
        &mut self,
        top: FrameId,
        length: Option<u8>,
        forest: &Forest,
        found: &mut Vec<Path>,
    ) -> Result<u64, GaveUp> {
        self.trail.clear();
        self.going.clear();
        self.going.push(Path {
            base: top,
            length: 0,
            last: NONE,
        });
        let Stacks {
            frames,
            links,
            trail,
            going,
            ..
        } = self;
        while !going.is_empty() {
            let (count, mut kept) = (going.len(), 0);
            for index in 0..count {
                let path = going[index];
                if length.map_or(path.base == BOTTOM, |it| u32::from(it) == path.length) {
                    found.push(path);
                    continue;
                }
                let frame = &frames[path.base as usize];
                let mut ways = links_from(frame.link, links).map(|link| {
                    trail.push((link.twig, frame.place, path.last));
                    Path {
                        base: link.below,
                        length: path.length + u32::from(!forest.twig(link.twig).is_extra),
                        last: trail.len() as u32 - 1,
                    }
                });
                going[kept] = ways.next().ok_or(GaveUp)?;
                kept += 1;
                going.extend(ways);
                // Joined extras without a width could form a ring.
                if going.len() - (index + 1 - kept) > MAX_TANGLE
                    || trail.len() > MAX_TANGLE * frames.len()
                {
                    return Err(GaveUp);
                }
            }
            going.drain(kept..count);
        }
        Ok(trail.len() as u64)
    }

    /// The twigs of a path that was just found, first to last, each with the place after it.
    pub fn along(&self, path: Path) -> impl Iterator<Item = (TwigId, Place)> {
        let step = |index: u32| self.trail.get(index as usize);
        std::iter::successors(step(path.last), move |it| step(it.2)).map(|it| (it.0, it.1))
    }

    /// Whether the same can follow both.
    #[inline]
    pub fn are_alike(&self, one: FrameId, other: FrameId, tokens: &Tokens) -> bool {
        let (one, other) = (self.frame(one), self.frame(other));
        one.state == other.state && tokens.are_alike(one.place, other.place)
    }

    /// Gives a frame the ways down of one that is alike. Gives the number of steps that it took.
    pub fn join(
        &mut self,
        into: FrameId,
        from: FrameId,
        known: (&Forest, &Tokens),
        depth: usize,
    ) -> Result<u64, GaveUp> {
        if depth > MAX_TANGLE {
            return Err(GaveUp);
        }
        let (mut next, mut steps) = (Some(self.frame(from).link), 0);
        while let Some(link) = next.filter(|link| link.below != NONE) {
            next = self.links.get(link.next as usize).copied();
            if link.below != into {
                steps += 1 + self.add_link(into, link, known, depth)?;
            }
        }
        Ok(steps)
    }

    /// Two links over twigs of one shape become one, which keeps the graph narrow.
    fn add_link(
        &mut self,
        into: FrameId,
        link: Link,
        known @ (forest, tokens): (&Forest, &Tokens),
        depth: usize,
    ) -> Result<u64, GaveUp> {
        let new = forest.twig(link.twig);
        let precedence = self.frame(link.below).precedence;
        let precedence = precedence.wrapping_add(new.precedence);
        let (mut at, mut count, mut steps) = (NONE, 1, 0);
        loop {
            let other = *self.link_mut(into, at);
            let old = forest.twig(other.twig);
            let shape = |it: &Twig| (it.symbol, it.start, it.count, it.is_extra);
            if shape(old) == shape(new) {
                if other.below == link.below {
                    if new.precedence > old.precedence {
                        self.link_mut(into, at).twig = link.twig;
                        self.frames[into as usize].precedence = precedence;
                    }
                    return Ok(0);
                }
                if self.are_alike(other.below, link.below, tokens) {
                    steps = self.join(other.below, link.below, known, depth + 1)?;
                    break;
                }
            }
            if !other.is_only() {
                (at, count) = (other.next, count + 1);
            } else if count == MAX_LINKS {
                return Ok(0);
            } else {
                self.link_mut(into, at).next = self.links.len() as u32;
                self.links.push(Link { next: NONE, ..link });
                break;
            }
        }
        let frame = &mut self.frames[into as usize];
        frame.precedence = frame.precedence.max(precedence);
        Ok(steps)
    }

    fn link_mut(&mut self, frame: FrameId, at: u32) -> &mut Link {
        match at {
            NONE => &mut self.frames[frame as usize].link,
            _ => &mut self.links[at as usize],
        }
    }
}

fn links_from(first: Link, links: &[Link]) -> impl Iterator<Item = Link> {
    let first = (first.below != NONE).then_some(first);
    std::iter::successors(first, |link| links.get(link.next as usize).copied())
}
