//! The C library's functions and structs, as C# declares them.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};

pub fn write(folder: &Path) -> Result<String> {
    let mut paths =
        fs::read_dir(folder.join("src"))?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut source = String::new();
    for path in paths {
        // The header has the comments.
        let is_code = |line: &&str| !line.trim_start().starts_with("//") && !line.starts_with("#![");
        source.extend(fs::read_to_string(path)?.split_inclusive('\n').filter(is_code));
    }
    // csbindgen reads and writes only files.
    let input = std::env::temp_dir().join(format!("townclock-native-{}.rs", std::process::id()));
    let output = input.with_extension("cs");
    fs::write(&input, without_maybe_uninit(&source))?;
    let outcome = csbindgen::Builder::new()
        .input_extern_file(&input)
        .csharp_namespace("Townclock.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("townclock_c")
        // Unity's compiler ahead of time cannot call through function pointers.
        .csharp_use_function_pointer(false)
        .generate_csharp_file(&output);
    fs::remove_file(input)?;
    outcome.map_err(|cause| anyhow!("{cause}"))?;
    let text = fs::read_to_string(&output)?;
    fs::remove_file(output)?;
    Ok(text.trim_end().replace("\n\n\n", "\n\n") + "\n")
}

/// An enum that comes in is a `MaybeUninit` in Rust, and the enum itself to its callers.
fn without_maybe_uninit(source: &str) -> String {
    let mut parts = source.split("MaybeUninit<");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &part.replacen('>', "", 1))
}
