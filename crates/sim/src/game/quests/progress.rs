//! One player's progress, and what follows from it.

use std::collections::BTreeMap;

use serde::Serialize;
use throng_wire::{FromValue, Value};

use super::{Counts, Ending, Quest, Step};

/// How far a player has come in a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QuestStage {
    Unstarted,
    Active,
    Won,
    Lost,
}

/// A player's state in one quest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QuestState {
    pub stage: QuestStage,
    /// Those that hold, with how many times over.
    pub facts: BTreeMap<String, u32>,
    /// Those that have happened, with how often.
    pub steps: BTreeMap<String, u32>,
}

impl QuestStage {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        ["unstarted", "active", "won", "lost"][self as usize]
    }
}

/// Each map is by a step's key.
#[derive(Clone, Default)]
pub struct Progress {
    taken: BTreeMap<String, i64>,
    /// The triggers that have come since the step was last taken.
    counted: BTreeMap<String, i64>,
}

impl Progress {
    pub fn of(values: Option<&[Value]>) -> Progress {
        let map = |at: usize| values.and_then(|it| FromValue::from_value(it.get(at)?));
        Progress { taken: map(0).unwrap_or_default(), counted: map(1).unwrap_or_default() }
    }

    pub fn into_values(self) -> Vec<Value> {
        vec![self.taken.into(), self.counted.into()]
    }

    pub fn times(&self, step: &Step) -> u32 {
        self.taken.get(&step.key).map_or(0, |times| *times as u32)
    }

    pub fn counted(&self, step: &Step) -> u32 {
        self.counted.get(&step.key).map_or(0, |count| *count as u32)
    }

    pub fn set_counted(&mut self, step: &Step, count: u32) {
        self.counted.insert(step.key.clone(), count.into());
    }

    pub fn take(&mut self, step: &Step) {
        self.counted.remove(&step.key);
        self.taken.insert(step.key.clone(), self.times(step).saturating_add(1).into());
    }

    pub fn stage(&self, quest: &Quest) -> QuestStage {
        let mut taken = quest.steps.iter().filter(|step| self.times(step) > 0).peekable();
        match (taken.peek().is_some(), taken.find_map(|step| step.ends)) {
            (false, _) => QuestStage::Unstarted,
            (_, None) => QuestStage::Active,
            (_, Some(Ending::Won)) => QuestStage::Won,
            (_, Some(Ending::Lost)) => QuestStage::Lost,
        }
    }

    fn facts(&self, quest: &Quest) -> Counts {
        let mut sums: BTreeMap<_, i64> =
            quest.facts.iter().map(|(fact, count)| (fact, (*count).into())).collect();
        for step in &quest.steps {
            let times = i64::from(self.times(step));
            for (counts, times) in [(&step.facts.gives, times), (&step.facts.takes, -times)] {
                for (fact, count) in counts.iter().filter(|_| times != 0) {
                    *sums.entry(fact).or_default() += times * i64::from(*count);
                }
            }
        }
        let holding = sums.into_iter().filter(|(_, sum)| *sum > 0);
        holding.map(|(fact, sum)| (fact.clone(), sum.try_into().unwrap_or(u32::MAX))).collect()
    }

    pub fn state(&self, quest: &Quest) -> QuestState {
        let steps = quest.steps.iter().map(|step| (step.name.clone(), self.times(step)));
        let steps = steps.filter(|(_, times)| *times > 0).collect();
        QuestState { stage: self.stage(quest), facts: self.facts(quest), steps }
    }

    /// The steps whose facts hold, in their written order. Items are not looked at.
    pub fn open<'a>(&self, all: &[Quest], quest: &'a Quest) -> Vec<&'a Step> {
        let is_won = |name: &String| {
            all.iter().any(|it| it.name == *name && self.stage(it) == QuestStage::Won)
        };
        if matches!(self.stage(quest), QuestStage::Won | QuestStage::Lost)
            || !quest.after.iter().all(is_won)
        {
            return Vec::new();
        }
        let facts = self.facts(quest);
        let holds = |(fact, count): (&String, &u32)| facts.get(fact).is_some_and(|it| it >= count);
        let is_open = |step: &&Step| {
            (step.repeats || self.times(step) == 0) && step.facts.needs.iter().all(holds)
        };
        quest.steps.iter().filter(is_open).collect()
    }
}
