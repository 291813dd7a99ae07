//! The likeliest ways from some symbols to others: along calls first, then through functions that
//! are passed on, and across a possible call only where nothing better exists.

pub mod effects;
pub mod steps;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::steps::{Lead, Step};
use super::survey::{Definition, Survey};
use crate::model::{EdgeKind, NodeKey, Result};

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub symbols: usize,
    /// Of how many of them the possible calls are read, which takes far longer.
    pub possible: usize,
    /// A plain call costs 10.
    pub cost: u32,
}

impl Bounds {
    pub const WIDE: Bounds = Bounds {
        symbols: 50_000,
        possible: 1_500,
        cost: u32::MAX,
    };
}

/// One symbol of a path.
pub struct Hop {
    pub definition: Definition,
    /// How it leads to the next. The last has none.
    pub lead: Option<Lead>,
    /// Whether only a lambda in it runs.
    pub is_lambda: bool,
}

enum Task {
    Take(Step),
    ReadPossible(NodeKey),
}

/// Takes symbols in the order of their cost from the start.
pub struct Search<'q, 's> {
    survey: &'q Survey<'s>,
    bounds: Bounds,
    /// In that order.
    pub reached: Vec<Definition>,
    /// The step that first led to each. A start has none.
    steps: FxHashMap<NodeKey, Option<Step>>,
    /// Costs, and places in `tasks`. Of equals the first comes first, so keys decide nothing.
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
    tasks: Vec<Option<Task>>,
    /// The ends, and the functions that are written in them.
    sought: FxHashSet<NodeKey>,
    /// Whether a bound ended it while there were ways left.
    pub is_cut_short: bool,
}

impl<'q, 's> Search<'q, 's> {
    pub fn new(survey: &'q Survey<'s>, starts: &[Definition], bounds: Bounds) -> Result<Self> {
        let (reached, steps, waiting, tasks, sought) = Default::default();
        let mut search = Search {
            survey,
            bounds,
            reached,
            steps,
            waiting,
            tasks,
            sought,
            is_cut_short: false,
        };
        for start in starts {
            search.reach(start.clone(), None, 0)?;
        }
        Ok(search)
    }

    /// The likeliest path to any of the ends, or none. It may go on from where an earlier call
    /// stopped, and finds only ends that were not reached by then.
    pub fn path_to(&mut self, ends: &[Definition]) -> Result<Vec<Hop>> {
        let own: FxHashSet<NodeKey> = ends.iter().map(|end| end.key).collect();
        self.sought = own.clone();
        for end in ends
            .iter()
            .filter(|end| !end.kind.is_class_like() && end.kind != crate::model::NodeKind::File)
        {
            self.sought
                .extend(self.survey.members(end)?.iter().map(|inner| inner.key));
        }
        self.sought.retain(|key| !self.steps.contains_key(key));
        while let Some((step, cost)) = self.next_step()? {
            if let Some(host) = step.via.filter(|host| self.sought.contains(host)) {
                let mut path = self.path_from_start(step.from)?;
                extend(
                    self.survey,
                    &mut path,
                    &Step {
                        to: host,
                        via: None,
                        ..step
                    },
                )?;
                path.last_mut()
                    .into_iter()
                    .for_each(|last| last.is_lambda = true);
                return Ok(path);
            }
            let key = step.to;
            if self.take(step, cost)? && self.sought.contains(&key) {
                return self.path_from_start(key);
            }
        }
        Ok(Vec::new())
    }

    /// Reaches one more symbol, if there is any.
    pub fn advance(&mut self) -> Result<Option<Definition>> {
        while let Some((step, cost)) = self.next_step()? {
            if self.take(step, cost)? {
                return Ok(self.reached.last().cloned());
            }
        }
        Ok(None)
    }

    /// The path to a symbol that has been reached.
    pub fn path_from_start(&self, end: NodeKey) -> Result<Vec<Hop>> {
        let step_to = |key: &NodeKey| self.steps.get(key)?.as_ref();
        let steps: Vec<&Step> =
            std::iter::successors(step_to(&end), |step| step_to(&step.from)).collect();
        let definition = self
            .survey
            .definition(steps.last().map_or(end, |first| first.from))?;
        let mut path = vec![Hop {
            definition,
            lead: None,
            is_lambda: false,
        }];
        for step in steps.into_iter().rev() {
            extend(self.survey, &mut path, step)?;
        }
        Ok(path)
    }

    fn next_step(&mut self) -> Result<Option<(Step, u32)>> {
        while let Some(Reverse((cost, index))) = self.waiting.pop() {
            if self.reached.len() >= self.bounds.symbols || cost > self.bounds.cost {
                self.is_cut_short = true;
                break;
            }
            match self.tasks[index].take() {
                Some(Task::Take(step)) => return Ok(Some((step, cost))),
                Some(Task::ReadPossible(key)) if self.bounds.possible > 0 => {
                    self.bounds.possible -= 1;
                    let from = self.survey.definition(key)?;
                    let steps = steps::possible(self.survey, &from, &self.sought)?;
                    self.wait_for(steps, cost - steps::POSSIBLE);
                }
                _ => self.is_cut_short = true,
            }
        }
        Ok(None)
    }

    /// Says whether its target is new.
    fn take(&mut self, step: Step, cost: u32) -> Result<bool> {
        if self.steps.contains_key(&step.to) {
            return Ok(false);
        }
        self.reach(self.survey.definition(step.to)?, Some(step), cost)?;
        Ok(true)
    }

    fn reach(&mut self, definition: Definition, step: Option<Step>, cost: u32) -> Result<()> {
        // Making an object runs its constructor, which has an edge of its own, and not its body.
        let is_made = matches!(&step, Some(Step { lead: Lead::Edge(edge), .. }) if edge.kind == EdgeKind::Instantiates);
        self.steps.insert(definition.key, step);
        if !is_made {
            self.wait_for(steps::known(self.survey, &definition)?, cost);
            self.wait(Task::ReadPossible(definition.key), cost + steps::POSSIBLE);
        }
        self.reached.push(definition);
        Ok(())
    }

    fn wait_for(&mut self, steps: Vec<Step>, cost: u32) {
        for step in steps {
            let cost = cost + step.cost;
            self.wait(Task::Take(step), cost);
        }
    }

    fn wait(&mut self, task: Task, cost: u32) {
        self.waiting.push(Reverse((cost, self.tasks.len())));
        self.tasks.push(Some(task));
    }
}

/// Adds a step's target, after the symbols whose lambdas it passes through.
pub fn extend(survey: &Survey, path: &mut Vec<Hop>, step: &Step) -> Result<()> {
    let (mut lead, mut via) = (Some(step.lead.clone()), step.via);
    loop {
        let host = via.filter(|&host| path.iter().all(|hop| hop.definition.key != host));
        let is_lambda = host.is_some();
        let definition = survey.definition(host.unwrap_or(step.to))?;
        path.last_mut()
            .into_iter()
            .for_each(|last| last.lead = lead.take());
        path.push(Hop {
            definition: definition.clone(),
            lead: None,
            is_lambda,
        });
        if !is_lambda {
            return Ok(());
        }
        // What a lambda calls, the symbol around it calls too, which gives the line.
        let mut onward = steps::known(survey, &definition)?;
        onward.extend(steps::possible(survey, &definition, &FxHashSet::default())?);
        let own = onward.into_iter().find(|own| own.to == step.to);
        (lead, via) = own.map_or((None, None), |own| (Some(own.lead), own.via));
    }
}
