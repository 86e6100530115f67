//! Fetches and decodes tiles and zones, on a thread that lasts while there are any.

use std::{
    sync::{Arc, Mutex, PoisonError, Weak, mpsc},
    thread,
    time::Duration,
};

use throng_space::{Layer, Tile};
use throng_wire::content::CONTENT_PATH;

use super::dial::{self, Address};
use crate::session::{Loaded, Need, Session};

/// The next is always waiting, and what becomes urgent is not behind a long queue.
const AT_ONCE: usize = 4;
const IDLE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(500);

type Job = (Need, String);

#[derive(Default)]
pub struct Loader {
    line: Option<(mpsc::Sender<Job>, mpsc::Receiver<Option<Loaded>>)>,
    unanswered: Vec<Need>,
}

/// What some client in this process has.
#[derive(Default)]
struct Shared(Weak<Tile>, Weak<Layer>);

impl Loader {
    pub fn is_busy(&self) -> bool {
        !self.unanswered.is_empty()
    }

    pub fn exchange(&mut self, session: &mut Session, address: &Address) {
        while let Some((_, answers)) = self.line.as_ref().filter(|_| self.is_busy()) {
            match answers.try_recv() {
                Ok(loaded) => session.handle_loaded(&self.unanswered.remove(0), loaded),
                Err(mpsc::TryRecvError::Empty) => break,
                // It had been idle, and ended just as it was given more.
                Err(mpsc::TryRecvError::Disconnected) => {
                    self.unanswered.drain(..).for_each(|need| session.handle_loaded(&need, None));
                    self.line = None;
                }
            }
        }
        while self.unanswered.len() < AT_ONCE
            && let Some(need) = session.poll_need()
        {
            let url = session
                .world()
                .and_then(|world| world.content_url.clone())
                .unwrap_or_else(|| address.url("http", CONTENT_PATH));
            // If it has ended, that shows on the next call.
            let _ = self.line.get_or_insert_with(start).0.send((need.clone(), url));
            self.unanswered.push(need);
        }
    }
}

fn start() -> (mpsc::Sender<Job>, mpsc::Receiver<Option<Loaded>>) {
    let ((jobs, asked), (answer, answers)) = (mpsc::channel::<Job>(), mpsc::channel());
    let run = move || {
        let mut agent = None;
        while let Ok((need, url)) = asked.recv_timeout(IDLE) {
            let loaded = Address::parse(&url).ok().and_then(|address| {
                let agent = agent.get_or_insert_with(|| dial::agent(&address));
                shared(&need, || {
                    need.load(|blob| {
                        dial::download(agent, &format!("{url}{}", blob.hash), blob.bytes.into())
                            .ok()
                    })
                    .ok()
                })
            });
            if loaded.is_none() {
                thread::sleep(RETRY);
            }
            if answer.send(loaded).is_err() {
                return;
            }
        }
    };
    // If no thread can be had, its end of the line is dropped.
    let _ = thread::Builder::new().name("content".into()).spawn(run);
    (jobs, answers)
}

/// A thousand bots load each tile once, and have one copy of it.
fn shared(need: &Need, load: impl FnOnce() -> Option<Loaded>) -> Option<Loaded> {
    static ALL: Mutex<Vec<(Need, Arc<Mutex<Shared>>)>> = Mutex::new(Vec::new());
    let slot = {
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let is_held = |slot: &Mutex<Shared>| {
            slot.try_lock().is_ok_and(|it| it.0.strong_count() + it.1.strong_count() > 0)
        };
        all.retain(|(_, slot)| Arc::strong_count(slot) > 1 || is_held(slot));
        let known = all.iter().find(|(its, _)| its == need).map(|(_, slot)| slot.clone());
        known.unwrap_or_else(|| all.push_mut((need.clone(), Arc::default())).1.clone())
    };
    let Shared(tile, layer) = &mut *slot.lock().unwrap_or_else(PoisonError::into_inner);
    let loaded =
        tile.upgrade().map(Loaded::Tile).or(layer.upgrade().map(Loaded::Zone)).or_else(load)?;
    match &loaded {
        Loaded::Tile(loaded) => *tile = Arc::downgrade(loaded),
        Loaded::Zone(loaded) => *layer = Arc::downgrade(loaded),
        Loaded::Drawn => {}
    }
    Some(loaded)
}
