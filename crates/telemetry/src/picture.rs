//! Draws a heat map over a picture of the land, with a legend.

use throng_content::picture::{Canvas, Colour, along, between};

use crate::Heat;

/// Of the land's picture.
pub const SIDE: u32 = 768;
const MARGIN: i32 = 24;
const HEAD: i32 = 72;
const FOOT: i32 = 96;
const PAPER: Colour = [24, 26, 32];
const INK: Colour = [232, 232, 226];
const RAMP: [Colour; 5] =
    [[72, 40, 150], [176, 50, 130], [240, 96, 60], [252, 190, 50], [255, 252, 200]];

/// A few events must show beside a thousand, so the scale is by their logarithm.
fn share_of(count: u64, most: u64) -> f64 {
    if most > 1 { (count as f64).ln() / (most as f64).ln() } else { 1.0 }
}

/// `land` is [`SIDE`] pixels wide, and has the same bounds. Gives a PNG.
pub fn draw(heat: &Heat, land: &Canvas, title: &str) -> Vec<u8> {
    let (side, most) = (SIDE as i32, heat.cells.values().copied().max().unwrap_or(0));
    let mut canvas = Canvas::new((side + 2 * MARGIN) as u32, (side + HEAD + FOOT) as u32, PAPER);
    for at @ [x, z] in (0..side).flat_map(|z| (0..side).map(move |x| [x, z])) {
        let [column, row] = at.map(|it| it as u32 * heat.side / SIDE);
        let ground = between(land.colour_at(at), PAPER, 0.35);
        let share = heat.cells.get(&(row * heat.side + column)).map(|count| share_of(*count, most));
        let colour =
            share.map_or(ground, |share| between(ground, along(&RAMP, share), 0.6 + 0.4 * share));
        canvas.fill([MARGIN + x, HEAD + z], [1, 1], colour);
    }
    let ([min_x, min_z, max_x, max_z], shown) = (heat.bounds.0, heat.cells.values().sum::<u64>());
    let off =
        Some(heat.events - shown).filter(|off| *off > 0).map(|off| format!(", {off} off the map"));
    canvas.write([MARGIN, 18], title, INK);
    canvas.write(
        [MARGIN, 44],
        &format!(
            "{} events{}, {} sessions",
            heat.events,
            off.unwrap_or_default(),
            heat.sessions.count()
        ),
        INK,
    );

    let top = HEAD + side + 12;
    (0..side).for_each(|x| {
        canvas.fill([MARGIN + x, top], [1, 12], along(&RAMP, f64::from(x) / f64::from(side)))
    });
    let tens = std::iter::successors(Some(1), |it: &u64| it.checked_mul(10))
        .take_while(|it| share_of(*it, most) < 0.85);
    for count in tens.chain((most > 0).then_some(most)) {
        let (text, x) = (count.to_string(), (share_of(count, most) * f64::from(side - 2)) as i32);
        canvas.fill([MARGIN + x, top + 12], [2, 5], INK);
        canvas.write(
            [MARGIN + x.min(side - text.len() as i32 * Canvas::SIGN_WIDTH), top + 20],
            &text,
            INK,
        );
    }
    let cell_m = (max_x - min_x) / f64::from(heat.side);
    canvas.write([MARGIN, top + 42], &format!("events in each square of {cell_m:.1} m"), INK);
    canvas.write(
        [MARGIN, top + 62],
        &format!("x {min_x:.0} to {max_x:.0} across, z {min_z:.0} to {max_z:.0} down"),
        INK,
    );
    canvas.to_png()
}
