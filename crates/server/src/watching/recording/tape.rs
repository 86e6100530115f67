//! The tape: a sim's last half minute in memory, and with `--record` all of it on its way to a file.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use throng_wire::snapshot::{self, Share, packed};

use super::{
    Header,
    deck::Input,
    file::{Kind, Writer},
    film::Camera,
};
use crate::Host;

/// Between snapshots. A report begins at the last that is at least this old.
const REEL_S: u64 = 30;
/// Past this, memory starts afresh with the next snapshot.
const MAX_KEPT_BYTES: usize = 256 << 20;
/// A tick with more changes than this has only its hash in memory.
const KEPT_MARKS: usize = 256;
/// If the disk falls this many seconds behind, the recording ends.
const MAX_UNWRITTEN: usize = 120;
/// After a snapshot that took most of a tick, none is taken for a report's sake for this long.
const REST_S: u64 = 600;

/// A snapshot or a still, or about a second of inputs or of frames.
pub struct Piece {
    pub kind: Kind,
    /// That of the snapshot, or the last that the inputs end.
    pub tick: u64,
    pub bytes: Vec<u8>,
    pub shares: Vec<Share>,
}

pub struct Tape {
    /// It begins with a snapshot.
    kept: VecDeque<Arc<Piece>>,
    kept_bytes: usize,
    open: Piece,
    opened_at: u64,
    next_snapshot: u64,
    snapshot_s: u64,
    file: Option<(mpsc::SyncSender<Arc<Piece>>, JoinHandle<()>)>,
    camera: Camera,
}

impl Piece {
    fn of_inputs() -> Piece {
        Piece { kind: Kind::Inputs, tick: 0, bytes: Vec::new(), shares: Vec::new() }
    }
}

impl Tape {
    pub fn in_memory() -> Tape {
        Tape {
            kept: VecDeque::new(),
            kept_bytes: 0,
            open: Piece::of_inputs(),
            opened_at: 0,
            next_snapshot: 0,
            snapshot_s: REEL_S,
            file: None,
            camera: Camera::default(),
        }
    }

    /// `terrain` is the bytes of the world's.
    pub fn to_file(
        path: PathBuf,
        header: &Header,
        terrain: &[u8],
        snapshot_s: u16,
    ) -> std::io::Result<Tape> {
        let (mut writer, (pieces, waiting)) = (
            Writer::create(&path, header, terrain)?,
            // A second has a piece of inputs and one of frames.
            mpsc::sync_channel::<Arc<Piece>>(2 * MAX_UNWRITTEN),
        );
        tracing::info!("recording to {}", path.display());
        let write = move || {
            if let Err(cause) = waiting.iter().try_for_each(|piece| writer.add(&piece)) {
                tracing::error!("the recording {} ends here: {cause}", path.display());
            }
        };
        let mut tape = Tape::in_memory();
        tape.snapshot_s = snapshot_s.into();
        tape.file = Some((pieces, thread::Builder::new().name("recorder".into()).spawn(write)?));
        Ok(tape)
    }

    /// Inputs are of no use without a snapshot before them.
    pub fn is_running(&self) -> bool {
        !self.kept.is_empty() || self.file.is_some()
    }

    pub fn most_marks(&self) -> Option<usize> {
        self.is_running().then_some(if self.file.is_some() { usize::MAX } else { KEPT_MARKS })
    }

    pub fn note(&mut self, input: &Input) {
        match snapshot::writing(|| packed::write(&mut self.open.bytes, input)) {
            Ok(((), shares)) => self.open.shares.extend(shares),
            Err(cause) => self.give_up(&cause),
        }
    }

    /// Says whether it has taken a snapshot.
    pub fn wind(&mut self, host: &Host) -> bool {
        let (tick, rate) = (host.game.ticks(), u64::from(host.sim.world().tick_rate));
        let is_due = tick >= self.next_snapshot && host.sim.can_snapshot();
        self.open.tick = tick;
        if self.file.is_some() {
            self.camera.shoot(host);
        }
        if is_due || tick >= self.opened_at + rate {
            self.close_piece();
        }
        if !is_due {
            return false;
        }
        let (began, mut bytes) = (Instant::now(), Vec::new());
        self.next_snapshot = tick + self.snapshot_s * rate;
        match snapshot::writing(|| host.write_snapshot(&mut bytes)) {
            Ok(((), shares)) => self.keep(Piece { kind: Kind::Snapshot, tick, bytes, shares }),
            Err(cause) => self.give_up(&cause),
        }
        let still = self.file.is_some().then(|| self.camera.still(host));
        if let Some(it) = still {
            self.send(it.into());
        }
        // All before the last that is old enough can go.
        let is_old = |it: &Arc<Piece>| it.kind == Kind::Snapshot && it.tick + REEL_S * rate <= tick;
        self.forget(self.kept.iter().rposition(is_old).unwrap_or(0));
        // The size tells a slow snapshot from a machine that was busy.
        let is_large = self.kept.back().is_some_and(|it| it.bytes.len() > 4 << 20);
        if self.file.is_none()
            && is_large
            && began.elapsed() > Duration::from_secs(1) / rate as u32 / 2
        {
            tracing::info!(
                "a snapshot took {} ms, so this sim keeps nothing for reports for a while",
                began.elapsed().as_millis()
            );
            self.forget(self.kept.len());
            self.next_snapshot = tick + REST_S * rate;
        }
        true
    }

    fn close_piece(&mut self) {
        let bytes = Vec::with_capacity(self.open.bytes.len() / 8 * 9);
        let next = Piece { tick: self.open.tick, bytes, ..Piece::of_inputs() };
        let piece = std::mem::replace(&mut self.open, next);
        self.opened_at = piece.tick;
        if !piece.bytes.is_empty() {
            self.keep(piece);
        }
        if let Some(it) = self.camera.take_frames() {
            self.send(it.into());
        }
    }

    fn send(&mut self, piece: Arc<Piece>) {
        if let Some(Err(refused)) = self.file.as_ref().map(|(pieces, _)| pieces.try_send(piece)) {
            if matches!(refused, mpsc::TrySendError::Full(_)) {
                tracing::error!("the disk is too slow, so the recording ends here");
            }
            self.file = None;
        }
    }

    fn keep(&mut self, piece: Piece) {
        let piece = Arc::new(piece);
        self.send(piece.clone());
        if piece.kind == Kind::Snapshot || !self.kept.is_empty() {
            self.kept_bytes += piece.bytes.len();
            self.kept.push_back(piece);
        }
        if self.kept_bytes > MAX_KEPT_BYTES {
            self.forget(self.kept.len());
        }
    }

    fn forget(&mut self, count: usize) {
        self.kept_bytes -= self.kept.drain(..count).map(|piece| piece.bytes.len()).sum::<usize>();
    }

    fn give_up(&mut self, cause: &snapshot::Error) {
        tracing::error!("this sim can no longer be recorded, which is a bug: {cause}");
        self.forget(self.kept.len());
        (self.file, self.next_snapshot, self.open) = (None, u64::MAX, Piece::of_inputs());
    }

    /// All that it has in memory, from a snapshot up to now.
    pub fn recent(&mut self) -> Vec<Arc<Piece>> {
        self.close_piece();
        self.kept.iter().cloned().collect()
    }

    pub fn memory_bytes(&self) -> usize {
        self.kept_bytes + self.open.bytes.len()
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.close_piece();
        if let Some((pieces, thread)) = self.file.take() {
            drop(pieces);
            // If it has panicked, it has said so.
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_256_mib_memory_starts_afresh_with_the_next_snapshot() {
        let mut tape = Tape::in_memory();
        let pieces = [
            (Kind::Snapshot, 256 << 20),
            (Kind::Inputs, 1),
            (Kind::Inputs, 1),
            (Kind::Snapshot, 5),
        ];
        let kept = pieces.map(|(kind, bytes)| {
            tape.keep(Piece { kind, tick: 0, bytes: vec![0; bytes], shares: Vec::new() });
            tape.memory_bytes()
        });
        assert_eq!(kept, [256 << 20, 0, 0, 5]);
    }
}
