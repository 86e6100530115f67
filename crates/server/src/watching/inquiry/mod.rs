//! Inquiries: how the Studio on one node asks every node, and how each node asks its own sims and gateways.

mod parts;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use throng_cluster::Post;
use throng_sim::{Checks, game::Adjustment};
use throng_telemetry::{Exported, Facets, Filter, Heat, Journeys, Trail};
use throng_wire::{
    EntityId,
    chart::{NodeId, Peer},
    content::Bounds,
    packed,
    snapshot::named,
};
use tokio::sync::{Semaphore, mpsc};

use crate::{Shared, bus::office::locked, sims::host::Note};

/// For what memory can answer, and for what the disk must.
const QUICK: Duration = Duration::from_secs(4);
const SLOW: Duration = Duration::from_secs(90);
const NODE_CHECK: Duration = Duration::from_millis(250);
/// So many questions to the archive run at once, which bounds their memory.
const SCANS_AT_ONCE: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Question {
    Sims(ForSims),
    /// Every client's gauges or, with an avatar, all about its player's.
    Gateways(Option<EntityId>),
    Memory,
    /// By node, the last line that is known.
    Logs(BTreeMap<u32, u64>),
    /// Saves the newest events, and says which folder has them.
    Flush,
    Archive(Filter, ForArchive),
    Recordings,
    Open(String),
    /// From a tick, for so many.
    Film(String, u64, u64),
    /// The store has new edits.
    Rebuild,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ForSims {
    /// Only the steward answers this.
    Declarations,
    /// These two are of one instance.
    Overview(Bounds, u32),
    Scene(Bounds, u32),
    Search(String),
    Describe(EntityId),
    Adjust(EntityId, Adjustment),
    Names,
    /// By sim, the last tick that is known.
    Profile(BTreeMap<u32, u64>),
    Checks(Checks),
    Memory,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ForArchive {
    Facets,
    Heat(Bounds, u32),
    Trails(Bounds),
    /// These two are of at most so many events.
    Journeys(usize),
    Export(usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    /// One for each sim, gateway, line or file. Each has its `node`.
    Parts(Vec<Json>),
    Facets(Facets),
    Heat(Heat),
    Trails(Vec<Trail>),
    Journeys(Journeys),
    Exported(Exported),
    Failed(String),
}

#[derive(Default)]
pub struct Answers {
    pub all: Vec<(NodeId, Answer)>,
    /// Those that did not answer in time.
    pub silent: Vec<NodeId>,
}

type Tray = mpsc::UnboundedSender<(NodeId, Answer)>;

pub struct Inquiries {
    /// The last ticket, and where the answers to each go.
    open: Mutex<(u64, HashMap<u64, Tray>)>,
    scans: Semaphore,
}

impl Default for Inquiries {
    fn default() -> Inquiries {
        Inquiries { open: Mutex::default(), scans: Semaphore::new(SCANS_AT_ONCE) }
    }
}

/// This one's number, and those of all.
pub fn nodes(shared: &Shared) -> (NodeId, Vec<NodeId>) {
    let standing = shared.office.standing();
    let (own, all) =
        (standing.node.unwrap_or_default(), standing.chart.nodes.iter().map(|node| node.id));
    (
        own,
        if standing.chart.is_shared() && standing.node.is_some() {
            all.collect()
        } else {
            vec![own]
        },
    )
}

pub async fn ask(shared: &Arc<Shared>, mut whom: Vec<NodeId>, question: Question) -> Answers {
    let ((own, _), (answers, mut waiting)) = (nodes(shared), mpsc::unbounded_channel());
    let ticket = {
        let (ticket, open) = &mut *locked(&shared.inquiries.open);
        open.retain(|_, answers| !answers.is_closed());
        *ticket += 1;
        open.insert(*ticket, answers.clone());
        *ticket
    };
    let is_slow = matches!(
        question,
        Question::Archive(..) | Question::Film(..) | Question::Open(_) | Question::Flush
    );
    let until = Instant::now() + if is_slow { SLOW } else { QUICK };
    whom.iter()
        .filter(|node| **node != own)
        .for_each(|node| send(shared, *node, &question, |bytes| Note::Question(ticket, bytes)));
    if whom.contains(&own) {
        let shared = shared.clone();
        tokio::spawn(async move { answers.send((own, parts::answer(&shared, question).await)) });
    }
    let mut gathered = Answers::default();
    while !whom.is_empty() {
        if let Ok(Some((node, answer))) = tokio::time::timeout(NODE_CHECK, waiting.recv()).await {
            whom.retain(|it| *it != node);
            gathered.all.push((node, answer));
        }
        let (_, alive) = nodes(shared);
        gathered
            .silent
            .extend(whom.extract_if(.., |node| !alive.contains(node) || Instant::now() > until));
    }
    gathered.all.sort_by_key(|(node, _)| *node);
    gathered
}

fn send(shared: &Shared, to: NodeId, body: &impl Serialize, note: impl FnOnce(Vec<u8>) -> Note) {
    let mut bytes = Vec::new();
    match named::write(&mut bytes, body) {
        Ok(()) => shared.office.send(
            Post {
                from: Peer::Node(nodes(shared).0),
                to: Peer::Node(to),
                bytes: packed::pack(&note(bytes)),
            },
            None,
        ),
        Err(cause) => tracing::error!("an inquiry cannot be sent: {cause}"),
    }
}

/// Answers other nodes' questions, and passes on their answers. What a later version asks is left unanswered.
pub async fn serve(shared: Arc<Shared>, mut notes: mpsc::UnboundedReceiver<(NodeId, Note)>) {
    while let Some((from, note)) = notes.recv().await {
        let shared = shared.clone();
        tokio::spawn(async move {
            match note {
                Note::Question(ticket, bytes) => {
                    let answer = parts::answer(&shared, named::read(&mut &bytes[..]).ok()?).await;
                    send(&shared, from, &answer, |bytes| Note::Answer(ticket, bytes));
                    Some(())
                }
                Note::Answer(ticket, bytes) => {
                    let answer = named::read(&mut &bytes[..]).ok()?;
                    locked(&shared.inquiries.open).1.get(&ticket)?.send((from, answer)).ok()
                }
                _ => None,
            }
        });
    }
}
