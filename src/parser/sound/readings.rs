//! The turns that readings take, and which of them go on.

use super::stacks::FrameId;
use super::{GaveUp, Run};

/// How many go on after a round, and how many there may be during one.
const MAX_KEPT: usize = 6;
pub const MAX_OPEN: usize = 11;

#[derive(Clone, Copy)]
pub struct Reading {
    pub top: FrameId,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Open,
    /// It was accepted, or joined another.
    Ended,
    Failed,
}

impl Reading {
    pub fn at(top: FrameId) -> Reading {
        Reading {
            top,
            status: Status::Open,
        }
    }
}

impl Run<'_> {
    pub(super) fn take_turns(&mut self) -> Result<(), GaveUp> {
        let mut furthest = 0;
        while !self.readings.is_empty() {
            let mut reading = 0;
            while let Some(&Reading { top, status }) = self.readings.get(reading) {
                if status != Status::Open {
                    reading += 1;
                    continue;
                }
                let before = self.stacks.frame(top).place.offset;
                self.advance(reading)?;
                // A turn lasts until the reading leads, or has caught up with an earlier one.
                let after = self.stacks.frame(self.readings[reading].top).place.offset;
                if after > furthest || (reading > 0 && after == furthest && after > before) {
                    furthest = after;
                    reading += 1;
                }
            }
            if !matches!(
                *self.readings,
                [Reading {
                    status: Status::Open,
                    ..
                }]
            ) {
                self.end_round()?;
            }
        }
        Ok(())
    }

    /// Moves a reading to a new top. Gives that, unless it has joined another there.
    #[inline]
    pub(super) fn go_on(
        &mut self,
        reading: usize,
        top: FrameId,
    ) -> Result<Option<FrameId>, GaveUp> {
        if self.readings.len() > 1 && self.join_other(reading, top)? {
            self.readings[reading].status = Status::Ended;
            return Ok(None);
        }
        self.readings[reading].top = top;
        Ok(Some(top))
    }

    /// Starts a reading at a top that another has reduced to.
    pub(super) fn fork(&mut self, from: usize, top: FrameId) -> Result<(), GaveUp> {
        let ended = self.readings.iter().filter(|it| it.status == Status::Ended);
        if self.readings.len() - ended.count() < MAX_OPEN && !self.join_other(from, top)? {
            self.readings.push(Reading::at(top));
        }
        Ok(())
    }

    fn join_other(&mut self, reading: usize, top: FrameId) -> Result<bool, GaveUp> {
        for other in (0..self.readings.len()).filter(|&other| other != reading) {
            if self.join(other, top)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn join(&mut self, reading: usize, from: FrameId) -> Result<bool, GaveUp> {
        let Reading { top, status } = self.readings[reading];
        let is_alike = status == Status::Open && self.stacks.are_alike(top, from, &self.tokens);
        if is_alike {
            self.steps += self
                .stacks
                .join(top, from, (&self.forest, &self.tokens), 0)?;
        }
        Ok(is_alike)
    }

    /// Joins the readings that are alike, and moves those of higher precedence forward.
    fn end_round(&mut self) -> Result<(), GaveUp> {
        self.stacks.share();
        self.readings.retain(|it| it.status == Status::Open);
        let precedence =
            |run: &Run, reading: usize| run.stacks.frame(run.readings[reading].top).precedence;
        let mut later = 1;
        'later: while later < self.readings.len() {
            let rank = precedence(self, later);
            for earlier in 0..later {
                let is_better = rank > precedence(self, earlier);
                if self.join(earlier, self.readings[later].top)? {
                    self.readings.remove(later);
                    continue 'later;
                } else if is_better {
                    self.readings.swap(earlier, later);
                }
            }
            later += 1;
        }
        self.readings.truncate(MAX_KEPT);
        Ok(())
    }
}
