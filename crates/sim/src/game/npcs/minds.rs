//! A mind as a game declares it: a way to see the facts, and a network of tasks.

use std::collections::{BTreeMap, BTreeSet};

use throng_ai::planning::{self, Claim, Claims, Method};
use throng_wire::{Fields, Value, shape::check_name};

use crate::game::{Fault, Turn, fault::within};

const MAX_TASKS: usize = 200;
const MAX_S: f64 = 86_400.0;

/// What a mind knows, by name. A fact holds unless it is missing, false, an empty list or no entity.
pub type Facts = Fields;
type Sense = dyn Fn(&mut Turn) -> Result<Facts, Fault>;
type Run = dyn Fn(&mut Turn, &Facts) -> Result<TaskOutcome, Fault>;
type Written = Vec<(String, Value)>;

/// What comes of running a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TaskOutcome {
    /// It is done once the walk that it began has arrived, or its seconds are over.
    #[default]
    Begun,
    /// It is run again on the next thought.
    Again,
    /// The mind plans anew, and for a while without it.
    Failed,
}

/// Something that an NPC does, as one step of a plan.
pub struct Task {
    pub(super) run: Box<Run>,
    needs: Written,
    sets: Written,
    pub(super) seconds: Option<f64>,
}

impl Task {
    pub fn new(run: impl Fn(&mut Turn, &Facts) -> Result<TaskOutcome, Fault> + 'static) -> Task {
        Task { run: Box::new(run), needs: Vec::new(), sets: Vec::new(), seconds: None }
    }

    /// It is planned only where a fact holds, does not, or has this value.
    pub fn needs(mut self, fact: &str, value: impl Into<Value>) -> Task {
        self.needs.push((fact.into(), value.into()));
        self
    }

    /// What the planner may take it to bring about.
    pub fn sets(mut self, fact: &str, value: impl Into<Value>) -> Task {
        self.sets.push((fact.into(), value.into()));
        self
    }

    /// How long it lasts, or with a walk the longest that it does.
    pub fn seconds(self, seconds: f64) -> Task {
        Task { seconds: Some(seconds), ..self }
    }
}

/// A hierarchical task network. It is planned anew whenever its facts take it by surprise.
pub struct Mind {
    sense: Box<Sense>,
    every_s: Option<f64>,
    tasks: Vec<(String, Task)>,
    /// Those of the root are under the empty name.
    plans: BTreeMap<String, Vec<(Written, Vec<String>)>>,
}

/// A mind that has been checked. The tasks that are steps come first.
pub struct Network {
    pub sense: Box<Sense>,
    pub every_s: Option<f64>,
    pub steps: Vec<(String, Task)>,
    pub tasks: Vec<planning::Task>,
    pub root: usize,
    /// The facts that some task asks about.
    pub asked: BTreeSet<String>,
}

impl Mind {
    /// `facts` runs on every thought.
    pub fn new(facts: impl Fn(&mut Turn) -> Result<Facts, Fault> + 'static) -> Mind {
        Mind { sense: Box::new(facts), every_s: None, tasks: Vec::new(), plans: BTreeMap::new() }
    }

    /// How often it thinks while a player is close.
    pub fn every_s(self, every_s: f64) -> Mind {
        Mind { every_s: Some(every_s), ..self }
    }

    pub fn task(mut self, name: &str, task: Task) -> Mind {
        self.tasks.push((name.into(), task));
        self
    }

    /// Adds a way to spend its time. The first that fits the facts is taken.
    pub fn plan<'a>(
        self,
        when: impl IntoIterator<Item = (&'a str, Value)>,
        steps: impl IntoIterator<Item = &'a str>,
    ) -> Mind {
        self.plan_for("", when, steps)
    }

    /// Adds a way to do a task that is made of others.
    pub fn plan_for<'a>(
        mut self,
        task: &str,
        when: impl IntoIterator<Item = (&'a str, Value)>,
        steps: impl IntoIterator<Item = &'a str>,
    ) -> Mind {
        let when = when.into_iter().map(|(fact, value)| (fact.into(), value)).collect();
        self.plans
            .entry(task.into())
            .or_default()
            .push((when, steps.into_iter().map(String::from).collect()));
        self
    }

    pub(super) fn build(self) -> Result<Network, Fault> {
        let Mind { sense, every_s, tasks: steps, plans } = self;
        let names: Vec<_> =
            steps.iter().map(|(name, _)| name).chain(plans.keys()).map(String::as_str).collect();
        if !plans.contains_key("") || names.iter().filter(|it| !it.is_empty()).count() > MAX_TASKS {
            return Err(Fault::new(format!(
                "a mind needs `plans`, and has at most {MAX_TASKS} tasks"
            )));
        }
        for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            check_name(name)?;
            if names[..at].contains(name) {
                return Err(Fault::new(format!("the mind has two tasks called `{name}`")));
            }
        }
        let find = |name: &String| {
            let (cause, known) = (
                format!("the mind has no task `{name}`"),
                names.iter().copied().filter(|it| !it.is_empty()),
            );
            names
                .iter()
                .position(|it| it == name && !it.is_empty())
                .ok_or_else(|| Fault::unknown(cause, name, known))
        };
        let (mut tasks, mut asked) = (Vec::new(), BTreeSet::new());
        let mut ask = |written: &Written| {
            asked.extend(written.iter().map(|(fact, _)| fact.clone()));
            claims(written)
        };
        for (_, task) in &steps {
            within("seconds", task.seconds.unwrap_or(0.0), 0.0..=MAX_S)?;
            tasks
                .push(planning::Task::Step { needs: ask(&task.needs)?, sets: claims(&task.sets)? });
        }
        for plans in plans.values() {
            let method = |(when, steps): &(Written, Vec<String>)| {
                Ok(Method {
                    when: ask(when)?,
                    tasks: steps.iter().map(find).collect::<Result<_, _>>()?,
                })
            };
            tasks.push(planning::Task::Methods(
                plans.iter().map(method).collect::<Result<_, Fault>>()?,
            ));
        }
        within("every_s", every_s.unwrap_or(1.0), 0.0..=60.0)?;
        Ok(Network { sense, every_s, root: steps.len(), steps, tasks, asked })
    }
}

fn claims(written: &Written) -> Result<Claims, Fault> {
    let claim = |(fact, value): &(String, Value)| match (value, text_of(value)) {
        (Value::Bool(holds), _) => Ok((fact.clone(), Claim::Holds(*holds))),
        (Value::Int(_) | Value::Number(_) | Value::Text(_), Some(text)) => {
            Ok((fact.clone(), Claim::Is(text)))
        }
        _ => Err(Fault::new(format!(
            "a plan can ask only that `{fact}` is true, false, a number or some text"
        ))
        .with_help("work out anything else in `facts`")),
    };
    written.iter().map(claim).collect()
}

/// A fact as the planner has it. Places and tables only hold or not, so one that moves is no news.
pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Bool(false) | Value::Entity(None) => None,
        Value::List(items) if items.is_empty() => None,
        Value::Entity(Some(id)) => Some(format!("#{id}")),
        Value::Int(n) => Some(n.to_string()),
        Value::Number(x) => Some(x.to_string()),
        Value::Text(text) => Some(text[..text.floor_char_boundary(64)].into()),
        _ => Some(String::new()),
    }
}
