//! The lab's store: real SQLite in memory, behind a line that can be slow, fail, or lose its answers.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use fastrand::Rng;
use throng_content::Content;
use throng_server::{Host, Surveyor};
use throng_sim::game::Item;
use throng_store::{Address, Store};
use throng_wire::{
    chart::SimId,
    content::Hash,
    saved::{Failure, Opening, Reply, Request},
};

use crate::bench::usage::cpu_time;

const SOUND: &str = "a store in memory works";

/// How a store misbehaves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ailment {
    /// What each request takes.
    pub delay: Duration,
    /// The share of requests that fail and do nothing.
    pub failure: f64,
    /// The share that are carried out, and reported as failed.
    pub ambiguity: f64,
}

pub struct Disk {
    pub store: Box<dyn Store>,
    /// Every node shares it.
    pub surveyor: Surveyor,
    /// How long it takes over each tile or zone.
    pub survey_time: Duration,
    /// The processor's time that it has used, which a server spends on another thread than its ticks.
    pub surveyed_for: Duration,
    pub ailment: Ailment,
    /// How many requests have been reported as failed.
    pub failures: u64,
    /// A planted bug: a commit that is sent again is carried out again.
    pub repeats_commits: bool,
    /// Another: a sim that has been dropped can still write.
    pub ignores_epochs: bool,
    lines: BTreeMap<SimId, Line>,
}

/// One sim's connection.
#[derive(Default)]
struct Line {
    waiting: VecDeque<Request>,
    /// When it began on the first of those.
    since: Duration,
    /// What is being surveyed, with when that will be done.
    survey: Option<(Duration, Item, Arc<Content>)>,
}

impl Disk {
    pub(crate) fn new(surveyor: Surveyor) -> Disk {
        let (ailment, failures, repeats_commits, ignores_epochs, lines) = Default::default();
        let store = Address::Memory.open().expect(SOUND);
        Disk {
            store,
            surveyor,
            survey_time: Duration::ZERO,
            surveyed_for: Duration::ZERO,
            ailment,
            failures,
            repeats_commits,
            ignores_epochs,
            lines,
        }
    }

    /// For a server that has the store to itself.
    pub(crate) fn claim(&mut self) -> Opening {
        throng_store::claim(&mut *self.store).expect(SOUND)
    }

    /// What a sim that has died had asked for may or may not happen.
    pub(crate) fn hang_up(&mut self, sim: SimId, rng: &mut Rng) {
        let line = self.lines.remove(&sim).unwrap_or_default();
        for request in line.waiting.iter().take_while(|_| rng.bool()) {
            let _ = self.serve(request);
        }
    }

    /// Carries out a request as an ailing store would, and says whether its answer comes.
    pub(crate) fn attempt<T>(
        &mut self,
        rng: &mut Rng,
        serve: impl FnOnce(&mut Disk) -> T,
    ) -> Option<T> {
        let Ailment { failure, ambiguity, .. } = self.ailment;
        let mut happens = |share: f64| share > 0.0 && rng.f64() < share;
        let reply = (!happens(failure)).then(|| serve(self)).filter(|_| !happens(ambiguity));
        self.failures += u64::from(reply.is_none());
        reply
    }

    /// Says whether it has answered anything.
    pub(crate) fn exchange(&mut self, now: Duration, host: &mut Host, rng: &mut Rng) -> bool {
        let (id, delay, mut has_answered) = (host.id(), self.ailment.delay, false);
        let line = self.lines.entry(id).or_default();
        if line.waiting.is_empty() {
            line.since = now;
        }
        line.waiting.extend(std::iter::from_fn(|| host.game.poll_store()));
        while let Some(line) = self.lines.get_mut(&id).filter(|line| now >= line.since + delay)
            && let Some(request) = line.waiting.pop_front()
        {
            (line.since, has_answered) = (now, true);
            let reply = self.attempt(rng, |disk| disk.serve(&request));
            host.game.handle_store(
                reply.unwrap_or_else(|| Err(Failure::Unavailable("the store is away".into()))),
            );
        }
        self.survey(now, host);
        has_answered
    }

    fn survey(&mut self, now: Duration, host: &mut Host) {
        let survey = &mut self.lines.entry(host.id()).or_default().survey;
        loop {
            if survey.is_none() {
                *survey = host
                    .game
                    .poll_survey()
                    .map(|item| (now + self.survey_time, item, host.assembly.code.content.clone()));
            }
            let Some((_, item, content)) =
                survey.take_if(|(until, ..)| now >= *until && self.ailment.failure < 1.0)
            else {
                return;
            };
            let began = cpu_time();
            let surveyed = self.surveyor.survey(&mut *self.store, &content, &item).expect(SOUND);
            self.surveyed_for += cpu_time() - began;
            host.game.handle_survey(item, surveyed);
        }
    }

    /// As a client gets it over HTTP.
    pub fn blob(&mut self, hash: Hash) -> Option<Vec<u8>> {
        Some(self.surveyor.blob(&mut *self.store, hash).expect(SOUND)?.to_vec())
    }

    fn serve(&mut self, request: &Request) -> Reply {
        let reply = (!self.repeats_commits || matches!(request, Request::Read(_)))
            .then(|| throng_store::serve(&mut *self.store, request));
        match (reply, request) {
            (Some(reply), _) if reply.is_ok() || !self.ignores_epochs => reply,
            (_, Request::Commit(_, _, writes)) => {
                self.store.apply(&[], writes).expect(SOUND);
                Ok(Vec::new())
            }
            (reply, _) => reply.expect("a read is served"),
        }
    }
}
