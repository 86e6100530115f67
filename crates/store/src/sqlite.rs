//! SQLite: one file with a write-ahead log, synced on every commit.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, Row, ToSql, params};
use throng_wire::saved::{Guard, Key, MAX_SUM, Query, Record, Table, Write};

use crate::{Error, Store, Visitor};

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// A long reader makes the log grow. It is cut back to this afterwards.
const LOG_BYTES: u32 = 32 << 20;
const CACHED_STATEMENTS: usize = 100;

pub struct Sqlite {
    connection: Connection,
    path: Option<PathBuf>,
    lock: Option<File>,
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        Error::Unavailable(error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Unavailable(error.to_string())
    }
}

impl Sqlite {
    pub fn open(path: Option<&Path>) -> Result<Sqlite, Error> {
        path.map(create_privately).transpose()?;
        let connection = path.map_or_else(Connection::open_in_memory, Connection::open)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        // Without `fullfsync`, macOS only hands a write to the drive's cache.
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
            PRAGMA journal_size_limit = {LOG_BYTES}; PRAGMA cache_size = -16000;"
        ))?;
        let count = "SELECT count(*) FROM sqlite_schema WHERE name = 'roster'";
        if connection.query_row(count, [], |row| row.get::<_, i64>(0))? == 0 {
            let tables: String = Table::ALL.iter().map(|table| definition(*table)).collect();
            connection.execute_batch(&format!("BEGIN IMMEDIATE; {tables} COMMIT;"))?;
        }
        Ok(Sqlite { connection, path: path.map(Path::to_owned), lock: None })
    }

    fn run(&self, sql: &str, values: &[&dyn ToSql]) -> Result<(), Error> {
        Ok(self.connection.prepare_cached(sql)?.execute(values).map(drop)?)
    }
}

/// It will hold passwords' hashes, and SQLite gives its log the same permissions.
fn create_privately(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Closing a file that exists would drop the locks that this process has on it.
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

fn definition(table: Table) -> String {
    let name = table.name();
    let (key, kind) = if table.is_named() { ("TEXT", "WITHOUT ROWID") } else { ("INTEGER", "") };
    let index = format!("CREATE INDEX IF NOT EXISTS {name}_by_group ON {name} (grp, rank);");
    format!(
        "CREATE TABLE IF NOT EXISTS {name} (
            key {key} PRIMARY KEY, grp INTEGER NOT NULL, rank INTEGER NOT NULL, body TEXT NOT NULL
        ) {kind}; {}",
        if table.is_listed() { &index } else { "" }
    )
}

fn bound(key: &Key) -> &dyn ToSql {
    match key {
        Key::Number(number) => number,
        Key::Name(name) => name,
    }
}

fn record(table: Table, row: &Row) -> rusqlite::Result<Record> {
    let key = if table.is_named() { Key::Name(row.get(0)?) } else { Key::Number(row.get(0)?) };
    Ok(Record { key, group: row.get(1)?, rank: row.get(2)?, body: row.get(3)? })
}

fn select(table: Table, rest: &str) -> String {
    format!("SELECT key, grp, rank, body FROM {} {rest}", table.name())
}

impl Store for Sqlite {
    fn read(&mut self, query: &Query) -> Result<Vec<Record>, Error> {
        let mut found = Vec::new();
        // Outside a transaction, each statement would take and release a lock.
        let _snapshot = (self.connection.is_autocommit())
            .then(|| self.connection.unchecked_transaction())
            .transpose()?;
        match query {
            Query::Get(table, keys) => {
                let mut get = self.connection.prepare_cached(&select(*table, "WHERE key = ?"))?;
                for key in keys {
                    found.extend(get.query_map([bound(key)], |row| record(*table, row))?);
                }
            }
            Query::List { table, groups, after, limit } => {
                let sql = select(*table, "WHERE grp = ? AND rank > ? ORDER BY rank, key LIMIT ?");
                let (mut list, mut groups) =
                    (self.connection.prepare_cached(&sql)?, groups.clone());
                groups.sort_unstable();
                groups.dedup();
                for group in groups.into_iter().filter(|group| *group >= after.0) {
                    let from = if group == after.0 { after.1 } else { i64::MIN };
                    let left = i64::from(*limit) - found.len() as i64;
                    found.extend(list.query_map([group, from, left], |row| record(*table, row))?);
                }
            }
        }
        Ok(found.into_iter().collect::<Result<_, _>>()?)
    }

    fn scan(&mut self, tables: &[Table], visit: Visitor) -> Result<(), Error> {
        let snapshot = self.connection.transaction()?;
        for &table in tables {
            let mut all = snapshot.prepare(&select(table, "ORDER BY key"))?;
            all.query_map([], |row| record(table, row))?.try_for_each(|it| visit(table, it?))?;
        }
        Ok(())
    }

    fn begin(&mut self, _: &[Guard]) -> Result<(), Error> {
        self.run("BEGIN IMMEDIATE", &[])
    }

    fn write(&mut self, writes: &[Write]) -> Result<(), Error> {
        writes.iter().try_for_each(|write| match write {
            Write::Put(table, record) | Write::Insert(table, record) => {
                let way = if matches!(write, Write::Put(..)) { "REPLACE" } else { "IGNORE" };
                self.run(
                    &format!("INSERT OR {way} INTO {} VALUES (?, ?, ?, ?)", table.name()),
                    params![bound(&record.key), record.group, record.rank, record.body],
                )
            }
            Write::DeleteGroup(table, group) => {
                self.run(&format!("DELETE FROM {} WHERE grp = ?", table.name()), &[group])
            }
            Write::Delete(table, key) => {
                self.run(&format!("DELETE FROM {} WHERE key = ?", table.name()), &[bound(key)])
            }
            Write::Add(table, key, amount) => self.run(
                &format!(
                    "INSERT INTO {} VALUES (?, 0, ?, 'null') ON CONFLICT (key) DO UPDATE
                    SET rank = max(-{MAX_SUM}, min({MAX_SUM}, rank + excluded.rank))",
                    table.name()
                ),
                params![bound(key), amount],
            ),
            Write::Trim(table, below) => {
                self.run(&format!("DELETE FROM {} WHERE key < ?", table.name()), &[below])
            }
            Write::Clear(table) => self.run(&format!("DELETE FROM {}", table.name()), &[]),
        })
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.run("COMMIT", &[])
    }

    fn roll_back(&mut self) {
        // After some errors SQLite has done this by itself.
        let _ = self.run("ROLLBACK", &[]);
    }

    fn lock(&mut self) -> Result<(), Error> {
        let Some(path) = self.path.as_ref().filter(|_| self.lock.is_none()) else { return Ok(()) };
        // The system releases it however the process ends. Links to one file share one lock.
        let file = File::create(path.canonicalize()?.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => self.lock = Some(file),
            Err(TryLockError::WouldBlock) => return Err(Error::InUse(path.display().to_string())),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
        Ok(())
    }

    // Only one process has the file, so its threads are all the nodes that there are.
    fn share(&mut self, _: u64) -> Result<(), Error> {
        Ok(())
    }

    fn evict(&mut self, _: u64) -> Result<(), Error> {
        Ok(())
    }

    fn clock_us(&mut self) -> Result<i64, Error> {
        Ok(std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64))
    }
}
