//! A tether: what ties a connection to whichever sim has its avatar.
//!
//! The gateway is the one part that stays put, so it keeps what a new owner may lack, and puts the
//! words of successive owners in order.

use std::{collections::VecDeque, time::Duration};

use throng_wire::{
    ConnectionId, EntityId, Tick,
    bus::{Batch, Reclaim, ToSim},
    chart::SimId,
    control::Counted,
    input::{Input, MAX_LEAD_TICKS},
    outbox::OUTBOX_MESSAGES,
    state::MotorState,
};

/// A reclaim's hop is past any that a lost sim can have reached.
const HOPS_PER_RECLAIM: u64 = 1 << 16;
const MAX_EARLY: usize = 4 * OUTBOX_MESSAGES;
const RECENT_OWNERS: usize = 4;

/// A sim's word about one connection.
pub enum Word {
    Admit(EntityId, u64),
    Arrived(u64),
    Departed(SimId),
    Control(Vec<u8>),
    Checkpoint(Vec<u8>),
}

#[derive(Default)]
pub struct Tether {
    /// Those whose viewpoints are believed, newest first.
    owners: VecDeque<SimId>,
    hop: u64,
    /// Set while it waits for a new owner's first word.
    pub is_loose: bool,
    /// Its session is new, and it has had no viewpoint.
    pub is_newcomer: bool,
    /// That owner is to come from a reclaim.
    is_reclaiming: bool,
    /// When the avatar was last heard of, or asked for.
    pub heard_at: Duration,
    early: VecDeque<(SimId, Word)>,
    inputs: VecDeque<(Tick, Input)>,
    /// Those with no outcome yet.
    actions: VecDeque<(u64, Vec<u8>)>,
    posted: u64,
    checkpoint: Vec<u8>,
}

impl Tether {
    pub fn believes(&self, sim: SimId) -> bool {
        self.owners.contains(&sim)
    }

    pub fn keep_input(&mut self, tick: Tick, input: Input) {
        if self.inputs.len() == 2 * MAX_LEAD_TICKS as usize {
            self.inputs.pop_front();
        }
        self.inputs.push_back((tick, input));
    }

    /// Says whether a client can have this many unanswered.
    pub fn keep_action(&mut self, number: u64, control: &[u8]) -> bool {
        self.actions.push_back((number, control.into()));
        self.actions.len() <= OUTBOX_MESSAGES + 1
    }

    /// Says whether there was room for it.
    pub fn take_in(&mut self, from: SimId, word: Word) -> bool {
        self.early.push_back((from, word));
        self.early.len() <= MAX_EARLY
    }

    /// The next word in the order of the owners. `sim` follows the avatar.
    pub fn next_word(&mut self, sim: &mut SimId) -> Option<Word> {
        let is_next = |(from, word): &(SimId, Word)| match word {
            Word::Admit(..) => true,
            Word::Arrived(hop) => self.is_loose && *hop == self.hop,
            _ => !self.is_loose && from == sim,
        };
        let at = self.early.iter().position(is_next)?;
        let (from, word) = self.early.remove(at)?;
        match &word {
            Word::Admit(_, posted) => (self.hop, self.posted) = (0, *posted),
            Word::Arrived(_) => {
                // What it said before this was from an earlier stay.
                let mut place = 0..;
                self.early.retain(|(known, _)| place.next() >= Some(at) || *known != from);
            }
            Word::Departed(to) => (*sim, self.hop, self.is_loose) = (*to, self.hop + 1, true),
            Word::Control(control) => self.count(control),
            Word::Checkpoint(bytes) => self.checkpoint.clone_from(bytes),
        }
        if matches!(word, Word::Admit(..) | Word::Arrived(_)) {
            (*sim, self.is_loose, self.is_reclaiming) = (from, false, false);
            self.owners.retain(|known| *known != from);
            self.owners.truncate(RECENT_OWNERS - 1);
            self.owners.push_front(from);
        }
        Some(word)
    }

    fn count(&mut self, control: &[u8]) {
        let Some(counted) = Counted::of(control) else { return };
        self.posted += 1;
        if let Counted::Outcome(number) = counted {
            self.actions.retain(|(waiting, _)| *waiting > number);
        }
    }

    /// A sim ignores what it has had already. It waits for no input before `oldest`.
    pub fn send_again(&self, id: ConnectionId, oldest: Tick, batch: &mut Batch) {
        for (tick, input) in self.inputs.iter().filter(|(tick, _)| tick.since(oldest) >= 0) {
            batch.push(ToSim::Input(id, *tick, *input));
        }
        for (_, control) in &self.actions {
            batch.push(ToSim::Control(id, control));
        }
    }

    /// The sims that have the avatar seated here, and have not been heard yet.
    pub fn unheard(&self) -> impl Iterator<Item = SimId> {
        self.early.iter().map(|(from, _)| *from)
    }

    /// Asks for the avatar, wherever it is. Unless `afresh`, an answer to the last asking will do.
    pub fn reclaim(
        &mut self,
        avatar: EntityId,
        actions: u64,
        state: Option<MotorState>,
        afresh: bool,
    ) -> Reclaim {
        if afresh || !self.is_reclaiming {
            self.hop = (self.hop / HOPS_PER_RECLAIM + 2) * HOPS_PER_RECLAIM;
            self.early.clear();
        }
        (self.is_loose, self.is_reclaiming) = (true, true);
        let (hop, posted, is_owed) = (self.hop, self.posted, !self.actions.is_empty());
        Reclaim {
            avatar,
            hop,
            posted,
            actions,
            is_owed,
            state,
            checkpoint: self.checkpoint.clone(),
        }
    }
}
