//! Starts the binary, and drives clients against it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value as Json;
use throng_client::{Client, CloseReason, Controls, Event, Options, Status, Transport, Value};

pub const FIELD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/field");
pub const TRANSPORTS: [Transport; 2] = [Transport::Quic, Transport::WebSocket];
const PATIENCE: Duration = Duration::from_secs(90);

pub fn throng(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
    command.args(arguments);
    command
}

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Finished {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Json {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.report()
    }

    /// What it printed, whether or not its check passed.
    pub fn report(&self) -> Json {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

pub fn run(arguments: &[&str]) -> Finished {
    Finished::of(&mut throng(arguments))
}

pub struct Served {
    process: Child,
    pub url: String,
    /// Its store, unless it was given another.
    _data: tempfile::TempDir,
    pub address: SocketAddr,
    pub studio_key: String,
}

impl Served {
    /// A level field small enough for everyone to see everyone, with three gateways.
    pub fn field(more: &[&str]) -> Served {
        Served::at("127.0.0.1:0", more)
    }

    pub fn at(listen: &str, more: &[&str]) -> Served {
        Served::world(
            FIELD,
            listen,
            &[&["--set", "world.side_m=60", "--set", "terrain.height_m=0"], more].concat(),
        )
    }

    pub fn world(folder: &str, listen: &str, more: &[&str]) -> Served {
        let mut command =
            throng(&["run", folder, "--listen", listen, "--threads", "3", "--log", "error"]);
        let data = tempfile::tempdir().unwrap();
        if !more.contains(&"--data") {
            command.arg("--data").arg(data.path());
        }
        command.args(more);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let [line, link] = [(); 2].map(|()| lines.next().and_then(Result::ok).unwrap_or_default());
        let url =
            line.split(' ').find(|word| word.starts_with("http")).expect("it prints its address");
        Served {
            process,
            _data: data,
            address: url.split_once("://").unwrap().1.parse().unwrap(),
            url: url.into(),
            studio_key: link.split_once("#key=").unwrap().1.into(),
        }
    }

    pub fn join(&self, transport: Transport) -> Client {
        join(&self.url, Some(transport))
    }

    /// The whole response, head and all.
    pub fn get(&self, path: &str, headers: &str) -> String {
        self.send(&format!("GET {path} HTTP/1.0\r\nHost: play.example\r\n{headers}\r\n"))
    }

    pub fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        String::from_utf8_lossy(&response).into()
    }

    /// Calls the API as `"POST login"`, and gives the status and the answer.
    pub fn api(&self, route: &str, login: &str, body: Json) -> (u16, Json) {
        let ((method, path), body) = (route.split_once(' ').unwrap(), body.to_string());
        let login = if login.is_empty() {
            String::new()
        } else {
            format!("Authorization: Bearer {login}\r\n")
        };
        let response = self.send(&format!(
            "{method} /api/{path} HTTP/1.0\r\n{login}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        (
            response[9..12].parse().unwrap(),
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap(),
        )
    }

    /// Calls one of the Studio's routes, and gives the status and the body.
    pub fn post(&self, route: &str, headers: &str, body: &str) -> (u16, String) {
        let (host, length) = (self.address, body.len());
        let response = self.send(&format!(
            "POST /studio/api/{route} HTTP/1.0\r\nHost: {host}\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ));
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// The same, with the sign-in link.
    pub fn try_studio(&self, route: &str, body: Json) -> (u16, String) {
        self.post(
            route,
            &format!("Authorization: Bearer {}\r\n", self.studio_key),
            &body.to_string(),
        )
    }

    #[track_caller]
    pub fn studio(&self, route: &str, body: Json) -> Json {
        let (status, answer) = self.try_studio(route, body);
        assert_eq!(status, 200, "{route}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }

    pub fn log_in(&self, login: &str, transport: Transport) -> Client {
        let mut options = Options::named("");
        (options.login, options.transport) = (Some(login.into()), Some(transport));
        let mut clients = [Client::connect(&self.url, options).unwrap()];
        until(&mut clients, |[client], _| {
            client.view("company").is_some() || closed(client).is_some()
        });
        let [client] = clients;
        client
    }

    pub fn metric(&self, name: &str) -> f64 {
        let metrics = self.get("/metrics", "");
        metrics
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))
            .map_or(f64::NAN, |value| value.parse().unwrap())
    }

    pub fn interrupt(&mut self) -> ExitStatus {
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", self.process.id())])
            .status()
            .unwrap();
        self.process.wait().unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn join(url: &str, transport: Option<Transport>) -> Client {
    let mut options = Options::named("Ada");
    options.transport = transport;
    let mut clients = [Client::connect(url, options).unwrap()];
    until(&mut clients, |[client], _| {
        assert!(!matches!(client.status(), Status::Closed(_)), "{:?}", client.status());
        client.stats().confirmations > 0
    });
    let [client] = clients;
    client
}

/// Updates the clients until `done`, which is also given each one's events so far.
#[track_caller]
pub fn until<const N: usize>(
    clients: &mut [Client; N],
    mut done: impl FnMut(&mut [Client; N], &[Vec<Event>; N]) -> bool,
) {
    let (began, mut events) = (Instant::now(), [(); N].map(|()| Vec::new()));
    while !done(clients, &events) {
        assert!(
            began.elapsed() < PATIENCE,
            "{:?}",
            clients.each_ref().map(|client| (client.status(), client.stats()))
        );
        thread::sleep(Duration::from_millis(2));
        clients
            .iter_mut()
            .zip(&mut events)
            .for_each(|(client, events)| events.extend(client.update()));
    }
}

/// The first client runs 5 m and stops, and the second must come to show it exactly there.
#[track_caller]
pub fn move_and_be_seen(clients: &mut [Client; 2]) {
    let avatar = clients[0].avatar().unwrap();
    let start = clients[0].pose(avatar).unwrap().position;
    clients[0].set_controls(Controls::sprinting((30.0 - start.x).atan2(30.0 - start.z)));
    let shown = |client: &Client| client.pose(avatar).map(|pose| pose.position);
    until(clients, |[_, watcher], _| shown(watcher).is_some_and(|at| (at - start).length() > 5.0));
    clients[0].set_controls(Controls::default());
    until(clients, |[mover, watcher], _| {
        shown(mover).zip(shown(watcher)).is_some_and(|(own, seen)| (own - seen).length() < 0.02)
    });
}

pub fn say(client: &mut Client, text: &str) {
    client.act("chat.say", &line(text)).unwrap();
}

pub fn line(text: &str) -> [(&str, Value); 3] {
    [("channel", "nearby"), ("text", text), ("player", "")].map(|(name, text)| (name, text.into()))
}

pub fn closed(client: &Client) -> Option<CloseReason> {
    if let Status::Closed(closed) = client.status() { Some(closed.reason) } else { None }
}

/// Acts, and gives `ok` or why not.
#[track_caller]
pub fn ask(clients: &mut [Client; 1], action: &str, fields: &[(&str, Value)]) -> String {
    let (sent, mut answer) = (clients[0].act(action, fields).unwrap(), None);
    until(clients, |_, [events]| {
        answer = events.iter().find_map(|event| match event {
            Event::Answered { ticket, outcome, .. } if *ticket == sent => Some(outcome.clone()),
            _ => None,
        });
        answer.is_some()
    });
    answer.unwrap().map_or_else(|refusal| refusal.detail, |_| "ok".into())
}
