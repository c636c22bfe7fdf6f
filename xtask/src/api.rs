//! The listing of the library's public API. It is committed, so that no change to the API goes unseen.

use std::collections::HashSet;

use anyhow::ensure;

use crate::{cargo, files, oldest_rust};

const LISTING: &str = "crates/townclock/api.txt";
/// Traits from the compiler on which no user relies. `Send` and `Sync` are listed.
const MARKERS: [&str; 5] =
    ["::Freeze for", "::Unpin for", "UnwindSafe for", "::UnsafeUnpin for", "::StructuralPartialEq for"];
/// The line of their `impl` says as much.
const TRAIT_METHODS: [&str; 6] = ["::clone(", "::fmt(", "::eq(", "::hash<", "::cmp(", "::partial_cmp("];

pub fn run(is_written: bool) -> anyhow::Result<()> {
    let listing = list()?;
    if is_written {
        return files::write(&cargo::workspace().join(LISTING), listing);
    }
    let committed = files::source(LISTING)?;
    for (sign, these, those) in [('-', &committed, &listing), ('+', &listing, &committed)] {
        let those: HashSet<_> = those.lines().collect();
        these.lines().filter(|line| !those.contains(line)).for_each(|line| println!("{sign} {line}"));
    }
    ensure!(
        listing == committed,
        "the public API has changed; if that is meant, run `cargo xtask api --write`"
    );
    println!("The public API is as {LISTING} lists it.");
    Ok(())
}

/// Rustdoc's JSON is not stable, so it always comes from the one version of Rust.
fn list() -> anyhow::Result<String> {
    let package = ["rustdoc", "--quiet", "--locked", "--package", "townclock", "--lib", "--all-features"];
    let json = ["--", "-Zunstable-options", "--output-format", "json"];
    oldest_rust::run(&[&package[..], &json].concat(), &[("RUSTC_BOOTSTRAP", "townclock")])?;
    let builder = public_api::Builder::from_rustdoc_json(oldest_rust::target().join("doc/townclock.json"));
    let api = builder.omit_blanket_impls(true).build()?;
    let is_listed = |line: &String| !MARKERS.iter().chain(&TRAIT_METHODS).any(|noise| line.contains(noise));
    let mut lines: Vec<_> = api.items().map(|item| format!("{item}\n")).filter(is_listed).collect();
    // By name, so that moving a method to another file changes nothing.
    lines.sort_by_cached_key(|line| (subject(line).to_owned(), line.clone()));
    lines.dedup();
    Ok(lines.concat())
}

/// The path of the item that a line is about.
fn subject(line: &str) -> &str {
    let line = line.split_once(" for ").map_or(line, |(_, subject)| subject);
    let path = line.split_once("townclock").map_or(line, |(_, path)| path);
    path.split([' ', '(', '<', '\n']).next().unwrap_or(path)
}
