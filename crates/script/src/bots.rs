//! Bots' behaviours: one VM for any number of bots, each with a memory of its own.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use mlua::{AnyUserData, Function, Table};
use scoped_tls_hkt::scoped_thread_local;
use throng_client::internal::Session;
use throng_sim::game::{Fault, Place};

use crate::{
    Limit, Pilot, Sandbox, Sources,
    wayfinding::{Chart, Wayfinder},
};

const THINKING_INTERVAL: Duration = Duration::from_millis(100);

scoped_thread_local!(static mut SESSION: Session);

/// One behaviour, loaded.
pub struct Brains {
    sandbox: Sandbox,
    behaviour: Function,
    /// The time of the bot that is thinking.
    now: Rc<Cell<Duration>>,
    chart: Rc<RefCell<Chart>>,
}

/// One bot's.
pub struct Brain {
    brains: Rc<Brains>,
    pilot: AnyUserData,
    memory: Table,
    next_thought: Duration,
}

impl Brains {
    /// The behaviours among the files of a world's `bots` folder.
    pub fn names(sources: &Sources) -> impl Iterator<Item = &str> {
        let names =
            sources.keys().filter_map(|path| path.strip_prefix("bots/")?.strip_suffix(".luau"));
        names.filter(|name| !name.contains('/'))
    }

    pub fn load(
        sources: &Sources,
        name: &str,
        print: impl Fn(String) + 'static,
    ) -> Result<Rc<Brains>, Fault> {
        if !Brains::names(sources).any(|known| known == name) {
            return Err(Fault::unknown(
                format!("there is no file `bots/{name}.luau`"),
                name,
                Brains::names(sources),
            ));
        }
        let sandbox = Sandbox::new(sources, print)?;
        let prepare = || {
            sandbox.lua.load("math.randomseed(1)").exec()?;
            sandbox.seal(
                "@throng/bot",
                sandbox.lua.create_table_from([("vec", &sandbox.convert.vec)])?,
            )
        };
        prepare().map_err(|error| sandbox.fault_of(&error))?;
        let file = format!("bots/{name}.luau");
        let behaviour = sandbox.require(&file)?.as_function().cloned().ok_or_else(|| {
            Fault::new("a behaviour's file must return a function")
                .with_help("end it with `return function(bot, memory) ... end`")
                .traced(|| {
                    vec![Place {
                        line: sources[&file].lines().count().max(1) as u32,
                        file: file.clone(),
                    }]
                })
        })?;
        Ok(Rc::new(Brains { sandbox, behaviour, now: Rc::default(), chart: Rc::default() }))
    }

    /// Bots are numbered from 1.
    pub fn add(self: &Rc<Self>, number: usize) -> Result<Brain, Fault> {
        let (lua, now) = (&self.sandbox.lua, self.now.clone());
        let pilot = Pilot::new(number, self.sandbox.convert.clone(), move |act| {
            if SESSION.is_set() {
                SESSION.with(|session| act(session, now.get()));
            }
        });
        pilot.wayfinder.replace(Wayfinder::new(self.chart.clone()));
        let made = lua.create_userdata(pilot).and_then(|pilot| Ok((pilot, lua.create_table()?)));
        let (pilot, memory) = made.map_err(|error| self.sandbox.fault_of(&error))?;
        Ok(Brain { brains: self.clone(), pilot, memory, next_thought: Duration::ZERO })
    }
}

impl Brain {
    /// Runs the behaviour if that is due, and the bot has an avatar to see from.
    pub fn think(&mut self, session: &mut Session, now: Duration) -> Result<(), Fault> {
        let has_avatar = session.avatar().is_some_and(|avatar| session.entity(avatar).is_some());
        if now < self.next_thought || !has_avatar || session.predicted_body().is_none() {
            return Ok(());
        }
        self.next_thought =
            (self.next_thought + THINKING_INTERVAL).max(now + THINKING_INTERVAL / 2);
        let Brains { sandbox, behaviour, now: clock, .. } = &*self.brains;
        clock.set(now);
        SESSION
            .set(session, || sandbox.call(Limit::HANDLER, behaviour, (&self.pilot, &self.memory)).0)
    }
}
