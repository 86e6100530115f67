//! The bus between nodes: core NATS, with one subject for each process.

use std::{
    fmt, io,
    path::PathBuf,
    str::FromStr,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use async_nats::{Client, ConnectOptions, Event, ServerAddr, Subscriber, connection::State};
use futures_util::{FutureExt, StreamExt};
use throng_cluster::{Identity, Links, MAX_MESSAGE_BYTES, Post};
use tokio::{runtime::Runtime, sync::mpsc, time::timeout};

use crate::{CertificateFiles, Shared, access::certificates::client_config, bus::office::locked};

const RECONNECT: Duration = Duration::from_millis(100);
/// A connection that has died without a word is found out after two of these.
const PING: Duration = Duration::from_secs(1);
const CLOGGED: Duration = Duration::from_millis(200);

/// One server or several, with any name and password or token that the first has.
#[derive(Clone)]
pub struct Servers(Vec<ServerAddr>);

impl FromStr for Servers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Servers, Self::Err> {
        let is_nats =
            |url: &&str| ["nats://", "tls://"].iter().any(|scheme| url.starts_with(scheme));
        let parse = |url: &str| Some(url.trim()).filter(is_nats)?.parse().ok();
        let servers = text.split(',').map(parse).collect::<Option<_>>();
        servers.map(Servers).ok_or(
            "it must look like nats://host:4222 or tls://user:password@host, \
             with commas between several",
        )
    }
}

/// Without its secrets.
impl fmt::Display for Servers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.0.iter().map(|it| format!("{}:{}", it.host(), it.port())).collect();
        all.join(", ").fmt(out)
    }
}

#[derive(Clone)]
pub struct BusOptions {
    pub servers: Servers,
    /// A NATS `.creds` file.
    pub credentials: Option<PathBuf>,
    /// In PEM: whom to trust in place of the system's authorities, and a certificate of its own with its key.
    pub authority: Option<PathBuf>,
    pub certificate: Option<CertificateFiles>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "cannot reach NATS at {servers}: {cause}\nhelp: start `nats-server`, and check --cluster and its credentials"
)]
pub struct BusError {
    servers: String,
    cause: String,
}

pub struct Bus {
    runtime: Runtime,
    client: Client,
    subscriber: Subscriber,
    links: Links,
}

fn subject(address: u64) -> String {
    format!("throng.{address:016x}")
}

impl Bus {
    pub fn connect(options: &BusOptions, identity: &Identity) -> Result<Bus, BusError> {
        let connect = || -> Result<Bus, Box<dyn std::error::Error>> {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let (client, subscriber) = runtime.block_on(async {
                let client =
                    settings(options)?.name(&identity.name).connect(&options.servers.0).await?;
                let most = client.server_info().max_payload;
                if most < MAX_MESSAGE_BYTES {
                    Err(format!(
                        "its `max_payload` is {most} bytes, and has \
                         to be at least {MAX_MESSAGE_BYTES}"
                    ))?;
                }
                let subscriber = client.subscribe(subject(identity.address)).await?;
                Ok::<_, Box<dyn std::error::Error>>((client, subscriber))
            })?;
            Ok(Bus {
                runtime,
                client,
                subscriber,
                links: Links::new(identity.address, identity.version),
            })
        };
        connect().map_err(|cause| BusError {
            servers: options.servers.to_string(),
            cause: cause.to_string(),
        })
    }

    /// The thread ends with the process.
    pub fn start(self, shared: Arc<Shared>) -> io::Result<()> {
        let (Bus { runtime, client, subscriber, links }, (sender, posts)) =
            (self, mpsc::unbounded_channel());
        let _ = shared.office.abroad.set(sender);
        let carry = move || runtime.block_on(carry(client, subscriber, links, posts, &shared));
        thread::Builder::new().name("bus".into()).spawn(carry).map(drop)
    }
}

fn settings(options: &BusOptions) -> Result<ConnectOptions, Box<dyn std::error::Error>> {
    let last_logged = Mutex::new(None);
    let mut settings = ConnectOptions::new()
        .ping_interval(PING)
        .max_reconnects(None)
        .reconnect_delay_callback(|tries| if tries > 1 { RECONNECT } else { Duration::ZERO })
        .event_callback(move |event| {
            log(event, &mut locked(&last_logged));
            std::future::ready(())
        });
    let text = |it: &str| percent_encoding::percent_decode_str(it).decode_utf8_lossy().into_owned();
    settings = match (options.servers.0[0].username(), options.servers.0[0].password()) {
        (Some(user), Some(password)) => settings.user_and_password(text(user), text(password)),
        (Some(token), None) => settings.token(text(token)),
        _ => settings,
    };
    if let Some(path) = &options.credentials {
        let named = |cause: io::Error| io::Error::other(format!("{}: {cause}", path.display()));
        let text = std::fs::read_to_string(path).map_err(named)?.replace("\r\n", "\n");
        settings = settings.credentials(text.trim_start_matches('\u{feff}')).map_err(named)?;
    }
    if options.authority.is_some() || options.certificate.is_some() {
        let config = client_config(options.authority.as_deref(), options.certificate.as_ref())?;
        settings = settings.tls_client_config(config).require_tls(true);
    }
    Ok(settings)
}

/// A try to reconnect fails ten times a second, mostly as the last did.
fn log(event: Event, last: &mut Option<String>) {
    let line = match event {
        Event::Connected => {
            return last.take().into_iter().for_each(|_| tracing::info!("NATS is back"));
        }
        Event::Disconnected => "NATS has gone, so the world is paused here".into(),
        Event::ServerError(cause) => format!("NATS says: {cause}"),
        Event::ClientError(cause) => format!("cannot reach NATS: {cause}"),
        Event::SlowConsumer(_) => "this node is too slow for what NATS brings".into(),
        _ => return,
    };
    if last.as_ref() != Some(&line) {
        tracing::warn!("{}", last.insert(line));
    }
}

async fn carry(
    client: Client,
    mut subscriber: Subscriber,
    mut links: Links,
    mut posts: mpsc::UnboundedReceiver<Option<Post>>,
    shared: &Shared,
) {
    let (office, mut outgoing) = (&shared.office, Vec::new());
    loop {
        let wait = links.next_flush_at().saturating_sub(office.now()).max(Duration::from_millis(1));
        let (mut post, mut message) = tokio::select! {
            post = posts.recv() => (post, None),
            message = subscriber.next() => (None, message),
            () = tokio::time::sleep(wait) => (None, None),
        };
        let (now, standing) = (office.now(), office.standing());
        links.follow(standing.node, standing.chart.clone());
        while let Some(post) = post.take().or_else(|| posts.try_recv().ok()) {
            if let Some(post) = post {
                links.send(now, post);
            }
        }
        while let Some(message) =
            message.take().or_else(|| subscriber.next().now_or_never().flatten())
        {
            shared.metrics.bus_received_bytes.inc_by(message.payload.len() as u64);
            if let Err(malformed) = links.handle(now, &message.payload) {
                tracing::warn!("NATS brought {malformed}");
            }
        }
        std::iter::from_fn(|| links.poll_post()).for_each(|post| office.deliver(post, None));
        links.flush(now, |address, bytes| outgoing.push((address, bytes)));
        *locked(&shared.hearing) = links.hearing(now);
        // What cannot go now is sent again by its link.
        let is_connected = client.connection_state() == State::Connected;
        for (address, bytes) in outgoing.drain(..).filter(|_| is_connected) {
            shared.metrics.bus_sent_bytes.inc_by(bytes.len() as u64);
            if timeout(CLOGGED, client.publish(subject(address), bytes.into())).await.is_err() {
                break;
            }
        }
    }
}
