//! A world's geography: what a sim knows of its land, zones and assets without loading any of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_space::{Structure, Tile};
use throng_wire::{
    Vec3,
    content::{Assets, Bounds, Hash, LandInfo, Region},
    streaming::{TileFiles, TileKey, ZoneFile},
};

/// Zones and regions are found by squares of this side.
const SQUARE_M: f64 = 1024.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Geography {
    /// Of all of it, and of what shapes its tiles.
    pub version: Hash,
    pub land_version: Hash,
    pub land: Option<Arc<LandInfo>>,
    /// Where each kind of object is declared.
    pub object_lines: BTreeMap<u16, u32>,
    pub assets: Arc<Assets>,
    /// The names of each model's animations.
    pub clips: BTreeMap<String, Vec<String>>,
    /// In the order of their names.
    pub zones: Vec<ZonePlan>,
    pub regions: Vec<Region>,
    pub load_m: f64,
    pub horizon_m: f64,
    #[serde(skip)]
    pub finder: OnceLock<Finder>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ZonePlan {
    pub name: Arc<str>,
    /// In the world's folder.
    pub file: String,
    /// Of all that a survey of it depends on.
    pub version: Hash,
    pub bounds: Bounds,
    /// Until a script says otherwise.
    pub is_loaded: bool,
    /// It does not follow the regions.
    pub stays: bool,
    /// Zero unless it can be loaded for one party.
    pub phase: u8,
    pub has_stand_in: bool,
    pub entities: Vec<Placing>,
}

/// An entity of a zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Placing {
    pub prefab: String,
    /// It is left out if no prefab has that name, as a map's objects have classes for all sorts of reasons.
    pub is_optional: bool,
    pub name: Option<String>,
    /// Its y is over the ground at the anchor.
    pub at: Vec3,
    pub anchor: [f64; 2],
    pub yaw: f64,
    /// Each with its component and its name.
    pub fields: Vec<(String, String, serde_json::Value)>,
    pub line: u32,
}

/// Something that is loaded and dropped as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Item {
    Tile(TileKey),
    Zone(Arc<str>),
    StandIn(Arc<str>),
}

/// What the shell has made of an [`Item`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Surveyed {
    Tile(TileFiles, #[serde(with = "throng_wire::snapshot::shared")] Arc<Tile>),
    FarTile(TileFiles),
    /// It has no file if there is nothing in it for clients.
    Zone(Option<ZoneFile>, #[serde(with = "throng_wire::snapshot::shared")] Arc<Structure>),
    StandIn(ZoneFile),
    /// The world no longer has it.
    Nothing,
}

#[derive(Debug, Default)]
pub struct Finder {
    zones: FxHashMap<[i32; 2], Vec<usize>>,
    regions: FxHashMap<[i32; 2], Vec<usize>>,
    staying: Vec<usize>,
}

impl Geography {
    pub fn is_streamed(&self) -> bool {
        self.land.is_some() || !self.zones.is_empty()
    }

    pub fn zone(&self, name: &str) -> Option<usize> {
        self.zones.binary_search_by(|zone| (*zone.name).cmp(name)).ok()
    }

    /// The zone of a name, and those in the folder of that name.
    pub fn zones_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let folder = format!("{name}/");
        let first = self.zones.partition_point(|zone| *zone.name < *folder);
        let within = (first..self.zones.len())
            .take_while(move |it| self.zones[*it].name.starts_with(&folder));
        self.zone(name).into_iter().chain(within)
    }

    pub fn version_of(&self, item: &Item) -> Hash {
        match item {
            Item::Tile(_) => self.land_version,
            Item::Zone(name) | Item::StandIn(name) => {
                self.zone(name).map(|it| self.zones[it].version).unwrap_or_default()
            }
        }
    }

    pub fn staying(&self) -> &[usize] {
        &self.finder().staying
    }

    pub fn zones_near(&self, at: [f64; 2], reach_m: f64) -> impl Iterator<Item = usize> {
        listed(&self.finder().zones, at, reach_m)
            .filter(move |it| self.zones[*it].bounds.distance_m(at) <= reach_m)
    }

    /// Each with how far outside it the point is.
    pub fn regions_near(&self, at: [f64; 2], reach_m: f64) -> impl Iterator<Item = (&Region, f64)> {
        let measured = listed(&self.finder().regions, at, reach_m).map(move |index| {
            let region = &self.regions[index];
            (
                region,
                Bounds::around(region.at[0], region.at[1], 0.0).distance_m(at) - region.radius_m,
            )
        });
        measured.filter(move |(_, outside_m)| *outside_m <= reach_m)
    }

    fn finder(&self) -> &Finder {
        self.finder.get_or_init(|| {
            let mut finder = Finder::default();
            for (index, zone) in self.zones.iter().enumerate() {
                zone.bounds
                    .squares(SQUARE_M)
                    .for_each(|it| finder.zones.entry(it).or_default().push(index));
                finder.staying.extend(zone.stays.then_some(index));
            }
            for (index, Region { at: [x, z], radius_m, .. }) in self.regions.iter().enumerate() {
                let squares = Bounds::around(*x, *z, *radius_m).squares(SQUARE_M);
                squares.for_each(|it| finder.regions.entry(it).or_default().push(index));
            }
            finder
        })
    }
}

fn listed(
    lists: &FxHashMap<[i32; 2], Vec<usize>>,
    [x, z]: [f64; 2],
    reach_m: f64,
) -> impl Iterator<Item = usize> + use<> {
    let squares = Bounds::around(x, z, reach_m).squares(SQUARE_M).take(if lists.is_empty() {
        0
    } else {
        usize::MAX
    });
    squares
        .filter_map(|square| lists.get(&square))
        .flatten()
        .copied()
        .collect::<BTreeSet<_>>()
        .into_iter()
}
