//! What a drawing shows: one node for each place and step, and the links between them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::{Goal, Net, PlaceId, Report, Run, TransitionId, net::summed};

const MAX_NODES: usize = 500;
const MAX_LINKS: usize = 1500;
const MAX_LINES: usize = 4;
const COLUMNS_PER_LINE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Place,
    Win,
    Loss,
    Step,
    World,
    /// The last step of the shortest way to being lost, with a losing ending in reach.
    Losing,
    /// The last step of the shortest way to being stuck.
    Fatal,
    Never,
}

pub struct Node<'a> {
    pub name: &'a str,
    pub role: Role,
    pub tokens: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// The step needs the tokens and leaves them.
    pub reads: bool,
    pub weight: u32,
}

pub struct Figure<'a> {
    /// In an order in which a game could come to them.
    pub nodes: Vec<Node<'a>>,
    pub links: Vec<Link>,
    pub nodes_left_out: usize,
    pub links_left_out: usize,
}

impl<'a> Figure<'a> {
    pub fn of(net: &'a Net, report: &Report) -> Self {
        let mut nodes = places(net);
        let mut links = Vec::new();
        let never: BTreeSet<_> = report.never_enabled.iter().flatten().collect();
        for variants in net.variants() {
            let first = &net[variants[0]];
            let ends = |run: &Option<Run>| {
                run.as_ref().and_then(|run| run.last()).is_some_and(|it| variants.contains(it))
            };
            let role = match first.by_world {
                _ if ends(&report.stuck) => Role::Fatal,
                _ if ends(&report.losing) => Role::Losing,
                true => Role::World,
                false if never.contains(&first.name) => Role::Never,
                false => Role::Step,
            };
            links.extend(links_of(net, &variants, nodes.len()));
            nodes.push(Node { name: &first.name, role, tokens: 0 });
        }
        let is_hidden = |node: usize| net.places().get(node).is_some_and(|it| it.bookkeeping);
        let mut order = order_of_play(&nodes, &links);
        order.retain(|&node| !is_hidden(node));
        let nodes_left_out = order.len().saturating_sub(MAX_NODES);
        order.truncate(MAX_NODES);

        let renumbered: BTreeMap<usize, usize> = order.iter().copied().zip(0..).collect();
        let renumber = |link: &Link| {
            Some(Link {
                from: *renumbered.get(&link.from)?,
                to: *renumbered.get(&link.to)?,
                ..*link
            })
        };
        links.retain(|link| !is_hidden(link.from) && !is_hidden(link.to));
        let mut kept: Vec<_> = links.iter().filter_map(renumber).collect();
        kept.sort_by_key(|link| (link.from.max(link.to), *link));
        kept.truncate(MAX_LINKS);
        Self {
            nodes: order.iter().map(|&node| Node { ..nodes[node] }).collect(),
            nodes_left_out,
            links_left_out: links.len() - kept.len(),
            links: kept,
        }
    }
}

fn places(net: &Net) -> Vec<Node<'_>> {
    let mut nodes: Vec<_> = (net.places().iter())
        .map(|place| Node { name: &place.name, role: Role::Place, tokens: place.tokens })
        .collect();
    let mut cast = |place: PlaceId, role| nodes[place.index()].role = role;
    match &net.goal {
        Goal::None => {}
        Goal::Markings(all) => {
            all.iter().flat_map(|it| summed(it)).for_each(|(place, _)| cast(place, Role::Win));
        }
        Goal::Endings { winning, losing } => {
            for &place in losing {
                cast(place, Role::Loss);
            }
            for &place in winning {
                cast(place, Role::Win);
            }
        }
    }
    nodes
}

/// The heaviest arcs of any variant. What one variant reads and another moves is shown as moved.
fn links_of(net: &Net, variants: &[TransitionId], step: usize) -> Vec<Link> {
    let mut weights: BTreeMap<PlaceId, [u32; 3]> = BTreeMap::new();
    for (place, (takes, gives)) in variants.iter().flat_map(|&it| net[it].exchanges()) {
        let [taken, given, read] = weights.entry(place).or_default();
        if takes == gives {
            *read = takes.max(*read);
        } else {
            (*taken, *given) = (takes.max(*taken), gives.max(*given));
        }
    }
    let links = |(place, [taken, given, read]): (PlaceId, [u32; 3])| {
        let inward = Link { from: place.index(), to: step, reads: false, weight: taken };
        let read = if taken == 0 && given == 0 { read } else { 0 };
        let outward = Link { from: step, to: place.index(), reads: false, weight: given };
        [inward, outward, Link { reads: true, weight: read, ..inward }]
    };
    weights.into_iter().flat_map(links).filter(|link| link.weight > 0).collect()
}

/// A step comes once all of its inputs have, and a place once any has. When that runs dry, the
/// first node that something led to is taken as it is.
fn order_of_play(nodes: &[Node], links: &[Link]) -> Vec<usize> {
    let mut next = vec![Vec::new(); nodes.len()];
    let mut awaited = vec![0usize; nodes.len()];
    for link in links {
        next[link.from].push(link.to);
        awaited[link.to] = if nodes[link.to].is_place() { 1 } else { awaited[link.to] + 1 };
    }
    let marked = (0..nodes.len()).filter(|&it| nodes[it].tokens > 0);
    let free = (0..nodes.len()).filter(|&it| awaited[it] == 0);
    let mut ready: VecDeque<_> = marked.chain(free).collect();
    let (mut waiting, mut rest) = (VecDeque::new(), 0..nodes.len());
    let (mut order, mut done) = (Vec::new(), vec![false; nodes.len()]);
    while let Some(node) = ready.pop_front().or_else(|| waiting.pop_front()).or_else(|| rest.next())
    {
        if std::mem::replace(&mut done[node], true) {
            continue;
        }
        order.push(node);
        for &to in &next[node] {
            awaited[to] = awaited[to].saturating_sub(1);
            if awaited[to] == 0 { ready.push_back(to) } else { waiting.push_back(to) }
        }
    }
    order
}

impl Node<'_> {
    pub fn is_place(&self) -> bool {
        matches!(self.role, Role::Place | Role::Win | Role::Loss)
    }

    /// The name, broken between words where it can be, and cut short if it is very long.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![String::new()];
        for word in self.name.split_inclusive([' ', '_', '-', '+']) {
            for (nth, letter) in word.char_indices() {
                let line = lines.len() - 1;
                let coming = if nth == 0 { word } else { &word[nth..nth + letter.len_utf8()] };
                let used = columns(&lines[line]);
                if used > 0 && letter != ' ' && used + columns(coming.trim_end()) > COLUMNS_PER_LINE
                {
                    if lines.len() == MAX_LINES {
                        lines[line].push('…');
                        return lines;
                    }
                    lines.push(letter.into());
                } else {
                    lines[line].push(letter);
                }
            }
        }
        lines
    }
}

/// A guess at the width of text, as no font is at hand: East Asian letters and emoji take two.
pub fn columns(text: &str) -> usize {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}
