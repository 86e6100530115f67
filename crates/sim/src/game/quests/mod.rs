//! Quests: steps that need, take and give facts and items, and each player's way through them.
//!
//! All that is kept of a player is how often each step has happened, and the facts follow from that.
//! So no edit of a quest makes a step, or its reward, happen again.

mod dialogue;
mod journal;
mod playing;
mod progress;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(super) use self::playing::Questing;
pub use self::progress::{QuestStage, QuestState};

/// By the name of a fact, an item or a role.
pub type Counts = BTreeMap<String, u32>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    pub name: String,
    /// In the world's folder.
    pub file: String,
    pub title: String,
    pub summary: String,
    /// A step that one member of a party takes counts for them all.
    pub is_for_party: bool,
    /// The quests that must have been won.
    pub after: Vec<String>,
    /// Those that hold at the start.
    pub facts: Counts,
    /// Items that it gives, and that can also be had in other ways.
    pub found: BTreeSet<String>,
    /// What a prefab says when it has no step to offer.
    pub greetings: Vec<Speech>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub name: String,
    /// Its quest's name and its own.
    pub key: String,
    pub line: u32,
    pub trigger: Trigger,
    /// How many times its trigger must come.
    pub count: u32,
    pub repeats: bool,
    pub facts: Exchange,
    pub items: Exchange,
    pub ends: Option<Ending>,
    /// What the journal says while it can happen, and once it has.
    pub objective: Option<String>,
    pub log: Option<String>,
    pub marker: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// All that must be there, what it takes included.
    pub needs: Counts,
    pub takes: Counts,
    pub gives: Counts,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// It happens as soon as it can.
    #[default]
    Itself,
    Event(String),
    Crafts(String),
    Reaches {
        at: [f64; 2],
        radius_m: f64,
    },
    Talk {
        speech: Speech,
        choice: String,
        reply: Option<String>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Speech {
    pub prefab: String,
    pub says: Option<String>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Won,
    Lost,
}

impl Quest {
    /// One with no ending is only talk or trade, and is in no journal.
    pub fn has_ending(&self) -> bool {
        self.steps.iter().any(|step| step.ends.is_some())
    }
}

impl Step {
    fn speech(&self) -> Option<&Speech> {
        if let Trigger::Talk { speech, .. } = &self.trigger { Some(speech) } else { None }
    }
}
