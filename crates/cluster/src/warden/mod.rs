//! A node's warden: it joins the cluster, keeps the node's lease, and watches the others'.
//!
//! A lease lasts from when a heartbeat is sent. Another node drops this one only after seeing that
//! same heartbeat for longer, by its own clock, so no two clocks need agree on the time.

mod amendments;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use throng_wire::chart::{Chart, Charter, Load, NodeId};

use crate::{
    Hearing,
    roster::{Amendment, Beat, Edition, Sighting, Visit},
};

const BEAT: Duration = Duration::from_millis(200);
const LEASE: Duration = Duration::from_millis(1200);
/// Longer than a lease by more than any clock's drift.
const SILENCE: Duration = Duration::from_millis(1400);
/// After a gap this long between its own sightings, a warden cannot tell who else was held up too.
const BLINK: Duration = Duration::from_millis(700);
/// With no lease to keep, heartbeats only carry the load.
const LONE_BEAT: Duration = Duration::from_secs(1);
const CLOCK_SAMPLES: usize = 16;

/// What a node is.
#[derive(Clone, Debug)]
pub struct Identity {
    pub address: u64,
    pub name: String,
    pub version: u16,
    pub url: Option<String>,
    pub sims: u16,
    /// All that follows is the same on every node, but for the code.
    pub world: Vec<(String, String)>,
    pub sector_cells: i32,
    /// Sectors from all over the terrain.
    pub ground: Vec<u64>,
    pub code: Arc<str>,
    pub is_restless: bool,
    /// It has the store to itself and uses no bus, so nobody can take its place.
    pub is_alone: bool,
}

/// Why a node cannot join.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exclusion {
    #[error(
        "this node speaks version {own} of the bus, and the node {name} speaks {theirs}; only neighbouring versions work together\n\
         help: upgrade every node by one version at a time, or stop them all and start afresh"
    )]
    Version { own: u16, name: String, theirs: u16 },
    #[error(
        "{name} is {own} here, and {theirs} in the running cluster\n\
         help: give every node the same world.toml, --set and terrain; to change them, stop all the nodes first"
    )]
    World { name: String, own: String, theirs: String },
    #[error(
        "this node reaches NATS and the store, but not the node {0}\nhelp: give every node the same --cluster"
    )]
    Unreached(String),
    #[error("the cluster has all the sims that it can")]
    Full,
}

/// All that a node's sims, gateways and links go by.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Unset while it is not in the cluster.
    pub node: Option<NodeId>,
    pub chart: Arc<Chart>,
    /// Its sims may tick until this.
    pub lease: Duration,
    /// The store's clock, less this node's.
    pub offset_us: i64,
    pub edition: Option<Edition>,
    pub proposal: Option<Edition>,
    pub beats: Vec<Beat>,
}

impl Standing {
    /// Since tick 0.
    pub fn age(&self, now: Duration) -> Duration {
        let age_us = now.as_micros() as i64 + self.offset_us - self.chart.origin_us;
        Duration::from_micros(age_us.max(0) as u64)
    }
}

/// What a warden has seen of another node's heartbeat.
struct Watch {
    count: i64,
    since: Duration,
    /// It has been seen to change.
    is_alive: bool,
    /// That was between two sightings that were close together, so it is known when.
    is_timed: bool,
}

pub struct Warden {
    identity: Identity,
    standing: Standing,
    watches: BTreeMap<NodeId, Watch>,
    sighted_at: Option<Duration>,
    offsets_us: VecDeque<i64>,
    /// When the visit that is under way was sent.
    visiting: Option<Duration>,
    visit_at: Duration,
    amendment: Option<Amendment>,
    hearing_since: Option<Duration>,
    deaf_since: Option<Duration>,
    unreached: Vec<NodeId>,
    /// The last of its lives in which it has reached the others.
    in_touch_as: Option<NodeId>,
    joins_after: Duration,
    loads: Vec<Load>,
    clients: u32,
    lineage: Option<(u32, Arc<str>)>,
    code_to_propose: Option<Arc<str>>,
    charters: Vec<Charter>,
    /// When this node saw the cuts change, and an edition proposed.
    recut_at: Duration,
    proposed_at: Duration,
    is_draining: bool,
    /// Its sims have stopped, and it is to be struck off under this id.
    resigned: Option<NodeId>,
    exclusion: Option<Exclusion>,
    /// It has changed the chart, which the others should come and see.
    has_news: bool,
}

impl Warden {
    pub fn new(identity: Identity) -> Warden {
        Warden {
            hearing_since: identity.is_alone.then_some(Duration::ZERO),
            identity,
            standing: Standing::default(),
            watches: BTreeMap::new(),
            sighted_at: None,
            offsets_us: VecDeque::new(),
            visiting: None,
            visit_at: Duration::ZERO,
            amendment: None,
            deaf_since: None,
            unreached: Vec::new(),
            in_touch_as: None,
            joins_after: Duration::ZERO,
            loads: Vec::new(),
            clients: 0,
            lineage: None,
            code_to_propose: None,
            charters: Vec::new(),
            recut_at: Duration::ZERO,
            proposed_at: Duration::ZERO,
            is_draining: false,
            resigned: None,
            exclusion: None,
            has_news: false,
        }
    }

    pub fn standing(&self) -> Standing {
        // When every sim is stopping, each only saves what it has, which needs no bus.
        let chart = &self.standing.chart;
        let is_ending = self.is_draining && chart.world_sims().all(|sim| chart.is_draining(sim));
        let lease = if self.hearing_since.is_some() || is_ending {
            self.standing.lease
        } else {
            Duration::ZERO
        };
        Standing { lease, ..self.standing.clone() }
    }

    pub fn exclusion(&self) -> Option<&Exclusion> {
        self.exclusion.as_ref()
    }

    /// Whether it was told to drain, and is out.
    pub fn has_left(&self) -> bool {
        self.is_draining && self.standing.node.is_none() && self.resigned.is_none()
    }

    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn hear(&mut self, now: Duration, hearing: Hearing) {
        self.hearing_since = (now < hearing.until).then(|| self.hearing_since.unwrap_or(now));
        (self.unreached, self.in_touch_as) =
            (hearing.unreached, hearing.in_touch_as.or(self.in_touch_as));
    }

    /// `lineage` is what an edition, as a sim here has it, leaves to the next.
    pub fn report(&mut self, loads: Vec<Load>, clients: u32, lineage: Option<(u32, Arc<str>)>) {
        let gist = |loads: &[Load]| -> Vec<_> {
            loads.iter().map(|it| (it.sim, it.vote.clone(), it.is_done)).collect()
        };
        if gist(&loads) != gist(&self.loads) {
            self.look_now();
        }
        (self.loads, self.clients, self.lineage) = (loads, clients, lineage);
    }

    /// Asks every sim to take up other scripts.
    pub fn propose(&mut self, code: Arc<str>) {
        self.code_to_propose = Some(code);
        self.look_now();
    }

    /// Asks for an instance.
    pub fn charter(&mut self, charter: Charter) {
        self.charters.push(charter);
        self.look_now();
    }

    pub fn drain(&mut self) {
        if !std::mem::replace(&mut self.is_draining, true) {
            self.look_now();
        }
    }

    /// Gives up this life, as when a sim cannot go on. The node then joins afresh.
    pub fn resign(&mut self) {
        self.resigned = self.standing.node.take().or(self.resigned);
        self.look_now();
    }

    pub fn look_now(&mut self) {
        self.visit_at = Duration::ZERO;
    }

    pub fn next_visit_at(&self) -> Duration {
        self.visit_at
    }

    pub fn poll(&mut self, now: Duration) -> Option<Visit> {
        if self.visiting.is_some() || now < self.visit_at || self.exclusion.is_some() {
            return None;
        }
        self.visiting = Some(now);
        self.visit_at = now + if self.identity.is_alone { LONE_BEAT } else { BEAT };
        let hearing_ms = self.hearing_since.map_or(0, |since| (now - since).as_millis() as u64);
        let is_in_touch = self.identity.is_alone || self.in_touch_as == self.standing.node;
        let beat = |node| Beat {
            node,
            hearing_ms,
            is_in_touch,
            clients: self.clients,
            loads: self.loads.clone(),
        };
        let editions = [&self.standing.edition, &self.standing.proposal].into_iter().flatten();
        Some(Visit {
            beat: self.standing.node.map(beat),
            editions: editions.map(|it| (it.number, it.lineage.is_some())).collect(),
            amendment: self.amendment.clone(),
        })
    }

    /// Takes what came of the last visit, or nothing if it failed.
    pub fn handle(&mut self, now: Duration, sighting: Option<Sighting>) {
        let (sent_at, amendment) =
            (self.visiting.take().unwrap_or_default(), self.amendment.take());
        let is_unbroken = self.sighted_at.take().is_some_and(|last| now <= last + BLINK);
        let Some(Sighting { chart, beats, editions, has_beaten, clock_us }) = sighting else {
            return;
        };
        self.sighted_at = Some(now);
        self.set_clock(clock_us - now.as_micros() as i64);
        self.watch(now, beats, is_unbroken);
        let chart = chart.unwrap_or_default();
        self.has_news |= amendment.as_ref().is_some_and(|it| it.new == chart);
        self.adopt(now, chart, editions);
        if has_beaten || self.identity.is_alone {
            self.standing.lease =
                if self.identity.is_alone { Duration::MAX } else { sent_at + LEASE };
        }
        self.amendment = self.amend(now, clock_us);
        // One that keeps losing races, or has no lease yet, does not spin.
        let is_new = self.standing.node.is_some() && self.standing.lease == Duration::ZERO;
        if (self.amendment.is_some() && (amendment.is_none() || self.has_news))
            || (is_new && amendment.is_some())
        {
            self.look_now();
        }
    }

    /// A reading is always a little old when it comes, so the highest is the truest.
    fn set_clock(&mut self, offset_us: i64) {
        self.offsets_us.truncate(CLOCK_SAMPLES - 1);
        self.offsets_us.push_front(offset_us);
        self.standing.offset_us = self.offsets_us.iter().copied().max().unwrap_or(offset_us);
    }

    fn watch(&mut self, now: Duration, beats: Vec<(i64, Beat)>, is_unbroken: bool) {
        let old = std::mem::take(&mut self.watches);
        for (count, Beat { node, .. }) in &beats {
            let watch = match old.get(node) {
                Some(old) if old.count == *count && is_unbroken => Watch { ..*old },
                old => Watch {
                    count: *count,
                    since: now,
                    is_alive: old.is_some_and(|it| it.count != *count),
                    is_timed: is_unbroken && old.is_some(),
                },
            };
            self.watches.insert(*node, watch);
        }
        self.standing.beats = beats.into_iter().map(|(_, beat)| beat).collect();
        self.standing.beats.sort_by_key(|beat| beat.node);
    }

    fn adopt(&mut self, now: Duration, chart: Chart, editions: Vec<Edition>) {
        let Standing { node, chart: old, edition, proposal, lease, .. } = &mut self.standing;
        if chart.cuts != old.cuts {
            self.recut_at = now;
        }
        if chart.editions_made != old.editions_made {
            self.proposed_at = now;
        }
        let own = chart.nodes.iter().find(|it| it.address == self.identity.address).map(|it| it.id);
        self.resigned = self.resigned.filter(|id| Some(*id) == own);
        if *node != own && self.resigned.is_none() {
            (*node, *lease) = (own, Duration::ZERO);
        }
        let known: Vec<_> =
            editions.into_iter().chain(edition.clone()).chain(proposal.take()).collect();
        let find = |number: u32| known.iter().find(|it| it.number == number).cloned();
        *edition = find(chart.edition).or(edition.take());
        *proposal = find(chart.editions_made).filter(|_| chart.is_proposed);
        if let Some(edition) = edition.as_ref().filter(|_| node.is_some()) {
            // If it ever has to found the cluster again, it is with these.
            self.identity.code = edition.code.clone();
        }
        if chart != **old {
            *old = Arc::new(chart);
        }
    }
}
