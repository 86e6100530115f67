//! A sim, a gateway, a store and honest clients, with all that passes between them laid open.

use std::time::Duration;

use throng_client::internal::Session;
use throng_gateway::{Gateway, Output};
use throng_server::{Assembly, Host, Surveyor};
use throng_store::Store;
use throng_wire::{
    ConnectionId,
    chart::{GatewayId, Peer},
    stream::Channel,
};

use crate::WORLD;

/// At the rate in the world's `world.toml`.
pub const TICK: Duration = Duration::from_millis(100);

pub struct Stage {
    pub host: Host,
    pub gateway: Gateway,
    pub store: Box<dyn Store>,
    pub players: Vec<(ConnectionId, Session)>,
    pub now: Duration,
    surveyor: Surveyor,
}

/// What was sent on one tick.
#[derive(Default)]
pub struct Traffic {
    pub from_clients: Vec<(ConnectionId, Channel, Vec<u8>)>,
    pub from_sim: Vec<Vec<u8>>,
    pub to_clients: Vec<(ConnectionId, Channel, Vec<u8>)>,
}

impl Stage {
    pub fn fresh() -> Stage {
        Stage::on(throng_store::Address::Memory.open().unwrap()).expect("the world starts")
    }

    /// Nothing if a server would refuse what the store holds.
    pub fn on(mut store: Box<dyn Store>) -> Option<Stage> {
        let (assembly, opening) =
            (Assembly::new(&WORLD, None), throng_store::claim(&mut *store).ok()?);
        let (gateway, surveyor) = (Gateway::new(assembly.gateway.clone()), assembly.surveyor());
        let host = Host::start(assembly, &opening, None).ok()?;
        Some(Stage { host, gateway, store, players: Vec::new(), now: Duration::ZERO, surveyor })
    }

    pub fn join(&mut self, name: &str, login: Option<String>) -> ConnectionId {
        let (id, mut session) = (self.gateway.open(self.now).unwrap(), Session::new(name, None));
        session.set_login(login);
        session.open(self.now, WORLD.terrain.clone());
        self.players.push((id, session));
        id
    }

    pub fn tick(&mut self) -> Traffic {
        let mut traffic = Traffic::default();
        self.now += TICK;
        self.hear_clients(&mut traffic);
        self.run_sim(&mut traffic);
        self.tell_clients(&mut traffic);
        traffic
    }

    pub fn save_all(&mut self) {
        while !self.host.game.save_all(&mut self.host.sim) {
            self.serve_sim();
        }
    }

    fn hear_clients(&mut self, traffic: &mut Traffic) {
        for (id, session) in &mut self.players {
            if let Some(need) = session.poll_need() {
                let loaded = need.load(|blob| {
                    let bytes = self.surveyor.blob(&mut *self.store, blob.hash);
                    bytes.ok().flatten().map(|it| it.to_vec())
                });
                session.handle_loaded(&need, loaded.ok());
            }
            while let Some((channel, bytes)) = session.poll(self.now) {
                self.gateway.handle(self.now, *id, channel, bytes);
                traffic.from_clients.push((*id, channel, bytes.to_vec()));
            }
        }
        self.gateway.handle_timeouts(self.now);
    }

    fn run_sim(&mut self, traffic: &mut Traffic) {
        let sim = self.host.id();
        while let Some((_, message)) = self.gateway.poll_bus() {
            let outcome =
                self.host.sim.handle_bus(GatewayId { node: sim.node, index: 0 }, &message);
            outcome.expect("a gateway passes on only what a sim can read");
        }
        self.serve_sim();
        let now_ms = self.host.assembly.sim.now_ms + self.now.as_millis() as i64;
        self.host.play(now_ms);
        self.serve_sim();
        self.host.publish();
        while let Some(post) = self.host.poll() {
            if let Peer::Gateway(_) = post.to {
                traffic.from_sim.push(post.bytes.clone());
                let outcome = self.gateway.handle_bus(self.now, sim, self.now, post.bytes);
                outcome.expect("a sim sends only what a gateway can read");
            }
        }
    }

    fn serve_sim(&mut self) {
        while let Some(request) = self.host.game.poll_store() {
            self.host.game.handle_store(throng_store::serve(&mut *self.store, &request));
        }
        while let Some(item) = self.host.game.poll_survey()
            && let Ok(surveyed) = self.surveyor.survey(&mut *self.store, &WORLD.code.content, &item)
        {
            self.host.game.handle_survey(item, surveyed);
        }
    }

    fn tell_clients(&mut self, traffic: &mut Traffic) {
        while let Some((id, output)) = self.gateway.poll_output() {
            if let Output::Control(control) = output {
                traffic.to_clients.push((id, Channel::Control, control));
            }
        }
        while let Some((id, packets)) = self.gateway.poll_packets() {
            traffic.to_clients.extend(packets.map(|it| (id, Channel::Packet, it.to_vec())));
        }
        for (to, channel, bytes) in &traffic.to_clients {
            if let Some((_, session)) = self.players.iter_mut().find(|(id, _)| id == to) {
                session.handle(self.now, *channel, bytes);
            }
        }
    }
}
