//! The stopwatch: how long each system and each handler takes. A sim reads no clock unless it is lent one, and
//! nothing that it does depends on a reading.

use crate::Sim;

macro_rules! systems {
    ($($variant:ident $name:literal,)*) => {
        /// A part of a tick.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum System { $($variant,)* }

        impl System {
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

systems! {
    Inputs "inputs",
    Index "index",
    Avatars "avatars",
    Physics "physics",
    Walkers "walkers",
    Land "land",
    Players "players",
    Actions "actions",
    Timers "timers",
    Messages "messages",
    Minds "minds",
    Borders "borders",
    Saving "saving",
    Publishing "publishing",
    Reloading "reloading",
    Watching "watching",
}

/// Nanoseconds for each [`System`].
pub type Laps = [u64; System::NAMES.len()];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    pub calls: u64,
    pub ns: u64,
    pub worst_ns: u64,
}

impl Spent {
    pub fn add(&mut self, other: Spent) {
        (self.calls, self.ns) = (self.calls + other.calls, self.ns + other.ns);
        self.worst_ns = self.worst_ns.max(other.worst_ns);
    }
}

#[derive(Default)]
pub struct Stopwatch {
    /// Gives nanoseconds.
    pub clock: Option<fn() -> u64>,
    last_ns: u64,
    laps: Laps,
    /// By handler, and those of them that have run since they were last taken.
    handlers: Vec<Spent>,
    run: Vec<usize>,
}

impl Stopwatch {
    #[inline]
    pub fn read(&self) -> u64 {
        self.clock.map_or(0, |clock| clock())
    }

    /// The time since the last lap was not the sim's.
    pub fn restart(&mut self) {
        self.last_ns = self.read();
    }

    /// Puts the time since the last lap down to a system.
    #[inline]
    pub fn lap(&mut self, system: System) {
        let now_ns = self.read();
        self.laps[system as usize] +=
            now_ns.saturating_sub(std::mem::replace(&mut self.last_ns, now_ns));
    }

    #[inline]
    pub(crate) fn count_handler(&mut self, handler: usize, began_ns: u64) {
        let Some(clock) = self.clock else { return };
        let ns = clock().saturating_sub(began_ns);
        self.handlers.resize(self.handlers.len().max(handler + 1), Spent::default());
        self.run.extend((self.handlers[handler].calls == 0).then_some(handler));
        self.handlers[handler].add(Spent { calls: 1, ns, worst_ns: ns });
    }

    pub fn take_laps(&mut self) -> Laps {
        std::mem::take(&mut self.laps)
    }

    /// Each by its number in the rules.
    pub fn take_handlers(&mut self) -> impl Iterator<Item = (usize, Spent)> {
        self.run.drain(..).map(|handler| (handler, std::mem::take(&mut self.handlers[handler])))
    }
}

impl Sim {
    #[inline]
    pub(crate) fn lap(&mut self, system: System) {
        self.stopwatch.lap(system);
    }
}
