//! The lab's nodes: real wardens and links, over a bus and clocks that misbehave as they are told.

use std::{collections::BTreeMap, time::Duration};

use throng_cluster::{Identity, Links, Post, Standing, Warden, roster};
use throng_content::{Code, Problem};
use throng_server::{Change, Host};
use throng_sim::game::{Fault, Notice};
use throng_wire::{
    chart::{GatewayId, Peer, SimId},
    control::{CloseReason, Closed},
    packed,
};

use crate::{
    Lab,
    lab::{SOUND, STEP},
};

/// As a real gateway does under load.
const INPUT_BATCH_MS: u128 = 3;
const REVIEW_MS: u128 = 50;
/// What a sim is taken to work for each unit of weight that it reports, as no clock runs here.
const BUSY_PER_WEIGHT: f32 = 0.001;
const LONGEST_START: Duration = Duration::from_secs(60);

/// How the bus treats every message.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    pub delay: Duration,
    /// Each takes up to this much longer, so some overtake others.
    pub jitter: Duration,
    pub loss: f64,
    pub duplication: f64,
}

#[derive(Default)]
pub struct Bus {
    pub weather: Weather,
    /// A planted bug: links take again what comes twice.
    pub repeats: bool,
    in_flight: BTreeMap<(Duration, u64), (u64, Vec<u8>)>,
    sent: u64,
    /// How many processes there have been, and what those that have ended handed off.
    addresses: u64,
    pub(crate) past_handoffs: u64,
}

pub struct Node {
    pub warden: Warden,
    links: Links,
    address: u64,
    pub standing: Standing,
    /// Unset once it has crashed or left.
    pub is_up: bool,
    is_draining: bool,
    pub frozen_until: Duration,
    pub is_cut_from_bus: bool,
    pub is_cut_from_store: bool,
    /// How many seconds its clock counts for each true one.
    pub clock_rate: f64,
    clock: Duration,
    /// The visit that the store has, and when that will be over.
    visit: Option<(Duration, roster::Visit)>,
    from_bus: Vec<Vec<u8>>,
    /// For sims that have yet to start.
    unclaimed: Vec<Post>,
    /// On the bus, both ways.
    pub bytes: u64,
}

impl Node {
    pub fn is_running(&self, now: Duration) -> bool {
        self.is_up && now >= self.frozen_until
    }

    pub(crate) fn takes_players(&self, now: Duration) -> bool {
        self.is_running(now) && !self.is_draining && self.standing.node.is_some()
    }
}

impl Lab {
    /// Starts every node, and runs until they have shared the world.
    pub(crate) fn start_cluster(&mut self) -> Result<(), Problem> {
        if self.deployment.nodes == 1 {
            self.disk.claim();
        }
        let (ailment, weather) =
            (std::mem::take(&mut self.disk.ailment), std::mem::take(&mut self.bus.weather));
        self.nodes = (0..self.deployment.nodes).map(|index| self.new_node(index, |_| {})).collect();
        // Sims that share the sectors hand on what is in them a moment later.
        let (began, mut whole_ticks) = (self.now, 0);
        let wait = if self.deployment.nodes == 1 && self.deployment.sims == 1 {
            6
        } else {
            self.assembly.sim.world.tick_rate
        };
        while whole_ticks < wait {
            self.run_tick();
            whole_ticks = if self.is_whole() { whole_ticks + 1 } else { 0 };
            let failure = self
                .notices
                .iter()
                .find_map(|it| if let Notice::Failed(fault) = it { Some(fault) } else { None });
            if let Some(fault) = failure.filter(|_| self.now > began + LONGEST_START) {
                return Err(self.assembly.explain(fault));
            }
            assert!(
                self.now < began + 2 * LONGEST_START,
                "the cluster never started: {:?}",
                self.chart()
            );
        }
        (self.disk.ailment, self.bus.weather) = (ailment, weather);
        Ok(())
    }

    /// Whether every node is in the chart, with its sims running.
    pub fn is_whole(&self) -> bool {
        let (chart, sims) = (self.chart(), self.nodes.len() * usize::from(self.deployment.sims));
        let is_in =
            |node: &Node| node.takes_players(self.now) && node.standing.chart.epoch == chart.epoch;
        self.nodes.iter().all(is_in)
            && chart.nodes.len() == self.nodes.len()
            && chart.world_sims().count() == sims
            && self.live_hosts().count() == chart.sims.len()
            && (chart.cuts.len() == sims
                || self.nodes[0].standing.beats.iter().map(|it| it.loads.len()).sum::<usize>()
                    >= sims)
    }

    pub(crate) fn stop_cluster(&mut self) {
        (0..self.nodes.len()).for_each(|node| self.drain(node));
        while self.nodes.iter().any(|node| node.is_up) {
            self.step();
        }
    }

    fn new_node(&mut self, index: usize, adjust: impl FnOnce(&mut Identity)) -> Node {
        self.bus.addresses += 1;
        let mut identity = self.assembly.identity(
            self.bus.addresses,
            format!("node {index}"),
            self.deployment.sims,
        );
        (identity.is_alone, identity.is_restless) =
            (self.deployment.nodes == 1, self.deployment.is_restless);
        identity.url = Some(index.to_string());
        adjust(&mut identity);
        let mut links = Links::new(identity.address, identity.version);
        if self.bus.repeats {
            links.plant_repeating();
        }
        Node {
            links,
            address: identity.address,
            warden: Warden::new(identity),
            standing: Standing::default(),
            is_up: true,
            is_draining: false,
            frozen_until: Duration::ZERO,
            is_cut_from_bus: false,
            is_cut_from_store: false,
            clock_rate: 1.0,
            // No two agree on the time.
            clock: Duration::from_secs(self.rng.u64(1..100_000)),
            visit: None,
            from_bus: Vec::new(),
            unclaimed: Vec::new(),
            bytes: 0,
        }
    }

    pub fn plant_repeating(&mut self) {
        self.bus.repeats = true;
        for node in &mut self.nodes {
            node.links.plant_repeating();
        }
    }

    /// Ends a node's process at once. If its clients are not `told`, only its silence shows it.
    pub fn crash(&mut self, node: usize, told: bool) {
        (self.nodes[node].is_up, self.nodes[node].standing.node) = (false, None);
        self.dismiss_hosts();
        self.gateways_of(node).for_each(|gateway| self.sever(gateway, told));
    }

    /// Starts a new process in the place of one that has ended.
    pub fn revive(&mut self, node: usize, adjust: impl FnOnce(&mut Identity)) {
        self.nodes[node] = self.new_node(node, adjust);
    }

    /// As SIGTERM does.
    pub fn drain(&mut self, node: usize) {
        self.nodes[node].is_draining = true;
        self.nodes[node].warden.drain();
        let closed = Closed::new(CloseReason::Stopping, "the server is stopping");
        self.gateways_of(node).for_each(|gateway| self.gateways[gateway].close_all(&closed));
    }

    pub(crate) fn propose(&mut self, code: &Code) {
        let running = self.nodes.iter_mut().find(|node| node.takes_players(self.now));
        if let Some(node) = running {
            node.warden.propose(code.to_text().into());
        }
    }

    pub fn node_of(&self, sim: SimId) -> Option<usize> {
        self.nodes.iter().position(|node| node.standing.node == Some(sim.node))
    }

    pub(crate) fn may_tick(&self, sim: SimId) -> bool {
        let has_lease = |node: &Node| node.clock < node.standing.lease || self.disk.ignores_epochs;
        self.nodes.is_empty()
            || self
                .node_of(sim)
                .map(|it| &self.nodes[it])
                .is_some_and(|it| it.is_running(self.now) && has_lease(it))
    }

    fn gateways_of(&self, node: usize) -> std::ops::Range<usize> {
        node * self.deployment.gateways..(node + 1) * self.deployment.gateways
    }

    pub(crate) fn step_cluster(&mut self) {
        for index in 0..self.nodes.len() {
            let node = &mut self.nodes[index];
            node.clock += STEP.mul_f64(node.clock_rate);
            if node.is_running(self.now) {
                self.keep_lease(index);
            }
        }
        let is_batch_due = self.now.as_millis().is_multiple_of(INPUT_BATCH_MS);
        let is_due = |lab: &Lab, index: usize| lab.ticks_due(index).is_some();
        let is_tick_due = (0..self.hosts.len()).any(|index| is_due(self, index));
        self.settle(is_batch_due || is_tick_due);
        for index in (0..self.hosts.len()).filter(|_| is_tick_due) {
            if let Some((node, due)) = self.ticks_due(index) {
                self.tick_host(index, !self.nodes[node].is_cut_from_store, |host| {
                    host.play_in_step(due)
                });
                let charters = std::iter::from_fn(|| self.hosts[index].game.poll_charter());
                charters.for_each(|charter| self.nodes[node].warden.charter(charter));
            }
        }
        if is_tick_due {
            self.settle(true);
        }
    }

    /// The node of a host that is behind, and the count that it should have reached.
    fn ticks_due(&self, index: usize) -> Option<(usize, u64)> {
        let host = &self.hosts[index];
        let node = self.node_of(host.id())?;
        let due = host.assembly.ticks_in(self.nodes[node].standing.age(self.nodes[node].clock));
        (due > host.game.ticks() && self.may_tick(host.id()) && !host.is_done)
            .then_some((node, due))
    }

    fn keep_lease(&mut self, index: usize) {
        let (node, is_review) =
            (&mut self.nodes[index], self.now.as_millis().is_multiple_of(REVIEW_MS));
        let own = self.hosts.iter().filter(|host| Some(host.id().node) == node.standing.node);
        if is_review {
            let load = |host: &Host| {
                let load = host.load(0.0);
                let weight: u32 = load.sectors.iter().map(|(_, weight)| weight).sum();
                throng_wire::chart::Load { busy: weight as f32 * BUSY_PER_WEIGHT, ..load }
            };
            let lineage = own.clone().filter_map(|host| host.lineage.clone()).max_by_key(|it| it.0);
            let gateways =
                self.gateways.chunks(self.deployment.gateways).nth(index).unwrap_or_default();
            let clients = gateways.iter().map(|it| it.client_count() as u32).sum();
            node.warden.report(own.map(load).collect(), clients, lineage);
            if self.deployment.nodes > 1 {
                node.warden.hear(node.clock, node.links.hearing(node.clock));
            }
        }
        if node.visit.is_none() {
            node.visit = node
                .warden
                .poll(node.clock)
                .map(|visit| (self.now + self.disk.ailment.delay, visit));
        }
        let visit = node.visit.take_if(|(until, _)| self.now >= *until && !node.is_cut_from_store);
        if let Some((_, visit)) = &visit {
            let clock_us = self.assembly.sim.now_ms * 1000 + self.now.as_micros() as i64;
            let sighting = self.disk.attempt(&mut self.rng, |disk| {
                roster::visit(&mut *disk.store, visit).expect(SOUND)
            });
            node.warden.handle(node.clock, sighting.map(|it| roster::Sighting { clock_us, ..it }));
        }
        if visit.is_some() || is_review {
            self.follow_standing(index);
        }
    }

    fn follow_standing(&mut self, index: usize) {
        let (gateways, node) = (self.gateways_of(index), &mut self.nodes[index]);
        let old = std::mem::replace(&mut node.standing, node.warden.standing());
        let (new, clock) = (node.standing.clone(), node.clock);
        node.links.follow(new.node, new.chart.clone());
        if let Some(me) = new.node.filter(|_| node.warden.take_news()) {
            for other in new.chart.nodes.iter().filter(|other| other.id != me) {
                let bytes = packed::pack(&throng_server::Note::LookNow);
                node.links
                    .send(clock, Post { from: Peer::Node(me), to: Peer::Node(other.id), bytes });
            }
        }
        for gateway in &mut self.gateways[gateways] {
            if new.node != old.node {
                gateway.start_afresh();
            }
            if new.node.is_some() && (new.node, new.chart.epoch) != (old.node, old.chart.epoch) {
                gateway.set_chart(self.now, new.chart.clone());
            }
            gateway.is_open = new.node.is_some();
            gateway.set_signposts(new.signposts(self.assembly.steers));
            gateway.handle_timeouts(self.now);
        }
        if node.warden.has_left() || node.warden.exclusion().is_some() {
            return self.crash(index, true);
        }
        self.dismiss_hosts();
        for berth in new.chart.sims.iter().filter(|berth| Some(berth.id.node) == new.node) {
            if self.hosts.iter().all(|host| host.id() != berth.id) {
                let (opening, epilogue) = (
                    throng_store::opening(&mut *self.disk.store).expect(SOUND),
                    self.epilogue.clone(),
                );
                let assembly = self.assembly.for_berth(&new, berth, new.age(clock));
                match assembly.and_then(|it| Host::start(it, &opening, Some(epilogue))) {
                    Ok(host) => self.hosts.push(host),
                    Err(problem) => {
                        self.notices.push(Notice::Failed(Fault::new(problem.to_string())))
                    }
                }
            }
        }
        for post in std::mem::take(&mut self.nodes[index].unclaimed) {
            self.deliver(index, post);
        }
        for host in self.hosts.iter_mut().filter(|host| Some(host.id().node) == new.node) {
            match host.follow(&new) {
                Some(Change::Loaded) => self.assembly.code = host.assembly.code.clone(),
                Some(Change::LeftBehind(_)) => self.nodes[index].warden.resign(),
                _ if host.game.health().is_fenced => self.nodes[index].warden.resign(),
                _ => {}
            }
        }
    }

    /// Ends the sims whose nodes know that they are out of the chart.
    fn dismiss_hosts(&mut self) {
        let is_listed = |sim: SimId| {
            self.nodes.iter().any(|it| {
                it.standing.node == Some(sim.node) && !it.standing.chart.has_fallen(sim.number)
            })
        };
        for host in self.hosts.extract_if(.., |host| !is_listed(host.id())) {
            self.bus.past_handoffs += host.game.health().handoffs;
            self.disk.hang_up(host.id(), &mut self.rng);
        }
    }

    /// Carries messages until nothing more can happen in this millisecond.
    fn settle(&mut self, has_inputs: bool) {
        let mut is_stirred = true;
        while std::mem::take(&mut is_stirred) {
            while let Some(first) =
                self.bus.in_flight.first_entry().filter(|first| first.key().0 <= self.now)
            {
                let (address, bytes) = first.remove();
                let node = self
                    .nodes
                    .iter_mut()
                    .find(|node| node.address == address && node.is_up && !node.is_cut_from_bus);
                node.into_iter().zip([bytes]).for_each(|(node, bytes)| node.from_bus.push(bytes));
            }
            for index in 0..self.nodes.len() {
                if self.nodes[index].is_running(self.now) {
                    is_stirred |= self.turn_node(index, has_inputs);
                }
            }
        }
    }

    /// Says whether anything was sent.
    fn turn_node(&mut self, index: usize, has_inputs: bool) -> bool {
        let (gateways, node, mut posts) =
            (self.gateways_of(index), &mut self.nodes[index], Vec::<Post>::new());
        for bytes in std::mem::take(&mut node.from_bus) {
            node.bytes += bytes.len() as u64;
            node.links.handle(node.clock, &bytes).expect(SOUND);
        }
        while let Some(post) = self.nodes[index].links.poll_post() {
            self.deliver(index, post);
        }
        let node = &self.nodes[index];
        for host in self.hosts.iter_mut().filter(|host| Some(host.id().node) == node.standing.node)
        {
            if !node.is_cut_from_store {
                self.disk.exchange(self.now, host, &mut self.rng);
            }
            host.confer().expect(SOUND);
            posts.extend(std::iter::from_fn(|| host.poll()));
        }
        for (number, gateway) in (0..).zip(&mut self.gateways[gateways]) {
            gateway.advance(self.now).expect(SOUND);
            while let Some(((sim, bytes), node)) =
                has_inputs.then(|| gateway.poll_bus()).flatten().zip(node.standing.node)
            {
                posts.push(Post {
                    from: Peer::Gateway(GatewayId { node, index: number }),
                    to: Peer::Sim(sim),
                    bytes,
                });
            }
        }
        let mut has_sent = !posts.is_empty();
        for post in posts {
            let node = &mut self.nodes[index];
            match post.to.node() == post.from.node() {
                true => self.deliver(index, post),
                false => node.links.send(node.clock, post),
            }
        }
        let (node, Bus { weather, in_flight, sent, .. }) = (&mut self.nodes[index], &mut self.bus);
        node.links.flush(node.clock, |address, bytes| {
            (node.bytes, has_sent) = (node.bytes + bytes.len() as u64, true);
            for _copy in 0..usize::from(!node.is_cut_from_bus)
                << u8::from(self.rng.f64() < weather.duplication)
            {
                *sent += 1;
                let at = self.now + weather.delay + weather.jitter.mul_f64(self.rng.f64());
                in_flight.extend(
                    (self.rng.f64() >= weather.loss)
                        .then(|| ((at, *sent), (address, bytes.clone()))),
                );
            }
        });
        has_sent
    }

    fn deliver(&mut self, node: usize, post: Post) {
        match (post.from, post.to) {
            (Peer::Sim(from), Peer::Gateway(to)) => {
                let gateway = self.gateways_of(node).start + usize::from(to.index);
                let (standing, rate) =
                    (&self.nodes[node].standing, self.assembly.sim.world.tick_rate);
                // The tick began on the node's own clock, however late its state has come.
                let age = standing.age(self.nodes[node].clock);
                let ticks = self.assembly.ticks_in(age);
                let late = throng_wire::bus::tick_of(&post.bytes)
                    .map_or(0, |it| (self.assembly.sim.first_tick + ticks as i32).since(it).max(0));
                let since = age - self.assembly.age_of(ticks)
                    + Duration::from_secs(late as u64) / u32::from(rate);
                let began =
                    self.now.saturating_sub(Duration::from_millis(since.as_millis() as u64));
                self.gateways[gateway].handle_bus(self.now, from, began, post.bytes).expect(SOUND);
            }
            (_, Peer::Sim(to)) => match self.hosts.iter_mut().find(|host| host.id() == to) {
                Some(host) => host.handle(post).expect(SOUND),
                None if self.nodes[node].standing.chart.has_fallen(to.number) => {}
                None => self.nodes[node].unclaimed.push(post),
            },
            _ => self.nodes[node].warden.look_now(),
        }
    }
}
