//! Loads changed records into Millbrook, as a save of the same content and of other content, and plays on.
//!
//! The library skips the checksum under `cfg(fuzzing)`.
#![no_main]

use std::sync::LazyLock;

use townclock::script::run_line;
use townclock::tools::{RandomPlay, show_save};
use townclock::{Observer, Town};
use townclock_fuzz::{MILLBROOK, cbor, mutate, play_a_day, replace};

/// The magic, the version and the content hash. The records' length follows.
const HEAD: usize = 20;
const WORD: usize = 8;

static NEW_GAME: LazyLock<Vec<u8>> = LazyLock::new(|| Town::new(MILLBROOK.clone()).unwrap().save());

thread_local! {
    /// Clones of it share its warm route caches.
    static TOWN: Town = {
        let mut town = Town::new(MILLBROOK.clone()).unwrap();
        town.observe("camera", Observer::of("town")).unwrap();
        town
    };
}

libfuzzer_sys::fuzz_target!(|records: &[u8]| {
    let length = (records.len() as u64).to_le_bytes();
    let mut save = [&NEW_GAME[..HEAD], &length, records, &[0; WORD]].concat();
    if show_save(&save).is_ok() {
        load_and_play(&save);
        save[HEAD - 1] ^= 1;
        load_and_play(&save);
    }
});

fn load_and_play(save: &[u8]) {
    let mut town = TOWN.with(Town::clone);
    if town.load(save).is_err() {
        assert!(town.save() == *NEW_GAME, "a refused load changed the town");
        return;
    }
    let play = RandomPlay::new(&town, save.len() as u64).without(&["jump", "advance", "save", "load"]);
    play.take(2).for_each(|line| drop(run_line(&mut town, &line)));
    play_a_day(&mut town);
    town.load(&town.save()).expect("a town cannot load its own save");
}

fn real_records(seed: u64) -> Vec<u8> {
    let mut town = TOWN.with(Town::clone);
    RandomPlay::new(&town, seed).take(seed as usize % 61).for_each(|line| drop(run_line(&mut town, &line)));
    let save = town.save();
    save[HEAD + WORD..save.len() - WORD].to_vec()
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    match cbor::mutate(&data[..size], &mut rng).filter(|_| size > 100 && !seed.is_multiple_of(5)) {
        Some(records) => replace(data, most, &records),
        None => mutate(data, size, most, seed, real_records),
    }
});
