use throng_nets::{Net, Place, Transition, svg};
use xml::{EventReader, reader::XmlEvent};

use crate::{check, net, oracle::random_net, vault};

fn draw(net: &Net) -> String {
    svg(net, &check(net))
}

/// Panics unless the drawing is well-formed.
fn words(svg: &str) -> Vec<String> {
    let text = |event| if let XmlEvent::Characters(text) = event { Some(text) } else { None };
    EventReader::from_str(svg).into_iter().map(Result::unwrap).filter_map(text).collect()
}

fn node<'a>(svg: &'a str, name: &str) -> Option<&'a str> {
    svg.lines().find(|line| line.starts_with(&format!("<g><title>{name}</title>")))
}

#[test]
fn flaws_are_red_and_bookkeeping_is_left_out() {
    let svg = draw(&vault());
    let is_red = |name| node(&svg, name).unwrap().contains("#c62828");
    assert!(is_red("sell the key") && is_red("buy the relic") && !is_red("find the key"));
    assert_eq!(node(&svg, "running"), None);
}

#[test]
fn variants_share_a_box_and_a_read_is_one_dashed_line() {
    let svg = draw(&net("a fact", &["go: a fact > b fact", "go: b fact > c fact"]));
    assert_eq!(svg.matches("<title>go<").count(), 1);
    assert_eq!(svg.matches("stroke-dasharray").count(), 2, "the line, and its legend");
}

#[test]
fn any_name_survives_as_text() {
    let mut net = Net::default();
    net.add_place(Place::new("<b>&\"龍\u{1}", 1));
    net.add_place(Place::new("", 0));
    net.add_place(Place::new("é".repeat(500), 0));
    assert!(words(&draw(&net)).contains(&"<b>&\"龍 ".into()));
}

#[test]
fn any_net_gives_a_well_formed_drawing() {
    let mut rng = fastrand::Rng::with_seed(9);
    for net in (0..60).map(|_| random_net(&mut rng)).chain([Net::default()]) {
        let svg = svg(&net, &Default::default());
        assert!(!words(&svg).is_empty() && !svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn a_huge_net_is_drawn_in_part_and_says_so() {
    let mut net = Net::default();
    let places: Vec<_> =
        (0..5000).map(|n| net.add_place(Place::new("p", (n == 0).into()))).collect();
    for n in 1..places.len() {
        let gives = [n, n / 2, n / 3, n / 5, n / 7, 0].map(|it| (places[it], 1));
        net.add_transition(Transition::step(n.to_string(), [(places[n - 1], 1)], gives));
    }
    let svg = svg(&net, &Default::default());
    assert!(svg.contains("Not drawn: the 9,499 nodes") && svg.len() < 2 << 20);
}
