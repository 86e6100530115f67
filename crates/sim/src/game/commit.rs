//! Makes a handler's draft take effect. All of it was checked as it was written, so none can fail.

use throng_wire::{
    ComponentId, EntityId, Value,
    chart::OPEN_WORLD,
    frame::Identity,
    schema::{BodyKind, Schema},
};

use super::{
    Fault, Game, MessageId,
    cluster::{Cargo, Deed},
    company::Petition,
    rules::{Birth, HandlerId},
    runner::Call,
    telemetry,
    turn::Effect,
    views::ViewKind,
};
use crate::{Sim, entities::Named};

/// Watchers that keep changing each other's fields are stopped this deep.
const MAX_WATCHER_DEPTH: u32 = 8;
/// A reliable event is copied for each player, and then costs its gateway a write.
const WORK_PER_HEARER: u64 = 100;
const WORK_PER_EXPLOSION: u64 = 500;

impl Game {
    pub(super) fn commit(&mut self, sim: &mut Sim, depth: u32) {
        (sim.spawn_points, sim.entities.next_id) = (self.draft.spawn_points, self.draft.next_id);
        let me = self.draft.me;
        let lasts =
            self.draft.call.lasts | (self.rules.saves_avatars && self.note_saved_changes(sim));
        let watched = me.map(|me| self.commit_own(sim, me)).unwrap_or_default();
        let mut effects = std::mem::take(&mut self.draft.effects);
        for effect in effects.drain(..) {
            match (effect, me) {
                (Effect::Spawn(birth), _) => self.bear(sim, *birth),
                (Effect::Send(letter, due), _) => self.post_letter(sim, letter, due, lasts),
                (Effect::Deal(deal), _) => self.settle(sim, *deal),
                (Effect::Count(counter, amount), _) => {
                    self.books.tallies.add(&self.rules.counters[usize::from(counter.0)], amount)
                }
                (Effect::Edit(edit), _) => self.edit(sim, edit),
                (Effect::Switch(changes, party), _) => self.switch(sim, changes, party),
                (Effect::Record(sighting), _) => {
                    let owner = me.and_then(|me| sim.entities.get::<Named>(me)?.0.owner);
                    sim.note_sighting(owner, *sighting)
                }
                (effect, Some(me)) => self.apply(sim, me, effect),
                _ => {}
            }
        }
        self.draft.effects = effects;
        let Some(me) = me else { return };
        if self.draft.despawns {
            return self.end(sim, me);
        }
        for (watcher, values) in watched {
            if depth >= MAX_WATCHER_DEPTH {
                let cause =
                    format!("watchers set each other off more than {MAX_WATCHER_DEPTH} times over");
                self.report(sim, (watcher, Some(me)), &Fault::limit(cause));
            } else if sim.prefab_of(me).is_some() {
                // A watcher that fails is undone alone.
                let _ = self.run(
                    sim,
                    watcher,
                    Some(me),
                    Call {
                        names: &["new", "old"],
                        values,
                        lasts,
                        depth: depth + 1,
                        ..Call::default()
                    },
                );
            }
        }
    }

    /// Says whether the draft changes saved state, and has its entity written if it changes that.
    fn note_saved_changes(&mut self, sim: &Sim) -> bool {
        let (draft, rules) = (&self.draft, &self.rules);
        let is_lasting = |effect: &Effect| match effect {
            Effect::Spawn(birth) => rules.blueprints[birth.prefab.index()].is_saved,
            other => matches!(
                other,
                Effect::Deal(_)
                    | Effect::Count(..)
                    | Effect::Score(..)
                    | Effect::Edit(_)
                    | Effect::Switch(..)
            ),
        };
        let changes_others = draft.effects.iter().any(is_lasting);
        let Some(me) = draft.me.filter(|me| self.residents.get(*me).is_some()) else {
            return changes_others;
        };
        let is_whole =
            sim.prefab_of(me).is_some_and(|prefab| rules.blueprints[prefab.index()].is_saved);
        let is_changed = |(component, new): &(ComponentId, Option<Vec<Value>>)| {
            (rules.saved.contains_key(component)
                || (is_whole && component.index() < Schema::BUILT_IN))
                && sim.get(me, *component) != new.as_deref()
        };
        let has_timers = || draft.effects.iter().any(|effect| matches!(effect, Effect::Timer(..)));
        let changes_own = draft.components.iter().any(is_changed)
            || (is_whole
                && (draft.despawns || draft.leaps || draft.visibility.is_some() || has_timers()));
        if changes_own {
            self.residents.touch(me);
        }
        changes_own || changes_others
    }

    /// For a change that only a saved prefab's row has.
    #[inline]
    pub(super) fn touch_saved(&mut self, sim: &Sim, id: EntityId) {
        if self.rules.saves_prefabs
            && sim.prefab_of(id).is_some_and(|it| self.rules.blueprints[it.index()].is_saved)
        {
            self.residents.touch(id);
        }
    }

    /// Gives the watchers to run, each with its field's new and old values.
    fn commit_own(&mut self, sim: &mut Sim, me: EntityId) -> Vec<(HandlerId, Vec<Value>)> {
        let mut watched = Vec::new();
        let (Ok(entity), Some(prefab)) = (sim.entities.find(me), sim.prefab_of(me)) else {
            return watched;
        };
        let paid = self.draft.call.cost.map(|cost| cost.component);
        for (component, new) in self.draft.components.drain(..) {
            let old = sim.get(me, component);
            // A component that has paid is sent again, for its stamp, even if it ends up the same.
            if old == new.as_deref() && paid != Some(component) {
                continue;
            }
            for &(field, watcher) in self.rules.watchers(prefab, component) {
                if let Some((new, old)) =
                    new.as_ref().zip(old).filter(|(new, old)| new[field] != old[field])
                {
                    watched.push((watcher, vec![new[field].clone(), old[field].clone()]));
                }
            }
            let health = self.health.filter(|it| it.0 == component);
            if health.is_some_and(|health| telemetry::is_death(health, old, new.as_deref())) {
                sim.note(me, "death", None);
            }
            sim.store(entity, component, new);
            if self.rules.questing.progress == Some(component) {
                self.views.outdate(sim, me, ViewKind::Journal);
            }
        }
        match self.draft.body {
            Some(body) if self.draft.leaps => _ = sim.teleport(me, body),
            Some(body) => sim.relocate(me, body),
            None => {}
        }
        if let Some(visibility) = self.draft.visibility {
            sim.set_visibility(me, visibility);
        }
        if let Some(view_m) = self.draft.view_m {
            sim.set_view_range(me, view_m);
        }
        watched
    }

    fn apply(&mut self, sim: &mut Sim, me: EntityId, effect: Effect) {
        match effect {
            Effect::Emit(event, values) if self.rules.events[event.index()].1 => {
                let Ok(control) = sim.telling(me, event, &values) else { return };
                let is_for_all = |it: &Identity| {
                    sim.traits[it.prefab.index()].is_global && sim.border.instance == OPEN_WORLD
                };
                match sim.entities.get::<Named>(me).map(|named| named.0).filter(is_for_all) {
                    Some(source) if sim.border.is_shared => {
                        self.petition(sim, Petition::Proclaim(source, control))
                    }
                    _ => {
                        let audience = sim.audience_of(me, event);
                        self.work += WORK_PER_HEARER * audience.len() as u64;
                        self.dispatch(sim, audience, Cargo::Tell(control, None));
                    }
                }
            }
            Effect::Emit(event, values) => _ = sim.emit(me, event, &values),
            Effect::Tell(event, values) => _ = sim.tell(&[me], me, event, &values),
            Effect::Timer(timer, due) => self.timers.set(me, timer, due),
            Effect::Drive(vehicle) => self.do_with(sim, me, vehicle, Deed::Drive),
            Effect::Walk(walk) => self.begin_walk(sim, me, walk.map(|walk| *walk)),
            Effect::Noise(noise, radius_m) => self.spread_noise(sim, me, noise, radius_m),
            Effect::Startle => self.startle(me),
            Effect::Show(control) => sim.show(me, &control),
            Effect::Alight => sim.alight(me),
            Effect::Joint(other, joint) => {
                let is_dynamic = |id: &EntityId| {
                    sim.seen_prefab(*id)
                        .is_some_and(|it| sim.traits[it.index()].body == BodyKind::Dynamic)
                };
                match other.filter(is_dynamic) {
                    Some(other) => self.do_with(sim, me, other, Deed::Join(joint)),
                    None => sim.add_joint(me, None, &joint),
                }
            }
            Effect::RemoveJoints => sim.remove_joints(me),
            Effect::Explode(at, explosion) => {
                self.work += WORK_PER_EXPLOSION;
                let source =
                    sim.prefab_of(me).map_or("", |it| &self.rules.schema.prefabs[it.index()].name);
                let source = Value::from(source);
                for (victim, force) in sim.explode(me, at, &explosion) {
                    let damage = (explosion.damage * force).into();
                    let values = vec![explosion.by.into(), damage, at.into(), source.clone()];
                    self.notify(sim, victim, MessageId::BLAST, values);
                }
            }
            Effect::Outcome(tag, failure) => {
                let is_done = failure.is_none();
                self.tell_outcome(sim, me, tag, failure, is_done)
            }
            Effect::Perform(errand) => self.errands.push_back(*errand),
            Effect::Fetch(fetch) => self.orders.fetch(me, *fetch),
            Effect::Score(board, score) => {
                let name = if let Some([Value::Text(name)]) = sim.get(me, Schema::NAME) {
                    name
                } else {
                    ""
                };
                let (books, (board, _)) =
                    (&mut self.books, &self.rules.boards[usize::from(board.0)]);
                books.tallies.set(&mut books.journal, board, me, score.map(|score| (score, name)));
            }
            Effect::Spawn(_)
            | Effect::Send(..)
            | Effect::Deal(_)
            | Effect::Count(..)
            | Effect::Edit(_)
            | Effect::Switch(..)
            | Effect::Record(_) => {}
        }
    }

    pub(super) fn bear(&mut self, sim: &mut Sim, birth: Birth) {
        let id = birth.id;
        self.make(sim, birth);
        if self.residents.get(id).is_some() {
            self.residents.touch(id);
            self.hold(sim, id);
        }
        self.announce_birth(sim, id);
    }

    /// Puts an entity in the world, whether it is new or comes from the store.
    pub(super) fn make(
        &mut self,
        sim: &mut Sim,
        Birth { id, prefab, body, owner, components }: Birth,
    ) {
        sim.spawn_as(id, prefab, body, owner);
        let Ok(entity) = sim.entities.find(id) else { return };
        for (component, values) in components {
            sim.store(entity, component, Some(values));
        }
        self.settle_npc(sim, id, body.position);
        self.enter_zone(sim, id);
        self.start_repeating(id, prefab, |_| true);
        let blueprint = &self.rules.blueprints[prefab.index()];
        // An avatar is saved only as a player's.
        if blueprint.is_saved && blueprint.traits.body != BodyKind::Avatar {
            self.residents.add(sim, id, self.ticks);
        }
    }

    pub(super) fn announce_birth(&mut self, sim: &Sim, id: EntityId) {
        if sim
            .prefab_of(id)
            .and_then(|prefab| self.rules.handler(prefab, MessageId::SPAWNED.into()))
            .is_some()
        {
            self.unborn.insert(id);
            self.notify(sim, id, MessageId::SPAWNED, Vec::new());
        }
    }

    pub(super) fn end(&mut self, sim: &mut Sim, id: EntityId) {
        // An avatar whose player has left is about to be put away.
        if !self.books.cards.contains_key(&id) {
            self.let_go(sim, id);
            self.destroy_items(id);
            self.erase_row(id);
            self.remove_entity(sim, id, true);
        }
    }

    pub(super) fn remove_entity(&mut self, sim: &mut Sim, id: EntityId, has_ended: bool) {
        for timer in sim.prefab_of(id).map_or(&[][..], |prefab| self.rules.timers_of(prefab)) {
            self.timers.set(id, *timer, None);
        }
        self.watchdog.forget(id);
        self.unborn.remove(&id);
        // One that has gone already needs no ending.
        let _ = sim.take_out(id, has_ended);
    }
}
