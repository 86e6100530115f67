//! Declaring lobbies.

use throng_wire::shape::check_name;

use super::Rules;
use crate::game::{Fault, LobbyOptions, fault::within};

const MAX_LOBBIES: usize = 64;

#[derive(Clone, Debug)]
pub struct LobbyTerms {
    pub name: String,
    pub min_players: usize,
    pub max_players: usize,
    pub is_listed: bool,
}

impl Rules {
    /// Declares a kind of instance: a fresh copy of the map, for a few players at a time. They get
    /// there by the engine's actions `lobby.open`, `lobby.queue` and `lobby.join`.
    pub fn lobby(&mut self, name: &str, options: LobbyOptions) -> Result<(), Fault> {
        check_name(name)?;
        if !self.has_instances {
            return Err(Fault::new(format!(
                "`{name}` is a lobby, but the world may have no instances"
            ))
            .with_help("add `max_instances = 16` under [world] in world.toml, and restart"));
        } else if self.lobbies.iter().any(|known| known.name == name) {
            return Err(Fault::new(format!("the lobby `{name}` is declared twice")));
        } else if self.lobbies.len() == MAX_LOBBIES {
            return Err(Fault::new(format!("a world has at most {MAX_LOBBIES} lobbies")));
        }
        let most = within("max_players", options.max_players.unwrap_or(8).into(), 1.0..=1000.0)?;
        let least = within("min_players", options.min_players.unwrap_or(1).into(), 1.0..=most)?;
        let (min_players, max_players) = (least as usize, most as usize);
        let is_listed = options.listed.unwrap_or(true);
        self.lobbies.push(LobbyTerms { name: name.into(), min_players, max_players, is_listed });
        Ok(())
    }
}
