//! One QUIC endpoint for native clients and browsers, driven in batches with no task a connection.
//!
//! A playing connection sends only on the tick, with its acks in the same datagram as its state.
//! Its state has left the cache by the next tick, so each is dealt with one step after it is
//! named, and is loaded meanwhile.

use std::{
    collections::{BTreeSet, VecDeque},
    io,
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::{Bytes, BytesMut};
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, ConnectionIdGenerator, DatagramEvent, Endpoint,
    EndpointConfig, Incoming, RandomConnectionIdGenerator, ServerConfig, Transmit, TransportConfig,
    crypto::rustls::QuicServerConfig,
};
use throng_gateway::{Output, Packets, prefetch};
use throng_wire::stream::QUIC_ALPN;

use super::{
    Core, congestion,
    peer::{DATAGRAM_QUEUE_BYTES, Peer},
    socket::{Received, Socket},
    webtransport,
};
use crate::{
    access::{certificates::Certificates, quota::Permit},
    bus::mailbox::{Mail, Mailbox},
    watching::metrics::Metrics,
};

/// After this many batches the loop looks at its mail, so that a flood cannot hold up a tick.
const BATCHES_PER_TURN: usize = 8;
/// Handshakes may begin for this long in each turn, for a fifth of the thread's time in all, or a twentieth at capacity.
const HANDSHAKE_TIME: Duration = Duration::from_micros(400);
/// More would-be connections than this are dropped; their clients try again.
const MAX_WAITING: usize = 1024;
/// With more connections than this not playing, newcomers must first prove their address.
const MAX_UNPROVEN: usize = 256;
const MAX_OFF_TICK: usize = 70_000;
const TIMER_INTERVAL: Duration = Duration::from_millis(25);
/// A player's control message waits this long to share a datagram with a tick's state.
const LONGEST_RIDE: Duration = Duration::from_millis(30);
const CONNECTION_ID_BYTES: usize = 8;

pub enum Reception {
    Nothing,
    Some,
    /// The socket may still hold datagrams.
    More,
}

pub struct Quic {
    socket: Socket,
    received: Option<Received>,
    endpoint: Endpoint,
    gateway: u8,
    gateways: Vec<Mailbox>,
    /// By handle.
    peers: Vec<Option<Box<Peer>>>,
    /// Peers that no tick will flush, so that their timers need watching.
    off_tick: BTreeSet<usize>,
    /// Peers with something to send that should not wait for a tick.
    urgent: Roll,
    /// Those whose control messages wait for a tick's packets, and until when.
    riding: Roll,
    riders_leave_at: Option<Instant>,
    /// The datagram whose peer is being loaded.
    arriving: Option<(ConnectionHandle, ConnectionEvent)>,
    /// The peers whose packets are queued, and how many each has.
    leaving: VecDeque<(ConnectionHandle, usize)>,
    leaving_packets: VecDeque<Bytes>,
    waiting: VecDeque<Incoming>,
    timers_checked_at: Instant,
    handshakes_resume_at: Instant,
    handshake_time: Duration,
    scratch: Vec<u8>,
}

impl Quic {
    pub fn new(
        socket: Socket,
        gateway: u8,
        gateways: Vec<Mailbox>,
        certificates: &Arc<Certificates>,
    ) -> io::Result<Quic> {
        let mut endpoint = EndpointConfig::default();
        endpoint.cid_generator(move || Box::new(RoutedIds(gateway)));
        Ok(Quic {
            socket,
            received: Some(Received::new()),
            endpoint: Endpoint::new(
                endpoint.into(),
                Some(server_config(certificates)?.into()),
                false,
                None,
            ),
            gateway,
            gateways,
            peers: Vec::new(),
            off_tick: BTreeSet::new(),
            urgent: Roll::default(),
            riding: Roll::default(),
            riders_leave_at: None,
            arriving: None,
            leaving: VecDeque::new(),
            leaving_packets: VecDeque::new(),
            waiting: VecDeque::new(),
            timers_checked_at: Instant::now(),
            handshakes_resume_at: Instant::now(),
            handshake_time: Duration::ZERO,
            scratch: Vec::new(),
        })
    }

    pub fn receive(&mut self, core: &mut Core) -> Reception {
        let mut received = self.received.take().unwrap_or_else(Received::new);
        let mut reception = Reception::More;
        for batch in 0..BATCHES_PER_TURN {
            self.socket.receive(&mut received);
            core.now = Instant::now();
            for (from, bytes) in received.iter() {
                match self.other_gateway_of(bytes) {
                    Some(mailbox) => mailbox.send(Mail::Datagram(from, bytes.into())),
                    None => self.handle_datagram(core, from, bytes.into()),
                }
            }
            if !received.is_full() {
                reception = if batch == 0 && received.is_empty() {
                    Reception::Nothing
                } else {
                    Reception::Some
                };
                break;
            }
        }
        self.received = Some(received);
        self.deliver(core, None);
        reception
    }

    /// The system picks a socket by the sender's address, which can change; the id cannot.
    #[inline]
    fn other_gateway_of(&self, datagram: &[u8]) -> Option<&Mailbox> {
        match *datagram {
            [flags, owner, ..] if flags & 0x80 == 0 && owner != self.gateway => {
                self.gateways.get(usize::from(owner))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn handle_datagram(&mut self, core: &mut Core, from: SocketAddr, bytes: BytesMut) {
        self.scratch.clear();
        match self.endpoint.handle(core.now, from, None, None, bytes, &mut self.scratch) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                self.prefetch(handle);
                self.deliver(core, Some((handle, event)));
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.waiting.push_back(incoming),
            Some(DatagramEvent::Response(transmit)) => self.respond(transmit),
            None => {}
        }
    }

    /// Gives the waiting datagram to its peer, and lets `next` wait.
    #[inline]
    fn deliver(&mut self, core: &mut Core, next: Option<(ConnectionHandle, ConnectionEvent)>) {
        let Some((handle, event)) = std::mem::replace(&mut self.arriving, next) else { return };
        let Some(peer) = self.peers[handle.0].as_mut() else { return };
        peer.connection.handle_event(event);
        peer.handle_events(core, handle);
        if !peer.is_on_tick() {
            self.urgent.push(handle);
        }
    }

    #[inline]
    fn prefetch(&self, handle: ConnectionHandle) {
        if let Some(peer) = &self.peers[handle.0] {
            prefetch(std::slice::from_ref(&**peer));
        }
    }

    fn respond(&mut self, transmit: Transmit) {
        self.socket.queue(transmit.destination, &self.scratch[..transmit.size]);
    }

    pub fn send_output(&mut self, core: &mut Core, handle: ConnectionHandle, output: Output) {
        if let Some(peer) = self.peers[handle.0].as_mut() {
            peer.send_output(core, output);
            if peer.is_on_tick() {
                self.riding.push(handle);
                self.riders_leave_at.get_or_insert(core.now + LONGEST_RIDE);
            } else {
                self.urgent.push(handle);
            }
        }
    }

    /// Takes one peer's packets for a tick.
    #[inline]
    pub fn queue_packets(&mut self, handle: ConnectionHandle, packets: Packets) {
        self.prefetch(handle);
        self.leaving.push_back((handle, packets.clone().count()));
        self.leaving_packets.extend(
            packets.map(|packet| Bytes::from([webtransport::DATAGRAM_PREFIX, packet].concat())),
        );
    }

    /// Sends the queued packets of all but the last `spared` peers.
    #[inline]
    pub fn send_queued(&mut self, core: &mut Core, spared: usize) {
        while self.leaving.len() > spared
            && let Some((handle, count)) = self.leaving.pop_front()
        {
            let packets = self.leaving_packets.drain(..count);
            if let Some(peer) = self.peers[handle.0].as_mut() {
                peer.queue_packets(packets);
            } else {
                drop(packets);
            }
            self.flush_peer(core, handle);
        }
    }

    /// Runs a peer's timers and hands the socket all that it has to send.
    #[inline]
    fn flush_peer(&mut self, core: &mut Core, handle: ConnectionHandle) {
        let Some(peer) = self.peers[handle.0].as_mut() else { return };
        self.urgent.strike(handle);
        self.riding.strike(handle);
        peer.handle_timers(core, handle);
        self.scratch.clear();
        while let Some(transmit) = peer.connection.poll_transmit(core.now, 1, &mut self.scratch) {
            self.socket.queue(transmit.destination, &self.scratch);
            self.scratch.clear();
        }
        while let Some(event) = peer.connection.poll_endpoint_events() {
            if let Some(reply) = self.endpoint.handle_event(handle, event) {
                peer.connection.handle_event(reply);
            }
        }
        peer.note_congestion(core);
        if peer.connection.is_drained() {
            self.peers[handle.0] = None;
            self.off_tick.remove(&handle.0);
        } else if peer.listed_off_tick == peer.is_on_tick() {
            peer.listed_off_tick = !peer.listed_off_tick;
            match peer.listed_off_tick {
                true => self.off_tick.insert(handle.0),
                false => self.off_tick.remove(&handle.0),
            };
        }
    }

    pub fn count_bytes(&mut self, metrics: &Metrics) {
        metrics.udp_sent_bytes.inc_by(std::mem::take(&mut self.socket.sent_bytes));
        metrics.udp_received_bytes.inc_by(std::mem::take(&mut self.socket.received_bytes));
    }

    pub fn take_handshake_time(&mut self) -> Duration {
        std::mem::take(&mut self.handshake_time)
    }

    /// Whoever was sent no packets on this tick has its control messages all the same.
    pub fn end_tick(&mut self, core: &mut Core) {
        self.send_queued(core, 0);
        self.riders_leave_at = self.riders_leave_at.and(Some(core.now));
        self.socket.flush();
    }

    /// Does what cannot wait for a tick. Returns whether handshakes are still waiting.
    pub fn attend(&mut self, core: &mut Core) -> bool {
        self.begin_handshakes(core);
        if core.now - self.timers_checked_at >= TIMER_INTERVAL {
            self.timers_checked_at = core.now;
            for &index in &self.off_tick {
                if self.peers[index].as_mut().is_some_and(|peer| peer.is_due(core.now)) {
                    self.urgent.push(ConnectionHandle(index));
                }
            }
        }
        if self.riders_leave_at.take_if(|at| *at <= core.now).is_some() {
            std::iter::from_fn(|| self.riding.pop()).for_each(|handle| self.urgent.push(handle));
        }
        while let Some(handle) = self.urgent.pop() {
            self.flush_peer(core, handle);
        }
        self.socket.flush();
        !self.waiting.is_empty()
    }

    fn begin_handshakes(&mut self, core: &mut Core) {
        if self.waiting.is_empty() || core.now < self.handshakes_resume_at {
            return;
        }
        let began = Instant::now();
        while began.elapsed() < HANDSHAKE_TIME
            && let Some(incoming) = self.waiting.pop_front()
        {
            self.scratch.clear();
            let crowded = self.off_tick.len() + self.waiting.len() > MAX_UNPROVEN;
            // Only an address that is proven is counted, or anyone could use up its limit by forging it.
            let is_proven = incoming.remote_address_validated();
            let permit = match is_proven {
                true => core.shared.access.permit_handshake(incoming.remote_address().ip()),
                false => Some(Permit::default()),
            };
            let response = match permit.filter(|_| self.off_tick.len() < MAX_OFF_TICK) {
                None => Some(self.endpoint.refuse(incoming, &mut self.scratch)),
                Some(_) if crowded && !is_proven && incoming.may_retry() => {
                    self.endpoint.retry(incoming, &mut self.scratch).ok()
                }
                Some(permit) => self.accept(core.now, incoming, permit),
            };
            if let Some(transmit) = response {
                self.respond(transmit);
            }
        }
        let spent = began.elapsed();
        self.handshake_time += spent;
        self.handshakes_resume_at = began + if core.gateway.is_full { 20 } else { 5 } * spent;
    }

    fn accept(&mut self, now: Instant, incoming: Incoming, permit: Permit) -> Option<Transmit> {
        let (handle, connection) =
            match self.endpoint.accept(incoming, now, &mut self.scratch, None) {
                Ok(accepted) => accepted,
                Err(error) => return error.response,
            };
        if self.peers.len() <= handle.0 {
            self.peers.resize_with(handle.0 + 1, || None);
        }
        self.peers[handle.0] = Some(Box::new(Peer::new(connection, now, permit)));
        self.urgent.push(handle);
        None
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        self.waiting.drain(..).for_each(|incoming| self.endpoint.ignore(incoming));
    }
}

/// Peers to be flushed. One that is flushed meanwhile is struck off, as a second visit would find nothing.
#[derive(Default)]
struct Roll {
    listed: Vec<ConnectionHandle>,
    /// By handle.
    is_due: Vec<bool>,
}

impl Roll {
    fn push(&mut self, handle: ConnectionHandle) {
        self.is_due.resize(self.is_due.len().max(handle.0 + 1), false);
        if !std::mem::replace(&mut self.is_due[handle.0], true) {
            self.listed.push(handle);
        }
    }

    #[inline]
    fn strike(&mut self, handle: ConnectionHandle) {
        if let Some(it) = self.is_due.get_mut(handle.0) {
            *it = false;
        }
    }

    fn pop(&mut self) -> Option<ConnectionHandle> {
        std::iter::from_fn(|| self.listed.pop()).find(|it| std::mem::take(&mut self.is_due[it.0]))
    }
}

fn server_config(certificates: &Arc<Certificates>) -> io::Result<ServerConfig> {
    let tls = certificates.tls_config(&[QUIC_ALPN, webtransport::ALPN]);
    let mut transport = TransportConfig::default();
    transport
        // WebTransport needs a request and the control stream, and three streams of HTTP/3's own.
        .max_concurrent_bidi_streams(2_u8.into())
        .max_concurrent_uni_streams(3_u8.into())
        .stream_receive_window(32_768_u32.into())
        .receive_window(65_536_u32.into())
        .send_window(256 << 10)
        .datagram_receive_buffer_size(Some(16_384))
        .datagram_send_buffer_size(DATAGRAM_QUEUE_BYTES)
        .initial_rtt(Duration::from_millis(100))
        .congestion_controller_factory(Arc::new(congestion::Factory));
    let mut config = ServerConfig::with_crypto(Arc::new(
        QuicServerConfig::try_from(tls).map_err(io::Error::other)?,
    ));
    config
        .transport_config(transport.into())
        .max_incoming(MAX_WAITING)
        .incoming_buffer_size(16_384);
    Ok(config)
}

/// Connection ids whose first byte names their gateway.
struct RoutedIds(u8);

impl ConnectionIdGenerator for RoutedIds {
    fn generate_cid(&mut self) -> quinn_proto::ConnectionId {
        let mut id = RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES).generate_cid();
        id[0] = self.0;
        id
    }

    fn cid_len(&self) -> usize {
        CONNECTION_ID_BYTES
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}
