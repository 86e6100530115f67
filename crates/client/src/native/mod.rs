//! The client's shell: a clock, a socket, and reconnection around a [`Session`].

mod accounts;
mod dial;
mod loading;
mod quic;
mod tls;
mod websocket;

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, mpsc::TryRecvError},
    time::{Duration, Instant},
};

use throng_space::{Pose, Ray, Terrain, Vec3};
use throng_wire::{
    EntityId, Value,
    catalogue::Catalogue,
    content::Bounds,
    control::{CloseReason, Closed, Gateways},
    stream::Channel,
};

use self::dial::{Address, DialError, Dialling};
pub use self::{
    accounts::{ApiError, log_in, register},
    dial::{BadAddress, fetch},
};
use crate::{
    ActError, Conditions, Controls, Declared, Entity, Event, Hit, Stats, Status, Ticket,
    conditions::DelayLine, session::Session,
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);
const DIAL_POLL: Duration = Duration::from_millis(10);

/// The way to reach a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transport {
    Quic,
    WebSocket,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What other players see above the avatar.
    pub name: String,
    /// Unset, the client uses QUIC, and a WebSocket where UDP does not get through.
    pub transport: Option<Transport>,
    /// From [`Client::token`], to take over an earlier client's avatar.
    pub token: Option<String>,
    /// From [`Client::login`], [`log_in`] or [`register`]. Without one the player is a new guest.
    pub login: Option<String>,
    pub conditions: Conditions,
    /// False opts the player out of the world's telemetry.
    pub telemetry: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options::named("")
    }
}

impl Options {
    pub fn named(name: &str) -> Options {
        Options {
            name: name.into(),
            transport: None,
            token: None,
            login: None,
            conditions: Conditions::default(),
            telemetry: true,
        }
    }
}

/// An open connection that never blocks. An error means that it has ended.
trait Link: Send {
    fn receive(&mut self, deliver: &mut dyn FnMut(Channel, &[u8])) -> io::Result<()>;
    fn send(&mut self, channel: Channel, bytes: &[u8]) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
    fn close(&mut self);
    fn transport(&self) -> Transport;
    #[cfg(unix)]
    fn socket(&self) -> std::os::fd::RawFd;
}

enum Line {
    Waiting { until: Duration },
    Dialling(Dialling),
    Open(Box<dyn Link>),
    Closed,
}

/// One player in a world. Call [`Client::update`] on every frame; nothing here blocks.
pub struct Client {
    session: Session,
    /// The one that it was given, which may be a load balancer's.
    first_address: Address,
    /// Its world's gateways. The one that it is on, or is to try, is first.
    addresses: VecDeque<Address>,
    transport: Option<Transport>,
    conditions: Conditions,
    line: Line,
    retry: Duration,
    started: Instant,
    incoming: DelayLine,
    outgoing: DelayLine,
    loader: loading::Loader,
}

impl Client {
    /// Starts connecting to the `http://` or `https://` address that `throng run` prints.
    ///
    /// If the first attempt fails the status becomes [`Status::Closed`]. Once the client has
    /// played, it reconnects for as long as it takes.
    pub fn connect(url: &str, options: Options) -> Result<Client, BadAddress> {
        let address = Address::parse(url)?;
        let mut session = Session::new(&options.name, options.token);
        session.set_login(options.login);
        if !options.telemetry {
            session.opt_out();
        }
        Ok(Client {
            session,
            line: Line::Dialling(dial::start(address.clone(), options.transport)),
            addresses: [address.clone()].into(),
            first_address: address,
            transport: options.transport,
            conditions: options.conditions,
            retry: FIRST_RETRY,
            started: Instant::now(),
            incoming: DelayLine::default(),
            outgoing: DelayLine::default(),
            loader: Default::default(),
        })
    }

    /// Takes in what has arrived, sends what is due, and returns what has changed.
    pub fn update(&mut self) -> Vec<Event> {
        let now = self.started.elapsed();
        self.dial(now);
        if matches!(self.line, Line::Open(_))
            && (self.exchange(now).is_err() || !self.session.wants_connection(now))
        {
            self.hang_up(now);
        }
        self.loader.exchange(&mut self.session, &self.addresses[0]);
        self.session.take_events()
    }

    fn dial(&mut self, now: Duration) {
        let outcome = match &self.line {
            Line::Waiting { until } if now >= *until => {
                self.line = Line::Dialling(dial::start(self.addresses[0].clone(), self.transport));
                return;
            }
            Line::Dialling(dialling) => match dialling.try_recv() {
                Ok(outcome) => outcome,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => Err(DialError::from("no thread to connect on")),
            },
            _ => return,
        };
        match outcome {
            Ok((link, terrain)) => self.open(now, link, terrain),
            Err(DialError(closed)) => {
                if self.session.avatar().is_none() || closed.reason == CloseReason::Version {
                    self.session.close(closed);
                }
                self.hang_up(now);
            }
        }
    }

    fn open(&mut self, now: Duration, link: Box<dyn Link>, terrain: Arc<Terrain>) {
        self.session.open(now, terrain);
        (self.incoming, self.outgoing) = Default::default();
        self.line = Line::Open(link);
    }

    fn exchange(&mut self, now: Duration) -> io::Result<()> {
        let Client { line: Line::Open(link), session, incoming, outgoing, conditions, .. } = self
        else {
            return Ok(());
        };
        let received = link.receive(&mut |channel, bytes| match incoming.is_clear(*conditions) {
            true => session.handle(now, channel, bytes),
            false => incoming.push(now, *conditions, channel, bytes),
        });
        // A server's last words are not held back past the end of their connection.
        let held_until = if received.is_ok() { now } else { Duration::MAX };
        while let Some((channel, bytes)) = incoming.pop(held_until) {
            session.handle(now, channel, &bytes);
        }
        received?;
        while let Some((channel, bytes)) = session.poll(now) {
            match outgoing.is_clear(*conditions) {
                true => link.send(channel, bytes)?,
                false => outgoing.push(now, *conditions, channel, bytes),
            }
        }
        let closing = matches!(session.status(), Status::Closed(_));
        while let Some((channel, bytes)) = outgoing.pop(if closing { Duration::MAX } else { now }) {
            link.send(channel, &bytes)?;
        }
        if *session.status() == Status::Playing {
            self.retry = FIRST_RETRY;
        }
        link.flush()
    }

    fn hang_up(&mut self, now: Duration) {
        if let Line::Open(link) = &mut self.line {
            link.close();
        }
        self.session.lose();
        let Gateways { mut others, nearer } = self.session.take_gateways();
        if !others.is_empty() {
            // A lost gateway's players do not all go to one.
            fastrand::shuffle(&mut others);
            let others = nearer.iter().chain(&others).filter_map(|url| Address::parse(url).ok());
            self.addresses.truncate(1);
            self.addresses.extend(others.chain([self.first_address.clone()]));
        }
        self.addresses.rotate_left(1);
        // The wait is spread out, so that a restarted server is not met by everyone at once.
        let until =
            now + self.retry.mul_f64(if nearer.is_some() { 0.0 } else { 0.5 + fastrand::f64() });
        self.retry = (self.retry * 2).min(LONGEST_RETRY);
        let closed = matches!(self.status(), Status::Closed(_));
        self.line = if closed { Line::Closed } else { Line::Waiting { until } };
    }

    /// Leaves the world. Dropping the client does the same.
    pub fn close(&mut self) {
        let now = self.started.elapsed();
        self.session.close(Closed::new(CloseReason::Left, "you left"));
        // If the goodbye cannot be sent, the server finds out by its timeout.
        let _ = self.exchange(now);
        self.hang_up(now);
    }

    pub fn set_controls(&mut self, controls: Controls) {
        self.session.set_controls(controls);
    }

    /// Presses or releases one of the world's own inputs. Returns whether it has one of this name.
    pub fn set_input(&mut self, name: &str, down: bool) -> bool {
        self.session.set_input(name, down)
    }

    /// Sends an action, which is handled once and in order, across reconnections too. An aimed one
    /// follows the controls' yaw and pitch. [`Event::Answered`] brings its outcome.
    pub fn act(&mut self, name: &str, fields: &[(&str, Value)]) -> Result<Ticket, ActError> {
        self.session.act(self.started.elapsed(), name, fields)
    }

    /// As [`Client::act`], with a type that `throng types` wrote.
    pub fn act_with<A: Declared>(&mut self, action: A) -> Result<Ticket, ActError> {
        let fields = action.into_fields();
        let fields: Vec<_> = fields.iter().map(|(name, value)| (name, value.clone())).collect();
        self.act(A::NAME, &fields)
    }

    /// How long an action must wait. Nothing if the world lacks it or the avatar cannot pay.
    pub fn ready_in(&self, action: &str) -> Option<Duration> {
        self.session.ready_in(self.started.elapsed(), action)
    }

    /// What is wrong with the world's scripts, with file and line, if its server says.
    pub fn fault(&self) -> Option<&str> {
        self.session.fault()
    }

    pub fn status(&self) -> &Status {
        self.session.status()
    }

    pub fn stats(&self) -> &Stats {
        self.session.stats()
    }

    /// The transport in use, while there is a connection.
    pub fn transport(&self) -> Option<Transport> {
        if let Line::Open(link) = &self.line { Some(link.transport()) } else { None }
    }

    /// The secret that resumes this session; see [`Options::token`].
    pub fn token(&self) -> Option<&str> {
        self.session.token()
    }

    /// The secret that makes a later client the same player; see [`Options::login`].
    pub fn login(&self) -> Option<&str> {
        self.session.login()
    }

    /// Gives it the login to reconnect with, as after its guest has registered.
    pub fn set_login(&mut self, login: String) {
        self.session.set_login(Some(login));
    }

    /// JSON that the server keeps up to date for this player, such as `bag` or `company`.
    pub fn view(&self, name: &str) -> Option<&crate::Json> {
        self.session.view(name)
    }

    /// The world's items and recipes, if it has any.
    pub fn catalogue(&self) -> Option<&Catalogue> {
        Some(&*self.session.world()?.catalogue).filter(|catalogue| !catalogue.is_empty())
    }

    /// The entity that this player controls.
    pub fn avatar(&self) -> Option<EntityId> {
        self.session.avatar()
    }

    /// Everything in view, the avatar included.
    pub fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.session.entities()
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.session.entity(id)
    }

    /// Where to draw an entity now: predicted for the avatar, smoothed for the rest.
    pub fn pose(&self, id: EntityId) -> Option<Pose> {
        self.session.pose(self.started.elapsed(), id)
    }

    /// Where the avatar looks from now. An aimed action's ray starts here.
    pub fn eye(&self) -> Option<Vec3> {
        self.session.picture(self.started.elapsed())?.eye()
    }

    /// The first thing on a line as the world is drawn now, other than the avatar and its vehicle.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.session.picture(self.started.elapsed())?.strike(Ray::between(from, to))
    }

    /// False while the avatar waits for the ground or for a zone. It can then turn, but not move.
    pub fn is_ready(&self) -> bool {
        self.session.is_ready()
    }

    /// The height of the terrain. Nothing where endless land has not loaded.
    pub fn ground_height(&self, x: f64, z: f64) -> Option<f64> {
        let terrain = self.session.terrain().filter(|it| it.covers(Bounds::around(x, z, 0.0)))?;
        Some(terrain.height_m(x, z))
    }
}

/// What a program that runs thousands of clients needs. Not stable API.
#[doc(hidden)]
impl Client {
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The session, and the time by its clock.
    pub fn session_mut(&mut self) -> (&mut Session, Duration) {
        (&mut self.session, self.started.elapsed())
    }

    /// When to call [`Client::update`] if nothing arrives on the socket first.
    pub fn next_update_at(&self) -> Option<Instant> {
        let now = self.started.elapsed();
        let at = match &self.line {
            Line::Waiting { until } => *until,
            Line::Dialling(_) => now + DIAL_POLL,
            Line::Open(_) => {
                let delayed = self.incoming.next_due().into_iter().chain(self.outgoing.next_due());
                let delayed = delayed.chain(self.loader.is_busy().then_some(now + DIAL_POLL));
                delayed.fold(self.session.next_poll_at(now), Duration::min)
            }
            Line::Closed => return None,
        };
        Some(self.started + at)
    }

    #[cfg(unix)]
    pub fn socket(&self) -> Option<std::os::fd::RawFd> {
        if let Line::Open(link) = &self.line { Some(link.socket()) } else { None }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close();
    }
}
