//! A quest as a Petri net: a place for each fact, and a transition for each step.

use std::collections::BTreeMap;

use throng_nets::{Arcs, Goal, Net, Place, PlaceId, Transition};
use throng_sim::game::{Ending, Exchange, Quest, Step, Trigger};

/// Items are places too, if the quest both gives and needs them and they are not to be found elsewhere.
/// A player is taken to be able to get any other.
pub fn net_of(quest: &Quest) -> Net {
    let (mut net, steps) = (Net::default(), &quest.steps);
    let (mut facts, mut items) = (BTreeMap::new(), BTreeMap::new());
    for step in steps {
        for fact in step.facts.needs.keys() {
            let tokens = quest.facts.get(fact).copied().unwrap_or(0);
            facts.entry(fact).or_insert_with(|| net.add_place(Place::new(fact, tokens)));
        }
        for item in step.items.needs.keys().filter(|item| !quest.found.contains(*item)) {
            if steps.iter().any(|step| step.items.gives.contains_key(item)) {
                items
                    .entry(item)
                    .or_insert_with(|| net.add_place(Place::new(format!("item {item}"), 0)));
            }
        }
    }
    let running = net.add_place(Place::bookkeeping("under way", 1));
    let mut end = |ending, name: &str| {
        steps
            .iter()
            .any(|step| step.ends == Some(ending))
            .then(|| net.add_place(Place::new(name, 0)))
    };
    let (won, lost) = (end(Ending::Won, "won"), end(Ending::Lost, "lost"));
    let mut transitions = Vec::new();
    for step in steps {
        let (mut takes, mut gives) = (vec![(running, 1)], Arcs::new());
        add_arcs(&step.facts, &facts, &mut takes, &mut gives);
        add_arcs(&step.items, &items, &mut takes, &mut gives);
        takes.extend(
            (!step.repeats).then(|| {
                (net.add_place(Place::bookkeeping(format!("{} to come", step.name), 1)), 1)
            }),
        );
        let after = step.ends.and_then(|ending| if ending == Ending::Won { won } else { lost });
        gives.push((after.unwrap_or(running), 1));
        transitions.push(net.add_transition(Transition::step(&step.name, takes, gives)));
    }
    // A player cannot hold back a step that lacks nothing that the net does not show.
    for (first, eager) in steps
        .iter()
        .enumerate()
        .filter(|(_, it)| it.items.needs.keys().all(|it| items.contains_key(it)))
    {
        for (second, other) in steps.iter().enumerate() {
            if forestalls(eager, other, first < second) {
                net.give_way(transitions[second], transitions[first]);
            }
        }
    }
    if quest.has_ending() {
        net.goal = Goal::Endings {
            winning: won.into_iter().collect(),
            losing: lost.into_iter().collect(),
        };
    }
    net
}

fn add_arcs(
    exchange: &Exchange,
    places: &BTreeMap<&String, PlaceId>,
    takes: &mut Arcs,
    gives: &mut Arcs,
) {
    let arc = |(name, count): (&String, u32)| Some((*places.get(name)?, count));
    let kept = exchange
        .needs
        .iter()
        .map(|(name, count)| (name, count - exchange.takes.get(name).unwrap_or(&0)));
    takes.extend(exchange.needs.iter().map(|(name, count)| (name, *count)).filter_map(arc));
    gives.extend(
        exchange.gives.iter().map(|(name, count)| (name, *count)).chain(kept).filter_map(arc),
    );
}

/// Whether a step that can happen keeps another from happening, as the sim goes through them.
fn forestalls(step: &Step, other: &Step, is_earlier: bool) -> bool {
    match (&step.trigger, &other.trigger) {
        (Trigger::Itself, Trigger::Itself) => is_earlier,
        (Trigger::Itself, _) => true,
        (Trigger::Talk { .. }, _) => false,
        (own, others) => is_earlier && own == others,
    }
}
