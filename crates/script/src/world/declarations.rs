//! The functions that declare things, and that spawn and place entities.

use mlua::Value as LuaValue;
use throng_sim::game::{
    ActionOptions, ComponentOptions, DeclaredId, EventOptions, Fault, Field, LobbyOptions,
    MessageId, Place, Rules,
};
use throng_wire::{ComponentId, PrefabId};

use super::{
    Library,
    context::{Failure, in_turn, while_loading, with_rules},
    fields::read_fields,
    tables,
};
use crate::{
    Converter, Options,
    handle::{declared_handle, entity_handle},
    options::{Argument, Named},
};

type V = LuaValue;

/// The arguments that most declarations start with.
fn declare(
    what: &str,
    (name, fields): (&V, &V),
    add: impl FnOnce(&mut Rules, &str, Vec<(&str, Field)>) -> Result<DeclaredId, Fault>,
) -> Result<V, Failure> {
    while_loading(what, |rules| {
        let (name, fields) = (String::read(name, "name")?, read_fields(fields)?);
        let fields = fields.iter().map(|(name, field)| (name.as_str(), field.clone())).collect();
        Ok(declared_handle(add(rules, &name, fields)?))
    })
}

pub fn install(world: &Library, methods: &Library, rules: &Rules) -> mlua::Result<()> {
    for message in (0..MessageId::NAMED as u16).map(|id| DeclaredId::Message(MessageId(id))) {
        world.table.raw_set(rules.name_of(message), declared_handle(message))?;
    }
    world.add("component", |lua, _, (name, fields, options): (V, V, V)| {
        declare("world.component", (&name, &fields), |rules, name, fields| {
            let component = rules.component(name, fields, component_options(&options)?)?;
            if let Some(place) = caller(lua) {
                rules.locate(component, place);
            }
            Ok(DeclaredId::Component(component))
        })
    })?;
    world.add("counter", |_, _, name: V| {
        declare("world.counter", (&name, &V::Nil), |rules, name, _| {
            rules.counter(name).map(DeclaredId::Counter)
        })
    })?;
    world.add("leaderboard", |_, _, (name, options): (V, V)| {
        declare("world.leaderboard", (&name, &V::Nil), |rules, name, _| {
            let size: Option<u32> =
                Options::read(&options, "a leaderboard's options", |it| it.get("size"))?;
            rules.leaderboard(name, size.unwrap_or(10)).map(DeclaredId::Leaderboard)
        })
    })?;
    world.add("message", |_, _, (name, fields): (V, V)| {
        declare("world.message", (&name, &fields), |rules, name, fields| {
            rules.message(name, fields).map(DeclaredId::Message)
        })
    })?;
    world.add("action", |_, _, (name, fields, options): (V, V, V)| {
        declare("world.action", (&name, &fields), |rules, name, fields| {
            rules.action(name, fields, action_options(&options)?).map(DeclaredId::Action)
        })
    })?;
    world.add("event", |_, _, (name, fields, options): (V, V, V)| {
        declare("world.event", (&name, &fields), |rules, name, fields| {
            rules.event(name, fields, event_options(&options)?).map(DeclaredId::Event)
        })
    })?;
    world.add("prefab", |_, _, (name, options): (V, V)| {
        declare("world.prefab", (&name, &V::Nil), |rules, name, _| {
            rules.prefab(name, tables::prefab_options(rules, &options)?).map(DeclaredId::Prefab)
        })
    })?;
    world.add("timer", |_, _, (name, options): (V, V)| {
        declare("world.timer", (&name, &V::Nil), |rules, name, _| {
            let every_s = Options::read(&options, "a timer's options", |it| it.get("every_s"))?;
            rules.timer(name, every_s).map(DeclaredId::Timer)
        })
    })?;
    world.add("cooldown", |_, _, name: V| {
        declare("world.cooldown", (&name, &V::Nil), |rules, name, _| {
            rules.cooldown(name).map(DeclaredId::Timer)
        })
    })?;
    world.add("input", |_, _, (name, options): (V, V)| {
        declare("world.input", (&name, &V::Nil), |rules, name, _| {
            let key: Option<String> =
                Options::read(&options, "an input's options", |it| it.get("key"))?;
            rules.input(name, key.as_deref()).map(DeclaredId::Input)
        })
    })?;
    world.add("lobby", |_, _, (name, options): (V, V)| {
        let options = Options::read(&options, "a lobby's options", |it| {
            let mut options = LobbyOptions::new();
            (options.min_players, options.max_players) =
                (it.get("min_players")?, it.get("max_players")?);
            options.listed = it.get("listed")?;
            Ok(options)
        })?;
        while_loading("world.lobby", |rules| {
            Ok(rules.lobby(&String::read(&name, "name")?, options)?)
        })
    })?;
    world.add("scenery", |_, _, piece: V| {
        while_loading("world.scenery", |rules| Ok(rules.scenery(Argument::read(&piece, "piece")?)?))
    })?;
    world.add("find", |_, _, name: V| {
        with_rules(|rules| Ok(declared_handle(rules.find(&String::read(&name, "name")?)?)))
    })?;

    methods.add("with", |lua, _, (component, values): (V, V)| {
        let Named::<ComponentId>(id) = Argument::read(&component, "self")?;
        with_rules(|rules| {
            let layout = rules.layout(DeclaredId::Component(id));
            Ok(layout.map(|layout| Converter::read_named(layout, &values)).transpose()?)
        })?;
        Ok(lua.create_sequence_from([component, values])?)
    })?;
    methods.add("place", |_, _, (prefab, spawn): (V, V)| {
        let Named::<PrefabId>(prefab) = Argument::read(&prefab, "self")?;
        while_loading("place", |rules| {
            Ok(entity_handle(Some(rules.place(prefab, tables::spawn(rules, &spawn)?)?)))
        })
    })?;
    methods.add("spawn", |_, _, (prefab, spawn): (V, V)| {
        let Named::<PrefabId>(prefab) = Argument::read(&prefab, "self")?;
        in_turn("spawn", |turn| {
            Ok(entity_handle(Some(turn.spawn(prefab, tables::spawn(turn.rules(), &spawn)?)?)))
        })
    })
}

/// The line of a script that has called the engine.
fn caller(lua: &mlua::Lua) -> Option<Place> {
    let place = |it: &mlua::debug::Debug| {
        Some(Place {
            file: it.source().source?.strip_prefix('@')?.into(),
            line: it.current_line()? as u32,
        })
    };
    lua.inspect_stack(1, place).flatten()
}

fn component_options(given: &V) -> Result<ComponentOptions, Fault> {
    Options::read(given, "a component's options", |it| {
        let mut options = ComponentOptions::new();
        (options.visible, options.saved, options.was) =
            (it.choice("visible")?, it.get("saved")?, it.get("was")?);
        Ok(options)
    })
}

fn action_options(given: &V) -> Result<ActionOptions, Fault> {
    Options::read(given, "an action's options", |it| {
        let mut options = ActionOptions::new();
        (options.range_m, options.per_second) = (it.get("range_m")?, it.get("per_second")?);
        let targets: Option<Vec<Named<PrefabId>>> = it.get("targets")?;
        options.targets = targets.map(|targets| targets.into_iter().map(|it| it.0).collect());
        (options.aimed, options.cooldown_s) = (it.get("aimed")?, it.get("cooldown_s")?);
        (options.key, options.repeats) = (it.get("key")?, it.get("repeats")?);
        (options.prompt, options.shows) = (it.get("prompt")?, it.named("shows")?);
        (options.results, options.durable) = (read_fields(&it.get("result")?)?, it.get("durable")?);
        if let Some(cost) = it.get::<Option<V>>("cost")? {
            options.costs.push(Options::read(&cost, "a cost", |it| {
                let (Named(component), field) = (it.get("component")?, it.get("field")?);
                Ok((component, field, it.get::<Option<_>>("amount")?.unwrap_or(1)))
            })?);
        }
        Ok(options)
    })
}

fn event_options(given: &V) -> Result<EventOptions, Fault> {
    Options::read(given, "an event's options", |it| {
        let mut options = EventOptions::new();
        (options.range_m, options.reliable) = (it.get("range_m")?, it.get("reliable")?);
        options.effects = it.get("effects")?;
        Ok(options)
    })
}
