use std::time::Duration;

use throng_client::{Client, CloseReason, Event, Options, Status, Transport, Value};

use crate::{
    relay::{Faults, Relay},
    served::{Served, TRANSPORTS, join, move_and_be_seen, say, until},
};

fn lines(events: &[Event]) -> Vec<&Value> {
    let said = events.iter().filter_map(|event| match event {
        Event::Emitted { fields, .. } => fields.get("text"),
        _ => None,
    });
    said.collect()
}

#[test]
fn clients_on_either_transport_see_each_other_move_and_hear_each_other_speak() {
    let server = Served::field(&[]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    for _ in 0..2 {
        move_and_be_seen(&mut clients);
        // A packet that repeats so long an action is the largest that a client sends.
        let text = format!("<b>{}</b>", "o".repeat(223));
        say(&mut clients[0], &text);
        let line = Value::Text(text);
        until(&mut clients, |_, events| events.iter().all(|events| lines(events) == [&line]));
        let speaker = clients[0].avatar().unwrap();
        let journeys = clients
            .each_ref()
            .map(|client| client.entity(speaker).unwrap().get("Journey", "metres").is_some());
        assert_eq!((journeys, clients[0].stats().disconnects), ([true, false], 0));
        clients.reverse();
    }
}

#[test]
fn quic_is_chosen_where_udp_gets_through_and_a_websocket_where_it_does_not() {
    let server = Served::field(&[]);
    let relay = Relay::to(server.address, Faults { loss: 1.0, ..Faults::default() });
    assert_eq!(join(&server.url, None).transport(), Some(Transport::Quic));
    assert_eq!(join(&relay.url, None).transport(), Some(Transport::WebSocket));
}

#[test]
fn everything_arrives_over_a_path_of_1280_bytes() {
    let server = Served::field(&["--bots", "150"]);
    until(&mut [], |_, _| server.metric("throng_clients") == 150.0);
    // What is left after the headers of IPv6 and UDP.
    let relay =
        Relay::to(server.address, Faults { largest_datagram: Some(1232), ..Faults::default() });
    let mut clients = [join(&relay.url, Some(Transport::Quic))];
    let is_named = |entity: &&throng_client::Entity| entity.get("Name", "text").is_some();
    until(&mut clients, |[client], _| client.entities().filter(is_named).count() == 151);
    assert_eq!(clients[0].stats().loss, 0.0);
}

#[test]
fn a_session_goes_on_when_its_clients_address_changes() {
    let server = Served::field(&[]);
    let relay = Relay::to(server.address, Faults::default());
    let mut clients = [join(&relay.url, Some(Transport::Quic)), server.join(Transport::Quic)];
    // Often enough that the new address leads to another gateway's socket.
    for _ in 0..6 {
        relay.change(|faults| faults.move_client = true);
        let before = clients[0].stats().confirmations;
        until(&mut clients, |[client, _], _| client.stats().confirmations > before + 10);
    }
    move_and_be_seen(&mut clients);
    assert_eq!(clients[0].stats().disconnects, 0);
}

#[test]
fn quic_that_sends_only_on_the_tick_keeps_up_under_real_loss_and_delay() {
    let server = Served::field(&["--bots", "30"]);
    let relay = Relay::to(
        server.address,
        Faults { one_way: Duration::from_millis(125), ..Faults::default() },
    );
    let mut clients = [server.join(Transport::WebSocket), join(&relay.url, Some(Transport::Quic))];
    for loss in [0.1, 0.25] {
        relay.change(|faults| faults.loss = loss);
        let confirmed =
            |clients: &[Client; 2]| clients.each_ref().map(|client| client.stats().confirmations);
        let before = confirmed(&clients);
        until(&mut clients, |clients, _| confirmed(clients)[0] >= before[0] + 200);
        // Against the client on the clean link, so that a slow machine does not count.
        let share = (confirmed(&clients)[1] - before[1]) as f64 / 200.0;
        assert!(
            share > 0.75 * (1.0 - loss),
            "{share} of the ticks got through at a loss of {loss}"
        );
        move_and_be_seen(&mut clients);
    }
    assert_eq!(clients[1].stats().disconnects, 0);
}

#[test]
fn a_broken_connection_is_resumed_with_the_same_avatar_and_its_messages() {
    for transport in TRANSPORTS {
        let server = Served::field(&[]);
        let relay = Relay::to(server.address, Faults::default());
        let mut clients = [join(&relay.url, Some(transport)), server.join(transport)];
        let avatar = clients[0].avatar();
        relay.change(|faults| (faults.cut, faults.loss) = (true, 1.0));
        until(&mut clients, |[client, _], _| client.stats().disconnects == 1);
        relay.change(|faults| faults.loss = 0.0);
        for client in &mut clients {
            say(client, "still there?");
        }
        until(&mut clients, |_, events| events.iter().all(|events| lines(events).len() == 2));
        assert_eq!((clients[0].avatar(), server.metric("throng_entities")), (avatar, 2.0));
    }
}

#[test]
fn closing_one_of_two_connections_from_one_address_does_not_disturb_the_other() {
    for transport in TRANSPORTS {
        let server = Served::field(&[]);
        let mut clients = [server.join(transport), server.join(transport)];
        let leaver = clients[0].avatar().unwrap();
        until(&mut clients, |[_, stayer], _| stayer.entity(leaver).is_some());
        clients[0].close();
        let before = clients[1].stats().confirmations;
        until(&mut clients, |[_, stayer], _| {
            stayer.entity(leaver).is_none() && stayer.stats().confirmations > before + 5
        });
        assert_eq!((clients[1].stats().disconnects, server.metric("throng_entities")), (0, 1.0));
    }
}

#[test]
fn a_full_server_queues_a_newcomer_and_turns_away_the_next() {
    for transport in TRANSPORTS {
        let server = Served::field(&["--set", "players.max=1", "--set", "players.queue=1"]);
        let mut options = Options::default();
        options.transport = Some(transport);
        let connect = || Client::connect(&server.url, options.clone()).unwrap();
        let mut clients = [server.join(transport), connect(), connect()];
        let is_refused = |client: &Client| matches!(client.status(), Status::Closed(closed) if closed.reason == CloseReason::Full);
        until(&mut clients, |clients, _| {
            clients.iter().any(is_refused)
                && clients.iter().any(|client| *client.status() == Status::Queued(1))
        });
        clients[0].close();
        until(&mut clients, |clients, _| {
            clients.iter().any(|client| *client.status() == Status::Playing)
        });
    }
}

#[test]
fn ctrl_c_stops_the_server_cleanly_and_clients_come_back_when_it_does() {
    let mut server = Served::field(&[]);
    let mut clients = TRANSPORTS.map(|transport| server.join(transport));
    let avatars = clients.each_ref().map(Client::avatar);
    assert_eq!(server.interrupt().code(), Some(0));
    until(&mut clients, |clients, _| {
        clients.iter().all(|client| *client.status() == Status::Reconnecting)
    });

    let _again = Served::at(&server.address.to_string(), &[]);
    until(&mut clients, |clients, _| {
        clients
            .iter()
            .all(|client| client.entities().count() == 2 && !avatars.contains(&client.avatar()))
    });
}
