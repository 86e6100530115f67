use std::{sync::Arc, time::Duration};

use fastrand::Rng;
use throng_cluster::{Links, Post};
use throng_wire::chart::{Chart, Node, NodeId, Peer};

/// Two ends, at the addresses 0 and 1.
fn ends(versions: [u16; 2]) -> [Links; 2] {
    let node = |at: u32| Node {
        id: NodeId(at + 1),
        address: at.into(),
        name: String::new(),
        version: versions[at as usize],
        url: None,
        is_draining: false,
    };
    let chart = Arc::new(Chart {
        epoch: 1,
        nodes: vec![node(0), node(1)],
        nodes_made: 2,
        ..Chart::default()
    });
    [0, 1].map(|at| {
        let mut links = Links::new(at.into(), versions[at as usize]);
        links.follow(Some(NodeId(at + 1)), chart.clone());
        links
    })
}

fn post(bytes: Vec<u8>) -> Post {
    Post { from: Peer::Node(NodeId(1)), to: Peer::Node(NodeId(2)), bytes }
}

#[test]
fn posts_of_any_size_arrive_once_and_in_order_in_messages_that_nats_takes() {
    for seed in 0..8 {
        let (mut rng, mut ends, mut flying) =
            (Rng::with_seed(seed), ends([1, 1 + seed as u16 % 2]), Vec::new());
        let size = |rng: &mut Rng| [0, 1, 300, 70_000, 3_000_000][rng.usize(..41) / 10];
        let sent: Vec<_> = (0..100).map(|number| post(vec![number; size(&mut rng)])).collect();
        let mut received = Vec::new();
        for step in 0..3000 {
            let now = Duration::from_millis(10 * step as u64);
            sent.get(step).into_iter().for_each(|post| ends[0].send(now, post.clone()));
            for end in &mut ends {
                end.flush(now, |address, bytes| {
                    assert!(bytes.len() < 1_000_000);
                    flying.extend(vec![(address, bytes); [0, 1, 1, 2][rng.usize(..4)]]);
                });
            }
            rng.shuffle(&mut flying);
            for (address, bytes) in flying.split_off(flying.len() / 2) {
                ends[address as usize].handle(now, &bytes).unwrap();
            }
            received.extend(std::iter::from_fn(|| ends[1].poll_post()));
        }
        assert!(received == sent, "seed {seed}");
    }
}

#[test]
fn a_node_that_never_answers_is_named_and_a_message_from_two_versions_away_is_refused() {
    let ([mut old, mut new], mut outcomes) = (ends([1, 3]), Vec::new());
    old.send(Duration::ZERO, post(vec![1]));
    old.flush(Duration::ZERO, |_, bytes| outcomes.push(new.handle(Duration::ZERO, &bytes).is_ok()));
    assert_eq!(outcomes, [false, false]);
    assert_eq!(
        [4, 6].map(|s| old.hearing(Duration::from_secs(s)).unreached),
        [vec![], vec![NodeId(2)]]
    );
}

#[test]
fn a_link_with_over_256_mib_waiting_counts_as_broken() {
    let [mut end, _] = ends([1, 1]);
    let unreached = [255, 1].map(|mib| {
        (0..mib).for_each(|_| end.send(Duration::ZERO, post(vec![0; 1 << 20])));
        end.hearing(Duration::ZERO).unreached
    });
    assert_eq!(unreached, [vec![], vec![NodeId(2)]]);
}
