//! A client for Throng worlds: it connects, predicts its own avatar and smooths everyone else.
//!
//! ```no_run
//! use throng_client::{Client, Controls, Event, Options, Status};
//!
//! let mut client = Client::connect("http://127.0.0.1:7777", Options::named("Ada"))?;
//! loop {
//!     client.set_controls(Controls::sprinting(0.0));
//!     for event in client.update() {
//!         match event {
//!             Event::Status(Status::Playing) => _ = client.act("Greet", &[("text", "Hello".into())])?,
//!             Event::Answered { outcome: Err(refusal), .. } => println!("refused: {refusal}"),
//!             Event::Emitted { name, fields, .. } => println!("{name}: {fields:?}"),
//!             _ => {}
//!         }
//!     }
//!     for entity in client.entities() {
//!         let pose = client.pose(entity.id());
//!         // Draw it.
//!     }
//!     std::thread::sleep(std::time::Duration::from_millis(16));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conditions;
mod controls;
mod declared;
mod native;
mod session;

pub use conditions::Conditions;
pub use controls::Controls;
pub use declared::Declared;
pub use native::{ApiError, BadAddress, Client, Options, Transport, log_in, register};
pub use session::{ActError, Entity, Event, Hit, Stats, Status, Ticket};
pub use throng_space::{Pose, Vec3};
pub use throng_wire::{
    EntityId, Fields, FromValue, Value,
    action::{Refusal, RefusalReason},
    catalogue::{Catalogue, ItemKind, Recipe, Usage},
    control::{CloseReason, Closed},
};

/// What a view holds.
pub type Json = serde_json::Value;

/// The client without its sockets, for Throng's own simulator. Not stable API.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        native::fetch,
        session::{Loaded, Need, Picture, Session},
    };
}
