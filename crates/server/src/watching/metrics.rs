//! What `/metrics` reports.

use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::Registry,
};
use throng_wire::control::CloseReason;

const TICK_BUCKETS_S: [f64; 12] =
    [0.0005, 0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.1, 0.25];

/// Each is named as its field is, after `throng_`.
macro_rules! metrics {
    ($($name:ident: $kind:ty $(= $made:expr)?, $help:literal;)*) => {
        pub struct Metrics {
            registry: Registry,
            $(pub $name: $kind,)*
        }

        impl Metrics {
            pub fn new() -> Metrics {
                let mut registry = Registry::with_prefix("throng");
                $(
                    let $name = metrics!(@make $kind $(, $made)?);
                    registry.register(stringify!($name), $help, $name.clone());
                )*
                Metrics { registry, $($name,)* }
            }
        }
    };
    (@make $kind:ty) => { <$kind>::default() };
    (@make $kind:ty, $made:expr) => { $made };
}

metrics! {
    clients: Gauge, "Connections that control an avatar";
    queued_clients: Gauge, "Connections waiting for room";
    overload: Gauge, "Steps taken to hold the tick rate: at 4, newcomers are turned away";
    entities: Gauge, "Entities owned here";
    ticks: Counter, "Ticks finished";
    ticks_late: Counter, "Ticks not sent before the next was due";
    tick_seconds: Histogram = Histogram::new(TICK_BUCKETS_S), "From a tick's start to its last packet";
    handlers: Counter, "Handlers run";
    handler_faults: Counter, "Different failures of handlers";
    telemetry_dropped: Counter, "Events that came faster than they could be saved";
    state_sent_bytes: Counter, "Bytes of state handed to transports";
    state_sent_packets: Counter, "State packets handed to transports";
    udp_sent_bytes: Counter, "Bytes sent over UDP, with all headers";
    udp_received_bytes: Counter, "Bytes received over UDP, with all headers";
    store_commits: Counter, "Commits that the store has confirmed";
    item_transactions: Counter, "Entries made in the ledger";
    unsaved_records: Gauge, "Records that wait for the next commit";
    sims_not_saving: Gauge, "Sims whose commits the store is not taking";
    handoffs: Counter, "Entities handed to another sim";
    bus_sent_bytes: Counter, "Bytes published to NATS";
    bus_received_bytes: Counter, "Bytes received from NATS";
    closes: Family<Label, Counter> = closes(), "Connections that the server closed";
}

impl Metrics {
    pub fn count_close(&self, reason: CloseReason) {
        self.closes.get_or_create(&label(reason)).inc();
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes anything");
        text
    }
}

type Label = [(&'static str, String); 1];

fn label(reason: CloseReason) -> Label {
    [("reason", serde_json::json!(reason).as_str().unwrap_or_default().into())]
}

/// Each starts at zero, or a rate would miss its first.
fn closes() -> Family<Label, Counter> {
    use CloseReason::*;
    let all = Family::default();
    for reason in [
        Version, Malformed, Flooding, Timeout, Full, Replaced, Stopping, Left, Refused, Login,
        Banned, Kicked,
    ] {
        drop(all.get_or_create(&label(reason)));
    }
    all
}
