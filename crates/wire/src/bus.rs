//! What sims and gateways say to each other. The bus carries batches of these entries as bytes.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use crate::{
    CellKey, ConnectionId, EntityId, Malformed, Tick,
    bits::{BitReader, BitWriter},
    chart::{NodeId, SimId},
    frame::Phase,
    input::Input,
    packet::Progress,
    state::MotorState,
};

/// The first byte of every batch.
pub const BUS_VERSION: u8 = 1;

/// One entry of a batch. No entry is shorter than a byte.
pub trait Entry<'a>: Sized {
    fn write(&self, writer: &mut BitWriter);
    fn read(reader: &mut BitReader<'a>) -> Result<Self, Malformed>;
}

/// Gathers entries into one bus message.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch(BitWriter);

impl Batch {
    #[inline]
    pub fn push<'a>(&mut self, entry: impl Entry<'a>) {
        if self.0.is_empty() {
            self.0.put(BUS_VERSION.into(), 8);
        }
        entry.write(&mut self.0);
    }

    pub fn len_bytes(&self) -> usize {
        self.0.as_bytes().len()
    }

    /// The message, if there is anything to say, leaving the batch empty.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        let bytes = (!self.0.is_empty()).then(|| self.0.as_bytes().to_vec());
        self.0.clear();
        bytes
    }
}

pub struct BatchReader<'a, E>(BitReader<'a>, PhantomData<E>);

impl<'a, E: Entry<'a>> BatchReader<'a, E> {
    pub fn new(message: &'a [u8]) -> Result<Self, Malformed> {
        match message {
            [BUS_VERSION, entries @ ..] => Ok(BatchReader(BitReader::new(entries), PhantomData)),
            _ => Err(Malformed("unknown version of the bus")),
        }
    }

    #[inline]
    pub fn next_entry(&mut self) -> Result<Option<E>, Malformed> {
        if self.0.is_finished() { Ok(None) } else { E::read(&mut self.0).map(Some) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToSim<'a> {
    Input(ConnectionId, Tick, Input),
    /// A control message from the client, starting with its hello.
    Control(ConnectionId, &'a [u8]),
    /// The connection has ended.
    Dropped(ConnectionId),
    /// A packed [`Reclaim`].
    Reclaim(ConnectionId, &'a [u8]),
    /// Asks for a snapshot of a cell, and its frames from then on.
    Watch(CellKey),
    Unwatch(CellKey),
}

/// All that a gateway knows of a player whose sim may have been lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reclaim {
    pub avatar: EntityId,
    /// What the [`ToGateway::Arrived`] that answers this is to say.
    pub hop: u64,
    /// How many events and outcomes the client has been given.
    pub posted: u64,
    /// How many actions it has sent, and whether the last has no answer.
    pub actions: u64,
    pub is_owed: bool,
    pub state: Option<MotorState>,
    pub checkpoint: Vec<u8>,
}

impl<'a> Entry<'a> for ToSim<'a> {
    #[inline]
    fn write(&self, writer: &mut BitWriter) {
        match *self {
            ToSim::Input(connection, tick, input) => {
                write_connection(writer, 0, connection);
                writer.put(tick.0.into(), 32);
                input.write(writer);
            }
            ToSim::Control(connection, bytes) => {
                write_connection(writer, 1, connection);
                writer.put_bytes(bytes);
            }
            ToSim::Dropped(connection) => write_connection(writer, 2, connection),
            ToSim::Reclaim(connection, bytes) => {
                write_connection(writer, 5, connection);
                writer.put_bytes(bytes);
            }
            ToSim::Watch(cell) => write_cell(writer, 3, cell),
            ToSim::Unwatch(cell) => write_cell(writer, 4, cell),
        }
    }

    #[inline]
    fn read(reader: &mut BitReader<'a>) -> Result<Self, Malformed> {
        Ok(match reader.get(8)? {
            0 => ToSim::Input(
                read_connection(reader)?,
                Tick(reader.get(32)? as u32),
                Input::read(reader)?,
            ),
            1 => ToSim::Control(read_connection(reader)?, reader.bytes()?),
            2 => ToSim::Dropped(read_connection(reader)?),
            3 => ToSim::Watch(read_cell(reader)?),
            4 => ToSim::Unwatch(read_cell(reader)?),
            5 => ToSim::Reclaim(read_connection(reader)?, reader.bytes()?),
            _ => return Err(UNKNOWN_ENTRY),
        })
    }
}

/// Where a player is and how far it sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Viewpoint {
    pub instance: u32,
    pub view_m: u16,
    pub team: u64,
    pub phase: Phase,
    pub progress: Progress,
    pub state: MotorState,
}

/// A batch that opens with `Tick` holds only state, and may be lost. Any other must arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToGateway<'a> {
    /// With a count of the ticks that this gateway has been sent, which shows a gap.
    Tick(Tick, u8),
    Frame(CellKey, &'a [u8]),
    /// A frame in which everything that the cell holds arrives.
    Snapshot(CellKey, &'a [u8]),
    Viewpoint(ConnectionId, Viewpoint),
    /// The connection's player now controls this avatar, and has had this many events and outcomes.
    Admit(ConnectionId, EntityId, u64),
    /// Its avatar has gone to another sim. This is the last word from the one that had it.
    Departed(ConnectionId, SimId),
    /// The first word from the next, with a count of the hops.
    Arrived(ConnectionId, u64),
    /// What to give back in a [`Reclaim`].
    Checkpoint(ConnectionId, &'a [u8]),
    /// A control message for the client.
    Control(ConnectionId, &'a [u8]),
    /// A last control message for the client, after which its connection ends.
    Close(ConnectionId, &'a [u8]),
    /// The scenery, the world or a fault: a control message for every player, now and on joining.
    /// It has the edition of the scripts.
    Announce(u32, &'a [u8]),
    /// A packed change to the tiles and zones that block sight.
    Cover(&'a [u8]),
}

impl<'a> Entry<'a> for ToGateway<'a> {
    #[inline]
    fn write(&self, writer: &mut BitWriter) {
        match *self {
            ToGateway::Tick(tick, count) => {
                writer.put(u64::from(tick.0) << 8 | u64::from(count) << 40, 48)
            }
            ToGateway::Frame(cell, bytes) | ToGateway::Snapshot(cell, bytes) => {
                write_cell(writer, if matches!(self, ToGateway::Frame(..)) { 1 } else { 2 }, cell);
                writer.put_bytes(bytes);
            }
            ToGateway::Viewpoint(connection, viewpoint) => {
                write_connection(writer, 3, connection);
                writer.put(u64::from(viewpoint.instance) | u64::from(viewpoint.view_m) << 32, 48);
                writer.put_varint(viewpoint.team);
                viewpoint.phase.write(writer);
                viewpoint.progress.write(writer);
                for metres in viewpoint.state.anchor_m() {
                    writer.put_sized(metres);
                }
                viewpoint.state.write(writer);
            }
            ToGateway::Admit(connection, avatar, posted) => {
                write_connection(writer, 4, connection);
                writer.put_varint(avatar.0);
                writer.put_varint(posted);
            }
            ToGateway::Departed(connection, SimId { number, node }) => {
                write_connection(writer, 8, connection);
                writer.put_varint(number.into());
                writer.put_varint(node.0.into());
            }
            ToGateway::Arrived(connection, hop) => {
                write_connection(writer, 9, connection);
                writer.put_varint(hop);
            }
            ToGateway::Checkpoint(connection, bytes) => {
                write_connection(writer, 10, connection);
                writer.put_bytes(bytes);
            }
            ToGateway::Control(connection, bytes) | ToGateway::Close(connection, bytes) => {
                let kind = if matches!(self, ToGateway::Control(..)) { 5 } else { 6 };
                write_connection(writer, kind, connection);
                writer.put_bytes(bytes);
            }
            ToGateway::Cover(bytes) => {
                writer.put(11, 8);
                writer.put_bytes(bytes);
            }
            ToGateway::Announce(edition, bytes) => {
                writer.put(7, 8);
                writer.put_varint(edition.into());
                writer.put_bytes(bytes);
            }
        }
    }

    #[inline]
    fn read(reader: &mut BitReader<'a>) -> Result<Self, Malformed> {
        Ok(match reader.get(8)? {
            0 => ToGateway::Tick(Tick(reader.get(32)? as u32), reader.get(8)? as u8),
            1 => ToGateway::Frame(read_cell(reader)?, reader.bytes()?),
            2 => ToGateway::Snapshot(read_cell(reader)?, reader.bytes()?),
            3 => {
                let connection = read_connection(reader)?;
                let (instance, view_m) = (reader.get(32)? as u32, reader.get(16)? as u16);
                let (team, phase) = (reader.varint()?, Phase::read(reader)?);
                let progress = Progress::read(reader)?;
                let anchor_m = [reader.sized()?, reader.sized()?];
                let state = MotorState::read(reader, anchor_m)?;
                let viewpoint = Viewpoint { instance, view_m, team, phase, progress, state };
                ToGateway::Viewpoint(connection, viewpoint)
            }
            4 => ToGateway::Admit(
                read_connection(reader)?,
                EntityId(reader.varint()?),
                reader.varint()?,
            ),
            5 => ToGateway::Control(read_connection(reader)?, reader.bytes()?),
            6 => ToGateway::Close(read_connection(reader)?, reader.bytes()?),
            7 => ToGateway::Announce(reader.varint()?, reader.bytes()?),
            8 => ToGateway::Departed(
                read_connection(reader)?,
                SimId { number: reader.varint()?, node: NodeId(reader.varint()?) },
            ),
            9 => ToGateway::Arrived(read_connection(reader)?, reader.varint()?),
            10 => ToGateway::Checkpoint(read_connection(reader)?, reader.bytes()?),
            11 => ToGateway::Cover(reader.bytes()?),
            _ => return Err(UNKNOWN_ENTRY),
        })
    }
}

/// The tick whose state a message to a gateway holds. The bus may drop such a one.
pub fn tick_of(message: &[u8]) -> Option<Tick> {
    let [BUS_VERSION, 0, rest @ ..] = message else { return None };
    Some(Tick(u32::from_le_bytes(*rest.first_chunk()?)))
}

const UNKNOWN_ENTRY: Malformed = Malformed("unknown entry on the bus");

#[inline]
fn write_connection(writer: &mut BitWriter, kind: u64, connection: ConnectionId) {
    writer
        .put(kind | u64::from(connection.index) << 8 | u64::from(connection.generation) << 24, 40);
}

#[inline]
fn read_connection(reader: &mut BitReader) -> Result<ConnectionId, Malformed> {
    let bits = reader.get(32)?;
    Ok(ConnectionId { index: bits as u16, generation: (bits >> 16) as u16 })
}

fn write_cell(writer: &mut BitWriter, kind: u64, cell: CellKey) {
    writer.put(kind, 8);
    writer.put_varint(cell.instance.into());
    writer.put_sized(cell.x);
    writer.put_sized(cell.z);
}

fn read_cell(reader: &mut BitReader) -> Result<CellKey, Malformed> {
    Ok(CellKey { instance: reader.varint()?, x: reader.sized()?, z: reader.sized()? })
}
