//! Recordings, opened and run. An input is a file, or else its records, which are compressed and hashed here.

#![no_main]

use std::{env, panic, path::Path};

use libfuzzer_sys::fuzz_target;
use throng_content::Problem;
use throng_fuzz::{check_problem, join, read, sow, split, write_scratch};
use throng_server::Replay;
use throng_wire::content::Hash;

/// The magic and the format.
const START: &[u8] = b"THRONGRC\x01\0\0\0";
/// A record's kind and its key, with which a part starts too.
const LABEL_BYTES: usize = 9;
const HEAD_BYTES: usize = LABEL_BYTES + 4 + 8 + 8;
const MAX_TICKS: usize = 30;

fuzz_target!(init: start(), |input: &[u8]| run(input));

/// libFuzzer's hook would abort before a replay could contain its sim's panic. Any other still fails.
fn start() {
    drop(panic::take_hook());
    sow(seeds);
}

fn run(input: &[u8]) {
    let file = if input.starts_with(b"THRONGRC") { input.to_vec() } else { seal(input) };
    let path = write_scratch("input.replay", &file);
    match replay(&path) {
        Ok(outcome) => assert_eq!(replay(&path), Ok(outcome), "a recording runs alike each time"),
        Err(problem) => check_problem(&problem),
    }
}

/// How many ticks ran, and their hash. It goes on past a tick that differs from the record.
fn replay(path: &Path) -> Result<(usize, u64), Problem> {
    let (mut replay, mut ticks) = (Replay::open(path, None, None)?, 0);
    replay.profile()?;
    while ticks < MAX_TICKS && replay.step()?.is_some() {
        ticks += 1;
    }
    Ok((ticks, replay.state_hash))
}

fn seal(input: &[u8]) -> Vec<u8> {
    let mut file = START.to_vec();
    for part in split(input) {
        let Some((label, body)) = part.split_at_checked(LABEL_BYTES) else { continue };
        let (mut head, packed) = (label.to_vec(), lz4_flex::compress_prepend_size(body));
        head.extend((packed.len() as u32).to_le_bytes());
        head.extend(Hash::of(&packed).short().to_le_bytes());
        let hash = Hash::of(&head).short();
        file.extend(head.into_iter().chain(hash.to_le_bytes()).chain(packed));
    }
    file
}

fn unseal(file: &[u8]) -> Vec<u8> {
    let (mut parts, mut rest) = (Vec::new(), &file[START.len()..]);
    while let Some((head, after)) = rest.split_at_checked(HEAD_BYTES) {
        let length = u32::from_le_bytes(head[LABEL_BYTES..][..4].try_into().unwrap());
        let (packed, after) = after.split_at(length as usize);
        let body = lz4_flex::decompress_size_prepended(packed).unwrap();
        parts.push([&head[..LABEL_BYTES], &body[..]].concat());
        rest = after;
    }
    join(&parts)
}

fn seeds() -> Vec<Vec<u8>> {
    let file = read(env::var_os("THRONG_FUZZ_RECORDING").expect("scripts/fuzz makes a recording"));
    let input = unseal(&file);
    let outcome = replay(&write_scratch("input.replay", &seal(&input)));
    assert!(matches!(outcome, Ok((1.., _))), "the seed does not run in this build: {outcome:?}");
    vec![file, input]
}
