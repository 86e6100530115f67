//! The threads that hash passwords and wait for the store, each with a connection of its own.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
};

use axum::http::StatusCode;
use throng_store::{Address, Error, Store, accounts::Accounts};
use tokio::sync::oneshot;

use super::Failure;

/// Each takes 19 MiB while it hashes.
const CLERKS: usize = 2;
const MOST_WAITING: usize = 256;

type Job = Box<dyn FnOnce(Result<&mut dyn Store, Error>) + Send>;

pub struct Clerks(mpsc::SyncSender<Job>);

impl Clerks {
    pub fn start(address: &Address) -> io::Result<Clerks> {
        let (sender, jobs) = mpsc::sync_channel(MOST_WAITING);
        let jobs = Arc::new(Mutex::new(jobs));
        for _ in 0..CLERKS {
            let (address, jobs) = (address.clone(), jobs.clone());
            thread::Builder::new().name("accounts".into()).spawn(move || work(&address, &jobs))?;
        }
        Ok(Clerks(sender))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Accounts) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (answer, answered) = oneshot::channel();
        let job: Job = Box::new(move |store| {
            let now_s = crate::now_ms() / 1000;
            let _ = answer.send(
                store.map_err(Failure::from).and_then(|store| job(&mut Accounts { store, now_s })),
            );
        });
        let busy =
            || Failure::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again soon");
        self.0.try_send(job).map_err(|_| busy())?;
        answered.await.map_err(|_| busy())?
    }
}

fn work(address: &Address, jobs: &Mutex<mpsc::Receiver<Job>>) {
    // A rush of logins must not make a tick late.
    crate::priority::yield_to_ticks();
    let mut connection = None;
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv();
    while let Ok(job) = next() {
        match connection.take().map_or_else(|| address.open(), Ok) {
            Ok(store) => job(Ok(&mut **connection.insert(store))),
            Err(error) => job(Err(error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use axum::response::IntoResponse;
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn with_256_calls_waiting_the_next_gets_503() {
        let clerks = Clerks::start(&Address::Memory).unwrap();
        let barrier = Arc::new(Barrier::new(CLERKS + 1));
        for _ in 0..CLERKS {
            let barrier = barrier.clone();
            let slow = clerks.run(move |_| {
                barrier.wait();
                barrier.wait();
                Ok(())
            });
            assert!(slow.now_or_never().is_none());
        }
        barrier.wait();

        let call = || clerks.run(|_| Ok(())).now_or_never();
        assert!((0..256).all(|_| call().is_none()));
        let Some(Err(failure)) = call() else { panic!("it was let in") };
        assert_eq!(failure.into_response().status(), StatusCode::SERVICE_UNAVAILABLE);
        barrier.wait();
    }
}
