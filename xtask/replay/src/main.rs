//! Plays a script, and prints each answer. It is built with none of the library's features.
//!
//! Its input is the script, and then each of a town's paths and files, with a NUL between each and the next.

use std::collections::BTreeMap;
use std::error::Error;

use townclock::{Content, Town, script};

fn play(input: &str) -> Result<String, Box<dyn Error>> {
    let mut parts = input.split('\0');
    let lines = parts.next().unwrap_or_default().lines();
    let files: BTreeMap<_, _> = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
    let mut town = Town::new(Content::read(&files, "town.json")?)?;
    Ok(lines.filter_map(|line| script::run_line(&mut town, line)).map(|answer| answer.json + "\n").collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", play(&std::io::read_to_string(std::io::stdin())?)?);
    Ok(())
}
