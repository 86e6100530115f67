//! All that happens in a storm: props come, move, change and go, and players' links misbehave.

use std::{collections::BTreeMap, time::Duration};

use throng_client::{CloseReason, Closed, Controls, Status, Value};
use throng_script::Brains;
use throng_server::Host;
use throng_space::{Body, Vec3};
use throng_wire::{EntityId, frame::Visibility, saved::Table, schema::Schema};

use super::economy;
use crate::{Ailment, Lab, Link, Props, bots::Behaviour};

/// Things happen within this distance of the world's centre.
pub const ARENA_M: f64 = 140.0;
/// The player whose link is perfect, so that the error bound can be checked on it.
pub const WITNESS: usize = 0;
const MAX_PLAYERS: usize = 12;

/// How many messages one session has been sent, and has sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub to_client: i64,
    pub to_sim: i64,
    /// How many of each may have gone down with a sim.
    pub excused: [i64; 2],
    pub has_seen_loss: bool,
    /// A sim was lost before the store had its account.
    pub is_doubtful: bool,
}

pub struct Mischief {
    props: Vec<EntityId>,
    /// Props that are moving, with how fast they turn.
    movers: Vec<(EntityId, f64)>,
    /// It is seen from anywhere.
    star: Option<EntityId>,
    pub counts: BTreeMap<EntityId, Counts>,
    tokens: BTreeMap<EntityId, String>,
}

impl Mischief {
    pub fn new(lab: &mut Lab) -> Mischief {
        lab.join(Link::default(), None);
        (0..lab.rng.usize(2..6)).for_each(|_| join(lab));
        Mischief::furnish(lab)
    }

    /// Kills the server, and has its players open their pages again.
    pub fn crash(&mut self, lab: &mut Lab) {
        let downtime = Duration::from_secs([0, 5, 5000][lab.rng.usize(..3)]);
        lab.restart(downtime).expect("what loaded once loads again");
        (0..lab.players.len()).for_each(|player| lab.rejoin(player));
        *self = Mischief::furnish(lab);
    }

    fn furnish(lab: &mut Lab) -> Mischief {
        let star = somewhere(lab);
        let prefab = lab.props.star;
        let star = any_sim(lab).and_then(|sim| sim.spawn(prefab, star).ok());
        let mut mischief = Mischief {
            props: Vec::new(),
            movers: Vec::new(),
            star,
            counts: BTreeMap::new(),
            tokens: BTreeMap::new(),
        };
        (0..lab.rng.usize(10..200)).for_each(|_| mischief.spawn(lab));
        mischief
    }

    pub fn tick(&mut self, lab: &mut Lab) {
        self.move_props(lab);
        for _ in 0..lab.rng.u8(..4) {
            self.disturb_a_prop(lab);
        }
        let player = lab.rng.usize(..lab.players.len());
        self.use_a_player(lab, player);
        self.change_who_sees_what(lab, player);
        economy::deal(lab, player);
        economy::trouble_the_store(lab);
        if lab.rng.u8(..100) == 0 {
            // A cluster takes no notice of scripts that are as they were.
            let mut code = throng_content::Code::clone(&lab.assembly.code);
            code.client.insert("saved.txt".into(), lab.now().as_millis().to_le_bytes().into());
            lab.reload(code.into()).expect("what loaded once loads again");
        }
        if player != WITNESS {
            trouble_a_player(lab, player);
        }
        lab.bus_is_lossy = lab.rng.f64() < if lab.bus_is_lossy { 0.6 } else { 0.004 };
    }

    /// Whatever has been sent so far may go down with a sim.
    pub fn excuse(&mut self, lab: &mut Lab) {
        for avatar in lab.players.iter().filter_map(|player| player.session.avatar()) {
            let counts = self.counts.entry(avatar).or_default();
            (counts.excused, counts.has_seen_loss) = ([counts.to_client, counts.to_sim], true);
            counts.is_doubtful |=
                lab.disk.store.get(Table::Accounts, avatar).is_ok_and(|it| it.is_none());
        }
    }

    /// A session that was lost with its sim and its gateway is replaced once its client is back.
    pub fn excuse_new_sessions(&mut self, lab: &Lab) {
        for session in lab.players.iter().map(|player| &player.session) {
            let Some((avatar, token)) = session.avatar().zip(session.token()) else { continue };
            let is_new = self.tokens.insert(avatar, token.into()).is_some_and(|old| old != token);
            if let Some(counts) =
                self.counts.get_mut(&avatar).filter(|it| is_new && it.has_seen_loss)
            {
                counts.excused = [counts.to_client, counts.to_sim];
            }
        }
    }

    /// Stops everything but the links' own faults.
    pub fn calm(&mut self, lab: &mut Lab) {
        // One that is between two sims just now is stopped on a later call.
        self.movers.clear();
        for prop in &self.props {
            stop(lab, *prop);
        }
        for player in &mut lab.players {
            (player.mind, player.brain, player.congested) = (None, None, false);
            player.session.set_controls(Controls::facing(1.0));
        }
        (lab.bus_is_lossy, lab.disk.ailment) = (false, Ailment::default());
    }

    fn change_who_sees_what(&mut self, lab: &mut Lab, player: usize) {
        use Visibility::*;
        let prop = lab.rng.choice(&self.props).copied();
        // A world's own scripts may count on their avatars' teams.
        let avatar =
            lab.players[player].session.avatar().filter(|_| lab.assembly.code.scripts.is_empty());
        let choices = [avatar, prop, prop, self.star];
        let Some(entity) = choices[lab.rng.usize(..choices.len())] else { return };
        let n = [Value::Int(lab.rng.i64(0..1000))];
        let (props, roll, pick) = (lab.props, lab.rng.u8(..12), lab.rng.usize(..6));
        let Some(Host { sim, .. }) = lab.host_of(entity) else { return };
        match roll {
            0 => {
                sim.set_visibility(entity, [Everyone, Everyone, InSight, Team, Owner, Nobody][pick])
            }
            1 | 2 => drop(sim.set(entity, Schema::TEAM, &[["red", "blue"][pick % 2].into()])),
            3 => drop(sim.remove(entity, Schema::TEAM)),
            4..7 => drop(sim.set(entity, props.badge, &n)),
            7..9 => drop(sim.emit(entity, props.flash, &n)),
            _ => {}
        }
    }

    fn spawn(&mut self, lab: &mut Lab) {
        let Props { barrel, pebble, target, .. } = lab.props;
        let (prefab, body) = ([barrel, barrel, pebble, target][lab.rng.usize(..4)], somewhere(lab));
        self.props.extend(any_sim(lab).and_then(|sim| sim.spawn(prefab, body).ok()));
    }

    fn move_props(&mut self, lab: &mut Lab) {
        let tick_s = 1.0 / f64::from(lab.assembly.sim.world.tick_rate);
        self.movers.retain(|&(prop, turn_per_s)| {
            let Some(mut body) = lab.body(prop) else { return false };
            let turn = throng_space::yaw::from_radians(turn_per_s * tick_s);
            (body.velocity, body.yaw) =
                (throng_space::yaw::rotate(body.velocity, turn), body.yaw.wrapping_add(turn));
            body.position = body.position + body.velocity * tick_s;
            place(lab, prop, body)
        });
    }

    /// What the sim refuses, such as a change to a prop that has gone, is simply not done.
    fn disturb_a_prop(&mut self, lab: &mut Lab) {
        let Some(&prop) = lab.rng.choice(&self.props) else { return self.spawn(lab) };
        let Props { weight, colour, secret, purse, scrolls, .. } = lab.props;
        let component = [weight, colour, secret, purse][lab.rng.usize(..4)];
        let (component, values) = match lab.rng.u8(..20) {
            0..3 => return self.spawn(lab),
            3..6 => {
                return self.props.retain(|other| {
                    *other != prop
                        || lab.host_of(prop).is_none_or(|it| it.sim.despawn(prop).is_err())
                });
            }
            6..10 => (component, Some(vec![Value::Int(lab.rng.i64(0..1000))])),
            10 | 11 => ([component, Schema::ATTACHMENT][lab.rng.usize(..2)], None),
            12 => {
                let text = "x".repeat(lab.rng.usize(..=usize::from(Props::SCROLL_BYTES)));
                (scrolls[lab.rng.usize(..2)], Some(vec![Value::Text(text)]))
            }
            13 => {
                let body = somewhere(lab);
                place(lab, prop, body);
                return;
            }
            14 => {
                let parent = lab.players[lab.rng.usize(..lab.players.len())].session.avatar();
                let offset = [0.5, 1.5, -0.25].map(Value::Number);
                (Schema::ATTACHMENT, Some([&[Value::Entity(parent)], &offset[..]].concat()))
            }
            _ => return self.launch(lab, prop),
        };
        let _ = lab.host_of(prop).map(|Host { sim, .. }| match values {
            Some(values) => sim.set(prop, component, &values),
            None => sim.remove(prop, component),
        });
    }

    fn launch(&mut self, lab: &mut Lab, prop: EntityId) {
        self.movers.retain(|(other, _)| *other != prop);
        let Some(mut body) = lab.body(prop) else { return };
        let speed = [0.05, 2.0, 12.0, 80.0][lab.rng.usize(..4)];
        let mut spread = || lab.rng.f64() * 2.0 - 1.0;
        body.grounded = spread() > -0.5;
        body.velocity =
            Vec3::new(spread(), if body.grounded { 0.0 } else { spread() }, spread()) * speed;
        self.movers.push((prop, 2.0 * spread()));
        place(lab, prop, body);
    }

    fn use_a_player(&mut self, lab: &mut Lab, player: usize) {
        let Some((avatar, host)) =
            lab.players[player].session.avatar().and_then(|it| Some((it, lab.owner(it)?)))
        else {
            return;
        };
        let counts = self.counts.entry(avatar).or_default();
        match lab.rng.u8(..40) {
            0..8 => {
                let sent = lab.hosts[host].sim.tell(
                    &[avatar],
                    avatar,
                    lab.props.counted,
                    &[Value::Int(counts.to_client)],
                );
                counts.to_client += i64::from(sent.is_ok());
            }
            8..16 => {
                let (now, count) = (
                    lab.players[player].clock(),
                    &lab.hosts[host].sim.world().schema.actions[lab.props.count.index()],
                );
                let sent = lab.players[player].session.act(
                    now,
                    &count.shape.name,
                    &[("n", Value::Int(counts.to_sim))],
                );
                counts.to_sim += i64::from(sent.is_ok());
            }
            16..20 => drop(lab.hosts[host].sim.set(
                avatar,
                lab.props.purse,
                &[Value::Int(lab.rng.i64(0..1000))],
            )),
            20 => {
                let body = somewhere(lab);
                drop(lab.hosts[host].sim.body(avatar).map(|old| {
                    lab.hosts[host].sim.teleport(avatar, Body { gait: old.gait, ..body })
                }));
            }
            _ if lab.players[player].mind.is_none() && lab.players[player].brain.is_none() => {
                let (bots, number) = (&lab.assembly.code.bots, lab.rng.u16(1..).into());
                // In a world with behaviours of its own, half of the players have one.
                let name = lab
                    .rng
                    .choice(Brains::names(bots).collect::<Vec<_>>())
                    .filter(|_| lab.rng.bool());
                match name.and_then(|name| {
                    Brains::load(bots, name, drop).and_then(|it| it.add(number)).ok()
                }) {
                    Some(brain) => lab.players[player].brain = Some(brain),
                    None => lab.players[player].set_behaviour(Some(Behaviour::Play), number),
                }
            }
            _ => {}
        }
    }
}

fn trouble_a_player(lab: &mut Lab, index: usize) {
    let (now, roll) = (lab.now(), lab.rng.u8(..150));
    let (link, pause) = (random_link(lab), Duration::from_millis(lab.rng.u64(..14_000)));
    let (count, player) = (lab.players.len(), &mut lab.players[index]);
    match roll {
        0 | 1 => lab.cut(index, roll == 0),
        2 => player.frozen_until = now + pause,
        3 | 4 => player.link = link,
        5 => player.congested = true,
        6 if *player.session.status() == Status::Playing => {
            player.session.close(Closed::new(CloseReason::Left, ""))
        }
        7 if count < MAX_PLAYERS => join(lab),
        8..40 => player.congested = false,
        _ => {}
    }
}

fn join(lab: &mut Lab) {
    let link = random_link(lab);
    let player = lab.join(link, None);
    lab.players[player].clock_rate = 0.998 + 0.004 * lab.rng.f64();
    lab.players[player].frame = Duration::from_millis([0, 16, 100][lab.rng.usize(..3)]);
}

fn random_link(lab: &mut Lab) -> Link {
    let mut one_of = |values: [f64; 4]| values[lab.rng.usize(..4)];
    Link {
        megabits_per_s: None,
        round_trip: Duration::from_secs_f64(one_of([0.002, 0.06, 0.25, 0.6])),
        jitter: Duration::from_secs_f64(one_of([0.0, 0.005, 0.02, 0.12])),
        loss: one_of([0.0, 0.02, 0.1, 0.25]),
        duplication: one_of([0.0, 0.0, 0.02, 0.2]),
        straggling: one_of([0.0, 0.0, 0.02, 0.1]),
    }
}

fn somewhere(lab: &mut Lab) -> Body {
    let (min, max) = (lab.terrain().min_m(), lab.terrain().max_m());
    let [x, z] = [0, 1].map(|axis| {
        ((min[axis] + max[axis]) / 2.0 + (lab.rng.f64() * 2.0 - 1.0) * ARENA_M)
            .clamp(min[axis], max[axis])
    });
    let yaw = lab.rng.u16(..);
    Body::standing(lab.terrain(), x, z, yaw)
}

fn any_sim(lab: &mut Lab) -> Option<&mut throng_sim::Sim> {
    let world = lab.live_hosts().filter(|(_, host)| host.assembly.sim.berth.charter.is_none());
    let all: Vec<_> = world.map(|(index, _)| index).collect();
    lab.rng.choice(all).map(|index| &mut lab.hosts[index].sim)
}

fn place(lab: &mut Lab, prop: EntityId, body: Body) -> bool {
    lab.host_of(prop).is_some_and(|host| host.sim.place(prop, body).is_ok())
}

fn stop(lab: &mut Lab, prop: EntityId) {
    if let Some(body) = lab.body(prop).filter(|body| body.velocity != Vec3::ZERO) {
        place(lab, prop, Body { velocity: Vec3::ZERO, ..body });
    }
}
