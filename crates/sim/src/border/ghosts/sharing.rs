//! What an owner tells its neighbours of the entities that they have ghosts of.

use bevy_ecs::entity::Entity;
use throng_space::Body;
use throng_wire::{CellKey, ComponentId, frame::Identity, schema::BodyKind};

use super::{Likeness, News, Pose, Step, Stirred};
use crate::{
    Sim,
    border::{Grave, Subject, Whereabouts},
    components::Values,
    driver::Driver,
    entities::{Awake, Named, Placed},
    publish::Published,
    sight::ViewRange,
};

impl Sim {
    /// Tells other sims what has changed on this tick. `written` has the components.
    pub(crate) fn share(&mut self, written: Vec<(Entity, ComponentId)>) {
        for stirred in std::mem::take(&mut self.publisher.stirred) {
            self.share_one(stirred, true);
        }
        for (id, demeanour) in std::mem::take(&mut self.walkers.news) {
            let audience = self.entities.get::<Published>(id).and_then(|it| it.audience.as_ref());
            for sim in audience.into_iter().flat_map(|audience| audience.iter()) {
                self.border.send(*sim, Subject::Ghosts, &News::Intends(id, demeanour));
            }
        }
        for (entity, component) in written {
            let Ok((_, _, _, named, values, published)) =
                self.entities.shown.get(&self.entities.ecs, entity)
            else {
                continue;
            };
            for sim in published.audience.iter().flat_map(|audience| audience.iter()) {
                let news =
                    News::Changed(named.0.id, component, values.get(component).map(Vec::from));
                self.border.send(*sim, Subject::Ghosts, &news);
            }
        }
    }

    /// Follows a change of who owns what. With `is_doubted`, each is said whole again.
    pub(in crate::border) fn share_afresh(&mut self, is_doubted: bool) {
        self.border.surroundings.clear();
        for id in self.entities.ids() {
            let Ok(entity) = self.entities.find(id) else { continue };
            match self.entities.ecs.get::<Published>(entity).is_some_and(|it| it.listing.is_some())
            {
                true => drop(
                    self.share_one(Stirred { entity, replaced: 0, is_renamed: is_doubted }, false),
                ),
                false => drop(self.border.astray.insert(id)),
            }
        }
    }

    fn share_one(
        &mut self,
        Stirred { entity, replaced, is_renamed }: Stirred,
        has_moved: bool,
    ) -> Option<()> {
        let (_, _, placed, named, _, mut published) =
            self.entities.shown.get_mut(&mut self.entities.ecs, entity).ok()?;
        let (id, body, listed) = (named.0.id, placed.body, published.listing?.key);
        let around = self.border.surroundings(listed);
        let (mut is_foreign, audience) = (around.is_foreign, &around.audience);
        let is_as_before =
            published.audience.as_ref().map_or(audience.is_empty(), |it| it == audience);
        let old = match is_as_before {
            true => published.audience.clone(),
            false => std::mem::replace(
                &mut published.audience,
                Some(audience.clone()).filter(|it| !it.is_empty()),
            ),
        };
        let new = published.audience.clone();
        if listed.is_global() {
            let cell = CellKey::containing(listed.instance, body.position.x, body.position.z);
            is_foreign = self.border.surroundings(cell).is_foreign;
        }
        self.border.astray.extend(is_foreign.then_some(id));
        let [old, new] = [&old, &new].map(|audience| audience.as_deref().unwrap_or_default());
        old.iter()
            .filter(|sim| !new.contains(sim))
            .for_each(|sim| self.border.send(*sim, Subject::Ghosts, &News::Left(id)));
        let (mut whole, mut moved) = (None, None);
        for sim in new {
            let news = match old.contains(sim) && !is_renamed {
                true if has_moved => moved.get_or_insert_with(|| {
                    self.step_of(entity, replaced).map(|it| News::Moved(id, it))
                }),
                true => continue,
                false => whole
                    .get_or_insert_with(|| self.likeness(entity).map(|it| News::Whole(it.into()))),
            };
            self.border.send(*sim, Subject::Ghosts, news.as_ref()?);
        }
        Some(())
    }

    /// For one of its own that leaves the world, or only this sim's memory.
    pub(crate) fn unshare(&mut self, entity: Entity, has_ended: bool) {
        let Some(&Named(Identity { id, prefab, .. })) = self.entities.ecs.get(entity) else {
            return;
        };
        if has_ended {
            let is_final = self.traits[prefab.index()].body != BodyKind::Avatar;
            self.border.graves.insert(id, Grave { since: self.tick, is_final });
        }
        let audience =
            self.entities.ecs.get_mut::<Published>(entity).and_then(|mut it| it.audience.take());
        for sim in audience.iter().flat_map(|audience| audience.iter()) {
            self.border.send(
                *sim,
                Subject::Ghosts,
                &if has_ended { News::Ended(id) } else { News::Left(id) },
            );
            // What its last owner said of it may still be on the way.
            self.border
                .whereabouts
                .insert(id, Whereabouts { sim: self.border.me, as_of: self.tick });
        }
    }

    pub(in crate::border) fn likeness(&self, entity: Entity) -> Option<Likeness> {
        let entity = self.entities.ecs.get_entity(entity).ok()?;
        let (identity, published) = (entity.get::<Named>()?.0, entity.get::<Published>());
        Some(Likeness {
            identity,
            parent: published.and_then(|it| it.parent),
            body: entity.get::<Placed>()?.body,
            awake: *entity.get::<Awake>()?,
            components: entity.get::<Values>()?.current.clone(),
            references: published.map(|it| it.references.clone()).unwrap_or_default(),
            view_m: entity.get::<ViewRange>().map(|range| range.0),
            input: entity.get::<Driver>().map(Driver::last_input),
            vehicle: self.entities.attachments.vehicle_of(identity.id),
        })
    }

    fn step_of(&self, entity: Entity, replaced: u8) -> Option<Step> {
        let entity = self.entities.ecs.get_entity(entity).ok()?;
        let (body, published) = (entity.get::<Placed>()?.body, entity.get::<Published>()?);
        let (state, yaw) = (body.to_state(), body.yaw);
        let ([x, _, z], [along_x, _, along_z]) = (state.position, state.velocity);
        let pose = match Body::from_state(&state, yaw, &self.config.terrain) == body {
            true if state.grounded && state.gait == Default::default() => {
                Pose::Plain([x, z], [along_x, along_z], yaw)
            }
            true => Pose::Motor(state, yaw),
            false => Pose::Free(body),
        };
        let references = published.references.grouped(self.tick, replaced);
        Some(Step {
            pose,
            input: entity.get::<Driver>().map(Driver::last_input),
            vehicle: body
                .gait
                .vehicle
                .and_then(|_| self.entities.attachments.vehicle_of(entity.get::<Named>()?.0.id)),
            has_leapt: published.leapt_on == Some(self.tick),
            references: references.map(|(tiers, it)| (tiers, it.motion, it.age_ticks)).collect(),
        })
    }
}
