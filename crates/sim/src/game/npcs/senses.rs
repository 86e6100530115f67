//! Sight and hearing. The rays of all who think on a tick are gathered first, and cast together.

use std::collections::BTreeMap;

use throng_space::{
    Ray, Vec3,
    squares::{self, Block},
    yaw,
};
use throng_wire::{
    ComponentId, EntityId, FromValue, PrefabId, Value, frame::Visibility, schema::BodyKind,
};

use crate::{
    Sim,
    game::{Fault, Field, Game, Rules, Senses, Turn, fault::within, turn::Effect},
    index::Entry,
};

const MAX_SEEN: usize = 8;
/// What is this near is noticed on any side.
const TOUCH_M: f64 = 2.0;
/// Eyes are this far up a body, and look at the same height of another.
const EYE: f64 = 0.85;
const KIND_BYTES: u16 = 32;
const WORK_PER_LOOK: u64 = 15;
const WORK_PER_RAY: u64 = 15;
const WORK_PER_HEARER: u64 = 10;

/// A prefab's senses, checked.
pub struct Sensing {
    sight_m: f64,
    /// The cosine of half the cone.
    least_cos: f64,
    hearing_m: f64,
    memory_s: f64,
    /// By prefab.
    notices: Vec<bool>,
}

/// Something that an NPC has heard.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    pub kind: String,
    pub at: Vec3,
    pub source: Option<EntityId>,
}

/// One ray of the batch.
struct Glance {
    ray: Ray,
    seer: EntityId,
    target: EntityId,
    is_clear: bool,
}

/// Whom it sees or lately saw, nearest first, and since when each of those has been out of sight.
pub fn sight_fields() -> [(&'static str, Field); 2] {
    let (most, time) = (MAX_SEEN as u16, Field::number(0.0, 1e12, 0.01));
    [
        ("seen", Field::list(Field::entity(), most)),
        ("lost_s", Field::map(Field::entity(), time, most)),
    ]
}

pub fn noise_fields() -> [(&'static str, Field); 4] {
    let time = ("time_s", Field::number(0.0, 1e12, 0.01));
    [
        ("kind", Field::text(KIND_BYTES)),
        ("at", Field::position()),
        ("source", Field::entity()),
        time,
    ]
}

fn eye_of(entry: &Entry) -> Vec3 {
    entry.body.position.raised(entry.solid.map_or(1.0, |solid| solid.height * EYE))
}

impl Rules {
    pub(super) fn sensing(&self, senses: &Senses) -> Result<Sensing, Fault> {
        let range = |name, given: Option<f64>, usual: f64| {
            within(name, given.unwrap_or(usual.min(self.reach_m)), 0.0..=self.reach_m).map_err(
                |it| it.with_help("nothing reaches farther than `world.reach_m` in world.toml"),
            )
        };
        let is_noticed = |prefab: PrefabId| match &senses.notices {
            Some(bases) => bases.iter().any(|base| self.extends(prefab, *base)),
            None => self.blueprints[prefab.index()].traits.body == BodyKind::Avatar,
        };
        let half =
            within("sight_degrees", senses.sight_degrees.unwrap_or(140.0), 0.0..=360.0)? / 2.0;
        Ok(Sensing {
            sight_m: range("sight_m", senses.sight_m, 25.0)?,
            least_cos: yaw::sin_cos(yaw::from_radians(half.to_radians())).1,
            hearing_m: range("hearing_m", senses.hearing_m, 40.0)?,
            memory_s: within("memory_s", senses.memory_s.unwrap_or(3.0), 0.0..=600.0)?,
            notices: (0..self.blueprints.len() as u16).map(|id| is_noticed(PrefabId(id))).collect(),
        })
    }

    pub(super) fn senses_of(&self, prefab: PrefabId) -> Option<&Sensing> {
        self.npcs.thinker(prefab)?.senses.as_ref()
    }
}

impl Game {
    /// Updates the sight of the first of some thinkers, as far as the work goes, and says of how many.
    pub(super) fn sense(&mut self, sim: &mut Sim, thinkers: &[EntityId], most_work: u64) -> usize {
        let Some(sight) = self.rules.npcs.components.map(|it| it.sight) else { return 0 };
        let (mut glances, mut count) = (Vec::new(), 0);
        while count < thinkers.len() && self.work < most_work {
            self.work += self.glance_round(sim, thinkers[count], sight, &mut glances).unwrap_or(0);
            count += 1;
        }
        cast(sim, &mut glances);
        let (time_s, mut left) =
            (self.books.age_s + self.ticks as f64 * sim.tick_s(), &glances[..]);
        for &id in &thinkers[..count] {
            let (own, others) = left.split_at(left.iter().take_while(|it| it.seer == id).count());
            self.note_sight(sim, (id, sight), own, time_s);
            left = others;
        }
        count
    }

    /// Adds a ray to each of the nearest that are in its cone, or that it has its eye on. Gives the work.
    fn glance_round(
        &self,
        sim: &Sim,
        seer: EntityId,
        sight: ComponentId,
        glances: &mut Vec<Glance>,
    ) -> Option<u64> {
        let own = sim.entry_of(seer)?;
        let senses = self.rules.senses_of(own.identity.prefab).filter(|it| it.sight_m > 0.0)?;
        let (at, facing, first) =
            (own.body.position, yaw::direction(own.body.yaw, 0), glances.len());
        let known =
            if let Some([Value::List(seen), _]) = sim.get(seer, sight) { &seen[..] } else { &[] };
        let mut looked_at = (senses.sight_m / 4.0).powi(2) as u64 / 2;
        for (_, other) in sim.index.within(Block::around(at.x, at.z, [senses.sight_m; 2])) {
            looked_at += 1;
            let (identity, way) = (&other.identity, other.body.position - at);
            let is_in_cone = |gap_m: f64| {
                gap_m <= TOUCH_M
                    || way.x * facing.x + way.z * facing.z >= senses.least_cos * gap_m
                    || known.contains(&identity.id.into())
            };
            let is_there = || {
                sim.traits[identity.prefab.index()].collider.is_none()
                    && other.kind != BodyKind::Avatar
                    || other.solid.is_some()
            };
            if senses.notices.get(identity.prefab.index()) == Some(&true)
                && identity.id != seer
                && identity.visibility != Visibility::Nobody
                && identity.phase.meets(own.identity.phase)
                && way.length() <= senses.sight_m
                && is_there()
                && is_in_cone(way.level_length())
            {
                let ray = Ray::between(eye_of(own), eye_of(other));
                glances.push(Glance { ray, seer, target: identity.id, is_clear: false });
            }
        }
        glances[first..].sort_unstable_by(|a, b| {
            a.ray.length_m.total_cmp(&b.ray.length_m).then(a.target.cmp(&b.target))
        });
        glances.truncate(first + MAX_SEEN);
        Some(WORK_PER_LOOK + looked_at / 2 + WORK_PER_RAY * (glances.len() - first) as u64)
    }

    fn note_sight(
        &self,
        sim: &mut Sim,
        (id, sight): (EntityId, ComponentId),
        glances: &[Glance],
        time_s: f64,
    ) -> Option<()> {
        let memory_s = self.rules.senses_of(sim.prefab_of(id)?)?.memory_s;
        let mut seen: Vec<_> =
            glances.iter().filter(|it| it.is_clear).map(|it| Some(it.target)).collect();
        let (before, mut lost) = (sim.get(id, sight), BTreeMap::new());
        if let Some([was_seen, was_lost]) = before {
            let since = BTreeMap::<Option<EntityId>, f64>::from_value(was_lost)?;
            for other in Vec::<Option<EntityId>>::from_value(was_seen)? {
                let lost_s = since.get(&other).copied().unwrap_or(time_s);
                if seen.len() < MAX_SEEN && !seen.contains(&other) && time_s - lost_s < memory_s {
                    seen.push(other);
                    lost.insert(other, lost_s);
                }
            }
        }
        let after = (!seen.is_empty()).then(|| vec![seen.into(), lost.into()]);
        if after.as_deref() != before {
            sim.store(sim.entities.find(id).ok()?, sight, after);
        }
        Some(())
    }

    /// Tells each NPC that is in earshot.
    pub(in crate::game) fn spread_noise(
        &mut self,
        sim: &Sim,
        source: EntityId,
        noise: Vec<Value>,
        radius_m: f64,
    ) {
        let (Some(message), [_, Value::Vector(at), ..]) = (self.rules.npcs.noise, &noise[..])
        else {
            return;
        };
        let hears = |entry: &&Entry| {
            let gap_m = (entry.body.position - *at).length();
            self.rules
                .senses_of(entry.identity.prefab)
                .is_some_and(|it| gap_m <= it.hearing_m.min(radius_m))
                && entry.identity.id != source
                && entry.identity.phase.meets(sim.phase_of(source))
        };
        let near = sim.index.entries_in(Block::around(at.x, at.z, [radius_m; 2]));
        for id in near.filter(hears).map(|it| it.identity.id).collect::<Vec<_>>() {
            self.work += WORK_PER_HEARER;
            self.notify(sim, id, message, noise.clone());
        }
    }
}

/// Rays that start together meet the same solids, so they are cast square by square.
fn cast(sim: &mut Sim, glances: &mut [Glance]) {
    let mut order: Vec<_> = glances.iter_mut().collect();
    order.sort_by_key(|it| squares::containing(it.ray.from.x, it.ray.from.z));
    for Glance { ray, seer, target, is_clear } in order {
        sim.look_as(Some(*seer));
        *is_clear = sim.scene().strike(ray, |id| id == *seer || id == *target).is_none();
    }
}

impl Turn<'_> {
    /// Those that its own entity sees, nearest first, and then those that it has lately lost sight of.
    pub fn sees_all(&self, prefab: Option<PrefabId>) -> Result<Vec<EntityId>, Fault> {
        let (_, components) = self.own_senses()?;
        let seen = self
            .own()?
            .values(components.sight)
            .and_then(|it| Vec::<Option<EntityId>>::from_value(it.first()?));
        let is_wanted = |id: &EntityId| {
            self.find(*id).is_some_and(|it| prefab.is_none_or(|prefab| it.is(prefab)))
        };
        Ok(seen.into_iter().flatten().flatten().filter(is_wanted).collect())
    }

    /// The last noise that its own entity heard, if it still remembers that.
    pub fn hears(&self) -> Result<Option<Noise>, Fault> {
        let (senses, components) = self.own_senses()?;
        Ok(match self.own()?.values(components.hearing) {
            Some(
                [
                    Value::Text(kind),
                    Value::Vector(at),
                    Value::Entity(source),
                    Value::Number(time_s),
                ],
            ) if self.time_s() - time_s <= senses.memory_s.max(1.0) => Some(Noise {
                kind: kind.clone(),
                at: *at,
                source: source.filter(|it| self.exists(*it)),
            }),
            _ => None,
        })
    }

    /// Makes a noise where its own entity is, for NPCs to hear. Players hear events.
    pub fn noise(&mut self, kind: &str, radius_m: f64) -> Result<(), Fault> {
        let radius_m = within("radius_m", radius_m, 0.0..=f64::INFINITY)?.min(self.rules().reach_m);
        if kind.len() > KIND_BYTES.into() {
            return Err(Fault::new(format!("a noise's `kind` is at most {KIND_BYTES} bytes")));
        }
        self.spend((radius_m / 4.0).powi(2) as u64)?;
        let noise = vec![
            kind.into(),
            self.own()?.position().into(),
            self.me()?.into(),
            self.time_s().into(),
        ];
        self.request(Effect::Noise(noise, radius_m))
    }

    pub(super) fn hear(&mut self, hearing: ComponentId) -> Result<(), Fault> {
        self.write(hearing, Some(self.values().to_vec()))?;
        self.request(Effect::Startle)
    }

    fn own_senses(&self) -> Result<(&Sensing, super::declaring::Components), Fault> {
        let rules = self.rules();
        rules.senses_of(self.own()?.prefab()).zip(rules.npcs.components).ok_or_else(|| {
            Fault::new("this entity has no senses").with_help("give its prefab `senses = {}`")
        })
    }
}
