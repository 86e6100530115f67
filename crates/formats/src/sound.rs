//! A sound's format and length, from its headers. Browsers do the decoding.

use crate::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub format: &'static str,
    pub seconds: f64,
}

impl Sound {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Sound, Error> {
        let (sound, cause) = match bytes.first_chunk() {
            Some(b"RIFF") => (read_wav(bytes), "the WAV file is damaged or empty"),
            Some(b"OggS") => (read_ogg(bytes), "the Ogg file holds no Vorbis or Opus sound"),
            _ => (read_mp3(bytes), "this is not a WAV, Ogg or MP3 sound"),
        };
        sound.filter(|sound| sound.seconds.is_finite() && sound.seconds > 0.0).ok_or_else(|| {
            Error::new(path, cause).help("export it as WAV, Ogg Vorbis, Ogg Opus or MP3")
        })
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn read_wav(bytes: &[u8]) -> Option<Sound> {
    let mut rest = bytes.get(8..)?.strip_prefix(b"WAVE")?;
    let mut bytes_per_second = None;
    loop {
        let length = u32::from_le_bytes(field(rest, 4)?) as usize;
        let body = &rest[8..];
        match &rest[..4] {
            b"fmt " => bytes_per_second = Some(u32::from_le_bytes(field(body, 8)?)),
            // A recorder that writes to a pipe cannot know the length, and gives the most.
            b"data" => {
                let seconds = length.min(body.len()) as f64 / f64::from(bytes_per_second?);
                return Some(Sound { format: "WAV", seconds });
            }
            _ => {}
        }
        rest = body.get(length.next_multiple_of(2)..)?;
    }
}

struct Page<'a> {
    stream: [u8; 4],
    /// Samples up to its end, or -1 if no packet ends in it.
    samples: i64,
    body: &'a [u8],
}

fn take_page<'a>(bytes: &mut &'a [u8]) -> Option<Page<'a>> {
    let (header, rest) = bytes.split_at_checked(27).filter(|_| bytes.starts_with(b"OggS"))?;
    let (lengths, rest) = rest.split_at_checked(header[26].into())?;
    let (body, rest) = rest.split_at_checked(lengths.iter().map(|it| usize::from(*it)).sum())?;
    *bytes = rest;
    Some(Page { stream: field(header, 14)?, samples: i64::from_le_bytes(field(header, 6)?), body })
}

fn read_ogg(mut bytes: &[u8]) -> Option<Sound> {
    let first = take_page(&mut bytes)?;
    let (format, rate_hz, skipped) = if first.body.starts_with(b"\x01vorbis") {
        ("Ogg Vorbis", u32::from_le_bytes(field(first.body, 12)?), 0)
    } else if first.body.starts_with(b"OpusHead") {
        ("Ogg Opus", 48_000, u16::from_le_bytes(field(first.body, 10)?))
    } else {
        return None;
    };
    let pages = std::iter::from_fn(|| take_page(&mut bytes));
    let samples = pages.filter(|page| page.stream == first.stream).map(|it| it.samples).max()?;
    Some(Sound { format, seconds: (samples as f64 - f64::from(skipped)) / f64::from(rate_hz) })
}

fn read_mp3(mut bytes: &[u8]) -> Option<Sound> {
    while bytes.starts_with(b"ID3") {
        let [flags, length @ ..] = field::<5>(bytes, 5)?;
        let length = length.iter().fold(0, |sum, part| sum << 7 | usize::from(part & 0x7f));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        bytes = bytes.get(10 + length + footer..)?;
    }
    // Some taggers pad beyond the length that they give.
    bytes = &bytes[bytes.iter().position(|byte| *byte != 0)?..];
    let (mut frames, mut seconds) = (0, 0.0);
    while let Some((length, frame_seconds)) = mp3_frame(bytes) {
        (frames, seconds) = (frames + 1, seconds + frame_seconds);
        bytes = bytes.get(length..).unwrap_or_default();
    }
    // One header is too few bits to tell a sound from chance.
    (frames >= 2).then_some(Sound { format: "MP3", seconds })
}

/// The bytes and the seconds of the Layer III frame that `bytes` starts with.
fn mp3_frame(bytes: &[u8]) -> Option<(usize, f64)> {
    const MPEG_1_KBPS: [usize; 14] =
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG_2_KBPS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let [sync, version, rates] = field(bytes, 0)?;
    let (kbps, samples, slowing) = match (sync, version & 0xfe) {
        (0xff, 0xfa) => (MPEG_1_KBPS, 1152, 1),
        (0xff, 0xf2) => (MPEG_2_KBPS, 576, 2),
        (0xff, 0xe2) => (MPEG_2_KBPS, 576, 4),
        _ => return None,
    };
    let kbps = kbps.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate_hz = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / slowing;
    let length = samples * kbps * 125 / rate_hz + usize::from(rates >> 1 & 1);
    Some((length, samples as f64 / rate_hz as f64))
}
