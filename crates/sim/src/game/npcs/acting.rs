//! What a handler does with an NPC: sending it on a walk, and asking where it belongs.

use throng_ai::cover::cover;
use throng_space::Vec3;
use throng_wire::{EntityId, Value, schema::BodyKind};

use crate::{
    Sim,
    game::{
        Fault, Game, MessageId, Turn,
        fault::within,
        turn::{Effect, point},
    },
    walking::{MAX_POINTS, Manner, Target, Walk, Walking},
};

const MAX_WITHIN_M: f64 = 500.0;
const MAX_COVER_M: f64 = 24.0;
const WORK_PER_SPOT: u64 = 40;

impl Turn<'_> {
    /// Sends its own walker on a walk, in place of any other. [`MessageId::WALKED`] tells how that ends.
    pub fn walk(&mut self, mut walk: Walk) -> Result<(), Fault> {
        self.require_walker()?;
        within("within_m", walk.within_m, 0.0..=MAX_WITHIN_M)?;
        within("speed_m_per_s", walk.speed_m_per_s, 0.0..=30.0)?;
        within("pause_s", walk.pause_s, 0.0..=3600.0)?;
        within("place", walk.place.into(), 0.0..=4.0)?;
        if walk.onward.len() >= MAX_POINTS.into() {
            return Err(Fault::new(format!("a walk goes `along` at most {MAX_POINTS} points")));
        }
        if walk.repeats && walk.manner != Manner::Along {
            return Err(Fault::new("only a walk `along` some points `repeats`"));
        }
        walk.onward.iter().try_for_each(|at| point(*at).map(drop))?;
        match walk.target {
            Target::Point(at) => drop(point(at)?),
            Target::Entity(id) if id == self.me()? => {
                return Err(Fault::new("a walker cannot be its own target"));
            }
            // Those that are spawned together have ids in a row.
            Target::Entity(id) if walk.manner == Manner::Beside && walk.place == 0 => {
                walk.place = 1 + (self.me()?.0.wrapping_sub(id.0 + 1) % 4) as u16;
            }
            Target::Entity(_) => {}
        }
        self.request(Effect::Walk(Some(walk.into())))
    }

    /// Ends its own walker's walk.
    pub fn halt(&mut self) -> Result<(), Fault> {
        self.require_walker()?;
        self.request(Effect::Walk(None))
    }

    /// How its own entity's walk is going.
    pub fn walking(&self) -> Walking {
        self.current_walk().1
    }

    /// Where an NPC was made, or for one of a spawner's groups where that was.
    pub fn home(&self, id: EntityId) -> Result<Option<Vec3>, Fault> {
        Ok(if let Some([Value::Vector(at), ..]) = self.origin_of(id)? { Some(*at) } else { None })
    }

    /// The first of the group that a spawner made it in, unless that is itself or is gone.
    pub fn leader(&self, id: EntityId) -> Result<Option<EntityId>, Fault> {
        Ok(match self.origin_of(id)? {
            Some([_, Value::Entity(leader), _]) => leader.filter(|it| self.exists(*it)),
            _ => None,
        })
    }

    /// The nearest spot within a radius of its own entity in which that is hidden from an eye.
    pub fn cover(&self, eye: Vec3, radius_m: f64) -> Result<Option<Vec3>, Fault> {
        let (own, sim) = (self.own()?, self.sim());
        let walker = sim.path_walker(own.prefab());
        let radius_m = within("radius_m", radius_m, 0.0..=MAX_COVER_M)?;
        let (spot, tried) =
            cover(sim.scene(), &walker, walker.height_m, (own.position(), radius_m), point(eye)?);
        self.spend(WORK_PER_SPOT * tried).map(|()| spot)
    }

    pub(super) fn walks_begun(&self) -> usize {
        self.effects().iter().filter(|effect| matches!(effect, Effect::Walk(_))).count()
    }

    pub(super) fn has_walk_ended(&self) -> bool {
        let (walk, walking) = self.current_walk();
        walk.is_none_or(|walk| walk.ends() && walking == Walking::Arrived)
    }

    fn current_walk(&self) -> (Option<Walk>, Walking) {
        let kept = self.entity_id().map(|me| self.sim().walk_of(me)).unwrap_or_default();
        let drafted = self.effects().iter().rev().find_map(|effect| match effect {
            Effect::Walk(walk) => Some(walk.as_deref()),
            _ => None,
        });
        match drafted {
            Some(None) => (None, Walking::Idle),
            Some(Some(walk)) if kept.0.as_ref() != Some(walk) => {
                (Some(walk.clone()), Walking::Moving)
            }
            _ => kept,
        }
    }

    fn origin_of(&self, id: EntityId) -> Result<Option<&[Value]>, Fault> {
        let (entity, components) = (self.entity(id)?, self.rules().npcs.components);
        Ok(components.and_then(|it| entity.values(it.origin)))
    }

    fn require_walker(&self) -> Result<(), Fault> {
        self.require(&[BodyKind::Walker], "only a walker can `walk`")
            .map_err(|it| it.with_help("give its prefab `walker = {}`"))
    }
}

impl Game {
    /// The walk that it is on already goes on, and if that has ended it is told so again.
    pub(in crate::game) fn begin_walk(&mut self, sim: &mut Sim, id: EntityId, walk: Option<Walk>) {
        match sim.walk_of(id) {
            (old, _) if old != walk => {
                sim.set_walk(id, walk);
                self.touch_saved(sim, id);
            }
            (Some(old), walking)
                if walking == Walking::Blocked || (old.ends() && walking == Walking::Arrived) =>
            {
                self.notify(sim, id, MessageId::WALKED, vec![(walking == Walking::Arrived).into()])
            }
            _ => {}
        }
    }

    /// For an entity that has just been made.
    pub(in crate::game) fn settle_npc(&self, sim: &mut Sim, id: EntityId, at: Vec3) {
        let is_npc = sim.prefab_of(id).is_some_and(|it| sim.traits[it.index()].is_npc);
        if let (Some(components), Ok(entity), true) =
            (self.rules.npcs.components, sim.entities.find(id), is_npc)
            && sim.get(id, components.origin).is_none()
        {
            sim.store(
                entity,
                components.origin,
                Some(vec![at.into(), Value::Entity(None), "".into()]),
            );
        }
    }
}
