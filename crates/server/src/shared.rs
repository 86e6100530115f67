//! What the threads of a server have in common.
use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, RwLock, atomic::AtomicBool, mpsc},
    time::Duration,
};

use throng_cluster::Hearing;
use throng_content::{Code, Reporters, World};
use throng_telemetry::Archive;
use throng_wire::chart::{Load, SimId};

use crate::{
    Assembly, Options, StartError,
    access::{Access, certificates::Certificates},
    bus::office::Office,
    content::{depot::Depot, edits::Edits},
    sims::{crew::Crew, pace::Pace},
    strain::Strain,
    watching::{inquiry::Inquiries, metrics::Metrics, recording::Library, scribe::Scribe},
};

pub struct Shared {
    pub access: Access,
    pub certificates: Arc<Certificates>,
    pub metrics: Metrics,
    /// As last loaded.
    pub code: RwLock<Arc<Code>>,
    /// Whether players are shown what is wrong with the scripts.
    pub shows_faults: bool,
    pub office: Office,
    pub crew: Crew,
    pub depot: Depot,
    pub scribe: Scribe,
    pub library: Library,
    pub reporters: Reporters,
    pub edits: Edits,
    /// Has the watcher read the world again, as if these had been saved.
    pub stirs: mpsc::Sender<Vec<PathBuf>>,
    pub inquiries: Inquiries,
    /// Only a lone sim in development has one.
    pub pace: Option<Mutex<Pace>>,
    pub hearing: Mutex<Hearing>,
    pub strain: Mutex<Strain>,
    pub stopping: AtomicBool,
}

/// What a server has made before the rest.
pub struct Parts {
    pub certificates: Arc<Certificates>,
    pub office: Office,
    pub edits: Edits,
    pub stirs: mpsc::Sender<Vec<PathBuf>>,
}

impl Shared {
    /// As the sim last gave it, to this node or to the cluster.
    pub fn load_of(&self, sim: SimId) -> Load {
        let (own, standing) = (self.crew.loads(), self.office.standing());
        let mut loads = own.iter().chain(standing.beats.iter().flat_map(|beat| &beat.loads));
        loads.find(|it| it.sim == sim).cloned().unwrap_or_default()
    }

    pub fn new(
        world: &World,
        options: &Options,
        assembly: &Assembly,
        Parts { certificates, office, edits, stirs }: Parts,
    ) -> Result<Shared, StartError> {
        let telemetry = &world.settings.telemetry;
        let is_local =
            options.listen.ip().is_loopback() && world.settings.network.trusted_proxies.is_empty();
        Ok(Shared {
            access: Access::new(
                world.settings.network.clone(),
                Duration::from_secs(world.settings.players.linger_s.into()),
            ),
            certificates,
            metrics: Metrics::new(),
            code: world.code.clone().into(),
            shows_faults: world.settings.viewer.show_faults.unwrap_or(is_local),
            office,
            crew: Crew::default(),
            depot: Depot::start(
                assembly.surveyor(),
                options.store.clone(),
                options.bus.as_ref().map(|_| assembly.number()),
            )?,
            scribe: Scribe::start(
                Archive::in_data(&options.data),
                telemetry.clone(),
                options.store.clone(),
                assembly.number(),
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
            strain: Strain::new(world.settings.players.max_load).into(),
            stopping: AtomicBool::new(false),
        })
    }

    pub fn code(&self) -> Arc<Code> {
        self.code.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_code(&self, code: Arc<Code>) {
        *self.code.write().unwrap_or_else(PoisonError::into_inner) = code;
    }

    /// A page that one of a cluster's gateways served may go on at any other.
    pub fn allows_origin(&self, origin: Option<&[u8]>, authority: &str) -> bool {
        let standing = self.office.standing();
        let mut others = standing.chart.urls.iter();
        self.access.allows_origin(origin, authority)
            || others.any(|url| self.access.allows_origin(origin, url))
    }

    /// Whether it is in the chart with a lease, and its own sims have started.
    pub fn is_up(&self) -> bool {
        let standing = self.office.standing();
        let own = standing.chart.world_sims().filter(|sim| Some(sim.node) == standing.node);
        let loads = self.crew.loads();
        standing.node.is_some()
            && self.office.now() < standing.lease
            && own.into_iter().all(|sim| loads.iter().any(|it| it.sim == sim))
    }
}
