//! A gateway's thread: one loop that moves bytes between its connections, the gateway and the bus.

mod congestion;
mod gauges;
mod peer;
mod quic;
mod socket;
mod websocket;
pub mod webtransport;

use std::{
    io,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use throng_cluster::{Post, Standing};
use throng_gateway::{Gateway, Output};
use throng_wire::{
    ConnectionId, Tick,
    bus::tick_of,
    chart::{GatewayId, NodeId, Peer},
    control::{CloseReason, Closed},
};

use self::{quic::Quic, websocket::WebSockets};
pub use self::{
    socket::Socket,
    websocket::{WebSocketMail, bridge, refuse},
};
use crate::{
    Assembly, Shared,
    bus::mailbox::{Inbox, Mail},
    sims::ticker::TickTimer,
};

/// While datagrams keep coming they are read this often, in batches: waking for each would cost
/// more than handling it. Clients measure when theirs are read, and send that much earlier.
const BATCH_INTERVAL: Duration = Duration::from_millis(3);
const IDLE_INTERVAL: Duration = Duration::from_millis(25);
const REVIEW_INTERVAL: Duration = Duration::from_millis(250);
/// How long a stopping server goes on, so that its last words arrive.
const FAREWELL: Duration = Duration::from_millis(200);
/// A client that leaves more control messages than this unread is disconnected.
const MAX_UNSENT_BYTES: usize = throng_wire::control::MAX_SERVER_CONTROL_BYTES;
/// How long a closed client has to read the reason.
const LAST_WORDS: Duration = Duration::from_secs(1);
/// Inputs have to be here this long before their tick, to reach a sim on another node in time.
const BUS_DELAY: Duration = Duration::from_millis(1);
/// A sim reads what gateways say only as its tick begins, and each message costs NATS and both ends a
/// wake-up. So on a cluster all is held until this long before the tick.
const LAST_CALL: Duration = Duration::from_millis(6);
const MAIL_PER_TURN: usize = 4096;

/// Which transport has a connection.
#[derive(Clone, Copy)]
enum Route {
    Quic(quinn_proto::ConnectionHandle),
    WebSocket(u64),
}

/// The gateway, and what a transport needs to call it.
struct Core {
    gateway: Gateway,
    shared: Arc<Shared>,
    /// Until the gateway has had its last word on each, or the transport has lost it.
    routes: FxHashMap<ConnectionId, Route>,
    origin: Instant,
    now: Instant,
}

impl Core {
    fn elapsed(&self) -> Duration {
        self.now - self.origin
    }

    fn open(&mut self, route: Route) -> Option<ConnectionId> {
        let id = self.gateway.open(self.elapsed())?;
        self.routes.insert(id, route);
        Some(id)
    }

    fn lose(&mut self, id: ConnectionId) {
        self.gateway.handle_drop(id);
        self.routes.remove(&id);
    }
}

pub struct Edge {
    core: Core,
    quic: Quic,
    websockets: WebSockets,
    index: u8,
    /// The node that it is part of, if that is in its cluster.
    node: Option<NodeId>,
    standing: Arc<Standing>,
    assembly: Assembly,
    inbox: Inbox,
    /// The ticks that have come and whose packets have not gone.
    ticks: Vec<Arc<TickTimer>>,
    reviewed_at: Instant,
    clients: i64,
}

impl Edge {
    pub fn new(
        assembly: &Assembly,
        mut socket: Socket,
        (index, inbox): (u8, Inbox),
        shared: Arc<Shared>,
    ) -> io::Result<Edge> {
        inbox.watch(socket.source())?;
        let now = Instant::now();
        let mut edge = Edge {
            quic: Quic::new(socket, index, shared.office.gateways.clone(), &shared.certificates)?,
            websockets: WebSockets::default(),
            core: Core {
                gateway: Gateway::new(assembly.gateway.clone()),
                shared,
                routes: FxHashMap::default(),
                origin: now,
                now,
            },
            index,
            node: None,
            standing: Arc::default(),
            assembly: assembly.clone(),
            inbox,
            ticks: Vec::new(),
            reviewed_at: now,
            clients: 0,
        };
        edge.follow_standing();
        Ok(edge)
    }

    fn follow_standing(&mut self) {
        let (now, new) = (self.core.elapsed(), self.core.shared.office.standing());
        let gateway = &mut self.core.gateway;
        let is_new_life = std::mem::replace(&mut self.node, new.node) != new.node;
        if is_new_life {
            gateway.start_afresh();
        }
        if new.node.is_some() && (is_new_life || new.chart.epoch != self.standing.chart.epoch) {
            gateway.set_chart(now, new.chart.clone());
        }
        gateway.set_signposts(new.signposts(self.assembly.steers));
        (gateway.is_open, self.standing) = (new.node.is_some(), new);
    }

    /// How long before now a tick was due, by the store's clock.
    fn age_of(&self, tick: Tick) -> Duration {
        let age = self.standing.age(self.core.shared.time());
        let now = self.assembly.ticks_in(age);
        age.saturating_sub(
            self.assembly.age_of(now.saturating_add_signed(tick.since(Tick(now as u32)).into())),
        )
    }

    pub fn run(mut self) {
        let mut pause = None;
        while !self.core.shared.stopping.load(Ordering::Relaxed) {
            pause = self.turn(pause);
        }
        let until = Instant::now() + FAREWELL;
        while Instant::now() < until {
            self.core
                .gateway
                .close_all(&Closed::new(CloseReason::Stopping, "the server is stopping"));
            pause = self.turn(pause);
        }
    }

    /// Waits for `pause` or, with none, for something to happen. Returns the next pause.
    fn turn(&mut self, pause: Option<Duration>) -> Option<Duration> {
        let deadline =
            self.core.gateway.deadline().map(|at| at.saturating_sub(self.core.origin.elapsed()));
        let deadline = deadline.into_iter().chain(self.time_to_last_call()).min();
        let first = match pause {
            Some(pause) => self.inbox.wait_for_mail(pause),
            None => self
                .inbox
                .wait_for_anything(deadline.map_or(IDLE_INTERVAL, |it| it.min(IDLE_INTERVAL))),
        };
        self.core.now = Instant::now();
        if let Some(mail) = first {
            self.handle_mail(mail);
        }
        for _ in 0..MAIL_PER_TURN {
            let Some(mail) = self.inbox.take() else { break };
            self.handle_mail(mail);
        }
        if let Err(malformed) = self.core.gateway.advance(self.core.elapsed()) {
            tracing::error!("a sim sent {malformed}");
        }
        self.send_outputs();
        self.send_packets();

        let reception = self.quic.receive(&mut self.core);
        self.review();
        self.send_outputs();
        self.send_to_sim();
        let has_handshakes = self.quic.attend(&mut self.core);
        match reception {
            quic::Reception::More => Some(Duration::ZERO),
            quic::Reception::Some => Some(BATCH_INTERVAL),
            quic::Reception::Nothing => has_handshakes.then_some(BATCH_INTERVAL),
        }
    }

    fn handle_mail(&mut self, mail: Mail) {
        match mail {
            Mail::FromSim(from, message, timer) => {
                let began = match (&timer, tick_of(&message)) {
                    (Some(timer), _) if !self.standing.chart.is_shared() => {
                        timer.began.saturating_duration_since(self.core.origin)
                    }
                    (_, tick) => self.core.elapsed().saturating_sub(
                        tick.map_or(Duration::ZERO, |it| self.age_of(it)) + BUS_DELAY,
                    ),
                };
                if let Err(malformed) =
                    self.core.gateway.handle_bus(self.core.elapsed(), from, began, message)
                {
                    tracing::error!("a sim sent {malformed}");
                }
                self.ticks.extend(timer);
            }
            Mail::Visit(visit) => visit(self),
            Mail::Standing => self.follow_standing(),
            Mail::Datagram(from, bytes) => self.quic.handle_datagram(&mut self.core, from, bytes),
            Mail::WebSocket(mail) => self.websockets.handle(&mut self.core, mail),
        }
    }

    fn send_outputs(&mut self) {
        while let Some((id, output)) = self.core.gateway.poll_output() {
            let route = self.core.routes.get(&id).copied();
            if let Output::Close(reason) = output {
                self.core.routes.remove(&id);
                self.core.shared.metrics.count_close(reason);
                tracing::debug!("closed a connection: {reason:?}");
            }
            match route {
                Some(Route::Quic(handle)) => self.quic.send_output(&mut self.core, handle, output),
                Some(Route::WebSocket(key)) => {
                    self.websockets.send_output(&mut self.core, key, output)
                }
                None => {}
            }
        }
    }

    fn send_packets(&mut self) {
        if !self.core.gateway.has_packets() {
            self.ticks.retain(|_| self.core.gateway.deadline().is_some());
            return;
        }
        let (mut bytes, mut count) = (0, 0);
        self.websockets.note_congestion(&mut self.core);
        while let Some((id, packets)) = self.core.gateway.poll_packets() {
            for packet in packets.clone() {
                (bytes, count) = (bytes + packet.len() as u64, count + 1);
            }
            match self.core.routes.get(&id).copied() {
                Some(Route::Quic(handle)) => {
                    self.quic.queue_packets(handle, packets);
                    self.quic.send_queued(&mut self.core, 1);
                }
                Some(Route::WebSocket(key)) => self.websockets.send_packets(key, packets),
                None => {}
            }
        }
        self.quic.end_tick(&mut self.core);
        self.ticks.clear();
        self.core.shared.metrics.state_sent_bytes.inc_by(bytes);
        self.core.shared.metrics.state_sent_packets.inc_by(count);
    }

    /// Nothing if what it has for sims can go now.
    fn time_to_last_call(&self) -> Option<Duration> {
        let office = &self.core.shared.office;
        office.abroad.get().filter(|_| !self.core.shared.stopping.load(Ordering::Relaxed))?;
        let age = self.standing.age(office.now());
        self.assembly.age_of(self.assembly.ticks_in(age) + 1).checked_sub(age + LAST_CALL)
    }

    fn send_to_sim(&mut self) {
        let (office, is_due) = (&self.core.shared.office, self.time_to_last_call().is_none());
        while is_due
            && office.has_room()
            && let Some((sim, bytes)) = self.core.gateway.poll_bus()
        {
            if let Some(node) = self.node {
                let from = Peer::Gateway(GatewayId { node, index: self.index });
                office.send(Post { from, to: Peer::Sim(sim), bytes }, None);
            }
        }
    }

    fn review(&mut self) {
        if self.core.now - self.reviewed_at >= REVIEW_INTERVAL {
            self.reviewed_at = self.core.now;
            self.follow_standing();
            self.core.gateway.handle_timeouts(self.core.elapsed());
            self.quic.count_bytes(&self.core.shared.metrics);
            let clients = self.core.gateway.client_count() as i64;
            self.core
                .shared
                .metrics
                .clients
                .inc_by(clients - std::mem::replace(&mut self.clients, clients));
            self.review_strain();
        }
    }

    fn review_strain(&mut self) {
        let (shared, gateway) = (&self.core.shared, &mut self.core.gateway);
        let verdict = shared.review_strain(self.quic.take_handshake_time());
        gateway.set_overload(verdict.own);
        gateway.is_full = verdict.is_full;
    }
}
