//! Those who would touch within the tick share out the change of velocity that keeps them apart.

use throng_space::Motor;

use crate::steering::{Walker, flat::Flat, grid::Grid};

/// An overlap this small is left alone, so that a crowd can come to rest.
const TOUCHING_M: f32 = 0.01;
const PARTING_PER_S: f32 = 6.0;
const MAX_PARTING_M_PER_S: f32 = 1.5;
/// A pair with this much to spare is still watched, since a third may push one at the other.
const MARGIN_M: f32 = 0.04;
/// The motor sets a hull back by a little when it meets a wall, which would never end.
const WALL_MARGIN_M: f64 = 0.005;
/// What goes farther in a tick is not made way for any sooner.
const MAX_STRIDE_M: f32 = 2.0;
const MAX_PAIRS_EACH: usize = 12;
const MAX_WALLS_EACH: usize = 4;
const MAX_PASSES: usize = 16;
const SOLVED_M_PER_S: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub velocity: Flat,
    /// Its share of a push, against the other's. At zero it does not budge.
    pub give: f32,
    pub is_in_a_pair: bool,
}

impl Mover {
    pub fn new(velocity: Flat, give: f32) -> Mover {
        Mover { velocity, give, is_in_a_pair: false }
    }
}

#[derive(Clone, Copy, Debug)]
struct Pair {
    slots: [u32; 2],
    /// From the first to the second.
    normal: Flat,
    most_closing_m_per_s: f32,
}

#[derive(Clone, Copy, Debug)]
struct Brace {
    slot: u32,
    inward: Flat,
    most_closing_m_per_s: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// By slot.
    pub movers: Vec<Mover>,
    pairs: Vec<Pair>,
    braces: Vec<Brace>,
}

impl Contacts {
    pub fn resolve(&mut self, motor: &Motor, grid: &Grid, walkers: &[Walker]) {
        self.find_pairs(grid, motor.tick_s() as f32);
        self.find_braces(motor, grid, walkers);
        for _pass in 0..MAX_PASSES {
            if self.relax() < SOLVED_M_PER_S {
                break;
            }
        }
    }

    /// The slots of the bystanders at rest that a walker is pressing on.
    pub fn pressed<'a>(
        &'a self,
        grid: &'a Grid,
        walkers: &'a [Walker],
    ) -> impl Iterator<Item = usize> {
        let sides = |it: &Pair| [(it.slots, it.normal), ([it.slots[1], it.slots[0]], -it.normal)];
        self.pairs.iter().flat_map(sides).filter_map(|([own, other], normal)| {
            let other = other as usize;
            let (own, figure) = (&grid.figures[own as usize], &grid.figures[other]);
            let presses = || walkers[own.index as usize].memory.wanted.dot(normal) > 0.05;
            (!figure.is_walker && figure.is_resting() && own.is_walker && presses())
                .then_some(other)
        })
    }

    fn find_pairs(&mut self, grid: &Grid, tick_s: f32) {
        let Contacts { movers, pairs, .. } = self;
        let reach_m = |slot: usize| {
            let stride_m = (movers[slot].velocity.length() * tick_s).min(MAX_STRIDE_M);
            grid.figures[slot].radius_m + stride_m + MARGIN_M
        };
        pairs.clear();
        for (slot, own) in grid.figures.iter().enumerate() {
            let (own_m, most) = (reach_m(slot), pairs.len() + MAX_PAIRS_EACH);
            grid.around(slot, Flat::ZERO, 2.0 * own_m, |other, figure, offset| {
                // Only the one with the longer reach is sure to find the pair.
                let other_m = reach_m(other);
                let distance_m = offset.length();
                let is_ours = (own_m, slot) > (other_m, other) && distance_m < own_m + other_m;
                if is_ours && (own.is_free || figure.is_free) && pairs.len() < most {
                    let gap_m = distance_m - own.radius_m - figure.radius_m;
                    let parting =
                        ((-gap_m - TOUCHING_M) * PARTING_PER_S).clamp(0.0, MAX_PARTING_M_PER_S);
                    // Two on one spot part in some direction that no other two share.
                    let by_slots = || Flat::facing((slot * 40_503 + other * 9_973) as u16);
                    pairs.push(Pair {
                        slots: [slot as u32, other as u32],
                        normal: if distance_m > 1e-4 {
                            offset * (1.0 / distance_m)
                        } else {
                            by_slots()
                        },
                        most_closing_m_per_s: gap_m.max(0.0) / tick_s - parting,
                    });
                }
            });
        }
    }

    /// The motor keeps a lone walker out of walls, but one in a pair must not be given room there.
    fn find_braces(&mut self, motor: &Motor, grid: &Grid, walkers: &[Walker]) {
        let tick_s = motor.tick_s();
        self.braces.clear();
        for slot in self.pairs.iter().flat_map(|it| it.slots) {
            let (mover, figure) = (&mut self.movers[slot as usize], &grid.figures[slot as usize]);
            if !figure.is_free || std::mem::replace(&mut mover.is_in_a_pair, true) {
                continue;
            }
            let reach_m = f64::from(mover.velocity.length() + MAX_PARTING_M_PER_S) * tick_s;
            let most = self.braces.len() + MAX_WALLS_EACH;
            motor.walls_near(figure.at, walkers[figure.index as usize].hull, reach_m, |wall| {
                let most_closing_m_per_s = ((wall.gap_m - WALL_MARGIN_M).max(0.0) / tick_s) as f32;
                let brace = Brace { slot, inward: -Flat::from(wall.outward), most_closing_m_per_s };
                self.braces.extend((self.braces.len() < most).then_some(brace));
            });
        }
    }

    /// Returns the greatest change that a pair needed.
    fn relax(&mut self) -> f32 {
        let mut worst = 0.0f32;
        for pair in &self.pairs {
            let [a, b] = pair.slots.map(|slot| slot as usize);
            let (first, second) = (self.movers[a], self.movers[b]);
            let excess =
                (first.velocity - second.velocity).dot(pair.normal) - pair.most_closing_m_per_s;
            if excess > 0.0 {
                let push = pair.normal * (excess / (first.give + second.give));
                self.movers[a].velocity += -push * first.give;
                self.movers[b].velocity += push * second.give;
                worst = worst.max(excess);
            }
        }
        for brace in &self.braces {
            let velocity = &mut self.movers[brace.slot as usize].velocity;
            let excess = velocity.dot(brace.inward) - brace.most_closing_m_per_s;
            *velocity += -brace.inward * excess.max(0.0);
        }
        worst
    }
}
