//! The post office: it takes each message to its part of this process, or to the bus.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use throng_cluster::{Post, Standing};
use throng_sim::game::{Order, Verdict};
use throng_wire::{
    chart::{NodeId, Peer, SimId},
    packed,
};
use tokio::sync::{mpsc, oneshot};

use crate::{
    bus::mailbox::{Mail, Mailbox},
    sims::{
        host::{Note, Request},
        ticker::TickTimer,
    },
};

/// When this many messages are unread by this process's sims, gateways hold on to theirs.
const UNREAD_BY_SIMS: usize = 16_384;

const STEWARD_CHECK: Duration = Duration::from_millis(100);

/// Whatever a thread that panicked left is still fit to read.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Pigeonhole {
    posts: Vec<Post>,
    reader: Option<Thread>,
}

pub struct Office {
    /// What this node's clock counts from.
    started: Instant,
    standing: RwLock<Arc<Standing>>,
    pub gateways: Vec<Mailbox>,
    sims: Mutex<BTreeMap<SimId, Pigeonhole>>,
    unread: AtomicUsize,
    /// To the thread that has the bus. It is sent nothing to show it a new standing.
    pub abroad: OnceLock<mpsc::UnboundedSender<Option<Post>>>,
    pub warden: OnceLock<Thread>,
    /// How often another node has said that the chart has changed.
    pub nudges: AtomicU64,
    /// To the task that has the inquiries.
    inquiries: mpsc::UnboundedSender<(NodeId, Note)>,
    undecided: Mutex<(u64, HashMap<u64, oneshot::Sender<Verdict>>)>,
}

impl Office {
    pub fn new(
        gateways: Vec<Mailbox>,
        standing: Standing,
        inquiries: mpsc::UnboundedSender<(NodeId, Note)>,
    ) -> Office {
        let (sims, unread, abroad, warden, nudges, undecided) = Default::default();
        let (started, standing) = (Instant::now(), Arc::new(standing).into());
        Office {
            started,
            standing,
            gateways,
            sims,
            unread,
            abroad,
            warden,
            nudges,
            inquiries,
            undecided,
        }
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn standing(&self) -> Arc<Standing> {
        self.standing.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_standing(&self, new: Standing) {
        let (new, old) = (Arc::new(new), self.standing());
        *self.standing.write().unwrap_or_else(PoisonError::into_inner) = new.clone();
        let is_news = (new.node, new.chart.epoch) != (old.node, old.chart.epoch);
        if is_news {
            self.abroad.get().map(|abroad| abroad.send(None));
            for gateway in &self.gateways {
                gateway.expect_sims(new.chart.sims.len());
            }
            for gateway in &self.gateways {
                gateway.send(Mail::Standing);
            }
        }
        locked(&self.sims).retain(|sim, hole| {
            hole.reader.iter().filter(|_| is_news).for_each(Thread::unpark);
            let is_gone = new.chart.has_fallen(sim.number);
            self.unread.fetch_sub(if is_gone { hole.posts.len() } else { 0 }, Ordering::Relaxed);
            !is_gone
        });
    }

    pub fn has_room(&self) -> bool {
        self.unread.load(Ordering::Relaxed) < UNREAD_BY_SIMS
    }

    /// Never waits.
    pub fn send(&self, post: Post, timer: Option<&Arc<TickTimer>>) {
        match post.to.node() == post.from.node() {
            true => self.deliver(post, timer),
            false => drop(self.abroad.get().map(|abroad| abroad.send(Some(post)))),
        }
    }

    pub fn deliver(&self, post: Post, timer: Option<&Arc<TickTimer>>) {
        match (post.from, post.to) {
            (Peer::Sim(from), Peer::Gateway(to)) => {
                let mail = Mail::FromSim(from, post.bytes, timer.cloned());
                self.gateways
                    .get(usize::from(to.index))
                    .into_iter()
                    .zip([mail])
                    .for_each(|(it, mail)| it.send(mail));
            }
            (from, Peer::Sim(to)) => {
                let mut sims = locked(&self.sims);
                let hole = sims.entry(to).or_default();
                hole.posts.push(post);
                self.unread.fetch_add(1, Ordering::Relaxed);
                // What a gateway says can wait for the tick.
                hole.reader
                    .iter()
                    .filter(|_| matches!(from, Peer::Sim(_)))
                    .for_each(Thread::unpark);
            }
            _ => match packed::unpack(&post.bytes) {
                Ok(Note::Verdict(ticket, verdict)) => {
                    // Whoever asked may have gone.
                    locked(&self.undecided).1.remove(&ticket).map(|answer| answer.send(verdict));
                }
                Ok(note @ (Note::Question(..) | Note::Answer(..))) => {
                    drop(self.inquiries.send((post.from.node(), note)))
                }
                _ => {
                    self.nudges.fetch_add(1, Ordering::Relaxed);
                    self.wake_warden();
                }
            },
        }
    }

    /// Takes a sim's mail, and has the calling thread woken when more comes.
    pub fn collect(&self, sim: SimId) -> Vec<Post> {
        let mut sims = locked(&self.sims);
        let hole = sims.entry(sim).or_default();
        hole.reader.get_or_insert_with(thread::current);
        self.unread.fetch_sub(hole.posts.len(), Ordering::Relaxed);
        std::mem::take(&mut hole.posts)
    }

    pub fn wake_warden(&self) {
        self.warden.get().into_iter().for_each(Thread::unpark);
    }

    pub fn tell_of_news(&self, from: NodeId, to: impl Iterator<Item = NodeId>) {
        for to in to.filter(|to| *to != from) {
            self.send(
                Post {
                    from: Peer::Node(from),
                    to: Peer::Node(to),
                    bytes: packed::pack(&Note::LookNow),
                },
                None,
            );
        }
    }

    /// Gives the steward an order, and gives it again to any that takes its place before the verdict.
    pub async fn order(&self, order: Order) -> Option<Verdict> {
        let ((answer, mut verdict), mut told) = (oneshot::channel(), None);
        let ticket = {
            let (ticket, undecided) = &mut *locked(&self.undecided);
            *ticket += 1;
            undecided.retain(|_, answer| !answer.is_closed());
            undecided.insert(*ticket, answer);
            *ticket
        };
        let bytes = packed::pack(&Request(ticket, order));
        loop {
            let standing = self.standing();
            let ends = standing.node.zip(standing.chart.steward());
            if let Some((node, steward)) =
                ends.filter(|_| std::mem::replace(&mut told, ends) != ends)
            {
                self.send(
                    Post { from: Peer::Node(node), to: Peer::Sim(steward), bytes: bytes.clone() },
                    None,
                );
            }
            if let Ok(verdict) = tokio::time::timeout(STEWARD_CHECK, &mut verdict).await {
                return verdict.ok();
            }
        }
    }
}
