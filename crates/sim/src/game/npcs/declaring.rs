//! Declaring walkers, senses and minds, and the components that the engine keeps for them.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use throng_wire::{
    ComponentId, PrefabId,
    schema::{self, BodyKind},
};

use super::{
    Mind,
    minds::Network,
    senses::{self, Sensing},
    spawners::Spawner,
    thinking,
};
use crate::{
    game::{Fault, Field, MessageId, Rules, TimerId, WalkerOptions, fault::within},
    walking::{Pace, Walk},
};

const USUAL_THOUGHT_S: f64 = 0.5;
const MAX_M_PER_S: f64 = 30.0;

#[derive(Default)]
pub struct Npcs {
    minds: BTreeMap<PrefabId, Rc<Network>>,
    /// By prefab.
    thinkers: Vec<Option<Thinker>>,
    pub(super) spawners: Vec<Rc<Spawner>>,
    pub(super) spawned: BTreeSet<PrefabId>,
    pub components: Option<Components>,
    pub(super) noise: Option<MessageId>,
}

/// One with senses, a mind or both.
pub struct Thinker {
    pub every_ticks: u64,
    pub senses: Option<Sensing>,
}

#[derive(Clone, Copy)]
pub struct Components {
    /// Where it was made, its group's leader, and its spawner.
    pub origin: ComponentId,
    pub walk: ComponentId,
    pub mind: ComponentId,
    pub sight: ComponentId,
    pub hearing: ComponentId,
}

impl Npcs {
    #[inline]
    pub(super) fn thinker(&self, prefab: PrefabId) -> Option<&Thinker> {
        self.thinkers.get(prefab.index())?.as_ref()
    }
}

impl Rules {
    /// Gives a prefab's entities a mind. A prefab that extends it has the same, unless it has its own.
    pub fn mind(&mut self, prefab: PrefabId, mind: Mind) -> Result<(), Fault> {
        let known = &self.schema.prefabs[prefab.index()];
        if known.body == BodyKind::Avatar {
            return Err(Fault::new("an avatar has a player, and takes no mind")
                .with_help("give the prefab `walker = {}` in place of its `body`"));
        }
        let twice = Fault::new(format!("`{}` already has a mind", known.name));
        self.npcs.minds.insert(prefab, mind.build()?.into()).map_or(Ok(()), |_| Err(twice))
    }

    pub(in crate::game) fn pace_of(&self, options: &WalkerOptions) -> Result<Pace, Fault> {
        let textures = self.geography.land.iter().flat_map(|land| &land.textures);
        let (names, mut costs) = (textures.map(|it| it.name.as_str()), [1.0; 4]);
        for (texture, cost) in &options.costs {
            let at = names.clone().position(|name| name == texture).ok_or_else(|| {
                Fault::unknown(
                    format!("the land has no texture `{texture}`"),
                    texture,
                    names.clone(),
                )
            })?;
            costs[at] = within("costs", *cost, 0.25..=10.0)? as f32;
        }
        let speed_m_per_s = options.speed_m_per_s.unwrap_or(2.0);
        let speed_m_per_s = within("speed_m_per_s", speed_m_per_s, 0.1..=MAX_M_PER_S)?;
        Ok(Pace { speed_m_per_s, swims: options.swims.unwrap_or(false), costs })
    }

    pub(in crate::game) fn declare_npcs(&mut self) -> Result<(), Fault> {
        let prefabs: Vec<_> =
            schema::current(&self.schema.prefabs).map(|(id, _)| PrefabId(id)).collect();
        let (mut minds, mut is_any_saved) = (Vec::new(), None);
        self.npcs.thinkers.resize_with(self.blueprints.len(), || None);
        for prefab in prefabs {
            let blueprint = &self.blueprints[prefab.index()];
            let mind = [&prefab]
                .into_iter()
                .chain(&blueprint.bases)
                .find_map(|it| self.npcs.minds.get(it))
                .cloned();
            let senses =
                blueprint.options.senses.as_ref().map(|it| self.sensing(it)).transpose()?;
            if mind.is_some() || senses.is_some() {
                let every_s = mind.as_ref().and_then(|it| it.every_s).unwrap_or(USUAL_THOUGHT_S);
                minds.push((prefab, mind, senses.is_some()));
                self.npcs.thinkers[prefab.index()] =
                    Some(Thinker { every_ticks: self.ticks("every_s", every_s)?, senses });
            }
            let traits = &mut self.blueprints[prefab.index()].traits;
            traits.is_npc = traits.pace.is_some()
                || self.npcs.thinkers[prefab.index()].is_some()
                || self.npcs.spawned.contains(&prefab);
            is_any_saved = is_any_saved.max(traits.is_npc.then_some(traits.is_saved));
        }
        let Some(is_saved) = is_any_saved else { return Ok(()) };
        let origin = [
            ("home", Field::position()),
            ("leader", Field::entity()),
            ("spawner", Field::text(64)),
        ];
        let components = Components {
            origin: self.private_component("npc.origin", origin, is_saved)?,
            walk: self.private_component("npc.walk", Walk::fields(), is_saved)?,
            mind: self.private_component("npc.mind", thinking::fields(), is_saved)?,
            sight: self.private_component("npc.sight", senses::sight_fields(), false)?,
            hearing: self.private_component("npc.hearing", senses::noise_fields(), false)?,
        };
        let noise = self.message("npc.noise", senses::noise_fields())?;
        (self.npcs.components, self.npcs.noise) = (Some(components), Some(noise));
        for (prefab, mind, has_senses) in minds {
            let think = move |turn: &mut crate::game::Turn| {
                mind.as_ref().map_or(Ok(()), |mind| thinking::think(turn, mind, components.mind))
            };
            self.on(prefab, TimerId::THINK, think)?;
            if has_senses {
                self.on(prefab, noise, move |turn| turn.hear(components.hearing))?;
            }
        }
        Ok(())
    }
}
