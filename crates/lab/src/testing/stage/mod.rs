//! The stage that a test case is given: a lab, worked by name.

mod saving;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use mlua::{IntoLua, Lua, UserData, UserDataMethods, UserDataRefMut, Value as LuaValue};
use throng_client::{CloseReason, Closed, Event, Status};
use throng_content::Printable;
use throng_script::{Argument, Brains, Converter, Options, Pilot, aim_at, entity_handle, raise};
use throng_sim::game::{DeclaredId, Fault, InOrder, Layout, Spawn, Turn};
use throng_wire::{EntityId, Value, Vec3};

use crate::{Lab, Link, Player};

type V = LuaValue;

/// For a player to join, or an action to be answered.
const PATIENCE: Duration = Duration::from_secs(20);
const LONGEST_ADVANCE_S: f64 = 86_400.0;
/// For a change to be published, sent and drawn, beyond the link's own delay.
const SHOWING_TICKS: u32 = 8;

pub struct Stage {
    lab: Rc<RefCell<Lab>>,
    convert: Converter,
    /// By behaviour. Bots share one, as in a process of them.
    brains: RefCell<BTreeMap<String, Rc<Brains>>>,
}

impl Stage {
    pub fn new(lab: Rc<RefCell<Lab>>, convert: Converter) -> Stage {
        Stage { lab, convert, brains: RefCell::default() }
    }

    fn join(&self, name: &str, link: Link) -> Result<Pilot, Fault> {
        let mut lab = self.lab.borrow_mut();
        let index = lab.join_as(name, link, None);
        wait_for_players(&mut lab, &[index])?;
        let shared = self.lab.clone();
        Ok(Pilot::new(index + 1, self.convert.clone(), move |act| {
            let player = &mut shared.borrow_mut().players[index];
            let now = player.clock();
            act(&mut player.session, now);
        }))
    }

    fn act(
        &self,
        lua: &Lua,
        pilot: &mut Pilot,
        (action, fields, at): (String, V, V),
    ) -> mlua::Result<mlua::Table> {
        let (mut lab, index) = (self.lab.borrow_mut(), pilot.number - 1);
        let now = lab.players[index].clock();
        let session = &mut lab.players[index].session;
        let fields = Pilot::fields_for(session, &action, &fields).map_err(raise)?;
        if let Some(at) = Argument::read(&at, "aim_at").map_err(raise)? {
            aim_at(session, now, pilot.controls(session, now), at);
        }
        let fields: Vec<_> =
            fields.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        let sent = session
            .act_unready(now, &action, &fields)
            .map_err(|error| raise(Fault::new(error.to_string())))?;
        let seen = lab.players[index].events.len();
        let answer = |lab: &Lab| {
            lab.players[index].events[seen..].iter().find_map(|event| match event {
                Event::Answered { ticket, outcome, .. } if *ticket == sent => Some(outcome.clone()),
                _ => None,
            })
        };
        let fields = match wait(&mut lab, "an answer", answer).map_err(raise)? {
            Ok(result) => vec![("ok", true.into()), ("result", Value::Record(result))],
            Err(refusal) => {
                let reason = format!("{:?}", refusal.reason).to_lowercase();
                vec![
                    ("ok", false.into()),
                    ("reason", reason.into()),
                    ("detail", refusal.detail.into()),
                ]
            }
        };
        self.convert.table(lua, fields.into_iter(), false)
    }

    fn intervene(
        &self,
        entity: Option<EntityId>,
        handler: &dyn Fn(&mut Turn) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.lab.borrow_mut().intervene(entity, handler)
    }

    /// What `pick` makes of a declaration, which must be `wanted`, and its fields.
    fn find<T>(
        &self,
        name: &str,
        wanted: &str,
        pick: fn(DeclaredId) -> Option<T>,
    ) -> Result<(T, Layout), Fault> {
        let lab = self.lab.borrow();
        let declared = lab.rules().find(name)?;
        let layout = lab.rules().layout(declared).cloned().unwrap_or_default();
        Ok((pick(declared).ok_or_else(|| Fault::new(format!("`{name}` is not {wanted}")))?, layout))
    }
}

macro_rules! find {
    ($stage:ident, $name:expr, $kind:ident, $wanted:literal) => {
        $stage
            .find(
                &$name,
                $wanted,
                |it| if let DeclaredId::$kind(id) = it { Some(id) } else { None },
            )
            .map_err(raise)
    };
}

fn wait<T>(lab: &mut Lab, what: &str, done: impl Fn(&Lab) -> Option<T>) -> Result<T, Fault> {
    let until = lab.now() + PATIENCE;
    while lab.now() < until {
        lab.step();
        if let Some(done) = done(lab) {
            return Ok(done);
        }
    }
    Err(Fault::new(format!("waited {} seconds for {what}", PATIENCE.as_secs())))
}

fn wait_for_players(lab: &mut Lab, players: &[usize]) -> Result<(), Fault> {
    for &index in players {
        let before = lab.players[index].session.stats().confirmations;
        wait(lab, "a player to join", |lab| {
            let Player { name, session, .. } = &lab.players[index];
            match session.status() {
                Status::Closed(closed) => {
                    Some(Err(Fault::new(format!("{name} could not join: {}", closed.detail))))
                }
                _ => (session.stats().confirmations > before).then_some(Ok(())),
            }
        })??;
    }
    show(lab);
    Ok(())
}

fn show(lab: &mut Lab) {
    let delays = lab.players.iter().map(|player| player.link.round_trip + 4 * player.link.jitter);
    let ticks =
        Duration::from_secs(SHOWING_TICKS.into()) / u32::from(lab.assembly.sim.world.tick_rate);
    let showing = delays.max().unwrap_or_default() + ticks;
    lab.run(showing);
    let until = lab.now() + PATIENCE;
    while lab.now() < until && lab.hosts.iter().any(|host| host.game.is_streaming()) {
        lab.run(showing);
    }
}

fn read_link(given: &V) -> Result<Link, Fault> {
    Options::read(given, "a link", |it| {
        let mut delay = |key| {
            Ok::<_, Fault>(Duration::from_millis(it.get::<Option<u16>>(key)?.unwrap_or(0).into()))
        };
        let (round_trip, jitter) = (delay("latency_ms")?, delay("jitter_ms")?);
        match it.get::<Option<f64>>("loss")?.unwrap_or(0.0) {
            loss @ 0.0..=1.0 => Ok(Link { round_trip, jitter, loss, ..Link::default() }),
            _ => Err(Fault::new("`loss` is from 0 to 1, such as 0.05 for 5%")),
        }
    })
}

fn read<T: Argument>(value: &V, name: &str) -> mlua::Result<T> {
    T::read(value, name).map_err(raise)
}

impl UserData for Stage {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        add_players(methods);
        saving::add_methods(methods);
        methods.add_method("advance", |_, stage, seconds: V| match read(&seconds, "seconds")? {
            seconds @ 0.0..=LONGEST_ADVANCE_S => {
                stage.lab.borrow_mut().run(Duration::from_secs_f64(seconds));
                Ok(())
            }
            _ => Err(raise(Fault::new("time advances by up to a day at once"))),
        });
        methods.add_method("spawn", |_, stage, (prefab, at): (String, V)| {
            let ((prefab, _), at) =
                (find!(stage, prefab, Prefab, "a prefab")?, read::<Vec3>(&at, "at")?);
            let made = std::cell::Cell::new(None);
            stage
                .intervene(None, &|turn| {
                    turn.spawn(prefab, Spawn::new().at(at)).map(|id| made.set(Some(id)))
                })
                .map_err(raise)?;
            show(&mut stage.lab.borrow_mut());
            Ok(entity_handle(made.get()))
        });
        methods.add_method("all", |_, stage, prefab: String| {
            let ((prefab, _), lab) =
                (find!(stage, prefab, Prefab, "a prefab")?, stage.lab.borrow());
            let all = lab.published().map(|(_, identity, _)| identity);
            let mut ids: Vec<_> =
                all.filter(|it| lab.rules().extends(it.prefab, prefab)).map(|it| it.id).collect();
            ids.sort_unstable();
            Ok(ids.into_iter().map(|id| entity_handle(Some(id))).collect::<Vec<_>>())
        });
        methods.add_method("position", |_, stage, entity: V| {
            let body = stage.lab.borrow().body(read(&entity, "entity")?);
            body.map(|body| stage.convert.vector(body.position)).transpose()
        });
        methods.add_method("move", |_, stage, (entity, to): (V, V)| {
            let to = read(&to, "to")?;
            stage
                .intervene(Some(read(&entity, "entity")?), &|turn| turn.set_position(to))
                .map_err(raise)?;
            show(&mut stage.lab.borrow_mut());
            Ok(())
        });
        methods.add_method("get", |lua, stage, (entity, component): (V, String)| {
            let ((component, layout), lab) =
                (find!(stage, component, Component, "a component")?, stage.lab.borrow());
            let fields = lab
                .get(read(&entity, "entity")?, component)
                .map(|it| layout.shape.named(it.to_vec()));
            fields.map(|fields| stage.convert.table(lua, fields.iter(), false)).transpose()
        });
        methods.add_method("set", |_, stage, (entity, component, values): (V, String, V)| {
            let (component, layout) = find!(stage, component, Component, "a component")?;
            let values = Converter::read_named(&layout, &values).map_err(raise)?;
            let set = |turn: &mut Turn| match turn.own()?.has(component) {
                true => values
                    .iter()
                    .try_for_each(|(field, value)| turn.set(component, field, value.clone())),
                false => turn.add(component, values.clone()),
            };
            stage.intervene(Some(read(&entity, "entity")?), &set).map_err(raise)
        });
        methods.add_method("send", |_, stage, (entity, message, fields): (V, String, V)| {
            let ((message, layout), to) =
                (find!(stage, message, Message, "a message")?, read(&entity, "entity")?);
            let values = Converter::read_all(&layout, &fields).map_err(raise)?;
            stage
                .intervene(None, &|turn| turn.send(to, message, InOrder(values.clone())))
                .map_err(raise)
        });
        methods.add_method("ground", |_, stage, (x, z): (f64, f64)| {
            let height_m = stage.lab.borrow().hosts[0].sim.scene().terrain().height_m(x, z);
            stage.convert.vector(Vec3::new(x, height_m, z))
        });
    }
}

fn add_players(methods: &mut impl UserDataMethods<Stage>) {
    methods.add_method("join", |_, stage, (name, link): (String, V)| {
        read_link(&link).and_then(|link| stage.join(&name, link)).map_err(raise)
    });
    methods.add_method("add_bot", |_, stage, behaviour: String| {
        let (bots, number) = {
            let lab = stage.lab.borrow();
            (lab.assembly.code.clone(), lab.players.len() + 1)
        };
        let mut brains = stage.brains.borrow_mut();
        if !brains.contains_key(&behaviour) {
            let loaded =
                Brains::load(&bots.bots, &behaviour, |line| eprintln!("{}", Printable(&line)));
            brains.insert(behaviour.clone(), loaded.map_err(raise)?);
        }
        let brain = brains[&behaviour].add(number).map_err(raise)?;
        let pilot = stage.join(&format!("Bot {number}"), Link::default()).map_err(raise)?;
        stage.lab.borrow_mut().players[number - 1].brain = Some(brain);
        Ok(pilot)
    });
    methods.add_method("leave", |_, stage, pilot: UserDataRefMut<Pilot>| {
        let mut lab = stage.lab.borrow_mut();
        lab.players[pilot.number - 1].session.close(Closed::new(CloseReason::Left, "you left"));
        show(&mut lab);
        Ok(())
    });
    methods.add_method(
        "act",
        |lua, stage, (mut pilot, action, fields, at): (UserDataRefMut<Pilot>, String, V, V)| {
            stage.act(lua, &mut pilot, (action, fields, at))
        },
    );
    methods.add_method("events", |lua, stage, (pilot, event): (UserDataRefMut<Pilot>, String)| {
        find!(stage, event, Event, "an event")?;
        let lab = stage.lab.borrow();
        let tables = lab.players[pilot.number - 1].events.iter().filter_map(|it| match it {
            Event::Emitted { name, fields, .. } if *name == event => {
                Some(stage.convert.table(lua, fields.iter(), false))
            }
            _ => None,
        });
        tables.collect::<Result<Vec<_>, _>>()?.into_lua(lua)
    });
}
