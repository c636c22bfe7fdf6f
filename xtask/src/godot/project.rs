//! The Godot project in `godot/`: what is built or copied into it, and the zip that is made of it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use super::engine::Engine;
use crate::cargo::{self, Profile};
use crate::files::{self, copy, files_in};
use crate::tools::{self, Output};

const ADDON: &str = "addons/townclock";
/// The one world of Millbrook that has no geometry, and so no scene.
const UNBAKED_WORLD: &str = "worlds/archive.json";

pub fn folder() -> PathBuf {
    cargo::workspace().join("godot")
}

/// Where the addon looks for its extension, within a project.
pub fn extension() -> PathBuf {
    Path::new(ADDON).join("bin").join(extension_name())
}

/// Makes the project ready to run, and gives what importing it printed.
pub fn prepare(engine: &Engine, profile: Profile) -> anyhow::Result<Output> {
    install_extension(profile)?;
    copy_schedules()?;
    import(engine, &folder())
}

pub fn import(engine: &Engine, project: &Path) -> anyhow::Result<Output> {
    // Godot aborts as it exits from a first import, unless it knew of the extension from the start.
    fs::create_dir_all(project.join(".godot"))?;
    fs::write(project.join(".godot/extension_list.cfg"), format!("res://{ADDON}/townclock.gdextension\n"))?;
    tools::run(engine.headless(project).arg("--import"))
}

pub fn install_extension(profile: Profile) -> anyhow::Result<()> {
    cargo::build("townclock-godot", "--lib", profile)?;
    copy(&profile.folder().join(extension_name()), &folder().join(extension()))
}

pub fn zip_addon(path: &Path) -> anyhow::Result<()> {
    let addon = folder().join(ADDON);
    let own = files_in(&addon)?.into_iter().map(|file| (addon.join(&file), file));
    files::zip_with_licences(path, ADDON, own)
}

fn extension_name() -> String {
    format!("{DLL_PREFIX}townclock_godot{DLL_SUFFIX}")
}

/// The demo's town is the example's, but for its maps and doors, which are baked from scenes.
fn copy_schedules() -> anyhow::Result<()> {
    let (example, town) = (cargo::workspace().join("examples/millbrook"), folder().join("demo/town"));
    let is_copied =
        |file: &String| file.ends_with(".json") && (!file.starts_with("worlds/") || file == UNBAKED_WORLD);
    for file in files_in(&town)?.into_iter().filter(is_copied) {
        fs::remove_file(town.join(file))?;
    }
    for file in files_in(&example)?.into_iter().filter(is_copied) {
        copy(&example.join(&file), &town.join(file))?;
    }
    Ok(fs::write(
        town.join("doors.json"),
        "// The doors are nodes in the scenes, and are baked with them.\n{}\n",
    )?)
}
