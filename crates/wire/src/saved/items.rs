//! Items as the store has them: in holdings and mail, and as the ledger's entries.

use serde::{Deserialize, Serialize};

use super::Key;
use crate::{EntityId, look::is_default};

/// Some items that are alike in every way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stack {
    /// Never used twice in one inventory.
    pub id: u32,
    pub item: String,
    pub count: u32,
    /// From 0 to 100.
    pub quality: u8,
    /// The uses that it has left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub durability: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_durability: Option<u32>,
    /// What each was crafted from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

#[doc(hidden)]
impl Stack {
    pub fn is_like(&self, other: &Stack) -> bool {
        (&self.item, self.quality, self.durability, self.max_durability, &self.parts)
            == (&other.item, other.quality, other.durability, other.max_durability, &other.parts)
    }

    pub fn times(&self, count: u32) -> Stack {
        Stack { count, ..self.clone() }
    }
}

/// What filled a role when an item was crafted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    pub role: String,
    pub item: String,
    pub count: u32,
    pub quality: u8,
}

#[doc(hidden)]
impl Part {
    pub fn new(role: String, item: String, count: u32, quality: u8) -> Part {
        Part { role, item, count, quality }
    }
}

/// A craft that is under way. Its parts are still its holder's, until it ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: u32,
    pub recipe: String,
    pub seconds: f64,
    pub done_ms: i64,
    pub parts: Vec<Stack>,
    pub makes: Stack,
}

/// All the items that one entity has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Holding {
    pub stacks: Vec<Stack>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jobs: Vec<Job>,
    /// Of its stacks and jobs.
    pub last_id: u32,
    /// The last of the ledger's entries that changed it.
    pub entry: i64,
    /// Its loot has been rolled.
    #[serde(skip_serializing_if = "is_default")]
    pub filled: bool,
    /// When a pile on the ground is gone.
    #[serde(skip_serializing_if = "is_default")]
    pub expires_ms: Option<i64>,
}

impl Holding {
    pub fn all(&self) -> impl Iterator<Item = &Stack> {
        self.stacks.iter().chain(self.jobs.iter().flat_map(|job| &job.parts))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub id: EntityId,
    pub name: String,
    /// Anyone can have a guest's name.
    pub guest: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    pub id: i64,
    pub from: Option<Person>,
    pub text: String,
    pub sent_s: i64,
    pub stacks: Vec<Stack>,
}

/// An entity's id, minus a mail's, or zero for where items come from and go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Holder(pub i64);

impl Holder {
    pub const NOBODY: Holder = Holder(0);

    pub fn mail(id: i64) -> Holder {
        Holder(-id)
    }
}

impl From<EntityId> for Holder {
    fn from(id: EntityId) -> Holder {
        Holder(id.0 as i64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub item: String,
    pub count: u32,
    pub from: Holder,
    pub to: Holder,
}

/// One transaction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub at_ms: i64,
    pub what: String,
    pub lines: Vec<Line>,
}

/// The record in the totals that counts the ledger's entries, kept or not.
pub const ENTRIES: &str = "entries";

/// Where the count of a kind's items that were created is, or of those that were consumed.
pub fn total_key(item: &str, created: bool) -> Key {
    format!("{}/{item}", if created { "created" } else { "consumed" }).into()
}
