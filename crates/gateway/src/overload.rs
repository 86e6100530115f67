//! What a node gives up to hold its tick rate.

/// Each step includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overload {
    #[default]
    None,
    /// What is over 20 m away may be twice as far off.
    CoarserAfar,
    /// NPCs think half as often.
    SlowerMinds,
    /// A player in a crowd sees only the nearest of it.
    FewerInView,
    /// Newcomers are turned away.
    Full,
}

impl Overload {
    const STEPS: [Overload; 5] =
        [Self::None, Self::CoarserAfar, Self::SlowerMinds, Self::FewerInView, Self::Full];

    pub fn worse(self) -> Overload {
        *Self::STEPS.get(self as usize + 1).unwrap_or(&self)
    }

    pub fn better(self) -> Overload {
        Self::STEPS[(self as usize).saturating_sub(1)]
    }
}
