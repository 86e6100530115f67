//! Explores a net: lists its states, works out where each can lead, and draws the verdicts.

mod fates;
mod graph;
mod markings;
mod pumps;
mod rules;

use fates::Fates;
use graph::Graph;

use crate::{Extent, Goal, Net, Report};

/// States are numbered breadth first, so a lower one is no farther from the start.
type State = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub states: usize,
    /// For the states and firings, and the work on them.
    pub memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 4_000_000, memory_bytes: 1 << 30 }
    }
}

pub fn explore(net: &Net, limits: Limits) -> Report {
    let graph = Graph::search(net, limits);
    let fates = (net.goal != Goal::None).then(|| Fates::of(&graph, &net.goal));
    let dead = || (0..graph.expanded()).filter(|&state| graph.edges(state).is_empty());
    let deadlocks = || dead().filter(|&state| !fates.as_ref().is_some_and(|it| it.is_over(state)));
    let mut report = Report {
        extent: graph.extent.clone(),
        states: graph.states() as usize,
        firings: graph.firings(),
        dead_states: dead().count(),
        deadlocks: deadlocks().count(),
        deadlock: deadlocks().next().map(|state| graph.run_to(state)),
        most_tokens_in_a_place: graph.most_tokens_in_a_place,
        most_tokens_in_a_marking: graph.most_tokens_in_a_marking,
        never_enabled: never_enabled(net, &graph),
        ..Report::default()
    };
    if let Some(fates) = &fates {
        judge(&graph, fates, &mut report);
    }
    report
}

fn never_enabled(net: &Net, graph: &Graph) -> Option<Vec<String>> {
    let unseen: Vec<_> = (net.variants().iter())
        .filter(|variants| !variants.iter().any(|it| graph.ever_enabled[it.index()]))
        .map(|variants| &net[variants[0]])
        .filter(|it| !it.by_world)
        .map(|it| it.name.clone())
        .collect();
    (graph.extent == Extent::Complete || unseen.is_empty()).then_some(unseen)
}

fn judge(graph: &Graph, fates: &Fates, report: &mut Report) {
    let run_to_first = |test: fn(&Fates, State) -> bool| {
        (0..graph.states()).find(|&state| test(fates, state)).map(|state| graph.run_to(state))
    };
    report.win = run_to_first(Fates::is_won);
    report.lost = run_to_first(Fates::is_lost);
    report.losing = run_to_first(Fates::is_losing);
    report.stuck = run_to_first(Fates::is_stuck);

    // One example proves that a thing can happen; only a complete search proves that it cannot.
    let complete = graph.extent == Extent::Complete;
    let happens = |example: &Option<_>| (complete || example.is_some()).then(|| example.is_some());
    report.winnable = happens(&report.win);
    report.always_winnable = happens(&report.lost).map(|lost| !lost);
    report.never_stuck = happens(&report.stuck).map(|stuck| !stuck);
    report.wander = if complete { fates.longest_wander(graph) } else { None };
}
