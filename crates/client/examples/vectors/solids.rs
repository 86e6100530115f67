//! Vectors for solids and scenes: footprints, and where rays end.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_space::{Contact, Ray, Scene, Solid, Vec3, yaw};
use throng_wire::{
    EntityId,
    look::{Collider, Piece},
};

use crate::{random, text};

pub fn solids(rng: &mut Rng) -> Json {
    let case = |index: usize| {
        let [x, z] = random::PLACES_M[index % 3];
        let piece = random::piece(rng, Vec3::new(x, 2.0, z));
        let solid = Solid::of_piece(&piece);
        let probe = |probe: usize| {
            let (from, to) = line(rng, &solid);
            let from = if probe == 0 { solid.middle() } else { from };
            let (ray, print) = (Ray::between(from, to), solid.footprint(from.x, from.z));
            let tilt = [(); 4].map(|()| if probe == 1 { 0.0 } else { random::within(rng, 1.0) });
            let [out_x, out_z] = print.outward;
            json!({
                "line": [text::vector(from), text::vector(to)],
                "footprint": text::floats([print.gap_m, out_x, out_z, print.top_m]),
                "contact": solid.strike(&ray).map(contact_json),
                "tilt": text::floats(tilt),
                "tilted": solid.strike_tilted(&ray, tilt).map(contact_json),
            })
        };
        json!({ "piece": piece, "probes": Vec::from_iter((0..30).map(probe)) })
    };
    (0..200).map(case).collect()
}

/// Rays through scenes in which static entities come, move and go.
pub fn scenes(rng: &mut Rng) -> Json {
    let case = |index: usize| {
        let terrain = random::ground(rng, random::PLACES_M[index % 3], index.is_multiple_of(2));
        let scenery = random::scenery(rng, &terrain, if index == 0 { 0 } else { 25 });
        let mut scene = Scene::new(terrain.clone(), &scenery);
        let probe = |_| {
            let change = change_static(rng, &mut scene);
            let mut end = || random::spot(rng, &terrain).raised(rng.f64() * 5.0 - 0.2);
            let (from, to) = (end(), end());
            let to = match rng.u8(..8) {
                0 => Vec3 { x: from.x, ..to },
                1 => from.raised(random::within(rng, 9.0)),
                2 => from + yaw::direction(rng.u16(..), rng.i16(-300..2000)) * 9000.0,
                _ => to,
            };
            json!({
                "change": change,
                "line": [text::vector(from), text::vector(to)],
                "contact": scene.strike(&Ray::between(from, to), |_| false).map(contact_json),
            })
        };
        let probes = Vec::from_iter((0..500).map(probe));
        json!({ "terrain": hex::encode(terrain.to_bytes()), "scenery": scenery, "probes": probes })
    };
    (0..9).map(case).collect()
}

/// Puts one of a few static entities somewhere, or takes it out.
pub fn change_static(rng: &mut Rng, scene: &mut Scene) -> Json {
    let (id, at) = (EntityId((1 << 63) + rng.u64(..8)), random::spot(rng, scene.terrain()));
    let piece = (rng.u8(..4) > 0).then(|| random::piece(rng, at));
    let solid =
        |it: &Piece| Solid::new(Collider::new(it.shape, it.size), at, yaw::from_radians(it.yaw));
    scene.set(id, piece.as_ref().map(solid));
    json!([id, piece])
}

/// Some run along an axis, and some have no length.
fn line(rng: &mut Rng, solid: &Solid) -> (Vec3, Vec3) {
    let from = solid.middle() + random::vector(rng, 4.0);
    let to = match rng.u8(..12) {
        0 => from,
        1 => from.raised(random::within(rng, 9.0)),
        2 => Vec3 { x: solid.at.x, ..from },
        _ => solid.middle() + random::vector(rng, 2.0),
    };
    (from, to)
}

pub fn contact_json(contact: Contact) -> Json {
    json!([text::floats([contact.distance_m]), contact.entity])
}
