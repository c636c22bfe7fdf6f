//! The Godot project in `godot/`: what is built or copied into it, and the zip that is made of it.

use std::fs;
use std::path::{Path, PathBuf};

use super::engine::Engine;
use crate::cargo::{self, Profile};
use crate::files::{self, copy, files_in};
use crate::platform::{Build, Part, Platform};
use crate::tools::{self, Output};

const ADDON: &str = "addons/townclock";
/// The one world of Millbrook that has no geometry, and so no scene.
const UNBAKED_WORLD: &str = "worlds/archive.json";

pub fn folder() -> PathBuf {
    cargo::workspace().join("godot")
}

/// Where the addon looks for its extension, within a project: in a release export, and in the editor or a debug export.
pub fn extensions() -> anyhow::Result<[PathBuf; 2]> {
    let libraries = libraries(&Build::of_host(Profile::Dev)?);
    Ok([0, 1].map(|index| Path::new(ADDON).join(&libraries[index].1)))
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

fn install_extension(profile: Profile) -> anyhow::Result<()> {
    cargo::build("townclock-godot", "--lib", profile)?;
    libraries(&Build::of_host(profile)?)
        .iter()
        .try_for_each(|(built, name)| copy(built, &folder().join(ADDON).join(name)))
}

/// With `addons` at its top, which is how Godot's Asset Library installs a zip.
pub fn zip_addon(path: &Path, builds: &[Build]) -> anyhow::Result<()> {
    let addon = folder().join(ADDON);
    let own = files_in(&addon)?.into_iter().filter(|file| !file.starts_with("bin/"));
    let own = own.map(|file| (addon.join(&file), file));
    files::zip_with_licences(path, ADDON, own.chain(builds.iter().flat_map(libraries)))
}

/// Each library of a build, with its path in the addon.
fn libraries(build: &Build) -> Vec<(PathBuf, String)> {
    let mark = match build.platform {
        Platform::LinuxArm64 => "godot.arm64",
        Platform::Android => "godot.android",
        Platform::Ios => "godot.ios",
        Platform::LinuxX86_64 | Platform::Windows | Platform::Macos | Platform::Web => "godot",
    };
    let mut kinds = vec![(build.folder(), mark.to_owned())];
    kinds.extend(build.platform.is_desktop().then(|| (build.debug_folder(), format!("{mark}.debug"))));
    let names = build.files(Part::Godot);
    let places = kinds.iter().flat_map(|(folder, mark)| {
        names.iter().map(move |name| (folder.join(name), format!("bin/{}", name.replace("godot", mark))))
    });
    places.collect()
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

#[test]
fn the_gdextension_file_names_each_library_and_no_other() {
    let build = |&platform| Build {
        platform,
        profile: Profile::Release,
        is_portable: true,
        has_debug_libraries: true,
    };
    let builds = <Platform as clap::ValueEnum>::value_variants().iter().map(build);
    let built = Vec::from_iter(builds.flat_map(|build| libraries(&build)).map(|(_, name)| name));
    let text = fs::read_to_string(folder().join(ADDON).join("townclock.gdextension")).unwrap();
    assert_eq!(Vec::from_iter(text.split('"').filter(|part| part.starts_with("bin/"))), built);
}
