//! Runs the installed PostgreSQL on loopback, in a folder of its own.

use std::{
    fs, io,
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// It stops when it is dropped.
pub struct LocalPostgres {
    folder: PathBuf,
    port: u16,
    /// PostgreSQL refuses to run as root.
    is_root: bool,
    _lock: fs::File,
}

impl LocalPostgres {
    pub fn is_installed() -> bool {
        Command::new(find("initdb")).arg("--version").output().is_ok()
    }

    /// Makes a database in `folder` unless there is one. `files` are then written among its settings.
    pub fn start(
        folder: &Path,
        settings: &str,
        files: &[(&str, &str)],
    ) -> io::Result<LocalPostgres> {
        fs::create_dir_all(folder)?;
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|it| it.stdout == b"0\n");
        let (folder, port) = (folder.canonicalize()?, free_port()?);
        let lock = fs::File::create(folder.join("lock"))?;
        lock.try_lock().map_err(|_| io::Error::other("another server is using it"))?;
        let server = LocalPostgres { folder, port, is_root, _lock: lock };
        server.hand_over()?;
        if !server.folder.join("data/PG_VERSION").exists() {
            let options = ["--auth=trust", "--username=throng", "--no-sync", "--encoding=UTF8"];
            server.run("initdb", &options)?;
        }
        // One that was left running by a process which was killed.
        server.stop("fast");
        let settings = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n{settings}"
        );
        for (name, text) in files.iter().chain(&[("postgresql.auto.conf", &*settings)]) {
            let path = server.folder.join("data").join(name);
            fs::write(&path, text)?;
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        server.hand_over()?;
        server.resume().map(|()| server)
    }

    pub fn url(&self) -> String {
        format!("postgres://throng@127.0.0.1:{}/postgres", self.port)
    }

    /// The ids of all its processes. Known on Linux only.
    pub fn processes(&self) -> Vec<u32> {
        let lock = fs::read_to_string(self.folder.join("data/postmaster.pid")).unwrap_or_default();
        let first = lock.lines().next().unwrap_or_default();
        let rest =
            fs::read_to_string(format!("/proc/{first}/task/{first}/children")).unwrap_or_default();
        rest.split(' ').chain([first]).filter_map(|id| id.parse().ok()).collect()
    }

    /// Ends it as a loss of power would, with no checkpoint.
    pub fn crash(&self) {
        self.stop("immediate");
    }

    pub fn resume(&self) -> io::Result<()> {
        self.run("pg_ctl", &["start", "--wait", "--log=log"])
    }

    fn stop(&self, mode: &str) {
        // It fails if nothing is running.
        let _ = self.run("pg_ctl", &["stop", "--mode", mode]);
    }

    fn hand_over(&self) -> io::Result<()> {
        let chown = || Command::new("chown").args(["-R", "postgres"]).arg(&self.folder).status();
        match !self.is_root || chown()?.success() {
            true => Ok(()),
            false => Err(io::Error::other(
                "PostgreSQL does not run as root, and there is no user `postgres`",
            )),
        }
    }

    fn run(&self, program: &str, arguments: &[&str]) -> io::Result<()> {
        let mut command = Command::new(if self.is_root { "runuser".into() } else { find(program) });
        if self.is_root {
            command.args(["-u", "postgres", "--"]).arg(find(program));
        }
        command.args(arguments).args(["-D", "data"]).current_dir(&self.folder);
        let output = command.stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(());
        }
        let log = fs::read_to_string(self.folder.join("log")).unwrap_or_default();
        let (said, logged) = (String::from_utf8_lossy(&output.stderr), log.lines().last());
        Err(io::Error::other(format!(
            "{program} failed: {} {}",
            said.trim(),
            logged.unwrap_or_default()
        )))
    }
}

impl Drop for LocalPostgres {
    fn drop(&mut self) {
        self.stop("fast");
    }
}

/// A TCP port on loopback that nothing has just now.
pub fn free_port() -> io::Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// Debian keeps the server's programs off the path.
fn find(program: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let found = versions.map(|it| it.path().join("bin").join(program)).filter(|it| it.exists());
    found.max().unwrap_or_else(|| Path::new(program).into())
}
