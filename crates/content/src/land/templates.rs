//! Templates: a few tiles whose edges are level, rising or falling, turned and lifted to make endless land.

use serde::{Deserialize, Serialize};
use throng_space::{
    Tile,
    tile::{STEPS_PER_M, ease},
};
use throng_wire::content::Bounds;

use super::{
    chance,
    files::Packed,
    fit::{Gaps, Sample},
};

/// The lattice rolls in two waves, each so many tiles long and levels high. Together they rise by at most 0.2
/// of a level from one corner to the next, and 0.4 across a diagonal. With what chance adds, that stays under one.
const WAVES: [(i32, f64); 2] = [(24, 2.4), (6, 0.6)];
const CHANCE_LEVELS: f64 = 0.59;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Flat,
    /// It rises towards +z.
    Ramp,
    /// Only the corner of the greatest x and z is high.
    OuterCorner,
    /// Only the corner of the least x and z is low.
    InnerCorner,
    /// Those two are high.
    Saddle,
}

impl Shape {
    pub const ALL: [Shape; 5] =
        [Shape::Flat, Shape::Ramp, Shape::OuterCorner, Shape::InnerCorner, Shape::Saddle];

    /// Which corners are a level higher, by row and then by column.
    fn corners(self) -> [[i32; 2]; 2] {
        [[[0, 0], [0, 0]], [[0, 0], [1, 1]], [[0, 0], [0, 1]], [[0, 1], [1, 1]], [[1, 0], [0, 1]]]
            [self as usize]
    }

    /// The plainest tile of this shape. Every other has the same edges.
    pub(super) fn plain(self, samples: usize, level_m: f64) -> Tile {
        let (last, corners) = (samples - 1, self.corners());
        let height = |index: usize| {
            let [across, down] = [index % samples, index / samples]
                .map(|it| [last - it, it].map(|it| ease(it as f64 / last as f64)));
            let is_level = |row: usize| corners[row][0] == corners[row][1];
            let along = |row: usize| {
                if is_level(row) {
                    corners[row][0].into()
                } else {
                    across[corners[row][1] as usize]
                }
            };
            let share = if along(0) == along(1) {
                along(0)
            } else {
                along(0) * down[0] + along(1) * down[1]
            };
            (share * (level_m * STEPS_PER_M).round()).round() as i32
        };
        Tile { samples, heights: (0..samples * samples).map(height).collect(), ..Tile::default() }
    }
}

impl std::str::FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Shape, String> {
        crate::entry::choice(text)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Lattice {
    pub level_m: f64,
    /// Without them it is everywhere.
    pub bounds: Option<Bounds>,
    pub authored: Vec<(Shape, Packed)>,
}

/// The templates of each shape, with their edges locked.
pub(super) struct Kit([Vec<Tile>; 5]);

/// A template where it lies.
pub(super) struct Laid<'a> {
    pub tile: &'a Tile,
    pub quarter_turns: u8,
    pub level: i32,
}

impl Lattice {
    pub const USUAL_LEVEL_M: f64 = 12.0;

    pub fn kit(&self, samples: usize) -> Kit {
        Kit(Shape::ALL.map(|shape| {
            let plain = shape.plain(samples, self.level_m);
            let locked = |mut tile: Tile| {
                let gaps = Gaps::new(samples - 1, |[column, row]| {
                    plain.heights[row * samples + column] - tile.heights[row * samples + column]
                });
                tile.heights = gaps.close(std::mem::take(&mut tile.heights));
                tile
            };
            let own = self.authored.iter().filter(|(its, _)| *its == shape);
            let all: Vec<_> =
                own.filter_map(|(_, packed)| packed.unpack(samples)).map(locked).collect();
            if all.is_empty() { vec![plain] } else { all }
        }))
    }
}

/// The level of the corner at the least x and z of a tile.
pub(super) fn level_at(seed: u64, at: [i32; 2]) -> i32 {
    let wave = |(length, height): (i32, f64)| {
        let ([x, z], [u, v]) = (
            at.map(|it| it.div_euclid(length)),
            at.map(|it| f64::from(it.rem_euclid(length)) / f64::from(length)),
        );
        let row = |z| {
            chance(seed, [x, z], length as u32) * (1.0 - u)
                + chance(seed, [x + 1, z], length as u32) * u
        };
        height * (row(z) * (1.0 - v) + row(z + 1) * v)
    };
    (WAVES.map(wave).iter().sum::<f64>() + CHANCE_LEVELS * chance(seed, at, 1)).floor() as i32 - 1
}

/// The sample of a template that comes to lie at another.
#[inline]
fn before_turning(last: usize, sample: Sample, quarter_turns: u8) -> Sample {
    (0..quarter_turns).fold(sample, |[column, row], _| [last - row, column])
}

impl Kit {
    pub fn lay(&self, seed: u64, at @ [x, z]: [i32; 2]) -> Laid<'_> {
        let levels = [0, 1].map(|row| {
            [0, 1].map(|column| level_at(seed, [x.saturating_add(column), z.saturating_add(row)]))
        });
        let level = levels.as_flattened().iter().copied().min().unwrap_or(0);
        let fits = |(shape, turns): &(Shape, u8)| {
            [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().all(|corner| {
                let [column, row] = before_turning(1, corner, *turns);
                shape.corners()[row][column] == levels[corner[1]][corner[0]] - level
            })
        };
        let first = (chance(seed, at, 2) * 4.0) as u8;
        let mut ways = Shape::ALL
            .into_iter()
            .flat_map(|shape| (first..first + 4).map(move |turns| (shape, turns % 4)));
        let (shape, quarter_turns) =
            ways.find(fits).expect("the corners of a tile differ by at most one level");
        let all = &self.0[shape as usize];
        Laid { tile: &all[(chance(seed, at, 3) * all.len() as f64) as usize], quarter_turns, level }
    }
}

impl Laid<'_> {
    /// Of a height or a blend.
    #[inline]
    pub fn index(&self, sample: Sample) -> usize {
        let [column, row] = before_turning(self.tile.samples - 1, sample, self.quarter_turns);
        row * self.tile.samples + column
    }
}
