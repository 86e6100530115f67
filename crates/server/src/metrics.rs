//! What `/metrics` reports.

use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::{Metric, Registry},
};
use throng_wire::control::CloseReason;

const TICK_BUCKETS_S: [f64; 12] =
    [0.0005, 0.001, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.1, 0.25];

pub struct Metrics {
    registry: Registry,
    pub clients: Gauge,
    pub queued: Gauge,
    pub entities: Gauge,
    pub ticks: Counter,
    pub ticks_late: Counter,
    pub tick_seconds: Histogram,
    pub handlers: Counter,
    pub events_dropped: Counter,
    pub faults: Counter,
    pub bytes_sent: Counter,
    pub packets_sent: Counter,
    pub udp_sent: Counter,
    pub udp_received: Counter,
    pub commits: Counter,
    pub transactions: Counter,
    pub unsaved: Gauge,
    pub saving_fails: Gauge,
    pub handoffs: Counter,
    pub bus_sent: Counter,
    pub bus_received: Counter,
    closes: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    pub fn new() -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut all = Registry::with_prefix("throng");
        let tick_seconds = Histogram::new(TICK_BUCKETS_S);
        Metrics {
            clients: add(
                &mut all,
                "clients",
                "Connections that control an avatar",
                Gauge::default(),
            ),
            queued: add(
                &mut all,
                "queued_clients",
                "Connections waiting for room",
                Gauge::default(),
            ),
            entities: add(&mut all, "entities", "Entities owned here", Gauge::default()),
            ticks: add(&mut all, "ticks", "Ticks finished", Counter::default()),
            ticks_late: add(
                &mut all,
                "ticks_late",
                "Ticks not sent before the next was due",
                Counter::default(),
            ),
            tick_seconds: add(
                &mut all,
                "tick_seconds",
                "From a tick's start to its last packet",
                tick_seconds,
            ),
            handlers: add(&mut all, "handlers", "Handlers run", Counter::default()),
            faults: add(&mut all, "faults", "Different failures of handlers", Counter::default()),
            events_dropped: add(
                &mut all,
                "telemetry_dropped",
                "Events that came faster than they could be saved",
                Counter::default(),
            ),
            bytes_sent: add(
                &mut all,
                "sent_bytes",
                "Bytes of state handed to transports",
                Counter::default(),
            ),
            packets_sent: add(
                &mut all,
                "sent_packets",
                "State packets handed to transports",
                Counter::default(),
            ),
            udp_sent: add(
                &mut all,
                "udp_sent_bytes",
                "Bytes sent over UDP, with all headers",
                Counter::default(),
            ),
            udp_received: add(
                &mut all,
                "udp_received_bytes",
                "Bytes received over UDP, with all headers",
                Counter::default(),
            ),
            commits: add(
                &mut all,
                "commits",
                "Commits that the store has confirmed",
                Counter::default(),
            ),
            transactions: add(
                &mut all,
                "item_transactions",
                "Entries made in the ledger",
                Counter::default(),
            ),
            unsaved: add(
                &mut all,
                "unsaved_records",
                "Records that wait for the next commit",
                Gauge::default(),
            ),
            saving_fails: add(
                &mut all,
                "saving_fails",
                "Sims whose commits the store is not taking",
                Gauge::default(),
            ),
            handoffs: add(
                &mut all,
                "handoffs",
                "Entities handed to another sim",
                Counter::default(),
            ),
            bus_sent: add(
                &mut all,
                "bus_sent_bytes",
                "Bytes published to NATS",
                Counter::default(),
            ),
            bus_received: add(
                &mut all,
                "bus_received_bytes",
                "Bytes received from NATS",
                Counter::default(),
            ),
            closes: add(
                &mut all,
                "closes",
                "Connections that the server closed",
                Family::default(),
            ),
            registry: all,
        }
    }

    pub fn count_close(&self, reason: CloseReason) {
        self.closes.get_or_create(&[("reason", format!("{reason:?}").to_lowercase())]).inc();
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes anything");
        text
    }
}
