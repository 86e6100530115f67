//! The shell around sims and gateways: threads, clocks, sockets, certificates, the store, HTTP
//! and metrics.
//!
//! Internal to Throng: nothing here is stable API. It moves bytes and knows nothing of entities.

mod access;
mod assembly;
mod certificates;
mod crew;
mod depot;
mod director;
mod edge;
mod edits;
mod fetcher;
mod host;
mod http;
mod inquiry;
mod jwt;
mod keeper;
mod logbook;
mod mailbox;
mod metrics;
mod nats;
mod node;
mod office;
mod pace;
mod priority;
mod profiler;
mod quota;
mod recording;
mod reporter;
mod scribe;
mod strain;
mod surveyor;
mod ticker;
mod watcher;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError, RwLock,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use throng_cluster::{Exclusion, Hearing, Standing, Warden};
use throng_content::{Code, Problem, Reporters, World};
use throng_telemetry::Archive;
use throng_wire::chart::NodeId;

use self::{
    access::Access,
    certificates::Certificates,
    crew::Crew,
    depot::Depot,
    edge::Edge,
    edits::{EditError, Edits},
    inquiry::Inquiries,
    metrics::Metrics,
    nats::Bus,
    node::Node,
    office::Office,
    pace::Pace,
    recording::Library,
    scribe::Scribe,
    strain::Strain,
    watcher::Saved,
};
pub use self::{
    assembly::{Assembly, Native, entity_id_at, new_secret, now_ms},
    certificates::{CertificateError, CertificateFiles},
    edits::{edited_files, forget_edits},
    host::{Change, Epilogue, Host, Note},
    http::STUDIO_ROUTES,
    jwt::Jwt,
    keeper::{Keeper, SavingError},
    logbook::keep_log_line,
    nats::{BusError, BusOptions, Servers},
    recording::{Divergence, Recording, Replay, time_ticks},
    surveyor::Surveyor,
    ticker::on_a_sims_stack,
};

const CERTIFICATE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Options {
    /// One port number for TCP and UDP. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// How many gateways to run, each on a thread of its own.
    pub gateways: u8,
    /// How many sims to run, each on a thread of its own.
    pub sims: u8,
    /// With this it is one node of a cluster.
    pub bus: Option<BusOptions>,
    /// Where players can reach it, if that is not where it listens.
    pub advertised: Option<String>,
    /// Without these, HTTP is plain and UDP uses certificates of the server's own.
    pub certificate: Option<CertificateFiles>,
    /// A built viewer and a built Studio, to serve in place of the embedded ones.
    pub viewer_folder: Option<PathBuf>,
    pub studio_folder: Option<PathBuf>,
    /// Whoever has this is an admin in the Studio.
    pub studio_key: String,
    /// For telemetry, recordings and the like.
    pub data: PathBuf,
    pub record: Option<Recording>,
    pub native: Option<Native>,
    pub store: throng_store::Address,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "{protocol} port {} is in use on {}\nhelp: stop what is using it, or choose another port with --listen",
        .address.port(), .address.ip()
    )]
    PortInUse { protocol: &'static str, address: SocketAddr },
    #[error("cannot listen on {address}: {cause}\nhelp: choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error(transparent)]
    Certificate(#[from] CertificateError),
    #[error(transparent)]
    Rules(#[from] Problem),
    #[error(transparent)]
    Store(#[from] throng_store::Error),
    #[error(transparent)]
    Edits(#[from] EditError),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error("the cluster keeps this node out: {0}")]
    Excluded(#[from] Exclusion),
    #[error(transparent)]
    Saving(#[from] SavingError),
    #[error("cannot start the server: {0}")]
    System(#[from] io::Error),
}

type Lead = JoinHandle<Result<(), StartError>>;

/// What the threads of a server have in common.
struct Shared {
    access: Access,
    certificates: Arc<Certificates>,
    metrics: Metrics,
    /// As last loaded.
    code: RwLock<Arc<Code>>,
    /// Whether players are shown what is wrong with the scripts.
    shows_faults: bool,
    office: Office,
    crew: Crew,
    depot: Depot,
    scribe: Scribe,
    library: Library,
    reporters: Reporters,
    edits: Edits,
    /// Has the watcher read the world again, as if these had been saved.
    stirs: mpsc::Sender<Vec<PathBuf>>,
    inquiries: Inquiries,
    /// Only a lone sim in development has one.
    pace: Option<Mutex<Pace>>,
    hearing: Mutex<Hearing>,
    strain: Mutex<Strain>,
    stopping: AtomicBool,
}

impl Shared {
    fn code(&self) -> Arc<Code> {
        self.code.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set_code(&self, code: Arc<Code>) {
        *self.code.write().unwrap_or_else(PoisonError::into_inner) = code;
    }

    /// A page that one of a cluster's gateways served may go on at any other.
    fn allows_origin(&self, origin: Option<&[u8]>, authority: &str) -> bool {
        let standing = self.office.standing();
        let mut others = standing.chart.urls.iter();
        self.access.allows_origin(origin, authority)
            || others.any(|url| self.access.allows_origin(origin, url))
    }

    /// Whether it is in the chart with a lease, and its own sims have started.
    fn is_up(&self) -> bool {
        let standing = self.office.standing();
        let own = standing.chart.world_sims().filter(|sim| Some(sim.node) == standing.node);
        let loads = self.crew.loads();
        standing.node.is_some()
            && self.office.now() < standing.lease
            && own.into_iter().all(|sim| loads.iter().any(|it| it.sim == sim))
    }
}

/// A running world, or one node of it. Dropping it tells every client, hands on or saves all that it
/// has, and stops it.
pub struct Server {
    url: String,
    shared: Arc<Shared>,
    gateways: Vec<JoinHandle<()>>,
    /// The lone sim's thread, or the warden's.
    lead: Option<Lead>,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Server {
    pub fn start(world: &World, options: &Options) -> Result<Server, StartError> {
        let certificates =
            Arc::new(Certificates::new(options.certificate.clone(), SystemTime::now())?);
        let (listener, sockets) = bind(options)?;
        let address = listener.local_addr()?;
        let inboxes = sockets.iter().map(|_| mailbox::inbox()).collect::<io::Result<Vec<_>>>()?;
        let (mailboxes, inboxes): (Vec<_>, Vec<_>) = inboxes.into_iter().unzip();
        let is_lone =
            options.bus.is_none() && options.sims == 1 && world.settings.world.max_instances == 0;
        let lone =
            Standing { node: Some(NodeId::default()), lease: Duration::MAX, ..Standing::default() };
        let copies =
            options.bus.as_ref().filter(|_| !world.is_packed).map(|_| options.data.join("edits"));
        let edits = Edits::new(world.pipeline.clone(), options.store.clone(), copies);
        let edited = edits.refresh()?.then(|| Code::read(&world.pipeline)).transpose()?;
        let world = &World { code: edited.map_or(world.code.clone(), Arc::new), ..world.clone() };
        let ((stirs, stirred), (notes, noted)) =
            (mpsc::channel(), tokio::sync::mpsc::unbounded_channel());
        let telemetry = &world.settings.telemetry;
        let is_local =
            address.ip().is_loopback() && world.settings.network.trusted_proxies.is_empty();
        let mut assembly = Assembly::new(world, options.native.clone());
        assembly.set_live()?;
        let shared = Arc::new(Shared {
            access: Access::new(
                world.settings.network.clone(),
                Duration::from_secs(world.settings.players.linger_s.into()),
            ),
            certificates,
            metrics: Metrics::new(),
            code: world.code.clone().into(),
            shows_faults: world.settings.viewer.show_faults.unwrap_or(is_local),
            office: Office::new(
                mailboxes.clone(),
                if is_lone { lone } else { Standing::default() },
                notes,
            ),
            crew: Crew::default(),
            depot: Depot::start(
                assembly.surveyor(),
                options.store.clone(),
                options.bus.as_ref().map(|_| number_of(&assembly)),
            )?,
            scribe: Scribe::start(
                Archive::in_data(&options.data),
                telemetry.clone(),
                options.store.clone(),
                number_of(&assembly),
            )?,
            library: Library::new(
                world,
                &options.data,
                options.record.clone(),
                options.native.clone(),
            )?,
            reporters: telemetry.reports.unwrap_or(if is_local {
                Reporters::Everyone
            } else {
                Reporters::Staff
            }),
            edits,
            stirs,
            inquiries: Inquiries::default(),
            pace: (options.bus.is_none() && is_local).then(Mutex::default),
            hearing: Mutex::default(),
            strain: Strain::new().into(),
            stopping: AtomicBool::new(false),
        });
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(sockets.len().max(1))
            .thread_name("http")
            .enable_all()
            .build()?;
        let url = url_of(address, options.certificate.is_some());
        let mut server =
            Server { url, shared: shared.clone(), gateways: Vec::new(), lead: None, runtime: None };

        let (saves, saved) = mpsc::channel();
        server.lead = Some(match is_lone {
            true => server.start_sim(assembly.clone(), options, saved)?,
            false => server.start_node(assembly.clone(), options, address, saved)?,
        });
        for (index, (socket, inbox)) in (0..).zip(sockets.into_iter().zip(inboxes)) {
            let edge = Edge::new(&assembly, socket, (index, inbox), shared.clone())?;
            server.gateways.push(
                thread::Builder::new().name(format!("gateway {index}")).spawn(|| edge.run())?,
            );
        }
        let site = http::Site::new(world, &assembly, address.port(), options, shared.clone())?;
        while !shared.is_up() {
            if let Some(lead) = server.lead.take_if(|lead| lead.is_finished()) {
                return Err(join(lead).err().unwrap_or(SavingError::Fenced.into()));
            }
            thread::sleep(Duration::from_millis(2));
        }
        let (pipeline, code, is_clustered) =
            (world.pipeline.clone(), world.code.clone(), options.bus.is_some());
        let watched = shared.clone();
        // It ends by itself if the folder cannot be watched, which is no reason to stop.
        let watch =
            move || watcher::run(&pipeline, code, is_clustered, &saves, (&watched, stirred));
        (!world.is_packed)
            .then(|| thread::Builder::new().name("watcher".into()).spawn(watch))
            .transpose()?;
        runtime.spawn(inquiry::serve(shared.clone(), noted));
        runtime.spawn(http::serve(listener, site));
        runtime.spawn(keep_certificates_fresh(shared.certificates.clone()));
        server.runtime = Some(runtime);
        Ok(server)
    }

    fn start_sim(
        &self,
        assembly: Assembly,
        options: &Options,
        saves: mpsc::Receiver<Saved>,
    ) -> Result<Lead, StartError> {
        let (mut store, shared) = (options.store.open()?, self.shared.clone());
        let opening = throng_store::claim(&mut *store)?;
        check_tiles(&mut *store, &assembly)?;
        let store = (opening, Keeper::start(store)?);
        Ok(ticker::spawn(move || ticker::run_alone(assembly, store, &saves, &shared))?)
    }

    fn start_node(
        &self,
        assembly: Assembly,
        options: &Options,
        address: SocketAddr,
        saves: mpsc::Receiver<Saved>,
    ) -> Result<Lead, StartError> {
        let own = number_of(&assembly);
        let mut identity = assembly.identity(own, name_of(address), options.sims.into());
        identity.is_alone = options.bus.is_none();
        let url = (!address.ip().is_unspecified()).then(|| self.url.clone());
        identity.url = options.advertised.clone().or(url).filter(|_| options.gateways > 0);
        let mut store = options.store.open()?;
        match &options.bus {
            Some(bus) => {
                // Whoever founds the cluster gives it these scripts, even with no sim to try them.
                let tried = assembly.clone();
                join(ticker::spawn(move || Ok(tried.start(&Default::default()).map(drop)?))?)?;
                store.share(own)?;
                self.shared.depot.publish(&assembly.code.content);
                Bus::connect(bus, &identity)?.start(self.shared.clone())?;
            }
            None => drop(throng_store::claim(&mut *store)?),
        }
        check_tiles(&mut *store, &assembly)?;
        let keeper = |_| {
            let mut store = options.store.open()?;
            options.bus.as_ref().map_or(Ok(()), |_| store.share(own))?;
            Ok(Keeper::start(store)?)
        };
        let keepers = (0..options.sims).map(keeper).collect::<Result<_, StartError>>()?;
        let node = Node {
            warden: Warden::new(identity),
            store,
            keepers,
            assembly,
            saves,
            shared: self.shared.clone(),
        };
        Ok(thread::Builder::new().name("warden".into()).spawn(|| node.run())?)
    }

    /// The address to open in a browser on this machine.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// As `/metrics` has them.
    pub fn metrics(&self) -> String {
        self.shared.metrics.to_text()
    }

    /// False once the store is another's, or a thread has died, which is a bug.
    pub fn is_running(&self) -> bool {
        !self.gateways.iter().any(JoinHandle::is_finished)
            && self.shared.depot.is_running()
            && self.lead.as_ref().is_some_and(|it| !it.is_finished())
    }

    /// The same as dropping it, and says whether all was saved.
    pub fn stop(mut self) -> Result<(), StartError> {
        self.end()
    }

    fn end(&mut self) -> Result<(), StartError> {
        self.shared.stopping.store(true, Ordering::Relaxed);
        for thread in self.gateways.drain(..) {
            // A thread that panicked has said so already.
            let _ = thread.join();
        }
        let outcome = self.lead.take().map_or(Ok(()), join);
        self.shared.depot.stop();
        self.shared.scribe.stop();
        outcome
    }
}

fn join(lead: Lead) -> Result<(), StartError> {
    lead.join().unwrap_or_else(|_| Err(io::Error::other("a thread has panicked").into()))
}

/// Tells this process from every other that has been a node.
fn number_of(assembly: &Assembly) -> u64 {
    u64::from_le_bytes(
        ring::digest::digest(&ring::digest::SHA256, &assembly.sim.secret).as_ref().as_chunks().0[0],
    )
}

fn check_tiles(store: &mut dyn throng_store::Store, assembly: &Assembly) -> Result<(), StartError> {
    let other = assembly
        .code
        .content
        .land
        .as_ref()
        .map(|land| Surveyor::check_size(store, land))
        .transpose()?
        .flatten();
    other.map_or(Ok(()), |(tile_m, samples)| {
        let cause = format!(
            "the land that is saved has `tile_m = {tile_m}` and `tile_samples = {samples}`"
        );
        let help =
            "set those again, or delete all that land and its edits with `throng tile --forget`";
        Err(Problem::new(&assembly.folder.join("world.toml"), cause).with_help(help).into())
    })
}

/// What other nodes' logs call this one.
fn name_of(address: SocketAddr) -> String {
    let host =
        std::fs::read_to_string("/etc/hostname").ok().filter(|_| address.ip().is_unspecified());
    host.map_or(address.to_string(), |host| format!("{}:{}", host.trim(), address.port()))
}

impl Drop for Server {
    fn drop(&mut self) {
        // Whoever wants to know how it ended calls `stop`.
        let _ = self.end();
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn bind(options: &Options) -> Result<(TcpListener, Vec<edge::Socket>), StartError> {
    let failed = |protocol, address, cause: io::Error| match cause.kind() {
        io::ErrorKind::AddrInUse => StartError::PortInUse { protocol, address },
        _ => StartError::Listen { address, cause },
    };
    // A port that the system chose for TCP may be taken for UDP.
    let mut retries = if options.listen.port() == 0 { 16 } else { 0 };
    loop {
        let listener =
            http::listen(options.listen).map_err(|cause| failed("TCP", options.listen, cause))?;
        let address = listener.local_addr()?;
        match edge::Socket::bind_all(address, options.gateways.into()) {
            Ok(sockets) => return Ok((listener, sockets)),
            Err(cause) if retries == 0 => return Err(failed("UDP", address, cause)),
            Err(_) => retries -= 1,
        }
    }
}

fn url_of(mut address: SocketAddr, secure: bool) -> String {
    match address {
        SocketAddr::V4(_) if address.ip().is_unspecified() => {
            address.set_ip(std::net::Ipv4Addr::LOCALHOST.into())
        }
        SocketAddr::V6(_) if address.ip().is_unspecified() => {
            address.set_ip(std::net::Ipv6Addr::LOCALHOST.into())
        }
        _ => {}
    }
    format!("{}://{address}", if secure { "https" } else { "http" })
}

async fn keep_certificates_fresh(certificates: Arc<Certificates>) {
    loop {
        tokio::time::sleep(CERTIFICATE_CHECK_INTERVAL).await;
        certificates.refresh(SystemTime::now());
    }
}
