//! An entity's methods for items, and for the engine's own actions.

use std::collections::BTreeMap;

use mlua::Value as LuaValue;
use throng_sim::game::{DeclaredId, Fault, InOrder, Transaction, Turn};
use throng_wire::Value;

use super::{
    Library,
    context::{Failure, in_turn, with_rules},
    entities::{own, this},
};
use crate::{Converter, Options, options::Argument};

type V = LuaValue;

fn reading<R>(
    what: &str,
    entity: &V,
    read: impl FnOnce(&Turn) -> Result<R, Failure>,
) -> Result<R, Failure> {
    in_turn(what, |turn| match turn.entity_id() == Some(this(entity)?) {
        true => read(turn),
        false => Err(Fault::new("a handler reads only its own entity's items")
            .with_help("send that entity a message, and look in its handler")
            .into()),
    })
}

pub fn install(world: &Library, methods: &Library) -> mlua::Result<()> {
    world.add("item", |lua, shared, name: V| {
        with_rules(|rules| {
            let kind = rules.catalogue().items.get(&String::read(&name, "name")?);
            let table = kind.map(|kind| {
                let roles = kind.roles.iter().map(|role| role.as_str().into()).collect();
                let fields = [
                    ("label", kind.label.as_str().into()),
                    ("stack", Value::Int(kind.stack.into())),
                    ("bulk", Value::Number(kind.bulk)),
                    ("roles", Value::List(roles)),
                ];
                shared.convert.table(lua, fields.into_iter(), false)
            });
            Ok(table.transpose()?)
        })
    })?;
    methods.add("count", |_, _, (entity, name): (V, V)| {
        reading("count", &entity, |turn| {
            Ok(turn.count(&String::read(&name, "item_or_role")?)? as f64)
        })
    })?;
    methods.add("stacks", |lua, shared, entity: V| {
        reading("stacks", &entity, |turn| {
            let number = |n: u32| Value::Int(n.into());
            let tables = turn.stacks()?.iter().map(|stack| {
                let fields = [
                    ("id", number(stack.id)),
                    ("item", stack.item.as_str().into()),
                    ("count", number(stack.count)),
                    ("quality", number(stack.quality.into())),
                    ("durability", stack.durability.map_or(Value::Entity(None), number)),
                ];
                shared.convert.table(lua, fields.into_iter(), false)
            });
            Ok(tables.collect::<Result<Vec<_>, _>>()?)
        })
    })?;
    methods.add("transact", |_, _, (entity, transaction): (V, V)| {
        in_turn("transact", |turn| {
            let (id, mut transaction) = (this(&entity)?, read_transaction(&transaction)?);
            // `on_join` has no entity of its own, and fills the bag of the one that it spawns.
            if turn.entity_id().is_none() {
                transaction.to.get_or_insert(id);
            } else {
                own(turn, id, || ("Trade".into(), String::new())).map_err(|fault| {
                    fault.with_help(
                        "to give it items, write `self:transact({ create = { ... }, to = other })`",
                    )
                })?;
            }
            Ok(turn.transact(transaction)?)
        })
    })?;
    methods.add("perform", |_, _, (entity, action, fields, tag): (V, V, V, V)| {
        in_turn("perform", |turn| {
            own(turn, this(&entity)?, || ("Perform".into(), String::new()))?;
            let (action, tag) =
                (String::read(&action, "action")?, Option::<String>::read(&tag, "tag")?);
            let layout =
                turn.rules().layout(DeclaredId::Action(turn.rules().engine_action(&action)?));
            let values = layout.map(|layout| Converter::read_all(layout, &fields)).transpose()?;
            Ok(turn.perform(
                &action,
                InOrder(values.unwrap_or_default()),
                &tag.unwrap_or_default(),
            )?)
        })
    })
}

fn read_transaction(given: &V) -> Result<Transaction, Fault> {
    Options::read(given, "a transaction", |it| {
        let mut lines = |key| it.get::<BTreeMap<String, u32>>(key).map(Vec::from_iter);
        let mut all = Transaction::new();
        (all.consumed, all.worn, all.moved) = (lines("consume")?, lines("wear")?, lines("move")?);
        (all.dropped, all.created) = (lines("drop")?, lines("create")?);
        (all.loot, all.to, all.tag) = (it.get("loot")?, it.get("to")?, it.get("tag")?);
        all.move_all = it.get("move_all")?;
        Ok(all)
    })
}
