//! A node's folder of recordings and reports, and the thread that plays them for the Studio.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    time::Duration,
};

use serde_json::{Value as Json, json};
use throng_content::{Problem, World};
use throng_sim::game::Film;
use tokio::sync::oneshot;

use super::{
    Header, Replay, Report, SIM_VERSION, Start, Tape,
    file::{Kind, Reader, Writer},
    film::Camera,
    tape::Piece,
};
use crate::{Assembly, Native, bus::office::locked, now_ms, priority, sims::ticker};

const EXTENSION: &str = "replay";
/// Older ones are deleted.
const KEPT_REPORTS: usize = 50;
const LONGEST_FILM_S: u64 = 10;
/// The last replay is kept for this long, as the next film most often goes on from it.
const IDLE: Duration = Duration::from_secs(60);
const MAX_WAITING_FILMS: usize = 8;

/// A file, its first tick and how many, and where the film goes.
type Order = (PathBuf, [u64; 2], oneshot::Sender<Result<Json, Problem>>);

/// How every sim is recorded.
#[derive(Clone)]
pub struct Recording {
    /// A file or a folder, or an empty path for the library's own.
    pub to: PathBuf,
    pub snapshot_s: u16,
}

pub struct Library {
    folder: PathBuf,
    recording: Option<Recording>,
    world_name: String,
    written: (String, Vec<String>),
    terrain: Vec<u8>,
    native: Option<Native>,
    projector: Mutex<Option<mpsc::SyncSender<Order>>>,
}

impl Library {
    pub fn new(
        world: &World,
        data: &Path,
        recording: Option<Recording>,
        native: Option<Native>,
    ) -> std::io::Result<Library> {
        Ok(Library {
            folder: data.join("recordings"),
            recording,
            world_name: world.settings.world.name.clone(),
            written: world.written.clone(),
            terrain: world.terrain_bytes()?,
            native,
            projector: Mutex::default(),
        })
    }

    pub fn header(&self, assembly: &Assembly, report: Option<Report>) -> Header {
        let (world_name, written, start) =
            (self.world_name.clone(), self.written.clone(), json!(Start::of(&assembly.sim)));
        Header {
            version: env!("CARGO_PKG_VERSION").into(),
            sim_version: SIM_VERSION,
            time_ms: now_ms(),
            world_name,
            sim: assembly.sim.berth.id.number,
            tick_rate: assembly.sim.world.tick_rate,
            written,
            start,
            report,
        }
    }

    fn name_of(header: &Header) -> String {
        let kind = if header.report.is_some() { "report" } else { "recording" };
        format!("{kind}-{}-sim{}.{EXTENSION}", header.time_ms, header.sim)
    }

    /// For a sim that is starting, if all are recorded.
    pub fn tape_for(&self, assembly: &Assembly) -> Result<Option<Tape>, Problem> {
        let Some(Recording { to: given, snapshot_s }) = &self.recording else { return Ok(None) };
        let (header, sim) = (self.header(assembly, None), assembly.sim.berth.id.number);
        let path = match given {
            _ if given.as_os_str().is_empty() => self.folder.join(Library::name_of(&header)),
            folder if folder.is_dir() => folder.join(Library::name_of(&header)),
            file if !assembly.sim.chart.is_shared() => file.clone(),
            file => file.with_extension(format!(
                "sim{sim}.{}",
                file.extension().map_or(EXTENSION.into(), |it| it.to_string_lossy())
            )),
        };
        let failed = |cause: io::Error| {
            Problem::new(&path, format!("cannot record to the file: {cause}"))
                .with_help("give --record a new name")
        };
        Tape::to_file(path.clone(), &header, &self.terrain, *snapshot_s).map(Some).map_err(failed)
    }

    /// It waits for the disk, and needs a sim's stack. Gives the file's name.
    pub fn save_report(
        &self,
        header: &Header,
        pieces: &[Arc<Piece>],
        profile: &Json,
    ) -> io::Result<String> {
        let name = Library::name_of(header);
        let partial = self.folder.join(format!(".{name}"));
        let mut writer = Writer::create(&partial, header, &self.terrain)?;
        let written = writer.write(Kind::Profile, 0, profile.to_string().as_bytes());
        let written = written.and_then(|()| pieces.iter().try_for_each(|piece| writer.add(piece)));
        written
            .and_then(|()| self.add_film(&partial, &mut writer))
            .and_then(|()| fs::rename(&partial, self.folder.join(&name)))
            .inspect_err(|_| drop(fs::remove_file(&partial)))?;
        let reports = self.names().into_iter().rev().filter(|name| name.starts_with("report-"));
        reports.skip(KEPT_REPORTS).try_for_each(|old| fs::remove_file(self.folder.join(old)))?;
        Ok(name)
    }

    /// Filming is too slow for a sim that nobody records, so a report is run again for it.
    fn add_film(&self, path: &Path, writer: &mut Writer) -> io::Result<()> {
        let failed = |problem: Problem| io::Error::other(problem.cause().to_owned());
        let (mut replay, mut camera) =
            (Replay::open(path, self.native.clone(), None).map_err(failed)?, Camera::default());
        let rate = u64::from(replay.header().tick_rate);
        while replay.step().map_err(failed)?.is_some()
            && let Some(host) = replay.host()
        {
            camera.shoot(host);
            if host.game.ticks().is_multiple_of(rate) {
                camera.take_frames().iter().try_for_each(|it| writer.add(it))?;
            }
        }
        camera.take_frames().iter().try_for_each(|it| writer.add(it))
    }

    /// One from elsewhere.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<Json, Problem> {
        let stem = name.strip_suffix(&format!(".{EXTENSION}")).unwrap_or(name).chars().take(80);
        let stem: String =
            stem.map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect();
        let own = format!("added-{stem}.{EXTENSION}");
        let (partial, path) = (self.folder.join(format!(".{own}")), self.folder.join(&own));
        throng_content::editing::write_file(&partial, bytes)?;
        let sound = Replay::open(&partial, None, None)
            .map_err(|problem| Problem::new(Path::new(name), problem.cause()));
        let kept = sound.and_then(|_| {
            fs::rename(&partial, &path).map_err(|cause| Problem::new(&path, cause.to_string()))
        });
        kept.inspect_err(|_| drop(fs::remove_file(&partial))).and_then(|()| self.describe(&own))
    }

    fn names(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .filter_map(|it| it.ok()?.file_name().into_string().ok());
        let mut names: Vec<_> =
            names.filter(|it| it.ends_with(EXTENSION) && !it.starts_with('.')).collect();
        names.sort();
        names
    }

    /// Only of what is in the folder, whatever the name.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Problem> {
        let is_there = self.names().iter().any(|it| it == name);
        is_there
            .then(|| self.folder.join(name))
            .ok_or_else(|| Problem::new(Path::new(name), "there is no such recording"))
    }

    fn describe(&self, name: &str) -> Result<Json, Problem> {
        let path = self.folder.join(name);
        let (Header { time_ms, sim, report, .. }, bytes) =
            (Reader::open(&path)?.header, fs::metadata(path).map_or(0, |it| it.len()));
        Ok(json!({
            "name": name,
            "bytes": bytes,
            "time_ms": time_ms,
            "sim": sim,
            "report": report,
        }))
    }

    pub fn list(&self) -> Vec<Json> {
        self.names().iter().filter_map(|name| self.describe(name).ok()).collect()
    }

    pub fn open(&self, name: &str) -> Result<Json, Problem> {
        let (replay, mut all) =
            (Replay::open(&self.path_of(name)?, None, None)?, self.describe(name)?);
        let ([before, last], own_rate) = (replay.span(), replay.header().tick_rate);
        (all["first_tick"], all["last_tick"]) = ((before + 1).min(last).into(), last.into());
        (all["tick_rate"], all["profile"]) = (own_rate.into(), json!(replay.profile()?));
        Ok(all)
    }

    pub async fn film(&self, name: &str, from: u64, ticks: u64) -> Result<Json, Problem> {
        let ((answer, answered), path) = (oneshot::channel(), self.path_of(name)?);
        let failed = |cause: &str| Problem::new(Path::new(name), cause);
        let projector =
            locked(&self.projector).get_or_insert_with(|| self.start_projector()).clone();
        match projector.try_send((path, [from, ticks], answer)) {
            Err(mpsc::TrySendError::Full(_)) => {
                Err(failed("too many films are being made; try again soon"))
            }
            _ => answered.await.unwrap_or_else(|_| {
                locked(&self.projector).take();
                Err(failed("running the recording again has failed"))
            }),
        }
    }

    fn start_projector(&self) -> mpsc::SyncSender<Order> {
        let ((orders, waiting), native) =
            (mpsc::sync_channel::<Order>(MAX_WAITING_FILMS), self.native.clone());
        // If it cannot start, no order is answered.
        let _ = ticker::spawn(move || {
            priority::yield_to_ticks();
            let mut last = None;
            loop {
                match waiting.recv_timeout(IDLE) {
                    Ok((.., answer)) if answer.is_closed() => {}
                    Ok((path, ticks, answer)) => {
                        drop(answer.send(project(&mut last, (path, &native), ticks)))
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => last = None,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        orders
    }
}

fn project(
    last: &mut Option<(PathBuf, Replay)>,
    (path, native): (PathBuf, &Option<Native>),
    [from, ticks]: [u64; 2],
) -> Result<Json, Problem> {
    // A file that is being recorded grows.
    let known = last
        .take()
        .filter(|(its, replay)| *its == path && from.saturating_add(ticks) <= replay.span()[1]);
    let mut replay =
        known.map_or_else(|| Replay::open(&path, native.clone(), None), |it| Ok(it.1))?;
    let end = from.saturating_add(ticks.min(LONGEST_FILM_S * u64::from(replay.header().tick_rate)));
    if !replay.can_run() {
        return Ok(json!({ "diverged": null, "frames": replay.screen([from, end])? }));
    }
    replay.seek(from.saturating_sub(1))?;
    let (mut film, mut frames, mut diverged) = (Film::default(), Vec::new(), None);
    while replay.host().is_some_and(|host| host.game.ticks() + 1 < end)
        && let Some(outcome) = replay.step()?
        && let Some(host) = replay.host()
    {
        diverged = diverged.or(outcome.err());
        // A sim that was late may have skipped some.
        for tick in from + frames.len() as u64..end.min(host.game.ticks() + 1) {
            frames.push(film.shoot(&host.sim, tick, None));
        }
    }
    *last = Some((path, replay));
    let mut all = json!({
        "diverged": diverged.map(|it| json!({ "tick": it.tick, "detail": it.to_string() })),
    });
    all["frames"] = frames.into();
    Ok(all)
}
