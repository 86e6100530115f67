//! Telemetry: a folder of Parquet files with events in them, and the questions that are asked of it.
//!
//! Internal to Throng: nothing here is stable API. Every row group holds one event of one map and one version, so
//! a filter picks row groups by their statistics, and a question reads a few columns of those a piece at a time.

mod archive;
mod export;
mod heat;
mod import;
mod journeys;
pub mod picture;
mod reading;
mod sessions;
mod trails;
mod writing;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::{
    archive::{Archive, Facets, Retention},
    export::{Exported, to_csv},
    heat::{Heat, MAX_SIDE},
    import::parse_time,
    journeys::{Journeys, Tables},
    sessions::Sessions,
    trails::Trail,
    writing::Diary,
};

/// What the open world is called as a map.
pub const OPEN_WORLD: &str = "world";
/// Of an event, a map or a version.
pub const MAX_NAME_BYTES: usize = 64;

/// What the events of one row group have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind {
    pub event: String,
    pub map: String,
    pub version: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub time_ms: i64,
    pub x: f64,
    pub y: Option<f64>,
    pub z: f64,
    /// Pseudonyms.
    pub session: Option<i64>,
    pub player: Option<i64>,
    pub value: Option<f64>,
    pub detail: Option<Box<str>>,
}

pub type Events = BTreeMap<Kind, Vec<Event>>;

/// What is unset matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    pub event: Option<String>,
    pub from_ms: Option<i64>,
    pub until_ms: Option<i64>,
    pub map: Option<String>,
    pub version: Option<String>,
}

impl Filter {
    fn with_event(&self, event: Option<&str>) -> Filter {
        Filter { event: event.map(String::from), ..self.clone() }
    }

    fn takes(&self, Kind { event, map, version }: &Kind) -> bool {
        let pairs = [(&self.event, event), (&self.map, map), (&self.version, version)];
        pairs.iter().all(|(wanted, own)| {
            wanted.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(own))
        })
    }

    fn span_ms(&self) -> std::ops::RangeInclusive<i64> {
        self.from_ms.unwrap_or(i64::MIN)..=self.until_ms.unwrap_or(i64::MAX)
    }
}

/// A number that stands for a name or an id, and that cannot be traced back without the salt.
pub fn pseudonym(salt: &[u8; 32], own: &[u8]) -> i64 {
    i64::from_le_bytes(blake3::keyed_hash(salt, own).as_bytes().as_chunks().0[0])
}
