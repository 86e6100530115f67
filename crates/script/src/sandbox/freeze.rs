//! Makes loaded scripts unable to hold state, so that a new VM is as good as the old.

use std::ffi::CStr;

use mlua::{Function, Lua, MultiValue, Value as LuaValue, ffi};
use rustc_hash::FxHashSet;
use throng_sim::game::{Fault, Place};

use super::modules::Modules;

pub fn freeze(lua: &Lua, modules: &Modules, mut waiting: Vec<LuaValue>) -> Result<(), Fault> {
    waiting.extend(modules.loaded.borrow().values().cloned());
    let mut seen = FxHashSet::default();
    while let Some(value) = waiting.pop() {
        if !seen.insert(value.to_pointer()) {
            continue;
        }
        let mut visit = |value: LuaValue| {
            waiting.extend((value.is_table() || value.is_function()).then_some(value))
        };
        match value {
            LuaValue::Table(table) => {
                table.set_readonly(true);
                table.metatable().into_iter().map(LuaValue::Table).for_each(&mut visit);
                let _ = table.for_each(|key, value| {
                    [key, value].into_iter().for_each(&mut visit);
                    Ok(())
                });
            }
            LuaValue::Function(function) => {
                let info = function.info();
                let file = info.source.as_deref().unwrap_or_default().trim_start_matches('@');
                let assignments = modules.assignments.borrow();
                let Some(assignments) = assignments.get(file) else { continue };
                for (name, value) in upvalues(lua, &function) {
                    let is_it = |it: &&super::bytecode::Assignment| {
                        Some(it.function_line as usize) == info.line_defined
                            && (&it.function_name, &it.variable) == (&info.name, &name)
                    };
                    if let Some(assignment) = assignments.iter().find(is_it) {
                        return Err(Fault::new(format!(
                            "a handler assigns `{name}`, which outlives it"
                        ))
                        .with_help(
                            "scripts hold no state, or a reload would \
                                 lose it: keep it in a component",
                        )
                        .traced(|| vec![Place { file: file.into(), line: assignment.line }]));
                    }
                    visit(value);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[expect(unsafe_code, reason = "mlua has no safe way to read a function's upvalues")]
fn upvalues(lua: &Lua, function: &Function) -> Vec<(String, LuaValue)> {
    let upvalue = |number: i32| {
        let mut name = None;
        // SAFETY: the function is alone on the stack, which has room for one more value. The name is
        // a C string that the function keeps alive, or null if there is no such upvalue.
        let stack: MultiValue = unsafe {
            lua.exec_raw(function, |state| {
                let found = ffi::lua_getupvalue(state, 1, number);
                name = (!found.is_null())
                    .then(|| CStr::from_ptr(found).to_string_lossy().into_owned());
            })
        }
        .ok()?;
        name.zip(stack.into_iter().nth(1))
    };
    (1..).map_while(upvalue).collect()
}
