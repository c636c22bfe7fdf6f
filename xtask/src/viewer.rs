//! The viewer's page: its linters, its tests in Chromium and Firefox, and its frame times.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::files;
use crate::tools::{self, named_in, on_path, succeed};

const FOLDER: &str = "crates/townclock-cli/viewer";
const CHROMIUM: Browser = Browser {
    variable: "CHROMIUM",
    package: "chromium",
    names: &["chromium", "chromium-browser", "google-chrome"],
};
const FIREFOX: Browser =
    Browser { variable: "FIREFOX", package: "firefox-esr", names: &["firefox-esr", "firefox"] };
const NEEDS: &str =
    "it needs Node.js 20 or later, and Chromium and Firefox on PATH or named in CHROMIUM and FIREFOX";

struct Browser {
    /// The environment variable that names it, both to this task and to the scripts.
    variable: &'static str,
    /// In Debian.
    package: &'static str,
    /// What it may be called on `PATH`.
    names: &'static [&'static str],
}

/// Each browser's variable, and its path.
type Paths = Vec<(&'static str, PathBuf)>;

pub fn test() -> anyhow::Result<()> {
    let browsers = [CHROMIUM, FIREFOX];
    // A variable that names no file is a slip, and no reason to skip.
    browsers.iter().try_for_each(|browser| browser.find().map(drop))?;
    let paths = match programs(&browsers) {
        Ok(paths) => paths,
        Err(lack) => return tools::skip("VIEWER", format!("{lack:#}")),
    };
    install_packages()?;
    page_is_packaged()?;
    watch(npm().args(["run", "lint"]))?;
    watch(driving(npm().args(["exec", "--no", "playwright", "test"]), paths, Profile::Dev)?)
}

/// Prints a table of frame times. Without `shared`, it leaves out The Mana World.
pub fn bench(shared: Option<&Path>) -> anyhow::Result<()> {
    let paths = programs(&[CHROMIUM])?;
    install_packages()?;
    let mut node = Command::new("node");
    node.current_dir(folder()).arg("bench/frames.js").args(shared.map(std::path::absolute).transpose()?);
    watch(driving(&mut node, paths, Profile::Release)?)
}

impl Browser {
    fn find(&self) -> anyhow::Result<Option<PathBuf>> {
        Ok(named_in(self.variable)?.or_else(|| self.names.iter().find_map(on_path)))
    }
}

/// Finds or installs Node.js and the browsers.
fn programs(browsers: &[Browser]) -> anyhow::Result<Paths> {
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

fn install_packages() -> anyhow::Result<()> {
    let (lock, installed) =
        (format!("{FOLDER}/package-lock.json"), format!("{FOLDER}/node_modules/.installed"));
    let wanted = files::source(&lock)?;
    if files::source(&installed).ok().as_ref() != Some(&wanted) {
        succeed(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        files::write(&cargo::workspace().join(installed), wanted)?;
    }
    Ok(())
}

/// A crate that lacked one of the page's files would not build for whoever installs it.
fn page_is_packaged() -> anyhow::Result<()> {
    let list = ["package", "--list", "--allow-dirty", "--package", "townclock-cli"];
    let listed = succeed(cargo::cargo().args(list).current_dir(cargo::workspace()))?.replace('\\', "/");
    let packaged: Vec<_> = listed.lines().filter_map(|line| line.strip_prefix("viewer/page/")).collect();
    for file in files::files_in(&folder().join("page"))? {
        ensure!(packaged.contains(&&*file), "`cargo package` leaves out viewer/page/{file}");
    }
    Ok(())
}

/// Builds the command line, and tells a script where it and the browsers are.
fn driving(script: &mut Command, browsers: Paths, profile: Profile) -> anyhow::Result<&mut Command> {
    let binary = cargo::build_cli(profile)?;
    Ok(script.env("TOWNCLOCK", binary).envs(browsers).env("CARGO_TARGET_DIR", cargo::target()))
}

/// Runs a program with its output on the terminal.
fn watch(command: &mut Command) -> anyhow::Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let call = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = command.status().with_context(|| format!("cannot start `{call}`"))?;
    ensure!(status.success(), "`{call}` failed in {FOLDER}");
    Ok(())
}

fn npm() -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(folder());
    npm
}

fn folder() -> PathBuf {
    cargo::workspace().join(FOLDER)
}
