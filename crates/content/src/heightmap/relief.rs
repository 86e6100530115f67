//! Fits a grid of heights, of any size and unit, to a terrain's 16-bit samples.

use throng_space::{Grid, Terrain, TerrainError};

use super::{Heightmap, range};

/// Every client downloads the terrain, and this many samples a side make 8 MB.
const MAX_TERRAIN_SIDE: u32 = 2049;

/// At least 2 × 2 values, row by row.
pub(crate) struct Relief {
    pub columns: u32,
    pub rows: u32,
    pub values: Vec<f64>,
}

impl Relief {
    pub fn of(map: &Heightmap) -> Relief {
        let longer = map.width().max(map.height());
        let stride = (f64::from(longer - 1) / f64::from(MAX_TERRAIN_SIDE - 1)).max(1.0);
        let (across, down) = (filters(map.width(), stride), filters(map.height(), stride));
        let mut values = Vec::with_capacity(across.len() * down.len());
        let mut blended = vec![0.0; map.width() as usize];
        for rows in &down {
            for (x, value) in (0..).zip(&mut blended) {
                *value = rows.iter().map(|&(y, weight)| map.value(x, y) * weight).sum();
            }
            values.extend(across.iter().map(|columns| {
                columns.iter().map(|&(x, weight)| blended[x as usize] * weight).sum::<f64>()
            }));
        }
        // Rounding in the filter must not give level ground a range, which could be stretched.
        for value in &mut values {
            *value = value.clamp(map.min(), map.max());
        }
        Relief { columns: across.len() as u32, rows: down.len() as u32, values }
    }

    pub fn range(&self) -> (f64, f64) {
        range(self.values.iter().copied())
    }

    /// Puts the least value at `low_m` and the greatest at `high_m`.
    pub fn into_terrain(
        self,
        corner_m: [f64; 2],
        side_m: f64,
        [low_m, high_m]: [f64; 2],
    ) -> Result<Terrain, TerrainError> {
        let (min, max) = self.range();
        let Relief { columns, rows, values } = self;
        let steps = f64::from(u16::MAX);
        let scale = if max > min { steps / (max - min) } else { 0.0 };
        let samples = values.iter().map(|value| ((value - min) * scale).round() as u16).collect();
        let spacing_m = side_m / f64::from(columns.max(rows) - 1);
        let step_m = (high_m - low_m) / steps;
        Terrain::new(Grid { columns, rows, corner_m, spacing_m, base_m: low_m, step_m }, samples)
    }
}

/// For each new sample along an axis, the old samples that make it and their weights: a tent as
/// wide as the stride, which copies exactly when the stride is 1.
fn filters(count: u32, stride: f64) -> Vec<Vec<(u32, f64)>> {
    let last = f64::from(count - 1);
    let new_last = (last / stride).round().max(1.0);
    let filter = |index: u32| {
        let centre = f64::from(index) * last / new_last;
        let reach = (centre - stride).max(0.0) as u32..=(centre + stride).min(last) as u32;
        let taps = reach
            .map(|at| (at, stride - (f64::from(at) - centre).abs()))
            .filter(|(_, weight)| *weight > 0.0);
        let total: f64 = taps.clone().map(|(_, weight)| weight).sum();
        taps.map(|(at, weight)| (at, weight / total)).collect()
    };
    (0..=new_last as u32).map(filter).collect()
}
