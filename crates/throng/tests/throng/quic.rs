//! The limits on QUIC, met by a client that writes its own streams.
//!
//! Silence also ends a connection. So each test first opens one that stays within the limit, which
//! would be the first to time out, and shows at the end that it still works.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::Arc,
    time::{Duration, Instant},
};

use quinn_proto::{
    ClientConfig, Connection, DatagramEvent, Dir, Endpoint, Event, StreamEvent, StreamId,
    crypto::rustls::QuicClientConfig,
};
use rustls::{
    DigitallySignedStruct, Error, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    pki_types::{CertificateDer, ServerName, UnixTime},
};
use throng_server::webtransport;
use throng_wire::{
    control::{ClientControl, CloseReason, Hello, ServerControl},
    stream::{self, QUIC_ALPN},
};
use web_transport_proto::{ConnectRequest, ConnectResponse};

use crate::served::{Served, TRANSPORTS, until};

const PATIENCE: Duration = Duration::from_secs(90);

#[test]
fn streams_that_say_nothing_take_16_kib() {
    beside_a_player(|raw| {
        let [within, past] = [(); 2].map(|()| raw.connect(QUIC_ALPN));
        let stream = raw.send(within, Dir::Uni, &[0; 16_384]);
        raw.ends[within].connection.send_stream(stream).finish().unwrap();
        raw.until(|ends| ends[within].has_delivered);

        raw.send(past, Dir::Uni, &[0; 8192]);
        raw.send(past, Dir::Uni, &[0; 8193]);
        raw.until(|ends| ends[past].connection.is_closed());
        assert_eq!(raw.greet(within, 100), Ok(()));
    });
}

#[test]
fn a_webtransport_request_takes_8_kib() {
    beside_a_player(|raw| {
        let [within, past] = [(); 2].map(|()| raw.connect(webtransport::ALPN));
        raw.send(past, Dir::Bi, &request(8193)[..8192]);
        raw.until(|ends| ends[past].connection.is_closed());
        assert!(raw.ends[past].heard.is_empty());

        raw.send(within, Dir::Bi, &request(8192));
        raw.until(|ends| !ends[within].heard.is_empty());
        let response = ConnectResponse::decode(&mut &raw.ends[within].heard[..]).unwrap();
        assert_eq!(response.status.as_u16(), 200);
    });
}

#[test]
fn a_control_message_on_a_stream_takes_1100_bytes() {
    beside_a_player(|raw| {
        let [within, past] = [(); 2].map(|()| raw.connect(QUIC_ALPN));
        assert_eq!(raw.greet(past, 1101), Err(CloseReason::Malformed));
        assert_eq!(raw.greet(within, 1100), Ok(()));
    });
}

#[test]
fn with_over_256_connections_not_playing_a_newcomer_proves_its_address_and_gets_in() {
    let server = Served::field(&[]);
    let mut raw = Raw::to(server.address);
    // A few at a time, so that no socket's buffer overflows.
    for count in 1..=257 {
        raw.begin(QUIC_ALPN);
        if count % 16 == 1 {
            raw.until(|ends| ends.iter().all(|end| !end.connection.is_handshaking()));
        }
    }
    assert!(raw.ends.iter().all(|end| !end.connection.is_closed()));
    assert_eq!(raw.retries, 0);

    let newcomer = raw.connect(QUIC_ALPN);
    assert!(raw.retries > 0);
    assert_eq!(raw.greet(newcomer, 100), Ok(()));
    for transport in TRANSPORTS {
        assert_eq!(server.join(transport).stats().disconnects, 0);
    }
}

/// Whatever the story does, one who was playing plays on.
fn beside_a_player(story: impl FnOnce(&mut Raw)) {
    let server = Served::field(&[]);
    let mut clients = [server.join(TRANSPORTS[0])];
    story(&mut Raw::to(server.address));
    clients[0].update();
    let before = clients[0].stats().confirmations;
    until(&mut clients, |[client], _| client.stats().confirmations > before + 3);
    assert_eq!(clients[0].stats().disconnects, 0);
}

/// A request for a session, behind a frame of a kind that HTTP/3 keeps for padding.
fn request(bytes: usize) -> Vec<u8> {
    let (url, mut request) = (url::Url::parse("https://127.0.0.1/play").unwrap(), Vec::<u8>::new());
    ConnectRequest::new(url).encode(&mut request).unwrap();
    let padding = bytes - 3 - request.len();
    let mut frames = vec![0x21, 0x40 | (padding >> 8) as u8, padding as u8];
    frames.resize(3 + padding, 0);
    frames.extend(request);
    frames
}

/// Connections from one socket, which therefore all reach one gateway.
struct Raw {
    socket: UdpSocket,
    server: SocketAddr,
    endpoint: Endpoint,
    /// By handle. The endpoint is never told that one has ended, so no handle comes twice.
    ends: Vec<End>,
    /// How often the server has asked for proof of the address.
    retries: usize,
}

struct End {
    connection: Connection,
    /// On its bidirectional stream.
    heard: Vec<u8>,
    /// The server has acknowledged all of a finished stream.
    has_delivered: bool,
}

impl Raw {
    fn to(server: SocketAddr) -> Raw {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let endpoint = Endpoint::new(Arc::default(), None, false, None);
        Raw { socket, server, endpoint, ends: Vec::new(), retries: 0 }
    }

    fn begin(&mut self, protocol: &[u8]) -> usize {
        let (handle, connection) = self
            .endpoint
            .connect(Instant::now(), config(protocol), self.server, "localhost")
            .unwrap();
        self.ends.push(End { connection, heard: Vec::new(), has_delivered: false });
        handle.0
    }

    fn connect(&mut self, protocol: &[u8]) -> usize {
        let end = self.begin(protocol);
        self.until(|ends| !ends[end].connection.is_handshaking());
        assert!(!self.ends[end].connection.is_closed());
        end
    }

    /// Writes to a new stream.
    fn send(&mut self, end: usize, dir: Dir, bytes: &[u8]) -> StreamId {
        let connection = &mut self.ends[end].connection;
        let stream = connection.streams().open(dir).expect("the connection is open");
        assert_eq!(connection.send_stream(stream).write(bytes).unwrap(), bytes.len());
        stream
    }

    /// Says a hello of this size, and gives why it was not welcome.
    fn greet(&mut self, end: usize, bytes: usize) -> Result<(), CloseReason> {
        let (mut hello, mut framed) = (ClientControl::Hello(Hello::default()).encode(), Vec::new());
        assert!(hello.len() <= bytes);
        hello.resize(bytes, b' ');
        stream::append(&mut framed, &hello);
        self.send(end, Dir::Bi, &framed);
        self.until(|ends| ends[end].verdict().is_some() || ends[end].connection.is_closed());
        self.ends[end].verdict().expect("it is answered")
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&[End]) -> bool) {
        let began = Instant::now();
        while !done(&self.ends) {
            assert!(began.elapsed() < PATIENCE);
            self.transmit();
            std::thread::sleep(Duration::from_millis(2));
            self.receive();
        }
        self.transmit();
    }

    fn transmit(&mut self) {
        let (now, mut datagram) = (Instant::now(), Vec::new());
        for End { connection, .. } in &mut self.ends {
            if connection.poll_timeout().is_some_and(|due| due <= now) {
                connection.handle_timeout(now);
            }
            while connection.poll_transmit(now, 1, &mut datagram).is_some() {
                // What cannot be sent counts as lost.
                let _ = self.socket.send_to(&datagram, self.server);
                datagram.clear();
            }
        }
    }

    fn receive(&mut self) {
        let mut buffer = [0_u8; 1500];
        while let Ok((len, from)) = self.socket.recv_from(&mut buffer) {
            // A long header of the fourth type is a Retry.
            self.retries += usize::from(buffer[0] & 0xb0 == 0xb0);
            let (now, datagram) = (Instant::now(), &buffer[..len]);
            let event =
                self.endpoint.handle(now, from, None, None, datagram.into(), &mut Vec::new());
            if let Some(DatagramEvent::ConnectionEvent(handle, event)) = event {
                self.ends[handle.0].connection.handle_event(event);
                self.ends[handle.0].handle_events();
            }
        }
    }
}

impl End {
    fn handle_events(&mut self) {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Stream(StreamEvent::Finished { .. }) => self.has_delivered = true,
                Event::Stream(StreamEvent::Readable { id }) if id.dir() == Dir::Bi => self.read(id),
                _ => {}
            }
        }
    }

    fn read(&mut self, id: StreamId) {
        let mut stream = self.connection.recv_stream(id);
        let Ok(mut chunks) = stream.read(true) else { return };
        while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
            self.heard.extend(chunk.bytes);
        }
        let _ = chunks.finalize();
    }

    /// The answer to its hello, once that has come.
    fn verdict(&self) -> Option<Result<(), CloseReason>> {
        let mut rest = &self.heard[..];
        while let Some(message) = stream::take(&mut rest, usize::MAX).unwrap() {
            match ServerControl::decode(message).unwrap() {
                Some(ServerControl::Welcome(_)) => return Some(Ok(())),
                Some(ServerControl::Closed(closed)) => return Some(Err(closed.reason)),
                _ => {}
            }
        }
        None
    }
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, and nor has the server")]
fn config(protocol: &[u8]) -> ClientConfig {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let schemes = provider.signature_verification_algorithms.supported_schemes();
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Trusting(schemes)))
        .with_no_client_auth();
    tls.alpn_protocols = vec![protocol.to_vec()];
    ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()))
}

/// The server is the test's own.
#[derive(Debug)]
struct Trusting(Vec<SignatureScheme>);

impl ServerCertVerifier for Trusting {
    fn verify_server_cert(
        &self,
        _certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.clone()
    }
}
