//! Rolling hills from a seed: the ground of a world that has no heightmap.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use throng_space::{Terrain, TerrainError};

use crate::heightmap::Relief;

const SPACING_M: f64 = 2.0;
const MAX_SAMPLES: f64 = 1025.0;
/// Gives hills and hollows of some 100 to 200 m across.
const WAVELENGTH_M: f64 = 180.0;
/// A very large world has widely spaced samples, on which narrower hills would be spikes.
const MIN_WAVELENGTH_SAMPLES: f64 = 32.0;
/// The noise stays within ±1, so hills stay within twice this.
const AMPLITUDE_M: f64 = 12.5;

/// The lowest point is at height zero, and the highest at `height_m` if that is given.
pub fn hills(
    seed: u64,
    corner_m: [f64; 2],
    side_m: f64,
    height_m: Option<f64>,
) -> Result<Terrain, TerrainError> {
    if height_m == Some(0.0) {
        return Terrain::flat(corner_m, side_m);
    }
    let count = (((side_m / SPACING_M).ceil() + 1.0).min(MAX_SAMPLES) as u32).max(2);
    let spacing_m = side_m / f64::from(count - 1);
    let step = (spacing_m / WAVELENGTH_M).min(1.0 / MIN_WAVELENGTH_SAMPLES) as f32;
    let noise = noise(seed, 4, 0.36);
    // Every octave is zero at the origin, whatever the seed.
    let along = |index: u32| f64::from(0.37 + index as f32 * step);
    let value = |index| noise.get_noise_2d(along(index % count), along(index / count));
    let values = (0..count * count).map(|index| f64::from(value(index))).collect();
    let relief = Relief { columns: count, rows: count, values };
    let (min, max) = relief.range();
    let height_m = height_m.unwrap_or((max - min) * AMPLITUDE_M);
    relief.into_terrain(corner_m, side_m, [0.0, height_m])
}

pub(crate) fn noise(seed: u64, octaves: u8, gain: f64) -> FastNoiseLite {
    // Octaves use consecutive seeds, so neighbouring seeds must be spread apart.
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 34;
    let mut noise = FastNoiseLite::with_seed(mixed as i32);
    noise.set_noise_type(Some(NoiseType::OpenSimplex2S));
    noise.set_frequency(Some(1.0));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(octaves.into()));
    noise.set_fractal_gain(Some(gain as f32));
    noise
}
