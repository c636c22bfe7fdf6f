//! The tests that run in the real engine. One build of the extension serves them all.

use std::path::Path;
use std::process::Command;

use super::engine::{self, Engine};
use super::project;
use super::tally::{Tally, quiet};
use super::tutorial::Tutorial;
use crate::cargo::{self, Profile};
use crate::files;
use crate::test::Outcome;
use crate::tools::{self, Output};

pub fn test() -> anyhow::Result<Outcome> {
    let Some(engine) = Engine::find()? else {
        return Ok(Outcome::Skipped(anyhow::anyhow!(engine::HOW_TO_GET)));
    };
    let scratch = files::empty_folder(super::scratch().join("test"))?;
    cargo::build_cli(Profile::Dev)?;
    let import = project::prepare(&engine, Profile::Dev)?;

    let mut tally = Tally::default();
    tally.record("gdlint finds nothing", lint());
    tally.record("the project imports with no error", quiet(&import));
    tally.record_run("game", tools::run(&mut tests(&engine, &project::folder())));
    let export_demo = |pack: &Path| {
        tools::run(engine.headless(&project::folder()).args(["--export-pack", "Linux"]).arg(pack))
    };
    tally.record_run(
        "export",
        exported(&engine, &scratch.join("export"), export_demo, "exported/pack_test.gd"),
    );

    let tutorial = Tutorial { engine: &engine, folder: scratch.join("tutorial") };
    tally.record_run("tutorial in the editor", tutorial.follow());
    tally.record("a first import keeps a schedule's spreadsheet", tutorial.import_from_nothing());
    tally.record("the headless command bakes every scene, and starts no game", tutorial.bake_from_nothing());
    tally.record_run(
        "tutorial's game",
        tools::run(tests(&engine, &tutorial.folder).arg("res://tests/tutorial/play_test.gd")),
    );
    let export_selected = |pack: &Path| tutorial.export_selected(pack);
    tally.record_run(
        "export of selected scenes",
        exported(&engine, &scratch.join("selected"), export_selected, "tutorial/selected_test.gd"),
    );
    tally.record("a town with an error fails the headless command and the export", tutorial.fail_at_slips());
    tally.record(
        "an export for a system whose library is missing says so",
        tutorial.fail_for_missing_libraries(),
    );
    tally.record("only a debug export has the viewer's server", tutorial.export_without_server());
    tally.finish().map(|()| Outcome::Passed)
}

fn lint() -> anyhow::Result<()> {
    tools::succeed(engine::gdlint()?.current_dir(project::folder()).arg(".")).map(drop)
}

/// Frames come as fast as they can, each a sixtieth of a second long to the game.
fn tests(engine: &Engine, folder: &Path) -> Command {
    let mut command = engine.headless(folder);
    command.args(["--fixed-fps", "60", "--script", "res://tests/run.gd", "--"]);
    command
}

/// Runs a file of tests from a folder that holds only a pack, which `export` writes, and the extension.
fn exported(
    engine: &Engine,
    folder: &Path,
    export: impl FnOnce(&Path) -> anyhow::Result<Output>,
    tests: &str,
) -> anyhow::Result<Output> {
    // The engine that runs the pack is a debug build.
    let [_, extension] = project::extensions()?;
    files::copy(&project::folder().join(&extension), &folder.join(extension))?;
    let pack = folder.join("game.pck");
    quiet(&export(&pack)?)?;
    let mut game = engine.headless(folder);
    game.arg("--main-pack").arg(&pack).args(["--script", "res://tests/run.gd", "--"]);
    tools::run(game.arg(format!("res://tests/{tests}")))
}
