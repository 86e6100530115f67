//! What makes several nodes one world: who is in it, who owns what, and how they reach each other.
//!
//! Internal to Throng: nothing here is stable API. It knows nothing of entities. [`Warden`] and
//! [`Links`] do no I/O and read no clock; [`roster`] carries out a warden's visits to the store.

pub mod balance;
mod links;
pub mod roster;
mod signposts;
mod warden;

pub use self::{
    links::{Hearing, Links, MAX_MESSAGE_BYTES, Post},
    warden::{Exclusion, Identity, Standing, Warden},
};

/// Of all that nodes say to each other. A node also speaks the one before its own.
pub const VERSION: u16 = 1;
