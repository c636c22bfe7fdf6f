//! The C# packages: building them, and testing the NuGet one as its users would.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::cargo::{self, Profile};
use crate::platform::{Build, Part, Platform, Targets};
use crate::recorded_game::MILLBROOK;
use crate::test::{Outcome, step};
use crate::{files, manual, scripts, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The last that has .NET Standard 2.1's reference pack in it. Later ones fetch that.
const SDK: &str = "dotnet-sdk=9.0.203";

/// The .NET SDK.
pub struct Dotnet(PathBuf);

impl Dotnet {
    pub fn find() -> anyhow::Result<Self> {
        let own = || anyhow::Ok(tools::conda("dotnet", &[SDK])?.join("lib/dotnet/dotnet"));
        tools::on_path("dotnet").map_or_else(own, Ok).map(Self).context("it needs the .NET SDK, 9 or later")
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.0);
        let flags = ["DOTNET_NOLOGO", "DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"];
        command.current_dir(folder).envs(flags.map(|flag| (flag, "1")));
        command
    }

    fn build(&self, task: &str, folder: &Path) -> Command {
        let mut command = self.command(folder);
        command.args([task, "--configuration", "Release", "--disable-build-servers", "-p:NuGetAudit=false"]);
        command
    }

    /// Writes the NuGet package to `out`.
    fn pack(&self, builds: &[Build], out: &Path) -> anyhow::Result<()> {
        let native = files::empty_folder(out.join("native"))?;
        for build in builds {
            let name = &build.files(Part::C)[0];
            let path = format!("runtimes/{}/native/{name}", names(build.platform)[0]);
            files::copy(&build.folder().join(name), &native.join(&path))?;
            files::copy(&build.debug_folder().join(name), &native.join("debug").join(path))?;
        }
        let mut command = self.build("pack", &cargo::workspace().join("csharp/Townclock"));
        command.arg(format!("-p:Version={VERSION}")).arg(format!("-p:Native={}", native.display()));
        tools::succeed(command.arg("--output").arg(out))?;
        Ok(std::fs::remove_dir_all(native)?)
    }

    /// Packs this machine's library, and builds the tests against that package alone, outside the checkout.
    pub fn install_tests(&self, profile: Profile) -> anyhow::Result<PathBuf> {
        cargo::build("townclock-c", "--lib", profile)?;
        let (home, source) = (files::outside("csharp")?, cargo::workspace().join("csharp"));
        self.pack(&[Build::of_host(profile)?], &home.join("feed"))?;
        let sources = r#"<packageSources><clear/><add key="feed" value="feed"/></packageSources>"#;
        let packages = r#"<config><add key="globalPackagesFolder" value="packages"/></config>"#;
        files::write(
            &home.join("nuget.config"),
            format!("<configuration>{sources}{packages}</configuration>"),
        )?;
        for file in [".editorconfig", "Directory.Build.props"] {
            files::copy(&source.join(file), &home.join("tests").join(file))?;
        }
        files::copy_folder(&source.join("Tests"), &home.join("tests/Tests"))?;
        files::copy_folder(&cargo::workspace().join(MILLBROOK), &home.join("millbrook"))?;
        tools::succeed(
            self.build("build", &home.join("tests/Tests")).arg("--output").arg(home.join("built")),
        )?;
        Ok(home)
    }

    pub fn run_tests(&self, home: &Path, arguments: &[String]) -> anyhow::Result<String> {
        tools::succeed(self.command(home).arg("built/Tests.dll").args(arguments))
    }
}

/// A system's name in NuGet, and its platform, its editor's system and its CPU in Unity.
fn names(platform: Platform) -> [&'static str; 4] {
    match platform {
        Platform::LinuxX86_64 => ["linux-x64", "Linux64", "Linux", "x86_64"],
        Platform::LinuxArm64 => ["linux-arm64", "", "", ""],
        Platform::Windows => ["win-x64", "Win64", "Windows", "x86_64"],
        Platform::Macos => ["osx", "OSXUniversal", "OSX", "AnyCPU"],
        Platform::Web | Platform::Android | Platform::Ios => {
            unreachable!("the C library is built for desktops")
        }
    }
}

pub fn package(targets: &Targets) -> anyhow::Result<()> {
    let (dotnet, builds) = (Dotnet::find()?, targets.build(&[Part::C])?);
    let out = files::empty_folder(cargo::target().join("csharp"))?;
    dotnet.pack(&builds, &out)?;
    println!("{}", out.join(format!("Townclock.{VERSION}.nupkg")).display());
    println!("{}", pack_for_unity(&builds, &out)?.display());
    Ok(())
}

/// The same sources, as a tarball for Unity's Package Manager.
fn pack_for_unity(builds: &[Build], out: &Path) -> anyhow::Result<PathBuf> {
    let (top, source) = (files::empty_folder(out.join("package"))?, cargo::workspace().join("csharp"));
    let is_source = |file: &String| file.ends_with(".cs") && !file.starts_with("obj/");
    for file in files::files_in(&source.join("Townclock"))?.into_iter().filter(is_source) {
        files::copy(&source.join("Townclock").join(&file), &top.join("Runtime").join(file))?;
    }
    files::copy(&source.join("unity/Townclock.asmdef"), &top.join("Runtime/Townclock.asmdef"))?;
    files::copy(&source.join("README.md"), &top.join("README.md"))?;
    files::copy_licences(&top)?;
    files::write(
        &top.join("package.json"),
        files::source("csharp/unity/package.json")?.replace("@VERSION@", VERSION),
    )?;
    let mut importers = Vec::new();
    for build in builds {
        let ([folder, platform, system, cpu], name) = (names(build.platform), &build.files(Part::C)[0]);
        // The editor's library can serve the viewer, and no built game gets that one.
        let uses = [("", build.folder(), ["0", "1"]), ("Editor/", build.debug_folder(), ["1", "0"])];
        for (editor, built, [in_editor, in_player]) in uses.into_iter().filter(|_| !platform.is_empty()) {
            let path = format!("Plugins/{editor}{folder}/{name}");
            files::copy(&built.join(name), &top.join(&path))?;
            let importer = files::source("csharp/unity/plugin.meta")?;
            let importer =
                importer.replace("@PLATFORM@", platform).replace("@OS@", system).replace("@CPU@", cpu);
            importers
                .push((path, importer.replace("@IN_EDITOR@", in_editor).replace("@IN_PLAYER@", in_player)));
        }
    }
    // Unity ignores whatever in a package has no meta file. Ids follow from paths, so they last from release to release.
    for entry in walkdir::WalkDir::new(&top).min_depth(1).into_iter().collect::<Result<Vec<_>, _>>()? {
        let path = entry.path().strip_prefix(&top)?.to_string_lossy().replace('\\', "/");
        let importer = importers.iter().find(|(plugin, _)| *plugin == path).map(|(_, importer)| &**importer);
        let rest = importer.unwrap_or(if entry.file_type().is_dir() { "folderAsset: yes\n" } else { "" });
        let id = twox_hash::XxHash3_128::oneshot(format!("townclock/{path}").as_bytes());
        files::write(
            &entry.path().with_added_extension("meta"),
            format!("fileFormatVersion: 2\nguid: {id:032x}\n{rest}"),
        )?;
    }
    let name = format!("org.townclock.townclock-{VERSION}.tgz");
    tools::succeed(Command::new("tar").args(["-czf", &name, "package"]).current_dir(out))?;
    Ok(out.join(name))
}

pub fn test() -> anyhow::Result<Outcome> {
    let dotnet = match Dotnet::find() {
        Ok(dotnet) => dotnet,
        Err(lack) => return Ok(Outcome::Skipped(lack)),
    };
    // Building runs the analysers and the check of formatting, with warnings as errors.
    let home = dotnet.install_tests(Profile::Dev)?;
    print!("{}", dotnet.run_tests(&home, &[])?);
    step("scripts get the library's answers", || {
        let cases = scripts::cases_with_game(&home)?;
        scripts::compare(
            &cases,
            &dotnet.run_tests(&home, &[&["play".into()], cases.as_flattened()].concat())?,
        )
    })?;
    step("the manual's programs", || {
        manual::check_programs("docs/csharp.md", "csharp", |program| {
            let folder = home.join("manual");
            files::copy(&home.join("tests/Tests/Tests.csproj"), &folder.join("Manual.csproj"))?;
            files::write(&folder.join("Program.cs"), program)?;
            tools::succeed(dotnet.build("build", &folder).args([
                "-p:Nullable=enable",
                "-warnaserror",
                "--output",
                "built",
            ]))?;
            tools::succeed(dotnet.command(&home).arg("manual/built/Manual.dll"))
        })
    })?;
    step("only a Debug build gets the debug library", || only_debug_gets_its_library(&dotnet, &home))?;
    step("the Unity package builds by itself", || unity_package_builds(&dotnet, &home))?;
    std::fs::remove_dir_all(home)?;
    Ok(Outcome::Passed)
}

/// The two libraries are alike in a test's package, so the installed debug one is marked.
fn only_debug_gets_its_library(dotnet: &Dotnet, home: &Path) -> anyhow::Result<()> {
    const MARK: &[u8] = b"the debug library";
    let build = Build::of_host(Profile::Dev)?;
    let path = format!("runtimes/{}/native/{}", names(build.platform)[0], build.files(Part::C)[0]);
    let installed = home.join("packages/townclock").join(VERSION).join("debug").join(&path);
    ensure!(installed.is_file(), "the package lacks debug/{path}");
    files::write(&installed, MARK)?;
    let built = [
        "build",
        "--configuration=Debug",
        "--disable-build-servers",
        "-p:NuGetAudit=false",
        "--output=debug",
    ];
    tools::succeed(dotnet.command(&home.join("manual")).args(built))?;
    let is_marked =
        |folder: &str| anyhow::Ok(std::fs::read(home.join("manual").join(folder).join(&path))? == MARK);
    ensure!(is_marked("debug")?, "a Debug build has the release library");
    tools::succeed(dotnet.build("build", &home.join("manual")).arg("--output=release"))?;
    ensure!(!is_marked("release")?, "a Release build has the debug library");
    Ok(())
}

/// As Unity compiles it: C# 9 on .NET Standard 2.1, with none of the project file's settings.
fn unity_package_builds(dotnet: &Dotnet, home: &Path) -> anyhow::Result<()> {
    let tarball = pack_for_unity(&[Build::of_host(Profile::Dev)?], &home.join("feed"))?;
    let folder = files::outside("unity")?;
    tools::succeed(Command::new("tar").arg("-xzf").arg(tarball).current_dir(&folder))?;
    let all = files::files_in(&folder)?;
    let bare = all.iter().find(|file| !file.ends_with(".meta") && !all.contains(&format!("{file}.meta")));
    ensure!(bare.is_none() && all.iter().any(|file| file.contains("Plugins/")), "{bare:?} among {all:?}");
    let settings = "<TargetFramework>netstandard2.1</TargetFramework><LangVersion>9</LangVersion>\
                    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>";
    let project =
        format!(r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{settings}</PropertyGroup></Project>"#);
    files::write(&folder.join("Unity.csproj"), project)?;
    tools::succeed(dotnet.build("build", &folder).arg("-warnaserror"))?;
    Ok(std::fs::remove_dir_all(folder)?)
}
