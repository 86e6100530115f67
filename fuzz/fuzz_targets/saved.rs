//! Backups, and the saved values in them: each is restored, audited, and played in.

#![no_main]

use std::{io::Read, sync::LazyLock};

use libfuzzer_sys::fuzz_target;
use throng_fuzz::{Stage, Tape, sow};
use throng_store::{
    Address, Store,
    audit::audit,
    backup::{back_up, is_occupied, restore},
};

const END: &[u8] = b"{\"end\":";
const TICKS: usize = 8;

/// The backup of a short game, and the login of one who played in it.
static GAME: LazyLock<(Vec<u8>, Option<String>)> = LazyLock::new(|| {
    let mut stage = Stage::fresh();
    Tape::record(&mut stage);
    stage.save_all();
    (backup_of(&mut *stage.store), stage.players[1].1.login().map(String::from))
});

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    let Some(mut store) = restored(&seal(input)) else { return };
    let backup = backup_of(&mut *store);
    let mut copy = restored(&backup).expect("a backup can be restored");
    assert!(backup_of(&mut *copy) == backup);
    _ = audit(&mut *store);
    if let Some(mut stage) = Stage::on(store) {
        stage.join("Bo", GAME.1.clone());
        for _ in 0..TICKS {
            stage.tick();
        }
    }
}

fn restored(file: &[u8]) -> Option<Box<dyn Store>> {
    let mut store = Address::Memory.open().unwrap();
    if restore(&mut *store, file, false, || {}).is_ok() {
        return Some(store);
    }
    assert!(!is_occupied(&mut *store).unwrap(), "a restore that fails changes nothing");
    None
}

fn backup_of(store: &mut dyn Store) -> Vec<u8> {
    let mut file = Vec::new();
    back_up(store, &mut file, || {}).unwrap();
    file
}

/// Gives plain text that has no last line the one that counts its records.
fn seal(input: &[u8]) -> Vec<u8> {
    let mut file = input.to_vec();
    if input.starts_with(b"{") && memchr::memmem::find(input, END).is_none() {
        let records = memchr::memchr_iter(b'\n', input).count().saturating_sub(1);
        file.extend_from_slice(END);
        file.extend(format!("{{\"records\":{records}}}}}\n").into_bytes());
    }
    file
}

fn seeds() -> Vec<Vec<u8>> {
    let (packed, mut text) = (GAME.0.clone(), Vec::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut text).unwrap();
    let open = text[..memchr::memmem::rfind(&text, END).unwrap()].to_vec();
    assert!(seal(&open) == text, "`seal` no longer ends a backup as `back_up` does");
    vec![packed, text, open]
}
