//! What the fuzz targets share. Each target makes its own first inputs, so none needs a corpus.

pub mod cbor;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use townclock::{Content, Town};

pub static MILLBROOK: LazyLock<Arc<Content>> = LazyLock::new(|| {
    Content::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/millbrook")).unwrap().into()
});

/// Mutates the bytes, but while they are few, and now and then, starts afresh from `sample`.
pub fn mutate(
    data: &mut [u8],
    size: usize,
    most: usize,
    seed: u32,
    sample: impl Fn(u64) -> Vec<u8>,
) -> usize {
    if size < 16 || seed.is_multiple_of(400) {
        return replace(data, most, &sample(seed.into()));
    }
    libfuzzer_sys::fuzzer_mutate(data, size, most)
}

/// Puts as much of `bytes` in place as fits, and gives that length.
pub fn replace(data: &mut [u8], most: usize, bytes: &[u8]) -> usize {
    let size = bytes.len().min(most).min(data.len());
    data[..size].copy_from_slice(&bytes[..size]);
    size
}

/// Reads `town.json`, and shows its issues or plays its first day.
pub fn read_and_play(files: &[(&str, &[u8])]) {
    match Content::read(&BTreeMap::from_iter(files.iter().copied()), "town.json") {
        Ok(content) => Town::new(content).into_iter().for_each(|mut town| play_a_day(&mut town)),
        Err(issues) => assert!(!issues.to_string().is_empty()),
    }
}

/// Asks about everyone, before and after a day passes.
pub fn play_a_day(town: &mut Town) {
    look_at_everyone(town);
    // Refused on the calendar's last day.
    _ = town.advance(town.now().plus_minutes(1_440));
    look_at_everyone(town);
}

fn look_at_everyone(town: &mut Town) {
    town.take_events().for_each(drop);
    town.entities().for_each(|id| assert!(town.status(id).is_ok()));
    for npc in town.npcs() {
        town.day(npc).unwrap().for_each(|step| drop(step.route()));
    }
}

/// A target that reads its input as `path`, beside `town.json` and the other files. Paths of files and
/// samples are relative to the repository.
#[macro_export]
macro_rules! file_target {
    ($path:literal, samples: [$($sample:literal),+], beside: [$($name:literal: $bytes:expr),*]) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| {
            $crate::read_and_play(&[$(($name, &$bytes[..]),)* ($path, data)]);
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            let samples: &[&[u8]] = &[$(include_bytes!(concat!("../../", $sample))),+];
            $crate::mutate(data, size, most, seed, |seed| fastrand::Rng::with_seed(seed).choice(samples).unwrap().to_vec())
        });
    };
}
