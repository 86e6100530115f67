//! Work that must not make a tick late.

use std::{io, thread};

use tokio::sync::oneshot;

/// For the calling thread, where priority is a thread's own.
pub fn yield_to_ticks() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 10);
}

/// Runs it on a thread of its own, which yields to ticks.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    let (answer, answered) = oneshot::channel();
    thread::Builder::new().name("studio".into()).spawn(move || {
        yield_to_ticks();
        let _ = answer.send(work());
    })?;
    answered.await.map_err(|_| io::Error::other("a thread has panicked"))
}
