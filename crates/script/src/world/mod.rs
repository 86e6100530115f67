//! `require("@throng")`: declarations while loading, and a turn's reads and writes in handlers.

mod components;
mod context;
mod declarations;
mod entities;
mod fields;
mod handlers;
mod items;
mod keeping;
pub mod land;
mod npcs;
mod queries;
mod tables;

use std::{cell::RefCell, rc::Rc};

use mlua::{LightUserData, Lua, Table, Value as LuaValue};
use throng_sim::game::{Fault, Rules};

use self::{components::Open, context::RULES};
use crate::{Converter, Sandbox, Sources};

/// What the functions of one VM's module have in common.
struct Shared {
    convert: Converter,
    /// Every function that has been given to the engine.
    handlers: RefCell<Vec<LuaValue>>,
    /// The lists, maps and records that the running handler has taken from its own components.
    open: RefCell<Vec<Open>>,
}

/// A table of functions in the making.
struct Library<'a> {
    lua: &'a Lua,
    table: Table,
    shared: &'a Rc<Shared>,
}

impl Library<'_> {
    fn add<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &Shared, A) -> Result<R, context::Failure> + 'static,
    ) -> mlua::Result<()> {
        let shared = self.shared.clone();
        let function = self
            .lua
            .create_function(move |lua, arguments| Ok(function(lua, &shared, arguments)?))?;
        self.table.raw_set(name, function)
    }
}

/// Runs every script, in the order of their paths, and adds what they declare to `rules`.
pub fn load_rules(sources: &Sources, rules: &mut Rules) -> Result<(), Fault> {
    let sandbox = Rc::new(Sandbox::new(sources, context::print)?);
    let (handlers, open) = Default::default();
    let shared = Rc::new(Shared { convert: sandbox.convert.clone(), handlers, open });
    install(&sandbox, &shared, rules).map_err(|error| sandbox.fault_of(&error))?;
    let weak = Rc::downgrade(&sandbox);
    rules.set_script_gauge(move || weak.upgrade().map_or(0, |it| it.lua.used_memory()));
    // Each file draws its own random numbers, so editing one leaves the others' maps as they were.
    sandbox.around_modules(|path, run| {
        let outer = RULES.is_set().then(|| RULES.with(|rules| rules.swap_rng(Err(path))));
        run();
        outer.map(|outer| RULES.with(|rules| rules.swap_rng(Ok(outer))));
    });
    RULES.set(rules, || sources.keys().try_for_each(|path| sandbox.require(path).map(drop)))?;
    sandbox.forbid_state(shared.handlers.take())
}

fn install(sandbox: &Rc<Sandbox>, shared: &Rc<Shared>, rules: &Rules) -> mlua::Result<()> {
    let lua = &sandbox.lua;
    let library = || lua.create_table().map(|table| Library { lua, table, shared });
    let (world, field, engine, methods) = (library()?, library()?, library()?, library()?);
    fields::install(&field)?;
    declarations::install(&world, &methods, rules)?;
    handlers::install(&world, &methods, sandbox)?;
    queries::install(&world)?;
    land::install(&world)?;
    entities::install(&engine, &methods)?;
    components::install(&engine, &methods)?;
    npcs::install(&world, &methods, sandbox)?;
    items::install(&world, &methods)?;
    keeping::install(&world, &methods, sandbox)?;

    sandbox.close("field", &field.table)?;
    world.table.raw_set("field", field.table)?;
    world.table.raw_set("vec", &shared.convert.vec)?;
    world.table.raw_set("centre", shared.convert.vector(rules.centre())?)?;
    world.table.raw_set("side_m", rules.side_m())?;
    world.table.raw_set("water_m", rules.water_m())?;
    let math: Table = lua.globals().raw_get("math")?;
    math.raw_set("random", world.table.raw_get::<LuaValue>("random")?)?;
    math.raw_set("randomseed", LuaValue::Nil)?;

    let handles = lua.load(include_str!("handles.luau")).set_name("=handles");
    lua.set_type_metatable::<LightUserData>(Some(handles.call((engine.table, methods.table))?));
    sandbox.seal("@throng", world.table)
}
