use std::time::Duration;

use throng_cluster::{
    Exclusion, Identity, VERSION, Warden,
    roster::{self, Beat, Sighting},
};
use throng_store::Address;
use throng_wire::chart::{Berth, Chart, Node, NodeId, SimId};

/// It needs no bus, and none of its sims ever reports.
fn warden(sims: u16) -> Warden {
    Warden::new(Identity {
        address: 7,
        name: "new".into(),
        version: VERSION,
        url: None,
        sims,
        world: Vec::new(),
        sector_cells: 1,
        ground: vec![0],
        code: "old".into(),
        is_restless: false,
        is_alone: true,
    })
}

#[test]
fn new_scripts_that_a_sim_has_not_voted_on_in_20_s_are_given_up() {
    let (mut warden, mut store) = (warden(1), Address::Memory.open().unwrap());
    let mut now = Duration::ZERO;
    let mut run = |warden: &mut Warden, seconds: u32| {
        for _ in 0..10 * seconds {
            now += Duration::from_millis(100);
            if let Some(visit) = warden.poll(now) {
                warden.handle(now, Some(roster::visit(&mut *store, &visit).unwrap()));
            }
        }
        let chart = warden.standing().chart;
        (chart.edition, chart.is_proposed, chart.refusal.clone())
    };
    assert_eq!(run(&mut warden, 5), (1, false, None));
    warden.propose("new".into());
    assert_eq!(run(&mut warden, 20), (1, true, None));
    assert_eq!(run(&mut warden, 3), (1, false, Some("not every sim answered".into())));
}

#[test]
fn a_node_whose_sims_would_make_2048_is_kept_out() {
    let old = Node {
        id: NodeId(1),
        address: 1,
        name: "old".into(),
        version: VERSION,
        url: None,
        is_draining: false,
    };
    let berth = |slot: u16| Berth {
        id: SimId { number: slot.into(), node: NodeId(1) },
        slot,
        charter: None,
    };
    let chart = Chart {
        epoch: 1,
        nodes: vec![old],
        sims: (1..=2046).map(berth).collect(),
        cuts: vec![(0, berth(1).id)],
        nodes_made: 1,
        sims_made: 2046,
        ..Chart::default()
    };
    let [mut fitting, excess] = [1, 2].map(|sims| {
        let mut warden = warden(sims);
        // It joins once it has seen the other node's heart beat.
        for count in 0..2 {
            let beats = vec![(count, Beat { node: NodeId(1), ..Beat::default() })];
            let sighting = Sighting { chart: Some(chart.clone()), beats, ..Sighting::default() };
            warden.handle(Duration::ZERO, Some(sighting));
        }
        warden
    });
    let amendment = fitting.poll(Duration::ZERO).unwrap().amendment.unwrap();
    assert_eq!((amendment.new.sims.len(), excess.exclusion()), (2047, Some(&Exclusion::Full)));
}
