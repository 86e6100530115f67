//! A world's writers: how one process takes the store over, and how a sim's requests are carried out.

use throng_wire::saved::{
    BOARDS, COMMIT_BITS, Failure, Guard, Opening, Query, REMADE, Record, Reply, Request, Table,
    WRITER, Write, writer_key,
};

use crate::{Error, Store};

/// Takes the lock, and fences off whatever an earlier writer may still have on its way.
pub fn claim(store: &mut dyn Store) -> Result<Opening, Error> {
    store.lock()?;
    disband(store)?;
    loop {
        let old = store.get(Table::Meta, WRITER)?;
        let guard = Guard(Table::Meta, WRITER.into(), old.as_ref().map(|old| old.rank));
        let mut new = old.unwrap_or_else(|| Record::new(WRITER, 0, 0, &()));
        new.rank = ((new.rank >> COMMIT_BITS) + 1) << COMMIT_BITS;
        match store.apply(&[guard], &[Write::Put(Table::Meta, new)]) {
            Err(Error::Conflict(_)) => {}
            outcome => return outcome.and_then(|()| opening(store)),
        }
    }
}

/// Ends whatever cluster last had the store, of which a frozen node may be left.
fn disband(store: &mut dyn Store) -> Result<(), Error> {
    let is_sims = |it: &Record| it.key.name().starts_with(WRITER) && it.key != WRITER.into();
    let sims = store.group(Table::Meta, 0)?.into_iter().filter(|it| is_sims(it) && it.rank != 0);
    let fences = sims.map(|record| Write::Put(Table::Meta, Record { rank: 0, ..record }));
    let clearing = Table::FLEETING
        .map(Write::Clear)
        .into_iter()
        .chain([Write::DeleteGroup(Table::Blobs, REMADE)]);
    store.apply(&[], &fences.chain(clearing).collect::<Vec<_>>())
}

pub fn opening(store: &mut dyn Store) -> Result<Opening, Error> {
    Ok(Opening {
        meta: store.read(&Query::list(Table::Meta, vec![0, BOARDS], u32::MAX))?,
        counters: store.group(Table::Counters, 0)?,
    })
}

pub fn serve(store: &mut dyn Store, request: &Request) -> Reply {
    let outcome = match request {
        Request::Read(queries) => queries.iter().map(|query| store.read(query)).collect(),
        Request::Commit(slot, turn, writes) => {
            match store.apply(&[Guard(Table::Meta, writer_key(*slot), Some(*turn))], writes) {
                // An earlier try that seemed to fail went through.
                Err(Error::Conflict(Some(found))) if found == turn + 1 => Ok(Vec::new()),
                outcome => outcome.map(|()| Vec::new()),
            }
        }
    };
    outcome.map_err(|error| match error {
        Error::Conflict(_) => Failure::Fenced,
        other => Failure::Unavailable(other.to_string()),
    })
}
