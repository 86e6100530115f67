use crate::{check, net, vault};

#[test]
fn a_writer_is_told_each_flaw_with_the_steps_that_show_it() {
    let vault = vault();
    let due = "\
Flawed: a player can get stuck.
Explored all 16 states and 21 firings, with 3 dead states.
It can be won after:
    meet the warden → (gets wood) → mend the bridge → find the key → open the vault → return the relic
It can be lost, with a losing ending reached or still in reach, after:
    meet the warden → (gets wood) → mend the bridge → find the key → open the vault → take the bribe
A player can be stuck, with no ending in reach, after:
    meet the warden → find the key → sell the key
In 1 state nothing can happen, yet it has not ended. The nearest is after:
    meet the warden → (gets wood) → mend the bridge → find the key → sell the key → buy a drink
Once it is lost, a player can go on for 2 more steps.
    first: meet the warden → find the key → sell the key
    then: (gets wood) → mend the bridge → buy a drink
1 step can never happen:
    buy the relic
";
    assert_eq!(check(&vault).text(&vault), due);
}

#[test]
fn a_quest_with_a_losing_ending_is_sound_though_not_always_winnable() {
    let net = net("a", &["help: a > won", "betray: a > b", "flee: b > lost"]);
    let report = check(&net);
    assert!(report.is_sound());
    assert_eq!((report.always_winnable, report.never_stuck), (Some(false), Some(true)));
    assert_eq!(net.names(&report.losing.unwrap()), ["betray"]);
    assert_eq!((report.dead_states, report.deadlocks), (2, 0));
    assert_eq!(report.wander.unwrap().steps, Some(1));
}

#[test]
fn a_loop_of_steps_is_wandering_for_ever_and_a_loop_of_the_world_is_not() {
    let steps = ["win: a > won", "fall: a > b", "crawl: b > c", "(dusk): c > d"];
    let pacing = net("a", &[&steps[..], &["pace: d > c"]].concat());
    let wander = check(&pacing).wander.unwrap();
    assert_eq!(wander.steps, None);
    assert_eq!(pacing.names(&wander.lead_in), ["fall", "crawl", "dusk"]);
    assert_eq!(pacing.names(&wander.run), ["pace", "dusk"]);

    let waiting = net("a", &[&steps[..], &["(dawn): d > c"]].concat());
    assert_eq!(check(&waiting).wander.unwrap().steps, Some(1));
}

#[test]
fn a_step_can_happen_if_any_variant_can_and_the_world_need_not_act() {
    let steps = ["go: x > b", "go: a > won", "fly: x > b", "fly: y > b", "(rain): x > y"];
    let report = check(&net("a", &steps));
    assert_eq!(report.never_enabled.clone().unwrap(), ["fly"]);
    assert!(!report.is_sound());
}

#[test]
fn without_a_goal_winning_is_not_judged() {
    let report = check(&net("a", &["go: a > b"]));
    assert_eq!((report.winnable, report.always_winnable, report.deadlocks), (None, None, 1));
    assert!(!report.is_sound());
}
