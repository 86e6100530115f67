//! A connection over QUIC: packets as datagrams, control messages on one stream.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use quinn_proto::{
    ClientConfig, Connection, ConnectionHandle, DatagramEvent, Dir, Endpoint, Event, StreamEvent,
    StreamId, TransportConfig, VarInt, WriteError, crypto::rustls::QuicClientConfig,
};
use throng_wire::{
    control::MAX_SERVER_CONTROL_BYTES,
    stream::{self, Channel, QUIC_ALPN},
};

use super::{Link, Transport, dial::DialError, tls};

/// Acks ride on the next input packet if that leaves within this long.
const LONGEST_ACK_WAIT: Duration = Duration::from_millis(60);

pub struct QuicLink {
    socket: UdpSocket,
    server: SocketAddr,
    endpoint: Endpoint,
    handle: ConnectionHandle,
    connection: Connection,
    stream: Option<StreamId>,
    unread: Vec<u8>,
    unwritten: Vec<u8>,
    scratch: Vec<u8>,
    /// Unset when there is something to send at once.
    transmit_by: Option<Instant>,
}

impl QuicLink {
    /// Blocks until the handshake is done.
    pub fn connect(
        server: SocketAddr,
        name: &str,
        certificate_hashes: &[String],
        patience: Duration,
    ) -> Result<QuicLink, DialError> {
        let any: IpAddr = if server.is_ipv4() {
            Ipv4Addr::UNSPECIFIED.into()
        } else {
            Ipv6Addr::UNSPECIFIED.into()
        };
        // Left unconnected, or it would keep a local address that goes when the network changes.
        let socket = UdpSocket::bind((any, 0))?;
        let started = Instant::now();
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let (handle, connection) =
            endpoint.connect(started, config(certificate_hashes)?, server, name)?;
        let mut link = QuicLink {
            socket,
            server,
            endpoint,
            handle,
            connection,
            stream: None,
            unread: Vec::new(),
            unwritten: Vec::new(),
            scratch: Vec::new(),
            transmit_by: None,
        };
        link.socket.set_read_timeout(Some(Duration::from_millis(50)))?;
        while link.stream.is_none() {
            if started.elapsed() > patience {
                return Err(format!("no answer over UDP from {server}").into());
            }
            link.transmit(Instant::now());
            link.receive_datagram();
            link.handle_events(&mut |_, _| {})?;
        }
        link.socket.set_nonblocking(true)?;
        Ok(link)
    }

    /// Returns whether there was one.
    fn receive_datagram(&mut self) -> bool {
        let mut buffer = [0; 1500];
        let Ok((len, from)) = self.socket.recv_from(&mut buffer) else { return false };
        self.scratch.clear();
        let event = self.endpoint.handle(
            Instant::now(),
            from,
            None,
            None,
            buffer[..len].into(),
            &mut self.scratch,
        );
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.connection.handle_event(event);
        }
        true
    }

    fn handle_events(&mut self, deliver: &mut dyn FnMut(Channel, &[u8])) -> io::Result<()> {
        let mut outcome = Ok(());
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.stream = self.connection.streams().open(Dir::Bi),
                Event::Stream(StreamEvent::Readable { id }) => self.read_stream(id, deliver)?,
                Event::ConnectionLost { reason } => outcome = Err(io::Error::other(reason)),
                _ => {}
            }
        }
        while let Some(packet) = self.connection.datagrams().recv() {
            deliver(Channel::Packet, &packet);
        }
        outcome
    }

    fn read_stream(
        &mut self,
        id: StreamId,
        deliver: &mut dyn FnMut(Channel, &[u8]),
    ) -> io::Result<()> {
        let mut stream = self.connection.recv_stream(id);
        let mut chunks = stream.read(true).map_err(io::Error::other)?;
        while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
            self.unread.extend(chunk.bytes);
        }
        // Any new flow-control credit leaves with the next packet.
        let _ = chunks.finalize();
        let mut rest = &self.unread[..];
        while let Some(message) =
            stream::take(&mut rest, MAX_SERVER_CONTROL_BYTES).map_err(io::Error::other)?
        {
            deliver(Channel::Control, message);
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Ok(())
    }

    fn transmit(&mut self, now: Instant) {
        if self.connection.poll_timeout().is_some_and(|due| due <= now) {
            self.connection.handle_timeout(now);
        }
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(reply) = self.endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(reply);
            }
        }
        self.scratch.clear();
        while self.connection.poll_transmit(now, 1, &mut self.scratch).is_some() {
            // To QUIC, a datagram that cannot be sent is one that was lost.
            let _ = self.socket.send_to(&self.scratch, self.server);
            self.scratch.clear();
        }
        self.transmit_by = Some(now + LONGEST_ACK_WAIT);
    }
}

impl Link for QuicLink {
    fn receive(&mut self, deliver: &mut dyn FnMut(Channel, &[u8])) -> io::Result<()> {
        while self.receive_datagram() {}
        self.handle_events(deliver)
    }

    fn send(&mut self, channel: Channel, bytes: &[u8]) -> io::Result<()> {
        self.transmit_by = None;
        match channel {
            Channel::Packet => {
                match self.connection.datagrams().send(Bytes::copy_from_slice(bytes), true) {
                    // The network might have lost it too.
                    Ok(()) | Err(quinn_proto::SendDatagramError::TooLarge) => {}
                    Err(error) => return Err(io::Error::other(error)),
                }
            }
            Channel::Control => stream::append(&mut self.unwritten, bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(id) = self.stream.filter(|_| !self.unwritten.is_empty()) {
            match self.connection.send_stream(id).write(&self.unwritten) {
                Ok(written) => drop(self.unwritten.drain(..written)),
                Err(WriteError::Blocked) => {}
                Err(_) => return Err(ErrorKind::BrokenPipe.into()),
            }
        }
        let now = Instant::now();
        if self.transmit_by.is_none_or(|due| now >= due) {
            self.transmit(now);
        }
        Ok(())
    }

    fn close(&mut self) {
        let now = Instant::now();
        self.connection.close(now, VarInt::from_u32(0), Bytes::new());
        self.transmit(now);
    }

    fn transport(&self) -> Transport {
        Transport::Quic
    }

    #[cfg(unix)]
    fn socket(&self) -> std::os::fd::RawFd {
        std::os::fd::AsRawFd::as_raw_fd(&self.socket)
    }
}

fn config(certificate_hashes: &[String]) -> Result<ClientConfig, DialError> {
    let mut tls = tls::config(certificate_hashes)?;
    tls.alpn_protocols = vec![QUIC_ALPN.into()];
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(0_u8.into())
        .max_concurrent_uni_streams(0_u8.into())
        // An input that cannot leave soon is worthless: the next packet repeats it.
        .datagram_send_buffer_size(512)
        .initial_rtt(Duration::from_millis(100));
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport.into());
    Ok(config)
}
