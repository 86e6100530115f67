//! Reads what people make: world folders, with their land, zones and assets, and heightmaps and movement traces.
//!
//! Internal to Throng: nothing here is stable API. Whatever is wrong with a file comes back as a
//! [`Problem`] that says what, where and what to do next.

pub mod budget;
mod code;
mod content;
pub mod dungeons;
pub mod editing;
mod entry;
mod file;
mod heightmap;
mod hills;
mod items;
mod kind;
mod land;
pub mod pack;
pub mod picture;
mod pipeline;
mod problem;
pub mod quests;
mod settings;
pub mod sheets;
mod trace;
mod world;
mod zones;

pub use code::{Code, read_luau, subfolder};
pub use content::Content;
pub use file::{read as read_bytes, read_text};
pub use heightmap::{ByteOrder, Encoding, Heightmap, HeightmapOptions};
pub use hills::hills;
pub use items::Items;
pub use kind::FileKind;
pub use land::{Land, Neighbours, Shape, write_tile};
pub use pipeline::{Pipeline, Shelf, read_beside};
pub use problem::{Printable, Problem};
pub use settings::{
    AccountSettings, BotSettings, NetworkSettings, PlayerSettings, ReplicationSettings, Reporters,
    Settings, TelemetrySettings, TerrainSettings, ViewerSettings, WorldSettings,
};
pub use trace::{Trace, Track};
pub use world::World;
pub use zones::Draft;
