//! What a cluster costs: the same bots on one process, and on two sims and a gateway with NATS.

use std::{error::Error, fs, io, ops::ControlFlow, path::Path, time::Duration};

use serde::Serialize;

use super::rig::{Node, Rig};
use crate::{
    bench::{scenario::FIELD_M2_PER_CLIENT, usage::process_cpu},
    bots::{self, Behaviour, Plan, Progress},
};

/// By then the sectors have been shared out by their load.
const WARM_UP: Duration = Duration::from_secs(12);

/// Each `cpu` is in microseconds a player a second, in the kernel too.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub clients: usize,
    pub alone_cpu: f64,
    pub cluster_cpu: f64,
    pub ratio: f64,
    pub gateway_cpu: f64,
    pub sims_cpu: f64,
    pub nats_cpu: f64,
    /// Both use PostgreSQL, which neither total counts.
    pub alone_postgres_cpu: f64,
    pub cluster_postgres_cpu: f64,
    /// In a second.
    pub bus_bytes_per_player: f64,
    pub handoffs_per_s: f64,
    pub players_by_sim: Vec<u64>,
    /// These three have the lone process first.
    pub visible_mean: [f64; 2],
    pub input_to_ack_ms_p50: [Option<f64>; 2],
    pub input_to_ack_ms_p99: [Option<f64>; 2],
}

/// Writes the benchmark's field for this many into `folder`.
pub fn make_world(folder: &Path, clients: usize) -> io::Result<()> {
    let side_m = (clients as f64 * FIELD_M2_PER_CLIENT).sqrt().ceil();
    let settings = format!(
        "[world]\nside_m = {side_m}\ntick_rate = 20\nview_m = 100\n[players]\nmax = {clients}\n"
    );
    fs::create_dir_all(folder).and_then(|()| fs::write(folder.join("world.toml"), settings))
}

pub fn run(rig: &Rig, clients: usize, duration: Duration) -> Result<Report, Box<dyn Error>> {
    let cpu = |process: u32| {
        process_cpu(process).map_or(f64::NAN, |it| it.as_secs_f64() * 1e6 / clients as f64)
    };
    let postgres =
        || rig.postgres.processes().into_iter().map(cpu).filter(|it| it.is_finite()).sum::<f64>();

    let lone = rig.start(None, 0)?;
    let (alone, [alone_cpu, alone_postgres_cpu]) =
        play(&lone, clients, duration, || [cpu(lone.process.id()), postgres()])?;
    drop(lone);

    let [first, second, gateway] = ["sim", "sim", "gateway"].map(|role| rig.start(Some(role), 0));
    let (sims, gateway, mut players_by_sim) = ([first?, second?], gateway?, Vec::new());
    let (
        shared,
        [gateway_cpu, sims_cpu, nats_cpu, cluster_postgres_cpu, bus_bytes, handoffs_per_s],
    ) = play(&gateway, clients, duration, || {
        let total =
            |name: &str| sims.iter().chain([&gateway]).map(|it| it.metric(name)).sum::<f64>();
        players_by_sim = gateway.sims().iter().filter_map(|sim| sim["players"].as_u64()).collect();
        [
            cpu(gateway.process.id()),
            sims.iter().map(|sim| cpu(sim.process.id())).sum(),
            cpu(rig.nats.process.id()),
            postgres(),
            total("bus_sent_bytes_total"),
            total("handoffs_total"),
        ]
    })?;
    let (cluster_cpu, both) = (gateway_cpu + sims_cpu + nats_cpu, [&alone, &shared]);
    Ok(Report {
        clients,
        alone_cpu,
        cluster_cpu,
        ratio: cluster_cpu / alone_cpu,
        gateway_cpu,
        sims_cpu,
        nats_cpu,
        alone_postgres_cpu,
        cluster_postgres_cpu,
        bus_bytes_per_player: bus_bytes / clients as f64,
        handoffs_per_s,
        players_by_sim,
        visible_mean: both.map(|it| it.visible_mean),
        input_to_ack_ms_p50: both.map(|it| it.input_to_ack_ms_p50),
        input_to_ack_ms_p99: both.map(|it| it.input_to_ack_ms_p99),
    })
}

/// Gives how much each of the counts that `read` gives grows in a second.
fn play<const N: usize>(
    node: &Node,
    clients: usize,
    duration: Duration,
    mut read: impl FnMut() -> [f64; N],
) -> Result<(bots::Report, [f64; N]), Box<dyn Error>> {
    let (mut first, mut rates) = (None, None);
    let report = bots::run(&Plan::new(&node.url, clients, Behaviour::Walk), |progress, _| {
        match (progress, first) {
            (Progress::Playing(time), None) if time >= WARM_UP => first = Some((time, read())),
            (Progress::Playing(time), Some((began, old))) if time >= began + duration => {
                let new = read();
                rates = Some(std::array::from_fn(|at| {
                    (new[at] - old[at]) / (time - began).as_secs_f64()
                }));
            }
            _ => {}
        }
        if rates.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let is_sound = report.playing_at_end == clients && report.disconnects == 0;
    let rates =
        rates.filter(|_| is_sound).ok_or("not every bot was served throughout; try fewer")?;
    Ok((report, rates))
}
