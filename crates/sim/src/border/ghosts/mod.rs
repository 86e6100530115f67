//! Ghosts: exact copies, for reading only, of the entities that other sims have near this one's sectors.

mod sharing;

use std::{sync::Arc, time::Duration};

use bevy_ecs::{component::Component, entity::Entity};
use serde::{Deserialize, Serialize};
use throng_ai::steering::Demeanour;
use throng_space::Body;
use throng_wire::{
    ComponentId, EntityId, Malformed, Tick, Value,
    chart::SimId,
    frame::Identity,
    input::Input,
    motion::Motion,
    packed,
    schema::{self, BodyKind, Schema},
    state::MotorState,
};

use super::{Grave, Heading, Whereabouts};
use crate::{
    Sim,
    components::Values,
    entities::{Awake, Named, Placed},
    publish::Published,
    sight::ViewRange,
    tiers::References,
};

/// After a sim is lost, those of its entities that will be made again stay readable for this long.
const MOURNING: Duration = Duration::from_secs(4);

#[derive(Component, Default, Serialize, Deserialize)]
pub struct Ghost {
    pub owner: SimId,
    /// The tick from which that is known to have had it, and the roll on which it last said so.
    pub since: Tick,
    pub roll: u32,
    pub input: Option<Input>,
    pub demeanour: Option<Demeanour>,
}

/// An entity that has just been published.
pub struct Stirred {
    pub entity: Entity,
    /// The tiers whose references were replaced, if a shot may claim it.
    pub replaced: u8,
    pub is_renamed: bool,
}

/// All that can be read of an entity.
#[derive(Serialize, Deserialize)]
pub struct Likeness {
    pub identity: Identity,
    parent: Option<Identity>,
    pub body: Body,
    awake: Awake,
    components: Vec<(ComponentId, Vec<Value>)>,
    references: References,
    view_m: Option<u16>,
    input: Option<Input>,
    pub vehicle: Option<EntityId>,
}

/// Most of what moves is on a motor's grid, which takes a third of the bytes.
#[derive(Serialize, Deserialize)]
enum Pose {
    Plain([i64; 2], [i32; 2], u16),
    Motor(MotorState, u16),
    Free(Body),
}

#[derive(Serialize, Deserialize)]
struct Step {
    pose: Pose,
    input: Option<Input>,
    vehicle: Option<EntityId>,
    has_leapt: bool,
    /// Each with its tiers, and its age.
    references: Vec<(u8, Motion, u8)>,
}

#[derive(Serialize, Deserialize)]
enum News {
    Whole(Box<Likeness>),
    Moved(EntityId, Step),
    Changed(EntityId, ComponentId, Option<Vec<Value>>),
    /// A walker's, which changes while it stands in a queue too.
    Intends(EntityId, Option<Demeanour>),
    /// It is out of the band, or out of memory.
    Left(EntityId),
    Ended(EntityId),
}

impl Sim {
    pub(crate) fn handle_news(
        &mut self,
        heading: Heading,
        bytes: &mut &[u8],
    ) -> Result<(), Malformed> {
        match packed::take(bytes)? {
            News::Whole(likeness) => self.take_in_ghost(heading, *likeness),
            News::Moved(id, step) => drop(self.move_ghost(heading, id, step)),
            News::Changed(id, component, values) => self
                .ghost_of(heading.from, id)
                .into_iter()
                .for_each(|it| self.imprint(it, id, component, values.clone())),
            News::Intends(id, demeanour) => {
                let ghost = self.ghost_of(heading.from, id);
                ghost
                    .and_then(|it| self.entities.ecs.get_mut::<Ghost>(it))
                    .into_iter()
                    .for_each(|mut it| it.demeanour = demeanour)
            }
            News::Left(id) => self.part_with_ghost(heading, id, false),
            News::Ended(id) => self.part_with_ghost(heading, id, true),
        }
        Ok(())
    }

    fn ghost_of(&self, owner: SimId, id: EntityId) -> Option<Entity> {
        let entity = *self.entities.ghosts.get(&id)?;
        (self.entities.ecs.get::<Ghost>(entity)?.owner == owner).then_some(entity)
    }

    /// An entity's owners speak in turn, but on links of their own.
    fn is_outdated(&mut self, Heading { from, tick, .. }: Heading, id: EntityId) -> bool {
        if self.owns(id) {
            return true;
        }
        let is_news = self.border.learn(id, Whereabouts { sim: from, as_of: tick });
        match self.entities.seen::<Ghost>(id) {
            Some(ghost) => {
                tick.since(ghost.since) < 0 && !self.border.chart().has_fallen(ghost.owner.number)
            }
            None => !is_news,
        }
    }

    fn take_in_ghost(&mut self, heading: Heading, likeness: Likeness) {
        let id = likeness.identity.id;
        if self.is_outdated(heading, id) {
            return;
        }
        let ghost = Ghost {
            owner: heading.from,
            since: heading.tick,
            roll: heading.roll,
            input: likeness.input,
            demeanour: None,
        };
        let entity = self.take_on(likeness, heading.tick);
        self.haunt(id, entity, ghost);
        if self.entities.ecs.get::<Published>(entity).is_some_and(|it| it.listing.is_some()) {
            // A gateway may hear of its arrival later than this sim has.
            self.border
                .husks
                .push_back((self.tick + i32::from(self.world().tick_rate) / 3 + 1, id));
        }
    }

    pub(super) fn haunt(&mut self, id: EntityId, entity: Entity, ghost: Ghost) {
        let mut found = self.entities.ecs.entity_mut(entity);
        if let Some(mut it) = found.insert(ghost).get_mut::<Published>() {
            it.is_ghost = true;
        }
        self.border
            .ghost_players
            .extend(found.get::<Named>().and_then(|it| it.0.owner).filter(|it| *it == id));
        self.entities.ghosts.insert(id, entity);
    }

    /// Makes an entity as it is described, out of its ghost if there is one.
    pub(super) fn take_on(&mut self, likeness: Likeness, tick: Tick) -> Entity {
        let Likeness {
            identity, parent, body, awake, components, references, view_m, vehicle, ..
        } = likeness;
        let (id, ecs) = (identity.id, &mut self.entities.ecs);
        let entity = self.entities.ghosts.get(&id).copied().unwrap_or_else(|| {
            let placed = Placed { body, falls: false, entry: None };
            ecs.spawn((Named(identity), placed, awake, Values::default(), Published::default()))
                .id()
        });
        let trail_ticks = self.publisher.trail_ticks;
        if let Ok((_, mut stir, mut placed, _, _, mut published)) =
            self.entities.shown.get_mut(ecs, entity)
        {
            // Whatever else, the index has to see it once.
            (placed.body, *stir) = (body, awake.briefly());
            let old = std::mem::replace(&mut published.references, references);
            let replaced = old.differences(&published.references);
            if placed.entry.is_some() && replaced != 0 && self.publisher.has_aim {
                published.trail.record(tick, &old, replaced, trail_ticks);
            }
            published.parent = parent;
        }
        let mut found = ecs.entity_mut(entity);
        found.insert(Named(identity));
        match view_m {
            Some(view_m) => drop(found.insert(ViewRange(view_m))),
            None => drop(found.remove::<ViewRange>()),
        }
        let attachment = components.iter().find(|(component, _)| *component == Schema::ATTACHMENT);
        self.entities
            .attachments
            .note(id, attachment.and_then(|(_, values)| schema::attachment(values)));
        self.entities.attachments.note_vehicle(id, vehicle);
        found
            .get_mut::<Values>()
            .into_iter()
            .zip([components])
            .for_each(|(mut it, new)| it.current = new);
        self.entities.dormant.remove(&id);
        entity
    }

    fn move_ghost(
        &mut self,
        Heading { from, tick, .. }: Heading,
        id: EntityId,
        step: Step,
    ) -> Option<()> {
        let (entity, terrain) = (*self.entities.ghosts.get(&id)?, &self.config.terrain);
        let (mut ghost, mut placed, mut awake, mut published) =
            self.entities.haunted.get_mut(&mut self.entities.ecs, entity).ok()?;
        if ghost.owner != from {
            return None;
        }
        let body = match step.pose {
            Pose::Plain([x, z], [along_x, along_z], yaw) => {
                let (position, velocity) = ([x, 0, z], [along_x, 0, along_z]);
                Body::from_state(
                    &MotorState { position, velocity, grounded: true, gait: Default::default() },
                    yaw,
                    terrain,
                )
            }
            Pose::Motor(state, yaw) => Body::from_state(&state, yaw, terrain),
            Pose::Free(body) => body,
        };
        if placed.body.gait.vehicle.or(body.gait.vehicle).is_some() {
            self.entities.attachments.note_vehicle(id, step.vehicle);
        }
        placed.move_to(body, &mut awake);
        ghost.input = step.input;
        if step.has_leapt {
            published.trail.break_off(tick);
        }
        let Published { references, trail, .. } = &mut *published;
        let replaced = step.references.iter().fold(0, |all, (tiers, ..)| all | tiers);
        if replaced != 0 {
            trail.record(tick, references, replaced, self.publisher.trail_ticks);
        }
        for (tiers, motion, age) in step.references {
            references.set(tiers, motion, tick - age.into());
        }
        Some(())
    }

    fn imprint(
        &mut self,
        entity: Entity,
        id: EntityId,
        component: ComponentId,
        values: Option<Vec<Value>>,
    ) {
        if component == Schema::ATTACHMENT {
            self.entities.attachments.note(id, values.as_deref().and_then(schema::attachment));
        }
        if [Schema::INTANGIBLE, Schema::TILT].contains(&component) {
            self.entities.wake(entity);
        }
        self.entities
            .ecs
            .get_mut::<Values>(entity)
            .into_iter()
            .zip([values])
            .for_each(|(mut it, new)| it.set(component, new));
    }

    fn part_with_ghost(&mut self, heading: Heading, id: EntityId, has_ended: bool) {
        if self.is_outdated(heading, id) {
            return;
        }
        if has_ended {
            let is_final = self
                .seen_prefab(id)
                .is_some_and(|it| self.traits[it.index()].body != BodyKind::Avatar);
            self.border.graves.insert(id, Grave { since: heading.tick, is_final });
        }
        self.dispel(id);
    }

    pub(crate) fn dispel(&mut self, id: EntityId) {
        let Some(entity) = self.entities.ghosts.remove(&id) else { return };
        self.border.ghost_players.remove(&id);
        self.entities.attachments.note(id, None);
        self.entities.attachments.note_vehicle(id, None);
        self.hide(id, entity);
        self.entities.ecs.despawn(entity);
    }

    /// A sim has been lost. Whoever has an entity now will say so, and the ghosts of the rest go.
    pub(super) fn mourn(&mut self) {
        self.border.sweep_at = Some(self.border.clock + MOURNING);
        for id in self.ghosts_where(|ghost| self.border.chart().has_fallen(ghost.owner.number)) {
            let (entity, prefab) = (self.entities.ghosts[&id], self.seen_prefab(id));
            match prefab.map(|prefab| self.traits[prefab.index()].body) {
                Some(BodyKind::Projectile) => self.dispel(id),
                _ => self.entities.halt(entity),
            }
        }
    }

    pub(super) fn sweep_ghosts(&mut self) {
        while let Some((_, id)) =
            self.border.husks.pop_front_if(|(at, _)| self.tick.since(*at) >= 0)
        {
            // One that has come and gone again since is a newer husk.
            let is_told = self
                .entities
                .seen::<Ghost>(id)
                .is_some_and(|ghost| self.tick.since(ghost.since) > 2);
            let entity = self.entities.ghosts.get(&id).filter(|_| is_told);
            let published =
                entity.and_then(|entity| self.entities.ecs.get_mut::<Published>(*entity));
            if let Some(it) = published.and_then(|mut it| it.listing.take()) {
                self.publisher.cells.unlist(it);
            }
        }
        if self.border.sweep_at.take_if(|at| self.border.clock >= *at).is_some() {
            for id in self.ghosts_where(|ghost| ghost.roll < self.border.chart().roll) {
                self.dispel(id);
            }
        }
    }

    fn ghosts_where(&self, wanted: impl Fn(&Ghost) -> bool) -> Vec<EntityId> {
        let is_wanted = |id: &EntityId| self.entities.seen(*id).is_some_and(&wanted);
        let mut ids: Vec<_> = self.entities.ghosts.keys().copied().filter(is_wanted).collect();
        ids.sort_unstable();
        ids
    }

    /// Each ghost, with who may see it and its body.
    pub fn ghosts(&self) -> impl Iterator<Item = (Identity, Body)> {
        let ghosts = self.entities.shown.iter_manual(&self.entities.ecs).filter(|it| it.5.is_ghost);
        ghosts.map(|(_, _, placed, named, _, published)| (published.identity(named), placed.body))
    }
}

/// Whom an entity that arrives owes news of itself.
pub(super) fn audience_without(sims: Vec<SimId>, me: SimId) -> Option<Arc<[SimId]>> {
    Some(sims.into_iter().filter(|sim| *sim != me).collect())
}
