use throng_nets::{Extent, Limits, MAX_TOKENS, Net, Place, Transition, explore};

use crate::{check, net, vault};

#[test]
fn an_unbounded_net_is_named_with_its_pump_and_keeps_its_win() {
    let steps = ["go: a > b", "chop: b > c wood", "rest: c > b", "build: b wood wood wood > won"];
    let net = net("a", &steps);
    let report = check(&net);
    let Extent::Unbounded { place, lead_in, pump } = &report.extent else { panic!("{report:?}") };
    assert_eq!(net[*place].name, "wood");
    assert_eq!((net.names(lead_in), net.names(pump)), (vec!["go"], vec!["chop", "rest"]));
    assert_eq!((report.winnable, report.always_winnable), (Some(true), None));
    assert!(!report.is_sound());
    assert!(report.text(&net).starts_with("Unbounded: `wood` can grow for ever."));
}

#[test]
fn a_pump_at_the_end_of_a_long_chain_is_found() {
    let mut net = Net::default();
    let [left, done, heap] = [30_000, 0, 0].map(|tokens| net.add_place(Place::new("", tokens)));
    net.add_transition(Transition::step("count", [(left, 1)], [(done, 2)]));
    let all = (done, 60_000);
    let pile = net.add_transition(Transition::step("pile", [all], [all, (heap, 1)]));
    let Extent::Unbounded { place, pump, .. } = check(&net).extent else { panic!() };
    assert_eq!((place, pump), (heap, vec![pile]));
}

#[test]
fn a_net_just_within_the_limit_is_complete_and_one_past_it_is_not() {
    let within = |states| explore(&vault(), Limits { states, ..Limits::default() });
    let states = check(&vault()).states;
    assert_eq!(within(states).extent, Extent::Complete);
    assert_eq!(within(states - 1).extent, Extent::TooManyStates { limit: states - 1 });
    let early = within(3);
    assert_eq!((early.winnable, early.always_winnable, early.never_enabled), (None, None, None));
}

fn counter(start: u32, gain: u32) -> Net {
    let mut net = Net::default();
    let [left, done] = [start, 0].map(|tokens| net.add_place(Place::new("", tokens)));
    net.add_transition(Transition::step("count", [(left, 1)], [(done, gain)]));
    net
}

#[test]
fn memory_is_bounded() {
    let report =
        explore(&counter(MAX_TOKENS, 1), Limits { memory_bytes: 1 << 20, states: 1 << 30 });
    assert_eq!(report.extent, Extent::TooMuchMemory { limit_bytes: 1 << 20 });
    assert!(report.states < 20_000);
}

#[test]
fn tokens_never_wrap_round() {
    for (start, gain, steps) in [(5, MAX_TOKENS, 2), (5, u32::MAX, 1), (u32::MAX, 1, 0)] {
        let Extent::TooManyTokens { run, .. } = check(&counter(start, gain)).extent else {
            panic!()
        };
        assert_eq!(run.len(), steps);
    }
}
