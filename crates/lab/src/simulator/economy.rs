//! The store's part in a storm: it ails while players deal in items, and no item may be lost or doubled.

use std::{collections::BTreeMap, time::Duration};

use throng_client::{Fields, Value};
use throng_sim::game::Transaction;
use throng_store::{Store, audit::audit};
use throng_wire::{
    EntityId,
    saved::{Holding, Stack, Table},
};

use crate::{Ailment, Lab, Player};

pub fn trouble_the_store(lab: &mut Lab) {
    if lab.rng.u8(..50) == 0 {
        let mut one_of = |values: [f64; 4]| values[lab.rng.usize(..4)];
        lab.disk.ailment = Ailment {
            delay: Duration::from_secs_f64(one_of([0.0, 0.02, 0.2, 4.0])),
            failure: one_of([0.0, 0.0, 0.2, 1.0]),
            ambiguity: one_of([0.0, 0.0, 0.1, 0.5]),
        };
    }
}

/// Has a player try something with its items. Most of what is tried at random is refused.
pub fn deal(lab: &mut Lab, index: usize) {
    let catalogue = lab.world().catalogue.clone();
    let (Some(avatar), Some(item)) =
        (lab.players[index].session.avatar(), lab.rng.choice(catalogue.items.keys()))
    else {
        return;
    };
    let other = lab.players[lab.rng.usize(..lab.players.len())].session.avatar().unwrap_or(avatar);
    let mut pick = |view: &str, list: &str| {
        let view = lab.players[index].session.view(view)?;
        lab.rng.choice(view.get(list).unwrap_or(view).as_array()?)?["id"].as_i64()
    };
    let [own, theirs, job, mail] =
        [("bag", "stacks"), ("container", "stacks"), ("bag", "jobs"), ("mail", "")]
            .map(|(view, list)| Value::Int(pick(view, list).unwrap_or(0)));
    let some = |stack: Value| vec![("stack", stack), ("count", Value::Int(1))];
    let (name, fields) = match lab.rng.u8(..12) {
        0 | 1 => {
            let gift = Transaction::new().create(item, lab.rng.u32(1..4));
            // An avatar may have no inventory.
            return drop(lab.intervene(Some(avatar), &|turn| turn.transact(gift.clone())));
        }
        2 => ("items.split", some(own)),
        3 => ("items.drop", some(own)),
        4 => ("items.open", vec![("container", nearest_container(lab, avatar).into())]),
        5 => ("items.take", some(theirs)),
        6 => ("items.put", some(own)),
        7 => {
            let stacks =
                Value::List(vec![Value::Record(some(own).into_iter().collect::<Fields>())]);
            (
                "mail.send",
                vec![("player", other.to_string().into()), ("text", "".into()), ("stacks", stacks)],
            )
        }
        8 => ("mail.take", vec![("mail", mail)]),
        9 => {
            let recipe = lab.rng.choice(catalogue.recipes.keys()).cloned().unwrap_or_default();
            ("craft.start", vec![("recipe", recipe.into()), ("stacks", Value::List(Vec::new()))])
        }
        10 => ("craft.cancel", vec![("job", job)]),
        _ => ("items.use", vec![("stack", own)]),
    };
    let player = &mut lab.players[index];
    let _ = player.session.act(player.clock(), name, &fields);
}

fn nearest_container(lab: &Lab, avatar: EntityId) -> Option<EntityId> {
    let at = lab.body(avatar)?.position;
    let all = lab.live_hosts().flat_map(|(_, host)| {
        host.sim
            .published_entities()
            .filter(|(it, _)| it.id != avatar && host.game.holding(it.id).entry > 0)
    });
    let by_distance = all.map(|(it, body)| ((body.position - at).length().to_bits(), it.id));
    by_distance.min().map(|(_, id)| id)
}

/// No player has been shown a bag that the store does not have, or has had.
pub fn told_faults(lab: &mut Lab) -> Vec<String> {
    let fault = |(index, Player { session, .. }): (usize, &Player)| {
        let entry = unsaved_bag(&mut *lab.disk.store, session.avatar()?, session.view("bag")?)?;
        Some(format!("player {index} was told of entry {entry} before it was saved"))
    };
    lab.players.iter().enumerate().filter_map(fault).collect()
}

/// The ledger's entry that a view of a bag is as of, if the store has neither that nor a later one.
pub fn unsaved_bag(
    store: &mut dyn Store,
    avatar: EntityId,
    bag: &serde_json::Value,
) -> Option<i64> {
    let (entry, stacks) =
        (bag["entry"].as_i64()?, serde_json::from_value::<Vec<Stack>>(bag["stacks"].clone()).ok()?);
    let saved = store.get(Table::Holdings, avatar).ok().flatten();
    let saved: Holding = saved.and_then(|record| record.read().ok()).unwrap_or_default();
    (entry > saved.entry || (entry == saved.entry && stacks != saved.stacks)).then_some(entry)
}

/// What the store holds agrees with its ledger.
pub fn ledger_faults(lab: &mut Lab) -> Vec<String> {
    audit(&mut *lab.disk.store).map_or_else(|error| vec![error.to_string()], |audit| audit.problems)
}

/// At rest, the store has each holding as the sim has it.
pub fn unsaved_faults(lab: &mut Lab) -> Vec<String> {
    let mut saved = BTreeMap::new();
    let _ = lab.disk.store.scan(&[Table::Holdings], &mut |_, record| {
        saved.insert(record.id(), record.read::<Holding>()?);
        Ok(())
    });
    let held = lab.live_hosts().flat_map(|(_, host)| {
        host.sim.published_entities().map(|(it, _)| (it.id, host.game.holding(it.id)))
    });
    let unsaved = held.filter(|(id, holding)| **holding != saved.remove(id).unwrap_or_default());
    unsaved.map(|(id, _)| format!("the items of entity {id} were never saved")).collect()
}
