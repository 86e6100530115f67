//! Images and sounds.

use throng_formats::{Image, Sound};

use crate::folder::damaged;

const JPEG: &[u8] = include_bytes!("orange.jpg");

fn wav() -> Vec<u8> {
    let format = b"fmt \x10\0\0\0\x01\0\x01\0\x64\0\0\0\xc8\0\0\0\x02\0\x10\0";
    [&b"RIFF\0\0\0\0WAVELIST\x01\0\0\0x\0"[..], format, b"data\x64\0\0\0", &[0; 100]].concat()
}

fn ogg(header: &[u8], samples: i64) -> Vec<u8> {
    let page = |samples: i64, body: &[u8]| {
        [&b"OggS\0\0"[..], &samples.to_le_bytes(), &[0; 12], &[1, body.len() as u8], body].concat()
    };
    [page(0, header), page(samples, b"sound"), page(-1, b"")].concat()
}

fn mp3() -> Vec<u8> {
    let frame = [&[0xff, 0xfb, 0x14, 0][..], &[0; 92]].concat();
    [&b"ID3\x04\0\0\0\0\0\x02hi"[..], &frame.repeat(10), b"TAG"].concat()
}

#[test]
fn an_image_survives_being_written_and_its_clear_pixels_have_no_colour() {
    let image = Image { width: 2, height: 1, rgba: vec![200, 100, 50, 255, 0, 0, 255, 0] };
    assert_eq!(Image::read("a.png", &image.to_png()).unwrap(), image);
    assert_eq!(image.mean_colour(), "#c86432");
}

#[test]
fn a_jpeg_is_read_whatever_its_name() {
    let image = Image::read("a.png", JPEG).unwrap();
    assert_eq!((image.width, image.height, image.rgba.len()), (8, 8, 256));
    assert!(image.rgba.iter().zip([200, 100, 50, 255]).all(|(it, due)| it.abs_diff(due) < 3));
}

#[test]
fn an_image_that_is_too_large_or_of_another_format_is_refused() {
    let wide = Image { width: 8193, height: 1, rgba: vec![0; 8193 * 4] }.to_png();
    assert_eq!(Image::read("a.png", &wide).unwrap_err().cause, "the image is 8193 by 1 pixels");
    let error = Image::read("a.png", b"GIF89a").unwrap_err();
    assert_eq!(error.to_string(), "a.png: this is not a PNG or JPEG image");
}

#[test]
fn a_sound_gives_its_format_and_length() {
    let vorbis = ogg(b"\x01vorbis\0\0\0\0\x01\x40\x1f\0\0", 16_000);
    let opus = ogg(b"OpusHead\x01\x01\x38\x01", 72_312);
    let sounds = [
        (wav(), "WAV", 0.5),
        (vorbis, "Ogg Vorbis", 2.0),
        (opus, "Ogg Opus", 1.5),
        (mp3(), "MP3", 0.24),
    ];
    for (bytes, format, seconds) in sounds {
        let sound = Sound::read("a", &bytes).unwrap();
        assert!(sound.format == format && (sound.seconds - seconds).abs() < 1e-9, "{sound:?}");
    }
    for bytes in [&ogg(b"\x80theora", 9)[..], JPEG, b"", b"RIFF\0\0\0\0WEBP"] {
        assert!(Sound::read("a", bytes).is_err());
    }
}

#[test]
fn damaged_images_and_sounds_are_refused_or_read_whole() {
    let png = Image { width: 2, height: 2, rgba: vec![7; 16] }.to_png();
    for image in damaged(&png).chain(damaged(JPEG)).flat_map(|it| Image::read("a", &it)) {
        assert_eq!(image.rgba.len(), (image.width * image.height * 4) as usize);
    }
    for bytes in [wav(), mp3(), ogg(b"OpusHead\x01\x01\x38\x01", 999)] {
        assert!(damaged(&bytes).flat_map(|it| Sound::read("a", &it)).all(|it| it.seconds > 0.0));
    }
}
