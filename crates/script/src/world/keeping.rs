//! Migrations, counters, leaderboards, telemetry and requests to the web.

use std::{collections::BTreeMap, rc::Rc};

use mlua::{Function, Value as LuaValue};
use throng_sim::game::{Fault, Fetch, MAX_BODY_BYTES, Migration, Recorded};
use throng_wire::{Value, shape::MAX_NESTING};

use super::{
    Library,
    context::{in_turn, is_loading, while_loading},
    entities::{own, this},
};
use crate::{
    Limit, Options, Sandbox,
    convert::guess,
    json,
    options::{Argument, Named, mismatch},
};

type V = LuaValue;

const MAX_JSON_BYTES: usize = 16 * MAX_BODY_BYTES;
/// Reading or writing this much JSON is a unit of work.
const BYTES_PER_WORK: usize = 4;

pub fn install(world: &Library, methods: &Library, sandbox: &Rc<Sandbox>) -> mlua::Result<()> {
    let sandbox = Rc::downgrade(sandbox);
    methods.add("migrate", move |_, shared, (component, number, steps): (V, V, V)| {
        while_loading("migrate", |rules| {
            let sandbox =
                sandbox.upgrade().ok_or_else(|| Fault::new("the scripts have stopped"))?;
            let (Named(component), number) =
                (Argument::read(&component, "self")?, u16::read(&number, "number")?);
            let migration = read_migration(&steps, &sandbox, &mut shared.handlers.borrow_mut())?;
            Ok(rules.migrate(component, number, migration)?)
        })
    })?;
    methods.add("value", |_, _, counter: V| {
        in_turn("value", |turn| Ok(turn.counted(Named::read(&counter, "self")?.0) as f64))
    })?;
    methods.add("set", |_, _, (board, entity, score): (V, V, V)| {
        let Named(board) = Argument::read(&board, "self")?;
        in_turn("set", |turn| {
            own(turn, this(&entity)?, || ("Scored".into(), "score = ...".into()))?;
            Ok(turn.set_score(board, Argument::read(&score, "score")?)?)
        })
    })?;
    methods.add("top", |lua, shared, board: V| {
        let top = in_turn("top", |turn| Ok(turn.top(Named::read(&board, "self")?.0).to_vec()))?;
        let tables = top.into_iter().map(|it| {
            let fields = [
                ("id", it.id.to_string().into()),
                ("name", it.name.into()),
                ("score", Value::Int(it.score)),
            ];
            shared.convert.table(lua, fields.into_iter(), false)
        });
        Ok(tables.collect::<Result<Vec<_>, _>>()?)
    })?;
    methods.add("fetch", |_, _, (entity, request): (V, V)| {
        in_turn("fetch", |turn| {
            own(turn, this(&entity)?, || ("Fetch".into(), String::new()))?;
            Ok(turn.fetch(read_fetch(&request)?)?)
        })
    })?;
    world.add("record", |_, _, (event, options): (V, V)| {
        let read = |it: &mut Options| {
            let mut more = Recorded::default();
            (more.at, more.value, more.detail) =
                (it.get("at")?, it.get("value")?, it.get("detail")?);
            Ok(more)
        };
        let more = if options.is_nil() {
            Recorded::default()
        } else {
            Options::read(&options, "an event", read)?
        };
        in_turn("world.record", |turn| Ok(turn.record(&String::read(&event, "event")?, more)?))
    })?;
    install_json(world)
}

fn install_json(world: &Library) -> mlua::Result<()> {
    let spend = |bytes: usize| match (bytes > MAX_JSON_BYTES, is_loading()) {
        (true, _) => Err(Fault::new(format!("JSON is at most {MAX_JSON_BYTES} bytes")).into()),
        (_, true) => Ok(()),
        _ => in_turn("JSON", |turn| Ok(turn.spend((bytes / BYTES_PER_WORK) as u64)?)),
    };
    world.add("to_json", move |_, _, value: V| {
        let mut bytes = 0;
        let json = json::from_lua(&value, 0, &mut |more| {
            bytes += more + 8;
            if bytes <= MAX_JSON_BYTES { Ok(()) } else { Err(Fault::new("")) }
        });
        spend(bytes)?;
        Ok(json?.to_string())
    })?;
    world.add("from_json", move |lua, _, text: V| {
        let text = String::read(&text, "text")?;
        spend(text.len())?;
        Ok(serde_json::from_str(&text).map_or(Ok(V::Nil), |json| json::to_lua(lua, &json))?)
    })
}

/// Adds its functions to `roots`, which may hold no state.
fn read_migration(
    given: &V,
    sandbox: &Rc<Sandbox>,
    roots: &mut Vec<V>,
) -> Result<Migration, Fault> {
    Options::read(given, "a migration", |it| {
        let mut migration = Migration::new();
        for (old, new) in it.get::<BTreeMap<String, String>>("rename")? {
            migration = migration.rename(&old, &new);
        }
        for (field, function) in it.get::<BTreeMap<String, Function>>("convert")? {
            roots.push(V::Function(function.clone()));
            let sandbox = sandbox.clone();
            migration = migration.convert(&field, move |old| {
                let old = sandbox
                    .convert
                    .value(&sandbox.lua, &old, false)
                    .map_err(|it| sandbox.fault_of(&it))?;
                let new: V = sandbox.call(Limit::HANDLER, &function, old).0?;
                guess(&new, MAX_NESTING)
                    .ok_or_else(|| mismatch("what `convert` returns", "a value for a field", &new))
            });
        }
        let mut names = |key| it.get::<Option<Vec<String>>>(key).map(Option::unwrap_or_default);
        migration =
            names("forget")?.iter().fold(migration, |migration, field| migration.forget(field));
        Ok(names("keep")?.iter().fold(migration, |migration, field| migration.keep(field)))
    })
}

fn read_fetch(given: &V) -> Result<Fetch, Fault> {
    Options::read(given, "a request", |it| {
        let mut fetch = Fetch::new().url(it.get::<String>("url")?);
        (fetch.method, fetch.body, fetch.tag) =
            (it.get("method")?, it.get("body")?, it.get("tag")?);
        fetch.headers = it.get::<BTreeMap<String, String>>("headers")?.into_iter().collect();
        Ok(fetch)
    })
}
