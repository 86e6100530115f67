//! What one walker sees as it decides: the walls and the others that are nearest.

use throng_space::{Motor, Ray, Vec3, Wall};
use throng_wire::Tick;

use crate::steering::{
    Walker,
    flat::Flat,
    grid::{Figure, Grid},
};

const MAX_NEIGHBOURS: usize = 16;
const MAX_WALLS: usize = 8;
pub(crate) const WALL_REACH_M: f32 = 2.5;
/// A ray that meets a face whose normal rises by more has met the floor.
const FLOOR_NORMAL: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    pub slot: usize,
    pub offset: Flat,
    /// Between their sides.
    pub gap_m: f32,
}

/// Kept from one walker to the next for its room.
#[derive(Debug, Default)]
pub(crate) struct Nearby {
    neighbours: Vec<Neighbour>,
    walls: Vec<Wall>,
}

impl Nearby {
    pub fn gather(&mut self, motor: &Motor, grid: &Grid, slot: usize, walker: &Walker) {
        let (Nearby { neighbours, walls }, own) = (self, &grid.figures[slot]);
        let sight_m = (1.2 + walker.top_m_per_s() * 0.8).min(5.0);
        // It looks mostly ahead, but a flock is all around it.
        let (shift, sight_m) = match own.is_flocking {
            true => (Flat::ZERO, sight_m.max(4.0)),
            false => (own.way * (0.6 * sight_m), sight_m),
        };
        neighbours.clear();
        grid.around(slot, shift, sight_m + own.radius_m + grid.widest_m, |slot, other, offset| {
            let gap_m = offset.length() - own.radius_m - other.radius_m;
            neighbours.push(Neighbour { slot, offset, gap_m });
        });
        if neighbours.len() > MAX_NEIGHBOURS {
            let rank = |it: &Neighbour| it.gap_m - 0.5 * it.offset.dot(own.way);
            neighbours.select_nth_unstable_by(MAX_NEIGHBOURS, |a, b| rank(a).total_cmp(&rank(b)));
            neighbours.truncate(MAX_NEIGHBOURS);
        }
        walls.clear();
        motor.walls_near(own.at, walker.hull, WALL_REACH_M.into(), |wall| walls.push(wall));
        walls.sort_by(|a, b| a.gap_m.total_cmp(&b.gap_m));
        walls.truncate(MAX_WALLS);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub motor: &'a Motor,
    pub now: Tick,
    pub grid: &'a Grid,
    pub walkers: &'a [Walker<'a>],
    pub walker: &'a Walker<'a>,
    pub slot: usize,
    pub nearby: &'a Nearby,
}

impl Surroundings<'_> {
    pub fn own(&self) -> &Figure {
        &self.grid.figures[self.slot]
    }

    pub fn offset_to(&self, point: Vec3) -> Flat {
        Flat::between(self.own().at, point)
    }

    pub fn is_level_with(&self, point: Vec3) -> bool {
        (point.y - self.own().at.y).abs() < self.walker.hull.height_m
    }

    pub fn ticks_in(&self, seconds: f64) -> i32 {
        (seconds / self.motor.tick_s()) as i32
    }

    pub fn neighbours(&self) -> impl Iterator<Item = (&Neighbour, &Figure)> {
        self.nearby.neighbours.iter().map(|it| (it, &self.grid.figures[it.slot]))
    }

    /// The nearest first.
    pub fn walls(&self) -> &[Wall] {
        &self.nearby.walls
    }

    /// Whether a line between two points on the floor, raised over any step, meets no wall in its
    /// first `most_m`.
    pub fn is_clear(&self, from: Vec3, to: Vec3, most_m: f32) -> bool {
        let hull = self.walker.hull;
        let knee_m = (hull.step_m + 0.1).min(hull.height_m);
        let ray = Ray::between(from.raised(knee_m), to.raised(knee_m));
        let ray = Ray { length_m: ray.length_m.min(most_m.into()), ..ray };
        self.motor.scene.strike(&ray, |_| false).is_none_or(|it| it.normal.y > FLOOR_NORMAL)
    }

    /// Whether it would keep off the ground just ahead, if it went one way.
    pub fn is_pitfall(&self, way: Flat) -> bool {
        self.is_pitfall_at(way * self.stopping_m())
    }

    /// The same for the ground under each of its feet, on the way there.
    pub fn skirts_a_pitfall(&self, way: Flat) -> bool {
        let (near, aside) = (way * (0.5 * self.stopping_m()), way.right() * self.own().radius_m);
        self.is_pitfall_at(near + aside * 0.7) || self.is_pitfall_at(near - aside * 0.7)
    }

    fn stopping_m(&self) -> f32 {
        self.own().radius_m + 0.4 + 0.35 * self.own().velocity.length()
    }

    pub fn is_pitfall_at(&self, offset: Flat) -> bool {
        self.walker.is_pitfall(self.motor, offset)
    }
}
