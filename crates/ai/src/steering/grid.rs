//! Everyone in a crowd, sorted into rows from west to east.
//!
//! The order follows from places and ids alone. All later work goes in that order, which is why
//! nothing depends on the order in which they were given.

use throng_space::{MAX_RADIUS_M, Vec3};
use throng_wire::{EntityId, state::Support};

use crate::steering::{
    Bystander, Walker, Wish,
    chance::{fraction, mix},
    flat::Flat,
};

const ROW_M: f64 = 3.0;
const STEPS_PER_M: f64 = 64.0;
/// Of those to one side in one row, which bounds the work in a heap.
const MAX_SCANNED: usize = 40;
const TIE_BREAK: f32 = 0.02;
/// Slower than this, a body counts as standing.
pub(crate) const STILL_M_PER_S: f32 = 0.1;

/// A walker or a bystander as others see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub at: Vec3,
    pub velocity: Flat,
    /// The way that it means to go, or zero if it means to stay.
    pub way: Flat,
    pub radius_m: f32,
    pub height_m: f32,
    /// The greater has right of way. It is mostly pace, so that a stream goes on while it can, and
    /// one that has come through a door gets clear of those who wait there.
    pub rank: f32,
    /// Its index among the walkers, or else among the bystanders.
    pub index: u32,
    pub is_walker: bool,
    /// Whether the crowd can move it.
    pub is_free: bool,
    pub is_flocking: bool,
    /// It means to go on, but is held up and does not push.
    pub is_waiting: bool,
}

impl Figure {
    fn of_walker(index: usize, walker: &Walker) -> Figure {
        let Walker { body, hull, memory, .. } = walker;
        Figure {
            at: body.position,
            velocity: body.velocity.into(),
            way: memory.way,
            radius_m: hull.radius_m.min(MAX_RADIUS_M) as f32,
            height_m: hull.height_m as f32,
            rank: memory.pace + TIE_BREAK * fraction(mix(walker.id.0, 0)) as f32,
            index: index as u32,
            is_walker: true,
            is_waiting: memory.is_queueing && memory.wanted.length() < 2.0 * STILL_M_PER_S,
            is_free: body.gait.speed > 0 && body.gait.support != Support::Parent,
            is_flocking: matches!(walker.wish, Wish::Flock { .. }),
        }
    }

    fn of_bystander(index: usize, bystander: &Bystander) -> Figure {
        let velocity = Flat::from(bystander.velocity);
        Figure {
            at: bystander.position,
            velocity,
            way: if velocity.length() > STILL_M_PER_S { velocity.unit() } else { Flat::ZERO },
            radius_m: bystander.radius_m.min(MAX_RADIUS_M) as f32,
            height_m: bystander.height_m as f32,
            rank: f32::INFINITY,
            index: index as u32,
            is_walker: false,
            is_free: false,
            is_flocking: false,
            is_waiting: false,
        }
    }

    pub fn is_resting(&self) -> bool {
        self.way == Flat::ZERO
    }

    fn is_level_with(&self, other: &Figure) -> bool {
        let above_m = (other.at.y - self.at.y) as f32;
        above_m < self.height_m && -above_m < other.height_m
    }
}

#[derive(Debug)]
struct Row {
    number: u32,
    slots: std::ops::Range<usize>,
}

/// A *slot* is an index into `figures`.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    pub figures: Vec<Figure>,
    pub widest_m: f32,
    /// For each slot, its x in steps and its index in `rows`.
    columns: Vec<u32>,
    row_of: Vec<u32>,
    rows: Vec<Row>,
    order: Vec<(u64, u32)>,
}

impl Grid {
    pub fn fill(&mut self, walkers: &[Walker], bystanders: &[Bystander]) {
        let places = walkers.iter().map(|it| it.body.position);
        let places = places.chain(bystanders.iter().map(|it| it.position));
        let key = |at: Vec3| u64::from(row(at.z)) << 32 | u64::from(column(at.x));
        self.order.clear();
        self.order.extend(places.map(key).zip(0..));
        self.order.sort_unstable_by_key(|(key, _)| *key);
        let id = |index: usize| -> EntityId {
            walkers.get(index).map_or_else(|| bystanders[index - walkers.len()].id, |it| it.id)
        };
        for ties in self.order.chunk_by_mut(|a, b| a.0 == b.0).filter(|it| it.len() > 1) {
            ties.sort_by_key(|(_, index)| id(*index as usize));
        }

        self.figures.clear();
        self.columns.clear();
        self.row_of.clear();
        self.rows.clear();
        for (slot, &(key, index)) in self.order.iter().enumerate() {
            let (number, index) = ((key >> 32) as u32, index as usize);
            match self.rows.last_mut() {
                Some(row) if row.number == number => row.slots.end += 1,
                _ => self.rows.push(Row { number, slots: slot..slot + 1 }),
            }
            self.columns.push(key as u32);
            self.row_of.push(self.rows.len() as u32 - 1);
            self.figures.push(match index.checked_sub(walkers.len()) {
                None => Figure::of_walker(index, &walkers[index]),
                Some(index) => Figure::of_bystander(index, &bystanders[index]),
            });
        }
        self.widest_m = self.figures.iter().map(|it| it.radius_m).fold(0.0, f32::max);
    }

    /// Visits the others on a figure's storey whose middles are in a circle, which lies at `shift`
    /// from it. Each comes with its offset from that figure.
    #[inline]
    pub fn around(
        &self,
        slot: usize,
        shift: Flat,
        radius_m: f32,
        mut visit: impl FnMut(usize, &Figure, Flat),
    ) {
        let own = &self.figures[slot];
        let (Vec3 { x, z, .. }, reach_m) = (own.at + shift.into(), f64::from(radius_m));
        let [west, middle, east] = [x - reach_m, x, x + reach_m].map(column);
        let (north, south) = (row(z - reach_m), row(z + reach_m));
        let own_row = self.row_of[slot] as usize;
        let before = self.rows[..own_row].iter().rev().take_while(|it| it.number >= north).count();
        for row in self.rows[own_row - before..].iter().take_while(|it| it.number <= south) {
            let (first, columns) = (row.slots.start, &self.columns[row.slots.clone()]);
            let split = match row.slots.contains(&slot) && shift == Flat::ZERO {
                true => slot - first,
                false => columns.partition_point(|it| *it < middle),
            };
            let (left, right) = columns.split_at(split);
            let left = left.iter().rev().take(MAX_SCANNED).take_while(|it| **it >= west).count();
            let right = right.iter().take(MAX_SCANNED).take_while(|it| **it <= east).count();
            for other in first + split - left..first + split + right {
                let figure = &self.figures[other];
                let offset = Flat::between(own.at, figure.at);
                let is_within = (offset - shift).dot(offset - shift) < radius_m * radius_m;
                if is_within && other != slot && own.is_level_with(figure) {
                    visit(other, figure, offset);
                }
            }
        }
    }
}

/// Moved by half its range, so that truncating rounds down.
fn unsigned(steps: f64) -> u32 {
    (steps + f64::from(1u32 << 31)) as u32
}

fn row(z: f64) -> u32 {
    unsigned(z * (1.0 / ROW_M))
}

fn column(x: f64) -> u32 {
    unsigned(x * STEPS_PER_M)
}
