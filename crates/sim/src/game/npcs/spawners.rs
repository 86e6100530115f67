//! Spawners: they keep the land around players stocked, out of sight and within their caps.

use std::collections::BTreeMap;

use fastrand::Rng;
use throng_space::{Vec3, squares::Block, yaw};
use throng_wire::{
    EntityId, PrefabId, Value, chart::SimId, frame::Phase, schema::BodyKind, shape::check_name,
};

use crate::{
    Sim,
    attention::{MARGIN_M, Regard},
    game::{
        Fault, Game, Rules, Spawn, SpawnerOptions, Turn, cluster::Word, fault::within,
        rules::HandlerId, runner::Call, turn::point,
    },
};

const MAX_SPAWNERS: usize = 100;
const MAX_GROUP: u32 = 32;
/// Nothing appears nearer to a player, whatever hides it.
const NEAREST_M: f64 = 12.0;
/// One that no player has been near for this long despawns.
const LINGER_S: u64 = 30;
/// In each of a spawner's rounds, for each sim.
const PLAYERS_PER_ROUND: usize = 16;
const TRIES_PER_PLAYER: usize = 6;
const WORK_PER_TRY: u64 = 150;
/// A group stands in a spiral, with about this much between its members.
const HUDDLE_M: f64 = 1.5;

pub struct Spawner {
    name: String,
    prefab: PrefabId,
    group: [u32; 2],
    every_s: u64,
    area_m: f64,
    /// For an area, and for the world.
    caps: [u32; 2],
    /// Lower caps, each for while some zones are loaded.
    missions: Vec<(Vec<usize>, [u32; 2])>,
    /// Unless it works everywhere: the middle of its ground, and the radius.
    ground: Option<(Vec3, f64)>,
    suits: Option<HandlerId>,
}

/// How many of each spawner's a sim has.
pub type Census = BTreeMap<String, u32>;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Herds {
    /// Its own that a spawner may have made, each with when a player was last near.
    members: BTreeMap<EntityId, u64>,
    /// A second ago. One that is between two sims as they count is still in that.
    last: Census,
    others: BTreeMap<SimId, (u64, Census)>,
}

impl Herds {
    #[inline]
    pub fn note(&mut self, id: EntityId, tick: u64) {
        self.members.entry(id).or_insert(tick);
    }

    /// For one that goes to another sim. Gives when a player was last near it.
    pub fn release(&mut self, id: EntityId) -> Option<u64> {
        self.members.remove(&id)
    }

    pub fn hear(&mut self, from: SimId, tick: u64, census: Census) {
        self.others.insert(from, (tick, census));
    }
}

impl Rules {
    /// Declares something that makes a prefab's entities near players. They despawn when left alone.
    pub fn spawner(
        &mut self,
        name: &str,
        prefab: PrefabId,
        options: SpawnerOptions,
    ) -> Result<(), Fault> {
        self.add_spawner(name, prefab, options, None)
    }

    /// The same, in only those places that a test passes.
    pub fn spawner_where(
        &mut self,
        name: &str,
        prefab: PrefabId,
        options: SpawnerOptions,
        suits: impl Fn(&mut Turn, Vec3) -> Result<bool, Fault> + 'static,
    ) -> Result<(), Fault> {
        let test = move |turn: &mut Turn| match suits(turn, turn.field("at")?)? {
            true => Ok(()),
            false => Err(Fault::refusal("")),
        };
        let handler = self.add_handler(format!("the spawner {name}"), test);
        self.add_spawner(name, prefab, options, Some(handler))
    }

    fn add_spawner(
        &mut self,
        name: &str,
        prefab: PrefabId,
        options: SpawnerOptions,
        suits: Option<HandlerId>,
    ) -> Result<(), Fault> {
        check_name(name)?;
        let (traits, spawners) = (self.blueprints[prefab.index()].traits, &self.npcs.spawners);
        if spawners.len() == MAX_SPAWNERS || spawners.iter().any(|it| it.name == name) {
            return Err(Fault::new(format!(
                "a world has at most {MAX_SPAWNERS} spawners, each with a name of its own"
            )));
        } else if traits.is_saved || traits.is_global || traits.body == BodyKind::Avatar {
            return Err(Fault::new("a spawner makes nothing that is saved, global or an avatar")
                .with_help(
                    "what it makes despawns when no player is near; `place` what should stay",
                ));
        }
        let group @ [least, most] = options.group.unwrap_or([1, 1]);
        within("group", least.into(), 1.0..=most.min(MAX_GROUP).into())?;
        within("group", most.into(), 1.0..=MAX_GROUP.into())?;
        let caps = [options.per_area.unwrap_or(most.max(8)), options.per_world.unwrap_or(1000)];
        if caps.iter().any(|cap| (1..least).contains(cap)) {
            return Err(Fault::new(format!(
                "a `group` of {least} or more would never fit under its caps"
            )));
        } else if options.at.is_none() && options.radius_m.is_some() {
            return Err(Fault::new("a spawner's `radius_m` needs an `at`")
                .with_help("the area of `per_area` is `area_m`"));
        }
        let mission = |(zone, lower): &(String, [Option<u32>; 2])| {
            let zones: Vec<_> = self.geography.zones_named(zone).collect();
            let known = self.geography.zones.iter().map(|it| &*it.name);
            match zones.is_empty() {
                true => Err(Fault::unknown(format!("there is no zone `{zone}`"), zone, known)),
                false => Ok((zones, lower.map(|cap| cap.unwrap_or(u32::MAX)))),
            }
        };
        let radius_m = within("radius_m", options.radius_m.unwrap_or(20.0), 0.0..=100_000.0)?;
        let spawner = Spawner {
            name: name.into(),
            prefab,
            group,
            every_s: within("every_s", options.every_s.unwrap_or(5.0), 1.0..=86_400.0)?.round()
                as u64,
            area_m: within("area_m", options.area_m.unwrap_or(150.0), 1.0..=1000.0)?,
            caps,
            missions: options.missions.iter().map(mission).collect::<Result<_, _>>()?,
            ground: options.at.map(point).transpose()?.map(|at| (at, radius_m)),
            suits,
        };
        self.npcs.spawners.push(spawner.into());
        self.npcs.spawned.insert(prefab);
        Ok(())
    }
}

impl Game {
    /// Every sim does this on the same tick of each second.
    pub(super) fn run_spawners(&mut self, sim: &mut Sim) {
        let (second, is_idle) = (self.ticks / sim.ticks_per_s(), self.herds.members.is_empty());
        if !self.ticks.is_multiple_of(sim.ticks_per_s())
            || (self.rules.npcs.spawners.is_empty() && is_idle)
        {
            return;
        }
        let mut herds = self.gather_herds(sim);
        let sims: Vec<_> = match sim.border.is_shared && sim.config.berth.charter.is_none() {
            true => sim.border.chart().world_sims().collect(),
            false => vec![sim.border.me],
        };
        self.herds.others.retain(|id, (tick, _)| {
            sims.contains(id) && *tick + 3 * sim.ticks_per_s() > self.ticks
        });
        for spawner in
            self.rules.npcs.spawners.clone().iter().filter(|it| second.is_multiple_of(it.every_s))
        {
            let herd = herds.entry(spawner.name.clone()).or_default();
            let elsewhere: u32 =
                self.herds.others.values().filter_map(|(_, it)| it.get(&spawner.name)).sum();
            let here = self
                .herds
                .last
                .get(&spawner.name)
                .copied()
                .filter(|_| sims.len() > 1)
                .unwrap_or(0)
                .max(herd.len() as u32);
            let [_, cap] = self.caps(spawner, sim.world_phase.unwrap_or_default());
            self.cull(sim, spawner, herd, cap.saturating_sub(elsewhere));
            // Sims that spawn at once share the room, or take turns with it when there is little.
            let (room, count) = (cap.saturating_sub(here + elsewhere), sims.len() as u32);
            let has_turn = sims.get((second / spawner.every_s) as usize % sims.len().max(1))
                == Some(&sim.border.me);
            let share = if room >= count * spawner.group[1] {
                room / count.max(1)
            } else {
                room * u32::from(has_turn)
            };
            // One that has not heard from all the others does not know how many there are.
            if self.herds.others.len() + 1 >= sims.len() {
                self.stock(sim, spawner, herd, share);
            }
        }
        let census: Census =
            herds.into_iter().map(|(name, herd)| (name, herd.len() as u32)).collect();
        let mut told = std::mem::replace(&mut self.herds.last, census.clone());
        for (name, now) in census {
            _ = told.entry(name).and_modify(|it| *it = now.max(*it)).or_insert(now)
        }
        for other in sims.into_iter().filter(|it| *it != sim.border.me).collect::<Vec<_>>() {
            sim.say(other, Word::Census(told.clone()));
        }
    }

    /// Its own by their spawners' names. Those that have long been left alone despawn.
    fn gather_herds(&mut self, sim: &mut Sim) -> BTreeMap<String, Vec<EntityId>> {
        let (mut herds, mut forsaken) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let (origin, ticks) = (self.rules.npcs.components.map(|it| it.origin), self.ticks);
        self.herds.members.retain(|id, regarded| {
            let (Some([.., Value::Text(name)]), Some(body)) =
                (origin.and_then(|it| sim.get(*id, it)), sim.body(*id))
            else {
                return false;
            };
            if sim.attention.at(body.position) != Regard::None {
                *regarded = ticks;
            }
            match ticks > *regarded + LINGER_S * sim.ticks_per_s() {
                _ if name.is_empty() => {}
                true => forsaken.push(*id),
                false => herds.entry(name.clone()).or_default().push(*id),
            }
            true
        });
        for id in forsaken {
            self.end(sim, id);
        }
        herds
    }

    /// For an area and for the world, as the zones of some phase leave them.
    fn caps(&self, spawner: &Spawner, phase: Phase) -> [u32; 2] {
        let running = spawner
            .missions
            .iter()
            .filter(|(zones, _)| zones.iter().all(|it| self.is_on_for(*it, phase)));
        running
            .fold(spawner.caps, |caps, (_, lower)| [caps[0].min(lower[0]), caps[1].min(lower[1])])
    }

    /// Brings a herd down to a cap that has been lowered, by those that nobody sees.
    fn cull(&mut self, sim: &mut Sim, spawner: &Spawner, herd: &mut Vec<EntityId>, most: u32) {
        let is_lowered =
            self.caps(spawner, sim.world_phase.unwrap_or_default())[1] < spawner.caps[1];
        let excess = herd.len().saturating_sub(most as usize) * usize::from(is_lowered);
        let is_unseen = |id: &mut EntityId| {
            sim.body(*id).is_some_and(|it| !is_in_view(sim, spawner.prefab, it.position))
        };
        for id in
            herd.extract_if(.., is_unseen).take(excess.min(MAX_GROUP as usize)).collect::<Vec<_>>()
        {
            self.end(sim, id);
        }
    }

    fn stock(&mut self, sim: &mut Sim, spawner: &Spawner, herd: &mut Vec<EntityId>, mut room: u32) {
        let stir = |seed: u64, byte: u8| Rng::with_seed(seed ^ u64::from(byte)).u64(..);
        let mut rng = Rng::with_seed(
            spawner
                .name
                .bytes()
                .fold(sim.config.seed ^ self.ticks << 20 ^ u64::from(sim.border.me.number), stir),
        );
        // No two sims stock the land around one player at once, as neither would count the other's.
        let mut players: Vec<_> = sim.onlookers().filter(|(id, _)| sim.owns(*id)).collect();
        players.sort_unstable_by_key(|(id, _)| *id);
        rng.shuffle(&mut players);
        let is_near = |(id, at): &(EntityId, Vec3)| {
            spawner.ground.is_none_or(|(middle, radius_m)| {
                (*at - middle).level_length()
                    <= radius_m + f64::from(sim.view_range_m(*id)) + MARGIN_M
            })
        };
        players.retain(is_near);
        for (player, from) in players.into_iter().take(PLAYERS_PER_ROUND) {
            let [cap, _] = self.caps(spawner, sim.phase_of(player));
            for _ in (0..TRIES_PER_PLAYER).filter(|_| cap > 0 && room >= spawner.group[0]) {
                self.work += WORK_PER_TRY;
                sim.look_as(None);
                let Some(home) =
                    spot(sim, spawner, (from, sim.view_range_m(player).into()), &mut rng)
                else {
                    continue;
                };
                let fits =
                    cap.saturating_sub(self.count_around(sim, spawner, herd, home)).min(room);
                let call = Call { names: &["at"], values: vec![home.into()], ..Call::default() };
                if fits >= spawner.group[0]
                    && spawner.suits.is_none_or(|it| self.run(sim, it, None, call).is_ok())
                {
                    let size = rng.u32(spawner.group[0]..=spawner.group[1].min(fits));
                    let born = self.bear_group(sim, spawner, home, size, &mut rng);
                    room -= born.len() as u32;
                    herd.extend(born);
                    break;
                }
            }
        }
    }

    /// Its own herd, whose newest the index lacks, and other sims'.
    fn count_around(&self, sim: &Sim, spawner: &Spawner, herd: &[EntityId], at: Vec3) -> u32 {
        let is_near = |other: &Vec3| (*other - at).level_length() <= spawner.area_m;
        let origin = self.rules.npcs.components.map(|it| it.origin);
        let ghosts = sim
            .border
            .is_shared
            .then(|| sim.index.entries_in(Block::around(at.x, at.z, [spawner.area_m; 2])));
        let ghosts = ghosts.into_iter().flatten().filter(|entry| {
            let values =
                origin.filter(|_| entry.is_ghost).and_then(|it| sim.get_before(entry.entity, it));
            matches!(values, Some([.., Value::Text(name)]) if *name == spawner.name)
        });
        let own = herd.iter().filter_map(|id| sim.body(*id));
        own.chain(ghosts.map(|it| it.body)).map(|it| it.position).filter(is_near).count() as u32
    }

    fn bear_group(
        &mut self,
        sim: &mut Sim,
        spawner: &Spawner,
        home: Vec3,
        size: u32,
        rng: &mut Rng,
    ) -> Vec<EntityId> {
        let hull = sim.path_walker(spawner.prefab);
        let around = (0..3 * MAX_GROUP).filter_map(|at| {
            let way = yaw::direction((at * 25_033) as u16, 0)
                * (HUDDLE_M + hull.radius_m)
                * f64::from(1 + at).sqrt();
            hull.footing(sim.scene(), home + way)
        });
        let around = around.filter(|at| {
            (at.y - home.y).abs() < 0.5 + (*at - home).level_length() / 3.0
                && !is_in_view(sim, spawner.prefab, *at)
        });
        let spots: Vec<_> = [home].into_iter().chain(around).take(size as usize).collect();
        let mut born = Vec::new();
        for at in spots.iter().filter(|_| spots.len() >= spawner.group[0] as usize) {
            let id = EntityId(sim.entities.next_id);
            let Ok(mut birth) =
                self.rules.conceive(id, spawner.prefab, &Spawn::new(), (*at, rng.u16(..)))
            else {
                continue;
            };
            let origin =
                vec![home.into(), born.first().copied().into(), spawner.name.as_str().into()];
            birth.components.extend(self.rules.npcs.components.map(|it| (it.origin, origin)));
            self.bear(sim, birth);
            self.herds.note(id, self.ticks);
            born.push(id);
        }
        born
    }
}

/// A random place for a group near a player, if the one that it tries will do.
fn spot(
    sim: &Sim,
    spawner: &Spawner,
    (player, view_m): (Vec3, f64),
    rng: &mut Rng,
) -> Option<Vec3> {
    let (walker, reach_m) = (sim.path_walker(spawner.prefab), view_m + MARGIN_M);
    let (middle, radius_m) =
        spawner.ground.filter(|(_, radius_m)| *radius_m < reach_m).unwrap_or((player, reach_m));
    let at = middle + yaw::direction(rng.u16(..), 0) * (radius_m * rng.f64().sqrt());
    let ground_m = sim.config.terrain.height_m(at.x, at.z);
    // Its own ground may be a floor of a building.
    let floor_m = spawner
        .ground
        .map_or(ground_m, |(own, _)| ground_m + own.y - sim.config.terrain.height_m(own.x, own.z));
    let at = walker
        .footing(sim.scene(), Vec3 { y: floor_m, ..at })
        .filter(|it| (it.y - floor_m).abs() < 1.0)?;
    let is_its_ground =
        spawner.ground.is_none_or(|(own, radius_m)| (at - own).level_length() <= radius_m);
    (is_its_ground
        && sim.governs(at)
        && sim.attention.at(at) != Regard::None
        && !is_in_view(sim, spawner.prefab, at))
    .then_some(at)
}

/// Whether any player would see one of a prefab there, whichever way it looked.
fn is_in_view(sim: &Sim, prefab: PrefabId, at: Vec3) -> bool {
    let (top, world) = (at.raised(sim.hull_of(prefab).height_m), sim.world());
    sim.onlookers().any(|(id, from)| {
        // An entity comes into a view a little beyond its range.
        let range_m = f64::from(world.schema.prefabs[prefab.index()].range_m)
            .min(sim.view_range_m(id).into())
            * 1.03
            + 4.0;
        let gap_m = (at - from).level_length();
        gap_m < NEAREST_M
            || (gap_m <= range_m
                && sim.scene().in_sight(
                    from.raised(world.motor.eye_m(false)),
                    top,
                    &mut Default::default(),
                ))
    })
}
