//! WebSockets: a task for each, and their ends in a gateway's thread.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::extract::ws::{Message, WebSocket};
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use rustc_hash::FxHashMap;
use throng_gateway::{Output, Packets, TIMEOUT};
use throng_wire::{
    ConnectionId, Malformed,
    control::{Closed, ServerControl},
    stream::Channel,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::{Core, LAST_WORDS, MAX_UNSENT_BYTES, Route};
use crate::bus::mailbox::{Mail, Mailbox};

/// A socket is not read while its gateway has this many of its messages to get through.
const UNREAD_MESSAGES: usize = 16;
/// More than a welcome, which is on its way at the same time as the first packet.
const CONGESTED_BYTES: usize = 2048;
/// Pings never reach the gateway's limits, so they are slowed here.
const PING_PAUSE: Duration = Duration::from_millis(10);

pub struct WebSocketMail {
    key: u64,
    news: News,
}

enum News {
    Opened(Outlet),
    Message(
        Bytes,
        #[expect(dead_code, reason = "it is given back when dropped")] OwnedSemaphorePermit,
    ),
    /// A message was not binary, or was too long.
    Refused,
    Closed,
}

/// The way to a socket. Dropping it closes the socket once what it holds has been written.
struct Outlet {
    sender: mpsc::UnboundedSender<Vec<u8>>,
    unsent_bytes: Arc<AtomicUsize>,
}

impl Outlet {
    /// Returns how much was waiting already.
    fn send(&self, channel: Channel, bytes: &[u8]) -> usize {
        let unsent = self.unsent_bytes.fetch_add(bytes.len() + 1, Ordering::Relaxed);
        // If the task has ended, its `Closed` is on the way.
        let _ = self.sender.send(channel.wrap(bytes));
        unsent
    }
}

#[derive(Default)]
pub struct WebSockets(FxHashMap<u64, (ConnectionId, Outlet)>);

impl WebSockets {
    pub(super) fn handle(&mut self, core: &mut Core, WebSocketMail { key, news }: WebSocketMail) {
        match (news, self.0.get(&key).map(|(id, _)| *id)) {
            (News::Opened(outlet), _) => {
                self.0.extend(core.open(Route::WebSocket(key)).map(|id| (key, (id, outlet))))
            }
            (News::Message(message, _), Some(id)) => match Channel::unwrap(&message) {
                Ok((channel, bytes)) => core.gateway.handle(core.elapsed(), id, channel, bytes),
                Err(malformed) => core.gateway.close(id, malformed.into()),
            },
            (News::Refused, Some(id)) => {
                core.gateway.close(id, Malformed("a message is too long or not binary").into())
            }
            (News::Closed, _) => self.lose(core, key),
            (_, None) => {}
        }
    }

    pub(super) fn send_output(&mut self, core: &mut Core, key: u64, output: Output) {
        match (output, self.0.get(&key)) {
            (Output::Control(message), Some((_, outlet)))
                if outlet.send(Channel::Control, &message) <= MAX_UNSENT_BYTES => {}
            _ => self.lose(core, key),
        }
    }

    fn lose(&mut self, core: &mut Core, key: u64) {
        if let Some((id, _)) = self.0.remove(&key) {
            core.lose(id);
        }
    }

    /// A socket that has not taken the last tick's packets is given none of this one's.
    pub(super) fn note_congestion(&self, core: &mut Core) {
        for (id, outlet) in self.0.values() {
            let unsent = outlet.unsent_bytes.load(Ordering::Relaxed);
            core.gateway.set_congested(*id, unsent > CONGESTED_BYTES);
        }
    }

    pub(super) fn send_packets(&self, key: u64, packets: Packets) {
        if let Some((_, outlet)) = self.0.get(&key) {
            for packet in packets {
                outlet.send(Channel::Packet, packet);
            }
        }
    }
}

/// Carries one WebSocket's messages to and from a gateway until either ends it.
pub async fn bridge(socket: WebSocket, gateway: Mailbox) {
    static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
    let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
    let tell = |news| gateway.send(Mail::WebSocket(WebSocketMail { key, news }));
    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let unsent_bytes = Arc::new(AtomicUsize::new(0));
    let outlet = sender.downgrade();
    tell(News::Opened(Outlet { sender, unsent_bytes: unsent_bytes.clone() }));

    let (mut sink, mut stream) = socket.split();
    let read = async {
        let unread = Arc::new(Semaphore::new(UNREAD_MESSAGES));
        while let (Ok(permit), Some(message)) =
            (unread.clone().acquire_owned().await, stream.next().await)
        {
            match message {
                // The gateway has let it go, and the writer ends the socket.
                Ok(_) if outlet.strong_count() == 0 => return std::future::pending().await,
                Ok(Message::Binary(bytes)) => tell(News::Message(bytes, permit)),
                Ok(Message::Ping(_) | Message::Pong(_)) => tokio::time::sleep(PING_PAUSE).await,
                Ok(Message::Close(_)) => return,
                Err(error) if !is_too_long(&error) => return,
                Ok(Message::Text(_)) | Err(_) => {
                    tell(News::Refused);
                    // The writer ends the socket once it has given the reason.
                    return std::future::pending().await;
                }
            }
        }
    };
    let write = async {
        while let Some(message) = outgoing.recv().await {
            let len = message.len();
            if !matches!(
                tokio::time::timeout(TIMEOUT, sink.send(Message::binary(message))).await,
                Ok(Ok(()))
            ) {
                return;
            }
            unsent_bytes.fetch_sub(len, Ordering::Relaxed);
        }
        let _ = tokio::time::timeout(TIMEOUT, sink.close()).await;
        // Closing with input unread would reset the connection, and could destroy the reason.
        tokio::time::sleep(LAST_WORDS).await;
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
    tell(News::Closed);
}

/// A page cannot read why an upgrade was refused, so it is told after one.
pub async fn refuse(mut socket: WebSocket, closed: Closed) {
    let reason = Message::binary(Channel::Control.wrap(&ServerControl::Closed(closed).encode()));
    let _ = tokio::time::timeout(TIMEOUT, socket.send(reason)).await;
    tokio::time::sleep(LAST_WORDS).await;
}

fn is_too_long(error: &axum::Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(tungstenite::Error::Capacity(_)))
}
