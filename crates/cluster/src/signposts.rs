//! Which other gateways a node names to its clients.
//!
//! A gateway is sent every cell that any of its players sees. If those are from all over a large world,
//! that grows with the world, so each sim has gateways of its own, to which new players can be steered.

use throng_wire::chart::{Node, Signposts};

use crate::Standing;

const MAX_OTHERS: usize = 8;
/// A gateway with more than this many times the mean of clients, and this many more, is sent no others.
const CROWDED: (f64, f64) = (1.25, 32.0);

impl Standing {
    pub fn signposts(&self, steers: bool) -> Signposts {
        let is_me = |node: &Node| Some(node.id) == self.node;
        let open: Vec<_> =
            self.chart.nodes.iter().filter(|it| it.url.is_some() && !it.is_draining).collect();
        // Those after it, so that each is named by as many as any other.
        let after = open.iter().position(|node| Some(node.id) > self.node).unwrap_or(0);
        let others = open[after..].iter().chain(&open[..after]).filter(|node| !is_me(node));
        let others = others.filter_map(|node| node.url.clone()).take(MAX_OTHERS).collect();

        let clients = |node: &Node| {
            self.beats.iter().find(|it| it.node == node.id).map_or(0.0, |it| it.clients.into())
        };
        let most = CROWDED.0 * open.iter().map(|node| clients(node)).sum::<f64>()
            / open.len() as f64
            + CROWDED.1;
        let has_no_sim = |node: &&Node| self.chart.world_sims().all(|sim| sim.node != node.id);
        let (spare, cuts): (Vec<_>, _) =
            (open.iter().copied().filter(has_no_sim).collect(), &self.chart.cuts);
        let homes = cuts.iter().enumerate().filter(|_| steers).filter_map(|(at, (_, sim))| {
            let [first, end] = [at, at + 1].map(|at| at * spare.len() / cuts.len());
            let own = open.iter().filter(|node| node.id == sim.node);
            let homes: Vec<_> =
                own.chain(spare.iter().take(end.max(first + 1)).skip(first)).collect();
            let roomy = homes
                .iter()
                .filter(|node| clients(node) <= most)
                .filter_map(|node| node.url.clone());
            (!homes.iter().any(|node| is_me(node))).then(|| (*sim, roomy.collect()))
        });
        Signposts { others, homes: homes.collect() }
    }
}
