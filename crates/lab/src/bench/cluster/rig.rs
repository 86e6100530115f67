//! A real NATS and a real PostgreSQL, with nodes of one world to start on them.

use std::{
    error::Error,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value as Json;
use throng_store::{Address, Store, local::LocalPostgres};

use crate::processes::{LocalNats, Process};

pub struct Rig {
    program: PathBuf,
    /// The world's folder, and any flags that change it.
    world: Vec<String>,
    pub nats: LocalNats,
    pub postgres: LocalPostgres,
}

pub struct Node {
    pub process: Process,
    pub url: String,
}

impl Rig {
    /// `program` is a `throng`, and the database is made in `folder`.
    pub fn new(program: &Path, world: Vec<String>, folder: &Path) -> io::Result<Rig> {
        let (nats, postgres) =
            (LocalNats::start(&[], false)?, LocalPostgres::start(folder, "", &[])?);
        Ok(Rig { program: program.into(), world, nats, postgres })
    }

    /// With no role it is a lone server, on the same store. Port 0 is any.
    pub fn start(&self, role: Option<&str>, port: u16) -> io::Result<Node> {
        let mut command = Command::new(&self.program);
        command.arg("run").args(&self.world).args(["--listen", &format!("127.0.0.1:{port}")]);
        command.args(["--threads", "1", "--log", "warn", "--store", &self.postgres.url()]);
        if let Some(role) = role {
            _ = command.args(["--cluster", &self.nats.url(), "--role", role]);
        }
        Process::serve(&mut command).map(|(process, url)| Node { process, url })
    }

    pub fn store(&self) -> Result<Box<dyn Store>, Box<dyn Error>> {
        Ok(Address::Postgres(Box::new(self.postgres.url().parse()?)).open()?)
    }
}

impl Node {
    pub fn port(&self) -> u16 {
        self.url.rsplit(':').next().and_then(|port| port.parse().ok()).unwrap_or(0)
    }

    fn fetch(&self, path: &str) -> Option<Vec<u8>> {
        throng_client::internal::fetch(&self.url, path).ok()?.ok()
    }

    /// The sims of the whole cluster, oldest first, as `/status` has them.
    pub fn sims(&self) -> Vec<Json> {
        let status: Option<Json> =
            self.fetch("/status").and_then(|it| serde_json::from_slice(&it).ok());
        status.and_then(|it| it["sims"].as_array().cloned()).unwrap_or_default()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text =
            String::from_utf8(self.fetch("/metrics").unwrap_or_default()).unwrap_or_default();
        let value =
            text.lines().find_map(|it| it.strip_prefix(&format!("throng_{name} "))?.parse().ok());
        value.unwrap_or(f64::NAN)
    }
}
