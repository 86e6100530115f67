//! The roster: a cluster's chart, heartbeats and scripts, as the store has them.
//!
//! The store decides every race. A chart changes only from the one that its author saw, and in the
//! same transaction the sims that it drops lose their right to write.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng_store::{Error, Store};
use throng_wire::{
    chart::{Chart, Load, NodeId},
    saved::{COMMIT_BITS, Guard, Key, Record, Table, Write, writer_key},
};

const CHART: &str = "chart";
/// The group that heartbeats are in.
const BEATS: i64 = 1;

/// What a node says of itself, several times a second.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Beat {
    pub node: NodeId,
    /// How long it has heard the bus without a break.
    pub hearing_ms: u64,
    /// It has reached the others over the bus, so its sims may be given sectors.
    pub is_in_touch: bool,
    pub clients: u32,
    pub loads: Vec<Load>,
}

/// One version of a world's scripts. Only sims know what the two texts say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edition {
    pub number: u32,
    pub code: Arc<str>,
    /// What the editions before it left. It has none while it is only proposed.
    pub lineage: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Amendment {
    pub old: Arc<Chart>,
    pub new: Chart,
    /// It holds only while each of these nodes has not beaten again.
    pub silent: Vec<(NodeId, i64)>,
    pub edition: Option<Edition>,
}

#[derive(Clone, Debug, Default)]
pub struct Visit {
    pub beat: Option<Beat>,
    pub amendment: Option<Amendment>,
    /// The editions that its node has, each with whether that is with the lineage.
    pub editions: Vec<(u32, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Sighting {
    pub chart: Option<Chart>,
    /// Each with a count of those before it.
    pub beats: Vec<(i64, Beat)>,
    pub editions: Vec<Edition>,
    pub has_beaten: bool,
    /// Read last of all.
    pub clock_us: i64,
}

pub fn visit(store: &mut dyn Store, visit: &Visit) -> Result<Sighting, Error> {
    let has_beaten = visit.beat.as_ref().map_or(Ok(false), |own| beat(store, own))?;
    match visit.amendment.as_ref().map_or(Ok(()), |amendment| amend(store, amendment)) {
        // Whoever lost a race sees the winner's chart, and thinks again.
        Ok(()) | Err(Error::Conflict(_)) => {}
        Err(error) => return Err(error),
    }
    let chart: Option<Chart> = store.get(Table::Roster, CHART)?.map(|it| it.read()).transpose()?;
    let read = |record: Record| Ok::<_, Error>((record.rank, record.read()?));
    let beats =
        store.group(Table::Roster, BEATS)?.into_iter().map(read).collect::<Result<_, _>>()?;
    let mut editions = Vec::new();
    if let Some(chart) = &chart {
        let wanted = [(chart.edition, true)].into_iter();
        for it in wanted.chain(chart.is_proposed.then_some((chart.editions_made, false))) {
            editions.extend(
                (!visit.editions.contains(&it))
                    .then(|| edition(store, it.0))
                    .transpose()?
                    .flatten(),
            );
        }
    }
    Ok(Sighting { chart, beats, editions, has_beaten, clock_us: store.clock_us()? })
}

/// A node that has been dropped has no record to beat in.
fn beat(store: &mut dyn Store, beat: &Beat) -> Result<bool, Error> {
    let Some(old) = store.get(Table::Roster, beat_key(beat.node))? else { return Ok(false) };
    let guard = Guard(Table::Roster, old.key.clone(), Some(old.rank));
    match store.apply(&[guard], &[put_beat(old.rank + 1, beat)]) {
        Err(Error::Conflict(_)) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn amend(
    store: &mut dyn Store,
    Amendment { old, new, silent, edition }: &Amendment,
) -> Result<(), Error> {
    let mut guards = vec![Guard(Table::Roster, CHART.into(), old.is_shared().then_some(old.epoch))];
    for (node, count) in silent {
        old.node(*node).map_or(Ok(()), |node| store.evict(node.address))?;
        guards.push(Guard(Table::Roster, beat_key(*node), Some(*count)));
    }
    let is_founding = old.origin_us != new.origin_us;
    let mut writes: Vec<_> =
        Table::FLEETING.map(Write::Clear).into_iter().filter(|_| is_founding).collect();
    writes.push(Write::Put(Table::Roster, Record::new(CHART, 0, new.epoch, new)));

    let gone = old.nodes.iter().filter(|node| new.node(node.id).is_none());
    writes.extend(gone.map(|node| Write::Delete(Table::Roster, beat_key(node.id))));
    let come = new.nodes.iter().filter(|node| old.node(node.id).is_none());
    writes.extend(come.map(|node| put_beat(0, &Beat { node: node.id, ..Beat::default() })));

    let fallen =
        old.sims.iter().filter(|it| it.slot != 0 && !new.sims.contains(it)).map(|it| (it.slot, 0));
    let risen = new.sims.iter().filter(|it| !old.sims.contains(it));
    let risen = risen.map(|it| (it.slot, i64::from(it.id.number) << COMMIT_BITS));
    for (slot, rank) in fallen.chain(risen) {
        // Its body has the counts that the slot's next sim goes on from.
        let (key, writer) = (writer_key(slot), store.get(Table::Meta, writer_key(slot))?);
        guards.push(Guard(Table::Meta, key.clone(), writer.as_ref().map(|it| it.rank)));
        let writer = writer.unwrap_or_else(|| Record::new(key, 0, 0, &()));
        writes.push(Write::Put(Table::Meta, Record { rank, ..writer }));
    }

    if let Some(Edition { number, code, lineage }) = edition {
        let record = Record::new(edition_key(*number), 0, 0, &(code, lineage));
        writes.push(Write::Put(Table::Roster, record));
    }
    let is_kept =
        |number: u32| number == new.edition || (new.is_proposed && number == new.editions_made);
    let outdated = [old.edition, old.editions_made].into_iter().filter(|number| !is_kept(*number));
    writes.extend(outdated.map(|number| Write::Delete(Table::Roster, edition_key(number))));
    store.apply(&guards, &writes)
}

fn edition(store: &mut dyn Store, number: u32) -> Result<Option<Edition>, Error> {
    let texts = store.get(Table::Roster, edition_key(number))?.map(|it| it.read()).transpose()?;
    Ok(texts.map(|(code, lineage)| Edition { number, code, lineage }))
}

fn put_beat(count: i64, beat: &Beat) -> Write {
    Write::Put(Table::Roster, Record::new(beat_key(beat.node), BEATS, count, beat))
}

fn beat_key(node: NodeId) -> Key {
    format!("node/{}", node.0).into()
}

fn edition_key(number: u32) -> Key {
    format!("edition/{number}").into()
}
