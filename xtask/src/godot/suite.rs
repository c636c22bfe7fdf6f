//! The tests that run in the real engine. One build of the extension serves them all.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::engine::{self, Engine};
use super::project;
use super::tally::{Tally, quiet};
use crate::cargo::{self, Profile};
use crate::files;
use crate::tools::{self, Output};

/// A project as the project manager makes it, but for the plugin that plays the reader of the tutorial.
const EMPTY_PROJECT: &str = r#"config_version=5
[application]
config/name="Tutorial"
[editor_plugins]
enabled=PackedStringArray("res://tests/tutorial/plugin.cfg")
[rendering]
renderer/rendering_method="gl_compatibility"
"#;

pub fn test() -> anyhow::Result<()> {
    let Some(engine) = Engine::find()? else { return tools::skip("GODOT", engine::HOW_TO_GET) };
    let scratch = files::empty_folder(super::scratch().join("test"))?;
    cargo::build_cli(Profile::Dev)?;
    let import = project::prepare(&engine, Profile::Dev)?;

    let mut tally = Tally::default();
    tally.record("gdlint finds nothing", lint());
    tally.record("the project imports with no error", quiet(&import));
    tally.record_run("game", tools::run(&mut tests(&engine, &project::folder())));
    tally.record_run("export", exported(&engine, &scratch.join("export")));
    let tutorial = scratch.join("tutorial");
    tally.record_run("tutorial in the editor", follow_tutorial(&engine, &tutorial));
    tally.record("the headless command bakes every scene", bake_headless(&engine, &tutorial));
    tally.record_run(
        "tutorial's game",
        tools::run(tests(&engine, &tutorial).arg("res://tests/tutorial/play_test.gd")),
    );
    tally.finish()
}

fn lint() -> anyhow::Result<()> {
    tools::succeed(engine::gdlint()?.current_dir(project::folder()).arg(".")).map(drop)
}

/// Frames come as fast as they can, each a sixtieth of a second long to the game.
fn tests(engine: &Engine, folder: &Path) -> Command {
    let cli = super::scratch().with_file_name("debug").join(format!("townclock{}", env::consts::EXE_SUFFIX));
    let mut command = engine.headless(folder);
    command.env("TOWNCLOCK_CLI", cli).args(["--fixed-fps", "60", "--script", "res://tests/run.gd", "--"]);
    command
}

/// Runs the demo from a folder that holds only its pack and the extension.
fn exported(engine: &Engine, folder: &Path) -> anyhow::Result<Output> {
    files::copy(&project::folder().join(project::extension()), &folder.join(project::extension()))?;
    let pack = folder.join("millbrook.pck");
    quiet(&tools::run(engine.headless(&project::folder()).args(["--export-pack", "Linux"]).arg(&pack))?)?;
    let test = ["--script", "res://tests/run.gd", "--", "res://tests/exported/pack_test.gd"];
    tools::run(engine.headless(folder).arg("--main-pack").arg(&pack).args(test))
}

fn follow_tutorial(engine: &Engine, folder: &Path) -> anyhow::Result<Output> {
    let zip = folder.with_extension("zip");
    project::zip_addon(&zip)?;
    zip::ZipArchive::new(File::open(zip)?)?.extract(folder)?;
    fs::write(folder.join("project.godot"), EMPTY_PROJECT)?;
    let tests = project::folder().join("tests");
    let is_needed = |file: &String| {
        ["run.", "tutorial/", "support/case.", "support/errors.", "support/runner."]
            .iter()
            .any(|start| file.starts_with(start))
    };
    for file in files::files_in(&tests)?.into_iter().filter(is_needed) {
        files::copy(&tests.join(&file), &folder.join("tests").join(file))?;
    }
    let page = cargo::workspace().join("docs/godot-tutorial.md");
    tools::run(engine.headless(folder).env("TOWNCLOCK_TUTORIAL", page).arg("--editor"))
}

fn bake_headless(engine: &Engine, folder: &Path) -> anyhow::Result<()> {
    let worlds = folder.join("town/worlds");
    let read = || -> anyhow::Result<Vec<_>> {
        files::files_in(&worlds)?.into_iter().map(|file| Ok((fs::read(worlds.join(&file))?, file))).collect()
    };
    let by_the_editor = read()?;
    fs::remove_dir_all(&worlds)?;
    quiet(&tools::run(engine.headless(folder).args(["--script", "addons/townclock/bake/bake_all.gd"]))?)?;
    ensure!(!by_the_editor.is_empty() && read()? == by_the_editor, "its files differ from the editor's");
    Ok(())
}
