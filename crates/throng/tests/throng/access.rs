use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream, UdpSocket},
};

use throng_wire::{
    control::{ClientControl, CloseReason, Closed, Hello, ServerControl},
    stream::Channel,
};
use tungstenite::{Message, WebSocket, client::ClientRequestBuilder, handshake::HandshakeError};

use crate::served::{FIELD, Served, TRANSPORTS, move_and_be_seen, run, until};

/// A bare WebSocket, or the status that it was refused with.
fn open(server: &Served, headers: &[(&str, &str)]) -> Result<WebSocket<TcpStream>, u16> {
    let request =
        ClientRequestBuilder::new(format!("ws://{}/play", server.address).parse().unwrap());
    let request =
        headers.iter().fold(request, |request, (name, value)| request.with_header(*name, *value));
    match tungstenite::client(request, TcpStream::connect(server.address).unwrap()) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            Err(response.status().as_u16())
        }
        Err(error) => panic!("{error}"),
    }
}

fn hello() -> Message {
    Message::binary(Channel::Control.wrap(&ClientControl::Hello(Hello::default()).encode()))
}

fn close_reason(socket: &mut WebSocket<TcpStream>) -> CloseReason {
    loop {
        if let Ok((Channel::Control, control)) =
            Channel::unwrap(&socket.read().unwrap().into_data())
            && let Ok(Some(ServerControl::Closed(closed))) = ServerControl::decode(control)
        {
            return closed.reason;
        }
    }
}

#[test]
fn rubbish_on_the_port_is_dropped_and_players_feel_nothing() {
    let server = Served::field(&[]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    let (mut rng, udp) = (fastrand::Rng::with_seed(1), UdpSocket::bind("127.0.0.1:0").unwrap());
    for round in 0..3000 {
        let mut rubbish: Vec<u8> = (0..rng.usize(..2000)).map(|_| rng.u8(..)).collect();
        if round % 2 == 0 {
            // The start of a QUIC handshake.
            rubbish.splice(..0, [0xc0, 0, 0, 0, 1, 8]);
        }
        udp.send_to(&rubbish, server.address).unwrap();
        if round % 100 == 1 {
            let mut tcp = TcpStream::connect(server.address).unwrap();
            let _ = tcp
                .write_all(&[&rubbish[..], b"\0\r\n\r\n"].concat())
                .and_then(|()| tcp.read_to_end(&mut rubbish));
            clients.iter_mut().for_each(|client| drop(client.update()));
        }
    }
    move_and_be_seen(&mut clients);
    assert_eq!(clients.each_ref().map(|client| client.stats().disconnects), [0, 0]);
    server.join(TRANSPORTS[0]);
}

#[test]
fn a_websocket_that_sends_malformed_oversized_or_too_many_messages_is_told_so_and_closed_alone() {
    let server = Served::field(&[]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    let offences = [
        (Message::binary(vec![9, 9]), 1, CloseReason::Malformed),
        (Message::text("hello"), 1, CloseReason::Malformed),
        (Message::binary(vec![1; 5000]), 1, CloseReason::Malformed),
        (Message::binary(vec![0; 5]), 3000, CloseReason::Flooding),
        (Message::binary(&b"\x01\x04{\"later\":0}"[..]), 200, CloseReason::Flooding),
    ];
    for (message, times, reason) in offences {
        let mut socket = open(&server, &[]).unwrap();
        socket.send(hello()).unwrap();
        // Before its welcome, a report would be malformed.
        socket.read().unwrap();
        (0..times).for_each(|_| socket.send(message.clone()).unwrap());
        assert_eq!(close_reason(&mut socket), reason);
        clients.iter_mut().for_each(|client| drop(client.update()));
    }
    move_and_be_seen(&mut clients);
    assert_eq!(clients.each_ref().map(|client| client.stats().disconnects), [0, 0]);
    assert_eq!(server.metric(r#"throng_closes_total{reason="malformed"}"#), 3.0);
}

#[test]
fn a_websocket_that_keeps_talking_but_stops_reading_is_dropped_and_nobody_else_is() {
    let server = Served::field(&["--bots", "200"]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    until(&mut clients, |_, _| server.metric("throng_clients") == 202.0);

    let stream = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    stream
        .set_recv_buffer_size(2048)
        .and_then(|()| stream.connect(&server.address.into()))
        .unwrap();
    let (mut deaf, _) =
        tungstenite::client(format!("ws://{}/play", server.address), TcpStream::from(stream))
            .unwrap();
    deaf.send(hello()).unwrap();
    for count in [203.0, 202.0] {
        until(&mut clients, |_, _| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            // An empty input packet, so that silence is not the reason. It fails once dropped.
            let _ = deaf.send(Message::binary(vec![0; 5]));
            server.metric("throng_clients") == count
        });
    }
    let metrics = server.get("/metrics", "");
    let mut closes = metrics.lines().filter(|it| it.contains("reason="));
    assert!(closes.all(|it| it.ends_with(" 0")), "the gateway itself closed nobody");
    move_and_be_seen(&mut clients);
    assert_eq!(clients.each_ref().map(|client| client.stats().disconnects), [0, 0]);
}

#[test]
fn a_page_may_connect_from_the_servers_host_from_loopback_and_from_allowed_origins_only() {
    let server = Served::field(&["--set", r#"network.allowed_origins=["https://Game.example/"]"#]);
    let answer = |origin: &str| server.get("/connect", &format!("Origin: {origin}\r\n"));
    for origin in ["https://game.example", "https://play.example", "http://localhost:5173"] {
        assert!(
            answer(origin).contains(&format!("access-control-allow-origin: {origin}\r\n")),
            "{origin}"
        );
    }
    for origin in
        ["https://other.example", "http://game.example", "https://localhost.other.example", "null"]
    {
        assert!(answer(origin).contains("403 Forbidden"), "{origin}");
        assert_eq!(open(&server, &[("Origin", origin)]).err(), Some(403));
    }
    assert!(open(&server, &[("Origin", "https://game.example")]).is_ok());
}

#[test]
fn connections_are_limited_by_the_address_that_a_trusted_proxy_gives() {
    let limit = ["--set", "network.connections_per_address=1"];
    // The socket, if the first that it hears is not that there are too many.
    let from = |server: &Served, hops| {
        let mut socket = open(server, &[("X-Forwarded-For", hops)]).unwrap();
        socket.send(hello()).unwrap();
        let refusal = ServerControl::Closed(Closed::crowded_address()).encode();
        (socket.read().unwrap().into_data() != Channel::Control.wrap(&refusal)).then_some(socket)
    };
    let behind_proxy = Served::field(
        &[&limit[..], &["--set", r#"network.trusted_proxies=["127.0.0.0/8"]"#]].concat(),
    );
    let first = from(&behind_proxy, "192.0.2.1").unwrap();
    assert!(
        from(&behind_proxy, "192.0.2.9, 192.0.2.1").is_none(),
        "a client's own claim is ignored"
    );
    assert!(from(&behind_proxy, "192.0.2.2").is_some());
    drop(first);
    until(&mut [], |_, _| from(&behind_proxy, "192.0.2.1").is_some());

    let direct = Served::field(&limit);
    assert!(
        [(); 3].map(|()| from(&direct, "192.0.2.1")).iter().all(Option::is_some),
        "loopback has no limit"
    );
}

#[test]
fn a_busy_port_says_so() {
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for (protocol, address) in
        [("TCP", tcp.local_addr().unwrap()), ("UDP", udp.local_addr().unwrap())]
    {
        let refused = run(&["run", FIELD, "--listen", &address.to_string()]);
        assert_eq!(refused.status, Some(1));
        assert!(
            refused
                .stderr
                .starts_with(&format!("error: {protocol} port {} is in use", address.port())),
            "{}",
            refused.stderr
        );
    }
}
