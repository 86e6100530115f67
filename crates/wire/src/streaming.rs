//! What a player is told to load and to drop as it travels.

use serde::{Deserialize, Serialize};

use crate::content::{Blob, Bounds, Region};

/// A far tile covers this many tiles along each side.
pub const FAR_TILES: i32 = 8;
pub const FAR_SAMPLES: usize = 129;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    /// One for a far tile, which is only drawn.
    pub level: u8,
    pub at: [i32; 2],
}

impl TileKey {
    pub fn near(at: [i32; 2]) -> TileKey {
        TileKey { level: 0, at }
    }

    pub fn side_m(level: u8, tile_m: f64) -> f64 {
        tile_m * f64::from(FAR_TILES.pow(level.min(1).into()))
    }

    pub fn bounds(self, tile_m: f64) -> Bounds {
        Bounds::of_square(self.at, TileKey::side_m(self.level, tile_m))
    }
}

/// A tile's three PNGs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileFiles {
    #[serde(flatten)]
    pub key: TileKey,
    /// The height of black, in 64ths of a metre.
    pub base: i32,
    pub height: Blob,
    pub blend: Blob,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objects: Option<Blob>,
}

/// One of a tile's three pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sheet {
    Heights,
    Blends,
    Objects,
}

impl Sheet {
    pub const ALL: [Sheet; 3] = [Sheet::Heights, Sheet::Blends, Sheet::Objects];
}

/// New values for some of a tile's pixels. Each list has an index and a value in turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    pub at: [i32; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub heights: Vec<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blends: Vec<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<i64>,
}

impl Edits {
    pub fn new(at: [i32; 2], pixels: impl IntoIterator<Item = ((Sheet, u32), i64)>) -> Edits {
        let mut lists = <[Vec<i64>; 3]>::default();
        for ((sheet, index), value) in pixels {
            lists[sheet as usize].extend([index.into(), value]);
        }
        let [heights, blends, objects] = lists;
        Edits { at, heights, blends, objects }
    }

    pub fn pixels(&self) -> impl Iterator<Item = ((Sheet, u32), i64)> {
        let lists = Sheet::ALL.into_iter().zip([&self.heights, &self.blends, &self.objects]);
        lists.flat_map(|(sheet, list)| {
            list.as_chunks().0.iter().map(move |[index, value]| ((sheet, *index as u32), *value))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneFile {
    pub name: String,
    pub blob: Blob,
    pub bounds: Bounds,
    /// It is a coarse stand-in, which is only drawn.
    pub is_far: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearRegion {
    #[serde(flatten)]
    pub region: Region,
    pub is_loaded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    /// All that follows is told from nothing. What is not told again by the next `Regions` is to go.
    Afresh(bool),
    /// Adds or replaces a tile, with no edits.
    Tile(TileFiles),
    Edits(Edits),
    DropTile(TileKey),
    /// Adds or replaces the zone of its name.
    Zone(ZoneFile),
    DropZone(String),
    Regions(Vec<NearRegion>),
    /// One that a later version added.
    #[serde(untagged)]
    Unknown(serde_json::Value),
}
