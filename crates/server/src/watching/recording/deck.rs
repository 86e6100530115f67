//! The deck: the one way in which a running host is changed. Each call is noted on the tape, if there is one, and a
//! replay makes the same calls from those notes.

use std::{ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};
use throng_cluster::{Post, Standing, roster::Edition};
use throng_content::Code;
use throng_sim::{
    Fingerprint, Notebook, Stopwatch, System,
    game::{Adjustment, Fault, Fetch, Item, Notice, Surveyed},
};
use throng_wire::{
    EntityId, Malformed,
    chart::{Chart, Charter, Peer},
    saved::{Reply, Request},
    snapshot::{named, shared},
};

use super::Tape;
use crate::{Change, Host};

#[derive(Serialize, Deserialize)]
pub enum Input {
    Post(Peer, #[serde(serialize_with = "all_at_once")] Vec<u8>),
    Confer,
    Stored(#[serde(with = "named")] Reply),
    Surveyed(#[serde(with = "named")] (Item, Surveyed)),
    Fetched(u64, u16, String),
    /// Taking what a sim has to say changes it too.
    Drain(Outlet),
    Follow(Outlook),
    /// The last of those once more.
    FollowAgain,
    Reload(#[serde(with = "shared")] Arc<Code>),
    AnnounceFault(Option<String>),
    Adjust(EntityId, Adjustment),
    SkipTo(u64),
    SlowMinds(bool),
    /// With the work of each handler, where that mattered.
    Play(Moment, Vec<u32>),
    /// With what came of the tick.
    Publish(Fingerprint),
}

fn all_at_once<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Outlet {
    Posts,
    Store,
    Surveys,
    Fetches,
    Charters,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Moment {
    /// Milliseconds since 1970.
    At(i64),
    /// The count of the tick that is due on a cluster.
    InStep(u64),
}

/// What a host reads of its node's standing.
#[derive(Serialize, Deserialize)]
pub struct Outlook {
    #[serde(with = "shared")]
    chart: Arc<Chart>,
    /// The edition that is agreed, and that which is proposed.
    #[serde(with = "shared")]
    editions: Vec<Option<(u32, Arc<str>)>>,
}

pub struct Deck {
    host: Host,
    pub tape: Option<Tape>,
    /// Since the last snapshot.
    followed: Option<Arc<Standing>>,
}

impl Deref for Deck {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl Deck {
    pub fn new(host: Host, tape: Option<Tape>) -> Deck {
        let mut deck = Deck { host, tape, followed: None };
        deck.wind();
        deck
    }

    pub fn into_host(self) -> Host {
        self.host
    }

    fn note(&mut self, input: impl FnOnce() -> Input) {
        if let Some(tape) = self.tape.as_mut().filter(|tape| tape.is_running()) {
            tape.note(&input());
        }
    }

    /// Call it between ticks. It takes a snapshot when one is due.
    pub fn wind(&mut self) {
        let Some(tape) = &mut self.tape else { return };
        self.followed.take_if({
            let is_new_reel = tape.wind(&self.host);
            move |_| is_new_reel
        });
        self.host.sim.take_fingerprints(tape.most_marks());
    }

    /// Makes the call that a note is of. A tick's end gives its fingerprint then and now.
    pub fn repeat(&mut self, input: Input) -> Option<[Fingerprint; 2]> {
        // What failed then fails again, and nobody waits for what is drained.
        match input {
            Input::Post(from, bytes) => {
                _ = self.handle(Post { from, to: Peer::Sim(self.id()), bytes })
            }
            Input::Confer => _ = self.confer(),
            Input::Stored(reply) => self.handle_store(reply),
            Input::Surveyed((item, surveyed)) => self.handle_survey(item, surveyed),
            Input::Fetched(ticket, status, body) => self.handle_fetched(ticket, status, body),
            Input::Drain(Outlet::Posts) => _ = self.posts(),
            Input::Drain(Outlet::Store) => _ = self.store_requests(),
            Input::Drain(Outlet::Surveys) => _ = self.surveys(),
            Input::Drain(Outlet::Fetches) => _ = self.fetches(),
            Input::Drain(Outlet::Charters) => _ = self.charters(),
            Input::Follow(Outlook { chart, editions }) => {
                let mut editions = editions
                    .into_iter()
                    .map(|it| it.map(|(number, code)| Edition { number, code, lineage: None }));
                let (edition, proposal) = (editions.next().flatten(), editions.next().flatten());
                self.follow(&Standing { chart, edition, proposal, ..Standing::default() }.into());
            }
            Input::FollowAgain => _ = self.followed.clone().map(|standing| self.follow(&standing)),
            Input::Reload(code) => _ = self.reload(code),
            Input::AnnounceFault(fault) => self.announce_fault(fault),
            Input::Adjust(id, adjustment) => _ = self.adjust(id, &adjustment),
            Input::SkipTo(tick) => self.skip_to(tick),
            Input::SlowMinds(are_slow) => self.slow_minds(are_slow),
            Input::Play(moment, labour) => {
                self.host.game.give_labour(labour);
                self.play(moment);
                self.notices();
            }
            Input::Publish(recorded) => {
                self.host.sim.take_fingerprints(Some(usize::MAX));
                return Some([recorded, self.publish()]);
            }
        }
        None
    }

    pub fn handle(&mut self, post: Post) -> Result<(), Malformed> {
        self.note(|| Input::Post(post.from, post.bytes.clone()));
        self.host.handle(post)
    }

    pub fn confer(&mut self) -> Result<(), Malformed> {
        self.note(|| Input::Confer);
        self.host.confer()
    }

    pub fn handle_store(&mut self, reply: Reply) {
        self.note(|| Input::Stored(reply.clone()));
        self.host.game.handle_store(reply);
    }

    pub fn handle_survey(&mut self, item: Item, surveyed: Surveyed) {
        self.note(|| Input::Surveyed((item.clone(), surveyed.clone())));
        self.host.game.handle_survey(item, surveyed);
    }

    pub fn handle_fetched(&mut self, ticket: u64, status: u16, body: String) {
        self.note(|| Input::Fetched(ticket, status, body.clone()));
        self.host.game.handle_fetched(&self.host.sim, ticket, status, body);
    }

    fn drain<T>(&mut self, outlet: Outlet, poll: impl Fn(&mut Host) -> Option<T>) -> Vec<T> {
        self.note(|| Input::Drain(outlet));
        std::iter::from_fn(|| poll(&mut self.host)).collect()
    }

    pub fn posts(&mut self) -> Vec<Post> {
        self.drain(Outlet::Posts, Host::poll)
    }

    pub fn store_requests(&mut self) -> Vec<Request> {
        self.drain(Outlet::Store, |host| host.game.poll_store())
    }

    pub fn surveys(&mut self) -> Vec<Item> {
        self.drain(Outlet::Surveys, |host| host.game.poll_survey())
    }

    pub fn fetches(&mut self) -> Vec<(u64, Fetch)> {
        self.drain(Outlet::Fetches, |host| host.game.poll_fetch())
    }

    pub fn charters(&mut self) -> Vec<Charter> {
        self.drain(Outlet::Charters, |host| host.game.poll_charter())
    }

    pub fn follow(&mut self, standing: &Arc<Standing>) -> Option<Change> {
        let is_known =
            self.followed.replace(standing.clone()).is_some_and(|old| Arc::ptr_eq(&old, standing));
        self.note(|| match is_known {
            true => Input::FollowAgain,
            false => {
                let editions = [&standing.edition, &standing.proposal]
                    .map(|it| it.as_ref().map(|it| (it.number, it.code.clone())));
                Input::Follow(Outlook { chart: standing.chart.clone(), editions: editions.into() })
            }
        });
        self.host.follow(standing)
    }

    pub fn reload(&mut self, code: Arc<Code>) -> Result<(), Fault> {
        self.note(|| Input::Reload(code.clone()));
        self.host.reload(code)
    }

    pub fn announce_fault(&mut self, fault: Option<String>) {
        self.note(|| Input::AnnounceFault(fault.clone()));
        self.host.sim.announce_fault(fault);
    }

    pub fn adjust(&mut self, id: EntityId, adjustment: &Adjustment) -> Result<(), Fault> {
        self.note(|| Input::Adjust(id, adjustment.clone()));
        self.host.game.adjust(&mut self.host.sim, id, adjustment)
    }

    pub fn skip_to(&mut self, tick: u64) {
        self.note(|| Input::SkipTo(tick));
        self.host.game.skip_to(&mut self.host.sim, tick);
    }

    pub fn slow_minds(&mut self, are_slow: bool) {
        if self.host.sim.slow_minds(are_slow) != are_slow {
            self.note(|| Input::SlowMinds(are_slow));
        }
    }

    pub fn play(&mut self, moment: Moment) {
        self.host.game.note_labour(self.tape.as_ref().is_some_and(Tape::is_running));
        match moment {
            Moment::At(now_ms) => self.host.play(now_ms),
            Moment::InStep(due) => self.host.play_in_step(due),
        }
        let labour = self.host.game.take_labour(&self.host.sim);
        self.note(|| Input::Play(moment, labour));
    }

    /// Gives the tick's fingerprint, unless that has gone on the tape.
    pub fn publish(&mut self) -> Fingerprint {
        self.host.publish();
        self.stopwatch().lap(System::Borders);
        let mut fingerprint = self.host.sim.fingerprint();
        self.note(|| Input::Publish(std::mem::take(&mut fingerprint)));
        fingerprint
    }

    // Nothing that a sim does depends on these three, so they are not noted.

    pub fn notices(&mut self) -> Vec<Notice> {
        self.host.game.take_notices()
    }

    pub fn notebook(&mut self) -> &mut Notebook {
        &mut self.host.sim.notebook
    }

    pub fn stopwatch(&mut self) -> &mut Stopwatch {
        &mut self.host.sim.stopwatch
    }
}
