//! Fingerprints: a hash of all that a tick changed, and enough about each change to say where two runs part.

use serde::{Deserialize, Serialize};
use throng_space::{Body, Vec3};
use throng_wire::{ComponentId, EntityId, Value};

use crate::{Sim, border::Ghost, components::Values, entities::Named};

const BODY_FIELDS: [&str; 4] = ["position", "velocity", "yaw", "gait"];

/// Two runs that begin alike and have the same fingerprint on every tick have the same state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub hash: u64,
    /// Unset if there were too many.
    marks: Option<Vec<Mark>>,
}

/// Up to four fields of one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Mark {
    entity: EntityId,
    /// With the first field's position in it. Unset, it is of the body.
    component: Option<(ComponentId, u8)>,
    hashes: [u16; 4],
}

/// Where a run first differs from its recording.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub entity: Option<EntityId>,
    pub prefab: Option<String>,
    pub field: Option<String>,
}

#[derive(Default)]
pub struct Fingerprinting {
    /// Unset, none are taken.
    pub most_marks: Option<usize>,
    pub newest: Fingerprint,
}

#[inline]
fn mix(hash: u64, bits: u64) -> u64 {
    (hash.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn of_vector(Vec3 { x, y, z }: Vec3) -> u64 {
    mix(mix(mix(1, x.to_bits()), y.to_bits()), z.to_bits())
}

#[inline]
fn of_body(Body { position, velocity, yaw, grounded, gait }: &Body) -> [u64; 4] {
    let stance = gait.support as u64 | u64::from(gait.crouched) << 4 | u64::from(*grounded) << 5;
    let pace = [gait.dash_wait_ticks, gait.speed, gait.heading]
        .iter()
        .fold(stance, |all, it| all << 16 | u64::from(*it));
    [of_vector(*position), of_vector(*velocity), mix(1, (*yaw).into()), mix(1, pace)]
}

fn of_value(value: &Value) -> u64 {
    match value {
        Value::Bool(flag) => mix(2, (*flag).into()),
        Value::Int(n) => mix(3, *n as u64),
        Value::Number(x) => mix(4, x.to_bits()),
        Value::Text(text) => text.bytes().map(u64::from).fold(mix(5, 0), mix),
        Value::Entity(id) => mix(6, id.map_or(0, |id| id.0)),
        Value::Vector(vector) => of_vector(*vector),
        Value::List(items) => items.iter().map(of_value).fold(mix(7, 0), mix),
        Value::Map(pairs) => {
            pairs.iter().flat_map(|(a, b)| [a, b]).map(of_value).fold(mix(8, 0), mix)
        }
        Value::Record(fields) => fields.iter().map(|(_, it)| of_value(it)).fold(mix(9, 0), mix),
        _ => 0,
    }
}

impl Fingerprint {
    #[inline]
    fn add(
        &mut self,
        entity: EntityId,
        component: Option<(ComponentId, u8)>,
        hashes: [u64; 4],
        most: usize,
    ) {
        let [a, b, c, d] = hashes;
        let own = a ^ b.rotate_left(16) ^ c.rotate_left(32) ^ d.rotate_left(48);
        self.hash =
            mix(self.hash, own ^ entity.0 ^ component.map_or(0, |(id, _)| u64::from(id.0) << 48));
        match &mut self.marks {
            Some(marks) if marks.len() < most => {
                marks.push(Mark { entity, component, hashes: hashes.map(|it| (it >> 48) as u16) })
            }
            marks => *marks = None,
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.marks.as_ref().map_or(0, Vec::len) * size_of::<Mark>()
    }
}

impl Sim {
    /// From now on each tick leaves one, with marks unless it has more than so many.
    pub fn take_fingerprints(&mut self, most_marks: Option<usize>) {
        self.fingerprinting.most_marks = most_marks;
    }

    /// That of the last tick.
    pub fn fingerprint(&mut self) -> Fingerprint {
        std::mem::take(&mut self.fingerprinting.newest)
    }

    pub(crate) fn leave_fingerprint(&mut self) {
        let Some(most) = self.fingerprinting.most_marks else { return };
        let entities = &mut self.entities;
        let counts = [self.tick.0.into(), entities.next_id, entities.by_id.len() as u64];
        let marks = Some(Vec::with_capacity(self.index.awake.len().min(most)));
        let mut print = Fingerprint { hash: counts.into_iter().fold(0, mix), marks };
        for (_, awake, placed, named, _, published) in entities.shown.iter(&entities.ecs) {
            if !awake.is_asleep() && !published.is_ghost {
                print.add(named.0.id, None, of_body(&placed.body), most);
            }
        }
        for &(entity, component) in &entities.changes.order {
            let Some(it) =
                entities.ecs.get_entity(entity).ok().filter(|it| !it.contains::<Ghost>())
            else {
                continue;
            };
            let Some((named, values)) = it.get::<Named>().zip(it.get::<Values>()) else { continue };
            let values = values.get(component);
            let fields = values.unwrap_or_default();
            for first in (0..fields.len().max(1)).step_by(4) {
                let absent = mix(1, values.is_some().into());
                let hashes = [0, 1, 2, 3].map(|at| fields.get(first + at).map_or(absent, of_value));
                print.add(named.0.id, Some((component, first as u8)), hashes, most);
            }
        }
        self.fingerprinting.newest = print;
    }

    /// Nothing if they are the same.
    pub fn compare(&self, recorded: &Fingerprint, own: &Fingerprint) -> Option<Difference> {
        if recorded.hash == own.hash {
            return None;
        }
        let Some((theirs, ours)) = recorded.marks.as_ref().zip(own.marks.as_ref()) else {
            return Some(Difference::default());
        };
        let name = |it: &Mark| (it.entity, it.component.map(|(id, first)| (id.0, first)));
        let [by_them, by_us] = [theirs, ours].map(|all| {
            all.iter().map(|it| (name(it), it.hashes)).collect::<std::collections::BTreeMap<_, _>>()
        });
        let mut all =
            ours.iter().map(|it| (it, &by_them)).chain(theirs.iter().map(|it| (it, &by_us)));
        let first = all.find_map(|(mark, other)| match other.get(&name(mark)) {
            Some(hashes) => Some((mark, (0..4).find(|at| hashes[*at] != mark.hashes[*at])?)),
            None => Some((mark, 0)),
        });
        Some(first.map_or_else(Difference::default, |(mark, at)| self.difference(mark, at)))
    }

    fn difference(&self, mark: &Mark, at: usize) -> Difference {
        let schema = &self.config.world.schema;
        let field = match mark.component {
            None => Some(BODY_FIELDS[at].into()),
            Some((component, first)) => schema.component(component).ok().map(|it| {
                let field = it.shape.fields.get(usize::from(first) + at);
                field.map_or(it.shape.name.clone(), |field| {
                    format!("{}.{}", it.shape.name, field.name)
                })
            }),
        };
        let prefab = self.prefab_of(mark.entity).map(|it| schema.prefabs[it.index()].name.clone());
        Difference { entity: Some(mark.entity), prefab, field }
    }
}
