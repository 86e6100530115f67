//! The Luau binding: a sandbox, and the three modules that scripts require in it.
//!
//! Internal to Throng: nothing here is stable API, but the Luau API in `types/` is. This crate
//! reads no files: it is given their text. Its one clock stops a call that has run for far too long.

mod bots;
mod convert;
mod handle;
mod json;
mod options;
mod pilot;
mod sandbox;
mod wayfinding;
mod world;

use std::collections::BTreeMap;

pub use self::{
    bots::{Brain, Brains},
    convert::Converter,
    handle::{entity_handle, entity_of},
    options::{Argument, Options},
    pilot::{Pilot, aim_at},
    sandbox::{Limit, Sandbox, raise},
    world::load_rules,
};

/// The text of scripts, by their paths in the world's folder, such as `scripts/main.luau`.
pub type Sources = BTreeMap<String, String>;

/// The type definitions that editors read, by their paths under the `@throng` alias.
pub const TYPES: [(&str, &str); 3] = [
    ("init.luau", include_str!("../types/init.luau")),
    ("bot.luau", include_str!("../types/bot.luau")),
    ("test.luau", include_str!("../types/test.luau")),
];
