//! One QUIC connection, native or WebTransport, from its handshake to its close.

use std::time::Instant;

use bytes::{Buf, Bytes};
use quinn_proto::{
    Connection, ConnectionHandle, Dir, Event, StreamEvent, StreamId, WriteError,
    crypto::rustls::HandshakeData,
};
use throng_gateway::{Output, TIMEOUT};
use throng_wire::{
    ConnectionId,
    control::{Closed, MAX_CLIENT_CONTROL_BYTES},
    stream::{self, Channel},
};

use super::{Core, LAST_WORDS, MAX_UNSENT_BYTES, Route, webtransport};
use crate::access::quota::Permit;

/// Holds a tick's packets. A peer that has not sent them by the next tick is congested.
pub const DATAGRAM_QUEUE_BYTES: usize = 32 << 10;

/// HTTP/3's settings, its tables and a session's last words take far less.
const MAX_IGNORED_BYTES: usize = 16 << 10;

/// The peer has broken the rules of its transport, or has gone.
struct Hangup;

pub struct Peer {
    pub connection: Connection,
    /// While the gateway has it.
    id: Option<ConnectionId>,
    permit: Option<Permit>,
    _handshake: Permit,
    /// Of streams that say nothing that matters here.
    ignored_bytes: usize,
    is_webtransport: bool,
    /// Its WebTransport request has had an answer.
    answered: bool,
    /// The stream of control messages, once it is past its preamble.
    control: Option<StreamId>,
    /// By the index of a bidirectional stream.
    unread: [Vec<u8>; 2],
    unwritten: Vec<u8>,
    /// The gateway serves it on every tick.
    playing: bool,
    congested: bool,
    /// What QUIC reports as free while no datagram is waiting.
    empty_queue_space: usize,
    pub listed_off_tick: bool,
    /// Set whenever the gateway is not there to time it out.
    close_at: Option<Instant>,
}

impl Peer {
    pub fn new(mut connection: Connection, now: Instant, handshake: Permit) -> Peer {
        Peer {
            empty_queue_space: connection.datagrams().send_buffer_space(),
            connection,
            id: None,
            permit: None,
            _handshake: handshake,
            ignored_bytes: 0,
            is_webtransport: false,
            answered: false,
            control: None,
            unread: Default::default(),
            unwritten: Vec::new(),
            playing: false,
            congested: false,
            listed_off_tick: false,
            close_at: Some(now + TIMEOUT),
        }
    }

    /// Whether all that it has to send can wait for the next tick.
    #[inline]
    pub fn is_on_tick(&self) -> bool {
        self.playing && !self.congested
    }

    pub fn is_due(&mut self, now: Instant) -> bool {
        self.close_at.into_iter().chain(self.connection.poll_timeout()).any(|due| due <= now)
    }

    #[inline]
    pub fn handle_timers(&mut self, core: &mut Core, handle: ConnectionHandle) {
        if self.close_at.is_some_and(|due| due <= core.now) {
            self.hang_up(core);
        }
        if self.connection.poll_timeout().is_some_and(|due| due <= core.now) {
            self.connection.handle_timeout(core.now);
            self.handle_events(core, handle);
        }
    }

    #[inline]
    pub fn handle_events(&mut self, core: &mut Core, handle: ConnectionHandle) {
        while let Some(event) = self.connection.poll() {
            let outcome = match event {
                Event::DatagramReceived => {
                    self.read_datagrams(core);
                    Ok(())
                }
                Event::Connected => self.handle_connected(core, handle),
                Event::Stream(StreamEvent::Opened { dir }) => {
                    self.accept_streams(core, handle, dir)
                }
                Event::Stream(StreamEvent::Readable { id }) => self.read_stream(core, handle, id),
                Event::Stream(StreamEvent::Writable { .. }) => self.write_stream(),
                Event::ConnectionLost { .. } => Err(Hangup),
                _ => Ok(()),
            };
            if outcome.is_err() {
                self.hang_up(core);
            }
        }
    }

    fn handle_connected(
        &mut self,
        core: &mut Core,
        handle: ConnectionHandle,
    ) -> Result<(), Hangup> {
        // Not before now, or anyone could use up an address's limit by forging it.
        self.permit = core.shared.access.permit_player(self.connection.remote_address().ip());
        let handshake = self.connection.crypto_session().handshake_data();
        let protocol = handshake.and_then(|data| data.downcast::<HandshakeData>().ok()?.protocol);
        self.is_webtransport = protocol.as_deref() == Some(webtransport::ALPN);
        if !self.is_webtransport {
            return self.open(core, handle);
        }
        let stream = self.connection.streams().open(Dir::Uni).ok_or(Hangup)?;
        self.write_whole(stream, &webtransport::settings())
    }

    fn open(&mut self, core: &mut Core, handle: ConnectionHandle) -> Result<(), Hangup> {
        self.id = Some(core.open(Route::Quic(handle)).ok_or(Hangup)?);
        self.close_at = self.permit.is_none().then(|| core.now + 2 * LAST_WORDS);
        Ok(())
    }

    #[inline]
    fn read_datagrams(&mut self, core: &mut Core) {
        while let Some(datagram) = self.connection.datagrams().recv() {
            if let (Some(id), Some(packet)) =
                (self.id, datagram.strip_prefix(self.datagram_prefix()))
            {
                core.gateway.handle(core.elapsed(), id, Channel::Packet, packet);
            }
        }
    }

    #[inline]
    fn datagram_prefix(&self) -> &'static [u8] {
        if self.is_webtransport { webtransport::DATAGRAM_PREFIX } else { &[] }
    }

    fn accept_streams(
        &mut self,
        core: &mut Core,
        handle: ConnectionHandle,
        dir: Dir,
    ) -> Result<(), Hangup> {
        while let Some(stream) = self.connection.streams().accept(dir) {
            self.read_stream(core, handle, stream)?;
        }
        Ok(())
    }

    fn read_stream(
        &mut self,
        core: &mut Core,
        handle: ConnectionHandle,
        stream: StreamId,
    ) -> Result<(), Hangup> {
        let (bytes, ended) = self.take_bytes(stream);
        if stream.dir() == Dir::Uni {
            return self.ignore(&mut &bytes[..]);
        }
        let index = stream.index() as usize;
        let mut unread = std::mem::take(self.unread.get_mut(index).ok_or(Hangup)?);
        unread.extend(bytes);
        let mut rest = &unread[..];
        match (self.is_webtransport, index) {
            (true, 0) => self.read_request(core, handle, stream, &mut rest)?,
            (true, _) | (false, 0) => self.read_controls(core, stream, &mut rest)?,
            (false, _) => return Err(Hangup),
        }
        self.unread[index] = rest.to_vec();
        if ended { Err(Hangup) } else { Ok(()) }
    }

    fn ignore(&mut self, bytes: &mut &[u8]) -> Result<(), Hangup> {
        self.ignored_bytes += std::mem::take(bytes).len();
        if self.ignored_bytes > MAX_IGNORED_BYTES { Err(Hangup) } else { Ok(()) }
    }

    /// What has arrived on a stream, and whether that is all there will be.
    fn take_bytes(&mut self, stream: StreamId) -> (Vec<u8>, bool) {
        let (mut bytes, mut stream) = (Vec::new(), self.connection.recv_stream(stream));
        let Ok(mut chunks) = stream.read(true) else { return (bytes, true) };
        let ended = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => bytes.extend(chunk.bytes),
                outcome => break !matches!(outcome, Err(quinn_proto::ReadError::Blocked)),
            }
        };
        // Any new flow-control credit leaves with the next packet.
        let _ = chunks.finalize();
        (bytes, ended)
    }

    fn read_request(
        &mut self,
        core: &mut Core,
        handle: ConnectionHandle,
        stream: StreamId,
        rest: &mut &[u8],
    ) -> Result<(), Hangup> {
        if self.answered {
            return self.ignore(rest);
        }
        let Some(answer) = webtransport::answer(rest, &core.shared.access).map_err(|_| Hangup)?
        else {
            return Ok(());
        };
        self.answered = true;
        self.write_whole(stream, &answer.response)?;
        if answer.accepted {
            return self.open(core, handle);
        }
        self.close_at = Some(core.now + LAST_WORDS);
        Ok(())
    }

    fn read_controls(
        &mut self,
        core: &mut Core,
        stream: StreamId,
        rest: &mut &[u8],
    ) -> Result<(), Hangup> {
        let Some(id) = self.id else { return self.ignore(rest) };
        if self.control.is_none() {
            if self.is_webtransport
                && !webtransport::take_stream_preamble(rest).map_err(|_| Hangup)?
            {
                return Ok(());
            }
            self.control = Some(stream);
            // Only now is there a stream to give the reason on.
            if self.permit.is_none() {
                core.gateway.close(id, Closed::crowded_address());
            }
        }
        loop {
            match stream::take(rest, MAX_CLIENT_CONTROL_BYTES) {
                Ok(Some(message)) => {
                    core.gateway.handle(core.elapsed(), id, Channel::Control, message)
                }
                Ok(None) => return Ok(()),
                Err(malformed) => {
                    core.gateway.close(id, malformed.into());
                    *rest = &[];
                }
            }
        }
    }

    pub fn send_output(&mut self, core: &mut Core, output: Output) {
        match output {
            Output::Control(message) => {
                stream::append(&mut self.unwritten, &message);
                if self.write_stream().is_err() || self.unwritten.len() > MAX_UNSENT_BYTES {
                    self.hang_up(core);
                }
            }
            Output::Close(_) => {
                (self.id, self.playing, self.close_at) = (None, false, Some(core.now + LAST_WORDS))
            }
        }
    }

    fn write_stream(&mut self) -> Result<(), Hangup> {
        let Some(stream) = self.control.filter(|_| !self.unwritten.is_empty()) else {
            return Ok(());
        };
        match self.connection.send_stream(stream).write(&self.unwritten) {
            Ok(written) if written == self.unwritten.len() => self.unwritten = Vec::new(),
            Ok(written) => drop(self.unwritten.drain(..written)),
            Err(WriteError::Blocked) => {}
            Err(_) => return Err(Hangup),
        }
        Ok(())
    }

    /// For the few bytes that open a stream, which any working peer has room for.
    fn write_whole(&mut self, stream: StreamId, bytes: &[u8]) -> Result<(), Hangup> {
        let written = self.connection.send_stream(stream).write(bytes);
        if written == Ok(bytes.len()) { Ok(()) } else { Err(Hangup) }
    }

    /// Takes a tick's packets, each still behind the prefix that only WebTransport needs.
    #[inline]
    pub fn queue_packets(&mut self, datagrams: impl Iterator<Item = Bytes>) {
        self.playing = self.id.is_some();
        for mut datagram in datagrams {
            datagram.advance(webtransport::DATAGRAM_PREFIX.len() - self.datagram_prefix().len());
            // A peer that takes no datagrams gets no state, and times out.
            let _ = self.connection.datagrams().send(datagram, true);
        }
    }

    #[inline]
    pub fn note_congestion(&mut self, core: &mut Core) {
        let congested = self.connection.datagrams().send_buffer_space() < self.empty_queue_space;
        if let Some(id) = self.id.filter(|_| congested != self.congested) {
            core.gateway.set_congested(id, congested);
        }
        self.congested = congested;
    }

    fn hang_up(&mut self, core: &mut Core) {
        if let Some(id) = self.id.take() {
            core.lose(id);
        }
        (self.playing, self.close_at, self.permit, self.unwritten) =
            (false, None, None, Vec::new());
        self.connection.close(core.now, 0_u8.into(), Bytes::new());
    }
}
