//! What the crate promises, a module for each feature.

mod drawing;
mod limits;
mod oracle;
mod reading;
mod verdicts;

use throng_nets::{Goal, Limits, Net, Place, PlaceId, Report, Transition, explore};

/// A net from its tokens and lines such as `forge: ore ore > sword`. A step in brackets is the
/// world's. Places named `won` and `lost` are endings, and `running` is bookkeeping.
fn net(start: &str, steps: &[&str]) -> Net {
    let mut net = Net::default();
    let mut places: Vec<(String, PlaceId)> = Vec::new();
    let mut arcs = |net: &mut Net, names: &str| -> Vec<_> {
        let arc = |name: &str| {
            if !places.iter().any(|it| it.0 == name) {
                let tokens = start.split(' ').filter(|it| *it == name).count() as u32;
                let place = Place { bookkeeping: name == "running", ..Place::new(name, tokens) };
                places.push((name.into(), net.add_place(place)));
            }
            (places.iter().find(|it| it.0 == name).unwrap().1, 1)
        };
        names.split_whitespace().map(arc).collect()
    };
    arcs(&mut net, start);
    for step in steps {
        let (name, sides) = step.split_once(':').unwrap();
        let (takes, gives) = sides.split_once('>').unwrap();
        let (takes, gives) = (arcs(&mut net, takes), arcs(&mut net, gives));
        let step = Transition::step(name.trim_matches(['(', ')']), takes, gives);
        net.add_transition(Transition { by_world: name.starts_with('('), ..step });
    }
    let named = |name| places.iter().filter(|it| it.0 == name).map(|it| it.1).collect::<Vec<_>>();
    if !named("won").is_empty() {
        net.goal = Goal::Endings { winning: named("won"), losing: named("lost") };
    }
    net
}

fn check(net: &Net) -> Report {
    explore(net, Limits::default())
}

/// Selling the key leaves the player stuck, and the bribe loses.
fn vault() -> Net {
    net(
        "running start",
        &[
            "meet the warden: running start > running trusted errand search",
            "(gets wood): running errand > running wood wood wood",
            "mend the bridge: running wood wood wood trusted > running bridge trusted",
            "find the key: running search > running key",
            "sell the key: running key > running gold",
            "buy a drink: running gold > running drunk",
            "open the vault: running key bridge > running bridge relic",
            "return the relic: running relic trusted > won trusted",
            "take the bribe: running relic > lost",
            "buy the relic: running gold gold > running relic",
        ],
    )
}
