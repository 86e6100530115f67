//! How many players one sector holds: its one sim's whole tick, with any number of gateways before it.
//!
//! The gateways are not run. Their part is written here: a hello and then an input on every tick from
//! each player, and a wish to see the whole sector.

use std::{error::Error, time::Duration};

use fastrand::Rng;
use serde::Serialize;
use throng_cluster::Post;
use throng_content::World;
use throng_server::{Assembly, Host};
use throng_space::{Terrain, yaw};
use throng_wire::{
    CellKey, ConnectionId,
    bus::{Batch, ToSim},
    chart::{Chart, GatewayId, NodeId, Peer},
    control::{ClientControl, Hello},
    input::Input,
};

use crate::{
    Disk,
    bench::usage::cpu_time,
    workload::{Dice, Walker},
};

const TICK_RATE: u8 = 20;
const HELLOS_PER_TICK: usize = 100;
const MEASURED_TICKS: u32 = 100;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub players: usize,
    pub gateways: usize,
    pub cpu_ms_per_tick: f64,
    pub tick_ms: f64,
    pub sent_bytes_per_s: f64,
    pub received_bytes_per_s: f64,
}

pub fn run(players: usize, players_per_gateway: u16) -> Result<Report, Box<dyn Error>> {
    let cells = i32::from(World::on(Terrain::flat([0.0; 2], 1.0)?).settings.cluster.sector_cells);
    let mut world = World::on(Terrain::flat([0.0; 2], (cells * CellKey::SIDE_M).into())?);
    (world.settings.world.tick_rate, world.settings.players.max) = (TICK_RATE, u32::MAX);
    let (mut assembly, mut rng) = (Assembly::new(&world, None), Rng::with_seed(1));
    let mut disk = Disk::new(assembly.surveyor());
    assembly.sim.chart = Chart { epoch: 1, sector_cells: cells, ..Chart::default() }.into();
    let (mut host, mut dice) = (Host::start(assembly, &disk.claim(), None)?, Dice(1));
    let mut walkers: Vec<_> =
        (0..players).map(|_| Walker::new(world.terrain.max_m(), &mut dice)).collect();

    let (per_gateway, period) =
        (usize::from(players_per_gateway), Duration::from_secs(1) / u32::from(TICK_RATE));
    let mut batches: Vec<_> =
        (0..players.div_ceil(per_gateway)).map(|_| Batch::default()).collect();
    for cell in (0..cells * cells).map(|at| CellKey { instance: 0, x: at % cells, z: at / cells }) {
        for batch in &mut batches {
            batch.push(ToSim::Watch(cell));
        }
    }
    let (mut greeted, mut measured, mut totals) = (0, 0_u32, (Duration::ZERO, 0, 0));
    for tick in 0.. {
        let hellos = greeted..players.min(greeted + HELLOS_PER_TICK);
        for (number, walker) in walkers[..hellos.end].iter_mut().enumerate() {
            let connection = ConnectionId { index: (number % per_gateway) as u16, generation: 0 };
            let batch = &mut batches[number / per_gateway];
            if hellos.contains(&number) {
                let hello =
                    ClientControl::Hello(Hello { name: number.to_string(), ..Hello::default() });
                batch.push(ToSim::Control(connection, &hello.encode()));
            }
            walker.step(TICK_RATE.into(), world.terrain.max_m(), &mut dice);
            let input = Input {
                yaw: yaw::from_radians(walker.yaw()),
                forward: 127,
                buttons: Input::SPRINT,
                ..Input::default()
            };
            batch.push(ToSim::Input(connection, host.sim.tick() + 1, input));
        }
        greeted = hellos.end;

        let (is_measured, began) = (host.sim.entity_count() == players, cpu_time());
        let mut traffic = (0, 0);
        for (node, bytes) in (1..).map(NodeId).zip(batches.iter_mut().map(Batch::take)) {
            let (from, bytes) =
                (Peer::Gateway(GatewayId { node, index: 0 }), bytes.unwrap_or_default());
            traffic.1 += bytes.len();
            (!bytes.is_empty())
                .then(|| host.handle(Post { from, to: Peer::Sim(host.id()), bytes }))
                .transpose()?;
        }
        host.play_in_step(tick);
        host.publish();
        traffic.0 += std::iter::from_fn(|| host.poll()).map(|post| post.bytes.len()).sum::<usize>();
        if is_measured {
            (totals, measured) = (
                (totals.0 + (cpu_time() - began), totals.1 + traffic.0, totals.2 + traffic.1),
                measured + 1,
            );
        }
        disk.exchange(Duration::ZERO, &mut host, &mut rng);
        host.game.take_notices();
        if measured == MEASURED_TICKS {
            break;
        } else if tick > 10 * players as u64 + 1000 {
            return Err("not all the players got in".into());
        }
    }
    let seconds = period.as_secs_f64() * f64::from(measured);
    Ok(Report {
        players,
        gateways: batches.len(),
        cpu_ms_per_tick: (totals.0 / measured).as_secs_f64() * 1000.0,
        tick_ms: period.as_secs_f64() * 1000.0,
        sent_bytes_per_s: totals.1 as f64 / seconds,
        received_bytes_per_s: totals.2 as f64 / seconds,
    })
}
