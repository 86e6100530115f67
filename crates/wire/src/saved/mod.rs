//! What a store holds, and what a sim asks of one.
//!
//! Every table has the same four columns, so a store knows nothing of what its records mean.

mod accounts;
mod items;

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{
    accounts::{Account, Role, login_key, name_key},
    items::{ENTRIES, Entry, Holder, Holding, Job, Line, Mail, Part, Person, Stack, total_key},
};
use crate::EntityId;

/// Of every table and every body. A store with a higher one is refused.
pub const FORMAT: i64 = 1;
/// The record in [`Table::Meta`] whose rank fences off every writer but the newest.
pub const WRITER: &str = "writer";
/// A writer's rank counts commits in this many low bits, and has its epoch in the rest.
pub const COMMIT_BITS: u32 = 32;
/// The record in [`Table::Meta`] that lists the saved components which an avatar's own player may see.
pub const SHOWN: &str = "shown";
/// The group in [`Table::Meta`] that has a record for each leaderboard there has been.
pub const BOARDS: i64 = 1;

/// The group in [`Table::Blobs`] that a start may clear.
pub const REMADE: i64 = 1;

/// Each sim of a cluster has a [`WRITER`] of its own, by its slot.
pub fn writer_key(slot: u16) -> Key {
    if slot == 0 { WRITER.into() } else { format!("{WRITER}/{slot}").into() }
}

macro_rules! tables {
    ($($(#[$doc:meta])* $table:ident $name:literal, named: $named:literal, listed: $listed:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Table {
            $($(#[$doc])* #[serde(rename = $name)] $table,)*
        }

        impl Table {
            pub const ALL: &[Table] = &[$(Table::$table),*];

            pub fn name(self) -> &'static str {
                match self { $(Table::$table => $name,)* }
            }

            /// Whether its keys are names, and not numbers.
            pub fn is_named(self) -> bool {
                match self { $(Table::$table => $named,)* }
            }

            /// Whether it has an index by group and rank.
            pub fn is_listed(self) -> bool {
                match self { $(Table::$table => $listed,)* }
            }
        }
    };
}

tables! {
    /// The format, the writer, the schema and the leaderboards' names.
    Meta "meta", named: true, listed: false;
    /// Grouped by area.
    Entities "entities", named: false, listed: true;
    /// A [`Holding`], by its entity.
    Holdings "holdings", named: false, listed: false;
    /// Messages on their way, grouped by whom they are for.
    Letters "letters", named: false, listed: true;
    /// A counter's value is its rank.
    Counters "counters", named: true, listed: false;
    /// By board and entity, grouped by board. The rank is minus the score.
    Scores "scores", named: true, listed: true;
    /// An [`Entry`] for each transaction, grouped by who made it.
    Ledger "ledger", named: false, listed: true;
    /// How many of a kind the ledger has ever created or consumed, as the rank.
    Totals "totals", named: true, listed: false;
    /// The keys of grants that have been made, grouped by account.
    Grants "grants", named: true, listed: true;
    /// An [`Account`]. The rank counts its changes.
    Accounts "accounts", named: false, listed: false;
    /// Accounts' names, and the subjects of their tokens, each with its account as the group.
    Names "names", named: true, listed: true;
    /// By the hash of the secret, grouped by account. The rank is when it expires.
    Logins "logins", named: true, listed: true;
    /// A player's friends, guild and appearance.
    Profiles "profiles", named: false, listed: false;
    Guilds "guilds", named: true, listed: false;
    /// [`Mail`], grouped by whom it is for.
    Mail "mail", named: false, listed: true;
    /// Each tile that has been visited, as it was first made.
    Tiles "tiles", named: false, listed: false;
    /// Each pixel of a tile that has been changed, grouped by tile.
    Edits "edits", named: true, listed: true;
    /// The zones that scripts have loaded, with a rank of one, or unloaded.
    Zones "zones", named: true, listed: true;
    /// Content by its hash, in base 64. That in the group [`REMADE`] can be made again.
    Blobs "blobs", named: true, listed: true;
    /// Which sim has an entity in memory, as the group, and which gave it that, as the rank.
    Holders "holders", named: false, listed: true;
    /// What was changed through the Studio and by whom, by the microsecond. The rank is minus that.
    Changes "changes", named: false, listed: true;
    /// On a cluster, each file that the Studio has edited, by its path.
    Files "files", named: true, listed: true;
    /// A cluster's chart, its nodes' heartbeats and its scripts.
    Roster "roster", named: true, listed: true;
}

impl Table {
    /// Those that mean nothing once the world has stopped, and that a backup leaves out.
    pub const FLEETING: [Table; 2] = [Table::Holders, Table::Roster];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Key {
    Number(i64),
    Name(String),
}

impl From<i64> for Key {
    fn from(number: i64) -> Key {
        Key::Number(number)
    }
}

impl From<EntityId> for Key {
    fn from(id: EntityId) -> Key {
        Key::Number(id.0 as i64)
    }
}

impl From<String> for Key {
    fn from(name: String) -> Key {
        Key::Name(name)
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Key {
        Key::Name(name.into())
    }
}

impl Key {
    /// Zero for a name.
    pub fn number(&self) -> i64 {
        if let Key::Number(number) = self { *number } else { 0 }
    }

    /// Empty for a number.
    pub fn name(&self) -> &str {
        if let Key::Name(name) = self { name } else { "" }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub key: Key,
    pub group: i64,
    /// Orders it within its group.
    pub rank: i64,
    /// JSON.
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved record {key} is damaged: {cause}")]
pub struct Damaged {
    key: String,
    cause: String,
}

impl Record {
    pub fn new(key: impl Into<Key>, group: i64, rank: i64, body: &impl Serialize) -> Record {
        let body = serde_json::to_string(body).expect("records hold only what JSON can");
        Record { key: key.into(), group, rank, body }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Damaged> {
        serde_json::from_str(&self.body).map_err(|error| Damaged {
            key: serde_json::to_string(&self.key).unwrap_or_default(),
            cause: error.to_string(),
        })
    }

    /// Its key, as an entity's.
    pub fn id(&self) -> EntityId {
        EntityId(self.key.number() as u64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Write {
    Put(Table, Record),
    /// Puts a record only where there is none.
    Insert(Table, Record),
    Delete(Table, Key),
    DeleteGroup(Table, i64),
    /// Adds to a record's rank, which starts at zero and stops at [`MAX_SUM`] either way.
    Add(Table, Key, i64),
    /// Deletes every record whose key is a lower number.
    Trim(Table, i64),
    Clear(Table),
}

/// Whole numbers up to here survive a trip through Luau and JavaScript.
pub const MAX_SUM: i64 = (1 << 53) - 1;

/// A commit happens only if this record has this rank, or with none does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard(pub Table, pub Key, pub Option<i64>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Query {
    Get(Table, Vec<Key>),
    /// Some groups' records, in the order of group and rank, from after such a pair.
    List {
        table: Table,
        groups: Vec<i64>,
        after: (i64, i64),
        limit: u32,
    },
}

impl Query {
    pub fn list(table: Table, groups: Vec<i64>, limit: u32) -> Query {
        Query::List { table, groups, after: (i64::MIN, i64::MIN), limit }
    }
}

/// A store carries these out one at a time, and replies in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Read(Vec<Query>),
    /// Writes, among them the next rank of a slot's [`WRITER`], if that still has this one. It may be
    /// sent again.
    Commit(u16, i64, Arc<[Write]>),
}

/// The records for each query of a read, and none for a commit.
pub type Reply = Result<Vec<Vec<Record>>, Failure>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// A commit may have happened all the same.
    Unavailable(String),
    /// Another writer has the store now.
    Fenced,
}

/// What a sim is given before its first tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    pub meta: Vec<Record>,
    pub counters: Vec<Record>,
}

/// Where one entity's score on a leaderboard is.
pub fn score_key(board: &str, entity: EntityId) -> Key {
    format!("{board}/{entity}").into()
}

/// A tile's place as one number.
pub fn tile_number([x, z]: [i32; 2]) -> i64 {
    i64::from(x) << 32 | i64::from(z as u32)
}

pub fn tile_at(number: i64) -> [i32; 2] {
    [(number >> 32) as i32, number as i32]
}
