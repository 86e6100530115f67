//! A world's content as the pipeline leaves it: all but the bytes of its assets, which are on the shelf.

use std::{collections::BTreeMap, fmt, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use throng_sim::game::{Geography, Quest};
use throng_space::{Relief, Terrain, Tiles};
use throng_wire::{content::Blob, streaming::FAR_TILES};

use crate::{
    Draft, Land, Problem, land,
    pipeline::{Build, Library, digest},
    zones::{self, Zones},
};

/// No player has tiles of either level that are more than this many away.
const MAX_TILES_AWAY: f64 = 8.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Content {
    pub geography: Arc<Geography>,
    pub land: Option<Arc<Land>>,
    pub quests: Arc<[Quest]>,
    /// Of each zone, and of its stand-in.
    pub drafts: Vec<[Draft; 2]>,
    pub(crate) costs: BTreeMap<String, Cost>,
    /// Things worth a line in the log, and the files that were not in the cache.
    #[serde(skip)]
    pub notes: Vec<String>,
    #[serde(skip)]
    pub rebuilt: Vec<String>,
}

impl PartialEq for Content {
    fn eq(&self, other: &Content) -> bool {
        self.geography.version == other.geography.version && self.quests == other.quests
    }
}

/// What an asset takes of a client, beside its download.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub memory_bytes: u64,
    pub triangles: u64,
    /// The assets that it refers to.
    pub needs: Vec<String>,
}

impl Content {
    pub const FOLDERS: [&str; 7] =
        ["land", "zones", "quests", "models", "textures", "sounds", "maps"];

    pub(crate) fn make(mut build: Build) -> Result<Content, Problem> {
        let [load_m, horizon_m] = reaches(&build)?;
        let mut library = Library::gather(&mut build)?;
        let (land, object_lines) = land::read(&mut build, &library, horizon_m)?.unzip();
        let Zones { mut plans, drafts, regions, pads } =
            zones::read(&mut build, &mut library, land.as_ref())?;
        let land = land.map(|land| Arc::new(land.levelled(pads)));
        let land_version = digest(&land);
        for (plan, drafts) in plans.iter_mut().zip(&drafts) {
            let colliders: Vec<_> =
                drafts[0].assets().map(|path| library.assets[path].collider).collect();
            plan.version = digest(&(land_version, drafts, colliders, plan.bounds, plan.phase));
        }
        let mut geography = Geography {
            land_version,
            land: land.as_ref().map(|land| land.info.clone()),
            object_lines: object_lines.unwrap_or_default(),
            assets: library.assets.into(),
            clips: library.models.into_iter().map(|(path, facts)| (path, facts.clips)).collect(),
            zones: plans,
            regions,
            load_m,
            horizon_m,
            ..Geography::default()
        };
        geography.version = digest(&geography);
        Ok(Content {
            geography: geography.into(),
            land,
            quests: crate::quests::read(&build)?.into(),
            drafts,
            costs: library.costs,
            notes: build.notes,
            rebuilt: build.rebuilt,
        })
    }

    /// Gives the height of any sample of its land, as a tile that is made now would have it.
    pub fn relief(&self) -> Option<Relief> {
        let land = self.land.clone()?;
        Some(Relief(Arc::new(move |at, sample| land.planned(at, sample))))
    }

    /// Its land, with players starting where a terrain lies, or with no land that terrain.
    pub(crate) fn over(&self, terrain: Terrain) -> Terrain {
        match &self.land {
            Some(land) => terrain.with_tiles(Tiles::new(land.info.clone(), self.relief())),
            None => terrain,
        }
    }

    /// All that it has on the shelf.
    pub fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.geography
            .assets
            .values()
            .flat_map(|asset| asset.collider.into_iter().chain([asset.blob]))
    }

    /// Some assets and all that they refer to. Some may come twice.
    pub(crate) fn with_needs<'a>(
        &'a self,
        paths: impl Iterator<Item = &'a String>,
    ) -> impl Iterator<Item = &'a String> {
        paths.flat_map(|path| {
            self.costs.get(path).into_iter().flat_map(|cost| &cost.needs).chain([path])
        })
    }
}

/// How far tiles are loaded, and how far anything is drawn.
fn reaches(build: &Build) -> Result<[f64; 2], Problem> {
    let (world, terrain) = (&build.pipeline.settings.world, &build.pipeline.settings.terrain);
    let most_m = if terrain.endless { MAX_TILES_AWAY * terrain.tile_m } else { f64::INFINITY };
    let least_m = world.reach_m.max(world.view_m.into()) + 32.0;
    let load_m = terrain.load_m.unwrap_or(most_m.min(400.0)).max(least_m);
    let horizon_m =
        terrain.horizon_m.unwrap_or((most_m * f64::from(FAR_TILES) / 2.0).min(3000.0)).max(load_m);
    let too_far = |what: &str, most_m: f64| {
        let cause = format!("with tiles of {} m, {what} at most {most_m} m", terrain.tile_m);
        Err(Problem::new(&build.pipeline.folder.join("world.toml"), cause)
            .with_help("make that smaller, or `terrain.tile_m` larger"))
    };
    match most_m * f64::from(FAR_TILES) {
        _ if least_m > most_m => too_far("`world.view_m` and `world.reach_m` are", most_m - 32.0),
        _ if load_m > most_m => too_far("`terrain.load_m` is", most_m),
        farthest_m if horizon_m > farthest_m => too_far("`terrain.horizon_m` is", farthest_m),
        _ => Ok([load_m, horizon_m]),
    }
}

/// In JSON they are in base 64.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Bytes(pub Vec<u8>);

impl fmt::Debug for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} bytes", self.0.len())
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> String {
        BASE64_STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Bytes, Self::Error> {
        BASE64_STANDARD.decode(text).map(Bytes)
    }
}
