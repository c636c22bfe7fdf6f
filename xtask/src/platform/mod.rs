//! The systems that Townclock is built for, and what is built for each.

pub mod binaries;
mod toolchains;

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::ValueEnum;

use crate::cargo::{self, Profile};
use crate::files;
pub use toolchains::{system_libraries, windows_cargo};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxX86_64,
    LinuxArm64,
    #[value(name = "windows-x86_64")]
    Windows,
    Macos,
    Web,
    Android,
    Ios,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Cli,
    C,
    Godot,
}

/// The options of each task that makes a package.
#[derive(clap::Args)]
pub struct Targets {
    /// The systems to build for; by default this one, with this machine's own Rust
    #[arg(long, value_delimiter = ',', value_name = "SYSTEM")]
    target: Vec<Platform>,
    /// Build for Linux on x86-64 and ARM, Windows and macOS too
    #[arg(long)]
    desktop: bool,
    /// Use a quick build with little optimisation
    #[arg(long)]
    debug: bool,
    /// Build nothing, and pack what earlier tasks or other machines have left in target/built
    #[arg(long)]
    prebuilt: bool,
}

/// One system's programs and libraries.
pub struct Build {
    pub platform: Platform,
    pub profile: Profile,
    /// Whether it is for other machines than this one, and so is built to need as little of them as can be.
    pub is_portable: bool,
    /// Whether its libraries are built a second time, with the viewer's server. If not, one library stands for both.
    pub has_debug_libraries: bool,
}

impl Targets {
    /// Builds some parts for each system that was asked for.
    pub fn build(&self, parts: &[Part]) -> anyhow::Result<Vec<Build>> {
        use Platform::*;
        let profile = if self.debug { Profile::Dev } else { Profile::Release };
        let is_asked = |platform: &&Platform| {
            self.target.contains(platform)
                || self.desktop && [LinuxX86_64, LinuxArm64, Windows, Macos].contains(platform)
        };
        let asked = Platform::value_variants().iter().filter(is_asked);
        let of = |platform: Platform, is_portable| Build {
            platform,
            profile,
            is_portable,
            has_debug_libraries: !self.debug && platform.is_desktop(),
        };
        let mut builds = Vec::from_iter(asked.map(|&platform| of(platform, true)));
        if builds.is_empty() {
            let platform = Platform::host()?;
            // Godot offers one library to every Mac, so it must have both CPUs.
            builds.push(of(platform, platform == Macos));
        }
        for Build { platform, .. } in &builds {
            ensure!(
                platform.is_desktop() || parts == [Part::Godot],
                "only Godot's addon is built for {}",
                platform.name()
            );
        }
        for build in builds.iter().filter(|_| !self.prebuilt) {
            build.make(parts).with_context(|| format!("cannot build for {}", build.platform.name()))?;
        }
        Ok(builds)
    }
}

impl Platform {
    pub fn host() -> anyhow::Result<Self> {
        match (OS, ARCH) {
            ("linux", "x86_64") => Ok(Self::LinuxX86_64),
            ("linux", "aarch64") => Ok(Self::LinuxArm64),
            ("windows", "x86_64") => Ok(Self::Windows),
            ("macos", _) => Ok(Self::Macos),
            _ => anyhow::bail!("Townclock has no packages for {OS} on {ARCH}"),
        }
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn is_desktop(self) -> bool {
        !matches!(self, Self::Web | Self::Android | Self::Ios)
    }

    /// The name of a program there.
    pub fn program(self, name: &str) -> String {
        format!("{name}{}", if self == Self::Windows { ".exe" } else { "" })
    }

    /// The name of a shared library there.
    pub fn shared(self, name: &str) -> String {
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 | Self::Android => format!("lib{name}.so"),
            Self::Windows => format!("{name}.dll"),
            Self::Macos | Self::Ios => format!("lib{name}.dylib"),
            Self::Web => format!("{name}.wasm"),
        }
    }
}

impl Build {
    /// What plain `cargo build` makes.
    pub fn of_host(profile: Profile) -> anyhow::Result<Self> {
        Ok(Self { platform: Platform::host()?, profile, is_portable: false, has_debug_libraries: false })
    }

    pub fn folder(&self) -> PathBuf {
        match self.is_portable {
            true => cargo::target().join("built").join(self.profile.name()).join(self.platform.name()),
            false => self.profile.folder(),
        }
    }

    /// Where the libraries for a game's debug builds are. They are as optimised as the others.
    pub fn debug_folder(&self) -> PathBuf {
        self.folder().join(if self.has_debug_libraries { "with-server" } else { "" })
    }

    /// Whether its static library is for MinGW, and not for Microsoft's linker.
    pub fn is_mingw(&self) -> bool {
        self.platform == Platform::Windows && !cfg!(target_env = "msvc")
    }

    /// The names of a part's files. The C library's are the shared one, the static one, and on Windows the import one.
    pub fn files(&self, part: Part) -> Vec<String> {
        let (shared, godot) = (self.platform.shared("townclock_c"), self.platform.shared("townclock_godot"));
        match (part, self.platform) {
            (Part::Cli, _) => vec![self.platform.program("townclock")],
            (Part::C, _) if self.is_mingw() => {
                vec![shared, "libtownclock_c.a".into(), "libtownclock_c.dll.a".into()]
            }
            (Part::C, Platform::Windows) => {
                vec![shared, "townclock_c.lib".into(), "townclock_c.dll.lib".into()]
            }
            (Part::C, _) => vec![shared, "libtownclock_c.a".into()],
            (Part::Godot, Platform::Web) => vec![godot, "townclock_godot.threads.wasm".into()],
            (Part::Godot, _) => vec![godot],
        }
    }

    pub fn make(&self, parts: &[Part]) -> anyhow::Result<()> {
        if !self.has_debug_libraries {
            return self.compile(parts, &[]);
        }
        let libraries = Vec::from_iter(parts.iter().copied().filter(|&part| part != Part::Cli));
        let names = Vec::from_iter(libraries.iter().flat_map(|&part| self.files(part)));
        self.compile(&libraries, &["--features=townclock/attach"])?;
        for name in &names {
            files::copy(&self.folder().join(name), &self.debug_folder().join(name))?;
        }
        self.compile(parts, &[])?;
        for name in libraries.iter().map(|&part| self.files(part).remove(0)) {
            ensure!(
                binaries::has_server(&self.debug_folder().join(&name))?,
                "the debug {name} cannot serve the viewer"
            );
            ensure!(
                !binaries::has_server(&self.folder().join(&name))?,
                "the release {name} has the viewer's server"
            );
        }
        Ok(())
    }

    fn compile(&self, parts: &[Part], flags: &[&str]) -> anyhow::Result<()> {
        let mut arguments = [&["--locked", "--lib", "--profile", self.profile.name()], flags].concat();
        for part in parts {
            arguments.extend(match part {
                Part::Cli => ["--package=townclock-cli", "--bins"].as_slice(),
                Part::C => &["--package=townclock-c"],
                Part::Godot => &["--package=townclock-godot"],
            });
        }
        if !self.is_portable {
            return cargo::run(&[&["build"], &arguments[..]].concat());
        }
        if self.platform.is_desktop() && !parts.contains(&Part::Cli) {
            // With the command line's features, the core library is the one that `dist` has built.
            arguments.push("--package=townclock-cli");
        }
        let folders = toolchains::build(self, &arguments)?;
        for &part in parts {
            let names = self.files(part);
            for (index, name) in names.iter().enumerate() {
                let path = self.folder().join(name);
                match self.platform {
                    Platform::Macos => {
                        binaries::join_cpus(folders.iter().map(|folder| folder.join(name)), &path)?
                    }
                    Platform::Web => files::copy(&folders[index].join(&names[0]), &path)?,
                    _ => files::copy(&folders[0].join(name), &path)?,
                }
                if index == 0 || part == Part::Godot {
                    println!(
                        "{name} for {}: {}",
                        self.platform.name(),
                        binaries::check(&path, self.platform, part)?
                    );
                }
            }
        }
        Ok(())
    }
}
