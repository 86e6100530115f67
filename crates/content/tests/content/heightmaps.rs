//! Reading heights from images and raw files.

use png::{BitDepth, ColorType};
use throng_content::{ByteOrder, Heightmap, HeightmapOptions, Problem};

use crate::folder::{Folder, assert_near, assert_says, colour_png, grey_png, png};

fn read(name: &str, bytes: &[u8], options: HeightmapOptions) -> Result<Heightmap, Problem> {
    Heightmap::read(&Folder::new().write(name, bytes), &options)
}

fn read_png(bytes: &[u8], encoding: &str) -> Result<Heightmap, Problem> {
    let options = HeightmapOptions { encoding: encoding.parse().ok(), ..Default::default() };
    read("map.png", bytes, options)
}

#[test]
fn grey_reads_the_same_at_every_depth_and_colour_type_with_no_gamma() {
    let images: [(_, _, &[u8]); 7] = [
        (ColorType::Grayscale, BitDepth::Four, &[0x3f]),
        (ColorType::Grayscale, BitDepth::Eight, &[51, 255]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[51, 51, 255, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[51, 0, 255, 9]),
        (ColorType::Rgb, BitDepth::Eight, &[51, 51, 51, 255, 255, 255]),
        (ColorType::Rgba, BitDepth::Eight, &[51, 51, 51, 0, 255, 255, 255, 9]),
        (ColorType::Indexed, BitDepth::Eight, &[1, 0]),
    ];
    for (colour, depth, data) in images {
        let map = read_png(&png([2, 1], colour, depth, data), "").unwrap();
        assert_eq!([0, 1, 2].map(|x| map.sample(x, 0)), [Some(0.2), Some(1.0), None]);
        assert_eq!((map.min(), map.max(), map.in_metres()), (0.2, 1.0, false));
    }
}

#[test]
fn each_encoding_follows_its_formula() {
    for (encoding, pixel, height, in_metres) in [
        ("terrarium", [128, 10, 64], 10.25, true),
        ("terrain-rgb", [1, 135, 5], 10.1, true),
        ("packed-rgb", [64, 128, 0], 0.251953125, false),
        ("luminance", [0, 255, 0], 0.7152, false),
    ] {
        let map = read_png(&colour_png([1, 1], &pixel), encoding).unwrap();
        assert_near(map.min(), height);
        assert_eq!(map.in_metres(), in_metres);
    }
}

#[test]
fn a_colour_image_with_no_encoding_lists_the_choices() {
    let choices = ["terrarium", "terrain-rgb", "packed-rgb", "luminance"];
    let result = read_png(&colour_png([2, 1], &[1, 1, 1, 1, 2, 3]), "");
    assert_says(result.clone(), &choices);
    assert_says(result, &["pixel 1,0", "--encoding", "terrain.encoding"]);
}

#[test]
fn a_colour_encoding_on_a_grey_image_is_an_error() {
    assert_says(read_png(&grey_png([1, 1], &[9]), "terrarium"), &["needs a colour PNG"]);
}

#[test]
fn raw_files_are_square_and_little_endian_unless_told() {
    let bytes = [1, 0, 2, 0, 3, 0, 4, 0];
    let map = read("map.R16", &bytes, HeightmapOptions::default()).unwrap();
    assert_eq!(map.sample(0, 1), Some(3.0 / 65535.0));
    let told = HeightmapOptions { byte_order: ByteOrder::Big, width: Some(4), encoding: None };
    assert_eq!(read("map.raw", &bytes, told).unwrap().sample(2, 0), Some(768.0 / 65535.0));
    assert_says(read("map.raw", &bytes[..4], Default::default()), &["square", "terrain.width"]);
    assert_says(read("map.raw", &bytes[..7], told), &["16-bit"]);
    assert_says(read("map.raw", &bytes, HeightmapOptions { width: Some(0), ..told }), &["rows"]);
}

#[test]
fn formats_are_told_by_their_bytes() {
    assert_says(read_png(b"\xff\xd8\xff\xe0", ""), &["JPEG", "help:"]);
    assert_says(read_png(b"II*\0\x08", ""), &["TIFF"]);
    assert_says(read_png(b"", ""), &["empty"]);
    assert!(read("map.raw", &grey_png([1, 1], &[9]), Default::default()).is_ok());
    assert!(read("map.raw", b"\xff\xd8\xff\xe0abcd", Default::default()).is_ok());
}

#[test]
fn a_png_cut_short_is_an_error() {
    let whole = grey_png([8, 8], &(0..64).collect::<Vec<_>>());
    let trailer_bytes = 24;
    for length in 0..whole.len() - trailer_bytes {
        assert!(read_png(&whole[..length], "").is_err(), "{length}");
    }
}

#[test]
fn the_size_limit_is_checked_from_the_header() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 100_000, 100_000).write_header());
    assert_says(read_png(&header, ""), &["100000 × 100000", "8192"]);
}

#[test]
fn a_palette_that_ends_within_a_colour_is_an_error_in_heightmaps_and_images() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(vec![1; 5]);
    encoder.write_header().unwrap().write_image_data(&[0; 4]).unwrap();
    assert_says(read_png(&bytes, "luminance"), &["its palette has 5 bytes"]);
    let error = throng_formats::Image::read("a.png", &bytes).err().unwrap();
    assert!(format!("{error:?}").contains("its palette has 5 bytes"));
}
