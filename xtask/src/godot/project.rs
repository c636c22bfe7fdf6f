//! The Godot project in `godot/`: what is built or copied into it, and the zip that is made of it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::engine::{self, Engine, Output};
use crate::cargo;

const ADDON: &str = "addons/townclock";
/// The one world of Millbrook that has no geometry, and so no scene.
const UNBAKED_WORLD: &str = "worlds/archive.json";

#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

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
    // Godot aborts as it exits from a first import, unless it knew of the extension from the start.
    let list = folder().join(".godot/extension_list.cfg");
    fs::create_dir_all(folder().join(".godot"))?;
    fs::write(list, format!("res://{ADDON}/townclock.gdextension\n"))?;
    engine::run(engine.headless(&folder()).arg("--import"))
}

pub fn install_extension(profile: Profile) -> anyhow::Result<()> {
    let (name, built) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    cargo::run(&["build", "--package", "townclock-godot", "--profile", name])?;
    copy(&super::target().join(built).join(extension_name()), &folder().join(extension()))
}

pub fn zip_addon(path: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(super::scratch())?;
    let mut zip =
        ZipWriter::new(File::create(path).with_context(|| format!("cannot write {}", path.display()))?);
    let addon = folder().join(ADDON);
    let own = files_in(&addon)?.into_iter().map(|file| (addon.join(&file), file));
    let licences =
        ["LICENSE-MIT", "LICENSE-APACHE"].map(|file| (cargo::workspace().join(file), file.to_owned()));
    for (source, name) in own.chain(licences) {
        zip.start_file(format!("{ADDON}/{name}"), SimpleFileOptions::default())?;
        std::io::copy(&mut File::open(source)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

/// The paths of the files under a folder, from there, in order.
pub fn files_in(folder: &Path) -> anyhow::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(files)
}

/// It replaces the file and does not write over it, since a running editor may have it loaded.
pub fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    let draft = to.with_added_extension("new");
    let copied = || {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(from, &draft)?;
        fs::rename(&draft, to)
    };
    copied().with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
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
