//! Turns a world into the configurations of its sim and its gateways, and starts its game.

use std::{
    io,
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use ring::rand::{SecureRandom, SystemRandom};
use serde_json::json;
use throng_cluster::{Identity, Standing};
use throng_content::{Code, Problem, Shelf, World};
use throng_sim::{
    Admission, ErrorBound, Policy, Sim,
    game::{self, Fault, Game, Rules},
};
use throng_wire::{
    CellKey, EntityId, Tick,
    chart::{Berth, along_curve},
    saved::Opening,
    schema::Schema,
    world::{ViewerSettings, WorldInfo},
};

use crate::Surveyor;

/// Where the calendar of a world in virtual time begins: the first moment of 2030.
const VIRTUAL_NOW_MS: i64 = 1_893_456_000_000;

/// A sim's ids have its slot above this many bits.
const ID_BITS: u32 = 52;
/// How many sectors along each side stand for the whole terrain.
const GROUND_SAMPLES: usize = 48;

/// A Rust game's declarations, which come before its scripts'.
pub type Native = Arc<dyn Fn(&mut Rules) -> Result<(), Fault> + Send + Sync>;

/// The same for the server, the simulator and the benchmarks.
#[derive(Clone)]
pub struct Assembly {
    pub sim: throng_sim::Config,
    pub gateway: throng_gateway::Config,
    pub native: Option<Native>,
    pub code: Arc<Code>,
    pub folder: PathBuf,
    shelf: Arc<Shelf>,
    terrain_name: String,
    pub sector_cells: i32,
    pub steers: bool,
    peers: throng_peers::Settings,
}

impl Assembly {
    pub fn new(
        given @ World { settings, terrain, code, folder, pipeline, .. }: &World,
        native: Option<Native>,
    ) -> Assembly {
        let world = Arc::new(WorldInfo {
            name: settings.world.name.clone(),
            tick_rate: settings.world.tick_rate,
            terrain: terrain.hash().into(),
            motor: settings.motor,
            viewer: ViewerSettings {
                camera: settings.viewer.camera,
                module: code.module_version(),
            },
            schema: Schema::default(),
            catalogue: Default::default(),
            land: code.content.geography.land.clone(),
            assets: Default::default(),
            content_url: settings.content.url.clone(),
        });
        let (replication, players) = (&settings.replication, &settings.players);
        let sim = throng_sim::Config {
            world: world.clone(),
            terrain: terrain.clone(),
            bound: match replication.exact {
                true => ErrorBound::Exact,
                false => ErrorBound::Within {
                    floor_m: replication.error_floor_m,
                    ratio: replication.error_ratio,
                },
            },
            admission: Admission {
                max_players: players.max,
                max_queued: players.queue,
                linger_s: players.linger_s,
                resume_s: players.resume_s,
            },
            view_m: settings.world.view_m,
            reach_m: settings.world.reach_m,
            max_rewind_s: f64::from(settings.world.max_rewind_ms) / 1000.0,
            spawn_radius_m: settings.world.spawn_radius_m,
            seed: settings.world.seed,
            first_tick: Tick(0),
            ticks: 0,
            berth: Berth::default(),
            chart: Arc::default(),
            lineage: None,
            first_id: EntityId(1),
            secret: [0; 32],
            now_ms: VIRTUAL_NOW_MS,
            policy: Policy {
                guests: settings.accounts.guests,
                login_s: i64::from(settings.accounts.login_days) * 86_400,
                channels: settings.chat.channels.clone(),
                nearby_m: settings.chat.nearby_m,
                fetch_hosts: settings.scripts.fetch_hosts.clone(),
                ledger_entries: settings.saving.ledger_entries,
                instances: settings.world.max_instances,
                health: settings.telemetry.health.clone(),
            },
        };
        let budget_bytes_per_s = Some(replication.bytes_per_s);
        let gateway =
            throng_gateway::Config { world, terrain: terrain.clone(), budget_bytes_per_s };
        let (code, folder, sector_cells) =
            (code.clone(), folder.clone(), settings.cluster.sector_cells.into());
        Assembly {
            sim,
            gateway,
            native,
            code,
            folder,
            shelf: pipeline.shelf.clone(),
            terrain_name: given.terrain_name(),
            sector_cells,
            steers: settings.cluster.steer,
            peers: settings.peers.clone(),
        }
    }

    /// The world's own rules: its Rust's, then its scripts'. With neither it gets the plain ones.
    pub fn declare(&self, code: &Code, rules: &mut Rules) -> Result<(), Fault> {
        rules.set_geography(code.content.geography.clone(), code.content.relief());
        rules.set_catalogue(code.items.catalogue.clone());
        rules.set_quests(code.content.quests.clone());
        match (&self.native, code.scripts.is_empty()) {
            (None, true) => game::plain::declare(rules)?,
            (None, false) => {}
            (Some(native), _) => native(rules)?,
        }
        if !code.scripts.is_empty() {
            throng_script::load_rules(&code.scripts, rules)?;
        }
        throng_peers::declare(&self.peers, rules)
    }

    pub fn surveyor(&self) -> Surveyor {
        Surveyor::new(self.sim.terrain.clone(), self.shelf.clone())
    }

    pub fn start(&self, opening: &Opening) -> Result<(Sim, Game), Problem> {
        Game::start(self.sim.clone(), opening, &|rules| self.declare(&self.code, rules))
            .map_err(|fault| self.explain(&fault))
    }

    /// Gives it the real calendar, and ids and secrets that no other start has had.
    pub fn set_live(&mut self) -> io::Result<()> {
        (self.sim.first_id, self.sim.now_ms) = (entity_id_at(SystemTime::now()), now_ms());
        SystemRandom::new()
            .fill(&mut self.sim.secret)
            .map_err(|_| io::Error::other("no randomness"))
    }

    /// For one of a cluster's sims, which starts `age` after the cluster did.
    pub fn for_berth(
        &self,
        standing: &Standing,
        berth: &Berth,
        age: Duration,
    ) -> Result<Assembly, Problem> {
        let (mut assembly, edition) = (self.clone(), standing.edition.as_ref());
        assembly.code = edition.map_or(Ok(self.code.clone()), |it| self.code_of(&it.code))?;
        let (sim, now_us) = (&mut assembly.sim, standing.chart.origin_us + age.as_micros() as i64);
        Arc::make_mut(&mut sim.world).viewer.module = assembly.code.module_version();
        (sim.chart, sim.berth) = (standing.chart.clone(), berth.clone());
        sim.lineage = edition.and_then(|edition| edition.lineage.clone());
        (sim.ticks, sim.now_ms) = (self.ticks_in(age), now_us / 1000);
        sim.first_id = EntityId(u64::from(berth.slot) << ID_BITS | now_us as u64);
        sim.secret
            .iter_mut()
            .zip(berth.id.number.to_le_bytes())
            .for_each(|(byte, own)| *byte ^= own);
        Ok(assembly)
    }

    /// Its own files name their places in the folder, so they are used where they are the same.
    pub fn code_of(&self, text: &str) -> Result<Arc<Code>, Problem> {
        if self.code.to_text() == text {
            Ok(self.code.clone())
        } else {
            Code::from_text(text).map(Arc::new)
        }
    }

    pub fn ticks_in(&self, age: Duration) -> u64 {
        (age.as_nanos() * u128::from(self.sim.world.tick_rate) / 1_000_000_000) as u64
    }

    /// How long after tick 0 the tick of a count is due.
    pub fn age_of(&self, ticks: u64) -> Duration {
        Duration::from_nanos_u128(
            (u128::from(ticks) * 1_000_000_000).div_ceil(self.sim.world.tick_rate.into()),
        )
    }

    /// Sectors from all over the terrain, in rows by z. A small world has all of its own here.
    pub fn ground(&self) -> Vec<Vec<u64>> {
        let (terrain, side_m) = (&self.sim.terrain, f64::from(self.sector_cells * CellKey::SIDE_M));
        let [xs, zs] = [0, 1].map(|axis| {
            let [first, last] = [terrain.home_m().0[axis], terrain.home_m().1[axis].next_down()]
                .map(|m| (m / side_m).floor() as i32);
            (first..=last).step_by(((last - first + 1) as usize).div_ceil(GROUND_SAMPLES))
        });
        zs.map(|z| xs.clone().map(|x| along_curve([x, z])).collect()).collect()
    }

    /// What a node of this world tells its cluster, but for what is the node's own.
    pub fn identity(&self, address: u64, name: String, sims: u16) -> Identity {
        let (sim, world) = (&self.sim, &self.sim.world);
        // Only what two sims could not disagree on, in a form that stays the same from release to release.
        let agreed = [
            ("world.tick_rate", json!(world.tick_rate)),
            ("world.seed", json!(sim.seed)),
            ("world.view_m", json!(sim.view_m)),
            ("world.reach_m", json!(sim.reach_m)),
            ("cluster.sector_cells", json!(self.sector_cells)),
            ("the terrain's hash", json!(self.terrain_name)),
            ("[motor]", json!(world.motor)),
        ];
        Identity {
            address,
            name,
            version: throng_cluster::VERSION,
            url: None,
            sims,
            world: agreed.map(|(name, value)| (name.into(), value.to_string())).into(),
            sector_cells: self.sector_cells,
            ground: self.ground().concat(),
            code: self.code.to_text().into(),
            is_restless: false,
            is_alone: false,
        }
    }

    pub fn explain(&self, fault: &Fault) -> Problem {
        Problem::of_fault(fault, &self.folder, &self.code.scripts)
    }

    /// Tells this process from every other that has been a node.
    pub(crate) fn number(&self) -> u64 {
        let digest = ring::digest::digest(&ring::digest::SHA256, &self.sim.secret);
        u64::from_le_bytes(digest.as_ref().as_chunks().0[0])
    }
}

/// The first id of a server that starts at `time`: the microseconds since 1970, so that a restart
/// repeats none of the ids before it.
pub fn entity_id_at(time: SystemTime) -> EntityId {
    EntityId(
        time.duration_since(SystemTime::UNIX_EPOCH).map_or(1, |since| since.as_micros() as u64),
    )
}

/// 128 random bits, in hex.
pub fn new_secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    SystemRandom::new().fill(&mut bytes).map_err(|_| io::Error::other("no randomness"))?;
    Ok(hex::encode(bytes))
}

pub fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
