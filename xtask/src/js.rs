//! The npm package: building it and its example page, and testing it as its users would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::cargo::{self, Profile};
use crate::node::{self, Browser, CHROMIUM, Paths, npm};
use crate::oldest_rust::{self, WASM};
use crate::recorded_game::MILLBROOK;
use crate::test::{Outcome, step};
use crate::tools::{succeed, watch};
use crate::{files, manual, scripts};

const FOLDER: &str = "js";
const BUILDS: [(&str, &str); 2] =
    [("townclock.wasm", "--all-features"), ("townclock.slim.wasm", "--no-default-features")];

fn folder() -> PathBuf {
    cargo::workspace().join(FOLDER)
}

/// This machine's own if it can build for wasm, with the folder of its builds.
fn wasm_cargo() -> anyhow::Result<(Command, PathBuf)> {
    let libraries = succeed(Command::new("rustc").args(["--print", "target-libdir", "--target", WASM]))?;
    if Path::new(libraries.trim()).is_dir() {
        return Ok((cargo::cargo(), cargo::target()));
    }
    let oldest =
        oldest_rust::cargo(&[WASM]).with_context(|| format!("it needs `rustup target add {WASM}`"))?;
    Ok((oldest, oldest_rust::target()))
}

/// Makes sure of Rust for wasm, Node.js and these browsers.
pub fn programs(browsers: &[Browser]) -> anyhow::Result<Paths> {
    wasm_cargo().and_then(|_| node::programs(browsers))
}

/// Gives the path of the tarball.
fn pack(profile: Profile, out: &Path) -> anyhow::Result<PathBuf> {
    node::install_packages(FOLDER)?;
    let dist = files::empty_folder(folder().join("dist"))?;
    let (profile, place) = if matches!(profile, Profile::Dev) { ("dev", "debug") } else { ("wasm", "wasm") };
    for (name, features) in BUILDS {
        let (mut command, home) = wasm_cargo()?;
        command.args([
            "build",
            "--locked",
            "--package=townclock-js",
            "--target",
            WASM,
            "--profile",
            profile,
            features,
        ]);
        watch(command.current_dir(cargo::workspace()))?;
        files::copy(&home.join(WASM).join(place).join("townclock_js.wasm"), &dist.join(name))?;
    }
    succeed(npm(FOLDER).args(["run", "build"]))?;

    let top = files::empty_folder(out.join("package"))?;
    files::copy_folder(&dist, &top.join("dist"))?;
    files::copy(&folder().join("README.md"), &top.join("README.md"))?;
    files::copy_licences(&top)?;
    let mut manifest: serde_json::Map<_, _> = serde_json::from_str(&files::source("js/package.json")?)?;
    manifest.retain(|key, _| !["scripts", "prettier", "devDependencies"].contains(&&**key));
    manifest.insert("version".into(), env!("CARGO_PKG_VERSION").into());
    files::write(&top.join("package.json"), serde_json::to_string_pretty(&manifest)?)?;
    succeed(npm(&top).args(["pack", "--pack-destination"]).arg(out))?;
    Ok(out.join(concat!("townclock-", env!("CARGO_PKG_VERSION"), ".tgz")))
}

/// The example page, with the package's files and the town's beside it.
fn lay_out_site(dist: &Path, site: &Path) -> anyhow::Result<()> {
    let town = cargo::workspace().join(MILLBROOK);
    files::copy_folder(&folder().join("example"), site)?;
    files::copy_folder(dist, &site.join("townclock"))?;
    files::copy_folder(&town, &site.join("millbrook"))?;
    files::write(&site.join("millbrook/files.json"), serde_json::to_string(&files::files_in(&town)?)?)
}

pub fn package() -> anyhow::Result<()> {
    programs(&[])?;
    let out = files::empty_folder(cargo::target().join("js"))?;
    println!("{}", pack(Profile::Release, &out)?.display());
    for (name, _) in BUILDS {
        let size = "zlib.gzipSync(fs.readFileSync(process.argv[1]), {level: 9}).length";
        let bytes: f64 =
            succeed(Command::new("node").args(["--print", size]).arg(folder().join("dist").join(name)))?
                .trim()
                .parse()?;
        println!("{name} is {:.0} kB gzipped.", bytes / 1000.0);
    }
    lay_out_site(&folder().join("dist"), &out.join("example"))?;
    println!("Serve this folder to see Millbrook: {}", out.join("example").display());
    Ok(())
}

/// Installs the package outside the checkout, with its tests beside it.
pub fn install_tests(profile: Profile) -> anyhow::Result<PathBuf> {
    let home = files::outside("js")?;
    let tarball = pack(profile, &home.join("packed"))?;
    files::write(&home.join("package.json"), r#"{"private": true, "type": "module"}"#)?;
    let driver = folder().join("node_modules/playwright-core");
    succeed(npm(&home).args(["install", "--offline", "--no-audit", "--no-fund"]).args([tarball, driver]))?;
    files::copy_folder(&folder().join("tests"), &home.join("tests"))?;
    files::copy_folder(&cargo::workspace().join(MILLBROOK), &home.join("millbrook"))?;
    Ok(home)
}

pub fn node(home: &Path) -> Command {
    let mut node = Command::new("node");
    node.current_dir(home);
    node
}

pub fn test() -> anyhow::Result<Outcome> {
    CHROMIUM.find()?;
    let browsers = match programs(&[CHROMIUM]) {
        Ok(browsers) => browsers,
        Err(lack) => return Ok(Outcome::Skipped(lack)),
    };
    let (home, site) =
        (install_tests(Profile::Dev)?, files::empty_folder(cargo::target().join("js-test/example"))?);
    step("the linters and the type checker find nothing", || {
        succeed(npm(FOLDER).args(["run", "lint"])).map(drop)
    })?;
    lay_out_site(&home.join("node_modules/townclock/dist"), &site)?;
    let tests = ["--test", "--test-reporter=spec", "tests/package.test.js", "tests/page.test.js"];
    watch(node(&home).args(tests).envs(browsers).env("SITE", site))?;
    step("scripts get the library's answers", || {
        let cases = scripts::cases_with_game(&home)?;
        scripts::compare(&cases, &succeed(node(&home).arg("tests/player.js").args(cases.as_flattened()))?)
    })?;
    step("the manual's programs, which are TypeScript too", || {
        manual::check_programs("docs/javascript.md", "js", |program| {
            files::write(&home.join("manual.ts"), program)?;
            let strictly = ["--strict", "--target", "es2022", "--module", "nodenext", "manual.ts"];
            succeed(node(&home).arg(folder().join("node_modules/typescript/bin/tsc")).args(strictly))?;
            succeed(node(&home).arg("manual.js"))
        })
    })?;
    fs::remove_dir_all(home)?;
    Ok(Outcome::Passed)
}
