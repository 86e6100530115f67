//! The sandbox: a Luau VM with no files, network or clock, and with limits on work and memory.

mod bytecode;
mod faults;
mod freeze;
mod meter;
mod modules;

use std::rc::Rc;

use mlua::{
    FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table,
    Value as LuaValue,
};
use throng_sim::game::Fault;

pub use self::{faults::raise, meter::Limit};
use self::{meter::Meter, modules::Modules};
use crate::{Converter, Sources};

/// Members of `@throng` that may be nil.
const OPTIONAL: [&str; 1] = ["water_m"];

const MAX_MEMORY_BYTES: usize = 128 << 20;
const MAX_PRINTED_CHARS: usize = 2000;
/// Each reads or changes something outside the script, or differs from run to run.
const REMOVED: [&str; 6] =
    ["getfenv", "setfenv", "loadstring", "gcinfo", "collectgarbage", "newproxy"];

pub struct Sandbox {
    pub lua: Lua,
    pub convert: Converter,
    modules: Rc<Modules>,
    meter: Rc<Meter>,
}

impl Sandbox {
    /// Scripts can require each other among `sources`. What they print goes to `print`.
    pub fn new(sources: &Sources, print: impl Fn(String) + 'static) -> Result<Sandbox, Fault> {
        Sandbox::build(sources, print)
            .map_err(|error| Fault::new(format!("cannot start Luau: {error}")))
    }

    fn build(sources: &Sources, print: impl Fn(String) + 'static) -> mlua::Result<Sandbox> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::UTF8 | StdLib::BIT;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MAX_MEMORY_BYTES)?;
        let globals = lua.globals();
        REMOVED.iter().try_for_each(|name| globals.raw_set(*name, LuaValue::Nil))?;
        let print = lua.create_function(move |_, values: MultiValue| {
            // Whatever is copied here is outside the limit on memory.
            let (mut line, most_bytes) = (String::new(), 4 * MAX_PRINTED_CHARS);
            for (index, value) in values.iter().enumerate() {
                line.extend((index > 0).then_some(' '));
                line += &match value.as_string().map(|text| text.as_bytes()) {
                    Some(bytes) => {
                        String::from_utf8_lossy(&bytes[..bytes.len().min(most_bytes)]).into()
                    }
                    None => value.to_string()?,
                };
                if line.len() >= most_bytes {
                    break;
                }
            }
            print(line.chars().take(MAX_PRINTED_CHARS).collect());
            Ok(())
        })?;
        globals.raw_set("print", print)?;
        let modules = Modules::install(&lua, sources)?;
        let vec = lua.load(include_str!("vector.luau")).set_name("=vector").eval()?;
        let meter = Meter::install(&lua);
        let charging = meter.clone();
        let charge = lua.create_function(move |lua, items: f64| charging.charge(lua, items))?;
        lua.load(include_str!("library.luau")).set_name("=library").call::<()>(charge)?;
        Ok(Sandbox { lua, convert: Converter { vec }, modules, meter })
    }

    /// Makes `require(name)` give a table, and ends the setting up: from here on no global changes.
    pub fn seal(&self, name: &str, module: Table) -> mlua::Result<()> {
        self.close(name, &module)?;
        self.modules.provide(name, module);
        let globals = self.lua.globals();
        let undefined = self.lua.create_function(|_, (globals, name): (Table, String)| {
            Err::<(), _>(raise(faults::undefined(&globals, &name)))
        })?;
        let watcher = self.lua.create_table_from([("__index", undefined)])?;
        watcher.set_readonly(true);
        globals.set_metatable(Some(watcher))?;
        let strings = self.lua.type_metatable::<mlua::LuaString>();
        let tables = globals
            .pairs::<LuaValue, LuaValue>()
            .filter_map(|pair| pair.ok()?.1.as_table().cloned());
        tables.chain(strings).chain([globals.clone()]).for_each(|table| table.set_readonly(true));
        globals.set_safeenv(true);
        Ok(())
    }

    /// Freezes one of the engine's tables, and makes it an error to ask it for what it lacks, unless
    /// that is one of the [`OPTIONAL`].
    pub(crate) fn close(&self, name: &str, table: &Table) -> mlua::Result<()> {
        let name = name.to_owned();
        let lacking = self.lua.create_function(move |_, (table, key): (Table, String)| {
            if name == "@throng" && OPTIONAL.contains(&key.as_str()) {
                return Ok(());
            }
            let mut known: Vec<_> =
                table.pairs::<String, LuaValue>().filter_map(|pair| Some(pair.ok()?.0)).collect();
            known.sort();
            Err::<(), _>(raise(Fault::unknown(
                format!("`{name}` has no `{key}`"),
                &key,
                known.iter().map(String::as_str),
            )))
        })?;
        let watcher = self.lua.create_table_from([("__index", lacking)])?;
        table.set_metatable(Some(watcher.clone()))?;
        for table in &[table, &watcher] {
            table.set_readonly(true);
        }
        Ok(())
    }

    /// The first fault of each file that does not compile.
    pub fn check_syntax(sources: &Sources) -> Vec<Fault> {
        sources.iter().filter_map(|(path, source)| modules::compile(path, source).err()).collect()
    }

    /// Runs a file, unless it has been required already, and gives what it returned.
    pub fn require(&self, path: &str) -> Result<LuaValue, Fault> {
        self.metered(Limit::LOADING, || self.modules.load(&self.lua, path)).0
    }

    /// Also gives the work that it took.
    #[inline]
    pub fn call<R: FromLuaMulti>(
        &self,
        limit: Limit,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> (Result<R, Fault>, u64) {
        self.metered(limit, || function.call(arguments))
    }

    #[inline]
    fn metered<R>(
        &self,
        limit: Limit,
        run: impl FnOnce() -> mlua::Result<R>,
    ) -> (Result<R, Fault>, u64) {
        self.meter.start(limit);
        let outcome = run();
        let work = self.meter.stop();
        (outcome.map_err(|error| self.fault_of(&error)), work)
    }

    /// With the places in the scripts that it came through.
    pub fn fault_of(&self, error: &mlua::Error) -> Fault {
        let fault = faults::explain(error, |file| self.modules.has(file));
        if fault.is_limit() {
            // What it had made is garbage now, and the next call needs the room.
            let _ = self.lua.gc_collect();
        }
        fault
    }

    /// Freezes all that these values and the modules can reach, and refuses a function among that
    /// which assigns a variable from outside itself.
    pub(crate) fn forbid_state(&self, roots: Vec<LuaValue>) -> Result<(), Fault> {
        freeze::freeze(&self.lua, &self.modules, roots)
    }

    /// `around` is given each file's path and something that runs it.
    pub(crate) fn around_modules(&self, around: fn(&str, &mut dyn FnMut())) {
        self.modules.around.set(around);
    }
}
