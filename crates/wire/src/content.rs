//! Content: the files that clients fetch, each named by the hash of its bytes, and the lists of them.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    Malformed, Vec3, floor_i32,
    look::{Collider, Piece, is_default},
};

/// Every blob is under this path, by its hash.
pub const CONTENT_PATH: &str = "/content/";
pub const ZONE_FORMAT: u32 = 1;
/// How many of a world's zones can be loaded for one party alone.
pub const MAX_PHASES: u8 = 63;

/// The first half of a BLAKE3 hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash(pub [u8; 16]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Hash {
        Hash(blake3::hash(bytes).as_bytes().as_chunks().0[0])
    }

    pub fn short(self) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[0])
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Hash {
    type Err = Malformed;

    fn from_str(text: &str) -> Result<Hash, Malformed> {
        let is_hex = text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        let number = u128::from_str_radix(text, 16).ok().filter(|_| is_hex);
        number.map(|it| Hash(it.to_be_bytes())).ok_or(Malformed("a hash is not 32 hex digits"))
    }
}

impl TryFrom<String> for Hash {
    type Error = Malformed;

    fn try_from(text: String) -> Result<Hash, Malformed> {
        text.parse()
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> String {
        hash.to_string()
    }
}

/// Names some bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Blob {
    pub hash: Hash,
    pub bytes: u32,
}

impl Blob {
    pub fn of(bytes: &[u8]) -> Blob {
        Blob { hash: Hash::of(bytes), bytes: bytes.len() as u32 }
    }
}

/// A model, an image or a sound, as clients know it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    #[serde(flatten)]
    pub blob: Blob,
    /// Stands in for an image or a model until that has loaded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: Option<String>,
    /// A model's triangles.
    #[serde(default, skip_serializing_if = "is_default")]
    pub collider: Option<Blob>,
}

/// By path.
pub type Assets = BTreeMap<String, Asset>;

/// What is the same all over endless land.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LandInfo {
    pub tile_m: f64,
    /// Along each side of a tile.
    pub samples: u16,
    pub horizon_m: f64,
    pub water_m: Option<f64>,
    /// One for each channel of a blend.
    pub textures: Vec<GroundTexture>,
    pub objects: BTreeMap<u16, ObjectKind>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroundTexture {
    pub name: String,
    pub colour: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub image: Option<String>,
    pub size_m: f64,
}

/// A kind of tree, rock or other thing that is a pixel of a tile, and no entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectKind {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
    pub scale: f64,
    /// What takes its place when an avatar comes within `touch_m`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prefab: Option<String>,
    pub touch_m: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub collider: Option<Collider>,
    pub range_m: f64,
}

/// The least x and z, and then the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds(pub [f64; 4]);

impl Bounds {
    pub fn around(x: f64, z: f64, reach_m: f64) -> Bounds {
        Bounds([x - reach_m, z - reach_m, x + reach_m, z + reach_m])
    }

    /// Of the square at some place in a grid.
    pub fn of_square(at: [i32; 2], side_m: f64) -> Bounds {
        let [x, z] = at.map(|index| f64::from(index) * side_m);
        Bounds([x, z, x + side_m, z + side_m])
    }

    pub fn with(self, Bounds([a, b, c, d]): Bounds) -> Bounds {
        let [min_x, min_z, max_x, max_z] = self.0;
        Bounds([min_x.min(a), min_z.min(b), max_x.max(c), max_z.max(d)])
    }

    pub fn grown(self, by_m: f64) -> Bounds {
        let [min_x, min_z, max_x, max_z] = self.0;
        Bounds([min_x - by_m, min_z - by_m, max_x + by_m, max_z + by_m])
    }

    pub fn middle(self) -> [f64; 2] {
        [0, 1].map(|axis| (self.0[axis] + self.0[axis + 2]) / 2.0)
    }

    /// Zero within them.
    pub fn distance_m(self, at: [f64; 2]) -> f64 {
        let [x, z] = [0, 1].map(|it| (self.0[it] - at[it]).max(at[it] - self.0[it + 2]).max(0.0));
        (x * x + z * z).sqrt()
    }

    pub fn meets(self, other: Bounds) -> bool {
        (0..2).all(|it| self.0[it] <= other.0[it + 2] && other.0[it] <= self.0[it + 2])
    }

    /// The squares of a grid that they reach into, row by row.
    pub fn squares(self, side_m: f64) -> impl Iterator<Item = [i32; 2]> + Clone {
        let [min_x, min_z, max_x, max_z] = self.0.map(|metres| floor_i32(metres / side_m));
        (min_z..=max_z).flat_map(move |z| (min_x..=max_x).map(move |x| [x, z]))
    }
}

/// A circle whose zones are loaded while a player is in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub name: String,
    pub at: [f64; 2],
    pub radius_m: f64,
    pub zones: Vec<String>,
}

/// What a client is given of a zone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ZoneDocument {
    pub format: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<PlacedModel>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lights: Vec<Light>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sounds: Vec<Ambience>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub floors: Vec<Floor>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacedModel {
    pub file: String,
    pub at: Vec3,
    /// In radians.
    pub yaw: f64,
    pub scale: f64,
    pub solid: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub at: Vec3,
    pub colour: String,
    pub range_m: f64,
    pub intensity: f64,
}

/// A sound that loops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ambience {
    pub file: String,
    pub at: Vec3,
    pub range_m: f64,
}

/// A level picture, whose top left is at `at`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub image: String,
    pub at: Vec3,
    pub size_m: [f64; 2],
}
