//! A PostgreSQL server of one's own, in a temporary folder, for tests.

use std::process::Command;

use tempfile::TempDir;

use crate::local::LocalPostgres;

pub struct ScratchPostgres {
    server: LocalPostgres,
    _folder: TempDir,
}

impl ScratchPostgres {
    /// With a certificate and its key in PEM, it takes only TLS.
    pub fn start(tls: Option<(&str, &str)>) -> ScratchPostgres {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let files = tls.map(|(certificate, key)| {
            let only_tls = ("pg_hba.conf", "hostssl all all 127.0.0.1/32 trust\n");
            vec![("server.crt", certificate), ("server.key", key), only_tls]
        });
        let settings = if tls.is_some() { "ssl = on\n" } else { "" };
        let server = LocalPostgres::start(folder.path(), settings, &files.unwrap_or_default());
        ScratchPostgres { server: server.expect("PostgreSQL is installed"), _folder: folder }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// Ends it as a loss of power would, with no checkpoint.
    pub fn crash(&self) {
        self.server.crash();
    }

    /// Sends a signal, such as `-STOP`, to each of its processes.
    pub fn signal(&self, name: &str) {
        let processes = self.server.processes().into_iter().map(|id| id.to_string());
        Command::new("kill").arg(name).args(processes).status().expect("`kill` is installed");
    }

    pub fn resume(&self) {
        self.server.resume().expect("it started before");
    }
}

impl Drop for ScratchPostgres {
    fn drop(&mut self) {
        self.crash();
    }
}
