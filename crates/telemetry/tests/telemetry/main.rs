//! What the crate promises about events, on files made here.

mod importing;
mod questions;
