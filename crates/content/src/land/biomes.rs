//! Biomes: which textures and objects the ground has, by its height, its slope and how moist it is.

use serde::{Deserialize, Serialize};
use throng_space::tile::ease;

/// A biome fades over this much to either side of each limit.
const SOFTNESS: [f64; 3] = [0.8, 0.06, 0.04];

/// The height in metres, the rise over run, and the moisture from 0 to 1.
pub(super) type Climate = [f64; 3];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Biome {
    /// The least and the most of each part of a climate.
    pub limits: [[f64; 2]; 3],
    /// The share of each texture. Without it the ground is left as it is.
    pub ground: Option<[f64; 4]>,
    /// Each kind, and how many there are on a square metre.
    pub objects: Vec<(u16, f64)>,
}

impl Biome {
    pub const ANY: [f64; 2] = [-1e9, 1e9];

    /// For the four textures of a world that names none: grass, earth, rock and sand.
    pub fn usual(water_m: Option<f64>) -> Vec<Biome> {
        let biome = |limits, ground| Biome { limits, ground: Some(ground), objects: Vec::new() };
        let shore = water_m.map(|water_m| {
            biome([[-1e9, water_m + 1.5], Biome::ANY, Biome::ANY], [0.0, 0.0, 0.0, 1.0])
        });
        let dry = biome([Biome::ANY, Biome::ANY, [-1e9, 0.3]], [0.6, 0.4, 0.0, 0.0]);
        let steep = biome([Biome::ANY, [0.65, 1e9], Biome::ANY], [0.0, 0.0, 1.0, 0.0]);
        [dry, steep].into_iter().chain(shore).collect()
    }

    #[inline]
    fn share(&self, climate: Climate) -> f64 {
        let mut share = 1.0;
        for ((value, [least, most]), softness) in climate.into_iter().zip(self.limits).zip(SOFTNESS)
        {
            let inside = (value - least).min(most - value);
            if inside <= -softness {
                return 0.0;
            } else if inside < softness {
                share *= ease(0.5 + inside / (2.0 * softness));
            }
        }
        share
    }

    /// The kind of object on some area, if any, for a number from 0 to 1.
    #[inline]
    pub fn object(&self, area_m2: f64, mut luck: f64) -> Option<u16> {
        let is_it = |(_, per_m2): &&(u16, f64)| {
            luck -= per_m2 * area_m2;
            luck < 0.0
        };
        self.objects.iter().find(is_it).map(|(kind, _)| *kind)
    }
}

/// The blend of textures in a climate, and the biome that its objects are of, for a number from 0 to 1.
#[inline]
pub(super) fn dress(biomes: &[Biome], climate: Climate, luck: f64) -> ([u8; 4], Option<&Biome>) {
    let (mut blend, mut chosen) = ([1.0, 0.0, 0.0, 0.0], None);
    for biome in biomes {
        let share = biome.share(climate);
        if share > 0.0 {
            if let Some(ground) = biome.ground {
                blend = [0, 1, 2, 3].map(|it| blend[it] + (ground[it] - blend[it]) * share)
            }
            chosen = if luck < share { Some(biome) } else { chosen };
        }
    }
    // In steps of 15, as a PNG of finer ones is much larger and looks the same.
    (blend.map(|share| (share * 17.0 + 0.5) as u8 * 15), chosen)
}
