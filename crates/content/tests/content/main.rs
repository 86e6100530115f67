//! What the crate promises about worlds, heightmaps and traces, on files made here.

mod dungeons;
mod editing;
mod folder;
mod heightmaps;
mod hills;
mod items;
mod kinds;
mod land;
mod pipeline;
mod quests;
mod settings;
mod terrain;
mod traces;
mod zones;
