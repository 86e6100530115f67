//! Slows down a TCP connection that asks or says too much, which costs less than reading it to refuse it.

use std::{
    io,
    pin::Pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};

use axum::{Extension, extract::Request, middleware::Next, response::Response};
use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::Sleep,
};

use crate::{access::quota::Permit, bus::office::locked};

const REQUESTS_PER_S: u32 = 50;
const REQUESTS_AT_ONCE: u32 = 500;
/// Of a WebSocket. Its empty fragments, for one, never reach a gateway's limits.
const BYTES_PER_S: u32 = 32 << 10;
const BYTES_AT_ONCE: u32 = 128 << 10;
/// A read counts as at least this many bytes.
const READ_BYTES: usize = 64;
/// Even a burst is read a piece at a time, so that the other sockets have their turns.
const LARGE_READ_BYTES: usize = 2048;
const LARGE_READ_PAUSE: Duration = Duration::from_millis(5);

pub struct Bucket {
    each: Duration,
    burst: Duration,
    full_at: Instant,
}

impl Bucket {
    pub fn new(per_s: u32, at_once: u32) -> Bucket {
        let each = Duration::from_secs(1) / per_s;
        Bucket { each, burst: each * at_once, full_at: Instant::now() }
    }

    /// How long whoever takes any more has to wait.
    pub fn wait(&self, now: Instant) -> Duration {
        self.full_at.saturating_duration_since(now + self.burst)
    }

    pub fn take(&mut self, now: Instant, count: u32) -> Duration {
        self.full_at = self.full_at.max(now) + self.each * count;
        self.wait(now)
    }
}

/// One connection's.
pub struct Pacing {
    /// A trusted proxy's requests are those of many.
    requests: Option<Mutex<Bucket>>,
    is_websocket: AtomicBool,
}

impl Pacing {
    pub fn new(is_proxy: bool) -> Arc<Pacing> {
        let requests = (!is_proxy).then(|| Bucket::new(REQUESTS_PER_S, REQUESTS_AT_ONCE).into());
        Arc::new(Pacing { requests, is_websocket: false.into() })
    }

    /// From now on its bytes are counted, and it belongs to the runtime that next uses it.
    pub fn upgrade(&self) {
        self.is_websocket.store(true, Ordering::Relaxed);
    }
}

pub async fn pace_requests(
    Extension(pacing): Extension<Arc<Pacing>>,
    request: Request,
    next: Next,
) -> Response {
    let wait = pacing.requests.as_ref().map(|it| locked(it).take(Instant::now(), 1));
    if let Some(wait) = wait.filter(|it| !it.is_zero()) {
        tokio::time::sleep(wait).await;
    }
    next.run(request).await
}

pub struct Paced {
    stream: TcpStream,
    pacing: Arc<Pacing>,
    is_websocket: bool,
    bytes: Bucket,
    pause: Option<Pin<Box<Sleep>>>,
    _until_it_ends: Permit,
}

impl Paced {
    pub fn new(stream: TcpStream, pacing: Arc<Pacing>, permit: Permit) -> Paced {
        Paced {
            stream,
            pacing,
            is_websocket: false,
            bytes: Bucket::new(BYTES_PER_S, BYTES_AT_ONCE),
            pause: None,
            _until_it_ends: permit,
        }
    }

    /// A socket is woken by the runtime that it was registered with, so an upgrade registers it anew.
    fn stream(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        if !self.is_websocket && self.pacing.is_websocket.load(Ordering::Relaxed) {
            self.stream = TcpStream::from_std(SockRef::from(&self.stream).try_clone()?.into())?;
            self.is_websocket = true;
        }
        Ok(Pin::new(&mut self.stream))
    }
}

impl AsyncRead for Paced {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(context));
            self.pause = None;
        }
        let before = buffer.filled().len();
        ready!(self.stream()?.poll_read(context, buffer))?;
        if self.is_websocket {
            let count = (buffer.filled().len() - before).max(READ_BYTES);
            let least = if count >= LARGE_READ_BYTES { LARGE_READ_PAUSE } else { Duration::ZERO };
            let wait = self.bytes.take(Instant::now(), count as u32).max(least);
            self.pause = (!wait.is_zero()).then(|| Box::pin(tokio::time::sleep(wait)));
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Paced {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write_vectored(context, parts)
    }

    /// Without this, hyper copies each body before it writes it.
    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_goes_at_once_and_the_rest_at_the_rate_however_long_it_was_idle() {
        let mut bucket = Bucket::new(10, 3);
        for now in [1, 1000].map(|idle_s| Instant::now() + Duration::from_secs(idle_s)) {
            assert_eq!(
                [1, 2, 1, 5].map(|count| bucket.take(now, count).as_millis()),
                [0, 0, 100, 600]
            );
        }
    }

    #[test]
    fn requests_past_500_wait_their_turn_at_50_a_second_unless_they_are_a_proxys() {
        let pacing = Pacing::new(false);
        let (mut bucket, now) = (locked(pacing.requests.as_ref().unwrap()), Instant::now());
        assert_eq!([500, 1, 49].map(|count| bucket.take(now, count).as_millis()), [0, 20, 1000]);
        assert!(Pacing::new(true).requests.is_none());
    }

    #[tokio::test]
    async fn a_websocket_is_read_at_32_kib_a_second_after_128_kib() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        std::thread::spawn(move || while io::Write::write_all(&mut client, &[0; 8192]).is_ok() {});
        let (stream, began) = (listener.accept().await.unwrap().0, Instant::now());
        let mut paced = Paced::new(stream, Pacing::new(false), Permit::default());
        paced.pacing.upgrade();

        let (mut space, mut bytes) = ([0_u8; 1024], 0_usize);
        while paced.pause.is_none() && bytes < 1 << 20 {
            let mut buffer = ReadBuf::new(&mut space);
            let read = std::future::poll_fn(|it| Pin::new(&mut paced).poll_read(it, &mut buffer));
            read.await.unwrap();
            bytes += buffer.filled().len();
        }
        let earned_meanwhile = (32_768.0 * began.elapsed().as_secs_f64()) as usize;
        assert!((127 << 10..=(130 << 10) + earned_meanwhile).contains(&bytes), "{bytes}");

        let later = Instant::now() + Duration::from_secs(60);
        let waits = [128 << 10, 32 << 10].map(|count| paced.bytes.take(later, count));
        assert_eq!(waits.map(|wait| (wait.as_micros() + 500) / 1000), [0, 1000]);
    }

    #[test]
    fn a_websocket_is_woken_by_its_new_runtime_while_the_old_one_stands_still() {
        let runtime =
            || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (old, new) = (runtime(), runtime());
        let listener = old.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let stream = old.block_on(listener.accept()).unwrap().0;
        let mut paced = Paced::new(stream, Pacing::new(false), Permit::default());
        paced.pacing.upgrade();
        io::Write::write_all(&mut client, &[7; LARGE_READ_BYTES]).unwrap();

        let mut space = [0_u8; LARGE_READ_BYTES];
        let mut buffer = ReadBuf::new(&mut space);
        let read = std::future::poll_fn(|it| Pin::new(&mut paced).poll_read(it, &mut buffer));
        let patient = async { tokio::time::timeout(Duration::from_secs(60), read).await };
        new.block_on(patient).expect("it is woken").unwrap();
        assert_eq!(buffer.filled(), [7; LARGE_READ_BYTES]);
        assert!(paced.pause.is_some(), "so large a read is followed by a pause");
    }
}
