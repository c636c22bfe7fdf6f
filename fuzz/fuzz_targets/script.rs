//! Plays the input as a script in Millbrook.
#![no_main]

use townclock::Town;
use townclock::script::run_line;
use townclock::tools::{RandomPlay, lines};
use townclock_fuzz::{MILLBROOK, mutate};

thread_local! {
    static TOWN: Town = Town::new(MILLBROOK.clone()).unwrap();
}

/// A key may be spelt with escapes, so no line with a `\u` can be trusted to name no file.
fn may_name_a_file(line: &str) -> bool {
    line.to_lowercase().contains("path") || line.contains("\\u")
}

/// Centuries of days are slow to play, but no fault.
fn may_go_far(line: &str) -> bool {
    let has_long_number = line.split(|letter: char| !letter.is_ascii_digit()).any(|digits| digits.len() > 2);
    has_long_number && ["advance", "jump"].iter().any(|op| line.to_lowercase().contains(op))
}

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    let mut town = TOWN.with(Town::clone);
    for line in lines(script, &MILLBROOK).flatten().flatten().filter(|line| !may_name_a_file(line) && !may_go_far(line)) {
        let before = town.hash();
        if run_line(&mut town, &line).is_some_and(|answer| answer.json.starts_with(r#"{"ok":false"#)) {
            assert_eq!(town.hash(), before, "a refused line changed the town: {line}");
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate(data, size, most, seed, |seed| {
        let play = TOWN.with(|town| RandomPlay::new(town, seed)).without(&["save", "load"]);
        play.take(6).collect::<Vec<_>>().join("\n").into()
    })
});
