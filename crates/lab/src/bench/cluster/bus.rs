//! How a node's traffic on the bus changes as a cluster grows at one density, in virtual time.

use std::{error::Error, time::Duration};

use serde::Serialize;
use throng_content::World;
use throng_space::Terrain;
use throng_wire::CellKey;

use crate::{Deployment, Lab, Link, bots::Behaviour};

const JOINING: Duration = Duration::from_secs(6);
const MEASURED: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub nodes: usize,
    pub players: usize,
    pub visible_mean: f64,
    /// Sent and received together.
    pub bytes_per_node_per_s: f64,
    pub busiest_bytes_per_s: f64,
    pub handoffs_per_s: f64,
    /// The share of players whose gateway is on the node that has their avatar.
    pub local_share: f64,
}

/// Each node has a sim and a gateway, and there are `players` and a square of `sectors` a side for each.
pub fn run(
    nodes: usize,
    (players, sectors): (usize, u16),
    steers: bool,
    mut progress: impl FnMut(u64),
) -> Result<Report, Box<dyn Error>> {
    let settings = World::on(Terrain::flat([0.0; 2], 1.0)?).settings;
    let share_m =
        f64::from(sectors) * f64::from(settings.cluster.sector_cells) * f64::from(CellKey::SIDE_M);
    let mut world = World::on(Terrain::flat([0.0; 2], share_m * (nodes as f64).sqrt())?);
    (world.settings.world.tick_rate, world.settings.world.view_m) = (20, 100);
    (world.settings.players.max, world.settings.cluster.steer) = (u32::MAX, steers);
    let mut lab = Lab::try_new(&world, None, Deployment::cluster(nodes), 1, |_| {})?;
    lab.bus.weather.delay = Duration::from_millis(1);
    for number in 0..nodes * players {
        lab.join(Link::default(), None);
        lab.players[number].set_behaviour(Some(Behaviour::Walk), number);
    }

    let mut run = |lab: &mut Lab, from: Duration, duration: Duration| {
        for second in 1..=duration.as_secs() {
            lab.run(Duration::from_secs(1));
            for player in &mut lab.players {
                player.events.clear();
            }
            progress(100 * (from.as_secs() + second) / (JOINING + MEASURED).as_secs());
        }
    };
    run(&mut lab, Duration::ZERO, JOINING);
    let handoffs = lab.handoffs();
    for node in &mut lab.nodes {
        node.bytes = 0;
    }
    run(&mut lab, JOINING, MEASURED);

    let (rates, count) =
        (lab.nodes.iter().map(|it| it.bytes as f64 / MEASURED.as_secs_f64()), lab.players.len());
    let node_of =
        |player: &crate::Player| lab.node_of(lab.hosts[lab.owner(player.session.avatar()?)?].id());
    if lab.players.iter().filter_map(node_of).count() * 100 < count * 99 {
        return Err("not all the players got in".into());
    }
    Ok(Report {
        nodes,
        players: count,
        visible_mean: lab.players.iter().map(|it| it.session.entity_count()).sum::<usize>() as f64
            / count as f64,
        bytes_per_node_per_s: rates.clone().sum::<f64>() / nodes as f64,
        busiest_bytes_per_s: rates.fold(0.0, f64::max),
        handoffs_per_s: (lab.handoffs() - handoffs) as f64 / MEASURED.as_secs_f64(),
        local_share: lab.players.iter().filter(|it| node_of(it) == it.connected_to()).count()
            as f64
            / count as f64,
    })
}
