//! Lists a net's states and the firings between them, breadth first.

use super::{
    Limits, State,
    markings::{Markings, Overflow},
    pumps::PumpFinder,
    rules::Rules,
};
use crate::{Extent, Goal, MAX_TOKENS, Net, PlaceId, Run, TransitionId};

/// Once a net is known to be unbounded, the search goes on to so many states, in case of a win.
const STATES_OF_AN_UNBOUNDED_NET: usize = 50_000;
/// A state's hash, origin and first edge, and the most that working out its fate can take.
const OVERHEAD_BYTES_PER_STATE: usize = 56;
/// Keeps states within the 31 bits of an edge, and the count of edges within 32.
const MAX_MEMORY_BYTES: u64 = 8 << 30;

/// The firing by which a state was first reached.
#[derive(Clone, Copy)]
pub struct Origin {
    pub from: State,
    pub by: TransitionId,
}

/// A firing. To halve the memory it does not name its transition, which can be found again.
#[derive(Clone, Copy)]
pub struct Edge(u32);

impl Edge {
    pub fn target(self) -> State {
        self.0 >> 1
    }

    pub fn by_world(self) -> bool {
        self.0 & 1 == 1
    }
}

pub struct Graph<'a> {
    pub markings: Markings,
    pub extent: Extent,
    pub ever_enabled: Vec<bool>,
    pub most_tokens_in_a_place: u32,
    pub most_tokens_in_a_marking: u64,
    rules: Rules<'a>,
    limits: Limits,
    origins: Vec<Origin>,
    /// Where each expanded state's edges begin, and then where the last one's end.
    first_edges: Vec<u32>,
    edges: Vec<Edge>,
}

impl<'a> Graph<'a> {
    pub fn search(net: &'a Net, limits: Limits) -> Self {
        let memory_bytes = (limits.memory_bytes as u64).min(MAX_MEMORY_BYTES) as usize;
        let mut graph = Self {
            markings: Markings::new(net),
            extent: Extent::Complete,
            ever_enabled: vec![false; net.transitions().len()],
            most_tokens_in_a_place: 0,
            most_tokens_in_a_marking: 0,
            rules: Rules::new(net),
            limits: Limits { memory_bytes, ..limits },
            origins: vec![Origin { from: 0, by: TransitionId(0) }],
            first_edges: vec![0],
            edges: Vec::new(),
        };
        if let (Err(limit), Extent::Complete) = (graph.expand_all(net), &graph.extent) {
            graph.extent = limit;
        }
        graph
    }

    fn expand_all(&mut self, net: &Net) -> Result<(), Extent> {
        let mut pumps = PumpFinder::new(net.places().len());
        let (mut marked, mut enabled) = (Vec::new(), Vec::new());
        let (mut depth, mut first_deeper) = (0, 1);
        while self.expanded() < self.states() {
            let state = self.expanded();
            if state == first_deeper {
                (depth, first_deeper) = (depth + 1, self.states());
            }
            self.markings.list_marked(state, &mut marked);
            let record = self.most_tokens_in_a_marking;
            self.count_tokens(state, &marked)?;
            let is_record = self.most_tokens_in_a_marking > record;
            if self.extent == Extent::Complete && pumps.can_afford(depth, is_record) {
                self.look_for_pump(&mut pumps, state, &net.goal);
            }
            self.rules.list_enabled(&self.markings, state, &marked, &mut enabled);
            if !net.betters.is_empty() {
                let all = enabled.clone();
                enabled.retain(|it| {
                    !net.betters.get(it).into_iter().flatten().any(|it| all.contains(it))
                });
            }
            self.expand(state, &enabled)?;
        }
        Ok(())
    }

    fn count_tokens(&mut self, state: State, marked: &[(PlaceId, u32)]) -> Result<(), Extent> {
        let (tokens, total) = (marked.iter())
            .fold((0, 0), |(most, total), it| (it.1.max(most), total + u64::from(it.1)));
        if tokens > MAX_TOKENS
            && let Some(&(place, _)) = marked.iter().find(|it| it.1 == tokens)
        {
            return Err(Extent::TooManyTokens { place, run: self.run_to(state) });
        }
        self.most_tokens_in_a_place = self.most_tokens_in_a_place.max(tokens);
        self.most_tokens_in_a_marking = self.most_tokens_in_a_marking.max(total);
        Ok(())
    }

    fn look_for_pump(&mut self, pumps: &mut PumpFinder, end: State, goal: &Goal) {
        let Some(found) = pumps.look_back(&self.rules, &self.origins, end) else { return };
        let lead_in = self.run_to(found.start);
        let pump = self.run_to(end).split_off(lead_in.len());
        self.extent = Extent::Unbounded { place: found.place, lead_in, pump };
        let states = if *goal == Goal::None { 0 } else { STATES_OF_AN_UNBOUNDED_NET };
        self.limits.states = self.limits.states.min(states);
    }

    fn expand(&mut self, from: State, enabled: &[TransitionId]) -> Result<(), Extent> {
        let hash = self.markings.hash(from);
        let hash_after = |rules: &Rules, by| hash.wrapping_add(rules.get(by).hash_change);
        self.markings.prefetch(enabled.iter().map(|&by| hash_after(&self.rules, by)));
        for &by in enabled {
            self.ever_enabled[by.index()] = true;
            let target = self.fire(Origin { from, by }, hash_after(&self.rules, by))?;
            self.edges.push(Edge(target << 1 | u32::from(self.rules.get(by).by_world)));
        }
        self.check_memory()?;
        self.first_edges.push(self.edges.len() as u32);
        Ok(())
    }

    fn fire(&mut self, origin: Origin, hash: u64) -> Result<State, Extent> {
        while let Err(overflow) =
            self.markings.draft(origin.from, &self.rules.get(origin.by).changes)
        {
            self.make_room(origin, overflow)?;
        }
        if let Some(known) = self.markings.find_draft(hash) {
            return Ok(known);
        }
        if self.states() as usize >= self.limits.states {
            return Err(Extent::TooManyStates { limit: self.limits.states });
        }
        self.check_memory()?;
        self.origins.push(origin);
        Ok(self.markings.add_draft(hash))
    }

    #[cold]
    fn make_room(&mut self, origin: Origin, overflow: Overflow) -> Result<(), Extent> {
        let Overflow { place, tokens } = overflow;
        if tokens > MAX_TOKENS.into() {
            let run = [self.run_to(origin.from), vec![origin.by]].concat();
            return Err(Extent::TooManyTokens { place, run });
        }
        self.markings.widen(place, tokens as u32);
        self.check_memory()
    }

    fn check_memory(&self) -> Result<(), Extent> {
        let overhead = self.origins.len() * OVERHEAD_BYTES_PER_STATE;
        let bytes = self.markings.bytes() + size_of_val(&self.edges[..]) + overhead;
        let limit_bytes = self.limits.memory_bytes;
        if bytes > limit_bytes { Err(Extent::TooMuchMemory { limit_bytes }) } else { Ok(()) }
    }

    pub fn states(&self) -> State {
        self.markings.len()
    }

    /// The states below this have had all their firings listed.
    pub fn expanded(&self) -> State {
        self.first_edges.len() as State - 1
    }

    pub fn firings(&self) -> usize {
        self.edges.len()
    }

    /// Empty for a state that was not expanded.
    pub fn edges(&self, state: State) -> &[Edge] {
        match self.first_edges.get(state as usize..state as usize + 2) {
            Some(&[first, end]) => &self.edges[first as usize..end as usize],
            _ => &[],
        }
    }

    /// The transition that a state's `nth` edge stands for.
    pub fn transition(&self, state: State, nth: usize) -> TransitionId {
        let (mut marked, mut enabled) = (Vec::new(), Vec::new());
        self.markings.list_marked(state, &mut marked);
        self.rules.list_enabled(&self.markings, state, &marked, &mut enabled);
        enabled[nth]
    }

    pub fn run_to(&self, mut state: State) -> Run {
        let mut run = Run::new();
        while state != 0 {
            let origin = self.origins[state as usize];
            run.push(origin.by);
            state = origin.from;
        }
        run.reverse();
        run
    }
}
