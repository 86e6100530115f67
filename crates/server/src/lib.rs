//! The shell around sims and gateways: threads, clocks, sockets, certificates, the store, HTTP
//! and metrics.
//!
//! Internal to Throng: nothing here is stable API. It decides nothing about the game.

mod access;
mod bus;
mod content;
mod edge;
mod http;
mod priority;
mod server;
mod shared;
mod sims;
mod strain;
mod watching;

use self::shared::Shared;
pub use self::{
    access::{
        Access,
        certificates::{CertificateError, CertificateFiles},
        jwt::Jwt,
    },
    bus::nats::{BusError, BusOptions, Servers},
    content::{
        edits::{edited_files, forget_edits},
        surveyor::Surveyor,
    },
    edge::webtransport,
    http::STUDIO_ROUTES,
    server::{Options, Server, StartError},
    sims::{
        assembly::{Assembly, Native, entity_id_at, new_secret, now_ms},
        host::{Change, Epilogue, Host, Note},
        keeper::{Keeper, SavingError},
        ticker::on_a_sims_stack,
    },
    watching::{
        logbook::keep_log_line,
        recording::{Divergence, Recording, Replay, time_ticks},
    },
};
