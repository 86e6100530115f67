//! The chart: which nodes and sims a world has, and which sectors each sim owns.
//!
//! Sectors are numbered along a Hilbert curve, and a sim owns one stretch of it. So neighbours stay
//! together, and a chart is as small for an endless world as for a village.

mod atlas;

use serde::{Deserialize, Serialize};

pub use self::atlas::Atlas;
use crate::CellKey;

/// The instance that is always there.
pub const OPEN_WORLD: u32 = 0;
/// How many sims a world can have at once, instances included. Slot 0 is a lone server's.
pub const SLOTS: u16 = 2048;
const CURVE_BITS: u32 = 20;

/// One life of one process. Never used again.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct NodeId(pub u32);

/// One life of one sim. Its number is the epoch of all that it says and writes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct SimId {
    pub number: u32,
    pub node: NodeId,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct GatewayId {
    pub node: NodeId,
    pub index: u8,
}

/// Whatever can be sent a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Peer {
    Node(NodeId),
    Sim(SimId),
    Gateway(GatewayId),
}

impl Peer {
    pub fn node(self) -> NodeId {
        match self {
            Peer::Node(node)
            | Peer::Sim(SimId { node, .. })
            | Peer::Gateway(GatewayId { node, .. }) => node,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: NodeId,
    /// Where the bus finds its process.
    pub address: u64,
    pub name: String,
    /// The newest version of the bus that it speaks.
    pub version: u16,
    /// Where players can connect to it.
    pub url: Option<String>,
    /// It is stopping, and takes nothing new.
    pub is_draining: bool,
}

/// A sim's place in a world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Berth {
    pub id: SimId,
    /// No two live sims have the same, and it keeps their ids and serial numbers apart.
    pub slot: u16,
    /// Set if it runs an instance of its own, and no sectors.
    pub charter: Option<Charter>,
}

/// What an instance was opened as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charter {
    pub lobby: String,
    /// Names the request for it.
    pub ticket: i64,
}

impl Berth {
    pub fn instance(&self) -> u32 {
        if self.charter.is_some() { self.id.number } else { OPEN_WORLD }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// Counts its changes. A lone sim's is zero.
    pub epoch: i64,
    /// When tick 0 was, by the store's clock.
    pub origin_us: i64,
    /// The settings that every node must have, each with its name.
    pub world: Vec<(String, String)>,
    /// Where its gateways are and have lately been, as a page from any may go on at any other.
    pub urls: Vec<String>,
    /// Each list has the oldest first.
    pub nodes: Vec<Node>,
    pub sims: Vec<Berth>,
    pub nodes_made: u32,
    pub sims_made: u32,
    /// Where on the curve each stretch begins, in order.
    pub cuts: Vec<(u64, SimId)>,
    pub sector_cells: i32,
    /// Counts the times that a sim was lost or the steward changed.
    pub roll: u32,
    /// Of the scripts.
    pub edition: u32,
    pub editions_made: u32,
    /// The newest edition is being tried by every sim.
    pub is_proposed: bool,
    /// Why that one was given up.
    pub refusal: Option<String>,
    /// Every entity changes owner on every tick, for tests.
    pub is_restless: bool,
}

impl Default for Chart {
    /// That of one sim which owns everything, and has no lease to lose.
    fn default() -> Chart {
        Chart {
            epoch: 0,
            origin_us: 0,
            world: Vec::new(),
            urls: Vec::new(),
            nodes: Vec::new(),
            sims: vec![Berth::default()],
            nodes_made: 0,
            sims_made: 0,
            cuts: vec![(0, SimId::default())],
            sector_cells: 1,
            roll: 0,
            edition: 0,
            editions_made: 0,
            is_proposed: false,
            refusal: None,
            is_restless: false,
        }
    }
}

impl Chart {
    /// Whether there can be more sims than one.
    #[inline]
    pub fn is_shared(&self) -> bool {
        self.epoch > 0
    }

    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }

    pub fn berth(&self, number: u32) -> Option<&Berth> {
        let at = self.sims.binary_search_by_key(&number, |berth| berth.id.number);
        at.ok().map(|at| &self.sims[at])
    }

    /// Whether a sim has ended for good. One that is too new for this chart has not.
    pub fn has_fallen(&self, number: u32) -> bool {
        number <= self.sims_made && self.berth(number).is_none()
    }

    pub fn is_gone(&self, peer: Peer) -> bool {
        match peer {
            Peer::Sim(sim) => self.has_fallen(sim.number),
            _ => {
                self.is_shared()
                    && peer.node().0 <= self.nodes_made
                    && self.node(peer.node()).is_none()
            }
        }
    }

    /// The sims of the open world.
    pub fn world_sims(&self) -> impl Iterator<Item = SimId> + Clone {
        self.sims.iter().filter(|berth| berth.charter.is_none()).map(|berth| berth.id)
    }

    /// The sim that admits players and keeps what is between them: the oldest.
    pub fn steward(&self) -> Option<SimId> {
        self.world_sims().next()
    }

    pub fn is_draining(&self, sim: SimId) -> bool {
        self.node(sim.node).is_some_and(|node| node.is_draining)
    }

    /// The version of the bus that all its nodes speak.
    pub fn version(&self) -> Option<u16> {
        self.nodes.iter().map(|node| node.version).min()
    }

    /// Where a cell's sector is on the curve.
    pub fn sector_of(&self, cell: CellKey) -> u64 {
        along_curve([cell.x, cell.z].map(|index| index.div_euclid(self.sector_cells)))
    }

    pub fn owner_of_sector(&self, sector: u64) -> Option<SimId> {
        let after = self.cuts.partition_point(|(first, _)| *first <= sector);
        Some(self.cuts.get(after.saturating_sub(1))?.1)
    }

    pub fn owner_of(&self, cell: CellKey) -> Option<SimId> {
        match cell.instance {
            OPEN_WORLD => self.owner_of_sector(self.sector_of(cell)),
            instance => self.berth(instance).map(|berth| berth.id),
        }
    }
}

/// Each step halves the square, picks the quarter that has the sector, and turns that to match.
pub fn along_curve(sector: [i32; 2]) -> u64 {
    let side = 1_u64 << CURVE_BITS;
    let [mut x, mut z] = sector.map(|index| (i64::from(index) + (side / 2) as i64) as u64 % side);
    let mut distance = 0;
    for bit in (0..CURVE_BITS).rev() {
        let (high_x, high_z) = (x >> bit & 1, z >> bit & 1);
        distance = distance << 2 | (3 * high_x) ^ high_z;
        if high_z == 0 {
            (x, z) = if high_x == 1 { (!z, !x) } else { (z, x) };
        }
    }
    distance
}

/// What one node's gateways tell their clients of the other nodes'.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signposts {
    pub others: Vec<String>,
    /// For each sim whose players would be better served elsewhere, where.
    pub homes: std::collections::BTreeMap<SimId, Vec<String>>,
}

/// What a sim tells the rest of its world about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub sim: SimId,
    /// The share of a tick that it works for.
    pub busy: f32,
    pub players: u32,
    pub entities: u32,
    pub ghosts: u32,
    pub handoffs: u64,
    /// How its work is spread along the curve.
    pub sectors: Vec<(u64, u32)>,
    /// The edition that it has tried, and why that did not load.
    pub vote: Option<(u32, Option<String>)>,
    /// It has handed on or saved all that it had.
    pub is_done: bool,
}
