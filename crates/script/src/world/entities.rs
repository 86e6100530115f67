//! An entity's properties and methods.

use mlua::{IntoLua, Lua, Value as LuaValue};
use throng_sim::game::{DeclaredId, Explosion, Fault, InOrder, Joint, MessageId, Turn};
use throng_wire::{EntityId, EventId, Value, Vec3, frame::Visibility};

use super::{
    Library, Shared,
    context::{Failure, in_turn, is_loading, with_rules},
};
use crate::{
    Converter, Options,
    handle::{declared_handle, declared_of, entity_handle, entity_of, noun_of},
    options::{Argument, Choice, Named, mismatch},
};

type V = LuaValue;

const WRITTEN: [&str; 9] =
    ["position", "velocity", "yaw", "name", "team", "visible", "tangible", "speed_scale", "view_m"];
const READ_ONLY: [&str; 16] = [
    "id", "present", "prefab", "eye", "facing", "stance", "owner", "parent", "vehicle", "role",
    "party", "guild", "lobby", "walking", "home", "leader",
];

/// The entity that a method was called on.
#[inline]
pub fn this(value: &V) -> Result<EntityId, Fault> {
    entity_of(value).ok_or_else(|| {
        mismatch("self", "an entity", value)
            .with_help("a method is called with `:`, as in `self:get(Health)`")
    })
}

/// Refuses a write to another entity. `instead` gives the name and the fields of a message for it.
#[inline]
pub fn own(
    turn: &Turn,
    id: EntityId,
    instead: impl FnOnce() -> (String, String),
) -> Result<(), Fault> {
    if turn.entity_id() == Some(id) {
        return Ok(());
    }
    let Some(other) = turn.find(id).filter(|_| turn.entity_id().is_some()) else {
        return Err(Fault::new("a handler writes only its own entity")
            .with_help("give a new entity its values in `spawn`, or send the entity a message"));
    };
    let (prefab, (message, fields)) =
        (turn.rules().name_of(DeclaredId::Prefab(other.prefab())), instead());
    let fields = if fields.is_empty() { String::new() } else { format!(", {{ {fields} }}") };
    Err(Fault::new(format!("a handler writes only its own entity, and this {prefab} is another")).with_help(format!(
        "declare `world.message(\"{message}\", ...)`, send it with `other:send({message}{fields})`, \
         and make the change in `{prefab}:on({message}, ...)`"
    )))
}

fn message_for(verb: &str) -> String {
    let capital = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    verb.split('_').map(capital).collect()
}

fn unknown(what: &str, key: &str, methods: &[String]) -> Fault {
    let known = WRITTEN.into_iter().chain(READ_ONLY).chain(methods.iter().map(String::as_str));
    let otherwise = format!("state lives in components, as in `self:get(Component).{key}`");
    Fault::misspelt(format!("{what} has no `{key}`"), key, known, &otherwise)
}

fn property(lua: &Lua, shared: &Shared, id: EntityId, key: &str) -> Result<Option<V>, Failure> {
    if key == "id" {
        return Ok(Some(id.to_string().into_lua(lua)?));
    }
    in_turn(key, |turn| {
        if key == "present" {
            return Ok(Some(V::Boolean(turn.find(id).is_some())));
        }
        let (entity, vector) = (|| turn.entity(id), |v: Vec3| shared.convert.vector(v));
        Ok(Some(match key {
            "prefab" => declared_handle(DeclaredId::Prefab(entity()?.prefab())),
            "position" => vector(entity()?.position())?,
            "velocity" => vector(entity()?.velocity())?,
            "yaw" => V::Number(entity()?.yaw()),
            "eye" => vector(entity()?.eye())?,
            "facing" => vector(entity()?.facing())?,
            "name" => entity()?.name().into_lua(lua)?,
            "team" => entity()?.team().into_lua(lua)?,
            "visible" => entity()?.visible().name().into_lua(lua)?,
            "tangible" => V::Boolean(entity()?.is_tangible()),
            "speed_scale" => V::Number(entity()?.speed_scale()),
            "view_m" => V::Number(entity()?.view_m()),
            "stance" => entity()?.stance().into_lua(lua)?,
            "owner" => entity_handle(entity()?.owner()),
            "parent" => entity_handle(entity()?.parent()),
            "vehicle" => entity_handle(entity()?.vehicle()),
            "home" => turn.home(id)?.map_or(Ok(V::Nil), vector)?,
            "leader" => entity_handle(turn.leader(id)?),
            "role" | "party" | "guild" | "lobby" | "walking" if turn.entity_id() != Some(id) => {
                return Err(
                    Fault::new(format!("a handler reads only its own entity's `{key}`")).into()
                );
            }
            "role" => turn.role().map(|role| role.name()).into_lua(lua)?,
            "party" => turn.party().map(|party| format!("party {party}")).into_lua(lua)?,
            "lobby" => turn.lobby().into_lua(lua)?,
            "walking" => turn.walking().name().into_lua(lua)?,
            "guild" => turn.guild().into_lua(lua)?,
            _ => return Ok(None),
        }))
    })
}

fn assign(turn: &mut Turn, id: EntityId, key: &str, value: &V) -> Result<(), Fault> {
    if READ_ONLY.contains(&key) {
        return Err(Fault::new(format!("an entity's `{key}` can only be read")));
    }
    own(turn, id, || (format!("Set{}", message_for(key)), format!("{key} = ...")))?;
    match key {
        "position" => turn.set_position(Argument::read(value, key)?),
        "velocity" => turn.set_velocity(Argument::read(value, key)?),
        "yaw" => turn.set_yaw(Argument::read(value, key)?),
        "name" => turn.set_name(Option::<String>::read(value, key)?.as_deref()),
        "team" => turn.set_team(Option::<String>::read(value, key)?.as_deref()),
        "visible" => turn.set_visible(Choice::<Visibility>::read(value, key)?.0),
        "tangible" => turn.set_tangible(Argument::read(value, key)?),
        "speed_scale" => turn.set_speed_scale(Argument::read(value, key)?),
        "view_m" => turn.set_view_m(Argument::read(value, key)?),
        _ => Err(unknown("an entity", key, &[])),
    }
}

pub fn install(engine: &Library, methods: &Library) -> mlua::Result<()> {
    let table = methods.table.clone();
    engine.add("property", move |lua, shared, (handle, key): (V, V)| {
        let name = key.as_string().and_then(|key| key.to_str().ok()).ok_or_else(|| {
            mismatch("a property's name", "text", &key)
                .with_help("a component is read with `get`, as in `self:get(Health)`")
        })?;
        let found = match (entity_of(&handle), declared_of(&handle)) {
            (Some(id), _) => property(lua, shared, id, &name)?,
            (_, Some(it)) if name == "name" => {
                Some(with_rules(|rules| Ok(rules.name_of(it).into_lua(lua)?))?)
            }
            _ => None,
        };
        found.ok_or_else(|| {
            let methods: Vec<_> =
                table.pairs::<String, V>().filter_map(|pair| Some(pair.ok()?.0)).collect();
            unknown(declared_of(&handle).map_or("an entity", noun_of), &name, &methods).into()
        })
    })?;
    engine.add("assign", |_, _, (handle, key, value): (V, V, V)| {
        let (id, key) = (
            EntityId::read(&handle, "what is written to")?,
            String::read(&key, "a property's name")?,
        );
        in_turn(&key, |turn| Ok(assign(turn, id, &key, &value)?))
    })?;
    engine.add("describe", |_, _, handle: V| match (entity_of(&handle), declared_of(&handle)) {
        (Some(id), _) if !is_loading() => in_turn("tostring", |turn| {
            let prefab = turn
                .find(id)
                .map(|entity| turn.rules().name_of(DeclaredId::Prefab(entity.prefab())));
            Ok(format!("{} {id}", prefab.unwrap_or("entity")))
        }),
        (_, Some(declared)) => with_rules(|rules| Ok(rules.name_of(declared).into())),
        (id, _) => Ok(format!("entity {}", id.map_or(0, |id| id.0))),
    })?;
    install_reading(methods)?;
    install_writing(methods)
}

fn install_reading(methods: &Library) -> mlua::Result<()> {
    methods.add("is", |_, _, (entity, prefab): (V, V)| {
        let (id, Named(prefab)) = (this(&entity)?, Argument::read(&prefab, "prefab")?);
        in_turn("is", |turn| Ok(turn.find(id).is_some_and(|entity| entity.is(prefab))))
    })?;
    methods.add("holds", |_, _, (entity, input): (V, V)| {
        let (id, Named(input)) = (this(&entity)?, Argument::read(&input, "input")?);
        in_turn("holds", |turn| Ok(turn.entity(id)?.holds(input)))
    })?;
    methods.add("remaining_s", |_, _, (entity, timer): (V, V)| {
        let (id, Named(timer)) = (this(&entity)?, Argument::read(&timer, "timer")?);
        in_turn("remaining_s", |turn| match turn.entity_id() == Some(id) {
            true => Ok(turn.remaining_s(timer)),
            false => Err(Fault::new("a handler reads only its own entity's timers").into()),
        })
    })?;
    methods.add("send", |_, _, (entity, message, fields, delay_s): (V, V, V, V)| {
        let (to, Named::<MessageId>(message)) =
            (this(&entity)?, Argument::read(&message, "message")?);
        let delay_s = Option::read(&delay_s, "delay_s")?.unwrap_or(0.0);
        in_turn("send", |turn| {
            let values = values_for(turn, DeclaredId::Message(message), &fields)?;
            Ok(turn.send_after(delay_s, to, message, values)?)
        })
    })
}

#[inline]
fn values_for(turn: &Turn, declared: DeclaredId, fields: &V) -> Result<InOrder, Fault> {
    let values: Option<Vec<Value>> =
        turn.rules().layout(declared).map(|it| Converter::read_all(it, fields)).transpose()?;
    Ok(InOrder(values.unwrap_or_default()))
}

/// Each of these works on the handler's own entity, and takes up to two more arguments.
fn install_writing(methods: &Library) -> mlua::Result<()> {
    type Method = fn(&mut Turn, &V, &V) -> Result<(), Fault>;
    let all: [(&str, Method); 16] = [
        ("emit", |turn, event, fields| {
            let Named::<EventId>(event) = Argument::read(event, "event")?;
            turn.emit(event, values_for(turn, DeclaredId::Event(event), fields)?)
        }),
        ("tell", |turn, event, fields| {
            let Named::<EventId>(event) = Argument::read(event, "event")?;
            turn.tell(event, values_for(turn, DeclaredId::Event(event), fields)?)
        }),
        ("start", |turn, timer, seconds| {
            turn.start(Named::read(timer, "timer")?.0, Argument::read(seconds, "seconds")?)
        }),
        ("stop", |turn, timer, _| turn.stop(Named::read(timer, "timer")?.0)),
        ("push", |turn, velocity, _| turn.push(Argument::read(velocity, "velocity")?)),
        ("attach", |turn, parent, offset| {
            turn.attach(
                Argument::read(parent, "parent")?,
                Option::read(offset, "offset")?.unwrap_or_default(),
            )
        }),
        ("detach", |turn, _, _| turn.detach()),
        ("drive", |turn, vehicle, _| turn.drive(Argument::read(vehicle, "vehicle")?)),
        ("alight", |turn, _, _| turn.alight()),
        ("add_joint", |turn, other, joint| {
            turn.add_joint(Argument::read(other, "other")?, read_joint(joint)?)
        }),
        ("remove_joints", |turn, _, _| turn.remove_joints()),
        ("explode", |turn, explosion, _| turn.explode(read_explosion(explosion)?)),
        ("walk", |turn, walk, _| turn.walk(Argument::read(walk, "a walk")?)),
        ("halt", |turn, _, _| turn.halt()),
        ("noise", |turn, kind, radius_m| {
            turn.noise(&String::read(kind, "kind")?, f64::read(radius_m, "radius_m")?)
        }),
        ("despawn", |turn, _, _| turn.despawn()),
    ];
    all.into_iter().try_for_each(|(name, method)| {
        methods.add(name, move |_, _, (entity, first, second): (V, V, V)| {
            in_turn(name, |turn| {
                own(turn, this(&entity)?, || (message_for(name), String::new()))?;
                Ok(method(turn, &first, &second)?)
            })
        })
    })
}

fn read_joint(given: &V) -> Result<Joint, Fault> {
    Options::read(given, "a joint", |it| {
        let mut joint = Joint::new(it.get::<Choice<_>>("kind")?.0, it.get("at")?);
        (joint.axis, joint.length_m) =
            (it.get::<Option<_>>("axis")?.unwrap_or(joint.axis), it.get("length_m")?);
        Ok(joint)
    })
}

fn read_explosion(given: &V) -> Result<Explosion, Fault> {
    Options::read(given, "an explosion", |it| {
        let mut explosion = Explosion::default();
        (explosion.radius_m, explosion.by) = (it.get("radius_m")?, it.get("by")?);
        explosion.damage = it.get::<Option<_>>("damage")?.unwrap_or_default();
        explosion.push_m_per_s = it.get::<Option<_>>("push_m_per_s")?.unwrap_or_default();
        Ok(explosion)
    })
}
