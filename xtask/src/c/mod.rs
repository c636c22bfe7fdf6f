//! The C library: laying it out as it is shipped, and testing that.

mod manual;

mod suite;

use std::path::{Path, PathBuf};

use crate::platform::{Build, Part, Platform, system_libraries};
use crate::{cargo, files};
pub use manual::example_output;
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
pub fn lay_out(build: &Build, prefix: &Path) -> anyhow::Result<()> {
    files::copy_folder(&folder().join("include"), &prefix.join("include"))?;
    let mut places = Vec::new();
    for (index, name) in build.files(Part::C).iter().enumerate() {
        let is_dll = index == 0 && build.platform == Platform::Windows;
        places.push(format!("{}/{name}", if is_dll { "bin" } else { "lib" }));
        files::copy(&build.folder().join(name), &prefix.join(&places[index]))?;
        files::copy(&build.debug_folder().join(name), &prefix.join("debug").join(&places[index]))?;
    }
    let system = system_libraries(build)?;
    for (place, name) in PACKAGE_FILES {
        let text = files::source(&format!("{CRATE}/package/{name}"))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@SHARED@", &places[0])
            .replace("@STATIC@", &places[1])
            .replace("@IMPORT@", places.get(2).map_or("", String::as_str))
            .replace("@SYSTEM_LIBRARIES@", &system.join(";"))
            .replace("@SYSTEM_FLAGS@", &system.join(" "));
        files::write(&prefix.join(place).join(name), text)?;
    }
    Ok(())
}
