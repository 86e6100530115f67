//! The shell around sims and gateways: threads, clocks, sockets, certificates, the store, HTTP
//! and metrics.
//!
//! Internal to Throng: nothing here is stable API. It decides nothing about the game.

mod access;
mod assembly;
mod certificates;
mod crew;
mod depot;
mod director;
mod edge;
mod edits;
mod fetcher;
mod host;
mod http;
mod inquiry;
mod jwt;
mod keeper;
mod logbook;
mod mailbox;
mod metrics;
mod nats;
mod node;
mod office;
mod pace;
mod priority;
mod profiler;
mod quota;
mod recording;
mod reporter;
mod scribe;
mod server;
mod shared;
mod strain;
mod surveyor;
mod ticker;
mod watcher;

use self::shared::Shared;
pub use self::{
    access::Access,
    assembly::{Assembly, Native, entity_id_at, new_secret, now_ms},
    certificates::{CertificateError, CertificateFiles},
    edge::webtransport,
    edits::{edited_files, forget_edits},
    host::{Change, Epilogue, Host, Note},
    http::STUDIO_ROUTES,
    jwt::Jwt,
    keeper::{Keeper, SavingError},
    logbook::keep_log_line,
    nats::{BusError, BusOptions, Servers},
    recording::{Divergence, Recording, Replay, time_ticks},
    server::{Options, Server, StartError},
    surveyor::Surveyor,
    ticker::on_a_sims_stack,
};
