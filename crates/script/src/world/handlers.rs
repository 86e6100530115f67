//! Registers Luau functions as handlers, and calls them.

use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Value as LuaValue, Variadic};
use throng_sim::game::{Cue, Fault, InOrder, Place, Rules, Shot, Turn};
use throng_wire::{ComponentId, PrefabId};

use super::{
    Library, Shared, components,
    context::{Lent, TURN, while_loading},
};
use crate::{
    Converter, Limit, Sandbox,
    handle::{declared_of, entity_handle, entity_of},
    options::{Argument, Named, mismatch},
};

type V = LuaValue;

/// The rules hold these, and these keep the VM alive.
pub struct Handler {
    sandbox: Rc<Sandbox>,
    shared: Rc<Shared>,
    function: Function,
}

/// Gives what makes a handler of a function.
pub fn maker(
    sandbox: &Rc<Sandbox>,
    shared: &Rc<Shared>,
) -> impl Fn(&V) -> Result<Handler, Fault> + use<> {
    let (sandbox, shared) = (Rc::downgrade(sandbox), shared.clone());
    move |function: &V| {
        let sandbox = sandbox.upgrade().ok_or_else(|| Fault::new("the scripts have stopped"))?;
        shared.handlers.borrow_mut().push(function.clone());
        Ok(Handler {
            sandbox,
            shared: shared.clone(),
            function: Function::read(function, "handler")?,
        })
    }
}

pub fn install(world: &Library, methods: &Library, sandbox: &Rc<Sandbox>) -> mlua::Result<()> {
    let maker = || maker(sandbox, world.shared);
    let make = maker();
    methods.add("on", move |_, _, (prefab, what, function): (V, V, V)| {
        while_loading("on", |rules| {
            let Named::<PrefabId>(prefab) = Argument::read(&prefab, "self")?;
            let wanted = || mismatch("what", "a message, an action, a timer or an input", &what);
            let cue: Cue =
                declared_of(&what).and_then(|it| it.try_into().ok()).ok_or_else(wanted)?;
            let handler = make(&function)?;
            let caller = handler.caller(rules, cue)?;
            Ok(handler.declare(rules, |rules, it| {
                rules.on(prefab, cue, move |turn| it.handle(turn, &caller))
            })?)
        })
    })?;
    let make = maker();
    methods.add("watch", move |_, _, (prefab, component, field, function): (V, V, V, V)| {
        while_loading("watch", |rules| {
            let Named::<PrefabId>(prefab) = Argument::read(&prefab, "self")?;
            let Named::<ComponentId>(component) = Argument::read(&component, "component")?;
            let (field, handler) = (String::read(&field, "field")?, make(&function)?);
            Ok(handler.declare(rules, |rules, it| {
                rules.watch(prefab, component, &field, move |turn| it.watch(turn))
            })?)
        })
    })?;
    let make = maker();
    world.add("on_join", move |_, _, function: V| {
        let handler = make(&function)?;
        while_loading("world.on_join", |rules| {
            Ok(handler.declare(rules, |rules, it| rules.on_join(move |turn| it.join(turn)))?)
        })
    })?;
    let make = maker();
    world.add("on_chat", move |_, _, function: V| {
        let handler = make(&function)?;
        while_loading("world.on_chat", |rules| {
            Ok(handler.declare(rules, |rules, it| rules.on_chat(move |turn| it.chat(turn)))?)
        })
    })?;
    let make = maker();
    world.add("on_leave", move |_, _, function: V| {
        let handler = make(&function)?;
        let leave = |it: Handler| {
            move |turn: &mut Turn| it.call(turn, entity_handle(turn.entity_id())).map(drop)
        };
        while_loading("world.on_leave", |rules| {
            Ok(handler.declare(rules, |rules, it| rules.on_leave(leave(it)))?)
        })
    })
}

impl Handler {
    /// A function that takes the entity, the shot and each field's value, and calls the handler.
    /// Luau makes the table of fields several times faster than Rust can have it made.
    fn caller(&self, rules: &Rules, cue: Cue) -> mlua::Result<Function> {
        let names: Vec<_> = match (cue, rules.layout(cue.into())) {
            (_, Some(layout)) => layout.shape.fields.iter().map(|it| it.name.as_str()).collect(),
            (Cue::Input(_), _) => vec!["down"],
            _ => Vec::new(),
        };
        let fields: String =
            (1..).zip(names).map(|(at, name)| format!("[{name:?}] = all[{at}],")).collect();
        let source = format!(
            "local handler = ...
            return function(self, shot, ...) local all = {{ ... }} return handler(self, {{ {fields} }}, shot) end"
        );
        self.sandbox.lua.load(source).set_name("=handles").call(&self.function)
    }

    fn handle(&self, turn: &mut Turn, caller: &Function) -> Result<(), Fault> {
        let shot = turn.shot().map(|shot| self.shot(shot)).transpose();
        let shot = shot.map_err(|error| self.sandbox.fault_of(&error))?;
        let arguments = (entity_handle(turn.entity_id()), shot, self.values(turn)?);
        let returned = self.call_through(turn, caller, arguments)?;
        match turn.result_layout().filter(|_| !returned.is_nil()) {
            Some(layout) if layout.shape.fields.is_empty() => Err(self.here(
                Fault::new("the handler returns something, but its action has no `result`")
                    .with_help(
                        "declare the fields of the result; to say no, call `world.refuse(reason)`",
                    ),
            )),
            Some(layout) => turn.answer(InOrder(
                Converter::read_all(layout, &returned).map_err(|it| self.here(it))?,
            )),
            None => Ok(()),
        }
    }

    fn shot(&self, shot: Shot) -> mlua::Result<mlua::Table> {
        let fields = [
            ("from", shot.from.into()),
            ("direction", shot.direction.into()),
            ("at", shot.at.into()),
            ("entity", shot.entity.into()),
            ("height_m", throng_wire::Value::Number(shot.height_m)),
        ];
        self.shared.convert.table(&self.sandbox.lua, fields.into_iter(), false)
    }

    #[inline]
    fn values(&self, turn: &Turn) -> Result<Variadic<V>, Fault> {
        let convert = |value| {
            self.shared.convert.value(&self.sandbox.lua, &turn.without_the_despawned(value), false)
        };
        let values: Result<_, _> = turn.values().iter().map(convert).collect();
        values.map_err(|error| self.sandbox.fault_of(&error))
    }

    fn watch(&self, turn: &mut Turn) -> Result<(), Fault> {
        let arguments = (entity_handle(turn.entity_id()), self.values(turn)?);
        self.call(turn, arguments).map(drop)
    }

    /// The values of a call that no cue names.
    fn named(&self, turn: &Turn) -> Result<mlua::Table, Fault> {
        let fields = turn.names().iter().copied().zip(turn.values());
        self.shared
            .convert
            .table(&self.sandbox.lua, fields, false)
            .map_err(|error| self.sandbox.fault_of(&error))
    }

    fn chat(&self, turn: &mut Turn) -> Result<Option<String>, Fault> {
        let returned = self.call(turn, (entity_handle(turn.entity_id()), self.named(turn)?))?;
        Argument::read(&returned, "what `on_chat` returns").map_err(|fault| self.here(fault))
    }

    fn join(&self, turn: &mut Turn) -> Result<throng_wire::EntityId, Fault> {
        let returned = self.call(turn, self.named(turn)?)?;
        let avatar = entity_of(&returned).ok_or_else(|| {
            Fault::new("`on_join` must return the player's avatar")
                .with_help("end it with `return Avatar:spawn()`")
        });
        avatar
            .and_then(|avatar| turn.admit(avatar).map(|()| avatar))
            .map_err(|fault| self.here(fault))
    }

    pub fn value(&self, value: &throng_wire::Value) -> Result<V, Fault> {
        self.shared
            .convert
            .value(&self.sandbox.lua, value, false)
            .map_err(|error| self.sandbox.fault_of(&error))
    }

    pub fn call(&self, turn: &mut Turn, arguments: impl IntoLuaMulti) -> Result<V, Fault> {
        self.call_through(turn, &self.function, arguments)
    }

    #[inline]
    fn call_through(
        &self,
        turn: &mut Turn,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<V, Fault> {
        let (outcome, work) = TURN
            .set(Lent(turn.reborrow()), || self.sandbox.call(Limit::HANDLER, function, arguments));
        // The script may have caught the engine's limit with `pcall`. The meter has a limit of its
        // own, so its work only counts towards the tick's.
        let (within_limit, _) = (turn.spend(0), turn.spend(work));
        let open = self.shared.open.take();
        let returned =
            outcome.and_then(|it| within_limit.map(|()| it)).map_err(|fault| self.here(fault))?;
        components::write_back(turn, open).map_err(|fault| self.here(fault))?;
        Ok(returned)
    }

    /// What has no place of its own is put at the handler's first line.
    pub fn here(&self, fault: Fault) -> Fault {
        fault.traced(|| vec![self.place()])
    }

    fn place(&self) -> Place {
        let info = self.function.info();
        let file = info.source.unwrap_or_default().trim_start_matches('@').into();
        Place { file, line: info.line_defined.unwrap_or(1) as u32 }
    }

    /// Has `add` give it to the rules, and tells them where it is written.
    fn declare(
        self,
        rules: &mut Rules,
        add: impl FnOnce(&mut Rules, Handler) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let place = self.place();
        add(rules, self).map(|()| rules.place_handler(place))
    }
}
