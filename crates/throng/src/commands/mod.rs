//! One module for each command, and the arguments that several take.

pub mod accounts;
pub mod backup;
pub mod bench;
pub mod bots;
pub mod budget;
pub mod check;
pub mod completions;
pub mod edits;
pub mod heatmap;
pub mod inspect;
pub mod items;
mod local_cluster;
pub mod new;
pub mod pack;
pub mod path;
pub mod quest;
pub mod replay;
pub mod run;
pub mod simulate;
pub mod status;
pub mod telemetry;
pub mod test;
pub mod tile;
pub mod types;

use std::{
    error::Error,
    path::{Path, PathBuf},
    time::Duration,
};

use throng_content::{Problem, World};
use throng_store::{Address, Store};

#[derive(clap::Args)]
pub struct WorldArguments {
    /// The world's folder, or a pack
    #[arg(default_value = ".")]
    world: PathBuf,
    /// Override a key of world.toml, such as world.side_m=793
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
}

impl WorldArguments {
    fn load(&self) -> Result<World, Problem> {
        World::load(&self.world, &self.overrides)
    }

    /// The same, and keeps what it builds in the folder for data.
    fn build(&self, data: Option<&Path>) -> Result<World, Problem> {
        let cache = data.map_or_else(|| own_data(&self.world), Path::to_owned).join("cache");
        World::load_all(&self.world, &self.overrides, Some(cache))
            .map_err(|mut problems| problems.swap_remove(0))
            .and_then(|world| throng_content::pack::verify(&world, &self.world).map(|()| world))
    }
}

#[derive(clap::Args)]
pub struct StoreArguments {
    /// The folder for what a world stores [default: .throng in the world]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A PostgreSQL database, as postgres://user@host/name [default: SQLite in the data folder]
    #[arg(long, value_name = "URL")]
    store: Option<String>,
}

impl StoreArguments {
    fn data_folder(&self, world: &Path) -> Result<PathBuf, String> {
        match &self.data {
            Some(data) if data.exists() && !data.is_dir() => {
                Err(format!("--data needs a folder, and {} is a file", data.display()))
            }
            None if self.store.is_none() && !world.exists() => {
                Err(format!("there is no world at {}", world.display()))
            }
            data => Ok(data.clone().unwrap_or_else(|| own_data(world))),
        }
    }

    fn address(&self, world: &Path) -> Result<Address, String> {
        store_address(self.store.as_deref(), &self.data_folder(world)?)
    }

    /// Nothing if it would be a new SQLite file.
    fn open_if_any(&self, world: &Path) -> Result<Option<Box<dyn Store>>, Box<dyn Error>> {
        match self.address(world)? {
            Address::Sqlite(path) if !path.exists() => Ok(None),
            address => Ok(Some(address.open()?)),
        }
    }

    fn open_existing(&self, world: &Path) -> Result<Box<dyn Store>, Box<dyn Error>> {
        let help =
            "help: name the world's folder, and give the --data or --store that it runs with";
        let none = format!("nothing is saved at {}\n{help}", self.address(world)?);
        Ok(self.open_if_any(world)?.ok_or(none)?)
    }
}

/// A world may also be named by its `world.toml`, or be a pack.
fn own_data(world: &Path) -> PathBuf {
    if world.is_file() { world.with_file_name(".throng") } else { world.join(".throng") }
}

fn pair<T: std::str::FromStr>(text: &str) -> Result<(T, T), &'static str> {
    let pair = text
        .split_once(',')
        .and_then(|(x, y)| Some((x.trim().parse().ok()?, y.trim().parse().ok()?)));
    pair.ok_or("it must be two whole numbers, such as 128,85")
}

/// The URL is parsed here, as clap would repeat a wrong one with its password.
fn store_address(url: Option<&str>, data: &Path) -> Result<Address, String> {
    match url.map(str::parse) {
        Some(Ok(address)) => Ok(Address::Postgres(Box::new(address))),
        Some(Err(cause)) => Err(format!("--store is wrong: {cause}")),
        None => Ok(Address::in_folder(data)),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds above zero")
}

/// As a shell would need it.
fn quoted(word: &str) -> String {
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "./_-=".contains(c)) {
        true => word.to_string(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
