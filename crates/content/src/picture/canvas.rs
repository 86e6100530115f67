//! A picture to draw on, with capital letters of five dots by seven.

use throng_formats::Image;

pub type Colour = [u8; 3];

const SIGNS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,-:";
/// Row by row from the top, with the first dot in the highest bit.
const DOTS: [u64; 40] = [
    0x3a31fc631,
    0x7a31f463e,
    0x3a308422e,
    0x7a318c63e,
    0x7e10f421f,
    0x7e10f4210,
    0x3a30bc62e,
    0x4631fc631,
    0x38842108e,
    0x1c4210a4c,
    0x4654c5251,
    0x42108421f,
    0x4775ac631,
    0x47359c631,
    0x3a318c62e,
    0x7a31f4210,
    0x3a318d64d,
    0x7a31f5251,
    0x3e107043e,
    0x7c8421084,
    0x46318c62e,
    0x46318c544,
    0x4631ad771,
    0x462a22a31,
    0x462a21084,
    0x7c222221f,
    0x3a33ae62e,
    0x11842108e,
    0x3a213221f,
    0x78217043e,
    0x08ca97c42,
    0x7e1e0862e,
    0x3a10f462e,
    0x7c2221108,
    0x3a317462e,
    0x3a317842e,
    0x0000000c6,
    0x000001844,
    0x000070000,
    0x00c6018c0,
];
/// Each dot is this many pixels wide.
const DOT: i32 = 2;

pub struct Canvas(Image);

impl Canvas {
    pub const SIGN_WIDTH: i32 = 6 * DOT;

    pub fn new(width: u32, height: u32, [red, green, blue]: Colour) -> Canvas {
        Canvas(Image {
            width,
            height,
            rgba: [red, green, blue, 255].repeat((width * height) as usize),
        })
    }

    pub fn fill(&mut self, [left, top]: [i32; 2], [width, height]: [i32; 2], colour: Colour) {
        let (columns, rows) = (
            left.max(0)..(left + width).min(self.0.width as i32),
            top.max(0)..(top + height).min(self.0.height as i32),
        );
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            self.0.rgba[4 * (y * self.0.width as i32 + x) as usize..][..3].copy_from_slice(&colour);
        }
    }

    pub fn colour_at(&self, [x, y]: [i32; 2]) -> Colour {
        self.0.rgba[4 * (y * self.0.width as i32 + x) as usize..]
            .first_chunk()
            .copied()
            .unwrap_or_default()
    }

    /// A sign that it does not have is left blank.
    pub fn write(&mut self, [left, top]: [i32; 2], text: &str, colour: Colour) {
        for (place, sign) in (0..).zip(text.chars()) {
            let dots = SIGNS.find(sign.to_ascii_uppercase()).map_or(0, |index| DOTS[index]);
            for dot in (0..35).filter(|dot| dots >> (34 - dot) & 1 == 1) {
                self.fill(
                    [left + place * Canvas::SIGN_WIDTH + dot % 5 * DOT, top + dot / 5 * DOT],
                    [DOT; 2],
                    colour,
                );
            }
        }
    }

    pub fn to_png(&self) -> Vec<u8> {
        self.0.to_png()
    }
}
