//! The real binary, over real sockets. These wait for conditions and never judge speed.

mod access;
mod accounts;
mod certificates;
mod cluster;
mod commands;
mod content;
mod games;
mod kills;
mod layers;
mod made;
mod operations;
mod outside;
mod quic;
mod relay;
mod released;
mod replays;
mod served;
#[cfg(feature = "shared-data")]
mod shared_data;
mod studio;
mod transports;
