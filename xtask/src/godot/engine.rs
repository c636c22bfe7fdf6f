//! Finding, installing and running Godot and its linter.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

pub const HOW_TO_GET: &str = "there is no Godot: put Godot 4.6 on PATH as `godot`, or name it in GODOT. \
                              As root on Debian or Ubuntu, it is installed for you";
const TIME_LIMIT: Duration = Duration::from_secs(300);
const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub struct Engine(PathBuf);

/// What a program printed on both its streams, in order.
pub struct Output {
    pub text: String,
    pub succeeded: bool,
}

impl Engine {
    pub fn find() -> anyhow::Result<Option<Self>> {
        if let Some(named) = env::var_os("GODOT").filter(|named| !named.is_empty()) {
            let found = Some(PathBuf::from(&named)).filter(|path| path.is_file()).or_else(|| on_path(&named));
            let path = found.with_context(|| format!("GODOT is {}, which is not a file", named.display()))?;
            return Ok(Some(Self(std::path::absolute(path)?)));
        }
        let installed = cache().join("godot/godot");
        let found = on_path("godot").or_else(|| on_path("godot4"));
        if found.is_none() && !installed.is_file() && can_install() {
            println!("Installing Godot in {}. This takes a few minutes.", cache().display());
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

    /// With no window, and with settings and saves apart from the user's own.
    pub fn headless(&self, folder: &Path) -> Command {
        let mut command = self.windowed(folder);
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, super::scratch().join("test/home").join(variable));
        }
        command.arg("--headless");
        command
    }
}

/// `gdlint` from PATH, or else from a Python environment of its own.
pub fn gdlint() -> anyhow::Result<Command> {
    let environment = cache().join("gdlint");
    let linter = on_path("gdlint").unwrap_or_else(|| environment.join("bin/gdlint"));
    if !linter.is_file() {
        let hint = || format!("there is no gdlint; install it with `pip install {GDTOOLKIT}`");
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&environment)).with_context(hint)?;
        succeed(Command::new(environment.join("bin/pip")).args(["install", GDTOOLKIT])).with_context(hint)?;
    }
    Ok(Command::new(linter))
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

fn on_path(program: impl AsRef<Path>) -> Option<PathBuf> {
    let name = program.as_ref().with_added_extension(env::consts::EXE_EXTENSION);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

fn cache() -> PathBuf {
    let usual = || env::home_dir().unwrap_or_else(super::scratch).join(".cache");
    env::var_os("XDG_CACHE_HOME").map_or_else(usual, PathBuf::from).join("townclock")
}

fn can_install() -> bool {
    let is_root = || succeed(Command::new("id").arg("-u")).is_ok_and(|id| id.trim() == "0");
    cfg!(target_arch = "x86_64") && Path::new("/etc/debian_version").exists() && is_root()
}
