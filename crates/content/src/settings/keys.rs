//! Every key of `world.toml`, with what it allows and where its value goes.

use std::{ops::RangeInclusive, path::PathBuf};

use throng_sim::game::Channel;
use throng_space::{MAX_DISTANCE_M, MAX_HEIGHT_M, MAX_RADIUS_M};
use throng_wire::world::{Camera, TICK_RATES};

use super::{Settings, address, field::Field};
use crate::{Problem, heightmap::MAX_SIDE};

const MAX_SIDE_M: f64 = 100_000.0;
const CORNERS_M: RangeInclusive<f64> = -MAX_DISTANCE_M..=MAX_DISTANCE_M - MAX_SIDE_M;
const SPEEDS_M_PER_S: RangeInclusive<f64> = 0.0..=200.0;
const MAX_NAME_CHARS: usize = 100;

pub(super) type Setter = fn(&mut Settings, &Field) -> Result<(), Problem>;

macro_rules! keys {
    (|$field:ident| $($table:ident . $key:ident $(as $target:ident)? = $value:expr;)*) => {
        /// Each key's table, its name, and what sets it.
        pub(super) const KEYS: &[(&str, &str, Setter)] = &[$(
            (stringify!($table), stringify!($key), |settings, $field| {
                *keys!(@target settings.$table, $($target)? $key) = $value;
                Ok(())
            }),
        )*];
    };
    (@target $table:expr, $name:ident $($key:ident)?) => { &mut $table.$name };
}

keys! { |field|
    world.name = field.parsed(name)?;
    world.side_m = field.real(10.0..=MAX_SIDE_M)?;
    world.corner_m = field.pair(CORNERS_M)?;
    world.tick_rate = field.whole(TICK_RATES)?;
    world.seed = field.whole(0..=u64::MAX)?;
    world.view_m = field.whole(1..=2000)?;
    world.reach_m = field.real(1.0..=1000.0)?;
    world.max_rewind_ms = field.whole(0..=2000)?;
    world.max_instances = field.whole(0..=1500)?;
    world.spawn_radius_m = Some(field.real(0.0..=MAX_SIDE_M)?);

    terrain.heightmap = field.parsed(path)?;
    terrain.encoding = Some(field.parsed(str::parse)?);
    terrain.height_m = Some(field.real(0.0..=MAX_HEIGHT_M)?);
    terrain.byte_order = field.parsed(str::parse)?;
    terrain.width = Some(field.whole(1..=MAX_SIDE)?);
    terrain.endless = field.flag()?;
    terrain.tile_m = field.real(32.0..=2000.0)?;
    terrain.tile_samples = field.whole(9..=513)?;
    terrain.load_m = Some(field.real(32.0..=5000.0)?);
    terrain.horizon_m = Some(field.real(100.0..=20_000.0)?);

    motor.walk_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.sprint_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.jump_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.crouch_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.dash_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.dash_cooldown_s = field.real(0.4..=8.0)?;
    motor.swim_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.climb_m_per_s = field.real(SPEEDS_M_PER_S)?;
    motor.radius_m = field.real(0.1..=MAX_RADIUS_M)?;
    motor.height_m = field.real(0.2..=20.0)?;
    motor.step_m = field.real(0.01..=5.0)?;
    motor.gravity_m_per_s2 = field.real(0.1..=200.0)?;
    motor.ground_acceleration_m_per_s2 = field.real(0.1..=10_000.0)?;
    motor.air_acceleration_m_per_s2 = field.real(0.0..=10_000.0)?;
    motor.max_slope_degrees as max_slope = field.real(1.0..=89.0)?.to_radians().tan();

    replication.error_floor_m = field.real(0.02..=3.0)?;
    replication.error_ratio = field.real(0.0..=0.03)?;
    replication.exact = field.flag()?;
    replication.bytes_per_s = field.whole(2000..=1_000_000)?;

    players.max = field.whole(1..=60_000)?;
    players.queue = field.whole(0..=60_000)?;
    players.max_load = field.real(0.1..=1.0)?;
    players.linger_s = field.whole(0..=3600)?;
    players.resume_s = field.whole(0..=86_400)?;

    network.allowed_origins = field.list(address::origin)?;
    network.trusted_proxies = field.list(address::range)?;
    network.connections_per_address = field.whole(1..=1_000_000)?;

    viewer.camera = field.parsed(camera)?;
    viewer.show_faults = Some(field.flag()?);

    bots.behaviour = Some(field.parsed(name)?.trim_end_matches(".luau").into());

    saving.ledger_entries = field.whole(100..=1_000_000_000)?;

    accounts.guests = field.flag()?;
    accounts.login_days = field.whole(1..=3650)?;
    accounts.jwt_key = field.parsed(path)?;
    accounts.jwt_issuer = Some(field.parsed(|text| Ok(text.into()))?);
    accounts.jwt_audience = Some(field.parsed(|text| Ok(text.into()))?);

    chat.channels = field.list(channel)?;
    chat.nearby_m = field.real(1.0..=2000.0)?;

    scripts.fetch_hosts = field.list(host)?;
    cluster.sector_cells = field.whole(1..=64)?;
    cluster.steer = field.flag()?;

    content.cache = field.parsed(path)?;
    content.url = Some(field.parsed(content_url)?);

    regions.spacing_m = field.real(50.0..=5000.0)?;

    budget.memory_mb = Some(field.real(0.0..=1e6)?);
    budget.download_mb = Some(field.real(0.0..=1e6)?);
    budget.triangles = Some(field.whole(0..=u32::MAX)?);
    budget.entities = Some(field.whole(0..=u32::MAX)?);

    telemetry.enabled = field.flag()?;
    telemetry.keep_days = field.whole(1..=36_500)?;
    telemetry.max_mb = field.whole(1..=100_000_000)?;
    telemetry.version = Some(field.parsed(version)?);
    telemetry.health = Some(field.parsed(name)?);
    telemetry.reports = Some(field.parsed(crate::entry::choice)?);

    peers.enabled = field.flag()?;
    peers.range_m = field.real(1.0..=800.0)?;
    peers.max_links = field.whole(1..=throng_peers::MAX_LINKS)?;
    peers.stun = field.list(|text| ice_server(text, "stun"))?;
    peers.turn = field.list(|text| ice_server(text, "turn"))?;
    peers.turn_user = Some(field.parsed(name)?);
    peers.turn_password = Some(field.parsed(|text| Ok(text.into()))?);
}

/// As RFC 7064 and RFC 7065 write them. A browser throws on any other.
fn ice_server(text: &str, scheme: &str) -> Result<String, String> {
    let url = text.trim().to_ascii_lowercase();
    let rest =
        url.strip_prefix(scheme).and_then(|it| it.strip_prefix(':').or(it.strip_prefix("s:")));
    let bare = rest.map(|rest| match rest.split_once("?transport=") {
        Some((bare, "udp" | "tcp")) if scheme == "turn" => bare,
        _ => rest,
    });
    match bare.is_some_and(|bare| host(bare).is_ok()) {
        true => Ok(url),
        false => Err(format!("write it like \"{scheme}:{scheme}.example.com:3478\"")),
    }
}

fn content_url(text: &str) -> Result<String, String> {
    let (url, is_plain) = (text.trim().trim_end_matches('/'), |it: char| {
        it.is_ascii_alphanumeric() || ".-_~:[]/%".contains(it)
    });
    let rest = ["http://", "https://"].iter().find_map(|scheme| url.strip_prefix(scheme));
    match rest.is_some_and(|rest| !rest.is_empty() && rest.chars().all(is_plain)) {
        true => Ok(format!("{url}/")),
        false => Err("write it like \"https://cdn.example.com/content/\"".into()),
    }
}

fn camera(text: &str) -> Result<Camera, String> {
    match text.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
        "first_person" => Ok(Camera::FirstPerson),
        "third_person" => Ok(Camera::ThirdPerson),
        _ => Err("it is \"first_person\" or \"third_person\"".into()),
    }
}

fn channel(text: &str) -> Result<Channel, String> {
    let found =
        Channel::ALL.into_iter().find(|channel| channel.name().eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| format!("the channels are {}", Channel::ALL.map(Channel::name).join(", ")))
}

fn host(text: &str) -> Result<String, String> {
    let host = text.trim().to_ascii_lowercase();
    match !host.is_empty()
        && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
    {
        true => Ok(host),
        false => {
            Err("write a host alone, such as \"api.example.com\" or \"127.0.0.1:9000\"".into())
        }
    }
}

fn name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(name.into());
    }
    Err(format!("a name is one line of 1 to {MAX_NAME_CHARS} characters"))
}

fn version(text: &str) -> Result<String, String> {
    name(text)
        .ok()
        .filter(|it| it.len() <= 64)
        .ok_or("a version is one line of 1 to 64 bytes".into())
}

pub(crate) fn path(text: &str) -> Result<Option<PathBuf>, String> {
    // "maps\terrain.png" is valid TOML, with a tab in it.
    if text.contains(char::is_control) {
        return Err(super::document::BACKSLASH_HELP.into());
    }
    Ok((!text.is_empty()).then(|| text.replace('\\', "/").into()))
}
