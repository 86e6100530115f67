//! Keeps sent messages until their receipt, so that a resumed session can send them again.

use std::collections::VecDeque;

/// How many messages may await a receipt.
pub const OUTBOX_MESSAGES: usize = 256;

#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Outbox {
    waiting: VecDeque<Vec<u8>>,
    forgotten: u64,
}

impl Outbox {
    /// Keeps an encoded control message. A full outbox forgets its oldest.
    pub fn push(&mut self, message: Vec<u8>) {
        if self.is_full() {
            self.confirm(self.forgotten + 1);
        }
        self.waiting.push_back(message);
    }

    pub fn is_full(&self) -> bool {
        self.waiting.len() >= OUTBOX_MESSAGES
    }

    /// Forgets the first `received` messages of the session.
    pub fn confirm(&mut self, received: u64) {
        let count = received.saturating_sub(self.forgotten).min(self.waiting.len() as u64);
        self.waiting.drain(..count as usize);
        self.forgotten += count;
    }

    /// Takes up the other side's count, which is higher if an earlier process began the session.
    pub fn resume(&mut self, received: u64) {
        self.confirm(received);
        self.forgotten = self.forgotten.max(received);
    }

    /// How many messages the session has had in all.
    pub fn count(&self) -> u64 {
        self.forgotten + self.waiting.len() as u64
    }

    /// How many messages came before the first that is waiting.
    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    pub fn waiting(&self) -> impl Iterator<Item = &[u8]> {
        self.waiting.iter().map(Vec::as_slice)
    }
}
