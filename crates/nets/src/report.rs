//! What exploring a net has proved.

use crate::{PlaceId, TransitionId};

/// Transitions in the order of their firing. [`crate::Net::names`] names them.
pub type Run = Vec<TransitionId>;

/// A verdict of `None` was not proved either way, or needs a goal that the net lacks.
///
/// Runs begin at the start and are the shortest that show their point. Unless the extent is
/// complete, counts and runs speak only of the states that were seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub extent: Extent,
    pub states: usize,
    /// Pairs of a state and a transition that is enabled in it.
    pub firings: usize,
    /// States in which nothing can happen, proper endings included.
    pub dead_states: usize,
    /// Dead states that are no ending.
    pub deadlocks: usize,
    pub most_tokens_in_a_place: u32,
    pub most_tokens_in_a_marking: u64,

    /// The names of the steps of which no variant is ever enabled.
    pub never_enabled: Option<Vec<String>>,
    pub winnable: Option<bool>,
    /// Whether a win is possible from every state. A losing ending makes this false.
    pub always_winnable: Option<bool>,
    /// Whether some ending, winning or losing, is possible from every state.
    pub never_stuck: Option<bool>,

    pub win: Option<Run>,
    /// To a state from which no win is possible: the shorter of `losing` and `stuck`.
    pub lost: Option<Run>,
    /// To a lost state that is a losing ending, or can still come to one.
    pub losing: Option<Run>,
    /// To a lost state from which no ending at all is possible.
    pub stuck: Option<Run>,
    pub deadlock: Option<Run>,
    /// `None` if no state is lost, or if the extent is not complete.
    pub wander: Option<Wander>,
}

/// How much of the net was explored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Complete,
    /// After `lead_in`, `pump` can be repeated for ever, and adds to `place` each time.
    Unbounded {
        place: PlaceId,
        lead_in: Run,
        pump: Run,
    },
    TooManyStates {
        limit: usize,
    },
    TooMuchMemory {
        limit_bytes: usize,
    },
    /// `run` would leave more than [`crate::MAX_TOKENS`] in `place`.
    TooManyTokens {
        place: PlaceId,
        run: Run,
    },
}

/// The longest that a player can go on after the quest is lost and before it has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wander {
    /// `None` is for ever. The world's doings are not counted.
    pub steps: Option<usize>,
    pub lead_in: Run,
    /// What follows `lead_in`: the whole wander, or one turn of its loop.
    pub run: Run,
}

impl Report {
    /// Whether it is proved that the net can be won, that every step can happen, and that an
    /// ending is always in reach. With no losing endings, this is a workflow net's soundness.
    pub fn is_sound(&self) -> bool {
        self.extent == Extent::Complete
            && self.winnable == Some(true)
            && self.never_stuck == Some(true)
            && self.never_enabled.as_ref().is_some_and(Vec::is_empty)
    }
}
