//! Where a world is kept: SQLite and PostgreSQL behind one trait, and what works on either.
//!
//! Internal to Throng: nothing here is stable API. Every call blocks, so none is made on a tick.

pub mod accounts;
pub mod audit;
pub mod backup;
pub mod local;
mod pg;
#[cfg(feature = "scratch")]
pub mod scratch;
mod sqlite;
mod writer;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use throng_wire::saved::{Damaged, FORMAT, Guard, Key, Query, Record, Table, Write};

pub use self::{
    pg::PostgresAddress,
    writer::{claim, opening, serve},
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Unavailable(String),
    /// A guard did not hold. This is the rank that its record has.
    #[error("a record was changed by someone else meanwhile")]
    Conflict(Option<i64>),
    #[error(
        "another server is using {0}\nhelp: stop it, or give this one its own --data or --store"
    )]
    InUse(String),
    #[error(
        "{0} was saved in format {1} by a newer Throng; this one reads {FORMAT}\nhelp: upgrade Throng"
    )]
    Newer(String, i64),
    #[error(transparent)]
    Damaged(#[from] Damaged),
}

pub type Visitor<'a> = &'a mut dyn FnMut(Table, Record) -> Result<(), Error>;

/// One connection.
pub trait Store: Send {
    /// Records that are asked for by key come in any order.
    fn read(&mut self, query: &Query) -> Result<Vec<Record>, Error>;
    /// Visits every record of some tables, all as they were at one moment.
    fn scan(&mut self, tables: &[Table], visit: Visitor) -> Result<(), Error>;
    /// Opens a transaction, within which no other that has a guard on these records can run.
    fn begin(&mut self, guards: &[Guard]) -> Result<(), Error>;
    fn write(&mut self, writes: &[Write]) -> Result<(), Error>;
    /// Returns once the transaction would survive a loss of power.
    fn commit(&mut self) -> Result<(), Error>;
    fn roll_back(&mut self);
    /// Keeps every other connection from doing this for as long as this one lasts.
    fn lock(&mut self) -> Result<(), Error>;

    /// Makes this a connection of a cluster's node. It then keeps out [`Store::lock`], and no other node.
    fn share(&mut self, node: u64) -> Result<(), Error>;

    /// Ends a node's connections, as one that is frozen within a transaction would hold up the rest.
    fn evict(&mut self, node: u64) -> Result<(), Error>;

    /// Microseconds since 1970, by the one clock that every node can read.
    fn clock_us(&mut self) -> Result<i64, Error>;
}

impl dyn Store + '_ {
    pub fn get(&mut self, table: Table, key: impl Into<Key>) -> Result<Option<Record>, Error> {
        Ok(self.read(&Query::Get(table, vec![key.into()]))?.pop())
    }

    /// All of one group, in the order of rank.
    pub fn group(&mut self, table: Table, group: i64) -> Result<Vec<Record>, Error> {
        self.read(&Query::list(table, vec![group], u32::MAX))
    }

    /// Makes all the writes, or none.
    pub fn apply(&mut self, guards: &[Guard], writes: &[Write]) -> Result<(), Error> {
        self.transact(guards, |store| store.write(writes))
    }

    fn transact<E: From<Error>>(
        &mut self,
        guards: &[Guard],
        write: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let run = || {
            self.begin(guards)?;
            for Guard(table, key, rank) in guards {
                let found = self.get(*table, key.clone())?.map(|record| record.rank);
                if found != *rank {
                    return Err(Error::Conflict(found).into());
                }
            }
            write(self)?;
            Ok(self.commit()?)
        };
        run().inspect_err(|_| self.roll_back())
    }
}

/// Which store.
#[derive(Clone, Debug)]
pub enum Address {
    Sqlite(PathBuf),
    Postgres(Box<PostgresAddress>),
    /// SQLite that lasts as long as its one connection.
    Memory,
}

impl Address {
    /// A world's own SQLite file, in its folder for data.
    pub fn in_folder(data: &Path) -> Address {
        Address::Sqlite(data.join("world.sqlite"))
    }

    /// Makes the tables if there are none.
    pub fn open(&self) -> Result<Box<dyn Store>, Error> {
        let failed = |error: Error| match error {
            Error::Unavailable(cause) => Error::Unavailable(format!("cannot open {self}: {cause}")),
            other => other,
        };
        let mut store: Box<dyn Store> = match self {
            Address::Sqlite(path) => Box::new(sqlite::Sqlite::open(Some(path)).map_err(failed)?),
            Address::Memory => Box::new(sqlite::Sqlite::open(None)?),
            Address::Postgres(address) => Box::new(pg::Postgres::open(address).map_err(failed)?),
        };
        match store.get(Table::Meta, FORMAT_KEY).map_err(failed)?.map(|record| record.rank) {
            Some(..=FORMAT) => {}
            Some(format) => return Err(Error::Newer(self.to_string(), format)),
            None => store.apply(&[], &[format_record()]).map_err(failed)?,
        }
        Ok(store)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Address::Sqlite(path) => path.display().fmt(out),
            Address::Postgres(address) => address.fmt(out),
            Address::Memory => "memory".fmt(out),
        }
    }
}

const FORMAT_KEY: &str = "format";

fn format_record() -> Write {
    Write::Put(Table::Meta, Record::new(FORMAT_KEY, 0, FORMAT, &()))
}
