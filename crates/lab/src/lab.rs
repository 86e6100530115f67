//! The lab: sims, gateways, a store and real clients in one thread and virtual time.

use std::{cell::Cell, rc::Rc, sync::Arc, time::Duration};

use fastrand::Rng;
use rustc_hash::FxHashMap;
use throng_client::{Status, internal::Session};
use throng_cluster::Post;
use throng_content::{Code, Problem, World};
use throng_gateway::{Gateway, Output};
use throng_server::{Assembly, Epilogue, Host, Native};
use throng_sim::game::{Fault, Notice};
use throng_space::Terrain;
use throng_wire::{
    ConnectionId, Tick,
    bus::tick_of,
    chart::{GatewayId, Peer},
    stream::Channel,
};

use crate::{
    Disk, Link, Node, Player, Props,
    bench::usage::cpu_time,
    cluster::Bus,
    network::{Cargo, Pipe},
    player::Line,
    props::Counted,
};

pub(crate) const STEP: Duration = Duration::from_millis(1);
pub(crate) const SOUND: &str = "Throng's own parts understand each other";
/// Every run crosses the wrap of the tick in its first seconds.
const FIRST_TICK: Tick = Tick(u32::MAX - 50);

/// A state packet as a gateway handed it over.
#[derive(Clone, Debug)]
pub struct Sent {
    pub player: usize,
    pub connection: (usize, ConnectionId),
    pub bytes: Vec<u8>,
}

/// What a lab's world runs on.
#[derive(Clone)]
pub struct Deployment {
    /// More than one are joined by a bus, and hold leases.
    pub nodes: usize,
    /// On each node.
    pub sims: u16,
    pub gateways: usize,
    /// Every entity changes owner on every tick.
    pub is_restless: bool,
    /// More declarations, after the world's and the props'.
    pub epilogue: Option<Epilogue>,
}

impl Deployment {
    pub fn lone(gateways: usize) -> Deployment {
        Deployment { nodes: 1, sims: 1, gateways, is_restless: false, epilogue: None }
    }

    pub fn cluster(nodes: usize) -> Deployment {
        Deployment { nodes, ..Deployment::lone(1) }
    }

    /// With three, two entities are together on some ticks and apart on others.
    pub fn restless() -> Deployment {
        Deployment { sims: 3, is_restless: true, ..Deployment::lone(1) }
    }
}

pub struct Lab {
    /// In the order in which they started.
    pub hosts: Vec<Host>,
    /// A lone sim needs none.
    pub nodes: Vec<Node>,
    pub bus: Bus,
    pub deployment: Deployment,
    pub(crate) epilogue: Epilogue,
    pub gateways: Vec<Gateway>,
    pub players: Vec<Player>,
    pub disk: Disk,
    pub props: Props,
    pub assembly: Assembly,
    pub rng: Rng,
    /// All that the game and the players' behaviours have reported.
    pub notices: Vec<Notice>,
    pub counted: Counted,
    /// The newest tick's packets.
    pub sent: Vec<Sent>,
    /// While set, the bus loses each tick's state.
    pub bus_is_lossy: bool,
    /// If set, it is given the processor's time that the players' clients use.
    clients_time: Option<Duration>,
    /// While set, the rules are loaded afresh before each tick.
    pub rebuilds: bool,
    /// Connections that their players have left, with what is still on its way to the gateway.
    abandoned: Vec<Line>,
    /// The player that last had each.
    by_connection: FxHashMap<(usize, ConnectionId), usize>,
    pub(crate) now: Duration,
    ticks: u32,
    has_ticked: bool,
}

impl Lab {
    /// `adjust` may change what the world's settings gave.
    pub fn new(
        world: &World,
        gateways: usize,
        seed: u64,
        adjust: impl FnOnce(&mut Assembly),
    ) -> Lab {
        Lab::try_new(world, None, Deployment::lone(gateways), seed, adjust)
            .unwrap_or_else(|problem| panic!("{problem}"))
    }

    /// Fails if the world's rules do not load.
    pub fn try_new(
        world: &World,
        native: Option<Native>,
        deployment: Deployment,
        seed: u64,
        adjust: impl FnOnce(&mut Assembly),
    ) -> Result<Lab, Problem> {
        let mut assembly = Assembly::new(world, native);
        assembly.sim.first_tick = FIRST_TICK;
        // Ids that a JavaScript number could not hold.
        assembly.sim.first_id.0 = 1 << 60;
        adjust(&mut assembly);
        let (counted, props) = (Counted::default(), Rc::new(Cell::new(None)));
        let (log, declared, more) = (counted.clone(), props.clone(), deployment.epilogue.clone());
        let epilogue: Epilogue = Rc::new(move |rules| {
            declared.set(Some(Props::declare(rules, &log)?));
            more.as_ref().map_or(Ok(()), |more| more(rules))
        });
        let mut disk = Disk::new(assembly.surveyor());
        let host = Host::start(assembly.clone(), &disk.claim(), Some(epilogue.clone()))?;
        let gateways = 0..deployment.nodes * deployment.gateways;
        let mut lab = Lab {
            hosts: vec![host],
            nodes: Vec::new(),
            bus: Bus::default(),
            gateways: gateways.map(|_| Gateway::new(assembly.gateway.clone())).collect(),
            deployment,
            epilogue,
            players: Vec::new(),
            disk,
            props: props.get().expect("the rules loaded"),
            assembly,
            rng: Rng::with_seed(seed),
            notices: Vec::new(),
            counted,
            sent: Vec::new(),
            bus_is_lossy: false,
            clients_time: None,
            rebuilds: false,
            abandoned: Vec::new(),
            by_connection: FxHashMap::default(),
            now: Duration::ZERO,
            ticks: 0,
            has_ticked: false,
        };
        if lab.deployment.nodes > 1
            || lab.deployment.sims > 1
            || lab.assembly.sim.policy.instances > 0
        {
            lab.hosts.clear();
            lab.start_cluster()?;
        }
        Ok(lab)
    }

    /// As when a world's files are saved. If they do not load, the old rules stay. A cluster takes a
    /// moment to decide.
    pub fn reload(&mut self, code: Arc<Code>) -> Result<(), Fault> {
        match self.nodes.is_empty() {
            true => self.hosts[0].reload(code.clone()).map(|()| self.assembly.code = code)?,
            false => self.propose(&code),
        }
        Ok(())
    }

    /// Saves all that is left, as a server does when it is told to stop. [`Lab::restart`] comes next.
    pub fn save_all(&mut self) {
        let ailment = std::mem::take(&mut self.disk.ailment);
        match &mut self.hosts[..] {
            [host] if self.nodes.is_empty() => {
                while !host.game.save_all(&mut host.sim) {
                    self.disk.exchange(self.now, host, &mut self.rng);
                }
            }
            _ => self.stop_cluster(),
        }
        self.disk.ailment = ailment;
    }

    /// Kills the server, and starts another on its store once the calendar has moved on by `downtime`.
    pub fn restart(&mut self, downtime: Duration) -> Result<(), Problem> {
        let config = &mut self.assembly.sim;
        self.rng.fill(&mut config.secret);
        (config.first_id.0, config.now_ms) =
            (config.first_id.0 + (1 << 32), config.now_ms + downtime.as_millis() as i64);
        for host in &self.hosts {
            self.disk.hang_up(host.id(), &mut self.rng);
        }
        let mut assembly = self.assembly.clone();
        assembly.sim.now_ms += self.now.as_millis() as i64;
        if self.nodes.is_empty() {
            self.hosts[0] = Host::start(assembly, &self.disk.claim(), Some(self.epilogue.clone()))?;
        }
        self.gateways.fill_with(|| Gateway::new(self.assembly.gateway.clone()));
        self.abandoned.clear();
        for player in &mut self.players {
            drop(player.hang_up(self.now));
        }
        if !self.nodes.is_empty() {
            self.hosts.clear();
            self.start_cluster()?;
        }
        Ok(())
    }

    /// Ends the connections of a gateway that has died. If they are not `told`, only its silence shows it.
    pub(crate) fn sever(&mut self, gateway: usize, told: bool) {
        self.abandoned.retain(|line| line.gateway != gateway);
        self.gateways[gateway] = Gateway::new(self.assembly.gateway.clone());
        for player in &mut self.players {
            match player.line.as_mut().filter(|line| line.gateway == gateway) {
                Some(_) if told => drop(player.hang_up(self.now)),
                Some(line) => line.is_dead = true,
                None => {}
            }
        }
    }

    /// Gives a player a new client with its old login, as when a page is opened again.
    pub fn rejoin(&mut self, index: usize) {
        self.cut(index, true);
        let player = &mut self.players[index];
        let old = std::mem::replace(&mut player.session, Session::new(&player.name, None));
        player.session.set_login(old.login().map(String::from));
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// As it is planned: endless land has no tiles and no edits here.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.assembly.sim.terrain
    }

    /// Adds a player, who connects as time runs. With a `token` it resumes that session.
    pub fn join(&mut self, link: Link, token: Option<String>) -> usize {
        self.join_as(&format!("Player {}", self.players.len()), link, token)
    }

    pub fn join_as(&mut self, name: &str, link: Link, token: Option<String>) -> usize {
        let clock = Duration::from_millis(self.rng.u64(..1_000_000));
        self.players.push(Player::new(name, token, link, clock));
        self.players.len() - 1
    }

    /// Breaks a player's connection. If the gateway is not `told`, only its timeout ends it there.
    pub fn cut(&mut self, player: usize, told: bool) {
        let player = &mut self.players[player];
        if let Some(mut line) = player.hang_up(self.now).filter(|line| told && !line.is_dead) {
            line.up.send(self.now, &player.link, &mut self.rng, Cargo::End);
            self.abandoned.push(line);
        }
    }

    /// Hands a player's gateway bytes as if from that player.
    pub fn forge(&mut self, player: usize, channel: Channel, bytes: &[u8]) {
        if let Some(line) = &self.players[player].line {
            self.gateways[line.gateway].handle(self.now, line.id, channel, bytes);
        }
    }

    pub fn run(&mut self, duration: Duration) {
        let until = self.now + duration;
        while self.now < until {
            self.step();
        }
    }

    /// Runs until just after the next tick, when clients with no delay have its packets.
    pub fn run_tick(&mut self) {
        while !self.step() {}
    }

    /// Runs a tick, and gives the milliseconds of processor time that the server took, and the clients.
    pub(crate) fn time_tick_ms(&mut self) -> [f64; 2] {
        let (began, surveyed) = (cpu_time(), self.disk.surveyed_for);
        self.clients_time = Some(Duration::ZERO);
        self.run_tick();
        let clients = self.clients_time.take().unwrap_or_default();
        let server =
            (cpu_time() - began).saturating_sub(self.disk.surveyed_for - surveyed + clients);
        for player in &mut self.players {
            player.events.clear();
        }
        [server, clients].map(|time| time.as_secs_f64() * 1000.0)
    }

    /// Runs one millisecond, and says whether a tick fell in it.
    pub fn step(&mut self) -> bool {
        self.now += STEP;
        if std::mem::take(&mut self.has_ticked) {
            self.sent.clear();
        }
        self.carry_to_gateways();
        let ticks = self.now
            >= Duration::from_secs(u64::from(self.ticks) + 1)
                / u32::from(self.assembly.sim.world.tick_rate);
        (self.ticks, self.has_ticked) = (self.ticks + u32::from(ticks), ticks);
        if !self.nodes.is_empty() {
            self.step_cluster();
        } else if ticks {
            self.tick_alone();
        }
        for index in 0..self.gateways.len() {
            while let Some((id, output)) = self.gateways[index].poll_output() {
                let cargo = match output {
                    Output::Control(control) => Cargo::Bytes(Channel::Control, control),
                    Output::Close(_) => Cargo::End,
                };
                self.send_down((index, id), cargo);
            }
        }
        if self.gateways.iter().any(Gateway::has_packets) {
            self.send_packets();
        }
        let began = self.clients_time.map(|_| cpu_time());
        (0..self.players.len()).for_each(|player| self.run_player(player));
        self.clients_time =
            self.clients_time.zip(began).map(|(sum, began)| sum + (cpu_time() - began));
        ticks
    }

    fn carry_to_gateways(&mut self) {
        let mut carry = |line: &mut Line| {
            let node = self.nodes.get(line.gateway / self.deployment.gateways);
            let is_heard = !line.is_dead && node.is_none_or(|node| node.is_running(self.now));
            while let Some(cargo) = is_heard.then(|| line.up.receive(self.now)).flatten() {
                match cargo {
                    Cargo::Bytes(channel, bytes) => {
                        self.gateways[line.gateway].handle(self.now, line.id, channel, &bytes)
                    }
                    Cargo::End => {
                        self.gateways[line.gateway].handle_drop(line.id);
                        return false;
                    }
                }
            }
            true
        };
        self.abandoned.retain_mut(&mut carry);
        for line in self.players.iter_mut().filter_map(|player| player.line.as_mut()) {
            carry(line);
        }
    }

    fn tick_alone(&mut self) {
        let sim = self.hosts[0].id();
        for (index, gateway) in (0..).zip(&mut self.gateways) {
            gateway.handle_timeouts(self.now);
            if let Some((_, message)) = gateway.poll_bus() {
                self.hosts[0]
                    .sim
                    .handle_bus(GatewayId { index, node: sim.node }, &message)
                    .expect(SOUND);
            }
        }
        let now_ms = self.assembly.sim.now_ms + self.now.as_millis() as i64;
        self.disk.exchange(self.now, &mut self.hosts[0], &mut self.rng);
        self.tick_host(0, true, |host| host.play(now_ms));
        while let Some(Post { to: Peer::Gateway(gateway), bytes, .. }) = self.hosts[0].poll() {
            if !(self.bus_is_lossy && tick_of(&bytes).is_some()) {
                self.gateways[usize::from(gateway.index)]
                    .handle_bus(self.now, sim, self.now, bytes)
                    .expect(SOUND);
            }
        }
    }

    pub(crate) fn tick_host(
        &mut self,
        index: usize,
        has_store: bool,
        play: impl FnOnce(&mut Host),
    ) {
        let host = &mut self.hosts[index];
        if self.rebuilds {
            let failed = host.reload(host.assembly.code.clone()).err();
            // What the scripts print while they load has been heard once.
            host.game.take_notices();
            self.notices.extend(failed.map(Notice::Failed));
        }
        play(host);
        if has_store {
            self.disk.exchange(self.now, host, &mut self.rng);
        }
        while let Some((ticket, _)) = host.game.poll_fetch() {
            host.game.handle_fetched(&host.sim, ticket, 0, "a test reaches no host".into());
        }
        self.notices.extend(host.game.take_notices());
        host.publish();
    }

    fn send_packets(&mut self) {
        for player in &self.players {
            player.line.iter().filter(|line| !line.is_dead).for_each(|line| {
                self.gateways[line.gateway].set_congested(line.id, player.congested)
            });
        }
        for index in 0..self.gateways.len() {
            while let Some((id, packets)) = self.gateways[index].poll_packets() {
                for bytes in packets.map(<[u8]>::to_vec).collect::<Vec<_>>() {
                    if let Some(player) =
                        self.send_down((index, id), Cargo::Bytes(Channel::Packet, bytes.clone()))
                    {
                        self.sent.push(Sent { player, connection: (index, id), bytes });
                    }
                }
            }
        }
    }

    /// Returns which player has the connection, if one still does.
    fn send_down(&mut self, connection: (usize, ConnectionId), cargo: Cargo) -> Option<usize> {
        let is_it = |player: &Player| {
            player
                .line
                .as_ref()
                .is_some_and(|line| (line.gateway, line.id) == connection && !line.is_dead)
        };
        let known = self.by_connection.get(&connection).copied();
        let index = known.filter(|index| self.players.get(*index).is_some_and(is_it))?;
        let player = &mut self.players[index];
        player.line.as_mut()?.down.send(self.now, &player.link, &mut self.rng, cargo);
        Some(index)
    }

    fn run_player(&mut self, index: usize) {
        let player = &mut self.players[index];
        if !player.wake(self.now, STEP) {
            return;
        }
        let wants_line =
            self.now >= player.connect_at && !matches!(player.session.status(), Status::Closed(_));
        if player.line.is_none() && wants_line {
            // A node's address here is its index.
            let nearer =
                player.session.take_gateways().nearer.and_then(|it| it.parse::<usize>().ok());
            let gateway = nearer.map(|node| node * self.deployment.gateways).or(player.gateway);
            let gateway = gateway.unwrap_or_else(|| self.rng.usize(..self.gateways.len()));
            if self
                .nodes
                .get(gateway / self.deployment.gateways)
                .is_some_and(|it| !it.takes_players(self.now))
            {
                player.hang_up(self.now);
                return;
            }
            let line = |id| Line {
                gateway,
                id,
                up: Pipe::default(),
                down: Pipe::default(),
                is_dead: false,
            };
            player.line = self.gateways[gateway].open(self.now).map(line);
            self.by_connection.extend(player.line.as_ref().map(|line| ((gateway, line.id), index)));
            player.session.open(player.clock(), self.assembly.sim.terrain.clone());
        }
        player.download(self.now, &mut self.disk);
        if let Some(fault) = player.think().err() {
            player.brain = None;
            self.notices.push(Notice::Failed(fault));
        }
        if !player.exchange(self.now, &mut self.rng) {
            self.cut(index, true);
        }
    }
}
