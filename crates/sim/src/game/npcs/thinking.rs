//! One thought: a mind looks at its facts, plans if they surprise it, and gets on with its plan.

use std::collections::BTreeMap;

use throng_ai::planning::{self, MAX_STEPS};
use throng_wire::{ComponentId, FromValue, Value};

use super::minds::{Facts, Network, TaskOutcome, text_of};
use crate::{
    game::{Fault, Field, Turn},
    walking::Walking,
};

const MAX_FACTS: u16 = 64;
/// A task that has failed is left out of plans for this long.
const SHUN_S: f64 = 5.0;
/// What is left of a plan after this many steps that took no time waits for the next thought.
const STEPS_AT_ONCE: usize = 8;
const WORK_PER_VISIT: u64 = 3;
const PHASES: [(Phase, &str); 4] = [
    (Phase::Due, "due"),
    (Phase::Waiting, "waiting"),
    (Phase::Walking, "walking"),
    (Phase::Repeating, "repeating"),
];

/// Of a plan's current step.
#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Due,
    Waiting,
    Walking,
    Repeating,
}

/// Its component names tasks, so that it outlasts a change of the mind.
#[derive(Clone, Default, PartialEq)]
struct Thought {
    plan: Vec<usize>,
    step: usize,
    phase: Phase,
    /// By the world's clock, or zero for never.
    until_s: f64,
    /// As the last thought found them.
    facts: planning::Facts,
    shunned: BTreeMap<String, f64>,
}

pub fn fields() -> [(&'static str, Field); 6] {
    let (name, time) = (|| Field::text(64), || Field::number(0.0, 1e12, 0.01));
    [
        ("plan", Field::list(name(), MAX_STEPS as u16)),
        ("step", Field::int(0, MAX_STEPS as i64)),
        ("phase", Field::enumeration(PHASES.map(|(_, name)| name))),
        ("until_s", time()),
        ("facts", Field::map(name(), name(), MAX_FACTS)),
        ("shunned", Field::map(name(), time(), u8::MAX.into())),
    ]
}

pub fn think(turn: &mut Turn, mind: &Network, component: ComponentId) -> Result<(), Fault> {
    let facts = (mind.sense)(turn)?;
    let before = turn.own()?.values(component).and_then(|it| Thought::read(mind, it));
    let mut thought = before.clone().unwrap_or_default();
    thought.shunned.retain(|_, until_s| *until_s > turn.time_s());
    let has_relented = before.as_ref().is_some_and(|it| it.shunned.len() > thought.shunned.len());
    thought.take_in(turn, mind, &facts, has_relented)?;
    thought.carry_on(turn, mind, &facts)?;
    if before.as_ref() == Some(&thought) {
        Ok(())
    } else {
        turn.write(component, Some(thought.values(mind)))
    }
}

impl Thought {
    /// Nothing if its plan has a task that the mind no longer has.
    fn read(mind: &Network, values: &[Value]) -> Option<Thought> {
        let [
            Value::List(plan),
            Value::Int(step),
            Value::Text(phase),
            Value::Number(until_s),
            facts,
            shunned,
        ] = values
        else {
            return None;
        };
        let find = |name: &Value| {
            mind.steps.iter().position(|it| matches!(name, Value::Text(name) if *name == it.0))
        };
        Some(Thought {
            plan: plan.iter().map(find).collect::<Option<_>>()?,
            step: *step as usize,
            phase: PHASES.iter().find(|(_, name)| name == phase)?.0,
            until_s: *until_s,
            facts: FromValue::from_value(facts)?,
            shunned: FromValue::from_value(shunned)?,
        })
    }

    fn values(self, mind: &Network) -> Vec<Value> {
        let plan: Vec<_> = self.plan.iter().map(|step| mind.steps[*step].0.as_str()).collect();
        let (step, phase) = (self.step as i64, PHASES[self.phase as usize].1);
        vec![
            plan.into(),
            step.into(),
            phase.into(),
            self.until_s.into(),
            self.facts.into(),
            self.shunned.into(),
        ]
    }

    /// A change is no surprise if a step so far said that it would bring it about.
    fn take_in(
        &mut self,
        turn: &mut Turn,
        mind: &Network,
        facts: &Facts,
        has_relented: bool,
    ) -> Result<(), Fault> {
        let watched = facts.iter().filter(|(name, value)| {
            mind.asked.contains(*name) || matches!(value, Value::Entity(_))
        });
        let new: planning::Facts =
            watched.filter_map(|(name, value)| Some((name.into(), text_of(value)?))).collect();
        if new.len() > MAX_FACTS.into() || new.keys().any(|name| name.len() > 64) {
            return Err(Fault::new(format!(
                "a mind has at most {MAX_FACTS} facts, with names of up to 64 bytes"
            )));
        }
        let (old, so_far) = (
            std::mem::replace(&mut self.facts, new),
            self.plan.get(..=self.step).unwrap_or_default(),
        );
        let changed =
            || old.keys().chain(self.facts.keys()).filter(|it| old.get(*it) != self.facts.get(*it));
        let is_expected = |fact: &String| {
            planning::last_set(&mind.tasks, so_far, fact)
                .is_some_and(|it| it.fits(self.facts.get(fact)))
        };
        if so_far.is_empty() || (changed().all(is_expected) && !has_relented) {
            return Ok(());
        }
        let is_entity = |value: Option<&String>| value.is_some_and(|it| it.starts_with('#'));
        let has_new_object =
            changed().any(|fact| is_entity(old.get(fact)) && is_entity(self.facts.get(fact)));
        let plan = self.new_plan(turn, mind)?;
        if plan != self.plan {
            self.adopt(turn, plan)?;
        } else if has_new_object {
            self.phase = Phase::Due;
        }
        Ok(())
    }

    fn new_plan(&self, turn: &Turn, mind: &Network) -> Result<Vec<usize>, Fault> {
        let is_shunned = |step: usize| self.shunned.contains_key(&mind.steps[step].0);
        let plan =
            planning::plan(&mind.tasks, mind.root, &self.facts, &is_shunned).map_err(|_| {
                Fault::limit(format!(
                    "this mind makes no plan of {MAX_STEPS} steps or fewer in time"
                ))
                .with_help("look for a task that is among its own steps, with nothing to end that")
            })?;
        turn.spend(WORK_PER_VISIT * u64::from(plan.work)).map(|()| plan.steps)
    }

    fn adopt(&mut self, turn: &mut Turn, plan: Vec<usize>) -> Result<(), Fault> {
        (self.plan, self.step, self.phase, self.until_s) = (plan, 0, Phase::Due, 0.0);
        if self.plan.is_empty() && turn.walking() != Walking::Idle { turn.halt() } else { Ok(()) }
    }

    /// It plans at most once for a plan that has run out, so one that takes no time does not spin.
    fn carry_on(&mut self, turn: &mut Turn, mind: &Network, facts: &Facts) -> Result<(), Fault> {
        let mut may_plan = true;
        for _ in 0..STEPS_AT_ONCE {
            if self.step >= self.plan.len() && std::mem::take(&mut may_plan) {
                let plan = self.new_plan(turn, mind)?;
                self.adopt(turn, plan)?;
            }
            let Some((name, task)) = self.plan.get(self.step).map(|step| &mind.steps[*step]) else {
                break;
            };
            let mut has_failed = false;
            if matches!(self.phase, Phase::Due | Phase::Repeating) {
                let (walks, is_first) = (turn.walks_begun(), self.phase == Phase::Due);
                let outcome = (task.run)(turn, facts)?;
                let has_walked = turn.walks_begun() > walks;
                if is_first {
                    self.until_s = task.seconds.map_or(0.0, |seconds| turn.time_s() + seconds);
                    may_plan = false;
                    (!has_walked && turn.walking() != Walking::Idle)
                        .then(|| turn.halt())
                        .transpose()?;
                }
                has_failed = outcome == TaskOutcome::Failed;
                self.phase = match outcome {
                    TaskOutcome::Again => Phase::Repeating,
                    _ if has_walked => Phase::Walking,
                    _ => Phase::Waiting,
                };
            }
            let is_late = self.until_s > 0.0 && turn.time_s() >= self.until_s;
            let is_done = match (self.phase, turn.walking()) {
                (Phase::Walking, walking) => {
                    has_failed |= walking == Walking::Blocked;
                    is_late || turn.has_walk_ended()
                }
                (Phase::Waiting, _) => is_late || self.until_s == 0.0,
                _ => is_late,
            };
            if has_failed {
                self.shunned.insert(name.clone(), turn.time_s() + SHUN_S);
                (self.step, may_plan) = (self.plan.len(), true);
            } else if is_done {
                (self.step, self.phase, self.until_s) = (self.step + 1, Phase::Due, 0.0);
            } else {
                break;
            }
        }
        Ok(())
    }
}
