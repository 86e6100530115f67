//! The simulator: a seed picks a deployment and its faults, and the invariants are checked as it
//! runs. Stormy spells alternate with calm ones, after each of which every mirror must be right.

mod couriers;
mod economy;
mod invariants;
mod mischief;
mod ownership;
mod upheaval;

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use fastrand::Rng;
use serde::Serialize;
use throng_content::{Problem, World};
use throng_server::Native;
use throng_sim::ErrorBound;
use throng_space::{Grid, Terrain};

pub(crate) use self::economy::unsaved_bag;
pub use self::invariants::mirror_faults;
use self::{couriers::Couriers, invariants::Inspector, mischief::Mischief, upheaval::Upheaval};
use crate::{Deployment, Lab};

const STORM: Duration = Duration::from_secs(10);
/// Mirrors have this long to converge, while loss, delay and the byte budget go on.
const LONGEST_CALM: Duration = Duration::from_secs(60);
/// On a cluster, handlers go on for this long after it is whole again, so that all their messages arrive.
const WINDING_DOWN: Duration = Duration::from_secs(3);
const TICKS_PER_CRASH: u16 = 1000;
const MAX_DESCRIBED: usize = 5;

/// A fault to put into the server, to show that the simulator finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bug {
    NeverResend,
    RepeatCommits,
    NoEpochCheck,
    NoDeduplication,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub seed: u64,
    pub ticks: u64,
    pub violations: usize,
    /// Entities that changed owner.
    pub handoffs: u64,
    /// Of the world and every packet on every tick.
    pub state_hash: String,
    pub reconnections: u64,
    pub crashes: u64,
    /// Requests to the store that failed, or seemed to.
    pub store_failures: u64,
    /// Entries in the ledger.
    pub transactions: u64,
    /// The first few violations.
    pub problems: Vec<String>,
}

/// One seed's deployment, and all that works on it and watches it.
struct Run {
    lab: Lab,
    mischief: Mischief,
    upheaval: Upheaval,
    couriers: Couriers,
    inspector: Inspector,
    hasher: rustc_hash::FxHasher,
    ticks: u64,
}

/// Runs storms for `duration` in all, and a calm after each.
pub fn simulate(
    (world, native): (&World, Option<Native>),
    (seed, nodes): (u64, usize),
    duration: Duration,
    bug: Option<Bug>,
) -> Result<Report, Problem> {
    let couriers = Couriers::default();
    let mut lab = deploy(
        world,
        native,
        seed,
        Deployment {
            nodes,
            epilogue: (nodes > 1).then(|| couriers.epilogue()),
            ..Deployment::lone(1)
        },
    )?;
    match bug {
        Some(Bug::NeverResend) => {
            lab.gateways.iter_mut().for_each(throng_gateway::Gateway::plant_forgetting_of_losses)
        }
        Some(Bug::RepeatCommits) => lab.disk.repeats_commits = true,
        Some(Bug::NoEpochCheck) => lab.disk.ignores_epochs = true,
        Some(Bug::NoDeduplication) => lab.plant_repeating(),
        None => {}
    }
    let (mischief, upheaval) = (Mischief::new(&mut lab), Upheaval::new(&lab));
    let (inspector, hasher, ticks) = Default::default();
    let (mut run, mut left) =
        (Run { lab, mischief, upheaval, couriers, inspector, hasher, ticks }, duration);
    while !left.is_zero() && run.inspector.problems.is_empty() {
        run.storm(left.min(STORM));
        run.calm();
        left = left.saturating_sub(STORM);
    }
    let Run { mut lab, inspector, .. } = run;
    Ok(Report {
        seed,
        ticks: run.ticks,
        violations: inspector.problems.len(),
        handoffs: lab.handoffs(),
        state_hash: format!("{:016x}", run.hasher.finish()),
        reconnections: lab.players.iter().map(|player| player.session.stats().disconnects).sum(),
        crashes: run.upheaval.crashes,
        store_failures: lab.disk.failures,
        transactions: throng_store::audit::audit(&mut *lab.disk.store)
            .map_or(0, |audit| audit.entries),
        problems: inspector.problems.into_iter().take(MAX_DESCRIBED).collect(),
    })
}

impl Run {
    fn storm(&mut self, duration: Duration) {
        let ends = self.lab.now() + duration;
        for host in &mut self.lab.hosts {
            host.game.is_paused = false;
        }
        self.couriers.set_quiet(false);
        self.couriers.furnish(&mut self.lab);
        while self.lab.now() < ends && self.inspector.problems.is_empty() {
            if self.lab.deployment.nodes > 1 {
                self.upheaval.tick(&mut self.lab);
            } else if self.lab.rng.u16(..TICKS_PER_CRASH) == 0 {
                self.mischief.crash(&mut self.lab);
                self.inspector = std::mem::take(&mut self.inspector).after_crash();
                self.upheaval.crashes += 1;
            }
            if self.lab.steward().is_some() {
                self.mischief.tick(&mut self.lab);
            }
            self.tick();
        }
    }

    fn calm(&mut self) {
        let (ends, mut good_seconds) = (self.lab.now() + LONGEST_CALM, 0);
        let mut pauses_at = self.lab.now();
        self.couriers.set_quiet(true);
        // Right for two seconds running, so that nothing still in flight can undo it.
        while good_seconds < 2 && self.inspector.problems.is_empty() {
            self.mischief.calm(&mut self.lab);
            self.upheaval.calm(&mut self.lab);
            let mut faults = self.couriers.faults_at_rest(&mut self.lab);
            if self.lab.deployment.nodes > 1
                && (!self.lab.is_whole() || !faults.is_empty() || self.upheaval.is_lossy(&self.lab))
            {
                pauses_at = self.lab.now() + WINDING_DOWN;
            }
            let is_paused = self.lab.now() >= pauses_at;
            for host in &mut self.lab.hosts {
                host.game.is_paused = is_paused;
            }
            (0..self.lab.assembly.sim.world.tick_rate).for_each(|_| self.tick());
            if !self.lab.nodes.is_empty() {
                faults.extend(ownership::faults_at_rest(&mut self.lab));
            }
            if self.lab.steward().is_some() {
                faults.extend(self.inspector.faults_at_rest(&mut self.lab, &self.mischief));
            }
            good_seconds = if faults.is_empty() && is_paused { good_seconds + 1 } else { 0 };
            if self.lab.now() > ends {
                faults.extend((!is_paused).then(|| "the cluster never settled".into()));
                for fault in faults {
                    self.inspector.report(&self.lab, fault);
                }
            }
        }
    }

    fn tick(&mut self) {
        let Run { lab, inspector, .. } = self;
        lab.run_tick();
        if self.upheaval.is_lossy(lab) {
            self.mischief.excuse(lab);
            self.couriers.excuse();
        }
        self.mischief.excuse_new_sessions(lab);
        inspector.check_tick(lab, &self.mischief);
        for fault in self.couriers.take_faults() {
            inspector.report(lab, fault);
        }
        hash_tick(lab, &mut self.hasher);
        self.ticks += 1;
    }
}

/// The world as it is, or with one of the settings that take other paths through the code.
fn deploy(
    world: &World,
    native: Option<Native>,
    seed: u64,
    mut deployment: Deployment,
) -> Result<Lab, Problem> {
    let mut rng = Rng::with_seed(seed);
    let mut world = world.clone();
    let far_away = Grid { corner_m: [-1_000_000.5, 1_000_000.0], ..*world.terrain.grid() };
    if let Some(terrain) = (rng.u8(..4) == 0)
        .then(|| Terrain::new(far_away, world.terrain.samples().to_vec()).ok())
        .flatten()
    {
        world.terrain = Arc::new(terrain);
    }
    deployment.gateways = rng.usize(1..=3);
    if deployment.nodes > 1 {
        (deployment.gateways, deployment.sims) =
            (deployment.gateways.min(2), [1, 1, 1, 2][rng.usize(..4)]);
        deployment.is_restless = rng.u8(..12) == 0;
        world.settings.cluster.sector_cells = rng.u16(1..=2);
        world.settings.cluster.steer = seed.is_multiple_of(5);
    }
    Lab::try_new(&world, native, deployment, rng.u64(..), |assembly| {
        let (sim, gateway) = (&mut assembly.sim, &mut assembly.gateway);
        sim.spawn_radius_m = Some(mischief::ARENA_M / 2.0);
        sim.view_m = [sim.view_m, sim.view_m, 30, 200][rng.usize(..4)];
        sim.bound = if rng.u8(..8) == 0 { ErrorBound::Exact } else { sim.bound };
        gateway.budget_bytes_per_s =
            [None, None, gateway.budget_bytes_per_s, Some(4000)][rng.usize(..4)];
        // Everyone gets in, and nobody's session runs out.
        (sim.admission.max_players, sim.admission.resume_s) = (u32::MAX, u32::MAX);
        sim.admission.linger_s = [sim.admission.linger_s, 0][rng.usize(..2)];
    })
}

fn hash_tick(lab: &Lab, hasher: &mut impl Hasher) {
    for (_, identity, body) in lab.published() {
        (identity.id, body.yaw, <[f64; 3]>::from(body.position).map(f64::to_bits)).hash(hasher);
    }
    for sent in &lab.sent {
        sent.bytes.hash(hasher);
    }
}
