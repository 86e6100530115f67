//! The world's files while it runs: what is made of them and served, and how they change.

pub mod depot;
pub mod edits;
pub mod surveyor;
pub mod watcher;
