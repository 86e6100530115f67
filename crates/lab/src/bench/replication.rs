//! The replication benchmark: the sim and the gateway that `throng run` uses, without sockets.
//!
//! Timed: input packets and acks, the bus both ways, writing the avatars' bodies, dead reckoning,
//! frames, the mirror, interest and packing. Not timed: choosing where avatars go, and clients.

use std::{cell::Cell, error::Error, time::Duration};

use serde::Serialize;
use throng_client::internal::Session;
use throng_content::World;
use throng_gateway::{Gateway, Output};
use throng_server::{Assembly, entity_id_at};
use throng_sim::{
    ErrorBound, Event, Sim,
    game::{Fault, Field, Game, PrefabOptions},
};
use throng_space::{Body, yaw};
use throng_wire::{
    ComponentId, ConnectionId, EntityId, PrefabId, Value,
    bits::BitWriter,
    chart::GatewayId,
    control::{ClientControl, Hello},
    input::{Ack, Input, InputPacket},
    schema::{Audience, BodyKind},
    stream::Channel,
};

use super::{
    scenario::{Cast, Scenario},
    usage,
};
use crate::percentiles::Percentiles;

pub const TICK_RATE: u8 = 20;
const WARM_UP_TICKS: u32 = 40;
/// How many clients of a synthetic scenario are real ones. In a trace all are.
const SAMPLED_CLIENTS: usize = 16;
/// A client may lack what is in its view for this long after it joins.
const JOINING_TICKS: u32 = 5;

#[derive(Clone, Debug)]
pub struct Plan {
    pub scenario: Scenario,
    /// After the warm-up. A trace runs for as long as it is.
    pub ticks: u32,
    pub exact: bool,
    /// Holds clients to the default byte budget.
    pub budget: bool,
    /// Seeded hills in place of level ground.
    pub hills: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub scenario: &'static str,
    pub clients: usize,
    pub ticks: u32,
    pub cpu_ms_per_tick: f64,
    pub bytes_per_client_per_s: f64,
    pub error_m_p50: Option<f64>,
    pub error_m_p99: Option<f64>,
    pub error_m_max: Option<f64>,
    pub yaw_error_degrees_p50: Option<f64>,
    pub yaw_error_degrees_p99: Option<f64>,
    pub positions_checked: u64,
    /// Positions that were too far off, and entities in range that a client lacked.
    pub bound_violations: u64,
    pub visible_mean: f64,
    pub peak_rss_mb: Option<f64>,
}

struct Client {
    connection: ConnectionId,
    avatar: Option<EntityId>,
    age_ticks: u32,
    ack: Option<Ack>,
    /// A real client, if it is sampled. The others only acknowledge.
    session: Option<Box<Session>>,
}

struct Bench {
    sim: Sim,
    gateway: Gateway,
    avatar: PrefabId,
    health: ComponentId,
    /// By their number in the cast.
    clients: Vec<Option<Client>>,
    number_by_connection: Vec<usize>,
    now: Duration,
    cpu: Duration,
    bytes: usize,
}

struct Tally {
    errors_m: Percentiles,
    yaw_errors_degrees: Percentiles,
    client_ticks: usize,
    views: usize,
    visible: usize,
    checked: u64,
    violations: u64,
}

/// `progress` is told the ticks done and the ticks in all.
pub fn replication(
    plan: &Plan,
    mut progress: impl FnMut(u32, u32),
) -> Result<Report, Box<dyn Error>> {
    let (world, scenario) = (world_for(plan)?, &plan.scenario);
    let mut assembly = Assembly::new(&world, None);
    assembly.sim.first_id = entity_id_at(std::time::SystemTime::now());
    assembly.gateway.budget_bytes_per_s.take_if(|_| !plan.budget);
    let (bound, mut bench) = (assembly.sim.bound, Bench::new(assembly, scenario.clients())?);
    let (ticks, sample_every) = match scenario {
        Scenario::Trace(trace) => ((trace.seconds() * f64::from(TICK_RATE)) as u32 + 1, 1),
        _ => (WARM_UP_TICKS + plan.ticks, scenario.clients().div_ceil(SAMPLED_CLIENTS)),
    };
    // A trace too short for a warm-up is measured whole.
    let is_short_trace = matches!(scenario, Scenario::Trace(_)) && ticks <= 2 * WARM_UP_TICKS;
    let warm_up = if is_short_trace { 0 } else { WARM_UP_TICKS };
    let mut cast = Cast::new(scenario, &world.terrain);
    let (errors_m, yaw_errors_degrees) = (Percentiles::new(1e-4), Percentiles::new(0.1));
    let mut tally = Tally {
        errors_m,
        yaw_errors_degrees,
        client_ticks: 0,
        views: 0,
        visible: 0,
        checked: 0,
        violations: 0,
    };
    for tick in 0..ticks {
        if tick == warm_up {
            (bench.cpu, bench.bytes, tally.client_ticks) = (Duration::ZERO, 0, 0);
        }
        cast.step();
        bench.join_and_leave(&cast.bodies, sample_every, &world)?;
        bench.tick(&cast.bodies)?;
        if tick >= warm_up || matches!(scenario, Scenario::Trace(_)) {
            bench.check(&cast.bodies, bound, scenario.view_m().into(), &mut tally);
        }
        tally.client_ticks += cast.bodies.iter().flatten().count();
        progress(tick + 1, ticks);
    }
    Ok(Report {
        scenario: scenario.name(),
        clients: scenario.clients(),
        ticks: ticks - warm_up,
        cpu_ms_per_tick: bench.cpu.as_secs_f64() * 1000.0 / f64::from(ticks - warm_up),
        bytes_per_client_per_s: bench.bytes as f64 * f64::from(TICK_RATE)
            / tally.client_ticks.max(1) as f64,
        error_m_p50: tally.errors_m.at(0.5),
        error_m_p99: tally.errors_m.at(0.99),
        error_m_max: tally.errors_m.at(1.0),
        yaw_error_degrees_p50: tally.yaw_errors_degrees.at(0.5),
        yaw_error_degrees_p99: tally.yaw_errors_degrees.at(0.99),
        positions_checked: tally.checked,
        bound_violations: tally.violations,
        visible_mean: tally.visible as f64 / tally.views.max(1) as f64,
        peak_rss_mb: usage::peak_rss_mb(std::process::id()),
    })
}

fn world_for(plan: &Plan) -> Result<World, Box<dyn Error>> {
    let mut world = World::on(plan.scenario.terrain(plan.hills)?);
    let settings = &mut world.settings;
    (settings.world.tick_rate, settings.world.view_m) = (TICK_RATE, plan.scenario.view_m());
    (settings.replication.exact, settings.players.max) = (plan.exact, u32::MAX);
    Ok(world)
}

impl Bench {
    /// The workload's avatars have health and nothing else, and no handlers run.
    fn new(assembly: Assembly, clients: usize) -> Result<Bench, Fault> {
        let declared = Cell::new((PrefabId(0), ComponentId(0)));
        let (sim, _) = Game::start(assembly.sim, &Default::default(), &|rules| {
            let health = rules.component(
                "Health",
                [("points", Field::int(0, u16::MAX.into()))],
                Audience::Everyone,
            )?;
            let avatar = PrefabOptions::new().body(BodyKind::Avatar).bumps(false);
            rules.prefab("Avatar", avatar).map(|avatar| declared.set((avatar, health)))
        })?;
        Ok(Bench {
            sim,
            gateway: Gateway::new(assembly.gateway),
            avatar: declared.get().0,
            health: declared.get().1,
            clients: (0..clients).map(|_| None).collect(),
            number_by_connection: vec![0; clients],
            now: Duration::ZERO,
            cpu: Duration::ZERO,
            bytes: 0,
        })
    }

    fn join_and_leave(
        &mut self,
        bodies: &[Option<Body>],
        sample_every: usize,
        world: &World,
    ) -> Result<(), &'static str> {
        for (number, (client, body)) in self.clients.iter_mut().zip(bodies).enumerate() {
            if let Some(gone) = client.take_if(|_| body.is_none()) {
                self.gateway.handle(
                    self.now,
                    gone.connection,
                    Channel::Control,
                    &ClientControl::Goodbye.encode(),
                );
            }
            if client.is_none() && body.is_some() {
                let connection =
                    self.gateway.open(self.now).ok_or("more than 65,536 clients at once")?;
                let hello =
                    ClientControl::Hello(Hello { name: number.to_string(), ..Hello::default() });
                self.gateway.handle(self.now, connection, Channel::Control, &hello.encode());
                let mut session =
                    number.is_multiple_of(sample_every).then(|| Box::new(Session::new("", None)));
                if let Some(session) = &mut session {
                    session.open(self.now, world.terrain.clone());
                }
                self.number_by_connection[usize::from(connection.index)] = number;
                *client =
                    Some(Client { connection, avatar: None, age_ticks: 0, ack: None, session });
            }
        }
        Ok(())
    }

    fn tick(&mut self, bodies: &[Option<Body>]) -> Result<(), Box<dyn Error>> {
        self.now += Duration::from_secs(1) / u32::from(TICK_RATE);
        let (inputs, ends) = self.write_inputs(bodies);

        let began = usage::cpu_time();
        let mut start = 0;
        for &(connection, end) in &ends {
            self.gateway.handle(
                self.now,
                connection,
                Channel::Packet,
                &inputs.as_bytes()[start..end],
            );
            start = end;
        }
        if let Some((_, message)) = self.gateway.poll_bus() {
            self.sim.handle_bus(GatewayId::default(), &message)?;
        }
        self.cpu += usage::cpu_time() - began;

        // The motor runs, and the workload's own movement then replaces what it did.
        self.sim.advance();
        self.embody_newcomers()?;
        let avatars = self
            .clients
            .iter()
            .zip(bodies)
            .filter_map(|(client, body)| Some((client.as_ref()?.avatar?, (*body)?)));
        let avatars: Vec<_> = avatars.collect();
        let mut sent = Vec::with_capacity(2 * avatars.len());
        let mut sampled = Vec::new();
        let is_sampled = |number: &usize| {
            self.clients[*number].as_ref().is_some_and(|client| client.session.is_some())
        };
        let is_sampled: Vec<_> = self.number_by_connection.iter().map(is_sampled).collect();

        let began = usage::cpu_time();
        for &(avatar, body) in &avatars {
            self.sim.place(avatar, body)?;
        }
        self.sim.publish();
        while let Some((_, message)) = self.sim.poll_bus() {
            self.gateway.handle_bus(self.now, Default::default(), self.now, message)?;
        }
        while let Some((connection, packets)) = self.gateway.poll_packets() {
            for packet in packets {
                self.bytes += packet.len();
                sent.push((connection.index, u16::from_le_bytes([packet[0], packet[1]])));
                if is_sampled[usize::from(connection.index)] {
                    sampled.push((connection.index, packet.to_vec()));
                }
            }
        }
        self.cpu += usage::cpu_time() - began;

        self.deliver(sent, sampled);
        Ok(())
    }

    /// An input packet from every client, end to end.
    fn write_inputs(&self, bodies: &[Option<Body>]) -> (BitWriter, Vec<(ConnectionId, usize)>) {
        let (mut writer, mut ends, tick) = (BitWriter::default(), Vec::new(), self.sim.tick() + 1);
        for (client, body) in self.clients.iter().zip(bodies) {
            let (Some(client), Some(body)) = (client, body) else { continue };
            let input =
                Input { yaw: body.yaw, forward: 127, buttons: Input::SPRINT, ..Input::default() };
            InputPacket::new(tick.0 as u8, client.ack, tick.0 as u16, [input]).write(&mut writer);
            writer.align();
            ends.push((client.connection, writer.as_bytes().len()));
        }
        (writer, ends)
    }

    fn embody_newcomers(&mut self) -> Result<(), Box<dyn Error>> {
        while let Some(Event::Left { avatar }) = self.sim.poll_event() {
            self.sim.despawn(avatar)?;
        }
        for arrival in self.sim.take_arrivals() {
            let avatar = self.sim.spawn(self.avatar, Body::default())?;
            self.sim.set(avatar, self.health, &[Value::Int(100)])?;
            if let Some(client) = &mut self.clients[arrival.hello.name.parse::<usize>()?] {
                client.avatar = Some(avatar);
            }
            self.sim.welcome(arrival, avatar, None);
        }
        Ok(())
    }

    fn deliver(&mut self, sent: Vec<(u16, u16)>, sampled: Vec<(u16, Vec<u8>)>) {
        let number_of = |index: u16| self.number_by_connection[usize::from(index)];
        let mut deliveries = Vec::new();
        while let Some((connection, output)) = self.gateway.poll_output() {
            if let Output::Control(control) = output {
                self.bytes += control.len();
                deliveries.push((number_of(connection.index), Channel::Control, control));
            }
        }
        deliveries.extend(
            sampled.into_iter().map(|(index, packet)| (number_of(index), Channel::Packet, packet)),
        );
        for (number, channel, bytes) in deliveries {
            if let Some(session) =
                self.clients[number].as_mut().and_then(|client| client.session.as_mut())
            {
                session.handle(self.now, channel, &bytes);
                session.take_events();
            }
        }
        for (index, sequence) in sent {
            if let Some(client) = &mut self.clients[number_of(index)] {
                client.ack = Ack::after(client.ack, sequence);
            }
        }
        self.clients.iter_mut().flatten().for_each(|client| client.age_ticks += 1);
    }

    /// Compares every real client's mirror with the truth.
    fn check(&self, bodies: &[Option<Body>], bound: ErrorBound, view_m: f64, tally: &mut Tally) {
        let present = || {
            self.clients
                .iter()
                .zip(bodies)
                .filter_map(|(client, body)| Some((client.as_ref()?, body.as_ref()?)))
        };
        for (viewer, eye) in present() {
            let Some(session) = &viewer.session else { continue };
            (tally.views, tally.visible) =
                (tally.views + 1, tally.visible + session.entity_count());
            for (other, truth) in present().filter(|(other, _)| other.avatar != viewer.avatar) {
                let distance_m = (truth.position - eye.position).length();
                match other.avatar.and_then(|avatar| session.reckoned_pose(avatar)) {
                    Some(shown) => {
                        let error_m = (shown.position - truth.position).length();
                        tally.errors_m.add(error_m);
                        let turn = yaw::from_radians(shown.yaw).wrapping_sub(truth.yaw) as i16;
                        tally
                            .yaw_errors_degrees
                            .add(yaw::to_radians(turn.unsigned_abs()).to_degrees());
                        tally.checked += 1;
                        tally.violations += u64::from(error_m > bound.at(distance_m));
                    }
                    None => {
                        tally.violations +=
                            u64::from(distance_m <= view_m && viewer.age_ticks > JOINING_TICKS)
                    }
                }
            }
        }
    }
}
