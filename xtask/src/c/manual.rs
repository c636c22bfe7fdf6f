//! The examples in the C manual do what it shows.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use townclock::Content;

use super::CRATE;
use super::suite::valgrind;
use crate::manual::blocks;
use crate::{files, tools};

pub fn header() -> anyhow::Result<String> {
    files::source(&format!("{CRATE}/include/townclock.h"))
}

/// The functions, types and constants of the C API that a text names.
pub fn names_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let is_name = |word: &&str| {
        let rest =
            ["townclock_", "TOWNCLOCK_", "Townclock"].iter().find_map(|prefix| word.strip_prefix(prefix));
        rest.is_some_and(|rest| !["", "c"].contains(&rest))
    };
    words.filter(is_name).collect()
}

fn expect_output(program: &Path, shown: Option<&(&str, &str)>) -> anyhow::Result<()> {
    let printed = valgrind(program, &[])?;
    ensure!(shown == Some(&("text", &*printed)), "{} now prints:\n{printed}", program.display());
    Ok(())
}

/// What the page of the C++ example says that it prints.
pub fn example_output() -> anyhow::Result<String> {
    Ok(blocks(&files::source("examples/cpp/README.md")?)
        .last()
        .context("the example shows no output")?
        .1
        .into())
}

pub fn check_example(program: &Path) -> anyhow::Result<()> {
    expect_output(program, Some(&("text", &example_output()?)))
}

/// Each block of C or C++ is a program, built through pkg-config. The block after it is what it prints.
pub fn check_pages(prefix: &Path, scratch: &Path) -> anyhow::Result<()> {
    let (manual, unreal, header) = (files::source("docs/c.md")?, files::source("docs/unreal.md")?, header()?);
    let known = names_in(&header);
    for name in names_in(&manual).union(&names_in(&unreal)) {
        ensure!(known.contains(name), "the manual names {name}, which the header lacks");
    }
    let network =
        blocks(&unreal).into_iter().find(|block| block.0 == "jsonc").context("unreal.md shows no town")?;
    ensure!(Content::from_json(network.1)?.check().issues.is_empty(), "the town in unreal.md has issues");

    let mut pkg_config = Command::new("pkg-config");
    pkg_config.args(["--cflags", "--libs", "townclock"]).env("PKG_CONFIG_PATH", "lib/pkgconfig");
    let flags = tools::succeed(pkg_config.current_dir(prefix))?;
    let blocks = blocks(&manual);
    for (language, compiler, standard) in [("c", "cc", "-std=c99"), ("cpp", "c++", "-std=c++17")] {
        let programs: Vec<_> = blocks.iter().enumerate().filter(|(_, block)| block.0 == language).collect();
        ensure!(!programs.is_empty(), "c.md shows no {language}");
        for (index, (_, code)) in programs {
            let program = scratch.join(format!("block_{index}"));
            files::write(&program.with_extension(language), code)?;
            let mut command = Command::new(compiler);
            command.args([
                standard,
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Werror",
                "-Wl,-rpath,$ORIGIN/prefix/lib",
            ]);
            command.arg(program.with_extension(language)).arg("-o").arg(&program);
            tools::succeed(command.args(flags.split_whitespace()).current_dir(prefix))?;
            expect_output(&program, blocks.get(index + 1))?;
        }
    }
    Ok(())
}
