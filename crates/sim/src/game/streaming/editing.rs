//! What handlers' brushes and objects do to the pixels of tiles.

use throng_space::{
    MAX_HEIGHT_M, Tiles,
    tile::{Pixel, STEPS_PER_M, ease, mix, pure},
};
use throng_wire::{Vec3, content::Bounds, streaming::Sheet};

use crate::{
    Sim,
    game::{Brush, Game},
};

pub enum Edit {
    /// In metres: by so much, or to such a height.
    Raise(Vec3, Brush, f64),
    Level(Vec3, Brush, f64),
    Paint(Vec3, Brush, usize),
    /// In a tile, by its index there.
    Object([i32; 2], u32, Pixel),
}

impl Game {
    pub(in crate::game) fn edit(&mut self, sim: &Sim, edit: Edit) {
        let height = |steps: f64| {
            steps.clamp(-MAX_HEIGHT_M * STEPS_PER_M, MAX_HEIGHT_M * STEPS_PER_M).round() as i64
        };
        match edit {
            Edit::Raise(at, brush, by_m) => {
                self.brush(sim, (at, brush), Sheet::Heights, |old, share| {
                    height(old as f64 + by_m * STEPS_PER_M * share)
                })
            }
            Edit::Level(at, brush, to_m) => {
                self.brush(sim, (at, brush), Sheet::Heights, |old, share| {
                    height(old as f64 + (to_m * STEPS_PER_M - old as f64) * share)
                })
            }
            Edit::Paint(at, brush, texture) => {
                self.brush(sim, (at, brush), Sheet::Blends, |old, share| {
                    u32::from_be_bytes(mix((old as u32).to_be_bytes(), pure(texture), share)).into()
                })
            }
            Edit::Object(tile, index, pixel) => {
                self.write_pixel(sim, tile, (Sheet::Objects, index), pixel.0.into())
            }
        }
    }

    fn brush(
        &mut self,
        sim: &Sim,
        stroke: (Vec3, Brush),
        sheet: Sheet,
        change: impl Fn(i64, f64) -> i64,
    ) {
        for (at, index, share) in
            sim.config.terrain.tiles().map(|tiles| under(tiles, stroke)).unwrap_or_default()
        {
            let old = self.streaming.plots.all.get(&at).and_then(|plot| plot.get((sheet, index)));
            if let Some(new) = old.map(|old| change(old, share)).filter(|new| Some(*new) != old) {
                self.write_pixel(sim, at, (sheet, index), new);
            }
        }
    }
}

/// Each sample under a brush, with its share of the effect. One on an edge comes once for each of its tiles.
fn under(tiles: &Tiles, (centre, brush): (Vec3, Brush)) -> Vec<([i32; 2], u32, f64)> {
    let (spacing_m, last) = (tiles.spacing_m(), i64::from(tiles.info().samples) - 1);
    let (bounds, mut found) = (Bounds::around(centre.x, centre.z, brush.radius_m), Vec::new());
    for at in bounds.squares(tiles.info().tile_m) {
        let [columns, rows] = [0, 1].map(|axis| {
            let first = i64::from(at[axis]) * last;
            let [low, high] = [axis, axis + 2]
                .map(|it| ((bounds.0[it] / spacing_m).round() as i64).clamp(first, first + last));
            (low..=high).map(move |sample| (sample - first, sample as f64 * spacing_m))
        });
        for ((row, z), (column, x)) in
            rows.flat_map(|row| columns.clone().map(move |column| (row, column)))
        {
            let inside_m = brush.radius_m - (Vec3::new(x, 0.0, z) - centre).level_length();
            let share = ease(inside_m / brush.falloff_m.max(1e-9));
            found.extend((share > 0.0).then_some((at, (row * (last + 1) + column) as u32, share)));
        }
    }
    found
}
