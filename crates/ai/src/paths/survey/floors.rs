//! Samples the floors of a chunk and its border on a fine grid, joins them, and keeps back from ledges.

use std::{collections::VecDeque, ops::Range};

use throng_space::Scene;
use throng_wire::content::Bounds;

use super::{
    MARGIN_M,
    column::{Column, Floor, Obstacle, SLACK_M, Slab},
    site::{Ground, Site},
};
use crate::paths::surface::{Key, SIDE, SIDES, global};

/// Fine enough that a walker of 0.75 m fits a doorway of 1.2 m at any angle.
pub const COLUMNS_PER_M: usize = 6;
pub const COLUMNS: usize = SIDE * COLUMNS_PER_M;
pub const UNJOINED: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub struct Sample {
    /// Its toll is zero if it is too near a ledge.
    pub floor: Floor,
    /// On each side, which of that column's samples it leads to.
    pub joins: [u8; 4],
}

#[derive(Default)]
pub struct Field {
    /// Columns on each side of the chunk's own, and along a whole side.
    pub border: usize,
    pub width: usize,
    /// Where each column's samples start, row by row, and where the last one's end.
    starts: Vec<u32>,
    pub samples: Vec<Sample>,
}

impl Field {
    #[inline]
    pub fn in_column(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    #[inline]
    fn beside(&self, column: usize, side: usize) -> usize {
        column.wrapping_add_signed(
            SIDES[side][0] as isize + SIDES[side][1] as isize * self.width as isize,
        )
    }

    /// The column and the sample that one leads to.
    #[inline]
    pub fn joined(&self, column: usize, sample: usize, side: usize) -> Option<(usize, usize)> {
        let (join, next) = (self.samples[sample].joins[side], self.beside(column, side));
        (join != UNJOINED).then(|| (next, self.starts[next] as usize + usize::from(join)))
    }
}

pub struct Floors {
    /// The x and z of the first column.
    first: [f64; 2],
    radius_m: f64,
    /// Each with the first and the last column and row that it can reach.
    obstacles: Vec<(Obstacle, [usize; 4])>,
    /// By square metres, with a border of their own.
    grounds: Vec<Ground>,
    ground_border: usize,
    field: Field,
    /// The last two rows to be sampled, the newer last.
    rows: [Vec<Column>; 2],
    row: usize,
    /// Samples near a ledge, each after its column and before the ledge's.
    brinks: VecDeque<[usize; 3]>,
}

impl Floors {
    pub fn new(site: &Site, scene: &Scene, key: Key, units: &mut u32) -> Floors {
        let (radius_m, per_m) = (site.walker.radius_m + MARGIN_M, COLUMNS_PER_M as f64);
        let border = (radius_m * per_m) as usize + 2;
        let (width, ground_border) = (COLUMNS + 2 * border, border.div_ceil(COLUMNS_PER_M));
        let first = global(key, [0.0; 2]).map(|it| it + (0.5 - border as f64) / per_m);
        let with_reach = |obstacle: Obstacle| {
            let Bounds(bounds) = obstacle.bounds().grown(radius_m);
            let index =
                |it: usize| (((bounds[it] - first[it % 2]) * per_m) as usize).min(width - 1);
            (obstacle, [0, 1, 2, 3].map(index))
        };
        let obstacles: Vec<_> = Obstacle::all(site).map(with_reach).collect();
        let metres =
            || (0..SIDE + 2 * ground_border).map(|it| it as f32 + 0.5 - ground_border as f32);
        let squares = metres().flat_map(|z| metres().map(move |x| global(key, [x, z])));
        let grounds: Vec<_> = squares.map(|at| site.ground(scene, at)).collect();
        *units += 100 + obstacles.len() as u32 + grounds.len() as u32 * site.units_per_ground;
        let samples = Vec::with_capacity(width * width);
        Floors {
            first,
            radius_m,
            obstacles,
            grounds,
            ground_border,
            field: Field { border, width, starts: vec![0], samples },
            rows: [(); 2].map(|()| vec![Column::default(); width]),
            row: 0,
            brinks: VecDeque::new(),
        }
    }

    /// Does one row, or after the last the ledges.
    pub fn step(&mut self, site: &Site, scene: &Scene, units: &mut u32) -> Option<Field> {
        if self.row == self.field.width {
            self.keep_back(units);
            return Some(std::mem::take(&mut self.field));
        }
        let before = self.field.samples.len();
        self.sample_row(site, scene, units);
        for x in 0..self.field.width {
            if x > 0 {
                self.join(site, x, 0);
            }
            if self.row > 0 {
                self.join(site, x, 3);
            }
        }
        self.row += 1;
        *units += (self.field.samples.len() - before) as u32;
        None
    }

    fn sample_row(&mut self, site: &Site, scene: &Scene, units: &mut u32) {
        let (row, border, width) = (self.row, self.field.border, self.field.width);
        let at = |x: usize| {
            [(x, 0), (row, 1)].map(|(it, axis)| self.first[axis] + it as f64 / COLUMNS_PER_M as f64)
        };
        self.rows.swap(0, 1);
        let (columns, mut tries) = (&mut self.rows[1], 0);
        for it in columns.iter_mut() {
            it.slabs.clear();
        }
        for (obstacle, [west, north, east, south]) in &self.obstacles {
            if (*north..=*south).contains(&row) {
                for (x, column) in (*west..).zip(&mut columns[*west..=*east]) {
                    column.slabs.extend(obstacle.slab(&site.walker, self.radius_m, at(x)));
                }
                tries +=
                    (east + 1 - west) * if matches!(obstacle, Obstacle::Solid(_)) { 1 } else { 4 };
            }
        }
        let square = |it: usize| (it + self.ground_border * COLUMNS_PER_M - border) / COLUMNS_PER_M;
        for (x, column) in columns.iter_mut().enumerate() {
            let ground = self.grounds[square(row) * (SIDE + 2 * self.ground_border) + square(x)];
            let ground_m = scene.terrain().height_m(at(x)[0], at(x)[1]);
            let add = |floor| self.field.samples.push(Sample { floor, joins: [UNJOINED; 4] });
            column.floors(site, at(x), (ground, ground_m), add);
            self.field.starts.push(self.field.samples.len() as u32);
        }
        *units += (self.obstacles.len() / 16 + tries / 3 + width) as u32
            + width as u32 * site.units_per_ground / 4;
    }

    /// Joins a column of the newest row to the one before it on a side, and notes the ledges between them.
    fn join(&mut self, site: &Site, x: usize, side: usize) {
        let (walker, field) = (&site.walker, &mut self.field);
        let here = self.row * field.width + x;
        let there = field.beside(here, side);
        let climb_m = walker.step_m.max(walker.max_slope / COLUMNS_PER_M as f64) as f32 + SLACK_M;
        for (own, a) in field.in_column(here).enumerate() {
            for (other, b) in field.in_column(there).enumerate() {
                let (p, q) = (field.samples[a].floor, field.samples[b].floor);
                let room_m = p.ceiling.min(q.ceiling) - p.y.max(q.y) + SLACK_M;
                if (p.y - q.y).abs() <= climb_m
                    && room_m >= walker.height_m as f32
                    && field.samples[a].joins[side] == UNJOINED
                    && field.samples[b].joins[side ^ 2] == UNJOINED
                {
                    field.samples[a].joins[side] = other as u8;
                    field.samples[b].joins[side ^ 2] = own as u8;
                }
            }
        }
        let behind = if side == 0 { &self.rows[1][x - 1] } else { &self.rows[0][x] };
        for (column, side, facing) in [(here, side, behind), (there, side ^ 2, &self.rows[1][x])] {
            for index in field.in_column(column) {
                let Sample { floor, joins } = field.samples[index];
                let is_wall = |slab: &Slab| slab.is_wall_from(floor.y, walker);
                if joins[side] == UNJOINED && !facing.slabs.iter().any(is_wall) {
                    self.brinks.push_back([column, index, column]);
                }
            }
        }
    }

    /// A motor can stand with its middle a radius beyond a ledge, but a path should not lead it there.
    fn keep_back(&mut self, units: &mut u32) {
        let (field, reach) = (&mut self.field, self.radius_m * COLUMNS_PER_M as f64);
        while let Some([column, sample, ledge]) = self.brinks.pop_front() {
            let x = (column % field.width).abs_diff(ledge % field.width);
            let z = (column / field.width).abs_diff(ledge / field.width);
            if field.samples[sample].floor.toll > 0 && ((x * x + z * z) as f64) < reach * reach {
                field.samples[sample].floor.toll = 0;
                let joined = (0..4).filter_map(|side| field.joined(column, sample, side));
                self.brinks.extend(joined.map(|(column, sample)| [column, sample, ledge]));
                *units += 1;
            }
        }
    }
}
