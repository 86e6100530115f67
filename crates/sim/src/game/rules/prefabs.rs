//! Declaring prefabs, and working out what an entity of one starts as.

use throng_space::{Body, MAX_RADIUS_M, Vec3, yaw};
use throng_wire::{
    ComponentId, EntityId, PrefabId, Value,
    look::{Collider, Form},
    schema::{BodyKind, MAX_RANGE_M, Prefab, Schema},
    world::Vehicle,
};

use super::{DeclaredId, Rules, looks, put};
use crate::{
    entities::check,
    game::{Fault, Inventory, PrefabOptions, Spawn, fault::within, options::Filled},
    reload::Traits,
};

const MAX_COLLIDER_M: f64 = 128.0;
const MAX_PLACED: usize = 200_000;

type Components = Vec<(ComponentId, Vec<Value>)>;

#[derive(Clone, Debug)]
pub struct Blueprint {
    /// With those that it inherits.
    pub options: PrefabOptions,
    /// What it extends, nearest first.
    pub bases: Vec<PrefabId>,
    pub components: Components,
    pub traits: Traits,
    pub is_saved: bool,
    pub was: Option<String>,
    pub inventory: Option<Inventory>,
    pub station: Option<String>,
}

impl Blueprint {
    /// For a prefab that earlier scripts had, of which entities may be left.
    pub fn retired(traits: Traits) -> Blueprint {
        let (options, bases, components, was, inventory, station) = Default::default();
        Blueprint {
            options,
            bases,
            components,
            traits,
            is_saved: traits.is_saved,
            was,
            inventory,
            station,
        }
    }
}

/// An entity that is about to be made. All of it has been checked.
#[derive(Clone, Debug)]
pub struct Birth {
    pub id: EntityId,
    pub prefab: PrefabId,
    pub body: Body,
    pub owner: Option<EntityId>,
    pub components: Components,
}

impl Rules {
    /// Declares a blueprint for entities.
    pub fn prefab(&mut self, name: &str, options: PrefabOptions) -> Result<PrefabId, Fault> {
        let (name, base) =
            (self.vacant(name)?, options.extends.map(|it| &self.blueprints[it.index()]));
        let bases = options
            .extends
            .into_iter()
            .chain(base.iter().flat_map(|it| it.bases.clone()))
            .collect();
        // A name is one prefab's own.
        let was = options.was.clone();
        let options = base.map_or(options.clone(), |base| options.or(&base.options));
        let mut traits = traits_of(&options, self.usual_walker)?;
        let walker =
            (traits.body == BodyKind::Walker).then(|| options.walker.clone().unwrap_or_default());
        traits.pace = walker.map(|it| self.pace_of(&it)).transpose()?;
        let (inventory, station) = (options.inventory.clone(), options.station.clone());
        inventory.as_ref().map_or(Ok(()), |inventory| self.check_inventory(inventory))?;
        let look = options.look.clone().unwrap_or_default();
        self.check_look(&look)?;
        let vehicle =
            (traits.body == BodyKind::Vehicle).then(|| options.vehicle.unwrap_or_default());
        vehicle.as_ref().map_or(Ok(()), check_vehicle)?;
        let components = self.fill_components(Vec::new(), &options.components)?;
        let range_m = options.range_m.unwrap_or(MAX_RANGE_M.into());
        let id = self.schema.add_prefab(Prefab {
            range_m: within("range_m", range_m, 0.0..=MAX_RANGE_M.into())? as f32,
            error_scale: within("error_scale", options.error_scale.unwrap_or(1.0), 0.0..=1.0)?
                as f32,
            body: traits.body,
            collider: traits.collider,
            vehicle,
            look,
            ..Prefab::named(name)
        })?;
        put(
            &mut self.blueprints,
            id.index(),
            Blueprint {
                options,
                bases,
                components,
                traits,
                is_saved: traits.is_saved,
                was,
                inventory,
                station,
            },
        );
        self.names.insert(name.into(), DeclaredId::Prefab(id));
        Ok(id)
    }

    /// Makes an entity that is part of the map. A reload keeps it, with its state, if it is placed
    /// at the same spot again, and otherwise despawns it, or if it is saved hides it.
    pub fn place(&mut self, prefab: PrefabId, spawn: Spawn) -> Result<EntityId, Fault> {
        if self.placed.len() + self.placed_saved.len() == MAX_PLACED {
            return Err(Fault::new(format!("a world can place at most {MAX_PLACED} entities")));
        }
        let mut birth =
            self.conceive(EntityId(self.next_id), prefab, &spawn, (self.centre(), 0))?;
        let traits = self.blueprints[prefab.index()].traits;
        if traits.is_saved && traits.body != BodyKind::Avatar {
            let spot = self.spot_of(&birth);
            return Ok(self.place_saved(birth, spot));
        }
        let Body { position: Vec3 { x, y, z }, yaw, .. } = birth.body;
        let spot = format!("{} {x:.3} {y:.3} {z:.3} {yaw}", prefab.0);
        let last_here = self.placed.range(format!("{spot}#")..format!("{spot}$")).next_back();
        let count = last_here.and_then(|(key, _)| key.rsplit('#').next()?.parse::<u32>().ok());
        let key = format!("{spot}#{:06}", count.map_or(0, |count| count + 1));
        match self.placed_before.get(&key) {
            Some(id) => birth.id = *id,
            None => self.next_id += 1,
        }
        self.placed_keys.extend(self.is_on_many_sims.then(|| (birth.id, key.clone())));
        Ok(self.placed.entry(key).or_insert(birth).id)
    }

    /// Whether a prefab is `base` or extends it.
    #[doc(hidden)]
    #[inline]
    pub fn extends(&self, prefab: PrefabId, base: PrefabId) -> bool {
        prefab == base || self.blueprints[prefab.index()].bases.contains(&base)
    }

    /// `usual` is the position and the yaw for a spawn that gives none.
    pub(in crate::game) fn conceive(
        &self,
        id: EntityId,
        prefab: PrefabId,
        spawn: &Spawn,
        usual: (Vec3, u16),
    ) -> Result<Birth, Fault> {
        let (position, velocity) =
            (spawn.at.unwrap_or(usual.0), spawn.velocity.unwrap_or_default());
        let yaw = spawn.yaw.map(angle).transpose()?.unwrap_or(usual.1);
        let body = check(Body { position, velocity, yaw, ..Body::default() })?;
        let blueprint = &self.blueprints[prefab.index()];
        let mut components =
            self.fill_components(blueprint.components.clone(), &spawn.components)?;
        if let Some(team) = &spawn.team {
            let name = self.components[Schema::TEAM.index()].accept(0, team.as_str().into())?;
            components.push((Schema::TEAM, vec![name]));
        }
        Ok(Birth { id, prefab, body, owner: spawn.owner, components })
    }

    fn fill_components(
        &self,
        mut components: Components,
        more: &[Filled],
    ) -> Result<Components, Fault> {
        for (component, values) in more {
            let layout = self.own_component(*component)?;
            let at =
                components.iter().position(|(known, _)| known == component).unwrap_or_else(|| {
                    components.push((*component, layout.defaults.clone()));
                    components.len() - 1
                });
            for (field, value) in values {
                let index = layout.index_of(field)?;
                components[at].1[index] = layout.accept(index, value.clone())?;
            }
        }
        Ok(components)
    }

    /// The engine's own components are written through an entity's properties, which check them.
    #[inline]
    pub(in crate::game) fn own_component(
        &self,
        component: ComponentId,
    ) -> Result<&crate::game::Layout, Fault> {
        let layout = &self.components[component.index()];
        match component.index() < Schema::BUILT_IN {
            true => Err(Fault::new(format!("`{}` is written by the engine", layout.shape.name))
                .with_help("set the entity's `name`, `team` or `tangible`, or attach it")),
            false => Ok(layout),
        }
    }
}

pub(in crate::game) fn angle(radians: f64) -> Result<u16, Fault> {
    Ok(yaw::from_radians(within("yaw", radians, -1e9..=1e9)?))
}

/// A walker with no collider has the `usual` one.
fn traits_of(options: &PrefabOptions, usual: Collider) -> Result<Traits, Fault> {
    let body = options.body.unwrap_or(match (options.vehicle, options.collider) {
        _ if options.walker.is_some() => BodyKind::Walker,
        (Some(_), _) => BodyKind::Vehicle,
        (_, Some(_)) => BodyKind::Static,
        _ => BodyKind::Kinematic,
    });
    let is_global = options.global.unwrap_or(false);
    let needs = |what: &str| {
        Err(Fault::new(format!("a {} body {what}", format!("{body:?}").to_lowercase())))
    };
    let collider = options.collider.or((body == BodyKind::Walker).then_some(usual));
    match (body, collider) {
        (BodyKind::Walker, Some(it))
            if it.shape != Form::Cylinder
                || !(0.2..=2.0 * MAX_RADIUS_M).contains(&it.size.x)
                || !(0.5..=20.0).contains(&it.size.y) =>
        {
            return needs(
                "needs a collider that is a cylinder, 0.2 to 6 m wide and 0.5 to 20 m high, or none",
            );
        }
        _ if body != BodyKind::Walker && options.walker.is_some() => {
            return needs("takes no `walker`");
        }
        (BodyKind::Avatar, Some(_)) => {
            return Err(Fault::new("an avatar takes no collider")
                .with_help("set `radius_m` and `height_m` under [motor] in world.toml"));
        }
        (BodyKind::Static | BodyKind::Dynamic | BodyKind::Trigger | BodyKind::Vehicle, None) => {
            return needs("needs a `collider`");
        }
        (BodyKind::Projectile, Some(it))
            if it.shape != Form::Ball || it.size.x > 2.0 * MAX_RADIUS_M =>
        {
            return needs("needs a collider that is a ball of at most 6 m, or none");
        }
        (BodyKind::Vehicle, Some(it))
            if !(0.2..=MAX_RADIUS_M).contains(&((it.size.x + it.size.z) / 4.0)) =>
        {
            return needs("needs a collider whose width and length add up to between 0.8 and 12 m");
        }
        (BodyKind::Trigger, _) | (BodyKind::Kinematic, None) => {}
        _ if is_global => {
            return Err(Fault::new(
                "only a trigger, or a prefab with no collider, can be `global`",
            ));
        }
        _ => {}
    }
    options.collider.map_or(Ok(()), check_collider)?;
    let is_container = options.inventory.is_some() && body != BodyKind::Avatar;
    let is_saved = options.saved.unwrap_or(is_container);
    if is_container && !is_saved {
        return Err(Fault::new("a container is always saved, or a crash would lose its items"));
    }
    let falls = if body == BodyKind::Projectile { 0.0 } else { 1.0 };
    Ok(Traits {
        body,
        collider,
        visibility: options.visible.unwrap_or_default(),
        is_global,
        is_saved,
        is_npc: false,
        is_sleepless: options.sleeps == Some(false),
        pace: None,
        bumps: options.bumps.unwrap_or(true),
        mass_kg: within("mass_kg", options.mass_kg.unwrap_or(10.0), 0.001..=1e7)?,
        bounce: within("bounce", options.bounce.unwrap_or(0.0), 0.0..=1.0)?,
        friction: within("friction", options.friction.unwrap_or(0.6), 0.0..=10.0)?,
        gravity: within("gravity_scale", options.gravity_scale.unwrap_or(falls), -10.0..=10.0)?,
    })
}

pub(in crate::game) fn check_collider(Collider { shape, size, .. }: Collider) -> Result<(), Fault> {
    if matches!(shape, Form::Cone | Form::Ring) {
        return Err(Fault::new("a collider is a box, a ramp, a cylinder or a ball"));
    }
    looks::check_size(size, MAX_COLLIDER_M)
}

fn check_vehicle(vehicle: &Vehicle) -> Result<(), Fault> {
    within("top_m_per_s", vehicle.top_m_per_s, 0.0..=100.0)?;
    within("acceleration_m_per_s2", vehicle.acceleration_m_per_s2, 0.1..=200.0)?;
    within("turn_radius_m", vehicle.turn_radius_m, 0.5..=200.0)?;
    within("grip_m_per_s2", vehicle.grip_m_per_s2, 0.1..=1000.0)?;
    within("seat", vehicle.seat.length(), 0.0..=MAX_COLLIDER_M).map(drop)
}
