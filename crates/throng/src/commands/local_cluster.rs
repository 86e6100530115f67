//! `throng run --nodes`: a whole cluster on this machine, each node a process of its own.

use std::{
    cell::RefCell, error::Error, ffi::OsString, net::SocketAddr, path::Path, process::Command,
};

use throng_lab::processes::{LocalNats, Process, apart};
use throng_store::local::LocalPostgres;

/// What this command decides for each node, each with a value. The other flags are passed on.
const OWN_FLAGS: [&str; 4] = ["--nodes", "--listen", "--store", "--bots"];
const INSTALLING: &str = "help: on Debian or Ubuntu, `sudo apt-get install nats-server postgresql`; \
                          on macOS, `brew install nats-server postgresql`";

/// Dropping it stops the nodes, which save the world, and then NATS and PostgreSQL.
pub struct LocalCluster {
    /// The first node's.
    pub url: String,
    nodes: RefCell<Vec<Process>>,
    _services: (LocalNats, Option<LocalPostgres>),
}

pub fn check_installed(needs_postgres: bool) -> Result<(), String> {
    let missing = [
        ("`nats-server`", LocalNats::program().is_none()),
        ("PostgreSQL", needs_postgres && !LocalPostgres::is_installed()),
    ];
    match &missing.iter().filter(|it| it.1).map(|it| it.0).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        missing => Err(format!(
            "a local cluster needs {}, which this machine lacks\n{INSTALLING}",
            missing.join(" and ")
        )),
    }
}

pub fn start(
    count: u8,
    listen: SocketAddr,
    data: &Path,
    store: Option<&str>,
    studio_key: &str,
) -> Result<LocalCluster, Box<dyn Error>> {
    check_installed(store.is_none())?;
    let folder = data.join("postgres");
    let failed = |cause| {
        format!(
            "cannot start PostgreSQL in {}: {cause}\n\
             help: choose another folder with --data, or a server with --store; under root, the user `postgres` must be able to reach the folder",
            folder.display()
        )
    };
    let postgres =
        store.is_none().then(|| LocalPostgres::start(&folder, "max_connections = 200\n", &[]));
    let (postgres, nats) = (postgres.transpose().map_err(failed)?, LocalNats::start(&[], true)?);
    let (bus, own_store) = (nats.url(), postgres.as_ref().map(LocalPostgres::url));
    tracing::info!(
        "to add a node: --cluster {bus} --store {}",
        own_store.as_deref().unwrap_or("…")
    );

    let store = own_store.as_deref().or(store).unwrap_or_default();
    let mut cluster =
        LocalCluster { url: String::new(), nodes: RefCell::default(), _services: (nats, postgres) };
    for index in 0..count {
        let port =
            if listen.port() == 0 { Some(0) } else { listen.port().checked_add(index.into()) };
        let listen = SocketAddr::new(listen.ip(), port.ok_or("--listen leaves too few ports")?);
        let mut command = Command::new(std::env::current_exe()?);
        command.env(super::run::STUDIO_KEY, studio_key).args(passed_on()).args([
            "--listen",
            &listen.to_string(),
            "--store",
            store,
            "--cluster",
            &bus,
        ]);
        let (node, url) = Process::serve(apart(&mut command))?;
        tracing::info!("node {} is process {}, at {url}", index + 1, node.id());
        cluster.nodes.get_mut().push(node);
        if index == 0 {
            cluster.url = url;
        }
    }
    Ok(cluster)
}

fn passed_on() -> Vec<OsString> {
    let (mut all, mut kept) = (std::env::args_os().skip(1), Vec::new());
    while let Some(argument) = all.next() {
        match argument
            .to_str()
            .map(|text| text.split_once('=').map_or((text, false), |(flag, _)| (flag, true)))
        {
            Some((flag, has_value)) if OWN_FLAGS.contains(&flag) => {
                drop((!has_value).then(|| all.next()))
            }
            _ => kept.push(argument),
        }
    }
    kept
}

impl LocalCluster {
    /// A node may be killed, to see the world go on without it.
    pub fn is_running(&self) -> bool {
        self.nodes.borrow_mut().retain_mut(Process::is_running);
        !self.nodes.borrow().is_empty()
    }

    /// Fails if a node could not save all that it had.
    pub fn stop(&mut self) -> Result<(), &'static str> {
        let mut nodes = self.nodes.take();
        // One that cannot be asked is killed.
        let count = nodes.len();
        nodes.retain(|node| node.signal("TERM").and_then(|()| node.signal("CONT")).is_ok());
        let clean = nodes.iter_mut().flat_map(Process::wait).filter(|it| it.success());
        if clean.count() == count { Ok(()) } else { Err("a node did not stop cleanly") }
    }
}

impl Drop for LocalCluster {
    fn drop(&mut self) {
        // Whoever wants to know how it ended calls `stop`.
        let _ = self.stop();
    }
}
