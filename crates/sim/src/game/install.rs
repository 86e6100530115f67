//! Puts new rules in the place of the old while the world runs. State lives in components, timers
//! and messages, so carrying those over is all that there is to it.

use throng_wire::{
    ComponentId, EntityId, PrefabId,
    saved::Table,
    schema::{self, Schema},
    world::{ViewerSettings, WorldInfo},
};

use super::{
    Fault, Game, Notice, Rules, Setup,
    runner::Watchdog,
    saving::{Histories, Unpacked},
    views::ViewKind,
};
use crate::{Sim, components::Values};

struct Prepared {
    rules: Rules,
    world: WorldInfo,
    /// Set if what is saved has changed.
    histories: Option<Histories>,
    repacked: Vec<(EntityId, Unpacked)>,
}

impl Game {
    /// Loads rules as a reload would, and changes nothing.
    pub fn rehearse(&self, sim: &Sim, setup: Setup) -> Result<(), Fault> {
        self.prepare(sim, setup, sim.world().viewer.clone(), &mut Vec::new()).map(drop)
    }

    /// What a sim that starts with the next edition must know of this one and those before it.
    pub fn lineage(&self) -> String {
        self.rules.lineage()
    }

    fn prepare(
        &self,
        sim: &Sim,
        setup: Setup,
        viewer: ViewerSettings,
        printed: &mut Vec<String>,
    ) -> Result<Prepared, Fault> {
        let mut rules = Rules::new(sim, Some(&self.rules));
        let loaded = setup(&mut rules).and_then(|()| rules.finish());
        printed.append(&mut rules.printed);
        loaded?;
        let (schema, catalogue) = (rules.schema.clone(), rules.catalogue.clone());
        let (land, assets) =
            (rules.terrain.tiles().map(|it| it.info().clone()), rules.geography.assets.clone());
        let world = WorldInfo { schema, catalogue, viewer, land, assets, ..sim.world().clone() };
        check_size(&world)?;
        let histories = self.histories.after(&rules)?;
        let is_saved_anew =
            histories != self.histories || !rules.saved.keys().eq(self.rules.saved.keys());
        let repacked = if is_saved_anew { self.repack(sim, &rules)? } else { Vec::new() };
        Ok(Prepared { rules, world, histories: is_saved_anew.then_some(histories), repacked })
    }

    /// If the new rules do not load, the old ones stay and nothing has changed.
    pub fn reload(
        &mut self,
        sim: &mut Sim,
        setup: Setup,
        viewer: ViewerSettings,
        edition: u32,
    ) -> Result<(), Fault> {
        let mut printed = Vec::new();
        let prepared = self.prepare(sim, setup, viewer, &mut printed);
        self.notices.extend(printed.into_iter().map(Notice::Printed));
        let Prepared { rules, world, histories, repacked } = prepared?;
        sim.border.edition = edition;
        let old = std::mem::replace(&mut self.rules, rules);
        self.watchdog = Watchdog::default();
        let named = sim.config.policy.health.as_deref();
        self.health = super::telemetry::find_vital(&self.rules.schema, named);
        let unknown = named.filter(|_| self.health.is_none());
        self.notices.extend(unknown.map(|name| {
            Notice::Printed(format!(
                "`telemetry.health` names `{name}`, which is no number of a component"
            ))
        }));
        let traits = self.rules.blueprints.iter().map(|blueprint| blueprint.traits).collect();
        sim.declare(world, self.rules.scenery.clone(), traits);
        sim.walkers.component =
            self.rules.npcs.components.map(|it| it.walk).or(sim.walkers.component);
        self.review_geography(sim, &old);
        self.post.reshape(&old.messages, &self.rules.messages);
        self.reshape_outboxes(&old.messages);
        self.cluster.former_messages.clone_from(&old.messages);
        if self.differs_for_entities(&old) {
            for id in sim.entities.ids() {
                _ = self.migrate(sim, &old, id);
            }
        }
        for (id, unpacked) in repacked {
            self.restore_components(sim, id, unpacked);
            self.residents.touch(id);
        }
        if let Some(histories) = histories {
            for record in histories.records() {
                self.books.journal.put(Table::Meta, record);
            }
            self.histories = histories;
        }
        for (_, birth) in old
            .placed
            .iter()
            .filter(|(key, _)| !self.rules.placed.contains_key(*key))
            .collect::<Vec<_>>()
        {
            self.end(sim, birth.id);
            if old.placed_keys.contains_key(&birth.id) && sim.border.is_steward() {
                self.books.journal.delete(Table::Holders, birth.id);
            }
        }
        let new = self.rules.placed.iter().filter(|(key, _)| !old.placed.contains_key(*key));
        let mut new: Vec<_> = new.map(|(_, birth)| birth.clone()).collect();
        new.sort_unstable_by_key(|birth| birth.id);
        // Where several sims have the same map, whichever claims an entity makes it.
        new.retain(|birth| !self.rules.placed_keys.contains_key(&birth.id));
        for birth in new {
            self.bear(sim, self.on_real_ground(sim, birth));
        }
        if sim.border.is_shared {
            self.place_anew(sim);
        }
        self.review_residents(sim, &old);
        self.retry_unloadable();
        self.books.tallies.declare_boards(
            self.rules.boards.iter().filter(|it| !old.boards.contains(it)).map(|it| &it.0),
        );
        if (&old.catalogue, &old.schema) != (&self.rules.catalogue, &self.rules.schema) {
            self.review_items(sim);
        }
        if old.questing.all != self.rules.questing.all {
            sim.players
                .avatars()
                .for_each(|avatar| self.views.outdate(sim, avatar, ViewKind::Journal));
        }
        Ok(())
    }

    fn differs_for_entities(&self, old: &Rules) -> bool {
        let new = &self.rules;
        let prefab_differs = |index: usize| {
            let prefab = PrefabId(index as u16);
            old.blueprints[index].components != new.blueprints[index].components
                || old.timers_of(prefab) != new.timers_of(prefab)
        };
        old.schema != new.schema
            || old.timers != new.timers
            || (0..old.blueprints.len()).any(prefab_differs)
    }

    fn migrate(&mut self, sim: &mut Sim, old: &Rules, id: EntityId) -> Option<()> {
        let (entity, prefab, new) = (sim.entities.find(id).ok()?, sim.prefab_of(id)?, &self.rules);
        let held: Vec<_> = sim
            .entities
            .get::<Values>(id)?
            .ids()
            .filter(|it| it.index() >= Schema::BUILT_IN)
            .collect();
        for component in held {
            let (shape, values) =
                (&new.schema.components[component.index()].shape, sim.get(id, component)?.to_vec());
            match schema::find(&new.schema.components, &shape.name).map(|(id, _)| ComponentId(id)) {
                Some(successor) if successor != component => {
                    sim.store(
                        entity,
                        successor,
                        Some(new.components[successor.index()].adopt(shape, &values)),
                    );
                    sim.store(entity, component, None);
                }
                // Written again, it is stamped or not as actions now need. One that is no longer
                // declared stays, unseen, in case it comes back.
                _ => sim.store(entity, component, Some(values)),
            }
        }
        let name = |rules: &Rules, component: ComponentId| {
            rules.components[component.index()].shape.name.clone()
        };
        let had: Vec<_> = old.blueprints[prefab.index()]
            .components
            .iter()
            .map(|(it, _)| name(old, *it))
            .collect();
        for (component, values) in &new.blueprints[prefab.index()].components {
            if !had.contains(&name(new, *component)) && sim.get(id, *component).is_none() {
                sim.store(entity, *component, Some(values.clone()));
            }
        }
        let period = |rules: &Rules, timer: super::TimerId| {
            rules
                .timers_of(prefab)
                .contains(&timer)
                .then(|| rules.timers[usize::from(timer.0)].every_ticks)
        };
        let changed: Vec<_> = new
            .timers_of(prefab)
            .iter()
            .copied()
            .filter(|it| period(old, *it) != period(new, *it))
            .collect();
        self.start_repeating(id, prefab, |timer| changed.contains(&timer));
        Some(())
    }
}

/// It must fit, with the scenery, in what a connection may have waiting.
fn check_size(world: &WorldInfo) -> Result<(), Fault> {
    const MOST: usize = throng_wire::control::MAX_SERVER_CONTROL_BYTES * 3 / 8;
    match throng_wire::control::ServerControl::World(world.clone().into()).encode().len() {
        bytes if bytes > MOST => Err(Fault::new(format!(
            "the declarations and the list of assets take {bytes} bytes; the limit is {MOST}"
        ))
        .with_help("shapes that reloads have replaced count too, until a restart")),
        _ => Ok(()),
    }
}
