//! Finding, installing and running Godot and its linter.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;

use crate::cargo::Profile;
use crate::tools::{cache, can_install, named_in, on_path, python_programs, turn_to_install};

pub const HOW_TO_GET: &str = "there is no Godot: put Godot 4.6 on PATH as `godot`, or name it in GODOT. \
                              As root on Debian or Ubuntu, it is installed for you";
const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub struct Engine(PathBuf);

impl Engine {
    pub fn find() -> anyhow::Result<Option<Self>> {
        if let Some(named) = named_in("GODOT")? {
            return Ok(Some(Self(named)));
        }
        let installed = cache().join("godot/godot");
        let found = on_path("godot").or_else(|| on_path("godot4"));
        if found.is_none() && !installed.is_file() && can_install() {
            println!("Installing Godot in {}. This takes a few minutes.", cache().display());
            let _turn = turn_to_install()?;
            let script = super::project::folder().join("tools/install-godot.sh");
            let status = Command::new("bash").arg(script).arg(cache().join("godot")).status()?;
            ensure!(status.success(), "Godot could not be installed");
        }
        Ok(found.or(Some(installed).filter(|path| path.is_file())).map(Self))
    }

    pub fn windowed(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.current_dir(folder).env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }

    /// With no window, and with settings and saves apart from the user's own. Tests are told where the command line is.
    pub fn headless(&self, folder: &Path) -> Command {
        let mut command = self.windowed(folder);
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, super::scratch().join("test/home").join(variable));
        }
        let cli = Profile::Dev.folder().join("townclock").with_extension(std::env::consts::EXE_EXTENSION);
        command.env("TOWNCLOCK_CLI", cli).arg("--headless");
        command
    }
}

/// `gdlint` from PATH, or else from a Python environment of its own.
pub fn gdlint() -> anyhow::Result<Command> {
    let own = || anyhow::Ok(python_programs("gdlint", &[GDTOOLKIT])?.join("gdlint"));
    Ok(Command::new(on_path("gdlint").map_or_else(own, Ok)?))
}
