//! Reads the tables that describe prefabs, spawns, looks and scenery.

use std::collections::BTreeMap;

use mlua::{Table, Value as LuaValue};
use throng_sim::game::{DeclaredId, Fault, Inventory, PrefabOptions, Rules, Spawn};
use throng_wire::{
    ComponentId, Value,
    look::{Collider, Effect, Light, Look, Models, Paint, Part, Piece},
    world::Vehicle,
};

use crate::{
    Converter, Options,
    handle::Declaration,
    options::{Argument, Choice, mismatch},
};

pub fn prefab_options(rules: &Rules, given: &LuaValue) -> Result<PrefabOptions, Fault> {
    Options::read(given, "a prefab's options", |it| {
        let mut options = PrefabOptions::new();
        (options.extends, options.body) = (it.named("extends")?, it.choice("body")?);
        options.components = components(rules, it.get("components")?)?;
        (options.collider, options.vehicle) = (it.get("collider")?, it.get("vehicle")?);
        (options.mass_kg, options.bounce) = (it.get("mass_kg")?, it.get("bounce")?);
        (options.friction, options.gravity_scale) = (it.get("friction")?, it.get("gravity_scale")?);
        (options.bumps, options.visible) = (it.get("bumps")?, it.choice("visible")?);
        (options.range_m, options.global) = (it.get("range_m")?, it.get("global")?);
        (options.error_scale, options.look) = (it.get("error_scale")?, it.get("look")?);
        (options.saved, options.was) = (it.get("saved")?, it.get("was")?);
        (options.inventory, options.station) = (it.get("inventory")?, it.get("station")?);
        (options.walker, options.senses) = (it.get("walker")?, it.get("senses")?);
        options.sleeps = it.get("sleeps")?;
        Ok(options)
    })
}

pub fn spawn(rules: &Rules, given: &LuaValue) -> Result<Spawn, Fault> {
    Options::read(given, "a spawn", |it| {
        let mut spawn = Spawn::new();
        (spawn.at, spawn.yaw, spawn.velocity) =
            (it.get("at")?, it.get("yaw")?, it.get("velocity")?);
        (spawn.team, spawn.owner) = (it.get("team")?, it.get("owner")?);
        spawn.components = components(rules, it.get("components")?)?;
        Ok(spawn)
    })
}

type Filled = (ComponentId, Vec<(String, Value)>);

/// Each is a component, or the pair of a component and values that `with` makes.
fn components(rules: &Rules, given: Option<Vec<LuaValue>>) -> Result<Vec<Filled>, Fault> {
    let filled = |given: &LuaValue| {
        let part = |index: u8| given.as_table().and_then(|pair| pair.raw_get(index).ok());
        let component = ComponentId::of(&part(1).unwrap_or_else(|| given.clone()));
        let layout = component.and_then(|it| rules.layout(DeclaredId::Component(it)));
        let (component, layout) = component
            .zip(layout)
            .ok_or_else(|| mismatch("components", "a list of components", given))?;
        Ok((component, Converter::read_named(layout, &part(2).unwrap_or(LuaValue::Nil))?))
    };
    given.iter().flatten().map(filled).collect()
}

/// Implements [`Argument`] for a type that is written as a table of options.
macro_rules! tables {
    ($($type:ty, $noun:literal: |$it:ident| $read:block)*) => {$(
        impl Argument for $type {
            fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
                Table::read(value, name)?;
                Options::read(value, $noun, |$it| Ok($read))
            }
        }
    )*};
}

tables! {
    Collider, "a collider": |it| {
        Collider::new(it.choice("shape")?.unwrap_or_default(), it.get("size")?)
    }
    Inventory, "an inventory": |it| {
        let mut inventory = Inventory::new().slots(it.get::<u16>("slots")?);
        inventory.bulk = it.get("bulk")?;
        inventory.loot = it.get("loot")?;
        inventory.access = it.choice("access")?;
        inventory
    }
    Vehicle, "a vehicle": |it| {
        let mut vehicle = Vehicle::default();
        it.set("top_m_per_s", &mut vehicle.top_m_per_s)?;
        it.set("acceleration_m_per_s2", &mut vehicle.acceleration_m_per_s2)?;
        it.set("turn_radius_m", &mut vehicle.turn_radius_m)?;
        it.set("grip_m_per_s2", &mut vehicle.grip_m_per_s2)?;
        it.set("seat", &mut vehicle.seat)?;
        vehicle
    }
    Look, "a look": |it| {
        let mut look = Look::default();
        look.model = it.get("model")?;
        look.colour = it.get("colour")?;
        look.models = it.get("models")?;
        look.scale = it.get("scale")?;
        look.light = it.get("light")?;
        look.parts = it.get::<Option<_>>("parts")?.unwrap_or_default();
        look.label = it.get("label")?;
        look.bar = it.get("bar")?;
        look.animation = it.get("animation")?;
        look.trail = it.get("trail")?;
        look
    }
    Models, "a look's models": |it| {
        let mut models = Models::default();
        models.by = it.get("by")?;
        models.files = by_value(&it.get("files")?, "files")?;
        models
    }
    Light, "a light": |it| {
        let mut light = Light::default();
        it.set("colour", &mut light.colour)?;
        it.set("range_m", &mut light.range_m)?;
        it.set("intensity", &mut light.intensity)?;
        it.set("height_m", &mut light.height_m)?;
        light
    }
    Part, "a part": |it| {
        let mut part = Part::new(it.choice("shape")?.unwrap_or_default(), it.get("size")?);
        part.at = it.get::<Option<_>>("at")?.unwrap_or_default();
        part.turn = it.get::<Option<_>>("turn")?.unwrap_or_default();
        part.glow = it.get::<Option<_>>("glow")?.unwrap_or_default();
        part.held = it.get::<Option<_>>("held")?.unwrap_or_default();
        part.colour = it.get("colour")?;
        part.opacity = it.get("opacity")?;
        part.when = it.get("when")?;
        part
    }
    Effect, "an effect": |it| {
        let mut effect = Effect::default();
        effect.kind = it.get::<Choice<_>>("kind")?.0;
        effect.sound = it.get("sound")?;
        effect.at = it.get("at")?;
        effect.text = it.get("text")?;
        effect.colour = it.get("colour")?;
        effect.size_m = it.get("size_m")?;
        effect.seconds = it.get("seconds")?;
        effect
    }
    Piece, "a piece of scenery": |it| {
        let shape = it.choice("shape")?.unwrap_or_default();
        let mut piece = Piece::new(shape, it.get("at")?, it.get("size")?);
        piece.yaw = it.get::<Option<_>>("yaw")?.unwrap_or_default();
        piece.colour = it.get("colour")?;
        piece.kind = it.choice("kind")?.unwrap_or_default();
        piece.surface = it.choice("surface")?.unwrap_or_default();
        piece
    }
}

impl Argument for Paint {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        if !value.is_table() {
            return String::read(value, name).map(Paint::Fixed);
        }
        Options::read(value, "a colour", |it| {
            Ok(Paint::chosen(&it.get::<String>("by")?, by_value(&it.get("colours")?, "colours")?))
        })
    }
}

/// Some text for each value of a field.
fn by_value(table: &Table, name: &str) -> Result<BTreeMap<String, String>, Fault> {
    let pair = |(key, text): (LuaValue, LuaValue)| {
        let key = (key.is_boolean() || key.is_integer())
            .then(|| key.to_string().ok())
            .flatten()
            .map_or_else(|| String::read(&key, name), Ok)?;
        Ok((key, String::read(&text, name)?))
    };
    table.pairs().flatten().map(pair).collect()
}
