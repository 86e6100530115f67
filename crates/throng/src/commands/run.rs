//! `throng run`

use std::{
    io::{self, Write},
    net::{SocketAddr, ToSocketAddrs},
    num::NonZeroU8,
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use signal_hook::{consts, flag};
use throng_lab::bots::{self, Plan, behaviours};
use throng_server::{BusOptions, CertificateFiles, Native, Options, Recording, Server};

use super::{StoreArguments, WorldArguments, local_cluster};
use crate::output::Outcome;

/// Serve a world
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng run examples/skirmish --bots 40")]
pub struct Run {
    #[command(flatten)]
    world: WorldArguments,
    /// Where to listen: HTTP and WebSocket on TCP, QUIC and WebTransport on UDP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7777", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    store: StoreArguments,
    /// Fill the world with this many bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u16,
    /// How many gateways share the clients [default: the cores that it may use]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU8>,
    /// How many sims share the sectors [default: one for every eight threads]
    #[arg(long, value_name = "N")]
    sims: Option<NonZeroU8>,
    /// Be one node of a cluster, on this NATS server, as nats://host; it needs --store too
    #[arg(long, value_name = "URL", requires = "store")]
    cluster: Option<String>,
    /// Play only one role in the cluster, where a node otherwise plays both
    #[arg(long, requires = "cluster")]
    role: Option<Role>,
    /// The address at which players can reach this node when another fails [default: where it listens]
    #[arg(long, value_name = "URL", requires = "cluster", value_parser = web_address)]
    advertise: Option<String>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "cluster")]
    cluster_creds: Option<PathBuf>,
    /// The authority that signed NATS's certificate, in PEM
    #[arg(long, value_name = "FILE", requires = "cluster")]
    cluster_ca: Option<PathBuf>,
    /// A certificate to show NATS, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["cluster", "cluster_key"])]
    cluster_cert: Option<PathBuf>,
    /// That certificate's private key in PEM
    #[arg(long, value_name = "FILE", requires = "cluster_cert")]
    cluster_key: Option<PathBuf>,
    /// Start a whole cluster on this machine, on the ports from --listen up, with the installed NATS and PostgreSQL
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "cluster",
        value_parser = clap::value_parser!(u8).range(1..=32),
    )]
    nodes: Option<u8>,
    /// A certificate chain in PEM, for HTTPS and every transport; read again when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Record every sim, for `throng replay` and the Studio [default: in `recordings` in the data folder]
    #[arg(long, value_name = "FILE")]
    record: Option<Option<PathBuf>>,
    /// The seconds between a recording's snapshots, from which a replay can start
    #[arg(
        long,
        value_name = "S",
        default_value_t = 30,
        requires = "record",
        value_parser = clap::value_parser!(u16).range(1..=600),
    )]
    snapshot_every_s: u16,
    /// The least that is logged: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: tracing::Level,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Role {
    /// Simulate sectors, and take no players' connections
    Sim,
    /// Take connections, and simulate nothing
    Gateway,
}

/// A gateway's work for a player is about this many times a sim's.
const THREADS_PER_SIM: u8 = 8;
pub const STUDIO_KEY: &str = "THRONG_STUDIO_KEY";

impl Run {
    /// The URL is parsed here, as clap would repeat a wrong one with its password.
    fn bus(&self) -> Result<Option<BusOptions>, String> {
        let Some(url) = &self.cluster else { return Ok(None) };
        Ok(Some(BusOptions {
            servers: url.parse().map_err(|cause| format!("--cluster is wrong: {cause}"))?,
            credentials: self.cluster_creds.clone(),
            authority: self.cluster_ca.clone(),
            certificate: self
                .cluster_cert
                .clone()
                .zip(self.cluster_key.clone())
                .map(|(chain, key)| CertificateFiles { chain, key }),
        }))
    }

    pub fn run(mut self, native: Option<Native>) -> Outcome {
        let stop = stop_on_signal()?;
        crate::logging::start(self.log);
        // What follows a bare `--record` may be the world.
        if let Some(Some(given)) = self
            .record
            .as_mut()
            .filter(|it| it.as_ref().is_some_and(|it| it.join("world.toml").is_file()))
            && self.world.world.as_os_str() == "."
        {
            self.world.world = std::mem::take(given);
        }
        let key = studio_key()?;
        let world = self.world.build(self.store.data.as_deref())?;
        for note in &world.notes {
            tracing::info!("{}", throng_content::Printable(note));
        }
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get().min(255) as u8);
        let data = self.store.data_folder(&world.folder)?;
        if let Some(nodes) = self.nodes {
            let mut cluster =
                local_cluster::start(nodes, self.listen, &data, self.store.store.as_deref(), &key)?;
            serve(&world, (&cluster.url, &key), self.bots, || {
                !stop.load(Ordering::Relaxed) && cluster.is_running()
            })?;
            return Ok(cluster.stop()?);
        }
        let threads = self.threads.map_or(cores, NonZeroU8::get);
        let sims = self.sims.map_or(threads.div_ceil(THREADS_PER_SIM), NonZeroU8::get);
        let options = Options {
            listen: self.listen,
            gateways: if self.role == Some(Role::Sim) { 0 } else { threads },
            sims: if self.role == Some(Role::Gateway) { 0 } else { sims },
            bus: self.bus()?,
            advertised: self.advertise,
            certificate: self
                .tls_cert
                .zip(self.tls_key)
                .map(|(chain, key)| CertificateFiles { chain, key }),
            viewer_folder: std::env::var_os("THRONG_VIEWER_DIR").map(PathBuf::from),
            studio_folder: std::env::var_os("THRONG_STUDIO_DIR").map(PathBuf::from),
            studio_key: key.clone(),
            data,
            record: self.record.map(|to| Recording {
                to: to.unwrap_or_default(),
                snapshot_s: self.snapshot_every_s,
            }),
            native,
            store: self.store.address(&world.folder)?,
        };
        let server = Server::start(&world, &options)?;
        serve(&world, (server.url(), &key), self.bots, || {
            !stop.load(Ordering::Relaxed) && server.is_running()
        })?;
        let was_running = server.is_running();
        server.stop()?;
        if !was_running {
            return Err("a thread of the server has died".into());
        }
        tracing::info!("saved and stopped");
        Ok(())
    }
}

fn serve(
    world: &throng_content::World,
    (url, key): (&str, &str),
    bots: u16,
    goes_on: impl Fn() -> bool,
) -> Outcome {
    // Whoever started the server may have stopped listening to it, which is no reason to stop.
    let name = &world.settings.world.name;
    let _ = writeln!(
        io::stdout(),
        "Serving {name} at {url} (Ctrl-C stops it)\nThe Studio is at {url}/studio#key={key}"
    );
    if bots > 0 {
        run_bots(url, bots, &goes_on)?;
    }
    while goes_on() {
        thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

fn run_bots(url: &str, count: u16, goes_on: impl Fn() -> bool) -> Outcome {
    let plan = Plan::new(url, count.into(), behaviours::fetch(url, None)?);
    let report = bots::run(&plan, |_, _| {
        if goes_on() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    if let Some(failure) = report.first_failure.filter(|_| report.failed > 0) {
        tracing::warn!("{} of {count} bots could not join: {failure}", report.failed);
    }
    Ok(())
}

/// The first signal asks for a clean stop, and a second ends the process at once.
fn stop_on_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_conditional_shutdown(signal, 1, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}

/// A new one for each start, unless the environment has one.
fn studio_key() -> Result<String, Box<dyn std::error::Error>> {
    match std::env::var(STUDIO_KEY) {
        Ok(key)
            if key.len() >= 16
                && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) =>
        {
            Ok(key)
        }
        Ok(_) => {
            Err(format!("{STUDIO_KEY} must be 16 or more letters, digits, `-` and `_`").into())
        }
        Err(_) => Ok(throng_server::new_secret()?),
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("it must be an address and a port, such as 0.0.0.0:7777")
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let host = ["http://", "https://"].iter().find_map(|scheme| text.strip_prefix(scheme));
    let is_plain = |it: char| it.is_ascii_alphanumeric() || ".-_:[]/".contains(it);
    let is_one = host.is_some_and(|host| !host.is_empty() && host.chars().all(is_plain));
    is_one
        .then(|| text.trim_end_matches('/').into())
        .ok_or("it must look like https://play2.example.com")
}
