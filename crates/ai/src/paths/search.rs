//! A* over portals. It can be paused, and aimed anew without losing what it has found.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use rustc_hash::FxHashMap;
use throng_wire::content::Bounds;

use crate::paths::{
    atlas::{Area, Atlas, Need},
    distances::{Distances, FAR},
    portals::Chunk,
    surface::{COST_PER_M, Key, Place, Point, SIDE_M, beside, local, opposite},
};

/// This much of the straight distance is added to each estimate. Of the many ways that cost nearly the
/// same on a grid, only those near the straight line are then tried.
const STRAIGHTNESS: f32 = 0.1;
const NONE: u32 = u32::MAX;
/// How many chunks are looked through for the place nearest to a goal.
const NEAREST_CHUNKS: usize = 9;

/// A place on a way, and what it costs to get there from one of the way's ends.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Step {
    pub place: Place,
    pub cost: u32,
}

/// A chunk that the search has entered.
#[derive(serde::Serialize, serde::Deserialize)]
struct Page {
    #[serde(with = "throng_wire::snapshot::shared")]
    chunk: Arc<Chunk>,
    /// Its least corner, from that of the source's chunk.
    corner: Point,
    /// The first node of each side. Neighbours share the nodes between them.
    nodes: [u32; 4],
    neighbours: [u32; 4],
}

impl Page {
    fn node_of(&self, portal: usize) -> usize {
        let side = usize::from(self.chunk.portals[portal].side);
        self.nodes[side] as usize + portal - self.chunk.firsts[side]
    }
}

/// A portal, and the best way to it: from its parent, across a page.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Node {
    cost: u32,
    parent: u32,
    page: u32,
    portal: u16,
    /// The parent's portal in that page.
    entrance: u16,
    is_closed: bool,
}

const UNREACHED: Node =
    Node { cost: NONE, parent: NONE, page: 0, portal: 0, entrance: 0, is_closed: false };

#[derive(serde::Serialize, serde::Deserialize)]
struct Target {
    place: Place,
    #[serde(with = "throng_wire::snapshot::shared")]
    chunk: Arc<Chunk>,
    ties: Vec<(u16, u16)>,
    /// The least cost so far, and the portal by which that way enters, unless it never leaves.
    best: Option<(u32, Option<usize>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Searching,
    Found,
    Exhausted,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Search {
    source: Place,
    ties: Vec<(u16, u16)>,
    /// From the source to the spots of its own chunk.
    home: Option<Distances>,
    /// The source's is first.
    pages: Vec<Page>,
    page_of: FxHashMap<Key, u32>,
    nodes: Vec<Node>,
    /// An estimate in the high half and a node in the low.
    open: BinaryHeap<Reverse<u64>>,
    target: Option<Target>,
    heading: Point,
    /// How much the estimate of what is left is stretched.
    greed: f32,
    /// How near to its heading it has come, and how many nodes ago.
    pub nearest_m: f32,
    pub stalled: u32,
    pub has_met_the_unknown: bool,
}

impl Search {
    pub fn new(source: Place, chunk: Arc<Chunk>) -> Search {
        let mut search = Search {
            source,
            ties: chunk.surface.ties(&source),
            home: None,
            pages: Vec::with_capacity(32),
            page_of: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            nodes: Vec::with_capacity(256),
            open: BinaryHeap::with_capacity(128),
            target: None,
            heading: source.at,
            greed: 1.0,
            nearest_m: f32::MAX,
            stalled: 0,
            has_met_the_unknown: false,
        };
        search.add_page(chunk.clone());
        for portal in 0..chunk.portals.len() {
            if let Some((cost, _)) = chunk.distances.best_tie(&search.ties, portal) {
                search.nodes[portal] = Node { cost, portal: portal as u16, ..UNREACHED };
                search.open.push(Reverse(portal as u64));
            }
        }
        search
    }

    pub fn source(&self) -> &Place {
        &self.source
    }

    pub fn reaches(&self, place: &Place) -> bool {
        self.page_of.get(&place.key).map(|page| &self.pages[*page as usize]).is_some_and(|page| {
            self.islands_reached(page).contains(&page.chunk.surface.island_of(place.cells[0]))
        })
    }

    fn islands_reached(&self, page: &Page) -> Vec<u16> {
        let Chunk { surface, portals, .. } = &*page.chunk;
        let reached = (0..portals.len()).filter(|it| self.nodes[page.node_of(*it)].cost != NONE);
        let own = (surface.key == self.source.key).then(|| surface.island_of(self.source.cells[0]));
        reached.map(|it| surface.islands[usize::from(portals[it].spot)]).chain(own).collect()
    }

    pub fn chunks(&self) -> usize {
        self.pages.len()
    }

    /// Its target's chunk counts too.
    pub fn has_entered(&self, area: Area) -> bool {
        if self.target.as_ref().is_some_and(|it| area.holds(it.place.key)) {
            return true;
        }
        match area.count() < self.pages.len() as u64 {
            true => area.keys().any(|key| self.page_of.contains_key(&key)),
            false => self.pages.iter().any(|page| area.holds(page.chunk.surface.key)),
        }
    }

    /// Turns it towards a point, with no place to find.
    pub fn head_for(&mut self, point: [f64; 2], greed: f32, units: &mut u32) {
        (self.heading, self.greed) = (local(self.source.key, point), greed);
        (self.target, self.nearest_m, self.stalled) = (None, f32::MAX, 0);
        let mut open = std::mem::take(&mut self.open).into_vec();
        *units += 4 + open.len() as u32 / 3;
        open.retain(|it| !self.nodes[it.0 as u32 as usize].is_closed);
        for it in &mut open {
            *it = self.rank(it.0 as u32 as usize);
        }
        self.open = open.into();
    }

    /// Gives it a place to find, by what it knows already if it can.
    pub fn seek(&mut self, place: Place, chunk: Arc<Chunk>, units: &mut u32) {
        let (surface, mut best) = (&chunk.surface, None);
        let ties = surface.ties(&place);
        *units += 4 + (ties.len() * chunk.portals.len() / 16) as u32;
        if place.key == self.source.key
            && surface.island_of(place.cells[0]) == surface.island_of(self.source.cells[0])
        {
            let home = self.home.get_or_insert_with(|| {
                let mut home = Distances::new(surface, 1);
                for (spot, cost) in &self.ties {
                    home.seed(0, *spot, *cost);
                }
                while !home.sweep(surface, units) {}
                home
            });
            best = home.best_tie(&ties, 0).map(|(cost, _)| (cost, None));
        }
        let portals = chunk.portals.len();
        self.target = Some(Target { place, chunk, ties, best });
        if let Some(&page) = self.page_of.get(&place.key) {
            (0..portals).for_each(|portal| self.try_finish(page as usize, portal));
        }
    }

    /// That of the best way that it knows to the place that it seeks.
    pub fn best_cost(&self) -> Option<u32> {
        self.target.as_ref()?.best.map(|(cost, _)| cost)
    }

    /// Closes one node.
    pub fn step(&mut self, atlas: &mut Atlas, units: &mut u32) -> Result<Progress, Need> {
        let best = self.best_cost();
        let index = loop {
            let next = self.open.peek().map(|it| ((it.0 >> 32) as u32, it.0 as u32 as usize));
            match next.filter(|(estimate, _)| best.is_none_or(|best| *estimate < best)) {
                None if best.is_some() => return Ok(Progress::Found),
                None => return Ok(Progress::Exhausted),
                Some((_, index)) if self.nodes[index].is_closed => self.open.pop(),
                Some((_, index)) => break index,
            };
        };
        let node = self.nodes[index];
        let behind = &self.pages[node.page as usize];
        let side = usize::from(behind.chunk.portals[usize::from(node.portal)].side);
        let rank = index - behind.nodes[side] as usize;
        let page = match behind.neighbours[side] {
            NONE => {
                let chunk = atlas.chunk(beside(behind.chunk.surface.key, side))?;
                *units += 6;
                self.add_page(chunk)
            }
            page => page as usize,
        };
        self.open.pop();
        self.nodes[index].is_closed = true;
        let [x, z] = self.left_m(&node);
        let left_m = (x * x + z * z).sqrt();
        self.stalled = if left_m < self.nearest_m { 0 } else { self.stalled + 1 };
        self.nearest_m = self.nearest_m.min(left_m);

        let entrance = self.pages[page].chunk.firsts[opposite(side)] + rank;
        self.try_finish(page, entrance);
        self.cross(index, page, entrance);
        *units += 3 + self.pages[page].chunk.portals.len() as u32 / 8;
        Ok(Progress::Searching)
    }

    /// Offers each portal of a page the way through a node that leads into it.
    fn cross(&mut self, parent: usize, page: usize, entrance: usize) {
        let Page { chunk, nodes, .. } = &self.pages[page];
        let portal = chunk.portals[entrance];
        let paid = self.nodes[parent].cost + u32::from(portal.cost);
        let costs = chunk.distances.from(portal.spot);
        for (side, first) in nodes.iter().enumerate() {
            let portals = chunk.firsts[side]..chunk.firsts[side + 1];
            for (index, exit) in (*first as usize..).zip(portals) {
                let (cost, node) = (paid + u32::from(costs[exit]), &mut self.nodes[index]);
                if cost < node.cost && costs[exit] != FAR && !node.is_closed {
                    let (portal, entrance) = (exit as u16, entrance as u16);
                    let (parent, page) = (parent as u32, page as u32);
                    *node = Node { cost, parent, page, portal, entrance, is_closed: false };
                    self.open.push(self.rank(index));
                }
            }
        }
    }

    fn try_finish(&mut self, page: usize, portal: usize) {
        let page = &self.pages[page];
        if let Some(target) =
            self.target.as_mut().filter(|it| it.place.key == page.chunk.surface.key)
            && let Some((left, _)) = page.chunk.distances.best_tie(&target.ties, portal)
            && let Some(cost) = self.nodes[page.node_of(portal)].cost.checked_add(left)
            && target.best.is_none_or(|(best, _)| cost < best)
        {
            target.best = Some((cost, Some(portal)));
        }
    }

    fn add_page(&mut self, chunk: Arc<Chunk>) -> usize {
        let (key, index) = (chunk.surface.key, self.pages.len());
        let (mut nodes, mut neighbours) = ([0; 4], [NONE; 4]);
        for side in 0..4 {
            if let Some(&known) = self.page_of.get(&beside(key, side)) {
                let neighbour = &mut self.pages[known as usize];
                neighbour.neighbours[opposite(side)] = index as u32;
                (nodes[side], neighbours[side]) = (neighbour.nodes[opposite(side)], known);
            } else {
                let count = chunk.firsts[side + 1] - chunk.firsts[side];
                nodes[side] = self.nodes.len() as u32;
                self.nodes.resize(self.nodes.len() + count, UNREACHED);
            }
        }
        self.has_met_the_unknown |= chunk.borders_the_unknown;
        let corner = [0, 1].map(|axis| (key[axis] - self.source.key[axis]) as f32 * SIDE_M as f32);
        self.page_of.insert(key, index as u32);
        self.pages.push(Page { chunk, corner, nodes, neighbours });
        index
    }

    /// How far a node is from the heading, along x and along z.
    #[inline]
    fn left_m(&self, node: &Node) -> Point {
        let page = &self.pages[node.page as usize];
        let at = page.chunk.portals[usize::from(node.portal)].at;
        [0, 1].map(|axis| (page.corner[axis] + at[axis] - self.heading[axis]).abs())
    }

    #[inline]
    fn rank(&self, index: usize) -> Reverse<u64> {
        let node = &self.nodes[index];
        let [x, z] = self.left_m(node);
        let octile_m = x.max(z) + (std::f32::consts::SQRT_2 - 1.0) * x.min(z);
        let left_m = octile_m * self.greed + (x * x + z * z).sqrt() * STRAIGHTNESS;
        let estimate = node.cost.saturating_add((left_m * COST_PER_M) as u32);
        Reverse(u64::from(estimate) << 32 | index as u64)
    }

    /// Of all the places that it can reach so far, the one nearest to a point.
    pub fn nearest(&self, at: [f64; 2], y: f32, units: &mut u32) -> (Place, Arc<Chunk>) {
        let gap_m = |page: &Page| Bounds::of_square(page.chunk.surface.key, SIDE_M).distance_m(at);
        let mut pages: Vec<_> = self.pages.iter().map(|page| (gap_m(page) as f32, page)).collect();
        pages.sort_by(|a, b| a.0.total_cmp(&b.0));
        *units += 2 * pages.len() as u32;
        let mut best = (f32::INFINITY, self.source, &self.pages[0]);
        for (gap_m, page) in pages.into_iter().take(NEAREST_CHUNKS) {
            let (surface, islands) = (&page.chunk.surface, self.islands_reached(page));
            let point = (local(surface.key, at), y);
            if gap_m < best.0
                && let Some((off_m, place)) =
                    surface.nearest(point, f32::INFINITY, |it| islands.contains(&it), units)
                && off_m < best.0
            {
                best = (off_m, place, page);
            }
        }
        (best.1, best.2.chunk.clone())
    }

    /// The best way that it knows, spot by spot from its target back to its source.
    pub fn way_back(&self, units: &mut u32) -> Vec<Step> {
        let Some(Target { place, chunk, ties, best: Some((cost, portal)) }) = &self.target else {
            return vec![Step { place: self.source, cost: 0 }];
        };
        let mut steps = Vec::with_capacity(*cost as usize / COST_PER_M as usize / 2 + 8);
        steps.push(Step { place: *place, cost: *cost });
        let descend =
            |steps: &mut Vec<Step>, chunk: &Chunk, by: &Distances, from, to, paid: u32| {
                by.descend(&chunk.surface, from, to, |spot, left| {
                    steps.push(Step { place: chunk.surface.place_of(spot), cost: paid + left });
                });
            };
        let tie = |by: &Distances, ties, to| by.best_tie(ties, to).map_or(0, |(_, spot)| spot);
        if let Some(portal) = *portal {
            let last = &self.pages[self.page_of[&place.key] as usize];
            let (mut node, by) = (self.nodes[last.node_of(portal)], &chunk.distances);
            descend(&mut steps, chunk, by, tie(by, ties, portal), portal, node.cost);
            while let Some(&parent) = self.nodes.get(node.parent as usize) {
                let chunk = &self.pages[node.page as usize].chunk;
                let (from, to) = (chunk.portals[usize::from(node.portal)].spot, node.entrance);
                descend(&mut steps, chunk, &chunk.distances, from, to.into(), parent.cost);
                node = parent;
            }
            // The source is no portal, so the leg that it begins is found from its end.
            let (chunk, portal, turn) = (&self.pages[0].chunk, node.portal.into(), steps.len());
            let by = &chunk.distances;
            descend(&mut steps, chunk, by, tie(by, &self.ties, portal), portal, 0);
            steps[turn..].reverse();
            for step in &mut steps[turn..] {
                step.cost = node.cost - step.cost;
            }
        } else if let Some(home) = &self.home {
            descend(&mut steps, chunk, home, tie(home, ties, 0), 0, 0);
        }
        steps.push(Step { place: self.source, cost: 0 });
        *units += 4 + steps.len() as u32 * 2 / 3;
        steps
    }
}
