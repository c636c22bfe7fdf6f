//! The archives of a release, for each system.

use std::path::Path;
use std::process::Command;

use crate::cargo::{self, Profile};
use crate::platform::{Build, Part, Platform, Targets};
use crate::{files, tools};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "townclock.bash"),
    ("zsh", "_townclock"),
    ("fish", "townclock.fish"),
    ("powershell", "townclock.ps1"),
];

pub fn run(targets: &Targets) -> anyhow::Result<()> {
    let builds = targets.build(&[Part::Cli, Part::C])?;
    let dist = files::empty_folder(cargo::target().join("dist"))?;
    // Completions are the same everywhere, and only this system's program runs here.
    let own = match builds.iter().find(|build| Platform::host().is_ok_and(|host| host == build.platform)) {
        Some(build) => build.folder().join(&build.files(Part::Cli)[0]),
        None => cargo::build_cli(Profile::Dev)?,
    };
    for build in &builds {
        let system = build.platform.name();
        archive(&dist, build, ["townclock-cli", &system], |top| {
            let name = &build.files(Part::Cli)[0];
            files::copy(&build.folder().join(name), &top.join("bin").join(name))?;
            for (shell, file) in COMPLETIONS {
                let script = tools::succeed(Command::new(&own).args(["completions", shell]))?;
                files::write(&top.join("completions").join(file), script)?;
            }
            Ok(())
        })?;
        let system = system + if build.is_mingw() { "-mingw" } else { "" };
        archive(&dist, build, ["townclock-c", &system], |top| crate::c::lay_out(build, top))?;
    }
    Ok(())
}

/// Each has the manual and the examples too. The folder that was zipped stays, for use in place.
fn archive(
    dist: &Path,
    build: &Build,
    [package, system]: [&str; 2],
    fill: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let is_own = Platform::host().is_ok_and(|host| host == build.platform);
    let top = dist.join(if is_own { package.into() } else { format!("{package}-{system}") });
    fill(&top)?;
    for page in ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "fuzz/README.md"] {
        files::copy(&cargo::workspace().join(page), &top.join(page))?;
    }
    for folder in ["docs", "examples"] {
        files::copy_folder(&cargo::workspace().join(folder), &top.join(folder))?;
    }
    let name = format!("{package}-{}-{system}", env!("CARGO_PKG_VERSION"));
    let zip = dist.join(format!("{name}.zip"));
    files::zip_with_licences(
        &zip,
        &name,
        files::files_in(&top)?.into_iter().map(|file| (top.join(&file), file)),
    )?;
    println!("{}", zip.display());
    Ok(())
}
