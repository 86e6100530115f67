//! `GET /status`: the nodes, their sims, and who owns which sectors.

use std::sync::Arc;

use axum::{Json, extract::State};
use serde_json::{Value, json};
use throng_wire::chart::{Berth, Load, Node, NodeId};

use super::Site;

pub async fn answer(State(site): State<Arc<Site>>) -> Json<Value> {
    let standing = site.shared.office.standing();
    let chart = &standing.chart;
    let owner = |sector: &u64| chart.owner_of_sector(*sector).map(|sim| sim.number);
    let map: Vec<Vec<_>> = site.ground.iter().map(|row| row.iter().map(owner).collect()).collect();
    let sim = |Berth { id, charter, .. }: &Berth| {
        let Load { busy, players, entities, ghosts, handoffs, .. } = site.shared.load_of(*id);
        json!({
            "id": id.number,
            "node": id.node.0,
            "lobby": charter.as_ref().map(|charter| &charter.lobby),
            "is_steward": chart.steward() == Some(*id),
            "sectors": map.iter().flatten().filter(|owner| **owner == Some(id.number)).count(),
            "busy": (f64::from(busy) * 1000.0).round() / 1000.0,
            "players": players,
            "entities": entities,
            "ghosts": ghosts,
            "handoffs": handoffs,
        })
    };
    let node = |node: &Node, clients: i64| {
        let Node { id, name, url, version, is_draining, .. } = node;
        json!({
            "id": id.0,
            "name": name,
            "url": url,
            "version": version,
            "is_draining": is_draining,
            "clients": clients,
        })
    };
    let beat = |node: &Node| standing.beats.iter().find(|beat| beat.node == node.id);
    let nodes =
        chart.nodes.iter().map(|it| node(it, beat(it).map_or(0, |beat| beat.clients.into())));
    let (name, version) = ("alone".into(), throng_cluster::VERSION);
    let lone =
        Node { id: NodeId::default(), address: 0, name, version, url: None, is_draining: false };
    let lone = node(&lone, site.shared.metrics.clients.get());
    Json(json!({
        "epoch": chart.epoch,
        "edition": chart.edition,
        "nodes": nodes.chain((!chart.is_shared()).then_some(lone)).collect::<Value>(),
        "sims": chart.sims.iter().map(sim).collect::<Value>(),
        "map": map,
    }))
}
