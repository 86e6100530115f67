//! The store's thread, which waits for the disk so that no tick has to.

use std::{
    error::Error,
    io,
    sync::mpsc,
    thread::{self, JoinHandle, Thread},
    time::{Duration, Instant},
};

use throng_sim::{
    Sim,
    game::{Game, Order},
};
use throng_store::Store;
use throng_wire::saved::{BOARDS, Failure, Opening, Query, Reply, Request, Table};

const ORDERS_AT_ONCE: usize = 200;
pub const LONGEST_STOP: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SavingError {
    #[error("another server has taken the store over, so this one has stopped")]
    Fenced,
    #[error("the last changes could not be saved in {} s, and are lost", LONGEST_STOP.as_secs())]
    Unsaved,
}

pub struct Keeper {
    /// Each with where its reply goes, and whom that wakes.
    requests: mpsc::Sender<(Request, mpsc::Sender<Reply>, Option<Thread>)>,
    answer: mpsc::Sender<Reply>,
    replies: mpsc::Receiver<Reply>,
    /// Unset in one that shares another's.
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn start(mut store: Box<dyn Store>) -> io::Result<Keeper> {
        let ((requests, asked), (answer, replies)) = (mpsc::channel(), mpsc::channel());
        let serve = move || {
            for (request, answer, waiting) in asked {
                let _ = mpsc::Sender::send(&answer, throng_store::serve(&mut *store, &request));
                Option::iter(&waiting).for_each(Thread::unpark);
            }
        };
        let thread = Some(thread::Builder::new().name("store".into()).spawn(serve)?);
        Ok(Keeper { requests, answer, replies, thread })
    }

    /// Another on the same connection, whose replies wake the thread that asked.
    pub fn share(&self) -> Keeper {
        let (answer, replies) = mpsc::channel();
        Keeper { requests: self.requests.clone(), answer, replies, thread: None }
    }

    /// Waits for what a sim needs to start.
    pub fn read_opening(&self) -> Result<Opening, Failure> {
        let queries = [(Table::Meta, vec![0, BOARDS]), (Table::Counters, vec![0])];
        self.send(Request::Read(
            queries.map(|(table, groups)| Query::list(table, groups, u32::MAX)).into(),
        ));
        let gone = || Failure::Unavailable("the store does not answer".into());
        let [meta, counters] = self
            .replies
            .recv_timeout(LONGEST_STOP)
            .map_err(|_| gone())??
            .try_into()
            .map_err(|_| gone())?;
        Ok(Opening { meta, counters })
    }

    fn send(&self, request: Request) {
        // If the thread has panicked, the game finds that its commit takes too long.
        let _ = self.requests.send((
            request,
            self.answer.clone(),
            self.thread.is_none().then(thread::current),
        ));
    }

    /// Gives a game the replies that have come, and takes its requests.
    pub(crate) fn exchange_with(&self, deck: &mut crate::watching::recording::Deck) {
        self.replies.try_iter().for_each(|reply| deck.handle_store(reply));
        for request in deck.store_requests() {
            self.send(request);
        }
    }

    /// The same, for one that is not being recorded.
    fn exchange(&self, game: &mut Game) {
        self.replies.try_iter().for_each(|reply| game.handle_store(reply));
        std::iter::from_fn(|| game.poll_store()).for_each(|request| self.send(request));
    }

    /// Follows orders in a world that nobody is playing, and closes the store.
    pub fn carry_out(
        self,
        mut sim: Sim,
        mut game: Game,
        mut orders: impl Iterator<Item = Order>,
    ) -> Result<(), Box<dyn Error>> {
        game.is_paused = true;
        let (mut undecided, mut heard) = (0, Instant::now());
        loop {
            for order in orders.by_ref().take(ORDERS_AT_ONCE - undecided) {
                game.order(0, order);
                undecided += 1;
            }
            if undecided == 0 {
                return Ok(self.finish(&mut sim, &mut game)?);
            } else if heard.elapsed() > LONGEST_STOP {
                return Err(SavingError::Unsaved.into());
            }
            sim.advance();
            game.tick(&mut sim);
            sim.publish();
            self.exchange(&mut game);
            thread::sleep(period(&sim));
            self.exchange(&mut game);
            while let Some((_, verdict)) = game.poll_verdict() {
                verdict.map_err(|refusal| refusal.detail)?;
                (undecided, heard) = (undecided - 1, Instant::now());
            }
        }
    }

    /// Saves all that is left, and closes the store.
    pub fn finish(self, sim: &mut Sim, game: &mut Game) -> Result<(), SavingError> {
        let (began, tick) = (Instant::now(), period(sim));
        while !game.save_all(sim) {
            self.exchange(game);
            match (game.health().is_fenced, began.elapsed() > LONGEST_STOP) {
                (true, _) => return Err(SavingError::Fenced),
                (_, true) => return Err(SavingError::Unsaved),
                _ => {
                    self.replies.recv_timeout(tick).into_iter().for_each(|it| game.handle_store(it))
                }
            }
        }
        drop(self.requests);
        let _ = self.thread.map(JoinHandle::join);
        Ok(())
    }
}

pub fn period(sim: &Sim) -> Duration {
    Duration::from_secs(1) / u32::from(sim.world().tick_rate)
}
