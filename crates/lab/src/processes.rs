//! Servers that run as child processes on this machine: `throng run`, and NATS. Dropping one kills it.

use std::{
    ffi::OsString,
    io::{self, BufRead, BufReader},
    net::TcpStream,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};

use throng_store::local::free_port;

pub struct Process(Child);

impl Process {
    /// Runs a `throng run` until it is serving, and gives the address that it printed.
    pub fn serve(command: &mut Command) -> io::Result<(Process, String)> {
        let (mut process, mut line) =
            (Process::start(command.stdout(Stdio::piped()))?, String::new());
        process.0.stdout.take().map(|out| BufReader::new(out).read_line(&mut line)).transpose()?;
        let url = line.rsplit(' ').find(|word| word.starts_with("http"));
        Ok((process, url.ok_or_else(|| io::Error::other("a server did not start"))?.into()))
    }

    fn start(command: &mut Command) -> io::Result<Process> {
        command.stdin(Stdio::null()).spawn().map(Process)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// By its name, such as `TERM`.
    pub fn signal(&self, name: &str) -> io::Result<()> {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status().map(drop)
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }

    pub fn kill(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Keeps the terminal's Ctrl-C from a process, which its parent will stop in due order.
pub fn apart(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// The installed `nats-server`, on loopback.
pub struct LocalNats {
    pub process: Process,
    pub port: u16,
    command: Command,
}

impl LocalNats {
    /// `NATS_SERVER` may name it. Debian keeps it off an ordinary user's path.
    pub fn program() -> Option<OsString> {
        let usual = || vec!["nats-server".into(), "/usr/sbin/nats-server".into()];
        let places = std::env::var_os("NATS_SERVER").map_or_else(usual, |path| vec![path]);
        places.into_iter().find(|path| Command::new(path).arg("--version").output().is_ok())
    }

    /// With `is_apart`, it outlasts a Ctrl-C.
    pub fn start(flags: &[OsString], is_apart: bool) -> io::Result<LocalNats> {
        let program = LocalNats::program()
            .ok_or_else(|| io::Error::other("`nats-server` is not installed"))?;
        let (mut command, port) = (Command::new(program), free_port()?);
        command
            .args(["--addr", "127.0.0.1", "--port", &port.to_string()])
            .args(flags)
            .stderr(Stdio::null());
        if is_apart {
            apart(&mut command);
        }
        Ok(LocalNats { process: listening(&mut command, port)?, port, command })
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// After it was killed.
    pub fn resume(&mut self) -> io::Result<()> {
        listening(&mut self.command, self.port).map(|process| self.process = process)
    }
}

fn listening(command: &mut Command, port: u16) -> io::Result<Process> {
    let mut process = Process::start(command)?;
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        if !process.is_running() {
            return Err(io::Error::other("`nats-server` did not start"));
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(process)
}
