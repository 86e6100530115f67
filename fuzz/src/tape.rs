//! A short game between two honest players, taped for seeds. It is the same on every run.

use throng_client::{Controls, Status, Value, internal::Session};
use throng_wire::{ConnectionId, stream::Channel};

use crate::{Stage, tagged};

const MAX_JOINING_TICKS: usize = 20;
const PLAYING_TICKS: usize = 12;

/// The tags of the steps in a tape, and so in the inputs that are made of one.
pub mod step {
    pub const PACKET: u8 = 0;
    pub const CONTROL: u8 = 1;
    pub const BUS: u8 = 2;
    pub const TICK: u8 = 3;
    pub const RECONNECT: u8 = 4;
    /// Stands for all of a tape's opening, so that mutations fall on what comes after.
    pub const OPENING: u8 = 5;
}

/// Each run of steps is in two: until the second player is welcomed, and from then on.
#[derive(Default)]
pub struct Tape {
    /// From and to the second player.
    pub from_client: [Vec<Vec<u8>>; 2],
    pub to_client: [Vec<Vec<u8>>; 2],
    pub from_sim: [Vec<Vec<u8>>; 2],
}

impl Tape {
    /// The second player tries every action, the engine's own too, while the first runs about.
    pub fn record(stage: &mut Stage) -> Tape {
        let mut tape = Tape::default();
        stage.join("Ada", None);
        let id = stage.join("Bo", None);
        let is_in = |stage: &Stage| *stage.players[1].1.status() == Status::Playing;
        for _ in 0..MAX_JOINING_TICKS {
            if !is_in(stage) {
                tape.add_tick(stage, id, 0);
            }
        }
        assert!(is_in(stage), "an honest player is let in");
        for tick in 0..PLAYING_TICKS {
            stage.players[0].1.set_controls(Controls::sprinting(tick as f64));
            stage.players[1].1.set_controls(Controls::sprinting(1.0));
            if tick == PLAYING_TICKS / 2 {
                try_every_action(&mut stage.players[1].1, stage.now);
            }
            tape.add_tick(stage, id, 1);
        }
        tape
    }

    fn add_tick(&mut self, stage: &mut Stage, id: ConnectionId, half: usize) {
        let traffic = stage.tick();
        let own = |(its, channel, bytes): (ConnectionId, Channel, Vec<u8>)| {
            let tag = if channel == Channel::Packet { step::PACKET } else { step::CONTROL };
            (its == id).then(|| tagged(tag, bytes))
        };
        self.from_client[half].extend(traffic.from_clients.into_iter().filter_map(own));
        self.to_client[half].extend(traffic.to_clients.into_iter().filter_map(own));
        self.from_sim[half].extend(traffic.from_sim.into_iter().map(|it| tagged(step::BUS, it)));
        for steps in [&mut self.from_client, &mut self.to_client, &mut self.from_sim] {
            steps[half].push(vec![step::TICK]);
        }
    }
}

fn try_every_action(session: &mut Session, now: std::time::Duration) {
    let actions = session.world().unwrap().schema.actions.clone();
    for action in &actions {
        let fields: Vec<(&str, Value)> =
            action.shape.fields.iter().map(|it| (it.name.as_str(), it.kind.zero())).collect();
        session.act_unready(now, &action.shape.name, &fields).unwrap();
    }
}
