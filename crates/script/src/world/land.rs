//! The functions that read and change the land, its objects, and zones.

use mlua::{Lua, Table, Value as LuaValue};
use throng_sim::game::{Brush, Fault, LandObject};
use throng_wire::{EntityId, Vec3};

use super::{Library, context::in_turn};
use crate::{Converter, Options, options::Argument};

type V = LuaValue;

fn brush(options: &mut Options) -> Result<Brush, Fault> {
    let brush = Brush::new(options.get("radius_m")?);
    Ok(options
        .get::<Option<f64>>("falloff_m")?
        .map_or(brush, |falloff_m| brush.falloff_m(falloff_m)))
}

/// The arguments that pick some objects.
fn circle((at, radius_m, kind): &(V, V, V)) -> Result<(Vec3, f64, Option<String>), Fault> {
    Ok((Vec3::read(at, "at")?, f64::read(radius_m, "radius_m")?, Option::read(kind, "kind")?))
}

fn zone((name, avatar): &(V, V)) -> Result<(String, Option<EntityId>), Fault> {
    Ok((String::read(name, "name")?, Option::read(avatar, "avatar")?))
}

pub fn object_tables(
    lua: &Lua,
    convert: &Converter,
    objects: Vec<LandObject>,
) -> mlua::Result<Vec<Table>> {
    let fields = |it: LandObject| {
        [
            ("kind", it.kind.into()),
            ("at", it.at.into()),
            ("yaw", throng_wire::Value::Number(it.yaw)),
        ]
    };
    objects.into_iter().map(|it| convert.table(lua, fields(it).into_iter(), false)).collect()
}

pub(super) fn install(world: &Library) -> mlua::Result<()> {
    world.add("reshape", |_, _, (at, options): (V, V)| {
        let read = |it: &mut Options| Ok((brush(it)?, it.get("raise_m")?, it.get("level_m")?));
        let (at, (brush, raise_m, level_m)) =
            (Vec3::read(&at, "at")?, Options::read(&options, "a reshaping", read)?);
        in_turn("world.reshape", |turn| match (raise_m, level_m) {
            (Some(by_m), None) => Ok(turn.raise(at, brush, by_m)?),
            (None, Some(height_m)) => Ok(turn.level(at, brush, height_m)?),
            _ => Err(Fault::new("a reshaping has either `raise_m` or `level_m`").into()),
        })
    })?;
    world.add("paint", |_, _, (at, options): (V, V)| {
        let (brush, texture): (_, String) =
            Options::read(&options, "a painting", |it| Ok((brush(it)?, it.get("texture")?)))?;
        in_turn("world.paint", |turn| Ok(turn.paint(Vec3::read(&at, "at")?, brush, &texture)?))
    })?;
    world.add("add_object", |_, _, (kind, at, yaw): (V, V, V)| {
        let (kind, at, yaw) =
            (String::read(&kind, "kind")?, Vec3::read(&at, "at")?, Option::read(&yaw, "yaw")?);
        in_turn("world.add_object", |turn| Ok(turn.add_object(&kind, at, yaw.unwrap_or(0.0))?))
    })?;
    world.add("remove_objects", |_, _, given| {
        let (at, radius_m, kind) = circle(&given)?;
        in_turn("world.remove_objects", |turn| {
            Ok(turn.remove_objects(at, radius_m, kind.as_deref())?)
        })
    })?;
    world.add("objects", |lua, shared, given| {
        let (at, radius_m, kind) = circle(&given)?;
        let found =
            in_turn("world.objects", |turn| Ok(turn.objects(at, radius_m, kind.as_deref())?))?;
        Ok(object_tables(lua, &shared.convert, found)?)
    })?;
    world.add("load_zone", |_, _, given| {
        let (name, avatar) = zone(&given)?;
        in_turn("world.load_zone", |turn| Ok(turn.load_zone(&name, avatar)?))
    })?;
    world.add("unload_zone", |_, _, given| {
        let (name, avatar) = zone(&given)?;
        in_turn("world.unload_zone", |turn| Ok(turn.unload_zone(&name, avatar)?))
    })?;
    world.add("swap_zones", |_, _, (from, to, avatar): (V, V, V)| {
        let (from, (to, avatar)) = (String::read(&from, "from")?, zone(&(to, avatar))?);
        in_turn("world.swap_zones", |turn| Ok(turn.swap_zones(&from, &to, avatar)?))
    })?;
    world.add("is_zone_loaded", |_, _, given| {
        let (name, avatar) = zone(&given)?;
        in_turn("world.is_zone_loaded", |turn| Ok(turn.is_zone_loaded(&name, avatar)?))
    })
}
