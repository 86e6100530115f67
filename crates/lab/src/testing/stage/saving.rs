//! What a test does with all that lasts: restarts, accounts and items.

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use mlua::{UserDataMethods, UserDataRef};
use throng_client::Status;
use throng_script::{Pilot, raise};
use throng_sim::game::{Fault, Order, Transaction};
use throng_store::accounts::Accounts;
use throng_wire::{EntityId, saved::Role};

use super::{Stage, V, read, show, wait_for_players};
use crate::Lab;

const LONGEST_DOWNTIME_S: f64 = 1e9;

pub fn add_methods(methods: &mut impl UserDataMethods<Stage>) {
    methods.add_method("rejoin", |_, stage, pilot: UserDataRef<Pilot>| {
        let mut lab = stage.lab.borrow_mut();
        lab.rejoin(pilot.number - 1);
        wait_for_players(&mut lab, &[pilot.number - 1]).map_err(raise)
    });
    methods.add_method("restart", |_, stage, seconds: V| {
        restart(
            &mut stage.lab.borrow_mut(),
            read::<Option<f64>>(&seconds, "seconds")?.unwrap_or(0.0),
        )
        .map_err(raise)
    });
    methods.add_method("set_role", |_, stage, (pilot, role): (UserDataRef<Pilot>, String)| {
        set_role(&mut stage.lab.borrow_mut(), pilot.number - 1, &role).map_err(raise)
    });
    methods.add_method("give", |_, stage, (entity, items): (V, BTreeMap<String, u32>)| {
        let all =
            items.iter().fold(Transaction::new(), |all, (item, count)| all.create(item, *count));
        stage
            .intervene(Some(read(&entity, "entity")?), &|turn| turn.transact(all.clone()))
            .map_err(raise)?;
        show(&mut stage.lab.borrow_mut());
        Ok(())
    });
    methods.add_method("count", |_, stage, (entity, item): (V, String)| {
        let (entity, counted) = (read::<EntityId>(&entity, "entity")?, Cell::new(0));
        stage
            .intervene(Some(entity), &|turn| turn.count(&item).map(|count| counted.set(count)))
            .map_err(raise)?;
        Ok(counted.get() as f64)
    });
}

fn restart(lab: &mut Lab, downtime_s: f64) -> Result<(), Fault> {
    if !(0.0..=LONGEST_DOWNTIME_S).contains(&downtime_s) {
        return Err(Fault::new(format!("`seconds` is from 0 to {LONGEST_DOWNTIME_S}")));
    }
    lab.save_all();
    lab.restart(Duration::from_secs_f64(downtime_s))
        .map_err(|problem| Fault::new(problem.to_string()))?;
    let stays = |index: &usize| !matches!(lab.players[*index].session.status(), Status::Closed(_));
    let players: Vec<_> = (0..lab.players.len()).filter(stays).collect();
    wait_for_players(lab, &players)
}

fn set_role(lab: &mut Lab, player: usize, name: &str) -> Result<(), Fault> {
    let unknown =
        || Fault::unknown(format!("there is no role `{name}`"), name, Role::ALL.map(Role::name));
    let role = Role::ALL.into_iter().find(|role| role.name() == name).ok_or_else(unknown)?;
    let id = lab.players[player].session.avatar().unwrap_or(EntityId(0));
    let account = Accounts { store: &mut *lab.disk.store, now_s: 0 }.set_role(id, role);
    let steward = lab.steward().unwrap_or(0);
    lab.hosts[steward]
        .game
        .order(0, Order::Update(account.map_err(|error| Fault::new(error.to_string()))?, None));
    show(lab);
    Ok(())
}
