//! Where a server's log goes: to standard error, and to the Studio.

use std::{
    fmt::{Debug, Write},
    io::{self, IsTerminal},
};

use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{
    Layer,
    filter::Targets,
    layer::{Context, SubscriberExt},
    util::SubscriberInitExt,
};

struct ForTheStudio;

impl<S: Subscriber> Layer<S> for ForTheStudio {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| _ = write!(text, "{value:?}"));
        throng_server::keep_log_line(*event.metadata().level(), text);
    }
}

pub fn start(level: Level) {
    // Libraries log what any stranger on the port does, so they are heard only when debugging.
    let libraries = (level >= Level::DEBUG).then_some(Level::WARN);
    let filter = |level| Targets::new().with_default(libraries).with_target("throng", level);
    let format =
        tracing_subscriber::fmt::layer().with_target(false).with_ansi(io::stderr().is_terminal());
    // A game that has set up a log of its own keeps it.
    let _ = tracing_subscriber::registry()
        .with(format.with_writer(io::stderr).with_filter(filter(level)))
        .with(ForTheStudio.with_filter(filter(level.max(Level::INFO))))
        .try_init();
}
