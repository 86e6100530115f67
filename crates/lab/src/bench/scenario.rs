//! Who is in a benchmark's world on each tick, and where.

use throng_content::Trace;
use throng_space::{Body, Pose, Terrain, TerrainError, Vec3, yaw};

use super::replication::TICK_RATE;
use crate::workload::{Dice, Walker};

pub const FIELD_M2_PER_CLIENT: f64 = 314.16;
const CROWD_SIDE_M: f64 = 100.0;

#[derive(Clone, Debug)]
pub enum Scenario {
    /// At a density where each sees about 90.
    Field { clients: u16 },
    /// Everyone sees everyone.
    Crowd { clients: u16 },
    /// Each person is a client while the trace has them.
    Trace(Trace),
}

impl Scenario {
    pub fn name(&self) -> &'static str {
        match self {
            Scenario::Field { .. } => "field",
            Scenario::Crowd { .. } => "crowd",
            Scenario::Trace(_) => "trace",
        }
    }

    pub fn clients(&self) -> usize {
        match self {
            Scenario::Field { clients } | Scenario::Crowd { clients } => usize::from(*clients),
            Scenario::Trace(trace) => trace.tracks().len(),
        }
    }

    pub fn view_m(&self) -> u16 {
        if matches!(self, Scenario::Crowd { .. }) { 150 } else { 100 }
    }

    pub fn terrain(&self, hills: bool) -> Result<Terrain, TerrainError> {
        let (corner_m, side_m) = match self {
            Scenario::Field { clients } => {
                ([0.0; 2], (f64::from(*clients) * FIELD_M2_PER_CLIENT).sqrt())
            }
            Scenario::Crowd { .. } => ([0.0; 2], CROWD_SIDE_M),
            Scenario::Trace(trace) => {
                let ([min_x, _, min_z], [max_x, _, max_z]) = trace.bounds();
                ([min_x, min_z], (max_x - min_x).max(max_z - min_z).max(1.0))
            }
        };
        if hills {
            throng_content::hills(1, corner_m, side_m, None)
        } else {
            Terrain::flat(corner_m, side_m)
        }
    }
}

pub struct Cast<'a> {
    scenario: &'a Scenario,
    terrain: &'a Terrain,
    walkers: Vec<Walker>,
    dice: Dice,
    tick: u32,
    /// By client; absent while it is not in the world.
    pub bodies: Vec<Option<Body>>,
}

impl<'a> Cast<'a> {
    pub fn new(scenario: &'a Scenario, terrain: &'a Terrain) -> Cast<'a> {
        let mut dice = Dice(1);
        let count = if matches!(scenario, Scenario::Trace(_)) { 0 } else { scenario.clients() };
        let walkers = (0..count).map(|_| Walker::new(terrain.max_m(), &mut dice)).collect();
        Cast { scenario, terrain, walkers, dice, tick: 0, bodies: vec![None; scenario.clients()] }
    }

    pub fn step(&mut self) {
        let tick_rate = f64::from(TICK_RATE);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let pose = match self.scenario {
                Scenario::Trace(trace) => {
                    trace.tracks()[index].at(f64::from(self.tick) / tick_rate)
                }
                _ => {
                    let walker = &mut self.walkers[index];
                    walker.step(tick_rate, self.terrain.max_m(), &mut self.dice);
                    Some(Pose::new(Vec3::new(walker.at_m[0], 0.0, walker.at_m[1]), walker.yaw()))
                }
            };
            *body = pose.map(|Pose { position: at, yaw, .. }| {
                let position = at + Vec3::new(0.0, self.terrain.height_m(at.x, at.z), 0.0);
                // Only the past is known, as it is to a motor.
                let velocity =
                    body.map_or(Vec3::ZERO, |last| (position - last.position) * tick_rate);
                Body {
                    position,
                    velocity,
                    yaw: yaw::from_radians(yaw),
                    grounded: at.y == 0.0,
                    ..Body::default()
                }
            });
        }
        self.tick += 1;
    }
}
