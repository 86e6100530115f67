//! `throng accounts`

use std::{
    error::Error,
    io::{self, BufRead, IsTerminal, Read},
};

use serde_json::json;
use throng_server::{Assembly, Keeper, Native, now_ms};
use throng_sim::game::Order;
use throng_store::{
    Store,
    accounts::{self, AccountError, Reader},
};
use throng_wire::{
    EntityId,
    saved::{Account, Role},
};

use super::{StoreArguments, WorldArguments};
use crate::output::{Outcome, Output, progress_bar};

const MAX_LINE_BYTES: u64 = 4096;

/// Manage a world's accounts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  throng accounts add Ada my-game --role admin")]
pub struct Accounts {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Make an account, with a password from standard input
    #[command(after_help = "Example:\n  throng accounts add Ada my-game --role admin")]
    Add {
        #[command(flatten)]
        it: Subject,
        /// player, builder, moderator or admin
        #[arg(long, default_value = "player", value_parser = role)]
        role: Role,
    },
    /// Give an account a role, which scripts see when its player next joins
    #[command(after_help = "Example:\n  throng accounts role Ada moderator my-game")]
    Role {
        /// Its name or id
        name: String,
        /// player, builder, moderator or admin
        #[arg(value_parser = role)]
        role: Role,
        #[command(flatten)]
        place: Place,
    },
    /// Set a password from standard input, and revoke the account's logins
    #[command(after_help = "Example:\n  throng accounts password Ada my-game")]
    Password(Subject),
    /// Show an account
    #[command(after_help = "Example:\n  throng accounts show Ada my-game")]
    Show(Subject),
    /// Print a new login, for a service that uses the HTTP API
    #[command(after_help = "Example:\n  throng accounts login Shop my-game --days 365")]
    Login {
        #[command(flatten)]
        it: Subject,
        /// How long it lasts
        #[arg(
            long,
            value_name = "N",
            default_value_t = 90,
            value_parser = clap::value_parser!(u16).range(1..),
        )]
        days: u16,
    },
    /// Print all that is stored of an account, as JSON
    #[command(after_help = "Example:\n  throng accounts export Ada my-game > ada.json")]
    Export(Subject),
    /// Delete an account with its avatar, items, mail and scores, while the world is stopped
    #[command(after_help = "Example:\n  throng accounts delete Ada my-game")]
    Delete(Subject),
    /// Delete the guests whose logins have run out, while the world is stopped
    #[command(after_help = "Example:\n  throng accounts sweep my-game")]
    Sweep(Place),
}

#[derive(clap::Args)]
struct Subject {
    /// The account's name or id
    name: String,
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
struct Place {
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    store: StoreArguments,
    #[command(flatten)]
    output: Output,
}

impl Accounts {
    pub fn run(self, native: Option<Native>) -> Outcome {
        match self.task {
            Task::Add { it: Subject { name, place }, role } => {
                let mut store = place.store.address(&place.world.load()?.folder)?.open()?;
                let id = desk(&mut *store).register(&name, &read_password()?, None)?.id;
                place.show(desk(&mut *store).set_role(id, role)?)
            }
            Task::Role { name, role, place } => {
                let (mut store, account) = place.find(&name)?;
                place.show(desk(&mut *store).set_role(account.id, role)?)
            }
            Task::Password(Subject { name, place }) => {
                let (mut store, account) = place.find(&name)?;
                place.show(desk(&mut *store).set_password(account.id, &read_password()?)?)
            }
            Task::Show(Subject { name, place }) => place.show(place.find(&name)?.1),
            Task::Login { it: Subject { name, place }, days } => {
                let (mut store, account) = place.find(&name)?;
                let login = desk(&mut *store)
                    .issue(&account, now_ms() / 1000 + i64::from(days) * 86_400)?;
                place.output.print_or(&json!({ "login": login }), &format!("{login}\n"))
            }
            Task::Export(Subject { name, place }) => {
                let (mut store, account) = place.find(&name)?;
                let all = desk(&mut *store).export(&account, Reader::Operator)?;
                place.output.print_or(&all, &format!("{all:#}\n"))
            }
            Task::Delete(Subject { name, place }) => {
                let (store, account) = place.find(&name)?;
                place.erase(store, native, &[account.id])
            }
            Task::Sweep(place) => {
                let mut store = place.store.open_existing(&place.world.world)?;
                store.lock()?;
                let guests = desk(&mut *store).lapsed_guests(now_ms() / 1000)?;
                place.erase(store, native, &guests)
            }
        }
    }
}

impl Place {
    fn find(&self, name: &str) -> Result<(Box<dyn Store>, Account), Box<dyn Error>> {
        let mut store = self.store.open_existing(&self.world.world)?;
        match desk(&mut *store).find(name) {
            Err(AccountError::Unknown) => Err(format!("there is no account {name:?}").into()),
            found => Ok((store, found?)),
        }
    }

    /// The world's own game does this, since it alone keeps the ledger and the guilds.
    fn erase(
        &self,
        mut store: Box<dyn Store>,
        native: Option<Native>,
        ids: &[EntityId],
    ) -> Outcome {
        let mut assembly = Assembly::new(&self.world.load()?, native);
        assembly.set_live()?;
        let (sim, game) = assembly.start(&throng_store::claim(&mut *store)?)?;
        let orders = progress_bar("accounts", ids.len() as u64)
            .wrap_iter(ids.iter().copied().map(Order::Erase));
        Keeper::start(store)?.carry_out(sim, game, orders)?;
        self.output.print(&json!({ "deleted": ids.len() }))
    }

    fn show(&self, account: Account) -> Outcome {
        self.output.print(&account.without_password())
    }
}

fn desk(store: &mut dyn Store) -> accounts::Accounts<'_> {
    accounts::Accounts { store, now_s: now_ms() / 1000 }
}

fn role(name: &str) -> Result<Role, &'static str> {
    let found = Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name));
    found.ok_or("it must be player, builder, moderator or admin")
}

fn read_password() -> io::Result<String> {
    if io::stdin().is_terminal() {
        let terminal = console::Term::stderr();
        terminal.write_str("Password: ")?;
        return terminal.read_secure_line();
    }
    let mut line = String::new();
    io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut line)?;
    Ok(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into())
}
