//! C and C++ callers, built against the library as it is shipped and run under valgrind.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

use super::{CRATE, manual};
use crate::cargo::{self, Profile};
use crate::platform::Build;
use crate::test::{Outcome, step};
use crate::{files, scripts, tools};

const NEEDS: [(&str, &str); 9] = [
    ("gcc", "cc"),
    ("g++", "c++"),
    ("make", "make"),
    ("cmake", "cmake"),
    ("pkg-config", "pkg-config"),
    ("valgrind", "valgrind"),
    ("cppcheck", "cppcheck"),
    ("nlohmann-json3-dev", "/usr/include/nlohmann/json.hpp"),
    ("libx11-dev", "/usr/include/X11/Xlib.h"),
];

pub fn test() -> anyhow::Result<Outcome> {
    if let Err(cause) = tools::require(&NEEDS) {
        return Ok(Outcome::Skipped(cause));
    }
    cargo::build("townclock-c", "--lib", Profile::Dev)?;
    let scratch = files::empty_folder(cargo::target().join("c"))?;
    let (prefix, built) = (scratch.join("prefix"), scratch.join("built"));
    super::lay_out(&Build::of_host(Profile::Dev)?, &prefix)?;

    step("cppcheck finds nothing", lint)?;
    step("callers build with warnings as errors", || build(&prefix, &built))?;
    step("the wrapper has every call", wrapper_is_whole)?;
    step("C: wrong calls get status codes", || valgrind(&built.join("wrong_calls"), &[]).map(drop))?;
    step("C: content, texts and growth", || valgrind(&built.join("contracts"), &[]).map(drop))?;
    step("C++: the wrapper, beside Unreal's macros", || valgrind(&built.join("wrapper"), &[]).map(drop))?;
    step("C++: the wrapper, beside Xlib's macros", || valgrind(&built.join("beside_xlib"), &[]).map(drop))?;
    step("scripts get the library's answers", || {
        let cases = scripts::cases(&scratch)?;
        scripts::compare(&cases, &valgrind(&built.join("player"), cases.as_flattened())?)
    })?;
    step("the example prints what its page shows", || {
        manual::check_example(&built.join("example/millbrook"))
    })?;
    step("the manual's examples", || manual::check_pages(&prefix, &scratch))?;
    Ok(Outcome::Passed)
}

/// Runs a program in the workspace, and gives what it printed. Any leak fails it.
pub fn valgrind(program: &Path, arguments: &[String]) -> anyhow::Result<String> {
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
    command.args(["--show-leak-kinds=all", "--errors-for-leak-kinds=all"]);
    tools::succeed(command.arg(program).args(arguments).current_dir(cargo::workspace()))
}

fn lint() -> anyhow::Result<()> {
    let mut command = Command::new("cppcheck");
    command.args(["--quiet", "--error-exitcode=1", "--enable=warning,style,performance,portability"]);
    // Arguments convert implicitly by design, and plain loops are welcome.
    command.args(["--suppress=noExplicitConstructor", "--suppress=useStlAlgorithm", "--inline-suppr"]);
    // It does not see that a base which is a C struct has been initialised. Valgrind would tell if not.
    command.arg("--suppress=uninitDerivedMemberVar:*/types.hpp");
    command.args(["-I", &format!("{CRATE}/include"), CRATE, "examples/cpp", "xtask/windows"]);
    tools::succeed(command.current_dir(cargo::workspace())).map(drop)
}

fn build(prefix: &Path, built: &Path) -> anyhow::Result<()> {
    let prefix = format!("-DCMAKE_PREFIX_PATH={}", prefix.display());
    tools::succeed(
        Command::new("cmake").arg("-S").arg(super::folder().join("tests")).arg("-B").arg(built).arg(prefix),
    )?;
    let jobs = std::thread::available_parallelism()?.to_string();
    tools::succeed(Command::new("cmake").arg("--build").arg(built).args(["--parallel", &jobs])).map(drop)
}

fn wrapper_is_whole() -> anyhow::Result<()> {
    let parts = ["calls", "content", "town"]
        .map(|part| files::source(&format!("{CRATE}/include/townclock/{part}.hpp")));
    let wrapper = parts.into_iter().collect::<anyhow::Result<String>>()?;
    let (header, wrapped) = (manual::header()?, manual::names_in(&wrapper));
    // These take no handle that C++ could own.
    let is_plain =
        |name: &str| name.contains("_sink_") || name.ends_with("_name") || name.ends_with("_version");
    for name in manual::names_in(&header).into_iter().filter(|name| name.starts_with("townclock_")) {
        ensure!(wrapped.contains(name) || is_plain(name), "the wrapper never calls {name}");
    }
    Ok(())
}
