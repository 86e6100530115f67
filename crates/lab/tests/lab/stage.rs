//! What the stories in these tests are told with. Player 0 is the one that they are about.

use std::time::Duration;

use throng_client::{Status, Value, internal::Session};
use throng_content::World;
use throng_lab::{Lab, Link, simulator::mirror_faults};
use throng_server::Assembly;
use throng_space::{Body, Terrain, Vec3};
use throng_wire::{ComponentId, EntityId, stream::Channel};

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn hills() -> World {
    World::on(throng_content::hills(1, [0.0; 2], 400.0, None).unwrap())
}

pub fn link(round_trip_ms: u64, loss: f64) -> Link {
    Link { round_trip: Duration::from_millis(round_trip_ms), loss, ..Link::default() }
}

pub trait Stage: Sized {
    fn on(world: &World, link: Link, adjust: impl FnOnce(&mut Assembly)) -> Self;
    fn with(adjust: impl FnOnce(&mut Assembly)) -> Self {
        Self::on(&World::on(Terrain::flat([0.0; 2], 1000.0).unwrap()), Link::default(), adjust)
    }
    fn with_one_client() -> Self {
        Self::with(|_| {})
    }
    fn add_player(&mut self) -> usize;
    fn client(&mut self) -> &mut Session;
    fn avatar(&self) -> EntityId;
    fn eye(&self) -> Vec3;
    fn spawn_at(&mut self, east_m: f64) -> EntityId;
    fn spawn_in_view(&mut self) -> EntityId;
    fn nudge(&mut self, entity: EntityId, east_m: f64);
    fn set_number(&mut self, entity: EntityId, component: ComponentId, n: i64);
    fn number(&self, entity: EntityId, component: &str) -> Option<i64>;
    fn drawn(&self, entity: EntityId) -> Option<Vec3>;
    fn hold_next_packet(&mut self, act: impl FnOnce(&mut Self)) -> Vec<u8>;
    fn deliver(&mut self, packet: &[u8]);
    fn settle(&mut self);
}

impl Stage for Lab {
    /// Avatars appear within a metre of the centre.
    fn on(world: &World, link: Link, adjust: impl FnOnce(&mut Assembly)) -> Lab {
        let mut lab = Lab::new(world, 2, 7, |assembly| {
            assembly.sim.spawn_radius_m = Some(1.0);
            adjust(assembly);
        });
        lab.join(link, None);
        lab.run(seconds(1.0) + 8 * link.round_trip);
        assert_eq!(lab.client().status(), &Status::Playing);
        lab
    }

    fn add_player(&mut self) -> usize {
        let player = self.join(Link::default(), None);
        self.run(seconds(1.0));
        player
    }

    fn client(&mut self) -> &mut Session {
        &mut self.players[0].session
    }

    fn avatar(&self) -> EntityId {
        self.players[0].session.avatar().unwrap()
    }

    fn eye(&self) -> Vec3 {
        self.body(self.avatar()).unwrap().position
    }

    fn spawn_at(&mut self, east_m: f64) -> EntityId {
        let body = Body::standing(self.terrain(), self.eye().x + east_m, self.eye().z, 0);
        self.hosts[0].sim.spawn(self.props.barrel, body).unwrap()
    }

    fn spawn_in_view(&mut self) -> EntityId {
        let barrel = self.spawn_at(5.0);
        self.settle();
        barrel
    }

    fn nudge(&mut self, entity: EntityId, east_m: f64) {
        let mut body = self.body(entity).unwrap();
        body.position.x += east_m;
        self.hosts[0].sim.place(entity, body).unwrap();
    }

    fn set_number(&mut self, entity: EntityId, component: ComponentId, n: i64) {
        self.hosts[0].sim.set(entity, component, &[Value::Int(n)]).unwrap();
    }

    fn number(&self, entity: EntityId, component: &str) -> Option<i64> {
        match self.players[0].session.entity(entity)?.get(component, "n")? {
            Value::Int(n) => Some(*n),
            other => panic!("{other:?}"),
        }
    }

    fn drawn(&self, entity: EntityId) -> Option<Vec3> {
        Some(self.players[0].session.pose(self.players[0].clock(), entity)?.position)
    }

    /// Keeps from the client the packet that tells of what `act` does.
    fn hold_next_packet(&mut self, act: impl FnOnce(&mut Lab)) -> Vec<u8> {
        act(self);
        self.players[0].link.loss = 1.0;
        self.run_tick();
        self.players[0].link.loss = 0.0;
        self.sent.iter().find(|sent| sent.player == 0).unwrap().bytes.clone()
    }

    fn deliver(&mut self, packet: &[u8]) {
        let now = self.players[0].clock();
        self.client().handle(now, Channel::Packet, packet);
    }

    /// Lets a second pass, by when the client's mirror must be right.
    fn settle(&mut self) {
        self.run(seconds(1.0));
        assert_eq!(mirror_faults(self, 0), [""; 0]);
    }
}
