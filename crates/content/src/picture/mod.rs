//! Pictures of a world from above: its shaded land and water, and what is built on it.

mod canvas;

use throng_space::{Terrain, tile::STEPS_PER_M};
use throng_wire::{
    content::Bounds,
    look::{Form, Piece, Substance},
};

pub use self::canvas::{Canvas, Colour};
use crate::{Content, Land};

const BEYOND: Colour = [24, 26, 32];
const GRASS: Colour = [104, 142, 78];
const ROCK: Colour = [134, 130, 124];
const SHALLOWS: Colour = [82, 140, 172];
const DEEP: Colour = [38, 78, 128];
const BUILT: Colour = [176, 168, 156];
const DEEP_M: f64 = 12.0;
/// A model's own size is not known here.
const MODEL_M: f64 = 4.0;

/// From `from` at 0 to `to` at 1.
pub fn between(from: Colour, to: Colour, share: f64) -> Colour {
    let share = share.clamp(0.0, 1.0);
    [0, 1, 2]
        .map(|it| (f64::from(from[it]) + (f64::from(to[it]) - f64::from(from[it])) * share) as u8)
}

/// The colour at some share of the way along a ramp.
pub fn along(ramp: &[Colour], share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (ramp.len() - 1) as f64;
    let index = (place as usize).min(ramp.len() - 2);
    between(ramp[index], ramp[index + 1], place - index as f64)
}

fn colour_of(text: &str) -> Option<Colour> {
    hex::decode(text.strip_prefix('#')?).ok()?.try_into().ok()
}

/// A square picture of some bounds, with x to the right and z downwards. Endless land is as it is planned.
pub fn from_above(
    terrain: &Terrain,
    content: &Content,
    scenery: &[Piece],
    bounds: Bounds,
    side: u32,
) -> Canvas {
    let pixel_m = [0, 1].map(|axis| (bounds.0[axis + 2] - bounds.0[axis]) / f64::from(side));
    let ground: Box<dyn Fn([f64; 2]) -> Option<Ground>> = match &content.land {
        Some(land) => Box::new(endless(land, bounds, side)),
        None => Box::new(move |at| bounded(terrain, at, pixel_m[0].max(0.5))),
    };
    let water_m = content.land.as_ref().and_then(|land| land.info.water_m);
    let mut canvas = Canvas::new(side, side, BEYOND);
    for at in (0..side as i32).flat_map(|z| (0..side as i32).map(move |x| [x, z])) {
        let metres =
            [0, 1].map(|axis| bounds.0[axis] + (f64::from(at[axis]) + 0.5) * pixel_m[axis]);
        let Some(Ground { height_m, rise, colour }) = ground(metres) else { continue };
        let light = (0.95 + 0.55 * (rise[0] + rise[1])).clamp(0.55, 1.25);
        let colour = match water_m.filter(|water_m| height_m < *water_m) {
            Some(water_m) => between(SHALLOWS, DEEP, (water_m - height_m) / DEEP_M),
            None => colour.map(|it| (f64::from(it) * light) as u8),
        };
        canvas.fill(at, [1, 1], colour);
    }
    let zones = content.geography.zones.iter().zip(&content.drafts);
    let zones = zones
        .filter(|(plan, _)| plan.is_loaded && plan.bounds.meets(bounds))
        .map(|(_, it)| &it[0].document);
    let mut pieces: Vec<_> =
        scenery.iter().chain(zones.clone().flat_map(|it| &it.pieces)).cloned().collect();
    pieces.extend(zones.flat_map(|it| &it.models).filter(|it| it.solid).map(|model| {
        let mut piece = Piece::new(Form::Box, model.at, [MODEL_M * model.scale; 3].into());
        piece.yaw = model.yaw;
        piece
    }));
    pieces.retain(|piece| piece.kind != Substance::Decor);
    pieces.sort_by(|a, b| (a.at.y + a.size.y).total_cmp(&(b.at.y + b.size.y)));
    for piece in &pieces {
        draw_piece(&mut canvas, piece, bounds, side);
    }
    canvas
}

struct Ground {
    height_m: f64,
    /// Along x and z, for each metre.
    rise: [f64; 2],
    colour: Colour,
}

fn bounded(terrain: &Terrain, at @ [x, z]: [f64; 2], run_m: f64) -> Option<Ground> {
    let is_on =
        (0..2).all(|axis| (terrain.min_m()[axis]..=terrain.max_m()[axis]).contains(&at[axis]));
    let height_m = is_on.then(|| terrain.height_m(x, z))?;
    let rise = [terrain.height_m(x + run_m, z), terrain.height_m(x, z + run_m)]
        .map(|it| (it - height_m) / run_m);
    Some(Ground {
        height_m,
        rise,
        colour: between(GRASS, ROCK, (rise[0].hypot(rise[1]) - 0.4) / 0.5),
    })
}

fn endless(land: &Land, bounds: Bounds, side: u32) -> impl Fn([f64; 2]) -> Option<Ground> {
    let (tile, corner_m, step_m) = land.overview(bounds, side);
    let textures: Vec<_> =
        land.info.textures.iter().map(|it| colour_of(&it.colour).unwrap_or(GRASS)).collect();
    move |at| {
        let [(column, across), (row, down)] = [0, 1].map(|axis| {
            let place = ((at[axis] - corner_m[axis]) / step_m).max(0.0);
            ((place as usize).min(tile.samples - 2), place.fract())
        });
        let first = row * tile.samples + column;
        let corners = [first, first + 1, first + tile.samples, first + tile.samples + 1];
        let weights = [
            (1.0 - across) * (1.0 - down),
            across * (1.0 - down),
            (1.0 - across) * down,
            across * down,
        ];
        let mean = |value: &dyn Fn(usize) -> f64| {
            corners.iter().zip(weights).map(|(at, it)| value(*at) * it).sum::<f64>()
        };
        let height_m =
            |at: usize| f64::from(tile.heights[at.min(tile.heights.len() - 1)]) / STEPS_PER_M;
        let shares = [0, 1, 2, 3].map(|texture| mean(&|at| tile.blends[at][texture].into()));
        let channel = |channel: usize| {
            let sum: f64 = textures
                .iter()
                .zip(shares)
                .map(|(colour, share)| f64::from(colour[channel]) * share)
                .sum();
            (sum / shares.iter().sum::<f64>().max(1.0)) as u8
        };
        Some(Ground {
            height_m: mean(&height_m),
            rise: [1, tile.samples]
                .map(|stride| mean(&|at| height_m(at + stride) - height_m(at)) / step_m),
            colour: [0, 1, 2].map(channel),
        })
    }
}

fn draw_piece(canvas: &mut Canvas, piece: &Piece, Bounds(bounds): Bounds, side: u32) {
    let pixel_m = [0, 1].map(|axis| (bounds[axis + 2] - bounds[axis]) / f64::from(side));
    let (middle, (sin, cos)) = ([piece.at.x, piece.at.z], piece.yaw.sin_cos());
    let is_round = !matches!(piece.shape, Form::Box | Form::Ramp);
    let half_m = [piece.size.x, if is_round { piece.size.x } else { piece.size.z }]
        .map(|it| it.max(pixel_m[0]) / 2.0);
    let [columns, rows] = [0, 1].map(|axis| {
        let pixel =
            |metres: f64| ((metres - bounds[axis]) / pixel_m[axis]).clamp(0.0, side.into()) as i32;
        let reach_m = half_m[0].hypot(half_m[1]) + pixel_m[axis];
        pixel(middle[axis] - reach_m)..pixel(middle[axis] + reach_m)
    });
    let own = piece.colour.as_deref().and_then(colour_of);
    let colour = own.unwrap_or(if piece.kind == Substance::Water { SHALLOWS } else { BUILT });
    for at in rows.flat_map(|z| columns.clone().map(move |x| [x, z])) {
        let [x, z] = [0, 1]
            .map(|axis| bounds[axis] + (f64::from(at[axis]) + 0.5) * pixel_m[axis] - middle[axis]);
        let inside_m = match is_round {
            true => half_m[0] - x.hypot(z),
            false => {
                (half_m[0] - (x * cos - z * sin).abs()).min(half_m[1] - (x * sin + z * cos).abs())
            }
        };
        if inside_m >= 0.0 {
            canvas.fill(
                at,
                [1, 1],
                if inside_m < pixel_m[0] { between(colour, BEYOND, 0.35) } else { colour },
            );
        }
    }
}
