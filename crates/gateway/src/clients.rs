//! What clients say to a gateway, and what of it goes on to their sims.

use std::time::Duration;

use throng_wire::{
    ConnectionId, Malformed, PROTOCOL_VERSION,
    bits::BitReader,
    bus::ToSim,
    control::{ClientControl, CloseReason, Closed, Hello, Report},
    input::InputPacket,
    stream::Channel,
};

use crate::{Gateway, connection::Phase};

/// While this much is waiting for the bus, inputs are dropped and whoever sends more is closed.
const MAX_UNSENT_BYTES: usize = 8 << 20;

impl Gateway {
    /// Takes bytes from a client. Whatever they are, the worst outcome is that it is closed.
    #[inline]
    pub fn handle(&mut self, now: Duration, id: ConnectionId, channel: Channel, bytes: &[u8]) {
        let outcome = match channel {
            Channel::Packet => self.handle_packet(now, id, bytes),
            Channel::Control => self.handle_control(now, id, bytes),
        };
        if let Err(closed) = outcome {
            self.close(id, closed);
        }
    }

    #[inline]
    fn handle_packet(
        &mut self,
        now: Duration,
        id: ConnectionId,
        bytes: &[u8],
    ) -> Result<(), Closed> {
        let Some(connection) = self.connections.get(id) else { return Ok(()) };
        connection.count(now, Channel::Packet, bytes)?;
        let (packet, repeats) = InputPacket::read(bytes)?;
        if let Some((gauges, ack)) = self.gauges.as_mut().zip(packet.ack) {
            gauges.count_ack(now, id, ack);
        }
        if let (Phase::Playing(viewer), Some(tick)) = (&mut connection.phase, self.tick) {
            let batch = self.sources.outgoing(connection.sim);
            let has_room = batch.len_bytes() < MAX_UNSENT_BYTES;
            for (tick, input) in
                viewer.handle_packet(now, tick, &packet, self.forgets_losses).filter(|_| has_room)
            {
                if let Some(tether) = &mut connection.tether {
                    tether.keep_input(tick, input);
                }
                if connection.tether.as_ref().is_none_or(|tether| !tether.is_loose) {
                    batch.push(ToSim::Input(id, tick, input));
                }
            }
        }
        if repeats.is_empty() { Ok(()) } else { self.handle_repeats(now, id, repeats) }
    }

    /// A copy of an action is taken only if it is the very next, as its original may have been lost.
    fn handle_repeats(
        &mut self,
        now: Duration,
        id: ConnectionId,
        bytes: &[u8],
    ) -> Result<(), Closed> {
        let mut repeats = BitReader::new(bytes);
        while !repeats.is_finished() {
            let control = repeats.bytes()?;
            let ClientControl::Action(request) = ClientControl::decode(control)? else {
                return Err(Malformed("a packet repeats what is not an action").into());
            };
            if self.connections.viewer(id.index).is_some_and(|it| it.next_action == request.number)
            {
                self.handle_control(now, id, control)?;
            }
        }
        Ok(())
    }

    fn handle_control(
        &mut self,
        now: Duration,
        id: ConnectionId,
        bytes: &[u8],
    ) -> Result<(), Closed> {
        let Some(connection) = self.connections.get(id) else { return Ok(()) };
        connection.count(now, Channel::Control, bytes)?;
        let mut changed = None;
        match (ClientControl::decode(bytes)?, &mut connection.phase) {
            (ClientControl::ForeignHello(version), _) => {
                return Err(Closed::wrong_version(version, PROTOCOL_VERSION));
            }
            (ClientControl::Hello(Hello { token: None, .. }), Phase::Greeting) if self.is_full => {
                return Err(Closed::at_capacity());
            }
            (ClientControl::Hello(hello), phase @ Phase::Greeting) => {
                let chart = &self.mirror.atlas.chart;
                let steward = chart.steward().filter(|_| self.is_open);
                connection.sim = steward.ok_or_else(|| {
                    Closed::new(CloseReason::Timeout, "the world has no sim just now")
                })?;
                (*phase, connection.tether) =
                    (Phase::Waiting, chart.is_shared().then(Box::default));
                if let Some(it) = &mut connection.tether {
                    it.is_newcomer = hello.token.is_none();
                }
                let resuming = Hello { resume_only: true, ..hello };
                changed = self.is_full.then(|| ClientControl::Hello(resuming).encode());
            }
            (ClientControl::Hello(_), _) => return Err(Malformed("a second hello").into()),
            (ClientControl::Action(request), Phase::Playing(viewer)) => {
                if request.number < viewer.next_action {
                    return Ok(());
                }
                viewer.next_action = request.number.saturating_add(1);
                if let Some(tether) = &mut connection.tether {
                    if !tether.keep_action(request.number, bytes) {
                        return Err(Closed::new(
                            CloseReason::Flooding,
                            "you sent too many actions",
                        ));
                    } else if tether.is_loose {
                        return Ok(());
                    }
                }
            }
            (ClientControl::Thrift(asked), Phase::Playing(viewer)) => {
                viewer.set_thrift(asked, self.config.world.tick_rate);
                return Ok(());
            }
            (ClientControl::Report(Report::Unknown(_)), Phase::Playing(_)) => return Ok(()),
            (ClientControl::Goodbye, Phase::Waiting) | (_, Phase::Playing(_)) => {}
            _ => return Err(Malformed("a control message came before the welcome").into()),
        }
        let batch = self.sources.outgoing(connection.sim);
        if batch.len_bytes() >= MAX_UNSENT_BYTES {
            return Err(Closed::new(CloseReason::Timeout, "the server is overloaded"));
        }
        batch.push(ToSim::Control(id, changed.as_deref().unwrap_or(bytes)));
        Ok(())
    }
}
