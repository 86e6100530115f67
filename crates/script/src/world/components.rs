//! Reading and writing the fields of components.

use mlua::{Lua, Value as LuaValue};
use throng_sim::game::{DeclaredId, Fault, InOrder, Layout, Rules, Turn};
use throng_wire::{ComponentId, EntityId, Value};

use super::{
    Library, Shared,
    context::{Failure, in_turn},
    entities::{own, this},
};
use crate::{
    Converter,
    options::{Argument, Named},
};

type V = LuaValue;

/// A list, a map or a record of the handler's own, which it may be changing in place.
pub struct Open {
    component: ComponentId,
    field: usize,
    table: V,
}

pub fn write_back(turn: &mut Turn, open: Vec<Open>) -> Result<(), Fault> {
    for Open { component, field, table } in open {
        let value = Converter::read_field(layout_of(turn.rules(), component), field, &table)?;
        turn.set_at(component, field, value)?;
    }
    Ok(())
}

#[inline]
fn layout_of(rules: &Rules, component: ComponentId) -> &Layout {
    rules.layout(DeclaredId::Component(component)).expect("a handle names a declared component")
}

#[inline]
fn subject(entity: &V, component: &V) -> Result<(EntityId, ComponentId), Fault> {
    Ok((this(entity)?, Named::read(component, "component")?.0))
}

#[inline]
fn field_of(layout: &Layout, name: &V) -> Result<usize, Fault> {
    let bytes = name.as_string().map(|name| name.as_bytes());
    let known = bytes
        .and_then(|bytes| layout.shape.fields.iter().position(|it| it.name.as_bytes() == &*bytes));
    known.map_or_else(|| layout.index_of(&String::read(name, "a field's name")?), Ok)
}

fn read(
    lua: &Lua,
    shared: &Shared,
    turn: &Turn,
    (id, component): (EntityId, ComponentId),
    field: usize,
) -> Result<V, Failure> {
    let value = &turn.entity(id)?.held(component)?[field];
    if !matches!(value, Value::Entity(_) | Value::List(_) | Value::Map(_) | Value::Record(_)) {
        return Ok(shared.convert.value(lua, value, true)?);
    }
    let is_open = turn.entity_id() == Some(id) && !matches!(value, Value::Entity(_));
    let mut open = shared.open.borrow_mut();
    if let Some(open) =
        open.iter().find(|it| is_open && (it.component, it.field) == (component, field))
    {
        return Ok(open.table.clone());
    }
    let table = shared.convert.value(lua, &turn.without_the_despawned(value), !is_open)?;
    open.extend(is_open.then(|| Open { component, field, table: table.clone() }));
    Ok(table)
}

pub fn install(engine: &Library, methods: &Library) -> mlua::Result<()> {
    engine.add("read", |lua, shared, (entity, component, field): (V, V, V)| {
        let (id, component) = subject(&entity, &component)?;
        in_turn("get", |turn| {
            read(
                lua,
                shared,
                turn,
                (id, component),
                field_of(layout_of(turn.rules(), component), &field)?,
            )
        })
    })?;
    engine.add("copy", |lua, shared, (entity, component): (V, V)| {
        let (id, component) = subject(&entity, &component)?;
        in_turn("get", |turn| {
            let table = lua.create_table()?;
            for (index, field) in layout_of(turn.rules(), component).shape.fields.iter().enumerate()
            {
                table.raw_set(
                    field.name.as_str(),
                    read(lua, shared, turn, (id, component), index)?,
                )?;
            }
            Ok(table)
        })
    })?;
    engine.add("write", |_, shared, (entity, component, field, value): (V, V, V, V)| {
        let (id, component) = subject(&entity, &component)?;
        in_turn("get", |turn| {
            let layout = layout_of(turn.rules(), component);
            let field = field_of(layout, &field)?;
            own(turn, id, || {
                (
                    format!("Set{}", layout.shape.name),
                    format!("{} = ...", layout.shape.fields[field].name),
                )
            })?;
            turn.set_at(component, field, Converter::read_field(layout, field, &value)?)?;
            let mut open = shared.open.borrow_mut();
            open.retain(|it| (it.component, it.field) != (component, field));
            // As with any table, later changes to it are changes to the field.
            let is_container =
                matches!(layout.defaults[field], Value::List(_) | Value::Map(_) | Value::Record(_));
            let is_loose =
                is_container && value.as_table().is_some_and(|table| !table.is_readonly());
            open.extend(is_loose.then_some(Open { component, field, table: value }));
            Ok(())
        })
    })?;

    methods.add("has", |_, _, (entity, component): (V, V)| {
        let (id, component) = subject(&entity, &component)?;
        in_turn("has", |turn| Ok(turn.find(id).is_some_and(|entity| entity.has(component))))
    })?;
    methods.add("add", |_, shared, (entity, component, values): (V, V, V)| {
        if let Some(DeclaredId::Counter(counter)) = crate::handle::declared_of(&entity) {
            return in_turn("add", |turn| {
                Ok(turn.add_to(counter, Argument::read(&component, "amount")?)?)
            });
        }
        let (id, component) = subject(&entity, &component)?;
        in_turn("add", |turn| {
            let layout = layout_of(turn.rules(), component);
            own(turn, id, || (format!("Add{}", layout.shape.name), String::new()))?;
            shared.open.borrow_mut().retain(|it| it.component != component);
            Ok(turn.add(component, InOrder(Converter::read_all(layout, &values)?))?)
        })
    })?;
    methods.add("remove", |_, shared, (entity, component): (V, V)| {
        let (id, component) = subject(&entity, &component)?;
        in_turn("remove", |turn| {
            own(turn, id, || {
                (format!("Remove{}", layout_of(turn.rules(), component).shape.name), String::new())
            })?;
            shared.open.borrow_mut().retain(|it| it.component != component);
            Ok(turn.remove(component)?)
        })
    })
}
