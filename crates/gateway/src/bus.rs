//! What sims say to a gateway, and what it does when one of them is lost.

use std::{sync::Arc, time::Duration};

use throng_wire::{
    ConnectionId, EntityId, Malformed, Tick,
    bus::{BatchReader, ToGateway, ToSim, Viewpoint, tick_of},
    chart::{Chart, SimId},
    control::{CloseReason, Closed, ServerControl},
    input::patience_ticks,
    packed,
};

use crate::{
    Gateway, Output,
    announcements::Announcements,
    connection::{Connection, Phase},
    mirror::Mirror,
    sources::{Sent, Sources},
    tether::Word,
    viewer::Viewer,
};

/// What a lost sim had stays in sight for this long, by when most of it is back.
const LINGERING: Duration = Duration::from_secs(2);
/// An avatar that has not been heard of for this long is asked for.
const MISSING: Duration = Duration::from_secs(3);
/// Clients are told this often that there is no tick, so that they stay.
const PAUSE_INTERVAL: Duration = Duration::from_millis(400);

impl Gateway {
    /// Takes a message from a sim, which sent it on a tick that began at `began`.
    pub fn handle_bus(
        &mut self,
        now: Duration,
        from: SimId,
        began: Duration,
        message: Vec<u8>,
    ) -> Result<(), Malformed> {
        if self.mirror.atlas.chart.has_fallen(from.number) {
            return Ok(());
        }
        match tick_of(&message) {
            Some(tick) => self.sources.take_in(from, Sent { tick, began, arrived: now, message }),
            None => self.handle_notices(now, from, &message)?,
        }
        self.advance(now)
    }

    /// When [`Gateway::advance`] will stop waiting for a sim that is behind.
    pub fn deadline(&self) -> Option<Duration> {
        let patience = Duration::from_millis(400) / u32::from(self.config.world.tick_rate);
        Some(self.sources.next_after(self.tick)?.arrived + patience)
    }

    /// Takes up each tick that is whole, or that has been waited for long enough.
    pub fn advance(&mut self, now: Duration) -> Result<(), Malformed> {
        while let Some(&Sent { tick, began, .. }) = self.sources.next_after(self.tick)
            && (!self.sources.is_awaited(tick) || self.deadline().is_some_and(|at| at <= now))
        {
            self.begin_tick(now, tick, began);
            let mut outcome = Ok(());
            while let Some((from, message)) = self.sources.take_due(tick) {
                outcome = outcome.and(self.apply_state(now, from, &message));
            }
            self.end_tick();
            outcome?;
        }
        Ok(())
    }

    fn begin_tick(&mut self, now: Duration, tick: Tick, began: Duration) {
        // A gateway that has fallen behind sends once for several ticks, but every viewer must
        // take note of each, as the mirror holds one tick's changes.
        while let Some((_, index)) = self.round.pop() {
            if let Some(viewer) = self.connections.viewer(index) {
                viewer.serve(None, &mut self.mirror, &mut self.scratch);
            }
        }
        self.mirror.begin_tick(tick, self.tick.map_or(1, |last| tick.since(last)));
        (self.tick, self.tick_began, self.spoke_at) = (Some(tick), began, now);
        let has_faded = self.lingering.extract_if(.., |(_, until)| now >= *until).count() > 0;
        if self.mirror.atlas.age(now) | has_faded | std::mem::take(&mut self.has_new_chart) {
            self.mirror.review_layers(|sim| self.lingering.iter().any(|(known, _)| *known == sim));
        }
    }

    fn end_tick(&mut self) {
        if self.mirror.atlas.chart.is_shared() {
            // Those whose own sim is late still see what the others have sent.
            let viewers = self.connections.viewers().filter(|(_, viewer)| viewer.has_viewpoint());
            self.round = viewers.map(|(index, viewer)| (viewer.rank(), index)).collect();
        }
        self.round.sort_unstable_by_key(|(rank, _)| *rank);
        self.mirror.end_frames(|watcher, page| {
            if let Some(viewer) = self.connections.viewer(watcher) {
                viewer.add_page(page);
            }
        });
    }

    fn apply_state(&mut self, now: Duration, from: SimId, message: &[u8]) -> Result<(), Malformed> {
        let (mut batch, mut made) = (BatchReader::new(message)?, (from, Tick(0)));
        while let Some(entry) = batch.next_entry()? {
            match entry {
                ToGateway::Tick(tick, count) => {
                    made.1 = tick;
                    if self.sources.has_gap(from, count) {
                        self.mirror.ask_again(from);
                    }
                }
                ToGateway::Frame(cell, frame) => {
                    self.mirror.apply_frame(made, cell, frame, false)?
                }
                ToGateway::Snapshot(cell, frame) => {
                    self.mirror.apply_frame(made, cell, frame, true)?
                }
                ToGateway::Viewpoint(id, viewpoint) => self.set_viewpoint(now, made, id, viewpoint),
                _ => return Err(Malformed("a tick's state holds a notice")),
            }
        }
        Ok(())
    }

    #[inline]
    fn set_viewpoint(
        &mut self,
        now: Duration,
        (from, tick): (SimId, Tick),
        id: ConnectionId,
        viewpoint: Viewpoint,
    ) {
        let Some(Connection { phase: Phase::Playing(viewer), tether, .. }) =
            self.connections.get(id)
        else {
            return;
        };
        match tether {
            Some(tether) if tether.believes(from) => tether.heard_at = now,
            Some(_) => return,
            None => {}
        }
        viewer.set_viewpoint(tick, viewpoint);
        self.round.push((viewer.rank(), id.index));
        if tether.as_mut().is_some_and(|tether| std::mem::take(&mut tether.is_newcomer)) {
            self.steer(id, viewpoint);
        }
    }

    fn handle_notices(
        &mut self,
        now: Duration,
        from: SimId,
        message: &[u8],
    ) -> Result<(), Malformed> {
        let mut batch = BatchReader::new(message)?;
        while let Some(entry) = batch.next_entry()? {
            let (id, word) = match entry {
                ToGateway::Admit(id, avatar, posted) => (id, Word::Admit(avatar, posted)),
                ToGateway::Arrived(id, hop) => (id, Word::Arrived(hop)),
                ToGateway::Departed(id, to) => (id, Word::Departed(to)),
                ToGateway::Control(id, control) => (id, Word::Control(control.into())),
                ToGateway::Checkpoint(id, bytes) => (id, Word::Checkpoint(bytes.into())),
                ToGateway::Announce(edition, control) => {
                    if self.announcements.take_in(edition, control, &mut self.mirror)? {
                        let tell = |id| (id, Output::Control(control.to_vec()));
                        self.outputs.extend(self.connections.playing().into_iter().map(tell));
                    }
                    continue;
                }
                ToGateway::Cover(bytes) => {
                    self.mirror.covers.take_in(from, packed::unpack(bytes)?, &self.mirror.scene);
                    continue;
                }
                ToGateway::Close(id, control) => match ServerControl::decode(control)? {
                    Some(ServerControl::Closed(closed)) => {
                        self.close_with(id, closed.reason, control.to_vec());
                        continue;
                    }
                    _ => return Err(Malformed("a close has no reason")),
                },
                _ => return Err(Malformed("a notice holds a tick's state")),
            };
            self.handle_word(now, from, id, word);
        }
        Ok(())
    }

    fn handle_word(&mut self, now: Duration, from: SimId, id: ConnectionId, word: Word) {
        let Some(connection) = self.connections.get(id) else {
            // The avatar was between two sims when its connection ended.
            if matches!(word, Word::Admit(..) | Word::Arrived(_)) {
                self.sources.send(from, ToSim::Dropped(id));
            }
            return;
        };
        let Some(tether) = &mut connection.tether else { return self.follow_word(now, id, word) };
        if !tether.take_in(from, word) {
            return self.close(
                id,
                Closed::new(CloseReason::Timeout, "your avatar's sim is not answering"),
            );
        }
        while let Some(Connection { tether: Some(tether), sim, .. }) = self.connections.get(id)
            && let Some(word) = tether.next_word(sim)
        {
            self.follow_word(now, id, word);
        }
    }

    fn follow_word(&mut self, now: Duration, id: ConnectionId, word: Word) {
        let Some(connection) = self.connections.get(id) else { return };
        match (word, &mut connection.tether) {
            (Word::Control(control), _) => self.outputs.push_back((id, Output::Control(control))),
            (Word::Admit(avatar, _), _) => self.admit(now, id, avatar),
            (Word::Arrived(_), Some(tether)) => {
                // The mirror is a tick behind the sims, and an avatar may have had to wait twice.
                let oldest = self.mirror.tick - 2 * patience_ticks(self.config.world.tick_rate);
                tether.send_again(id, oldest, self.sources.outgoing(connection.sim));
                tether.heard_at = now;
            }
            (Word::Departed(to), _) if self.mirror.atlas.chart.has_fallen(to.number) => {
                self.reclaim(now, id, true)
            }
            _ => {}
        }
    }

    fn admit(&mut self, now: Duration, id: ConnectionId, avatar: EntityId) {
        if let Some(connection @ Connection { phase: Phase::Waiting, .. }) =
            self.connections.get(id)
        {
            connection.phase = Phase::Playing(Viewer::new(id.index, avatar, &self.config));
            if let Some(tether) = &mut connection.tether {
                tether.heard_at = now;
            }
            let announced = self.announcements.all().cloned();
            self.outputs.extend(announced.map(|it| (id, Output::Control(it))));
            if !self.signposts.others.is_empty() {
                self.name_gateways(id, None);
            }
        }
    }

    pub fn set_chart(&mut self, now: Duration, chart: Arc<Chart>) {
        let old = self.mirror.atlas.chart.clone();
        let fallen =
            old.sims.iter().filter(|berth| old.is_shared() && chart.has_fallen(berth.id.number));
        self.lingering.extend(fallen.map(|berth| (berth.id, now + LINGERING)));
        self.sources.retain(|sim| !chart.has_fallen(sim.number));
        self.mirror.atlas.adopt(now, chart.clone());
        self.mirror.covers.forget(|sim| chart.has_fallen(sim.number), &self.mirror.scene);
        self.has_new_chart = true;
        let is_adrift = |connection: &Connection| {
            let is_loose = connection.tether.as_ref().is_some_and(|tether| tether.is_loose);
            chart.has_fallen(connection.sim.number) || (is_loose && chart.roll != old.roll)
        };
        for id in self.connections.ids_where(|it| it.tether.is_some() && is_adrift(it)) {
            self.reclaim(now, id, true);
        }
    }

    /// For a node that is no longer in its cluster. Each client finds its way back by itself.
    pub fn start_afresh(&mut self) {
        self.close_all(&Closed::new(
            CloseReason::Timeout,
            "this server has lost touch with the rest",
        ));
        self.mirror = Mirror::new(self.config.world.clone(), self.config.terrain.clone());
        (self.sources, self.announcements) = (Sources::default(), Announcements::default());
        (self.tick, self.round, self.lingering) = (None, Vec::new(), Vec::new());
    }

    fn reclaim(&mut self, now: Duration, id: ConnectionId, afresh: bool) {
        let Some(Connection { phase: Phase::Playing(viewer), tether: Some(tether), sim, .. }) =
            self.connections.get(id)
        else {
            return self
                .close(id, Closed::new(CloseReason::Timeout, "the world was busy; try again"));
        };
        let reclaim = tether.reclaim(viewer.avatar(), viewer.next_action, viewer.state(), afresh);
        tether.heard_at = now;
        if let Some(steward) = self.mirror.atlas.chart.steward() {
            *sim = steward;
            self.sources.send(steward, ToSim::Reclaim(id, &packed::pack(&reclaim)));
        }
    }

    /// Keeps players connected through a pause, and looks for avatars that have gone missing.
    pub(crate) fn keep_in_touch(&mut self, now: Duration) {
        let is_paused = now >= self.spoke_at + PAUSE_INTERVAL;
        for id in self.connections.playing() {
            let Some(connection) = self.connections.get(id) else { continue };
            let has_viewpoint =
                matches!(&connection.phase, Phase::Playing(it) if it.has_viewpoint());
            if is_paused || (!has_viewpoint && connection.tether.is_some()) {
                self.outputs.push_back((id, Output::Control(ServerControl::Paused.encode())));
            }
            if connection.tether.as_ref().is_some_and(|tether| now >= tether.heard_at + MISSING) {
                self.reclaim(now, id, false);
            }
        }
        self.spoke_at = if is_paused { now } else { self.spoke_at };
    }
}
