//! The gateway: it owns connections, mirrors the cells that its clients can see, and copies bytes
//! that were encoded once into each client's packets.
//!
//! Internal to Throng: nothing here is stable API. It does no I/O and reads no clock, and it knows
//! no game rules and no transport. Of the map it knows only what blocks sight.

mod announcements;
mod bus;
mod clients;
mod connection;
mod covers;
mod gauges;
mod mirror;
mod overload;
mod prefetch;
mod signposts;
mod sources;
mod tether;
mod viewer;

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use throng_space::Terrain;
use throng_wire::{
    ConnectionId, Tick,
    bus::ToSim,
    chart::{Signposts, SimId},
    control::{CloseReason, Closed, ServerControl},
    world::WorldInfo,
};

use self::{
    announcements::Announcements,
    connection::{Connection, Connections, Phase},
    gauges::Gauges,
    mirror::Mirror,
    sources::Sources,
    viewer::Scratch,
};
pub use self::{
    gauges::{Reading, Traffic},
    overload::Overload,
    prefetch::prefetch,
    viewer::Packets,
};

/// A connection is closed after this long without a hello, or without a word since.
pub const TIMEOUT: Duration = Duration::from_secs(10);
#[derive(Clone, Debug)]
pub struct Config {
    /// Its schema comes later, from the sim.
    pub world: Arc<WorldInfo>,
    pub terrain: Arc<Terrain>,
    /// What each client may be sent. Unset, only the limit on packets in a tick holds.
    pub budget_bytes_per_s: Option<u32>,
}

/// Something for the shell to do on a connection's reliable channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    Control(Vec<u8>),
    /// Close the connection once what came before has been sent. The gateway has forgotten it.
    Close(CloseReason),
}

pub struct Gateway {
    config: Config,
    connections: Connections,
    mirror: Mirror,
    announcements: Announcements,
    tick: Option<Tick>,
    /// When the newest tick began.
    tick_began: Duration,
    /// The connections that have yet to be given the newest tick.
    round: Vec<(u32, u16)>,
    scratch: Scratch,
    sources: Sources,
    /// The sims that have fallen, each with when what it had is to go.
    lingering: Vec<(SimId, Duration)>,
    has_new_chart: bool,
    signposts: Signposts,
    /// When players were last sent a tick, or told that there is none.
    spoke_at: Duration,
    outputs: VecDeque<(ConnectionId, Output)>,
    forgets_losses: bool,
    gauges: Option<Box<Gauges>>,
    /// While unset, whoever says hello is told to try again.
    pub is_open: bool,
    /// While set, only those who resume a session are let in.
    pub is_full: bool,
}

impl Gateway {
    pub fn new(config: Config) -> Gateway {
        Gateway {
            connections: Connections::default(),
            mirror: Mirror::new(config.world.clone(), config.terrain.clone()),
            announcements: Announcements::default(),
            tick: None,
            tick_began: Duration::ZERO,
            round: Vec::new(),
            scratch: Scratch::default(),
            sources: Sources::default(),
            lingering: Vec::new(),
            has_new_chart: false,
            signposts: Signposts::default(),
            spoke_at: Duration::ZERO,
            outputs: VecDeque::new(),
            forgets_losses: false,
            gauges: None,
            is_open: true,
            is_full: false,
            config,
        }
    }

    /// Takes a new connection, unless all 65,536 places are taken.
    pub fn open(&mut self, now: Duration) -> Option<ConnectionId> {
        self.connections.add(Connection::new(now, self.config.world.tick_rate))
    }

    /// The transport has lost the connection.
    pub fn handle_drop(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.remove(id) else { return };
        if !matches!(connection.phase, Phase::Greeting) {
            let others = connection.tether.iter().flat_map(|tether| tether.unheard());
            for sim in others.chain([connection.sim]).collect::<BTreeSet<_>>() {
                self.sources.send(sim, ToSim::Dropped(id));
            }
        }
        if let Phase::Playing(viewer) = connection.phase {
            viewer.stop_watching(&mut self.mirror);
        }
    }

    /// Tells the client why, and ends its connection. Its session can be resumed.
    pub fn close(&mut self, id: ConnectionId, closed: Closed) {
        self.close_with(id, closed.reason, ServerControl::Closed(closed).encode());
    }

    pub fn close_all(&mut self, closed: &Closed) {
        for id in self.connections.ids_where(|_| true) {
            self.close(id, closed.clone());
        }
    }

    fn close_with(&mut self, id: ConnectionId, reason: CloseReason, control: Vec<u8>) {
        if self.connections.get(id).is_some() {
            self.outputs.extend([(id, Output::Control(control)), (id, Output::Close(reason))]);
            self.handle_drop(id);
        }
    }

    /// Closes silent connections. Call it a few times a second.
    pub fn handle_timeouts(&mut self, now: Duration) {
        self.keep_in_touch(now);
        self.tend_gauges(now);
        for id in self.connections.ids_where(|connection| connection.is_silent(now)) {
            self.close(id, Closed::new(CloseReason::Timeout, "nothing was heard from you"));
        }
    }

    /// While its transport is backed up a client is sent nothing, and what it is owed is merged.
    #[inline]
    pub fn set_congested(&mut self, id: ConnectionId, congested: bool) {
        if let Some(connection) = self.connections.get(id) {
            connection.congested = congested;
        }
    }

    pub fn set_overload(&mut self, overload: Overload) {
        self.mirror.overload = overload;
    }

    pub fn has_packets(&self) -> bool {
        !self.round.is_empty()
    }

    /// One client's packets for the newest tick. A congested client is named too, with none.
    #[inline]
    pub fn poll_packets(&mut self) -> Option<(ConnectionId, Packets<'_>)> {
        loop {
            let (_, index) = self.round.pop()?;
            // With thousands of clients none is still in the cache from the last tick.
            if let [.., (_, after_next), (_, next)] = self.round[..] {
                self.connections.prefetch(after_next);
                if let Some(viewer) = self.connections.viewer(next) {
                    viewer.prefetch();
                }
            }
            let Some((id, connection)) = self.connections.at(index) else { continue };
            if let Phase::Playing(viewer) = &mut connection.phase {
                // Unnamed, it is not even sent its transport's acks.
                if viewer.passes(&self.mirror) {
                    viewer.serve(None, &mut self.mirror, &mut self.scratch);
                    continue;
                }
                let sending = (!connection.congested).then_some(self.tick_began);
                viewer.serve(sending, &mut self.mirror, &mut self.scratch);
                if let Some(gauges) = &mut self.gauges {
                    gauges.count_sent(
                        self.spoke_at,
                        id,
                        self.scratch.packets(),
                        (viewer, &self.mirror),
                    );
                }
                return Some((id, self.scratch.packets()));
            }
        }
    }

    pub fn poll_output(&mut self) -> Option<(ConnectionId, Output)> {
        self.outputs.pop_front()
    }

    pub fn poll_bus(&mut self) -> Option<(SimId, Vec<u8>)> {
        self.mirror.drain_requests().for_each(|(sim, request)| self.sources.send(sim, request));
        self.sources.poll()
    }

    /// How many connections control an avatar.
    pub fn client_count(&self) -> usize {
        self.connections.playing().len()
    }

    /// Plants a bug, never sending again what was lost, to show that the simulator notices.
    #[doc(hidden)]
    pub fn plant_forgetting_of_losses(&mut self) {
        self.forgets_losses = true;
    }
}
