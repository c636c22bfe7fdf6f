//! Finding, installing and running outside programs.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// What a program printed on both its streams, in order.
pub struct Output {
    pub text: String,
    pub succeeded: bool,
}

/// Runs a program to its end. A script that fails to parse leaves Godot running, so there is a time limit.
pub fn run(command: &mut Command) -> anyhow::Result<Output> {
    let (mut reader, writer) = std::io::pipe()?;
    let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn();
    let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // The pipe ends only when the command's own ends of it are closed too.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let reading = std::thread::spawn(move || {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    });
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    let Ok(text) = reading.join() else { bail!("cannot read the program's output") };
    let status = child.wait()?;
    let ending = if status.success() { String::new() } else { format!("\nIt ended with {status}.") };
    Ok(Output { text: text? + &ending, succeeded: status.success() })
}

pub fn succeed(command: &mut Command) -> anyhow::Result<String> {
    let output = run(command)?;
    ensure!(output.succeeded, "{}", output.text);
    Ok(output.text)
}

/// Runs a program with its output on the terminal.
pub fn watch(command: &mut Command) -> anyhow::Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let call = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let status = command.status().with_context(|| format!("cannot start `{call}`"))?;
    ensure!(status.success(), "`{call}` failed");
    Ok(())
}

/// Puts a folder at the front of a command's `PATH`.
pub fn add_to_path(command: &mut Command, folder: PathBuf) -> anyhow::Result<()> {
    let own = command.get_envs().find(|(key, _)| *key == "PATH").and_then(|(_, path)| Some(path?.to_owned()));
    let rest = own.or(env::var_os("PATH")).unwrap_or_default();
    command.env("PATH", env::join_paths([folder].into_iter().chain(env::split_paths(&rest)))?);
    Ok(())
}

pub fn on_path(program: impl AsRef<Path>) -> Option<PathBuf> {
    let name = program.as_ref().with_added_extension(env::consts::EXE_EXTENSION);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// The program that an environment variable names, by its path or by its name on `PATH`.
pub fn named_in(variable: &str) -> anyhow::Result<Option<PathBuf>> {
    let Some(named) = env::var_os(variable).filter(|named| !named.is_empty()) else { return Ok(None) };
    let found = Some(PathBuf::from(&named)).filter(|path| path.is_file()).or_else(|| on_path(&named));
    let path = found.with_context(|| format!("{variable} is {}, which is not a file", named.display()))?;
    Ok(Some(std::path::absolute(path)?))
}

pub fn cache() -> PathBuf {
    let usual = || env::home_dir().unwrap_or_else(crate::cargo::target).join(".cache");
    env::var_os("XDG_CACHE_HOME").map_or_else(usual, PathBuf::from).join("townclock")
}

pub fn can_install() -> bool {
    let is_root = || succeed(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
    cfg!(target_arch = "x86_64") && Path::new("/etc/debian_version").exists() && is_root()
}

/// Waits until no other task is installing, since a second `apt-get` would fail. The turn ends when dropped.
pub fn turn_to_install() -> anyhow::Result<File> {
    fs::create_dir_all(cache())?;
    let turn = File::create(cache().join("install.lock"))?;
    turn.lock()?;
    Ok(turn)
}

/// Makes sure of some Debian packages, each given with a program of its own or a file's full path.
pub fn require(needs: &[(&str, &str)]) -> anyhow::Result<()> {
    let is_missing =
        |sign: &str| on_path(sign).is_none() && !(sign.starts_with('/') && Path::new(sign).exists());
    let missing: Vec<_> =
        needs.iter().filter(|(_, sign)| is_missing(sign)).map(|&(package, _)| package).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    ensure!(
        can_install(),
        "these are missing: {names}. As root on Debian or Ubuntu, they are installed for you"
    );
    println!("Installing {names}.");
    let _turn = turn_to_install()?;
    succeed(Command::new("apt-get").arg("update"))?;
    let install = ["install", "--yes", "--no-install-recommends"];
    succeed(Command::new("apt-get").args(install).args(missing).env("DEBIAN_FRONTEND", "noninteractive"))
        .map(drop)
}

/// Makes sure of some packages from conda-forge, each given as `NAME=VERSION`, and gives the folder that has them.
pub fn conda(name: &str, arguments: &[&str]) -> anyhow::Result<PathBuf> {
    let home = cache().join(name);
    let _turn = turn_to_install()?;
    let records = Vec::from_iter(fs::read_dir(home.join("conda-meta")).into_iter().flatten().flatten());
    let is_there = |package: &&str| {
        let start = package.replace('=', "-") + "-";
        package.starts_with("--")
            || records.iter().any(|record| record.file_name().to_string_lossy().starts_with(&start))
    };
    if !arguments.iter().all(is_there) {
        let hint = || format!("there is no micromamba on PATH, which installs {name} from conda-forge");
        let mut command = Command::new(on_path("micromamba").with_context(hint)?);
        println!("Installing {name} in {}.", home.display());
        command.args([
            if records.is_empty() { "create" } else { "install" },
            "--yes",
            "--channel",
            "conda-forge",
        ]);
        succeed(command.arg("--prefix").arg(&home).args(arguments))?;
    }
    Ok(home)
}

/// Makes sure of some packages from PyPI, in an environment of their own, and gives the folder of their programs.
pub fn python_programs(name: &str, packages: &[&str]) -> anyhow::Result<PathBuf> {
    let (home, wanted) = (cache().join(name), packages.join(" "));
    let _turn = turn_to_install()?;
    if fs::read_to_string(home.join("installed")).ok().as_ref() != Some(&wanted) {
        let hint = || format!("cannot run `pip install {wanted}`");
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&home)).with_context(hint)?;
        succeed(Command::new(home.join("bin/pip")).arg("install").args(packages)).with_context(hint)?;
        fs::write(home.join("installed"), wanted)?;
    }
    Ok(home.join("bin"))
}
