//! `throng bots`

use std::{convert::Infallible, ops::ControlFlow, path::PathBuf, sync::Arc, time::Duration};

use throng_client::{Conditions, Transport};
use throng_content::Trace;
use throng_lab::bots::{self, Behaviour, Plan, Progress, behaviours};

use crate::output::{Outcome, Output, progress_bar};

/// Connect real clients to a running world, and report how it served them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  throng bots http://127.0.0.1:7777 --count 100 --seconds 10 --latency-ms 150 --loss 0.05"
)]
pub struct Bots {
    /// The address that `throng run` prints
    #[arg(value_parser = address)]
    url: String,
    /// How many bots
    #[arg(
        long,
        value_name = "N",
        default_value_t = 10,
        value_parser = clap::value_parser!(u16).range(1..),
    )]
    count: u16,
    /// How long to play once all have joined
    #[arg(long, value_name = "S", default_value = "10", value_parser = super::seconds)]
    seconds: Duration,
    /// Spread their arrival over this long [default: all at once]
    #[arg(long, value_name = "S", value_parser = super::seconds)]
    ramp_s: Option<Duration>,
    /// [default: quic, or websocket where UDP is blocked]
    #[arg(long)]
    transport: Option<TransportName>,
    /// What the bots do: a file in the world's bots folder, or walk, stand or play
    /// [default: what its world.toml says, or walk]
    #[arg(long, value_name = "NAME")]
    behaviour: Option<String>,
    /// Follow the people in a CSV of t,id,x,y,z,yaw
    #[arg(long, value_name = "FILE", conflicts_with = "behaviour")]
    trace: Option<PathBuf>,
    /// Add this much to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0)]
    latency_ms: u16,
    /// Delay each direction by up to this much more, at random
    #[arg(long, value_name = "MS", default_value_t = 0)]
    jitter_ms: u16,
    /// Drop this fraction of packets in each direction, above the transport
    #[arg(long, value_name = "FRACTION", default_value = "0", value_parser = fraction)]
    loss: f64,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TransportName {
    Quic,
    Websocket,
}

impl Bots {
    pub fn run(self) -> Outcome {
        let mut conditions = Conditions::default();
        conditions.latency = Duration::from_millis(self.latency_ms.into());
        conditions.jitter = Duration::from_millis(self.jitter_ms.into());
        conditions.loss = self.loss;
        let behaviour = match &self.trace {
            Some(path) => Behaviour::Trace(Arc::new(Trace::read(path)?)),
            None => behaviours::fetch(&self.url, self.behaviour.as_deref())?,
        };
        let transport = self.transport.map(|name| match name {
            TransportName::Quic => Transport::Quic,
            TransportName::Websocket => Transport::WebSocket,
        });
        let ramp = self.ramp_s.unwrap_or_default();
        let plan = Plan {
            transport,
            conditions,
            ramp,
            ..Plan::new(&self.url, self.count.into(), behaviour)
        };

        let bar = progress_bar("joining", self.count.into());
        let report = bots::run(&plan, |progress, _| {
            match progress {
                Progress::Joining(joined) => bar.set_position(joined as u64),
                Progress::Playing(time) if time >= self.seconds => return ControlFlow::Break(()),
                Progress::Playing(time) => {
                    bar.set_message("playing");
                    bar.set_length(self.seconds.as_secs());
                    bar.set_position(time.as_secs());
                }
            }
            ControlFlow::Continue(())
        })?;
        drop(bar);
        self.output.print(&report)?;
        match report.failed {
            0 if report.playing_at_end == 0 => {
                Err("every bot had lost its connection by the end".into())
            }
            0 if report.first_fault.is_some() => Err("the bots' behaviour has an error".into()),
            0 => Ok(()),
            failed => {
                let cause =
                    report.first_failure.unwrap_or_else(|| "the server did not answer".into());
                Err(format!("{failed} of {} bots could not join: {cause}", self.count).into())
            }
        }
    }
}

fn address(text: &str) -> Result<String, Infallible> {
    Ok(if text.contains("://") { text.into() } else { format!("http://{text}") })
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|loss| (0.0..=1.0).contains(loss))
        .ok_or("it must be from 0 to 1, such as 0.05 for 5%")
}
