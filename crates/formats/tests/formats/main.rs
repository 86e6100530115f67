//! Each format, on small files that are made here.

mod folder;
mod maps;
mod media;
mod models;
