//! Prints, as JSON, what the Rust client makes of seeded inputs. The TypeScript SDK's tests give
//! it the same inputs and demand the same bits.

mod codec;
mod controls;
mod extras;
mod geometry;
mod land;
mod packets;
mod player;
mod random;
mod referee;
mod runs;
mod schema;
mod solids;
mod stage;
mod text;
mod transcript;
mod values;

use std::io::{self, BufWriter, Write};

use fastrand::Rng;
use serde_json::json;

fn main() -> io::Result<()> {
    let rng = &mut Rng::with_seed(1);
    let vectors = json!({
        "bits": codec::bits(rng),
        "acks": codec::acks(rng),
        "inputPackets": codec::input_packets(rng),
        "statePackets": packets::state_packets(rng),
        "values": values::values(rng),
        "clientControls": controls::client_controls(),
        "requests": controls::requests(rng),
        "serverControls": controls::server_controls(),
        "yaws": geometry::yaws(rng),
        "terrains": geometry::terrains(rng),
        "solids": solids::solids(rng),
        "scenes": solids::scenes(rng),
        "runs": runs::runs(rng),
        "reckonings": geometry::reckonings(rng),
        "transcripts": transcript::transcripts(rng),
        "land": land::land(rng),
    });
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &vectors)?;
    out.flush()
}
