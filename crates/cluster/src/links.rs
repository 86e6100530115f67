//! Links: between each two nodes, a stream that arrives whole, once and in order, over a bus that
//! may lose, double or reorder its messages and that limits their size.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use throng_wire::{
    Malformed,
    bus::tick_of,
    chart::{Chart, NodeId, Peer},
    packed,
};

/// NATS takes 1 MB unless it is told otherwise.
const SEGMENT_BYTES: usize = 256 << 10;
/// With its header.
pub const MAX_MESSAGE_BYTES: usize = SEGMENT_BYTES + 1024;
const WINDOW_BYTES: usize = 4 << 20;
const ACK_DELAY: Duration = Duration::from_millis(40);
const FIRST_RETRY: Duration = Duration::from_millis(120);
const LONGEST_RETRY: Duration = Duration::from_millis(500);
/// A link that is this far behind is given no more ticks for gateways.
const BEHIND: Duration = Duration::from_millis(700);
const ECHO_INTERVAL: Duration = Duration::from_millis(200);
/// A node that has not heard its own echo for this long is cut off.
const DEAF: Duration = Duration::from_millis(900);
/// A link with this much waiting counts as broken.
const MAX_WAITING_BYTES: usize = 256 << 20;
const BROKEN: Duration = Duration::from_secs(5);

/// A message from one part of a world to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Post {
    pub from: Peer,
    pub to: Peer,
    pub bytes: Vec<u8>,
}

/// How well a node's bus works.
#[derive(Clone, Debug, Default)]
pub struct Hearing {
    /// From then on it counts as cut off, unless it hears its echo again.
    pub until: Duration,
    /// The nodes that have long confirmed nothing.
    pub unreached: Vec<NodeId>,
    /// Its own id, once the oldest node has answered that. An echo alone may come from another bus.
    pub in_touch_as: Option<NodeId>,
}

#[derive(Default, Serialize, Deserialize)]
struct Header {
    /// It stays first in every version.
    version: u16,
    /// Neither is set in an echo.
    from: NodeId,
    to: NodeId,
    /// How many of the other side's segments have come, and whether a later one has too.
    received: u64,
    has_gap: bool,
    /// That of the segment which follows, if one does.
    number: u64,
}

#[derive(Default)]
struct Link {
    unsent: VecDeque<u8>,
    /// Sent and not acknowledged, after the first `confirmed`.
    flying: VecDeque<Vec<u8>>,
    confirmed: u64,
    /// The segments of `flying` that are to go again.
    again: std::ops::Range<u64>,
    waiting_since: Duration,
    retry_at: Duration,
    /// The last segment that was sent again for a gap.
    mended: Option<u64>,
    received: u64,
    early: BTreeMap<u64, Vec<u8>>,
    partial: Vec<u8>,
    ack_at: Option<Duration>,
}

pub struct Links {
    address: u64,
    version: u16,
    me: Option<NodeId>,
    chart: Arc<Chart>,
    links: BTreeMap<NodeId, Link>,
    delivered: VecDeque<Post>,
    echo_at: Duration,
    heard_at: Option<Duration>,
    repeats_segments: bool,
}

impl Links {
    pub fn new(address: u64, version: u16) -> Links {
        Links {
            address,
            version,
            me: None,
            chart: Arc::default(),
            links: BTreeMap::new(),
            delivered: VecDeque::new(),
            echo_at: Duration::ZERO,
            heard_at: None,
            repeats_segments: false,
        }
    }

    pub fn follow(&mut self, me: Option<NodeId>, chart: Arc<Chart>) {
        if (me, chart.epoch) != (self.me, self.chart.epoch) {
            self.links.retain(|node, _| me == self.me && !chart.is_gone(Peer::Node(*node)));
        }
        (self.me, self.chart) = (me, chart);
    }

    pub fn send(&mut self, now: Duration, Post { from, to, bytes }: Post) {
        if Some(from.node()) != self.me || self.chart.is_gone(to) {
            return;
        }
        let link = self.links.entry(to.node()).or_default();
        let is_droppable = matches!(to, Peer::Gateway(_)) && tick_of(&bytes).is_some();
        if !(is_droppable && link.is_slower_than(now, BEHIND, WINDOW_BYTES)) {
            link.unsent.extend(packed::pack(&(from, to, bytes.len())));
            link.unsent.extend(bytes);
        }
    }

    pub fn handle(&mut self, now: Duration, mut bytes: &[u8]) -> Result<(), Malformed> {
        if packed::unpack::<u16>(bytes)?.abs_diff(self.version) > 1 {
            return Err(Malformed(
                "a message in a version of the bus that is not next to this one",
            ));
        }
        let header: Header = packed::take(&mut bytes)?;
        if header.to == NodeId::default() {
            self.heard_at = Some(now);
        } else if Some(header.to) == self.me && !self.chart.is_gone(Peer::Node(header.from)) {
            let link = self.links.entry(header.from).or_default();
            link.confirm(now, &header);
            if self.repeats_segments && header.number < link.received && link.partial.is_empty() {
                link.partial.extend(bytes);
            }
            link.receive(now, header.number, bytes);
            link.take_posts(&mut self.delivered);
        }
        Ok(())
    }

    pub fn poll_post(&mut self) -> Option<Post> {
        self.delivered.pop_front()
    }

    /// Gives `publish` each message for the bus, with the address that it is for.
    pub fn flush(&mut self, now: Duration, mut publish: impl FnMut(u64, Vec<u8>)) {
        let version = self.chart.version().unwrap_or(self.version);
        if now >= self.echo_at {
            self.echo_at = now + ECHO_INTERVAL;
            publish(
                self.address,
                packed::pack(&Header { version: self.version, ..Header::default() }),
            );
        }
        let Some(from) = self.me else { return };
        let is_stranger = |node: &NodeId| {
            *node != from
                && self.links.get(node).is_none_or(|it| it.confirmed == 0 && it.flying.is_empty())
        };
        if let Some(oldest) = self.chart.nodes.first().map(|node| node.id).filter(is_stranger) {
            self.send(
                now,
                Post { from: Peer::Node(from), to: Peer::Node(oldest), bytes: Vec::new() },
            );
        }
        for (&to, link) in &mut self.links {
            let Some(node) = link.is_due(now).then(|| self.chart.node(to)).flatten() else {
                continue;
            };
            let (received, has_gap) = (link.received, !link.early.is_empty());
            link.flush(now, |number, segment| {
                let mut bytes =
                    packed::pack(&Header { version, from, to, received, has_gap, number });
                bytes.extend(segment);
                publish(node.address, bytes);
            });
        }
    }

    /// When [`Links::flush`] next has something to do, if nothing happens first.
    pub fn next_flush_at(&self) -> Duration {
        let due = |link: &Link| [link.ack_at, (!link.flying.is_empty()).then_some(link.retry_at)];
        self.links.values().flat_map(due).flatten().fold(self.echo_at, Duration::min)
    }

    pub fn hearing(&self, now: Duration) -> Hearing {
        let broken = |link: &Link| link.is_slower_than(now, BROKEN, MAX_WAITING_BYTES);
        let has_reached = |node: NodeId| {
            Some(node) == self.me || self.links.get(&node).is_some_and(|it| it.confirmed > 0)
        };
        Hearing {
            until: self.heard_at.map_or(Duration::ZERO, |heard_at| heard_at + DEAF),
            unreached: self
                .links
                .iter()
                .filter(|(_, link)| broken(link))
                .map(|(node, _)| *node)
                .collect(),
            in_touch_as: self
                .me
                .filter(|_| self.chart.nodes.first().is_some_and(|oldest| has_reached(oldest.id))),
        }
    }

    /// Plants a bug, taking again what comes twice, to show that the simulator notices.
    #[doc(hidden)]
    pub fn plant_repeating(&mut self) {
        self.repeats_segments = true;
    }
}

impl Link {
    fn is_slower_than(&self, now: Duration, wait: Duration, bytes: usize) -> bool {
        self.unsent.len() > bytes || (!self.flying.is_empty() && now > self.waiting_since + wait)
    }

    fn confirm(&mut self, now: Duration, header: &Header) {
        let count = header.received.saturating_sub(self.confirmed).min(self.flying.len() as u64);
        if count > 0 {
            self.flying.drain(..count as usize);
            self.confirmed += count;
            (self.waiting_since, self.retry_at) = (now, now + FIRST_RETRY);
        }
        let first = self.confirmed;
        if header.has_gap && header.received == first && self.mended.replace(first) != Some(first) {
            self.again = first..self.again.end.max(first + 1);
        }
    }

    fn receive(&mut self, now: Duration, number: u64, segment: &[u8]) {
        if segment.is_empty() {
            return;
        }
        if number == self.received {
            self.partial.extend(segment);
            self.received += 1;
        } else if number > self.received {
            self.early.insert(number, segment.into());
        }
        while let Some(next) = self.early.remove(&self.received) {
            self.partial.extend(next);
            self.received += 1;
        }
        let due = if self.early.is_empty() && segment.len() < SEGMENT_BYTES {
            now + ACK_DELAY
        } else {
            now
        };
        self.ack_at = Some(self.ack_at.map_or(due, |at| at.min(due)));
    }

    fn take_posts(&mut self, posts: &mut VecDeque<Post>) {
        let mut left = &self.partial[..];
        loop {
            let mut rest = left;
            let Ok((from, to, length)) = packed::take(&mut rest) else { break };
            let Some((bytes, rest)) = rest.split_at_checked(length) else { break };
            posts.push_back(Post { from, to, bytes: bytes.into() });
            left = rest;
        }
        self.partial.drain(..self.partial.len() - left.len());
    }

    fn is_due(&self, now: Duration) -> bool {
        !self.unsent.is_empty()
            || !self.again.is_empty()
            || self.ack_at.is_some_and(|at| at <= now)
            || (!self.flying.is_empty() && now >= self.retry_at)
    }

    fn flush(&mut self, now: Duration, mut send: impl FnMut(u64, &[u8])) {
        let mut due = std::mem::take(&mut self.again);
        let mut next = self.confirmed + self.flying.len() as u64;
        if self.flying.is_empty() {
            (self.waiting_since, self.retry_at) = (now, now + FIRST_RETRY);
        } else if now >= self.retry_at {
            self.retry_at = now + (now - self.waiting_since).clamp(FIRST_RETRY, LONGEST_RETRY);
            due = self.confirmed..next;
        }
        let due = due.start.max(self.confirmed)..due.end.min(next);
        let mut has_spoken = !due.is_empty();
        due.for_each(|number| send(number, &self.flying[(number - self.confirmed) as usize]));
        while !self.unsent.is_empty()
            && self.flying.iter().map(Vec::len).sum::<usize>() < WINDOW_BYTES
        {
            let segment: Vec<_> = match self.unsent.len() <= SEGMENT_BYTES {
                true => std::mem::take(&mut self.unsent).into(),
                false => self.unsent.drain(..SEGMENT_BYTES).collect(),
            };
            send(next, &segment);
            self.flying.push_back(segment);
            (next, has_spoken) = (next + 1, true);
        }
        if self.ack_at.take_if(|at| has_spoken || *at <= now).is_some() && !has_spoken {
            send(next, &[]);
        }
    }
}
