//! The listing of the library's public API. It is committed, so that no change to the API goes unseen.

mod listing;

use std::collections::HashSet;

use anyhow::ensure;

use crate::{cargo, files, oldest_rust, tools};

const LISTING: &str = "crates/townclock/api.txt";

pub fn run(is_written: bool) -> anyhow::Result<()> {
    let listing = list()?;
    if is_written {
        return files::write(&cargo::workspace().join(LISTING), listing);
    }
    let committed = files::source(LISTING)?;
    for (sign, these, those) in [('-', &committed, &listing), ('+', &listing, &committed)] {
        let those: HashSet<_> = with_headings(those).collect();
        with_headings(these).filter(|line| !those.contains(line)).for_each(|line| println!("{sign} {line}"));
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
    let package = ["rustdoc", "--quiet", "--locked", "--package", "townclock", "--lib"];
    let json = ["--", "-Zunstable-options", "--output-format", "json"];
    tools::watch(oldest_rust::cargo(&[])?.args(package).args(json))?;
    let builder = public_api::Builder::from_rustdoc_json(oldest_rust::target().join("doc/townclock.json"));
    Ok(listing::write(&builder.omit_blanket_impls(true).build()?))
}

/// Each line of a listing, after the item that it stands under.
fn with_headings(listing: &str) -> impl Iterator<Item = String> {
    listing.split("\n\n").flat_map(|item| {
        let heading = item.lines().next().unwrap_or_default();
        item.lines().map(
            move |line| if line == heading { line.into() } else { format!("{heading}: {}", line.trim()) },
        )
    })
}
