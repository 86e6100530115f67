//! The steps that block, on a thread of their own: asking for directions, fetching the terrain
//! and shaking hands.

use std::{
    fmt,
    net::{SocketAddr, TcpStream, ToSocketAddrs},
    sync::{Arc, Mutex, PoisonError, Weak, mpsc},
    thread,
    time::Duration,
};

use throng_space::Terrain;
use throng_wire::{
    PROTOCOL_VERSION,
    control::{CloseReason, Closed, Directions},
    stream::PLAY_PATH,
};
use ureq::http::Uri;

use super::{Link, Transport, quic::QuicLink, tls, websocket::WebSocketLink};

const TIMEOUT: Duration = Duration::from_secs(10);
/// How long UDP gets when a WebSocket could be used instead.
const UDP_PATIENCE: Duration = Duration::from_secs(3);
const MAX_DOWNLOAD_BYTES: u64 = 64 << 20;

/// The address given to [`Client::connect`](crate::Client::connect) is not one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a server's address; it should look like http://127.0.0.1:7777")]
pub struct BadAddress(String);

#[derive(Clone, Debug)]
pub struct Address {
    secure: bool,
    host: String,
    port: u16,
    /// All that follows the scheme, without a last slash.
    rest: String,
}

impl Address {
    pub fn parse(url: &str) -> Result<Address, BadAddress> {
        let parse = || {
            let uri: Uri = url.trim().parse().ok()?;
            let secure =
                ["http", "https"].iter().position(|known| Some(*known) == uri.scheme_str())? == 1;
            let authority = uri.authority().filter(|authority| !authority.host().is_empty())?;
            let port = match authority.as_str().strip_prefix(authority.host())? {
                "" => {
                    if secure {
                        443
                    } else {
                        80
                    }
                }
                _ => authority.port_u16()?,
            };
            let host = authority.host().trim_matches(['[', ']']).into();
            Some(Address {
                secure,
                host,
                port,
                rest: format!("{authority}{}", uri.path().trim_end_matches('/')),
            })
        };
        parse().ok_or_else(|| BadAddress(url.into()))
    }

    pub fn url(&self, scheme: &str, path: &str) -> String {
        format!("{scheme}{}://{}{path}", if self.secure { "s" } else { "" }, self.rest)
    }
}

pub struct DialError(pub Closed);

impl<E: fmt::Display> From<E> for DialError {
    fn from(cause: E) -> DialError {
        DialError(Closed::new(
            CloseReason::Unreachable,
            format!("cannot reach the server: {cause}"),
        ))
    }
}

type Outcome = Result<(Box<dyn Link>, Arc<Terrain>), DialError>;
pub type Dialling = mpsc::Receiver<Outcome>;

pub fn start(address: Address, transport: Option<Transport>) -> Dialling {
    let (sender, receiver) = mpsc::channel();
    // If no thread can be had, the sender is dropped, and the receiver reports that.
    let _ = thread::Builder::new()
        .name("dial".into())
        .spawn(move || sender.send(dial(&address, transport)));
    receiver
}

fn dial(address: &Address, transport: Option<Transport>) -> Outcome {
    let directions = ask_directions(address)?;
    let terrain = fetch_terrain(address, &directions.terrain)?;
    let mut candidates: Vec<SocketAddr> =
        (&*address.host, address.port).to_socket_addrs()?.collect();
    candidates.sort_by_key(SocketAddr::is_ipv6);
    if transport != Some(Transport::WebSocket) {
        let patience = if transport.is_none() { UDP_PATIENCE } else { TIMEOUT };
        let connect = |server: SocketAddr| {
            let server = SocketAddr::new(server.ip(), directions.udp_port);
            QuicLink::connect(server, &address.host, &directions.certificate_hashes, patience)
        };
        match first_success(&candidates[..candidates.len().min(2)], connect) {
            Ok(link) => return Ok((Box::new(link), terrain)),
            Err(error) if transport.is_some() => return Err(error),
            Err(_) => {}
        }
    }
    let socket =
        first_success(&candidates, |server| Ok(TcpStream::connect_timeout(&server, TIMEOUT)?))?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    Ok((Box::new(WebSocketLink::connect(&address.url("ws", PLAY_PATH), socket)?), terrain))
}

fn first_success<T>(
    candidates: &[SocketAddr],
    connect: impl Fn(SocketAddr) -> Result<T, DialError>,
) -> Result<T, DialError> {
    let nowhere = Err(DialError::from("its name has no address"));
    candidates.iter().fold(nowhere, |outcome, server| outcome.or_else(|_| connect(*server)))
}

fn ask_directions(address: &Address) -> Result<Directions, DialError> {
    let not_throng =
        || DialError::from(format!("{} is not a Throng server", address.url("http", "")));
    let answer: serde_json::Value =
        serde_json::from_slice(&get(address, "/connect")?).map_err(|_| not_throng())?;
    match answer["protocol"].as_u64().ok_or_else(not_throng)? as u32 {
        PROTOCOL_VERSION => serde_json::from_value(answer).map_err(|_| not_throng()),
        theirs => Err(DialError(Closed::wrong_version(PROTOCOL_VERSION, theirs))),
    }
}

/// Clients in one process share one copy.
fn fetch_terrain(address: &Address, hash: &str) -> Result<Arc<Terrain>, DialError> {
    static LAST: Mutex<Weak<Terrain>> = Mutex::new(Weak::new());
    if hash.is_empty() {
        // The land is endless, and comes a tile at a time.
        return Ok(Terrain::flat([0.0; 2], 1.0)?.into());
    }
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(terrain) = last().upgrade().filter(|terrain| terrain.hash() == hash) {
        return Ok(terrain);
    }
    let terrain = Arc::new(Terrain::from_bytes(&get(address, &format!("/terrain/{hash}"))?)?);
    if terrain.hash() != hash {
        return Err("its terrain arrived damaged".into());
    }
    let mut last = last();
    let terrain = last.upgrade().filter(|other| other.hash() == hash).unwrap_or(terrain);
    *last = Arc::downgrade(&terrain);
    Ok(terrain)
}

/// What a server has at a path, or why it could not be had.
pub fn fetch(url: &str, path: &str) -> Result<Result<Vec<u8>, Closed>, BadAddress> {
    Ok(get(&Address::parse(url)?, path).map_err(|error| error.0))
}

pub fn agent(address: &Address) -> ureq::Agent {
    // The game's own traffic cannot go through an HTTP proxy, so neither does this.
    let mut config = ureq::Agent::config_builder()
        .proxy(None)
        .timeout_connect(Some(TIMEOUT))
        .timeout_recv_response(Some(TIMEOUT))
        .timeout_recv_body(Some(12 * TIMEOUT));
    if address.secure {
        config = config.tls_config(tls::for_http());
    }
    config.build().new_agent()
}

fn get(address: &Address, path: &str) -> Result<Vec<u8>, DialError> {
    let url = address.url("http", path);
    download(&agent(address), &url, MAX_DOWNLOAD_BYTES)
        .map_err(|error| format!("{url}: {error}").into())
}

pub fn download(agent: &ureq::Agent, url: &str, most_bytes: u64) -> Result<Vec<u8>, ureq::Error> {
    agent.get(url).call()?.body_mut().with_config().limit(most_bytes).read_to_vec()
}
