//! Runs a recording again, and holds each tick against what was recorded.

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    fmt,
    panic::{self, AssertUnwindSafe},
    path::Path,
    rc::Rc,
    sync::Arc,
};

use serde::Deserialize;
use throng_content::{Code, Problem, World};
use throng_sim::Difference;
use throng_wire::snapshot::{self, Error, packed};

use super::{
    Deck, Header, SIM_VERSION, Start,
    deck::Input,
    file::{Kind, Reader, Record},
    film::{self, Frame},
};
use crate::{Assembly, Host, Native};

/// It stays on the thread that made it, which needs a sim's stack.
pub struct Replay {
    reader: Rc<Reader>,
    records: Vec<Record>,
    /// How many of them have been passed, and the shares among those.
    passed: usize,
    shares: Rc<RefCell<HashMap<u64, Record>>>,
    native: Option<Native>,
    /// Takes the place of the recorded scripts.
    code: Option<Arc<Code>>,
    deck: Option<Deck>,
    waiting: VecDeque<Input>,
    /// Of every tick that has been run again.
    pub state_hash: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    pub tick: u64,
    pub difference: Difference,
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { entity, prefab, field } = &self.difference;
        write!(out, "tick {} differs", self.tick)?;
        field.iter().try_for_each(|field| write!(out, " in `{field}`"))?;
        entity.iter().try_for_each(|entity| write!(out, " of entity {entity}"))?;
        prefab.iter().try_for_each(|prefab| write!(out, ", a {prefab}"))
    }
}

impl Replay {
    /// With `code`, it shows what other scripts would have made of the same inputs, until they were first reloaded.
    pub fn open(
        path: &Path,
        native: Option<Native>,
        code: Option<Arc<Code>>,
    ) -> Result<Replay, Problem> {
        let reader = Reader::open(path)?;
        let (records, (passed, shares, waiting, state_hash)) =
            (reader.records()?, Default::default());
        let replay = Replay {
            reader: reader.into(),
            records,
            passed,
            shares,
            native,
            code,
            deck: None,
            waiting,
            state_hash,
        };
        let is_empty = replay.snapshots().next().is_none();
        if is_empty {
            Err(Problem::new(path, "the recording ends before its first tick"))
        } else {
            Ok(replay)
        }
    }

    pub fn header(&self) -> &Header {
        &self.reader.header
    }

    /// If not, there is only its film.
    pub fn can_run(&self) -> bool {
        self.header().sim_version == SIM_VERSION
    }

    /// Reads the whole film, and counts the ticks after its first.
    pub fn filmed_ticks(&self) -> Result<usize, Problem> {
        let (first, mut count) = (self.span()[0], 0);
        for record in self.records.iter().filter(|it| it.kind == Kind::Frames) {
            count +=
                film::frames_in(&self.reader, record)?.iter().filter(|it| it.tick > first).count();
        }
        Ok(count)
    }

    pub(super) fn screen(&self, [from, end]: [u64; 2]) -> Result<Vec<Frame>, Problem> {
        film::screen(&self.reader, &self.records, [from, end.min(self.span()[1].saturating_add(1))])
    }

    /// The ticks of its snapshots.
    pub fn snapshots(&self) -> impl Iterator<Item = u64> {
        self.records.iter().filter(|it| it.kind == Kind::Snapshot).map(|it| it.key)
    }

    /// The tick before its first, and its last.
    pub fn span(&self) -> [u64; 2] {
        let last = self.records.iter().rfind(|it| matches!(it.kind, Kind::Snapshot | Kind::Inputs));
        [self.snapshots().next().unwrap_or(0), last.map_or(0, |it| it.key)]
    }

    pub fn profile(&self) -> Result<Option<serde_json::Value>, Problem> {
        Ok(self.only(Kind::Profile)?.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    fn only(&self, kind: Kind) -> Result<Option<Vec<u8>>, Problem> {
        self.records.iter().find(|it| it.kind == kind).map(|it| self.reader.read(it)).transpose()
    }

    /// Once it has been given a place to go on from.
    pub fn host(&self) -> Option<&Host> {
        self.deck.as_deref()
    }

    /// Goes to the last snapshot that is no later than a tick, or else the first, unless it is already past that
    /// and not past the tick.
    pub fn seek(&mut self, tick: u64) -> Result<(), Problem> {
        self.contained(|replay| replay.restore(tick))
    }

    /// Hashes show damage but not forgery, and a sim relies on more of its state than could be checked.
    fn contained<T>(
        &mut self,
        run: impl FnOnce(&mut Replay) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        panic::catch_unwind(AssertUnwindSafe(|| run(self))).unwrap_or_else(|_| {
            self.deck = None;
            Err(self.unreadable(&"its sim has panicked, so it was altered or it shows a bug"))
        })
    }

    fn restore(&mut self, tick: u64) -> Result<(), Problem> {
        if !self.can_run() {
            return Err(self.unreadable(&"sims worked otherwise then"));
        }
        let first = self.span()[0];
        let is_meant = |it: &Record| it.kind == Kind::Snapshot && it.key <= tick.max(first);
        let at = self.records.iter().rposition(is_meant).unwrap_or_default();
        if self
            .host()
            .is_some_and(|host| (self.records[at].key..=tick).contains(&host.game.ticks()))
        {
            return Ok(());
        }
        (self.deck, self.passed) = (None, at + 1);
        self.waiting.clear();
        let shares = self.records[..at].iter().filter(|it| it.kind == Kind::Share);
        *self.shares.borrow_mut() = shares.map(|it| (it.key, *it)).collect();
        let (bytes, terrain) =
            (self.reader.read(&self.records[at])?, self.only(Kind::Terrain)?.unwrap_or_default());
        let host = self.with_shares(|| self.resume(&bytes, &terrain))?;
        self.deck = Some(Deck::new(host, None));
        Ok(())
    }

    fn resume(&self, mut bytes: &[u8], terrain: &[u8]) -> Result<Host, Problem> {
        let Header { world_name, written, start, .. } = self.header();
        let recorded = Host::read_code(&mut bytes).map_err(|cause| self.unreadable(&cause))?;
        let code = self.code.clone().unwrap_or(recorded);
        let world =
            World::recalled(self.reader.path(), world_name, written.clone(), terrain, code)?;
        let mut assembly = Assembly::new(&world, self.native.clone());
        Start::deserialize(start)
            .map_err(|cause| self.unreadable(&cause))?
            .restore(&mut assembly.sim);
        Host::resume(assembly, &mut bytes).map_err(|cause| self.unreadable(&cause))
    }

    fn unreadable(&self, cause: &dyn fmt::Display) -> Problem {
        let help = format!(
            "run it in the program that made it, which was Throng {}, or watch it in the Studio",
            self.header().version
        );
        Problem::new(self.reader.path(), format!("the recording cannot be run: {cause}"))
            .with_help(help)
    }

    fn with_shares<T>(&self, read: impl FnOnce() -> T) -> T {
        let (reader, shares) = (self.reader.clone(), self.shares.clone());
        let fetch = move |key| {
            let record = shares
                .borrow()
                .get(&key)
                .copied()
                .ok_or(Error("a part of it is missing".into()))?;
            reader.read(&record).map_err(|_| Error("a part of it is damaged".into()))
        };
        snapshot::reading(fetch, read)
    }

    /// Runs one tick, and says whether that differed. Nothing once the recording has ended.
    pub fn step(&mut self) -> Result<Option<Result<(), Divergence>>, Problem> {
        if self.deck.is_none() {
            self.seek(0)?;
        }
        self.contained(Replay::repeat_tick)
    }

    fn repeat_tick(&mut self) -> Result<Option<Result<(), Divergence>>, Problem> {
        while let Some((input, deck)) = self.next_input()?.zip(self.deck.as_mut()) {
            if let Some([recorded, own]) = deck.repeat(input) {
                self.state_hash =
                    (self.state_hash.rotate_left(7) ^ own.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let difference = deck.sim.compare(&recorded, &own);
                return Ok(Some(difference.map_or(Ok(()), |difference| {
                    Err(Divergence { tick: deck.game.ticks(), difference })
                })));
            }
        }
        Ok(None)
    }

    /// For whoever gives it the inputs by itself.
    pub(super) fn take_deck(&mut self) -> Option<Deck> {
        self.deck.take()
    }

    pub(super) fn next_input(&mut self) -> Result<Option<Input>, Problem> {
        while self.waiting.is_empty()
            && let Some(record) = self.records.get(self.passed).copied()
        {
            self.passed += 1;
            match record.kind {
                Kind::Share => drop(self.shares.borrow_mut().insert(record.key, record)),
                Kind::Inputs => {
                    let bytes = self.reader.read(&record)?;
                    let mut rest = &bytes[..];
                    let inputs =
                        std::iter::from_fn(|| (!rest.is_empty()).then(|| packed::read(&mut rest)));
                    self.waiting = self
                        .with_shares(|| inputs.collect::<Result<_, _>>())
                        .map_err(|it| self.unreadable(&it))?;
                }
                _ => {}
            }
        }
        Ok(self.waiting.pop_front())
    }
}
