//! What is built for Windows, run under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::platform::{Build, Part, Platform, binaries, windows_cargo};
use crate::recorded_game::{MILLBROOK, RecordedGame};
use crate::test::{Outcome, step};
use crate::tools::{self, succeed};
use crate::{c, files};

const CC: &str = "x86_64-w64-mingw32-gcc";
const CXX: &str = "x86_64-w64-mingw32-g++";
const NEEDS: [(&str, &str); 5] = [
    ("wine", "wine"),
    ("wine64", "/usr/lib/wine/wine64"),
    ("g++-mingw-w64-x86-64-win32", CXX),
    ("cmake", "cmake"),
    ("make", "make"),
];
const POWERSHELL: &str = "powershell=7.6.6";

struct Suite {
    build: Build,
    scratch: PathBuf,
    powershell: PathBuf,
}

pub fn test() -> anyhow::Result<Outcome> {
    let powershell = windows_cargo("build").and_then(|_| tools::require(&NEEDS)).and_then(|()| {
        tools::on_path("pwsh")
            .map_or_else(|| Ok(tools::conda("powershell", &[POWERSHELL])?.join("bin/pwsh")), Ok)
    });
    let powershell = match powershell {
        Ok(powershell) => powershell,
        Err(lack) => return Ok(Outcome::Skipped(lack)),
    };
    let build = Build {
        platform: Platform::Windows,
        profile: Profile::Dev,
        is_portable: true,
        has_debug_libraries: false,
    };
    build.make(&[Part::Cli, Part::C, Part::Godot])?;
    let suite = Suite { build, scratch: files::empty_folder(cargo::target().join("windows"))?, powershell };
    let outcome = suite.run();
    _ = suite.in_wine(&mut Command::new("wineserver")).arg("--kill").status();
    outcome.map(|()| Outcome::Passed)
}

impl Suite {
    fn run(&self) -> anyhow::Result<()> {
        self.start_wine()?;
        let mut tests = windows_cargo("test")?;
        // With the same packages, all but the tests is built already.
        tests.args([
            "--locked",
            "-p",
            "townclock-cli",
            "-p",
            "townclock-c",
            "-p",
            "townclock-godot",
            "--test",
            "cli",
        ]);
        tools::watch(self.in_wine(&mut tests).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine"))?;
        step("the recorded game gets the same answers", || {
            let game = RecordedGame::new()?;
            game.compare(&succeed(self.townclock().args(["run", MILLBROOK]).arg(game.write(&self.scratch)?))?)
        })?;
        step("the C++ example prints what its page shows", || self.example())?;
        step("Godot's DLL loads, and has its entry point", || self.load_extension())?;
        step("printed commands work in PowerShell", || self.paste_into_powershell())
    }

    fn in_wine<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        // Without the overrides, a new Wine offers to download a browser and .NET.
        let variables =
            [("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml="), ("LC_ALL", "C.UTF-8")];
        command.env("WINEPREFIX", tools::cache().join("wine")).envs(variables).current_dir(cargo::workspace())
    }

    fn wine(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new("wine");
        self.in_wine(&mut command).arg(program.as_ref());
        command
    }

    fn townclock(&self) -> Command {
        self.wine(self.build.folder().join("townclock.exe"))
    }

    /// Its services would keep the pipes of whichever program started them, so they are started first, with none.
    fn start_wine(&self) -> anyhow::Result<()> {
        let home = tools::cache().join("wine");
        fs::create_dir_all(&home)?;
        _ = self.in_wine(&mut Command::new("wineserver")).arg("--persistent=600").status()?;
        let quiet = std::process::Stdio::null;
        ensure!(
            self.wine("wineboot").stdout(quiet()).stderr(quiet()).status()?.success(),
            "Wine does not start"
        );
        let random = home.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !random.exists() {
            compile("random.c", &["-shared", "-ladvapi32"], &random)?;
        }
        Ok(())
    }

    fn example(&self) -> anyhow::Result<()> {
        let (prefix, built) = (self.scratch.join("prefix"), self.scratch.join("example"));
        c::lay_out(&self.build, &prefix)?;
        let program = built.join("millbrook.exe");
        let link = |flags: &str| {
            let mut cmake = Command::new("cmake");
            cmake.arg("-S").arg(cargo::workspace().join("examples/cpp")).arg("-B").arg(&built);
            cmake.args(["-DCMAKE_SYSTEM_NAME=Windows", &format!("-DCMAKE_CXX_COMPILER={CXX}")]);
            cmake.args([
                format!("-DCMAKE_PREFIX_PATH={}", prefix.display()),
                format!("-DCMAKE_EXE_LINKER_FLAGS={flags}"),
            ]);
            succeed(&mut cmake)?;
            succeed(Command::new("cmake").arg("--build").arg(&built))?;
            anyhow::Ok(binaries::check(&program, Platform::Windows, Part::Cli))
        };
        // This shows that the check of what is shipped can fail.
        let refusal = link("")?.err().context("a program that needs MinGW's own DLLs was not refused")?;
        ensure!(format!("{refusal:#}").contains("which a bare system lacks"), "{refusal:#}");
        link("-static")??;
        let printed = succeed(&mut self.wine(program))?.replace("\r\n", "\n");
        ensure!(printed == c::example_output()?, "it prints:\n{printed}");
        Ok(())
    }

    fn load_extension(&self) -> anyhow::Result<()> {
        let loader = self.scratch.join("load.exe");
        compile("load.c", &[], &loader)?;
        let load = |dll: &str, function: &str| {
            succeed(self.wine(&loader).arg(self.build.folder().join(dll)).arg(function))
        };
        load("townclock_godot.dll", "gdext_rust_init")?;
        load("townclock_c.dll", "townclock_version")?;
        ensure!(load("townclock_c.dll", "gdext_rust_init").is_err(), "the loader finds what is not there");
        Ok(())
    }

    /// The command line's own tests paste into cmd. Wine has no PowerShell, so Linux's passes the words on, both as it
    /// does by default and as Windows PowerShell 5 does.
    fn paste_into_powershell(&self) -> anyhow::Result<()> {
        let program = self.scratch.join("bin/townclock");
        files::write(
            &program,
            format!(
                "#!/bin/sh\nexec wine '{}' \"$@\"\n",
                self.build.folder().join("townclock.exe").display()
            ),
        )?;
        succeed(Command::new("chmod").arg("+x").arg(&program))?;
        for name in ["My Town (é) & co", "it's, $HOME; `a` 100%"] {
            let folder = self.scratch.join(name);
            files::write(
                &folder.join("town.json"),
                files::source("crates/townclock-cli/tests/awkward.json")?,
            )?;
            let found = succeed(self.townclock().arg("check").arg(folder))?;
            let (_, rest) = found
                .split_once("or in PowerShell: ")
                .or(found.split_once("see it: "))
                .context(found.clone())?;
            for passing in ["Standard", "Legacy"] {
                let line = format!(
                    "$PSNativeCommandArgumentPassing = '{passing}'\n{}\n",
                    rest.lines().next().unwrap_or_default()
                );
                files::write(&self.scratch.join("pasted.ps1"), &line)?;
                let mut shell = Command::new(&self.powershell);
                tools::add_to_path(self.in_wine(&mut shell), self.scratch.join("bin"))?;
                shell.envs(
                    ["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "POWERSHELL_TELEMETRY_OPTOUT"]
                        .map(|flag| (flag, "1")),
                );
                let day = succeed(shell.args(["-NoProfile", "-File"]).arg(self.scratch.join("pasted.ps1")))?;
                ensure!(day.contains("hurry"), "{line}gives:\n{day}");
            }
        }
        Ok(())
    }
}

fn compile(source: &str, flags: &[&str], output: &Path) -> anyhow::Result<()> {
    let mut compiler = Command::new(CC);
    compiler.args(["-Wall", "-Wextra", "-Werror"]).arg(cargo::workspace().join("xtask/windows").join(source));
    succeed(compiler.args(flags).arg("-o").arg(output)).map(drop)
}
