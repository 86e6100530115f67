//! Random nets against a checker that is too plain to be wrong.

use std::collections::BTreeMap;

use fastrand::Rng;
use throng_nets::{
    Extent, Goal, Limits, Net, Place, Report, Run, Transition, TransitionId, explore,
};

use crate::check;

type Marking = Vec<u32>;

pub fn random_net(rng: &mut Rng) -> Net {
    let mut net = Net::default();
    // Idle places push the others across the boundaries of words.
    for _ in 0..rng.usize(..2) * rng.usize(50..64) {
        net.add_place(Place::new("idle", rng.u32(..2)));
    }
    let places: Vec<_> = (0..rng.usize(3..8))
        .map(|n| net.add_place(Place::new("p", rng.u32(..3) * n.min(1) as u32)))
        .collect();
    for n in 0..rng.usize(2..9) {
        let [takes, gives] = [rng.usize(1..3), rng.usize(..3)].map(|arcs| {
            (0..arcs).map(|_| (places[rng.usize(..places.len())], 1 + rng.u32(..5) / 4)).collect()
        });
        net.add_transition(Transition {
            name: n.to_string(),
            takes,
            gives,
            by_world: rng.u8(..5) == 0,
        });
    }
    net.goal =
        Goal::Endings { winning: vec![places[0]], losing: places[1..rng.usize(1..3)].into() };
    net
}

fn fire(marking: &Marking, transition: &Transition) -> Option<Marking> {
    let mut next = marking.clone();
    for &(place, tokens) in &transition.takes {
        next[place.index()] = next[place.index()].checked_sub(tokens)?;
    }
    transition.gives.iter().for_each(|&(place, tokens)| next[place.index()] += tokens);
    Some(next)
}

fn play(net: &Net, run: &[TransitionId]) -> Marking {
    let start = net.places().iter().map(|it| it.tokens).collect();
    run.iter().fold(start, |marking, &it| fire(&marking, &net[it]).expect("a run must be playable"))
}

#[derive(Default)]
struct Oracle {
    numbers: BTreeMap<Marking, usize>,
    states: Vec<(Marking, usize)>,
    edges: Vec<(usize, usize, bool)>,
}

impl Oracle {
    fn of(net: &Net) -> Self {
        let mut it = Self::default();
        it.number(play(net, &[]), 0);
        for from in 0.. {
            let Some((marking, depth)) = it.states.get(from).cloned() else { break };
            for transition in net.transitions() {
                if let Some(next) = fire(&marking, transition) {
                    let to = it.number(next, depth + 1);
                    it.edges.push((from, to, transition.by_world));
                }
            }
        }
        it
    }

    fn number(&mut self, marking: Marking, depth: usize) -> usize {
        *self.numbers.entry(marking.clone()).or_insert_with(|| {
            self.states.push((marking, depth));
            self.states.len() - 1
        })
    }

    fn leading_to(&self, ends: &[bool]) -> Vec<bool> {
        let mut all = ends.to_vec();
        while let Some(&(from, ..)) = self.edges.iter().find(|it| !all[it.0] && all[it.1]) {
            all[from] = true;
        }
        all
    }

    fn assert_shortest(&self, net: &Net, run: &Option<Run>, test: impl Fn(usize) -> bool) {
        let nearest =
            (0..self.states.len()).filter(|&it| test(it)).map(|it| self.states[it].1).min();
        assert_eq!(run.as_ref().map(Vec::len), nearest, "{net:?}");
        assert!(run.iter().all(|run| test(self.numbers[&play(net, run)])), "{net:?}");
    }

    fn assert_agrees(&self, net: &Net, report: &Report) {
        let Goal::Endings { winning, losing } = &net.goal else { unreachable!() };
        let [won, over] = [winning.clone(), [&winning[..], losing].concat()].map(|places| {
            let marked = |it: &(Marking, _)| places.iter().any(|place| it.0[place.index()] > 0);
            self.states.iter().map(marked).collect::<Vec<_>>()
        });
        let (can_win, can_end) = (self.leading_to(&won), self.leading_to(&over));
        let is_dead = |state| self.edges.iter().all(|edge| edge.0 != state);
        assert_eq!((report.states, report.firings), (self.states.len(), self.edges.len()));
        assert_eq!(report.dead_states, (0..report.states).filter(|&it| is_dead(it)).count());
        let most = self.states.iter().flat_map(|it| it.0.clone()).max();
        assert_eq!(Some(report.most_tokens_in_a_place), most);
        self.assert_shortest(net, &report.win, |it| won[it]);
        self.assert_shortest(net, &report.lost, |it| !can_win[it]);
        self.assert_shortest(net, &report.losing, |it| !can_win[it] && can_end[it]);
        self.assert_shortest(net, &report.stuck, |it| !can_end[it]);
        self.assert_shortest(net, &report.deadlock, |it| is_dead(it) && !over[it]);

        let mut left = vec![0; report.states];
        for _ in 0..=report.states {
            for &(from, to, by_world) in self.edges.iter().filter(|edge| !can_win[edge.0]) {
                left[from] = left[from].max(left[to] + usize::from(!by_world && !over[from]));
            }
        }
        let counts = |from: usize, by_world: bool| usize::from(!by_world && !over[from]);
        let mut lost_edges = self.edges.iter().filter(|edge| !can_win[edge.0]);
        let still_grows = lost_edges.any(|it| left[it.1] + counts(it.0, it.2) > left[it.0]);
        let Some(wander) = &report.wander else { return assert!(report.lost.is_none()) };
        assert_eq!(wander.steps, left.into_iter().max().filter(|_| !still_grows), "{net:?}");
        let whole = [&wander.lead_in[..], &wander.run].concat();
        let after = |steps: usize| self.numbers[&play(net, &whole[..steps])];
        let start = wander.lead_in.len();
        let steps: usize =
            (start..whole.len()).map(|n| counts(after(n), net[whole[n]].by_world)).sum();
        assert!(!can_win[after(start)]);
        match wander.steps {
            Some(due) => assert_eq!(steps, due),
            None => assert!(steps > 0 && after(start) == after(whole.len())),
        }
    }
}

#[test]
fn random_nets_get_the_verdicts_and_shortest_runs_of_a_plain_checker() {
    let mut rng = Rng::with_seed(7);
    let (mut complete, mut unbounded, mut endless) = (0, 0, 0);
    for _ in 0..3000 {
        let net = random_net(&mut rng);
        let report = explore(&net, Limits { states: 200, ..Limits::default() });
        if report.extent == Extent::Complete {
            Oracle::of(&net).assert_agrees(&net, &report);
            complete += 1;
            endless += usize::from(report.wander.is_some_and(|it| it.steps.is_none()));
        } else if let Extent::Unbounded { place, lead_in, pump } = report.extent {
            let (before, after) = (play(&net, &lead_in), play(&net, &[lead_in, pump].concat()));
            assert!(before.iter().zip(&after).all(|(before, after)| before <= after));
            assert!(before[place.index()] < after[place.index()]);
            unbounded += 1;
        }
    }
    assert!(complete > 1000 && unbounded > 100 && endless > 20, "{complete} {unbounded} {endless}");
}

#[test]
fn a_search_that_is_cut_short_claims_nothing_that_the_whole_search_denies() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..2000 {
        let net = random_net(&mut rng);
        let within = |states| explore(&net, Limits { states, ..Limits::default() });
        if within(200).extent != Extent::Complete {
            continue;
        }
        let whole = check(&net);
        let part = within(rng.usize(..whole.states));
        let verdicts = |it: &Report| [it.winnable, it.always_winnable, it.never_stuck];
        for (claimed, truth) in verdicts(&part).into_iter().zip(verdicts(&whole)) {
            assert!(claimed.is_none() || claimed == truth, "{net:?}");
        }
        assert!(part.never_enabled.is_none() || part.never_enabled == whole.never_enabled);
        assert!(part.extent == Extent::Complete || !part.is_sound());
    }
}
