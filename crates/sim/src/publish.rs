//! Turns what changed on a tick into frames.

use std::sync::Arc;

use bevy_ecs::{component::Component, entity::Entity};
use rustc_hash::FxHashSet;
use throng_space::{Body, Reckoner};
use throng_wire::{
    CellKey, ComponentId, EventId, Tick,
    bits::BitWriter,
    chart::SimId,
    frame::{Change, Identity},
    motion::Path,
    schema::{self, BodyKind},
};

use crate::{
    Config,
    border::Stirred,
    cells::{Cells, Listing},
    components::Values,
    entities::{Entities, Named},
    outlets::Outlets,
    reload::Traits,
    rewind::{STALE_S, Trail},
    tiers::{Ladder, Occasion, References},
};

/// What gateways know of an entity. One without this is in no cell, and nobody sees it.
#[derive(Component, Default, serde::Serialize, serde::Deserialize)]
#[repr(C)]
pub struct Published {
    pub listing: Option<Listing>,
    /// Its identity has changed, so it has to arrive again.
    pub is_outdated: bool,
    /// Another sim has it. It may stay listed here until gateways have heard that.
    pub is_ghost: bool,
    /// It came with references that viewers hold.
    pub has_history: bool,
    pub references: References,
    pub trail: Trail,
    /// That of what it is attached to.
    pub parent: Option<Identity>,
    pub leapt_on: Option<Tick>,
    /// The sims that have its ghost.
    pub audience: Option<Arc<[SimId]>>,
}

impl Published {
    /// A child whose parent is better hidden is hidden like that: it takes its parent's owner and
    /// team, unless it has its own.
    pub fn identity(&self, Named(own): &Named) -> Identity {
        self.parent.filter(|parent| parent.visibility > own.visibility).map_or(*own, |parent| {
            Identity {
                owner: own.owner.or(parent.owner),
                team: if own.team == 0 { parent.team } else { own.team },
                visibility: parent.visibility,
                ..*own
            }
        })
    }
}

/// How one prefab's entities are published.
struct Plan {
    ladder: Ladder,
    is_global: bool,
    /// A shot may claim it, so its old references are kept.
    leaves_trail: bool,
}

pub struct Publisher {
    pub cells: Cells,
    pub reckoner: Reckoner,
    /// By prefab.
    plans: Vec<Plan>,
    pub trail_ticks: i32,
    instance: u32,
    is_shared: bool,
    /// For other sims to hear of.
    pub stirred: Vec<Stirred>,
    /// Whether the world has an aimed action.
    pub has_aim: bool,
    /// The components that actions are paid from.
    pub paying: Vec<ComponentId>,
    events: Vec<(Entity, EventId, Vec<u8>)>,
    sources: FxHashSet<Entity>,
}

impl Publisher {
    pub fn new(Config { world, terrain, max_rewind_s, berth, chart, .. }: &Config) -> Publisher {
        Publisher {
            instance: berth.instance(),
            is_shared: chart.is_shared(),
            stirred: Vec::new(),
            cells: Cells::default(),
            reckoner: Reckoner::new(world.tick_rate, world.motor.gravity_m_per_s2, terrain.clone()),
            plans: Vec::new(),
            trail_ticks: ((max_rewind_s + STALE_S) * f64::from(world.tick_rate)).ceil() as i32,
            has_aim: false,
            paying: Vec::new(),
            events: Vec::new(),
            sources: FxHashSet::default(),
        }
    }

    pub fn declare(&mut self, Config { world, terrain, bound, .. }: &Config, traits: &[Traits]) {
        let actions = || schema::current(&world.schema.actions).map(|(_, action)| action);
        self.has_aim = actions().any(|action| action.aimed);
        self.paying = actions().filter_map(|action| Some(action.cost?.component)).collect();
        let plan = |(prefab, traits): (&schema::Prefab, &Traits)| Plan {
            // Land that has yet to load may be as steep as any.
            ladder: Ladder::new(
                *bound,
                prefab.error_scale.into(),
                terrain.tiles().map_or(terrain.steepest(), |_| f64::INFINITY),
            ),
            is_global: traits.is_global,
            leaves_trail: self.has_aim
                && (prefab.body == BodyKind::Avatar || prefab.obstacle().is_some()),
        };
        self.plans = world.schema.prefabs.iter().zip(traits).map(plan).collect();
    }

    pub fn add_event(&mut self, source: Entity, event: EventId, value: Vec<u8>) {
        self.events.push((source, event, value));
        self.sources.insert(source);
    }

    /// It has nothing left over from a tick.
    pub fn is_at_rest(&self) -> bool {
        self.events.is_empty() && self.stirred.is_empty()
    }

    pub fn has_events_of(&self, source: Entity) -> bool {
        self.sources.contains(&source)
    }

    pub fn publish(&mut self, now: Tick, entities: &mut Entities, outlets: &mut Outlets) {
        for (entity, mut awake, placed, named, values, mut published) in
            entities.shown.iter_mut(&mut entities.ecs)
        {
            if awake.is_asleep() {
                continue;
            }
            let falls_asleep = awake.count_down(&placed);
            if published.is_ghost {
                continue;
            }
            let Published { listing, references, trail, has_history, is_outdated, .. } =
                &mut *published;
            let is_known = listing.is_some() | std::mem::take(has_history);
            let occasion = match (falls_asleep, is_known) {
                (_, false) => Occasion::First,
                (true, _) => Occasion::Settled,
                (false, _) => Occasion::Moving,
            };
            let (plan, at) = (&self.plans[named.0.prefab.index()], placed.body.position);
            // A global entity's beacon says where it is.
            let nowhere;
            let (key, motion) = if plan.is_global {
                nowhere = Body { yaw: placed.body.yaw, grounded: true, ..Body::default() };
                (CellKey::global(self.instance), (&nowhere, Path::Ground))
            } else {
                (CellKey::containing(self.instance, at.x, at.z), (&placed.body, placed.path()))
            };
            let old = (plan.leaves_trail && is_known).then(|| references.clone());
            let replaced = references.review(now, occasion, motion, &plan.ladder, &self.reckoner);
            if let Some(old) = old.as_ref().filter(|_| replaced != 0) {
                trail.record(now, old, replaced, self.trail_ticks);
            }

            if self.is_shared {
                let replaced = if plan.leaves_trail { replaced } else { 0 };
                self.stirred.push(Stirred { entity, replaced, is_renamed: *is_outdated });
            }
            match published.listing {
                Some(listing) if listing.key == key && !published.is_outdated => {
                    if replaced != 0 {
                        let frame = self.cells.frame(listing);
                        write_tiers(now, &published.references, replaced, listing.slot, frame);
                    }
                }
                old => {
                    if let Some(old) = old {
                        self.cells.unlist(old);
                    }
                    let new = self.cells.list(key, entity);
                    (published.listing, published.is_outdated) = (Some(new), false);
                    write_arrival(
                        now,
                        (named, values, &published),
                        new.slot,
                        self.cells.frame(new),
                    );
                }
            }
        }
        self.sources.clear();
        for (source, event, value) in self.events.drain(..) {
            if let Some(listing) = entities.ecs.get::<Published>(source).and_then(|it| it.listing) {
                Change::Event(event, &value).write(listing.slot, self.cells.frame(listing));
            }
        }
        let describe = |entity: Entity, slot, frame: &mut BitWriter| {
            if let Ok((_, _, _, named, values, published)) =
                entities.shown.get_manual(&entities.ecs, entity)
                && !published.is_ghost
            {
                write_arrival(now, (named, values, published), slot, frame);
            }
        };
        self.cells.flush(outlets, describe);
    }
}

#[inline]
fn write_tiers(now: Tick, references: &References, tiers: u8, slot: u32, frame: &mut BitWriter) {
    for (tiers, motion) in references.grouped(now, tiers) {
        Change::Move { tiers, motion }.write(slot, frame);
    }
}

fn write_arrival(
    now: Tick,
    (named, values, published): (&Named, &Values, &Published),
    slot: u32,
    frame: &mut BitWriter,
) {
    Change::Arrive(published.identity(named)).write(slot, frame);
    write_tiers(now, &published.references, u8::MAX, slot, frame);
    for (component, value) in &values.encoded {
        Change::Component(*component, Some(value)).write(slot, frame);
    }
}
