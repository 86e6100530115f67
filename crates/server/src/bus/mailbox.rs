//! A gateway's mailbox, which brings it what sims and other threads have for it.

use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering, fence},
        mpsc,
    },
    time::Duration,
};

use bytes::BytesMut;
use throng_wire::{bus::tick_of, chart::SimId};

use crate::{
    edge::{Edge, WebSocketMail},
    sims::ticker::TickTimer,
};

/// When a gateway has this many ticks of every sim unread, it is sent no more, and later asks for snapshots.
const UNREAD_TICKS: usize = 32;
/// When a gateway has this many datagrams from other threads unread, more are dropped.
const UNREAD_DATAGRAMS: usize = 4096;

pub enum Mail {
    /// It has a timer if it comes from a tick in this process.
    FromSim(SimId, Vec<u8>, Option<Arc<TickTimer>>),
    /// The node's standing has changed.
    Standing,
    /// For a connection of this gateway's, whose client's new address led to another's socket.
    Datagram(SocketAddr, BytesMut),
    /// Each WebSocket limits how much of this it has unread.
    WebSocket(WebSocketMail),
    /// From the Studio, which waits for each before it asks again.
    Visit(Box<dyn FnOnce(&mut Edge) + Send>),
}

impl Mail {
    /// Which count of unread mail it is in, and that count's limit.
    fn limit<'a>(&self, state: &'a State) -> Option<(&'a AtomicUsize, usize)> {
        match self {
            Mail::FromSim(_, message, _) if tick_of(message).is_some() => {
                Some((&state.ticks, UNREAD_TICKS * state.sims.load(Ordering::Relaxed)))
            }
            Mail::Datagram(..) => Some((&state.datagrams, UNREAD_DATAGRAMS)),
            _ => None,
        }
    }
}

struct State {
    waker: mio::Waker,
    /// The gateway is waiting on its socket, where mail alone does not wake it.
    polling: AtomicBool,
    sims: AtomicUsize,
    ticks: AtomicUsize,
    datagrams: AtomicUsize,
}

/// Where to send a gateway its mail.
#[derive(Clone)]
pub struct Mailbox {
    sender: mpsc::Sender<Mail>,
    state: Arc<State>,
}

pub struct Inbox {
    receiver: mpsc::Receiver<Mail>,
    state: Arc<State>,
    poll: mio::Poll,
    events: mio::Events,
}

pub fn inbox() -> io::Result<(Mailbox, Inbox)> {
    let ((sender, receiver), poll) = (mpsc::channel(), mio::Poll::new()?);
    let waker = mio::Waker::new(poll.registry(), mio::Token(0))?;
    let state = Arc::new(State {
        waker,
        polling: false.into(),
        sims: 1.into(),
        ticks: 0.into(),
        datagrams: 0.into(),
    });
    let inbox =
        Inbox { receiver, state: state.clone(), poll, events: mio::Events::with_capacity(2) };
    Ok((Mailbox { sender, state }, inbox))
}

impl Mailbox {
    pub fn expect_sims(&self, count: usize) {
        self.state.sims.store(count.max(1), Ordering::Relaxed);
    }

    /// Never waits. Mail for a gateway that has stopped is dropped.
    pub fn send(&self, mail: Mail) {
        if let Some((unread, limit)) = mail.limit(&self.state)
            && unread.fetch_add(1, Ordering::Relaxed) >= limit
        {
            unread.fetch_sub(1, Ordering::Relaxed);
            if let Mail::FromSim(_, _, Some(timer)) = mail {
                timer.abandon();
            }
            return;
        }
        let sent = self.sender.send(mail).is_ok();
        fence(Ordering::SeqCst);
        if sent && self.state.polling.swap(false, Ordering::SeqCst) {
            // If this fails the gateway wakes at its timeout.
            let _ = self.state.waker.wake();
        }
    }
}

impl Inbox {
    /// Makes datagrams on `socket` end [`Inbox::wait_for_anything`].
    pub fn watch(&self, socket: &mut mio::net::UdpSocket) -> io::Result<()> {
        self.poll.registry().register(socket, mio::Token(1), mio::Interest::READABLE)
    }

    pub fn take(&self) -> Option<Mail> {
        self.receiver.try_recv().ok().inspect(|mail| self.count_as_read(mail))
    }

    pub fn wait_for_mail(&self, timeout: Duration) -> Option<Mail> {
        self.receiver.recv_timeout(timeout).ok().inspect(|mail| self.count_as_read(mail))
    }

    pub fn wait_for_anything(&mut self, timeout: Duration) -> Option<Mail> {
        self.state.polling.store(true, Ordering::SeqCst);
        fence(Ordering::SeqCst);
        let mail = self.take();
        if mail.is_none() {
            // An interrupted wait is only a short one.
            let _ = self.poll.poll(&mut self.events, Some(timeout));
        }
        self.state.polling.store(false, Ordering::SeqCst);
        mail
    }

    fn count_as_read(&self, mail: &Mail) {
        if let Some((unread, _)) = mail.limit(&self.state) {
            unread.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use throng_wire::bus::BUS_VERSION;

    use super::*;

    #[test]
    fn a_gateway_with_32_unread_ticks_misses_the_next_and_nothing_else() {
        let (mailbox, inbox) = inbox().unwrap();
        let tick = |n: u8| Mail::FromSim(SimId::default(), vec![BUS_VERSION, 0, n, 0, 0, 0], None);
        let read = || {
            let mail = std::iter::from_fn(|| inbox.take()).map(|mail| match mail {
                Mail::FromSim(_, message, _) => tick_of(&message).map(|tick| tick.0),
                _ => None,
            });
            mail.collect::<Vec<_>>()
        };
        (0..33).for_each(|n| mailbox.send(tick(n)));
        mailbox.send(Mail::Standing);
        assert_eq!(read(), (0..32_u32).map(Some).chain([None]).collect::<Vec<_>>());

        mailbox.send(tick(33));
        assert_eq!(read(), [Some(33)]);
    }
}
