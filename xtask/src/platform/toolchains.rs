//! How each system is built for. Linux on x86-64 builds for all but iOS, and Windows and macOS for themselves.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, bail, ensure};

use super::binaries::{GLIBC, MACOS};
use super::{Build, Platform};
use crate::{cargo, oldest_rust, tools};

const MINGW: &str = "x86_64-pc-windows-gnu";
const MACS: [&str; 2] = ["x86_64-apple-darwin", "aarch64-apple-darwin"];
const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];
/// As godot-rust's book has them, but that a panic aborts: Godot's web build cannot unwind.
const WEB_FLAGS: &str = "-Cpanic=abort -Clink-arg=-sSIDE_MODULE=2 -Zdefault-visibility=hidden \
                         -Zlink-native-libraries=no -Zemscripten-wasm-eh=false";

/// Runs `cargo build`, and gives the folders of its results: two for macOS and the web, and else one.
pub fn build(build: &Build, arguments: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
    let run = |command: &mut Command, home: PathBuf, triple: &str| {
        tools::watch(command.args(arguments).current_dir(cargo::workspace()).env("CARGO_TARGET_DIR", &home))?;
        anyhow::Ok(home.join(triple).join(build.profile.folder_name()))
    };
    let with_rustup = |triple: &str, variables: &[(String, String)]| {
        tools::succeed(Command::new("rustup").args(["target", "add", triple]))?;
        run(
            cargo::cargo().args(["build", "--target", triple]).envs(variables.to_vec()),
            cargo::target(),
            triple,
        )
    };
    let with_zig = |triple: &str, version: &str| {
        let mut command = oldest_rust::program(&zig()?, &[triple])?;
        // Zig's own default is a recent one.
        command.env("MACOSX_DEPLOYMENT_TARGET", format!("{MACOS}.0"));
        run(
            command.args(["zigbuild", "--target", &format!("{triple}{version}")]),
            oldest_rust::target(),
            triple,
        )
    };
    let glibc = format!(".{}.{}", GLIBC[0], GLIBC[1]);
    Ok(match build.platform {
        Platform::Windows if cfg!(target_env = "msvc") => vec![with_rustup("x86_64-pc-windows-msvc", &[])?],
        Platform::Macos if cfg!(target_os = "macos") => {
            vec![with_rustup(MACS[0], &[])?, with_rustup(MACS[1], &[])?]
        }
        Platform::Ios if cfg!(target_os = "macos") => vec![with_rustup("aarch64-apple-ios", &[])?],
        Platform::Ios => bail!("that needs a Mac with Xcode"),
        Platform::Android => vec![with_rustup("aarch64-linux-android", &android_variables()?)?],
        Platform::LinuxX86_64 => vec![with_zig(oldest_rust::X86_64, &glibc)?],
        Platform::LinuxArm64 => vec![with_zig(oldest_rust::ARM, &glibc)?],
        Platform::Macos => vec![with_zig(MACS[0], "")?, with_zig(MACS[1], "")?],
        Platform::Windows => vec![run(&mut windows_cargo("build")?, oldest_rust::target(), MINGW)?],
        Platform::Web => {
            let variants = [("web-nothreads", ""), ("web", "-Clink-arg=-pthread -Ctarget-feature=+atomics")];
            let variant = |(feature, flags): (&str, &str)| {
                let (mut command, triple) = (emscripten_cargo()?, "wasm32-unknown-emscripten");
                command.args([
                    "build",
                    "-Zbuild-std=std,panic_abort",
                    "--target",
                    triple,
                    "--features",
                    feature,
                ]);
                // Each has a folder of its own, since other flags would build everything again.
                run(
                    command.env("RUSTFLAGS", format!("{WEB_FLAGS} {flags}")),
                    oldest_rust::target().join(feature),
                    triple,
                )
            };
            variants.into_iter().map(variant).collect::<anyhow::Result<_>>()?
        }
    })
}

/// Cargo for Windows, by MinGW. conda-forge has no standard library for it, so that is built too.
pub fn windows_cargo(task: &str) -> anyhow::Result<Command> {
    tools::require(&[("gcc-mingw-w64-x86-64-win32", "x86_64-w64-mingw32-gcc")])?;
    let mut command = oldest_rust::cargo(&[oldest_rust::SOURCE])?;
    command.args([task, "-Zbuild-std=std,panic_unwind", "--target", MINGW]);
    Ok(command)
}

/// Zig is a linker that knows old versions of glibc, and macOS's libraries.
fn zig() -> anyhow::Result<PathBuf> {
    Ok(tools::python_programs("zig", &ZIG)?.join("cargo-zigbuild"))
}

fn emscripten_cargo() -> anyhow::Result<Command> {
    let home = tools::conda("emscripten", &["emscripten=4.0.9"])?;
    let mut command = oldest_rust::cargo(&[oldest_rust::SOURCE])?;
    // Its scripts find their compiler through the environment that they are installed in.
    command.env("CONDA_PREFIX", &home);
    tools::add_to_path(&mut command, home.join("bin"))?;
    Ok(command)
}

fn android_variables() -> anyhow::Result<Vec<(String, String)>> {
    let ndk = env::var("ANDROID_NDK_HOME").context("that needs Android's NDK, named in ANDROID_NDK_HOME")?;
    let (system, script) = match env::consts::OS {
        "macos" => ("darwin", ""),
        "windows" => ("windows", ".cmd"),
        _ => ("linux", ""),
    };
    let linker =
        format!("{ndk}/toolchains/llvm/prebuilt/{system}-x86_64/bin/aarch64-linux-android21-clang{script}");
    ensure!(std::path::Path::new(&linker).is_file(), "the NDK lacks {linker}");
    // Newer phones have pages of 16 kB, and load no library that is aligned to less.
    let variables = [("LINKER", linker), ("RUSTFLAGS", "-Clink-arg=-Wl,-z,max-page-size=16384".into())];
    Ok(variables.map(|(name, value)| (format!("CARGO_TARGET_AARCH64_LINUX_ANDROID_{name}"), value)).into())
}

/// What a static link needs. Only Rust's standard library calls the system, so an empty crate tells.
pub fn system_libraries(build: &Build) -> anyhow::Result<Vec<String>> {
    if build.is_mingw() {
        // There is no standard library to ask. The Windows suite links with these.
        return Ok(["-lkernel32", "-lntdll", "-luserenv", "-lws2_32", "-ldbghelp"].map(String::from).into());
    }
    let mut rustc = Command::new("rustc");
    if build.platform == Platform::Macos && !cfg!(target_os = "macos") {
        rustc = Command::new(oldest_rust::install(&MACS)?.join("rustc"));
        rustc.args(["--target", MACS[0]]);
    }
    let empty = cargo::target().join("empty.a");
    let ask = ["-", "--crate-type", "staticlib", "--print", "native-static-libs", "--color", "never", "-o"];
    let notes = tools::succeed(rustc.args(ask).arg(&empty))?;
    std::fs::remove_file(empty)?;
    let listed = notes.lines().find_map(|line| line.split_once("native-static-libs:"));
    let words = listed.context("rustc named no system libraries")?.1.split_whitespace();
    // MSVC's `/defaultlib` is an option, and the game's own to choose.
    Ok(words.filter(|word| !word.starts_with('/')).map(String::from).collect())
}
