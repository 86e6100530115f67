//! The depot: a node's surveyor on a thread of its own, and the content that the node serves.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use bytes::Bytes;
use throng_content::{Content, Shelf};
use throng_sim::game::{Item, Surveyed};
use throng_store::{Address, Error, Store};
use throng_wire::content::Hash;
use tokio::sync::{Semaphore, oneshot};

use crate::{Surveyor, bus::office::locked, content::surveyor::Recent, watching::recording::Deck};

/// Anyone can ask for any hash, and past this many at once they are told to try again.
const MAX_LOOKUPS: usize = 512;
const READS_AT_ONCE: usize = 2;
const PATIENCE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_millis(250);

type Answer = (Item, Surveyed);

enum Job {
    Survey(Arc<Content>, Item, mpsc::Sender<Answer>),
    Publish(Arc<Content>, mpsc::Sender<()>),
    Find(Hash, oneshot::Sender<Option<Bytes>>),
    Stop,
}

pub struct Depot {
    jobs: mpsc::Sender<Job>,
    shelf: Arc<Shelf>,
    recent: Arc<Mutex<Recent>>,
    lookups: Semaphore,
    reads: Semaphore,
    thread: Mutex<Option<JoinHandle<()>>>,
}

/// It cannot say just now whether it has a blob.
pub struct Busy;

/// One sim's line to the depot.
pub struct Surveys(mpsc::Sender<Answer>, mpsc::Receiver<Answer>);

impl Depot {
    /// The store is opened when it is first needed: on a cluster, as the node of this number.
    pub fn start(surveyor: Surveyor, address: Address, node: Option<u64>) -> io::Result<Depot> {
        let ((jobs, asked), shelf, recent) =
            (mpsc::channel(), surveyor.shelf.clone(), surveyor.recent.clone());
        let open = move || {
            address
                .open()
                .and_then(|mut store| node.map_or(Ok(()), |node| store.share(node)).map(|()| store))
        };
        let thread = thread::Builder::new()
            .name("surveyor".into())
            .spawn(move || work(surveyor, open, &asked))?;
        let (lookups, reads) = (Semaphore::new(MAX_LOOKUPS), Semaphore::new(READS_AT_ONCE));
        Ok(Depot { jobs, shelf, recent, lookups, reads, thread: Some(thread).into() })
    }

    pub fn stop(&self) {
        // If the thread has ended, it has said why.
        let _ = self.jobs.send(Job::Stop);
        let _ = locked(&self.thread).take().map(JoinHandle::join);
    }

    pub fn is_running(&self) -> bool {
        locked(&self.thread).as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits until the store has all of some content.
    pub fn publish(&self, content: &Arc<Content>) {
        if content.blobs().next().is_some() {
            let (done, waiting) = mpsc::channel();
            let _ = self.jobs.send(Job::Publish(content.clone(), done));
            let _ = waiting.recv();
        }
    }

    /// Waits for each in turn, so that no sim waits behind them all. Nothing if the store is away.
    pub fn survey(&self, content: &Arc<Content>, items: Vec<Item>) -> Option<Vec<Surveyed>> {
        let Surveys(answer, answers) = Surveys::new();
        let survey = |item| {
            self.jobs.send(Job::Survey(content.clone(), item, answer.clone())).ok()?;
            Some(answers.recv_timeout(PATIENCE).ok()?.1)
        };
        items.into_iter().map(survey).collect()
    }

    pub fn memory_bytes(&self) -> usize {
        locked(&self.recent).bytes()
    }

    pub async fn blob(&self, hash: Hash) -> Result<Option<Bytes>, Busy> {
        let recent = || locked(&self.recent).get(hash);
        if let Some(bytes) = recent() {
            return Ok(Some(bytes));
        }
        let (_lookup, read) =
            (self.lookups.try_acquire().map_err(|_| Busy)?, self.reads.acquire().await);
        // Many ask for the same at once, when a model has been saved.
        if let Some(bytes) = recent() {
            return Ok(Some(bytes));
        }
        let shelf = self.shelf.clone();
        if let Some(bytes) = tokio::task::spawn_blocking(move || shelf.blob(hash))
            .await
            .map_err(|_| Busy)?
            .map(Bytes::from_owner)
        {
            locked(&self.recent).put(hash, bytes.clone());
            return Ok(Some(bytes));
        }
        drop(read);
        let (answer, answered) = oneshot::channel();
        self.jobs.send(Job::Find(hash, answer)).map_err(|_| Busy)?;
        answered.await.map_err(|_| Busy)
    }
}

impl Surveys {
    pub fn new() -> Surveys {
        let (answer, answers) = mpsc::channel();
        Surveys(answer, answers)
    }

    /// Gives a game what has been made, and takes what it wants next.
    pub fn exchange(&self, depot: &Depot, deck: &mut Deck) {
        self.1.try_iter().for_each(|(item, surveyed)| deck.handle_survey(item, surveyed));
        for item in deck.surveys() {
            let _ = depot.jobs.send(Job::Survey(
                deck.assembly.code.content.clone(),
                item,
                self.0.clone(),
            ));
        }
    }
}

/// Clients' lookups take turns with the rest, so that neither starves the other.
fn work(
    mut surveyor: Surveyor,
    open: impl Fn() -> Result<Box<dyn Store>, Error>,
    asked: &mpsc::Receiver<Job>,
) {
    let (mut queues, mut store, mut is_failing) =
        (<[VecDeque<Job>; 2]>::default(), None::<Box<dyn Store>>, false);
    loop {
        let first =
            queues.iter().all(VecDeque::is_empty).then(|| asked.recv().unwrap_or(Job::Stop));
        for job in first.into_iter().chain(asked.try_iter()) {
            match job {
                Job::Stop => return,
                job => queues[usize::from(matches!(job, Job::Find(..)))].push_back(job),
            }
        }
        let [others, lookups] = &mut queues;
        let mut turn = || {
            let store = match &mut store {
                Some(store) => &mut **store,
                none => &mut **none.insert(open()?),
            };
            for job in lookups.drain(..lookups.len().min(16)) {
                if let Job::Find(hash, answer) = job
                    && !answer.is_closed()
                {
                    let _ = answer.send(surveyor.blob(store, hash)?);
                }
            }
            match others.front() {
                Some(Job::Survey(content, item, answer)) => {
                    let _ = answer.send((item.clone(), surveyor.survey(store, content, item)?));
                }
                Some(Job::Publish(content, done)) => {
                    surveyor.publish(store, content)?;
                    let _ = done.send(());
                }
                _ => {}
            }
            others.pop_front();
            Ok::<_, Error>(())
        };
        let outcome = turn();
        if let Err(error) = &outcome {
            if !is_failing {
                tracing::warn!("no land can load until the store is back: {error}");
            }
            lookups.clear();
            thread::sleep(RETRY);
        }
        is_failing = outcome.is_err();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use throng_space::Terrain;

    use super::*;

    #[tokio::test]
    async fn with_512_lookups_under_way_the_next_is_told_to_try_again() {
        let terrain = Arc::new(Terrain::flat([0.0; 2], 100.0).unwrap());
        let surveyor = Surveyor::new(terrain, Arc::default());
        let depot = Depot::start(surveyor, Address::Memory, None).unwrap();
        let hash = Hash::of(b"made up");
        let slow_reads = depot.reads.acquire_many(READS_AT_ONCE as u32).await.unwrap();
        let mut lookups: Vec<_> = (0..512).map(|_| Box::pin(depot.blob(hash))).collect();
        assert!(lookups.iter_mut().all(|lookup| lookup.as_mut().now_or_never().is_none()));
        assert!(matches!(depot.blob(hash).now_or_never(), Some(Err(Busy))));

        drop(slow_reads);
        for lookup in lookups {
            assert!(matches!(lookup.await, Ok(None)));
        }
        assert!(matches!(depot.blob(hash).await, Ok(None)));
        depot.stop();
    }
}
