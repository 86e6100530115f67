//! The table `peers` of `world.toml`.

use serde_json::json;

/// The most that one player can be introduced to.
pub const MAX_LINKS: u16 = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub enabled: bool,
    /// Players are introduced within this distance.
    pub range_m: f64,
    /// One with more such neighbours is introduced to none.
    pub max_links: u16,
    pub stun: Vec<String>,
    pub turn: Vec<String>,
    pub turn_user: Option<String>,
    pub turn_password: Option<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        let (stun, turn, turn_user, turn_password) = Default::default();
        Settings {
            enabled: false,
            range_m: 60.0,
            max_links: 8,
            stun,
            turn,
            turn_user,
            turn_password,
        }
    }
}

impl Settings {
    /// As the JSON of WebRTC's `iceServers`.
    pub fn servers(&self) -> String {
        let stun = (!self.stun.is_empty()).then(|| json!({ "urls": self.stun }));
        let turn = (!self.turn.is_empty()).then(|| {
            json!({
                "urls": self.turn,
                "username": self.turn_user,
                "credential": self.turn_password,
            })
        });
        serde_json::Value::from_iter(stun.into_iter().chain(turn)).to_string()
    }
}
