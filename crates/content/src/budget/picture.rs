//! Draws a map of each measure over the shaded land, with the regions' rims and the worst place.

use std::f64::consts::TAU;

use throng_wire::content::Bounds;

use super::{Amounts, GRID, MEASURES, Worst};
use crate::{
    World,
    picture::{Canvas, Colour, along},
};

const MAP: i32 = 7 * GRID as i32;
const MARGIN: i32 = 24;
const PANEL: [i32; 2] = [MAP + MARGIN, MAP + 116];
const PAPER: Colour = [24, 26, 32];
const INK: Colour = [232, 232, 226];
const OVER: Colour = [255, 72, 60];
/// From the least to the most.
const RAMP: [Colour; 4] = [[44, 62, 122], [44, 140, 140], [140, 198, 90], [250, 226, 80]];

fn number(value: f64) -> String {
    if value.fract() == 0.0 || value >= 100.0 {
        format!("{value:.0}")
    } else {
        format!("{value:.2}")
    }
}

pub fn draw(world: &World, bounds: Bounds, totals: &[Amounts], worst: &[Worst; 4]) -> Vec<u8> {
    let mut canvas =
        Canvas::new((2 * PANEL[0] + MARGIN) as u32, (2 * PANEL[1] + 2 * MARGIN) as u32, PAPER);
    let (pixel_m, half) = ((bounds.0[2] - bounds.0[0]) / f64::from(MAP), MAP / 2);
    let height_m = |[x, z]: [i32; 2]| {
        world.terrain.height_m(
            bounds.0[0] + f64::from(2 * x) * pixel_m,
            bounds.0[1] + f64::from(2 * z) * pixel_m,
        )
    };
    let shade = |at @ [x, z]: [i32; 2]| {
        (0.9 + 0.3 * (height_m([x + 1, z + 1]) - height_m(at)) / pixel_m).clamp(0.6, 1.1)
    };
    let shades: Vec<_> =
        (0..half * half).map(|index| shade([index % half, index / half])).collect();
    for (measure, worst) in worst.iter().enumerate() {
        let [left, top] =
            [MARGIN + measure as i32 % 2 * PANEL[0], MARGIN + measure as i32 / 2 * PANEL[1] + 46];
        let least = totals.iter().map(|it| it[measure]).fold(worst.value, f64::min);
        let is_over = |value: f64| worst.limit.is_some_and(|limit| value > limit);
        for (index, shade) in (0..).zip(&shades) {
            let [x, z] = [index % half * 2, index / half * 2];
            let value = totals
                [(z * GRID as i32 / MAP) as usize * GRID + (x * GRID as i32 / MAP) as usize]
                [measure];
            let colour = if is_over(value) {
                OVER
            } else {
                along(&RAMP, (value - least) / (worst.value - least).max(1e-9))
            };
            canvas.fill(
                [left + x, top + z],
                [2, 2],
                colour.map(|it| (f64::from(it) * shade) as u8),
            );
        }
        let mut ring = |at: [f64; 2], radius: f64, width: i32, colour: Colour| {
            let dots = (TAU * radius).min(8000.0) as u32;
            for (sin, cos) in
                (0..dots).map(|dot| (TAU * f64::from(dot) / f64::from(dots)).sin_cos())
            {
                let [x, z] = [(0, cos), (1, sin)].map(|(axis, way)| {
                    ((at[axis] - bounds.0[axis]) / pixel_m + way * radius) as i32
                });
                if (0..MAP).contains(&x) && (0..MAP).contains(&z) {
                    canvas.fill([left + x, top + z], [width; 2], colour);
                }
            }
        };
        for it in &world.code.content.geography.regions {
            ring(it.at, it.radius_m / pixel_m, 1, [200, 204, 214]);
        }
        for (radius, colour) in [(9.0, PAPER), (7.0, INK), (5.0, PAPER)] {
            ring(worst.at, radius, 2, colour);
        }
        let limit = worst.limit.map_or(String::new(), |limit| format!(" of {}", number(limit)));
        canvas.write(
            [left, top - 46],
            &format!("{}: {}{limit}", MEASURES[measure], number(worst.value)),
            if is_over(worst.value) { OVER } else { INK },
        );
        canvas.write(
            [left, top - 24],
            &format!("worst at {:.0}, {:.0}", worst.at[0], worst.at[1]),
            INK,
        );
        (0..MAP).for_each(|x| {
            canvas.fill(
                [left + x, top + MAP + 8],
                [1, 10],
                along(&RAMP, f64::from(x) / f64::from(MAP)),
            )
        });
        let most = number(worst.value);
        canvas.write([left, top + MAP + 24], &number(least), INK);
        canvas.write(
            [left + MAP - most.len() as i32 * Canvas::SIGN_WIDTH, top + MAP + 24],
            &most,
            INK,
        );
    }
    let Bounds([min_x, min_z, max_x, max_z]) = bounds;
    let span = format!("x {min_x:.0} to {max_x:.0} across, z {min_z:.0} to {max_z:.0} down");
    let caption = format!("{span}. Red is over the limit.");
    canvas.write([MARGIN, 2 * PANEL[1] + MARGIN - 8], &caption, INK);
    canvas.to_png()
}
