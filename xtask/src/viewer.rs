//! The viewer's page: its linters, its tests in Chromium, and its frame times.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::files;
use crate::tools::{self, named_in, on_path, succeed};

const FOLDER: &str = "crates/townclock-cli/viewer";
/// What Chromium may be called on `PATH`.
const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const NEEDS: &str = "it needs Node.js 20 or later, and Chromium on PATH or named in CHROMIUM";

pub fn test() -> anyhow::Result<()> {
    let browser = match programs(named_in("CHROMIUM")?) {
        Ok(browser) => browser,
        Err(lack) => return tools::skip("VIEWER", format!("{lack:#}")),
    };
    install_packages()?;
    page_is_packaged()?;
    watch(npm().args(["run", "lint"]))?;
    watch(driving(npm().args(["exec", "--no", "playwright", "test"]), &browser, Profile::Dev)?)
}

/// Prints a table of frame times. Without `shared`, it leaves out The Mana World.
pub fn bench(shared: Option<&Path>) -> anyhow::Result<()> {
    let browser = programs(named_in("CHROMIUM")?)?;
    install_packages()?;
    let mut node = Command::new("node");
    node.current_dir(folder()).arg("bench/frames.js").args(shared.map(std::path::absolute).transpose()?);
    watch(driving(&mut node, &browser, Profile::Release)?)
}

/// Finds or installs Node.js and Chromium, and returns the browser's path.
fn programs(named: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let find = || named.clone().or_else(|| BROWSERS.into_iter().find_map(on_path));
    let mut needs = vec![("nodejs", "node")];
    needs.extend(cfg!(unix).then_some(("npm", "npm")));
    needs.extend(find().is_none().then_some(("chromium", "chromium")));
    tools::require(&needs).context(NEEDS)?;
    let version = succeed(Command::new("node").args(["--print", "parseInt(process.versions.node)"]))?;
    ensure!(version.trim().parse::<u32>()? >= 20, "{NEEDS}; this is Node.js {}", version.trim());
    find().context(NEEDS)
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

/// Builds the command line, and tells a script where it and the browser are.
fn driving<'a>(script: &'a mut Command, browser: &Path, profile: Profile) -> anyhow::Result<&'a mut Command> {
    let binary = cargo::build_cli(profile)?;
    Ok(script.env("TOWNCLOCK", binary).env("CHROMIUM", browser).env("CARGO_TARGET_DIR", cargo::target()))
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
