//! The archives of a release, for the system that this runs on.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use std::process::Command;

use crate::cargo::{self, Profile};
use crate::{files, tools};

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "townclock.bash"),
    ("zsh", "_townclock"),
    ("fish", "townclock.fish"),
    ("powershell", "townclock.ps1"),
];

pub fn run(profile: Profile) -> anyhow::Result<()> {
    cargo::run(&[
        "build",
        "--locked",
        "-p",
        "townclock-cli",
        "-p",
        "townclock-c",
        "--profile",
        profile.name(),
    ])?;
    let dist = files::empty_folder(cargo::target().join("dist"))?;
    archive(&dist, "townclock-cli", |top| {
        let name = format!("townclock{EXE_SUFFIX}");
        let program = top.join("bin").join(&name);
        files::copy(&profile.folder().join(name), &program)?;
        for (shell, file) in COMPLETIONS {
            let script = tools::succeed(Command::new(&program).args(["completions", shell]))?;
            files::write(&top.join("completions").join(file), script)?;
        }
        Ok(())
    })?;
    archive(&dist, "townclock-c", |top| crate::c::lay_out(profile, top))
}

/// Each has the manual and the examples too. The folder that was zipped stays, for use in place.
fn archive(dist: &Path, package: &str, fill: impl FnOnce(&Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let top = dist.join(package);
    fill(&top)?;
    for page in ["README.md", "ARCHITECTURE.md", "fuzz/README.md"] {
        files::copy(&cargo::workspace().join(page), &top.join(page))?;
    }
    for folder in ["docs", "examples"] {
        let source = cargo::workspace().join(folder);
        for file in files::files_in(&source)? {
            files::copy(&source.join(&file), &top.join(folder).join(file))?;
        }
    }
    let name = format!("{package}-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let zip = dist.join(format!("{name}.zip"));
    files::zip_with_licences(
        &zip,
        &name,
        files::files_in(&top)?.into_iter().map(|file| (top.join(&file), file)),
    )?;
    println!("{}", zip.display());
    Ok(())
}
