//! What must hold between the sims of a cluster.

use std::collections::{BTreeMap, BTreeSet};

use throng_wire::{EntityId, frame::Identity, saved::Table};

use crate::Lab;

/// One writer: of the sims that have a lease, no two may write the same entity.
pub fn writer_fault(lab: &Lab) -> Option<String> {
    let mut owners = BTreeMap::new();
    lab.live_hosts().find_map(|(_, host)| {
        let mut own = host
            .sim
            .published_entities()
            .map(|(identity, _)| identity.id)
            .filter(|id| host.game.is_sure_of(*id));
        let (id, other) = own.find_map(|id| Some((id, owners.insert(id, host.id().number)?)))?;
        Some(format!("entity {id} has two owners, the sims {other} and {}", host.id().number))
    })
}

/// Every ghost is exactly its entity, and the store says who has each saved one that is in memory.
pub fn faults_at_rest(lab: &mut Lab) -> Vec<String> {
    let mut faults: Vec<_> =
        lab.nodes.iter().filter_map(|it| Some(it.warden.exclusion()?.to_string())).collect();
    faults.extend(
        (!lab.is_whole()).then(|| format!("the cluster is not whole: {:?}", lab.chart().nodes)),
    );
    let (mut holders, mut rows) = (BTreeMap::new(), BTreeSet::new());
    let _ = lab.disk.store.scan(&[Table::Holders, Table::Entities], &mut |table, record| {
        match table {
            Table::Holders => drop(holders.insert(record.id(), record.group as u32)),
            _ => drop(rows.insert(record.id())),
        }
        Ok(())
    });
    let truth: BTreeMap<EntityId, _> =
        lab.published().map(|(_, identity, body)| (identity.id, body)).collect();
    for (_, host) in lab.live_hosts() {
        let sim = host.id().number;
        for (Identity { id, .. }, body) in host.sim.ghosts() {
            let is_moving = body.velocity != Default::default();
            if truth.get(&id).is_none_or(|true_body| *true_body != body && !is_moving) {
                faults.push(format!(
                    "sim {sim} has entity {id} as {body:?}, not as {:?}",
                    truth.get(&id)
                ));
            }
        }
        let own = host.sim.published_entities().map(|(identity, _)| identity.id);
        let unheld =
            own.filter(|id| holders.get(id).map_or(rows.contains(id), |holder| *holder != sim));
        faults.extend(
            unheld.map(|id| format!("sim {sim} has entity {id}, and the store does not say so")),
        );
        let missing = holders.iter().filter(|(id, holder)| **holder == sim && !host.sim.owns(**id));
        faults.extend(
            missing.map(|(id, _)| format!("sim {sim} holds entity {id}, and does not have it")),
        );
    }
    faults
}
