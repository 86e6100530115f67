//! `throng run --nodes`: a whole cluster on this machine, each node a process of its own.

use std::{
    cell::RefCell,
    error::Error,
    ffi::OsString,
    io::{BufRead, BufReader},
    net::{SocketAddr, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use throng_store::local::{LocalPostgres, free_port};

/// What this command decides for each node, each with a value. The other flags are passed on.
const OWN_FLAGS: [&str; 4] = ["--nodes", "--listen", "--store", "--bots"];
const INSTALLING: &str = "help: on Debian or Ubuntu, `sudo apt-get install nats-server postgresql`; \
                          on macOS, `brew install nats-server postgresql`";

/// Dropping it stops the nodes, which save the world, and then NATS and PostgreSQL.
pub struct LocalCluster {
    /// The first node's.
    pub url: String,
    nodes: RefCell<Vec<Child>>,
    nats: Child,
    _postgres: Option<LocalPostgres>,
}

/// Debian keeps it off an ordinary user's path.
fn find_nats() -> Option<PathBuf> {
    let runs = |path: &PathBuf| Command::new(path).arg("--version").output().is_ok();
    ["nats-server", "/usr/sbin/nats-server"].map(PathBuf::from).into_iter().find(runs)
}

pub fn start(
    count: u8,
    listen: SocketAddr,
    data: &Path,
    store: Option<&str>,
) -> Result<LocalCluster, Box<dyn Error>> {
    let (nats, has_store) = (find_nats(), store.is_some() || LocalPostgres::is_installed());
    let (Some(nats), true) = (&nats, has_store) else {
        let missing = [("`nats-server`", nats.is_none()), ("PostgreSQL", !has_store)];
        let missing: Vec<_> = missing.iter().filter(|it| it.1).map(|it| it.0).collect();
        return Err(format!(
            "--nodes needs {}, which this machine lacks\n{INSTALLING}",
            missing.join(" and ")
        )
        .into());
    };
    let folder = data.join("postgres");
    let failed = |cause| {
        format!(
            "cannot start PostgreSQL in {}: {cause}\nhelp: choose another folder with --data, or a server with --store",
            folder.display()
        )
    };
    let postgres = store
        .is_none()
        .then(|| LocalPostgres::start(&folder, "max_connections = 200\n", &[]))
        .transpose()
        .map_err(failed)?;
    let store =
        postgres.as_ref().map_or_else(|| store.unwrap_or_default().into(), LocalPostgres::url);
    let port = free_port()?;
    let nats = apart(Command::new(nats))
        .args(["--addr", "127.0.0.1", "--port", &port.to_string()])
        .stderr(Stdio::null())
        .spawn()?;
    let mut cluster =
        LocalCluster { url: String::new(), nodes: RefCell::default(), nats, _postgres: postgres };
    while TcpStream::connect(("127.0.0.1", port)).is_err() && cluster.nats.try_wait()?.is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    tracing::info!(
        "to add a node, or to reach the store: --cluster nats://127.0.0.1:{port} --store {}",
        if cluster._postgres.is_some() { &store } else { "…" }
    );
    for index in 0..count {
        let own_port =
            if listen.port() == 0 { Some(0) } else { listen.port().checked_add(index.into()) };
        let listen = SocketAddr::new(listen.ip(), own_port.ok_or("--listen leaves too few ports")?);
        let mut command = apart(Command::new(std::env::current_exe()?));
        command.args(passed_on()).args(["--listen", &listen.to_string(), "--store", &store]);
        let mut node = command
            .args(["--cluster", &format!("nats://127.0.0.1:{port}")])
            .stdout(Stdio::piped())
            .spawn()?;
        let line = node
            .stdout
            .take()
            .and_then(|out| BufReader::new(out).lines().next()?.ok())
            .unwrap_or_default();
        cluster.nodes.get_mut().push(node);
        let url =
            line.rsplit(' ').find(|word| word.starts_with("http")).ok_or("a node did not start")?;
        if index == 0 {
            cluster.url = url.into();
        }
    }
    Ok(cluster)
}

/// Ctrl-C must not reach them all at once: NATS and the store have to outlast the nodes.
fn apart(mut command: Command) -> Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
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
        self.nodes.borrow_mut().retain_mut(|node| matches!(node.try_wait(), Ok(None)));
        !self.nodes.borrow().is_empty()
    }
}

impl Drop for LocalCluster {
    fn drop(&mut self) {
        // Whatever cannot be signalled or waited for has ended already.
        for node in self.nodes.get_mut() {
            let asked = Command::new("sh")
                .args(["-c", &format!("kill -TERM {0}; kill -CONT {0}", node.id())])
                .status();
            let _ = asked.map(drop).or_else(|_| node.kill());
        }
        self.nodes.get_mut().iter_mut().for_each(|node| drop(node.wait()));
        let _ = self.nats.kill().and_then(|()| self.nats.wait());
    }
}
