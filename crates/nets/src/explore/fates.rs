//! Works out which endings each state can still reach, and how long it can go on.

use std::collections::VecDeque;

use super::{
    State,
    graph::{Edge, Graph},
};
use crate::{Goal, PlaceId, Run, Wander, net::summed};

const WON: u8 = 1;
const OVER: u8 = 2;
/// A step from this state can be followed by a way back to it.
const STARTS_LOOP: u8 = 4;
const CAN_WIN: u8 = 8;
const CAN_END: u8 = 16;
/// It leads past where the search stopped, so nothing is ruled out.
const CAN_ESCAPE: u8 = 32;
const INHERITED: u8 = CAN_WIN | CAN_END | CAN_ESCAPE;

const MAX_SWEEPS: usize = 8;
const UNSEEN: u32 = 0;
const SETTLED: u32 = u32::MAX;

pub struct Fates {
    flags: Vec<u8>,
    /// The most steps that can follow each state. It means nothing where a win or a loop can.
    steps_left: Vec<u32>,
}

/// A state on the path of the depth-first search.
struct Visit {
    state: State,
    edges_done: u32,
    /// Its place on the stack of unsettled states, counted from one.
    height: u32,
}

impl Fates {
    pub fn of(graph: &Graph, goal: &Goal) -> Self {
        let states = graph.states() as usize;
        let mut fates = Self { flags: vec![0; states], steps_left: vec![0; states] };
        fates.flags[graph.expanded() as usize..].fill(CAN_ESCAPE);
        fates.mark_endings(graph, goal);
        fates.spread_wins(graph);
        let settled_if_winnable = |flags: &u8| if flags & CAN_WIN == 0 { UNSEEN } else { SETTLED };
        let mut lowest: Vec<_> = fates.flags.iter().map(settled_if_winnable).collect();
        for root in (0..graph.states()).rev() {
            if lowest[root as usize] == UNSEEN {
                fates.settle_from(graph, root, &mut lowest);
            }
        }
        fates
    }

    fn mark_endings(&mut self, graph: &Graph, goal: &Goal) {
        let (won, ended) = (WON | CAN_WIN | OVER | CAN_END, OVER | CAN_END);
        match goal {
            Goal::None => {}
            Goal::Markings(all) => {
                for state in all.iter().filter_map(|it| graph.markings.find(&summed(it))) {
                    self.flags[state as usize] |= won;
                }
            }
            Goal::Endings { winning, losing } => {
                for (state, flags) in (0..).zip(&mut self.flags) {
                    let marked = |&place: &PlaceId| graph.markings.tokens(state, place) > 0;
                    if winning.iter().any(marked) {
                        *flags |= won;
                    } else if losing.iter().any(marked) {
                        *flags |= ended;
                    }
                }
            }
        }
    }

    /// Finds most of the winnable states by reading the edges in order, which is many times faster
    /// than following them.
    fn spread_wins(&mut self, graph: &Graph) {
        for _ in 0..MAX_SWEEPS {
            let mut found = 0;
            for state in (0..graph.expanded()).rev() {
                let can_win = |state| self.has(state, CAN_WIN);
                if !can_win(state) && graph.edges(state).iter().any(|it| can_win(it.target())) {
                    self.flags[state as usize] |= CAN_WIN | CAN_END;
                    found += 1;
                }
            }
            if found == 0 {
                break;
            }
        }
    }

    /// Tarjan's search gives each strongly connected group of states after all that it leads to,
    /// so fates flow backwards with no reversed copy of the edges.
    fn settle_from(&mut self, graph: &Graph, root: State, lowest: &mut [u32]) {
        let mut unsettled = vec![root];
        let mut path = vec![Visit { state: root, edges_done: 0, height: 1 }];
        lowest[root as usize] = 1;
        'path: while let Some(visit) = path.last_mut() {
            let state = visit.state as usize;
            for edge in &graph.edges(visit.state)[visit.edges_done as usize..] {
                let target = edge.target() as usize;
                if lowest[target] == UNSEEN {
                    unsettled.push(edge.target());
                    let height = unsettled.len() as u32;
                    lowest[target] = height;
                    path.push(Visit { state: edge.target(), edges_done: 0, height });
                    continue 'path;
                }
                lowest[state] = lowest[state].min(lowest[target]);
                visit.edges_done += 1;
            }
            if lowest[state] == visit.height {
                let first = visit.height as usize - 1;
                // In this order their edges lie in memory.
                unsettled[first..].sort_unstable();
                self.settle(graph, &unsettled[first..], lowest);
                unsettled.drain(first..).for_each(|state| lowest[state as usize] = SETTLED);
            }
            path.pop();
        }
    }

    fn settle(&mut self, graph: &Graph, group: &[State], lowest: &[u32]) {
        let (mut flags, mut steps_left) = (0, 0);
        for &state in group {
            flags |= self.flags[state as usize];
            for &edge in graph.edges(state) {
                let (target, steps) = (edge.target() as usize, self.steps(state, edge));
                if lowest[target] == SETTLED {
                    flags |= self.flags[target];
                    steps_left = steps_left.max(self.steps_left[target] + steps);
                } else if steps > 0 {
                    self.flags[state as usize] |= STARTS_LOOP;
                }
            }
        }
        for &state in group {
            self.flags[state as usize] |= flags & INHERITED;
            self.steps_left[state as usize] = steps_left;
        }
    }

    /// What a firing adds to a wander.
    fn steps(&self, from: State, edge: Edge) -> u32 {
        u32::from(!edge.by_world() && !self.is_over(from))
    }

    fn has(&self, state: State, any_of: u8) -> bool {
        self.flags[state as usize] & any_of != 0
    }

    pub fn is_won(&self, state: State) -> bool {
        self.has(state, WON)
    }

    pub fn is_over(&self, state: State) -> bool {
        self.has(state, OVER)
    }

    pub fn is_lost(&self, state: State) -> bool {
        !self.has(state, CAN_WIN | CAN_ESCAPE)
    }

    pub fn is_losing(&self, state: State) -> bool {
        self.is_lost(state) && self.has(state, CAN_END)
    }

    pub fn is_stuck(&self, state: State) -> bool {
        self.is_lost(state) && !self.has(state, CAN_END)
    }

    pub fn longest_wander(&self, graph: &Graph) -> Option<Wander> {
        let lost = || (0..graph.states()).filter(|&state| self.is_lost(state));
        if let Some(start) = lost().find(|&state| self.has(state, STARTS_LOOP)) {
            let leaves_by_a_step = |from, edge| from != start || self.steps(from, edge) > 0;
            let run = shortest_run(graph, start, leaves_by_a_step, |state| state == start);
            return Some(Wander { steps: None, lead_in: graph.run_to(start), run });
        }
        let left = |state: State| self.steps_left[state as usize];
        let start = lost().min_by_key(|&state| std::cmp::Reverse(left(state)))?;
        let wastes_none =
            |from, edge: Edge| left(from) == left(edge.target()) + self.steps(from, edge);
        let run = match left(start) {
            0 => Run::new(),
            _ => shortest_run(graph, start, wastes_none, |state| left(state) == 0),
        };
        Some(Wander { steps: Some(left(start) as usize), lead_in: graph.run_to(start), run })
    }
}

/// The shortest run of one or more allowed edges from `start` to an end, or else an empty one.
fn shortest_run(
    graph: &Graph,
    start: State,
    is_allowed: impl Fn(State, Edge) -> bool,
    is_end: impl Fn(State) -> bool,
) -> Run {
    let mut came_by: Vec<Option<(State, u32)>> = vec![None; graph.states() as usize];
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        for (nth, &edge) in (0..).zip(graph.edges(state)) {
            let target = edge.target();
            if !is_allowed(state, edge) {
                continue;
            }
            if is_end(target) {
                let back = std::iter::successors(Some((state, nth)), |it| came_by[it.0 as usize]);
                let mut run: Run = back.map(|(at, n)| graph.transition(at, n as usize)).collect();
                run.reverse();
                return run;
            }
            if target != start && came_by[target as usize].is_none() {
                came_by[target as usize] = Some((state, nth));
                queue.push_back(target);
            }
        }
    }
    Run::new()
}
