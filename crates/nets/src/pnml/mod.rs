//! Reads a place/transition net from PNML, and refuses what would make it behave otherwise.

mod tree;

use std::{collections::BTreeMap, fmt};

use tree::Element;
use xml::common::TextPosition;

use crate::{Arcs, Goal, MAX_TOKENS, Net, Place, PlaceId, Transition, net::summed};

pub const MAX_BYTES: usize = 64 << 20;
const MAX_REFERENCE_HOPS: usize = 64;
const ONLY_PLAIN: &str = "only plain place/transition nets can be checked";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From one, as is the column.
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Place(PlaceId),
    Transition(usize),
    Reference(&'a str),
}

#[derive(Default)]
struct Reader<'a> {
    net: Net,
    nodes: BTreeMap<&'a str, Node<'a>>,
    transitions: Vec<Transition>,
}

/// The goal is the file's `finalmarkings`, or else a token in the sink of a workflow net.
/// Names that several nodes share are told apart by their ids.
pub fn read(bytes: &[u8]) -> Result<Net, Error> {
    if bytes.len() > MAX_BYTES {
        let cause = format!("the file is larger than {} MiB", MAX_BYTES >> 20);
        return Err(Error { line: 1, column: 1, cause });
    }
    let root = tree::parse(bytes)?;
    let net = only_net(&root)?;
    refuse_extensions(net)?;
    let mut parts = Vec::new();
    flatten_pages(net, &mut parts);
    let all = |name: &'static str| parts.iter().copied().filter(move |it| it.name == name);

    let mut reader = Reader::default();
    for (element, name) in named(all("place").collect())? {
        reader.place(element, name)?;
    }
    for (element, name) in named(all("transition").collect())? {
        reader.declare(element, Node::Transition(reader.transitions.len()))?;
        reader.transitions.push(Transition::step(name, [], []));
    }
    for element in all("referencePlace").chain(all("referenceTransition")) {
        reader.declare(element, Node::Reference(element.required("ref")?))?;
    }
    all("arc").try_for_each(|element| reader.arc(element))?;
    let finals = all("finalmarkings").flat_map(|it| it.all("marking"));
    let finals = finals.map(|it| reader.marking(it)).collect::<Result<_, _>>()?;
    Ok(reader.finish(finals))
}

fn only_net(root: &Element) -> Result<&Element, Error> {
    if root.name != "pnml" {
        return Err(root.error(format!("this is not PNML: it starts with <{}>", root.name)));
    }
    let mut nets = root.all("net");
    let net = nets.next().ok_or_else(|| root.error("there is no <net> in the file".into()))?;
    if let Some(second) = nets.next() {
        return Err(second.error("this is a second net; give each a file of its own".into()));
    }
    let grammar = net.attribute("type").unwrap_or_default();
    let grammar = grammar.rsplit('/').next().unwrap_or_default();
    if ["symmetricnet", "highlevelnet", "hlpn"].iter().any(|it| grammar.contains(it)) {
        return Err(net.error(format!("this is a coloured net (`{grammar}`); {ONLY_PLAIN}")));
    }
    Ok(net)
}

fn refuse_extensions(element: &Element) -> Result<(), Error> {
    let kind = match element.name.as_str() {
        "hlinitialMarking" | "hlinscription" | "condition" => "a coloured net",
        "inhibitorArc" => "a net with inhibitor arcs",
        "delay" | "inputArc" | "outputArc" | "transportArc" => "a timed net",
        "capacity" if !matches!(element.value(), "" | "0") => "a net with capacities",
        _ => return element.children.iter().try_for_each(refuse_extensions),
    };
    Err(element.error(format!("<{}> belongs to {kind}; {ONLY_PLAIN}", element.name)))
}

fn flatten_pages<'a>(page: &'a Element, parts: &mut Vec<&'a Element>) {
    for child in &page.children {
        if child.name == "page" { flatten_pages(child, parts) } else { parts.push(child) }
    }
}

/// Gives each node a name of its own, lest two transitions pass for variants of one step.
fn named(elements: Vec<&Element>) -> Result<Vec<(&Element, String)>, Error> {
    let mut names = Vec::new();
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for element in elements {
        let id = element.required("id")?;
        let label = element.label("name").map(|it| it.1).filter(|it| !it.is_empty());
        let name = label.unwrap_or(id).split_whitespace().collect::<Vec<_>>().join(" ");
        *uses.entry(name.clone()).or_default() += 1;
        names.push((element, name, id));
    }
    let distinct = |(element, mut name, id): (_, String, &str)| {
        if uses[&name] > 1 {
            let suffix = format!(" ({id})");
            while uses.contains_key(&name) {
                name += &suffix;
            }
        }
        (element, name)
    };
    Ok(names.into_iter().map(distinct).collect())
}

impl<'a> Reader<'a> {
    fn declare(&mut self, element: &'a Element, node: Node<'a>) -> Result<(), Error> {
        let id = element.required("id")?;
        match self.nodes.insert(id, node) {
            Some(_) => Err(element.error(format!("the id `{id}` is used twice"))),
            None => Ok(()),
        }
    }

    fn place(&mut self, element: &'a Element, name: String) -> Result<(), Error> {
        let tokens = element.label("initialMarking").filter(|(_, text)| !text.is_empty());
        let tokens = tokens.map_or(Ok(0), |label| number(label, "initial marking", 0))?;
        let id = self.net.add_place(Place::new(name, tokens));
        self.declare(element, Node::Place(id))
    }

    fn arc(&mut self, arc: &Element) -> Result<(), Error> {
        for (element, kind) in ["type", "arctype"].into_iter().filter_map(|it| arc.label(it)) {
            if !matches!(kind.to_lowercase().as_str(), "" | "normal" | "regular") {
                return Err(
                    element.error(format!("this arc is of the type `{kind}`; {ONLY_PLAIN}"))
                );
            }
        }
        let weight = arc.label("weight").or(arc.label("inscription")).filter(|it| !it.1.is_empty());
        let weight = weight.map_or(Ok(1), |label| number(label, "weight", 1))?;
        match (self.node(arc, "source")?, self.node(arc, "target")?) {
            (Node::Place(from), Node::Transition(to)) => {
                self.transitions[to].takes.push((from, weight));
            }
            (Node::Transition(from), Node::Place(to)) => {
                self.transitions[from].gives.push((to, weight));
            }
            _ => return Err(arc.error("an arc must join a place and a transition".into())),
        }
        Ok(())
    }

    /// The place or transition that an attribute names, by way of any references.
    fn node(&self, element: &Element, attribute: &str) -> Result<Node<'a>, Error> {
        let mut id = element.required(attribute)?;
        for _ in 0..MAX_REFERENCE_HOPS {
            match self.nodes.get(id) {
                Some(Node::Reference(next)) => id = next,
                Some(&node) => return Ok(node),
                None => return Err(element.error(format!("no place or transition is `{id}`"))),
            }
        }
        Err(element.error(format!("the references through `{id}` never reach a node")))
    }

    fn marking(&self, marking: &Element) -> Result<Arcs, Error> {
        let entry = |it: &Element| match self.node(it, "idref")? {
            Node::Place(place) => Ok((place, number((it, it.value()), "final marking", 0)?)),
            _ => Err(it.error("a final marking can name only places".into())),
        };
        Ok(summed(&marking.all("place").map(entry).collect::<Result<Arcs, _>>()?))
    }

    fn finish(self, mut finals: Vec<Arcs>) -> Net {
        let mut net = self.net;
        // Tools write an empty marking when they were given none. It can be meant only if the net
        // has a way to empty itself.
        if self.transitions.iter().all(|it| !it.gives.is_empty()) {
            finals.retain(|marking| !marking.is_empty());
        }
        for transition in self.transitions {
            net.add_transition(transition);
        }
        if finals.is_empty() {
            finals.extend(workflow_sink(&net).map(|sink| vec![(sink, 1)]));
        }
        net.goal = if finals.is_empty() { Goal::None } else { Goal::Markings(finals) };
        net
    }
}

/// The only place that nothing takes from, if the net starts with one token, in a place that
/// nothing gives to.
fn workflow_sink(net: &Net) -> Option<PlaceId> {
    let mut is_sink = vec![true; net.places().len()];
    let mut is_source = is_sink.clone();
    for transition in net.transitions() {
        for (place, _) in &transition.takes {
            is_sink[place.index()] = false;
        }
        for (place, _) in &transition.gives {
            is_source[place.index()] = false;
        }
    }
    let places = || (0..net.places().len() as u32).map(PlaceId);
    let marked: Vec<_> = places().filter(|&it| net[it].tokens > 0).collect();
    let sinks: Vec<_> = places().filter(|it| is_sink[it.index()]).collect();
    let (&[start], &[sink]) = (&marked[..], &sinks[..]) else { return None };
    (net[start].tokens == 1 && is_source[start.index()] && start != sink).then_some(sink)
}

fn number((element, text): (&Element, &str), what: &str, least: u32) -> Result<u32, Error> {
    // The PIPE editor puts the name of its one kind of token first.
    let digits = text.strip_prefix("Default,").unwrap_or(text);
    digits.parse().ok().filter(|n| (least..=MAX_TOKENS).contains(n)).ok_or_else(|| {
        let range = format!("a whole number from {least} to {MAX_TOKENS}");
        element.error(format!("the {what} is `{text:.40}`, and must be {range}"))
    })
}

impl Error {
    fn at(position: TextPosition, cause: String) -> Self {
        Self { line: position.row as usize + 1, column: position.column as usize + 1, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for Error {}
