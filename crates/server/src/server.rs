//! Starts a server's threads, and stops them.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    path::PathBuf,
    sync::{Arc, atomic::Ordering, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use throng_cluster::{Exclusion, Standing, Warden};
use throng_content::{Code, Problem, World};
use throng_wire::chart::NodeId;
use tokio::runtime::{Builder, Runtime};

use crate::{
    Assembly, BusError, BusOptions, CertificateError, CertificateFiles, Keeper, Native, Recording,
    SavingError, Shared, Surveyor,
    access::certificates::Certificates,
    bus::{mailbox, nats::Bus, node::Node, office::Office},
    content::{
        edits::{EditError, Edits},
        watcher,
        watcher::Saved,
    },
    edge,
    edge::Edge,
    http,
    priority::yield_to_ticks,
    shared::Parts,
    sims::{keeper::LONGEST_STOP, ticker},
    watching::inquiry,
};

/// How long a node may take to leave its cluster, once it has given up saving.
const LAST_WORDS: Duration = Duration::from_secs(2);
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

/// A running world, or one node of it. Dropping it tells every client, hands on or saves all that it
/// has, and stops it.
pub struct Server {
    url: String,
    shared: Arc<Shared>,
    gateways: Vec<JoinHandle<()>>,
    /// The lone sim's thread, or the warden's.
    lead: Option<Lead>,
    runtimes: Vec<Runtime>,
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
        let copies =
            options.bus.as_ref().filter(|_| !world.is_packed).map(|_| options.data.join("edits"));
        let edits = Edits::new(world.pipeline.clone(), options.store.clone(), copies);
        let edited = edits.refresh()?.then(|| Code::read(&world.pipeline)).transpose()?;
        let world = &World { code: edited.map_or(world.code.clone(), Arc::new), ..world.clone() };
        let ((stirs, stirred), (notes, noted)) =
            (mpsc::channel(), tokio::sync::mpsc::unbounded_channel());
        let mut assembly = Assembly::new(world, options.native.clone());
        assembly.set_live()?;
        let lone =
            Standing { node: Some(NodeId::default()), lease: Duration::MAX, ..Standing::default() };
        let office =
            Office::new(mailboxes, if is_lone { lone } else { Standing::default() }, notes);
        let parts = Parts { certificates, office, edits, stirs };
        let shared = Arc::new(Shared::new(world, options, &assembly, parts)?);
        // Anyone can make requests, so they wait for ticks and for players' sockets.
        let runtime = pool("http", sockets.len()).on_thread_start(yield_to_ticks).build()?;
        let websockets = pool("websockets", sockets.len()).build()?;
        let url = url_of(address, options.certificate.is_some());
        let mut server = Server {
            url,
            shared: shared.clone(),
            gateways: Vec::new(),
            lead: None,
            runtimes: Vec::new(),
        };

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
        let ways = (address.port(), websockets.handle().clone());
        let site = http::Site::new(world, &assembly, ways, options, shared.clone())?;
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
        server.runtimes = vec![runtime, websockets];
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
        let own = assembly.number();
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
        if self.shared.stopping.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        for thread in self.gateways.drain(..) {
            // A thread that panicked has said so already.
            let _ = thread.join();
        }
        // A store that is frozen answers nothing, not even with an error.
        let (lead, deadline) = (self.lead.take(), Instant::now() + LONGEST_STOP + 2 * LAST_WORDS);
        let saved =
            begin(move || lead.map_or(Ok(()), join))?.recv_timeout(LONGEST_STOP + LAST_WORDS);
        let [depot, scribe] = [self.shared.clone(), self.shared.clone()];
        let rest = [begin(move || depot.depot.stop())?, begin(move || scribe.scribe.stop())?];
        for stopped in rest {
            let _ = stopped.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        }
        saved.unwrap_or(Err(SavingError::Unsaved.into()))
    }
}

fn pool(name: &str, threads: usize) -> Builder {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(threads.max(1)).thread_name(name).enable_all();
    builder
}

/// On a thread of its own, so that the wait for it can be given up.
fn begin<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (outcomes, outcome) = mpsc::channel();
    thread::Builder::new().name("stop".into()).spawn(move || drop(outcomes.send(work())))?;
    Ok(outcome)
}

fn join(lead: Lead) -> Result<(), StartError> {
    lead.join().unwrap_or_else(|_| Err(io::Error::other("a thread has panicked").into()))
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
        self.runtimes.drain(..).for_each(Runtime::shutdown_background);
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
