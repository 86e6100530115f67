//! The scribe: a thread that takes telemetry's events from the sims, gives them pseudonyms, and writes them down.

use std::{
    io,
    sync::{Arc, Mutex, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use ring::rand::{SecureRandom, SystemRandom};
use throng_content::{Code, TelemetrySettings};
use throng_sim::Sighting;
use throng_store::{Address, Error};
use throng_telemetry::{Archive, Diary, Event, Kind, OPEN_WORLD, Retention, pseudonym};
use throng_wire::saved::{Record, Table, Write};
use tokio::sync::oneshot;

use crate::{Host, bus::office::locked, now_ms, priority};

/// When this many ticks' events are waiting, more are dropped.
const MAX_WAITING: usize = 1024;
const FLUSH_INTERVAL: Duration = Duration::from_secs(10);
const PRUNE_INTERVAL: Duration = Duration::from_secs(600);
/// The record in [`Table::Meta`] that makes a player's pseudonym the same on every node and after every restart.
const SALT: &str = "telemetry_salt";

enum Message {
    Seen { time_ms: i64, lobby: Option<String>, code: Arc<Code>, sightings: Vec<Sighting> },
    Flush(oneshot::Sender<()>),
    Stop,
}

pub struct Scribe {
    pub archive: Archive,
    pub settings: TelemetrySettings,
    messages: mpsc::SyncSender<Message>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

struct Desk {
    archive: Archive,
    settings: TelemetrySettings,
    store: Address,
    diary: Diary,
    salt: Option<[u8; 32]>,
    /// The last that was seen, with its name.
    version: Option<(Arc<Code>, String)>,
    is_failing: bool,
}

impl Scribe {
    /// `author` tells this process from others.
    pub fn start(
        archive: Archive,
        settings: TelemetrySettings,
        store: Address,
        author: u64,
    ) -> io::Result<Scribe> {
        let ((messages, waiting), diary) =
            (mpsc::sync_channel(MAX_WAITING), Diary::new(&archive, author));
        let desk = Desk {
            archive: archive.clone(),
            settings: settings.clone(),
            store,
            diary,
            salt: None,
            version: None,
            is_failing: false,
        };
        let thread =
            thread::Builder::new().name("scribe".into()).spawn(move || desk.work(&waiting))?;
        Ok(Scribe { archive, settings, messages, thread: Some(thread).into() })
    }

    /// Never waits. Says whether they were taken.
    pub fn take(&self, host: &Host, sightings: Vec<Sighting>) -> bool {
        let lobby = host.assembly.sim.berth.charter.as_ref().map(|charter| charter.lobby.clone());
        self.messages
            .try_send(Message::Seen {
                time_ms: now_ms(),
                lobby,
                code: host.assembly.code.clone(),
                sightings,
            })
            .is_ok()
    }

    /// Returns once all that it has been given is in the archive, or at once if it is overloaded.
    pub async fn flush(&self) {
        let (done, waiting) = oneshot::channel();
        let _ = self.messages.try_send(Message::Flush(done));
        let _ = waiting.await;
    }

    pub fn version_of(&self, code: &Code) -> String {
        self.settings.version.clone().unwrap_or_else(|| code.version())
    }

    pub fn stop(&self) {
        // If the thread has ended, it has said why.
        let _ = self.messages.send(Message::Stop);
        let _ = locked(&self.thread).take().map(JoinHandle::join);
    }
}

impl Desk {
    fn work(mut self, messages: &mpsc::Receiver<Message>) {
        priority::yield_to_ticks();
        let (mut flushed_at, mut pruned_at) = (Instant::now(), None::<Instant>);
        loop {
            match messages.recv_timeout(FLUSH_INTERVAL) {
                Ok(Message::Seen { time_ms, lobby, code, sightings }) => {
                    let kind = Kind {
                        map: lobby.unwrap_or(OPEN_WORLD.into()),
                        version: self.version_of(code),
                        ..Kind::default()
                    };
                    for sighting in sightings {
                        self.write(time_ms, &kind, sighting);
                    }
                }
                Ok(Message::Flush(done)) => {
                    self.flush();
                    let _ = done.send(());
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Ok(Message::Stop) | Err(mpsc::RecvTimeoutError::Disconnected) => {
                    return self.flush();
                }
            }
            if flushed_at.elapsed() >= FLUSH_INTERVAL {
                self.flush();
                flushed_at = Instant::now();
            }
            if pruned_at.is_none_or(|at| at.elapsed() >= PRUNE_INTERVAL) {
                let age = Duration::from_secs(u64::from(self.settings.keep_days) * 86_400);
                self.archive
                    .prune(Retention { age, bytes: u64::from(self.settings.max_mb) * 1_000_000 });
                pruned_at = Some(Instant::now());
            }
        }
    }

    fn version_of(&mut self, code: Arc<Code>) -> String {
        self.version.take_if(|(known, _)| !Arc::ptr_eq(known, &code));
        let named =
            || (code.clone(), self.settings.version.clone().unwrap_or_else(|| code.version()));
        self.version.get_or_insert_with(named).1.clone()
    }

    fn write(&mut self, time_ms: i64, kind: &Kind, sighting: Sighting) {
        let Sighting { event, at, player, value, detail, seconds_ago } = sighting;
        if self.salt.is_none() && player.is_some() && !self.is_failing {
            self.salt = self.read_salt().ok();
            self.is_failing = self.salt.is_none();
        }
        let entry = Event {
            time_ms: time_ms - 1000 * i64::from(seconds_ago),
            x: at.x,
            y: Some(at.y),
            z: at.z,
            session: player.map(|(_, session)| session as i64),
            player: player
                .zip(self.salt)
                .map(|((account, _), salt)| pseudonym(&salt, &account.0.to_le_bytes())),
            value,
            detail: detail.map(Box::from),
        };
        if self.diary.add(Kind { event, ..kind.clone() }, entry) {
            self.flush();
        }
    }

    fn read_salt(&self) -> Result<[u8; 32], Error> {
        let (mut store, mut salt) = (self.store.open()?, [0_u8; 32]);
        SystemRandom::new()
            .fill(&mut salt)
            .map_err(|_| Error::Unavailable("no randomness".into()))?;
        store.apply(&[], &[Write::Insert(Table::Meta, Record::new(SALT, -1, 0, &salt))])?;
        Ok(store.get(Table::Meta, SALT)?.map(|record| record.read()).transpose()?.unwrap_or(salt))
    }

    fn flush(&mut self) {
        let problem = self.diary.flush(now_ms()).err();
        problem
            .iter()
            .filter(|_| !self.is_failing)
            .for_each(|problem| tracing::warn!("telemetry is not being saved: {problem}"));
        self.is_failing = problem.is_some();
    }
}
