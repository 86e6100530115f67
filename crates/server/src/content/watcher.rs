//! Watches a world's folder, and reads its code and content again whenever that is saved.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering, mpsc},
    time::{Duration, Instant},
};

use notify::{EventKind, RecursiveMode, Watcher};
use throng_content::{Code, Content, Pipeline, Printable, Problem};

use crate::Shared;

/// An editor may empty a file and then write it, or save several at once.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const STOP_CHECK: Duration = Duration::from_millis(100);

pub type Saved = Result<Arc<Code>, Problem>;

/// On a cluster, what it reads goes to the store before any other node hears of it.
pub fn run(
    pipeline: &Pipeline,
    first: Arc<Code>,
    is_clustered: bool,
    saves: &mpsc::Sender<Saved>,
    (shared, events): (&Shared, mpsc::Receiver<Vec<PathBuf>>),
) {
    let folder = &*pipeline.folder;
    let sender = shared.stirs.clone();
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reading a file is an event too, and this thread's own reading must not set it off.
        if let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_)))
        {
            let _ = sender.send(event.paths);
        }
    });
    let watching =
        watcher.and_then(|mut it| it.watch(folder, RecursiveMode::NonRecursive).map(|()| it));
    let mut watcher = match watching {
        Ok(watcher) => watcher,
        Err(error) => return tracing::warn!("scripts will not reload when saved: {error}"),
    };
    let (mut last, mut watched) = (Ok(first), Vec::new());
    loop {
        // A folder may be new or replaced, and a file may have been saved before the watch began.
        rewatch(&mut watcher, folder, &mut watched);
        if let Err(error) = shared.edits.refresh() {
            tracing::warn!("the Studio's newest edits cannot be read: {error}");
        }
        let saved = Code::read(pipeline).map(Arc::new);
        if saved != last {
            if let Ok(Code { content, .. }) = saved.as_deref() {
                let is_new =
                    |note: &&String| last.as_ref().is_ok_and(|it| !it.content.notes.contains(note));
                content
                    .notes
                    .iter()
                    .filter(is_new)
                    .for_each(|note| tracing::info!("{}", Printable(note)));
                for file in &content.rebuilt {
                    tracing::info!("built {}", Printable(file));
                }
                if is_clustered {
                    shared.depot.publish(content);
                }
            }
            last = saved;
            let _ = saves.send(last.clone());
            shared.office.wake_warden();
        }
        let Some(paths) = next_burst(&events, shared) else { return };
        if paths.iter().any(|path| path.ends_with("world.toml")) {
            tracing::warn!("world.toml has changed; it takes effect on a restart");
        }
    }
}

fn rewatch(watcher: &mut impl Watcher, folder: &Path, watched: &mut Vec<PathBuf>) {
    watched.drain(..).for_each(|old| drop(watcher.unwatch(&old)));
    for path in Code::FOLDERS
        .iter()
        .chain(&Content::FOLDERS)
        .filter_map(|name| throng_content::subfolder(folder, name))
    {
        match watcher.watch(&path, RecursiveMode::Recursive) {
            Ok(()) => watched.push(path),
            Err(error) => tracing::warn!("{} will not reload when saved: {error}", path.display()),
        }
    }
}

/// Waits for changes, and then until they stop. Gives nothing once the server is stopping.
fn next_burst(events: &mpsc::Receiver<Vec<PathBuf>>, shared: &Shared) -> Option<Vec<PathBuf>> {
    let mut paths = loop {
        match events.recv_timeout(STOP_CHECK) {
            _ if shared.stopping.load(Ordering::Relaxed) => return None,
            Ok(paths) => break paths,
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return None,
        }
    };
    let began = Instant::now();
    while let Some(more) =
        events.recv_timeout(QUIET).ok().filter(|_| began.elapsed() < LONGEST_WAIT)
    {
        paths.extend(more);
    }
    Some(paths)
}
