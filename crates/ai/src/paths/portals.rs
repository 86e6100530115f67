//! A chunk as the upper level sees it: portals on its sides, and the cost from each to every spot.

use std::sync::Arc;

use crate::paths::{
    distances::Distances,
    surface::{Opening, Point, SIDE, Surface, cost_of, distance_m, on_side, opposite},
};

/// A gap with more crossings has a portal at each end, where the shortest ways pass.
const NARROW_GAP: usize = 3;
/// One with this many has a third in its middle, if walls may keep a way from being smoothed.
const WIDE_GAP: usize = 10;
const MAX_PORTALS_PER_SIDE: usize = 64;
const NARROWEST_M: f32 = 0.05;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Portal {
    pub at: Point,
    pub side: u8,
    pub spot: u16,
    /// From its spot to the side.
    pub cost: u16,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Chunk {
    #[serde(with = "throng_wire::snapshot::shared")]
    pub surface: Arc<Surface>,
    /// Side by side. A neighbour has those of the shared side in the same order.
    pub portals: Vec<Portal>,
    /// Where each side's portals start, and where the last side's end.
    pub firsts: [usize; 5],
    /// Its sources are the portals.
    pub distances: Distances,
    /// It or a neighbour has ground that has yet to load.
    pub borders_the_unknown: bool,
}

impl Chunk {
    /// It is not ready until [`Chunk::settle`] says so.
    pub fn new(surface: Arc<Surface>, neighbours: [&Surface; 4], units: &mut u32) -> Chunk {
        let (mut portals, mut firsts) = (Vec::new(), [0; 5]);
        for (side, neighbour) in neighbours.into_iter().enumerate() {
            // Both chunks must see their seam the same way round.
            let (crossings, own) = match side < 2 {
                true => (seam([&surface, neighbour], side), 0),
                false => (seam([neighbour, &surface], opposite(side)), 1),
            };
            portals.extend(crossings.iter().map(|crossing| {
                let Opening { spot, cell, .. } = crossing.openings[own];
                let at = on_side(side, crossing.along_m);
                let cost = cost_of(distance_m(surface.place_of(spot).at, at), surface.toll(cell));
                Portal { at, side: side as u8, spot, cost }
            }));
            firsts[side + 1] = portals.len();
            *units += 10 + 2 * surface.openings[side].len() as u32;
        }
        let mut distances = Distances::new(&surface, portals.len());
        portals.iter().enumerate().for_each(|(index, it)| distances.seed(index, it.spot, it.cost));
        let borders_the_unknown = surface.is_partial || neighbours.iter().any(|it| it.is_partial);
        Chunk { surface, portals, firsts, distances, borders_the_unknown }
    }

    pub fn settle(&mut self, units: &mut u32) -> bool {
        self.distances.sweep(&self.surface, units)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Chunk>() + size_of_val(&self.portals[..]) + self.distances.bytes()
    }
}

/// Two openings that face each other.
#[derive(Clone, Copy)]
struct Crossing {
    openings: [Opening; 2],
    along_m: f32,
    islands: [u16; 2],
    toll: u32,
}

impl Crossing {
    /// Whether a portal at either could serve for both.
    fn runs_on_to(&self, next: &Crossing, storey_m: f32) -> bool {
        self.islands == next.islands
            && next.along_m - self.along_m <= 1.01
            && (next.openings[0].y - self.openings[0].y).abs() <= 2.0 * storey_m
    }

    fn costs_like(&self, other: &Crossing) -> bool {
        3 * self.toll.max(other.toll) <= 4 * self.toll.min(other.toll)
    }
}

/// The crossings that become portals, through a side of the first surface.
fn seam([near, far]: [&Surface; 2], side: usize) -> Vec<Crossing> {
    let mut gaps = Vec::<Vec<Crossing>>::new();
    for crossing in crossings([near, far], side) {
        let is_its = |gap: &&mut Vec<Crossing>| {
            gap[gap.len() - 1].runs_on_to(&crossing, near.storey_m) && gap[0].costs_like(&crossing)
        };
        match gaps.iter_mut().find(is_its) {
            Some(gap) => gap.push(crossing),
            None => gaps.push(vec![crossing]),
        }
    }
    let is_walled = |it: &Surface| it.openings.iter().any(|side| side.len() < SIDE);
    let mut chosen = Vec::new();
    for gap in &gaps {
        match gap.len() {
            count @ ..=NARROW_GAP => chosen.push(gap[count / 2]),
            count @ WIDE_GAP.. if is_walled(near) && is_walled(far) => {
                chosen.extend([gap[0], gap[count / 2], gap[count - 1]]);
            }
            count => chosen.extend([gap[0], gap[count - 1]]),
        }
    }
    if chosen.len() > MAX_PORTALS_PER_SIDE {
        chosen = gaps.iter().map(|gap| gap[gap.len() / 2]).take(MAX_PORTALS_PER_SIDE).collect();
    }
    chosen
}

fn crossings([near, far]: [&Surface; 2], side: usize) -> impl Iterator<Item = Crossing> {
    let facing = &far.openings[opposite(side)];
    near.openings[side].iter().flat_map(move |a| {
        let first = facing.partition_point(|b| b.along_m[0] <= a.along_m[0] - 1.0);
        let level = facing[first..].iter().take_while(|b| b.along_m[0] < a.along_m[1]);
        level.filter_map(move |b| {
            let (low, high) = (a.along_m[0].max(b.along_m[0]), a.along_m[1].min(b.along_m[1]));
            (high - low >= NARROWEST_M && (a.y - b.y).abs() <= near.storey_m).then(|| Crossing {
                openings: [*a, *b],
                along_m: (low + high) / 2.0,
                islands: [near.island_of(a.cell), far.island_of(b.cell)],
                toll: u32::from(near.toll(a.cell)) + u32::from(far.toll(b.cell)),
            })
        })
    })
}
