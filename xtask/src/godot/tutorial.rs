//! The project that the tutorial makes, and what the command line does with it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::engine::Engine;
use super::project;
use super::tally::quiet;
use crate::cargo::{self, Profile};
use crate::files;
use crate::platform::{Build, Part, binaries};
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
const SELECTED_PRESET: &str = r#"[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="scenes"
export_files=PackedStringArray("res://bakery.tscn", "res://street.tscn")
include_filter="tests/run.gd, tests/support/*.gd, tests/tutorial/selected_test.gd"
exclude_filter=""
[preset.0.options]
binary_format/architecture="x86_64"
"#;
/// A slip in Mira's file, as the right words and the wrong, and what must be said of it.
const SLIPS: [[&str; 3]; 3] = [
    ["street/well", "street/wel", "did you mean `well`?"],
    ["mira.tscn", "mria.tscn", "the scene of `mira` does not exist"],
    [r#""name": "Mira""#, r#""speed": 0.5"#, "never-arrives"],
];

/// A preset's platform and options, and all that an export by it must say.
const LACKS: [(&str, &str, &[&str]); 4] = [
    (
        "Windows Desktop",
        "",
        &["for Windows on x86_64 is missing: res://addons/townclock/bin/townclock_godot.dll"],
    ),
    ("Linux", "binary_format/architecture=\"arm32\"", &["no library for Linux on arm32"]),
    ("Web", "variant/thread_support=true", &["bin/townclock_godot.threads.wasm", "Extensions Support"]),
    ("macOS", "", &["on x86_64 is missing", "on arm64 is missing"]),
];

pub struct Tutorial<'a> {
    pub engine: &'a Engine,
    pub folder: PathBuf,
}

impl Tutorial<'_> {
    pub fn follow(&self) -> anyhow::Result<Output> {
        let folder = &self.folder;
        let zip = folder.with_extension("zip");
        project::zip_addon(&zip, &[Build::of_host(Profile::Dev)?])?;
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
        tools::run(self.engine.headless(folder).env("TOWNCLOCK_TUTORIAL", page).arg("--editor"))
    }

    /// With an autoload of the game's that would fail if it were started.
    pub fn bake_from_nothing(&self) -> anyhow::Result<()> {
        let worlds = self.folder.join("town/worlds");
        let read = || -> anyhow::Result<Vec<_>> {
            files::files_in(&worlds)?
                .into_iter()
                .map(|file| Ok((fs::read(worlds.join(&file))?, file)))
                .collect()
        };
        let by_the_editor = read()?;
        fs::remove_dir_all(&worlds)?;
        let with_game = "[autoload]\nGame=\"*res://tests/tutorial/game_autoload.gd\"\n[editor_plugins]";
        quiet(&self.with_edit("project.godot", ["[editor_plugins]", with_game], || self.bake())?)?;
        ensure!(!by_the_editor.is_empty() && read()? == by_the_editor, "its files differ from the editor's");
        Ok(())
    }

    /// As a checkout in which a spreadsheet has been added with no editor open.
    pub fn import_from_nothing(&self) -> anyhow::Result<()> {
        let npcs = self.folder.join("town/npcs");
        let before = files::files_in(&npcs)?;
        fs::remove_dir_all(self.folder.join(".godot"))?;
        fs::remove_file(npcs.join("ada.csv.import"))?;
        quiet(&project::import(self.engine, &self.folder)?)?;
        let after = files::files_in(&npcs)?;
        ensure!(after == before, "it has left {after:?}");
        Ok(())
    }

    pub fn export_selected(&self, pack: &Path) -> anyhow::Result<Output> {
        self.export(SELECTED_PRESET, pack)
    }

    pub fn fail_at_slips(&self) -> anyhow::Result<()> {
        let pack = self.folder.with_extension("pck");
        for [right, wrong, cause] in SLIPS {
            let both = || Ok([self.bake()?, self.export_selected(&pack)?]);
            for run in self.with_edit("town/npcs/mira.json", [right, wrong], both)? {
                ensure!(
                    run.text.contains(cause) && run.text.contains("exit status: 1"),
                    "{wrong}: {}",
                    run.text
                );
            }
        }
        Ok(())
    }

    pub fn fail_for_missing_libraries(&self) -> anyhow::Result<()> {
        for (platform, options, causes) in LACKS {
            let preset = SELECTED_PRESET.replace("platform=\"Linux\"", &format!("platform=\"{platform}\""));
            let preset = preset.replace("binary_format/architecture=\"x86_64\"", options)
                + "custom_template/debug=\"\"\n";
            let run = self.export(&preset, &self.folder.with_extension("pck"))?;
            let has_all = causes.iter().chain(&["exit status: 1"]).all(|cause| run.text.contains(cause));
            ensure!(has_all, "{platform}: {}", run.text);
        }
        Ok(())
    }

    /// There are no export templates, so the command line stands in for one. Godot copies it, and puts the extension beside it.
    pub fn export_without_server(&self) -> anyhow::Result<()> {
        // Debug assertions decide it, as in a release, but this is built in a fraction of the time.
        let settings = ["debug-assertions=false", "opt-level=0", "debug=false"]
            .map(|setting| format!("--config=profile.dev.package.townclock.{setting}"));
        let build = ["build", "--package=townclock-godot", "--package=xtask", "--lib"];
        cargo::run(&[&build[..], &settings.each_ref().map(String::as_str)].concat())?;
        let (build, [release, _]) = (Build::of_host(Profile::Dev)?, project::extensions()?);
        files::copy(&build.folder().join(&build.files(Part::Godot)[0]), &self.folder.join(release))?;

        let template = self.folder.with_extension("template");
        files::copy(&build.folder().join(&build.files(Part::Cli)[0]), &template)?;
        for (kind, is_wanted) in [("release", false), ("debug", true)] {
            let preset = format!("{SELECTED_PRESET}custom_template/{kind}={template:?}\n");
            fs::write(self.folder.join("export_presets.cfg"), preset)?;
            let out = files::empty_folder(self.folder.with_extension(kind))?;
            let mut export = self.engine.headless(&self.folder);
            quiet(&tools::run(
                export.args([&format!("--export-{kind}"), "Linux"]).arg(out.join("game.x86_64")),
            )?)?;
            let mut shipped = files::files_in(&out)?;
            shipped.retain(|file| file != "game.x86_64");
            ensure!(
                shipped.iter().filter(|file| file.ends_with(".so")).count() == 1,
                "the {kind} export has {shipped:?}"
            );
            let found = shipped.iter().map(|file| binaries::has_server(&out.join(file)));
            ensure!(
                found.collect::<anyhow::Result<Vec<_>>>()?.contains(&true) == is_wanted,
                "the {kind} export is wrong"
            );
        }
        Ok(())
    }

    fn export(&self, preset: &str, pack: &Path) -> anyhow::Result<Output> {
        fs::write(self.folder.join("export_presets.cfg"), preset)?;
        tools::run(self.engine.headless(&self.folder).args(["--export-pack", "Linux"]).arg(pack))
    }

    fn bake(&self) -> anyhow::Result<Output> {
        tools::run(self.engine.headless(&self.folder).args(["--script", "addons/townclock/bake/bake_all.gd"]))
    }

    fn with_edit<T>(
        &self,
        file: &str,
        [old, new]: [&str; 2],
        run: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let path = self.folder.join(file);
        let text = fs::read_to_string(&path)?;
        ensure!(text.contains(old), "{file} lacks `{old}`");
        fs::write(&path, text.replace(old, new))?;
        let outcome = run();
        fs::write(path, text)?;
        outcome
    }
}
