//! Control messages: the handshake, and everything else that must arrive once and in order.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    EntityId, EventId, Malformed, PROTOCOL_VERSION, Tick,
    action::{self, Outcome, Request},
    bits::{BitReader, BitWriter},
    look::Piece,
    streaming::Stream,
    world::{TICK_RATES, WorldInfo},
};

/// The longest control message that a server accepts.
pub const MAX_CLIENT_CONTROL_BYTES: usize = 1100;
/// The longest control message that a client accepts.
pub const MAX_SERVER_CONTROL_BYTES: usize = 1 << 20;

const OPENING: u64 = 0;
const MESSAGE: u64 = 1;
const RECEIPT: u64 = 2;
const CLOSING: u64 = 3;
/// From a server, and from a client.
const QUEUED: u64 = 4;
const REPORT: u64 = 4;
const OUTCOME: u64 = 5;
const THRIFT: u64 = 5;
const WORLD: u64 = 6;
const SCENERY: u64 = 7;
const FAULT: u64 = 8;
const VIEW: u64 = 9;
const PAUSED: u64 = 10;
const GATEWAYS: u64 = 11;
const STREAM: u64 = 12;

/// The answer to `GET /connect`: what a client needs before it opens a connection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Directions {
    pub protocol: u32,
    /// The terrain's hash. Its bytes are at `/terrain/<hash>`. Endless land has none.
    pub terrain: String,
    pub udp_port: u16,
    /// SHA-256 of the certificates to trust over UDP, in hex. Empty if an authority signed them.
    pub certificate_hashes: Vec<String>,
}

/// The answer to `GET /bots`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Behaviours {
    pub default: Option<String>,
    /// The Luau in the world's `bots` folder, by path.
    pub files: std::collections::BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub name: String,
    /// From an earlier [`Welcome`], to resume that session.
    pub token: Option<String>,
    /// How many of that session's messages the client has had.
    pub received: u64,
    /// How many connections the client opened before this one.
    pub attempt: u32,
    /// The secret that names an account. Without one the player is a new guest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// False if the player has opted out of telemetry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub telemetry: Option<bool>,
    /// A gateway with no room sets this: unless the token resumes a session, the answer is `Full`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resume_only: bool,
}

/// What a client says of itself. None is counted or sent again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// Since the last: the 95th percentile of its frames' times, and how long its player waited for content.
    Performance { frame_ms: f64, stall_ms: f64 },
    /// Asks for the last 30 seconds to be saved. The view `report` is the answer.
    Moment { note: String },
    /// One that a later version added.
    #[serde(untagged)]
    Unknown(serde_json::Value),
}

/// Asks for less state than is usual, until the next of these or the end of the connection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thrift {
    /// Packets come only on the ticks that this divides, and on those with an event.
    pub every_ticks: u8,
    /// Their motions come once a second.
    pub spared: Vec<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub tick: Tick,
    pub avatar: EntityId,
    /// A secret that resumes this session. It equals the hello's if that was resumed.
    pub token: String,
    /// How many of this session's actions the server has had.
    pub received: u64,
    /// How many of this session's messages come before the next that the server sends.
    pub sent: u64,
    /// A new guest's, to send in every later hello.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
}

/// Where else a world can be reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gateways {
    /// For when this one fails.
    pub others: Vec<String>,
    /// One that is nearer to the avatar. The client is asked to go on there at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearer: Option<String>,
}

/// JSON that a server keeps up to date for one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View<T = serde_json::Value> {
    pub name: String,
    pub value: T,
}

impl<T: Serialize> View<T> {
    pub fn encode(&self) -> Vec<u8> {
        encode(VIEW, None, &to_json(self))
    }
}

/// Why a connection was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CloseReason {
    /// Client and server speak different versions of the protocol.
    Version,
    /// The client sent something that the protocol does not allow.
    Malformed,
    /// The client sent too much, too fast.
    Flooding,
    /// Nothing was heard for too long, or the client did not read what it was sent.
    Timeout,
    /// The world and its queue are full, the server is at its capacity, or the client's address has all the connections it may.
    Full,
    /// Another connection resumed the session.
    Replaced,
    /// The server is stopping.
    Stopping,
    /// The client said goodbye.
    Left,
    /// The world's rules did not let the player in.
    Refused,
    /// The login has expired or was revoked, or the world takes no guests.
    Login,
    Banned,
    Kicked,
    /// The client could not reach the server. A server never sends this.
    Unreachable,
    /// A reason that this version does not know.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Closed {
    pub reason: CloseReason,
    /// A sentence for the player.
    pub detail: String,
}

impl Closed {
    pub fn new(reason: CloseReason, detail: impl fmt::Display) -> Closed {
        Closed { reason, detail: detail.to_string() }
    }

    #[doc(hidden)]
    pub fn at_capacity() -> Closed {
        Closed::new(CloseReason::Full, "the server is at its capacity; try again later")
    }

    #[doc(hidden)]
    pub fn crowded_address() -> Closed {
        Closed::new(CloseReason::Full, "there are too many connections from your address")
    }

    #[doc(hidden)]
    pub fn wrong_version(client: u32, server: u32) -> Closed {
        let detail =
            format!("the client speaks protocol {client} and the server protocol {server}");
        Closed::new(CloseReason::Version, detail)
    }
}

impl From<Malformed> for Closed {
    fn from(malformed: Malformed) -> Closed {
        Closed::new(CloseReason::Malformed, malformed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClientControl<'a> {
    Hello(Hello),
    /// A hello in another version of the protocol, of which only the version can be read.
    ForeignHello(u32),
    Action(Request<'a>),
    /// How many of the session's events and outcomes have arrived.
    Receipt(u64),
    Report(Report),
    Thrift(Thrift),
    Goodbye,
}

impl<'a> ClientControl<'a> {
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Hello(hello) => encode(OPENING, Some(PROTOCOL_VERSION.into()), &to_json(hello)),
            Self::ForeignHello(version) => encode(OPENING, Some((*version).into()), &[]),
            Self::Action(request) => encode_with(MESSAGE, |writer| request.write(writer)),
            Self::Receipt(count) => encode(RECEIPT, Some(*count), &[]),
            Self::Report(report) => encode(REPORT, None, &to_json(report)),
            Self::Thrift(thrift) => encode(THRIFT, None, &to_json(thrift)),
            Self::Goodbye => encode(CLOSING, None, &[]),
        }
    }

    /// Whether a message is of a kind that holds JSON, which is slow to read.
    pub fn holds_json(bytes: &[u8]) -> bool {
        bytes.first().is_some_and(|kind| matches!((*kind).into(), OPENING | REPORT | THRIFT))
    }

    pub fn decode(bytes: &'a [u8]) -> Result<Self, Malformed> {
        if bytes.len() > MAX_CLIENT_CONTROL_BYTES {
            return Err(Malformed("a control message is too long"));
        }
        let mut reader = BitReader::new(bytes);
        let control = match reader.get(8)? {
            OPENING => match reader.varint()? {
                PROTOCOL_VERSION => Self::Hello(from_json(reader.rest())?),
                version => return Ok(Self::ForeignHello(version)),
            },
            MESSAGE => Self::Action(Request::read(&mut reader)?),
            RECEIPT => Self::Receipt(reader.varint()?),
            REPORT => Self::Report(from_json(reader.rest())?),
            THRIFT => Self::Thrift(from_json(reader.rest())?),
            CLOSING => Self::Goodbye,
            _ => return Err(Malformed("unknown control message")),
        };
        reader.finish()?;
        Ok(control)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ServerControl<'a> {
    /// The map that goes with the next `World`. It is not sent again while it stays the same.
    Scenery(Arc<[Piece]>),
    /// Comes before the welcome, and again after each reload.
    World(Arc<WorldInfo>),
    /// What is wrong with the world's scripts, or nothing once they are mended.
    Fault(Option<String>),
    Welcome(Welcome),
    /// An event, and the entity that emitted it.
    Event(EventId, EntityId, &'a [u8]),
    /// The answer to the action of this number.
    Outcome(u64, Outcome<'a>),
    Closed(Closed),
    /// The client's place in the queue, from 1.
    Queued(u32),
    View(View),
    /// The connection is sound, though the world has no tick to send.
    Paused,
    Gateways(Gateways),
    Stream(Stream),
}

/// A control message that a session counts.
pub enum Counted {
    Event,
    /// With its action's number.
    Outcome(u64),
}

impl Counted {
    pub fn of(control: &[u8]) -> Option<Counted> {
        let mut reader = BitReader::new(control);
        match reader.get(8).ok()? {
            MESSAGE => Some(Counted::Event),
            OUTCOME => reader.varint().ok().map(Counted::Outcome),
            _ => None,
        }
    }
}

impl<'a> ServerControl<'a> {
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Scenery(pieces) => encode(SCENERY, None, &to_json(pieces)),
            Self::World(world) => encode(WORLD, None, &to_json(world)),
            Self::Fault(fault) => encode(FAULT, None, &to_json(fault)),
            Self::Welcome(welcome) => encode(OPENING, None, &to_json(welcome)),
            Self::Event(id, source, value) => encode_with(MESSAGE, |writer| {
                writer.put_varint(id.0.into());
                writer.put_varint(source.0);
                writer.put_raw(value);
            }),
            Self::Outcome(number, outcome) => encode_with(OUTCOME, |writer| {
                writer.put_varint(*number);
                action::write_outcome(outcome, writer);
            }),
            Self::Closed(closed) => encode(CLOSING, None, &to_json(closed)),
            Self::View(view) => view.encode(),
            Self::Paused => encode(PAUSED, None, &[]),
            Self::Gateways(gateways) => encode(GATEWAYS, None, &to_json(gateways)),
            Self::Stream(stream) => encode(STREAM, None, &to_json(stream)),
            Self::Queued(place) => encode(QUEUED, Some((*place).into()), &[]),
        }
    }

    /// `None` for a kind of message that a later version added, which a client skips.
    pub fn decode(bytes: &'a [u8]) -> Result<Option<Self>, Malformed> {
        let mut reader = BitReader::new(bytes);
        Ok(Some(match reader.get(8)? {
            SCENERY => Self::Scenery(from_json(reader.rest())?),
            WORLD => match from_json::<WorldInfo>(reader.rest())? {
                world if TICK_RATES.contains(&world.tick_rate) => Self::World(world.into()),
                _ => return Err(Malformed("the tick rate is out of range")),
            },
            FAULT => Self::Fault(from_json(reader.rest())?),
            OPENING => Self::Welcome(from_json(reader.rest())?),
            MESSAGE => {
                Self::Event(EventId(reader.varint()?), EntityId(reader.varint()?), reader.rest())
            }
            OUTCOME => Self::Outcome(reader.varint()?, action::read_outcome(&mut reader)?),
            CLOSING => Self::Closed(from_json(reader.rest())?),
            QUEUED => Self::Queued(reader.varint()?),
            VIEW => Self::View(from_json(reader.rest())?),
            PAUSED => Self::Paused,
            GATEWAYS => Self::Gateways(from_json(reader.rest())?),
            STREAM => Self::Stream(from_json(reader.rest())?),
            _ => return Ok(None),
        }))
    }
}

fn encode(kind: u64, number: Option<u64>, rest: &[u8]) -> Vec<u8> {
    encode_with(kind, |writer| {
        if let Some(number) = number {
            writer.put_varint(number);
        }
        writer.put_raw(rest);
    })
}

fn encode_with(kind: u64, write: impl FnOnce(&mut BitWriter)) -> Vec<u8> {
    let mut writer = BitWriter::default();
    writer.put(kind, 8);
    write(&mut writer);
    writer.into_bytes()
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("control messages hold only what JSON can")
}

fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    serde_json::from_slice(bytes).map_err(|_| Malformed("a control message's JSON is wrong"))
}
