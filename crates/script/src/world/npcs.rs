//! Walkers, senses, minds, spawners and quests, as Luau declares and uses them.

use std::{collections::BTreeMap, rc::Rc};

use mlua::{Function, IntoLua, Value as LuaValue};
use throng_sim::game::{
    Facts, Fault, Mind, Senses, SpawnerOptions, Target, Task, TaskOutcome, Turn, Walk,
    WalkerOptions,
};
use throng_wire::{PrefabId, Value, Vec3};

use super::{
    Library,
    context::{Failure, in_turn, while_loading},
    entities::{own, this},
    handlers::{Handler, maker},
};
use crate::{
    Options, Sandbox,
    convert::guess,
    handle::{entity_handle, entity_of},
    options::{Argument, Choice, Named, mismatch, vector},
};

type V = LuaValue;
type Make<'a> = &'a dyn Fn(&V) -> Result<Handler, Fault>;
/// Its conditions and its steps.
type Plan = (Vec<(String, Value)>, Vec<String>);

/// A fact may be a table, such as what `hears` gives.
const FACT_DEPTH: usize = 2;

impl Argument for WalkerOptions {
    fn read(value: &V, name: &str) -> Result<Self, Fault> {
        mlua::Table::read(value, name)?;
        Options::read(value, "a walker", |it| {
            let mut walker = WalkerOptions::new();
            (walker.speed_m_per_s, walker.swims) = (it.get("speed_m_per_s")?, it.get("swims")?);
            walker.costs = it.get::<BTreeMap<String, f64>>("costs")?.into_iter().collect();
            Ok(walker)
        })
    }
}

impl Argument for Senses {
    fn read(value: &V, name: &str) -> Result<Self, Fault> {
        mlua::Table::read(value, name)?;
        Options::read(value, "the senses", |it| {
            let mut senses = Senses::new();
            (senses.sight_m, senses.sight_degrees) = (it.get("sight_m")?, it.get("sight_degrees")?);
            (senses.hearing_m, senses.memory_s) = (it.get("hearing_m")?, it.get("memory_s")?);
            let notices: Option<Vec<Named<PrefabId>>> = it.get("notices")?;
            senses.notices = notices.map(|all| all.into_iter().map(|it| it.0).collect());
            Ok(senses)
        })
    }
}

impl Argument for Target {
    fn read(value: &V, name: &str) -> Result<Self, Fault> {
        let target = entity_of(value).map(Target::from).or(vector(value).map(Target::from));
        target.ok_or_else(|| mismatch(name, "a position or an entity", value))
    }
}

impl Argument for Walk {
    fn read(value: &V, name: &str) -> Result<Self, Fault> {
        if vector(value).is_some() || entity_of(value).is_some() {
            return Err(Fault::new("a walk says how to go there")
                .with_help("write it like `self:walk({ to = target })`"));
        }
        let walks = Options::read(value, name, |it| {
            let mut walks = Vec::new();
            for (key, make) in Walk::KINDS {
                walks.extend(it.get::<Option<Target>>(key)?.map(make));
            }
            let points: Vec<Vec3> = it.get::<Option<_>>("along")?.unwrap_or_default();
            walks.extend(
                points.split_first().map(|(first, onward)| Walk::along(*first, onward.to_vec())),
            );
            type Number = fn(Walk, f64) -> Walk;
            let numbers: [(_, Number); 3] = [
                ("within_m", Walk::within_m),
                ("speed_m_per_s", Walk::speed_m_per_s),
                ("pause_s", Walk::pause_s),
            ];
            for (key, set) in numbers {
                if let Some(number) = it.get(key)? {
                    walks = walks.into_iter().map(|walk| set(walk, number)).collect();
                }
            }
            let (place, repeats) = (it.get::<Option<_>>("place")?, it.get::<Option<_>>("repeats")?);
            let finish =
                |walk: Walk| walk.place(place.unwrap_or(0)).repeats(repeats.unwrap_or(false));
            Ok(walks.into_iter().map(finish).collect::<Vec<_>>())
        })?;
        <[Walk; 1]>::try_from(walks).map(|[walk]| walk).map_err(|_| {
            let kinds: Vec<_> = Walk::KINDS.iter().map(|(key, _)| *key).collect();
            Fault::new(format!("a walk needs just one of {} and along", kinds.join(", ")))
                .with_help("see that its target is not nil; to stop, call `self:halt()`")
        })
    }
}

pub fn install(world: &Library, methods: &Library, sandbox: &Rc<Sandbox>) -> mlua::Result<()> {
    let make = maker(sandbox, world.shared);
    methods.add("mind", move |_, _, (prefab, given): (V, V)| {
        let Named::<PrefabId>(prefab) = Argument::read(&prefab, "self")?;
        while_loading("mind", |rules| Ok(rules.mind(prefab, mind(&given, &make)?)?))
    })?;
    let make = maker(sandbox, world.shared);
    world.add("spawner", move |_, _, (name, given): (V, V)| {
        let (name, (prefab, options, suits)) = (String::read(&name, "name")?, spawner(&given)?);
        while_loading("world.spawner", |rules| match suits {
            None => Ok(rules.spawner(&name, prefab, options)?),
            Some(suits) => {
                let handler = make(&suits)?;
                let suits = move |turn: &mut Turn, at: Vec3| {
                    let returned = handler.call(turn, handler.value(&at.into())?)?;
                    Ok(!matches!(returned, V::Nil | V::Boolean(false)))
                };
                Ok(rules.spawner_where(&name, prefab, options, suits)?)
            }
        })
    })?;
    install_senses(methods)?;
    install_quests(methods)
}

/// For a method that only a handler's own entity has.
fn as_self<R>(
    what: &str,
    entity: &V,
    act: impl FnOnce(&mut Turn) -> Result<R, Failure>,
) -> Result<R, Failure> {
    in_turn(what, |turn| {
        own(turn, this(entity)?, || ("Look".into(), String::new()))
            .map_err(|_| Fault::new(format!("`{what}` works only on a handler's own entity")))?;
        act(turn)
    })
}

fn install_senses(methods: &Library) -> mlua::Result<()> {
    let seen = |what: &str, entity: &V, prefab: &V| {
        let prefab = Option::<Named<PrefabId>>::read(prefab, "prefab")?.map(|it| it.0);
        as_self(what, entity, |turn| Ok(turn.sees_all(prefab)?))
    };
    methods.add("sees", move |_, _, (entity, prefab): (V, V)| {
        Ok(entity_handle(seen("sees", &entity, &prefab)?.first().copied()))
    })?;
    methods.add("sees_all", move |_, _, (entity, prefab): (V, V)| {
        Ok(seen("sees_all", &entity, &prefab)?
            .into_iter()
            .map(|id| entity_handle(Some(id)))
            .collect::<Vec<_>>())
    })?;
    methods.add("hears", |lua, shared, (entity, kind): (V, V)| {
        let kind = Option::<String>::read(&kind, "kind")?;
        let noise = as_self("hears", &entity, |turn| Ok(turn.hears()?))?;
        let table = noise.filter(|it| kind.is_none_or(|kind| kind == it.kind)).map(|noise| {
            let fields: [(_, Value); 3] = [
                ("kind", noise.kind.into()),
                ("at", noise.at.into()),
                ("source", noise.source.into()),
            ];
            shared.convert.table(lua, fields.into_iter(), false)
        });
        Ok(table.transpose()?)
    })?;
    methods.add("cover", |_, shared, (entity, eye, radius_m): (V, V, V)| {
        let (eye, radius_m) = (Vec3::read(&eye, "eye")?, f64::read(&radius_m, "radius_m")?);
        let spot = as_self("cover", &entity, |turn| Ok(turn.cover(eye, radius_m)?))?;
        Ok(spot.map(|at| shared.convert.vector(at)).transpose()?)
    })
}

fn install_quests(methods: &Library) -> mlua::Result<()> {
    methods.add("progress", |_, _, (entity, event, count): (V, V, V)| {
        let (event, count) = (String::read(&event, "event")?, Option::read(&count, "count")?);
        in_turn("progress", |turn| Ok(turn.progress(this(&entity)?, &event, count.unwrap_or(1))?))
    })?;
    methods.add("quest", |lua, _, (entity, name): (V, V)| {
        let name = String::read(&name, "name")?;
        let state = in_turn("quest", |turn| Ok(turn.quest(this(&entity)?, &name)?))?;
        let (facts, steps) = (state.facts.into_lua(lua)?, state.steps.into_lua(lua)?);
        Ok(lua.create_table_from([
            ("stage", state.stage.name().into_lua(lua)?),
            ("facts", facts),
            ("steps", steps),
        ])?)
    })
}

fn spawner(given: &V) -> Result<(PrefabId, SpawnerOptions, Option<V>), Fault> {
    Options::read(given, "a spawner", |it| {
        let (Named(prefab), mut options) = (it.get("prefab")?, SpawnerOptions::new());
        let pair = |group: Vec<u32>| {
            group
                .try_into()
                .map_err(|_| Fault::new("`group` is the fewest and the most, as in `{ 2, 4 }`"))
        };
        options.group = it.get::<Option<_>>("group")?.map(pair).transpose()?;
        (options.every_s, options.area_m) = (it.get("every_s")?, it.get("area_m")?);
        (options.per_area, options.per_world) = (it.get("per_area")?, it.get("per_world")?);
        (options.at, options.radius_m) = (it.get("at")?, it.get("radius_m")?);
        for (zone, caps) in it.get::<BTreeMap<String, V>>("during")? {
            let [per_area, per_world] = Options::read(&caps, "a mission's caps", |it| {
                Ok([it.get("per_area")?, it.get("per_world")?])
            })?;
            options = options.during(&zone, per_area, per_world);
        }
        Ok((prefab, options, it.get::<Option<_>>("where")?.map(V::Function)))
    })
}

fn mind(given: &V, make: Make) -> Result<Mind, Fault> {
    Options::read(given, "a mind", |it| {
        let sense =
            it.get::<Option<Function>>("facts")?.map(|it| make(&V::Function(it))).transpose()?;
        let mut mind = Mind::new(move |turn| match &sense {
            Some(sense) => {
                facts(&sense.call(turn, entity_handle(turn.entity_id()))?, "what `facts` returns")
                    .map_err(|it| sense.here(it))
            }
            None => Ok(Facts::default()),
        });
        if let Some(every_s) = it.get("every_s")? {
            mind = mind.every_s(every_s);
        }
        let mut compounds = vec![(String::new(), plans(it.get("plans")?)?)];
        for (name, given) in it.get::<BTreeMap<String, V>>("tasks")? {
            match given
                .as_table()
                .is_some_and(|it| it.raw_get::<V>("plans").is_ok_and(|it| !it.is_nil()))
            {
                true => compounds.push((
                    name,
                    Options::read(&given, "a task with `plans`", |it| plans(it.get("plans")?))?,
                )),
                false => mind = mind.task(&name, task(&given, make)?),
            }
        }
        for (name, (when, steps)) in
            compounds.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)))
        {
            let when = when.iter().map(|(fact, value)| (fact.as_str(), value.clone()));
            mind = mind.plan_for(name, when, steps.iter().map(String::as_str));
        }
        Ok(mind)
    })
}

fn plans(given: Vec<V>) -> Result<Vec<Plan>, Fault> {
    let plan = |given: &V| {
        Options::read(given, "a plan", |it| {
            Ok((claims(&it.get("when")?, "when")?, it.get("steps")?))
        })
    };
    given.iter().map(plan).collect()
}

fn task(given: &V, make: Make) -> Result<Task, Fault> {
    let running = |function: &V| {
        let handler = make(function)?;
        Ok::<_, Fault>(Task::new(move |turn, facts| {
            let returned = handler.call(
                turn,
                (entity_handle(turn.entity_id()), handler.value(&facts.clone().into())?),
            )?;
            let outcome = Option::<Choice<TaskOutcome>>::read(&returned, "what a task returns");
            Ok(outcome.map_err(|it| handler.here(it))?.map(|it| it.0).unwrap_or_default())
        }))
    };
    if given.is_function() {
        return running(given);
    }
    Options::read(given, "a task", |it| {
        let run = it.get::<Option<Function>>("run")?.map(V::Function);
        let mut task =
            run.map_or(Ok(Task::new(|_, _| Ok(TaskOutcome::Begun))), |it| running(&it))?;
        task = claims(&it.get("needs")?, "needs")?
            .into_iter()
            .fold(task, |task, (fact, it)| task.needs(&fact, it));
        task = claims(&it.get("sets")?, "sets")?
            .into_iter()
            .fold(task, |task, (fact, it)| task.sets(&fact, it));
        Ok(it.get::<Option<f64>>("seconds")?.into_iter().fold(task, Task::seconds))
    })
}

fn facts(given: &V, name: &str) -> Result<Facts, Fault> {
    claims(given, name).map(Facts::from_iter)
}

fn claims(given: &V, name: &str) -> Result<Vec<(String, Value)>, Fault> {
    let value = |(fact, given): (String, V)| match guess(&given, FACT_DEPTH) {
        Some(value) => Ok((fact, value)),
        None => Err(mismatch(
            &fact,
            "true, false, a number, text, an entity, a vector or a small table",
            &given,
        )),
    };
    BTreeMap::<String, V>::read(given, name)?.into_iter().map(value).collect()
}
