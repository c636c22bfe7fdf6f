//! The language server in Neovim, set up as the manual says, and the extension for VS Code.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::node::{self, install_packages, npm};
use crate::test::{Outcome, step};
use crate::tools::{add_to_path, conda, succeed};
use crate::{files, manual};

const PAGE: &str = "docs/editors.md";
const EXTENSION: &str = "editors/vscode";
const PACKAGES: [&str; 3] = ["nvim=0.12.2", "selene=0.29.0", "stylua=2.5.2"];

pub fn test() -> anyhow::Result<Outcome> {
    let programs = match node::programs(&[]).and_then(|_| conda("editors", &PACKAGES)) {
        Ok(home) => home.join("bin"),
        Err(lack) => return Ok(Outcome::Skipped(lack)),
    };
    let folder = files::outside("editors")?;
    let page = files::source(PAGE)?;
    let set_up = manual::blocks(&page).into_iter().find(|(language, _)| *language == "lua");
    files::write(&folder.join("init.lua"), set_up.context("the manual has no set-up for Neovim")?.1)?;
    step("the Lua is tidy", || lint_lua(&programs, &folder))?;
    step("Neovim edits Millbrook", || neovim(&programs, &folder))?;
    step("the extension for VS Code is tidy, and packages", || extension(&folder))?;
    Ok(Outcome::Passed)
}

fn lint_lua(programs: &Path, folder: &Path) -> anyhow::Result<()> {
    for linter in [&["stylua", "--check", "--config-path", "stylua.toml"][..], &["selene"]] {
        let mut command = Command::new(programs.join(linter[0]));
        command.current_dir(cargo::workspace().join("editors/neovim")).args(&linter[1..]);
        succeed(command.arg("test.lua").arg(folder.join("init.lua")))?;
    }
    Ok(())
}

fn neovim(programs: &Path, folder: &Path) -> anyhow::Result<()> {
    files::copy_folder(&cargo::workspace().join("examples/millbrook"), &folder.join("millbrook"))?;
    let mut nvim = Command::new(programs.join("nvim"));
    add_to_path(&mut nvim, cargo::build_cli(Profile::Dev)?.with_file_name(""))?;
    // Nothing of the user's own Neovim is read or written.
    nvim.envs(
        ["CONFIG", "DATA", "STATE", "CACHE"].map(|kind| (format!("XDG_{kind}_HOME"), folder.join("home"))),
    );
    nvim.current_dir(folder).args(["--headless", "-n", "-u", "init.lua", "-l"]);
    let printed = succeed(nvim.arg(cargo::workspace().join("editors/neovim/test.lua")))?;
    ensure!(printed.contains("All steps passed."), "{printed}");
    Ok(())
}

fn extension(folder: &Path) -> anyhow::Result<()> {
    install_packages(EXTENSION)?;
    succeed(npm(EXTENSION).args(["run", "lint"]))?;
    let package = folder.join("townclock.vsix");
    let listed = succeed(npm(EXTENSION).args(["run", "package", "--", "--out"]).arg(&package))?;
    ensure!(package.is_file() && listed.contains("extension.js"), "{listed}");
    Ok(())
}
