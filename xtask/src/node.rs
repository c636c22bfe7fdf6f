//! Node.js, npm and the browsers.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, ensure};

use crate::tools::{self, named_in, on_path, succeed};
use crate::{cargo, files};

pub const CHROMIUM: Browser = Browser {
    variable: "CHROMIUM",
    package: "chromium",
    names: &["chromium", "chromium-browser", "google-chrome"],
};
pub const FIREFOX: Browser =
    Browser { variable: "FIREFOX", package: "firefox-esr", names: &["firefox-esr", "firefox"] };
const NEEDS: &str = "it needs Node.js 20 or later, and its browsers on PATH or named in CHROMIUM and FIREFOX";

pub struct Browser {
    /// The environment variable that names it, both to this task and to the scripts.
    variable: &'static str,
    /// In Debian.
    package: &'static str,
    /// What it may be called on `PATH`.
    names: &'static [&'static str],
}

/// Each browser's variable, and its path.
pub type Paths = Vec<(&'static str, PathBuf)>;

impl Browser {
    pub fn find(&self) -> anyhow::Result<Option<PathBuf>> {
        Ok(named_in(self.variable)?.or_else(|| self.names.iter().find_map(on_path)))
    }
}

/// Finds or installs Node.js and the browsers.
pub fn programs(browsers: &[Browser]) -> anyhow::Result<Paths> {
    let mut needs = vec![("nodejs", "node")];
    needs.extend(cfg!(unix).then_some(("npm", "npm")));
    for browser in browsers {
        needs.extend(browser.find()?.is_none().then_some((browser.package, browser.package)));
    }
    tools::require(&needs).context(NEEDS)?;
    let version = succeed(Command::new("node").args(["--print", "parseInt(process.versions.node)"]))?;
    ensure!(version.trim().parse::<u32>()? >= 20, "{NEEDS}; this is Node.js {}", version.trim());
    browsers.iter().map(|browser| Ok((browser.variable, browser.find()?.context(NEEDS)?))).collect()
}

/// `folder` is within the workspace.
pub fn install_packages(folder: &str) -> anyhow::Result<()> {
    let (lock, installed) =
        (format!("{folder}/package-lock.json"), format!("{folder}/node_modules/.installed"));
    let wanted = files::source(&lock)?;
    if files::source(&installed).ok().as_ref() != Some(&wanted) {
        succeed(npm(folder).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        files::write(&cargo::workspace().join(installed), wanted)?;
    }
    Ok(())
}

pub fn npm(folder: impl AsRef<std::path::Path>) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(cargo::workspace().join(folder));
    npm
}
