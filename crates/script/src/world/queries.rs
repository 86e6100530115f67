//! The functions that ask about the world: time, chance, the ground, and what is near or in the way.

use mlua::{Lua, Value as LuaValue};
use throng_sim::game::{Fault, Filter, Hit};
use throng_wire::{EntityId, Value, Vec3};

use super::{
    Library, Shared,
    context::{Failure, in_turn, is_loading, while_loading},
};
use crate::{Options, handle::entity_handle, options::Argument};

type V = LuaValue;

fn filter(given: &V) -> Result<Filter, Fault> {
    Options::read(given, "a filter", |it| {
        let mut filter = Filter::new();
        (filter.prefab, filter.component) = (it.named("prefab")?, it.named("component")?);
        (filter.team, filter.not_team) = (it.get("team")?, it.get("not_team")?);
        Ok(filter)
    })
}

fn handles(ids: Vec<EntityId>) -> Vec<V> {
    ids.into_iter().map(|id| entity_handle(Some(id))).collect()
}

fn hit_table(lua: &Lua, shared: &Shared, hit: Hit) -> mlua::Result<V> {
    let fields = [
        ("entity", hit.entity.into()),
        ("at", hit.at.into()),
        ("normal", hit.normal.into()),
        ("distance_m", Value::Number(hit.distance_m)),
    ];
    shared.convert.table(lua, fields.into_iter(), false).map(V::Table)
}

/// As Luau's own: from 0 up to 1, or a whole number from 1 to `low`, or from `low` to `high`.
fn random(low: &V, high: &V) -> Result<f64, Failure> {
    let fraction = match is_loading() {
        true => while_loading("random", |rules| Ok(rules.random()))?,
        false => in_turn("random", |turn| Ok(turn.random()))?,
    };
    let (low, high) = match (Option::<i64>::read(low, "low")?, Option::<i64>::read(high, "high")?) {
        (None, _) => return Ok(fraction),
        (Some(high), None) => (1.0, high as f64),
        (Some(low), Some(high)) => (low as f64, high as f64),
    };
    match low <= high {
        true => Ok(low + (fraction * (high - low + 1.0)).floor()),
        false => Err(Fault::new(format!("there is no whole number from {low} to {high}")).into()),
    }
}

pub fn install(world: &Library) -> mlua::Result<()> {
    world.add("refuse", |_, _, reason: V| {
        in_turn("world.refuse", |_| {
            Err::<(), _>(Fault::refusal(String::read(&reason, "reason")?).into())
        })
    })?;
    world.add("time_s", |_, _, ()| in_turn("world.time_s", |turn| Ok(turn.time_s())))?;
    world.add("random", |_, _, (low, high): (V, V)| random(&low, &high))?;
    world.add("ground", |_, shared, (x, z): (V, V)| {
        let (x, z) = (f64::read(&x, "x")?, f64::read(&z, "z")?);
        Ok(shared.convert.vector(match is_loading() {
            true => while_loading("world.ground", |rules| Ok(rules.ground(x, z)))?,
            false => in_turn("world.ground", |turn| Ok(turn.ground(x, z)))?,
        })?)
    })?;
    world.add("spawn_point", |_, shared, ()| {
        Ok(shared.convert.vector(match is_loading() {
            true => while_loading("world.spawn_point", |rules| Ok(rules.spawn_point()))?,
            false => in_turn("world.spawn_point", |turn| Ok(turn.spawn_point()))?,
        })?)
    })?;
    world.add("nearby", |_, _, (at, radius_m, only): (V, V, V)| {
        let (at, radius_m, only) =
            (Vec3::read(&at, "at")?, f64::read(&radius_m, "radius_m")?, filter(&only)?);
        in_turn("world.nearby", |turn| Ok(handles(turn.nearby(at, radius_m, &only)?)))
    })?;
    world.add("nearest", |_, _, (at, radius_m, only): (V, V, V)| {
        let (at, radius_m, only) =
            (Vec3::read(&at, "at")?, f64::read(&radius_m, "radius_m")?, filter(&only)?);
        in_turn("world.nearest", |turn| Ok(entity_handle(turn.nearest(at, radius_m, &only)?)))
    })?;
    world.add("overlapping", |_, _, (shape, at, yaw, only): (V, V, V, V)| {
        let (shape, at) = (Argument::read(&shape, "shape")?, Vec3::read(&at, "at")?);
        let (yaw, only) = (Option::read(&yaw, "yaw")?.unwrap_or(0.0), filter(&only)?);
        in_turn("world.overlapping", |turn| Ok(handles(turn.overlapping(shape, at, yaw, &only)?)))
    })?;
    world.add("ray", |lua, shared, (from, to, only, radius_m): (V, V, V, V)| {
        let (from, to, only) = (Vec3::read(&from, "from")?, Vec3::read(&to, "to")?, filter(&only)?);
        let radius_m = Option::read(&radius_m, "radius_m")?.unwrap_or(0.0);
        let hit = in_turn("world.ray", |turn| Ok(turn.sweep(from, to, radius_m, &only)?))?;
        Ok(hit.map(|hit| hit_table(lua, shared, hit)).transpose()?)
    })?;
    world.add("rays", |lua, shared, (from, ends, only): (V, V, V)| {
        let (from, ends, only) =
            (Vec3::read(&from, "from")?, Vec::<Vec3>::read(&ends, "ends")?, filter(&only)?);
        let cast = |turn: &mut throng_sim::game::Turn| {
            ends.iter().map(|to| Ok(turn.ray(from, *to, &only)?)).collect()
        };
        let hits: Vec<_> = in_turn("world.rays", cast)?;
        let hits = hits
            .into_iter()
            .map(|hit| hit.map_or(Ok(V::Boolean(false)), |hit| hit_table(lua, shared, hit)));
        Ok(hits.collect::<Result<Vec<_>, _>>()?)
    })
}
