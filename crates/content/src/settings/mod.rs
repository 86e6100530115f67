//! The settings of `world.toml` and their defaults: a struct for each table.

mod address;
pub(crate) mod document;
pub(crate) mod field;
pub(crate) mod keys;

use std::path::PathBuf;

pub(crate) use document::apply;
use ipnet::IpNet;
use throng_sim::game::Channel;
use throng_wire::world::{Camera, MotorSettings};

use crate::{ByteOrder, Encoding};

const MAX_SLOPE_DEGREES: f64 = 50.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub world: WorldSettings,
    pub terrain: TerrainSettings,
    pub motor: MotorSettings,
    pub replication: ReplicationSettings,
    pub players: PlayerSettings,
    pub network: NetworkSettings,
    pub viewer: ViewerSettings,
    pub bots: BotSettings,
    pub saving: SavingSettings,
    pub accounts: AccountSettings,
    pub chat: ChatSettings,
    pub scripts: ScriptSettings,
    pub cluster: ClusterSettings,
    pub content: ContentSettings,
    pub regions: RegionSettings,
    pub budget: BudgetSettings,
    pub telemetry: TelemetrySettings,
    pub peers: throng_peers::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        let max_slope = MAX_SLOPE_DEGREES.to_radians().tan();
        Settings {
            world: WorldSettings::default(),
            terrain: TerrainSettings::default(),
            motor: MotorSettings { max_slope, ..MotorSettings::default() },
            replication: ReplicationSettings::default(),
            players: PlayerSettings::default(),
            network: NetworkSettings::default(),
            viewer: ViewerSettings::default(),
            bots: BotSettings::default(),
            saving: SavingSettings { ledger_entries: 1_000_000 },
            accounts: AccountSettings {
                guests: true,
                login_days: 90,
                jwt_key: None,
                jwt_issuer: None,
                jwt_audience: None,
            },
            chat: ChatSettings { channels: Channel::ALL.into(), nearby_m: 100.0 },
            scripts: ScriptSettings::default(),
            cluster: ClusterSettings { sector_cells: 2, steer: false },
            content: ContentSettings::default(),
            regions: RegionSettings { spacing_m: 400.0 },
            budget: BudgetSettings::default(),
            telemetry: TelemetrySettings {
                enabled: true,
                keep_days: 30,
                max_mb: 10_000,
                version: None,
                health: None,
                reports: None,
            },
            peers: throng_peers::Settings::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorldSettings {
    pub name: String,
    pub side_m: f64,
    /// The least x and z.
    pub corner_m: [f64; 2],
    pub tick_rate: u8,
    pub seed: u64,
    pub view_m: u16,
    /// How far a handler can read, and a ray or a shot can go.
    pub reach_m: f64,
    /// How far back a shooter's screen is believed.
    pub max_rewind_ms: u16,
    /// How many may be open at once.
    pub max_instances: u16,
    /// Avatars spawn within this distance of the centre, or without it evenly over the world.
    pub spawn_radius_m: Option<f64>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        WorldSettings {
            name: "world".into(),
            side_m: 500.0,
            corner_m: [0.0, 0.0],
            tick_rate: 20,
            seed: 1,
            view_m: 100,
            reach_m: 128.0,
            max_rewind_ms: 500,
            max_instances: 0,
            spawn_radius_m: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TerrainSettings {
    /// Relative to the world's folder, unless absolute. Without one the ground is seeded hills.
    pub heightmap: Option<PathBuf>,
    pub encoding: Option<Encoding>,
    /// The height of full white; for hills and encodings in metres, of the highest point.
    pub height_m: Option<f64>,
    pub byte_order: ByteOrder,
    pub width: Option<u32>,
    /// It goes on for ever, in tiles.
    pub endless: bool,
    pub tile_m: f64,
    pub tile_samples: u16,
    /// How far around a player tiles are loaded, and far tiles and stand-ins drawn.
    pub load_m: Option<f64>,
    pub horizon_m: Option<f64>,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        let (heightmap, encoding, height_m, byte_order, width, endless, load_m, horizon_m) =
            Default::default();
        TerrainSettings {
            heightmap,
            encoding,
            height_m,
            byte_order,
            width,
            endless,
            tile_m: 256.0,
            tile_samples: 129,
            load_m,
            horizon_m,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ContentSettings {
    /// Relative to the world's folder, unless absolute.
    pub cache: Option<PathBuf>,
    /// It ends in a slash.
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionSettings {
    /// Between the middles of the hexagons.
    pub spacing_m: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BudgetSettings {
    pub memory_mb: Option<f64>,
    pub download_mb: Option<f64>,
    pub triangles: Option<u32>,
    pub entities: Option<u32>,
}

/// An entity is shown within `max(error_floor_m, error_ratio × its distance)` of where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReplicationSettings {
    pub error_floor_m: f64,
    pub error_ratio: f64,
    /// Sends every change on every tick.
    pub exact: bool,
    /// Each client's budget.
    pub bytes_per_s: u32,
}

impl Default for ReplicationSettings {
    fn default() -> Self {
        ReplicationSettings {
            error_floor_m: 0.05,
            error_ratio: 0.01,
            exact: false,
            bytes_per_s: 48_000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerSettings {
    pub max: u32,
    /// How many may wait when the world is full.
    pub queue: u32,
    /// The share of a core over which a node counts as overloaded. At 1 it never does.
    pub max_load: f64,
    /// How long a dropped player's avatar stays in sight.
    pub linger_s: u32,
    /// How long a dropped session can be resumed.
    pub resume_s: u32,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        PlayerSettings { max: 10_000, queue: 1000, max_load: 0.8, linger_s: 10, resume_s: 600 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkSettings {
    /// Each is `*`, or lower-case `scheme://host[:port]` with no default port. The server's own
    /// origin and loopback origins need no entry.
    pub allowed_origins: Vec<String>,
    /// Whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Loopback is exempt.
    pub connections_per_address: u32,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        NetworkSettings {
            allowed_origins: Vec::new(),
            trusted_proxies: Vec::new(),
            connections_per_address: 64,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewerSettings {
    pub camera: Camera,
    /// Whether players see scripts' errors. Unset, they do if the server listens on loopback.
    pub show_faults: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BotSettings {
    /// What bots do unless they are told otherwise.
    pub behaviour: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SavingSettings {
    /// How many of the newest are kept.
    pub ledger_entries: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AccountSettings {
    pub guests: bool,
    pub login_days: u32,
    /// Relative to the world's folder, unless absolute.
    pub jwt_key: Option<PathBuf>,
    pub jwt_issuer: Option<String>,
    pub jwt_audience: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatSettings {
    /// A viewer starts on the first.
    pub channels: Vec<Channel>,
    pub nearby_m: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptSettings {
    /// Each is a lower-case host, with its port if that is not the scheme's.
    pub fetch_hosts: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterSettings {
    /// The side of a sector.
    pub sector_cells: u16,
    /// Players who join are sent on to a gateway that serves their part of the world.
    pub steer: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TelemetrySettings {
    pub enabled: bool,
    pub keep_days: u32,
    /// For each node's folder.
    pub max_mb: u32,
    /// Unset, it is a hash of the scripts, the items and the content.
    pub version: Option<String>,
    /// The `Component.field` whose fall to zero is a death.
    pub health: Option<String>,
    /// Unset, everyone may if the server listens on loopback, and otherwise staff.
    pub reports: Option<Reporters>,
}

/// Who may use the report key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reporters {
    Everyone,
    Staff,
    Nobody,
}
