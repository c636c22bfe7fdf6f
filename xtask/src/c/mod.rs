//! The C library: laying it out as it is shipped, and testing that.

mod manual;
mod scripts;
mod suite;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::cargo::{self, Profile};
use crate::{files, tools};
pub use suite::test;

const CRATE: &str = "crates/townclock-c";
const PACKAGE_FILES: [(&str, &str); 3] = [
    ("lib/cmake/townclock", "townclock-config.cmake"),
    ("lib/cmake/townclock", "townclock-config-version.cmake"),
    ("lib/pkgconfig", "townclock.pc"),
];

fn folder() -> PathBuf {
    cargo::workspace().join(CRATE)
}

/// Puts the headers, the libraries that were last built, and the CMake and pkg-config files under `prefix`.
pub fn lay_out(profile: Profile, prefix: &Path) -> anyhow::Result<()> {
    let include = folder().join("include");
    for header in files::files_in(&include)? {
        files::copy(&include.join(&header), &prefix.join("include").join(header))?;
    }
    let shared = format!("{}/{DLL_PREFIX}townclock_c{DLL_SUFFIX}", if cfg!(windows) { "bin" } else { "lib" });
    let archives: &[&str] = if cfg!(windows) {
        &["lib/townclock_c.lib", "lib/townclock_c.dll.lib"]
    } else {
        &["lib/libtownclock_c.a"]
    };
    for library in archives.iter().chain([&&*shared]).map(Path::new) {
        files::copy(&profile.folder().join(library.file_name().unwrap_or_default()), &prefix.join(library))?;
    }
    let system = system_libraries()?;
    for (place, name) in PACKAGE_FILES {
        let text = files::source(&format!("{CRATE}/package/{name}"))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@STATIC@", archives[0])
            .replace("@SHARED@", &shared)
            .replace("@SYSTEM_LIBRARIES@", &system.join(";"))
            .replace("@SYSTEM_FLAGS@", &system.join(" "));
        files::write(&prefix.join(place).join(name), text)?;
    }
    Ok(())
}

/// What a static link needs. Only Rust's standard library calls the system, so an empty crate tells.
fn system_libraries() -> anyhow::Result<Vec<String>> {
    let empty = cargo::target().join("empty.a");
    let ask = ["-", "--crate-type", "staticlib", "--print", "native-static-libs", "--color", "never", "-o"];
    let notes = tools::succeed(Command::new("rustc").args(ask).arg(&empty))?;
    std::fs::remove_file(empty)?;
    let listed = notes.lines().find_map(|line| line.split_once("native-static-libs:"));
    let words = listed.context("rustc named no system libraries")?.1.split_whitespace();
    // MSVC's `/defaultlib` is an option, and the game's own to choose.
    Ok(words.filter(|word| !word.starts_with('/')).map(String::from).collect())
}
