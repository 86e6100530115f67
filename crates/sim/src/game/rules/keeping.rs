//! Declaring what lasts: saved components and prefabs, inventories, counters and leaderboards.

use std::sync::Arc;

use throng_wire::{
    ComponentId, EntityId, PrefabId,
    catalogue::Catalogue,
    schema::{self, BodyKind},
};

use super::{Birth, DeclaredId, Rules, put_named};
use crate::game::{
    Fault, Inventory, Migration, Place,
    fault::within,
    items::{MAX_SLOTS, goods::Room},
    saving::{PLACED_IDS, area_of},
};

const MAX_TOP: u32 = 100;

/// Names a declared counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CounterId(#[doc(hidden)] pub u16);

/// Names a declared leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LeaderboardId(#[doc(hidden)] pub u16);

impl Inventory {
    pub(in crate::game) fn room(&self) -> Room {
        Room { slots: self.slots.unwrap_or(0).into(), bulk: self.bulk }
    }
}

impl Rules {
    /// Says what becomes of a component's saved values after a change. Its migrations are numbered from 1.
    pub fn migrate(
        &mut self,
        component: ComponentId,
        number: u16,
        migration: Migration,
    ) -> Result<(), Fault> {
        let name = &self.components[component.index()].shape.name;
        let saved = self.saved.get_mut(&component).ok_or_else(|| {
            Fault::new(format!("`{name}` is not saved, so it has nothing to migrate"))
                .with_help("declare it with `saved = true`")
        })?;
        let next = saved.migrations.len() + 1;
        if usize::from(number) != next {
            return Err(Fault::new(format!(
                "the next migration of `{name}` is number {next}, not {number}"
            ))
            .with_help("they are numbered from 1, in order, and stay in the script"));
        }
        saved.migrations.push(migration);
        Ok(())
    }

    /// Declares a saved whole number that the whole world shares.
    pub fn counter(&mut self, name: &str) -> Result<CounterId, Fault> {
        let name = self.vacant(name)?;
        let id = CounterId(put_named(&mut self.counters, name.into(), |it| it)?);
        self.names.insert(name.into(), DeclaredId::Counter(id));
        Ok(id)
    }

    /// Declares saved scores, of which handlers can read the `size` highest.
    pub fn leaderboard(&mut self, name: &str, size: u32) -> Result<LeaderboardId, Fault> {
        within("size", size.into(), 1.0..=MAX_TOP.into())?;
        let name = self.vacant(name)?;
        let id = LeaderboardId(put_named(&mut self.boards, (name.into(), size), |it| &it.0)?);
        self.names.insert(name.into(), DeclaredId::Leaderboard(id));
        Ok(id)
    }

    /// The world's items, recipes and stations.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    #[doc(hidden)]
    pub fn set_catalogue(&mut self, catalogue: Arc<Catalogue>) {
        self.catalogue = catalogue;
    }

    /// Says where a component was declared, for errors about what is saved of it.
    #[doc(hidden)]
    pub fn locate(&mut self, component: ComponentId, place: Place) {
        self.saved.entry(component).and_modify(|saved| saved.place = Some(place));
    }

    pub(super) fn check_inventory(&self, inventory: &Inventory) -> Result<(), Fault> {
        within("slots", inventory.slots.unwrap_or(0).into(), 1.0..=MAX_SLOTS as f64)?;
        within("bulk", inventory.bulk.unwrap_or(0.0), 0.0..=1e12)?;
        if self.catalogue.is_empty() {
            return Err(Fault::new("a prefab has an `inventory`, but the world has no items")
                .with_help(
                    "declare one, such as `[item.stick]`, in a \
                     TOML file in a folder called `items`",
                ));
        }
        inventory.loot.as_deref().map_or(Ok(()), |table| self.check_loot(table))
    }

    pub(in crate::game) fn check_loot(&self, table: &str) -> Result<(), Fault> {
        let known = self.catalogue.loot.keys().map(String::as_str);
        match self.catalogue.loot.contains_key(table) {
            true => Ok(()),
            false => Err(Fault::unknown(format!("there is no loot table `{table}`"), table, known)),
        }
    }

    pub(super) fn spot_of(&self, Birth { prefab, body, .. }: &Birth) -> String {
        let [x, z] =
            [body.position.x, body.position.z].map(|metres| (metres * 100.0).round() as i64);
        format!("{} {x} {z} {}", self.saved_name(*prefab), body.yaw)
    }

    /// Tells what is placed in an instance from the same in every other.
    pub(super) fn copy_name(&self) -> String {
        if self.instance == 0 {
            String::new()
        } else {
            format!(" in {} {}", self.instance, self.began_ms)
        }
    }

    /// Its id follows from its spot, so that every start finds the row that it has.
    pub(super) fn place_saved(&mut self, mut birth: Birth, spot: String) -> EntityId {
        let (blueprint, at, copy) =
            (&self.blueprints[birth.prefab.index()], birth.body.position, self.copy_name());
        let count = self.placed_at.entry(spot.clone()).or_default();
        birth.id = loop {
            *count += 1;
            let hash = blake3::hash(format!("{spot} {count}{copy}").as_bytes());
            let id = EntityId(
                PLACED_IDS.start
                    + u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]) % PLACED_IDS.start,
            );
            if !self.placed_saved.contains_key(&id) {
                break id;
            }
        };
        self.placed_areas.insert((area_of(self.instance, &blueprint.traits, at), birth.id));
        self.placed_saved.entry(birth.id).or_insert(birth).id
    }

    /// The first name that a prefab had, which is the one in its rows.
    pub(in crate::game) fn saved_name(&self, prefab: PrefabId) -> &str {
        self.blueprints[prefab.index()]
            .was
            .as_ref()
            .unwrap_or(&self.schema.prefabs[prefab.index()].name)
    }

    pub(in crate::game) fn saved_prefab(&self, name: &str) -> Option<PrefabId> {
        self.saved_prefabs.get(name).copied()
    }

    pub(super) fn sum_up_keeping(&mut self) {
        for (id, prefab) in schema::current(&self.schema.prefabs) {
            let blueprint = &self.blueprints[usize::from(id)];
            if let Some(station) = &blueprint.station {
                Arc::make_mut(&mut self.catalogue)
                    .stations
                    .insert(prefab.name.clone(), station.clone());
            }
            self.saves_prefabs |= blueprint.is_saved;
            self.saves_walls |= blueprint.is_saved && blueprint.traits.body == BodyKind::Static;
            self.saves_globals |= blueprint.is_saved && blueprint.traits.is_global;
            match blueprint.traits.body {
                BodyKind::Avatar => {
                    self.saves_avatars |= blueprint.is_saved || blueprint.inventory.is_some()
                }
                _ if blueprint.is_saved => {
                    self.saved_prefabs.insert(self.saved_name(PrefabId(id)).into(), PrefabId(id));
                }
                _ => {}
            }
        }
        self.saves_avatars |= !self.saved.is_empty() || self.saves_prefabs;
    }
}
