//! Hierarchical task networks: a task is broken down, by the first methods that fit, into steps.

use std::collections::BTreeMap;

pub const MAX_STEPS: usize = 32;
/// A search that has looked at this many tasks gives up, as one that recurses for ever would not.
const MAX_VISITS: u32 = 500;

/// The facts that hold, each with its value as text.
pub type Facts = BTreeMap<String, String>;

/// What a task asks of a fact, or makes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Holds(bool),
    Is(String),
}

pub type Claims = Vec<(String, Claim)>;

#[derive(Clone, Debug)]
pub enum Task {
    Step {
        needs: Claims,
        sets: Claims,
    },
    /// The earlier are preferred.
    Methods(Vec<Method>),
}

#[derive(Clone, Debug)]
pub struct Method {
    pub when: Claims,
    /// By their places in the network.
    pub tasks: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub steps: Vec<usize>,
    /// How many tasks were looked at.
    pub work: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooDeep;

impl Claim {
    pub fn fits(&self, value: Option<&String>) -> bool {
        match self {
            Claim::Holds(holds) => value.is_some() == *holds,
            Claim::Is(wanted) => value == Some(wanted),
        }
    }
}

/// The steps that do the `root`, with none that `is_shunned`. There are none if nothing does.
pub fn plan(
    network: &[Task],
    root: usize,
    facts: &Facts,
    is_shunned: &dyn Fn(usize) -> bool,
) -> Result<Plan, TooDeep> {
    let mut search = Search { network, facts, is_shunned, plan: Plan::default() };
    search.solve(vec![root]).map(|_| search.plan)
}

struct Search<'a> {
    network: &'a [Task],
    facts: &'a Facts,
    is_shunned: &'a dyn Fn(usize) -> bool,
    plan: Plan,
}

impl Search<'_> {
    /// Adds the steps for some tasks, of which the next is last. If it fails it adds none.
    fn solve(&mut self, mut left: Vec<usize>) -> Result<bool, TooDeep> {
        let (network, before) = (self.network, self.plan.steps.len());
        let is_solved = 'solving: loop {
            let Some(task) = left.pop() else { break true };
            self.plan.work += 1;
            if self.plan.work > MAX_VISITS || self.plan.steps.len() == MAX_STEPS {
                return Err(TooDeep);
            }
            match &network[task] {
                Task::Step { needs, .. } if self.allows(needs) && !(self.is_shunned)(task) => {
                    self.plan.steps.push(task)
                }
                Task::Step { .. } => break false,
                Task::Methods(methods) => {
                    for Method { when, tasks } in methods {
                        let then = || left.iter().chain(tasks.iter().rev()).copied().collect();
                        if self.allows(when) && self.solve(then())? {
                            break 'solving true;
                        }
                    }
                    break false;
                }
            }
        };
        if !is_solved {
            self.plan.steps.truncate(before);
        }
        Ok(is_solved)
    }

    /// As things will stand after the steps so far.
    fn allows(&self, claims: &Claims) -> bool {
        claims.iter().all(|(fact, wanted)| {
            match (last_set(self.network, &self.plan.steps, fact), wanted) {
                (Some(Claim::Is(_)), Claim::Holds(holds)) => *holds,
                (Some(set), _) => set == wanted,
                (None, _) => wanted.fits(self.facts.get(fact)),
            }
        })
    }
}

/// What some steps leave a fact as, if any of them sets it.
pub fn last_set<'a>(network: &'a [Task], steps: &[usize], fact: &str) -> Option<&'a Claim> {
    steps.iter().rev().find_map(|step| match &network[*step] {
        Task::Step { sets, .. } => sets.iter().find(|(name, _)| name == fact).map(|(_, it)| it),
        Task::Methods(_) => None,
    })
}
