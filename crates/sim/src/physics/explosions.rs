//! Explosions. Each costs a ray or two for what it reaches, and clients hear of it as one event.

use throng_space::{Ray, Vec3, squares::Block};
use throng_wire::{EntityId, schema::BodyKind};

use crate::Sim;

/// The blast starts this far above its source, which may lie on the floor.
const LIFT_M: f64 = 0.15;
/// Things are thrown upwards as well as outwards, or friction would stop them at once.
const LOFT: f64 = 0.5;

/// `damage` and `push_m_per_s` are at the centre, and fade to nothing at the radius.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Explosion {
    pub radius_m: f64,
    pub damage: f64,
    pub push_m_per_s: f64,
    /// Who gets the credit.
    pub by: Option<EntityId>,
}

impl Sim {
    /// Pushes what it reaches, and gives each of those with the part of its force that it felt.
    pub(crate) fn explode(
        &mut self,
        source: EntityId,
        at: Vec3,
        explosion: &Explosion,
    ) -> Vec<(EntityId, f64)> {
        let ceiling =
            self.scene().strike(&Ray::between(at, at.raised(2.0 * LIFT_M)), |it| it == source);
        // Something that lies a little within the floor strikes that at once.
        let headroom_m = ceiling.map(|it| it.distance_m).filter(|metres| *metres > 0.0);
        let (at, radius_m) =
            (at.raised(headroom_m.map_or(LIFT_M, |it| it / 2.0)), explosion.radius_m);
        let (phase, mut reached) = (self.phase_of(source), Vec::new());
        let near = self.index.within(Block::around(at.x, at.z, [radius_m; 2]));
        for (_, entry) in near.filter(|(_, it)| phase.meets(it.identity.phase)) {
            let id = entry.identity.id;
            let Some(solid) = entry.solid.filter(|_| entry.is_obstacle() && id != source) else {
                continue;
            };
            let beside_m = solid.footprint(at.x, at.z).gap_m.max(0.0);
            let over_m = at.y - at.y.clamp(solid.at.y, solid.at.y + solid.height);
            let force = 1.0 - beside_m.hypot(over_m) / radius_m;
            let is_exposed = |part: f64| {
                let ray = Ray::between(at, solid.at.raised(solid.height * part));
                self.scene().strike(&ray, |cover| cover == id || cover == source).is_none()
            };
            if force > 0.0 && (is_exposed(0.5) || is_exposed(0.9)) {
                let way = (solid.middle() - at).unit().raised(LOFT).unit();
                reached.push((id, force, entry.kind, way));
            }
        }
        reached.sort_unstable_by_key(|(id, ..)| *id);
        for &(id, force, kind, way) in &reached {
            let moves = kind.has_motor() || kind == BodyKind::Dynamic;
            if moves && explosion.push_m_per_s != 0.0 {
                let change = way * (force * explosion.push_m_per_s);
                match self.owns(id) {
                    true => self.push(id, change),
                    false => self.border.pushes.push((id, change)),
                }
            }
        }
        reached.into_iter().map(|(id, force, ..)| (id, force)).collect()
    }
}
