//! Reading what was built for another system, to see that a bare machine there could load it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use goblin::Object;
use goblin::elf::header::{EM_AARCH64, EM_X86_64};
use goblin::mach::cputype::{CPU_TYPE_ARM64, CPU_TYPE_X86_64};
use goblin::mach::load_command::CommandVariant;
use goblin::mach::{Mach, MachO, SingleArch};

use super::{Part, Platform};

/// The oldest that Rust itself runs on.
pub const GLIBC: [u32; 2] = [2, 17];
/// The first with Apple's own CPUs.
pub const MACOS: u32 = 11;
/// Windows 10 has these, and each `api-ms-win-*`.
const WINDOWS_OWN: &str = "advapi32 bcrypt bcryptprimitives combase dbghelp kernel32 msvcrt ntdll ole32 shell32 \
                           user32 userenv ws2_32";

/// Makes a universal file from one for each CPU.
pub fn join_cpus(parts: impl Iterator<Item = PathBuf>, path: &Path) -> anyhow::Result<()> {
    let mut universal = fat_macho::FatWriter::new();
    for part in parts {
        universal.add(fs::read(&part).with_context(|| format!("cannot read {}", part.display()))?)?;
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(universal.write_to_file(path)?)
}

/// Whether a library can serve the viewer. Only the server has this text, which is the name of its thread.
pub fn has_server(path: &Path) -> anyhow::Result<bool> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).contains("townclock-viewer-server"))
}

/// Says what the file needs of its system, or fails if that is too much or it lacks its entry point.
pub fn check(path: &Path, platform: Platform, part: Part) -> anyhow::Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let entry = match part {
        Part::Cli => None,
        Part::C => Some("townclock_town_new"),
        Part::Godot => Some("gdext_rust_init"),
    };
    let has_entry = |mut names: std::vec::IntoIter<String>| {
        ensure!(entry.is_none_or(|entry| names.any(|name| name == entry)), "it does not export {entry:?}");
        Ok(())
    };
    let exports_of = |mach: &MachO| {
        let names = mach.exports()?.into_iter().map(|export| export.name.trim_start_matches('_').to_owned());
        has_entry(Vec::from_iter(names).into_iter())?;
        for command in mach.load_commands.iter().filter(|_| platform == Platform::Macos) {
            if let CommandVariant::BuildVersion(version) = &command.command {
                ensure!(version.minos >> 16 <= MACOS, "it needs macOS {}", version.minos >> 16);
            }
        }
        let libraries = mach.libs.iter().skip(1).map(|&library| library.to_owned());
        allowed(libraries, |library| library.starts_with("/usr/lib/") || library.starts_with("/System/"))
    };
    let needs = || match (Object::parse(&bytes)?, platform) {
        (Object::Elf(elf), Platform::LinuxX86_64 | Platform::LinuxArm64 | Platform::Android) => {
            let cpu = if platform == Platform::LinuxX86_64 { EM_X86_64 } else { EM_AARCH64 };
            ensure!(elf.header.e_machine == cpu, "it is for another CPU");
            let name = |at| elf.dynstrtab.get_at(at).unwrap_or_default();
            let defined = elf.dynsyms.iter().filter(|symbol| !symbol.is_import());
            has_entry(Vec::from_iter(defined.map(|symbol| name(symbol.st_name).to_owned())).into_iter())?;
            let mut newest = Vec::new();
            for library in elf.verneed.iter().flatten() {
                for version in library.iter().filter_map(|need| name(need.vna_name).strip_prefix("GLIBC_")) {
                    newest = newest.max(version.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>()?);
                }
            }
            ensure!(newest[..] <= GLIBC[..], "it needs glibc {newest:?}");
            Ok(elf.libraries.join(", "))
        }
        (Object::PE(pe), Platform::Windows) => {
            has_entry(
                Vec::from_iter(pe.exports.iter().filter_map(|export| Some(export.name?.to_owned())))
                    .into_iter(),
            )?;
            allowed(
                pe.libraries.iter().map(|library| library.to_lowercase().replace(".dll", "")),
                |library| {
                    library.starts_with("api-ms-win-") || WINDOWS_OWN.split(' ').any(|own| own == library)
                },
            )
        }
        (Object::Mach(Mach::Fat(fat)), Platform::Macos) => {
            let mut needs = String::new();
            for cpu in [CPU_TYPE_X86_64, CPU_TYPE_ARM64] {
                let index =
                    fat.arches()?.iter().position(|arch| arch.cputype == cpu).context("it lacks a CPU")?;
                let SingleArch::MachO(mach) = fat.get(index)? else { bail!("it is a static library") };
                needs = exports_of(&mach)?;
            }
            Ok(needs)
        }
        (Object::Mach(Mach::Binary(mach)), Platform::Ios) => exports_of(&mach),
        (_, Platform::Web) => {
            let has = |text: &str| bytes.windows(text.len()).any(|window| window == text.as_bytes());
            ensure!(
                bytes.starts_with(b"\0asm") && has("dylink.0") && entry.is_none_or(has),
                "it is no side module"
            );
            // Godot's main module has no such tag, and would not link.
            ensure!(!has("__cpp_exception"), "it uses wasm's exceptions");
            Ok("Emscripten's main module".into())
        }
        _ => bail!("it is for another system"),
    };
    let needs =
        needs().with_context(|| format!("{} cannot be shipped for {}", path.display(), platform.name()))?;
    Ok(format!("{:.1} MB, and needs {needs}", bytes.len() as f64 / 1e6))
}

fn allowed(libraries: impl Iterator<Item = String>, is_own: impl Fn(&str) -> bool) -> anyhow::Result<String> {
    let libraries = std::collections::BTreeSet::from_iter(libraries);
    if let Some(foreign) = libraries.iter().find(|library| !is_own(library)) {
        bail!("it needs {foreign}, which a bare system lacks");
    }
    Ok(Vec::from_iter(libraries).join(", "))
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_program_for_this_machine_alone_is_refused() {
    let refusal = |platform, part| {
        format!("{:#}", check(&std::env::current_exe().unwrap(), platform, part).unwrap_err())
    };
    assert!(refusal(Platform::LinuxX86_64, Part::Cli).contains("needs glibc"));
    assert!(refusal(Platform::LinuxX86_64, Part::Godot).contains("gdext_rust_init"));
    assert!(refusal(Platform::LinuxArm64, Part::Cli).contains("another CPU"));
    assert!(refusal(Platform::Macos, Part::Cli).contains("another system"));
}
