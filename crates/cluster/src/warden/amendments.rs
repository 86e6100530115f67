//! What a warden would change in the chart. Any may drop the silent and speak for its own node, and
//! the steward's decides the rest.

use std::time::Duration;

use throng_wire::chart::{Berth, Chart, Charter, Load, Node, NodeId, SLOTS, SimId};

use super::{Exclusion, SILENCE, Warden};
use crate::{
    balance::{self, Costs},
    roster::{Amendment, Edition},
};

/// Loads are measured afresh between two moves of a cut.
const REST: Duration = Duration::from_secs(10);
const REJOINING: Duration = Duration::from_secs(20);
const FORMER_URLS: usize = 16;
const LONGEST_VOTE: Duration = Duration::from_secs(20);
/// A node that is cut off leaves once another has heard the bus for this long, as it is then not the
/// bus that has failed.
const OTHERS_HEAR_MS: u64 = 1500;
/// When the bus fails, each node notices within this.
const NOTICE: Duration = Duration::from_millis(500);

impl Warden {
    pub(super) fn amend(&mut self, now: Duration, clock_us: i64) -> Option<Amendment> {
        if self.is_cut_off(now) {
            if self.hearing_since.is_some() {
                // The fault is between it and another, and joining again would not mend that.
                let oldest =
                    self.standing.chart.nodes.first().filter(|_| self.in_touch_as.is_none());
                self.exclusion = oldest.map(|node| Exclusion::Unreached(node.name.clone()));
                self.joins_after = now + REJOINING;
            }
            self.resign();
        }
        let old = self.standing.chart.clone();
        let is_silent =
            |node: &NodeId| Some(*node) != self.standing.node && Some(*node) != self.resigned;
        let silent =
            self.watches.iter().filter(|(node, it)| now >= it.since + SILENCE && is_silent(node));
        let silent: Vec<_> = silent.map(|(node, watch)| (*node, watch.count)).collect();
        let mut amendment = Amendment { new: Chart::clone(&old), old, silent, edition: None };
        for node in amendment.silent.iter().map(|(node, _)| *node).chain(self.resigned) {
            strike_off(&mut amendment.new, node);
        }
        match self.standing.node {
            Some(me) => self.take_part(now, me, &mut amendment),
            None if self.resigned.is_some() => {}
            None if self.is_draining || self.hearing_since.is_none() || now < self.joins_after => {
                return None;
            }
            None => self.join(clock_us, &mut amendment)?,
        }
        let Amendment { old, new, .. } = &mut amendment;
        if new != &**old {
            new.cuts = balance::reassign(new, &self.costs(), &self.ready(new));
            new.roll += u32::from(new.steward() != old.steward() && new.roll == old.roll);
            new.epoch += 1;
        }
        (new != &**old).then_some(amendment)
    }

    /// Of two nodes that hear the bus and not each other, the younger goes.
    fn is_cut_off(&mut self, now: Duration) -> bool {
        let Some(me) = self.standing.node else { return false };
        let has_heard = |node: NodeId, ms: u64| {
            let is_beating =
                self.watches.get(&node).is_some_and(|it| it.is_timed && now < it.since + NOTICE);
            is_beating
                && self.standing.beats.iter().any(|it| it.node == node && it.hearing_ms >= ms)
        };
        let has_sim = |node: NodeId| self.standing.chart.world_sims().any(|sim| sim.node == node);
        match self.hearing_since {
            None => {
                let deaf_since = *self.deaf_since.get_or_insert(now);
                let mut others = self.watches.keys().copied().filter(|node| *node != me);
                now >= deaf_since + NOTICE
                    && others.any(|node| {
                        has_heard(node, OTHERS_HEAR_MS) && (has_sim(node) || !has_sim(me))
                    })
            }
            Some(since) => {
                let ms = 4 * OTHERS_HEAR_MS;
                self.deaf_since = None;
                (now - since).as_millis() as u64 >= ms
                    && self.unreached.iter().any(|node| *node < me && has_heard(*node, ms))
            }
        }
    }

    /// Gives nothing until it knows whether those in the chart are alive.
    fn join(
        &mut self,
        clock_us: i64,
        Amendment { new, edition, .. }: &mut Amendment,
    ) -> Option<()> {
        let own = &self.identity;
        if new.nodes.is_empty() {
            let number = new.editions_made + 1;
            *edition =
                Some(Edition { number, code: own.code.clone(), lineage: Some("null".into()) });
            *new = Chart {
                origin_us: clock_us,
                world: own.world.clone(),
                sims: Vec::new(),
                cuts: Vec::new(),
                sector_cells: own.sector_cells,
                edition: number,
                editions_made: number,
                is_proposed: false,
                refusal: None,
                is_restless: own.is_restless,
                ..new.clone()
            };
        } else if !new
            .nodes
            .iter()
            .any(|node| self.watches.get(&node.id).is_some_and(|it| it.is_alive))
        {
            return None;
        }
        if let Some(far) = new.nodes.iter().find(|node| node.version.abs_diff(own.version) > 1) {
            let (name, theirs) = (far.name.clone(), far.version);
            self.exclusion = Some(Exclusion::Version { own: own.version, name, theirs });
        } else if let Some(((name, own), (_, theirs))) =
            own.world.iter().zip(&new.world).find(|(a, b)| a != b)
        {
            self.exclusion = Some(Exclusion::World {
                name: name.clone(),
                own: own.clone(),
                theirs: theirs.clone(),
            });
        }
        new.urls.retain(|url| Some(url) != own.url.as_ref());
        new.urls.splice(..0, own.url.clone());
        new.urls.truncate(2 * new.nodes.len() + FORMER_URLS);
        new.nodes_made += 1;
        let id = NodeId(new.nodes_made);
        let (name, url) = (own.name.clone(), own.url.clone());
        new.nodes.push(Node {
            id,
            address: own.address,
            name,
            version: own.version,
            url,
            is_draining: false,
        });
        if !(0..own.sims).all(|_| add_sim(new, id, None)) {
            self.exclusion = Some(Exclusion::Full);
        }
        self.exclusion.is_none().then_some(())
    }

    fn take_part(&mut self, now: Duration, me: NodeId, amendment: &mut Amendment) {
        let new = &mut amendment.new;
        let is_done = |sim: SimId| self.loads.iter().any(|load| load.sim == sim && load.is_done);
        new.sims.retain(|berth| !is_done(berth.id));
        if self.is_draining {
            new.nodes
                .iter_mut()
                .filter(|node| node.id == me)
                .for_each(|node| node.is_draining = true);
            if new.sims.iter().all(|berth| berth.id.node != me) {
                strike_off(new, me);
            }
        }
        self.open_instances(new);
        self.propose_edition(amendment);
        if amendment
            .new
            .steward()
            .map_or(amendment.new.nodes.first().map(|it| it.id), |it| Some(it.node))
            == Some(me)
        {
            self.count_votes(now, amendment);
            let (new, costs) = (&mut amendment.new, self.costs());
            let cuts = balance::reassign(new, &costs, &self.ready(new));
            let is_rested = now >= self.recut_at + REST && cuts == new.cuts;
            new.cuts =
                is_rested.then(|| balance::even_out(&cuts, &costs)).flatten().unwrap_or(cuts);
        }
    }

    /// Each goes to the node whose sims have the least to do.
    fn open_instances(&mut self, new: &mut Chart) {
        self.charters.retain(|it| new.sims.iter().all(|berth| berth.charter.as_ref() != Some(it)));
        for charter in self.charters.clone() {
            let load_on = |node: NodeId| {
                let threads = new.world_sims().filter(|sim| sim.node == node).count();
                let busy = |berth: &Berth| self.load_of(berth.id).map_or(0.0, |it| it.busy) + 0.01;
                new.sims.iter().filter(|it| it.id.node == node).map(busy).sum::<f32>()
                    / threads as f32
            };
            let nodes = new.world_sims().filter(|sim| !new.is_draining(*sim)).map(|sim| sim.node);
            let node = nodes.min_by(|a, b| load_on(*a).total_cmp(&load_on(*b)));
            if !node.is_some_and(|node| add_sim(new, node, Some(charter.clone()))) {
                self.charters.retain(|other| *other != charter);
            }
        }
    }

    fn propose_edition(&mut self, Amendment { new, edition, .. }: &mut Amendment) {
        // Nodes that share a folder all see the same save. One that undoes a refused save still takes its fault off the screens.
        let known = if new.is_proposed { &self.standing.proposal } else { &self.standing.edition };
        self.code_to_propose.take_if(|code| {
            new.refusal.is_none() && known.as_ref().is_some_and(|it| it.code == *code)
        });
        if let Some(code) = self.code_to_propose.clone().filter(|_| !new.is_proposed) {
            (new.editions_made, new.is_proposed, new.refusal) = (new.editions_made + 1, true, None);
            *edition = Some(Edition { number: new.editions_made, code, lineage: None });
        }
    }

    fn count_votes(&self, now: Duration, Amendment { new, edition, .. }: &mut Amendment) {
        let Some(proposal) =
            self.standing.proposal.as_ref().filter(|it| it.number == new.editions_made)
        else {
            return;
        };
        let vote = |berth: &Berth| {
            self.load_of(berth.id)?.vote.clone().filter(|it| it.0 == proposal.number)
        };
        let refusal = new.sims.iter().find_map(|berth| {
            Some(format!("{} refused them: {}", new.node(berth.id.node)?.name, vote(berth)?.1?))
        });
        let lineage = self.lineage.clone().filter(|(number, _)| *number == new.edition);
        if refusal.is_some() || now > self.proposed_at + LONGEST_VOTE {
            new.is_proposed = false;
            new.refusal = refusal.or_else(|| Some("not every sim answered".into()));
        } else if let Some((_, lineage)) =
            lineage.filter(|_| new.sims.iter().all(|it| vote(it).is_some()))
        {
            (new.edition, new.is_proposed) = (proposal.number, false);
            *edition = Some(Edition { lineage: Some(lineage), ..proposal.clone() });
        }
    }

    fn all_loads(&self) -> impl Iterator<Item = &Load> {
        self.standing.beats.iter().flat_map(|beat| &beat.loads)
    }

    fn load_of(&self, sim: SimId) -> Option<&Load> {
        self.all_loads().find(|load| load.sim == sim)
    }

    fn costs(&self) -> Costs {
        Costs::new(&self.identity.ground, self.all_loads())
    }

    /// The sims of the open world that have started, and can be reached.
    fn ready(&self, chart: &Chart) -> Vec<SimId> {
        let is_in_touch =
            |node: NodeId| self.standing.beats.iter().any(|it| it.node == node && it.is_in_touch);
        chart
            .world_sims()
            .filter(|sim| self.load_of(*sim).is_some() && is_in_touch(sim.node))
            .collect()
    }
}

fn strike_off(chart: &mut Chart, node: NodeId) {
    chart.roll += u32::from(chart.sims.iter().any(|berth| berth.id.node == node));
    chart.nodes.retain(|known| known.id != node);
    chart.sims.retain(|berth| berth.id.node != node);
}

/// Says whether there was a slot for it.
fn add_sim(chart: &mut Chart, node: NodeId, charter: Option<Charter>) -> bool {
    let Some(slot) = (1..SLOTS).find(|slot| chart.sims.iter().all(|berth| berth.slot != *slot))
    else {
        return false;
    };
    chart.sims_made += 1;
    chart.sims.push(Berth { id: SimId { number: chart.sims_made, node }, slot, charter });
    true
}
